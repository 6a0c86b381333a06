/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_OVERLAY_H
#define AGX_OVERLAY_H

#include "mmu/agx_pgtable.h"

/**
 * struct agx_overlay - a tree that has the mappings of two others
 * @front: wins where both have an entry. Gets no further table.
 * @meeting: an address whose tables both trees may have
 * @depth: how many of those tables, from the root down
 * @tables: its own, which stand in for them
 */
struct agx_overlay {
	const struct agx_pgtable *front;
	u64 meeting;
	unsigned int depth;
	u64 *tables[AGX_TABLE_LEVELS];
};

int agx_overlay_init(struct agx_overlay *overlay, const struct agx_pgtable *front, u64 meeting,
		     unsigned int depth);
void agx_overlay_fini(struct agx_overlay *overlay);
void agx_overlay_update(struct agx_overlay *overlay, const struct agx_pgtable *back, u64 va,
			u64 size);

#endif /* AGX_OVERLAY_H */
