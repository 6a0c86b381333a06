// SPDX-License-Identifier: GPL-2.0-only
/*
 * GPU faults that the device survives. A VM that loses a job keeps its pools until
 * reboot, so these cases make do with few clients.
 */
#include <stdatomic.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "test.h"
#include "uevent.h"

/* The driver gives up at the 33rd fault in ten seconds. */
#define PACE_NS		320000000ull

/* The kernel's default rate limit. */
#define LOG_BURST	10
#define LOG_INTERVAL_NS	5000000000ull

static void pace(void)
{
	static u64 last;

	while (now_ns() - last < PACE_NS)
		sleep_ms(10);
	last = now_ns();
}

/* Only a command that ran to its end has its last timestamp. */
static u32 submit_stamped(struct client *c, struct command cmd, const struct stamps *stamps)
{
	stamps_of(stamps, 0)[STAMP_END] = 0;
	return submit(c, c->queue, command_stamped(cmd, stamps, 0), 0);
}

static bool ran_or_failed(struct client *c, u32 sync, const struct stamps *stamps)
{
	int error = sync_result(c, sync);

	CHECK(error || stamps_of(stamps, 0)[STAMP_END]);
	sync_destroy(c, sync);
	return !error;
}

TEST_OF_KIND_IF(recovery, report_names_the_process_and_the_access, TEST_FAULTING, RECOVERY)
{
	struct client *c = client_open();
	struct bo stream = bo_create(c, GPU_PAGE, 0);
	int log = log_open(), uevents = uevents_open();
	struct gate gate = gate_create(c);
	char expected[160];
	u32 faulting;

	MUST(prctl(PR_SET_NAME, "guilty"));
	bo_bind(c, &stream, va_alloc(c, GPU_PAGE), BIND_RO);
	cdm_stream_write(bo_map(c, &stream), 1);
	faulting = submit(c, c->queue, as_compute(compute_at(stream.va, 1)), gate.sync);
	vm_unmap(c, stream.va, GPU_PAGE);
	gate_open(&gate);

	CHECK_EQ(sync_result(c, faulting), EIO);
	snprintf(expected, sizeof(expected), "from guilty (pid %d): read at %#llx: unmapped (unit ",
		 getpid(), stream.va);
	CHECK(strstr(log_read(log, LOG_ERR), expected));
	WAIT_UNTIL(uevents_count(uevents, "WEDGED=none"));

	CHECK_EQ(run(c, command_create(c, COMPUTE)), 0);
	driver_settle();
	CHECK_EQ(driver_stat("aborted_commands"), model_get("aborted"));
}

static const struct {
	enum kind kind;
	const char *options;
} halts[] = {
	{ COMPUTE, "inject_on=compute" },
	{ RENDER, "inject_on=vertex" },
	{ RENDER, "inject_on=fragment" },
	{ COMPUTE, "halt_event=late" },
	{ COMPUTE, "halt_event=missing" },
	{ RENDER, "halt_event=after" },
	{ COMPUTE, "halt_list=finished" },
	{ COMPUTE, "halt_list=omit" },
	{ RENDER, "halt_list=omit inject=lockup" },
	{ COMPUTE, "halt_list=omit inject=lockup" },
	{ COMPUTE, "inject=lockup" },
	{ COMPUTE, "fault_bank=1 recovery=complete halt_list=omit" },
	{ RENDER, "recovery=complete" },
	{ COMPUTE, "retire=late" },
	{ COMPUTE, "drop_irq=1" },
};

/* A bystander has a command of the other kind running, and both have more behind. */
TEST_OF_KIND_IF(recovery, every_form_of_halt, TEST_FAULTING, RECOVERY)
{
	struct client *bystander = client_warm(), *guilty = client_warm();
	u64 guilty_context = model_get("last_context");
	struct stamps stamps = stamps_create(bystander, 1);
	struct stamps later_stamps = stamps_create(guilty, 1);

	for (size_t i = 0; i < ARRAY_SIZE(halts); i++) {
		struct counter recoveries = counter_start("recoveries");
		enum kind kind = halts[i].kind;
		u32 caught, faulting, later;

		context("%s", halts[i].options);
		pace();
		model_set(HALT_DEFAULTS " pause=1 retire=prompt inject=fault");
		model_set("inject_context=%llu %s", guilty_context, halts[i].options);
		caught = submit_stamped(bystander, command_create(bystander, !kind), &stamps);
		faulting = submit(guilty, guilty->queue, command_create(guilty, kind), 0);
		later = submit_stamped(guilty, command_create(guilty, kind), &later_stamps);
		wait_in_flight(3);
		model_set("pause=0");

		CHECK(sync_result(guilty, faulting));
		ran_or_failed(guilty, later, &later_stamps);
		ran_or_failed(bystander, caught, &stamps);
		CHECK_EQ(counted(recoveries), 1);
		for (enum kind next = 0; next < KINDS; next++) {
			CHECK_EQ(run(bystander, command_create(bystander, next)), 0);
			CHECK_EQ(run(guilty, command_create(guilty, next)), 0);
		}
	}
}

static void halt_and_recover(void)
{
	struct counter recoveries = counter_start("recoveries");

	pace();
	model_set("trigger=halt");
	WAIT_UNTIL(counted(recoveries));
}

TEST_OF_KIND_IF(recovery, halt_with_nothing_outstanding, TEST_FAULTING, RECOVERY)
{
	struct client *c = client_warm();

	halt_and_recover();
	CHECK_EQ(run(c, command_create(c, RENDER)), 0);
}

TEST_OF_KIND_IF(recovery, queued_compute_survives_with_cached_times, TEST_FAULTING, RECOVERY)
{
	struct client *c = client_warm();
	u32 queued;

	model_set("pause=1 cached_times=1");
	queued = submit(c, c->queue, command_create(c, COMPUTE), 0);
	wait_in_flight(1);
	halt_and_recover();
	model_set("pause=0");
	CHECK_EQ(sync_result(c, queued), 0);
	model_set("cached_times=0");
}

/* An idle queue's event slots go to the next queue that has a job. */
TEST_OF_KIND_IF(recovery, list_may_name_the_last_holder_of_a_slot, TEST_FAULTING, RECOVERY)
{
	struct client *c = client_warm();
	struct command cmd = command_create(c, COMPUTE);
	u32 next = queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM);

	/* So that the two queues' stamps differ. */
	for (int i = 0; i < 3; i++)
		CHECK_EQ(run(c, cmd), 0);
	driver_settle();

	pace();
	model_set("inject=fault halt_list=previous recovery=complete");
	CHECK_EQ(sync_result(c, submit(c, next, cmd, 0)), EIO);
	CHECK_EQ(run(c, cmd), 0);
}

struct desktop {
	atomic_uint frames;
	atomic_uint failed;
	atomic_bool stop;
};

static __noreturn void render_until_stopped(struct desktop *desktop)
{
	struct client *c = client_open();
	struct command frame = command_create(c, RENDER);
	struct stamps stamps = stamps_create(c, 1);

	while (!desktop->stop) {
		if (ran_or_failed(c, submit_stamped(c, frame, &stamps), &stamps))
			desktop->frames++;
		else
			desktop->failed++;
		sleep_ms(8);
	}
	child_exit();
}

static void check_storm(unsigned int computes, unsigned int renders)
{
	struct desktop *desktop = shared_alloc(sizeof(*desktop));
	struct counter recoveries = counter_start("recoveries");
	struct client *c = client_warm();
	u64 guilty_context = model_get("last_context");
	struct command commands[KINDS] = { command_create(c, COMPUTE), command_create(c, RENDER) };
	pid_t child = child_fork();

	if (!child)
		render_until_stopped(desktop);

	model_set("work_ns=500000");
	for (unsigned int i = 0; i < computes + renders; i++) {
		unsigned int frames = desktop->frames;

		context("fault %u", i);
		alarm(PATIENCE_S);
		/* The first may have been on its way before the last fault. */
		WAIT_UNTIL(desktop->frames > frames + 1);
		pace();
		model_set("inject=fault inject_context=%llu inject_on=%s", guilty_context,
			  i < computes ? "compute" : i % 2 ? "vertex" : "fragment");
		CHECK_EQ(run(c, commands[i < computes ? COMPUTE : RENDER]), EIO);
	}
	desktop->stop = true;
	child_join(child);

	CHECK_EQ(counted(recoveries), computes + renders);
	driver_settle();
	/* The model counts works, of which a render has two. */
	CHECK_LE(driver_stat("aborted_commands"), model_get("aborted"));
	CHECK_LE(model_get("aborted"), 2 * driver_stat("aborted_commands"));
	note("%u faults; the other client had %u frames rendered and %u failed", computes + renders,
	     desktop->frames, desktop->failed);
}

TEST_OF_KIND_IF(recovery, paced_storm, TEST_FAULTING, RECOVERY)
{
	check_storm(20, 6);
}

TEST_OF_KIND_IF(storm, full_count, TEST_FAULTING, RECOVERY)
{
	check_storm(200, 50);
}

static bool device_is_wedged(struct client *c)
{
	struct drm_asahi_get_params args = { 0, 0, user_pointer(&c->params), sizeof(c->params) };

	return try_ioctl(c->fd, DRM_IOCTL_ASAHI_GET_PARAMS, &args) == ENODEV;
}

TEST_OF_KIND_IF(recovery, unpaced_storm_wedges_the_device, TEST_FINAL, RECOVERY)
{
	struct client *c = client_warm();
	struct command cmd = command_create(c, COMPUTE);
	int log = log_open();
	unsigned int faults = 0;
	u64 start = now_ns();
	const char *text;

	while (!device_is_wedged(c)) {
		model_set("inject=fault recovery=complete");
		CHECK_EQ(run(c, cmd), EIO);
		faults++;
	}

	driver_settle();
	text = log_read(log, LOG_ERR);
	CHECK(strstr(text, "32 in ten seconds"));
	CHECK_LE(count_matches(text, "GPU fault in"),
		 LOG_BURST * ((now_ns() - start) / LOG_INTERVAL_NS + 2));
	note("wedged at fault %u", faults);
}

/* The GPU may have no power, and the model reports any read of its registers then. */
static void check_idle_halt_event(void)
{
	struct client *c = client_warm();
	int log = log_open(), reason = log_open();

	driver_settle();
	model_set("trigger=stray_halt_event");
	WAIT_UNTIL(device_is_wedged(c));
	expect_wedged(c, log);
	CHECK(strstr(log_read(reason, LOG_ERR), "the fault registers were not read"));
}

TEST_OF_KIND_IF(recovery, idle_halt_event_reads_no_register, TEST_FINAL, RECOVERY)
{
	check_idle_halt_event();
}

TEST_OF_KIND_IF(recovery, idle_halt_event_reads_none_with_recovery_off, TEST_FINAL, RECOVERY)
{
	param_set("halt_recovery", 0);
	check_idle_halt_event();
}

/* A fault, after which the firmware does what @options say, and the driver gives it up. */
static void check_given_up(const char *options, const char *why)
{
	struct client *c = client_warm();
	int log = log_open(), reason = log_open();
	const char *text;

	model_set("inject=fault %s", options);
	CHECK_EQ(run(c, command_create(c, COMPUTE)), EIO);
	expect_wedged(c, log);
	text = log_read(reason, LOG_ERR);
	CHECK(strstr(text, "read at 0xdead0000"));
	CHECK(strstr(text, why));
}

TEST_OF_KIND_IF(recovery, missing_handshake_wedges_the_device, TEST_FINAL, RECOVERY)
{
	check_given_up("halt_phase=missing", "did not begin the handshake");
}

TEST_OF_KIND_IF(recovery, miscounted_event_wedges_the_device, TEST_FINAL, RECOVERY)
{
	check_given_up("halt_event=bad_count", "the count of halts is wrong");
}

TEST_OF_KIND_IF(recovery, unknown_work_wedges_the_device, TEST_FINAL, RECOVERY)
{
	check_given_up("halt_list=unknown", "listed an unknown work");
}

TEST_OF_KIND_IF(recovery, halt_during_the_reset_wedges_the_device, TEST_FINAL, RECOVERY)
{
	check_given_up("recovery=bad_count", "halted again");
}

TEST_OF_KIND_IF(recovery, unknown_phase_wedges_the_device, TEST_FINAL, RECOVERY)
{
	check_given_up("recovery=bad_phase", "did not finish its reset");
}

TEST_OF_KIND_IF(recovery, lane_that_never_runs_again_is_a_hang, TEST_FINAL, RECOVERY)
{
	struct client *c = client_warm();
	struct command cmd = command_create(c, COMPUTE);
	int log = log_open();

	model_set("inject=fault recovery=dead_lane");
	CHECK_EQ(run(c, cmd), EIO);
	param_set("job_timeout_ms", 1500);
	CHECK_EQ(run(c, cmd), ETIMEDOUT);
	expect_wedged(c, log);
}

TEST_OF_KIND_IF(recovery, keeping_too_much_wedges_the_device, TEST_FINAL, RECOVERY)
{
	struct client *observer = client_open();
	int log = log_open();
	unsigned int vms = 0;

	while (!device_is_wedged(observer)) {
		struct client *c = client_open();

		pace();
		model_set("inject=fault");
		CHECK_EQ(run(c, command_create(c, RENDER)), EIO);
		client_close(c);
		driver_settle();
		CHECK_EQ(driver_stat("kept_render_pools"), ++vms);
		CHECK_LE(vms, 22);
	}

	CHECK(strstr(log_read(log, LOG_ERR), "all that recovery may keep"));
	note("wedged by VM %u", vms);
}
