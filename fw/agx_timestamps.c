// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Timestamp buffers
 *
 * The firmware, not the GPU, writes user timestamps, and only inside one window
 * of its own address space that all clients share. A buffer stays mapped there
 * until its handle is gone and the last command that names it has retired.
 * That can be on the fence-signalling path, where a buffer object must not be
 * freed, so a worker does the rest.
 *
 * The firmware never lets go of an aborted command, and might yet write its
 * timestamps. So the pages that it names stay, at their addresses, for good.
 * The rest of the buffer goes as usual.
 */

#include <linux/mm.h>
#include <linux/slab.h>

#include "fw/agx_timestamps.h"
#include "mmu/agx_gem.h"
#include "mmu/agx_mmu.h"
#include "mmu/agx_pgtable.h"
#include "mmu/agx_space.h"

static void agx_timestamps_free(struct agx_timestamps *timestamps)
{
	struct agx_timestamp_window *window = timestamps->window;
	struct drm_mm_node *node = &timestamps->node;

	agx_space_unmap(window->mmu->firmware, node->start, node->size);
	agx_space_flush(window->mmu->firmware, node->start, node->size);

	scoped_guard(mutex, &window->lock)
		drm_mm_remove_node(node);

	drm_gem_object_put(&timestamps->bo->base.base);
	kfree(timestamps);
}

static void agx_timestamps_shrink_to_kept(struct agx_timestamps *timestamps)
{
	struct agx_timestamp_window *window = timestamps->window;
	struct agx_space *space = window->mmu->firmware;
	const struct agx_range *kept = &timestamps->kept;
	struct drm_mm_node *node = &timestamps->node;

	agx_space_unmap(space, node->start, kept->start - node->start);
	agx_space_unmap(space, kept->end, node->start + node->size - kept->end);
	agx_space_flush(space, node->start, node->size);

	agx_bo_put_but_pages(timestamps->bo, timestamps->offset + kept->start - node->start,
			     kept->end - kept->start);

	guard(mutex)(&window->lock);

	drm_mm_remove_node(node);
	node->start = kept->start;
	node->size = kept->end - kept->start;
	/* This cannot fail, since the range has just been freed. */
	drm_mm_reserve_node(&window->mm, node);
}

static void agx_timestamp_window_reap(struct work_struct *work)
{
	struct agx_timestamp_window *window = container_of(work, typeof(*window), reap_work);
	struct agx_timestamps *timestamps, *next;

	llist_for_each_entry_safe(timestamps, next, llist_del_all(&window->released), link) {
		if (timestamps->kept.end)
			agx_timestamps_shrink_to_kept(timestamps);
		else
			agx_timestamps_free(timestamps);
	}
}

void agx_timestamp_window_init(struct agx_timestamp_window *window, struct agx_mmu *mmu,
			       u64 start, u64 size)
{
	window->mmu = mmu;
	init_llist_head(&window->released);
	INIT_WORK(&window->reap_work, agx_timestamp_window_reap);
	mutex_init(&window->lock);
	drm_mm_init(&window->mm, start, size);
}

static int agx_timestamps_place(struct agx_timestamp_window *window, struct drm_mm_node *node,
				u64 size)
{
	int err;

	guard(mutex)(&window->lock);

	err = drm_mm_insert_node(&window->mm, node, size);
	if (err)
		return err;

	err = agx_space_prepare(window->mmu->firmware, node->start, size);
	if (err)
		drm_mm_remove_node(node);

	return err;
}

/**
 * agx_timestamps_create() - map part of a buffer object for timestamps
 * @window: the device's window
 * @bo: the object
 * @offset: page-aligned start within it
 * @size: page-aligned length, not 0, and inside the object
 *
 * Return: the buffer, or an error pointer; -ENOSPC if the window is full.
 */
struct agx_timestamps *agx_timestamps_create(struct agx_timestamp_window *window,
					     struct agx_bo *bo, u64 offset, u64 size)
{
	struct agx_timestamps *timestamps __free(kfree) = NULL;
	struct agx_space *space = window->mmu->firmware;
	struct sg_table *sgt;
	int err;

	sgt = agx_bo_pin(bo);
	if (IS_ERR(sgt))
		return ERR_CAST(sgt);

	timestamps = kzalloc_obj(*timestamps, GFP_KERNEL_ACCOUNT);
	if (!timestamps)
		return ERR_PTR(-ENOMEM);

	err = agx_timestamps_place(window, &timestamps->node, size);
	if (err == -ENOSPC) {
		/* Buffers that were just unbound may still hold their addresses. */
		flush_work(&window->reap_work);
		err = agx_timestamps_place(window, &timestamps->node, size);
	}
	if (err)
		return ERR_PTR(err);

	kref_init(&timestamps->ref);
	timestamps->window = window;
	timestamps->bo = bo;
	timestamps->offset = offset;
	timestamps->kept.start = U64_MAX;
	drm_gem_object_get(&bo->base.base);

	agx_space_map_sgt(space, timestamps->node.start, sgt, offset, size, AGX_PROT_FW_SHARED);
	agx_space_flush(space, timestamps->node.start, size);

	return no_free_ptr(timestamps);
}

static void agx_timestamps_release(struct kref *ref)
{
	struct agx_timestamps *timestamps = container_of(ref, typeof(*timestamps), ref);
	struct agx_timestamp_window *window = timestamps->window;

	llist_add(&timestamps->link, &window->released);
	queue_work(window->mmu->cleanup_wq, &window->reap_work);
}

/* Any context. */
void agx_timestamps_put(struct agx_timestamps *timestamps)
{
	kref_put(&timestamps->ref, agx_timestamps_release);
}

/* Drops a command's reference. If the command was @aborted, this is under &agx_fw.lock. */
void agx_timestamp_release(const struct agx_timestamp *timestamp, bool aborted)
{
	struct agx_range *kept = &timestamp->buffer->kept;
	u64 page = agx_timestamp_address(timestamp) & AGX_PAGE_MASK;

	if (aborted) {
		kept->start = min(kept->start, page);
		kept->end = max(kept->end, page + AGX_PAGE_SIZE);
	}

	agx_timestamps_put(timestamp->buffer);
}
