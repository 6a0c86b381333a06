/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_LANE_H
#define AGX_G17_LANE_H

#include "fw/agx_backend.h"
#include "fw/agx_stock.h"
#include "fw/g17/agx_g17_feed.h"
#include "fw/g17/agx_g17_memory.h"
#include "mmu/agx_view.h"

#define AGX_G17_MAX_FEEDS	2

struct agx_g17_lane;
struct agx_g17_queue;
struct agx_g17_vm;
struct agx_scratch;

/**
 * struct agx_g17_work - a published command
 * @command: which
 * @queue: whose
 * @index: the number of its feeds' earlier jobs
 * @published_at: in nanoseconds of ktime_get_ns()
 * @scratch: a compute command's area of its VM's scratch memory
 * @slot: a render's index into the arrays that the render lanes share
 * @times: where the firmware puts its own timestamps
 * @descriptors: for each feed
 * @statuses: likewise, for a render
 * @entries: likewise; under &agx_g17.irq_lock
 * @announced: it has those; under &agx_g17.irq_lock
 * @limit_ticket: of the reply, if a render has met the memory limit; under &agx_g17.irq_lock
 *
 * The rest is written under &agx_fw.lock before the interrupt knows of it, and then constant.
 */
struct agx_g17_work {
	struct agx_command *command;
	struct agx_g17_queue *queue;
	u32 index;
	u64 published_at;
	struct agx_scratch *scratch;
	unsigned int slot;
	struct agx_g17_firmware_times *times;
	void *descriptors[AGX_G17_MAX_FEEDS];
	struct agx_g17_status_record *statuses[AGX_G17_MAX_FEEDS];
	struct agx_g17_entry entries[AGX_G17_MAX_FEEDS];
	bool announced;
	u64 limit_ticket;
};

/**
 * struct agx_g17_lane_type - what render lanes and compute lanes do differently
 * @kind: of their commands
 * @feeds: how many each has
 * @max_works: and how many unretired works, at most
 * @jobs_per_ring: an item ring is swapped after this many
 * @lend: the idle lane has passed to &agx_g17_lane.vm, which may be NULL
 * @prepare: this kind's part of agx_g17_lane_prepare_locked(), which comes last
 * @publish: writes and announces a work
 * @retire: frees what that took
 *
 * All run under &agx_fw.lock.
 */
struct agx_g17_lane_type {
	enum agx_command_kind kind;
	unsigned int feeds;
	unsigned int max_works;
	unsigned int jobs_per_ring;
	void (*lend)(struct agx_g17_lane *lane);
	int (*prepare)(struct agx_g17_lane *lane, struct agx_g17_vm *vm,
		       const struct agx_command *command);
	void (*publish)(struct agx_g17_lane *lane, struct agx_g17_work *work);
	void (*retire)(struct agx_g17_lane *lane, struct agx_g17_work *work);
};

/**
 * struct agx_g17_lane - a lane of either kind, embedded in that kind's structure
 * @item: in &agx_g17_lanes.stock, unless it is the opening lane
 * @g17: the device
 * @type: its kind
 * @view: its context
 * @memory: its own, in that context and in the firmware
 * @feeds: in the order of their engines
 * @vm: the one that it serves, or NULL
 * @installed: @view is in the context table
 * @jobs: how many each feed has had, by the firmware's count
 * @ring_jobs: how many of those are in the present item rings
 * @stale: the firmware must release its feeds before their next job
 * @release_ticket: of the record that asks for that, or 0 before it is sent
 * @moved_at: jiffies when a work last came first on it or finished, or a release was asked for;
 *	under &agx_g17.irq_lock while it is busy
 * @busy_link: in &agx_g17.busy while it has unretired works; changes under both locks
 * @published: works that it has ever had; changes under both locks
 * @finished: how many of those have finished; under &agx_g17.irq_lock
 * @reports: &agx_g17.reports when the last of those finished; under &agx_g17.irq_lock
 * @retired: how many have retired
 * @works: a ring of &agx_g17_lane_type.max_works
 *
 * &agx_fw.lock covers all else that changes.
 */
struct agx_g17_lane {
	struct agx_stock_item item;
	struct agx_g17 *g17;
	const struct agx_g17_lane_type *type;
	struct agx_view view;
	struct agx_g17_memory memory;
	struct agx_g17_feed feeds[AGX_G17_MAX_FEEDS];
	struct agx_g17_vm *vm;
	bool installed;
	u32 jobs;
	u32 ring_jobs;
	bool stale;
	u64 release_ticket;
	unsigned long moved_at;
	struct list_head busy_link;
	u64 published;
	u64 finished;
	u64 reports;
	u64 retired;
	struct agx_g17_work *works;
};

static inline struct agx_g17_work *agx_g17_lane_work(const struct agx_g17_lane *lane, u64 ordinal)
{
	return &lane->works[ordinal % lane->type->max_works];
}

static inline bool agx_g17_lane_is_busy(const struct agx_g17_lane *lane)
{
	return lane->published != lane->retired;
}

int agx_g17_lane_init(struct agx_g17_lane *lane, struct agx_g17 *g17,
		      const struct agx_g17_lane_type *type, struct agx_g17_work *works,
		      unsigned int context);
void agx_g17_lane_abandon(struct agx_g17_lane *lane);
void agx_g17_lane_install_locked(struct agx_g17_lane *lane);
void agx_g17_lane_lend_locked(struct agx_g17_lane *lane, struct agx_g17_vm *vm);
int agx_g17_lane_prepare_locked(struct agx_g17_lane *lane, struct agx_g17_vm *vm,
				const struct agx_command *command);

#endif /* AGX_G17_LANE_H */
