// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Overlays
 *
 * An overlay joins two trees that map different addresses, without changing either. It has
 * tables of its own only where both trees have one, which is along the path to one address.
 * Their entries point into the two trees, so what changes below them shows at once, and putting
 * another tree behind the first rewrites at most three tables.
 *
 * As with the trees themselves, entries are cleaned, and the TLB is left to the caller.
 */

#include <linux/minmax.h>
#include <linux/mm.h>

#include "mmu/agx_cache.h"
#include "mmu/agx_overlay.h"

/* Accepts one that is zeroed, or whose initialisation failed. */
void agx_overlay_fini(struct agx_overlay *overlay)
{
	while (overlay->depth)
		overlay->front->source->free(overlay->front->source,
					     overlay->tables[--overlay->depth]);
}

/* @front must have the first @depth tables of @meeting. Nothing is mapped before an update. */
int agx_overlay_init(struct agx_overlay *overlay, const struct agx_pgtable *front, u64 meeting,
		     unsigned int depth)
{
	*overlay = (struct agx_overlay){ .front = front, .meeting = meeting };

	for (; overlay->depth < depth; overlay->depth++) {
		overlay->tables[overlay->depth] = front->source->alloc(front->source);
		if (!overlay->tables[overlay->depth]) {
			agx_overlay_fini(overlay);
			return -ENOMEM;
		}
	}

	return 0;
}

static void update_table(struct agx_overlay *overlay, const struct agx_pgtable *back,
			 unsigned int level, u64 start, u64 end)
{
	const u64 *behind = back ? agx_pgtable_table(back, overlay->meeting, level) : NULL;
	const u64 *front = agx_pgtable_table(overlay->front, overlay->meeting, level);
	u64 span = BIT_ULL(level ? agx_level_shift(level - 1) : AGX_VA_BITS);
	u64 base = round_down(overlay->meeting, span);
	unsigned int shift = agx_level_shift(level);
	u64 *table = overlay->tables[level];
	unsigned int first, last;

	if (end <= base || start >= base + span)
		return;

	first = (max(start, base) - base) >> shift;
	last = (min(end, base + span) - 1 - base) >> shift;

	for (unsigned int i = first; i <= last; i++) {
		u64 entry = READ_ONCE(front[i]) ?: behind ? READ_ONCE(behind[i]) : 0;

		if (level + 1 < overlay->depth && i == (overlay->meeting - base) >> shift)
			entry = __pa(overlay->tables[level + 1]) | AGX_PTE_VALID;
		WRITE_ONCE(table[i], entry);
	}
	agx_cache_clean(&table[first], (last - first + 1) * sizeof(*table));
}

/* Makes a range, not empty, show the front tree and behind it @back, which may be NULL. */
void agx_overlay_update(struct agx_overlay *overlay, const struct agx_pgtable *back, u64 va,
			u64 size)
{
	for (unsigned int level = overlay->depth; level--;)
		update_table(overlay, back, level, va, va + size);
}
