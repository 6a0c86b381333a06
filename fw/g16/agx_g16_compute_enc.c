// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 compute encoder
 *
 * The client's stream is neither read nor changed. Its helper program and
 * attachments go nowhere: private memory comes from the pool, and attachments
 * are only hints.
 */

#include <linux/wordpart.h>

#include <uapi/drm/asahi_drm.h>

#include "fw/g16/agx_g16_compute_enc.h"
#include "fw/g16/agx_g16_work_enc.h"

#define COMPUTE_VA(args, member) \
	((args)->command.slot_va + offsetof(struct agx_g16_compute_slot, member))
#define COMPUTE_ALIAS(args, member) \
	((args)->command.alias_gpu + offsetof(struct agx_g16_compute_slot, member))

struct agx_g16_compute_buffers agx_g16_compute_buffers_at(u64 gpu_va)
{
	return (struct agx_g16_compute_buffers) {
		.context_store = gpu_va + offsetof(struct agx_g16_compute_scratch, context_store),
		.status_page = gpu_va + offsetof(struct agx_g16_compute_scratch, status_page),
		.preempt = gpu_va + offsetof(struct agx_g16_compute_scratch, preempt),
	};
}

void agx_g16_compute_scratch_reset(struct agx_g16_compute_scratch *scratch)
{
	memset(scratch->status_page, 0, sizeof(scratch->status_page));
	memset(&scratch->preempt, 0, sizeof(scratch->preempt));
}

static void compute_registers_encode(struct agx_abi_register_list *list,
				     const struct agx_g16_compute_args *args)
{
	u64 identity = (u64)args->command.context_slot << 32 | 1;
	struct agx_abi_register *next = list->entries;

	next = agx_compute_stream_registers(next, COMPUTE_ALIAS(args, entry),
					    args->scratch.preempt);
	next = agx_compute_control_registers(next, 0x10c08ae0, 0x20000400020, identity);
	agx_registers_close(list, next, COMPUTE_ALIAS(args, work.registers));
}

static void compute_params_encode(struct agx_abi_work_params *params,
				  const struct drm_asahi_cmd_compute *cmd,
				  const struct agx_g16_compute_args *args)
{
	u32 encoder_id = args->command.context_slot;

	if (args->sampler_layout == AGX_G16_SAMPLERS_REFERENCE && cmd->sampler_count) {
		params->encoder_id = cpu_to_le32(encoder_id);
		agx_samplers_encode(&params->unmasked_samplers, cmd->sampler_heap,
				    cmd->sampler_count);
	} else {
		agx_params_encode(params, encoder_id, cmd->sampler_heap, cmd->sampler_count);
	}
}

static void compute_work_encode(struct agx_g16_compute_work *work,
				const struct drm_asahi_cmd_compute *cmd,
				const struct agx_g16_compute_args *args,
				const struct agx_g16_work_id *id)
{
	memset(work, 0, sizeof(*work));
	work->type = cpu_to_le32(AGX_G16_ITEM_COMPUTE);
	work->counter = cpu_to_le64(args->sequence);
	work->context_slot = cpu_to_le32(args->command.context_slot);
	work->notifier = cpu_to_le64(COMPUTE_VA(args, notifier));
	compute_registers_encode(&work->registers, args);
	work->microseq = cpu_to_le64(COMPUTE_VA(args, microseq));
	work->microseq_size = cpu_to_le32(sizeof(struct agx_g16_compute_microseq));
	work->engine.preempt_gpu = cpu_to_le64(args->scratch.preempt);
	work->engine.stream_last_gpu = cpu_to_le64(cmd->cdm_ctrl_stream_end - sizeof(__le32));
	work->engine.control = cpu_to_le64(AGX_COMPUTE_CONTROL);
	compute_params_encode(&work->params, cmd, args);
	agx_g16_stamps_encode(&work->stamps, id, COMPUTE_VA(args, driver_stamp), true);
	work->ordinal = cpu_to_le32(args->command.ordinal);
	agx_time_pair_encode(&work->times.internal, COMPUTE_VA(args, start_time),
			     COMPUTE_VA(args, end_time));
	work->pool = cpu_to_le64(args->command.pool);
	work->unk_872 = 1;
	work->unk_873 = cpu_to_le64(0x21b0000);
	work->unk_87b = cpu_to_le64(0x1170000);
	work->unk_88b = 1;
}

static void compute_start_encode(struct agx_g16_compute_microseq *seq,
				 const struct agx_g16_compute_args *args,
				 const struct agx_g16_work_id *id)
{
	static const u32 store_areas[ARRAY_SIZE(seq->start.context_store_gpu)] = {
		offsetof(struct agx_g16_context_store, large[0]),
		offsetof(struct agx_g16_context_store, large[1]),
		offsetof(struct agx_g16_context_store, small[0]),
		offsetof(struct agx_g16_context_store, small[1]),
	};
	u64 store = args->scratch.context_store;

	seq->start.opcode = cpu_to_le32(AGX_G16_OP_START_COMPUTE);
	seq->start.registers = cpu_to_le64(COMPUTE_VA(args, work.registers));
	seq->start.stats = cpu_to_le64(args->stats);
	seq->start.queue_info = cpu_to_le64(id->queue_info);
	seq->start.context_slot = cpu_to_le32(args->command.context_slot);
	seq->start.unk_030 = cpu_to_le32(1);
	seq->start.generation = cpu_to_le32(args->sequence);
	seq->start.engine = cpu_to_le64(COMPUTE_VA(args, work.engine));
	seq->start.uuid = cpu_to_le32(id->uuid);
	seq->start.pool.pool = cpu_to_le64(args->command.pool);
	seq->start.pool.status_page_gpu = cpu_to_le64(args->scratch.status_page);
	for (size_t i = 0; i < ARRAY_SIZE(store_areas); i++)
		seq->start.context_store_gpu[i] = cpu_to_le64(store + store_areas[i]);
	seq->start.fw_flag = cpu_to_le64(COMPUTE_VA(args, work.fw_flag));
	seq->start.counter = cpu_to_le32(args->sequence);
	seq->start.event_slot = cpu_to_le32(id->event_slot);
}

static void compute_finish_encode(struct agx_g16_compute_microseq *seq,
				  const struct agx_g16_compute_args *args,
				  const struct agx_g16_work_id *id)
{
	seq->finish.opcode = cpu_to_le32(AGX_G16_OP_FINISH_COMPUTE);
	seq->finish.stats = cpu_to_le64(args->stats);
	seq->finish.queue_info = cpu_to_le64(id->queue_info);
	seq->finish.context_slot = cpu_to_le32(args->command.context_slot);
	seq->finish.engine = cpu_to_le64(COMPUTE_VA(args, work.engine));
	seq->finish.uuid = cpu_to_le32(id->uuid);
	seq->finish.fw_stamp = cpu_to_le64(id->fw_stamp);
	seq->finish.stamp_value = cpu_to_le32(id->stamp_value);
	seq->finish.start_pool = cpu_to_le64(COMPUTE_VA(args, microseq.start.pool));
	seq->finish.restart = cpu_to_le32(-(s32)offsetof(typeof(*seq), finish));
	seq->finish.fw_flag = cpu_to_le64(COMPUTE_VA(args, work.fw_flag));
	seq->finish.fw_88c = cpu_to_le64(COMPUTE_VA(args, work.fw_88c));
}

static void compute_microseq_encode(struct agx_g16_compute_microseq *seq,
				    const struct agx_g16_compute_args *args,
				    const struct agx_g16_work_id *id)
{
	const struct agx_g16_run_args run = {
		.times = COMPUTE_VA(args, work.times),
		.params = COMPUTE_VA(args, work.params),
		.fw_state = COMPUTE_VA(args, work.fw_timestamp_state),
		.user_pair = COMPUTE_VA(args, user_times),
	};

	memset(seq, 0, sizeof(*seq));
	compute_start_encode(seq, args, id);
	agx_g16_run_encode(&seq->run, id, &run);
	compute_finish_encode(seq, args, id);
	seq->end = cpu_to_le32(AGX_G16_OP_END);
}

static void compute_entry_encode(struct agx_g16_compute_entry *entry, u64 stream)
{
	entry->barrier = cpu_to_le32(AGX_G16_CDM_FULL_BARRIER);
	entry->jump_high = cpu_to_le32(AGX_G16_CDM_JUMP | upper_32_bits(stream));
	entry->jump_low = cpu_to_le32(lower_32_bits(stream));
}

void agx_g16_compute_encode(struct agx_g16_compute_slot *slot,
			    const struct drm_asahi_cmd_compute *cmd,
			    const struct agx_g16_compute_args *args, struct agx_g16_items *items)
{
	const struct agx_g16_command_args *command = &args->command;
	u32 generation = lower_32_bits(args->sequence);
	struct agx_g16_work_id id;

	id = agx_g16_work_identify(&args->lane, AGX_ENGINE_COMPUTE, command->ordinal,
				   generation);

	compute_work_encode(&slot->work, cmd, args, &id);
	compute_microseq_encode(&slot->microseq, args, &id);
	compute_entry_encode(&slot->entry, cmd->cdm_ctrl_stream_base);
	agx_time_pair_encode(&slot->user_times, args->timestamps.start, args->timestamps.end);

	agx_g16_notifier_encode(&slot->notifier, COMPUTE_VA(args, work_count), generation,
				command->context_slot);
	slot->work_count = cpu_to_le32(1);
	slot->driver_stamp = cpu_to_le32(agx_g16_stamp_before(id.stamp_value));

	agx_g16_waits_encode(slot->waits, COMPUTE_VA(args, waits), command, &id, items);
	agx_g16_items_add(items, COMPUTE_VA(args, work));
}
