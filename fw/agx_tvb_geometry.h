/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_TVB_GEOMETRY_H
#define AGX_TVB_GEOMETRY_H

#include <linux/types.h>

/**
 * struct agx_tvb_geometry - the chip's Tiled Vertex Buffer
 * @block_size: bytes in the unit of growth
 * @initial_blocks: what the firmware is given without asking
 * @max_blocks: the most that it has addresses for
 * @step: it grows by exactly this many blocks, or by any number if 0
 * @tiles_per_block: a frame needs a block for this many 32x32 tiles
 * @block_multiple: and that number rounded up to a multiple of this
 */
struct agx_tvb_geometry {
	u32 block_size;
	u32 initial_blocks;
	u32 max_blocks;
	u32 step;
	u32 tiles_per_block;
	u32 block_multiple;
};

#endif /* AGX_TVB_GEOMETRY_H */
