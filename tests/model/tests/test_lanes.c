// SPDX-License-Identifier: GPL-2.0-only
/* Channels, lanes, barriers, stamps and notifiers when the driver is right. */
#include "client.h"

#define CLIENTS		3
#define DEPTH		12

static u32 word(struct bench *b, u64 va)
{
	return host_load(b->h, SPACE_FW, va, 4);
}

static void run_until_word(struct bench *b, u64 va, u32 value)
{
	for (int i = 0; i < 10000 && word(b, va) != value; i++)
		host_run(b->h, NS_PER_US);
	EXPECT_EQ(word(b, va), value);
}

struct stream_of_jobs {
	struct client client;
	struct host_queue queue;
	struct job jobs[DEPTH];
};

/* Every third job is a render, and every fourth waits for the one before it. */
static void start_stream(struct stream_of_jobs *s, struct host *h, unsigned int index)
{
	client_init(&s->client, h, 1 + index);
	host_queue_init(h, &s->queue, 2 + index % 2);
	for (int i = 0; i < DEPTH; i++) {
		job_init(&s->jobs[i], &s->client, &s->queue, i % 3 == 0);
		s->jobs[i].after = i % 4 == 3 ? &s->jobs[i - 1] : NULL;
		s->jobs[i].barrier_kind = i / 4 % 2;
	}
}

static struct host *run_streams(const char *options, unsigned int rounds)
{
	static struct stream_of_jobs streams[CLIENTS];
	struct host *h = host_boot(options);

	for (int i = 0; i < CLIENTS; i++)
		start_stream(&streams[i], h, i);
	for (unsigned int round = 0; round < rounds; round++) {
		for (int i = 0; i < CLIENTS * DEPTH; i++) {
			job_write(&streams[i / DEPTH].jobs[i % DEPTH]);
			host_publish(h, &streams[i / DEPTH].queue);
		}
		host_settle(h);
		for (int i = 0; i < CLIENTS * DEPTH; i++)
			if (!EXPECT(job_is_done(&streams[i / DEPTH].jobs[i % DEPTH])))
				return h;
	}
	EXPECT_EQ(host_get(h, "jobs_completed"), rounds * CLIENTS * DEPTH);
	EXPECT_EQ(h->completions, rounds * CLIENTS * DEPTH);
	EXPECT_EQ(host_get(h, "in_flight_max"), CLIENTS * DEPTH);
	EXPECT_EQ(host_get(h, "in_flight"), 0);
	return h;
}

TEST(a_long_clean_run_wraps_every_ring)
{
	static const char *const wraps[] = {
		"wraps_channel", "wraps_lane", "wraps_event", "wraps_log", "wraps_trace",
		"wraps_stats",
	};
	struct host *h = run_streams("jitter=1", 140);

	for (size_t i = 0; i < ARRAY_SIZE(wraps); i++)
		EXPECT(host_get(h, wraps[i]));
	host_finish(h, NULL);
}

TEST(clean_runs_with_early_and_late_retirement)
{
	host_finish(run_streams("jitter=2 retire=early", 5), NULL);
	host_finish(run_streams("jitter=3 retire=late", 5), NULL);
}

TEST(completion_comes_in_steps)
{
	struct bench b;
	const struct host_lane *lane = &b.queue.lanes[G16_COMPUTE];
	const struct work_inputs *work = &b.job.compute.work;

	bench_init(&b, "retire=late report_ns=10000", false);
	host_publish(b.h, &b.queue);
	run_until_word(&b, lane->fw_stamp, work->stamp);
	EXPECT(!job_is_done(&b.job));
	run_until_word(&b, work->driver_stamp, work->stamp);
	EXPECT_EQ(b.h->completions, 1);
	EXPECT(word(&b, work->notifier + 0x94));
	EXPECT_EQ(word(&b, lane->pointers), 0);
	EXPECT_EQ(host_read_sgx(b.h, 0xd640a8), 0);

	b.h->interrupts = 0;
	host_settle(b.h);
	EXPECT_EQ(word(&b, work->notifier + 0x94), 0);
	EXPECT_EQ(word(&b, lane->pointers), 1);
	EXPECT_EQ(word(&b, lane->pointers + 0x30), 1);
	EXPECT_EQ(host_read_sgx(b.h, 0xd640a8), 1);
	EXPECT_EQ(b.h->interrupts, 0);
	host_finish(b.h, NULL);
}

TEST(pause_consumes_slots_and_holds_work)
{
	struct bench b;

	bench_init(&b, "pause=1", true);
	b.h->trace_type = "vertex";
	bench_run(&b);
	EXPECT_EQ(b.h->traced, 1);
	EXPECT_EQ(host_get(b.h, "in_flight"), 1);
	EXPECT(!job_is_done(&b.job));
	host_set(b.h, "pause=0");
	host_settle(b.h);
	EXPECT(job_is_done(&b.job));
	host_finish(b.h, NULL);
}

/* A compute work takes half as long as a render's two, so only a barrier makes it the later. */
TEST(engines_overlap_unless_a_barrier_orders_them)
{
	for (int ordered = 0; ordered <= 1; ordered++) {
		struct job compute;
		struct bench b;

		bench_init(&b, ordered ? "compute_exclusive=1" : "", true);
		job_init(&compute, &b.client, &b.queue, false);
		compute.after = ordered ? &b.job : NULL;
		job_write(&compute);
		host_publish(b.h, &b.queue);
		run_until_word(&b, compute.compute.work.driver_stamp, compute.compute.work.stamp);
		EXPECT_EQ(job_is_done(&b.job), ordered);
		EXPECT_EQ(host_get(b.h, "barriers"), ordered);
		host_finish(b.h, NULL);
	}
}

TEST(an_exclusive_compute_work_holds_up_a_render_and_both_are_timed)
{
	struct job render;
	struct bench b;

	bench_init(&b, "compute_exclusive=1 work_ns=1000000", false);
	host_publish(b.h, &b.queue);
	job_init(&render, &b.client, &b.queue, true);
	job_write(&render);
	host_publish(b.h, &b.queue);
	host_run(b.h, 5 * NS_PER_MS / 2);
	EXPECT(job_is_done(&b.job) && !job_is_done(&render));
	host_settle(b.h);
	EXPECT_EQ(host_get(b.h, "busy_ns_fragment"), NS_PER_MS);
	EXPECT_EQ(word(&b, b.queue.lanes[G16_COMPUTE].info + 0x9c), 24000);
	host_finish(b.h, NULL);
}

/* The first compute work has ended when the render is published, and the second is running. */
TEST(a_render_waits_for_the_whole_backlog_of_exclusive_compute)
{
	for (int exclusive = 0; exclusive <= 1; exclusive++) {
		struct job backlog[3], render;
		struct bench b;

		bench_init(&b, "compute_ns=1000000", false);
		host_set(b.h, "compute_exclusive=%d", exclusive);
		for (size_t i = 0; i < ARRAY_SIZE(backlog); i++) {
			job_init(&backlog[i], &b.client, &b.queue, false);
			job_write(&backlog[i]);
		}
		host_publish(b.h, &b.queue);
		host_run(b.h, 3 * NS_PER_MS / 2);
		job_init(&render, &b.client, &b.queue, true);
		job_write(&render);
		bench_run(&b);
		EXPECT(job_is_done(&render));
		EXPECT_EQ(host_get(b.h, "busy_ns_compute"), 4 * NS_PER_MS);
		EXPECT_EQ(host_get(b.h, "busy_ns_fragment"), 20 * NS_PER_US);
		EXPECT_EQ(host_get(b.h, "compute_works_ahead_max"), exclusive ? 3 : 1);
		host_set(b.h, "reset_peaks=1");
		EXPECT_EQ(host_get(b.h, "compute_works_ahead_max"), 0);
		host_finish(b.h, NULL);
	}
}

TEST(the_better_priority_runs_first)
{
	struct host_queue low_queue;
	struct job low;
	struct bench b;

	bench_init(&b, "pause=1", false);
	host_queue_init(b.h, &low_queue, 3);
	job_init(&low, &b.client, &low_queue, false);
	job_write(&low);
	host_publish(b.h, &low_queue);
	host_publish(b.h, &b.queue);
	host_set(b.h, "pause=0");
	run_until_word(&b, b.job.compute.work.driver_stamp, b.job.compute.work.stamp);
	EXPECT(!job_is_done(&low));
	EXPECT_EQ(host_get(b.h, "works_priority3"), 1);
	host_finish(b.h, NULL);
}

TEST(renders_can_share_a_notifier)
{
	struct job second;
	struct bench b;
	const struct render_inputs *first = &b.job.render;

	bench_init(&b, "", true);
	job_init(&second, &b.client, &b.queue, true);
	second.render.vertex.notifier = first->vertex.notifier;
	second.render.fragment.notifier = first->vertex.notifier;
	second.render.vertex.driver_stamp = first->vertex.driver_stamp;
	second.render.fragment.driver_stamp = first->fragment.driver_stamp;
	job_write(&second);

	host_store(b.h, SPACE_FW, first->vertex.driver_stamp, 4, first->vertex.stamp - 0x100);
	host_store(b.h, SPACE_FW, first->fragment.driver_stamp, 4, first->fragment.stamp - 0x100);
	host_store(b.h, SPACE_FW, first->vertex.notifier + 8, 4, first->fragment.stamp);
	host_store(b.h, SPACE_FW, second.slot + RENDER_THRESHOLD, 4, 4);
	bench_run(&b);
	EXPECT(job_is_done(&second));
	EXPECT_EQ(b.h->completions, 1);
	host_finish(b.h, NULL);
}

TEST(stamps_wrap_through_zero)
{
	struct host *h = host_boot("");
	struct client client;
	struct host_queue queue;
	struct host_lane *lane = &queue.lanes[G16_COMPUTE];
	struct job job;

	client_init(&client, h, 1);
	host_queue_init(h, &queue, 2);
	lane->next_stamp = -0x100;
	host_store(h, SPACE_FW, lane->fw_stamp, 4, -0x200);
	job_init(&job, &client, &queue, false);
	for (int i = 0; i < 3; i++) {
		job_write(&job);
		host_publish(h, &queue);
		host_settle(h);
		EXPECT(job_is_done(&job));
	}
	EXPECT_EQ(host_get(h, "wraps_stamp"), 1);
	host_finish(h, NULL);
}

TEST(destroyed_contexts_free_their_indices)
{
	struct bench b;

	bench_init(&b, "", false);
	for (int i = 0; i < 300; i++) {
		bench_run(&b);
		host_queue_destroy(b.h, &b.queue);
		host_queue_reset(b.h, &b.queue);
		job_write(&b.job);
	}
	EXPECT_EQ(host_get(b.h, "contexts_destroyed"), 300);
	EXPECT_EQ(host_get(b.h, "contexts_max"), 1);
	EXPECT_EQ(host_get(b.h, "wraps_control"), 1);
	host_finish(b.h, NULL);
}

TEST(a_full_event_ring_stops_progress_and_loses_nothing)
{
	struct bench b;

	bench_init(&b, "", false);
	b.h->no_drain = true;
	for (int i = 0; i < 256; i++) {
		bench_run(&b);
		job_write(&b.job);
	}
	bench_run(&b);
	EXPECT(!job_is_done(&b.job));

	b.h->no_drain = false;
	host_set(b.h, "trigger=spurious_irq");
	host_settle(b.h);
	EXPECT_EQ(b.h->completions, 257);
	host_finish(b.h, NULL);
}

TEST(interrupts_can_be_dropped_and_events_doubled_or_unknown)
{
	struct bench b;

	bench_init(&b, "", false);
	host_set(b.h, "drop_irq=2 double_events=1");
	bench_run(&b);
	EXPECT(job_is_done(&b.job));
	EXPECT_EQ(b.h->completions, 0);
	host_set(b.h, "trigger=unknown_event");
	host_settle(b.h);
	EXPECT_EQ(b.h->completions, 2);
	EXPECT_EQ(b.h->event_count, 1);
	host_finish(b.h, NULL);
}

TEST(an_interrupt_can_be_late_and_a_message_unknown)
{
	struct bench b;

	bench_init(&b, "", false);
	host_set(b.h, "irq_delay_ns=%llu", 50 * NS_PER_MS);
	bench_run(&b);
	EXPECT(job_is_done(&b.job));
	EXPECT_EQ(b.h->completions, 0);
	host_run(b.h, 50 * NS_PER_MS);
	EXPECT_EQ(b.h->completions, 1);

	host_set(b.h, "trigger=unknown_message");
	EXPECT_EQ(model_read(b.h->model, G16_MAILBOX + 0x830, 8) >> 48, 0x43);
	host_finish(b.h, NULL);
}

TEST(vertex_works_run_ahead_of_slow_fragment_works)
{
	struct job later[4];
	struct bench b;
	const struct work_inputs *last = &later[ARRAY_SIZE(later) - 1].render.vertex;

	bench_init(&b, "vertex_ns=1000 fragment_ns=5000000", true);
	for (size_t i = 0; i < ARRAY_SIZE(later); i++) {
		job_init(&later[i], &b.client, &b.queue, true);
		job_write(&later[i]);
	}
	host_publish(b.h, &b.queue);
	run_until_word(&b, last->fw_stamp, last->stamp);
	EXPECT_EQ(host_get(b.h, "renders"), 0);
	EXPECT_EQ(host_get(b.h, "busy_ns_vertex"), 5000);
	host_settle(b.h);
	EXPECT_EQ(host_get(b.h, "renders"), 5);
	host_finish(b.h, NULL);
}
