/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_TIMESTAMPS_H
#define AGX_TIMESTAMPS_H

#include <linux/kref.h>
#include <linux/llist.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

#include <drm/drm_mm.h>

#include "fw/agx_command.h"
#include "mmu/agx_vm.h"

struct agx_bo;
struct agx_mmu;

/**
 * struct agx_timestamp_window - the firmware addresses that timestamps may have
 * @mmu: the device's
 * @released: buffers whose last reference has gone
 * @reap_work: unmaps and frees those
 * @lock: covers @mm
 * @mm: the window
 */
struct agx_timestamp_window {
	struct agx_mmu *mmu;
	struct llist_head released;
	struct work_struct reap_work;
	struct mutex lock; /* guards the addresses */
	struct drm_mm mm;
};

/**
 * struct agx_timestamps - part of a buffer object, mapped for the firmware
 * @ref: held by the handle and by each command that names it
 * @window: where it is mapped
 * @node: its addresses
 * @bo: a counted reference
 * @offset: where in @bo it starts
 * @kept: spans the pages that aborted commands name; it ends at 0 if there are none
 * @link: in &agx_timestamp_window.released
 */
struct agx_timestamps {
	struct kref ref;
	struct agx_timestamp_window *window;
	struct drm_mm_node node;
	struct agx_bo *bo;
	u64 offset;
	struct agx_range kept;
	struct llist_node link;
};

void agx_timestamp_window_init(struct agx_timestamp_window *window, struct agx_mmu *mmu,
			       u64 start, u64 size);

struct agx_timestamps *agx_timestamps_create(struct agx_timestamp_window *window,
					     struct agx_bo *bo, u64 offset, u64 size);
void agx_timestamps_put(struct agx_timestamps *timestamps);
void agx_timestamp_release(const struct agx_timestamp *timestamp, bool aborted);

static inline struct agx_timestamps *agx_timestamps_get(struct agx_timestamps *timestamps)
{
	kref_get(&timestamps->ref);
	return timestamps;
}

static inline u64 agx_timestamps_size(const struct agx_timestamps *timestamps)
{
	return timestamps->node.size;
}

/* The firmware address to write to, or 0 for none. */
static inline u64 agx_timestamp_address(const struct agx_timestamp *timestamp)
{
	return timestamp->buffer ? timestamp->buffer->node.start + timestamp->offset : 0;
}

#endif /* AGX_TIMESTAMPS_H */
