/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_TVB_BLOCKS_H
#define AGX_TVB_BLOCKS_H

#include "tvb/agx_tvb.h"

/* For the files of tvb/ only. */

int agx_tvb_build(struct agx_tvb *tvb, u32 minimum);
int agx_tvb_raise_minimum(struct agx_tvb *tvb, u32 minimum, gfp_t gfp);
int agx_tvb_fill(struct agx_tvb *tvb, u32 target, gfp_t gfp);
u32 agx_tvb_truncate_locked(struct agx_tvb *tvb, u32 count);
void agx_tvb_zero_locked(struct agx_tvb *tvb);
void agx_tvb_set_minimum_locked(struct agx_tvb *tvb, u32 minimum);
void agx_tvb_relieve_budget(struct agx_tvb_manager *manager, u32 blocks);

static inline void agx_tvb_count(struct agx_tvb *tvb, enum agx_tvb_counter counter, u32 amount)
{
	atomic64_add(amount, &tvb->counters[counter]);
	atomic64_add(amount, &tvb->manager->counters[counter]);
}

#endif /* AGX_TVB_BLOCKS_H */
