// SPDX-License-Identifier: GPL-2.0-only

/* The expected bit patterns are those of a floating-point unit, but for subnormals. */

#include <kunit/test.h>
#include <linux/prandom.h>

#include "fw/agx_f32.c"

#define ONE		0x3f800000
#define HALF		0x3f000000
#define TWO		0x40000000
#define LARGEST		0x7f7fffff
#define SMALLEST	0x00800000
#define INFINITY	0x7f800000

static void converts_integers(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, agx_f32_from_int(0), 0);
	KUNIT_EXPECT_EQ(test, agx_f32_from_int(1), ONE);
	KUNIT_EXPECT_EQ(test, agx_f32_from_int(-50), 0xc2480000);
	KUNIT_EXPECT_EQ(test, agx_f32_from_int(65536), 0x47800000);
	KUNIT_EXPECT_EQ(test, agx_f32_from_int(0xffffff), 0x4b7fffff);
}

static void rounds_ties_to_even(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, agx_f32_from_int(0x1000001), 0x4b800000);
	KUNIT_EXPECT_EQ(test, agx_f32_from_int(0x1000003), 0x4b800002);
	KUNIT_EXPECT_EQ(test, agx_f32_from_int(0x2000003), 0x4c000001);
	/* Rounding up carries into the exponent. */
	KUNIT_EXPECT_EQ(test, agx_f32_from_int(U32_MAX), 0x4f800000);
}

static void gives_decimal_constants(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, agx_f32_ratio(1, 10), 0x3dcccccd);
	KUNIT_EXPECT_EQ(test, agx_f32_ratio(7, 10), 0x3f333333);
	KUNIT_EXPECT_EQ(test, agx_f32_ratio(102, 100), 0x3f828f5c);
	KUNIT_EXPECT_EQ(test, agx_f32_ratio(7975, 10000), 0x3f4c28f6);
	KUNIT_EXPECT_EQ(test, agx_f32_ratio(-100, 65536), 0xbac80000);
}

static void rounds_after_every_operation(struct kunit *test)
{
	u32 seconds = agx_f32_div(agx_f32_ratio(200000, 24000), agx_f32_from_int(1000));

	KUNIT_EXPECT_EQ(test, agx_f32_mul(agx_f32_from_int(200), seconds), 0x3fd55554);
	KUNIT_EXPECT_EQ(test, agx_f32_ratio(5, 3), 0x3fd55555);
}

static void handles_the_ends_of_the_range(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, agx_f32_mul(LARGEST, ONE), LARGEST);
	KUNIT_EXPECT_EQ(test, agx_f32_mul(LARGEST, TWO), INFINITY);
	KUNIT_EXPECT_EQ(test, agx_f32_div(AGX_F32_SIGN | ONE, 0), AGX_F32_SIGN | INFINITY);
	KUNIT_EXPECT_EQ(test, agx_f32_mul(SMALLEST, ONE), SMALLEST);
	KUNIT_EXPECT_EQ(test, agx_f32_mul(SMALLEST, HALF), 0);
	KUNIT_EXPECT_EQ(test, agx_f32_mul(SMALLEST - 1, LARGEST), 0);
	KUNIT_EXPECT_EQ(test, agx_f32_mul(0, AGX_F32_SIGN | TWO), AGX_F32_SIGN);
	KUNIT_EXPECT_TRUE(test, agx_f32_is_finite(LARGEST));
	KUNIT_EXPECT_FALSE(test, agx_f32_is_finite(INFINITY));
	KUNIT_EXPECT_FALSE(test, agx_f32_is_finite(INFINITY + 1));
}

/* A product below 2^24 is exact, so dividing it again must give the other factor. */
static void division_undoes_exact_products(struct kunit *test)
{
	struct rnd_state random;

	prandom_seed_state(&random, 1);
	for (int i = 0; i < 2000; i++) {
		s64 a = (s64)(prandom_u32_state(&random) % 8191) - 4095;
		s64 b = prandom_u32_state(&random) % 4095 + 1;
		u32 product = agx_f32_mul(agx_f32_from_int(a), agx_f32_from_int(b));

		KUNIT_ASSERT_EQ(test, product, agx_f32_from_int(a * b));
		KUNIT_ASSERT_EQ(test, agx_f32_div(product, agx_f32_from_int(b)),
				agx_f32_from_int(a));
	}
}

static struct kunit_case agx_f32_cases[] = {
	KUNIT_CASE(converts_integers),
	KUNIT_CASE(rounds_ties_to_even),
	KUNIT_CASE(gives_decimal_constants),
	KUNIT_CASE(rounds_after_every_operation),
	KUNIT_CASE(handles_the_ends_of_the_range),
	KUNIT_CASE(division_undoes_exact_products),
	{}
};

static struct kunit_suite agx_f32_suite = {
	.name = "agx_f32",
	.test_cases = agx_f32_cases,
};

kunit_test_suite(agx_f32_suite);
