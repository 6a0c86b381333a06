// SPDX-License-Identifier: GPL-2.0-only
/* Jobs that fail through their fences, and a device that fails for good. */
#include <sys/prctl.h>

#include "test.h"
#include "uevent.h"

#define CLIENTS	3

static void submit_unfenced(struct client *c, struct command cmd)
{
	struct job job = {};

	job_add_serial(&job, cmd);
	job_submit(c, c->queue, &job);
}

TEST(failure, out_sync_of_the_failed_job_ends_the_chain)
{
	struct client *c = client_open();
	struct counter completed = counter_start("jobs_completed");
	u32 failed = submit(c, c->queue, doomed(c), 0);

	submit_unfenced(c, command_create(c, RENDER));
	CHECK_EQ(run(c, command_create(c, COMPUTE)), 0);
	CHECK_EQ(sync_result(c, failed), EINVAL);
	CHECK_EQ(counted(completed), 2);
}

static void check_chain(struct client *c, bool all_at_once)
{
	struct counter completed = counter_start("jobs_completed");
	struct gate gate = gate_create(c);
	u32 before, cancelled, after;

	before = submit(c, c->queue, command_create(c, COMPUTE), all_at_once ? gate.sync : 0);
	submit_unfenced(c, doomed(c));
	driver_settle();
	submit_unfenced(c, command_create(c, COMPUTE));
	submit_unfenced(c, command_create(c, RENDER));
	cancelled = submit(c, c->queue, command_create(c, COMPUTE), 0);
	after = submit(c, c->queue, command_create(c, RENDER), 0);
	gate_open(&gate);

	CHECK_EQ(sync_result(c, after), 0);
	CHECK_EQ(sync_result(c, cancelled), ECANCELED);
	CHECK_EQ(sync_result(c, before), 0);
	CHECK_EQ(counted(completed), 2);
}

TEST(failure, cancels_up_to_the_next_out_sync)
{
	struct client *c = client_open();

	check_chain(c, true);
	context("the followers come after the failure");
	check_chain(c, false);
}

TEST(failure, spares_other_queues)
{
	struct client *c = client_open();
	u32 other = queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM);

	submit_unfenced(c, doomed(c));
	driver_settle();
	CHECK_EQ(sync_result(c, submit(c, other, command_create(c, RENDER), 0)), 0);
	CHECK_EQ(run(c, command_create(c, COMPUTE)), ECANCELED);
}

TEST(failure, fence_signals_in_its_turn)
{
	struct client *c = client_open();
	struct gate gate = gate_create(c);
	u32 running, failed;

	model_set("pause=1");
	running = submit(c, c->queue, command_create(c, COMPUTE), 0);
	failed = submit(c, c->queue, doomed(c), 0);
	wait_in_flight(1);
	sleep_ms(50);
	CHECK(!sync_is_signalled(c, failed));
	model_set("pause=0");
	CHECK_EQ(sync_result(c, failed), EINVAL);
	CHECK(sync_is_signalled(c, running));
	CHECK_EQ(sync_result(c, running), 0);

	failed = submit(c, c->queue, doomed(c), gate.sync);
	driver_settle();
	CHECK(!sync_is_signalled(c, failed));
	gate_open(&gate);
	CHECK_EQ(sync_result(c, failed), EINVAL);
}

/* Three clients each have a job on the GPU and one waiting when @options strike. */
static void check_wedge(const char *set_up, const char *options)
{
	struct client *clients[CLIENTS];
	u32 published[CLIENTS], waiting[CLIENTS];
	struct gate gates[CLIENTS];
	u64 timeout_ms = param_get("job_timeout_ms");
	bool takes_turns = chip_has(LENT_LANES);
	struct counter doorbells;
	int log = log_open(), uevents = uevents_open();

	/* A short timeout must not pass while the scene is set. */
	param_set("job_timeout_ms", PATIENCE_S * 1000);
	for (int i = 0; i < CLIENTS; i++)
		clients[i] = client_warm();
	model_set("%s", set_up);
	for (int i = 0; i < CLIENTS; i++) {
		struct client *c = clients[i];
		struct job job = {};

		/* Where only one VM computes at a time, the others' renders must not wait. */
		job_add_ahead(&job, command_create(c, takes_turns ? RENDER : COMPUTE));
		job_add_ahead(&job, command_create(c, takes_turns ? COMPUTE : RENDER));
		gates[i] = gate_create(c);
		published[i] = job_submit_fenced(c, c->queue, &job);
		waiting[i] = submit(c, c->queue, command_create(c, RENDER), gates[i].sync);
	}
	wait_in_flight(CLIENTS + (takes_turns ? 1 : CLIENTS));
	param_set("job_timeout_ms", timeout_ms);
	model_set("%s", options);

	for (int i = 0; i < CLIENTS; i++)
		CHECK(sync_result(clients[i], published[i]));
	expect_wedged(clients[0], log);

	doorbells = counter_start("doorbells");
	for (int i = 0; i < CLIENTS; i++) {
		struct client *c = clients[i];

		gate_open(&gates[i]);
		CHECK(sync_result(c, waiting[i]));
		for (enum kind kind = 0; kind < KINDS; kind++)
			CHECK(run(c, command_create(c, kind)));
		client_close(c);
	}
	driver_settle();
	CHECK_EQ(counted(doorbells), 0);
	CHECK_EQ(uevents_count(uevents, "WEDGED=unknown"), 1);
	model_audit();
}

TEST_OF_KIND(failure, fault_without_recovery_wedges_the_device, TEST_FINAL)
{
	struct counter faults = counter_start("faults");

	param_set("halt_recovery", 0);
	check_wedge("pause=1 inject=fault", "pause=0");
	CHECK_EQ(counted(faults), 1);
}

TEST_OF_KIND(failure, hang_wedges_the_device, TEST_FINAL)
{
	param_set("job_timeout_ms", 3000);
	check_wedge("pause=1 inject=hang", "pause=0");
}

static u32 submit_as(const char *name, struct client *c, enum kind kind)
{
	MUST(prctl(PR_SET_NAME, name));
	return submit_ahead(c, command_create(c, kind));
}

/* The bystander has work from before the runaway job, and work of both kinds after it. */
TEST_OF_KIND(failure, runaway_job_is_blamed, TEST_FINAL)
{
	struct client *bystander = client_warm(), *runaway = client_warm();
	int log = log_open();
	u32 endless, behind, waiting;
	const char *text;

	/* Compute work can have a context of its own. */
	CHECK_EQ(run(runaway, command_create(runaway, COMPUTE)), 0);
	param_set("job_timeout_ms", 3000);
	model_set("pause=1 inject=hang inject_on=compute inject_context=%llu",
		  model_get("last_context"));
	submit_as("bystander", bystander, RENDER);
	endless = submit_as("runaway", runaway, COMPUTE);
	wait_in_flight(2);
	behind = submit_as("runaway", runaway, COMPUTE);
	submit_as("bystander", bystander, COMPUTE);
	waiting = submit_as("bystander", bystander, RENDER);
	model_set("pause=0");

	CHECK_EQ(sync_result(runaway, endless), ETIMEDOUT);
	CHECK_EQ(sync_result(runaway, behind), ETIMEDOUT);
	/* Where VMs take turns to compute, it is behind a job that was never published. */
	CHECK_EQ(sync_result(bystander, waiting), chip_has(LENT_LANES) ? EIO : ETIMEDOUT);
	text = log_read(log, LOG_ERR);
	CHECK(strstr(text, "GPU hang in compute command 0") && strstr(text, "from runaway"));
	CHECK(!strstr(text, "bystander"));

	/* The model goes on reading the job's memory. */
	client_close(runaway);
	driver_settle();
	model_audit();
}

static void check_trigger(const char *options)
{
	/* The watchdog must not be what notices. */
	param_set("job_timeout_ms", 10 * PATIENCE_S * 1000);
	check_wedge("pause=1", options);
}

TEST_OF_KIND(failure, crash_wedges_the_device, TEST_FINAL)
{
	check_trigger("trigger=crash");
}

TEST_OF_KIND_IF(failure, failed_recovery_wedges_the_device, TEST_FINAL, RECOVERY)
{
	param_set("job_timeout_ms", 10 * PATIENCE_S * 1000);
	check_wedge("pause=1 inject=fault recovery=never", "pause=0");
}

TEST_OF_KIND_IF(failure, crash_during_recovery_wedges_the_device, TEST_FINAL, RECOVERY)
{
	param_set("job_timeout_ms", 10 * PATIENCE_S * 1000);
	check_wedge("pause=1 inject=fault recovery=crash", "pause=0");
	CHECK_EQ(model_get("crashes"), 1);
}

TEST_OF_KIND(failure, wild_cursor_wedges_the_device, TEST_FINAL)
{
	check_trigger("trigger=wild_cursor");
}

TEST_OF_KIND_IF(failure, secondary_crash_wedges_the_device, TEST_FINAL, TWO_COPROCESSORS)
{
	int log = log_open();

	check_trigger("trigger=crash_secondary");
	CHECK(strstr(log_read(log, LOG_ERR), "the crash was the secondary coprocessor's"));
}

TEST_OF_KIND_IF(failure, stray_request_wedges_the_device, TEST_FINAL, FATAL_REPORTS)
{
	check_trigger("tvb_wild_request=1");
}

TEST_OF_KIND_IF(failure, stray_limit_wedges_the_device, TEST_FINAL, FATAL_REPORTS)
{
	check_trigger("tvb_stray_limit=1");
}

/* Its indices move as if it had run. */
TEST_OF_KIND_IF(failure, skipped_job_wedges_the_device, TEST_FINAL, FATAL_REPORTS)
{
	struct client *c = client_warm();
	int log = log_open();

	MUST(prctl(PR_SET_NAME, "skipped"));
	param_set("job_timeout_ms", 1500);
	model_set("inject=skip");
	CHECK_EQ(run(c, command_create(c, COMPUTE)), ETIMEDOUT);
	expect_wedged(c, log);
}

/* The other client's renders keep the device's own watchdog quiet. */
TEST_OF_KIND_IF(failure, skipped_job_is_noticed_on_a_busy_gpu, TEST_FINAL, FATAL_REPORTS)
{
	struct client *c = client_warm(), *busy = client_warm();
	struct command frame = command_create(busy, RENDER);
	int log = log_open(), reason = log_open();
	u32 skipped;

	param_set("job_timeout_ms", 1500);
	model_set("inject=skip inject_on=compute");
	skipped = submit_as("skipped", c, COMPUTE);
	MUST(prctl(PR_SET_NAME, "busy"));
	WAIT_UNTIL(run(busy, frame));

	CHECK_EQ(sync_result(c, skipped), ETIMEDOUT);
	expect_wedged(c, log);
	CHECK(strstr(log_read(reason, LOG_ERR), "stood still beside others"));
}
