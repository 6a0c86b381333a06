// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Render geometry
 *
 * A tile is 32 by 32 pixels and holds one, two or four utiles. A frame is always
 * 4 by 4 macrotiles, whose sides are a multiple of 4 tiles, so even one pixel is
 * laid out as 16 by 16 tiles. The sample count changes no buffer's size.
 */

#include <linux/math.h>
#include <linux/sizes.h>

#include <uapi/drm/asahi_drm.h>

#include "fw/agx_geometry.h"

#define TILE_PIXELS			32
#define FRAME_MACROTILES		4	/* on each side */
#define MACROTILE_ALIGN			4
#define TILE_MAP_UTILE_SIZE		5
#define TAIL_POINTER_UTILE_SIZE		8
#define TILE_BUFFER_BLOCK_SIZE		SZ_2K

static u32 macrotile_side(u32 tiles)
{
	return round_up(DIV_ROUND_UP(tiles, FRAME_MACROTILES), MACROTILE_ALIGN);
}

/* The bytes of an array that has @words for each macrotile of each layer. */
static u64 macrotile_array_size(u32 words, u32 layers)
{
	return (u64)words * sizeof(u32) * FRAME_MACROTILES * FRAME_MACROTILES * layers;
}

struct agx_geometry agx_geometry_of(const struct drm_asahi_cmd_render *cmd)
{
	struct agx_geometry g;
	u32 utiles;

	g.tiles_x = DIV_ROUND_UP(cmd->width_px, TILE_PIXELS);
	g.tiles_y = DIV_ROUND_UP(cmd->height_px, TILE_PIXELS);
	g.macrotile_x = macrotile_side(g.tiles_x);
	g.macrotile_y = macrotile_side(g.tiles_y);
	g.macrotile_utiles_x = g.macrotile_x * (TILE_PIXELS / cmd->utile_width_px);
	g.macrotile_utiles_y = g.macrotile_y * (TILE_PIXELS / cmd->utile_height_px);

	utiles = g.macrotile_utiles_x * g.macrotile_utiles_y;
	g.tile_map_words = DIV_ROUND_UP(utiles * TILE_MAP_UTILE_SIZE, sizeof(u32));
	g.tail_pointer_words = utiles * TAIL_POINTER_UTILE_SIZE / sizeof(u32);

	g.tile_map_size = macrotile_array_size(g.tile_map_words, cmd->layers);
	g.tail_pointers_size = macrotile_array_size(g.tail_pointer_words, cmd->layers);

	return g;
}

/* The on-chip tile buffer that one utile needs. */
u32 agx_tile_buffer_blocks(const struct drm_asahi_cmd_render *cmd)
{
	u32 samples = cmd->utile_width_px * cmd->utile_height_px * cmd->samples;

	return DIV_ROUND_UP(samples * cmd->sample_size_B, TILE_BUFFER_BLOCK_SIZE);
}

const char *agx_tile_buffer_refusal(const struct drm_asahi_cmd_render *cmd)
{
	if (agx_tile_buffer_blocks(cmd) > SZ_256K / TILE_BUFFER_BLOCK_SIZE)
		return "sample_size_B and samples need more than 256 KiB for a utile";

	return NULL;
}
