// SPDX-License-Identifier: GPL-2.0-only
/* Looking into a running driver: tracepoints, debugfs, and a dump of the whole kernel. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "inspect.h"

#define JOB_EVENTS	"agx:* gpu_scheduler:*"

/* A process may call itself anything. */
#define ODD_NAME	"a\"b\\\n\033c\xff"
#define ODD_NAME_SHOWN	"a\\x22b\\x5c\\x0a\\x1bc\\xff"

static const char * const state_files[] = { "firmware", "rings", "queues", "vms" };

const char *expect_text_at(const char *file, int line, const char *text, const char *format, ...)
{
	char expected[256];
	const char *found;
	va_list args;

	va_start(args, format);
	vsnprintf(expected, sizeof(expected), format, args);
	va_end(args);

	found = strstr(text, expected);
	if (!found)
		fail_at(file, line, "expected '%s' in: %.2000s", expected, text);
	return found + strlen(expected);
}

/* What drm_sched calls the first job in a trace. */
static char *traced_fence(const char *trace)
{
	const char *fence = EXPECT_TEXT(EXPECT_TEXT(trace, "drm_sched_job_queue: "), "fence=");

	return strndup(fence, strspn(fence, "0123456789:"));
}

static u32 submit_compute_then_render(struct client *c, u32 after)
{
	struct job job = {};

	job_add_ahead(&job, command_create(c, COMPUTE));
	job_add_ahead(&job, command_create(c, RENDER));
	if (after)
		job_wait(&job, after, 0);
	return job_submit_fenced(c, c->queue, &job);
}

TEST(inspect, trace_follows_a_job_from_ioctl_to_fence)
{
	struct client *c = client_warm();
	struct gate gate = gate_create(c);
	const char *at, *fence;
	u32 done;

	model_set("pause=1");
	trace_start(JOB_EVENTS);
	done = submit_compute_then_render(c, gate.sync);
	driver_settle();
	CHECK(!strstr(file_read(TRACE_PATH "trace"), "agx_job_admit"));
	gate_open(&gate);
	WAIT_UNTIL(strstr(file_read(TRACE_PATH "trace"), "agx_job_publish"));
	CHECK(!strstr(file_read(TRACE_PATH "trace"), "agx_command_finish"));
	model_set("pause=0");
	CHECK_EQ(sync_result(c, done), 0);
	driver_settle();

	at = trace_stop();
	fence = traced_fence(at);
	at = EXPECT_TEXT(at, "agx-test-%d ", getpid());
	at = EXPECT_TEXT(at, "agx_job_submit: fence=%s commands=2\n", fence);
	at = EXPECT_TEXT(at, "drm_sched_job_unschedulable: fence=%s ", fence);
	at = EXPECT_TEXT(at, "agx_job_admit: fence=%s error=0\n", fence);
	at = EXPECT_TEXT(at, "agx_job_publish: fence=%s commands=2\n", fence);
	/* One interrupt may report both, in either order. */
	EXPECT_TEXT(at, "agx_command_finish: fence=%s command=0 kind=compute error=0\n", fence);
	at = EXPECT_TEXT(at, "agx_command_finish: fence=%s command=1 kind=render error=0\n", fence);
	at = EXPECT_TEXT(at, "agx_job_signal: fence=%s error=0\n", fence);
	EXPECT_TEXT(at, "drm_sched_job_done: fence=%s ", fence);
	EXPECT_TEXT(at, "agx_job_retire: fence=%s commands=2\n", fence);
}

TEST(inspect, trace_shows_why_a_job_did_not_run)
{
	struct client *c = client_warm();
	const char *trace, *fence;

	trace_start(JOB_EVENTS);
	CHECK_EQ(run(c, doomed(c)), EINVAL);
	driver_settle();

	trace = trace_stop();
	fence = traced_fence(trace);
	EXPECT_TEXT(trace, "agx_job_admit: fence=%s error=%d\n", fence, -EINVAL);
	EXPECT_TEXT(trace, "agx_job_signal: fence=%s error=%d\n", fence, -EINVAL);
	EXPECT_TEXT(trace, "agx_job_retire: fence=%s commands=0\n", fence);
	CHECK(!strstr(trace, "agx_job_publish"));
}

/* Leaves two jobs with the paused firmware, and a third waiting for a fence. */
static void fill_queue(struct client *c, struct gate *gate)
{
	model_set("pause=1");
	*gate = gate_create(c);
	submit_compute_then_render(c, 0);
	submit_ahead(c, command_create(c, COMPUTE));
	submit(c, c->queue, command_create(c, COMPUTE), gate->sync);
	wait_in_flight(3);
}

TEST(inspect, queues_show_what_each_job_waits_for)
{
	struct client *c = client_warm();
	const char *text;
	struct gate gate;
	char owner[96];

	MUST(prctl(PR_SET_NAME, ODD_NAME));
	snprintf(owner, sizeof(owner), "\" process=\"%s\" pid=%d", ODD_NAME_SHOWN, getpid());
	fill_queue(c, &gate);

	text = file_read(debugfs_path("queues"));
	EXPECT_TEXT(text, "pid=%d priority=%d submitted=5 run=4 ", getpid(),
		    DRM_ASAHI_PRIORITY_MEDIUM);
	EXPECT_TEXT(text, ":3%s state=\"published\" commands=2 published=2 unfinished=2", owner);
	EXPECT_TEXT(text, ":3%s command=0 engine=\"compute\" state=\"runnable\"", owner);
	EXPECT_TEXT(text, ":4%s command=0 engine=\"compute\" state=\"queued\"", owner);
	if (chip_has(FIRMWARE_BARRIERS)) {
		EXPECT_TEXT(text, ":3%s command=1 engine=\"vertex\" state=\"blocked\"", owner);
		EXPECT_TEXT(text, ":3%s command=1 engine=\"vertex\" waits_for=\"compute\"", owner);
		EXPECT_TEXT(text, ":3%s command=1 engine=\"fragment\" waits_for=\"vertex\"", owner);
		CHECK_EQ(count_matches(text, " missing=\"stamp\""), 4);
	} else {
		EXPECT_TEXT(text, ":3%s command=1 engine=\"vertex\" state=\"runnable\"", owner);
		EXPECT_TEXT(text, ":3%s command=1 engine=\"fragment\" state=\"blocked\"", owner);
		CHECK_EQ(count_matches(text, " missing=\"end_time\""), 4);
	}

	model_set("pause=0");
	gate_open(&gate);
	WAIT_UNTIL(strstr(file_read(debugfs_path("queues")), "submitted=5 run=5 "));
	WAIT_UNTIL(!strstr(file_read(debugfs_path("queues")), "job="));
}

static u64 number_after(const char *file, const char *label)
{
	return strtoull(EXPECT_TEXT(file_read(debugfs_path(file)), "%s", label), NULL, 0);
}

TEST(inspect, firmware_and_rings_follow_the_work)
{
	const char *events = "name=\"event\" writer=\"firmware\" entries=256 write=";
	const char *computes = "name=\"compute2\" writer=\"host\" entries=256 write=";
	struct client *c = client_warm();
	u64 published = number_after("firmware", "computes_published=");
	u64 event = number_after("rings", events), slot = number_after("rings", computes);

	gpu_enter(c);
	CHECK_EQ(number_after("firmware", "computes_published="), published + 1);
	CHECK_EQ(number_after("rings", computes), (slot + 1) % 256);
	CHECK_EQ(number_after("rings", events), (event + 1) % 256);
	EXPECT_TEXT(file_read(debugfs_path("rings")),
		    "record ring=\"event\" index=%llu type=\"completion\" bytes=01000000", event);
	EXPECT_TEXT(file_read(debugfs_path("firmware")), "state=\"running\"");
}

TEST(inspect, vms_show_their_mappings)
{
	struct client *first = client_open(), *second = client_open();
	struct bo bo = bo_create(second, 3 * GPU_PAGE, 0);
	const u64 va = VA_SHADOW;
	char owner[32];
	const char *at;

	snprintf(owner, sizeof(owner), " pid=%d ", getpid());
	vm_map(second, va, GPU_PAGE, &bo, 2 * GPU_PAGE, BIND_RO);
	vm_map(second, va + GPU_PAGE, 2 * GPU_PAGE, &bo, 0, BIND_RW);

	at = EXPECT_TEXT(file_read(debugfs_path("vms")), "%s", owner);
	at = EXPECT_TEXT(at, "%s", owner);
	at = EXPECT_TEXT(at, "start=%#llx end=%#llx access=\"r\" offset=%#llx object_size=%#llx ",
			 va, va + GPU_PAGE, 2 * GPU_PAGE, bo.size);
	EXPECT_TEXT(at, "start=%#llx end=%#llx access=\"rw\" offset=0x0 ", va + GPU_PAGE,
		    va + 3 * GPU_PAGE);

	client_close(first);
	client_close(second);
	WAIT_UNTIL(!strstr(file_read(debugfs_path("vms")), owner));
}

/* The kernel's own checks are the judge. */
TEST(inspect, debugfs_can_be_read_while_clients_come_and_go)
{
	volatile u64 *rounds = shared_alloc(sizeof(*rounds));
	pid_t reader = child_fork();

	while (!reader) {
		for (size_t i = 0; i < ARRAY_SIZE(state_files); i++)
			file_read(debugfs_path(state_files[i]));
		++*rounds;
	}

	for (int clients = 0; clients < 10 || *rounds < 50; clients++) {
		struct client *c = client_open();
		u32 done = submit(c, c->queue, command_create(c, COMPUTE), 0);

		if (clients % 2)
			CHECK_EQ(sync_result(c, done), 0);
		client_close(c);
	}
	child_kill(reader);
}

static void fault_and_go_on(struct client *first, struct client *second)
{
	struct gate gate;
	u64 runs;

	model_set("inject=fault recovery=complete");
	CHECK_EQ(run(first, command_create(first, COMPUTE)), EIO);
	driver_settle();

	fill_queue(first, &gate);
	MUST(prctl(PR_SET_NAME, ODD_NAME));
	submit(second, second->queue, command_create(second, RENDER), 0);
	wait_in_flight(4);
	/* The driver's timer catches up with the firmware's cursors. */
	runs = driver_stat("service_runs");
	WAIT_UNTIL(driver_stat("service_runs") > runs + 2);
}

/* On a chip that cannot recover, the firmware keeps what it holds. */
static void halt_for_good(struct client *first, struct client *second)
{
	struct job job = {};
	u32 done;

	model_set("pause=1");
	for (int i = 0; i < 2; i++)
		job_add_serial(&job, command_create(first, COMPUTE));
	job_submit(first, first->queue, &job);
	MUST(prctl(PR_SET_NAME, ODD_NAME));
	done = submit(second, second->queue, command_create(second, RENDER), 0);
	wait_in_flight(3);

	model_set("trigger=halt");
	CHECK_EQ(sync_result(second, done), EIO);
	driver_settle();
}

/*
 * For tests/dump/run. After a halt, and with jobs in flight, saves what the driver says of
 * itself in the current folder, and crashes the kernel.
 */
TEST_OF_KIND(inspect, crash_the_kernel, TEST_FINAL)
{
	struct client *first = client_warm(), *second = client_open();

	param_set("job_timeout_ms", 10 * PATIENCE_S * 1000);
	if (first->chip->generation == 16)
		fault_and_go_on(first, second);
	else
		halt_for_good(first, second);

	for (size_t i = 0; i < ARRAY_SIZE(state_files); i++) {
		FILE *copy = fopen(state_files[i], "w");

		CHECK(copy && fputs(file_read(debugfs_path(state_files[i])), copy) >= 0);
		MUST(fclose(copy));
	}
	WAIT_UNTIL(!system("cat /sys/class/devcoredump/devcd*/data >devcoredump"));
	file_write("/proc/sysrq-trigger", "c");
}
