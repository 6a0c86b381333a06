// SPDX-License-Identifier: GPL-2.0-only

#include "fw/g16/agx_g16_work_enc.h"

struct agx_g16_work_id agx_g16_work_identify(const struct agx_g16_lane_args *lane,
					     enum agx_g16_engine engine, u64 ordinal, u32 uuid)
{
	return (struct agx_g16_work_id) {
		.queue_info = agx_g16_lane_info_va(lane->va),
		.fw_stamp = agx_g16_lane_stamp_va(lane->va),
		.stamp_value = agx_g16_stamp_value(engine, ordinal),
		.event_slot = lane->event_slot,
		.uuid = uuid,
	};
}

/* Declares the entries before @end. */
void agx_g16_registers_close(struct agx_g16_register_list *list, const struct agx_g16_register *end,
			     u64 list_gpu)
{
	size_t count = end - list->entries;

	list->entries_gpu = cpu_to_le64(list_gpu);
	list->count = cpu_to_le16(count);
	list->bytes = cpu_to_le16(count * sizeof(*end));
}

void agx_g16_samplers_encode(struct agx_g16_samplers *samplers, u64 heap, u32 count)
{
	samplers->heap_gpu = cpu_to_le64(heap);
	samplers->count = cpu_to_le32(count);
	samplers->limit = cpu_to_le32(count ? count + 1 : 0);
}

void agx_g16_params_encode(struct agx_g16_work_params *params, u32 encoder_id, u64 sampler_heap,
			   u32 sampler_count)
{
	params->encoder_id = cpu_to_le32(encoder_id);
	params->mask = cpu_to_le32(0xffffffff);
	agx_g16_samplers_encode(&params->samplers, sampler_heap, sampler_count);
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

void agx_g16_time_pair_encode(struct agx_g16_time_pair *pair, u64 start, u64 end)
{
	pair->start = cpu_to_le64(start);
	pair->end = cpu_to_le64(end);
}

static void timestamp_op_encode(struct agx_g16_op_timestamp *op, enum agx_g16_opcode opcode,
				const struct agx_g16_work_id *id,
				const struct agx_g16_run_args *args)
{
	u64 pair = args->times + offsetof(struct agx_g16_work_times, internal);
	u64 half = opcode == AGX_G16_OP_TIMESTAMP_END ? offsetof(struct agx_g16_time_pair, end) : 0;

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
