// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A render's registers
 *
 * The M4 and the A18 Pro have the same vertex and fragment engines, and take the
 * same registers in the same order.
 *
 * Every address before the launch in the vertex list is an offset into the
 * render window. A full address there is a plausible number, and a GPU fault.
 */

#include <linux/bitfield.h>
#include <linux/log2.h>

#include "fw/agx_pass_enc.h"

/* Fields of registers that both engines have */
#define UTILE_UNIT		16
#define UTILE_SHAPE_WIDTH	GENMASK(1, 0)
#define UTILE_SHAPE_HEIGHT	GENMASK(3, 2)
#define UTILE_CONFIG_SAMPLES	GENMASK(1, 0)
#define UTILE_CONFIG_SHAPE	GENMASK(15, 12)
#define LAST_TILE_X		GENMASK(8, 0)
#define LAST_TILE_Y		GENMASK(20, 12)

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

/* An unknown value that both the fragment list and the partial state have */
#define FRAGMENT_REG_15049	0x100000

#define MACROTILE_UTILES_Y	GENMASK(15, 0)
#define MACROTILE_UTILES_X	GENMASK(31, 16)
#define TILE_MAP_STRIDE		GENMASK_ULL(63, 24)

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

static u32 utile_shape(const struct agx_pass *pass)
{
	return FIELD_PREP(UTILE_SHAPE_WIDTH, pass->cmd->utile_width_px / UTILE_UNIT) |
	       FIELD_PREP(UTILE_SHAPE_HEIGHT, pass->cmd->utile_height_px / UTILE_UNIT);
}

static u32 utile_config(const struct agx_pass *pass)
{
	return FIELD_PREP(UTILE_CONFIG_SHAPE, utile_shape(pass)) |
	       FIELD_PREP(UTILE_CONFIG_SAMPLES, ilog2(pass->cmd->samples));
}

static u32 last_tile(const struct agx_pass *pass)
{
	return FIELD_PREP(LAST_TILE_X, pass->geometry.tiles_x - 1) |
	       FIELD_PREP(LAST_TILE_Y, pass->geometry.tiles_y - 1);
}

static u32 vertex_macrotile_edges(u32 side)
{
	return FIELD_PREP(MACROTILE_EDGE_1, side) | FIELD_PREP(MACROTILE_EDGE_2, 2 * side) |
	       FIELD_PREP(MACROTILE_EDGE_3, 3 * side);
}

static u32 vertex_layer_config(const struct agx_pass *pass)
{
	if (!agx_is_layered(pass->cmd))
		return LAYER_CONFIG_UNK_15;

	return LAYER_CONFIG_UNK_15 | LAYER_CONFIG_LAYERED | LAYER_CONFIG_UNK_13 |
	       FIELD_PREP(LAYER_CONFIG_LAST, pass->cmd->layers - 1);
}

static struct agx_abi_register *vertex_buffer_registers(struct agx_abi_register *next,
							const struct agx_pass *pass)
{
	u64 tile_map = agx_window_offset(pass->tile_map);
	u64 heap_metadata = agx_window_offset(pass->heap_metadata);
	u64 layer_metadata = agx_window_offset(pass->layer_metadata);
	u64 preempt1 = AGX_TILER_AREA(pass, preempt1);
	u64 preempt2 = AGX_TILER_AREA(pass, preempt2);
	u64 preempt3 = AGX_TILER_AREA(pass, preempt3);
	const struct agx_abi_register entries[] = {
		AGX_REG(0x01748, 1),
		AGX_REG(0x10141, 0x200),
		AGX_REG(0x1c039, tile_map),
		AGX_REG(0x1c9c8, tile_map),
		AGX_REG(0x1c0a1, agx_window_offset(pass->tail_pointers)),
		AGX_REG(0x1c031, heap_metadata | HEAP_METADATA_UNK),
		AGX_REG(0x1c9c0, heap_metadata | HEAP_METADATA_UNK),
		AGX_REG(0x1c051, 0x003a0012006b0003),
		AGX_REG(0x1c061, 1),
		AGX_REG(0x10149, utile_config(pass)),
		AGX_REG(0x10139, pass->cmd->ppp_multisamplectl),
		AGX_REG(0x10111, preempt1),
		AGX_REG(0x1c9b0, preempt1),
		AGX_REG(0x10119, preempt2),
		AGX_REG(0x1c9b8, preempt2),
		AGX_REG(0x1c958, 1),
		AGX_REG(0x1c950, preempt3 | PREEMPT3_UNK),
		AGX_REG(0x1c930, 0),
		AGX_REG(0x1c880, agx_window_offset(pass->cmd->vdm_ctrl_stream_base)),
		AGX_REG(0x1c079, layer_metadata),
		AGX_REG(0x1c9d8, layer_metadata),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

static struct agx_abi_register *vertex_tiling_registers(struct agx_abi_register *next,
							const struct agx_pass *pass)
{
	const struct agx_geometry *g = &pass->geometry;
	u32 layer_config = vertex_layer_config(pass);
	u32 layers = layer_config & (LAYER_CONFIG_LAYERED | LAYER_CONFIG_LAST);
	u32 last_pixel = FIELD_PREP(LAST_PIXEL_X, pass->cmd->width_px - 1) |
			 FIELD_PREP(LAST_PIXEL_Y, pass->cmd->height_px - 1);
	const struct agx_abi_register entries[] = {
		AGX_REG(0x10151, 0),
		AGX_REG(0x1c199, 0),
		AGX_REG(0x1c1a1, 0),
		AGX_REG(0x1c1a9, 0),
		AGX_REG(0x1c1b1, 0),
		AGX_REG(0x1c1b9, 0),
		AGX_REG(0x1c8f8, 0x8860),
		AGX_REG(0x1c0b1, g->tile_map_words),
		AGX_REG(0x1c850, g->tile_map_words),
		AGX_REG(0x10131, 0x88),
		AGX_REG(0x10121, pass->cmd->ppp_ctrl),
		AGX_REG(0x10129, last_pixel),
		AGX_REG(0x101b9, last_tile(pass)),
		AGX_REG(0x1c069, vertex_macrotile_edges(g->macrotile_x)),
		AGX_REG(0x1c071, vertex_macrotile_edges(g->macrotile_y)),
		AGX_REG(0x1c081, g->macrotile_x * g->macrotile_y),
		AGX_REG(0x1c0a9, g->tail_pointer_words),
		AGX_REG(0x10171, 0x100),
		AGX_REG(0x10169, layer_config),
		AGX_REG(0x0a309, 0),
		AGX_REG(0x1c8e0, 0xffffffffffffffff),
		AGX_REG(0x1c8e8, 0xffffffffffffffff),
		AGX_REG(0x1c898, 0),
		AGX_REG(0x101e1, 0x1c),
		AGX_REG(0x1c9e8, pass->repeats_layers ? layers : 0),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

static struct agx_abi_register *vertex_scene_registers(struct agx_abi_register *next,
						       const struct agx_pass *pass,
						       const struct agx_stage *stage)
{
	u64 scene_word = agx_window_offset(pass->scene_word);
	u64 scene_data = agx_window_offset(pass->scene_data);
	const struct agx_abi_register entries[] = {
		AGX_REG(0x1a099, 0),
		AGX_REG(0x1a0a1, 0),
		AGX_REG(0x1a069, 0),
		AGX_REG(0x1a071, 0),
		AGX_REG(0x1a0c9, 0),
		AGX_REG(0x1a0d1, 0),
		AGX_REG(0x101c9, 0),
		AGX_REG(0x0d471, 0),
		AGX_REG(0x1a0f1, 8),
		AGX_REG(0x10799, 0xff0000),
		AGX_REG(0x1c830, pass->tvb_slot),
		AGX_REG(0x1ca30, scene_data),
		AGX_REG(0x16c39, scene_data),
		AGX_REG(0x1c910, scene_word | 1),
		AGX_REG(0x0a5a1, stage->unknown),
		AGX_REG(0x0d419, 0x200000001),
		AGX_REG(0x1ca10, stage->id),
		AGX_REG(0x014a1, stage->id),
		AGX_REG(0x0a349, stage->id),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

struct agx_abi_register *agx_vertex_registers(struct agx_abi_register *next,
					      const struct agx_pass *pass,
					      const struct agx_stage *stage)
{
	next = vertex_buffer_registers(next, pass);
	next = vertex_tiling_registers(next, pass);

	return vertex_scene_registers(next, pass, stage);
}

struct agx_abi_register *agx_vertex_launch_registers(struct agx_abi_register *next,
						     const struct agx_stage *stage)
{
	const struct agx_abi_register entries[] = {
		AGX_REG(0x10209, stage->tag),
		AGX_REG(0x1c9f0, stage->tag),
		AGX_REG(0x14320, stage->tag),
		AGX_REG(0x14308, stage->pool),
		AGX_REG(0x14318, stage->status | 1),
		AGX_REG(0x01740, 1),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

static u32 fragment_macrotile_size(const struct agx_pass *pass)
{
	return FIELD_PREP(MACROTILE_UTILES_X, pass->geometry.macrotile_utiles_x) |
	       FIELD_PREP(MACROTILE_UTILES_Y, pass->geometry.macrotile_utiles_y);
}

static u32 fragment_isp_control(const struct agx_pass *pass)
{
	bool dbias_is_int = pass->cmd->flags & DRM_ASAHI_RENDER_DBIAS_IS_INT;

	return ISP_CONTROL_UNK | FIELD_PREP(ISP_CONTROL_DBIAS_INT, dbias_is_int);
}

u32 agx_pass_tile_config(const struct agx_pass *pass)
{
	return TILE_CONFIG_UNK | FIELD_PREP(TILE_CONFIG_LAYERED, agx_is_layered(pass->cmd)) |
	       FIELD_PREP(TILE_CONFIG_EMPTY_TILES, agx_processes_empty_tiles(pass->cmd));
}

static u64 fragment_tile_state(const struct agx_pass *pass)
{
	return TILE_STATE_UNK | FIELD_PREP(TILE_STATE_LAYERED, agx_is_layered(pass->cmd)) |
	       FIELD_PREP(TILE_STATE_UTILE_SHAPE, utile_shape(pass)) |
	       FIELD_PREP(TILE_STATE_LAST_X, pass->geometry.tiles_x - 1) |
	       FIELD_PREP(TILE_STATE_LAST_Y, pass->geometry.tiles_y - 1);
}

static struct agx_abi_register *fragment_pass_registers(struct agx_abi_register *next,
							const struct agx_pass *pass)
{
	const struct drm_asahi_cmd_render *cmd = pass->cmd;
	const struct agx_abi_register entries[] = {
		AGX_REG(0x01739, 1),
		AGX_REG(0x10009, utile_config(pass)),
		AGX_REG(0x15379, pass->eot.resources),
		AGX_REG(0x15381, pass->eot.address),
		AGX_REG(0x15369, pass->bg.resources),
		AGX_REG(0x15371, pass->bg.address),
		AGX_REG(0x15131, cmd->isp_merge_upper_x),
		AGX_REG(0x15139, cmd->isp_merge_upper_y),
		AGX_REG(0x100a1, 0),
		AGX_REG(0x15069, 0),
		AGX_REG(0x15071, 0),
		AGX_REG(0x16058, 0),
		AGX_REG(0x10019, cmd->ppp_multisamplectl),
		AGX_REG(0x100b1, fragment_macrotile_size(pass)),
		AGX_REG(0x16030, fragment_macrotile_size(pass)),
		AGX_REG(0x100d9, last_tile(pass)),
		AGX_REG(0x0a301, 0),
		AGX_REG(0x10791, 0xff0200),
		AGX_REG(0x16098, pass->heap_metadata),
		AGX_REG(0x15109, cmd->isp_scissor_base),
		AGX_REG(0x15101, cmd->isp_dbias_base),
		AGX_REG(0x15021, fragment_isp_control(pass)),
		AGX_REG(0x15211, (u64)cmd->height_px << 32 | cmd->width_px),
		AGX_REG(0x15049, FRAGMENT_REG_15049),
		AGX_REG(0x10051, pass->tile_buffer_config),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

/* Of each pair that holds one value, the first is for loading and the second for storing. */
static struct agx_abi_register *fragment_zls_registers(struct agx_abi_register *next,
						       const struct drm_asahi_cmd_render *cmd)
{
	const struct agx_abi_register entries[] = {
		AGX_REG(0x15321, cmd->isp_zls_pixels),
		AGX_REG(0x15301, cmd->isp_bgobjdepth),
		AGX_REG(0x15309, agx_clear_values(cmd)),
		AGX_REG(0x15311, cmd->isp_oclqry_base),
		AGX_REG(0x15319, cmd->zls_ctrl),
		AGX_REG(0x15349, AGX_REG_15349),
		AGX_REG(0x15351, 0),
		AGX_REG(0x15329, cmd->depth.base),
		AGX_REG(0x15331, cmd->depth.base),
		AGX_REG(0x15339, cmd->stencil.base),
		AGX_REG(0x15341, cmd->stencil.base),
		AGX_REG(0x15231, 0),
		AGX_REG(0x15221, 0),
		AGX_REG(0x15239, 0),
		AGX_REG(0x15229, 0),
		AGX_REG(0x15401, cmd->depth.stride),
		AGX_REG(0x15421, cmd->depth.stride),
		AGX_REG(0x15409, cmd->stencil.stride),
		AGX_REG(0x15429, cmd->stencil.stride),
		AGX_REG(0x153c1, cmd->depth.comp_base),
		AGX_REG(0x15411, cmd->depth.comp_stride),
		AGX_REG(0x153c9, cmd->depth.comp_base),
		AGX_REG(0x15431, cmd->depth.comp_stride),
		AGX_REG(0x153d1, cmd->stencil.comp_base),
		AGX_REG(0x15419, cmd->stencil.comp_stride),
		AGX_REG(0x153d9, cmd->stencil.comp_base),
		AGX_REG(0x15439, cmd->stencil.comp_stride),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

static struct agx_abi_register *fragment_scene_registers(struct agx_abi_register *next,
							 const struct agx_pass *pass,
							 const struct agx_stage *stage)
{
	u64 tile_map_stride = pass->geometry.tile_map_words * sizeof(u32);
	const struct agx_abi_register entries[] = {
		AGX_REG(0x16429, pass->tile_map),
		AGX_REG(0x16060, pass->layer_metadata),
		AGX_REG(0x16431, FIELD_PREP(TILE_MAP_STRIDE, tile_map_stride)),
		AGX_REG(0x10039, agx_pass_tile_config(pass)),
		AGX_REG(0x16020, 0),
		AGX_REG(0x16451, 0),
		AGX_REG(0x15359, 0),
		AGX_REG(0x100b8, 0x8860),
		AGX_REG(0x16461, pass->aux_framebuffer),
		AGX_REG(0x16090, pass->aux_framebuffer),
		AGX_REG(0x101e9, 0x1c),
		AGX_REG(0x160a8, 0),
		AGX_REG(0x16068, fragment_tile_state(pass)),
		AGX_REG(0x1a0a9, 0),
		AGX_REG(0x1a0b1, 0),
		AGX_REG(0x1a079, 0),
		AGX_REG(0x1a081, 0),
		AGX_REG(0x1a0d9, 0),
		AGX_REG(0x1a0e1, 0),
		AGX_REG(0x101c1, 0),
		AGX_REG(0x0d469, 0),
		AGX_REG(0x1a0f9, 8),
		AGX_REG(0x0a5a9, stage->unknown),
		AGX_REG(0x0d429, 0x200000001),
		AGX_REG(0x160e0, stage->id),
		AGX_REG(0x01499, stage->id),
		AGX_REG(0x0a341, stage->id),
		AGX_REG(0x1c838, pass->tvb_slot),
		AGX_REG(0x1ca28, agx_window_offset(pass->scene_data)),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

struct agx_abi_register *agx_fragment_registers(struct agx_abi_register *next,
						const struct agx_pass *pass,
						const struct agx_stage *stage)
{
	next = fragment_pass_registers(next, pass);
	next = fragment_zls_registers(next, pass->cmd);

	return fragment_scene_registers(next, pass, stage);
}

struct agx_abi_register *agx_fragment_launch_registers(struct agx_abi_register *next,
						       const struct agx_stage *stage)
{
	const struct agx_abi_register entries[] = {
		AGX_REG(0x10211, stage->tag),
		AGX_REG(0x10420, stage->tag),
		AGX_REG(0x14048, stage->pool),
		AGX_REG(0x14080, stage->status | 1),
		AGX_REG(0x01731, 1),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

void agx_frame_encode(struct agx_abi_frame *frame, const struct agx_pass *pass)
{
	const struct drm_asahi_cmd_render *cmd = pass->cmd;

	frame->tile_map_gpu = cpu_to_le64(pass->tile_map);
	frame->multisample_control = cpu_to_le64(cmd->ppp_multisamplectl);
	frame->samples = cpu_to_le32(cmd->samples);
	frame->macrotile_size = cpu_to_le32(fragment_macrotile_size(pass));
	frame->merge_upper_x = cpu_to_le32(cmd->isp_merge_upper_x);
	frame->merge_upper_y = cpu_to_le32(cmd->isp_merge_upper_y);
	frame->tile_count = cpu_to_le64(pass->geometry.tiles_x * pass->geometry.tiles_y);
}

static void fragment_background_encode(struct agx_abi_background_program *out,
				       const struct agx_program *program)
{
	out->resources = cpu_to_le64(program->resources);
	out->address = cpu_to_le64(program->address);
}

static void fragment_zls_encode(struct agx_abi_zls_buffer *out,
				const struct drm_asahi_zls_buffer *zls)
{
	out->load = cpu_to_le64(zls->base);
	out->stride = cpu_to_le64(zls->stride);
	out->compression_stride = cpu_to_le64(zls->comp_stride);
	out->store = cpu_to_le64(zls->base);
	out->partial = cpu_to_le64(zls->base);
	out->compression = cpu_to_le64(zls->comp_base);
}

void agx_partial_state_encode(struct agx_abi_partial_state *state, const struct agx_pass *pass)
{
	const struct drm_asahi_cmd_render *cmd = pass->cmd;

	state->depth_bias = cpu_to_le64(cmd->isp_dbias_base);
	state->scissor = cpu_to_le64(cmd->isp_scissor_base);
	state->occlusion = cpu_to_le64(cmd->isp_oclqry_base);
	fragment_background_encode(&state->bg, &pass->bg);
	fragment_background_encode(&state->partial_bg, &pass->partial_bg);
	state->zls_control = cpu_to_le64(cmd->zls_ctrl);
	state->unk_1a0 = cpu_to_le32(AGX_REG_15349);
	fragment_zls_encode(&state->depth, &cmd->depth);
	fragment_zls_encode(&state->stencil, &cmd->stencil);
	state->tile_buffer_config = cpu_to_le32(pass->tile_buffer_config);
	state->isp_control = cpu_to_le64(fragment_isp_control(pass));
	state->width = cpu_to_le32(cmd->width_px);
	state->height = cpu_to_le32(cmd->height_px);
	state->unk_230 = cpu_to_le64(FRAGMENT_REG_15049);
	state->tile_config = cpu_to_le64(agx_pass_tile_config(pass));
	state->eot.address = cpu_to_le64(pass->eot.address);
	state->partial_eot.address = cpu_to_le64(pass->partial_eot.address);
	state->clear_depth = cpu_to_le32(cmd->isp_bgobjdepth);
	state->clear_stencil = cpu_to_le32(agx_clear_values(cmd));
	state->sample_size = cpu_to_le64(cmd->sample_size_B);
	state->zls_pixels = cpu_to_le64(cmd->isp_zls_pixels);
}
