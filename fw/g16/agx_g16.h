/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_H
#define AGX_G16_H

#include <linux/spinlock.h>

#include "fw/agx_fw.h"
#include "fw/agx_stock.h"
#include "fw/g16/agx_g16_channel.h"
#include "fw/g16/agx_g16_recovery.h"

/* TVB slots outside these have not been tried. */
#define AGX_G16_FIRST_TVB_SLOT	7
#define AGX_G16_TVB_SLOTS	57

/* Scheduler contexts have 8-bit indices, and what happens when they run out is unknown. */
#define AGX_G16_FIRMWARE_QUEUES	128

struct agx_g16_boot;
struct agx_g16_lanes;
struct agx_abi_ring_state;
struct agx_g16_tiler;
struct agx_pages;

/**
 * struct agx_g16 - an M4 whose firmware runs, or is about to
 * @base: what the other layers see
 * @boot: the start-up state, with the memory and registers that it mapped
 * @rx: the cursors of the rings that the firmware writes
 * @rx_records: and their records
 * @halt: halts and what they left behind
 * @lanes: the stock of firmware queues
 * @works: the stocks of work slots, by &enum agx_command_kind
 * @pools: the stocks of operand pools, likewise
 * @idle_pools: lets the shrinker free them
 * @tilers: the stock of TVB slots and their firmware memory
 * @channels: the rings that the host writes; under &agx_fw.lock
 * @tiler_in_slot: the items of @tilers by index; under &agx_fw.lock
 * @forgetting: firmware queues whose scheduler context is being destroyed; under &agx_fw.lock
 * @event_groups: bit n is set while a queue has the nth three event slots; under &agx_fw.lock
 * @event_group_lanes: the firmware queue that has each, or had it last; under &agx_fw.lock
 * @published: commands of each kind so far; under &agx_fw.lock
 * @next_uuid: for the next lane; under &agx_fw.lock
 * @irq_lock: covers what the interrupt uses; taken after &agx_fw.lock
 * @next_event: the host's own copy of the event ring's read index; under @irq_lock
 * @busy: firmware queues that jobs hold; changed under both locks
 */
struct agx_g16 {
	struct agx_fw base;
	struct agx_g16_boot *boot;
	struct agx_abi_ring_state *rx[AGX_G16_RX_RINGS];
	const union agx_g16_event *rx_records[AGX_G16_RX_RINGS];
	struct agx_g16_halt halt;
	struct agx_stock lanes;
	struct agx_stock works[AGX_COMMAND_KINDS];
	struct agx_stock pools[AGX_COMMAND_KINDS];
	struct agx_reclaimable idle_pools;
	struct agx_stock tilers;

	struct agx_channel channels[AGX_G16_CHANNELS];
	struct agx_g16_tiler *tiler_in_slot[AGX_G16_TVB_SLOTS];
	struct list_head forgetting;
	u32 event_groups;
	struct agx_g16_lanes *event_group_lanes[BITS_PER_TYPE(u32)];
	u64 published[AGX_COMMAND_KINDS];
	u32 next_uuid;

	spinlock_t irq_lock; /* guards the rest */
	u32 next_event;
	struct list_head busy;
};

static inline struct agx_g16 *to_agx_g16(struct agx_fw *fw)
{
	return container_of(fw, struct agx_g16, base);
}

static inline struct agx_g16 *agx_g16_of_stock(struct agx_stock *stock)
{
	return to_agx_g16(container_of(stock->lock, struct agx_fw, lock));
}

int agx_g16_memory_alloc(struct agx_g16 *g16, struct agx_pages *pages, u64 va, size_t size);
void agx_g16_memory_map(struct agx_g16 *g16, const struct agx_pages *pages, u64 va, size_t offset,
			size_t size, u64 prot);

#endif /* AGX_G16_H */
