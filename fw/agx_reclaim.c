// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Giving pools back
 *
 * A client that rendered once holds tens of MiB of operand pools and scratch
 * memory, which its next submit could obtain again. Under memory pressure, what
 * has been idle for a second is freed.
 */

#include <linux/device.h>
#include <linux/shrinker.h>

#include "fw/agx_reclaim.h"

void agx_reclaim_init(struct agx_reclaim *reclaim)
{
	mutex_init(&reclaim->lock);
	INIT_LIST_HEAD(&reclaim->caches);
}

void agx_reclaim_add(struct agx_reclaim *reclaim, struct agx_reclaimable *cache)
{
	guard(mutex)(&reclaim->lock);

	list_add_tail(&cache->link, &reclaim->caches);
}

/* On return the shrinker has left the cache. */
void agx_reclaim_remove(struct agx_reclaim *reclaim, struct agx_reclaimable *cache)
{
	guard(mutex)(&reclaim->lock);

	list_del(&cache->link);
}

static unsigned long agx_reclaim_count(struct shrinker *shrinker, struct shrink_control *sc)
{
	struct agx_reclaim *reclaim = shrinker->private_data;
	unsigned long pages = 0;
	struct agx_reclaimable *cache;

	scoped_cond_guard(mutex_try, return 0, &reclaim->lock)
		list_for_each_entry(cache, &reclaim->caches, link)
			pages += cache->count(cache);

	return pages ?: SHRINK_EMPTY;
}

static unsigned long agx_reclaim_scan(struct shrinker *shrinker, struct shrink_control *sc)
{
	struct agx_reclaim *reclaim = shrinker->private_data;
	unsigned long freed = 0;
	struct agx_reclaimable *cache;

	scoped_cond_guard(mutex_try, return SHRINK_STOP, &reclaim->lock) {
		for (size_t left = list_count_nodes(&reclaim->caches);
		     left && freed < sc->nr_to_scan; left--) {
			cache = list_first_entry(&reclaim->caches, typeof(*cache), link);
			list_move_tail(&cache->link, &reclaim->caches);
			freed += cache->scan(cache, sc->nr_to_scan - freed);
		}
	}

	sc->nr_scanned = freed;
	return freed ?: SHRINK_STOP;
}

static void agx_reclaim_stop(void *shrinker)
{
	shrinker_free(shrinker);
}

/* Undone by devm, before anything that was allocated earlier is freed. */
int agx_reclaim_start(struct agx_reclaim *reclaim, struct device *dev)
{
	struct shrinker *shrinker = shrinker_alloc(0, "drm-agx-pools");

	if (!shrinker)
		return -ENOMEM;

	shrinker->count_objects = agx_reclaim_count;
	shrinker->scan_objects = agx_reclaim_scan;
	shrinker->private_data = reclaim;
	shrinker_register(shrinker);

	return devm_add_action_or_reset(dev, agx_reclaim_stop, shrinker);
}
