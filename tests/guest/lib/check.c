// SPDX-License-Identifier: GPL-2.0-only
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

#define NSEC_PER_SEC	1000000000ull
#define POLL_MS		5

static char current_context[160];

void fail_at(const char *file, int line, const char *format, ...)
{
	va_list args;

	printf("# %s:%d: ", file, line);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	if (current_context[0])
		printf(" [%s]", current_context);
	putchar('\n');
	fflush(stdout);
	_exit(EXIT_FAILURE);
}

void note(const char *format, ...)
{
	va_list args;

	fputs("# ", stdout);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	fflush(stdout);
}

void context(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(current_context, sizeof(current_context), format, args);
	va_end(args);
}

void check_relation(const char *file, int line, const char *text, enum relation relation,
		    u64 left, u64 right)
{
	bool holds = (left == right && relation != RELATION_LT) ||
		     (left < right && relation != RELATION_EQ);

	if (!holds)
		fail_at(file, line, "expected %s, found %llu (%#llx) and %llu (%#llx)", text,
			left, left, right, right);
}

long check_call(const char *file, int line, const char *text, long result)
{
	if (result < 0)
		fail_at(file, line, "%s: %s", text, strerror(errno));
	return result;
}

void poll_again(const char *file, int line, const char *text, u64 *since)
{
	if (!*since)
		*since = now_ns();
	if (now_ns() - *since > PATIENCE_S * NSEC_PER_SEC)
		fail_at(file, line, "gave up waiting for %s", text);
	sleep_ms(POLL_MS);
}

u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

void sleep_ms(unsigned int ms)
{
	usleep(ms * 1000);
}
