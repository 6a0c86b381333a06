/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_WORK_H
#define AGX_G16_WORK_H

#include "fw/agx_command.h"
#include "fw/agx_stock.h"
#include "fw/g16/abi/agx_g16_abi_queue.h"
#include "mmu/agx_pages.h"

struct agx_g16;
struct agx_g16_lanes;
struct agx_g16_queue;
struct agx_scratch;
struct agx_space;

/**
 * struct agx_g16_work - a work slot, and the command that is in it
 * @item: in &agx_g16.works
 * @pages: its &struct agx_g16_render_slot or &struct agx_g16_compute_slot
 * @va: the firmware address of that
 * @alias: where the GPU sees its descriptors
 * @link: in &agx_g16_lanes.running or &agx_g16_lanes.finished; under &agx_g16.irq_lock
 * @command: what it holds
 * @queue: the command's queue
 * @lanes: that queue's firmware queue
 * @scratch: the command's scratch area
 * @sequence: how many commands of its kind the device has had, this one included
 * @context_slot: its VM's context
 * @ordinal: how many commands of its kind were published on @lanes before it
 * @scene: a render's scene in the TVB
 * @items: what it added to &agx_g16_track.items
 * @ring_end: for each of its engines, the lane's index after its work
 * @tickets: and the ticket of the channel slot that announced it
 * @earlier_end_time: a render's agx_g16_render_end_time() before it ran
 * @suspect: it was unfinished at a halt; written under both locks
 * @listed: and the firmware said that it was running
 * @aborted: and it never completed
 * @deadline: jiffies after which a suspect that the firmware has moved past is aborted, or 0
 *
 * From @command on, fields are set before publishing; those after @suspect change under
 * &agx_fw.lock.
 */
struct agx_g16_work {
	struct agx_stock_item item;
	struct agx_pages pages;
	u64 va;
	u64 alias;

	struct list_head link;
	struct agx_command *command;
	struct agx_g16_queue *queue;
	struct agx_g16_lanes *lanes;
	struct agx_scratch *scratch;
	u64 sequence;
	u32 context_slot;
	u64 ordinal;
	u32 scene;
	unsigned int items;
	u32 ring_end[AGX_ENGINES];
	u64 tickets[AGX_ENGINES];
	u64 earlier_end_time;
	bool suspect;
	bool listed;
	bool aborted;
	unsigned long deadline;
};

static inline struct agx_g16_work *to_agx_g16_work(struct agx_stock_item *item)
{
	return container_of(item, struct agx_g16_work, item);
}

void agx_g16_works_init(struct agx_g16 *g16);
unsigned int agx_g16_works_per_vm(enum agx_command_kind kind);
size_t agx_g16_work_size(enum agx_command_kind kind);
int agx_g16_works_prepare(struct agx_space *space, enum agx_command_kind kind);

bool agx_g16_work_left_engine(const struct agx_g16_work *work, enum agx_engine engine);
u64 agx_g16_render_end_time(const struct agx_g16_work *work);
bool agx_g16_work_is_finished(const struct agx_g16_work *work);
bool agx_g16_work_left_channel_locked(struct agx_g16 *g16, const struct agx_g16_work *work,
				      enum agx_engine engine);
bool agx_g16_work_is_released_locked(struct agx_g16 *g16, const struct agx_g16_work *work);

#endif /* AGX_G16_WORK_H */
