/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_ABI_QUEUE_H
#define AGX_G16_ABI_QUEUE_H

/**
 * DOC: M4 queues
 *
 * A lane is one firmware work queue: a ring of item addresses that feeds one
 * engine. A queue is three lanes that share a job list and a scheduler context.
 * The host announces a lane's new items with a slot on one of twelve channels,
 * one for each priority and engine, and then rings a doorbell.
 */

#include "fw/abi/agx_abi_queue.h"
#include "fw/agx_command.h"

#define AGX_G16_PAGE_SIZE		0x4000

#define AGX_G16_LANE_ENTRIES		0x500

/* Successive works of a lane must differ by exactly this much. */
#define AGX_G16_STAMP_STEP		0x100

/* The firmware numbers the engines as the driver does. */
static_assert(AGX_ENGINE_VERTEX == 0 && AGX_ENGINE_FRAGMENT == 1 && AGX_ENGINE_COMPUTE == 2);

/* The first word of whatever a lane's ring points to. */
enum agx_g16_item_type {
	AGX_G16_ITEM_VERTEX = 0,
	AGX_G16_ITEM_FRAGMENT = 1,
	AGX_G16_ITEM_COMPUTE = 3,
	AGX_G16_ITEM_BARRIER = 4,
	AGX_G16_ITEM_TVB_INIT = 6,
};

enum agx_g16_barrier_kind {
	AGX_G16_BARRIER_ENGINE = 0,	/* released when the producer's engine work ends */
	AGX_G16_BARRIER_TIMESTAMPS = 1,	/* released once its user timestamps are stored too */
};

/* A lane's header. The host writes it once, before the lane's first channel slot. */
struct agx_g16_queue_info {
	__le64 pointers;
	__le64 ring;
	__le64 job_list;
	__le64 scheduler_area;
	__le32 fw_index[3];
	__le32 event_slot;
	struct agx_abi_queue_profile profile;
	__le32 unk_4c;
	__le32 uuid;
	AGX_DECLARE_PAD(0x54, 0x9c);
	__le32 run_time;	/* the firmware's sum of GPU time, at 24 MHz */
	AGX_DECLARE_PAD(0xa0, 0xa4);
	__le64 context;
	AGX_DECLARE_PAD(0xac, 0xb0);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_queue_info, 0xb0);
AGX_ASSERT_OFFSETS(struct agx_g16_queue_info, ring, 0x08, job_list, 0x10, scheduler_area, 0x18,
		   fw_index, 0x20, event_slot, 0x2c);
AGX_ASSERT_OFFSETS(struct agx_g16_queue_info, profile, 0x30, unk_4c, 0x4c, uuid, 0x50,
		   run_time, 0x9c, context, 0xa4);

/* Indices into a lane's ring, from 0 to capacity - 1. */
struct agx_g16_queue_pointers {
	__le32 done;		/* firmware: after the last finished work */
	AGX_DECLARE_PAD(0x04, 0x30);
	__le32 read;		/* firmware: after the last item consumed */
	AGX_DECLARE_PAD(0x34, 0x40);
	__le32 write;		/* host: the next free entry */
	AGX_DECLARE_PAD(0x44, 0x50);
	__le32 capacity;
	AGX_DECLARE_PAD(0x54, 0x60);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_queue_pointers, 0x60);
AGX_ASSERT_OFFSETS(struct agx_g16_queue_pointers, read, 0x30, write, 0x40, capacity, 0x50);

/* Groups works into one completion report. The padding is the firmware's, even when idle. */
struct agx_g16_notifier {
	__le64 threshold;	/* address of the number of works in the group */
	__le32 generation;
	__le32 completed;
	__le32 unk_10;
	AGX_DECLARE_PAD(0x14, 0x24);
	__le32 context_slot;
	AGX_DECLARE_PAD(0x28, 0x94);
	__le32 linked;		/* firmware: not zero while on the job list */
	AGX_DECLARE_PAD(0x98, 0x100);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_notifier, 0x100);
AGX_ASSERT_OFFSETS(struct agx_g16_notifier, generation, 0x08, completed, 0x0c, unk_10, 0x10,
		   context_slot, 0x24, linked, 0x94);

/* Holds back the following items of its lane until a firmware stamp reaches a value. */
struct agx_g16_barrier {
	__le32 type;
	__le64 wait_stamp[2];	/* the same address twice */
	__le32 wait_value;
	AGX_DECLARE_PAD(0x18, 0x20);
	__le32 wait_event_slot;
	__le32 own_value;	/* of the work that follows, as is the uuid */
	__le32 uuid;
	AGX_DECLARE_PAD(0x2c, 0x30);
	__le32 kind;
	AGX_DECLARE_PAD(0x34, 0x40);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_barrier, 0x40);
AGX_ASSERT_OFFSETS(struct agx_g16_barrier, wait_stamp, 0x04, wait_value, 0x14,
		   wait_event_slot, 0x20);
AGX_ASSERT_OFFSETS(struct agx_g16_barrier, own_value, 0x24, uuid, 0x28, kind, 0x30);

/* The firmware caches this much of a lane's memory, and must not cache the rest. */
#define AGX_G16_LANE_CACHED_SIZE	AGX_G16_PAGE_SIZE

struct agx_g16_lane_memory {
	struct agx_g16_queue_info info;
	u8 scheduler_area[0x2410];
	AGX_DECLARE_PAD(0x24c0, 0x4000);
	struct agx_g16_queue_pointers pointers;
	AGX_DECLARE_PAD(0x4060, 0x4100);
	struct agx_abi_job_list job_list;	/* the vertex lane's serves the whole queue */
	AGX_DECLARE_PAD(0x4118, 0x4140);
	struct agx_abi_sched_context context;	/* likewise */
	AGX_DECLARE_PAD(0x4180, 0x5040);
	__le32 stamp;				/* the firmware stamp, which barriers watch */
	AGX_DECLARE_PAD(0x5044, 0x6080);
	__le64 end_time;			/* fragment lane: of the last render, at 24 MHz */
	AGX_DECLARE_PAD(0x6088, 0x8000);
	__le64 ring[AGX_G16_LANE_ENTRIES];
	AGX_DECLARE_PAD(0xa800, 0xc000);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_lane_memory, 0xc000);
AGX_ASSERT_OFFSETS(struct agx_g16_lane_memory, scheduler_area, 0xb0,
		   pointers, AGX_G16_LANE_CACHED_SIZE, job_list, 0x4100, context, 0x4140);
AGX_ASSERT_OFFSETS(struct agx_g16_lane_memory, stamp, 0x5040, end_time, 0x6080, ring, 0x8000);

struct agx_g16_queue_memory {
	struct agx_g16_lane_memory lanes[AGX_ENGINES];
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_queue_memory, 0x24000);

#endif
