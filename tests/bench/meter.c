// SPDX-License-Identifier: GPL-2.0-only
/* Counts the instructions of a function, and of all that follows from it. */
#include <stdlib.h>

#include "bench.h"

/* Long enough for workers, timers and RCU callbacks to finish. */
#define SETTLE_MS	100
#define ROUNDS		3

static u64 meter_count(void (*function)(void *argument), void *argument)
{
	u64 start;

	instructions_run();
	sleep_ms(SETTLE_MS);

	start = instructions_run();
	function(argument);
	sleep_ms(SETTLE_MS);
	return instructions_run() - start;
}

static int compare_counts(const void *left, const void *right)
{
	u64 a = *(const u64 *)left, b = *(const u64 *)right;

	return (a > b) - (a < b);
}

u64 meter_cost(void (*function)(void *argument), void *argument, unsigned int units)
{
	u64 counts[ROUNDS];

	for (int i = 0; i < ROUNDS; i++)
		counts[i] = meter_count(function, argument) / units;
	qsort(counts, ROUNDS, sizeof(*counts), compare_counts);

	/* Sampling adds instructions of its own, so it has a round to itself. */
	if (profile_start()) {
		function(argument);
		profile_stop();
	}
	return counts[ROUNDS / 2];
}
