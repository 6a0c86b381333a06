/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_H
#define AGX_G17_H

#include <linux/spinlock.h>

#include "fw/agx_channel.h"
#include "fw/agx_fw.h"
#include "fw/agx_stock.h"
#include "fw/g17/agx_g17_boot.h"
#include "fw/g17/agx_g17_opening.h"
#include "fw/g17/agx_g17_render.h"

/* The channels in use are one for each &enum agx_engine, and this one. */
#define AGX_G17_CONTROL		AGX_ENGINES
#define AGX_G17_CHANNELS	(AGX_ENGINES + 1)

struct agx_g17_lane;

/**
 * struct agx_g17_lanes - the lanes for one kind of command
 * @stock: lends them
 * @made: all that it has made, by index
 * @count: how many those are
 * @unpublished: commands that are reserved, and will need a job number
 * @line: queues that wait for a lane or, to compute, for their turn; oldest first
 * @published: commands so far
 *
 * &agx_fw.lock covers all that changes.
 */
struct agx_g17_lanes {
	struct agx_stock stock;
	struct agx_g17_lane *made[AGX_G17_COMPUTE_LANES];
	unsigned int count;
	u64 unpublished;
	struct list_head line;
	u64 published;
};

/**
 * struct agx_g17 - a GPU of this generation whose firmware runs, or is about to
 * @base: what the other layers see
 * @boot: the coprocessors, and the memory that they start with
 * @state: in that memory
 * @opening: the rest of the start-up
 * @renders: what the render lanes share
 * @lanes: by &enum agx_command_kind
 * @retry: something waits for a change that raises no interrupt; under &agx_fw.lock
 * @polling: the last service saw that, so another comes soon; under &agx_fw.lock
 * @irq_lock: covers what the interrupt uses; taken after &agx_fw.lock
 * @channels: the rings that the host writes; &agx_channel.sent changes under both locks
 * @next_report: the host's own copy of each report ring's read index; under @irq_lock
 * @reports: how many progress reports there have been; under @irq_lock
 * @last_report: for each queue number, @reports when one last named it; under @irq_lock
 * @busy: lanes that have unretired works; changed under both locks
 */
struct agx_g17 {
	struct agx_fw base;
	struct agx_g17_boot boot;
	struct agx_g17_state_area *state;
	struct agx_g17_opening opening;
	struct agx_g17_renders renders;
	struct agx_g17_lanes lanes[AGX_COMMAND_KINDS];
	bool retry;
	bool polling;

	spinlock_t irq_lock; /* guards the rest */
	struct agx_channel channels[AGX_G17_CHANNELS];
	u32 next_report[AGX_G17_INSTANCES];
	u64 reports;
	u64 last_report[AGX_G17_QUEUES];
	struct list_head busy;
};

static inline struct agx_g17 *to_agx_g17(struct agx_fw *fw)
{
	return container_of(fw, struct agx_g17, base);
}

/* The CPU's address for one of the start-up memory. This is a search, so keep the result. */
static inline void *agx_g17_cpu(const struct agx_g17 *g17, u64 va)
{
	return agx_g17_memory_cpu(&g17->boot.memory, va);
}

/* Has the service run. Any context. */
static inline void agx_g17_attention(struct agx_g17 *g17)
{
	g17->base.events->attention(g17->base.listener);
}

/* For what cannot go on before a change that raises no interrupt. Returns -EBUSY. */
static inline int agx_g17_retry_soon_locked(struct agx_g17 *g17)
{
	lockdep_assert_held(&g17->base.lock);

	g17->retry = true;
	if (!g17->polling)
		agx_g17_attention(g17);

	return -EBUSY;
}

#endif /* AGX_G17_H */
