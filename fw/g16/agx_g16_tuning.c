// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Tuning of the firmware's controllers
 *
 * The firmware chooses the GPU's frequency with several PI controllers. Each of
 * their settings comes from a property "apple,sgx-gpu-<name>", or else has the
 * default given here. This file reads them, converts times and rates to periods
 * of the power loop, and refuses what the encoders could not represent.
 */

#include <linux/errno.h>
#include <linux/limits.h>
#include <linux/time64.h>

#include "fw/agx_f32.h"
#include "fw/agx_props.h"
#include "fw/g16/agx_g16_platform.h"
#include "fw/g16/agx_g16_tuning.h"

#define TUNABLE(name)		"apple,sgx-gpu-" name

#define MIN_RELEASE_CELSIUS	30
#define DEFAULT_AVERAGE_MS	248

struct tuner {
	struct agx_props *props;
	const struct agx_g16_platform *platform;
	u32 period_ms;
	u32 period_seconds;	/* a float */
	u32 max_length;		/* the longest filter whose ticks fit in 32 bits */
};

static u32 any_value(const struct tuner *t, const char *name, u32 fallback)
{
	return agx_props_le32(t->props, name, fallback);
}

static u32 bounded(const struct tuner *t, const char *name, u32 fallback, u32 min, u32 max)
{
	u32 value = any_value(t, name, fallback);

	agx_props_check_range(t->props, name, value, min, max);
	return value;
}

static u32 filter_length(const struct tuner *t, const char *name, u32 fallback)
{
	return bounded(t, name, fallback, 1, t->max_length);
}

static u32 filter_ms(const struct tuner *t, const char *name, u32 fallback)
{
	return bounded(t, name, fallback, t->period_ms, t->max_length * t->period_ms);
}

static u32 check_finite(const struct tuner *t, const char *name, u32 value)
{
	if (agx_f32_is_finite(value))
		return value;

	agx_props_refuse(t->props, -EINVAL, "%s gives float %#x; supported: finite values", name,
			 value);
	return 0;
}

static u32 gain(const struct tuner *t, const char *name, u32 fallback)
{
	return check_finite(t, name, any_value(t, name, fallback));
}

/* A gain that is given per second, for a period of @seconds. */
static u32 gain_over(const struct tuner *t, const char *name, u32 fallback, u32 seconds)
{
	return check_finite(t, name, agx_f32_mul(gain(t, name, fallback), seconds));
}

static u32 rate(const struct tuner *t, const char *name, u32 fallback)
{
	return gain_over(t, name, fallback, t->period_seconds);
}

static u32 min_duty(const struct tuner *t, const char *name)
{
	return bounded(t, name, 40, 0, agx_g16_top_scaled(t->platform));
}

static void tune_power(struct agx_g16_tuning *out, const struct tuner *t)
{
	out->min_duty = min_duty(t, TUNABLE("pwr-min-duty-cycle"));
	out->power_integral_min = bounded(t, TUNABLE("pwr-integral-min-clamp"), 0, 0,
					  t->platform->max_power_mw);

	out->power.length = bounded(t, TUNABLE("pwr-filter-time-constant"), 313, 1, U32_MAX);
	out->power.ki = gain(t, TUNABLE("pwr-integral-gain"), 0x3ca59586 /* 0.0202129 */);
	out->power.kp = gain(t, TUNABLE("pwr-proportional-gain"), 0x40a90fdb /* 5.2831855 */);

	out->peak_ms = filter_ms(t, TUNABLE("ppm-filter-time-constant-ms"), 16);
	out->peak.length = out->peak_ms / t->period_ms;
	out->peak.ki = rate(t, TUNABLE("ppm-ki"), agx_f32_from_int(150));
	out->peak.kp = gain(t, TUNABLE("ppm-kp"), agx_f32_ratio(25, 100));
}

static void tune_utilisation(struct agx_g16_tuning *out, const struct tuner *t)
{
	u32 ki = agx_f32_ratio(7975, 10000), kp = agx_f32_ratio(54, 10);
	typeof(out->perf) *perf = &out->perf;

	perf->base_state = bounded(t, TUNABLE("perf-base-pstate"), 1, 1,
				   agx_g16_top_state(t->platform));
	perf->target = bounded(t, TUNABLE("perf-tgt-utilization"), 85, 0, 100);
	perf->dead_zone = bounded(t, TUNABLE("perf-dz"), 0, 0, perf->target);
	perf->boost_threshold = bounded(t, TUNABLE("perf-boost-min-util"), 95, 0, 100);
	perf->boost_step = any_value(t, TUNABLE("perf-boost-ce-step"), 50);
	perf->reset_iterations = any_value(t, TUNABLE("perf-reset-iters"), 6);
	perf->drop_threshold = any_value(t, TUNABLE("perf-filter-drop-threshold"), 0);
	perf->integral_min = bounded(t, TUNABLE("perf-integral-min-clamp"), 0, 0,
				     AGX_G16_PERF_INTEGRAL_MAX);

	perf->gains[0].length = bounded(t, TUNABLE("perf-filter-time-constant"), 5, 1, U32_MAX);
	perf->gains[0].ki = gain(t, TUNABLE("perf-integral-gain"), ki);
	perf->gains[0].kp = gain(t, TUNABLE("perf-proportional-gain"), kp);
	perf->gains[1].length = bounded(t, TUNABLE("perf-filter-time-constant2"), 200, 1, U32_MAX);
	perf->gains[1].ki = gain(t, TUNABLE("perf-integral-gain2"), ki);
	perf->gains[1].kp = gain(t, TUNABLE("perf-proportional-gain2"), kp);
}

static void tune_se(struct agx_g16_tuning *out, const struct tuner *t)
{
	typeof(out->se) *se = &out->se;

	se->gains[0].length = filter_length(t, TUNABLE("se-filter-time-constant"), 9);
	se->gains[0].ki = rate(t, TUNABLE("se-ki"), agx_f32_from_int(-50));
	se->gains[0].kp = gain(t, TUNABLE("se-kp"), agx_f32_from_int(-5));
	se->gains[1].length = filter_length(t, TUNABLE("se-filter-time-constant-1"), 3);
	se->gains[1].ki = rate(t, TUNABLE("se-ki-1"), agx_f32_from_int(-100));
	se->gains[1].kp = gain(t, TUNABLE("se-kp-1"), agx_f32_from_int(-5));

	se->inactive_threshold = any_value(t, TUNABLE("se-inactive-threshold"), 2500);
	se->engage_criterion = any_value(t, TUNABLE("se-engagement-criteria"), 600);
	se->engage_tolerance = any_value(t, TUNABLE("se-engagement-tolerance"), 2);
	se->reset_tolerance = any_value(t, TUNABLE("se-reset-tolerance"), 4);
	se->reset_criterion = any_value(t, TUNABLE("se-reset-criteria"), 50);
}

/* The length and the integral gain each have two forms. The one in units of time wins. */
static void tune_average(struct agx_g16_tuning *out, const struct tuner *t)
{
	const char *in_ms = TUNABLE("avg-power-filter-tc-ms");
	const char *ki_per_second = TUNABLE("avg-power-ki-only");
	const char *ki_per_period = TUNABLE("avg-power-ki");
	typeof(out->average) *average = &out->average;

	if (agx_props_has(t->props, in_ms)) {
		average->length_ms = filter_ms(t, in_ms, 0);
		average->gains.length = average->length_ms / t->period_ms;
	} else {
		average->gains.length = filter_length(t, TUNABLE("avg-power-input-filter-tc"),
						      DEFAULT_AVERAGE_MS / t->period_ms);
		average->length_ms = average->gains.length * t->period_ms;
	}

	if (agx_props_has(t->props, ki_per_period) && !agx_props_has(t->props, ki_per_second))
		average->gains.ki = gain(t, ki_per_period, 0);
	else
		average->gains.ki = rate(t, ki_per_second, agx_f32_ratio(16875, 1000));

	average->gains.kp = gain(t, TUNABLE("avg-power-kp"), agx_f32_ratio(242, 100));
	average->target_length = filter_length(t, TUNABLE("avg-power-target-filter-tc"), 1);
	average->min_duty = min_duty(t, TUNABLE("avg-power-min-duty-cycle"));
}

static void tune_temperature(struct agx_g16_tuning *out, const struct tuner *t)
{
	/* Unlike the other controllers, this one does not round the period to milliseconds. */
	u32 exact_ms = agx_f32_ratio(t->platform->period_ticks, AGX_G16_TICKS_PER_MS);
	u32 seconds = agx_f32_div(exact_ms, agx_f32_from_int(MSEC_PER_SEC));
	typeof(out->die) *die = &out->die;

	die->gains.length = 1;
	die->gains.ki = gain_over(t, TUNABLE("fast-die0-integral-gain"), agx_f32_from_int(200),
				  seconds);
	die->gains.kp = gain(t, TUNABLE("fast-die0-proportional-gain"), agx_f32_from_int(120));
	die->release = bounded(t, TUNABLE("fast-die0-release-temp"), 80, MIN_RELEASE_CELSIUS,
			       AGX_G16_TEMPERATURE_LIMIT - 1);
	die->target_delta = bounded(t, TUNABLE("fast-die0-prop-tgt-delta"), 0, 0, U32_MAX / 100);
}

/* @platform must have been parsed without error. Returns the reader's error. */
int agx_g16_tuning_parse(struct agx_g16_tuning *tuning, struct agx_props *props,
			 const struct agx_g16_platform *platform)
{
	const char *turbo = TUNABLE("turbo-controller-input");
	u32 period_ms = agx_g16_period_ms(platform);
	const struct tuner t = {
		.props = props,
		.platform = platform,
		.period_ms = period_ms,
		.period_seconds = agx_f32_ratio(period_ms, MSEC_PER_SEC),
		.max_length = U32_MAX / AGX_G16_TICKS_PER_MS / period_ms,
	};

	tune_power(tuning, &t);
	tune_utilisation(tuning, &t);
	tune_se(tuning, &t);
	tune_average(tuning, &t);
	tune_temperature(tuning, &t);
	tuning->turbo_input = any_value(&t, turbo, 2);
	tuning->turbo_configured = agx_props_has(props, turbo);

	return props->error;
}
