// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 fragment work
 *
 * The register list describes a render that runs in one pass. When the TVB runs
 * short the firmware makes several passes, from the descriptor's second copy of
 * that state and the two partial programs, which are in no register.
 */

#include "fw/agx_f32.h"
#include "fw/g16/agx_g16_stage_enc.h"

#define FRAGMENT_ALIAS_PAGE	1

/* Unknown values that both the register list and the partial state have */
#define FRAGMENT_REG_15049	0x100000
#define FRAGMENT_REG_15349	0x04040404

#define BACKGROUND_RESOURCES_UNK	GENMASK_ULL(63, 47)

#define MACROTILE_UTILES_Y	GENMASK(15, 0)
#define MACROTILE_UTILES_X	GENMASK(31, 16)
#define TILE_MAP_STRIDE		GENMASK_ULL(63, 24)

#define CLEAR_STENCIL_VALUE	GENMASK(7, 0)
#define CLEAR_STENCIL_UNK	0x300

#define ISP_CONTROL_UNK		0xc000
#define ISP_CONTROL_DBIAS_INT	BIT(18)

#define TILE_CONFIG_UNK		0x280
#define TILE_CONFIG_LAYERED	BIT(0)
#define TILE_CONFIG_EMPTY_TILES	BIT(16)

#define TILE_STATE_UNK		0x200003717fULL
#define TILE_STATE_LAYERED	BIT_ULL(32)
#define TILE_STATE_UTILE_SHAPE	GENMASK_ULL(43, 40)
#define TILE_STATE_LAST_X	GENMASK_ULL(52, 44)
#define TILE_STATE_LAST_Y	GENMASK_ULL(61, 53)

#define TILE_BUFFER_BLOCKS	GENMASK(5, 0)	/* 64 and 128 both give 0 */
#define TILE_BUFFER_MSAA_BANKS	GENMASK(20, 16)
#define TILE_BUFFER_BANK_BLOCKS	32

#define F32_TAN_60		0x3fddb3d9

static bool fragment_processes_empty_tiles(const struct agx_g16_render *r)
{
	return r->cmd->flags & DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES;
}

static u32 fragment_macrotile_size(const struct agx_g16_render *r)
{
	return FIELD_PREP(MACROTILE_UTILES_X, r->geometry.macrotile_utiles_x) |
	       FIELD_PREP(MACROTILE_UTILES_Y, r->geometry.macrotile_utiles_y);
}

static u32 fragment_isp_control(const struct agx_g16_render *r)
{
	bool dbias_is_int = r->cmd->flags & DRM_ASAHI_RENDER_DBIAS_IS_INT;

	return ISP_CONTROL_UNK | FIELD_PREP(ISP_CONTROL_DBIAS_INT, dbias_is_int);
}

static u32 fragment_tile_config(const struct agx_g16_render *r)
{
	return TILE_CONFIG_UNK | FIELD_PREP(TILE_CONFIG_LAYERED, agx_g16_is_layered(r)) |
	       FIELD_PREP(TILE_CONFIG_EMPTY_TILES, fragment_processes_empty_tiles(r));
}

static u64 fragment_tile_state(const struct agx_g16_render *r)
{
	return TILE_STATE_UNK | FIELD_PREP(TILE_STATE_LAYERED, agx_g16_is_layered(r)) |
	       FIELD_PREP(TILE_STATE_UTILE_SHAPE, agx_g16_utile_shape(r)) |
	       FIELD_PREP(TILE_STATE_LAST_X, r->geometry.tiles_x - 1) |
	       FIELD_PREP(TILE_STATE_LAST_Y, r->geometry.tiles_y - 1);
}

static u32 fragment_tile_buffer_config(const struct agx_g16_render *r)
{
	u32 blocks = agx_g16_tile_buffer_blocks(r->cmd);
	u32 config = blocks & TILE_BUFFER_BLOCKS;
	u32 banks = 1;

	if (r->cmd->samples == 1)
		return config;

	while (banks * TILE_BUFFER_BANK_BLOCKS < blocks)
		banks *= 2;

	return config | FIELD_PREP(TILE_BUFFER_MSAA_BANKS, banks * r->cmd->samples);
}

/* The offset's low bits are a tag, which is kept. */
static u64 fragment_program_gpu(const struct agx_g16_render *r, const struct drm_asahi_bg_eot *prog)
{
	return prog->usc ? r->args->usc_base + prog->usc : 0;
}

static u64 fragment_background_resources(const struct drm_asahi_bg_eot *prog)
{
	return prog->usc ? BACKGROUND_RESOURCES_UNK | prog->rsrc_spec : 0;
}

/* For the descriptor only: the register gets the client's value even when that is 0. */
static u32 fragment_merge_upper(u32 given, u32 pixels)
{
	return given ?: agx_f32_div(F32_TAN_60, agx_f32_from_int(pixels));
}

static struct agx_g16_register *fragment_pass_registers(struct agx_g16_register *next,
							const struct agx_g16_render *r)
{
	const struct drm_asahi_cmd_render *cmd = r->cmd;
	const struct agx_g16_register entries[] = {
		AGX_G16_REG(0x01739, 1),
		AGX_G16_REG(0x10009, agx_g16_utile_config(r)),
		AGX_G16_REG(0x15379, cmd->eot.rsrc_spec),
		AGX_G16_REG(0x15381, fragment_program_gpu(r, &cmd->eot)),
		AGX_G16_REG(0x15369, fragment_background_resources(&cmd->bg)),
		AGX_G16_REG(0x15371, fragment_program_gpu(r, &cmd->bg)),
		AGX_G16_REG(0x15131, cmd->isp_merge_upper_x),
		AGX_G16_REG(0x15139, cmd->isp_merge_upper_y),
		AGX_G16_REG(0x100a1, 0),
		AGX_G16_REG(0x15069, 0),
		AGX_G16_REG(0x15071, 0),
		AGX_G16_REG(0x16058, 0),
		AGX_G16_REG(0x10019, cmd->ppp_multisamplectl),
		AGX_G16_REG(0x100b1, fragment_macrotile_size(r)),
		AGX_G16_REG(0x16030, fragment_macrotile_size(r)),
		AGX_G16_REG(0x100d9, agx_g16_last_tile(r)),
		AGX_G16_REG(0x0a301, 0),
		AGX_G16_REG(0x10791, 0xff0200),
		AGX_G16_REG(0x16098, agx_g16_heap_metadata_gpu(r)),
		AGX_G16_REG(0x15109, cmd->isp_scissor_base),
		AGX_G16_REG(0x15101, cmd->isp_dbias_base),
		AGX_G16_REG(0x15021, fragment_isp_control(r)),
		AGX_G16_REG(0x15211, (u64)cmd->height_px << 32 | cmd->width_px),
		AGX_G16_REG(0x15049, FRAGMENT_REG_15049),
		AGX_G16_REG(0x10051, fragment_tile_buffer_config(r)),
	};

	return agx_g16_registers_append(next, entries, ARRAY_SIZE(entries));
}

/* Of each pair that holds one value, the first is for loading and the second for storing. */
static struct agx_g16_register *fragment_zls_registers(struct agx_g16_register *next,
						       const struct drm_asahi_cmd_render *cmd)
{
	const struct agx_g16_register entries[] = {
		AGX_G16_REG(0x15321, cmd->isp_zls_pixels),
		AGX_G16_REG(0x15301, cmd->isp_bgobjdepth),
		AGX_G16_REG(0x15309, cmd->isp_bgobjvals | CLEAR_STENCIL_UNK),
		AGX_G16_REG(0x15311, cmd->isp_oclqry_base),
		AGX_G16_REG(0x15319, cmd->zls_ctrl),
		AGX_G16_REG(0x15349, FRAGMENT_REG_15349),
		AGX_G16_REG(0x15351, 0),
		AGX_G16_REG(0x15329, cmd->depth.base),
		AGX_G16_REG(0x15331, cmd->depth.base),
		AGX_G16_REG(0x15339, cmd->stencil.base),
		AGX_G16_REG(0x15341, cmd->stencil.base),
		AGX_G16_REG(0x15231, 0),
		AGX_G16_REG(0x15221, 0),
		AGX_G16_REG(0x15239, 0),
		AGX_G16_REG(0x15229, 0),
		AGX_G16_REG(0x15401, cmd->depth.stride),
		AGX_G16_REG(0x15421, cmd->depth.stride),
		AGX_G16_REG(0x15409, cmd->stencil.stride),
		AGX_G16_REG(0x15429, cmd->stencil.stride),
		AGX_G16_REG(0x153c1, cmd->depth.comp_base),
		AGX_G16_REG(0x15411, cmd->depth.comp_stride),
		AGX_G16_REG(0x153c9, cmd->depth.comp_base),
		AGX_G16_REG(0x15431, cmd->depth.comp_stride),
		AGX_G16_REG(0x153d1, cmd->stencil.comp_base),
		AGX_G16_REG(0x15419, cmd->stencil.comp_stride),
		AGX_G16_REG(0x153d9, cmd->stencil.comp_base),
		AGX_G16_REG(0x15439, cmd->stencil.comp_stride),
	};

	return agx_g16_registers_append(next, entries, ARRAY_SIZE(entries));
}

static struct agx_g16_register *fragment_scene_registers(struct agx_g16_register *next,
							 const struct agx_g16_render *r)
{
	u64 tile_map_stride = r->geometry.tile_map_words * sizeof(u32);
	u64 tag = agx_g16_render_tag(&r->fragment);
	const struct agx_g16_register entries[] = {
		AGX_G16_REG(0x16429, r->args->scratch_gpu),
		AGX_G16_REG(0x16060, AGX_G16_SCRATCH_GPU(r, metadata)),
		AGX_G16_REG(0x16431, FIELD_PREP(TILE_MAP_STRIDE, tile_map_stride)),
		AGX_G16_REG(0x10039, fragment_tile_config(r)),
		AGX_G16_REG(0x16020, 0),
		AGX_G16_REG(0x16451, 0),
		AGX_G16_REG(0x15359, 0),
		AGX_G16_REG(0x100b8, 0x8860),
		AGX_G16_REG(0x16461, AGX_G16_SCRATCH_GPU(r, aux_framebuffer)),
		AGX_G16_REG(0x16090, AGX_G16_SCRATCH_GPU(r, aux_framebuffer)),
		AGX_G16_REG(0x101e9, 0x1c),
		AGX_G16_REG(0x160a8, 0),
		AGX_G16_REG(0x16068, fragment_tile_state(r)),
		AGX_G16_REG(0x1a0a9, 0),
		AGX_G16_REG(0x1a0b1, 0),
		AGX_G16_REG(0x1a079, 0),
		AGX_G16_REG(0x1a081, 0),
		AGX_G16_REG(0x1a0d9, 0),
		AGX_G16_REG(0x1a0e1, 0),
		AGX_G16_REG(0x101c1, 0),
		AGX_G16_REG(0x0d469, 0),
		AGX_G16_REG(0x1a0f9, 8),
		AGX_G16_REG(0x0a5a9, 0xd500400020),
		AGX_G16_REG(0x0d429, 0x200000001),
		AGX_G16_REG(0x160e0, tag),
		AGX_G16_REG(0x01499, tag),
		AGX_G16_REG(0x0a341, tag),
		AGX_G16_REG(0x1c838, r->args->tvb.slot),
		AGX_G16_REG(0x1ca28, agx_g16_scene_data_offset(&r->args->tvb, r->args->scene)),
	};

	return agx_g16_registers_append(next, entries, ARRAY_SIZE(entries));
}

static void fragment_registers_encode(struct agx_g16_register_list *list,
				      const struct agx_g16_render *r)
{
	static const __le64 unk_600[ARRAY_SIZE(list->unk_600)] = {
		cpu_to_le64(0x008c020001dddc00), cpu_to_le64(0x00000a0001de1800),
		cpu_to_le64(0x008c020200029800), cpu_to_le64(0x0000220200039520),
	};
	size_t offset = offsetof(struct agx_g16_render_slot, fragment.registers);
	/* The firmware probably appends these itself, but they are part of what is proven. */
	const struct agx_g16_register uncounted[] = {
		AGX_G16_REG(0x10211, 0x121),
		AGX_G16_REG(0x10420, 0x121),
		AGX_G16_REG(0x14048, 4),
		AGX_G16_REG(0x14080, AGX_G16_SCRATCH_GPU(r, fragment_page.status) | 1),
		AGX_G16_REG(0x01731, 1),
		AGX_G16_REG(0x01731, 1),
	};
	struct agx_g16_register *next = list->entries;

	next = fragment_pass_registers(next, r);
	next = fragment_zls_registers(next, r->cmd);
	next = fragment_scene_registers(next, r);
	agx_g16_registers_close(list, next, agx_g16_render_alias(r, FRAGMENT_ALIAS_PAGE, offset));
	agx_g16_registers_append(next, uncounted, ARRAY_SIZE(uncounted));
	memcpy(list->unk_600, unk_600, sizeof(unk_600));
}

static void fragment_background_encode(struct agx_g16_background_program *out,
				       const struct agx_g16_render *r,
				       const struct drm_asahi_bg_eot *prog)
{
	out->resources = cpu_to_le64(fragment_background_resources(prog));
	out->address = cpu_to_le64(fragment_program_gpu(r, prog));
}

static void fragment_end_of_tile_encode(struct agx_g16_end_of_tile_program *out,
					const struct agx_g16_render *r,
					const struct drm_asahi_bg_eot *prog)
{
	out->resources = cpu_to_le32(prog->rsrc_spec);
	out->address = cpu_to_le64(fragment_program_gpu(r, prog));
}

static void fragment_zls_encode(struct agx_g16_zls_buffer *out,
				const struct drm_asahi_zls_buffer *zls)
{
	out->load = cpu_to_le64(zls->base);
	out->stride = cpu_to_le64(zls->stride);
	out->compression_stride = cpu_to_le64(zls->comp_stride);
	out->store = cpu_to_le64(zls->base);
	out->partial = cpu_to_le64(zls->base);
	out->compression = cpu_to_le64(zls->comp_base);
}

static void fragment_partial_state_encode(struct agx_g16_partial_state *state,
					  const struct agx_g16_render *r)
{
	const struct drm_asahi_cmd_render *cmd = r->cmd;

	state->depth_bias = cpu_to_le64(cmd->isp_dbias_base);
	state->scissor = cpu_to_le64(cmd->isp_scissor_base);
	state->occlusion = cpu_to_le64(cmd->isp_oclqry_base);
	fragment_background_encode(&state->bg, r, &cmd->bg);
	fragment_background_encode(&state->partial_bg, r, &cmd->partial_bg);
	state->zls_control = cpu_to_le64(cmd->zls_ctrl);
	state->unk_940 = cpu_to_le32(FRAGMENT_REG_15349);
	fragment_zls_encode(&state->depth, &cmd->depth);
	fragment_zls_encode(&state->stencil, &cmd->stencil);
	state->tile_buffer_config = cpu_to_le32(fragment_tile_buffer_config(r));
	state->isp_control = cpu_to_le64(fragment_isp_control(r));
	state->width = cpu_to_le32(cmd->width_px);
	state->height = cpu_to_le32(cmd->height_px);
	state->unk_9d0 = cpu_to_le64(FRAGMENT_REG_15049);
	state->tile_config = cpu_to_le64(fragment_tile_config(r));
	fragment_end_of_tile_encode(&state->eot, r, &cmd->eot);
	fragment_end_of_tile_encode(&state->partial_eot, r, &cmd->partial_eot);
	state->clear_depth = cpu_to_le32(cmd->isp_bgobjdepth);
	state->clear_stencil =
		cpu_to_le32((cmd->isp_bgobjvals & CLEAR_STENCIL_VALUE) | CLEAR_STENCIL_UNK);
	state->sample_size = cpu_to_le64(cmd->sample_size_B);
	state->zls_pixels = cpu_to_le64(cmd->isp_zls_pixels);
}

static void fragment_work_encode(struct agx_g16_fragment_work *work, const struct agx_g16_render *r)
{
	const struct drm_asahi_cmd_render *cmd = r->cmd;
	const struct agx_g16_render_args *args = r->args;
	u64 end_time = args->fragment.lane.va + offsetof(struct agx_g16_lane_memory, end_time);

	memset(work, 0, sizeof(*work));
	work->type = cpu_to_le32(AGX_G16_ITEM_FRAGMENT);
	work->counter = cpu_to_le64(agx_g16_fragment_counter(r));
	work->context_slot = cpu_to_le32(args->command.context_slot);
	work->microseq = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment_microseq));
	work->microseq_size = cpu_to_le32(sizeof(struct agx_g16_fragment_microseq));
	work->notifier = cpu_to_le64(AGX_G16_RENDER_VA(r, notifier));
	work->tvb_manager = cpu_to_le64(agx_g16_tvb_manager_va(r));
	work->scene = cpu_to_le64(agx_g16_scene_va(r));
	work->empty_buffer = cpu_to_le64(args->empty_buffer);
	work->tile_map_gpu = cpu_to_le64(args->scratch_gpu);
	work->multisample_control = cpu_to_le64(cmd->ppp_multisamplectl);
	work->samples = cpu_to_le32(cmd->samples);
	work->macrotile_size = cpu_to_le32(fragment_macrotile_size(r));
	work->merge_upper_x =
		cpu_to_le32(fragment_merge_upper(cmd->isp_merge_upper_x, cmd->width_px));
	work->merge_upper_y =
		cpu_to_le32(fragment_merge_upper(cmd->isp_merge_upper_y, cmd->height_px));
	work->tile_count = cpu_to_le64(r->geometry.tiles_x * r->geometry.tiles_y);
	fragment_registers_encode(&work->registers, r);
	fragment_partial_state_encode(&work->partial, r);
	agx_g16_params_encode(&work->params, AGX_G16_RENDER_ENCODER_ID, cmd->sampler_heap,
			      cmd->sampler_count);
	work->process_empty_tiles = cpu_to_le32(fragment_processes_empty_tiles(r));
	work->unk_ba8 = cpu_to_le32(1);
	work->multisampled = cpu_to_le32(cmd->samples > 1);

	agx_g16_render_tail_encode(&work->tail, r, &args->fragment,
				   AGX_G16_RENDER_VA(r, fragment_records));
	agx_g16_stamps_encode(&work->tail.stamps, &r->fragment,
			      AGX_G16_RENDER_VA(r, fragment_driver_stamp), true);
	work->tail.times.internal.end = cpu_to_le64(end_time);
	work->tail.unk_8f = cpu_to_le32(0x113a000);
	work->unk_c84 = cpu_to_le32(1);
}

static void fragment_start_encode(struct agx_g16_fragment_microseq *seq,
				  const struct agx_g16_render *r)
{
	u64 scene = agx_g16_scene_va(r);

	seq->start.opcode = cpu_to_le32(AGX_G16_OP_START_FRAGMENT);
	seq->start.registers = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.registers));
	seq->start.scene = cpu_to_le64(scene);
	seq->start.stats = cpu_to_le64(r->args->fragment.stats);
	seq->start.fw_busy = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_busy));
	seq->start.partial_renders =
		cpu_to_le64(scene + offsetof(struct agx_g16_tvb_scene, partial_renders));
	seq->start.fw_bb0 = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_bb0));
	seq->start.fw_bb4 = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_bb4));
	seq->start.queue_info = cpu_to_le64(r->fragment.queue_info);
	seq->start.work = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment));
	seq->start.context_slot = cpu_to_le32(r->args->command.context_slot);
	seq->start.vertex_counter = cpu_to_le32(agx_g16_vertex_counter(r));
	seq->start.tvb_slot = cpu_to_le32(r->args->tvb.slot);
	seq->start.fw_a58 = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_a58));
	seq->start.fw_start = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.tail.fw_start));
	seq->start.uuid = cpu_to_le32(r->fragment.uuid);
	seq->start.pool.pool = cpu_to_le64(r->args->command.pool);
	seq->start.pool.status_page_gpu = cpu_to_le64(AGX_G16_SCRATCH_GPU(r, fragment_page));
	seq->start.event_slot = cpu_to_le32(r->fragment.event_slot);
	seq->start.unk_1e4 = cpu_to_le32(1);
}

static void fragment_finish_encode(struct agx_g16_fragment_microseq *seq,
				   const struct agx_g16_render *r)
{
	seq->finish.opcode = cpu_to_le32(AGX_G16_OP_FINISH_FRAGMENT);
	seq->finish.uuid = cpu_to_le32(r->fragment.uuid);
	seq->finish.fw_stamp = cpu_to_le64(r->fragment.fw_stamp);
	seq->finish.stamp_value = cpu_to_le32(r->fragment.stamp_value);
	seq->finish.scene = cpu_to_le64(agx_g16_scene_va(r));
	seq->finish.tvb_manager = cpu_to_le64(agx_g16_tvb_manager_va(r));
	seq->finish.unk_2b4 = cpu_to_le32(1);
	seq->finish.stats = cpu_to_le64(r->args->fragment.stats);
	seq->finish.fw_bb0 = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_bb0));
	seq->finish.fw_bb4 = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_bb4));
	seq->finish.fw_busy = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_busy));
	seq->finish.queue_info = cpu_to_le64(r->fragment.queue_info);
	seq->finish.work = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment));
	seq->finish.context_slot = cpu_to_le32(r->args->command.context_slot);
	seq->finish.fw_a58 = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_a58));
	seq->finish.start_pool = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment_microseq.start.pool));
	seq->finish.restart = cpu_to_le32(-(s32)offsetof(typeof(*seq), finish));
	seq->finish.fw_finish = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.tail.fw_finish));
	seq->finish.unk_335 = 1;
	seq->finish.unk_339 = 1;
	seq->finish.unk_33a = 0x11;
}

void agx_g16_fragment_encode(struct agx_g16_render_slot *slot, const struct agx_g16_render *r)
{
	struct agx_g16_fragment_microseq *seq = &slot->fragment_microseq;
	const struct agx_g16_run_args run =
		agx_g16_render_run_args(&r->args->fragment, AGX_G16_RENDER_VA(r, fragment.tail),
					AGX_G16_RENDER_VA(r, fragment.params));

	fragment_work_encode(&slot->fragment, r);

	memset(seq, 0, sizeof(*seq));
	fragment_start_encode(seq, r);
	agx_g16_run_encode(&seq->run, &r->fragment, &run);
	fragment_finish_encode(seq, r);
	seq->end = cpu_to_le32(AGX_G16_OP_END);
}
