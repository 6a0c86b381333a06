// SPDX-License-Identifier: GPL-2.0-only

/* The A18 Pro's device-tree contract: what is read of a good node, and how a bad one is refused. */

#include <linux/hex.h>

#include "fw/g17/agx_g17_platform.c"

#include "kunit/agx_test_node.h"
#include "kunit/agx_vector.h"

#define CORE_RAIL	"apple,sgx-perf-states"
#define SRAM_RAIL	"apple,sgx-perf-states-sram"

static int parse(struct agx_props *props, struct agx_g17_platform *platform)
{
	return agx_g17_platform_parse(platform, props, &agx_g17_a18_pro);
}

static void reads_the_macbook_neo(struct kunit *test)
{
	static const u32 core[] = { 125, 595, 615, 635, 685, 730, 780, 815, 865, 885, 955 };
	static const u32 sram[] = { 765, 765, 765, 765, 765, 765, 780, 815, 865, 885, 955 };
	struct agx_props *props = agx_test_node(test, "j700");
	struct agx_g17_platform platform;

	KUNIT_ASSERT_EQ_MSG(test, parse(props, &platform), 0, "%s", props->why);
	KUNIT_EXPECT_MEMEQ(test, platform.core_mv, core, sizeof(core));
	KUNIT_EXPECT_MEMEQ(test, platform.sram_mv, sram, sizeof(sram));
	KUNIT_EXPECT_EQ(test, agx_g17_max_mhz(platform.chip), 1470);
}

/* A property is replaced with @hex, or removed; or with @at, only that word is. */
static const struct refusal {
	const char *name;
	const char *hex;
	unsigned int at;
	int error;
	const char *why;
} refusals[] = {
	{ "apple,neo-boot-abi", "00000002", 0, -ENODEV, "apple,neo-boot-abi is 2; supported: 1" },
	{ "apple,neo-boot-abi", NULL, 0, -EINVAL,
	  "apple,neo-boot-abi is missing; a supported boot loader provides it" },
	{ "apple,firmware-build", "6d426f6f742d31383030302e3136312e313000", 0, -ENODEV,
	  "apple,firmware-build is \"mBoot-18000.161.10\"; supported: mBoot-18000.161.9 (macOS 26.6.2)"
	},
	{ "apple,firmware-build", NULL, 0, -ENODEV,
	  "apple,firmware-build is missing; supported: mBoot-18000.161.9" },
	{ "apple,rtkit-private-vm-region", "fffffc00000000000000001000000000", 0, -EINVAL,
	  "apple,rtkit-private-vm-region is 0xfffffc0000000000+0x1000000000; supported: 0xfffffc0000000000+0x2000000000"
	},
	{ "apple,sgx-perf-state-count", "0f000000", 0, -EINVAL,
	  "apple,sgx-perf-state-count is 15; supported: 16" },
	{ "apple,sgx-perf-state-table-count", "02000000", 0, -EINVAL,
	  "apple,sgx-perf-state-table-count is 2; supported: 1" },
	{ "apple,sgx-gpu-power-sample-period", "08000000", 0, -EINVAL,
	  "apple,sgx-gpu-power-sample-period is 8; supported: 16" },
	{ "apple,sgx-gpu-power-sample-period", "10", 0, -EINVAL,
	  "apple,sgx-gpu-power-sample-period has 1 bytes; supported: 4" },
	{ CORE_RAIL, "000000007d000000", 0, -EINVAL, CORE_RAIL " has 8 bytes; supported: 128" },
	{ SRAM_RAIL, NULL, 0, -EINVAL,
	  SRAM_RAIL " is missing; a supported boot loader provides it" },
	{ CORE_RAIL, "002f6859", 30, -EINVAL,
	  CORE_RAIL " has 1500000000 Hz in row 15; supported: 1470000000" },
	{ SRAM_RAIL, "00000000", 12, -EINVAL,
	  SRAM_RAIL " has 0 Hz in row 6; supported: 952000000" },
	{ CORE_RAIL, "00000000", 3, -EINVAL, CORE_RAIL " has 0 mV in row 1; supported: 1 to 2000" },
	{ SRAM_RAIL, "d1070000", 31, -EINVAL,
	  SRAM_RAIL " has 2001 mV in row 15; supported: 1 to 2000" },
};

KUNIT_ARRAY_PARAM_DESC(refusal, refusals, why);

static void refuses_with_one_message(struct kunit *test)
{
	const struct refusal *refusal = test->param_value;
	struct agx_props *props = agx_test_node(test, "j700");
	struct agx_g17_platform platform;

	if (refusal->at) {
		int length;
		u8 *value = (u8 *)agx_props_need(props, refusal->name, &length);

		KUNIT_ASSERT_EQ(test, hex2bin(value + 4 * refusal->at, refusal->hex, 4), 0);
	} else {
		agx_test_node_set(props, refusal->name, refusal->hex);
	}

	KUNIT_EXPECT_EQ(test, parse(props, &platform), refusal->error);
	KUNIT_EXPECT_STREQ(test, props->why, refusal->why);
}

static const char *region_refusal(struct kunit *test, enum agx_g17_region region, u64 base,
				  u64 size)
{
	struct agx_props *props = agx_test_node(test, "j700");

	return agx_g17_check_region(props, region, base, size) ? props->why : "";
}

static void regions_agree_with_the_copies_that_exist(struct kunit *test)
{
	const enum agx_g17_region tables = AGX_G17_REGION_PAGETABLES;

	KUNIT_EXPECT_STREQ(test, region_refusal(test, tables, 0x101fff38000, 0x80000), "");
	KUNIT_EXPECT_STREQ(test, region_refusal(test, AGX_G17_REGION_L2, 0x4000, 0x4000), "");
	KUNIT_EXPECT_STREQ(test, region_refusal(test, tables, 0x101fff38000, 0x40000),
			   "memory region \"pagetables\" has 0x40000 bytes; supported: 0x80000 or more");
	KUNIT_EXPECT_STREQ(test, region_refusal(test, tables, 0x101fff38000, 0x84000),
			   "apple,sgx-gfx-shared-region-size is 0x80000; supported: 0x84000, as in memory region \"pagetables\"");
	KUNIT_EXPECT_STREQ(test, region_refusal(test, tables, 0x100fff38000, 0x80000),
			   "apple,sgx-gfx-shared-region-base is 0x101fff38000; supported: 0x100fff38000, as in memory region \"pagetables\"");
}

static struct kunit_case platform_cases[] = {
	KUNIT_CASE(reads_the_macbook_neo),
	KUNIT_CASE_PARAM(refuses_with_one_message, refusal_gen_params),
	KUNIT_CASE(regions_agree_with_the_copies_that_exist),
	{}
};

static struct kunit_suite platform_suite = {
	.name = "agx_g17_platform",
	.test_cases = platform_cases,
};

kunit_test_suite(platform_suite);
