// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 vertex work
 *
 * It names its fragment work by event slot and stamp value, so that the firmware can
 * run that early when the TVB is full.
 */

#include "fw/g16/agx_g16_stage_enc.h"

#define VERTEX_ALIAS_PAGE	0

static void vertex_registers_encode(struct agx_abi_register_list *list,
				    const struct agx_g16_render *r)
{
	size_t offset = offsetof(struct agx_g16_render_slot, vertex.registers);
	const struct agx_stage stage = {
		.unknown = 0xa900400020,
		.id = agx_g16_render_tag(&r->vertex),
		.tag = 0x120,
		.pool = 4,
		.status = AGX_G16_SCRATCH_GPU(r, vertex_page.status),
	};
	struct agx_abi_register *next = agx_vertex_registers(list->entries, &r->pass, &stage);

	agx_registers_close(list, next, agx_g16_render_alias(r, VERTEX_ALIAS_PAGE, offset));
	/* The firmware probably appends these itself, but they are part of what is proven. */
	agx_vertex_launch_registers(next, &stage);
}

static void vertex_work_encode(struct agx_g16_vertex_work *work, const struct agx_g16_render *r)
{
	const struct agx_g16_render_args *args = r->args;

	memset(work, 0, sizeof(*work));
	work->type = cpu_to_le32(AGX_G16_ITEM_VERTEX);
	work->counter = cpu_to_le64(agx_g16_vertex_counter(r));
	work->context_slot = cpu_to_le32(args->command.context_slot);
	work->notifier = cpu_to_le64(AGX_G16_RENDER_VA(r, notifier));
	work->tvb_slot = cpu_to_le32(args->tvb.slot);
	work->tvb_manager = cpu_to_le64(agx_g16_tvb_manager_va(r));
	work->scene = cpu_to_le64(agx_g16_scene_va(r));
	work->empty_buffer = cpu_to_le64(args->empty_buffer);
	vertex_registers_encode(&work->registers, r);
	work->tail_pointers_gpu = cpu_to_le64(r->pass.tail_pointers);
	work->tail_pointers_size = cpu_to_le64(r->pass.geometry.tail_pointers_size);
	work->microseq = cpu_to_le64(AGX_G16_RENDER_VA(r, vertex_microseq));
	work->microseq_size = cpu_to_le32(sizeof(struct agx_g16_vertex_microseq));
	work->fragment_event_slot = cpu_to_le32(r->fragment.event_slot);
	work->fragment_stamp_value = cpu_to_le32(r->fragment.stamp_value);
	work->engine.preempt_offset = cpu_to_le64(AGX_TILER_AREA(&r->pass, preempt1));
	agx_params_encode(&work->params, AGX_G16_RENDER_ENCODER_ID, r->cmd->sampler_heap,
			  r->cmd->sampler_count);
	work->sync_grow = args->sync_grow;

	agx_g16_render_tail_encode(&work->tail, r, &args->vertex,
				   AGX_G16_RENDER_VA(r, vertex_records));
	/* The fragment work's flush covers both. */
	agx_g16_stamps_encode(&work->tail.stamps, &r->vertex,
			      AGX_G16_RENDER_VA(r, vertex_driver_stamp), false);
	work->tail.unk_8f = cpu_to_le32(0xdaa000);
}

static void vertex_start_encode(struct agx_g16_vertex_microseq *seq, const struct agx_g16_render *r)
{
	seq->start.opcode = cpu_to_le32(AGX_G16_OP_START_VERTEX);
	seq->start.registers = cpu_to_le64(AGX_G16_RENDER_VA(r, vertex.registers));
	seq->start.tvb_manager = cpu_to_le64(agx_g16_tvb_manager_va(r));
	seq->start.scene = cpu_to_le64(agx_g16_scene_va(r));
	seq->start.stats = cpu_to_le64(r->args->vertex.stats);
	seq->start.queue_info = cpu_to_le64(r->vertex.queue_info);
	seq->start.fw_85c = cpu_to_le64(AGX_G16_RENDER_VA(r, vertex.fw_85c));
	seq->start.context_slot = cpu_to_le32(r->args->command.context_slot);
	seq->start.vertex_counter = cpu_to_le32(agx_g16_vertex_counter(r));
	seq->start.tvb_slot = cpu_to_le32(r->args->tvb.slot);
	seq->start.engine = cpu_to_le64(AGX_G16_RENDER_VA(r, vertex.engine));
	seq->start.fw_start = cpu_to_le64(AGX_G16_RENDER_VA(r, vertex.tail.fw_start));
	seq->start.uuid = cpu_to_le32(r->vertex.uuid);
	seq->start.pool.pool = cpu_to_le64(r->args->command.pool);
	seq->start.pool.status_page_gpu = cpu_to_le64(AGX_G16_SCRATCH_GPU(r, vertex_page));
	seq->start.unk_1b8 = cpu_to_le64(1);
	seq->start.event_slot = cpu_to_le32(r->vertex.event_slot);
}

static void vertex_finish_encode(struct agx_g16_vertex_microseq *seq,
				 const struct agx_g16_render *r)
{
	seq->finish.opcode = cpu_to_le32(AGX_G16_OP_FINISH_VERTEX);
	seq->finish.scene = cpu_to_le64(agx_g16_scene_va(r));
	seq->finish.tvb_manager = cpu_to_le64(agx_g16_tvb_manager_va(r));
	seq->finish.stats = cpu_to_le64(r->args->vertex.stats);
	seq->finish.queue_info = cpu_to_le64(r->vertex.queue_info);
	seq->finish.fw_85c = cpu_to_le64(AGX_G16_RENDER_VA(r, vertex.fw_85c));
	seq->finish.context_slot = cpu_to_le32(r->args->command.context_slot);
	seq->finish.engine = cpu_to_le64(AGX_G16_RENDER_VA(r, vertex.engine));
	seq->finish.uuid = cpu_to_le32(r->vertex.uuid);
	seq->finish.fw_stamp = cpu_to_le64(r->vertex.fw_stamp);
	seq->finish.stamp_value = cpu_to_le32(r->vertex.stamp_value);
	seq->finish.start_pool = cpu_to_le64(AGX_G16_RENDER_VA(r, vertex_microseq.start.pool));
	seq->finish.restart = cpu_to_le32(-(s32)offsetof(typeof(*seq), finish));
	seq->finish.fw_finish = cpu_to_le64(AGX_G16_RENDER_VA(r, vertex.tail.fw_finish));
	seq->finish.unk_2f5 = 1;
}

void agx_g16_vertex_encode(struct agx_g16_render_slot *slot, const struct agx_g16_render *r)
{
	struct agx_g16_vertex_microseq *seq = &slot->vertex_microseq;
	const struct agx_g16_run_args run =
		agx_g16_render_run_args(&r->args->vertex, AGX_G16_RENDER_VA(r, vertex.tail),
					AGX_G16_RENDER_VA(r, vertex.params));

	vertex_work_encode(&slot->vertex, r);

	memset(seq, 0, sizeof(*seq));
	vertex_start_encode(seq, r);
	agx_g16_run_encode(&seq->run, &r->vertex, &run);
	vertex_finish_encode(seq, r);
	seq->end = cpu_to_le32(AGX_G16_OP_END);
}
