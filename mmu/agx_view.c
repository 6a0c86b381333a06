// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Views
 *
 * Some firmware ties a context and its root to a firmware queue for good. Such a context cannot
 * be lent to a VM, so it is given a root of its own, through which it sees its own mappings and
 * those of the client that it serves. A client's space can be in several views, none of which
 * sees another's own mappings, and flushing the space brings them all up to date.
 */

#include <linux/bitops.h>

#include "mmu/agx_mmu.h"
#include "mmu/agx_space.h"
#include "mmu/agx_tlb.h"
#include "mmu/agx_view.h"

int agx_view_init(struct agx_view *view, struct agx_mmu *mmu, unsigned int slot)
{
	struct agx_space *own = agx_space_create(mmu);

	if (IS_ERR(own))
		return PTR_ERR(own);

	*view = (struct agx_view){ .own = own, .slot = slot };
	return 0;
}

int agx_view_complete(struct agx_view *view, u64 meeting, unsigned int depth)
{
	return agx_overlay_init(&view->overlay, &view->own->tree, meeting, depth);
}

void agx_view_fini(struct agx_view *view)
{
	agx_overlay_fini(&view->overlay);
	if (view->own)
		agx_space_destroy(view->own);
}

static void update_locked(struct agx_view *view, u64 va, u64 size)
{
	lockdep_assert_held(&view->own->mmu->context_lock);

	agx_overlay_update(&view->overlay, view->shown ? &view->shown->tree : NULL, va, size);
}

/* Puts it into the context table, for good. */
void agx_view_install(struct agx_view *view)
{
	struct agx_mmu *mmu = view->own->mmu;

	guard(spinlock_irqsave)(&mmu->context_lock);

	update_locked(view, 0, BIT_ULL(AGX_VA_BITS));
	WRITE_ONCE(view->own->contexts, BIT_ULL(view->slot));
	mb(); /* The tables must be in memory before the entry that leads to them. */
	agx_mmu_write_context_locked(mmu, view->slot, view->overlay.tables[0],
				     view->own->empty.root, true);
	agx_tlb_flush_context(view->slot);
}

/* On return the context has no translation left of the space that it showed before. */
void agx_view_show(struct agx_view *view, struct agx_space *space)
{
	struct agx_mmu *mmu = view->own->mmu;
	u64 bit = BIT_ULL(view->slot);
	struct agx_space *old;

	guard(spinlock_irqsave)(&mmu->context_lock);

	old = view->shown;
	view->shown = space;
	mmu->views[view->slot] = view;
	if (space) {
		WRITE_ONCE(space->viewers, space->viewers | bit);
		WRITE_ONCE(space->contexts, space->contexts | bit);
	}
	smp_mb(); /* Pairs with agx_views_update(): one of the two sees a new table. */

	update_locked(view, 0, BIT_ULL(AGX_VA_BITS));
	agx_tlb_flush_context(view->slot);

	if (old && old != space) {
		WRITE_ONCE(old->viewers, old->viewers & ~bit);
		WRITE_ONCE(old->contexts, old->contexts & ~bit);
	}
}

void agx_views_update(struct agx_space *space, u64 va, u64 size)
{
	struct agx_mmu *mmu = space->mmu;

	smp_mb(); /* Pairs with agx_view_show(). */
	if (!READ_ONCE(space->viewers))
		return;

	guard(spinlock_irqsave)(&mmu->context_lock);
	for (u64 left = space->viewers; left; left &= left - 1)
		update_locked(mmu->views[__ffs64(left)], va, size);
}
