/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_LANES_H
#define AGX_G16_LANES_H

#include "fw/agx_stock.h"
#include "fw/g16/agx_g16_order.h"
#include "fw/g16/agx_g16_work_args.h"
#include "mmu/agx_pages.h"

struct agx_g16;
struct agx_g16_work;

/* The event slots below this are left to the start-up. */
#define AGX_G16_FIRST_EVENT_SLOT	32

/**
 * struct agx_g16_lane - the host's view of one lane
 * @write: index of the next free entry of its ring
 * @announced: the firmware has heard of it
 * @run_time: the firmware's sum of its GPU time, when that was last reported
 */
struct agx_g16_lane {
	u32 write;
	bool announced;
	u32 run_time;
};

/**
 * struct agx_g16_lanes - a firmware queue: three lanes and their scheduler context
 * @item: in &agx_g16.lanes
 * @pages: its &struct agx_g16_queue_memory
 * @va: the firmware address of that
 * @built: initialised for its present borrower
 * @priority: the firmware's number for it
 * @lanes: by engine
 * @order: what has been published on it since it was built
 * @forget_link: in &agx_g16.forgetting, or empty
 * @forget_ticket: of the record that destroys its context, or 0 before that is sent
 * @jobs: how many hold it
 * @event_group: which three event slots it has, while jobs hold it
 * @busy_link: in &agx_g16.busy, while jobs hold it
 * @running: for each kind, its unfinished works, oldest first; under &agx_g16.irq_lock
 * @finished: those that have finished and not retired; under &agx_g16.irq_lock
 *
 * &agx_fw.lock covers all else that changes.
 */
struct agx_g16_lanes {
	struct agx_stock_item item;
	struct agx_pages pages;
	u64 va;
	bool built;
	u32 priority;
	struct agx_g16_lane lanes[AGX_ENGINES];
	struct agx_g16_order order;
	struct list_head forget_link;
	u64 forget_ticket;
	unsigned int jobs;
	u32 event_group;
	struct list_head busy_link;
	struct list_head running[AGX_COMMAND_KINDS];
	struct list_head finished[AGX_COMMAND_KINDS];
};

/* The engines that a command runs on, in the order in which they must be published. */
#define agx_g16_for_each_engine(engine, kind) \
	for (int engine = agx_g16_last_engine(kind); engine >= 0; \
	     engine = agx_g16_next_engine(engine))

static inline int agx_g16_next_engine(enum agx_engine engine)
{
	return engine == AGX_ENGINE_FRAGMENT ? AGX_ENGINE_VERTEX : -1;
}

static inline enum agx_engine agx_g16_first_engine(enum agx_command_kind kind)
{
	return kind == AGX_RENDER ? AGX_ENGINE_VERTEX : AGX_ENGINE_COMPUTE;
}

static inline enum agx_engine agx_g16_last_engine(enum agx_command_kind kind)
{
	return kind == AGX_RENDER ? AGX_ENGINE_FRAGMENT : AGX_ENGINE_COMPUTE;
}

static inline enum agx_command_kind agx_g16_engine_kind(enum agx_engine engine)
{
	return engine == AGX_ENGINE_COMPUTE ? AGX_COMPUTE : AGX_RENDER;
}

static inline struct agx_g16_lane_memory *agx_g16_lane_memory(const struct agx_g16_lanes *lanes,
							      enum agx_engine engine)
{
	struct agx_g16_queue_memory *memory = lanes->pages.cpu;

	return &memory->lanes[engine];
}

static inline u32 agx_g16_lane_event_slot(const struct agx_g16_lanes *lanes, enum agx_engine engine)
{
	return AGX_G16_FIRST_EVENT_SLOT + AGX_ENGINES * lanes->event_group + engine;
}

/* The value of the last work that the lane's engine finished, or that a recovery moved past. */
static inline u32 agx_g16_lane_stamp(const struct agx_g16_lanes *lanes, enum agx_engine engine)
{
	return le32_to_cpu(READ_ONCE(agx_g16_lane_memory(lanes, engine)->stamp));
}

void agx_g16_lanes_init(struct agx_g16 *g16);

int agx_g16_lanes_check_locked(struct agx_g16 *g16, const struct agx_borrower *borrower);
struct agx_g16_lanes *agx_g16_lanes_get_locked(struct agx_g16 *g16, struct agx_borrower *borrower);
void agx_g16_lanes_put_locked(struct agx_g16 *g16, struct agx_g16_lanes *lanes);
bool agx_g16_lanes_build_locked(struct agx_g16 *g16, struct agx_g16_lanes *lanes, u32 priority);
bool agx_g16_lanes_forget_locked(struct agx_g16 *g16);

struct agx_g16_lane_args agx_g16_lane_args(const struct agx_g16_lanes *lanes,
					   enum agx_engine engine);
struct agx_channel *agx_g16_lane_channel(struct agx_g16 *g16, const struct agx_g16_lanes *lanes,
					 enum agx_engine engine);
u32 agx_g16_lane_append(struct agx_g16_lanes *lanes, enum agx_engine engine,
			const struct agx_g16_items *items);
bool agx_g16_lane_fetched(const struct agx_g16_lanes *lanes, enum agx_engine engine, u32 index);
bool agx_g16_lane_passed(const struct agx_g16_lanes *lanes, enum agx_engine engine, u32 index);
u64 agx_g16_lane_new_busy_ns(struct agx_g16_lanes *lanes, enum agx_engine engine);
struct agx_g16_lanes *agx_g16_lanes_of_event_slot(struct agx_g16 *g16, u32 event_slot,
						  enum agx_engine *engine);
struct agx_g16_work *agx_g16_lane_find_running(struct agx_g16 *g16, struct agx_g16_lanes *lanes,
					       enum agx_engine engine, u32 stamp_value);
void agx_g16_lanes_announce_locked(struct agx_g16 *g16, struct agx_g16_lanes *lanes,
				   unsigned long kinds);

#endif /* AGX_G16_LANES_H */
