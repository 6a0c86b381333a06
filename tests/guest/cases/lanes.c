// SPDX-License-Identifier: GPL-2.0-only
/* Lanes that pass from VM to VM with their TVBs, swap their item rings and wear out. */
#include "tvb.h"

#define RENDER_LANES		13
#define MAX_COMPUTE_LANES	47
#define RENDERS_PER_RING	426
#define COMPUTES_PER_RING	128

/* Where the first growth of each TVB is. */
#define FIRST_POOL		2
#define VA_GROWTH(pool)		(VA_RENDER_WINDOW + SZ_1G + (pool) * 64 * SZ_1M)

#define VA_COMPUTE_BUFFER(n)	(0x7000238000ull + (n) * 0x108000)

/* What the model leaves at the start of a TVB block or an operand buffer that a job has used. */
#define LEFT_BEHIND		0xa5a5a5a5a5a5a5a5ull

#define LANES(name)		TEST_IF(lanes, name, LENT_LANES)

static const char *const lanes_made[] = { [COMPUTE] = "compute_lanes", [RENDER] = "render_lanes" };
static const char *const lanes_aside[] = {
	[COMPUTE] = "compute_lanes_set_aside", [RENDER] = "render_lanes_set_aside",
};

static u32 submit_many(struct client *c, u32 queue, struct command cmd, unsigned int count)
{
	struct job job = {};

	while (count--)
		job_add(&job, cmd, NO_BARRIER, NO_BARRIER);
	return job_submit_fenced(c, queue, &job);
}

LANES(tvb_grows_ten_blocks_a_request_up_to_its_ceiling)
{
	struct client *c = client_with_small_tvb();
	struct counter requests = counter_start("tvb_requests");
	struct counter granted = counter_start("tvb_blocks_granted");
	struct counter refusals = counter_start("tvb_refusals");
	struct counter limits = counter_start("tvb_limit_events");
	const unsigned int most = c->chip->tvb_max_blocks;
	u32 fits, fails;

	CHECK_EQ(run(c, render_needing(c, c->chip->tvb_first_blocks + 1)), 0);
	CHECK_EQ(counted(requests), 1);
	CHECK_EQ(counted(granted), 10);

	CHECK_EQ(run(c, render_insisting(c, most)), 0);
	CHECK_EQ(counted(requests), 32);
	CHECK_EQ(counted(granted), 320);
	CHECK_EQ(counted(refusals), 0);

	CHECK_EQ(run(c, render_needing(c, most + 1)), 0);
	CHECK_EQ(counted(refusals), 1);
	CHECK(model_get("render_partials"));

	context("without PROCESS_EMPTY_TILES");
	CHECK_EQ(run(c, render_insisting(c, most + 1)), ENOMEM);
	CHECK_EQ(counted(refusals), 1 + 4);
	CHECK_EQ(counted(limits), 1);
	CHECK_EQ(run(c, render_insisting(c, most)), 0);
	CHECK_EQ(model_get("render_tvb_blocks"), most);

	/* The first render's report names the lane, so the second has every sign of success. */
	context("a render that retires before its memory limit is answered");
	model_set("pause=1 tvb_early_limit=1");
	fits = submit_ahead(c, render_insisting(c, 1));
	fails = submit_ahead(c, render_insisting(c, most + 1));
	wait_in_flight(2);
	model_set("pause=0");
	CHECK_EQ(sync_result(c, fits), 0);
	CHECK_EQ(sync_result(c, fails), ENOMEM);
}

LANES(tvb_stays_within_the_budget)
{
	struct client *c = client_with_small_tvb();
	u64 budget_mb = tvb_stat("budgeted_blocks") * TVB_BLOCK_SIZE / SZ_1M + 4;

	param_set("tvb_budget_mb", budget_mb);
	CHECK_EQ(run(c, render_needing(c, c->chip->tvb_max_blocks)), 0);
	CHECK(model_get("render_partials"));
	driver_settle();
	CHECK_LE(tvb_stat("budgeted_blocks"), tvb_stat("budget_blocks"));
}

/* The first grown block of the lane that rendered last. No other lane's may be in sight. */
static u64 find_grown_block(void)
{
	u64 found = 0;

	for (u64 pool = FIRST_POOL; pool < FIRST_POOL + RENDER_LANES; pool++) {
		if (gpu_reaches(VA_GROWTH(pool))) {
			CHECK(!found);
			found = VA_GROWTH(pool);
		}
	}
	CHECK(found);
	return found;
}

LANES(next_client_gets_the_grown_tvb_and_nothing_else)
{
	enum { BLOCKS = 28 };
	struct client *first = client_warm(), *next;
	struct bo secret = tagged_bo(first, 1, 1, 0);
	const u64 in_window = VA_STREAMS + 16 * SZ_1M;
	struct counter requests;
	u64 lane, block;
	int clients = 0;

	bo_bind(first, &secret, VA_SHADOW, BIND_RW);
	bo_bind(first, &secret, in_window, BIND_RW);
	CHECK_EQ(run(first, render_needing(first, BLOCKS)), 0);
	lane = model_get("last_context");
	block = find_grown_block();
	expect_gpu_word(in_window, page_tag(1, 0), "rw");
	expect_gpu_word(block, LEFT_BEHIND, "rw");

	/* The first client stays, and loses its lane once the others have taken the rest. */
	do {
		CHECK_LT(clients++, RENDER_LANES);
		next = client_open();
		CHECK_EQ(run(next, command_create(next, RENDER)), 0);
	} while (model_get("last_context") != lane);

	expect_gpu_word(block, 0, "rw");
	expect_gpu_hole(VA_SHADOW);
	expect_gpu_hole(in_window);
	requests = counter_start("tvb_requests");
	CHECK_EQ(run(next, render_needing(next, BLOCKS)), 0);
	CHECK_EQ(counted(requests), 0);
}

/* A bind or a new lane would invalidate the TLB too, so the second round has neither. */
LANES(next_client_has_no_translation_of_the_last)
{
	struct client *clients[MAX_COMPUTE_LANES + 1];
	unsigned int count = 0;

	do {
		struct client *c = client_open();
		struct bo secret = tagged_bo(c, 1, count, 0);

		bo_bind(c, &secret, VA_SHADOW, BIND_RW);
		gpu_enter(c);
		clients[count++] = c;
	} while (count <= driver_stat("compute_lanes"));

	for (unsigned int i = 0; i < count; i++) {
		gpu_enter(clients[i]);
		expect_gpu_word(VA_SHADOW, page_tag(i, 0), "rw");
	}
}

LANES(more_vms_than_lanes)
{
	enum { CLIENTS = RENDER_LANES + 4 };
	struct client *clients[CLIENTS];
	u32 done[CLIENTS];

	pass_first_render();
	model_set("pause=1");
	for (int i = 0; i < CLIENTS; i++) {
		struct client *c = client_open();

		clients[i] = c;
		done[i] = submit(c, c->queue, command_create(c, RENDER), 0);
	}
	WAIT_UNTIL(driver_stat("queues_waiting_to_render") == CLIENTS - RENDER_LANES);
	wait_in_flight(RENDER_LANES);
	CHECK_EQ(driver_stat("render_lanes"), RENDER_LANES);

	model_set("pause=0");
	for (int i = 0; i < CLIENTS; i++)
		CHECK_EQ(sync_result(clients[i], done[i]), 0);
}

LANES(compute_of_two_vms_takes_turns)
{
	enum { VMS = 2, JOBS = 12 };
	struct client *clients[VMS] = { client_warm(), client_warm() };
	struct stamps stamps[VMS];
	u32 last[VMS];

	model_set("pause=1 work_ns=1000000");
	for (int vm = 0; vm < VMS; vm++)
		stamps[vm] = stamps_create(clients[vm], JOBS * STAMP_SLOTS);
	for (int job = 0; job < JOBS; job++) {
		for (int vm = 0; vm < VMS; vm++) {
			struct client *c = clients[vm];
			struct command cmd = command_create(c, COMPUTE);

			last[vm] = submit(c, c->queue, command_stamped(cmd, &stamps[vm], job), 0);
			wait_in_flight(1);
			WAIT_UNTIL(!vm || driver_stat("queues_waiting_to_compute"));
		}
	}
	model_set("pause=0");
	for (int vm = 0; vm < VMS; vm++)
		CHECK_EQ(sync_result(clients[vm], last[vm]), 0);

	for (int i = 0; i < JOBS * JOBS; i++) {
		const u64 *a = stamps_of(&stamps[0], i / JOBS);
		const u64 *b = stamps_of(&stamps[1], i % JOBS);

		CHECK(a[STAMP_END] <= b[STAMP_START] || b[STAMP_END] <= a[STAMP_START]);
	}
	/* Neither had to wait for the whole of the other's backlog. */
	for (int vm = 0; vm < VMS; vm++)
		CHECK_LT(stamps_of(&stamps[vm], 1)[STAMP_END],
			 stamps_of(&stamps[!vm], JOBS - 1)[STAMP_START]);
}

LANES(compute_lane_is_released_when_it_changes_hands)
{
	struct client *c = client_warm();
	struct counter releases = counter_start("releases");
	u64 lanes;

	for (int i = 0; i < 4; i++)
		gpu_enter(c);
	CHECK_EQ(counted(releases), 0);

	/* Until every lane that there can be has a client. */
	do {
		lanes = driver_stat("compute_lanes");
		for (u64 i = 0; i < lanes; i++)
			gpu_enter(client_open());
	} while (driver_stat("compute_lanes") > lanes);

	releases = counter_start("releases");
	gpu_enter(c);
	CHECK_EQ(counted(releases), 1);
}

LANES(next_client_finds_no_spilled_registers)
{
	static const u64 buffers[] = { VA_COMPUTE_BUFFER(0), VA_COMPUTE_BUFFER(20) };
	struct client *first = client_open();
	u64 lane, clients = 0;

	model_set("spill=1");
	gpu_enter(first);
	model_set("spill=0");
	lane = model_get("last_context");
	gpu_enter(first);
	for (size_t i = 0; i < ARRAY_SIZE(buffers); i++)
		expect_gpu_word(buffers[i], LEFT_BEHIND, "rw");

	client_close(first);
	driver_settle();
	do {
		CHECK_LT(clients++, driver_stat("compute_lanes"));
		gpu_enter(client_open());
	} while (model_get("last_context") != lane);

	for (size_t i = 0; i < ARRAY_SIZE(buffers); i++)
		expect_gpu_word(buffers[i], param_get("conservative") ? LEFT_BEHIND : 0, "rw");
}

LANES(two_geometries_of_one_vm_both_advance)
{
	enum { RENDERS = 24 };
	struct client *c = client_warm();
	u32 queues[] = { c->queue, queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM) }, last[2];
	struct command frames[] = { command_create(c, RENDER), command_create(c, RENDER) };
	struct stamps stamps = stamps_create(c, 2 * RENDERS * STAMP_SLOTS);

	render_set_size(&frames[1].render, 640, 480);
	model_set("pause=1 work_ns=1000000");
	for (int i = 0; i < 2 * RENDERS; i++) {
		struct job job = {};

		job_add_ahead(&job, command_stamped(frames[i % 2], &stamps, i));
		last[i % 2] = job_submit_fenced(c, queues[i % 2], &job);
	}
	model_set("pause=0");
	for (int queue = 0; queue < 2; queue++)
		CHECK_EQ(sync_result(c, last[queue]), 0);

	/* Each queue's first render came before the other's last. */
	expect_ran_before(&stamps, 0, 2 * RENDERS - 1);
	expect_ran_before(&stamps, 1, 2 * RENDERS - 2);
}

/* The model finds a tile map that is not zero. The service runs between any two slices. */
LANES(large_tile_maps_are_zeroed_in_slices)
{
	/* Each layer has 12 MiB of scratch, and one tile map is more than a slice of 8 MiB. */
	enum { LAYERS = 7, SLICES = LAYERS * 12 / 8, TILE_MAPS = 8 };
	struct client *c = client_warm();
	struct command large = command_create(c, RENDER);
	struct job job = {};
	u64 services;

	render_set_size(&large.render, 16384, 16384);
	large.render.layers = LAYERS;
	driver_settle();
	services = driver_stat("service_runs");
	model_set("pause=1");
	submit(c, c->queue, large, 0);
	wait_in_flight(1);
	CHECK_LE(SLICES - 1, driver_stat("service_runs") - services);
	model_set("pause=0");

	context("each tile map again, and another geometry in the same memory");
	for (int i = 0; i < TILE_MAPS; i++)
		job_add_ahead(&job, large);
	large.render.flags ^= DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES;
	job_add_ahead(&job, large);
	job_add_ahead(&job, large);
	CHECK_EQ(sync_result(c, job_submit_fenced(c, c->queue, &job)), 0);
}

/* Whether the service ran more often than the timer for lost interrupts can explain. */
static bool is_polled_for(struct client *c, enum kind kind)
{
	enum { TIMER_NS = 50000000, OTHER_CAUSES = 4 };
	u64 start = now_ns(), services = driver_stat("service_runs");

	CHECK_EQ(run(c, command_create(c, kind)), 0);
	services = driver_stat("service_runs") - services;

	return services > (now_ns() - start) / TIMER_NS + OTHER_CAUSES;
}

LANES(end_time_that_follows_the_report_is_polled_for)
{
	struct client *c = client_warm();

	model_set("late_end_ns=300000000");
	for (enum kind kind = 0; kind < KINDS; kind++)
		WAIT_UNTIL(is_polled_for(c, kind));
}

LANES(item_rings_are_swapped)
{
	static const unsigned int per_ring[] = {
		[COMPUTE] = COMPUTES_PER_RING, [RENDER] = RENDERS_PER_RING,
	};
	struct client *c = client_warm();

	for (enum kind kind = 0; kind < KINDS; kind++) {
		struct counter completed = counter_start("jobs_completed");
		struct counter swaps = counter_start("ring_swaps");
		struct command cmd = command_create(c, kind);
		unsigned int count;
		u32 last = 0;

		/* There and back again. A render lane has two rings in use. */
		for (count = 0; count <= 2 * per_ring[kind]; count += 64)
			last = submit_many(c, c->queue, cmd, 64);
		CHECK_EQ(sync_result(c, last), 0);
		CHECK_EQ(counted(completed), count);
		CHECK_LE(kind == RENDER ? 4 : 2, counted(swaps));
	}
}

#define JOB_LIMIT	5

/* Lanes that are beyond the limit already get no further job, so the model can have it too. */
static struct client *client_with_short_lived_lanes(void)
{
	struct client *c = client_warm();

	CHECK_EQ(param_try("lane_job_limit", 0), EINVAL);
	param_set("lane_job_limit", JOB_LIMIT);
	model_set("job_limit=%d", JOB_LIMIT);
	return c;
}

/* Not with conservative=1. It leaves lanes set aside, so it comes after the others. */
TEST_OF_KIND_IF(lanes, worn_out_lanes_are_set_aside_and_rebuilt, TEST_SPECIAL, LENT_LANES)
{
	struct client *c = client_with_short_lived_lanes();

	for (enum kind kind = 0; kind < KINDS; kind++) {
		struct counter restarts = counter_start("lane_restarts");
		struct command cmd = command_create(c, kind);
		struct counter completed;
		u64 most_aside = 0;

		for (int jobs = 0; counted(restarts) < 2; jobs++) {
			context("kind %u, job %d", kind, jobs);
			CHECK_LT(jobs, 2 * JOB_LIMIT * (driver_stat(lanes_made[kind]) + 1));
			CHECK_EQ(run(c, cmd), 0);
			if (driver_stat(lanes_aside[kind]) > most_aside)
				most_aside = driver_stat(lanes_aside[kind]);
		}
		CHECK(most_aside);

		context("kind %u, a backlog that outlasts all lanes", kind);
		completed = counter_start("jobs_completed");
		submit_many(c, c->queue, cmd, 64);
		CHECK_EQ(sync_result(c, submit_many(c, c->queue, cmd, 64)), 0);
		CHECK_EQ(counted(completed), 2 * 64);
	}
}

static void check_given_up(enum kind kind)
{
	struct client *c = client_with_short_lived_lanes();
	struct counter restarts = counter_start("lane_restarts");
	struct command cmd = command_create(c, kind);
	int log = log_open(), reason = log_open(), error;

	/* Which conservative=1 must do by itself. */
	if (!param_get("conservative"))
		param_set("rebuild_lanes", 0);

	for (int jobs = 0; !(error = run(c, cmd)); jobs++)
		CHECK_LT(jobs, JOB_LIMIT * driver_stat(lanes_made[kind]));
	CHECK_EQ(error, EIO);
	expect_wedged(c, log);
	CHECK(strstr(log_read(reason, LOG_ERR), "have reached lane_job_limit"));
	CHECK_EQ(driver_stat(lanes_aside[kind]), driver_stat(lanes_made[kind]));
	CHECK_EQ(counted(restarts), 0);

	client_close(c);
	driver_settle();
	model_audit();
}

TEST_OF_KIND_IF(lanes, last_compute_lane_takes_the_device_along, TEST_FINAL, LENT_LANES)
{
	check_given_up(COMPUTE);
}

TEST_OF_KIND_IF(lanes, last_render_lane_takes_the_device_along, TEST_FINAL, LENT_LANES)
{
	check_given_up(RENDER);
}
