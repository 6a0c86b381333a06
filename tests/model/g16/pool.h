/* SPDX-License-Identifier: GPL-2.0-only */
/* The pools from which the hardware takes shaders' private memory. */
#ifndef MODEL_G16_POOL_H
#define MODEL_G16_POOL_H

#include "exec.h"

struct g16_pool;

struct g16_pools *g16_pools_create(struct g16_executor *x);
void g16_pools_destroy(struct g16_pools *pools);
void g16_pools_audit(struct g16_pools *pools);

/*
 * Takes up the pool at @descriptor for one work. Returns NULL if it is unusable,
 * which the other functions accept.
 */
struct g16_pool *g16_pool_get(struct g16_pools *pools, const struct g16_work *work, u64 descriptor);
void g16_pool_work_done(struct g16_pool *pool, const struct g16_work *work);
void g16_pool_put(struct g16_pool *pool);

/* The shader base of the VM that owns the pool, which also tells the dialect of its streams. */
u64 g16_pool_usc_base(const struct g16_pool *pool);

#endif /* MODEL_G16_POOL_H */
