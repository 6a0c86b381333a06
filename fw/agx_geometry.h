/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_GEOMETRY_H
#define AGX_GEOMETRY_H

#include <linux/types.h>

struct drm_asahi_cmd_render;

/**
 * struct agx_geometry - How the hardware divides a render's frame
 * @tiles_x: tiles across the frame
 * @tiles_y: tiles down the frame
 * @macrotile_x: tiles across a macrotile
 * @macrotile_y: tiles down a macrotile
 * @macrotile_utiles_x: utiles across a macrotile
 * @macrotile_utiles_y: utiles down a macrotile
 * @tile_map_words: 32-bit words of tile map for each macrotile
 * @tail_pointer_words: 32-bit words of tail pointers for each macrotile
 * @tile_map_size: bytes of tile map in all
 * @tail_pointers_size: bytes of tail pointers in all
 */
struct agx_geometry {
	u32 tiles_x;
	u32 tiles_y;
	u32 macrotile_x;
	u32 macrotile_y;
	u32 macrotile_utiles_x;
	u32 macrotile_utiles_y;
	u32 tile_map_words;
	u32 tail_pointer_words;
	u64 tile_map_size;
	u64 tail_pointers_size;
};

/* These take a command that has passed agx_render_check(). */
struct agx_geometry agx_geometry_of(const struct drm_asahi_cmd_render *cmd);
u32 agx_tile_buffer_blocks(const struct drm_asahi_cmd_render *cmd);
const char *agx_tile_buffer_refusal(const struct drm_asahi_cmd_render *cmd);

#endif
