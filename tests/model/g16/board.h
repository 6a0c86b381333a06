/* SPDX-License-Identifier: GPL-2.0-only */
/* The machines that the model can be, as their boot loaders describe them. */
#ifndef MODEL_G16_BOARD_H
#define MODEL_G16_BOARD_H

#include "core.h"

#define G16_SGX			0x300000000ull
#define G16_SGX_SIZE		0x4000000
#define G16_ASC			0x302600000ull
#define G16_ASC_SIZE		0x88000
#define G16_MAILBOX		0x302608000ull
#define G16_PMGR		0x380700000ull
#define G16_PMGR_SIZE		0x14000
#define G16_PS_GFX		0x250

/* As on a Mac, four reserved regions lie near the top of RAM. */
#define G16_TTBS		(MODEL_RAM_BASE + MODEL_RAM_SIZE - 0x48000)
#define G16_PAGETABLES_SIZE	0x40000
#define G16_PAGETABLES		(G16_TTBS - G16_PAGETABLES_SIZE)
#define G16_L2			(G16_PAGETABLES - 0x4000)
#define G16_HANDOFF		(G16_L2 - 0x4000)
#define G16_FW_DATA		(MODEL_RAM_BASE + 0x1df4000)
#define G16_FW_DATA_SIZE	0x13c000

#define G16_MAX_STATES		16

enum g16_ladder { FREQ_A, FREQ_B, INDEX_A, INDEX_B, V_CORE, V_SRAM, REL_A, REL_B, G16_LADDERS };

/* The settings of the firmware's controllers. Each is four bytes. */
struct g16_tunables {
	u32 duty;
	u32 pwr_min;
	u32 pwr_n;
	float pwr_ki;
	float pwr_kp;
	u32 ppm_ms;
	float ppm_ki;
	float ppm_kp;
	u32 base;
	u32 util;
	u32 dz;
	u32 boost;
	u32 boost_step;
	u32 reset_iters;
	u32 drop;
	u32 perf_min;
	u32 perf_n1;
	u32 perf_n2;
	float perf_ki1;
	float perf_ki2;
	float perf_kp1;
	float perf_kp2;
	u32 se_n1;
	u32 se_n2;
	float se_ki1;
	float se_ki2;
	float se_kp1;
	float se_kp2;
	u32 se_inactive;
	u32 se_engage;
	u32 se_engage_tol;
	u32 se_reset_tol;
	u32 se_reset;
	u32 tgt_n;
	u32 avg_duty;
	float avg_kp;
	float avg_ki_rate;
	float avg_ki_step;
	u32 avg_ms_in;
	u32 avg_n_in;
	u32 release_c;
	u32 die_delta;
	float die_ki;
	float die_kp;
	u32 turbo;
};

#define G16_TUNABLES		(sizeof(struct g16_tunables) / sizeof(u32))
#define TUNABLE(member)		(offsetof(struct g16_tunables, member) / sizeof(u32))
#define HAS_TUNABLE(board, member) ((board)->has_tunable[TUNABLE(member)])

/**
 * struct g16_board - what the device tree says
 * @name: as in the root's compatible
 * @revision: the chip's revision
 * @core_mask: which cores are present
 * @states: how many performance states, "off" included
 * @ladders: their values
 * @max_power: of the top state, in mW
 * @power_ladder: @max_power is given as older loaders give it
 * @period_ms: of the power loop
 * @period_ticks: the same, more exactly; 0 if the tree lacks it
 * @no_gpc: clears a flag in the init data
 * @mcc: which memory controllers exist; 0 if the tree does not say
 * @irq: the interrupt controller's register
 * @two_irq_records: @irq is the second of two records
 * @sensor_mask: the temperature sensors; 0 if the tree does not say
 * @tunables: with defaults for those that the tree lacks
 * @has_tunable: which of them it has
 */
struct g16_board {
	const char *name;
	u32 revision;
	u32 core_mask;
	u32 states;
	u32 ladders[G16_LADDERS][G16_MAX_STATES];
	u32 max_power;
	bool power_ladder;
	u32 period_ms;
	u32 period_ticks;
	u32 no_gpc;
	u32 mcc;
	u64 irq;
	bool two_irq_records;
	u32 sensor_mask;
	struct g16_tunables tunables;
	bool has_tunable[G16_TUNABLES];
};

enum g16_board_id { BOARD_J773G, BOARD_J713, BOARD_SYNTHETIC };

#define G16_BOARD_CHOICES	CHOICES("j773g", "j713", "synthetic")

/* A driver must accept the trees before TREE_BAD_BUILD and refuse the rest. */
enum g16_tree {
	TREE_GOOD,
	TREE_NO_VERSION,
	TREE_MS_PERIOD,
	TREE_LONG_IRQ,
	TREE_SENSOR_MASK,
	TREE_BAD_BUILD,
	TREE_NO_REGION,
	TREE_SHORT_LADDER,
	TREE_SHORT_TUNABLE,
	TREE_BAD_BASE_STATE,
	TREE_OVERLAP,
	TREE_NO_PROPERTY,
};

#define G16_TREE_CHOICES \
	CHOICES("good", "no_version", "ms_period", "long_irq", "sensor_mask", "bad_build", \
		"no_region", "short_ladder", "short_tunable", "bad_base_state", "overlap", \
		"no_property")

void g16_board_init(struct g16_board *board, enum g16_board_id id, enum g16_tree tree);

/* The end of the property's name, and the bits of the value. */
const char *g16_tunable_name(unsigned int index);
u32 g16_tunable_bits(const struct g16_board *board, unsigned int index);

void g16_print_tree(const struct g16_board *board, enum g16_tree tree, FILE *out);

#endif /* MODEL_G16_BOARD_H */
