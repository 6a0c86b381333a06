// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Lending slots
 *
 * The hardware has a few dozen context, event, pool and TVB slots, and there can be many more
 * clients than that. A client therefore holds a lease, which has a slot for certain only while
 * it has users. An idle lease keeps its slot, because setting one up costs something, until
 * another lease finds none free; the one idle for longest then loses it.
 *
 * Asking is separate from taking, so that a job can get slots from several lenders together or
 * not at all. Nothing here allocates, sleeps or locks.
 */

#include "mmu/agx_lender.h"

#define NO_SLOT	(-1)

void agx_lender_init(struct agx_lender *lender, unsigned int first, unsigned int count)
{
	bitmap_zero(lender->free, AGX_LENDER_MAX_SLOTS);
	bitmap_set(lender->free, first, count);
	INIT_LIST_HEAD(&lender->idle);
}

void agx_lease_init(struct agx_lease *lease)
{
	INIT_LIST_HEAD(&lease->idle_link);
	lease->slot = NO_SLOT;
	lease->users = 0;
}

bool agx_lender_can_serve(const struct agx_lender *lender, struct agx_lease *const *leases,
			  unsigned int count)
{
	const struct list_head *idle;
	int missing = 0;

	/* An idle lease uses up a slot too: its own, or another if that was taken first. */
	for (unsigned int i = 0; i < count; i++)
		missing += !leases[i]->users;

	list_for_each(idle, &lender->idle) {
		if (--missing <= 0)
			return true;
	}

	return missing <= bitmap_weight(lender->free, AGX_LENDER_MAX_SLOTS);
}

struct agx_lease *agx_lease_get(struct agx_lender *lender, struct agx_lease *lease)
{
	struct agx_lease *evicted = NULL;

	lease->users++;
	if (agx_lease_has_slot(lease)) {
		list_del_init(&lease->idle_link);
		return NULL;
	}

	if (bitmap_empty(lender->free, AGX_LENDER_MAX_SLOTS)) {
		evicted = list_first_entry(&lender->idle, struct agx_lease, idle_link);
		agx_lease_end(lender, evicted);
	}

	lease->slot = find_first_bit(lender->free, AGX_LENDER_MAX_SLOTS);
	__clear_bit(lease->slot, lender->free);

	return evicted;
}

void agx_lease_put(struct agx_lender *lender, struct agx_lease *lease)
{
	if (!--lease->users)
		list_add_tail(&lease->idle_link, &lender->idle);
}

void agx_lease_end(struct agx_lender *lender, struct agx_lease *lease)
{
	if (!agx_lease_has_slot(lease))
		return;

	list_del_init(&lease->idle_link);
	__set_bit(lease->slot, lender->free);
	lease->slot = NO_SLOT;
}
