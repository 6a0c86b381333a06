// SPDX-License-Identifier: GPL-2.0-only
/* model-dts [KEY=VALUE]...: prints the device-tree fragment for a model with those options. */
#include <stdlib.h>

#include "core.h"

static void *no_ram(void *opaque, u64 pa, u64 size)
{
	return NULL;
}

static u64 no_time(void *opaque)
{
	return 0;
}

static void complain(void *opaque, const char *line)
{
	fprintf(stderr, "model-dts: %s\n", line);
}

int main(int argc, char **argv)
{
	const struct model_machine idle = { .ram = no_ram, .now_ns = no_time, .report = complain };
	struct model *m;
	size_t length;
	char *options;
	FILE *list = open_memstream(&options, &length);

	if (!list)
		return EXIT_FAILURE;
	for (int i = 1; i < argc; i++)
		fprintf(list, "%s ", argv[i]);
	fclose(list);

	m = model_create(&idle, options);
	free(options);
	if (!m)
		return EXIT_FAILURE;
	m->chip->print_tree(m->state, stdout);
	model_destroy(m);
	return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
