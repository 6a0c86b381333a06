/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_MAP_H
#define AGX_G17_MAP_H

/**
 * DOC: The A18 Pro firmware's address map
 *
 * Nobody has moved an object of the start-up, and the firmware computes some
 * addresses itself, so all are those that are proven on hardware.
 *
 * AGX_G17_VA_* are firmware addresses, AGX_G17_LOW_* are in the lower half of
 * context 0, and AGX_G17_GPU_* are a client's. The last two overlap, but are
 * different memory. The addresses of lanes are in agx_g17_lane_map.c.
 */

#include <linux/sizes.h>

#include "fw/abi/agx_abi_tvb.h"

/* Two arenas: one shared with the host, one mostly cached by the firmware. */
#define AGX_G17_SHARED(offset)		(0xfffffc2000000000ULL + (offset))
#define AGX_G17_PRIVATE(offset)		(0xfffffc20c0000000ULL + (offset))
#define AGX_G17_IN_WINDOW(offset)	(AGX_RENDER_WINDOW + (offset))

/* The init data. */
#define AGX_G17_VA_STATE_AREA		AGX_G17_SHARED(0x020000)
#define AGX_G17_VA_REGION_C		AGX_G17_SHARED(0x1a0000)
#define AGX_G17_VA_ROOT(instance)	AGX_G17_SHARED(0x1a8000 + 0x8000 * (instance))
#define AGX_G17_VA_REGION_A		AGX_G17_SHARED(0x1b8000)
#define AGX_G17_VA_FWCTL_STATE		AGX_G17_SHARED(0x1c0000)
#define AGX_G17_VA_FWCTL_RING		AGX_G17_SHARED(0x1c0040)
#define AGX_G17_VA_SCHEDULER_PAGE	AGX_G17_SHARED(0x15d8000)
#define AGX_G17_VA_BUNDLE		AGX_G17_PRIVATE(0x788000)
#define AGX_G17_VA_BLANK_PAGE		AGX_G17_PRIVATE(0x7c8000)

/* The address of a member of &struct agx_g17_state_area, and of &struct agx_g17_bundle. */
#define AGX_G17_VA_STATE(member) \
	(AGX_G17_VA_STATE_AREA + offsetof(struct agx_g17_state_area, member))
#define AGX_G17_VA_BUNDLED(member) \
	(AGX_G17_VA_BUNDLE + offsetof(struct agx_g17_bundle, member))

/* Tables that the GPU reaches too: of TVBs, of operand banks, and two of jobs. */
#define AGX_G17_VA_POOL_TABLE		AGX_G17_SHARED(0x15e0000)
#define AGX_G17_LOW_POOL_TABLE		0x7001838000ULL
#define AGX_G17_VA_BANK_TABLE		AGX_G17_SHARED(0x15e8000)
#define AGX_G17_LOW_BANK_TABLE		0x7001840000ULL
#define AGX_G17_VA_JOB_TABLE_0		AGX_G17_PRIVATE(0x7d0000)
#define AGX_G17_LOW_JOB_TABLE_0		0x7001848000ULL
#define AGX_G17_VA_JOB_TABLE_2		AGX_G17_PRIVATE(0x7f8000)
#define AGX_G17_LOW_JOB_TABLE_2		0x7001870000ULL

#define AGX_G17_VA_WINDOWS		AGX_G17_SHARED(0x180000000)
#define AGX_G17_VA_TIMESTAMPS		AGX_G17_SHARED(0x181400000)

/* Nothing that is fixed lies in these two ranges. */
#define AGX_G17_VA_FREE			AGX_G17_SHARED(0x200000000)
#define AGX_G17_LOW_FREE		0x7200000000ULL
#define AGX_G17_FREE_SIZE		SZ_4G

/* Arrays that all render lanes share. An unfinished render holds one index into all of them. */
#define AGX_G17_RENDER_SLOTS		240
#define AGX_G17_VA_VERTEX_DESCRIPTORS	AGX_G17_PRIVATE(0x018000)
#define AGX_G17_LOW_VERTEX_DESCRIPTORS	0x7000000000ULL
#define AGX_G17_VA_FRAG_DESCRIPTORS	AGX_G17_PRIVATE(0x0b0000)
#define AGX_G17_LOW_FRAG_DESCRIPTORS	0x7000098000ULL
#define AGX_G17_VA_RENDER_EVENT_ITEMS	AGX_G17_PRIVATE(0x5e8000)
#define AGX_G17_VA_RENDER_BIND_ITEMS	AGX_G17_PRIVATE(0x600000)
#define AGX_G17_VA_RENDER_TIMES		AGX_G17_PRIVATE(0xf050000)	/* not cached */

/* Arrays of 32-bit words for the render queues and the primer. */
#define AGX_G17_VA_DRIVER_STAMPS	AGX_G17_SHARED(0x1c8000)
#define AGX_G17_VA_FW_STAMPS		AGX_G17_PRIVATE(0x7c0000)

/* Lane 0 runs the first render only, and lane 1 does not exist. */
#define AGX_G17_OPENING_LANE		0
#define AGX_G17_OPENING_CONTEXT		1
#define AGX_G17_FIRST_RENDER_LANE	2
#define AGX_G17_RENDER_LANES		15	/* one more than the last */
#define AGX_G17_VA_OPENING_QUEUES	AGX_G17_PRIVATE(0x000000)
#define AGX_G17_GPU_OPENING_PAGE_LIST	AGX_G17_IN_WINDOW(0x190000)
#define AGX_G17_GPU_STAND_IN_SCRATCH	AGX_G17_IN_WINDOW(0x1b0000)	/* free in lane 0 */

#define AGX_G17_COMPUTE_LANES		47
#define AGX_G17_FIRST_COMPUTE_QUEUE	32
#define AGX_G17_FIRST_COMPUTE_CONTEXT	4
#define AGX_G17_COMPUTE_LABEL(number)	(0x200 + (number))

/* The primer's root is in this context and the next. */
#define AGX_G17_PRIMER_CONTEXT		2
#define AGX_G17_VA_PRIMER_SCHED_COUNTER	AGX_G17_SHARED(0x1630004)
#define AGX_G17_VA_PRIMER_OPERAND_COUNT	AGX_G17_SHARED(0x1638000)
#define AGX_G17_GPU_PRIMER_STREAM	0x100000c8000ULL

/* The operand pools. Those of a render lane and of a compute lane overlap. */
#define AGX_G17_VA_RENDER_OPERANDS	AGX_G17_PRIVATE(0x828000)
#define AGX_G17_VA_RENDER_OPERAND_COUNT	AGX_G17_SHARED(0x1600000)
#define AGX_G17_GPU_OPERAND_LIST	0x7000000000ULL
#define AGX_G17_OPERAND_LIST_SIZE	SZ_2M
#define AGX_G17_GPU_OPERAND_TABLE	0x7000208000ULL
#define AGX_G17_OPERAND_TABLE_SIZE	SZ_64K
#define AGX_G17_GPU_RENDER_BUFFERS	0x7000220000ULL
#define AGX_G17_RENDER_BUFFERS		28
#define AGX_G17_GPU_RENDER_GAP_PAGE_0	0x7001088000ULL	/* mapped, between two buffers */
#define AGX_G17_GPU_RENDER_GAP_PAGE_1	0x70017c0000ULL
#define AGX_G17_GPU_OPERAND_STATE	0x7000220000ULL
#define AGX_G17_GPU_COMPUTE_BUFFERS	0x7000238000ULL
#define AGX_G17_COMPUTE_BUFFERS		21
#define AGX_G17_COMPUTE_BUFFERS_MAPPED	42

/* Every lane's root has a zeroed page here. */
#define AGX_G17_GPU_CLIENT_PAGE		0x2ffffff8000ULL

/* The three ranges that clients cannot bind, each up to its _END. */
#define AGX_G17_GPU_OPENING		AGX_G17_IN_WINDOW(0x70000)
#define AGX_G17_GPU_OPENING_END		AGX_G17_IN_WINDOW(0x228000)
#define AGX_G17_GPU_TILER		AGX_G17_IN_WINDOW(0x40000000)
#define AGX_G17_GPU_TILER_END		AGX_G17_IN_WINDOW(0xc0000000)
#define AGX_G17_GPU_OPERANDS		0x7000000000ULL
#define AGX_G17_GPU_OPERANDS_END	0x8000000000ULL

/* The second of them has each TVB's growth, then the lanes, then tile maps and tail pointers. */
#define AGX_G17_GPU_GROWTH(pool)	(AGX_G17_GPU_TILER + (u64)(pool) * SZ_64M)
#define AGX_G17_GPU_LANES		AGX_G17_IN_WINDOW(0x80000000)
#define AGX_G17_GPU_TILE_SCRATCH	AGX_G17_IN_WINDOW(0x9a000000)

/**
 * struct agx_g17_run - Zeroed pages of the firmware's
 * @va: their firmware address
 * @pages: how many there are
 * @prot: their class of mapping
 * @low: where the same pages are in context 0, or 0
 * @low_prot: their class of mapping there
 */
struct agx_g17_run {
	u64 va;
	u32 pages;
	u64 prot;
	u64 low;
	u64 low_prot;
};

/**
 * struct agx_g17_runs - A table of runs, in the order of their addresses
 * @runs: the table
 * @count: its length
 */
struct agx_g17_runs {
	const struct agx_g17_run *runs;
	unsigned int count;
};

#endif
