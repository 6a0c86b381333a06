/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_ABI_CONTROL_H
#define AGX_ABI_CONTROL_H

/**
 * DOC: Device-control records
 *
 * The host's messages to the firmware that are not work. A record has been
 * acknowledged when the ring's read and done cursors have both passed it.
 */

#include "fw/agx_abi.h"

#define AGX_CONTROL_RECORDS	256
#define AGX_CONTROL_DOORBELL	0x0084000000000011ULL

enum agx_abi_control_opcode {
	AGX_CONTROL_TVB_GROW_REPLY = 0x08,
	AGX_CONTROL_TVB_LIMIT_REPLY = 0x09,
	AGX_CONTROL_DESTROY_CONTEXT = 0x14,
	AGX_CONTROL_OPEN = 0x16,
	AGX_CONTROL_POOL_ADD = 0x20,
	AGX_CONTROL_OPEN_SECONDARY = 0x2a,
	AGX_CONTROL_RENDER_TICK = 0x2e,
};

struct agx_abi_control_tvb_grow {
	__le32 opcode;
	__le32 granted;
	__le32 tvb_slot;	/* the request has the two slots in the other order */
	__le32 context_slot;
	__le32 counter;
	__le32 subpipe;		/* this and the next: on the M4 only */
	__le64 halt_count;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_control_tvb_grow, 0x20);
AGX_ASSERT_OFFSETS(struct agx_abi_control_tvb_grow, granted, 0x04, tvb_slot, 0x08,
		   context_slot, 0x0c);
AGX_ASSERT_OFFSETS(struct agx_abi_control_tvb_grow, counter, 0x10, subpipe, 0x14, halt_count, 0x18);

struct agx_abi_control_tvb_limit {
	__le32 opcode;
	__le32 engine;		/* a guess: it echoes the event's word, which is always 1 */
	__le64 queue_info;
	__le32 stamp_value;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_control_tvb_limit, 0x14);
AGX_ASSERT_OFFSETS(struct agx_abi_control_tvb_limit, engine, 0x04, queue_info, 0x08,
		   stamp_value, 0x10);

/* The four bytes are copied from the scheduler context. */
struct agx_abi_control_destroy {
	__le32 opcode;
	AGX_DECLARE_PAD(0x04, 0x08);
	u8 context_26;
	u8 table_index[2];
	u8 context_04;
	__le64 context;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_control_destroy, 0x14);
AGX_ASSERT_OFFSETS(struct agx_abi_control_destroy, context_26, 0x08, table_index, 0x09,
		   context_04, 0x0b, context, 0x0c);

/* Gives blocks to a private-memory pool. Used only at start-up. */
struct agx_abi_control_pool_add {
	__le32 opcode;
	__le32 owner;
	__le32 unk_08;
	AGX_DECLARE_PAD(0x0c, 0x14);
	__le64 pool;
	__le64 block_table[2];	/* the same GPU address twice */
	__le32 table_words;
	AGX_DECLARE_PAD(0x30, 0x34);
	__le32 unk_34;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_control_pool_add, 0x38);
AGX_ASSERT_OFFSETS(struct agx_abi_control_pool_add, owner, 0x04, unk_08, 0x08, pool, 0x14);
AGX_ASSERT_OFFSETS(struct agx_abi_control_pool_add, block_table, 0x1c, table_words, 0x2c,
		   unk_34, 0x34);

/* Precedes a render on the A18 Pro. Its purpose is unknown. */
struct agx_abi_control_tick {
	__le32 opcode;
	__le32 previous_render;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_control_tick, 0x08);

union agx_abi_control_record {
	u8 bytes[0x40];
	__le32 opcode;
	struct agx_abi_control_tvb_grow tvb_grow;
	struct agx_abi_control_tvb_limit tvb_limit;
	struct agx_abi_control_destroy destroy;
	struct agx_abi_control_pool_add pool_add;
	struct agx_abi_control_tick tick;
} __packed;
AGX_ASSERT_SIZE(union agx_abi_control_record, 0x40);

#endif
