/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GUEST_TVB_H
#define GUEST_TVB_H

#include "test.h"

#define TVB_BLOCK_SIZE		(128 * SZ_1K)

/* What the model charges for a vertex. */
#define TVB_VERTEX_SIZE		32

static inline u32 vertices_for(unsigned int blocks)
{
	return blocks * (TVB_BLOCK_SIZE / TVB_VERTEX_SIZE);
}

/* Where a TVB has no minimum, only a render with this flag can fall back on partial renders. */
static inline u32 partial_render_flags(void)
{
	return chip_has(TVB_MINIMUM) ? 0 : DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES;
}

/* A render of a small frame whose geometry takes @blocks. */
static inline struct command render_needing(struct client *c, unsigned int blocks)
{
	struct command cmd = as_render(render_command(c, vertices_for(blocks)));

	cmd.render.flags = partial_render_flags();
	return cmd;
}

/* The same, but it meets the memory limit in a TVB that stays below the model's tvb_min_blocks. */
static inline struct command render_insisting(struct client *c, unsigned int blocks)
{
	return as_render(render_command(c, vertices_for(blocks)));
}

/* A client whose TVB has not grown. Lanes keep theirs, so a boot has only a dozen of these. */
struct client *client_with_small_tvb(void);

#endif /* GUEST_TVB_H */
