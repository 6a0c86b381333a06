// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Timestamp buffers
 *
 * The firmware, not the GPU, writes user timestamps, and only inside one window
 * of its own address space that all clients share. A buffer stays mapped there
 * until its handle is gone and the last command that names it has retired.
 * That can be on the fence-signalling path, where a buffer object must not be
 * freed, so a worker does the rest.
 */

#include <linux/slab.h>

#include "fw/agx_timestamps.h"
#include "mmu/agx_gem.h"
#include "mmu/agx_mmu.h"
#include "mmu/agx_pgtable.h"
#include "mmu/agx_space.h"

void agx_timestamp_window_init(struct agx_timestamp_window *window, struct agx_mmu *mmu,
			       u64 start, u64 size)
{
	window->mmu = mmu;
	mutex_init(&window->lock);
	drm_mm_init(&window->mm, start, size);
}

static void agx_timestamps_free(struct work_struct *work)
{
	struct agx_timestamps *timestamps = container_of(work, typeof(*timestamps), free_work);
	struct agx_timestamp_window *window = timestamps->window;
	struct drm_mm_node *node = &timestamps->node;

	agx_space_unmap(window->mmu->firmware, node->start, node->size);
	agx_space_flush(window->mmu->firmware, node->start, node->size);

	scoped_guard(mutex, &window->lock)
		drm_mm_remove_node(node);

	drm_gem_object_put(&timestamps->bo->base.base);
	kfree(timestamps);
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
		flush_workqueue(window->mmu->cleanup_wq);
		err = agx_timestamps_place(window, &timestamps->node, size);
	}
	if (err)
		return ERR_PTR(err);

	kref_init(&timestamps->ref);
	INIT_WORK(&timestamps->free_work, agx_timestamps_free);
	timestamps->window = window;
	timestamps->bo = bo;
	drm_gem_object_get(&bo->base.base);

	agx_space_map_sgt(space, timestamps->node.start, sgt, offset, size, AGX_PROT_FW_SHARED);
	agx_space_flush(space, timestamps->node.start, size);

	return no_free_ptr(timestamps);
}

static void agx_timestamps_release(struct kref *ref)
{
	struct agx_timestamps *timestamps = container_of(ref, typeof(*timestamps), ref);

	queue_work(timestamps->window->mmu->cleanup_wq, &timestamps->free_work);
}

/* Any context. */
void agx_timestamps_put(struct agx_timestamps *timestamps)
{
	kref_put(&timestamps->ref, agx_timestamps_release);
}
