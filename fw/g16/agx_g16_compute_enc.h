/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_COMPUTE_ENC_H
#define AGX_G16_COMPUTE_ENC_H

#include "fw/g16/abi/agx_g16_abi_compute.h"
#include "fw/g16/agx_g16_work_args.h"

struct drm_asahi_cmd_compute;

/**
 * enum agx_g16_sampler_layout - Where a compute descriptor has its sampler heap
 * @AGX_G16_SAMPLERS_FAMILY: after the mask, as in render works and on other chips
 * @AGX_G16_SAMPLERS_REFERENCE: in place of the mask, as in the reference driver
 *
 * Neither is known to have run on an M4. Without a heap they are the same.
 */
enum agx_g16_sampler_layout {
	AGX_G16_SAMPLERS_FAMILY,
	AGX_G16_SAMPLERS_REFERENCE,
};

/**
 * struct agx_g16_compute_buffers - The client addresses of a compute command's scratch
 * @context_store: a &struct agx_g16_context_store
 * @status_page: a page
 * @preempt: a &struct agx_abi_compute_preempt
 */
struct agx_g16_compute_buffers {
	u64 context_store;
	u64 status_page;
	u64 preempt;
};

/**
 * struct agx_g16_compute_args - What the kernel chooses for a compute command
 * @command: the part that renders have too
 * @lane: the compute lane
 * @sequence: the device's count of compute commands, this one included
 * @stats: firmware address of the device's compute statistics
 * @scratch: from agx_g16_compute_buffers_at()
 * @timestamps: the resolved user timestamps
 * @sampler_layout: the layout to use if the command has a sampler heap
 */
struct agx_g16_compute_args {
	struct agx_g16_command_args command;
	struct agx_g16_lane_args lane;
	u64 sequence;
	u64 stats;
	struct agx_g16_compute_buffers scratch;
	struct agx_g16_timestamp_args timestamps;
	enum agx_g16_sampler_layout sampler_layout;
};

/* The parts of the &struct agx_g16_compute_scratch at client address @gpu_va. */
struct agx_g16_compute_buffers agx_g16_compute_buffers_at(u64 gpu_va);

/* Prepares scratch, which is zeroed or has served the same VM, for the next command. */
void agx_g16_compute_scratch_reset(struct agx_g16_compute_scratch *scratch);

/**
 * agx_g16_compute_encode() - Fill a compute slot
 * @slot: zeroed, or as its last use left it
 * @cmd: a command that has passed agx_compute_check() and agx_g16_compute_refusal()
 * @args: the kernel's choices
 * @items: receives what to append to the compute lane
 *
 * The caller also adds 1 to the pool's use count.
 */
void agx_g16_compute_encode(struct agx_g16_compute_slot *slot,
			    const struct drm_asahi_cmd_compute *cmd,
			    const struct agx_g16_compute_args *args, struct agx_g16_items *items);

#endif
