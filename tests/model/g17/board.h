/* SPDX-License-Identifier: GPL-2.0-only */
/* The machines with an A18 Pro that the model can be, as their boot loaders describe them. */
#ifndef MODEL_G17_BOARD_H
#define MODEL_G17_BOARD_H

#include "core.h"

#define G17_SGX			0x480000000ull
#define G17_SGX_SIZE		0x4000000
#define G17_ASC(instance)	(0x482600000ull + 0x800000 * (instance))
#define G17_MAILBOX(instance)	(G17_ASC(instance) + 0x8000)
#define G17_PMGR		0x300700000ull
#define G17_PMGR_SIZE		0x14000
#define G17_PS_GFX		0x1f0

/* The firmware's performance states, and the entries of the loader's list that they come from. */
#define G17_STATES		11
#define G17_LISTED_STATES	16

extern const u32 g17_index_a[G17_STATES], g17_index_b[G17_STATES];
extern const u32 g17_listed_mhz[G17_LISTED_STATES];

enum { PRIMARY, SECONDARY, INSTANCES };

enum { REGION_TTBS, REGION_PAGETABLES, REGION_L2, REGION_HANDOFF, REGION_FIRMWARE,
	REGION_FIRMWARE_SECONDARY, G17_REGIONS };

struct g17_board {
	u32 core_mask;
	u32 core_mv[G17_STATES];
	u32 sram_mv[G17_STATES];
	struct model_window regions[G17_REGIONS];
};

#define G17_BOARD_CHOICES	CHOICES("j700", "synthetic")

extern const struct g17_board g17_boards[];

/* A driver must accept the trees before G17_TREE_BAD_BUILD and refuse the rest. */
enum g17_tree {
	G17_TREE_GOOD,
	G17_TREE_NO_SOURCE,
	G17_TREE_BAD_BUILD,
	G17_TREE_BAD_ABI,
	G17_TREE_BAD_VM_REGION,
	G17_TREE_NO_MAILBOX,
	G17_TREE_NO_REGION,
	G17_TREE_OVERLAP,
	G17_TREE_SHORT_LADDER,
	G17_TREE_BAD_FREQUENCY,
	G17_TREE_NO_PROPERTY,
	G17_TREE_M5,
	G17_TREE_M4_MAX,
};

#define G17_TREE_CHOICES \
	CHOICES("good", "no_source", "bad_build", "bad_abi", "bad_vm_region", "no_mailbox", \
		"no_region", "overlap", "short_ladder", "bad_frequency", "no_property", "m5", \
		"m4_max")

void g17_print_tree(const struct g17_board *board, enum g17_tree tree, FILE *out);

#endif /* MODEL_G17_BOARD_H */
