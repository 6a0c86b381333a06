// SPDX-License-Identifier: GPL-2.0-only

/*
 * The operands of the TLB instructions. A wrong one invalidates some other page, and nothing
 * reports that.
 */

#include <kunit/test.h>

#include "mmu/agx_tlb.h"

static void context_is_the_asid(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, agx_tlbi_context(0), 0);
	KUNIT_EXPECT_EQ(test, agx_tlbi_context(1), 0x0001000000000000ULL);
	KUNIT_EXPECT_EQ(test, agx_tlbi_context(63), 0x003f000000000000ULL);
}

static void page_counts_4k_units(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, agx_tlbi_page(0x4000), 0x4);
	KUNIT_EXPECT_EQ(test, agx_tlbi_page(0x7fff), 0x4);
	KUNIT_EXPECT_EQ(test, agx_tlbi_page(0x10000008000ULL), 0x10000008);
	KUNIT_EXPECT_EQ(test, agx_tlbi_page(0x3ffffffc000ULL), 0x3ffffffc);
}

/* The sign extension must not spill into the level hint, bits 47:44, or into the ASID. */
static void firmware_page_keeps_44_bits(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, agx_tlbi_page(0xfffffc2000000000ULL), 0x0fffc2000000ULL);
	KUNIT_EXPECT_EQ(test, agx_tlbi_page(0xfffffc2181404000ULL), 0x0fffc2181404ULL);
}

static struct kunit_case agx_tlb_cases[] = {
	KUNIT_CASE(context_is_the_asid),
	KUNIT_CASE(page_counts_4k_units),
	KUNIT_CASE(firmware_page_keeps_44_bits),
	{}
};

static struct kunit_suite agx_tlb_suite = {
	.name = "agx_tlb",
	.test_cases = agx_tlb_cases,
};

kunit_test_suite(agx_tlb_suite);
