// SPDX-License-Identifier: GPL-2.0-only
/* Scheduling: asynchronous submits, batches, full rings, pools, and an idle device. */
#include <stdlib.h>
#include <sys/param.h>

#include "measure.h"

#define WATCH_MS	500

/* A serial job of @count commands, of which every @period-th is a render; none if 0. */
static struct job *serial_job(struct client *c, unsigned int count, unsigned int period)
{
	struct command compute = command_create(c, COMPUTE), render = command_create(c, RENDER);
	static struct job job;

	job_reset(&job);
	for (unsigned int i = 0; i < count; i++)
		job_add_serial(&job, period && !(i % period) ? render : compute);
	return &job;
}

TEST(sched, ioctl_returns_while_the_gpu_stands_still)
{
	const int jobs = KINDS * MIN(8, this_chip()->queue_renders);
	struct client *c = client_open();
	struct counter completed;
	u32 done[jobs];

	pass_first_render();
	completed = counter_start("jobs_completed");
	model_set("pause=1");
	for (int i = 0; i < jobs; i++)
		done[i] = submit_ahead(c, command_create(c, i % KINDS));
	wait_in_flight(jobs);
	for (int i = 0; i < jobs; i++)
		CHECK(!sync_is_signalled(c, done[i]));
	CHECK_EQ(counted(completed), 0);

	model_set("pause=0");
	for (int i = 0; i < jobs; i++)
		CHECK_EQ(sync_result(c, done[i]), 0);
	CHECK_EQ(counted(completed), jobs);
}

TEST_IF(sched, fewest_batches_and_doorbells, FIRMWARE_BARRIERS)
{
	static const struct {
		const char *name;
		unsigned int count, period, batches, render_doorbells, compute_doorbells;
	} rows[] = {
		{ "64 compute commands", 64, 0, 1, 0, 1 },
		{ "32 renders", 32, 1, 1, 1, 0 },
		{ "32 of each, in turn", 64, 2, 1, 1, 1 },
		{ "64 renders with barriers, too many for a lane", 64, 1, 2, 2, 0 },
	};
	struct client *c = client_warm();

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct counter render = counter_start("doorbells_render");
		struct counter compute = counter_start("doorbells_compute");
		u64 batches = driver_stat("batches");

		context("%s", rows[i].name);
		CHECK_EQ(job_run(c, serial_job(c, rows[i].count, rows[i].period)), 0);
		CHECK_EQ(driver_stat("batches") - batches, rows[i].batches);
		CHECK_EQ(counted(render), rows[i].render_doorbells);
		CHECK_EQ(counted(compute), rows[i].compute_doorbells);
		driver_settle();
	}
}

/* With work outstanding a timer may back up the interrupt, but nothing may run back to back. */
static void expect_no_spinning(void)
{
	u64 start = now_ns(), runs;

	trace_start(WORKER_EVENTS);
	sleep_ms(WATCH_MS);
	runs = driver_events(trace_stop());
	CHECK_LE(runs, (now_ns() - start) / 1000000 / 2);
}

TEST(sched, full_ring)
{
	enum { SINGLES = 32 };
	struct client *c = client_warm(), *other = client_warm();
	unsigned int total = 10 * c->chip->lane_items, count = 0;
	struct stamps stamps = stamps_create(c, 2 * total * STAMP_SLOTS);
	struct command commands[] = { command_create(c, COMPUTE), command_create(c, RENDER) };
	u32 timeline = sync_create(c), bystander;
	struct counter arrived;
	int log = log_open();
	u64 jobs = 0;

	model_set("pause=1 reset_peaks=1");
	for (; count < total; jobs++) {
		/* The largest submit, first of renders and then of compute, between single ones. */
		unsigned int size = jobs % SINGLES ? 1 : c->params.max_commands_per_submission;
		enum kind kind = (size == 1 ? jobs : jobs / SINGLES + 1) % KINDS;
		struct job job = {};

		while (size--)
			job_add_serial(&job, command_stamped(commands[kind], &stamps, count++));
		job_signal(&job, timeline, jobs + 1);
		job_submit(c, c->queue, &job);
	}
	WAIT_UNTIL(model_get("in_flight"));
	expect_no_spinning();
	CHECK_LE(model_get("in_flight"), c->chip->queue_renders + c->chip->queue_computes);

	arrived = counter_start("in_flight");
	bystander = submit(other, other->queue, command_create(other, RENDER), 0);
	WAIT_UNTIL(counted(arrived) == 1);

	model_set("pause=0");
	CHECK_EQ(sync_result(other, bystander), 0);
	timeline_wait(c, timeline, jobs);
	for (unsigned int i = 1; i < count; i++)
		expect_ran_before(&stamps, i - 1, i);
	CHECK_LE(model_get("lane_max"), c->chip->lane_items);
	CHECK_EQ(strlen(log_read(log, LOG_INFO)), 0);
}

/* What the driver holds, and how often it has changed a mapping. */
struct footprint {
	u64 pages;
	u64 invalidations;
};

/* Measured with all the jobs in flight, so that what they take and give back shows too. */
static struct footprint burst(struct client *c, const struct job *job)
{
	const int jobs = MIN(8, c->chip->queue_renders / job->renders);
	struct footprint footprint;
	u32 done = 0;

	model_set("pause=1");
	for (int i = 0; i < jobs; i++)
		done = job_submit_fenced(c, c->queue, job);
	wait_in_flight(jobs * (job->renders + job->computes));
	footprint.pages = driver_stat("kernel_pages");
	footprint.invalidations = tlb_invalidations();
	model_set("pause=0");
	CHECK_EQ(sync_result(c, done), 0);
	driver_settle();
	return footprint;
}

TEST(sched, steady_state_takes_no_pages)
{
	struct client *c = client_warm();
	u64 cold = driver_stat("kernel_pages"), idle;
	struct footprint warm;
	struct job job = {};

	for (int i = 0; i < 4; i++)
		job_add_ahead(&job, command_create(c, i % 2 ? COMPUTE : RENDER));
	burst(c, &job);
	warm = burst(c, &job);
	idle = driver_stat("kernel_pages");
	CHECK_LT(cold, warm.pages);
	CHECK_EQ(warm.pages, idle);
	for (int i = 0; i < 5; i++) {
		struct footprint again = burst(c, &job);

		CHECK_EQ(again.pages, warm.pages);
		CHECK_EQ(again.invalidations, warm.invalidations);
	}
}

TEST(sched, idle_device_runs_no_timer_or_worker)
{
	struct client *c = client_warm();
	u64 runs;

	/* The watchdog is armed for this job, and would expire within the watch. */
	param_set("job_timeout_ms", 3 * WATCH_MS);
	trace_start(WORKER_EVENTS " " TIMER_EVENTS);
	CHECK_EQ(job_run(c, serial_job(c, 2, 2)), 0);
	driver_settle();
	CHECK(driver_events(trace_stop()));

	runs = driver_stat("service_runs");
	trace_start(WORKER_EVENTS " " TIMER_EVENTS);
	sleep_ms(4 * WATCH_MS);
	CHECK_EQ(driver_events(trace_stop()), 0);
	CHECK_EQ(driver_stat("service_runs"), runs);
}

TEST(sched, late_retirement_and_lost_interrupts)
{
	static const char *const modes[] = { "retire=early", "retire=late", "drop_irq=1000" };
	struct client *c = client_warm();
	const struct job *job = serial_job(c, 6, 2);

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
		struct counter completed = counter_start("jobs_completed");

		context("%s", modes[i]);
		model_set("%s", modes[i]);
		for (int round = 0; round < 8; round++)
			CHECK_EQ(job_run(c, job), 0);
		WAIT_UNTIL(counted(completed) == 8 * 6);
	}
}
