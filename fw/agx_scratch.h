/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_SCRATCH_H
#define AGX_SCRATCH_H

#include <linux/list.h>
#include <linux/mutex.h>

#include <drm/drm_mm.h>

#include "fw/agx_command.h"
#include "fw/agx_reclaim.h"
#include "mmu/agx_pages.h"

/* More than this serves no queue. */
#define AGX_SCRATCH_MAX_AREAS	(2 * AGX_MAX_COMMANDS)

struct agx_fw;
struct agx_scratch_pool;
struct agx_space;

/**
 * struct agx_scratch_heap - scratch memory of one VM
 * @fw: the device
 * @space: where it is mapped
 * @size: of its addresses
 * @max_areas: in one pool
 * @reclaimable: lets the shrinker free idle pools
 * @grow_lock: covers @mm and @pools; taken before &agx_fw.lock
 * @mm: its addresses
 * @pools: one for each kind and size, most recently used first
 * @bytes: in all its areas; written under @grow_lock
 */
struct agx_scratch_heap {
	struct agx_fw *fw;
	struct agx_space *space;
	u64 size;
	unsigned int max_areas;
	struct agx_reclaimable reclaimable;
	struct mutex grow_lock; /* guards the rest */
	struct drm_mm mm;
	struct list_head pools;
	u64 bytes;
};

/**
 * struct agx_scratch - one command's scratch area
 * @link: in its pool's idle list, under &agx_fw.lock
 * @node: its addresses, and a guard page
 * @pages: its memory, mapped for the CPU too
 */
struct agx_scratch {
	struct list_head link;
	struct drm_mm_node node;
	struct agx_pages pages;
};

void agx_scratch_heap_init(struct agx_scratch_heap *heap, struct agx_fw *fw,
			   struct agx_space *space, u64 start, u64 size, unsigned int max_areas);
void agx_scratch_heap_fini(struct agx_scratch_heap *heap);

struct agx_scratch_pool *agx_scratch_reserve(struct agx_scratch_heap *heap,
					     enum agx_command_kind kind, u64 size);
void agx_scratch_unreserve_locked(struct agx_scratch_pool *pool);

int agx_scratch_check_locked(const struct agx_scratch_pool *pool);
struct agx_scratch *agx_scratch_take_locked(struct agx_scratch_pool *pool);
void agx_scratch_put_locked(struct agx_scratch_pool *pool, struct agx_scratch *scratch);
void agx_scratch_keep_locked(struct agx_scratch_pool *pool);

#endif /* AGX_SCRATCH_H */
