/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_ABI_POWER_H
#define AGX_G16_ABI_POWER_H

/**
 * DOC: The M4 firmware's power block and policy object
 *
 * Performance states are counted in hundredths, temperatures in hundredths of a
 * degree Celsius, power in milliwatts and ticks at 24 MHz. Fields whose name ends
 * in _f hold a float. The firmware writes to the power block as it runs.
 */

#include "fw/agx_abi.h"
#include "fw/g16/agx_g16_platform.h"

/*
 * A PI controller with one or two first-order filters, whose output is a
 * performance state. That nine of them share this layout is inferred from the
 * spacing of their fields.
 */
struct agx_g16_controller {
	__le32 length_x4;	/* four times the filter length in three; a constant in others */
	__le32 unk_04;		/* 1 in those with two filters */
	__le32 drop_threshold;
	__le32 keep_f[2];	/* weight of a filter's old value */
	__le32 take_f[2];	/* weight of its new sample */
	__le32 ki_f[2];
	__le32 integral_min_f;
	__le32 integral_max_f;
	__le32 kp_f[2];
	__le32 slope_f;
	__le32 output_min;
	__le32 output_max;
	__le32 output_start;
	__le32 target_delta;
	__le32 target_f;
	__le32 target;
	AGX_DECLARE_PAD(0x50, 0x54);
	__le32 dead_zone;
	__le32 length_ms[2];
	__le64 length_ticks[2];
	AGX_DECLARE_PAD(0x70, 0x74);
	__le32 unk_74_f;
	AGX_DECLARE_PAD(0x78, 0x80);
	__le32 output;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_controller, 0x84);
AGX_ASSERT_OFFSETS(struct agx_g16_controller, keep_f, 0x0c, ki_f, 0x1c, kp_f, 0x2c,
		   output_min, 0x38, target, 0x4c);
AGX_ASSERT_OFFSETS(struct agx_g16_controller, dead_zone, 0x54, length_ticks, 0x60,
		   unk_74_f, 0x74, output, 0x80);

struct agx_g16_state_prefix {
	__le32 unk_0;
	__le32 unk_4_f;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_state_prefix, 0x08);

struct agx_g16_state_range {
	__le32 actual;		/* a whole state, as is the next */
	__le32 target;
	AGX_DECLARE_PAD(0x08, 0x14);
	__le32 base;
	__le32 unk_18;
	__le32 max;
	AGX_DECLARE_PAD(0x20, 0x24);
	__le32 min;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_state_range, 0x28);
AGX_ASSERT_OFFSETS(struct agx_g16_state_range, base, 0x14, min, 0x24);

/* A controller of unknown purpose, with a layout of its own. */
struct agx_g16_controller_x {
	__le32 integral_max_f;
	__le32 output_min_f;
	__le32 output_max_f;
	__le32 top_mhz;
	AGX_DECLARE_PAD(0x10, 0x20);
	__le32 output_min;
	AGX_DECLARE_PAD(0x24, 0x28);
	__le32 unk_28_f;
	__le32 output_max;
	AGX_DECLARE_PAD(0x30, 0x34);
	__le32 keep_f;
	__le32 take_f;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_controller_x, 0x3c);
AGX_ASSERT_OFFSETS(struct agx_g16_controller_x, output_min, 0x20, unk_28_f, 0x28, keep_f, 0x34);

/* The offsets in this structure count from the start of the bundle, which contains it. */
struct agx_g16_power {
	AGX_DECLARE_PAD(0x5380, 0x5384);
	__le32 period_ticks[2];
	AGX_DECLARE_PAD(0x538c, 0x5390);
	struct agx_g16_state_prefix prefix_a;
	AGX_DECLARE_PAD(0x5398, 0x53ac);
	struct agx_g16_state_range range_a;
	AGX_DECLARE_PAD(0x53d4, 0x53e0);
	struct agx_g16_state_prefix prefix_b;
	AGX_DECLARE_PAD(0x53e8, 0x53ec);
	struct agx_g16_state_range range_b;
	AGX_DECLARE_PAD(0x5414, 0x5440);
	__le32 sram_factor_f[AGX_G16_MAX_STATES];
	AGX_DECLARE_PAD(0x5480, 0x5d38);

	struct agx_g16_controller limiter;
	AGX_DECLARE_PAD(0x5dbc, 0x5df0);
	struct agx_g16_controller peak;
	AGX_DECLARE_PAD(0x5e74, 0x5ea8);

	__le32 perf_target;
	AGX_DECLARE_PAD(0x5eac, 0x5eb0);
	__le32 perf_boost_threshold;
	__le32 perf_boost_step;
	__le32 perf_reset_iterations;
	AGX_DECLARE_PAD(0x5ebc, 0x5ec0);
	struct agx_g16_controller perf;
	AGX_DECLARE_PAD(0x5f44, 0x6f6f);

	__le16 unk_6f6f[512];
	AGX_DECLARE_PAD(0x736f, 0x7570);
	struct agx_g16_controller_x x;
	AGX_DECLARE_PAD(0x75ac, 0x75e8);

	__le64 die_sensors;
	__le32 die_release;
	AGX_DECLARE_PAD(0x75f4, 0x75f8);
	struct agx_g16_controller die;
	AGX_DECLARE_PAD(0x767c, 0x7898);

	u8 turbo_configured;
	u8 turbo_input_is_1;
	AGX_DECLARE_PAD(0x789a, 0x7a9e);
	struct agx_g16_controller turbo;
	AGX_DECLARE_PAD(0x7b22, 0x7b3a);
	__le32 turbo_length;
	AGX_DECLARE_PAD(0x7b3e, 0x7b52);
	__le32 turbo_threshold;
	__le32 unk_7b56_f;
	__le32 unk_7b5a_f;
	AGX_DECLARE_PAD(0x7b5e, 0x7bf0);
	__le32 unk_7bf0;
	AGX_DECLARE_PAD(0x7bf4, 0x7c48);

	__le32 average_targets[3];
	AGX_DECLARE_PAD(0x7c54, 0x7c5c);
	__le32 average_target_keep_f;
	__le32 average_target_take_f;
	__le32 average_target_length_x4;
	__le32 average_target_length_ms;
	__le64 average_target_length_ticks;
	AGX_DECLARE_PAD(0x7c74, 0x7d3c);
	struct agx_g16_controller average;
	AGX_DECLARE_PAD(0x7dc0, 0x7ecc);

	struct agx_g16_controller se;
	AGX_DECLARE_PAD(0x7f50, 0x7f68);
	__le32 se_period_us;
	__le32 se_periods_in_33_ms;
	__le32 se_inactive_threshold;
	__le32 se_engage_criterion;
	__le32 se_engage_tolerance;
	__le32 se_reset_tolerance;
	__le32 se_reset_criterion;
	AGX_DECLARE_PAD(0x7f84, 0x7f88);

	struct agx_g16_controller y;	/* purpose unknown, like that of the next */
	AGX_DECLARE_PAD(0x800c, 0x81ac);
	struct agx_g16_controller z;
	AGX_DECLARE_PAD(0x8230, 0x8288);

	__le64 overheat_sensors;
	__le32 unk_8290;
	__le32 unk_8294;
	AGX_DECLARE_PAD(0x8298, 0x8ed0);
	__le64 temperature_report;
	__le64 sensor_mask;
	AGX_DECLARE_PAD(0x8ee0, 0xb698);
	__le64 auxiliary_table;
	__le32 first_key;
	AGX_DECLARE_PAD(0xb6a4, 0xb708);
	__le32 keys[4];
	AGX_DECLARE_PAD(0xb718, 0xb754);
	__le32 random_seed;
	AGX_DECLARE_PAD(0xb758, 0xb900);
} __packed;

#define AT(offset) ((offset) - 0x5380)
AGX_ASSERT_SIZE(struct agx_g16_power, AT(0xb900));
AGX_ASSERT_OFFSETS(struct agx_g16_power, period_ticks, AT(0x5384), prefix_a, AT(0x5390),
		   range_a, AT(0x53ac), prefix_b, AT(0x53e0), range_b, AT(0x53ec));
AGX_ASSERT_OFFSETS(struct agx_g16_power, sram_factor_f, AT(0x5440), limiter, AT(0x5d38),
		   peak, AT(0x5df0), perf_target, AT(0x5ea8), perf_boost_threshold, AT(0x5eb0));
AGX_ASSERT_OFFSETS(struct agx_g16_power, perf, AT(0x5ec0), unk_6f6f, AT(0x6f6f), x, AT(0x7570),
		   die_sensors, AT(0x75e8), die, AT(0x75f8));
AGX_ASSERT_OFFSETS(struct agx_g16_power, turbo_configured, AT(0x7898), turbo, AT(0x7a9e),
		   turbo_length, AT(0x7b3a), turbo_threshold, AT(0x7b52), unk_7bf0, AT(0x7bf0));
AGX_ASSERT_OFFSETS(struct agx_g16_power, average_targets, AT(0x7c48),
		   average_target_keep_f, AT(0x7c5c), average, AT(0x7d3c), se, AT(0x7ecc),
		   se_period_us, AT(0x7f68));
AGX_ASSERT_OFFSETS(struct agx_g16_power, y, AT(0x7f88), z, AT(0x81ac),
		   overheat_sensors, AT(0x8288), temperature_report, AT(0x8ed0));
AGX_ASSERT_OFFSETS(struct agx_g16_power, auxiliary_table, AT(0xb698), keys, AT(0xb708),
		   random_seed, AT(0xb754));
#undef AT

/* Repeats parts of the power block. The two must agree. */
struct agx_g16_policy {
	AGX_DECLARE_PAD(0x000, 0x010);
	__le32 average_length;
	__le32 average_ki_f;
	__le32 average_kp_f;
	__le32 average_output_min;
	__le32 unk_020;
	AGX_DECLARE_PAD(0x024, 0x0c8);
	__le32 die_limit;
	__le32 die_release;
	AGX_DECLARE_PAD(0x0d0, 0x0d8);
	__le32 die_kp_f;
	__le32 die_ki_f;
	AGX_DECLARE_PAD(0x0e0, 0x0f0);
	__le32 turbo_target;
	__le32 turbo_length;
	AGX_DECLARE_PAD(0x0f8, 0x108);
	__le32 turbo_kp_f;
	__le32 turbo_ki_f;
	__le32 unk_110;
	AGX_DECLARE_PAD(0x114, 0x128);
	__le32 peak_enabled;
	__le32 peak_target;
	__le32 peak_kp_f;
	__le32 unk_134_f;
	AGX_DECLARE_PAD(0x138, 0x604);
	__le32 z_kp_f;
	__le32 z_ki_f;
	__le32 z_length;
	__le32 z_output_max;
	AGX_DECLARE_PAD(0x614, 0x620);
	__le32 z_output_min;
	AGX_DECLARE_PAD(0x624, 0x680);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_policy, 0x680);
AGX_ASSERT_OFFSETS(struct agx_g16_policy, average_length, 0x010, die_limit, 0x0c8,
		   die_kp_f, 0x0d8, turbo_target, 0x0f0, turbo_kp_f, 0x108);
AGX_ASSERT_OFFSETS(struct agx_g16_policy, peak_enabled, 0x128, z_kp_f, 0x604,
		   z_output_min, 0x620);

#endif
