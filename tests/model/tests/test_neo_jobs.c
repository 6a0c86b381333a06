// SPDX-License-Identifier: GPL-2.0-only
/* The A18 Pro at work for a driver that is right, and what the model does on request. */
#include "neo.h"

static void run(struct neo *neo, struct neo_lane *lane)
{
	struct neo_job job = neo_submit(neo, lane);

	host_settle(neo->h);
	EXPECT(neo_is_complete(neo, &job));
}

TEST(neo_runs_a_primer_and_then_both_kinds)
{
	struct neo *neo = neo_create("pause=1");
	struct neo_job primer;

	EXPECT(neo_steps(neo, NEO_PREPARE, NEO_BUILD));
	primer = neo_plan_primer(neo);
	neo_write(neo, &primer);
	EXPECT(neo_steps(neo, NEO_INIT, NEO_DOORBELL));
	neo_publish(neo, &primer);
	host_settle(neo->h);
	EXPECT(neo_load(neo, primer.info[0].fw_ts, 8));
	EXPECT(!neo_load(neo, primer.info[0].fw_ts + 8, 8));
	EXPECT_EQ(host_get(neo->h, "primers"), 1);

	host_set(neo->h, "pause=0");
	run(neo, neo_compute_lane(neo, 46));
	run(neo, neo_render_lane(neo, 0));
	run(neo, neo_render_lane(neo, 14));
	EXPECT_EQ(host_get(neo->h, "jobs_completed"), 3);
	EXPECT_EQ(host_get(neo->h, "render_height"), 48);
	EXPECT_EQ(host_get(neo->h, "warnings"), 0);
	EXPECT_EQ(neo->h->completions, 4);
	neo_finish(neo, NULL);
}

TEST(neo_notes_a_missing_primer)
{
	struct neo *neo = neo_boot("", false);

	run(neo, neo_compute_lane(neo, 0));
	EXPECT_EQ(host_get(neo->h, "warnings"), 1);
	neo_finish(neo, NULL);
}

TEST(neo_wraps_every_ring_and_swaps_item_rings)
{
	static const char *const modes[] = { "prompt", "early", "late" };
	struct neo *neo = neo_boot("jitter=3 chatter=8", true);
	struct neo_lane *lanes[] = { neo_render_lane(neo, 2), neo_compute_lane(neo, 0) };

	for (int round = 0; round < 42; round++) {
		struct neo_job last[2];

		host_set(neo->h, "retire=%s", modes[round % 3]);
		for (int i = 0; i < 14; i++)
			last[i % 2] = neo_submit(neo, lanes[i % 2]);
		host_settle(neo->h);
		for (int i = 0; i < 2; i++) {
			EXPECT(neo_is_complete(neo, &last[i]));
			if (round % 20 == 19)
				neo_swap(neo, lanes[i]);
		}
	}
	EXPECT_EQ(host_get(neo->h, "jobs_completed"), 1 + 42 * 14);
	EXPECT_EQ(host_get(neo->h, "ring_swaps"), 6);
	EXPECT_EQ(host_get(neo->h, "wraps_channel"), 3);
	EXPECT(host_get(neo->h, "wraps_event") && host_get(neo->h, "wraps_trace"));
	neo_finish(neo, NULL);
}

TEST(neo_releases_and_restarts_lanes)
{
	struct neo *neo = neo_boot("job_limit=2", true);
	struct neo_lane *lanes[] = { neo_render_lane(neo, 2), neo_compute_lane(neo, 0) };

	for (int round = 0; round < 6; round++) {
		struct neo_lane *lane = lanes[round / 3];

		run(neo, lane);
		neo_release(neo, lane);
		neo_renew(neo, lane);
		lane->n %= 2;
	}
	EXPECT_EQ(host_get(neo->h, "releases"), 6);
	EXPECT_EQ(host_get(neo->h, "lane_restarts"), 2);
	neo_finish(neo, NULL);
}

TEST(neo_lets_the_operand_counter_go_on_over_a_restart)
{
	struct neo *neo = neo_boot("", true);
	struct neo_lane *lane = neo_compute_lane(neo, 0);
	struct neo_job job;

	run(neo, lane);
	run(neo, lane);
	neo_release(neo, lane);
	neo_renew(neo, lane);
	lane->n = 0;
	job = neo_plan(neo, lane);
	neo_write(neo, &job);
	/* Two jobs before the restart, this one, and as many as the model lets be unfetched. */
	neo_store(neo, lane->operand_counter, 4, 3 + 2 * G17_RING_SLOTS);
	neo_publish(neo, &job);
	neo_finish(neo, NULL);
}

TEST(neo_holds_a_job_for_its_waits_and_writes_timestamps)
{
	struct neo *neo = neo_boot("fragment_ns=1000000", true);
	struct neo_job jobs[] = {
		neo_plan(neo, neo_render_lane(neo, 2)), neo_plan(neo, neo_compute_lane(neo, 0)),
	};
	struct g17_job_info *order[] = { &jobs[0].info[0], &jobs[0].info[1], &jobs[1].info[0] };
	u64 times[2 * ARRAY_SIZE(order)];

	host_map(neo->h, SPACE_FW, G17_TIMESTAMPS, GPU_PAGE_SIZE, FW_SHARED);
	for (size_t i = 0; i < ARRAY_SIZE(times); i++)
		order[i / 2]->user_ts[i % 2] = G17_TIMESTAMPS + 8 * i;
	order[2]->waits[order[2]->wait_count++] = G17_WAIT(7, 1);
	for (int i = 0; i < 2; i++) {
		neo_write(neo, &jobs[i]);
		neo_publish(neo, &jobs[i]);
	}
	host_settle(neo->h);
	host_read(neo->h, SPACE_FW, G17_TIMESTAMPS, times, sizeof(times));
	for (size_t i = 1; i < ARRAY_SIZE(times); i++)
		EXPECT(times[i - 1] && times[i - 1] <= times[i]);
	EXPECT_EQ(neo_load(neo, order[0]->va + 0x90e, 8), 0);
	neo_finish(neo, NULL);
}

TEST(neo_runs_upstream_mesas_addresses_only_on_request)
{
	for (int upstream = 0; upstream < 2; upstream++) {
		struct neo *neo = neo_boot(upstream ? "layout=upstream" : "", true);
		struct neo_job job = neo_plan(neo, neo_render_lane(neo, 2));

		job.render.command.stream_base = 0x2000000000;
		host_map(neo->h, 63, 0x2000000000, GPU_PAGE_SIZE, GPU_RO);
		host_store(neo->h, 63, 0x2000000000, 4, 0xc0000000);
		host_unmap(neo->h, 63, USC_BASE + NEO_PROGRAM, GPU_PAGE_SIZE);
		host_map(neo->h, 63, UPSTREAM_USC_BASE + NEO_PROGRAM, GPU_PAGE_SIZE, GPU_RO);
		neo_write(neo, &job);
		neo_publish(neo, &job);
		host_settle(neo->h);
		EXPECT_EQ(neo_is_complete(neo, &job), upstream);
		neo_finish(neo, upstream ? NULL : "window-offset");
	}
}

/* Answers every report until none comes. The first @grants requests get ten blocks. */
static void serve_tvb(struct neo *neo, struct neo_lane *lane, unsigned int grants)
{
	u64 queue = lane->queues[1].record;
	u32 report[G16_RECORD_SIZE / 4];

	host_settle(neo->h);
	while (host_take_event(neo->h, (u8 *)report)) {
		if (report[0] == 7) {
			neo_control(neo, (const u32 []){ 9, 1, queue, queue >> 32, report[4] }, 5);
			continue;
		}
		if (grants)
			neo_add_blocks(neo, lane, 10);
		neo_control(neo, (const u32 []){ 8, !!grants, report[2], report[1], report[3] }, 5);
		grants -= !!grants;
	}
}

TEST(neo_grows_a_pool_and_then_runs_partial_renders)
{
	struct neo *neo = neo_boot("", true);
	struct neo_lane *lane = neo_render_lane(neo, 3);
	struct neo_job job;

	host_set(neo->h, "tvb_demand=400");
	job = neo_submit(neo, lane);
	serve_tvb(neo, lane, 2);
	EXPECT(neo_is_complete(neo, &job));
	EXPECT_EQ(host_get(neo->h, "render_tvb_blocks"), 28);
	EXPECT_EQ(host_get(neo->h, "partial_renders"), 3);
	EXPECT_EQ(neo_load(neo, lane->pool.manager + 0x34, 4), 112);
	host_set(neo->h, "tvb_demand=112");
	run(neo, lane);
	neo_finish(neo, NULL);
}

TEST(neo_reports_the_memory_limit_and_goes_on)
{
	struct neo *neo = neo_boot("", true);
	struct neo_lane *lane = neo_render_lane(neo, 2);
	struct neo_job job = neo_plan(neo, lane);

	host_set(neo->h, "tvb_demand=33");
	job.render.command.flags = 0;
	neo_write(neo, &job);
	neo_publish(neo, &job);
	serve_tvb(neo, lane, 0);
	EXPECT(neo_is_complete(neo, &job));
	EXPECT_EQ(host_get(neo->h, "tvb_refusals"), 4);
	EXPECT_EQ(host_get(neo->h, "tvb_limit_events"), 1);
	EXPECT_EQ(neo->h->completions, 0);
	EXPECT(neo_load(neo, lane->queues[0].job_list, 8));
	host_set(neo->h, "tvb_demand=0");
	run(neo, lane);
	neo_finish(neo, NULL);
}

TEST(neo_retires_a_render_with_its_limit_report_on_request)
{
	struct neo *neo = neo_boot("", true);
	struct neo_lane *lane = neo_render_lane(neo, 2);
	struct neo_job job = neo_plan(neo, lane);

	host_set(neo->h, "tvb_demand=33 tvb_early_limit=1");
	job.render.command.flags = 0;
	neo_write(neo, &job);
	neo_publish(neo, &job);
	for (u32 number = 0; number < 4; number++) {
		EXPECT(!neo_is_complete(neo, &job));
		host_settle(neo->h);
		neo->h->event_count = 0;
		neo_control(neo, (const u32 []){ 8, 0, 2, 63, number }, 5);
	}
	EXPECT(neo_is_complete(neo, &job) && !neo->h->completions);
	EXPECT_EQ(neo->h->events[0][0], 7);
	serve_tvb(neo, lane, 0);
	EXPECT_EQ(host_get(neo->h, "tvb_refusals"), 4);
	neo_finish(neo, NULL);
}

TEST(neo_writes_the_end_time_after_the_report_on_request)
{
	struct neo *neo = neo_boot("late_end_ns=1000000", true);
	struct neo_lane *lanes[] = { neo_render_lane(neo, 2), neo_compute_lane(neo, 0) };

	for (size_t i = 0; i < ARRAY_SIZE(lanes); i++) {
		struct neo_job job = neo_submit(neo, lanes[i]);

		host_run(neo->h, NS_PER_MS / 2);
		EXPECT_EQ(neo->h->completions, i + 1);
		EXPECT(!neo_is_complete(neo, &job));
		host_run(neo->h, NS_PER_MS);
		EXPECT(neo_is_complete(neo, &job));
	}
	neo_finish(neo, NULL);
}

TEST(neo_spills_on_request)
{
	struct neo *neo = neo_boot("", true);

	for (int spill = 0; spill < 2; spill++) {
		host_set(neo->h, "spill=%d", spill);
		run(neo, neo_compute_lane(neo, 0));
		EXPECT_EQ(host_load(neo->h, 4, 0x7000238000, 1), spill * RUBBISH);
		EXPECT_EQ(host_load(neo->h, 4, 0x7000238000 + 20 * 0x108000, 1), spill * RUBBISH);
	}
	neo_finish(neo, NULL);
}

TEST(neo_fails_jobs_on_request)
{
	static const struct { const char *what; u8 report; bool crashes, retires; } cases[] = {
		{ "fault", 4 }, { "hang" }, { "crash", 0, true }, { "crash_secondary", 0, true },
		{ "skip", .retires = true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct neo *neo = neo_boot("", true);
		struct neo_job job;

		host_set(neo->h, "inject=%s", cases[i].what);
		job = neo_submit(neo, neo_compute_lane(neo, 0));
		host_settle(neo->h);
		EXPECT(!neo_is_complete(neo, &job) && !neo->h->completions);
		EXPECT_EQ(neo->h->event_count, !!cases[i].report);
		EXPECT(!cases[i].report || neo->h->events[0][0] == cases[i].report);
		EXPECT_EQ(neo->h->crashed, cases[i].crashes);
		EXPECT_EQ(neo_load(neo, job.info[0].queue->pointers, 4), 3 * cases[i].retires);
		neo_finish(neo, NULL);
	}
}

TEST(neo_stalls_while_a_ring_of_the_secondary_is_full)
{
	struct neo *neo = neo_boot("", true);
	struct neo_job job;

	neo->ignores_secondary = true;
	host_set(neo->h, "trigger=fill_rings");
	job = neo_submit(neo, neo_compute_lane(neo, 0));
	host_run(neo->h, 4 * NS_PER_S);
	EXPECT(!neo_is_complete(neo, &job));
	neo->h->look(neo->h, PRIMARY, 0x0042000000000000);
	neo->ignores_secondary = false;
	neo->h->look(neo->h, SECONDARY, 0x0042000000000000);
	host_settle(neo->h);
	EXPECT(neo_is_complete(neo, &job));
	neo_finish(neo, "ring-undrained");
}
