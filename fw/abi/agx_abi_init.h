/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_ABI_INIT_H
#define AGX_ABI_INIT_H

/* The parts of the init data that are the same in every firmware. */

#include "fw/agx_abi.h"

/* The init message carries the low bits of the root's address. */
#define AGX_MSG_INIT		0x0081000000000000ULL
#define AGX_MSG_INIT_ROOT	0x00000fffffffffffULL

/* One level of the page tables. */
struct agx_abi_table_level {
	u8 entry_size;
	u8 unk_01;
	u8 unk_02;
	u8 index_shift;
	__le16 entry_count;
	__le16 table_size;
	__le64 valid_bit;
	__le64 address_mask;
	__le64 index_mask;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_table_level, 0x20);

struct agx_abi_table_format {
	__le16 page_size;
	u8 page_bits;
	u8 level_count;
	struct agx_abi_table_level levels[3];
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_table_format, 0x64);

struct agx_abi_channel_entry {
	__le64 read_cursor;
	__le64 done_cursor;
	__le64 write_cursor;
	__le64 ring;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_channel_entry, 0x20);

struct agx_abi_rx_entry {
	__le64 state;
	__le64 ring;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_rx_entry, 0x10);

#define AGX_WINDOW_WRITABLE	2

/* Registers that the host has mapped for the firmware. */
struct agx_abi_window_record {
	__le64 pa;
	__le64 va;
	__le32 total_size;
	__le32 instance_size;
	__le64 tag;
	__le32 flags;
	AGX_DECLARE_PAD(0x24, 0x28);
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_window_record, 0x28);

#endif
