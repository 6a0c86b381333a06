// SPDX-License-Identifier: GPL-2.0-only
/* The rows that count events and memory rather than instructions. */
#include <stdlib.h>

#include "bench.h"

#define STEADY_RUNS	50
#define IDLE_MS		10000
#define CROWD_ROUNDS	2

static struct result just(u64 value)
{
	return (struct result){ .value = value };
}

/* The most for a submit of 64 compute commands, or of 32 renders, at either priority. */
struct result count_doorbells(void)
{
	struct client *c = client_open();
	u64 most = 0;

	for (int priority = 0; priority <= DRM_ASAHI_PRIORITY_MEDIUM; priority++) {
		c->queue = queue_create(c, priority);
		for (enum kind kind = 0; kind < KINDS; kind++) {
			struct load *load = load_create(c, kind, kind == RENDER ? 32 : 64);
			struct counter render = counter_start("doorbells_render");
			struct counter compute = counter_start("doorbells_compute");

			load_run(load);
			if (counted(render) + counted(compute) > most)
				most = counted(render) + counted(compute);
		}
	}
	CHECK(most);
	return just(most);
}

static u64 in_steady_state(void (*start)(void), u64 (*stop)(void))
{
	struct client *c = client_open();
	struct load *loads[] = { load_create(c, COMPUTE, 1), load_create(c, RENDER, 1) };

	driver_settle();
	start();
	for (int i = 0; i < 2 * STEADY_RUNS; i++)
		load_run(loads[i % 2]);
	return stop();
}

struct result count_submit_pages(void)
{
	return just(in_steady_state(page_allocations_start, page_allocations_stop));
}

static u64 invalidations_before;

static void invalidations_start(void)
{
	invalidations_before = tlb_invalidations();
}

static u64 invalidations_stop(void)
{
	return tlb_invalidations() - invalidations_before;
}

struct result count_submit_tlb(void)
{
	return just(in_steady_state(invalidations_start, invalidations_stop));
}

struct result count_idle_wakeups(void)
{
	client_warm();
	trace_start(WORKER_EVENTS " " TIMER_EVENTS);
	sleep_ms(IDLE_MS);
	return just(driver_events(trace_stop()));
}

struct result count_open_kib(void)
{
	return just(open_with_vm_kib(sizes.clients));
}

/* Memory that has gone since @free_kib for each of @count clients, but for their own buffers. */
static struct result held_by(const struct client *c, unsigned int count, u64 free_kib)
{
	u64 own = c->streams.size + c->shaders.size + c->data.size;

	driver_settle();
	return just((free_kib - ram_free_kib()) / count - own / SZ_1K);
}

static struct client **crowd_open(void)
{
	struct client **clients = calloc(sizes.clients, sizeof(*clients));

	CHECK(clients);
	for (unsigned int i = 0; i < sizes.clients; i++)
		clients[i] = client_open();
	return clients;
}

struct result count_idle_client_kib(void)
{
	u64 free_kib = ram_free_kib();

	return held_by(*crowd_open(), sizes.clients, free_kib);
}

struct result count_busy_client_kib(void)
{
	u64 free_kib = ram_free_kib();
	struct client *c = client_open();

	for (enum kind kind = 0; kind < KINDS; kind++)
		load_create(c, kind, 1);
	return held_by(c, 1, free_kib);
}

/* All submit before any waits. Returns how many had a job that did not succeed. */
static unsigned int crowd_run(struct client **clients)
{
	u32 done[sizes.clients][KINDS];
	unsigned int stalled = 0;

	for (unsigned int i = 0; i < sizes.clients; i++) {
		for (enum kind kind = 0; kind < KINDS; kind++)
			done[i][kind] = submit(clients[i], clients[i]->queue,
					       ordinary_command(clients[i], kind), 0);
	}
	for (unsigned int i = 0; i < sizes.clients; i++)
		stalled += sync_result(clients[i], done[i][COMPUTE]) ||
			   sync_result(clients[i], done[i][RENDER]);
	return stalled;
}

struct result count_crowd_stalled(void)
{
	struct client **clients = crowd_open();
	unsigned int stalled = 0;

	for (int round = 0; round < CROWD_ROUNDS; round++)
		stalled += crowd_run(clients);
	return just(stalled);
}

struct result count_crowd_client_kib(void)
{
	u64 free_kib = ram_free_kib();
	struct client **clients = crowd_open();

	CHECK_EQ(crowd_run(clients), 0);
	return held_by(*clients, sizes.clients, free_kib);
}

struct result count_compositor_wait(void)
{
	return just(frames_beside_backlog(DRM_ASAHI_PRIORITY_MEDIUM));
}
