/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_ABI_EVENT_H
#define AGX_G16_ABI_EVENT_H

/**
 * DOC: M4 receive rings
 *
 * The firmware reports through an event ring, nine log rings, a trace ring and
 * a statistics ring. All have the same state block and record size, and one
 * mailbox message without a payload asks the host to look at all of them.
 */

#include "fw/abi/agx_abi_event.h"
#include "fw/g16/abi/agx_g16_abi_queue.h"

#define AGX_G16_LOG_RINGS		9
#define AGX_G16_LOG_RECORDS		256
#define AGX_G16_TRACE_RECORDS		512
#define AGX_G16_STATS_RECORDS		256

struct agx_g16_event_halt {
	__le32 type;
	__le64 halt_count;
	__le32 event_slot;	/* signed */
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_event_halt, 0x10);
AGX_ASSERT_OFFSETS(struct agx_g16_event_halt, halt_count, 0x04, event_slot, 0x0c);

union agx_g16_event {
	u8 bytes[AGX_RECEIVE_RECORD_SIZE];
	__le32 type;
	struct agx_abi_event_completion completion;
	struct agx_g16_event_halt halt;
	struct agx_abi_event_tvb_grow tvb_grow;
	struct agx_abi_event_tvb_limit tvb_limit;
} __packed;
AGX_ASSERT_SIZE(union agx_g16_event, 0x48);

#endif
