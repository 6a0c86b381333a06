/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_WORK_ENC_H
#define AGX_G16_WORK_ENC_H

/* What the compute, vertex and fragment encoders share. All expect zeroed destinations. */

#include "fw/agx_work_enc.h"
#include "fw/g16/agx_g16_work_args.h"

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
 * @params: the descriptor's &struct agx_abi_work_params
 * @fw_state: the descriptor's working storage for these operations
 * @user_pair: the &struct agx_abi_time_pair of the user timestamps, or 0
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
					     enum agx_engine engine, u64 ordinal, u32 uuid);

void agx_g16_stamps_encode(struct agx_g16_work_stamps *stamps, const struct agx_g16_work_id *id,
			   u64 driver_stamp, bool flush);
void agx_g16_run_encode(struct agx_g16_op_run *run, const struct agx_g16_work_id *id,
			const struct agx_g16_run_args *args);
void agx_g16_waits_encode(struct agx_g16_barrier *barriers, u64 va,
			  const struct agx_g16_command_args *command,
			  const struct agx_g16_work_id *id, struct agx_g16_items *items);

#endif
