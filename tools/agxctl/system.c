// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system.h"

#define SYSLOG_ACTION_READ_ALL		3
#define SYSLOG_ACTION_SIZE_BUFFER	10

/* An ordinary user's PATH often lacks the administrator's tools. */
#define SHELL_PREAMBLE	"PATH=$PATH:/usr/sbin:/sbin; export LC_ALL=C; exec </dev/null; "

/* Files in /proc and /sys do not know their size. */
static char *read_stream(FILE *stream, size_t *size)
{
	char chunk[BUFSIZ], *gathered, *bytes = NULL;
	size_t length, count;
	FILE *memory = open_memstream(&gathered, &length);

	if (!memory)
		return NULL;
	while ((count = fread(chunk, 1, sizeof(chunk), stream)))
		fwrite(chunk, 1, count, memory);

	if (!fclose(memory) && !ferror(stream)) {
		bytes = copy_bytes(gathered, length);
		if (size)
			*size = length;
	}
	free(gathered);

	return bytes;
}

char *read_whole(const char *path, size_t *size)
{
	FILE *stream = fopen(path, "re");
	char *bytes;

	if (size)
		*size = 0;
	if (!stream)
		return NULL;
	bytes = read_stream(stream, size);
	fclose(stream);

	return bytes;
}

char *read_line(const char *path)
{
	char *text = read_whole(path, NULL);

	return strsep(&text, "\n");
}

bool exists(const char *path)
{
	return !access(path, F_OK);
}

const char *path_in(const char *folder, const char *name)
{
	return text_of("%s/%s", folder, name);
}

const char *folder_of(const char *path)
{
	return copy_bytes(path, strrchr(path, '/') - path);
}

void make_folder(const char *path)
{
	if (*path && mkdir(path, 0755) && errno == ENOENT) {
		make_folder(folder_of(path));
		mkdir(path, 0755);
	}
}

const char *resolve(const char *path)
{
	char resolved[PATH_MAX];

	return realpath(path, resolved) ? text_of("%s", resolved) : NULL;
}

const char *link_name(const char *path)
{
	const char *target = resolve(path);

	return target ? basename(target) : NULL;
}

struct list find_paths(const char *format, ...)
{
	struct list paths = {};
	const char *pattern;
	glob_t found = {};
	va_list args;

	va_start(args, format);
	pattern = text_of_args(format, args);
	va_end(args);

	if (!glob(pattern, GLOB_BRACE, NULL, &found)) {
		for (size_t i = 0; i < found.gl_pathc; i++)
			list_add(&paths, text_of("%s", found.gl_pathv[i]));
	}
	globfree(&found);

	return paths;
}

bool has_program(const char *name)
{
	return run_shell("command -v %s", name).succeeded;
}

struct output run_shell(const char *format, ...)
{
	struct output output = {};
	va_list args;
	FILE *pipe;

	va_start(args, format);
	pipe = popen(text_of(SHELL_PREAMBLE "%s", text_of_args(format, args)), "re");
	va_end(args);

	if (pipe) {
		output.bytes = read_stream(pipe, &output.size);
		output.succeeded = !pclose(pipe) && output.bytes;
	}
	output.bytes = output.bytes ?: allocate(1);

	return output;
}

const char *kernel_release(void)
{
	return read_line("/proc/sys/kernel/osrelease") ?: "unknown";
}

const char *modules_path(const char *name)
{
	return text_of("/lib/modules/%s/%s", kernel_release(), name);
}

const char *kernel_config(void)
{
	const char *config = read_whole(text_of("/boot/config-%s", kernel_release()), NULL) ?:
			     read_whole(modules_path("config"), NULL) ?:
			     read_whole(modules_path("build/.config"), NULL);
	struct output unpacked;

	if (config || !exists("/proc/config.gz"))
		return config;
	unpacked = run_shell("gzip -dc /proc/config.gz");

	return unpacked.succeeded ? unpacked.bytes : NULL;
}

const char *kernel_log(void)
{
	/* As text, with a level and a time on each line, the log is longer than its buffer. */
	int size = 2 * klogctl(SYSLOG_ACTION_SIZE_BUFFER, NULL, 0);
	char *log;

	if (size <= 0)
		return NULL;
	log = allocate(size + 1);

	return klogctl(SYSLOG_ACTION_READ_ALL, log, size) < 0 ? NULL : log;
}

struct list command_line_values(const char *key)
{
	struct list words = split(read_line("/proc/cmdline"), " "), values = {};

	list_for_each(word, words) {
		struct list own = split(after(after(word, key), "="), ",");

		list_for_each(value, own)
			list_add(&values, value);
	}

	return values;
}

const char *module_name(const char *name)
{
	char *spelt = text_of("%s", name);

	for (char *dash = spelt; (dash = strchr(dash, '-'));)
		*dash = '_';

	return spelt;
}

/* What is built into the kernel can have a folder there too, but has no state. */
bool module_is_loaded(const char *name)
{
	return exists(text_of("/sys/module/%s/initstate", name));
}

const char *module_file(const char *name)
{
	struct list lines = split(read_whole(modules_path("modules.dep"), NULL), "\n");

	list_for_each(line, lines) {
		const char *file = copy_bytes(line, strcspn(line, ":"));

		if (after(after(module_name(basename(file)), name), ".ko"))
			return file;
	}

	return NULL;
}

const char *driver_parameter(const char *name)
{
	return read_line(path_in("/sys/module/agx/parameters", name));
}
