// SPDX-License-Identifier: GPL-2.0-only
/* Notifications that are unknown, doubled or untrue, and jobs that take their time. */
#include "test.h"

#define MS	1000000ull

TEST(untrusted, odd_notifications_signal_nothing)
{
	static const char * const triggers[] = { "unknown_event", "spurious_irq" };
	struct client *c = client_warm();
	int log = log_open();
	u32 held[KINDS];

	model_set("pause=1");
	for (enum kind kind = 0; kind < KINDS; kind++)
		held[kind] = submit_ahead(c, command_create(c, kind));
	wait_in_flight(KINDS);

	/* More than the event ring holds. */
	for (int i = 0; i < 300; i++) {
		struct counter interrupts = counter_start("interrupts");

		for (size_t trigger = 0; trigger < ARRAY_SIZE(triggers); trigger++)
			model_set("trigger=%s", triggers[trigger]);
		WAIT_UNTIL(counted(interrupts));
	}
	CHECK(!sync_is_signalled(c, held[COMPUTE]) && !sync_is_signalled(c, held[RENDER]));
	CHECK_LT(count_matches(log_read(log, LOG_WARNING), "unknown firmware event") - 1, 100);

	model_set("pause=0");
	for (enum kind kind = 0; kind < KINDS; kind++)
		CHECK_EQ(sync_result(c, held[kind]), 0);
}

TEST(untrusted, doubled_completion_does_not_signal_the_next_job)
{
	struct client *c = client_warm();
	struct stamps stamps = stamps_create(c, 16);
	u32 syncs[16];

	model_set("double_events=1 work_ns=%llu", 5 * MS);
	for (size_t i = 0; i < ARRAY_SIZE(syncs); i++) {
		struct command cmd = command_create(c, i % KINDS);

		syncs[i] = submit(c, c->queue, command_stamped(cmd, &stamps, i), 0);
	}
	for (size_t i = 0; i < ARRAY_SIZE(syncs); i++) {
		CHECK_EQ(sync_result(c, syncs[i]), 0);
		CHECK(stamps_of(&stamps, i)[STAMP_END]);
	}
}

TEST(watchdog, spares_a_long_job_and_a_long_backlog)
{
	struct client *c = client_warm();
	struct command cmd = command_create(c, COMPUTE);
	u32 last = 0;

	param_set("job_timeout_ms", 3000);
	model_set("work_ns=%llu", 2000 * MS);
	CHECK_EQ(run(c, cmd), 0);

	param_set("job_timeout_ms", 1500);
	model_set("work_ns=%llu", 50 * MS);
	for (int i = 0; i < 90; i++)
		last = submit(c, c->queue, cmd, 0);
	CHECK_EQ(sync_result(c, last), 0);
}

TEST(watchdog, does_not_count_time_spent_waiting_for_a_fence)
{
	struct client *c = client_warm();
	struct gate gate = gate_create(c);
	u32 waiting;

	param_set("job_timeout_ms", 1000);
	waiting = submit(c, c->queue, command_create(c, COMPUTE), gate.sync);
	sleep_ms(1500);
	gate_open(&gate);
	CHECK_EQ(sync_result(c, waiting), 0);
}

TEST(watchdog, can_be_raised_for_a_running_job)
{
	struct client *c = client_warm();
	u32 running;

	param_set("job_timeout_ms", 1500);
	model_set("work_ns=%llu", 2500 * MS);
	running = submit(c, c->queue, command_create(c, COMPUTE), 0);
	wait_in_flight(1);
	param_set("job_timeout_ms", 60000);
	CHECK_EQ(sync_result(c, running), 0);
	CHECK_EQ(param_try("job_timeout_ms", 0), EINVAL);
}
