// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro render geometry
 *
 * How a frame divides its lane's scratch area into tile maps and tail pointers, and
 * which frames can share them. This is pure, like the encoders.
 */

#include <linux/align.h>
#include <linux/bitfield.h>

#include "fw/agx_pass_enc.h"
#include "fw/g17/agx_g17_geometry.h"
#include "mmu/agx_pgtable.h"

#define KEY_WIDTH		GENMASK_ULL(14, 0)
#define KEY_HEIGHT		GENMASK_ULL(29, 15)
#define KEY_LAYERS		GENMASK_ULL(41, 30)
#define KEY_SAMPLES		GENMASK_ULL(44, 42)
#define KEY_TILE_BUFFER_BLOCKS	GENMASK_ULL(53, 45)
#define KEY_WIDE_UTILE		BIT_ULL(54)
#define KEY_TALL_UTILE		BIT_ULL(55)
#define KEY_EMPTY_TILES		BIT_ULL(56)

#define SMALL_UTILE_PIXELS	16

static u64 geometry_key(const struct drm_asahi_cmd_render *cmd)
{
	return FIELD_PREP(KEY_WIDTH, cmd->width_px) | FIELD_PREP(KEY_HEIGHT, cmd->height_px) |
	       FIELD_PREP(KEY_LAYERS, cmd->layers) | FIELD_PREP(KEY_SAMPLES, cmd->samples) |
	       FIELD_PREP(KEY_TILE_BUFFER_BLOCKS, agx_tile_buffer_blocks(cmd)) |
	       FIELD_PREP(KEY_WIDE_UTILE, cmd->utile_width_px > SMALL_UTILE_PIXELS) |
	       FIELD_PREP(KEY_TALL_UTILE, cmd->utile_height_px > SMALL_UTILE_PIXELS) |
	       FIELD_PREP(KEY_EMPTY_TILES, agx_processes_empty_tiles(cmd));
}

struct agx_g17_geometry agx_g17_geometry_of(const struct drm_asahi_cmd_render *cmd)
{
	struct agx_geometry frame = agx_geometry_of(cmd);
	struct agx_g17_geometry g = { .key = geometry_key(cmd) };

	g.tile_map_stride = agx_g17_heap_metadata_offset(&frame) + AGX_G17_HEAP_METADATA_SIZE;
	g.tail_pointers_offset = ALIGN(AGX_G17_TILE_MAPS * g.tile_map_stride, AGX_PAGE_SIZE);
	g.size = g.tail_pointers_offset + ALIGN(frame.tail_pointers_size, AGX_PAGE_SIZE);

	return g;
}
