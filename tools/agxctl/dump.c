// SPDX-License-Identifier: GPL-2.0-only
/* agxctl dump: explains a device coredump. It needs neither the GPU nor the driver. */
#include <errno.h>
#include <string.h>

#include "commands.h"
#include "dump.h"
#include "system.h"

#define PENDING_DUMP	"/sys/bus/platform/drivers/agx/*/devcoredump/data"

static enum status show_stream(FILE *file, const char *name, bool json)
{
	struct dump dump;
	enum status status = dump_read(&dump, file, name);

	if (!status && json)
		dump_print_json(&dump);
	else if (!status)
		dump_print_text(&dump);

	return status;
}

static enum status show_file(const char *path, bool json)
{
	FILE *file = fopen(path, "rbe");
	enum status status;

	if (!file)
		return fail(STATUS_UNAVAILABLE, "cannot open %s: %s", path, strerror(errno));

	status = show_stream(file, path, json);
	fclose(file);
	return status;
}

static enum status run_dump(const struct invocation *invocation)
{
	const char *path = invocation->operands[0] ?: list_first(find_paths(PENDING_DUMP));

	if (!path)
		return fail(STATUS_UNAVAILABLE, "the driver holds no coredump; name a saved one");
	if (equal(path, "-"))
		return show_stream(stdin, "standard input", invocation->json);

	return show_file(path, invocation->json);
}

const struct command dump_command = {
	.name = "dump",
	.operands = "[FILE]",
	.max_operands = 1,
	.summary = "explain the coredump of a GPU fault, hang or crash",
	.details = "FILE is a saved coredump, or - for standard input. Without it, root reads the\n"
		   "one that the driver holds, which stays there. The JSON has every field of the\n"
		   "dump, descriptors included.",
	.run = run_dump,
};
