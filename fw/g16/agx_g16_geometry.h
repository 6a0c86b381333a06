/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_GEOMETRY_H
#define AGX_G16_GEOMETRY_H

#include <linux/types.h>

struct drm_asahi_cmd_render;

#define AGX_G16_TILE_BUFFER_MAX_BLOCKS	128

/**
 * struct agx_g16_geometry - How the hardware divides a render's frame
 * @tiles_x: tiles across the frame
 * @tiles_y: tiles down the frame
 * @macrotile_x: tiles across a macrotile
 * @macrotile_y: tiles down a macrotile
 * @macrotile_utiles_x: utiles across a macrotile
 * @macrotile_utiles_y: utiles down a macrotile
 * @tile_map_words: 32-bit words of tile map for each macrotile
 * @tail_pointer_words: 32-bit words of tail pointers for each macrotile
 * @tail_pointers_size: bytes of tail pointers in all
 * @tail_pointers_offset: where they are in the scratch area, which starts with the tile map
 * @fixed_offset: where the &struct agx_g16_render_scratch is in that area
 */
struct agx_g16_geometry {
	u32 tiles_x;
	u32 tiles_y;
	u32 macrotile_x;
	u32 macrotile_y;
	u32 macrotile_utiles_x;
	u32 macrotile_utiles_y;
	u32 tile_map_words;
	u32 tail_pointer_words;
	u64 tail_pointers_size;
	u64 tail_pointers_offset;
	u64 fixed_offset;
};

/* Both take a command that has passed agx_render_check(). */
struct agx_g16_geometry agx_g16_geometry_of(const struct drm_asahi_cmd_render *cmd);
u32 agx_g16_tile_buffer_blocks(const struct drm_asahi_cmd_render *cmd);

#endif
