// SPDX-License-Identifier: GPL-2.0-only
/* The command line: finds the subcommand, and checks its options and operands. */
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "json.h"

/* Ends with NULL. */
static const struct command *const commands[] = {
	&doctor_command,
	&info_command,
	&selftest_command,
	&report_command,
	&dump_command,
	&enable_command,
	&disable_command,
	&boot_command,
	NULL
};

static struct invocation invocation;

enum status fail(enum status status, const char *format, ...)
{
	char message[2 * PATH_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);

	fprintf(stderr, "agxctl: %s\n", message);
	if (invocation.json) {
		json_begin_object(NULL);
		json_string("error", message);
		json_end_object();
	}

	return status;
}

static void print_option(const char *name, const char *help)
{
	printf("  --%-10s%s\n", name, help);
}

static void print_options(const struct command *command)
{
	puts("\nOptions:");
	for (int i = 0; command && i < MAX_FLAGS && command->flags[i].name; i++)
		print_option(command->flags[i].name, command->flags[i].help);
	print_option("json", "print one JSON object instead of text");
	print_option("help", "print this help");
	print_option("version", "print the version");
}

static enum status print_help(void)
{
	puts("usage: agxctl [OPTION]... COMMAND [ARGUMENT]...\n\n"
	     "The tool for agx, the driver for Apple GPUs.\n\nCommands:");
	for (const struct command *const *command = commands; *command; command++)
		printf("  %-12s%s\n", (*command)->name, (*command)->summary);
	print_options(NULL);
	puts("\nExit status: 0 success, 1 the command found a problem, 2 wrong usage,\n"
	     "3 a file or device is unavailable, 4 damaged or foreign input.");

	return STATUS_OK;
}

static enum status print_command_help(const struct command *command)
{
	printf("usage: agxctl %s [OPTION]...%s%s\n\n%s: %s\n", command->name,
	       command->operands ? " " : "", command->operands ?: "", command->name,
	       command->summary);
	if (command->details)
		printf("\n%s\n", command->details);
	print_options(command);

	return STATUS_OK;
}

static enum status print_version(void)
{
	if (invocation.json) {
		json_begin_object(NULL);
		json_string("version", AGX_VERSION);
		json_end_object();
	} else {
		puts("agxctl " AGX_VERSION);
	}

	return STATUS_OK;
}

static const struct command *find_command(const char *name)
{
	const struct command *const *command = commands;

	while (*command && strcmp((*command)->name, name))
		command++;

	return *command;
}

static bool take_flag(const struct command *command, const char *word)
{
	for (int i = 0; command && i < MAX_FLAGS && command->flags[i].name; i++) {
		if (!strncmp(word, "--", 2) && !strcmp(word + 2, command->flags[i].name)) {
			invocation.flags[i] = true;
			return true;
		}
	}

	return false;
}

/* What the command line says beyond the invocation. All of it is read before any is judged. */
struct request {
	const char *name;
	const struct command *command;
	const char *unknown_option;
	int operands;
	bool help;
	bool version;
};

/* The operands are gathered at the start of @words. */
static struct request parse(char **words)
{
	struct request request = {};
	bool options = true;

	invocation.operands = words;
	for (const char *word; (word = *words); words++) {
		if (options && word[0] == '-' && word[1]) {
			if (!strcmp(word, "--"))
				options = false;
			else if (!strcmp(word, "--json"))
				invocation.json = true;
			else if (!strcmp(word, "--help") || !strcmp(word, "-h"))
				request.help = true;
			else if (!strcmp(word, "--version"))
				request.version = true;
			else if (!take_flag(request.command, word))
				request.unknown_option = request.unknown_option ?: word;
		} else if (request.name) {
			invocation.operands[request.operands++] = *words;
		} else {
			request.name = word;
			request.command = find_command(word);
		}
	}
	invocation.operands[request.operands] = NULL;

	return request;
}

static enum status dispatch(struct request request)
{
	const struct command *command = request.command;

	if (request.name && !command)
		return fail(STATUS_USAGE, "unknown command '%s' (see --help)", request.name);
	if (request.unknown_option)
		return fail(STATUS_USAGE, "unknown option '%s' (see --help)",
			    request.unknown_option);
	if (request.help)
		return command ? print_command_help(command) : print_help();
	if (request.version)
		return print_version();
	if (!command)
		return fail(STATUS_USAGE, "no command given (see --help)");
	if (request.operands < command->min_operands || request.operands > command->max_operands)
		return fail(STATUS_USAGE, "%s takes %s (see agxctl %s --help)", command->name,
			    command->operands ?: "no argument", command->name);

	return command->run(&invocation);
}

int main(int argc, char **argv)
{
	enum status status = dispatch(parse(argv + (argc > 0)));

	if (fflush(stdout) || ferror(stdout)) {
		fprintf(stderr, "agxctl: cannot write the output: %s\n", strerror(errno));
		return STATUS_UNAVAILABLE;
	}

	return status;
}
