// SPDX-License-Identifier: GPL-2.0-only
/* Mistakes of a driver for the A18 Pro with its jobs, lanes and pools. */
#include "neo.h"

struct bench {
	struct neo *neo;
	struct host *h;
	struct neo_lane *lane;
	struct neo_job job;
	unsigned int context;
};

/* A machine whose lane of that kind has run @earlier jobs, and has the next one planned. */
static struct bench plan(unsigned int kind, unsigned int earlier)
{
	struct bench b = { neo_boot("", true) };

	b.h = b.neo->h;
	b.lane = kind == ENGINE_COMPUTE ? neo_compute_lane(b.neo, 0) : neo_render_lane(b.neo, 2);
	b.context = b.lane->queues[0].context;
	while (earlier--) {
		neo_submit(b.neo, b.lane);
		host_settle(b.h);
	}
	b.job = neo_plan(b.neo, b.lane);
	return b;
}

static struct bench written(unsigned int kind, unsigned int earlier)
{
	struct bench b = plan(kind, earlier);

	neo_write(b.neo, &b.job);
	return b;
}

/* The job stays unfinished. */
static struct bench published(unsigned int kind, const char *options)
{
	struct bench b = written(kind, 0);

	host_set(b.h, "%s", options);
	neo_publish(b.neo, &b.job);
	host_settle(b.h);
	return b;
}

static void expect_on_publication(struct bench *b, const char *rule)
{
	neo_publish(b->neo, &b->job);
	host_settle(b->h);
	neo_finish(b->neo, rule);
}

static void expect_on_submission(struct bench *b, const char *rule)
{
	neo_write(b->neo, &b->job);
	expect_on_publication(b, rule);
}

static void expect_for_word(struct bench *b, u64 va, u32 value, const char *rule)
{
	neo_store(b->neo, va, 4, value);
	expect_on_publication(b, rule);
}

TEST(neo_catches_a_first_render_off_lane_0)
{
	struct neo *neo = neo_boot("", false);

	neo_submit(neo, neo_render_lane(neo, 2));
	neo_finish(neo, "first-render");
}

TEST(neo_catches_a_second_render_on_lane_0)
{
	struct neo *neo = neo_boot("", true);

	neo_submit(neo, neo_render_lane(neo, 0));
	neo_finish(neo, "lane-reused");
}

TEST(neo_catches_a_primer_built_after_the_init_message)
{
	struct bench b = { neo_boot("", false) };

	b.h = b.neo->h;
	b.job = neo_plan_primer(b.neo);
	expect_on_submission(&b, "primer");
}

TEST(neo_catches_a_stream_end_past_the_terminating_word)
{
	struct bench b = plan(ENGINE_COMPUTE, 0);

	b.job.compute.command.stream_last += 4;
	expect_on_submission(&b, "compute-stream-end");
}

TEST(neo_catches_scaled_list_positions)
{
	struct bench b = written(ENGINE_COMPUTE, 0);

	expect_for_word(&b, b.job.info[0].va + 0x18, 0x00270026, "compute-field");
}

TEST(neo_catches_a_descriptor_without_its_tail)
{
	struct bench b = plan(ENGINE_COMPUTE, 0);

	b.job.info[0].va += 0x3000;
	b.job.info[0].low += 0x3000;
	b.job.bind[0] -= 0x3000;
	b.job.event[0] -= 0x3000;
	expect_on_submission(&b, "unmapped");
}

TEST(neo_catches_an_alias_of_other_memory)
{
	struct bench b = plan(ENGINE_VERTEX, 0);

	b.job.info[1].low = b.job.info[0].low;
	expect_on_submission(&b, "alias");
}

TEST(neo_catches_a_first_job_record_at_offset_0)
{
	struct bench b = written(ENGINE_COMPUTE, 0);

	expect_for_word(&b, b.lane->queues[0].ring_fw, 4, "scratch-dirty");
}

TEST(neo_catches_a_3d_job_that_does_not_wait_for_its_ta_job)
{
	struct bench b = written(ENGINE_VERTEX, 0);

	expect_for_word(&b, neo_record(&b.job, 1) + G17_RECORD_WAITS, 0, "job-record");
}

TEST(neo_catches_a_wait_for_an_unpublished_job)
{
	struct bench b = plan(ENGINE_COMPUTE, 0);

	b.job.info[0].waits[b.job.info[0].wait_count++] = G17_WAIT(7, 1);
	expect_on_submission(&b, "wait");
}

TEST(neo_catches_the_ta_producer_published_first)
{
	struct bench b = written(ENGINE_VERTEX, 0);

	b.job.halves = 1;
	expect_on_publication(&b, "render-order");
}

TEST(neo_catches_the_few_primitives_mode)
{
	struct bench b = written(ENGINE_VERTEX, 0);

	neo_store(b.neo, b.job.info[1].va + G17_FRAGMENT_LIST + 21 * 12 + 4, 4, 0xc001);
	neo_publish(b.neo, &b.job);
	host_settle(b.h);
	EXPECT_EQ(b.h->events[0][0], 4);
	neo_finish(b.neo, "fragment-register");
}

TEST(neo_catches_a_restarted_scheduler_counter)
{
	struct bench b = written(ENGINE_VERTEX, 35);

	expect_for_word(&b, b.job.counter, 2, "scheduler-counter");
}

TEST(neo_catches_a_stale_operand_counter)
{
	struct bench b = written(ENGINE_VERTEX, 0);

	expect_for_word(&b, G17_RENDER_COUNTER, 2, "operand-counter");
}

TEST(neo_catches_a_missing_pool_table_entry)
{
	struct bench b = written(ENGINE_VERTEX, 0);

	expect_for_word(&b, G17_POOL_TABLE + 0x20, 0, "pool-table");
}

TEST(neo_catches_operand_pages_of_16_kib)
{
	struct bench b = written(ENGINE_COMPUTE, 0);

	host_store(b.h, b.context, G17_OPERAND_LIST + 8, 8, 0x700023c000);
	expect_on_publication(&b, "operand-pool");
}

TEST(neo_catches_two_compute_lanes_at_once)
{
	struct bench b = published(ENGINE_COMPUTE, "pause=1");

	neo_submit(b.neo, neo_compute_lane(b.neo, 1));
	neo_finish(b.neo, "operand-bank");
}

TEST(neo_catches_a_shared_save_area)
{
	struct bench b = published(ENGINE_COMPUTE, "pause=1");
	u64 first = b.job.compute.save_area;

	b.job = neo_plan(b.neo, b.lane);
	b.job.compute.save_area = first;
	expect_on_submission(&b, "object-shared");
}

TEST(neo_catches_tile_maps_packed_without_their_tails)
{
	struct bench b = published(ENGINE_VERTEX, "pause=1");
	u64 end = b.job.render.tilemap + g17_tilemap_size(&b.job.render);

	b.job = neo_plan(b.neo, b.lane);
	b.job.render.tilemap = end;
	expect_on_submission(&b, "object-shared");
}

TEST(neo_catches_descriptors_packed_without_their_tails)
{
	struct bench b = published(ENGINE_COMPUTE, "pause=1");
	const struct g17_job_info first = b.job.info[0];

	b.job = neo_plan(b.neo, b.lane);
	b.job.info[0].va = first.va + G17_COMPUTE_SIZE;
	b.job.info[0].low = first.low + G17_COMPUTE_SIZE;
	expect_on_submission(&b, "object-shared");
}

TEST(neo_catches_two_jobs_times_in_one_line)
{
	struct bench b = published(ENGINE_COMPUTE, "pause=1");
	u64 first = b.job.info[0].fw_ts;

	b.job = neo_plan(b.neo, b.lane);
	b.job.info[0].fw_ts = first + 16;
	expect_on_submission(&b, "object-shared");
}

TEST(neo_catches_rubbish_beside_a_compute_lanes_objects)
{
	for (int i = 0; i < 3; i++) {
		struct bench b = written(ENGINE_COMPUTE, 0);
		const u64 places[] = {
			b.job.event[0] + 0x3fc, b.lane->operands + 0x70,
			b.lane->operand_counter + 4,
		};

		expect_for_word(&b, places[i], 1, "scratch-dirty");
	}
}

TEST(neo_catches_a_compute_pool_of_only_the_listed_buffers)
{
	struct bench b = written(ENGINE_COMPUTE, 0);

	host_unmap(b.h, b.context, 0x7000238000 + 41 * 0x108000, GPU_PAGE_SIZE);
	expect_on_publication(&b, "unmapped");
}

TEST(neo_catches_a_render_lane_with_operand_memory_of_its_own)
{
	struct bench b = written(ENGINE_VERTEX, 0);

	host_map(b.h, b.context, 0x7000220000 + 27 * 0x108000, GPU_PAGE_SIZE, GPU_RW);
	expect_on_publication(&b, "alias");
}

/* The steps for an idle lane or an idle GPU, and then one more render. */
TEST(neo_catches_idle_steps_under_a_render)
{
	for (int i = 0; i < 3; i++) {
		struct bench b = published(ENGINE_VERTEX, "pause=1");

		if (i == 0) {
			neo_store(b.neo, b.lane->pool.manager, 4, 1);
		} else if (i == 1) {
			neo_store(b.neo, b.lane->queues[0].job_list, 8, 1);
		} else {
			neo_store(b.neo, G17_RENDER_OPERANDS + 0x20, 8, 0x1ea0000001a0);
			neo_store(b.neo, G17_RENDER_OPERANDS + 0x2c, 4, 0x1d00);
		}
		neo_submit(b.neo, b.lane);
		neo_finish(b.neo, "live-modified");
	}
}

TEST(neo_checks_the_number_in_a_tick)
{
	for (u32 number = 0; number < 3; number++) {
		struct bench b = plan(ENGINE_VERTEX, 1);

		neo_control(b.neo, (const u32 []){ 0x2e, number }, 2);
		neo_finish(b.neo, number == 1 ? NULL : "control-record");
	}
}

TEST(neo_wants_a_clean_cache_for_a_new_geometry_only)
{
	for (int wider = 0; wider < 2; wider++) {
		struct bench b = published(ENGINE_VERTEX, "pause=0");
		u64 first = b.job.render.tpc;

		b.job = neo_plan(b.neo, b.lane);
		b.job.render.tpc = first;
		b.job.render.command.width += wider;
		expect_on_submission(&b, wider ? "scratch-dirty" : NULL);
	}
}

/* Each round leaves one thing as the last client's render did, and the last round none. */
TEST(neo_wants_a_render_lane_zeroed_for_its_next_client)
{
	for (size_t left = 0; ; left++) {
		struct bench b = published(ENGINE_VERTEX, "pause=0");
		const struct g17_pool_info *p = &b.lane->pool;
		const struct neo_job first = b.job;
		const struct { u64 va, pages; } parts[] = {
			{ G17_CLIENT_PAGE, 1 }, { p->words_va & -GPU_PAGE_SIZE, 1 },
			{ p->scratch_va, 1 }, { p->unk_84_va, 2 },
			{ p->scratch_va + 2 * GPU_PAGE_SIZE, 7 * 8 },
			{ p->scratch_va + (2 + 7 * 8) * GPU_PAGE_SIZE, 8 },
			{ first.info[1].status_va, 1 }, { first.render.tpc, 1 },
			{ first.render.tiler_page, 1 }, { first.render.aux_fb, 1 },
		};

		neo_hand_over(b.neo, b.lane);
		for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
			if (i != left)
				host_zero(b.h, b.context, parts[i].va,
					  parts[i].pages * GPU_PAGE_SIZE);
		host_store(b.h, b.context, first.render.aux_fb + 0x480, 8, 0x35b60000000);

		b.job = neo_plan(b.neo, b.lane);
		b.job.info[1].status_fw = first.info[1].status_fw + G17_STATUS_SIZE;
		b.job.info[1].status_va = first.info[1].status_va + G17_STATUS_SIZE;
		b.job.render.tpc = first.render.tpc;
		b.job.render.tiler_page = first.render.tiler_page;
		b.job.render.aux_fb = first.render.aux_fb;
		neo_write(b.neo, &b.job);
		neo_publish(b.neo, &b.job);
		EXPECT_EQ(host_get(b.h, "lane_handovers"), 1);
		neo_finish(b.neo, left < ARRAY_SIZE(parts) ? "lane-dirty" : NULL);
		if (left == ARRAY_SIZE(parts))
			return;
	}
}

TEST(neo_wants_a_compute_lane_released_and_zeroed_for_its_next_client)
{
	static const char *const rules[] = { "release-missing", "lane-dirty", NULL };

	for (size_t steps = 0; steps < ARRAY_SIZE(rules); steps++) {
		struct bench b = published(ENGINE_COMPUTE, "pause=0");
		u64 first = b.job.compute.save_area;

		neo_hand_over(b.neo, b.lane);
		host_zero(b.h, b.context, G17_CLIENT_PAGE, GPU_PAGE_SIZE);
		if (steps >= 1) {
			neo_release(b.neo, b.lane);
			neo_renew(b.neo, b.lane);
		}
		if (steps >= 2)
			host_zero(b.h, b.context, first, 3 * GPU_PAGE_SIZE);
		b.job = neo_plan(b.neo, b.lane);
		b.job.compute.save_area = first;
		expect_on_submission(&b, rules[steps]);
	}
}

TEST(neo_catches_a_tile_map_that_was_not_zeroed)
{
	struct bench b = published(ENGINE_VERTEX, "pause=0");
	u64 first = b.job.render.tilemap;

	b.job = neo_plan(b.neo, b.lane);
	b.job.render.tilemap = first;
	expect_on_submission(&b, "scratch-dirty");
}

TEST(neo_catches_two_geometries_on_a_lane)
{
	struct bench b = published(ENGINE_VERTEX, "pause=1");

	b.job = neo_plan(b.neo, b.lane);
	b.job.render.command.flags = 0;
	expect_on_submission(&b, "lane-geometry");
}

TEST(neo_catches_a_swap_under_a_job)
{
	struct bench b = published(ENGINE_COMPUTE, "pause=1");

	neo_swap(b.neo, b.lane);
	neo_finish(b.neo, "live-modified");
}

TEST(neo_catches_a_wrapped_item_ring)
{
	struct bench b = plan(ENGINE_COMPUTE, 1);

	b.lane->write[0] = 0;
	expect_on_submission(&b, "slot");
}

TEST(neo_catches_a_swap_that_keeps_the_position)
{
	struct bench b = plan(ENGINE_COMPUTE, 1);

	neo_swap(b.neo, b.lane);
	neo_write(b.neo, &b.job);
	expect_for_word(&b, b.lane->queues[0].record + G17_QUEUE_POSITION, 3, "queue-record");
}

TEST(neo_catches_a_release_of_a_busy_lane)
{
	struct bench b = published(ENGINE_COMPUTE, "pause=1");

	neo_release(b.neo, b.lane);
	neo_finish(b.neo, "release-busy");
}

TEST(neo_catches_a_release_of_a_lane_that_had_no_job)
{
	struct bench b = plan(ENGINE_COMPUTE, 0);

	neo_release(b.neo, b.lane);
	neo_finish(b.neo, "release-record");
}

TEST(neo_catches_a_released_lane_that_is_not_renewed)
{
	struct bench b = plan(ENGINE_COMPUTE, 1);

	neo_release(b.neo, b.lane);
	expect_on_submission(&b, "queue-record");
}

TEST(neo_catches_a_restart_without_a_release)
{
	struct bench b = plan(ENGINE_COMPUTE, 1);

	b.job.info[0].n = 1;
	expect_on_submission(&b, "job-number");
}

TEST(neo_catches_a_job_beyond_the_limit)
{
	struct bench b = plan(ENGINE_COMPUTE, 2);

	host_set(b.h, "job_limit=2");
	expect_on_submission(&b, "job-number");
}

TEST(neo_catches_a_lane_that_changes_its_root)
{
	struct bench b = plan(ENGINE_COMPUTE, 1);

	host_bind_context(b.h, b.context);
	neo_finish(b.neo, "context-changed");
}

TEST(neo_catches_an_unmap_under_a_published_job)
{
	static const char *const states[] = { "pause=1", "inject=hang", "inject=crash_secondary" };

	for (size_t i = 0; i < ARRAY_SIZE(states); i++) {
		struct bench b = published(ENGINE_VERTEX, states[i]);

		host_unmap(b.h, b.context, NEO_STREAM, GPU_PAGE_SIZE);
		neo_finish(b.neo, "live-unmapped");
	}
}

TEST(neo_catches_other_pages_unmapped_after_a_crash)
{
	for (int i = 0; i < 3; i++) {
		struct bench b = plan(ENGINE_VERTEX, 0);
		const u64 pages[] = {
			0x20000000, 0x7000220000 + 9 * 0x108000,
			TILER_WINDOW + 0x8000 * neo_load(b.neo, b.lane->pool.block_list + 8 * 7, 8),
		};

		host_map(b.h, b.context, pages[0], GPU_PAGE_SIZE, GPU_RW);
		b.job.render.command.depth.base = pages[0];
		host_set(b.h, "inject=crash");
		neo_write(b.neo, &b.job);
		neo_publish(b.neo, &b.job);
		host_unmap(b.h, b.context, pages[i], GPU_PAGE_SIZE);
		neo_finish(b.neo, "live-unmapped");
	}
}

TEST(neo_catches_an_answer_to_a_hang)
{
	struct bench b = published(ENGINE_COMPUTE, "inject=fault");

	neo_control(b.neo, (const u32 []){ 4 }, 1);
	neo_finish(b.neo, "control-opcode");
}

TEST(neo_catches_a_reply_in_the_requests_order)
{
	struct bench b = published(ENGINE_VERTEX, "tvb_demand=33");

	neo_control(b.neo, (const u32 []){ 8, 0, b.context, 2, 0 }, 5);
	neo_finish(b.neo, "tvb-reply");
}

TEST(neo_catches_a_grant_with_one_count_raised)
{
	struct bench b = published(ENGINE_VERTEX, "tvb_demand=33");

	neo_add_blocks(b.neo, b.lane, 10);
	neo_store(b.neo, b.lane->pool.counts + 4, 4, 8);
	neo_control(b.neo, (const u32 []){ 8, 1, 2, b.context, 0 }, 5);
	neo_finish(b.neo, "tvb-grant");
}

TEST(neo_catches_a_grant_of_another_size)
{
	struct bench b = published(ENGINE_VERTEX, "tvb_demand=33");

	neo_add_blocks(b.neo, b.lane, 9);
	neo_control(b.neo, (const u32 []){ 8, 1, 2, b.context, 0 }, 5);
	neo_finish(b.neo, "tvb-grant");
}

TEST(neo_catches_a_refusal_that_lists_a_block)
{
	struct bench b = published(ENGINE_VERTEX, "tvb_demand=33");

	neo_store(b.neo, b.lane->pool.block_list + 8 * 8, 8, 0x100);
	neo_control(b.neo, (const u32 []){ 8, 0, 2, b.context, 0 }, 5);
	neo_finish(b.neo, "scratch-dirty");
}

TEST(neo_catches_a_reply_to_an_unread_report)
{
	struct bench b = published(ENGINE_VERTEX, "tvb_demand=33 pause=1");

	b.h->no_drain = true;
	host_set(b.h, "pause=0");
	neo_control(b.neo, (const u32 []){ 8, 0, 2, b.context, 0 }, 5);
	neo_finish(b.neo, "tvb-reply-order");
}

TEST(neo_catches_a_pool_table_entry_restored_after_growth)
{
	struct bench b = published(ENGINE_VERTEX, "tvb_demand=33");

	neo_add_blocks(b.neo, b.lane, 10);
	neo_control(b.neo, (const u32 []){ 8, 1, 2, b.context, 0 }, 5);
	b.job = neo_plan(b.neo, b.lane);
	neo_write(b.neo, &b.job);
	expect_for_word(&b, G17_POOL_TABLE + 0x24, 32, "pool-table");
}

TEST(neo_catches_a_request_without_a_reply)
{
	struct bench b = published(ENGINE_VERTEX, "tvb_demand=33 tvb_reply_ms=100");

	host_run(b.h, NS_PER_S);
	neo_finish(b.neo, "tvb-no-reply");
}

TEST(neo_catches_a_block_that_the_next_client_lacks)
{
	struct bench b = plan(ENGINE_VERTEX, 1);
	u64 id = neo_load(b.neo, b.lane->pool.block_list, 8);

	host_unmap(b.h, b.context, TILER_WINDOW + 0x8000 * id, 0x20000);
	expect_on_submission(&b, "unmapped");
}
