// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Contexts
 *
 * A job names its address space by an entry of the context table, of which clients share 63.
 * A space is put into an entry when a job needs it there, and left in it afterwards, so a client
 * that keeps submitting causes no invalidation. It is taken out when it is idle and another needs
 * the entry, or when it dies.
 *
 * All of this happens while fences wait, under &agx_mmu.context_lock alone.
 */

#include "mmu/agx_context.h"
#include "mmu/agx_mmu.h"
#include "mmu/agx_space.h"

/* So that an array of contexts can serve as an array of leases. */
static_assert(offsetof(struct agx_context, lease) == 0);

void agx_context_init(struct agx_context *ctx, struct agx_space *space)
{
	agx_lease_init(&ctx->lease);
	ctx->space = space;
}

void agx_context_fini(struct agx_context *ctx)
{
	struct agx_mmu *mmu = ctx->space->mmu;

	guard(spinlock_irqsave)(&mmu->context_lock);

	if (agx_lease_has_slot(&ctx->lease))
		agx_mmu_install_locked(mmu, agx_context_slot(ctx), NULL);
	agx_lease_end(&mmu->lender, &ctx->lease);
}

bool agx_context_available(struct agx_mmu *mmu, struct agx_context *const *ctxs,
			   unsigned int count)
{
	guard(spinlock_irqsave)(&mmu->context_lock);

	return agx_lender_can_serve(&mmu->lender, (struct agx_lease *const *)ctxs, count);
}

void agx_context_get(struct agx_context *ctx)
{
	struct agx_mmu *mmu = ctx->space->mmu;
	bool installed;

	guard(spinlock_irqsave)(&mmu->context_lock);

	installed = agx_lease_has_slot(&ctx->lease);
	agx_lease_get(&mmu->lender, &ctx->lease);
	if (!installed)
		agx_mmu_install_locked(mmu, agx_context_slot(ctx), ctx->space);
}

void agx_context_put(struct agx_context *ctx)
{
	struct agx_mmu *mmu = ctx->space->mmu;

	guard(spinlock_irqsave)(&mmu->context_lock);

	agx_lease_put(&mmu->lender, &ctx->lease);
}
