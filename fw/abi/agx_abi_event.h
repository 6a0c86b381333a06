/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_ABI_EVENT_H
#define AGX_ABI_EVENT_H

/* The reports that are the same in every firmware, and the rings that carry them. */

#include "fw/abi/agx_abi_queue.h"

#define AGX_RECEIVE_MESSAGE	0x0042000000000000ULL

#define AGX_RECEIVE_RECORD_SIZE	0x48
#define AGX_EVENT_RECORDS	256

/* A ring is empty when its indices are equal. */
struct agx_abi_ring_state {
	__le32 read;		/* host */
	AGX_DECLARE_PAD(0x04, 0x20);
	__le32 write;		/* firmware */
	AGX_DECLARE_PAD(0x24, 0x30);
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_ring_state, 0x30);
AGX_ASSERT_OFFSETS(struct agx_abi_ring_state, write, 0x20);

enum agx_abi_event_type {
	AGX_EVENT_FAULT = 0,	/* its contents are unknown */
	AGX_EVENT_COMPLETION = 1,
	AGX_EVENT_HALT = 4,
	AGX_EVENT_TVB_GROW = 6,
	AGX_EVENT_TVB_LIMIT = 7,
	AGX_EVENT_POOL_ADDED = 13,	/* once, for the pool of the start-up; needs no answer */
};

/* Only a hint: memory says what has finished. */
struct agx_abi_event_completion {
	__le32 type;
	__le32 event_slots[AGX_EVENT_SLOTS / 32];
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_event_completion, 0x14);
AGX_ASSERT_OFFSETS(struct agx_abi_event_completion, event_slots, 0x04);

/* A TVB has run short. Every request must be answered. */
struct agx_abi_event_tvb_grow {
	__le32 type;
	__le32 context_slot;
	__le32 tvb_slot;
	__le32 counter;		/* of this TVB's requests, from 0 */
	__le32 subpipe;
	__le64 halt_count;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_event_tvb_grow, 0x1c);
AGX_ASSERT_OFFSETS(struct agx_abi_event_tvb_grow, context_slot, 0x04, tvb_slot, 0x08,
		   counter, 0x0c, subpipe, 0x10, halt_count, 0x14);

/* A render does not fit its TVB. Once answered, it ends with incomplete output. */
struct agx_abi_event_tvb_limit {
	__le32 type;
	__le32 unk_04;		/* always 0 */
	__le32 engine;		/* a guess: always 1 */
	__le32 event_slot;	/* of the fragment work, as is the stamp value */
	__le32 stamp_value;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_event_tvb_limit, 0x14);
AGX_ASSERT_OFFSETS(struct agx_abi_event_tvb_limit, unk_04, 0x04, engine, 0x08, event_slot, 0x0c,
		   stamp_value, 0x10);

#endif
