// SPDX-License-Identifier: GPL-2.0-only
/* A start-up whose second stage comes with the first job. Each case must be the first of a boot. */
#include "tvb.h"
#include "uevent.h"

#define START(name)		TEST_OF_KIND_IF(start, name, TEST_SPECIAL, LATE_START)
#define FAILED_START(name)	TEST_OF_KIND_IF(start, name, TEST_FINAL, LATE_START)

#define OPENING_CONTEXT		1

static struct client *first_client(void)
{
	CHECK_EQ(model_get("ready"), 0);
	return client_open();
}

/* The first render has a lane of its own, whatever came before it. */
static void check_first_renders(struct client *c)
{
	CHECK_EQ(run(c, render_needing(c, 30)), 0);
	CHECK_EQ(model_get("last_context"), OPENING_CONTEXT);
	CHECK_EQ(model_get("tvb_growths"), 3);
	CHECK_EQ(model_get("partial_renders"), 0);

	CHECK_EQ(run(c, command_create(c, RENDER)), 0);
	CHECK(model_get("last_context") != OPENING_CONTEXT);
	CHECK_EQ(model_get("render_tvb_blocks"), c->chip->tvb_first_blocks);
}

START(with_a_render)
{
	struct client *c = first_client();

	check_first_renders(c);
	gpu_enter(c);
	CHECK_EQ(model_get("primers"), 0);
	CHECK_EQ(model_get("warnings"), 0);
}

START(with_compute)
{
	struct client *c = first_client();

	gpu_enter(c);
	CHECK_EQ(model_get("primers"), param_get("primer"));
	CHECK_EQ(model_get("warnings"), !param_get("primer"));
	check_first_renders(c);
	CHECK_EQ(model_get("jobs_completed"), 3);
}

/* Needs start_at_probe=1. */
START(at_probe)
{
	CHECK_EQ(model_get("ready"), 1);
	CHECK_EQ(model_get("primers"), 1);
	check_first_renders(client_open());
	gpu_enter(client_open());
	CHECK_EQ(model_get("primers"), 1);
}

START(with_many_clients_at_once)
{
	enum { CLIENTS = 6 };
	struct client *clients[CLIENTS];
	struct gate gates[CLIENTS];
	u32 done[CLIENTS];

	for (int i = 0; i < CLIENTS; i++) {
		struct client *c = first_client();

		clients[i] = c;
		gates[i] = gate_create(c);
		done[i] = submit(c, c->queue, command_create(c, i % KINDS), gates[i].sync);
	}
	for (int i = 0; i < CLIENTS; i++)
		gate_open(&gates[i]);
	for (int i = 0; i < CLIENTS; i++)
		CHECK_EQ(sync_result(clients[i], done[i]), 0);
	CHECK_EQ(model_get("jobs_completed"), CLIENTS);
}

/* The model's options say where the start-up stalls or crashes. */
static void check_failed_start(enum kind kind)
{
	struct client *c = first_client(), *other = client_open();
	int log = log_open(), uevents = uevents_open();
	u32 first, second;

	param_set("job_timeout_ms", 10 * PATIENCE_S * 1000);
	first = submit(c, c->queue, command_create(c, kind), 0);
	second = submit(other, other->queue, command_create(other, kind), 0);
	CHECK_EQ(sync_result(c, first), EIO);
	CHECK_EQ(sync_result(other, second), EIO);
	expect_wedged(c, log);
	CHECK(run(c, command_create(c, !kind)));

	client_close(c);
	client_close(other);
	driver_settle();
	CHECK_EQ(uevents_count(uevents, "WEDGED=unknown"), 1);
	CHECK_EQ(model_get("jobs_completed"), 0);
	model_audit();
}

FAILED_START(fails_under_a_render)
{
	check_failed_start(RENDER);
}

FAILED_START(fails_under_compute)
{
	check_failed_start(COMPUTE);
}
