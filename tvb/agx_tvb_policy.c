// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: TVB sizing
 *
 * How many blocks a Tiled Vertex Buffer should have, as pure functions. A request
 * does not say how much is missing, so a small TVB triples, which keeps the round
 * trips few. A large one grows by a fixed step, which bounds both the overshoot
 * and the time that one answer takes. Some chips allow only a step of their own.
 */

#include <linux/math.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/sizes.h>

#include "tvb/agx_tvb_policy.h"

#define AGX_TILE_PIXELS		32
#define AGX_TVB_MAX_STEP	256
#define AGX_TVB_MAX_RESERVE	64
#define AGX_TVB_SHARE_OF_RAM	8

/* The limit for one TVB that the chip can have, and that is nearest below @wanted. */
u32 agx_tvb_ceiling(const struct agx_tvb_geometry *geometry, u32 wanted)
{
	u32 ceiling = clamp(wanted, geometry->initial_blocks, geometry->max_blocks);

	return ceiling - (ceiling - geometry->initial_blocks) % (geometry->step ?: 1);
}

/* With fewer blocks than this, even one pass over such a frame may not fit. */
u32 agx_tvb_frame_minimum(const struct agx_tvb_geometry *geometry, u32 width, u32 height,
			  u32 ceiling)
{
	u32 tiles = DIV_ROUND_UP(width, AGX_TILE_PIXELS) * DIV_ROUND_UP(height, AGX_TILE_PIXELS);
	u32 blocks = DIV_ROUND_UP(tiles, geometry->tiles_per_block);

	return clamp(roundup(blocks, geometry->block_multiple), geometry->initial_blocks, ceiling);
}

/* The least that a firmware which has @blocks and wants more should be offered. */
u32 agx_tvb_growth_target(const struct agx_tvb_geometry *geometry, u32 blocks, u32 ceiling)
{
	return min(blocks + (geometry->step ?: min(2 * blocks, AGX_TVB_MAX_STEP)), ceiling);
}

/* What that firmware gets if it could have @available. */
u32 agx_tvb_grant(const struct agx_tvb_geometry *geometry, u32 blocks, u32 available)
{
	if (!geometry->step)
		return max(blocks, available);

	return available >= blocks + geometry->step ? blocks + geometry->step : blocks;
}

/* How many blocks to keep mapped, reserve included, for a TVB that needs @blocks. */
u32 agx_tvb_reserve_target(const struct agx_tvb_geometry *geometry, u32 blocks, u32 ceiling)
{
	u32 reserve = roundup(min(blocks, AGX_TVB_MAX_RESERVE), geometry->step ?: 1);

	return min(blocks + reserve, ceiling);
}

/* The blocks that all VMs together may hold above their minimums. */
u32 agx_tvb_budget(const struct agx_tvb_geometry *geometry, u32 megabytes, u64 ram_bytes)
{
	u64 bytes = megabytes ? min((u64)megabytes * SZ_1M, ram_bytes) :
				ram_bytes / AGX_TVB_SHARE_OF_RAM;

	return div_u64(bytes, geometry->block_size);
}
