/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_GEOMETRY_H
#define AGX_G17_GEOMETRY_H

#include <linux/align.h>

#include "fw/agx_geometry.h"
#include "fw/g17/abi/agx_g17_abi_render.h"

/**
 * struct agx_g17_geometry - What a lane's tile maps and tail pointers belong to
 * @tile_map_stride: bytes of one of the %AGX_G17_TILE_MAPS tile maps, with its metadata
 * @tail_pointers_offset: bytes of them all, in whole pages
 * @size: with the tail pointers after them, in whole pages; below 100 GiB
 * @key: all that renders must agree in to be on one lane together; never 0
 */
struct agx_g17_geometry {
	u64 tile_map_stride;
	u64 tail_pointers_offset;
	u64 size;
	u64 key;
};

/* Where the TVB's metadata follows a tile map. */
static inline u64 agx_g17_heap_metadata_offset(const struct agx_geometry *frame)
{
	return ALIGN(frame->tile_map_size, AGX_G17_TILE_MAP_ALIGN);
}

/* Takes a command that has passed agx_render_check(). */
struct agx_g17_geometry agx_g17_geometry_of(const struct drm_asahi_cmd_render *cmd);

static inline bool agx_g17_same_geometry(const struct agx_g17_geometry *a,
					 const struct agx_g17_geometry *b)
{
	return a->key == b->key;
}

#endif
