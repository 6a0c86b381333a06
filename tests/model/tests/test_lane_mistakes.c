// SPDX-License-Identifier: GPL-2.0-only
/* Mistakes in channels, lanes, barriers, stamps and notifiers, and the rule that catches each. */
#include "client.h"

/* Offsets in a queue's region. */
#define COMPUTE_LANE	0x18000
#define POINTERS	0x4000
#define JOB_LIST	0x4100
#define CONTEXT		0x4140

static void add(struct bench *b, u64 va, u32 amount)
{
	host_store(b->h, SPACE_FW, va, 4, host_load(b->h, SPACE_FW, va, 4) + amount);
}

static void expect_on_run(struct bench *b, const char *rule)
{
	bench_run(b);
	host_finish(b->h, rule);
}

enum place { IN_COMPUTE_SLOT, IN_RENDER_SLOT, IN_QUEUE, IN_CHANNEL_SLOT };

/* Adds @amount to one word of a first job, before the firmware sees it. */
static void wrong_word(enum place place, u64 offset, u32 amount, const char *rule)
{
	struct bench b;

	bench_init(&b, "", place == IN_RENDER_SLOT);
	if (place == IN_CHANNEL_SLOT) {
		add(&b, host_fill_slot(b.h, &b.queue, G16_COMPUTE) + offset, amount);
		host_move_tail(b.h, &b.queue, G16_COMPUTE);
		host_ring(b.h, &b.queue, G16_COMPUTE);
	} else {
		add(&b, (place == IN_QUEUE ? b.queue.base : b.job.slot) + offset, amount);
	}
	expect_on_run(&b, rule);
}

#define WRONG_WORD(name, place, offset, amount, rule) \
	TEST(catches_##name) \
	{ \
		wrong_word(place, offset, amount, rule); \
	} \
	static void test_catches_##name(void)

WRONG_WORD(a_wrong_stamp_step, IN_COMPUTE_SLOT, 0x810, 0x100, "stamp-step");
WRONG_WORD(a_work_with_another_event_slot, IN_COMPUTE_SLOT, 0x814, 1, "event-slot");
WRONG_WORD(a_work_in_context_0, IN_COMPUTE_SLOT, 0x0c, -2, "context-range");
WRONG_WORD(a_work_in_an_empty_context, IN_COMPUTE_SLOT, 0x0c, 1, "context-unbound");
WRONG_WORD(a_vertex_work_on_a_compute_lane, IN_COMPUTE_SLOT, 0, -3, "item-type");
WRONG_WORD(a_cached_driver_stamp, IN_COMPUTE_SLOT, 0x800, -0x1000, "wrong-class");
WRONG_WORD(a_driver_stamp_that_is_reached, IN_COMPUTE_SLOT, COMPUTE_DRIVER_STAMP, 0x100,
	   "driver-stamp");
WRONG_WORD(a_notifier_with_an_old_count, IN_COMPUTE_SLOT, COMPUTE_NOTIFIER + 0x0c, 1, "notifier");
WRONG_WORD(a_notifier_with_an_old_generation, IN_COMPUTE_SLOT, COMPUTE_NOTIFIER + 0x08, 1,
	   "notifier");
WRONG_WORD(a_write_to_a_notifiers_links, IN_COMPUTE_SLOT, COMPUTE_NOTIFIER + 0x98, 1,
	   "notifier-reuse");
WRONG_WORD(a_group_of_compute_works, IN_COMPUTE_SLOT, COMPUTE_THRESHOLD, 1, "notifier-threshold");
WRONG_WORD(a_threshold_that_is_never_met, IN_RENDER_SLOT, RENDER_THRESHOLD, 2,
	   "notifier-threshold");
WRONG_WORD(a_barrier_with_two_stamps, IN_RENDER_SLOT, RENDER_BARRIER + 0x0c, 4, "barrier");
WRONG_WORD(a_barrier_for_another_work, IN_RENDER_SLOT, RENDER_BARRIER + 0x24, 0x100, "barrier");
WRONG_WORD(a_fragment_that_does_not_wait, IN_RENDER_SLOT, RENDER_BARRIER + 0x14, -0x100,
	   "render-barrier");
WRONG_WORD(a_kind_1_barrier_within_a_render, IN_RENDER_SLOT, RENDER_BARRIER + 0x30, 1,
	   "render-barrier");
WRONG_WORD(a_mixed_priority_profile, IN_QUEUE, COMPUTE_LANE + 0x48, 1, "queue-info");
WRONG_WORD(a_used_scheduler_area, IN_QUEUE, COMPUTE_LANE + 0x24bc, 1, "scheduler-area");
WRONG_WORD(a_used_read_index, IN_QUEUE, COMPUTE_LANE + POINTERS + 0x30, 1, "lane-pointers");
WRONG_WORD(a_used_job_list, IN_QUEUE, JOB_LIST, 1, "job-list");
WRONG_WORD(a_used_scheduler_context, IN_QUEUE, CONTEXT, -1, "scheduler-context");
WRONG_WORD(a_slot_for_another_engine, IN_CHANNEL_SLOT, 0x10, -1, "slot");
WRONG_WORD(a_head_that_is_not_wrapped, IN_CHANNEL_SLOT, 0x14, 0x500, "slot-head");
WRONG_WORD(a_head_beyond_the_write_index, IN_CHANNEL_SLOT, 0x14, 1, "write-index");
WRONG_WORD(a_new_lane_without_first, IN_CHANNEL_SLOT, 0x14, -0x1000000, "lane-first");

/* A compute job that the firmware has fetched and not started. */
static void hold_job(struct bench *b)
{
	bench_init(b, "pause=1", false);
	bench_run(b);
}

static void write_another(struct bench *b, struct job *job, struct host_queue *q)
{
	job_init(job, &b->client, q, false);
	job_write(job);
}

TEST(catches_a_descriptor_rewritten_in_flight)
{
	struct bench b;

	hold_job(&b);
	add(&b, b.job.slot + 0x7a0, 4);
	host_set(b.h, "pause=0");
	expect_on_run(&b, "live-modified");
}

TEST(catches_reuse_after_the_interrupt_alone)
{
	struct bench b;

	bench_init(&b, "retire=late", false);
	host_publish(b.h, &b.queue);
	host_run(b.h, NS_PER_MS);
	EXPECT(job_is_done(&b.job));
	job_write(&b.job);
	expect_on_run(&b, "overlap");
}

TEST(catches_a_notifier_with_two_compute_works)
{
	struct job job;
	struct bench b;

	hold_job(&b);
	job_init(&job, &b.client, &b.queue, false);
	job.compute.work.notifier = b.job.compute.work.notifier;
	job_write(&job);
	expect_on_run(&b, "notifier-busy");
}

TEST(catches_objects_that_two_works_share)
{
	for (int stamp = 0; stamp <= 1; stamp++) {
		struct job job;
		struct bench b;

		hold_job(&b);
		job_init(&job, &b.client, &b.queue, false);
		if (stamp)
			job.compute.work.driver_stamp = b.job.compute.work.driver_stamp;
		else
			job.compute.work.sequence = b.job.compute.work.sequence;
		job_write(&job);
		expect_on_run(&b, "overlap");
	}
}

TEST(catches_a_slot_filled_after_its_tail)
{
	struct bench b;
	u64 slot;

	bench_init(&b, "", false);
	slot = host_fill_slot(b.h, &b.queue, G16_COMPUTE);
	add(&b, slot + 0x08, 1);
	host_move_tail(b.h, &b.queue, G16_COMPUTE);
	add(&b, slot + 0x08, -1);
	host_ring(b.h, &b.queue, G16_COMPUTE);
	expect_on_run(&b, "publish-order");
}

TEST(catches_a_profile_that_is_not_the_lanes)
{
	struct bench b;

	bench_init(&b, "", false);
	b.queue.priority = 3;
	expect_on_run(&b, "queue-info");

	bench_init(&b, "", true);
	bench_poke(&b, b.queue.base + 0x30, 4, 0);
	bench_poke(&b, b.queue.base + 0x48, 4, 1);
	expect_on_run(&b, "queue-info");
}

TEST(catches_an_event_slot_with_two_lanes)
{
	struct host_queue other;
	struct job job;
	struct bench b;

	hold_job(&b);
	host_queue_init(b.h, &other, 2);
	other.lanes[G16_COMPUTE].event_slot = b.queue.lanes[G16_COMPUTE].event_slot;
	write_another(&b, &job, &other);
	host_publish(b.h, &other);
	host_finish(b.h, "event-slot-shared");
}

TEST(catches_a_busy_lane_changing_its_event_slot)
{
	struct job job;
	struct bench b;

	hold_job(&b);
	b.queue.lanes[G16_COMPUTE].event_slot = 100;
	write_another(&b, &job, &b.queue);
	expect_on_run(&b, "event-slot-changed");
}

TEST(catches_a_lane_changing_its_channel)
{
	struct job job;
	struct bench b;

	hold_job(&b);
	b.queue.priority = 3;
	write_another(&b, &job, &b.queue);
	expect_on_run(&b, "lane-channel");
}

TEST(catches_the_128th_work_on_a_lane)
{
	struct job job;
	struct bench b;

	hold_job(&b);
	for (int i = 1; i < 127; i++)
		write_another(&b, &job, &b.queue);
	bench_run(&b);
	EXPECT_EQ(b.h->rule_count, 0);
	write_another(&b, &job, &b.queue);
	expect_on_run(&b, "lane-limit");
}

TEST(catches_an_overrun_channel)
{
	struct bench b;

	bench_init(&b, "", false);
	for (int i = 0; i < G16_CHANNEL_SLOTS; i++)
		host_move_tail(b.h, &b.queue, G16_COMPUTE);
	host_finish(b.h, "channel-overflow");
}

TEST(catches_a_doorbell_for_another_priority)
{
	struct bench b;

	bench_init(&b, "", false);
	host_fill_slot(b.h, &b.queue, G16_COMPUTE);
	host_move_tail(b.h, &b.queue, G16_COMPUTE);
	b.queue.priority = 3;
	host_ring(b.h, &b.queue, G16_COMPUTE);
	expect_on_run(&b, "doorbell-missing");
}

/* Writes a compute job that waits for the bench's own. */
static void write_dependent(struct bench *b, struct job *job)
{
	bench_init(b, "", true);
	job_init(job, &b->client, &b->queue, false);
	job->after = &b->job;
	job_write(job);
}

static void wrong_dependency(u64 offset, u32 amount, const char *rule)
{
	struct job job;
	struct bench b;

	write_dependent(&b, &job);
	add(&b, job.slot + COMPUTE_BARRIERS + offset, amount);
	expect_on_run(&b, rule);
}

TEST(catches_a_barrier_without_a_producer)
{
	wrong_dependency(0x14, 0x100, "barrier-producer");
}

TEST(catches_a_barrier_on_the_wrong_event_slot)
{
	wrong_dependency(0x20, 1, "barrier-event");
}

TEST(catches_a_barrier_on_a_driver_stamp)
{
	struct job job;
	struct bench b;

	write_dependent(&b, &job);
	for (u64 offset = 0x04; offset <= 0x0c; offset += 8)
		bench_poke(&b, job.slot + COMPUTE_BARRIERS + offset, 8,
			   b.job.render.fragment.driver_stamp);
	bench_run(&b);
	host_set(b.h, "pause=0");
	expect_on_run(&b, "barrier-producer");
}

TEST(user_timestamps_call_for_a_kind_1_barrier)
{
	for (int i = 0; i < 4; i++) {
		struct job job;
		struct bench b;
		struct work_inputs *timed = i / 2 ? &job.compute.work : &b.job.render.fragment;

		bench_init(&b, "", true);
		job_init(&job, &b.client, &b.queue, false);
		job.after = &b.job;
		job.barrier_kind = i % 2;
		timed->user_times[1] = b.client.timestamps;
		bench_rewrite(&b);
		job_write(&job);
		expect_on_run(&b, job.barrier_kind ? NULL : "barrier-kind");
	}
}

TEST(catches_destroying_a_busy_context)
{
	struct bench b;

	hold_job(&b);
	host_queue_destroy(b.h, &b.queue);
	host_finish(b.h, "context-busy");
}

TEST(catches_destroying_with_the_initial_bytes)
{
	u8 record[G16_CONTROL_SIZE] = { 0x14, [8] = 2, 0xff, 0xff };
	struct bench b;

	bench_init(&b, "", false);
	bench_run(&b);
	put_le(record + 0x0c, 8, b.queue.context);
	host_control(b.h, record);
	expect_on_run(&b, "destroy-record");
}

TEST(catches_queue_memory_reused_without_destroying)
{
	struct bench b;

	bench_init(&b, "", false);
	bench_run(&b);
	host_queue_reset(b.h, &b.queue);
	job_write(&b.job);
	expect_on_run(&b, "lane-first");
}

TEST(catches_a_recycled_uuid)
{
	struct bench b;

	bench_init(&b, "", false);
	host_store(b.h, SPACE_FW, b.queue.base + COMPUTE_LANE + 0x50, 4, 1);
	expect_on_run(&b, "lane-uuid");
}

TEST(catches_two_queues_with_one_context)
{
	struct host_queue other;
	struct job job;
	struct bench b;

	hold_job(&b);
	host_queue_init(b.h, &other, 2);
	host_store(b.h, SPACE_FW, other.base + COMPUTE_LANE + 0xa4, 8, b.queue.context);
	write_another(&b, &job, &other);
	host_publish(b.h, &other);
	host_finish(b.h, "context-shared");
}

TEST(catches_a_boot_opcode_at_run_time)
{
	static const u8 record[G16_CONTROL_SIZE] = { 0x16 };
	struct bench b;

	bench_init(&b, "", false);
	host_control(b.h, record);
	expect_on_run(&b, "control-opcode");
}

TEST(catches_a_read_index_ahead_of_the_firmware)
{
	struct bench b;

	bench_init(&b, "", false);
	add(&b, G16_S + 0x3f1c0, 1);
	expect_on_run(&b, "ring-index");
}

TEST(catches_a_ring_that_is_never_drained)
{
	struct host *h = host_boot("");

	h->no_drain = true;
	for (int i = 0; i < 256; i++)
		host_set(h, "trigger=unknown_event");
	host_run(h, 4 * NS_PER_S);
	host_finish(h, "ring-undrained");
}
