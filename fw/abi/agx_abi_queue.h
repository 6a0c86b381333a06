/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_ABI_QUEUE_H
#define AGX_ABI_QUEUE_H

/* The parts of a work queue that are the same in every firmware. */

#include <linux/bits.h>

#include "fw/agx_abi.h"

#define AGX_PRIORITIES		4	/* 0 is the highest */
#define AGX_CHANNEL_SLOTS	256
#define AGX_EVENT_SLOTS		128
#define AGX_NO_EVENT_SLOT	0xffffffff

/* Mailbox messages */
#define AGX_WORK_DOORBELL	0x0083000000000000ULL
#define AGX_DOORBELL_PRIORITY	GENMASK_ULL(3, 2)
#define AGX_DOORBELL_ENGINE	GENMASK_ULL(1, 0)

struct agx_abi_channel_slot {
	__le64 tag;
	__le64 queue_info;
	__le32 engine;
	__le16 head;
	u8 event_slot;
	u8 first;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_channel_slot, 0x18);
AGX_ASSERT_OFFSETS(struct agx_abi_channel_slot, queue_info, 0x08, engine, 0x10, head, 0x14,
		   event_slot, 0x16, first, 0x17);

/* What tells priorities apart. The meaning of each field is unknown. */
struct agx_abi_queue_profile {
	__le32 unk_00;
	__le32 priority;
	__le64 unk_08;
	__le32 unk_10;
	AGX_DECLARE_PAD(0x14, 0x18);
	__le32 unk_18;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_queue_profile, 0x1c);
AGX_ASSERT_OFFSETS(struct agx_abi_queue_profile, priority, 0x04, unk_08, 0x08, unk_10, 0x10,
		   unk_18, 0x18);

/* The head of the firmware's list of active notifiers. */
struct agx_abi_job_list {
	__le64 first;
	__le64 last_link;
	AGX_DECLARE_PAD(0x10, 0x18);
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_job_list, 0x18);
AGX_ASSERT_OFFSETS(struct agx_abi_job_list, last_link, 0x08);

/* The firmware's scheduling state for a queue; unrelated to the MMU's context slots. */
struct agx_abi_sched_context {
	u8 table_index[2];	/* assigned by the firmware on first use */
	AGX_DECLARE_PAD(0x02, 0x04);
	u8 unk_04;
	u8 unk_05;
	AGX_DECLARE_PAD(0x06, 0x26);
	u8 unk_26;
	AGX_DECLARE_PAD(0x27, 0x33);
	u8 unk_33;
	AGX_DECLARE_PAD(0x34, 0x40);
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_sched_context, 0x40);
AGX_ASSERT_OFFSETS(struct agx_abi_sched_context, unk_04, 0x04, unk_05, 0x05, unk_26, 0x26,
		   unk_33, 0x33);

#endif
