/* SPDX-License-Identifier: GPL-2.0-only */
/* What a subcommand is made of. Each has a line in commands.h, and one in main.c's table. */
#ifndef AGXCTL_H
#define AGXCTL_H

#include <stdbool.h>

#define __printf(a, b)	__attribute__((format(printf, a, b)))
#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))

/* The exit status. Scripts depend on these numbers. */
enum status {
	STATUS_OK = 0,
	/* The command ran, and found something wrong. */
	STATUS_PROBLEM = 1,
	STATUS_USAGE = 2,
	/* A file or device is missing, or cannot be read or written. */
	STATUS_UNAVAILABLE = 3,
	/* The input is damaged, or is not what the command reads. */
	STATUS_BAD_INPUT = 4,
};

#define MAX_FLAGS	4

/* An option of one command, which takes no value. */
struct flag {
	const char *name;
	const char *help;
};

struct invocation {
	bool json;
	/* Which of the command's flags were given, by their index. */
	bool flags[MAX_FLAGS];
	/* Ends with NULL. */
	char **operands;
};

struct command {
	const char *name;
	/* As the usage line shows them, or NULL. */
	const char *operands;
	int min_operands;
	int max_operands;
	const char *summary;
	/* Further lines for the command's --help, or NULL. */
	const char *details;
	struct flag flags[MAX_FLAGS];
	enum status (*run)(const struct invocation *invocation);
};

/* Reports an error on standard error, and with --json on standard output too. Returns @status. */
__printf(2, 3) enum status fail(enum status status, const char *format, ...);

#endif /* AGXCTL_H */
