/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_WORK_ENC_H
#define AGX_G16_WORK_ENC_H

/* What the compute, vertex and fragment encoders share. All expect zeroed destinations. */

#include <linux/array_size.h>
#include <linux/string.h>

#include "fw/g16/agx_g16_work_args.h"

/*
 * An entry of a register list. The registers have no known names, so each list
 * gives them by number, in the order that the hardware needs; repeats are meant.
 */
#define AGX_G16_REG(reg, val) { .number = cpu_to_le32(reg), .value = cpu_to_le64(val) }

/* Copies @count entries to @next, and returns the place after them. */
static inline struct agx_g16_register *
agx_g16_registers_append(struct agx_g16_register *next, const struct agx_g16_register *entries,
			 size_t count)
{
	memcpy(next, entries, count * sizeof(*entries));

	return next + count;
}

/**
 * struct agx_g16_work_id - What identifies a work, wherever it is named
 * @queue_info: firmware address of its lane's header
 * @fw_stamp: firmware address of its lane's stamp
 * @stamp_value: its stamp value
 * @event_slot: its lane's event slot
 * @uuid: its tag in the firmware's traces
 */
struct agx_g16_work_id {
	u64 queue_info;
	u64 fw_stamp;
	u32 stamp_value;
	u32 event_slot;
	u32 uuid;
};

/**
 * struct agx_g16_run_args - The firmware addresses that timestamp operations take
 * @times: the descriptor's &struct agx_g16_work_times
 * @params: the descriptor's &struct agx_g16_work_params
 * @fw_state: the descriptor's working storage for these operations
 * @user_pair: the &struct agx_g16_time_pair of the user timestamps, or 0
 */
struct agx_g16_run_args {
	u64 times;
	u64 params;
	u64 fw_state;
	u64 user_pair;
};

static inline void agx_g16_items_add(struct agx_g16_items *items, u64 va)
{
	items->va[items->count++] = va;
}

struct agx_g16_work_id agx_g16_work_identify(const struct agx_g16_lane_args *lane,
					     enum agx_g16_engine engine, u64 ordinal, u32 uuid);

void agx_g16_registers_close(struct agx_g16_register_list *list, const struct agx_g16_register *end,
			     u64 list_gpu);
void agx_g16_samplers_encode(struct agx_g16_samplers *samplers, u64 heap, u32 count);
void agx_g16_params_encode(struct agx_g16_work_params *params, u32 encoder_id, u64 sampler_heap,
			   u32 sampler_count);
void agx_g16_stamps_encode(struct agx_g16_work_stamps *stamps, const struct agx_g16_work_id *id,
			   u64 driver_stamp, bool flush);
void agx_g16_time_pair_encode(struct agx_g16_time_pair *pair, u64 start, u64 end);
void agx_g16_run_encode(struct agx_g16_op_run *run, const struct agx_g16_work_id *id,
			const struct agx_g16_run_args *args);
void agx_g16_waits_encode(struct agx_g16_barrier *barriers, u64 va,
			  const struct agx_g16_command_args *command,
			  const struct agx_g16_work_id *id, struct agx_g16_items *items);

#endif
