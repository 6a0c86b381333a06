// SPDX-License-Identifier: GPL-2.0-only

/* TVB sizes, with the geometries of the M4 and the A18 Pro. */

#include <kunit/test.h>

#include "tvb/agx_tvb_policy.c"

#define INITIAL	11
#define HIGHEST	2193

static const struct agx_tvb_geometry m4 = {
	.block_size = SZ_128K,
	.initial_blocks = INITIAL,
	.max_blocks = HIGHEST,
	.tiles_per_block = 128,
	.block_multiple = 8,
};

static void ceiling_is_one_that_the_chip_can_have(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, agx_tvb_ceiling(&m4, 0), INITIAL);
	KUNIT_EXPECT_EQ(test, agx_tvb_ceiling(&m4, 100), 100);
	KUNIT_EXPECT_EQ(test, agx_tvb_ceiling(&m4, U32_MAX), HIGHEST);
}

static const struct frame {
	const char *name;
	u32 width;
	u32 height;
	u32 ceiling;
	u32 blocks;
} frames[] = {
	{ "one pixel", 1, 1, HIGHEST, INITIAL },
	{ "1080p", 1920, 1080, HIGHEST, 16 },
	{ "2160p", 3840, 2160, HIGHEST, 64 },
	{ "exactly 2048 tiles", 2048, 1024, HIGHEST, 16 },
	{ "one column more", 2049, 1024, HIGHEST, 24 },
	{ "one row more", 2048, 1025, HIGHEST, 24 },
	{ "the largest", 16384, 16384, HIGHEST, 2048 },
	{ "above the ceiling", 3840, 2160, 20, 20 },
	{ "at the lowest ceiling", 16384, 16384, INITIAL, INITIAL },
};

KUNIT_ARRAY_PARAM_DESC(frame, frames, name);

static void minimum_follows_the_frame(struct kunit *test)
{
	const struct frame *frame = test->param_value;
	u32 minimum = agx_tvb_frame_minimum(&m4, frame->width, frame->height, frame->ceiling);

	KUNIT_EXPECT_EQ(test, minimum, frame->blocks);
}

static void growth_triples_and_then_steps(struct kunit *test)
{
	static const u32 sizes[] = {
		INITIAL, 33, 99, 297, 553, 809, 1065, 1321, 1577, 1833, 2089, HIGHEST, HIGHEST,
	};

	for (unsigned int i = 1; i < ARRAY_SIZE(sizes); i++)
		KUNIT_EXPECT_EQ(test, agx_tvb_growth_target(&m4, sizes[i - 1], HIGHEST), sizes[i]);
}

static void reserve_doubles_a_small_tvb_and_is_bounded(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, agx_tvb_reserve_target(&m4, INITIAL, HIGHEST), 2 * INITIAL);
	KUNIT_EXPECT_EQ(test, agx_tvb_reserve_target(&m4, 1000, HIGHEST), 1064);
}

static void targets_advance_up_to_the_ceiling(struct kunit *test)
{
	static const u32 ceilings[] = { INITIAL, INITIAL + 1, 300, HIGHEST };

	for (const u32 *ceiling = ceilings; ceiling < ceilings + ARRAY_SIZE(ceilings); ceiling++) {
		for (u32 blocks = INITIAL; blocks <= HIGHEST; blocks++) {
			u32 growth = agx_tvb_growth_target(&m4, blocks, *ceiling);
			u32 reserve = agx_tvb_reserve_target(&m4, blocks, *ceiling);

			KUNIT_ASSERT_LE(test, max(growth, reserve), *ceiling);
			KUNIT_ASSERT_GE(test, min(growth, reserve), min(blocks + 1, *ceiling));
		}
	}
}

static void fixed_step_is_granted_whole_or_not_at_all(struct kunit *test)
{
	const struct agx_tvb_geometry a18 = { .initial_blocks = 8, .max_blocks = 328, .step = 10 };

	KUNIT_EXPECT_EQ(test, agx_tvb_ceiling(&a18, 17), 8);
	KUNIT_EXPECT_EQ(test, agx_tvb_ceiling(&a18, 18), 18);
	KUNIT_EXPECT_EQ(test, agx_tvb_ceiling(&a18, HIGHEST), 328);
	KUNIT_EXPECT_EQ(test, agx_tvb_growth_target(&a18, 98, 328), 108);
	KUNIT_EXPECT_EQ(test, agx_tvb_reserve_target(&a18, 8, 328), 18);
	KUNIT_EXPECT_EQ(test, agx_tvb_grant(&a18, 18, 27), 18);
	KUNIT_EXPECT_EQ(test, agx_tvb_grant(&a18, 18, 50), 28);
	KUNIT_EXPECT_EQ(test, agx_tvb_grant(&m4, 18, 27), 27);
}

static void budget_scales_with_ram(struct kunit *test)
{
	const u64 ram = 16ULL * SZ_1G;

	KUNIT_EXPECT_EQ(test, agx_tvb_budget(&m4, 0, ram), 16384);
	KUNIT_EXPECT_EQ(test, agx_tvb_budget(&m4, 0, ram / 2), 8192);
	KUNIT_EXPECT_EQ(test, agx_tvb_budget(&m4, 1, ram), 8);
	KUNIT_EXPECT_EQ(test, agx_tvb_budget(&m4, 4096, ram), 32768);
	KUNIT_EXPECT_EQ(test, agx_tvb_budget(&m4, U32_MAX, ram), 131072);
}

static struct kunit_case agx_tvb_policy_cases[] = {
	KUNIT_CASE(ceiling_is_one_that_the_chip_can_have),
	KUNIT_CASE_PARAM(minimum_follows_the_frame, frame_gen_params),
	KUNIT_CASE(growth_triples_and_then_steps),
	KUNIT_CASE(reserve_doubles_a_small_tvb_and_is_bounded),
	KUNIT_CASE(targets_advance_up_to_the_ceiling),
	KUNIT_CASE(fixed_step_is_granted_whole_or_not_at_all),
	KUNIT_CASE(budget_scales_with_ram),
	{}
};

static struct kunit_suite agx_tvb_policy_suite = {
	.name = "agx_tvb_policy",
	.test_cases = agx_tvb_policy_cases,
};

kunit_test_suite(agx_tvb_policy_suite);
