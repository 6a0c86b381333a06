// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Scratch memory
 *
 * Each command in flight needs an area of its own in its VM, of a size that
 * depends on the frame. Areas are pooled by size. The ioctl makes sure that the
 * pool has one for each outstanding command, up to a limit, and publishing takes
 * one or waits for one; so a backlog of any length pins a bounded amount, and a
 * steady client allocates nothing.
 *
 * The memory is charged to the client and never leaves its VM. A pool that no
 * command needs is freed when newer sizes push it out, when its addresses are
 * wanted, or under memory pressure.
 */

#include <linux/log2.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "fw/agx_fw.h"
#include "fw/agx_scratch.h"
#include "mmu/agx_pgtable.h"
#include "mmu/agx_space.h"

/* A pool stops growing at this size, but has two areas so that stages can overlap. */
#define AGX_SCRATCH_POOL_BYTES	SZ_64M
#define AGX_SCRATCH_MIN_AREAS	2

/* A game's frame has passes of many sizes; a window being resized has no end of them. */
#define AGX_SCRATCH_KEPT_POOLS	12

/* Sizes go up in steps of at most a quarter. */
#define AGX_SCRATCH_SIZE_STEPS	4

/**
 * struct agx_scratch_pool - the areas of one size
 * @link: in &agx_scratch_heap.pools
 * @heap: its heap
 * @kind: of the commands that use it; neither kind may find what the other left
 * @size: bytes in each area
 * @last_reserved: in jiffies; under &agx_scratch_heap.grow_lock
 * @total: how many areas it has; under &agx_fw.lock
 * @idle: those not in use; under &agx_fw.lock
 * @demand: reservations not yet given up; under &agx_fw.lock
 */
struct agx_scratch_pool {
	struct list_head link;
	struct agx_scratch_heap *heap;
	enum agx_command_kind kind;
	u64 size;
	unsigned long last_reserved;
	unsigned int total;
	struct list_head idle;
	unsigned int demand;
};

static void agx_scratch_free(struct agx_scratch_heap *heap, struct agx_scratch *scratch)
{
	agx_pages_free(heap->fw->mmu, &scratch->pages);
	if (drm_mm_node_allocated(&scratch->node))
		drm_mm_remove_node(&scratch->node);
	kfree(scratch);
}

static void agx_scratch_pool_free(struct agx_scratch_pool *pool)
{
	struct agx_scratch_heap *heap = pool->heap;
	struct agx_scratch *scratch, *next;

	list_for_each_entry_safe(scratch, next, &pool->idle, link) {
		agx_space_unmap(heap->space, scratch->node.start, pool->size);
		agx_space_flush(heap->space, scratch->node.start, pool->size);
		agx_scratch_free(heap, scratch);
		WRITE_ONCE(heap->bytes, heap->bytes - pool->size);
	}

	list_del(&pool->link);
	kfree(pool);
}

/* Frees the pools that nothing needs or has for @idle_jiffies, but for the latest @keep. */
static void agx_scratch_trim(struct agx_scratch_heap *heap, unsigned int keep,
			     unsigned long idle_jiffies)
{
	struct agx_scratch_pool *pool, *next;
	unsigned int seen = 0;

	lockdep_assert_held(&heap->grow_lock);

	list_for_each_entry_safe(pool, next, &heap->pools, link) {
		/* Demand rises only under the grow lock. Pairs with unreserving. */
		if (seen++ >= keep && !smp_load_acquire(&pool->demand) &&
		    time_after_eq(jiffies, pool->last_reserved + idle_jiffies))
			agx_scratch_pool_free(pool);
	}
}

static unsigned long agx_scratch_count(struct agx_reclaimable *cache)
{
	return READ_ONCE(container_of(cache, struct agx_scratch_heap, reclaimable)->bytes) >>
	       PAGE_SHIFT;
}

static unsigned long agx_scratch_scan(struct agx_reclaimable *cache, unsigned long pages)
{
	struct agx_scratch_heap *heap = container_of(cache, typeof(*heap), reclaimable);
	u64 before;

	ACQUIRE(mutex_try, lock)(&heap->grow_lock);
	if (ACQUIRE_ERR(mutex_try, &lock))
		return 0;

	before = heap->bytes;
	agx_scratch_trim(heap, 0, AGX_RECLAIM_IDLE);

	return (before - heap->bytes) >> PAGE_SHIFT;
}

void agx_scratch_heap_init(struct agx_scratch_heap *heap, struct agx_fw *fw,
			   struct agx_space *space, u64 start, u64 size, unsigned int max_areas)
{
	heap->fw = fw;
	heap->space = space;
	heap->size = size;
	heap->max_areas = max_areas;
	mutex_init(&heap->grow_lock);
	drm_mm_init(&heap->mm, start, size);
	INIT_LIST_HEAD(&heap->pools);

	heap->reclaimable.count = agx_scratch_count;
	heap->reclaimable.scan = agx_scratch_scan;
	agx_reclaim_add(&fw->reclaim, &heap->reclaimable);
}

/* After all reservations have ended. */
void agx_scratch_heap_fini(struct agx_scratch_heap *heap)
{
	agx_reclaim_remove(&heap->fw->reclaim, &heap->reclaimable);
	scoped_guard(mutex, &heap->grow_lock)
		agx_scratch_trim(heap, 0, 0);

	drm_mm_takedown(&heap->mm);
	mutex_destroy(&heap->grow_lock);
}

static int agx_scratch_back(struct agx_scratch_heap *heap, struct agx_scratch *scratch, u64 size)
{
	int err;

	err = drm_mm_insert_node(&heap->mm, &scratch->node, size + AGX_PAGE_SIZE);
	if (err)
		return err;

	err = agx_pages_alloc(heap->fw->mmu, &scratch->pages, size,
			      GFP_KERNEL_ACCOUNT | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
	if (err)
		return err;

	return agx_pages_vmap(&scratch->pages) ?:
	       agx_space_prepare(heap->space, scratch->node.start, size);
}

static int agx_scratch_pool_grow(struct agx_scratch_pool *pool)
{
	struct agx_scratch_heap *heap = pool->heap;
	struct agx_scratch *scratch;
	int err;

	scratch = kzalloc_obj(*scratch, GFP_KERNEL_ACCOUNT);
	if (!scratch)
		return -ENOMEM;

	err = agx_scratch_back(heap, scratch, pool->size);
	if (err) {
		agx_scratch_free(heap, scratch);
		return err;
	}

	agx_space_map_pages(heap->space, scratch->node.start, &scratch->pages, 0,
			    scratch->pages.count, AGX_PROT_GPU_RW);
	agx_space_flush(heap->space, scratch->node.start, pool->size);
	WRITE_ONCE(heap->bytes, heap->bytes + pool->size);

	guard(mutex)(&heap->fw->lock);
	pool->total++;
	agx_scratch_put_locked(pool, scratch);

	return 0;
}

static struct agx_scratch_pool *agx_scratch_find_pool(struct agx_scratch_heap *heap,
						      enum agx_command_kind kind, u64 size)
{
	struct agx_scratch_pool *pool;

	size = round_up(size, max_t(u64, rounddown_pow_of_two(size) / AGX_SCRATCH_SIZE_STEPS,
				    AGX_PAGE_SIZE));

	list_for_each_entry(pool, &heap->pools, link) {
		if (pool->kind == kind && pool->size == size) {
			list_move(&pool->link, &heap->pools);
			return pool;
		}
	}

	agx_scratch_trim(heap, AGX_SCRATCH_KEPT_POOLS, 0);

	pool = kzalloc_obj(*pool, GFP_KERNEL_ACCOUNT);
	if (!pool)
		return NULL;

	pool->heap = heap;
	pool->kind = kind;
	pool->size = size;
	INIT_LIST_HEAD(&pool->idle);
	list_add(&pool->link, &heap->pools);

	return pool;
}

/**
 * agx_scratch_reserve() - announce that a command will take an area
 * @heap: the VM's heap
 * @kind: the command's
 * @size: how large it must be, not 0
 *
 * Return: the pool to take it from, or an error pointer; -ENOSPC if the heap
 * has no addresses for even one such area.
 */
struct agx_scratch_pool *agx_scratch_reserve(struct agx_scratch_heap *heap,
					     enum agx_command_kind kind, u64 size)
{
	struct agx_scratch_pool *pool;
	unsigned int limit;
	int err;

	ACQUIRE(mutex_kill, lock)(&heap->grow_lock);
	err = ACQUIRE_ERR(mutex_kill, &lock);
	if (err)
		return ERR_PTR(err);

	pool = agx_scratch_find_pool(heap, kind, size);
	if (!pool)
		return ERR_PTR(-ENOMEM);

	pool->last_reserved = jiffies;
	limit = min_t(u64, max(AGX_SCRATCH_POOL_BYTES / pool->size, AGX_SCRATCH_MIN_AREAS),
		      heap->max_areas);
	/* Further areas are a luxury, and must leave room for the first of another size. */
	if (heap->bytes + pool->size > heap->size / 2)
		limit = 1;

	scoped_guard(mutex, &heap->fw->lock) {
		pool->demand++;
		if (pool->total >= min(pool->demand, limit))
			return pool;
	}

	err = agx_scratch_pool_grow(pool);
	if (err == -ENOSPC) {
		agx_scratch_trim(heap, 0, 0);
		err = agx_scratch_pool_grow(pool);
	}

	/* With one area the commands can take turns. */
	guard(mutex)(&heap->fw->lock);
	if (!err || pool->total)
		return pool;

	agx_scratch_unreserve_locked(pool);
	return ERR_PTR(err);
}

void agx_scratch_unreserve_locked(struct agx_scratch_pool *pool)
{
	lockdep_assert_held(&pool->heap->fw->lock);

	/* Pairs with trimming, which may free the pool as soon as this is 0. */
	smp_store_release(&pool->demand, pool->demand - 1);
}

/* Returns 0 if an area can be taken now, -EBUSY if later, and -ENOMEM if never. */
int agx_scratch_check_locked(const struct agx_scratch_pool *pool)
{
	lockdep_assert_held(&pool->heap->fw->lock);

	if (!list_empty(&pool->idle))
		return 0;

	return pool->total ? -EBUSY : -ENOMEM;
}

/* Only after agx_scratch_check_locked(). The area holds what its last user left. */
struct agx_scratch *agx_scratch_take_locked(struct agx_scratch_pool *pool)
{
	struct agx_scratch *scratch = list_first_entry(&pool->idle, typeof(*scratch), link);

	lockdep_assert_held(&pool->heap->fw->lock);

	list_del(&scratch->link);
	return scratch;
}

void agx_scratch_put_locked(struct agx_scratch_pool *pool, struct agx_scratch *scratch)
{
	lockdep_assert_held(&pool->heap->fw->lock);

	list_add(&scratch->link, &pool->idle);
}

/* One of the areas in use will never be put back, and its heap never finished. */
void agx_scratch_keep_locked(struct agx_scratch_pool *pool)
{
	lockdep_assert_held(&pool->heap->fw->lock);

	pool->total--;
}
