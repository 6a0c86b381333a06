/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_TIMESTAMPS_H
#define AGX_TIMESTAMPS_H

#include <linux/bitmap.h>
#include <linux/kref.h>
#include <linux/llist.h>
#include <linux/mutex.h>
#include <linux/sizes.h>
#include <linux/workqueue.h>

#include "fw/agx_command.h"
#include "mmu/agx_pgtable.h"

#define AGX_TIMESTAMP_WINDOW_SIZE	SZ_64M
#define AGX_TIMESTAMP_PAGES		(AGX_TIMESTAMP_WINDOW_SIZE >> AGX_PAGE_SHIFT)

struct agx_bo;
struct agx_mmu;

/**
 * struct agx_timestamp_window - the firmware addresses that timestamps may have
 * @mmu: the device's
 * @start: the first of them
 * @released: buffers whose last reference has gone
 * @reap_work: unmaps and frees those
 * @kept: the pages that aborted commands name; bits are set atomically, and never cleared
 * @lock: covers @taken
 * @taken: the pages that buffers have, and those of @kept
 */
struct agx_timestamp_window {
	struct agx_mmu *mmu;
	u64 start;
	struct llist_head released;
	struct work_struct reap_work;
	DECLARE_BITMAP(kept, AGX_TIMESTAMP_PAGES);
	struct mutex lock; /* guards the addresses */
	DECLARE_BITMAP(taken, AGX_TIMESTAMP_PAGES);
};

/**
 * struct agx_timestamps - part of a buffer object, mapped for the firmware
 * @ref: held by the handle and by each command that names it
 * @window: where it is mapped
 * @address: its place there
 * @size: in bytes
 * @bo: a counted reference
 * @offset: where in @bo it starts
 * @link: in &agx_timestamp_window.released
 */
struct agx_timestamps {
	struct kref ref;
	struct agx_timestamp_window *window;
	u64 address;
	u64 size;
	struct agx_bo *bo;
	u64 offset;
	struct llist_node link;
};

void agx_timestamp_window_init(struct agx_timestamp_window *window, struct agx_mmu *mmu, u64 start);

struct agx_timestamps *agx_timestamps_create(struct agx_timestamp_window *window,
					     struct agx_bo *bo, u64 offset, u64 size);
void agx_timestamps_put(struct agx_timestamps *timestamps);
void agx_timestamp_release(const struct agx_timestamp *timestamp, bool aborted);

static inline struct agx_timestamps *agx_timestamps_get(struct agx_timestamps *timestamps)
{
	kref_get(&timestamps->ref);
	return timestamps;
}

/* The firmware address to write to, or 0 for none. */
static inline u64 agx_timestamp_address(const struct agx_timestamp *timestamp)
{
	return timestamp->buffer ? timestamp->buffer->address + timestamp->offset : 0;
}

#endif /* AGX_TIMESTAMPS_H */
