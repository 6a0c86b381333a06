/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tests expect of each GPU. */
#ifndef GUEST_CHIP_H
#define GUEST_CHIP_H

#include "check.h"

struct range {
	u64 start;
	u64 end;
};

/**
 * struct chip - facts about one GPU
 * @id: chip_id of GET_PARAMS
 * @generation: gpu_generation of GET_PARAMS
 * @variant: gpu_variant of GET_PARAMS
 * @revision: gpu_revision of GET_PARAMS
 * @max_khz: top frequency of the model's default board
 * @cores: core slots in its one cluster
 * @kernel_min_size: vm_kernel_min_size of GET_PARAMS
 * @kernel: the kernel range that the Mesa for this GPU asks for
 * @reserved: what the kernel keeps outside that range
 * @compute_pool: the first block of the operand pool for compute, in one of those ranges
 * @contexts: hardware contexts that the driver lends to VMs
 * @lane_works: most commands of one kind that the driver publishes for a queue
 * @lane_items: most commands and barriers of one kind that the firmware can hold for a queue
 * @tvb_first_blocks: size of a new TVB
 * @tvb_max_blocks: default ceiling of a TVB
 */
struct chip {
	u32 id;
	u32 generation;
	u32 variant;
	u32 revision;
	u32 max_khz;
	u32 cores;
	u64 kernel_min_size;
	struct range kernel;
	struct range reserved[3];
	u64 compute_pool;
	unsigned int contexts;
	unsigned int lane_works;
	unsigned int lane_items;
	unsigned int tvb_first_blocks;
	unsigned int tvb_max_blocks;
};

const struct chip *chip_find(u32 id);

#endif /* GUEST_CHIP_H */
