// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counts instructions. Under QEMU's -icount the performance counter for them is exact and, unlike
 * the clock, stands still while the CPU waits. It covers every task and interrupt.
 */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include "bench.h"

/* Long enough for workers, timers and RCU callbacks to finish. */
#define SETTLE_MS	100
#define ROUNDS		3

int instructions_open(struct perf_event_attr *attr)
{
	int fd;

	attr->size = sizeof(*attr);
	attr->type = PERF_TYPE_HARDWARE;
	attr->config = PERF_COUNT_HW_INSTRUCTIONS;
	fd = syscall(SYS_perf_event_open, attr, -1, 0, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		FAIL("cannot count instructions, which needs --icount: %s", strerror(errno));
	return fd;
}

static u64 instructions(void)
{
	static int fd;
	u64 count;

	if (!fd)
		fd = instructions_open(&(struct perf_event_attr){ .pinned = 1 });
	CHECK_EQ(read(fd, &count, sizeof(count)), sizeof(count));
	return count;
}

u64 meter_count(void (*function)(void *argument), void *argument)
{
	u64 start, count;

	instructions();
	profile_start();
	sleep_ms(SETTLE_MS);

	start = instructions();
	function(argument);
	sleep_ms(SETTLE_MS);
	count = instructions() - start;

	profile_stop(count);
	return count;
}

static int compare_counts(const void *left, const void *right)
{
	u64 a = *(const u64 *)left, b = *(const u64 *)right;

	return (a > b) - (a < b);
}

u64 meter_median(void (*function)(void *argument), void *argument)
{
	u64 counts[ROUNDS];

	for (int i = 0; i < ROUNDS; i++)
		counts[i] = meter_count(function, argument);
	qsort(counts, ROUNDS, sizeof(*counts), compare_counts);
	return counts[ROUNDS / 2];
}
