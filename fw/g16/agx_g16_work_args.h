/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_WORK_ARGS_H
#define AGX_G16_WORK_ARGS_H

#include "fw/g16/abi/agx_g16_abi_work.h"
#include "fw/g16/agx_g16_queue_enc.h"

/**
 * struct agx_g16_command_args - What the kernel chooses for a command of either kind
 * @slot_va: firmware address of its slot
 * @alias_gpu: GPU address of the slot's alias
 * @context_slot: the context slot of its VM
 * @pool: firmware address of the descriptor of the VM's pool for this kind of command
 * @ordinal: the number of earlier commands of this kind since the queue was initialised
 * @waits: the barriers before it: first for a render, then for a compute command
 * @wait_count: how many of those there are
 */
struct agx_g16_command_args {
	u64 slot_va;
	u64 alias_gpu;
	u32 context_slot;
	u64 pool;
	u64 ordinal;
	struct agx_g16_wait waits[AGX_G16_MAX_WAITS];
	unsigned int wait_count;
};

/**
 * struct agx_g16_timestamp_args - Where a work's user timestamps go
 * @start: firmware address in the timestamp window, or 0 for none
 * @end: likewise
 */
struct agx_g16_timestamp_args {
	u64 start;
	u64 end;
};

/* The barriers, a TVB's init item and the work. */
#define AGX_G16_MAX_ITEMS	(AGX_G16_MAX_WAITS + 2)

/**
 * struct agx_g16_items - What a command adds to one lane's ring
 * @va: the items' firmware addresses, in order; the last is the work
 * @count: how many there are
 */
struct agx_g16_items {
	u64 va[AGX_G16_MAX_ITEMS];
	unsigned int count;
};

#endif
