/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tests expect of each GPU. */
#ifndef GUEST_CHIP_H
#define GUEST_CHIP_H

#include "check.h"

#define HALT_DEFAULTS									\
	"inject_on=any inject_context=0 fault_bank=0 halt_event=prompt halt_list=exact "	\
	"recovery=abort"

struct range {
	u64 start;
	u64 end;
};

/* What only some chips, with their back ends, have. chip.c says what each is. */
enum trait {
	ANY_CHIP,
	RECOVERY,
	PRIORITIES,
	FIRMWARE_BARRIERS,
	OWN_POOLS,
	RENDERS_IN_KERNEL_RANGE,
	STATE_RULES,
	RENDER_SUSPENSION,
	VERTEX_TIME,
	TVB_MINIMUM,
	TVB_RETRIES,
	TVB_STATISTICS,
	STRAY_REPORTS_PASS,
	LENT_LANES,
	GATED_UNMAP,
	LATE_START,
	TWO_COPROCESSORS,
	FATAL_REPORTS,
	TRAITS,
};

/**
 * struct chip - facts about one GPU
 * @id: chip_id of GET_PARAMS
 * @traits: a bit for each &enum trait that it has
 * @model_defaults: values of the model's options that only this chip has
 * @generation: gpu_generation of GET_PARAMS
 * @variant: gpu_variant of GET_PARAMS
 * @revision: gpu_revision of GET_PARAMS
 * @max_khz: top frequency of the model's default board
 * @cores: core slots in its one cluster
 * @core_mask: those that the default board has
 * @features: features of GET_PARAMS
 * @kernel_min_size: vm_kernel_min_size of GET_PARAMS
 * @kernel: the kernel range that the Mesa for this GPU asks for
 * @reserved: what the kernel keeps outside that range
 * @reserved_count: how many ranges that is
 * @compute_pool: the first block of the operand pool for compute, in one of those ranges
 * @pools_size: the least that fdinfo shows for a VM that has run both kinds of command
 * @contexts: most hardware contexts that the driver lends to VMs for compute
 * @queue_renders: most renders that the driver publishes for a queue
 * @queue_computes: the same for compute commands
 * @lane_items: most commands and barriers of one kind that the firmware can hold for a queue
 * @tvb_first_blocks: size of a new TVB
 * @tvb_step: a TVB grows by multiples of this
 * @tvb_max_blocks: highest ceiling of a TVB
 */
struct chip {
	u32 id;
	u32 traits;
	const char *model_defaults;
	u32 generation;
	u32 variant;
	u32 revision;
	u32 max_khz;
	u32 cores;
	u64 core_mask;
	u64 features;
	u64 kernel_min_size;
	struct range kernel;
	struct range reserved[3];
	unsigned int reserved_count;
	u64 compute_pool;
	u64 pools_size;
	unsigned int contexts;
	unsigned int queue_renders;
	unsigned int queue_computes;
	unsigned int lane_items;
	unsigned int tvb_first_blocks;
	unsigned int tvb_step;
	unsigned int tvb_max_blocks;
};

/* The machine's GPU, by its device tree, which still answers once the device has failed. */
const struct chip *this_chip(void);

static inline bool chip_has(enum trait trait)
{
	return trait == ANY_CHIP || this_chip()->traits & BIT(trait);
}

/* Why a test that needs @trait cannot run on a chip without it. */
const char *trait_absence(enum trait trait);

#endif /* GUEST_CHIP_H */
