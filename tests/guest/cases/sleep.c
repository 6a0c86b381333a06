// SPDX-License-Identifier: GPL-2.0-only
/*
 * System sleep. The model reports a violation if the power domain is switched off, the
 * firmware is restarted, or a register is touched while the GPU is powered down.
 */
#include <fcntl.h>
#include <unistd.h>

#include "test.h"

#define STATE_PATH	"/sys/power/state"

static int try_state(const char *state)
{
	int fd = MUST(open(STATE_PATH, O_WRONLY));
	int error = write(fd, state, strlen(state)) < 0 ? errno : 0;

	close(fd);
	return error;
}

/* The rig wakes the guest after 1.5 s. */
static void suspend_to_idle(void)
{
	CHECK_EQ(try_state("freeze"), 0);
}

static void sleep_with_work_in_flight(struct client *c)
{
	const char *asleep;
	u32 syncs[KINDS];

	model_set("pause=1 work_ns=150000000");
	for (enum kind kind = 0; kind < KINDS; kind++)
		syncs[kind] = submit_ahead(c, command_create(c, kind));
	wait_in_flight(KINDS);

	trace_start("agx:agx_job_signal power:suspend_resume");
	model_set("pause=0");
	suspend_to_idle();

	/* Both fences signalled before the machine slept. */
	asleep = strstr(trace_stop(), "machine_suspend");
	CHECK(asleep && !strstr(asleep, "agx_job_signal"));
	for (enum kind kind = 0; kind < KINDS; kind++)
		CHECK_EQ(sync_result(c, syncs[kind]), 0);
	model_set("work_ns=20000");
}

static void sleep_with_a_job_waiting(struct client *c)
{
	struct gate gate = gate_create(c);
	u32 waiting = submit(c, c->queue, command_create(c, RENDER), gate.sync);

	suspend_to_idle();
	CHECK(!sync_is_signalled(c, waiting));
	gate_open(&gate);
	CHECK_EQ(sync_result(c, waiting), 0);
}

static void check_cycles(int cycles)
{
	struct client *c = client_warm();
	struct bo bo = tagged_bo(c, 1, 7, 0);

	bo_bind(c, &bo, va_alloc(c, bo.size), BIND_RO);
	/* Shorter than the sleep, which must not count. */
	param_set("job_timeout_ms", 1000);

	for (int cycle = 0; cycle < cycles; cycle++) {
		context("cycle %d", cycle);
		alarm(PATIENCE_S);
		if (cycle % 3 == 0)
			suspend_to_idle();
		else if (cycle % 3 == 1)
			sleep_with_work_in_flight(c);
		else
			sleep_with_a_job_waiting(c);

		CHECK_EQ(run(c, command_create(c, RENDER)), 0);
		gpu_enter(c);
		expect_gpu_word(bo.va, page_tag(7, 0), "r");
	}
}

TEST(sleep, suspend_to_idle)
{
	check_cycles(3);
}

TEST_OF_KIND(sleep, fifty_cycles, TEST_SPECIAL)
{
	check_cycles(50);
}

/* Only the stock kernel can hibernate. */
TEST_OF_KIND(sleep, hibernation_is_refused, TEST_SPECIAL)
{
	struct client *c = client_warm();
	int log = log_open();

	CHECK_EQ(try_state("disk"), EOPNOTSUPP);
	CHECK(strstr(log_read(log, LOG_ERR), "refusing to hibernate"));
	CHECK_EQ(run(c, command_create(c, RENDER)), 0);
}

/* After a case that has wedged the device. */
TEST_OF_KIND(sleep, while_wedged, TEST_FINAL)
{
	CHECK(!strstr(file_read(debugfs_path("stats")), "state: running"));
	suspend_to_idle();
}
