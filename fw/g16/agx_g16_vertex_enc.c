// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 vertex work
 *
 * Every address in the counted part of the register list is an offset into the
 * render window. A full address there is a plausible number, and a GPU fault.
 */

#include "fw/g16/agx_g16_stage_enc.h"

#define VERTEX_ALIAS_PAGE	0

#define HEAP_METADATA_UNK	BIT_ULL(63)
#define PREEMPT3_UNK		BIT_ULL(50)

#define LAST_PIXEL_X		GENMASK(15, 0)
#define LAST_PIXEL_Y		GENMASK(31, 16)

/* The three inner boundaries between macrotiles, in tiles */
#define MACROTILE_EDGE_1	GENMASK(26, 18)
#define MACROTILE_EDGE_2	GENMASK(17, 9)
#define MACROTILE_EDGE_3	GENMASK(8, 0)

#define LAYER_CONFIG_LAST	GENMASK(11, 0)
#define LAYER_CONFIG_UNK_13	BIT(13)
#define LAYER_CONFIG_LAYERED	BIT(14)
#define LAYER_CONFIG_UNK_15	BIT(15)

static u32 vertex_macrotile_edges(u32 side)
{
	return FIELD_PREP(MACROTILE_EDGE_1, side) | FIELD_PREP(MACROTILE_EDGE_2, 2 * side) |
	       FIELD_PREP(MACROTILE_EDGE_3, 3 * side);
}

static u32 vertex_layer_config(const struct agx_g16_render *r)
{
	if (!agx_g16_is_layered(r))
		return LAYER_CONFIG_UNK_15;

	return LAYER_CONFIG_UNK_15 | LAYER_CONFIG_LAYERED | LAYER_CONFIG_UNK_13 |
	       FIELD_PREP(LAYER_CONFIG_LAST, r->cmd->layers - 1);
}

static struct agx_g16_register *vertex_buffer_registers(struct agx_g16_register *next,
							const struct agx_g16_render *r)
{
	u64 tile_map = agx_g16_window_offset(r->args->scratch_gpu);
	u64 heap_metadata = agx_g16_window_offset(agx_g16_heap_metadata_gpu(r));
	u64 layer_metadata = agx_g16_window_offset(AGX_G16_SCRATCH_GPU(r, metadata));
	u64 preempt1 = agx_g16_window_offset(AGX_G16_SCRATCH_GPU(r, preempt1));
	u64 preempt2 = agx_g16_window_offset(AGX_G16_SCRATCH_GPU(r, preempt2));
	u64 preempt3 = agx_g16_window_offset(AGX_G16_SCRATCH_GPU(r, preempt3));
	const struct agx_g16_register entries[] = {
		AGX_G16_REG(0x01748, 1),
		AGX_G16_REG(0x10141, 0x200),
		AGX_G16_REG(0x1c039, tile_map),
		AGX_G16_REG(0x1c9c8, tile_map),
		AGX_G16_REG(0x1c0a1, agx_g16_window_offset(agx_g16_tail_pointers_gpu(r))),
		AGX_G16_REG(0x1c031, heap_metadata | HEAP_METADATA_UNK),
		AGX_G16_REG(0x1c9c0, heap_metadata | HEAP_METADATA_UNK),
		AGX_G16_REG(0x1c051, 0x003a0012006b0003),
		AGX_G16_REG(0x1c061, 1),
		AGX_G16_REG(0x10149, agx_g16_utile_config(r)),
		AGX_G16_REG(0x10139, r->cmd->ppp_multisamplectl),
		AGX_G16_REG(0x10111, preempt1),
		AGX_G16_REG(0x1c9b0, preempt1),
		AGX_G16_REG(0x10119, preempt2),
		AGX_G16_REG(0x1c9b8, preempt2),
		AGX_G16_REG(0x1c958, 1),
		AGX_G16_REG(0x1c950, preempt3 | PREEMPT3_UNK),
		AGX_G16_REG(0x1c930, 0),
		AGX_G16_REG(0x1c880, agx_g16_window_offset(r->cmd->vdm_ctrl_stream_base)),
		AGX_G16_REG(0x1c079, layer_metadata),
		AGX_G16_REG(0x1c9d8, layer_metadata),
	};

	return agx_g16_registers_append(next, entries, ARRAY_SIZE(entries));
}

static struct agx_g16_register *vertex_tiling_registers(struct agx_g16_register *next,
							const struct agx_g16_render *r)
{
	const struct agx_g16_geometry *g = &r->geometry;
	u32 layer_config = vertex_layer_config(r);
	u32 last_pixel = FIELD_PREP(LAST_PIXEL_X, r->cmd->width_px - 1) |
			 FIELD_PREP(LAST_PIXEL_Y, r->cmd->height_px - 1);
	const struct agx_g16_register entries[] = {
		AGX_G16_REG(0x10151, 0),
		AGX_G16_REG(0x1c199, 0),
		AGX_G16_REG(0x1c1a1, 0),
		AGX_G16_REG(0x1c1a9, 0),
		AGX_G16_REG(0x1c1b1, 0),
		AGX_G16_REG(0x1c1b9, 0),
		AGX_G16_REG(0x1c8f8, 0x8860),
		AGX_G16_REG(0x1c0b1, g->tile_map_words),
		AGX_G16_REG(0x1c850, g->tile_map_words),
		AGX_G16_REG(0x10131, 0x88),
		AGX_G16_REG(0x10121, r->cmd->ppp_ctrl),
		AGX_G16_REG(0x10129, last_pixel),
		AGX_G16_REG(0x101b9, agx_g16_last_tile(r)),
		AGX_G16_REG(0x1c069, vertex_macrotile_edges(g->macrotile_x)),
		AGX_G16_REG(0x1c071, vertex_macrotile_edges(g->macrotile_y)),
		AGX_G16_REG(0x1c081, g->macrotile_x * g->macrotile_y),
		AGX_G16_REG(0x1c0a9, g->tail_pointer_words),
		AGX_G16_REG(0x10171, 0x100),
		AGX_G16_REG(0x10169, layer_config),
		AGX_G16_REG(0x0a309, 0),
		AGX_G16_REG(0x1c8e0, 0xffffffffffffffff),
		AGX_G16_REG(0x1c8e8, 0xffffffffffffffff),
		AGX_G16_REG(0x1c898, 0),
		AGX_G16_REG(0x101e1, 0x1c),
		AGX_G16_REG(0x1c9e8, layer_config & (LAYER_CONFIG_LAYERED | LAYER_CONFIG_LAST)),
	};

	return agx_g16_registers_append(next, entries, ARRAY_SIZE(entries));
}

static struct agx_g16_register *vertex_scene_registers(struct agx_g16_register *next,
						       const struct agx_g16_render *r)
{
	const struct agx_g16_tvb_args *tvb = &r->args->tvb;
	u64 scene_word = agx_g16_window_offset(agx_g16_scene_word_gpu(tvb, r->args->scene));
	u64 scene_data = agx_g16_scene_data_offset(tvb, r->args->scene);
	u64 tag = agx_g16_render_tag(&r->vertex);
	const struct agx_g16_register entries[] = {
		AGX_G16_REG(0x1a099, 0),
		AGX_G16_REG(0x1a0a1, 0),
		AGX_G16_REG(0x1a069, 0),
		AGX_G16_REG(0x1a071, 0),
		AGX_G16_REG(0x1a0c9, 0),
		AGX_G16_REG(0x1a0d1, 0),
		AGX_G16_REG(0x101c9, 0),
		AGX_G16_REG(0x0d471, 0),
		AGX_G16_REG(0x1a0f1, 8),
		AGX_G16_REG(0x10799, 0xff0000),
		AGX_G16_REG(0x1c830, tvb->slot),
		AGX_G16_REG(0x1ca30, scene_data),
		AGX_G16_REG(0x16c39, scene_data),
		AGX_G16_REG(0x1c910, scene_word | 1),
		AGX_G16_REG(0x0a5a1, 0xa900400020),
		AGX_G16_REG(0x0d419, 0x200000001),
		AGX_G16_REG(0x1ca10, tag),
		AGX_G16_REG(0x014a1, tag),
		AGX_G16_REG(0x0a349, tag),
	};

	return agx_g16_registers_append(next, entries, ARRAY_SIZE(entries));
}

static void vertex_registers_encode(struct agx_g16_register_list *list,
				    const struct agx_g16_render *r)
{
	size_t offset = offsetof(struct agx_g16_render_slot, vertex.registers);
	/* The firmware probably appends these itself, but they are part of what is proven. */
	const struct agx_g16_register uncounted[] = {
		AGX_G16_REG(0x10209, 0x120),
		AGX_G16_REG(0x1c9f0, 0x120),
		AGX_G16_REG(0x14320, 0x120),
		AGX_G16_REG(0x14308, 4),
		AGX_G16_REG(0x14318, AGX_G16_SCRATCH_GPU(r, vertex_page.status) | 1),
		AGX_G16_REG(0x01740, 1),
	};
	struct agx_g16_register *next = list->entries;

	next = vertex_buffer_registers(next, r);
	next = vertex_tiling_registers(next, r);
	next = vertex_scene_registers(next, r);
	agx_g16_registers_close(list, next, agx_g16_render_alias(r, VERTEX_ALIAS_PAGE, offset));
	agx_g16_registers_append(next, uncounted, ARRAY_SIZE(uncounted));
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
	work->tail_pointers_gpu = cpu_to_le64(agx_g16_tail_pointers_gpu(r));
	work->tail_pointers_size = cpu_to_le64(r->geometry.tail_pointers_size);
	work->microseq = cpu_to_le64(AGX_G16_RENDER_VA(r, vertex_microseq));
	work->microseq_size = cpu_to_le32(sizeof(struct agx_g16_vertex_microseq));
	work->fragment_event_slot = cpu_to_le32(r->fragment.event_slot);
	work->fragment_stamp_value = cpu_to_le32(r->fragment.stamp_value);
	work->engine.preempt_offset =
		cpu_to_le64(agx_g16_window_offset(AGX_G16_SCRATCH_GPU(r, preempt1)));
	agx_g16_params_encode(&work->params, AGX_G16_RENDER_ENCODER_ID, r->cmd->sampler_heap,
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
