/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_ABI_QUEUE_H
#define AGX_G17_ABI_QUEUE_H

/**
 * DOC: A18 Pro queues
 *
 * A queue feeds one engine. A job is a descriptor that holds register lists, a
 * job record that names it and the jobs to wait for, and the addresses of two or
 * three items in the queue's item ring: the descriptor, perhaps a bind item, and
 * an event item. A slot on a work channel says that the item ring has grown.
 *
 * Addresses are the firmware's, unless named _gpu for the client's or _low for the
 * lower half of context 0, where the GPU reads firmware objects.
 */

#include "fw/abi/agx_abi_queue.h"
#include "fw/abi/agx_abi_work.h"

#define AGX_G17_QUEUES			AGX_EVENT_SLOTS
#define AGX_G17_RING_ITEMS		0x500
#define AGX_G17_JOB_RECORDS		256
/* Job numbers start at 1, and an event item has 24 bits for them. */
#define AGX_G17_MAX_JOBS		0xfffffe

enum agx_g17_item_type {
	AGX_G17_ITEM_VERTEX = 0x00,
	AGX_G17_ITEM_FRAGMENT = 0x01,
	AGX_G17_ITEM_COMPUTE = 0x03,
	AGX_G17_ITEM_EVENT = 0x0e,
	AGX_G17_ITEM_BIND = 0x0f,
};

struct agx_g17_queue_record {
	__le64 pointers;
	__le64 item_ring;
	__le64 job_list;
	__le32 fw_18;
	__le32 position;	/* the firmware's place in the item ring; zeroed with a swap */
	__le32 fw_20;
	__le32 event_slot;
	struct agx_abi_queue_profile profile;
	__le32 unk_44;
	__le32 label;
	AGX_DECLARE_PAD(0x4c, 0x9c);
	__le64 control;		/* a &struct agx_abi_sched_context */
	AGX_DECLARE_PAD(0xa4, 0xc0);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_queue_record, 0xc0);
AGX_ASSERT_OFFSETS(struct agx_g17_queue_record, position, 0x1c, event_slot, 0x24, profile, 0x28,
		   label, 0x48, control, 0x9c);

/* Counts of items, which never wrap: done <= read <= write <= capacity. */
struct agx_g17_queue_pointers {
	__le32 done;		/* firmware */
	AGX_DECLARE_PAD(0x04, 0x30);
	__le32 read;		/* firmware */
	AGX_DECLARE_PAD(0x34, 0x40);
	__le32 write;		/* host */
	AGX_DECLARE_PAD(0x44, 0x50);
	__le32 unk_50;
	AGX_DECLARE_PAD(0x54, 0x60);
	__le32 capacity;
	AGX_DECLARE_PAD(0x64, 0x80);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_queue_pointers, 0x80);
AGX_ASSERT_OFFSETS(struct agx_g17_queue_pointers, read, 0x30, write, 0x40, unk_50, 0x50,
		   capacity, 0x60);

struct agx_g17_item_ring {
	__le64 items[AGX_G17_RING_ITEMS];
	AGX_DECLARE_PAD(0x2800, 0x2870);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_item_ring, 0x2870);

/* Two of these take turns in place of a ring that would wrap. */
struct agx_g17_ring_bank {
	struct agx_g17_queue_pointers pointers;
	AGX_DECLARE_PAD(0x0080, 0x4000);
	struct agx_g17_item_ring ring;
	AGX_DECLARE_PAD(0x6870, 0x8000);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_ring_bank, 0x8000);
AGX_ASSERT_OFFSETS(struct agx_g17_ring_bank, ring, 0x4000);

/* What the firmware has put in the &struct agx_abi_sched_context of a queue that it knows. */
#define AGX_G17_CONTROL_REGISTERED	4	/* in unk_04 */
#define AGX_G17_CONTROL_INDICES		64	/* both table_index are lower */

/* A compute job's has this many zeroed bytes, in case the firmware appends to it. */
#define AGX_G17_COMPUTE_EVENT_SIZE	0x400

struct agx_g17_event_item {
	__le32 type;
	__le16 queue_number;
	__le16 unk_06;
	__le32 stamp_value;	/* with flags in the low byte */
	AGX_DECLARE_PAD(0x0c, 0x11);
	u8 engine;
	AGX_DECLARE_PAD(0x12, 0x40);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_event_item, 0x40);
AGX_ASSERT_OFFSETS(struct agx_g17_event_item, stamp_value, 0x08, engine, 0x11);

/* Every render job has one. A compute queue has one with its first job after registration. */
struct agx_g17_bind_item {
	__le32 type;
	AGX_DECLARE_PAD(0x04, 0x08);
	__le64 job_ring_low;
	__le64 job_ring;
	__le16 queue_number;
	__le32 first_1a;
	__le32 unk_1e;
	__le32 engine;
	__le32 unk_26;
	__le32 jobs_before;
	__le32 stamp_before;
	__le32 context;
	__le64 operands;
	__le64 serial;
	__le32 unk_46;
	__le64 control;
	__le32 first_52;
	__le32 unk_56;
	__le32 label;
	__le32 unk_5e;
	__le32 first_62;
	__le64 unk_66;
	__le64 tvb_manager;
	__le64 unk_76;
	__le32 unk_7e;
	__le32 fragment_queue;
	AGX_DECLARE_PAD(0x86, 0xc0);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_bind_item, 0xc0);
AGX_ASSERT_OFFSETS(struct agx_g17_bind_item, queue_number, 0x18, engine, 0x22, jobs_before, 0x2a,
		   operands, 0x36, serial, 0x3e);
AGX_ASSERT_OFFSETS(struct agx_g17_bind_item, control, 0x4a, label, 0x5a, tvb_manager, 0x6e,
		   unk_76, 0x76, fragment_queue, 0x82);

#define AGX_G17_JOB_NUMBER		GENMASK_ULL(31, 2)
#define AGX_G17_JOB_QUEUE		GENMASK_ULL(48, 42)
#define AGX_G17_JOB_UNK			BIT_ULL(60)

#define AGX_G17_WAIT_JOB		GENMASK_ULL(29, 0)
#define AGX_G17_WAIT_QUEUE		GENMASK_ULL(46, 40)

#define AGX_G17_LIST_ALIGN		32
#define AGX_G17_LIST_ADDRESS		GENMASK_ULL(42, 0)	/* in units of the alignment */
#define AGX_G17_LIST_COUNT		GENMASK_ULL(50, 43)

/* Job n has record n % AGX_G17_JOB_RECORDS of its queue's ring. */
struct agx_g17_job_record {
	__le64 identity;
	__le64 unk_008;
	__le64 descriptor;
	__le64 queue;
	__le32 wait_mask;
	u8 lane_tag;
	u8 engine_code;
	__le16 unk_026;
	__le64 waits[32];	/* the last in use is for the queue's previous job */
	AGX_DECLARE_PAD(0x128, 0x130);
	__le64 unk_130;
	__le64 unk_138;
	AGX_DECLARE_PAD(0x140, 0x150);
	__le64 lists[4];
	AGX_DECLARE_PAD(0x170, 0x178);
	__le64 unk_178;
	AGX_DECLARE_PAD(0x180, 0x200);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_job_record, 0x200);
AGX_ASSERT_OFFSETS(struct agx_g17_job_record, wait_mask, 0x020, waits, 0x028, unk_130, 0x130,
		   lists, 0x150, unk_178, 0x178);

#define AGX_G17_JOB_RING_SIZE	(AGX_G17_JOB_RECORDS * sizeof(struct agx_g17_job_record))

struct agx_g17_sched_record {
	__le64 counter;		/* address of the 32-bit count of jobs submitted with it */
	__le32 generation;
	__le32 completed;	/* the firmware's, as is the padding */
	__le32 unk_10;
	AGX_DECLARE_PAD(0x14, 0x100);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_sched_record, 0x100);
AGX_ASSERT_OFFSETS(struct agx_g17_sched_record, generation, 0x08, completed, 0x0c, unk_10, 0x10);

/* Zeroed before a job. All that is known of it is that a render leaves it not zero. */
struct agx_g17_status_record {
	u8 bytes[0x40];
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_status_record, 0x40);

#define AGX_G17_STATUS_RECORDS		256
#define AGX_G17_FIRMWARE_TIMER_HZ	24000000

/* Zeroed before a job. Each has a cache line to itself. */
struct agx_g17_firmware_times {
	__le64 start;
	__le64 end;
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_firmware_times, 0x10);

/* A descriptor's list, with the room up to the next one. */
struct agx_g17_register_list {
	struct agx_abi_register_list list;
	AGX_DECLARE_PAD(0x70c, 0x720);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_register_list, 0x720);

/* Near the end of every descriptor. The stamps play no part in finding that a job is complete. */
struct agx_g17_descriptor_tail {
	__le64 driver_stamp;
	__le64 fw_stamp;
	__le32 stamp_value;
	__le32 queue_number;
	AGX_DECLARE_PAD(0x18, 0x1c);
	__le32 unk_1c;
	__le32 job_number;
	__le32 stamp_value_again;
	__le32 job_id_low;
	AGX_DECLARE_PAD(0x2c, 0x30);
	__le32 jobs_before;
	AGX_DECLARE_PAD(0x34, 0x3c);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_descriptor_tail, 0x3c);
AGX_ASSERT_OFFSETS(struct agx_g17_descriptor_tail, stamp_value, 0x10, unk_1c, 0x1c,
		   job_number, 0x20, job_id_low, 0x28, jobs_before, 0x30);

/* Follows the tail. */
struct agx_g17_descriptor_outputs {
	struct agx_abi_time_pair firmware_times;
	struct agx_abi_time_pair user_times;	/* only inside the timestamp window */
	AGX_DECLARE_PAD(0x20, 0x34);
	__le16 unk_34;
	__le64 operands;
	u8 unk_3e;
	AGX_DECLARE_PAD(0x3f, 0x40);
	__le16 unk_40;
	AGX_DECLARE_PAD(0x42, 0x47);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_descriptor_outputs, 0x47);
AGX_ASSERT_OFFSETS(struct agx_g17_descriptor_outputs, user_times, 0x10, unk_34, 0x34,
		   operands, 0x36, unk_3e, 0x3e, unk_40, 0x40);

#endif
