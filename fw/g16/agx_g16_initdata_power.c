// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Encoding the power block and the policy object
 *
 * The firmware limits power and temperature by itself, with the controllers that
 * are set up here. The host has no part in it after the init message.
 *
 * Thermal protection needs three things: the policy object, the register window
 * of the sensors, and the sensor mask. Without the mask the firmware reads no
 * sensor, and a temperature alarm crashes it.
 */

#include <linux/array_size.h>
#include <linux/math.h>
#include <linux/minmax.h>
#include <linux/time64.h>
#include <linux/unaligned.h>

#include "fw/agx_f32.h"
#include "fw/g16/agx_g16_initdata.h"

#define CENTIDEGREES		100
#define INTEGRAL_MAX		65536
#define DIE_SENSORS		0x6958	/* those that the temperature controller watches */
#define LIMITER_UNKNOWN		625	/* the policy object repeats it */
#define X_LENGTH		5
#define SE_TARGET		1400
#define SE_FRAME_MS		33

/* The turbo controller's range does not depend on the number of states. */
#define TURBO_LENGTH		200
#define TURBO_OUTPUT_MIN	900
#define TURBO_OUTPUT_MAX	1000

/* Indexed by the turbo input; the last is for any other value. */
static const struct turbo_mode {
	u32 ki_percent;
	u32 kp;
	u32 target;
	u32 dead_zone;
	u32 threshold;
} turbo_modes[] = {
	{ .ki_percent = 130, .kp = 300, .target = 9600, .dead_zone = 300 },
	{ .ki_percent = 115, .kp = 250, .threshold = 700 },
	{ .ki_percent = 115, .kp = 250, .target = 10150, .threshold = 700 },
};

static const struct turbo_mode *turbo_mode(const struct agx_g16_tuning *tuning)
{
	return &turbo_modes[min_t(u32, tuning->turbo_input, ARRAY_SIZE(turbo_modes) - 1)];
}

static struct agx_g16_gains turbo_gains(const struct turbo_mode *mode)
{
	return (struct agx_g16_gains){
		.length = TURBO_LENGTH,
		.ki = agx_f32_ratio(mode->ki_percent, 100),
		.kp = agx_f32_from_int(mode->kp),
	};
}

static struct agx_g16_gains z_gains(void)
{
	return (struct agx_g16_gains){
		.length = 32,
		.ki = agx_f32_from_int(5),
		.kp = agx_f32_from_int(15),
	};
}

static __le32 le_float(s64 value)
{
	return cpu_to_le32(agx_f32_from_int(value));
}

static __le32 le_ratio(s64 a, s64 b)
{
	return cpu_to_le32(agx_f32_ratio(a, b));
}

/* A four-character code has its first character in the top byte. */
static __le32 le_key(const char *key)
{
	return cpu_to_le32(get_unaligned_be32(key));
}

static u32 top(const struct agx_g16_inputs *in)
{
	return agx_g16_top_scaled(&in->platform);
}

static u32 base(const struct agx_g16_inputs *in)
{
	return AGX_G16_STATE_SCALE * in->tuning.perf.base_state;
}

static u32 length_in_ms(const struct agx_g16_inputs *in, u32 length)
{
	return length * agx_g16_period_ms(&in->platform);
}

static __le64 length_in_ticks(const struct agx_g16_inputs *in, u32 length)
{
	return cpu_to_le64((u64)length_in_ms(in, length) * AGX_G16_TICKS_PER_MS);
}

static void set_filter(struct agx_g16_controller *c, unsigned int i, struct agx_g16_gains gains)
{
	c->keep_f[i] = le_ratio(gains.length - 1, gains.length);
	c->take_f[i] = le_ratio(1, gains.length);
	c->ki_f[i] = cpu_to_le32(gains.ki);
	c->kp_f[i] = cpu_to_le32(gains.kp);
}

static void set_limits(struct agx_g16_controller *c, u32 integral_max, u32 min, u32 max)
{
	c->integral_max_f = le_float(integral_max);
	c->output_min = cpu_to_le32(min);
	c->output_max = cpu_to_le32(max);
}

static void start_at(struct agx_g16_controller *c, u32 output)
{
	c->output_start = cpu_to_le32(output);
	c->output = cpu_to_le32(output);
}

static void encode_states(struct agx_g16_power *power, const struct agx_g16_inputs *in)
{
	power->prefix_a = (struct agx_g16_state_prefix){
		.unk_0 = cpu_to_le32(4),
		.unk_4_f = le_float(1),
	};
	power->range_a = (struct agx_g16_state_range){
		.actual = cpu_to_le32(1),
		.target = cpu_to_le32(1),
		.base = cpu_to_le32(base(in)),
		.unk_18 = cpu_to_le32(1),
		.max = cpu_to_le32(top(in)),
		.min = cpu_to_le32(AGX_G16_STATE_SCALE),
	};
	power->prefix_b = power->prefix_a;
	power->range_b = power->range_a;

	for (unsigned int i = 0; i < in->platform.state_count; i++)
		power->sram_factor_f[i] = cpu_to_le32(AGX_G16_SRAM_FACTOR_F);
}

static void encode_limiter(struct agx_g16_controller *c, const struct agx_g16_inputs *in)
{
	u32 max_power = in->platform.max_power_mw;

	set_filter(c, 0, in->tuning.power);
	set_limits(c, max_power, in->tuning.min_duty, top(in));
	start_at(c, top(in));
	c->length_x4 = cpu_to_le32(LIMITER_UNKNOWN);
	c->integral_min_f = le_float(in->tuning.power_integral_min);
	c->slope_f = le_ratio(-(s64)top(in), max_power);
	c->target = cpu_to_le32(max_power);
}

/* What the peak-power and the average-power controller have in common. */
static void encode_power_target(struct agx_g16_controller *c, const struct agx_g16_inputs *in,
				struct agx_g16_gains gains, u32 length_ms, u32 min_duty)
{
	set_filter(c, 0, gains);
	set_limits(c, INTEGRAL_MAX, min_duty, top(in));
	c->target = cpu_to_le32(in->platform.max_power_mw);
	c->length_x4 = cpu_to_le32(4 * gains.length);
	c->length_ms[0] = cpu_to_le32(length_ms);
	c->length_ticks[0] = length_in_ticks(in, gains.length);
}

static void encode_peak(struct agx_g16_controller *c, const struct agx_g16_inputs *in)
{
	const struct agx_g16_tuning *tuning = &in->tuning;

	encode_power_target(c, in, tuning->peak, tuning->peak_ms, tuning->min_duty);
	c->integral_min_f = le_float(tuning->power_integral_min);
}

static void encode_average(struct agx_g16_power *power, const struct agx_g16_inputs *in)
{
	const typeof(in->tuning.average) *average = &in->tuning.average;
	u32 max_power = in->platform.max_power_mw;
	u32 length = average->target_length;

	encode_power_target(&power->average, in, average->gains, average->length_ms,
			    average->min_duty);
	start_at(&power->average, top(in));
	power->average.target_f = le_float(max_power);

	for (unsigned int i = 0; i < ARRAY_SIZE(power->average_targets); i++)
		power->average_targets[i] = cpu_to_le32(max_power);
	power->average_target_keep_f = le_ratio(length - 1, length);
	power->average_target_take_f = le_ratio(1, length);
	power->average_target_length_x4 = cpu_to_le32(4 * length);
	power->average_target_length_ms = cpu_to_le32(length_in_ms(in, length));
	power->average_target_length_ticks = length_in_ticks(in, length);
}

static void encode_utilisation(struct agx_g16_power *power, const struct agx_g16_inputs *in)
{
	const typeof(in->tuning.perf) *perf = &in->tuning.perf;
	struct agx_g16_controller *c = &power->perf;

	set_filter(c, 0, perf->gains[0]);
	set_filter(c, 1, perf->gains[1]);
	set_limits(c, AGX_G16_PERF_INTEGRAL_MAX, base(in), top(in));
	start_at(c, base(in));
	c->length_x4 = cpu_to_le32(6);
	c->unk_04 = cpu_to_le32(1);
	c->drop_threshold = cpu_to_le32(perf->drop_threshold);
	c->integral_min_f = le_float(perf->integral_min);
	c->slope_f = le_ratio(top(in) - base(in), AGX_G16_PERF_INTEGRAL_MAX);
	c->target = cpu_to_le32(perf->target - perf->dead_zone);
	c->dead_zone = cpu_to_le32(perf->dead_zone);

	power->perf_target = c->target;
	power->perf_boost_threshold = cpu_to_le32(perf->boost_threshold);
	power->perf_boost_step = cpu_to_le32(perf->boost_step);
	power->perf_reset_iterations = cpu_to_le32(perf->reset_iterations);
}

static void encode_temperature(struct agx_g16_power *power, const struct agx_g16_inputs *in)
{
	const typeof(in->tuning.die) *die = &in->tuning.die;
	struct agx_g16_controller *c = &power->die;

	set_filter(c, 0, die->gains);
	set_limits(c, INTEGRAL_MAX, in->tuning.min_duty, top(in));
	start_at(c, top(in));
	c->length_x4 = cpu_to_le32(4 * die->gains.length);
	c->target_delta = cpu_to_le32(CENTIDEGREES * die->target_delta);
	c->target = cpu_to_le32(CENTIDEGREES * in->settings.temperature_limit);

	power->die_sensors = cpu_to_le64(DIE_SENSORS);
	power->die_release = cpu_to_le32(CENTIDEGREES * die->release);
	power->temperature_report = cpu_to_le64(AGX_G16_VA_TEMPERATURE_REPORT);

	if (in->settings.profile >= AGX_G16_PROFILE_DEFAULT)
		power->sensor_mask = cpu_to_le64(in->platform.sensor_mask);

	if (in->settings.profile >= AGX_G16_PROFILE_TUNED) {
		power->overheat_sensors = cpu_to_le64(DIE_SENSORS);
		power->unk_8290 = cpu_to_le32(125);
		power->unk_8294 = cpu_to_le32(1);
	}
}

static void encode_turbo(struct agx_g16_power *power, const struct agx_g16_tuning *tuning)
{
	const struct turbo_mode *mode = turbo_mode(tuning);
	struct agx_g16_controller *c = &power->turbo;

	set_filter(c, 0, turbo_gains(mode));
	set_limits(c, INTEGRAL_MAX, TURBO_OUTPUT_MIN, TURBO_OUTPUT_MAX);
	start_at(c, TURBO_OUTPUT_MAX);
	c->slope_f = le_ratio(TURBO_OUTPUT_MIN - TURBO_OUTPUT_MAX, INTEGRAL_MAX);
	c->target_f = le_float(3000);
	c->target = cpu_to_le32(mode->target);
	c->dead_zone = cpu_to_le32(mode->dead_zone);

	power->turbo_configured = tuning->turbo_configured;
	power->turbo_input_is_1 = tuning->turbo_input == 1;
	power->turbo_length = cpu_to_le32(TURBO_LENGTH);
	power->turbo_threshold = cpu_to_le32(mode->threshold);
	power->unk_7b56_f = le_float(64);
	power->unk_7b5a_f = le_float(65536);
}

static void encode_se(struct agx_g16_power *power, const struct agx_g16_inputs *in)
{
	const typeof(in->tuning.se) *se = &in->tuning.se;
	u32 period_ms = agx_g16_period_ms(&in->platform);
	struct agx_g16_controller *c = &power->se;

	for (unsigned int i = 0; i < ARRAY_SIZE(se->gains); i++) {
		set_filter(c, i, se->gains[i]);
		c->length_ms[i] = cpu_to_le32(length_in_ms(in, se->gains[i].length));
		c->length_ticks[i] = length_in_ticks(in, se->gains[i].length);
	}
	set_limits(c, INTEGRAL_MAX, AGX_G16_STATE_SCALE, top(in));
	c->length_x4 = cpu_to_le32(50);
	c->unk_04 = cpu_to_le32(1);
	c->output_start = cpu_to_le32(base(in));
	c->target_f = le_float(period_ms * USEC_PER_MSEC);
	c->target = cpu_to_le32(SE_TARGET);
	c->unk_74_f = le_float(65536);

	power->se_period_us = cpu_to_le32(period_ms * USEC_PER_MSEC);
	power->se_periods_in_33_ms = cpu_to_le32(DIV_ROUND_CLOSEST(SE_FRAME_MS, period_ms));
	power->se_inactive_threshold = cpu_to_le32(se->inactive_threshold);
	power->se_engage_criterion = cpu_to_le32(se->engage_criterion);
	power->se_engage_tolerance = cpu_to_le32(se->engage_tolerance);
	power->se_reset_tolerance = cpu_to_le32(se->reset_tolerance);
	power->se_reset_criterion = cpu_to_le32(se->reset_criterion);
}

static void encode_unknown_controllers(struct agx_g16_power *power, const struct agx_g16_inputs *in)
{
	const struct agx_g16_platform *platform = &in->platform;
	u32 min_duty = in->tuning.min_duty;

	power->x = (struct agx_g16_controller_x){
		.integral_max_f = le_float(INTEGRAL_MAX),
		.output_min_f = le_float(min_duty),
		.output_max_f = le_float(top(in)),
		.top_mhz = cpu_to_le32(platform->states[agx_g16_top_state(platform)].high_mhz),
		.output_min = cpu_to_le32(min_duty),
		.unk_28_f = le_float(100),
		.output_max = cpu_to_le32(top(in)),
		.keep_f = le_ratio(X_LENGTH - 1, X_LENGTH),
		.take_f = le_ratio(1, X_LENGTH),
	};

	set_limits(&power->y, INTEGRAL_MAX, min_duty, top(in));

	set_filter(&power->z, 0, z_gains());
	set_limits(&power->z, INTEGRAL_MAX, top(in) - AGX_G16_STATE_SCALE, top(in));
	start_at(&power->z, top(in));
	power->z.length_x4 = cpu_to_le32(4);
	power->z.target = cpu_to_le32(top(in));
}

void agx_g16_encode_power(struct agx_g16_power *power, const struct agx_g16_inputs *in)
{
	power->period_ticks[0] = cpu_to_le32(in->platform.period_ticks);
	power->period_ticks[1] = power->period_ticks[0];
	power->auxiliary_table = cpu_to_le64(AGX_G16_VA_POWER_AUX);
	power->random_seed = cpu_to_le32(in->random_seed);
	power->first_key = le_key("g0TR");
	power->keys[0] = le_key("g0t0");
	power->keys[1] = le_key("g0t1");
	power->keys[2] = le_key("g0EB");
	power->keys[3] = le_key("g0EL");
	power->unk_7bf0 = cpu_to_le32(top(in));
	for (unsigned int i = 0; i < ARRAY_SIZE(power->unk_6f6f); i++)
		power->unk_6f6f[i] = cpu_to_le16(0x7fff);

	encode_states(power, in);
	encode_limiter(&power->limiter, in);
	encode_peak(&power->peak, in);
	encode_average(power, in);
	encode_utilisation(power, in);
	encode_temperature(power, in);
	encode_turbo(power, &in->tuning);
	encode_se(power, in);
	encode_unknown_controllers(power, in);
}

void agx_g16_encode_policy(struct agx_g16_policy *policy, const struct agx_g16_inputs *in)
{
	const struct agx_g16_tuning *tuning = &in->tuning;
	const struct turbo_mode *mode = turbo_mode(tuning);
	struct agx_g16_gains turbo = turbo_gains(mode), z = z_gains();

	policy->average_length = cpu_to_le32(tuning->average.gains.length);
	policy->average_ki_f = cpu_to_le32(tuning->average.gains.ki);
	policy->average_kp_f = cpu_to_le32(tuning->average.gains.kp);
	policy->average_output_min = cpu_to_le32(tuning->average.min_duty);
	policy->unk_020 = cpu_to_le32(1);

	policy->die_limit = cpu_to_le32(CENTIDEGREES * in->settings.temperature_limit);
	policy->die_release = cpu_to_le32(CENTIDEGREES * tuning->die.release);
	policy->die_kp_f = cpu_to_le32(tuning->die.gains.kp);
	policy->die_ki_f = cpu_to_le32(tuning->die.gains.ki);

	policy->turbo_target = cpu_to_le32(mode->target);
	policy->turbo_length = cpu_to_le32(turbo.length);
	policy->turbo_kp_f = cpu_to_le32(turbo.kp);
	policy->turbo_ki_f = cpu_to_le32(turbo.ki);
	policy->unk_110 = cpu_to_le32(LIMITER_UNKNOWN);

	policy->peak_enabled = cpu_to_le32(1);
	policy->peak_target = cpu_to_le32(in->platform.max_power_mw);
	policy->peak_kp_f = cpu_to_le32(tuning->peak.kp);
	policy->unk_134_f = le_ratio(12, 10);

	policy->z_kp_f = cpu_to_le32(z.kp);
	policy->z_ki_f = cpu_to_le32(z.ki);
	policy->z_length = cpu_to_le32(z.length);
	policy->z_output_max = cpu_to_le32(top(in));
	policy->z_output_min = cpu_to_le32(top(in) - AGX_G16_STATE_SCALE);
}
