/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_PRIMER_H
#define AGX_G17_PRIMER_H

#include "fw/g17/agx_g17_feed.h"
#include "fw/g17/agx_g17_memory.h"

/**
 * struct agx_g17_primer - a compute job of the driver's own
 * @space: its address space, or NULL until it is prepared
 * @memory: what that maps
 * @feed: its firmware queue
 * @entry: its job's there
 */
struct agx_g17_primer {
	struct agx_space *space;
	struct agx_g17_memory memory;
	struct agx_g17_feed feed;
	struct agx_g17_entry entry;
};

int agx_g17_primer_prepare(struct agx_g17_primer *primer, const struct agx_g17_memory *pool);
void agx_g17_primer_stage_locked(struct agx_g17_primer *primer, struct agx_g17 *g17);
void agx_g17_primer_announce_locked(struct agx_g17 *g17);
bool agx_g17_primer_is_complete(struct agx_g17_primer *primer, struct agx_g17 *g17);

#endif /* AGX_G17_PRIMER_H */
