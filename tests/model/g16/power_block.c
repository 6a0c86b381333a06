// SPDX-License-Identifier: GPL-2.0-only
/*
 * The init data that depends on the board: hardware data, the power block with
 * its controllers, the policy object and region C. Every float operation rounds
 * to single precision, in the order written.
 */
#include "initdata.h"

#define TICKS_PER_MS	24000
#define DIE_SENSORS	0x6958
#define SENSOR_MASK	0x6b79
#define REVISION_B1	0x11
#define LADDER(which)	.count = b->states, .values = b->ladders[which]

/* Performance states count in hundredths. A filter's length, "n", counts loop periods. */
struct derived {
	u32 top;
	u32 base;
	u32 period_ticks;
	u32 period_ms;
	float dt;
	float dt_exact;
	u32 ppm_n;
	u32 avg_n;
	u32 avg_ms;
	float avg_ki;
	float turbo_kp;
	float turbo_ki;
	u32 turbo_target;
};

static u32 f32(float value)
{
	u32 pattern;

	memcpy(&pattern, &value, sizeof(pattern));
	return pattern;
}

static float fdiv(float a, float b)
{
	return a / b;
}

static float fmul(float a, float b)
{
	return a * b;
}

/* A filter's weights, for its old value and for its new sample. */
static float keep(u32 n)
{
	return fdiv(n - 1, n);
}

static float take(u32 n)
{
	return fdiv(1, n);
}

static u32 ticks(const struct derived *d, u32 n)
{
	return n * d->period_ms * TICKS_PER_MS;
}

static struct derived derive(const struct g16_board *b)
{
	const struct g16_tunables *t = &b->tunables;
	struct derived d = {
		.top = 100 * (b->states - 1),
		.base = 100 * t->base,
		.period_ticks = b->period_ticks ?: TICKS_PER_MS * b->period_ms,
		.turbo_kp = t->turbo ? 250 : 300,
		.turbo_ki = t->turbo ? 1.15f : 1.3f,
		.turbo_target = !t->turbo ? 9600 : t->turbo == 1 ? 0 : 10150,
	};

	d.period_ms = d.period_ticks / TICKS_PER_MS;
	d.dt = fdiv(d.period_ms, 1000);
	d.dt_exact = fdiv(fdiv(d.period_ticks, TICKS_PER_MS), 1000);
	d.ppm_n = t->ppm_ms / d.period_ms;
	if (HAS_TUNABLE(b, avg_ms_in)) {
		d.avg_n = t->avg_ms_in / d.period_ms;
		d.avg_ms = t->avg_ms_in;
	} else {
		d.avg_n = HAS_TUNABLE(b, avg_n_in) ? t->avg_n_in : 248 / d.period_ms;
		d.avg_ms = d.avg_n * d.period_ms;
	}
	if (HAS_TUNABLE(b, avg_ki_step) && !HAS_TUNABLE(b, avg_ki_rate))
		d.avg_ki = t->avg_ki_step;
	else
		d.avg_ki = fmul(t->avg_ki_rate, d.dt);
	return d;
}

/* The tables below are written in these names. */
#define INPUTS struct image *image, const struct g16_board *b, const struct g16_tunables *t, \
	       const struct derived *d, const struct g16_settings *s

static void put(struct image *image, const struct g16_inputs *in, void (*part)(INPUTS))
{
	struct derived d = derive(in->board);

	part(image, in->board, &in->board->tunables, &d, &in->settings);
}

/* Each state has a row of 16 equal words. */
static void voltages(INPUTS)
{
	for (u32 state = 0; state < b->states; state++) {
		const struct image_field row[] = {
			{ 0x1008, 4, "core_voltage", b->ladders[V_CORE][state], 16 },
			{ 0x1408, 4, "sram_voltage", b->ladders[V_SRAM][state], 16 },
			{}
		};

		image_put(image, 0x40 * state, row);
	}
}

static void hardware_data(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x0028, 8, "timestamp_base", G16_TIMESTAMPS },
		{ 0x0e90, 4, "chip_id", 0x8132 },
		{ 0x0e94, 4, "revision_major", b->revision >> 4 },
		{ 0x0e98, 4, "revision_minor", b->revision & 7 },
		{ 0x0ea0, 4, "gpc_enabled", !b->no_gpc },
		{ 0x0eb8, 4, "unk_eb8", 1 },
		{ 0x0ec8, 4, "unk_ec8", 1 },
		{ 0x0ed0, 4, "timer_khz", 24000 },
		{ 0x0ed8, 4, "period_ms", d->period_ms },
		{ 0x0ee0, 4, "unk_ee0", 1, 3 },
		{ 0x0fc4, 4, "top_state", b->states - 1 },
		{ 0x0fc8, 4, "frequency", LADDER(FREQ_A) },
		{ 0x1808, 4, "low_frequency", LADDER(FREQ_B) },
		{ 0x1848, 4, "sram_factor", f32(1.02), b->states },
		{ 0x18c8, 4, "relative_power", LADDER(REL_A) },
		{ 0x1908, 4, "relative_boost", LADDER(REL_B) },
		{ 0x19c8, 4, "high_row", LADDER(INDEX_A) },
		{ 0x1a08, 4, "low_row", LADDER(INDEX_B) },
		{ 0x1cd8, 4, "second.top_state", b->states - 1 },
		{ 0x1cdc, 4, "second.frequency", LADDER(FREQ_B) },
		{ 0x1d1c, 4, "second.core_voltage", LADDER(V_CORE), .step = 0x40 },
		{ 0x211c, 4, "second.sram_voltage", LADDER(V_SRAM), .step = 0x40 },
		{ 0x258e, 2, "unk_258e", 22 },
		{ 0x2594, 4, "unk_2594", 1, 3 },
		{ 0x25a4, 4, "unk_25a4", 1, 3 },
		{ 0x25b4, 4, "unk_25b4", 0xffffffff, 12 },
		{ 0x2604, 4, "unk_2604", 1 },
		{}
	};

	image_put(image, 0, fields);
}

static void general(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x5384, 4, "period_ticks", d->period_ticks, 2 },
		{ 0x5390, 4, "unk_5390", 4, 2, 0x50 },
		{ 0x5394, 4, "unk_5394", f32(1), 2, 0x50 },
		{ 0x53ac, 4, "actual_state", 1, 2, 0x40 },
		{ 0x53b0, 4, "target_state", 1, 2, 0x40 },
		{ 0x53c0, 4, "base_state", d->base, 2, 0x40 },
		{ 0x53c4, 4, "unk_53c4", 1, 2, 0x40 },
		{ 0x53c8, 4, "max_state", d->top, 2, 0x40 },
		{ 0x53d0, 4, "min_state", 100, 2, 0x40 },
		{ 0x5440, 4, "sram_factor", f32(1.02), b->states },
		{ 0x5d38, 4, "unk_5d38", 625 },
		{ 0x6f6f, 2, "unk_6f6f", 0x7fff, 512 },
		{ 0x7bf0, 4, "unk_7bf0", d->top },
		{ 0x8ed0, 8, "temperature_report", G16_S + 0xf34c0 },
		{ 0xb698, 8, "auxiliary_table", G16_P + 0x500000 },
		{ 0xb6a0, 4, "key g0TR", 0x67305452 },
		{ 0xb708, 4, "key g0t0", 0x67307430 },
		{ 0xb70c, 4, "key g0t1", 0x67307431 },
		{ 0xb710, 4, "key g0EB", 0x67304542 },
		{ 0xb714, 4, "key g0EL", 0x6730454c },
		{ 0xb754, 4, "random_seed", s->random },
		{}
	};

	image_put(image, 0, fields);
}

static void power_limiter(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x5d44, 4, "pwr.keep", f32(keep(t->pwr_n)) },
		{ 0x5d4c, 4, "pwr.take", f32(take(t->pwr_n)) },
		{ 0x5d54, 4, "pwr.ki", f32(t->pwr_ki) },
		{ 0x5d5c, 4, "pwr.integral_min", f32(t->pwr_min) },
		{ 0x5d60, 4, "pwr.integral_max", f32(b->max_power) },
		{ 0x5d64, 4, "pwr.kp", f32(t->pwr_kp) },
		{ 0x5d6c, 4, "pwr.slope", f32(-fdiv(d->top, b->max_power)) },
		{ 0x5d70, 4, "pwr.output_min", t->duty },
		{ 0x5d74, 4, "pwr.output_max, output_start", d->top, 2 },
		{ 0x5d84, 4, "pwr.target", b->max_power },
		{ 0x5db8, 4, "pwr.output", d->top },
		{}
	};

	image_put(image, 0, fields);
}

static void peak_power(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x5df0, 4, "ppm.length_x4", 4 * d->ppm_n },
		{ 0x5dfc, 4, "ppm.keep", f32(keep(d->ppm_n)) },
		{ 0x5e04, 4, "ppm.take", f32(take(d->ppm_n)) },
		{ 0x5e0c, 4, "ppm.ki", f32(fmul(t->ppm_ki, d->dt)) },
		{ 0x5e14, 4, "ppm.integral_min", f32(t->pwr_min) },
		{ 0x5e18, 4, "ppm.integral_max", f32(65536) },
		{ 0x5e1c, 4, "ppm.kp", f32(t->ppm_kp) },
		{ 0x5e28, 4, "ppm.output_min", t->duty },
		{ 0x5e2c, 4, "ppm.output_max", d->top },
		{ 0x5e3c, 4, "ppm.target", b->max_power },
		{ 0x5e48, 4, "ppm.length_ms", t->ppm_ms },
		{ 0x5e50, 8, "ppm.length_ticks", ticks(d, d->ppm_n) },
		{}
	};

	image_put(image, 0, fields);
}

static void utilisation(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x5ea8, 4, "perf.target", t->util - t->dz },
		{ 0x5eb0, 4, "perf.boost_threshold", t->boost },
		{ 0x5eb4, 4, "perf.boost_step", t->boost_step },
		{ 0x5eb8, 4, "perf.reset_iterations", t->reset_iters },
		{ 0x5ec0, 4, "unk_5ec0", 6 },
		{ 0x5ec4, 4, "unk_5ec4", 1 },
		{ 0x5ec8, 4, "perf.drop_threshold", t->drop },
		{ 0x5ecc, 4, "perf.keep", f32(keep(t->perf_n1)) },
		{ 0x5ed0, 4, "perf.keep", f32(keep(t->perf_n2)) },
		{ 0x5ed4, 4, "perf.take", f32(take(t->perf_n1)) },
		{ 0x5ed8, 4, "perf.take", f32(take(t->perf_n2)) },
		{ 0x5edc, 4, "perf.ki", f32(t->perf_ki1) },
		{ 0x5ee0, 4, "perf.ki", f32(t->perf_ki2) },
		{ 0x5ee4, 4, "perf.integral_min", f32(t->perf_min) },
		{ 0x5ee8, 4, "perf.integral_max", f32(95) },
		{ 0x5eec, 4, "perf.kp", f32(t->perf_kp1) },
		{ 0x5ef0, 4, "perf.kp", f32(t->perf_kp2) },
		{ 0x5ef4, 4, "perf.slope", f32(fdiv(d->top - d->base, 95)) },
		{ 0x5ef8, 4, "perf.output_min", d->base },
		{ 0x5efc, 4, "perf.output_max", d->top },
		{ 0x5f00, 4, "perf.output_start", d->base },
		{ 0x5f0c, 4, "perf.target_again", t->util - t->dz },
		{ 0x5f14, 4, "perf.dead_zone", t->dz },
		{ 0x5f40, 4, "perf.output", d->base },
		{}
	};

	image_put(image, 0, fields);
}

static void die_temperature(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x75e8, 8, "die.sensors", DIE_SENSORS },
		{ 0x75f0, 4, "die.release", 100 * t->release_c },
		{ 0x75f8, 4, "die.length_x4", 4 },
		{ 0x760c, 4, "die.take", f32(1) },
		{ 0x7614, 4, "die.ki", f32(fmul(t->die_ki, d->dt_exact)) },
		{ 0x7620, 4, "die.integral_max", f32(65536) },
		{ 0x7624, 4, "die.kp", f32(t->die_kp) },
		{ 0x7630, 4, "die.output_min", t->duty },
		{ 0x7634, 4, "die.output_max, output_start", d->top, 2 },
		{ 0x763c, 4, "die.target_delta", 100 * t->die_delta },
		{ 0x7644, 4, "die.limit", s->die_limit },
		{ 0x7678, 4, "die.output", d->top },
		{}
	};

	image_put(image, 0, fields);
}

static void turbo_controller(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x7898, 1, "turbo.configured", HAS_TUNABLE(b, turbo) },
		{ 0x7899, 1, "turbo.input_is_1", t->turbo == 1 },
		{ 0x7aaa, 4, "turbo.keep", f32(keep(200)) },
		{ 0x7ab2, 4, "turbo.take", f32(take(200)) },
		{ 0x7aba, 4, "turbo.ki", f32(d->turbo_ki) },
		{ 0x7ac6, 4, "turbo.integral_max", f32(65536) },
		{ 0x7aca, 4, "turbo.kp", f32(d->turbo_kp) },
		{ 0x7ad2, 4, "turbo.slope", f32(fdiv(-100, 65536)) },
		{ 0x7ad6, 4, "turbo.output_min", 900 },
		{ 0x7ada, 4, "turbo.output_max, output_start", 1000, 2 },
		{ 0x7ae6, 4, "unk_7ae6", f32(3000) },
		{ 0x7aea, 4, "turbo.target", d->turbo_target },
		{ 0x7af2, 4, "turbo.target_delta", t->turbo ? 0 : 300 },
		{ 0x7b1e, 4, "turbo.output", 1000 },
		{ 0x7b3a, 4, "turbo.length", 200 },
		{ 0x7b52, 4, "turbo.threshold", t->turbo ? 700 : 0 },
		{ 0x7b56, 4, "unk_7b56", f32(64) },
		{ 0x7b5a, 4, "unk_7b5a", f32(65536) },
		{}
	};

	image_put(image, 0, fields);
}

static void average_power(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x7c48, 4, "avg.targets", b->max_power, 3 },
		{ 0x7c5c, 4, "avg.target_keep", f32(keep(t->tgt_n)) },
		{ 0x7c60, 4, "avg.target_take", f32(take(t->tgt_n)) },
		{ 0x7c64, 4, "avg.target_length_x4", 4 * t->tgt_n },
		{ 0x7c68, 4, "avg.target_length_ms", t->tgt_n * d->period_ms },
		{ 0x7c6c, 8, "avg.target_length_ticks", ticks(d, t->tgt_n) },
		{ 0x7d3c, 4, "avg.length_x4", 4 * d->avg_n },
		{ 0x7d48, 4, "avg.keep", f32(keep(d->avg_n)) },
		{ 0x7d50, 4, "avg.take", f32(take(d->avg_n)) },
		{ 0x7d58, 4, "avg.ki", f32(d->avg_ki) },
		{ 0x7d64, 4, "avg.integral_max", f32(65536) },
		{ 0x7d68, 4, "avg.kp", f32(t->avg_kp) },
		{ 0x7d74, 4, "avg.output_min", t->avg_duty },
		{ 0x7d78, 4, "avg.output_max, output_start", d->top, 2 },
		{ 0x7d84, 4, "avg.target_float", f32(b->max_power) },
		{ 0x7d88, 4, "avg.target", b->max_power },
		{ 0x7d94, 4, "avg.length_ms", d->avg_ms },
		{ 0x7d9c, 8, "avg.length_ticks", ticks(d, d->avg_n) },
		{ 0x7dbc, 4, "avg.output", d->top },
		{}
	};

	image_put(image, 0, fields);
}

static void se_controller(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x7ecc, 4, "unk_7ecc", 50 },
		{ 0x7ed0, 4, "unk_7ed0", 1 },
		{ 0x7ed8, 4, "se.keep", f32(keep(t->se_n1)) },
		{ 0x7edc, 4, "se.keep", f32(keep(t->se_n2)) },
		{ 0x7ee0, 4, "se.take", f32(take(t->se_n1)) },
		{ 0x7ee4, 4, "se.take", f32(take(t->se_n2)) },
		{ 0x7ee8, 4, "se.ki", f32(fmul(t->se_ki1, d->dt)) },
		{ 0x7eec, 4, "se.ki", f32(fmul(t->se_ki2, d->dt)) },
		{ 0x7ef4, 4, "se.integral_max", f32(65536) },
		{ 0x7ef8, 4, "se.kp", f32(t->se_kp1) },
		{ 0x7efc, 4, "se.kp", f32(t->se_kp2) },
		{ 0x7f04, 4, "se.output_min", 100 },
		{ 0x7f08, 4, "se.output_max", d->top },
		{ 0x7f0c, 4, "se.output_start", d->base },
		{ 0x7f14, 4, "se.period_us_float", f32(1000 * d->period_ms) },
		{ 0x7f18, 4, "se.target", 1400 },
		{ 0x7f24, 4, "se.length_ms", t->se_n1 * d->period_ms },
		{ 0x7f28, 4, "se.length_ms", t->se_n2 * d->period_ms },
		{ 0x7f2c, 8, "se.length_ticks", ticks(d, t->se_n1) },
		{ 0x7f34, 8, "se.length_ticks", ticks(d, t->se_n2) },
		{ 0x7f40, 4, "unk_7f40", f32(65536) },
		{ 0x7f68, 4, "se.period_us", 1000 * d->period_ms },
		{ 0x7f6c, 4, "se.periods_in_33_ms", (33 + d->period_ms / 2) / d->period_ms },
		{ 0x7f70, 4, "se.inactive_threshold", t->se_inactive },
		{ 0x7f74, 4, "se.engage_criterion", t->se_engage },
		{ 0x7f78, 4, "se.engage_tolerance", t->se_engage_tol },
		{ 0x7f7c, 4, "se.reset_tolerance", t->se_reset_tol },
		{ 0x7f80, 4, "se.reset_criterion", t->se_reset },
		{}
	};

	image_put(image, 0, fields);
}

static void unknown_controllers(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x7570, 4, "x.integral_max", f32(65536) },
		{ 0x7574, 4, "x.output_min_float", f32(t->duty) },
		{ 0x7578, 4, "x.output_max_float", f32(d->top) },
		{ 0x757c, 4, "x.top_mhz", b->ladders[FREQ_A][b->states - 1] },
		{ 0x7590, 4, "x.output_min", t->duty },
		{ 0x7598, 4, "unk_7598", f32(100) },
		{ 0x759c, 4, "x.output_max", d->top },
		{ 0x75a4, 4, "x.keep", f32(keep(5)) },
		{ 0x75a8, 4, "x.take", f32(take(5)) },
		{ 0x7fb0, 4, "y.integral_max", f32(65536) },
		{ 0x7fc0, 4, "y.output_min", t->duty },
		{ 0x7fc4, 4, "y.output_max", d->top },
		{ 0x81ac, 4, "unk_81ac", 4 },
		{ 0x81b8, 4, "z.keep", f32(keep(32)) },
		{ 0x81c0, 4, "z.take", f32(take(32)) },
		{ 0x81c8, 4, "z.ki", f32(5) },
		{ 0x81d4, 4, "z.integral_max", f32(65536) },
		{ 0x81d8, 4, "z.kp", f32(15) },
		{ 0x81e4, 4, "z.output_min", d->top - 100 },
		{ 0x81e8, 4, "z.output_max, output_start", d->top, 2 },
		{ 0x81f8, 4, "unk_81f8", d->top },
		{ 0x822c, 4, "z.output", d->top },
		{}
	};

	image_put(image, 0, fields);
}

static void sensors(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x8ed8, 8, "sensor_mask", b->sensor_mask ?: SENSOR_MASK },
		{}
	};

	image_put(image, 0, fields);
}

static void overheat_guard(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x8288, 8, "overheat.sensors", DIE_SENSORS },
		{ 0x8290, 4, "overheat.unk_8290", 125 },
		{ 0x8294, 4, "overheat.unk_8294", 1 },
		{}
	};

	image_put(image, 0, fields);
}

static void gpu_class(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x0fb8, 4, "gpu_class", 0x1b },
		{ 0x0fbc, 4, "revision_code", 4 },
		{ 0x0fc0, 4, "core_slots", 10 },
		{}
	};

	image_put(image, 0, fields);
}

static void policy(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x010, 4, "avg.length", d->avg_n },
		{ 0x014, 4, "avg.ki", f32(d->avg_ki) },
		{ 0x018, 4, "avg.kp", f32(t->avg_kp) },
		{ 0x01c, 4, "avg.output_min", t->avg_duty },
		{ 0x020, 4, "unk_020", 1 },
		{ 0x0c8, 4, "die.limit", s->die_limit },
		{ 0x0cc, 4, "die.release", 100 * t->release_c },
		{ 0x0d8, 4, "die.kp", f32(t->die_kp) },
		{ 0x0dc, 4, "die.ki", f32(fmul(t->die_ki, d->dt_exact)) },
		{ 0x0f0, 4, "turbo.target", d->turbo_target },
		{ 0x0f4, 4, "turbo.length", 200 },
		{ 0x108, 4, "turbo.kp", f32(d->turbo_kp) },
		{ 0x10c, 4, "turbo.ki", f32(d->turbo_ki) },
		{ 0x110, 4, "unk_110", 625 },
		{ 0x128, 4, "ppm.enabled", 1 },
		{ 0x12c, 4, "ppm.target", b->max_power },
		{ 0x130, 4, "ppm.kp", f32(t->ppm_kp) },
		{ 0x134, 4, "unk_134", f32(1.2) },
		{ 0x604, 4, "z.kp", f32(15) },
		{ 0x608, 4, "z.ki", f32(5) },
		{ 0x60c, 4, "z.length", 32 },
		{ 0x610, 4, "z.output_max", d->top },
		{ 0x620, 4, "z.output_min", d->top - 100 },
		{}
	};

	image_put(image, G16_POLICY - G16_STATUS_B, fields);
}

static void region_c(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x000, 4, "trace_mask", s->trace_mask },
		{ 0x024, 4, "unk_024", 4096 },
		{ 0x030, 4, "idle_enable", s->idle_enable },
		{ 0x054, 2, "unk_054", 0xffff },
		{ 0x056, 2, "unk_056", 40 },
		{ 0x058, 2, "unk_058", 0xffff },
		{ 0x078, 4, "unk_078", 1 },
		{ 0x084, 4, "max_power", b->max_power },
		{ 0x088, 4, "state_limit_a", 1000 },
		{ 0x08c, 4, "state_limit_b", 1000 },
		{ 0x098, 4, "state_limit_c", 1000 },
		{ 0x7ec, 4, "unk_7ec", 1 },
		{ 0x7f0, 4, "unk_7f0", 1 },
		{ 0x998, 4, "unk_998", 32 },
		{ 0x99c, 4, "unk_99c", 8 },
		{ 0x9a0, 4, "unk_9a0", 256 },
		{ 0x9a4, 4, "unk_9a4", 1 },
		{ 0x9bc, 4, "power_off_delay_ms", 40 },
		{ 0x9c8, 4, "unk_9c8", 64 },
		{ 0x9cc, 4, "unk_9cc", 64 },
		{ 0x9d0, 4, "unk_9d0", 2 },
		{ 0xe28, 4, "fault_control", s->fault_control },
		{ 0xe2c, 4, "unk_e2c", 1 },
		{}
	};

	image_put(image, 0, fields);
}

static void tuned_region_c(INPUTS)
{
	const struct image_field fields[] = {
		{ 0x024, 4, "unk_024", 3000 },
		{ 0x034, 4, "idle.unk_034", 1 },
		{ 0x088, 4, "state_limit_a, state_limit_b", d->top, 2 },
		{ 0x098, 4, "state_limit_c", d->top },
		{ 0x7c4, 4, "idle.unk_7c4", 1250 },
		{ 0x7c8, 4, "idle.unk_7c8", f32(1) },
		{ 0x7cc, 4, "idle.unk_7c8", f32(0.8) },
		{ 0x7d0, 4, "idle.unk_7c8", f32(0.2) },
		{ 0x7d4, 4, "idle.unk_7c8", f32(0.9) },
		{ 0x7d8, 4, "idle.unk_7c8", f32(0.1) },
		{ 0x7dc, 4, "idle.unk_7c8", f32(0.25) },
		{ 0x7e0, 4, "idle.unk_7c8", f32(0.7) },
		{ 0x7e4, 4, "idle.unk_7c8", f32(0.9) },
		{ 0x7e8, 4, "idle.unk_7e8", 6 },
		{ 0x7f4, 4, "unk_7f4", 100, 2 },
		{ 0x9b8, 4, "idle_delay_ms", 2 },
		{ 0x9c0, 4, "early_wake_timeout_ms", 5 },
		{ 0x9c8, 4, "unk_9c8", 40 },
		{ 0x9cc, 4, "unk_9cc", 50 },
		{ 0x9d0, 4, "unk_9d0", 1 },
		{}
	};

	image_put(image, 0, fields);
}

void g16_fill_hardware(struct image *image, const struct g16_inputs *in)
{
	static void (*const parts[])(INPUTS) = {
		hardware_data, voltages, general, power_limiter, peak_power, utilisation,
		die_temperature, turbo_controller, average_power, se_controller,
		unknown_controllers,
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		put(image, in, parts[i]);
	if (in->settings.profile != PROFILE_BASELINE)
		put(image, in, sensors);
	if (in->settings.profile == PROFILE_TUNED) {
		put(image, in, overheat_guard);
		if (in->board->revision == REVISION_B1)
			put(image, in, gpu_class);
	}
}

void g16_fill_policy(struct image *image, const struct g16_inputs *in)
{
	put(image, in, policy);
}

void g16_fill_region_c(struct image *image, const struct g16_inputs *in)
{
	put(image, in, region_c);
	if (in->settings.profile == PROFILE_TUNED)
		put(image, in, tuned_region_c);
}
