/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_LENDER_H
#define AGX_LENDER_H

#include <linux/bitmap.h>
#include <linux/list.h>

#define AGX_LENDER_MAX_SLOTS	128

/**
 * struct agx_lease - one borrower's claim on a slot
 * @idle_link: in &agx_lender.idle while it has a slot and no user
 * @slot: the slot, or -1
 * @users: how many still need the slot
 */
struct agx_lease {
	struct list_head idle_link;
	int slot;
	unsigned int users;
};

/**
 * struct agx_lender - a few numbered hardware slots, shared by many borrowers
 * @free: slots that no lease has
 * @idle: leases that may lose their slot, longest idle first
 *
 * The caller serialises all calls on one lender.
 */
struct agx_lender {
	DECLARE_BITMAP(free, AGX_LENDER_MAX_SLOTS);
	struct list_head idle;
};

void agx_lender_init(struct agx_lender *lender, unsigned int first, unsigned int count);
void agx_lease_init(struct agx_lease *lease);

static inline bool agx_lease_has_slot(const struct agx_lease *lease)
{
	return lease->slot >= 0;
}

/* Whether agx_lease_get() would succeed for all of @leases, in any order. */
bool agx_lender_can_serve(const struct agx_lender *lender, struct agx_lease *const *leases,
			  unsigned int count);

/*
 * Adds a user. A lease with no slot takes the lowest free one, or else that of
 * the longest idle lease, which is returned so that the caller can undo what it
 * had there. Otherwise returns NULL. Only after agx_lender_can_serve().
 */
struct agx_lease *agx_lease_get(struct agx_lender *lender, struct agx_lease *lease);

/* Drops a user. The lease keeps its slot until another needs it. */
void agx_lease_put(struct agx_lender *lender, struct agx_lease *lease);

/* Gives up the slot, if any, of a lease with no user. */
void agx_lease_end(struct agx_lender *lender, struct agx_lease *lease);

#endif /* AGX_LENDER_H */
