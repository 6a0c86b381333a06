/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_TUNING_H
#define AGX_G16_TUNING_H

#include <linux/types.h>

struct agx_g16_platform;
struct agx_props;

/* Degrees Celsius: the die-temperature limit that macOS sets, and the highest one allowed. */
#define AGX_G16_TEMPERATURE_LIMIT	110
/* The utilisation controller's integral goes no higher. */
#define AGX_G16_PERF_INTEGRAL_MAX	95

/**
 * struct agx_g16_gains - one filter of a controller, and its gains
 * @length: of the filter, in periods of the power loop
 * @ki: integral gain per period, as a float
 * @kp: proportional gain, as a float
 */
struct agx_g16_gains {
	u32 length;
	u32 ki;
	u32 kp;
};

/**
 * struct agx_g16_tuning - the settings of the firmware's controllers on one machine
 * @min_duty: lowest output of the limiting controllers, in hundredths of a state
 * @power_integral_min: lower clamp of the two power integrals
 * @power: the power limiter
 * @peak: the peak-power controller
 * @peak_ms: its filter length in milliseconds
 * @perf: the utilisation controller; percentages, but for the base state
 * @se: a controller that Apple's device tree calls "se"
 * @average: the average-power controller
 * @die: the die-temperature controller; degrees Celsius
 * @turbo_input: selects the turbo controller's constants
 * @turbo_configured: @turbo_input came from the device tree
 */
struct agx_g16_tuning {
	u32 min_duty;
	u32 power_integral_min;
	struct agx_g16_gains power;
	struct agx_g16_gains peak;
	u32 peak_ms;
	struct {
		struct agx_g16_gains gains[2];
		u32 base_state;
		u32 target;
		u32 dead_zone;
		u32 boost_threshold;
		u32 boost_step;
		u32 reset_iterations;
		u32 drop_threshold;
		u32 integral_min;
	} perf;
	struct {
		struct agx_g16_gains gains[2];
		u32 inactive_threshold;
		u32 engage_criterion;
		u32 engage_tolerance;
		u32 reset_tolerance;
		u32 reset_criterion;
	} se;
	struct {
		struct agx_g16_gains gains;
		u32 length_ms;
		u32 target_length;
		u32 min_duty;
	} average;
	struct {
		struct agx_g16_gains gains;
		u32 release;
		u32 target_delta;
	} die;
	u32 turbo_input;
	bool turbo_configured;
};

int agx_g16_tuning_parse(struct agx_g16_tuning *tuning, struct agx_props *props,
			 const struct agx_g16_platform *platform);

#endif
