// SPDX-License-Identifier: GPL-2.0-only
/* The TVB: growth, partial renders, the memory limit, teardown, and mistakes in each. */
#include "client.h"

#define EVENT_GROW	6
#define EVENT_LIMIT	7
#define FIRST_PAGES	(4 * TVB_FIRST_BLOCKS)
#define PAGE_VERTICES	(0x8000 / 32)
#define TRACE_RING	(G16_S + 0xe5c40)
#define RETRY_NS	(355 * NS_PER_MS)

struct reply {
	u8 bytes[G16_CONTROL_SIZE];
};

/* Takes a growth request, adds @blocks to the TVB, and returns the reply, still unsent. */
static struct reply prepare_growth(struct bench *b, u32 blocks)
{
	u8 event[G16_RECORD_SIZE] = {};
	struct reply reply = {};

	EXPECT(host_take_event(b->h, event));
	EXPECT_EQ(event[0], EVENT_GROW);
	client_grow_tvb(&b->client, blocks);
	PUT(reply.bytes, { 0x00, 4, 8 }, { 0x04, 4, blocks > 0 },
	    { 0x08, 4, get_le(event + 0x08, 4) }, { 0x0c, 4, get_le(event + 0x04, 4) });
	memcpy(reply.bytes + 0x10, event + 0x0c, 16);
	return reply;
}

static struct reply prepare_limit_reply(struct bench *b)
{
	const struct work_inputs *fragment = &b->job.render.fragment;
	u8 event[G16_RECORD_SIZE] = {};
	struct reply reply = {};

	EXPECT(host_take_event(b->h, event));
	EXPECT_EQ(get_le(event, 8), EVENT_LIMIT);
	EXPECT_EQ(get_le(event + 0x08, 4), 1);
	EXPECT_EQ(get_le(event + 0x0c, 4), fragment->event_slot);
	EXPECT_EQ(get_le(event + 0x10, 4), fragment->stamp);
	PUT(reply.bytes, { 0x00, 4, 9 }, { 0x04, 4, 1 }, { 0x08, 8, fragment->queue_info },
	    { 0x10, 4, fragment->stamp });
	return reply;
}

static void send(struct bench *b, struct reply reply)
{
	host_control(b->h, reply.bytes);
	host_settle(b->h);
}

static void answer(struct bench *b, u32 blocks)
{
	send(b, prepare_growth(b, blocks));
}

/* Publishes the render, with a draw that needs @pages. */
static void demand(struct bench *b, u32 pages)
{
	client_draw(&b->client, pages * PAGE_VERTICES);
	bench_run(b);
}

static void start(struct bench *b, const char *options, u32 pages)
{
	bench_init(b, options, true);
	demand(b, pages);
}

static void expect_done(struct bench *b, u64 requests, u64 partial_renders)
{
	EXPECT(job_is_done(&b->job));
	EXPECT_EQ(host_get(b->h, "tvb_requests"), requests);
	EXPECT_EQ(host_get(b->h, "partial_renders"), partial_renders);
	host_finish(b->h, NULL);
}

static u32 peek_tvb(struct bench *b, u64 offset)
{
	return host_load(b->h, SPACE_FW, b->client.tvb + offset, 4);
}

TEST(tvb_that_is_just_large_enough_does_not_grow)
{
	struct bench b;

	start(&b, "", FIRST_PAGES);
	expect_done(&b, 0, 0);
}

TEST(tvb_grows_until_the_render_fits)
{
	struct bench b;

	start(&b, "", 200);
	answer(&b, 22);
	EXPECT(!job_is_done(&b.job));
	answer(&b, 66);
	EXPECT_EQ(host_get(b.h, "tvb_growths"), 2);
	EXPECT_EQ(host_get(b.h, "tvb_blocks_granted"), 88);
	EXPECT_EQ(peek_tvb(&b, 0x3c), 99);
	EXPECT_EQ(peek_tvb(&b, 0x54), 4 * 99 - 1);
	EXPECT(peek_tvb(&b, TVB_PAGE_LIST + 4 * (4 * 99 - 1)));

	job_write(&b.job);
	bench_run(&b);
	expect_done(&b, 2, 0);
}

TEST(tvb_refusal_leads_to_partial_renders)
{
	for (int quiet = 0; quiet < 2; quiet++) {
		struct bench b;

		start(&b, quiet ? "tvb_quiet=1" : "", 10 * FIRST_PAGES + 1);
		b.h->trace_type = "partial_render";
		answer(&b, 0);
		EXPECT_EQ(b.h->traced, 1);
		EXPECT_EQ(host_get(b.h, "tvb_refusals"), 1);
		EXPECT_EQ(host_get(b.h, "render_partials"), 10);
		EXPECT_EQ(peek_tvb(&b, TVB_SCENES + 0x54), quiet ? 0 : 10);
		expect_done(&b, 1, 10);
	}
}

TEST(tvb_partial_renders_show_in_the_firmware_trace)
{
	struct host *h = host_create("");
	u64 partial_starts = 0;
	struct bench b;

	h->settings.trace_mask = UINT32_MAX;
	EXPECT(host_steps(h, HOST_POWER, HOST_BARRIER));
	h->event_count = 0;
	bench_init_on(&b, h, true);
	demand(&b, 4 * FIRST_PAGES);
	answer(&b, 0);
	for (u64 i = 0, record = TRACE_RING; i < 512; i++, record += G16_RECORD_SIZE)
		partial_starts += host_load(h, SPACE_FW, record + 0x2c, 2) == 4 &&
				  host_load(h, SPACE_FW, record + 0x14, 8) &&
				  host_load(h, SPACE_FW, record + 0x24, 8) ==
				  b.job.render.fragment.queue_info;
	EXPECT_EQ(partial_starts, 3);
	expect_done(&b, 1, 3);
}

TEST(tvb_without_sync_grow_never_asks)
{
	struct bench b;

	bench_init(&b, "tvb_demand=88", true);
	b.job.render.sync_grow = false;
	bench_rewrite(&b);
	bench_run(&b);
	expect_done(&b, 0, 1);
}

TEST(tvb_partial_render_runs_the_partial_programs)
{
	struct bench b;

	bench_init(&b, "", true);
	b.job.render.frame.partial_eot.usc += GPU_PAGE_SIZE;
	bench_rewrite(&b);
	demand(&b, FIRST_PAGES + 1);
	EXPECT_EQ(host_get(b.h, "faults"), 0);
	answer(&b, 0);
	EXPECT_EQ(host_get(b.h, "faults"), 1);
	host_finish(b.h, NULL);
}

TEST(tvb_retry_mode_asks_again)
{
	struct bench b;

	start(&b, "tvb_retry=1", 3 * FIRST_PAGES);
	answer(&b, 0);
	EXPECT_EQ(b.h->event_count, 0);
	host_run(b.h, RETRY_NS);
	answer(&b, TVB_FIRST_BLOCKS);
	expect_done(&b, 2, 1);
}

TEST(tvb_below_its_minimum_reports_the_memory_limit)
{
	struct bench b;

	start(&b, "tvb_frame_minimum=1", 1);
	answer(&b, 4);
	answer(&b, 0);
	EXPECT(!job_is_done(&b.job));
	send(&b, prepare_limit_reply(&b));
	EXPECT(job_is_done(&b.job));

	job_write(&b.job);
	bench_run(&b);
	answer(&b, 1);
	EXPECT_EQ(host_get(b.h, "tvb_limit_events"), 1);
	expect_done(&b, 3, 0);
}

TEST(tvb_second_request_may_be_covered_by_the_first_reply)
{
	struct reply first, second;
	struct bench b;

	start(&b, "tvb_double_request=1", 100);
	first = prepare_growth(&b, 10);
	second = prepare_growth(&b, 10);
	send(&b, first);
	send(&b, second);
	EXPECT_EQ(host_get(b.h, "tvb_blocks_granted"), 20);
	expect_done(&b, 2, 0);
}

TEST(tvb_reply_may_come_after_the_render)
{
	struct bench b;

	start(&b, "tvb_late_reply=1", 100);
	EXPECT(job_is_done(&b.job));
	answer(&b, 22);
	EXPECT_EQ(peek_tvb(&b, 0x3c), 33);
	expect_done(&b, 1, 2);
}

TEST(tvb_odd_events_take_a_refusal_or_no_reply)
{
	struct bench b;

	start(&b, "", 1);
	host_set(b.h, "tvb_odd_request=1 tvb_stray_limit=1 tvb_reply_ms=100");
	host_settle(b.h);
	answer(&b, 0);
	host_run(b.h, NS_PER_S);
	EXPECT_EQ(b.h->events[0][0], EVENT_LIMIT);
	expect_done(&b, 1, 0);
}

TEST(tvb_requests_can_be_out_of_range_or_for_an_idle_tvb)
{
	struct bench b;

	start(&b, "", 1);
	host_set(b.h, "tvb_wild_request=1 tvb_idle_request=1");
	host_settle(b.h);
	EXPECT_EQ(get_le(b.h->events[0] + 0x04, 8), UINT64_MAX);
	answer(&b, 0);
	EXPECT_EQ(get_le(b.h->events[0] + 0x08, 4), b.client.tvb_slot);
	answer(&b, 5);
	EXPECT_EQ(peek_tvb(&b, 0x3c), TVB_FIRST_BLOCKS + 5);
	expect_done(&b, 2, 0);
}

TEST(tvb_second_limit_event_takes_a_reply_or_none)
{
	for (int replies = 1; replies <= 2; replies++) {
		struct bench b;

		start(&b, "tvb_min_blocks=12 tvb_double_limit=1 tvb_reply_ms=100", 1);
		answer(&b, 0);
		EXPECT_EQ(b.h->event_count, 2);
		for (int i = 0; i < replies; i++)
			send(&b, prepare_limit_reply(&b));
		host_run(b.h, NS_PER_S);
		expect_done(&b, 1, 0);
	}
}

TEST(tvb_unexpected_counter_is_echoed)
{
	struct bench b;

	start(&b, "tvb_bad_counter=1", 100);
	EXPECT(get_le(b.h->events[0] + 0x0c, 4));
	answer(&b, 22);
	expect_done(&b, 1, 0);
}

TEST(tvb_request_needs_no_reply_after_a_halt)
{
	struct bench b;
	u64 tpc;

	start(&b, "tvb_reply_ms=100", 100);
	host_set(b.h, "trigger=halt");
	host_settle(b.h);
	tpc = b.job.render.scratch + render_scratch(&b.client.frame).tpc;
	host_zero(b.h, b.client.context, tpc, render_scratch(&b.client.frame).tpc_bytes);
	EXPECT(host_recover(b.h));
	host_run(b.h, NS_PER_S);

	job_init(&b.job, &b.client, &b.queue, true);
	job_write(&b.job);
	demand(&b, FIRST_PAGES);
	expect_done(&b, 1, 0);
}

TEST(tvb_is_shared_by_the_renders_of_two_queues)
{
	struct host_queue other;
	struct job jobs[40];
	struct bench b;

	start(&b, "jitter=7", 30);
	host_queue_init(b.h, &other, 2);
	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
		job_init(&jobs[i], &b.client, i % 2 ? &other : &b.queue, true);
		job_write(&jobs[i]);
	}
	host_publish(b.h, &other);
	bench_run(&b);
	while (b.h->event_count)
		answer(&b, 0);

	EXPECT_EQ(host_get(b.h, "renders"), 1 + ARRAY_SIZE(jobs));
	EXPECT(host_get(b.h, "tvb_refusals"));
	expect_done(&b, host_get(b.h, "tvb_refusals"), 0);
}

TEST(tvb_is_rebuilt_in_the_same_slot)
{
	struct bench b;

	start(&b, "", 100);
	answer(&b, 22);
	client_build_tvb(&b.client);
	job_write(&b.job);
	bench_run(&b);
	EXPECT_EQ(get_le(b.h->events[0] + 0x0c, 4), 0);
	answer(&b, 22);
	EXPECT_EQ(host_get(b.h, "tvb_inits"), 2);
	expect_done(&b, 2, 0);
}

RENDER_MISTAKE(second_queue_ahead_of_the_set_up_item, "tvb-unbound")
{
	struct host_queue other;
	struct job early;

	host_queue_init(b->h, &other, 2);
	job_init(&early, &b->client, &other, true);
	job_write(&early);
	host_publish(b->h, &other);
	host_settle(b->h);
}

RENDER_MISTAKE(render_on_a_freed_tvb, "tvb-unbound")
{
	bench_run(b);
	host_zero(b->h, SPACE_FW, TVB_SLOT_TABLE + 16 * b->client.tvb_slot, 16);
	job_write(&b->job);
}

RENDER_MISTAKE(second_set_up_item_for_a_busy_tvb, "tvb-slot")
{
	struct job second;

	b->client.tvb_announced = false;
	job_init(&second, &b->client, &b->queue, true);
	job_write(&second);
}

RENDER_MISTAKE(set_up_item_with_the_fragment_stamp, "tvb-item")
{
	bench_poke(b, b->job.slot + RENDER_TVB_ITEM + 0x1c, 4, b->job.render.fragment.stamp);
}

RENDER_MISTAKE(manager_without_its_slot, "tvb-manager")
{
	bench_poke(b, b->client.tvb + 0x0c, 4, 0xffffffff);
}

RENDER_MISTAKE(missing_slot_table_entry, "tvb-slot-entry")
{
	bench_poke(b, TVB_SLOT_TABLE + 16 * b->client.tvb_slot, 8, 0);
}

RENDER_MISTAKE(page_list_that_the_gpu_does_not_share, "tvb-list")
{
	host_map(b->h, b->client.context, TVB_PAGE_LIST_GPU, GPU_PAGE_SIZE, GPU_RW);
}

RENDER_MISTAKE(scene_data_that_wraps_at_36, "tvb-scene")
{
	bench_poke(b, b->client.tvb + TVB_SCENES + 0x80 * 36 + 0x28, 8, SCENE_DATA - WINDOW);
}

RENDER_MISTAKE(registers_that_name_another_scene, "tvb-scene")
{
	bench_poke(b, b->job.render.vertex.va + 0x40 + 12 * 59 + 4, 8, SCENE_WORDS - WINDOW + 5);
}

RENDER_MISTAKE(one_scene_for_two_renders, "tvb-scene-busy")
{
	struct job second;

	b->client.renders = 0;
	job_init(&second, &b->client, &b->queue, true);
	job_write(&second);
}

RENDER_MISTAKE(render_counter_not_advanced, "tvb-counter")
{
	bench_poke(b, b->client.tvb + TVB_COUNTER, 4, 0);
}

RENDER_MISTAKE(render_counter_in_cached_memory, "wrong-class")
{
	host_reclass(b->h, SPACE_FW, b->client.tvb + TVB_COUNTER, GPU_PAGE_SIZE, FW_CACHED);
}

RENDER_MISTAKE(growth_without_a_request, "tvb-control")
{
	bench_run(b);
	client_grow_tvb(&b->client, 1);
	job_write(&b->job);
}

RENDER_MISTAKE(reply_with_the_slots_in_the_request_order, "tvb-reply")
{
	struct reply reply;

	demand(b, 100);
	reply = prepare_growth(b, 22);
	PUT(reply.bytes, { 0x08, 4, b->client.context }, { 0x0c, 4, b->client.tvb_slot });
	send(b, reply);
}

RENDER_MISTAKE(reply_sent_twice, "tvb-reply")
{
	struct reply reply;

	demand(b, 100);
	reply = prepare_growth(b, 0);
	send(b, reply);
	send(b, reply);
}

RENDER_MISTAKE(limit_reply_that_names_the_vertex_lane, "tvb-reply")
{
	struct reply reply;

	host_set(b->h, "tvb_min_blocks=12");
	bench_run(b);
	answer(b, 0);
	reply = prepare_limit_reply(b);
	PUT(reply.bytes, { 0x08, 8, b->job.render.vertex.queue_info });
	send(b, reply);
}

RENDER_MISTAKE(request_left_unanswered, "tvb-no-reply")
{
	host_set(b->h, "tvb_reply_ms=100");
	demand(b, 100);
	host_run(b->h, NS_PER_S);
}

RENDER_MISTAKE(grant_without_blocks, "tvb-grant")
{
	struct reply reply;

	demand(b, 100);
	reply = prepare_growth(b, 0);
	reply.bytes[4] = 1;
	send(b, reply);
}

RENDER_MISTAKE(refusal_after_adding_blocks, "tvb-control")
{
	demand(b, 100);
	client_grow_tvb(&b->client, 1);
	answer(b, 0);
}

/* Grants one block, whose entry in the block list is @page. */
static void grant_page(struct bench *b, u64 page)
{
	struct reply reply;

	demand(b, FIRST_PAGES + 1);
	reply = prepare_growth(b, 1);
	bench_poke(b, b->client.tvb + TVB_BLOCK_LIST + 8 * TVB_FIRST_BLOCKS, 8, page);
	send(b, reply);
}

RENDER_MISTAKE(granted_block_that_is_unmapped, "unmapped")
{
	grant_page(b, 0x1000);
}

RENDER_MISTAKE(granted_block_that_is_listed_already, "overlap")
{
	grant_page(b, (TVB_FIRST_BLOCK - WINDOW) / 0x8000);
}

RENDER_MISTAKE(granted_block_numbered_from_address_0, "tvb-block")
{
	grant_page(b, TVB_FIRST_BLOCK / 0x8000);
}

RENDER_MISTAKE(host_that_extends_the_page_list, "live-modified")
{
	demand(b, 100);
	bench_poke(b, b->client.tvb + TVB_PAGE_LIST + 4 * FIRST_PAGES, 4, 0x10037);
	answer(b, 22);
}

RENDER_MISTAKE(live_blocks_zeroed_on_growth, "tvb-page-modified")
{
	demand(b, 100);
	host_zero(b->h, b->client.context, TVB_FIRST_BLOCK, 0x20000);
	answer(b, 22);
}

TEST(new_blocks_need_an_invalidation_of_either_kind)
{
	for (int by_asid = 0; by_asid <= 1; by_asid++) {
		struct reply reply;
		struct bench b;

		/* After this the first render finds its objects with no entry in the TLB. */
		bench_init(&b, "", true);
		model_tlbi(b.h->model, MODEL_TLBI_VMALLE1OS, 0);
		demand(&b, 100);
		EXPECT_EQ(b.h->rule_count, 0);
		b.h->no_tlbi = true;
		reply = prepare_growth(&b, 22);
		if (by_asid)
			model_tlbi(b.h->model, MODEL_TLBI_ASIDE1OS, (u64)b.client.context << 48);
		send(&b, reply);
		host_finish(b.h, by_asid ? NULL : "tlb-new");
	}
}

RENDER_MISTAKE(reply_ahead_of_the_read_index, "publish-order")
{
	const u64 read_index = G16_S + 0x3f1c0;
	struct reply reply;

	demand(b, 100);
	reply = prepare_growth(b, 22);
	bench_poke(b, read_index, 4, host_load(b->h, SPACE_FW, read_index, 4) - 1);
	send(b, reply);
}

RENDER_MISTAKE(render_counted_and_never_published, "tvb-counter")
{
	bench_poke(b, b->client.tvb + TVB_COUNTER, 4, 2);
	bench_run(b);
	EXPECT_EQ(b->h->rule_count, 0);
	host_run(b->h, 3 * NS_PER_S);
}

RENDER_MISTAKE(tvb_rebuilt_with_used_scene_data, "tvb-scene")
{
	u64 leftover;

	bench_run(b);
	leftover = host_load(b->h, b->client.context, SCENE_DATA, 8);
	client_build_tvb(&b->client);
	host_store(b->h, b->client.context, SCENE_DATA, 8, leftover);
	job_write(&b->job);
}
