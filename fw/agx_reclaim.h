/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_RECLAIM_H
#define AGX_RECLAIM_H

#include <linux/list.h>
#include <linux/mutex.h>

struct device;

/* Memory that has been idle for less is probably only between two frames. */
#define AGX_RECLAIM_IDLE	HZ

/**
 * struct agx_reclaimable - memory that is kept only to save making it again
 * @link: in &agx_reclaim.caches
 * @count: how many pages @scan might free; may be a guess
 * @scan: frees about @pages of what has been idle for long, and returns how many
 *
 * Both run in memory reclaim, and may only try locks.
 */
struct agx_reclaimable {
	struct list_head link;
	unsigned long (*count)(struct agx_reclaimable *cache);
	unsigned long (*scan)(struct agx_reclaimable *cache, unsigned long pages);
};

/**
 * struct agx_reclaim - the shrinker of a device's caches
 * @lock: covers @caches, and is held while one is called
 * @caches: the next to be scanned first
 */
struct agx_reclaim {
	struct mutex lock; /* guards the list */
	struct list_head caches;
};

void agx_reclaim_init(struct agx_reclaim *reclaim);
int agx_reclaim_start(struct agx_reclaim *reclaim, struct device *dev);
void agx_reclaim_add(struct agx_reclaim *reclaim, struct agx_reclaimable *cache);
void agx_reclaim_remove(struct agx_reclaim *reclaim, struct agx_reclaimable *cache);

#endif /* AGX_RECLAIM_H */
