/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_ABI_CHANNEL_H
#define AGX_G17_ABI_CHANNEL_H

/**
 * DOC: A18 Pro channels and reports
 *
 * The host writes twelve work channels and one control channel, whose counters
 * are in memory. Each of the two coprocessors writes a report ring, and three
 * more rings whose contents the host discards.
 */

#include "fw/abi/agx_abi_control.h"
#include "fw/abi/agx_abi_event.h"
#include "fw/agx_command.h"

enum agx_g17_instance {
	AGX_G17_PRIMARY,	/* schedules all work */
	AGX_G17_SECONDARY,	/* takes none, but has to run */
	AGX_G17_INSTANCES
};

/* Mailbox messages. Their type is not where RTKit's own endpoints have it. */
#define AGX_G17_MSG_TYPE		GENMASK_ULL(55, 48)
#define AGX_G17_TYPE_ACKNOWLEDGEMENT	0x09
#define AGX_G17_TYPE_REPORTS		0x42
#define AGX_G17_MSG_CONTROL_START	0x0089000000000000ULL

/* Of the four sets of work channels, and the four priorities, these are proven. */
#define AGX_G17_CHANNEL_SET		2
#define AGX_G17_PRIORITY		2

/* One serves both halves of a render. */
#define AGX_G17_RENDER_DOORBELL		(AGX_WORK_DOORBELL | AGX_G17_CHANNEL_SET << 2)
#define AGX_G17_COMPUTE_DOORBELL	(AGX_G17_RENDER_DOORBELL | AGX_ENGINE_COMPUTE)

#define AGX_G17_CHANNEL_SETS		4
#define AGX_G17_WORK_CHANNELS		(AGX_G17_CHANNEL_SETS * AGX_ENGINES)

/* The firmware numbers the engines as the driver does. */
static_assert(AGX_ENGINE_VERTEX == 0 && AGX_ENGINE_FRAGMENT == 1 && AGX_ENGINE_COMPUTE == 2);

/* Slots from 0 to 255. The ring is full when the slot after @write is either of the others. */
struct agx_g17_channel_counters {
	__le32 read;		/* firmware */
	AGX_DECLARE_PAD(0x04, 0x10);
	__le32 done;		/* firmware */
	AGX_DECLARE_PAD(0x14, 0x20);
	__le32 write;		/* host */
	AGX_DECLARE_PAD(0x24, 0x40);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_channel_counters, 0x40);
AGX_ASSERT_OFFSETS(struct agx_g17_channel_counters, done, 0x10, write, 0x20);

/* Where all three counters of a control channel start: its opening counts as handled. */
#define AGX_G17_OPENING_RECORDS		1

/* A render does not fit its TVB. The queue and the stamp value are the fragment job's. */
struct agx_g17_report_tvb_limit {
	struct agx_abi_event_tvb_limit common;
	AGX_DECLARE_PAD(0x14, 0x28);
	__le64 descriptor;
	__le64 queue_number;
	__le64 context;
	__le64 pool;
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_report_tvb_limit, 0x48);
AGX_ASSERT_OFFSETS(struct agx_g17_report_tvb_limit, descriptor, 0x28, queue_number, 0x30,
		   context, 0x38, pool, 0x40);

/*
 * The type is an &enum agx_abi_event_type, and an event slot is a queue's number. A
 * halt has nothing but its type. Bytes without a name may be left from older reports.
 */
union agx_g17_report {
	u8 bytes[AGX_RECEIVE_RECORD_SIZE];
	__le32 type;
	struct agx_abi_event_completion completion;
	struct agx_abi_event_tvb_grow tvb_grow;
	struct agx_g17_report_tvb_limit tvb_limit;
} __packed;
AGX_ASSERT_SIZE(union agx_g17_report, 0x48);

#endif
