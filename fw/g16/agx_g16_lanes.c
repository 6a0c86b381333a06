// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 firmware queues
 *
 * The firmware learns of a queue from its first channel slot, and keeps it
 * registered until the host destroys its scheduler context. A UAPI queue keeps
 * its firmware queue until it dies or, being idle, loses it to another. The
 * next borrower cannot publish before the firmware has acknowledged that.
 *
 * Event slots are scarcer, and are held only while the queue has jobs.
 */

#include <linux/slab.h>

#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_control_enc.h"
#include "fw/g16/agx_g16_lanes.h"
#include "fw/g16/agx_g16_platform.h"
#include "fw/g16/agx_g16_work.h"
#include "mmu/agx_pgtable.h"

/* The first is the boot queue's. */
#define AGX_G16_FIRST_UUID	2

static_assert(AGX_G16_FIRST_EVENT_SLOT + AGX_ENGINES * BITS_PER_TYPE(u32) == AGX_EVENT_SLOTS);

static struct agx_g16_lanes *to_agx_g16_lanes(struct agx_stock_item *item)
{
	return container_of(item, struct agx_g16_lanes, item);
}

static struct agx_stock_item *agx_g16_lanes_create(struct agx_stock *stock, unsigned int index)
{
	struct agx_g16_lanes *lanes __free(kfree) = kzalloc_obj(*lanes, GFP_KERNEL);
	const size_t lane_size = sizeof(struct agx_g16_lane_memory);
	struct agx_g16 *g16 = agx_g16_of_stock(stock);
	int err;

	if (!lanes)
		return ERR_PTR(-ENOMEM);

	lanes->va = AGX_G16_VA_QUEUE_AREA + index * sizeof(struct agx_g16_queue_memory);
	err = agx_g16_memory_alloc(g16, &lanes->pages, lanes->va,
				   sizeof(struct agx_g16_queue_memory));
	if (err)
		return ERR_PTR(err);

	for (size_t offset = 0; offset < AGX_ENGINES * lane_size; offset += lane_size) {
		agx_g16_memory_map(g16, &lanes->pages, lanes->va, offset, AGX_G16_LANE_CACHED_SIZE,
				   AGX_PROT_FW_CACHED);
		agx_g16_memory_map(g16, &lanes->pages, lanes->va, offset + AGX_G16_LANE_CACHED_SIZE,
				   lane_size - AGX_G16_LANE_CACHED_SIZE, AGX_PROT_FW_SHARED);
	}

	INIT_LIST_HEAD(&lanes->forget_link);
	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
		INIT_LIST_HEAD(&lanes->running[kind]);
		INIT_LIST_HEAD(&lanes->finished[kind]);
	}

	return &no_free_ptr(lanes)->item;
}

/* Takes the destruction of a context as far as it can go. Returns true once it is over. */
static bool agx_g16_lanes_forget_one(struct agx_g16 *g16, struct agx_g16_lanes *lanes)
{
	union agx_abi_control_record *record;

	if (!lanes->forget_ticket) {
		record = agx_g16_control_next_locked(g16);
		if (!record)
			return false;

		agx_destroy_context_encode(record, &agx_g16_lane_memory(lanes, 0)->context,
					   agx_g16_queue_context_va(lanes->va));
		lanes->forget_ticket = agx_g16_control_send_locked(g16);
	}

	if (!agx_g16_control_passed_locked(g16, lanes->forget_ticket))
		return false;

	list_del_init(&lanes->forget_link);
	return true;
}

/* Returns true if no context is waiting to be destroyed any more. */
bool agx_g16_lanes_forget_locked(struct agx_g16 *g16)
{
	struct agx_g16_lanes *lanes, *next;

	lockdep_assert_held(&g16->base.lock);

	list_for_each_entry_safe(lanes, next, &g16->forgetting, forget_link)
		agx_g16_lanes_forget_one(g16, lanes);

	return list_empty(&g16->forgetting);
}

static void agx_g16_lanes_detach(struct agx_stock *stock, struct agx_stock_item *item)
{
	struct agx_g16_lanes *lanes = to_agx_g16_lanes(item);
	struct agx_g16 *g16 = agx_g16_of_stock(stock);
	bool registered = false;

	for (int engine = 0; engine < AGX_ENGINES; engine++)
		registered |= lanes->lanes[engine].announced;

	lanes->built = false;
	memset(lanes->lanes, 0, sizeof(lanes->lanes));

	if (registered) {
		lanes->forget_ticket = 0;
		list_add_tail(&lanes->forget_link, &g16->forgetting);
		g16->base.events->attention(g16->base.listener);
	}
}

static const struct agx_stock_ops agx_g16_lanes_ops = {
	.create = agx_g16_lanes_create,
	.detach = agx_g16_lanes_detach,
};

void agx_g16_lanes_init(struct agx_g16 *g16)
{
	agx_stock_init(&g16->lanes, &agx_g16_lanes_ops, &g16->base.lock, AGX_G16_FIRMWARE_QUEUES);
	INIT_LIST_HEAD(&g16->forgetting);
	INIT_LIST_HEAD(&g16->busy);
	g16->next_uuid = AGX_G16_FIRST_UUID;
	g16->base.queue_depth = AGX_COMMAND_KINDS * AGX_G16_LANE_MAX_WORKS;
}

/* Returns as agx_stock_check_locked() does. */
int agx_g16_lanes_check_locked(struct agx_g16 *g16, const struct agx_borrower *borrower)
{
	lockdep_assert_held(&g16->base.lock);

	if (borrower->shared && to_agx_g16_lanes(borrower->shared)->jobs)
		return 0;

	return agx_stock_check_locked(borrower) ?: (g16->event_groups == U32_MAX ? -EBUSY : 0);
}

/* Holds a firmware queue and its event slots for one job. Only if they are available. */
struct agx_g16_lanes *agx_g16_lanes_get_locked(struct agx_g16 *g16, struct agx_borrower *borrower)
{
	struct agx_g16_lanes *lanes = to_agx_g16_lanes(agx_stock_share_locked(borrower));

	lockdep_assert_held(&g16->base.lock);

	if (!lanes->jobs++) {
		lanes->event_group = ffz(g16->event_groups);
		g16->event_group_lanes[lanes->event_group] = lanes;
		g16->event_groups |= BIT(lanes->event_group);

		guard(spinlock_irq)(&g16->irq_lock);
		list_add_tail(&lanes->busy_link, &g16->busy);
	}

	return lanes;
}

void agx_g16_lanes_put_locked(struct agx_g16 *g16, struct agx_g16_lanes *lanes)
{
	lockdep_assert_held(&g16->base.lock);

	if (!--lanes->jobs) {
		g16->event_groups &= ~BIT(lanes->event_group);

		guard(spinlock_irq)(&g16->irq_lock);
		list_del(&lanes->busy_link);
	}

	agx_stock_put_locked(&lanes->item);
}

/* Initialises the memory for a new borrower. False while the firmware knows the old one. */
bool agx_g16_lanes_build_locked(struct agx_g16 *g16, struct agx_g16_lanes *lanes, u32 priority)
{
	lockdep_assert_held(&g16->base.lock);

	if (lanes->built)
		return true;

	if (!list_empty(&lanes->forget_link) && !agx_g16_lanes_forget_one(g16, lanes))
		return false;

	agx_g16_queue_encode(lanes->pages.cpu, lanes->va, priority, g16->next_uuid);
	g16->next_uuid += AGX_ENGINES;
	lanes->priority = priority;
	lanes->order = (struct agx_g16_order){};
	lanes->built = true;

	return true;
}

struct agx_g16_lane_args agx_g16_lane_args(const struct agx_g16_lanes *lanes,
					   enum agx_engine engine)
{
	return (struct agx_g16_lane_args){
		.va = agx_g16_lane_va(lanes->va, engine),
		.event_slot = agx_g16_lane_event_slot(lanes, engine),
	};
}

struct agx_channel *agx_g16_lane_channel(struct agx_g16 *g16, const struct agx_g16_lanes *lanes,
					 enum agx_engine engine)
{
	return &g16->channels[agx_g16_channel_number(lanes->priority, engine)];
}

/* Writes ring entries, which the firmware cannot see yet. Returns the index after them. */
u32 agx_g16_lane_append(struct agx_g16_lanes *lanes, enum agx_engine engine,
			const struct agx_g16_items *items)
{
	struct agx_g16_lane *lane = &lanes->lanes[engine];

	for (unsigned int i = 0; i < items->count; i++) {
		agx_g16_lane_memory(lanes, engine)->ring[lane->write] = cpu_to_le64(items->va[i]);
		lane->write = (lane->write + 1) % AGX_G16_LANE_ENTRIES;
	}

	return lane->write;
}

static bool agx_g16_index_passed(__le32 cursor, u32 index)
{
	u32 value = le32_to_cpu(cursor);

	return value < AGX_G16_LANE_ENTRIES &&
	       (value + AGX_G16_LANE_ENTRIES - index) % AGX_G16_LANE_ENTRIES <
	       AGX_G16_LANE_ENTRIES / 2;
}

/* Whether the firmware has consumed all entries before @index. */
bool agx_g16_lane_fetched(const struct agx_g16_lanes *lanes, enum agx_engine engine, u32 index)
{
	return agx_g16_index_passed(READ_ONCE(agx_g16_lane_memory(lanes, engine)->pointers.read),
				    index);
}

/* Whether it has finished them too. */
bool agx_g16_lane_passed(const struct agx_g16_lanes *lanes, enum agx_engine engine, u32 index)
{
	return agx_g16_index_passed(READ_ONCE(agx_g16_lane_memory(lanes, engine)->pointers.done),
				    index) &&
	       agx_g16_lane_fetched(lanes, engine, index);
}

/* The lane's time on its engine since the last call, which must be less than 179 s ago. */
u64 agx_g16_lane_new_busy_ns(struct agx_g16_lanes *lanes, enum agx_engine engine)
{
	u32 now = le32_to_cpu(READ_ONCE(agx_g16_lane_memory(lanes, engine)->info.run_time));
	u32 ticks = now - lanes->lanes[engine].run_time;

	lanes->lanes[engine].run_time = now;

	return (u64)ticks * NSEC_PER_MSEC / AGX_G16_TICKS_PER_MS;
}

/* The firmware queue that has this event slot, or had it last and has had no other since. */
struct agx_g16_lanes *agx_g16_lanes_of_event_slot(struct agx_g16 *g16, u32 event_slot,
						  enum agx_engine *engine)
{
	u32 index = event_slot - AGX_G16_FIRST_EVENT_SLOT;
	struct agx_g16_lanes *lanes;

	lockdep_assert_held(&g16->base.lock);

	if (index >= AGX_EVENT_SLOTS - AGX_G16_FIRST_EVENT_SLOT)
		return NULL;

	*engine = index % AGX_ENGINES;
	lanes = g16->event_group_lanes[index / AGX_ENGINES];

	return lanes && agx_g16_lane_event_slot(lanes, *engine) == event_slot ? lanes : NULL;
}

struct agx_g16_work *agx_g16_lane_find_running(struct agx_g16 *g16, struct agx_g16_lanes *lanes,
					       enum agx_engine engine, u32 stamp_value)
{
	struct agx_g16_work *work;

	lockdep_assert_held(&g16->irq_lock);

	list_for_each_entry(work, &lanes->running[agx_g16_engine_kind(engine)], link)
		if (agx_g16_stamp_value(engine, work->ordinal) == stamp_value)
			return work;

	return NULL;
}

static void agx_g16_lane_fill_slot(struct agx_g16 *g16, struct agx_g16_lanes *lanes,
				   enum agx_engine engine, u64 tag)
{
	struct agx_channel *channel = agx_g16_lane_channel(g16, lanes, engine);
	struct agx_g16_lane_args where = agx_g16_lane_args(lanes, engine);
	struct agx_abi_channel_slot *slots = channel->ring;
	struct agx_g16_lane *lane = &lanes->lanes[engine];
	const struct agx_channel_slot_args args = {
		.tag = tag,
		.queue_info = agx_g16_lane_info_va(where.va),
		.engine = engine,
		.head = lane->write,
		.event_slot = where.event_slot,
		.first = !lane->announced,
	};

	WRITE_ONCE(agx_g16_lane_memory(lanes, engine)->pointers.write, cpu_to_le32(lane->write));
	agx_channel_slot_encode(&slots[agx_channel_tail(channel)], &args);
	lane->announced = true;
}

/**
 * agx_g16_lanes_announce_locked() - publish what has been appended
 * @g16: the device
 * @lanes: the firmware queue
 * @kinds: mask of the kinds that have new commands; each of their channels has room
 *
 * A partial render runs the fragment work early, so at every step the fragment
 * lane goes before the vertex lane.
 */
void agx_g16_lanes_announce_locked(struct agx_g16 *g16, struct agx_g16_lanes *lanes,
				   unsigned long kinds)
{
	unsigned int kind;

	lockdep_assert_held(&g16->base.lock);

	/* The items come before the write indices. */
	dma_wmb();
	for_each_set_bit(kind, &kinds, AGX_COMMAND_KINDS)
		agx_g16_for_each_engine(engine, kind)
			agx_g16_lane_fill_slot(g16, lanes, engine, g16->published[kind]);

	/* The slots come before the tails, which are registers. */
	mb();
	for_each_set_bit(kind, &kinds, AGX_COMMAND_KINDS)
		agx_g16_for_each_engine(engine, kind)
			agx_g16_channel_commit_locked(g16,
						      agx_g16_lane_channel(g16, lanes, engine));

	for_each_set_bit(kind, &kinds, AGX_COMMAND_KINDS)
		agx_g16_ring_doorbell(g16, agx_g16_work_doorbell(lanes->priority,
								 agx_g16_first_engine(kind)));
}
