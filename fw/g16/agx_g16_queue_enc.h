/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_QUEUE_ENC_H
#define AGX_G16_QUEUE_ENC_H

#include "fw/agx_object_enc.h"
#include "fw/g16/abi/agx_g16_abi_queue.h"

/**
 * struct agx_g16_lane_args - A lane, as a work or a channel slot names it
 * @va: firmware address of its &struct agx_g16_lane_memory
 * @event_slot: the event slot that it holds now
 */
struct agx_g16_lane_args {
	u64 va;
	u32 event_slot;
};

/**
 * struct agx_g16_queue_info_args - What a lane's header says
 * @pointers: firmware address of its &struct agx_g16_queue_pointers
 * @ring: firmware address of its item ring
 * @job_list: firmware address of its queue's job list
 * @scheduler_area: firmware address of its zeroed scheduler area
 * @context: firmware address of its queue's scheduler context
 * @uuid: different for every lane ever created
 * @priority: below %AGX_PRIORITIES
 * @no_preempt: its works run to their end
 */
struct agx_g16_queue_info_args {
	u64 pointers;
	u64 ring;
	u64 job_list;
	u64 scheduler_area;
	u64 context;
	u32 uuid;
	u32 priority;
	bool no_preempt;
};

/**
 * struct agx_g16_wait - The work that a barrier waits for
 * @stamp: firmware address of its lane's firmware stamp
 * @value: its stamp value
 * @event_slot: the event slot that its lane had when it was published
 * @kind: how much of it must have finished
 */
struct agx_g16_wait {
	u64 stamp;
	u32 value;
	u32 event_slot;
	enum agx_g16_barrier_kind kind;
};

/* The firmware address of one lane of the &struct agx_g16_queue_memory at @queue_va. */
static inline u64 agx_g16_lane_va(u64 queue_va, enum agx_engine engine)
{
	return queue_va + engine * sizeof(struct agx_g16_lane_memory);
}

static inline u64 agx_g16_lane_info_va(u64 lane_va)
{
	return lane_va + offsetof(struct agx_g16_lane_memory, info);
}

static inline u64 agx_g16_lane_stamp_va(u64 lane_va)
{
	return lane_va + offsetof(struct agx_g16_lane_memory, stamp);
}

static inline u64 agx_g16_queue_context_va(u64 queue_va)
{
	return queue_va + offsetof(struct agx_g16_queue_memory, lanes[0].context);
}

/* The stamp value of a lane's work number @ordinal, counted from 0. */
static inline u32 agx_g16_stamp_value(enum agx_engine engine, u64 ordinal)
{
	u32 first = engine == AGX_ENGINE_VERTEX ? 0xc00 : 0x100;

	return first + AGX_G16_STAMP_STEP * ordinal;
}

/* What a stamp holds to say that @value has not been reached. */
static inline u32 agx_g16_stamp_before(u32 value)
{
	return value - AGX_G16_STAMP_STEP;
}

static inline bool agx_g16_stamp_reached(u32 stamp, u32 value)
{
	return (s32)(stamp - value) >= 0;
}

/**
 * agx_g16_queue_encode() - Initialise all of a queue's memory
 * @queue: the memory, which the firmware must not know or must have forgotten
 * @va: its firmware address
 * @priority: below %AGX_PRIORITIES
 * @first_uuid: the lanes take this uuid and the next two
 */
void agx_g16_queue_encode(struct agx_g16_queue_memory *queue, u64 va, u32 priority, u32 first_uuid);

/* The parts of a queue, for a lane that is laid out differently. Each writes its whole object. */
void agx_g16_queue_info_encode(struct agx_g16_queue_info *info,
			       const struct agx_g16_queue_info_args *args);
void agx_g16_queue_pointers_encode(struct agx_g16_queue_pointers *pointers, u32 capacity,
				   u32 write);

/**
 * agx_g16_work_doorbell() - The message that makes the firmware read work channels
 * @priority: the channels' priority
 * @engine: their engine; the vertex and fragment channels share one doorbell
 *
 * Return: the mailbox message.
 */
u64 agx_g16_work_doorbell(u32 priority, enum agx_engine engine);

/**
 * agx_g16_notifier_encode() - Write the host's bytes of a notifier, and no others
 * @notifier: zeroed, or as its last use left it
 * @work_count_va: firmware address of the number of works in the group
 * @generation: tells this use from the last
 * @context_slot: the works' context slot
 */
void agx_g16_notifier_encode(struct agx_g16_notifier *notifier, u64 work_count_va, u32 generation,
			     u32 context_slot);

/**
 * agx_g16_barrier_encode() - Write a barrier item
 * @barrier: the item
 * @wait: what it waits for
 * @own_value: stamp value of the work that follows it
 * @uuid: uuid of that work
 */
void agx_g16_barrier_encode(struct agx_g16_barrier *barrier, const struct agx_g16_wait *wait,
			    u32 own_value, u32 uuid);

#endif
