// SPDX-License-Identifier: GPL-2.0-only

/* The M4's device-tree contract: what is read from a good node, and how a bad one is refused. */

#include <kunit/test.h>

#include "fw/agx_props.c"
#include "fw/g16/agx_g16_platform.c"
#include "fw/g16/agx_g16_tuning.c"

#include "fw/g16/agx_g16_initdata.h"
#include "kunit/agx_test_node.h"
#include "kunit/agx_vector.h"

#define BUILD		"apple,firmware-build"
#define PRIVATE_VM	"apple,rtkit-private-vm-region"
#define PERIOD_TICKS	"apple,sgx-gpu-pwr-sample-period-aic-clks"
#define PERIOD_MS	"apple,sgx-gpu-power-sample-period"
#define IRQ		"apple,sgx-meta-sw-interrupt"
#define BUILD_HEX	"6d426f6f742d31383030302e3136312e3130"

static struct agx_props *good_node(struct kunit *test, const char *board)
{
	struct agx_props *props = agx_test_node(test, board);

	agx_test_node_set(props, BUILD, BUILD_HEX "00");
	agx_test_node_set(props, PRIVATE_VM, "fffffc00000000000000002000000000");
	return props;
}

static const struct agx_g16_inputs *parse_good(struct kunit *test, struct agx_props *props)
{
	struct agx_g16_inputs *in = agx_alloc_dirty(test, sizeof(*in));
	int err = agx_g16_check_firmware(props) ?: agx_test_node_parse(props, in);

	KUNIT_ASSERT_EQ_MSG(test, err, 0, "%s", props->why);
	return in;
}

static void reads_the_mac_mini(struct kunit *test)
{
	const struct agx_g16_inputs *in = parse_good(test, good_node(test, "j773g"));

	KUNIT_EXPECT_EQ(test, in->platform.state_count, 11);
	KUNIT_EXPECT_EQ(test, in->platform.states[10].high_mhz, 1578);
	KUNIT_EXPECT_EQ(test, in->platform.max_power_mw, 37237);
	KUNIT_EXPECT_EQ(test, in->platform.core_mask, 0x3ff);
	KUNIT_EXPECT_EQ(test, in->platform.irq_page, 0x381014000);
	KUNIT_EXPECT_EQ(test, in->platform.period_ticks, 200000);
	KUNIT_EXPECT_EQ(test, in->tuning.perf.base_state, 3);
}

static void reads_the_shorter_table_of_the_air(struct kunit *test)
{
	const struct agx_g16_inputs *in = parse_good(test, good_node(test, "j713"));

	KUNIT_EXPECT_EQ(test, in->platform.state_count, 10);
	KUNIT_EXPECT_EQ(test, in->platform.states[9].high_mhz, 1470);
	KUNIT_EXPECT_EQ(test, in->platform.states[10].high_mhz, 0);
}

static void prefers_the_newer_of_two_forms(struct kunit *test)
{
	struct agx_props *props = good_node(test, "synthetic");
	const struct agx_g16_inputs *in;

	agx_test_node_set(props, "apple,m4-max-power-mw", "00002710");
	agx_test_node_set(props, PERIOD_TICKS, "00ee0200");
	agx_test_node_set(props, PERIOD_MS, "ff");
	agx_test_node_set(props, TUNABLE("avg-power-ki-only"), "0000fa42");
	agx_test_node_set(props, TUNABLE("avg-power-input-filter-tc"), "07000000");
	in = parse_good(test, props);

	KUNIT_EXPECT_EQ(test, in->platform.max_power_mw, 10000);
	KUNIT_EXPECT_EQ(test, agx_g16_period_ms(&in->platform), 8);
	/* 125 a second, for 8 ms. */
	KUNIT_EXPECT_EQ(test, in->tuning.average.gains.ki, agx_f32_from_int(1));
	KUNIT_EXPECT_EQ(test, in->tuning.average.gains.length, 305 / 8);
}

static void takes_the_average_length_in_periods(struct kunit *test)
{
	struct agx_props *props = good_node(test, "j773g");
	const struct agx_g16_inputs *in;

	agx_test_node_set(props, TUNABLE("avg-power-input-filter-tc"), "07000000");
	in = parse_good(test, props);

	KUNIT_EXPECT_EQ(test, in->tuning.average.gains.length, 7);
	KUNIT_EXPECT_EQ(test, in->tuning.average.length_ms, 56);
}

static void takes_a_sensor_mask_of_either_width(struct kunit *test)
{
	struct agx_props *props = good_node(test, "j713");

	agx_test_node_set(props, "apple,m4-sensor-mask", "00001234");
	KUNIT_EXPECT_EQ(test, parse_good(test, props)->platform.sensor_mask, 0x1234);
	agx_test_node_set(props, "apple,m4-sensor-mask", "0000000100000002");
	KUNIT_EXPECT_EQ(test, parse_good(test, props)->platform.sensor_mask, 0x100000002);
}

/* One property of the synthetic board, which has six states and a period of 6 ms, is changed. */
static const struct refusal {
	const char *property;
	const char *hex;
	const char *message;
} refusals[] = {
	{ BUILD, NULL, "is missing; supported: mBoot-18000.161.10" },
	{ BUILD, "69426f6f742d310a00", "is \"iBoot-1\\n\"; supported: mBoot-18000.161.10" },
	{ BUILD, BUILD_HEX "3100", "is \"mBoot-18000.161.101\"" },
	{ BUILD, "6d426f", "is \"mBo\"" },
	{ PRIVATE_VM, NULL, "is missing" },
	{ PRIVATE_VM, "fffffc00000000000000001000000000", "is 0xfffffc0000000000+0x1000000000" },
	{ "apple,chip-revision", NULL, "is missing" },
	{ "apple,chip-revision", "", "has 0 bytes; supported: 4" },
	{ "apple,m4-core-mask", "00000000", "is 0; supported: 1 to 1023" },
	{ "apple,m4-core-mask", "00000400", "is 1024" },
	{ "apple,m4-sensor-mask", "6b79", "has 2 bytes; supported: 4 or 8" },
	{ "apple,m4-freq-a", NULL, "is missing" },
	{ "apple,m4-freq-a", "00000000", "has 1 states; supported: 2 to 16" },
	{ "apple,m4-freq-a", BUILD_HEX BUILD_HEX BUILD_HEX BUILD_HEX, "has 18 states" },
	{ "apple,m4-freq-a", "000000000000000100", "has 9 bytes; supported: 8" },
	{ "apple,m4-freq-a", "0000000100000002", "has 1 for state 0" },
	{ "apple,m4-freq-b", "000000000000000100000002000000020000000300000004",
	  "has 2 for state 3" },
	{ "apple,m4-relative-b", "0000000000000064", "has 8 bytes; supported: 24" },
	{ "apple,m4-core-voltage", NULL, "is missing" },
	{ "apple,m4-max-power-mw", "00000000", "is 0; supported: 1 to 80000" },
	{ "apple,m4-max-power-mw", "00013881", "is 80001" },
	{ "apple,m4-power-mw", "00000000", "has 4 bytes; supported: 24" },
	{ "apple,m4-power-mw", "000000000000000200000002000000010000000300000064",
	  "has 1 for state 3" },
	{ PERIOD_MS, NULL, "is missing" },
	{ PERIOD_MS, "00000000", "is 0; supported: 1 to" },
	{ PERIOD_MS, "00000001", "is 16777216" },
	{ PERIOD_TICKS, "bf5d0000", "is 23999; supported: 24000 to" },
	{ IRQ, NULL, "is missing" },
	{ IRQ, "4840018103000000", "has 8 bytes; supported: 20 or 40" },
	{ IRQ, "ff3f000000000000000000000000000000000000", "names address 0x3fff" },
	{ IRQ, "0000000000040000000000000000000000000000", "names address 0x40000000000" },
	{ "apple,sgx-active-mcc-bit-vector", "00000000", "is 0" },
	{ TUNABLE("se-reset-criteria"), "320000", "has 3 bytes; supported: 4" },
	{ TUNABLE("pwr-min-duty-cycle"), "f5010000", "is 501; supported: 0 to 500" },
	{ TUNABLE("avg-power-min-duty-cycle"), "f5010000", "is 501" },
	{ TUNABLE("pwr-integral-min-clamp"), "c0460000", "is 18112; supported: 0 to 18111" },
	{ TUNABLE("pwr-filter-time-constant"), "00000000", "is 0" },
	{ TUNABLE("ppm-filter-time-constant-ms"), "05000000", "is 5; supported: 6 to" },
	{ TUNABLE("avg-power-filter-tc-ms"), "05000000", "is 5" },
	{ TUNABLE("se-filter-time-constant"), "83740000", "is 29827; supported: 1 to 29826" },
	{ TUNABLE("perf-base-pstate"), "00000000", "is 0; supported: 1 to 5" },
	{ TUNABLE("perf-base-pstate"), "06000000", "is 6" },
	{ TUNABLE("perf-tgt-utilization"), "65000000", "is 101" },
	{ TUNABLE("perf-dz"), "59000000", "is 89; supported: 0 to 88" },
	{ TUNABLE("perf-boost-min-util"), "65000000", "is 101" },
	{ TUNABLE("perf-integral-min-clamp"), "60000000", "is 96" },
	{ TUNABLE("fast-die0-release-temp"), "1d000000", "is 29; supported: 30 to 109" },
	{ TUNABLE("fast-die0-release-temp"), "6e000000", "is 110" },
	{ TUNABLE("fast-die0-prop-tgt-delta"), "ffffffff", "is 4294967295" },
	{ TUNABLE("ppm-kp"), "0000807f", "gives float 0x7f800000" },
	{ TUNABLE("se-ki"), "0000c07f", "gives float 0x7fc00000" },
};

KUNIT_ARRAY_PARAM_DESC(refusal, refusals, property);

static void refuses_a_bad_property(struct kunit *test)
{
	const struct refusal *refusal = test->param_value;
	struct agx_g16_inputs *in = agx_alloc_dirty(test, sizeof(*in));
	struct agx_props *props = good_node(test, "synthetic");
	int expected = strcmp(refusal->property, BUILD) ? -EINVAL : -ENODEV;

	agx_test_node_set(props, refusal->property, refusal->hex);
	KUNIT_EXPECT_EQ(test, agx_g16_check_firmware(props) ?: agx_test_node_parse(props, in),
			expected);

	KUNIT_EXPECT_TRUE_MSG(test, str_has_prefix(props->why, refusal->property), "%s",
			      props->why);
	KUNIT_EXPECT_NOT_NULL_MSG(test, strstr(props->why, refusal->message), "%s", props->why);
}

static void reports_only_the_first_refusal(struct kunit *test)
{
	struct agx_props *props = good_node(test, "j773g");

	agx_test_node_set(props, BUILD, NULL);
	agx_test_node_set(props, PRIVATE_VM, NULL);
	KUNIT_EXPECT_EQ(test, agx_g16_check_firmware(props), -ENODEV);
	KUNIT_EXPECT_TRUE(test, str_has_prefix(props->why, BUILD));
}

static struct kunit_case agx_g16_platform_cases[] = {
	KUNIT_CASE(reads_the_mac_mini),
	KUNIT_CASE(reads_the_shorter_table_of_the_air),
	KUNIT_CASE(prefers_the_newer_of_two_forms),
	KUNIT_CASE(takes_the_average_length_in_periods),
	KUNIT_CASE(takes_a_sensor_mask_of_either_width),
	KUNIT_CASE_PARAM(refuses_a_bad_property, refusal_gen_params),
	KUNIT_CASE(reports_only_the_first_refusal),
	{}
};

static struct kunit_suite agx_g16_platform_suite = {
	.name = "agx_g16_platform",
	.test_cases = agx_g16_platform_cases,
};

kunit_test_suite(agx_g16_platform_suite);
