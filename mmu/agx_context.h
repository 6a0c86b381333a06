/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_CONTEXT_H
#define AGX_CONTEXT_H

#include "mmu/agx_lender.h"

struct agx_mmu;
struct agx_space;

/**
 * struct agx_context - a space's claim on an entry of the context table
 * @lease: under &agx_mmu.context_lock
 * @space: what the entry translates through; a space may have several contexts
 */
struct agx_context {
	struct agx_lease lease;
	struct agx_space *space;
};

/* None of these sleeps or allocates. */
void agx_context_init(struct agx_context *ctx, struct agx_space *space);
/* Takes a context that has no user out of the table, if it is there. */
void agx_context_fini(struct agx_context *ctx);

/*
 * Whether agx_context_get() may be called on each of @ctxs, which are distinct. The answer
 * holds until another context is got, so the caller serialises the two functions.
 */
bool agx_context_available(struct agx_mmu *mmu, struct agx_context *const *ctxs,
			   unsigned int count);
void agx_context_get(struct agx_context *ctx);
void agx_context_put(struct agx_context *ctx);

/* Valid between agx_context_get() and agx_context_put(). */
static inline unsigned int agx_context_slot(const struct agx_context *ctx)
{
	return ctx->lease.slot;
}

#endif /* AGX_CONTEXT_H */
