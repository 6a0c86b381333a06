// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: What M4 works have in common
 *
 * The stamps, the timestamp operations and the barriers are alike on all three engines.
 */

#include "fw/g16/agx_g16_work_enc.h"

struct agx_g16_work_id agx_g16_work_identify(const struct agx_g16_lane_args *lane,
					     enum agx_engine engine, u64 ordinal, u32 uuid)
{
	return (struct agx_g16_work_id) {
		.queue_info = agx_g16_lane_info_va(lane->va),
		.fw_stamp = agx_g16_lane_stamp_va(lane->va),
		.stamp_value = agx_g16_stamp_value(engine, ordinal),
		.event_slot = lane->event_slot,
		.uuid = uuid,
	};
}

void agx_g16_stamps_encode(struct agx_g16_work_stamps *stamps, const struct agx_g16_work_id *id,
			   u64 driver_stamp, bool flush)
{
	stamps->driver_stamp = cpu_to_le64(driver_stamp);
	stamps->fw_stamp = cpu_to_le64(id->fw_stamp);
	stamps->value = cpu_to_le32(id->stamp_value);
	stamps->event_slot = cpu_to_le32(id->event_slot);
	stamps->flush = cpu_to_le32(flush);
	stamps->uuid = cpu_to_le32(id->uuid);
}

static void timestamp_op_encode(struct agx_g16_op_timestamp *op, enum agx_g16_opcode opcode,
				const struct agx_g16_work_id *id,
				const struct agx_g16_run_args *args)
{
	u64 pair = args->times + offsetof(struct agx_g16_work_times, internal);
	u64 half = opcode == AGX_G16_OP_TIMESTAMP_END ? offsetof(struct agx_abi_time_pair, end) : 0;

	op->opcode = cpu_to_le32(opcode);
	op->fw_time = cpu_to_le64(args->times + offsetof(struct agx_g16_work_times, fw_time));
	op->internal_pair = cpu_to_le64(pair);
	op->internal_target = cpu_to_le64(pair + half);
	op->queue_info = cpu_to_le64(id->queue_info);
	op->user_pair = cpu_to_le64(args->user_pair);
	op->fw_state = cpu_to_le64(args->fw_state);
	op->params = cpu_to_le64(args->params);
	op->uuid = cpu_to_le32(id->uuid);
}

void agx_g16_run_encode(struct agx_g16_op_run *run, const struct agx_g16_work_id *id,
			const struct agx_g16_run_args *args)
{
	timestamp_op_encode(&run->start, AGX_G16_OP_TIMESTAMP_START, id, args);
	run->wait = cpu_to_le32(AGX_G16_OP_WAIT);
	timestamp_op_encode(&run->end, AGX_G16_OP_TIMESTAMP_END, id, args);
}

/* Writes a command's barriers, which are at @va and precede work @id, and starts @items. */
void agx_g16_waits_encode(struct agx_g16_barrier *barriers, u64 va,
			  const struct agx_g16_command_args *command,
			  const struct agx_g16_work_id *id, struct agx_g16_items *items)
{
	items->count = 0;

	for (unsigned int i = 0; i < command->wait_count; i++) {
		agx_g16_barrier_encode(&barriers[i], &command->waits[i], id->stamp_value, id->uuid);
		agx_g16_items_add(items, va + i * sizeof(*barriers));
	}
}
