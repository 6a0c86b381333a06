// SPDX-License-Identifier: GPL-2.0-only
/*
 * Processes and their threads make random ioctls on files that they share, while the parent
 * kills and replaces them. Each round has new files, and ends with all of them closed.
 */
#include <getopt.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../ioctls/calls.h"
#include "control.h"
#include "system.h"

#define ARENAS		2
#define PROCESSES	3
#define THREADS		2
#define ROUND_CALLS	1000
#define KILL_CALLS	200
#define LOOK_MS		50
#define DEFAULT_CALLS	10000

/* A damaged stream may hang the GPU, which must be given up before the callers lose patience. */
#define JOB_TIMEOUT_MS	(PATIENCE_S * 1000 / 8)

static struct {
	struct arena arenas[ARENAS];
	struct tally tally;
} *shared;

static void *thread_main(void *seed)
{
	struct caller caller = { .tally = &shared->tally, .seed = (uintptr_t)seed };

	for (;;) {
		caller.arena = &shared->arenas[rand_r(&caller.seed) % ARENAS];
		call_at_random(&caller);
	}
	return NULL;
}

static pid_t process_start(void)
{
	uintptr_t seed = random();
	pid_t child = child_fork();
	pthread_t thread;

	if (child)
		return child;
	for (int i = 1; i < THREADS; i++)
		CHECK_EQ(pthread_create(&thread, NULL, thread_main, (void *)(seed + i)), 0);
	thread_main((void *)seed);
	child_exit();
}

/* Looking more often would take much of the callers' processor time. */
static bool calls_reach(u64 goal)
{
	sleep_ms(LOOK_MS);
	return LOAD(shared->tally.calls) >= goal;
}

/* A process that has ended by itself has failed, which child_kill() reports. */
static void run_callers(void)
{
	pid_t processes[PROCESSES];

	for (int i = 0; i < PROCESSES; i++)
		processes[i] = process_start();
	for (int i = 0; i < ROUND_CALLS / KILL_CALLS; i++) {
		u64 goal = LOAD(shared->tally.calls) + KILL_CALLS;
		pid_t *victim = &processes[random() % PROCESSES];

		WAIT_UNTIL(calls_reach(goal));
		child_kill(*victim);
		*victim = process_start();
	}
	for (int i = 0; i < PROCESSES; i++)
		child_kill(processes[i]);
}

static bool device_is_running(void)
{
	return strstr(file_read(debugfs_path("stats")), "state: running");
}

/* Returns false once the device has been given up, which faults may rightly lead to. */
static bool run_round(void)
{
	model_set("jitter=%ld retire=%s", random() % 1000, random() % 3 ? "prompt" : "late");
	for (int i = 0; i < ARENAS; i++)
		arena_open(&shared->arenas[i]);
	run_callers();
	for (int i = 0; i < ARENAS; i++)
		arena_close(&shared->arenas[i]);

	WAIT_UNTIL(!device_is_running() || !model_get("in_flight"));
	driver_settle();
	if (!device_is_running())
		return false;
	WAIT_UNTIL(!driver_stat("queues"));
	model_audit();
	return true;
}

static __noreturn void show_help(void)
{
	fputs("usage: agx-ioctl-fuzz [--calls N] [--seed N]\n"
	      "Ends early if the device is given up. Prints how many calls it made, how many were\n"
	      "refused, how many were submits, and how many of those at least reached the model.\n",
	      stderr);
	exit(2);
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "calls", required_argument, NULL, 'c' },
		{ "seed", required_argument, NULL, 's' },
		{}
	};
	long calls = DEFAULT_CALLS;
	struct tally *tally;
	u64 completed;
	int option;

	while ((option = getopt_long(argc, argv, "", options, NULL)) != -1) {
		if (option == 'c')
			calls = atol(optarg);
		else if (option == 's')
			srandom(atol(optarg));
		else
			show_help();
	}
	if (optind < argc || calls <= 0)
		show_help();

	shared = shared_alloc(sizeof(*shared));
	tally = &shared->tally;
	param_set("job_timeout_ms", JOB_TIMEOUT_MS);
	completed = model_get("jobs_completed");
	while (run_round() && tally->calls < (u64)calls)
		;

	/* The model counts commands, so take off all that were not the first of their submit. */
	completed = model_get("jobs_completed") - completed;
	printf("%llu %llu %llu %llu\n", tally->calls, tally->refused, tally->submits,
	       completed > tally->further_commands ? completed - tally->further_commands : 0);
	return EXIT_SUCCESS;
}
