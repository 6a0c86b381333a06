// SPDX-License-Identifier: GPL-2.0-only
/*
 * The first test of a new driver or chip: one compute command and one render.
 * It needs the render node and nothing else, neither debugfs nor the model.
 */
#include <stdio.h>
#include <stdlib.h>

#include "job.h"

static void run_one(struct client *c, const struct stamps *stamps, enum kind kind)
{
	const u64 *times = stamps_of(stamps, kind);
	u64 before = gpu_time(c->fd);

	CHECK_EQ(run(c, command_stamped(command_create(c, kind), stamps, kind)), 0);
	CHECK_LE(before, times[STAMP_START]);
	CHECK_LE(times[STAMP_START], times[STAMP_END]);
	CHECK_LE(times[STAMP_END], gpu_time(c->fd));
}

int main(void)
{
	struct stamps stamps;
	struct client *c;

	setlinebuf(stdout);
	puts("1..3");

	c = client_open();
	stamps = stamps_create(c, KINDS * STAMP_SLOTS);
	printf("ok 1 - smoke/open # G%u%c, chip %x\n", c->params.gpu_generation,
	       c->params.gpu_variant, c->params.chip_id);

	run_one(c, &stamps, COMPUTE);
	puts("ok 2 - smoke/compute");

	run_one(c, &stamps, RENDER);
	puts("ok 3 - smoke/render");
	return EXIT_SUCCESS;
}
