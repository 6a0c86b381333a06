// SPDX-License-Identifier: GPL-2.0-only
/*
 * The demonstration's libdrm client. Each frame is a compute command and a render that waits
 * for it, a few frames are in flight at once, and the geometry grows from frame to frame.
 */
#include <stdio.h>
#include <stdlib.h>

#include "job.h"

#define FRAMES			100
#define FRAMES_AHEAD		4
#define TRIANGLES_PER_FRAME	2000

int main(void)
{
	struct client *c = client_open();
	struct stamps stamps = stamps_create(c, FRAMES * KINDS * STAMP_SLOTS);
	struct command simulate = command_create(c, COMPUTE);
	u32 done[FRAMES];

	for (int frame = 0; frame < FRAMES; frame++) {
		struct command draw = as_render(render_command(c, 3 * frame * TRIANGLES_PER_FRAME));
		struct job job = {};

		draw.render.width_px = 1920;
		draw.render.height_px = 1080;
		job_add_serial(&job, command_stamped(simulate, &stamps, frame * KINDS));
		job_add_serial(&job, command_stamped(draw, &stamps, frame * KINDS + 1));
		if (frame >= FRAMES_AHEAD)
			CHECK_EQ(sync_result(c, done[frame - FRAMES_AHEAD]), 0);
		done[frame] = job_submit_fenced(c, c->queue, &job);
	}
	for (int frame = FRAMES - FRAMES_AHEAD; frame < FRAMES; frame++)
		CHECK_EQ(sync_result(c, done[frame]), 0);
	for (int i = 1; i < FRAMES * KINDS; i++)
		CHECK_LE(stamps_of(&stamps, i - 1)[STAMP_END], stamps_of(&stamps, i)[STAMP_START]);

	printf("G%u%c: %d frames of compute and render, in order by their timestamps\n",
	       c->params.gpu_generation, c->params.gpu_variant, FRAMES);
	return EXIT_SUCCESS;
}
