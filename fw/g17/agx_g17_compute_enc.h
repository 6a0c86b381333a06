/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_COMPUTE_ENC_H
#define AGX_G17_COMPUTE_ENC_H

#include "fw/g17/abi/agx_g17_abi_compute.h"
#include "fw/g17/agx_g17_queue_enc.h"

/**
 * struct agx_g17_compute_args - What the kernel chooses for a compute command
 * @job: the part that renders have too
 * @save_area_gpu: client address of %AGX_G17_SAVE_AREA_SIZE bytes
 * @operand_state_gpu: client address of the lane's &struct agx_g17_operand_state
 * @terminate_gpu: that of the stream's terminating word, or 0 to go by the command's end
 */
struct agx_g17_compute_args {
	struct agx_g17_job_args job;
	u64 save_area_gpu;
	u64 operand_state_gpu;
	u64 terminate_gpu;
};

void agx_g17_encode_compute_descriptor(struct agx_g17_compute_descriptor *descriptor,
				       const struct drm_asahi_cmd_compute *cmd,
				       const struct agx_g17_compute_args *args);
void agx_g17_encode_compute_bind(struct agx_g17_bind_item *item,
				 const struct agx_g17_job_args *job);

/* The caller sets the word at @counter_va to 1. */
void agx_g17_encode_compute_sched_record(struct agx_g17_sched_record *record, u64 counter_va,
					 u32 index);

/* Operand descriptors: that of all render lanes, and that of the compute lane in @context. */
void agx_g17_encode_render_operands(struct agx_g17_operand_descriptor *descriptor, u64 counter_va);
void agx_g17_encode_compute_operands(struct agx_g17_operand_descriptor *descriptor, u32 context,
				     u64 counter_va);

/* What the render descriptor is given before a render on an idle GPU, from the fourth on. */
void agx_g17_encode_idle_cursors(struct agx_g17_operand_cursors *cursors);

void agx_g17_encode_bank_entry(struct agx_g17_bank_entry *entry, enum agx_g17_bank bank);

/* The buffers that a bank's page list and table name. */
struct agx_pool_blocks agx_g17_operand_buffers(enum agx_g17_bank bank);

/* Each writes the whole pages that its entries reach, and leaves the rest of the object alone. */
void agx_g17_encode_operand_list(__le64 *list, struct agx_pool_blocks buffers);
void agx_g17_encode_operand_table(struct agx_abi_pool_block *table, struct agx_pool_blocks buffers);

#endif
