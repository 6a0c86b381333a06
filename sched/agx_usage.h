/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_USAGE_H
#define AGX_USAGE_H

#include <linux/atomic.h>
#include <linux/kref.h>
#include <linux/slab.h>

#include "fw/agx_command.h"

/**
 * struct agx_usage - one client's time on the GPU
 * @ref: held by the client and by its queues, which can outlive it
 * @busy_ns: for each engine, over all its retired commands
 */
struct agx_usage {
	struct kref ref;
	atomic64_t busy_ns[AGX_ENGINES];
};

static inline struct agx_usage *agx_usage_create(void)
{
	struct agx_usage *usage = kzalloc_obj(*usage, GFP_KERNEL_ACCOUNT);

	if (usage)
		kref_init(&usage->ref);

	return usage;
}

static inline struct agx_usage *agx_usage_get(struct agx_usage *usage)
{
	kref_get(&usage->ref);
	return usage;
}

static inline void agx_usage_release(struct kref *ref)
{
	kfree(container_of(ref, struct agx_usage, ref));
}

static inline void agx_usage_put(struct agx_usage *usage)
{
	kref_put(&usage->ref, agx_usage_release);
}

static inline void agx_usage_add(struct agx_usage *usage, const u64 busy_ns[AGX_ENGINES])
{
	for (int engine = 0; engine < AGX_ENGINES; engine++)
		if (busy_ns[engine])
			atomic64_add(busy_ns[engine], &usage->busy_ns[engine]);
}

#endif /* AGX_USAGE_H */
