// SPDX-License-Identifier: GPL-2.0-only
/*
 * Barriers and order, seen through timestamps. The model is paused until it holds all the
 * commands, or all that the host will give it, so that only barriers can keep them apart.
 */
#include <stdlib.h>
#include <sys/param.h>

#include "test.h"

#define MAX_COMMANDS	64

struct bench {
	struct client *c;
	struct stamps stamps;
	struct command commands[KINDS];
	unsigned int count;
};

static struct bench bench_create(void)
{
	struct bench b = { .c = client_warm() };

	b.stamps = stamps_create(b.c, MAX_COMMANDS * STAMP_SLOTS);
	for (enum kind kind = 0; kind < KINDS; kind++)
		b.commands[kind] = command_create(b.c, kind);
	model_set("work_ns=1000000");
	return b;
}

static void bench_pause(struct bench *b)
{
	memset(b->stamps.values, 0, b->stamps.bo.size);
	b->count = 0;
	model_set("pause=1");
}

static struct command bench_next(struct bench *b, enum kind kind)
{
	return command_stamped(b->commands[kind], &b->stamps, b->count++);
}

static void bench_resume(struct bench *b, u32 done)
{
	if (chip_has(FIRMWARE_BARRIERS)) {
		wait_in_flight(b->count);
	} else {
		WAIT_UNTIL(model_get("in_flight"));
		sleep_ms(50);
	}
	model_set("pause=0");
	CHECK_EQ(sync_result(b->c, done), 0);
}

static void add_after(struct job *job, struct command cmd, enum kind producer, u16 index)
{
	job_add(job, cmd, producer == RENDER ? index : NO_BARRIER,
		producer == COMPUTE ? index : NO_BARRIER);
}

static void check_each_pair(bool separate_ioctls)
{
	struct bench b = bench_create();

	for (int pair = 0; pair < KINDS * KINDS; pair++) {
		enum kind producer = pair / KINDS, consumer = pair % KINDS;
		struct job job = {};

		context("kind %u after kind %u", consumer, producer);
		bench_pause(&b);
		job_add(&job, bench_next(&b, producer), NO_BARRIER, NO_BARRIER);
		if (separate_ioctls) {
			job_submit(b.c, b.c->queue, &job);
			job_reset(&job);
		}
		add_after(&job, bench_next(&b, consumer), producer, !separate_ioctls);
		bench_resume(&b, job_submit_fenced(b.c, b.c->queue, &job));
		expect_ran_before(&b.stamps, 0, 1);
	}
}

TEST(order, barrier_within_a_submit)
{
	check_each_pair(false);
}

TEST(order, barrier_on_an_earlier_submit)
{
	check_each_pair(true);
}

TEST(order, no_barrier_lets_the_engines_overlap)
{
	struct bench b = bench_create();
	struct job job = {};

	/* Barrier 0 names earlier submits, which have finished, and not this one's commands. */
	for (int i = 0; i < 2; i++) {
		u16 barrier = i ? 0 : NO_BARRIER;

		bench_pause(&b);
		job_reset(&job);
		job_add(&job, bench_next(&b, RENDER), barrier, barrier);
		job_add(&job, bench_next(&b, COMPUTE), barrier, barrier);
		bench_resume(&b, job_submit_fenced(b.c, b.c->queue, &job));
		CHECK_LT(stamps_of(&b.stamps, 1)[STAMP_START], stamps_of(&b.stamps, 0)[STAMP_END]);
	}
}

TEST_IF(order, barriers_without_timestamps_are_firmware_barriers, FIRMWARE_BARRIERS)
{
	struct bench b = bench_create();
	struct counter plain = counter_start("barriers"), late = counter_start("barriers_kind1");
	struct job job = {};

	bench_pause(&b);
	for (; b.count < 4; b.count++)
		job_add_serial(&job, b.commands[b.count % KINDS]);
	bench_resume(&b, job_submit_fenced(b.c, b.c->queue, &job));
	CHECK_LE(3, counted(plain));
	CHECK_EQ(counted(late), 0);
}

/* Shaders copy timestamps, so the consumer must wait until they are in memory. */
TEST_IF(order, consumer_waits_for_the_timestamps_of_its_producer, FIRMWARE_BARRIERS)
{
	struct bench b = bench_create();

	for (int pair = 0; pair < KINDS * KINDS; pair++) {
		struct counter late = counter_start("barriers_kind1");
		struct job job = {};

		context("kind %u after kind %u", pair % KINDS, pair / KINDS);
		bench_pause(&b);
		job_add(&job, bench_next(&b, pair / KINDS), NO_BARRIER, NO_BARRIER);
		add_after(&job, b.commands[pair % KINDS], pair / KINDS, 1);
		b.count++;
		bench_resume(&b, job_submit_fenced(b.c, b.c->queue, &job));
		CHECK_EQ(counted(late), 1);
	}
}

static void check_random_submit(struct bench *b)
{
	/* For each kind, the commands of that kind; for each command, those that it follows. */
	int by_kind[KINDS][MAX_COMMANDS], follows[MAX_COMMANDS][KINDS];
	unsigned int counts[KINDS] = {};
	struct job job = {};

	bench_pause(b);
	for (int i = 0; i < MAX_COMMANDS / 2; i++) {
		enum kind own = random() % KINDS;
		u16 barriers[KINDS];

		for (enum kind kind = 0; kind < KINDS; kind++) {
			bool waits = counts[kind] && random() % 3;

			barriers[kind] = waits ? 1 + random() % counts[kind] : NO_BARRIER;
			follows[i][kind] = waits ? by_kind[kind][barriers[kind] - 1] : -1;
		}
		job_add(&job, bench_next(b, own), barriers[RENDER], barriers[COMPUTE]);
		by_kind[own][counts[own]++] = i;
	}
	bench_resume(b, job_submit_fenced(b->c, b->c->queue, &job));

	for (unsigned int i = 0; i < b->count; i++) {
		CHECK(stamps_of(&b->stamps, i)[STAMP_END]);
		for (enum kind kind = 0; kind < KINDS; kind++) {
			if (follows[i][kind] >= 0)
				expect_ran_before(&b->stamps, follows[i][kind], i);
		}
	}
}

TEST(order, random_barriers)
{
	struct bench b = bench_create();

	for (int seed = 1; seed <= 6; seed++) {
		context("seed %d", seed);
		srandom(seed);
		model_set("work_ns=200000 jitter=%d", seed);
		check_random_submit(&b);
	}
}

/* drm_sched drops such a fence, as if the queue ran in order. The two engines do not. */
TEST(order, in_fence_from_the_same_queue)
{
	struct bench b = bench_create();

	for (int pair = 0; pair < KINDS * KINDS; pair++) {
		struct job job = {};
		u32 first, second;

		context("kind %u after kind %u", pair % KINDS, pair / KINDS);
		bench_pause(&b);
		first = submit(b.c, b.c->queue, bench_next(&b, pair / KINDS), 0);
		job_add(&job, bench_next(&b, pair % KINDS), NO_BARRIER, NO_BARRIER);
		job_wait(&job, first, 0);
		second = job_submit_fenced(b.c, b.c->queue, &job);
		sleep_ms(50);
		model_set("pause=0");
		CHECK_EQ(sync_result(b.c, second), 0);
		expect_ran_before(&b.stamps, 0, 1);
	}
}

TEST(order, in_fence_from_another_queue_waits_for_completion)
{
	struct bench b = bench_create();
	u32 other = queue_create(b.c, DRM_ASAHI_PRIORITY_MEDIUM), first, second;

	bench_pause(&b);
	first = submit(b.c, b.c->queue, bench_next(&b, RENDER), 0);
	second = submit(b.c, other, bench_next(&b, COMPUTE), first);
	sleep_ms(50);
	wait_in_flight(1);
	model_set("pause=0");
	CHECK_EQ(sync_result(b.c, second), 0);
	expect_ran_before(&b.stamps, 0, 1);
}

TEST(order, fences_signal_in_submission_order)
{
	struct bench b = bench_create();
	const int count = MIN(8, b.c->chip->queue_renders);

	model_set("work_ns=10000000");
	for (enum kind slow = 0; slow < KINDS; slow++) {
		struct job job = {};
		u32 first, second;

		bench_pause(&b);
		for (int i = 0; i < count; i++)
			job_add_ahead(&job, bench_next(&b, slow));
		first = job_submit_fenced(b.c, b.c->queue, &job);
		job_reset(&job);
		job_add(&job, bench_next(&b, !slow), NO_BARRIER, NO_BARRIER);
		second = job_submit_fenced(b.c, b.c->queue, &job);
		bench_resume(&b, second);

		/* The second job ended first, and yet its fence stands for both. */
		CHECK(sync_is_signalled(b.c, first));
		CHECK_LT(stamps_of(&b.stamps, count)[STAMP_END],
			 stamps_of(&b.stamps, count - 1)[STAMP_END]);
	}
}
