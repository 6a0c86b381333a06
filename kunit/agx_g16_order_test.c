// SPDX-License-Identifier: GPL-2.0-only

/*
 * Barriers and batches, under random jobs. The reference remembers every command and the
 * barriers that were emitted, and asks of each command whether those hold it back enough.
 */

#include "fw/agx_timestamps.h"
#include "fw/g16/agx_g16_order.c"
#include "kunit/agx_random.h"

#define JOBS		400
#define LANE_WORKS	64
#define LANE_ITEMS	120

static const struct workload {
	const char *name;
	/* In percent of the commands. */
	u32 renders;
	u32 barriers;
	u32 timestamps;
	/* Some jobs have too many barriers for one batch. */
	bool overflows;
} workloads[] = {
	{ "serial renders", 100, 100, 10, true },
	{ "serial compute", 0, 100, 0, false },
	{ "timed compute", 0, 100, 100, true },
	{ "serial mixture", 85, 100, 30, true },
	{ "loose mixture", 50, 50, 5, false },
};

KUNIT_ARRAY_PARAM_DESC(workload, workloads, name);

/* The unretired commands of one kind, in a ring indexed by their numbers. */
struct lane {
	u64 published;
	u64 retired;
	bool timestamps[LANE_WORKS];
	unsigned int items[LANE_WORKS];
	/* The latest command of each kind that its barriers, and its slow barriers, name. */
	u64 after_engine[AGX_COMMAND_KINDS];
	u64 after_timestamps[AGX_COMMAND_KINDS];
};

struct fixture {
	struct kunit *test;
	const struct workload *workload;
	struct rnd_state rnd;
	struct agx_timestamps buffer;
	struct agx_command job[AGX_MAX_COMMANDS];
	struct agx_g16_order order;
	struct lane lanes[AGX_COMMAND_KINDS];
	bool init_tvb;

	unsigned int waits;
	unsigned int splits;
};

/* The latest unretired command up to @number that has timestamps, or 0. */
static u64 latest_timestamps(const struct lane *lane, u64 number)
{
	while (number > lane->retired && !lane->timestamps[number % LANE_WORKS])
		number--;

	return number > lane->retired ? number : 0;
}

static unsigned int lane_items(const struct lane *lane)
{
	unsigned int items = 0;

	for (u64 number = lane->retired + 1; number <= lane->published; number++)
		items += lane->items[number % LANE_WORKS];

	return items;
}

/* The unretired command of @kind that @command must follow, or 0. */
static u64 producer_of(const struct fixture *f, const struct agx_command *command, int kind)
{
	const struct lane *lane = &f->lanes[kind];
	s64 number = lane->published + 1 - command->after[kind];

	return command->after[kind] && number > (s64)lane->retired ? number : 0;
}

static bool runs_in_order(const struct agx_command *command, int kind)
{
	return command->kind == AGX_COMPUTE && kind == AGX_COMPUTE;
}

/* A barrier must name the right command, add something, and be slow only for a reason. */
static void note_barrier(struct fixture *f, const struct agx_command *command,
			 const struct agx_g16_dependency *barrier)
{
	const struct lane *producer = &f->lanes[barrier->kind];
	struct lane *lane = &f->lanes[command->kind];
	bool pending = latest_timestamps(producer, producer->published);
	u64 *engine = &lane->after_engine[barrier->kind];
	u64 *timestamps = &lane->after_timestamps[barrier->kind];

	KUNIT_ASSERT_EQ(f->test, barrier->number, producer_of(f, command, barrier->kind));
	KUNIT_ASSERT_GT(f->test, barrier->number, barrier->timestamps ? *timestamps : *engine);
	if (runs_in_order(command, barrier->kind))
		KUNIT_ASSERT_TRUE(f->test, barrier->timestamps && pending);
	if (barrier->timestamps) {
		KUNIT_ASSERT_TRUE(f->test, pending || agx_command_has_timestamps(command));
		*timestamps = barrier->number;
	}
	*engine = max(*engine, barrier->number);
}

static void check_ordering(struct fixture *f, const struct agx_command *command, int kind)
{
	const struct lane *lane = &f->lanes[command->kind];
	u64 producer = producer_of(f, command, kind);

	KUNIT_ASSERT_GE(f->test, lane->after_timestamps[kind],
			latest_timestamps(&f->lanes[kind], producer));
	if (runs_in_order(command, kind))
		return;

	KUNIT_ASSERT_GE(f->test, lane->after_engine[kind], producer);
	if (agx_command_has_timestamps(command))
		KUNIT_ASSERT_GE(f->test, lane->after_timestamps[kind], producer);
}

static void publish(struct fixture *f, const struct agx_command *command)
{
	struct agx_g16_dependency barriers[AGX_COMMAND_KINDS];
	unsigned int count = agx_g16_order_add(&f->order, command, barriers);
	bool init_item = f->init_tvb && command->kind == AGX_RENDER;
	struct lane *lane = &f->lanes[command->kind];

	for (unsigned int i = 0; i < count; i++)
		note_barrier(f, command, &barriers[i]);
	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
		check_ordering(f, command, kind);

	lane->published++;
	KUNIT_ASSERT_LE(f->test, lane->published - lane->retired, LANE_WORKS);
	lane->timestamps[lane->published % LANE_WORKS] = agx_command_has_timestamps(command);
	lane->items[lane->published % LANE_WORKS] = 1 + count + init_item;
	KUNIT_ASSERT_LE(f->test, lane_items(lane), LANE_ITEMS);

	f->order.tracks[command->kind].items += init_item;
	f->init_tvb &= !init_item;
}

static void retire(struct fixture *f, unsigned int count)
{
	while (count--) {
		int kind = agx_random_below(&f->rnd, AGX_COMMAND_KINDS);
		struct lane *lane = &f->lanes[kind];

		if (lane->retired == lane->published)
			continue;

		f->order.tracks[kind].retired = ++lane->retired;
		f->order.tracks[kind].items -= lane->items[lane->retired % LANE_WORKS];
	}
}

static bool lanes_are_empty(const struct fixture *f)
{
	return !lane_items(&f->lanes[AGX_RENDER]) && !lane_items(&f->lanes[AGX_COMPUTE]);
}

/* Whether all @count commands would be within the limits if they were added to @order. */
static bool fits_whole(struct agx_g16_order order, const struct agx_command *commands,
		       unsigned int count, bool init_tvb)
{
	struct agx_g16_dependency barriers[AGX_COMMAND_KINDS];
	bool fits = true;

	for (const struct agx_command *command = commands; command < commands + count; command++) {
		const struct agx_g16_track *track = &order.tracks[command->kind];

		agx_g16_order_add(&order, command, barriers);
		fits &= track->published - track->retired <= LANE_WORKS &&
			track->items + (init_tvb && command->kind == AGX_RENDER) <= LANE_ITEMS;
	}

	return fits;
}

/* As from the parser: a barrier names a command of the job, or the last one before it. */
static unsigned int make_job(struct fixture *f)
{
	unsigned int count = min(1 + agx_random_below(&f->rnd, 90), AGX_MAX_COMMANDS);
	const struct workload *workload = f->workload;
	unsigned int earlier[AGX_COMMAND_KINDS] = {};

	if (agx_random_chance(&f->rnd, 40))
		count = 1;

	for (struct agx_command *command = f->job; command < f->job + count; command++) {
		int point = agx_random_below(&f->rnd, AGX_TIMESTAMP_POINTS);

		memset(command, 0, sizeof(*command));
		command->kind = agx_random_chance(&f->rnd, workload->renders) ? AGX_RENDER :
										AGX_COMPUTE;
		if (agx_random_chance(&f->rnd, workload->timestamps))
			command->timestamps[point].buffer = &f->buffer;

		for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
			if (!agx_random_chance(&f->rnd, workload->barriers))
				continue;

			command->after[kind] = 1 + agx_random_below(&f->rnd, earlier[kind] + 1);
			if (agx_random_chance(&f->rnd, workload->barriers))
				command->after[kind] = 1;
		}
		earlier[command->kind]++;
	}

	return count;
}

static void run_job(struct fixture *f)
{
	const struct agx_command *next = f->job;
	unsigned int left = make_job(f), batches = 0, fewest;

	/* No job has more items than two batches can take. */
	f->init_tvb |= agx_random_chance(&f->rnd, 20);
	fewest = fits_whole((struct agx_g16_order){}, next, left, f->init_tvb) ? 1 : 2;

	while (left) {
		unsigned int count = agx_g16_order_batch(&f->order, next, left, f->init_tvb);
		bool fits = fits_whole(f->order, next, left, f->init_tvb);

		KUNIT_ASSERT_LE(f->test, count, left);
		KUNIT_ASSERT_EQ(f->test, count == left, fits);
		KUNIT_ASSERT_TRUE(f->test, count || !lanes_are_empty(f));

		batches += !!count;
		f->waits += !count;
		for (left -= count; count; count--)
			publish(f, next++);
		retire(f, agx_random_below(&f->rnd, 24));
	}

	KUNIT_ASSERT_EQ(f->test, batches, fewest);
	f->splits += batches > 1;
}

static void random_jobs_are_ordered_and_fit(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, f);
	f->test = test;
	f->workload = test->param_value;
	prandom_seed_state(&f->rnd, f->workload - workloads);

	for (unsigned int i = 0; i < JOBS; i++)
		run_job(f);

	/* Otherwise the run has not tested what matters. */
	KUNIT_EXPECT_GT(test, f->waits, 100);
	KUNIT_EXPECT_EQ(test, f->splits > 10, f->workload->overflows);
}

static struct kunit_case agx_g16_order_cases[] = {
	KUNIT_CASE_PARAM(random_jobs_are_ordered_and_fit, workload_gen_params),
	{}
};

static struct kunit_suite agx_g16_order_suite = {
	.name = "agx_g16_order",
	.test_cases = agx_g16_order_cases,
};

kunit_test_suite(agx_g16_order_suite);
