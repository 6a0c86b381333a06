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

#include <linux/slab.h>

#include "fw/agx_timestamps.h"
#include "mmu/agx_gem.h"
#include "mmu/agx_mmu.h"
#include "mmu/agx_space.h"

static u64 agx_window_address(const struct agx_timestamp_window *window, unsigned long page)
{
	return window->start + page * AGX_PAGE_SIZE;
}

static unsigned long agx_window_page(const struct agx_timestamp_window *window, u64 address)
{
	return (address - window->start) >> AGX_PAGE_SHIFT;
}

static void agx_timestamps_free(struct agx_timestamps *timestamps)
{
	struct agx_timestamp_window *window = timestamps->window;
	unsigned long first = agx_window_page(window, timestamps->address);
	unsigned long end = first + (timestamps->size >> AGX_PAGE_SHIFT);
	unsigned long page = first;

	for_each_clear_bit_from(page, window->kept, end)
		agx_space_unmap(window->mmu->firmware, agx_window_address(window, page),
				AGX_PAGE_SIZE);
	agx_space_flush(window->mmu->firmware, timestamps->address, timestamps->size);

	scoped_guard(mutex, &window->lock)
		for (page = first; page < end; page++)
			__assign_bit(page, window->taken, test_bit(page, window->kept));

	drm_gem_object_put(&timestamps->bo->base.base);
	kfree(timestamps);
}

static void agx_timestamp_window_reap(struct work_struct *work)
{
	struct agx_timestamp_window *window = container_of(work, typeof(*window), reap_work);
	struct agx_timestamps *timestamps, *next;

	llist_for_each_entry_safe(timestamps, next, llist_del_all(&window->released), link)
		agx_timestamps_free(timestamps);
}

void agx_timestamp_window_init(struct agx_timestamp_window *window, struct agx_mmu *mmu, u64 start)
{
	*window = (struct agx_timestamp_window){ .mmu = mmu, .start = start };
	init_llist_head(&window->released);
	INIT_WORK(&window->reap_work, agx_timestamp_window_reap);
	mutex_init(&window->lock);
}

static int agx_timestamps_place(struct agx_timestamps *timestamps)
{
	struct agx_timestamp_window *window = timestamps->window;
	unsigned int count = timestamps->size >> AGX_PAGE_SHIFT;
	unsigned long first;
	int err;

	guard(mutex)(&window->lock);

	first = bitmap_find_next_zero_area(window->taken, AGX_TIMESTAMP_PAGES, 0, count, 0);
	if (first >= AGX_TIMESTAMP_PAGES)
		return -ENOSPC;

	timestamps->address = agx_window_address(window, first);
	err = agx_space_prepare(window->mmu->firmware, timestamps->address, timestamps->size);
	if (!err)
		bitmap_set(window->taken, first, count);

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

	if (size > AGX_TIMESTAMP_WINDOW_SIZE)
		return ERR_PTR(-ENOSPC);

	sgt = agx_bo_pin(bo);
	if (IS_ERR(sgt))
		return ERR_CAST(sgt);

	timestamps = kzalloc_obj(*timestamps, GFP_KERNEL_ACCOUNT);
	if (!timestamps)
		return ERR_PTR(-ENOMEM);

	timestamps->window = window;
	timestamps->size = size;
	err = agx_timestamps_place(timestamps);
	if (err == -ENOSPC) {
		/* Buffers that were just unbound may still hold their addresses. */
		flush_work(&window->reap_work);
		err = agx_timestamps_place(timestamps);
	}
	if (err)
		return ERR_PTR(err);

	kref_init(&timestamps->ref);
	timestamps->bo = bo;
	timestamps->offset = offset;
	drm_gem_object_get(&bo->base.base);

	agx_space_map_sgt(space, timestamps->address, sgt, offset, size, AGX_PROT_FW_SHARED);
	agx_space_flush(space, timestamps->address, size);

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

/* Drops a command's reference. Any context. */
void agx_timestamp_release(const struct agx_timestamp *timestamp, bool aborted)
{
	struct agx_timestamps *buffer = timestamp->buffer;
	unsigned long page = agx_window_page(buffer->window, agx_timestamp_address(timestamp));

	if (aborted && !test_and_set_bit(page, buffer->window->kept))
		agx_bo_keep_page(buffer->bo, buffer->offset + timestamp->offset);

	agx_timestamps_put(buffer);
}
