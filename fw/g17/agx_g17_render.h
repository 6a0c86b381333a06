/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_RENDER_H
#define AGX_G17_RENDER_H

#include <linux/bitmap.h>

#include "fw/g17/agx_g17_lane.h"
#include "fw/g17/agx_g17_lane_map.h"
#include "fw/g17/agx_g17_tiler.h"

/**
 * struct agx_g17_render_lane - a render lane
 * @lane: what it has in common with compute lanes
 * @map: its addresses
 * @tiler: its TVB
 * @statuses: each feed's page of status records
 * @scratch: the area that its renders share while it is busy; under &agx_fw.lock
 * @geometry: of its last render for its present VM, or zero; under &agx_fw.lock
 * @spoilt: a render has failed since it was last idle; under &agx_fw.lock
 * @works: for @lane
 */
struct agx_g17_render_lane {
	struct agx_g17_lane lane;
	struct agx_g17_render_map map;
	struct agx_g17_tiler tiler;
	struct agx_g17_status_record *statuses[AGX_G17_RENDER_QUEUES];
	struct agx_scratch *scratch;
	struct agx_g17_geometry geometry;
	bool spoilt;
	struct agx_g17_work works[AGX_G17_RENDERS_IN_FLIGHT];
};

/**
 * struct agx_g17_array - an array in the start-up memory
 * @va: its firmware address
 * @cpu: the CPU's
 */
struct agx_g17_array {
	u64 va;
	void *cpu;
};

/**
 * struct agx_g17_renders - what the render lanes share
 * @pool: the operand pool; filled once, under &agx_g17_opening.prepare_lock
 * @opening_lane: runs the first render, and no other; set once, under that and &agx_fw.lock
 * @operands: the pool's descriptor
 * @operand_count: and its counter
 * @descriptors: for each engine; a render has one slot in this and the next three arrays
 * @bind_items: of both engines
 * @event_items: likewise
 * @times: the firmware's timestamps
 * @slots: those that are in use; under &agx_fw.lock
 * @next_slot: they are taken in turn; under &agx_fw.lock
 * @sliced_at: jiffies when a slice of a large frame's scratch was last zeroed; under &agx_fw.lock
 * @sliced: that was since the service last ran
 */
struct agx_g17_renders {
	struct agx_g17_memory pool;
	struct agx_g17_render_lane *opening_lane;
	struct agx_g17_operand_descriptor *operands;
	__le32 *operand_count;
	struct agx_g17_array descriptors[AGX_G17_RENDER_QUEUES];
	struct agx_g17_array bind_items;
	struct agx_g17_array event_items;
	struct agx_g17_array times;
	DECLARE_BITMAP(slots, AGX_G17_RENDER_SLOTS);
	unsigned int next_slot;
	unsigned long sliced_at;
	bool sliced;
};

static inline struct agx_g17_render_lane *to_agx_g17_render_lane(struct agx_g17_lane *lane)
{
	return container_of(lane, struct agx_g17_render_lane, lane);
}

/* agx_g17_render_lane.c */
void agx_g17_renders_init(struct agx_g17 *g17);
int agx_g17_renders_prepare(struct agx_g17 *g17);
struct agx_g17_render_lane *agx_g17_render_lane_find_locked(struct agx_g17 *g17, u64 pool);
u64 agx_g17_render_lane_bytes(struct agx_g17_lane *lane);

/* agx_g17_render.c */
int agx_g17_render_prepare(struct agx_g17_lane *lane, struct agx_g17_vm *vm,
			   const struct agx_command *command);
void agx_g17_render_publish(struct agx_g17_lane *lane, struct agx_g17_work *work);
void agx_g17_render_retire(struct agx_g17_lane *lane, struct agx_g17_work *work);
void agx_g17_render_stage_stand_in_locked(struct agx_g17 *g17);
void agx_g17_render_announce_first_locked(struct agx_g17 *g17);

#endif /* AGX_G17_RENDER_H */
