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

/* A render of a small frame whose geometry takes @blocks. */
static inline struct command render_needing(struct client *c, unsigned int blocks)
{
	return as_render(render_command(c, vertices_for(blocks)));
}

#endif /* GUEST_TVB_H */
