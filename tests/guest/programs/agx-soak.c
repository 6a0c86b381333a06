// SPDX-License-Identifier: GPL-2.0-only
/*
 * Eight processes keep two queues each full of mixed jobs, and check the order of what comes
 * back. Between rounds the parent looks at memory; during them it kills a ninth client.
 */
#include <getopt.h>
#include <stdarg.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "control.h"
#include "job.h"
#include "system.h"

#define WORKERS		8
#define QUEUES		2
#define WINDOW		16
#define MAX_COMMANDS	3
#define ROUNDS		10
#define DEFAULT_JOBS	100000
#define MIN_IN_FLIGHT	64
#define VICTIM_JOBS	8
#define VICTIM_QUEUES	26

/* One leaked page in a thousand jobs, or 40 bytes of slab in each, is more than this. */
#define PAGES_SLACK	64
#define SLAB_SLACK_KIB	(3 * SZ_1K)

/* A job in flight, and what must hold when it is done. */
struct ticket {
	u32 sync;
	unsigned int commands;
	bool stamped;
	/* The job of the other queue that this one waited for, if any. */
	const u64 *producer_end;
};

struct queue {
	u32 id;
	struct ticket tickets[WINDOW];
	struct stamps stamps;
	u64 submitted;
	u64 retired;
	u64 last_end;
};

struct worker {
	struct client *c;
	struct command commands[KINDS];
	struct queue queues[QUEUES];
};

/* The parent raises @round to start one; each worker then adds to @finished. */
static struct {
	u32 round;
	u32 filled;
	u32 finished;
	u32 victims;
	u64 jobs;
	u64 commands;
} *shared;

static pid_t workers[WORKERS];
static u64 jobs_per_round;
static unsigned int results;
static bool passed = true;

static u64 *times_of(struct queue *queue, u64 job, unsigned int command)
{
	return stamps_of(&queue->stamps, job % WINDOW * MAX_COMMANDS + command);
}

static void retire_oldest(struct worker *worker, struct queue *queue)
{
	struct ticket *ticket = &queue->tickets[queue->retired % WINDOW];
	struct ticket *newest = &queue->tickets[(queue->submitted - 1) % WINDOW];

	if (sync_is_signalled(worker->c, newest->sync))
		CHECK(sync_is_signalled(worker->c, ticket->sync));
	CHECK_EQ(sync_result(worker->c, ticket->sync), 0);

	if (ticket->stamped && ticket->producer_end) {
		CHECK(*ticket->producer_end);
		CHECK_LE(*ticket->producer_end, times_of(queue, queue->retired, 0)[STAMP_START]);
	}
	for (unsigned int i = 0; ticket->stamped && i < ticket->commands; i++) {
		const u64 *times = times_of(queue, queue->retired, i);

		CHECK_LE(queue->last_end, times[STAMP_START]);
		CHECK_LT(times[STAMP_START], times[STAMP_END]);
		queue->last_end = times[STAMP_END];
	}
	ADD(shared->jobs, 1);
	ADD(shared->commands, ticket->commands);
	queue->retired++;
}

/* Makes @job wait for the newest job of the other queue, now and then. */
static const u64 *maybe_wait(struct job *job, struct queue *other)
{
	struct ticket *producer = &other->tickets[(other->submitted - 1) % WINDOW];

	if (other->submitted == other->retired || !producer->stamped || random() % 8)
		return NULL;
	job_wait(job, producer->sync, 0);
	return &times_of(other, other->submitted - 1, producer->commands - 1)[STAMP_END];
}

/* With @kind of KINDS the job is a random one, and otherwise the largest of that kind. */
static void submit_next(struct worker *worker, unsigned int index, enum kind kind)
{
	struct queue *queue = &worker->queues[index];
	struct ticket *ticket = &queue->tickets[queue->submitted % WINDOW];
	bool mixed = kind == KINDS;
	static struct job job;

	job_reset(&job);
	ticket->commands = mixed && random() % 4 ? 1 : MAX_COMMANDS;
	ticket->stamped = random() % 4;
	ticket->producer_end = mixed ? maybe_wait(&job, &worker->queues[!index]) : NULL;
	for (unsigned int i = 0; i < ticket->commands; i++) {
		struct command cmd = worker->commands[mixed ? random() % KINDS : kind];
		size_t slot = queue->submitted % WINDOW * MAX_COMMANDS + i;

		memset(stamps_of(&queue->stamps, slot), 0, STAMP_SLOTS * sizeof(u64));
		if (ticket->stamped)
			cmd = command_stamped(cmd, &queue->stamps, slot);
		job_add_serial(&job, cmd);
	}
	job_signal(&job, ticket->sync, 0);
	job_submit(worker->c, queue->id, &job);
	queue->submitted++;
}

/*
 * The queues take turns and keep one ticket spare, so a producer's timestamps stay in place
 * until the job that waited for it has been checked.
 */
static void run_jobs(struct worker *worker, u64 count, enum kind kind)
{
	for (u64 i = 0; i < count; i++) {
		struct queue *queue = &worker->queues[i % QUEUES];

		if (queue->submitted - queue->retired == WINDOW - 2)
			retire_oldest(worker, queue);
		submit_next(worker, i % QUEUES, kind);
	}
}

static void drain(struct worker *worker)
{
	for (struct queue *queue = worker->queues; queue < worker->queues + QUEUES; queue++) {
		while (queue->retired < queue->submitted)
			retire_oldest(worker, queue);
	}
}

static void worker_init(struct worker *worker)
{
	worker->c = client_open();
	for (enum kind kind = 0; kind < KINDS; kind++)
		worker->commands[kind] = command_create(worker->c, kind);
	for (int i = 0; i < QUEUES; i++) {
		struct queue *queue = &worker->queues[i];

		queue->id = queue_create(worker->c, i);
		queue->stamps = stamps_create(worker->c, WINDOW * MAX_COMMANDS * STAMP_SLOTS);
		for (int ticket = 0; ticket < WINDOW; ticket++)
			queue->tickets[ticket].sync = sync_create(worker->c);
	}
}

/* The first rounds, one for each kind, fill the driver's pools to the brim. */
static __noreturn void worker_main(unsigned int seed)
{
	static struct worker worker;

	srandom(seed);
	worker_init(&worker);
	for (u32 round = 0;; round++) {
		while (LOAD(shared->round) == round)
			sleep_ms(10);
		context("worker %u, round %u", seed, round);
		if (round < KINDS) {
			run_jobs(&worker, QUEUES * (WINDOW - 2), round);
			ADD(shared->filled, 1);
		} else {
			run_jobs(&worker, jobs_per_round, KINDS);
		}
		drain(&worker);
		ADD(shared->finished, 1);
	}
}

static void wait_for_workers(const u32 *count, u32 rounds)
{
	while (LOAD(*count) < rounds * WORKERS) {
		for (int i = 0; i < WORKERS; i++) {
			if (waitpid(workers[i], NULL, WNOHANG))
				FAIL("worker %d has ended", i + 1);
		}
		sleep_ms(20);
	}
}

/* Holds the GPU until a ninth client has jobs on it, and then kills that client. */
static void kill_a_client(void)
{
	u32 ready = LOAD(shared->victims);
	pid_t victim = child_fork();

	if (!victim) {
		struct client *c = client_open();

		/* The end of each queue will take a record of the control ring. */
		for (int i = 0; i < VICTIM_QUEUES; i++) {
			CHECK_EQ(run(c, command_create(c, i % KINDS)), 0);
			c->queue = queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM);
		}
		model_set("pause=1");
		for (int i = 0; i < VICTIM_JOBS; i++)
			submit(c, c->queue, command_create(c, i % KINDS), 0);
		sleep_ms(50);
		ADD(shared->victims, 1);
		pause();
	}
	WAIT_UNTIL(LOAD(shared->victims) != ready);
	child_kill(victim);
	model_set("pause=0");
}

static void warm_up(void)
{
	for (u32 round = 1; round <= KINDS; round++) {
		model_set("pause=1");
		ADD(shared->round, 1);
		wait_for_workers(&shared->filled, round);
		model_set("pause=0");
		wait_for_workers(&shared->finished, round);
	}
	kill_a_client();
}

static void run_round(u32 round)
{
	model_set("jitter=%u retire=%s", round, round % 3 ? "prompt" : "late");
	ADD(shared->round, 1);
	kill_a_client();
	wait_for_workers(&shared->finished, LOAD(shared->round));
	driver_settle();
}

static __printf(2, 3) void result(bool ok, const char *format, ...)
{
	va_list args;

	printf("%s %u - soak/", ok ? "ok" : "not ok", ++results);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	passed &= ok;
}

static void report(u64 jobs, u64 commands, u64 completed)
{
	const char *const wraps[] = {
		"wraps_channel", chip_has(LENT_LANES) ? "ring_swaps" : "wraps_lane",
		"wraps_control", "wraps_event", "wraps_log", "wraps_trace", "wraps_stats",
	};
	/* Where the host resolves barriers, most of these jobs wait their turn to compute. */
	u64 many = chip_has(FIRMWARE_BARRIERS) ? MIN_IN_FLIGHT : KINDS + 1;

	result(jobs == jobs_per_round * WORKERS * ROUNDS && completed >= commands,
	       "jobs_complete_in_order # %llu jobs of %llu commands", jobs, commands);
	result(model_get("in_flight_max") >= many, "many_in_flight # at most %llu",
	       model_get("in_flight_max"));
	for (size_t i = 0; i < ARRAY_SIZE(wraps); i++)
		result(model_get(wraps[i]), "%s # %llu times", wraps[i], model_get(wraps[i]));
	result(!model_get("faults") && !model_get("violations"),
	       "killed_clients_cause_no_fault # %u killed", LOAD(shared->victims));
}

static void soak(bool watch_slab)
{
	u64 jobs, commands, completed, pages, slab = 0, most_pages = 0;

	warm_up();
	driver_settle();
	pages = driver_stat("kernel_pages");
	jobs = LOAD(shared->jobs);
	commands = LOAD(shared->commands);
	completed = model_get("jobs_completed");
	model_set("reset_peaks=1");

	for (u32 round = 1; round <= ROUNDS; round++) {
		run_round(round);
		if (driver_stat("kernel_pages") > most_pages)
			most_pages = driver_stat("kernel_pages");
		if (round == 1)
			slab = meminfo_kib("SUnreclaim");
		note("round %u: %llu jobs, driver holds %llu pages, slab %llu KiB", round,
		     LOAD(shared->jobs) - jobs, driver_stat("kernel_pages"),
		     meminfo_kib("SUnreclaim"));
	}

	report(LOAD(shared->jobs) - jobs, LOAD(shared->commands) - commands,
	       model_get("jobs_completed") - completed);
	result(most_pages <= pages + PAGES_SLACK, "pages_stay_level # %llu, then at most %llu",
	       pages, most_pages);
	if (watch_slab)
		result(meminfo_kib("SUnreclaim") <= slab + SLAB_SLACK_KIB,
		       "slab_stays_level # %llu KiB, then %llu", slab, meminfo_kib("SUnreclaim"));
}

static __noreturn void show_help(void)
{
	fputs("usage: agx-soak [--jobs N] [--no-slab]\n"
	      "  --jobs N    how many in all (100000)\n"
	      "  --no-slab   do not judge slab use, which KASAN's quarantine inflates\n", stderr);
	exit(2);
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "jobs", required_argument, NULL, 'j' },
		{ "no-slab", no_argument, NULL, 's' },
		{}
	};
	long jobs = DEFAULT_JOBS;
	bool watch_slab = true;
	int option;

	while ((option = getopt_long(argc, argv, "", options, NULL)) != -1) {
		if (option == 'j')
			jobs = atol(optarg);
		else if (option == 's')
			watch_slab = false;
		else
			show_help();
	}
	if (optind < argc || jobs <= 0)
		show_help();

	setlinebuf(stdout);
	jobs_per_round = (jobs + WORKERS * ROUNDS - 1) / (WORKERS * ROUNDS);
	shared = shared_alloc(sizeof(*shared));
	for (int i = 0; i < WORKERS; i++) {
		workers[i] = child_fork();
		if (!workers[i])
			worker_main(i + 1);
	}
	soak(watch_slab);
	printf("1..%u\n", results);
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
