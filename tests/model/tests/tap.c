// SPDX-License-Identifier: GPL-2.0-only
/* Runs every registered case, or those whose names contain the first argument. */
#include <stdarg.h>
#include <stdlib.h>

#include "tap.h"

#define MAX_CASES	512

static struct {
	const char *name;
	void (*run)(void);
} cases[MAX_CASES];
static unsigned int case_count;
static bool case_failed;

void tap_register(const char *name, void (*run)(void))
{
	if (case_count == MAX_CASES)
		abort();
	cases[case_count].name = name;
	cases[case_count++].run = run;
}

bool tap_fail(const char *file, int line, const char *format, ...)
{
	va_list args;

	printf("# %s:%d: ", file, line);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	case_failed = true;
	return false;
}

bool tap_equal(const char *file, int line, const char *what, u64 found, u64 expected)
{
	return found == expected ||
	       tap_fail(file, line, "%s is %#lx, expected %#lx", what, found, expected);
}

u64 tap_digest(const u8 *bytes, u64 size)
{
	u64 digest = 0xcbf29ce484222325;

	for (u64 i = 0; i < size; i++)
		digest = (digest ^ bytes[i]) * 0x100000001b3;
	return digest;
}

int main(int argc, char **argv)
{
	unsigned int ran = 0, failed = 0;

	setlinebuf(stdout);
	puts("TAP version 13");
	for (unsigned int i = 0; i < case_count; i++) {
		if (argc > 1 && !strstr(cases[i].name, argv[1]))
			continue;
		case_failed = false;
		cases[i].run();
		failed += case_failed;
		ran++;
		if (case_failed)
			fputs("not ", stdout);
		printf("ok %u - %s\n", ran, cases[i].name);
	}
	printf("1..%u\n", ran);
	return ran && !failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
