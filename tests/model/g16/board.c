// SPDX-License-Identifier: GPL-2.0-only
/*
 * The Mac mini, an 8-core MacBook Air, and a made-up machine on which nearly
 * every input of the init data has another value.
 */
#include "board.h"

#define ABSENT	UINT32_MAX

static const struct g16_board boards[] = {
	[BOARD_J773G] = {
		.name = "j773g",
		.revision = 0x11,
		.core_mask = 0x3ff,
		.states = 11,
		.ladders = {
			[FREQ_A] = { 0, 338, 618, 796, 928, 1056, 1170, 1278, 1338, 1470, 1578 },
			[FREQ_B] = { 0, 338, 618, 796, 928, 952, 1053, 1152, 1204, 1326, 1578 },
			[INDEX_A] = { 0, 1, 2, 3, 4, 6, 8, 10, 12, 14, 15 },
			[INDEX_B] = { 0, 1, 2, 3, 4, 5, 7, 9, 11, 13, 15 },
			[V_CORE] = { 125, 615, 645, 680, 725, 780, 835, 875, 905, 980, 1055 },
			[V_SRAM] = { 780, 780, 780, 780, 780, 780, 835, 875, 905, 980, 1055 },
			[REL_A] = { 0, 8, 14, 21, 27, 36, 44, 54, 60, 79, 100 },
			[REL_B] = { 0, 0, 0, 0, 16, 33, 47, 61, 69, 86, 100 },
		},
		.max_power = 37237,
		.period_ms = 8,
		.period_ticks = 200000,
		.irq = 0x381014048,
	},
	[BOARD_J713] = {
		.name = "j713",
		.revision = 0x11,
		.core_mask = 0x3bd,
		.states = 10,
		.ladders = {
			[FREQ_A] = { 0, 338, 618, 796, 928, 1056, 1170, 1278, 1338, 1470 },
			[FREQ_B] = { 0, 338, 618, 796, 836, 952, 1053, 1152, 1204, 1326 },
			[INDEX_A] = { 0, 1, 2, 3, 5, 7, 9, 11, 13, 15 },
			[INDEX_B] = { 0, 1, 2, 3, 4, 6, 8, 10, 12, 14 },
			[V_CORE] = { 125, 615, 655, 690, 735, 790, 850, 890, 920, 995 },
			[V_SRAM] = { 780, 780, 780, 780, 780, 790, 850, 890, 920, 995 },
			[REL_A] = { 0, 8, 17, 25, 34, 46, 60, 72, 82, 100 },
			[REL_B] = { 0, 0, 24, 40, 52, 63, 73, 83, 88, 100 },
		},
		.max_power = 24676,
		.period_ms = 8,
		.period_ticks = 200000,
		.irq = 0x381014048,
	},
	[BOARD_SYNTHETIC] = {
		.name = "j773g",
		.revision = 0x10,
		.core_mask = 0x3bd,
		.states = 6,
		.ladders = {
			[FREQ_A] = { 0, 300, 500, 700, 900, 1100 },
			[FREQ_B] = { 0, 290, 480, 660, 850, 1010 },
			[INDEX_A] = { 0, 2, 4, 6, 8, 10 },
			[INDEX_B] = { 0, 1, 3, 5, 7, 9 },
			[V_CORE] = { 120, 600, 660, 720, 800, 900 },
			[V_SRAM] = { 770, 771, 772, 773, 810, 910 },
			[REL_A] = { 0, 11, 27, 44, 69, 100 },
			[REL_B] = { 0, 0, 1, 34, 67, 100 },
		},
		.max_power = 18111,
		.power_ladder = true,
		.period_ms = 6,
		.no_gpc = 1,
		.mcc = 0xd,
		.irq = 0x38101c050,
		.two_irq_records = true,
	},
};

/* In the order of struct g16_tunables. Floats are given as their bits. */
static const struct {
	unsigned int index;
	const char *name;
	u32 fallback;
	u32 synthetic;
} tunables[G16_TUNABLES] = {
	{ TUNABLE(duty), "pwr-min-duty-cycle", 40, 31 },
	{ TUNABLE(pwr_min), "pwr-integral-min-clamp", 0, 17 },
	{ TUNABLE(pwr_n), "pwr-filter-time-constant", 313, 211 },
	{ TUNABLE(pwr_ki), "pwr-integral-gain", 0x3ca59586, 0x3cfdf3b6 },
	{ TUNABLE(pwr_kp), "pwr-proportional-gain", 0x40a90fdb, 0x40966666 },
	{ TUNABLE(ppm_ms), "ppm-filter-time-constant-ms", 16, 45 },
	{ TUNABLE(ppm_ki), "ppm-ki", 0x43160000, 0x42b70000 },
	{ TUNABLE(ppm_kp), "ppm-kp", 0x3e800000, 0x3eb33333 },
	{ TUNABLE(base), "perf-base-pstate", 1, 2 },
	{ TUNABLE(util), "perf-tgt-utilization", 85, 88 },
	{ TUNABLE(dz), "perf-dz", 0, 3 },
	{ TUNABLE(boost), "perf-boost-min-util", 95, 92 },
	{ TUNABLE(boost_step), "perf-boost-ce-step", 50, 45 },
	{ TUNABLE(reset_iters), "perf-reset-iters", 6, 9 },
	{ TUNABLE(drop), "perf-filter-drop-threshold", 0, 2 },
	{ TUNABLE(perf_min), "perf-integral-min-clamp", 0, 8 },
	{ TUNABLE(perf_n1), "perf-filter-time-constant", 5, 7 },
	{ TUNABLE(perf_n2), "perf-filter-time-constant2", 200, 150 },
	{ TUNABLE(perf_ki1), "perf-integral-gain", 0x3f4c28f6, 0x3f1c28f6 },
	{ TUNABLE(perf_ki2), "perf-integral-gain2", 0x3f4c28f6, 0x3e428f5c },
	{ TUNABLE(perf_kp1), "perf-proportional-gain", 0x40accccd, 0x40c33333 },
	{ TUNABLE(perf_kp2), "perf-proportional-gain2", 0x40accccd, 0x40533333 },
	{ TUNABLE(se_n1), "se-filter-time-constant", 9, 11 },
	{ TUNABLE(se_n2), "se-filter-time-constant-1", 3, 13 },
	{ TUNABLE(se_ki1), "se-ki", 0xc2480000, 0xc2240000 },
	{ TUNABLE(se_ki2), "se-ki-1", 0xc2c80000, 0xc2ae0000 },
	{ TUNABLE(se_kp1), "se-kp", 0xc0a00000, 0xc0900000 },
	{ TUNABLE(se_kp2), "se-kp-1", 0xc0a00000, 0xc1180000 },
	{ TUNABLE(se_inactive), "se-inactive-threshold", 2500, 2300 },
	{ TUNABLE(se_engage), "se-engagement-criteria", 600, 550 },
	{ TUNABLE(se_engage_tol), "se-engagement-tolerance", 2, 5 },
	{ TUNABLE(se_reset_tol), "se-reset-tolerance", 4, 12 },
	{ TUNABLE(se_reset), "se-reset-criteria", 50, 60 },
	{ TUNABLE(tgt_n), "avg-power-target-filter-tc", 1, 14 },
	{ TUNABLE(avg_duty), "avg-power-min-duty-cycle", 40, 33 },
	{ TUNABLE(avg_kp), "avg-power-kp", 0x401ae148, 0x3ff33333 },
	{ TUNABLE(avg_ki_rate), "avg-power-ki-only", 0x41870000, ABSENT },
	{ TUNABLE(avg_ki_step), "avg-power-ki", 0, 0x3d99999a },
	{ TUNABLE(avg_ms_in), "avg-power-filter-tc-ms", 0, 305 },
	{ TUNABLE(avg_n_in), "avg-power-input-filter-tc", 0, ABSENT },
	{ TUNABLE(release_c), "fast-die0-release-temp", 80, 77 },
	{ TUNABLE(die_delta), "fast-die0-prop-tgt-delta", 0, 15 },
	{ TUNABLE(die_ki), "fast-die0-integral-gain", 0x43480000, 0x439b0000 },
	{ TUNABLE(die_kp), "fast-die0-proportional-gain", 0x42f00000, 0x42300000 },
	{ TUNABLE(turbo), "turbo-controller-input", 2, 0 },
};

static void set_tunable(struct g16_board *board, unsigned int index, u32 value, bool present)
{
	memcpy((char *)&board->tunables + index * sizeof(value), &value, sizeof(value));
	board->has_tunable[index] = present;
}

const char *g16_tunable_name(unsigned int index)
{
	return tunables[index].name;
}

u32 g16_tunable_bits(const struct g16_board *board, unsigned int index)
{
	u32 value;

	memcpy(&value, (const char *)&board->tunables + index * sizeof(value), sizeof(value));
	return value;
}

void g16_board_init(struct g16_board *board, enum g16_board_id id, enum g16_tree tree)
{
	*board = boards[id];
	for (size_t i = 0; i < G16_TUNABLES; i++) {
		bool present = id == BOARD_SYNTHETIC && tunables[i].synthetic != ABSENT;

		set_tunable(board, tunables[i].index,
			    present ? tunables[i].synthetic : tunables[i].fallback, present);
	}
	if (id == BOARD_J773G)
		set_tunable(board, TUNABLE(base), 3, true);

	if (tree == TREE_MS_PERIOD)
		board->period_ticks = 0;
	else if (tree == TREE_LONG_IRQ)
		board->two_irq_records = true;
	else if (tree == TREE_SENSOR_MASK)
		board->sensor_mask = 0x6b59;
	else if (tree == TREE_BAD_BASE_STATE)
		set_tunable(board, TUNABLE(base), board->states, true);
}
