/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_ABI_COMPUTE_H
#define AGX_G17_ABI_COMPUTE_H

/**
 * DOC: A18 Pro compute jobs and operand pools
 *
 * Shaders of either kind take their private memory from an operand pool: a list of
 * 4 KiB pages in the client's address space. The hardware keeps one set of cursors
 * for each bank, so jobs that run together in a bank must see the same memory.
 */

#include "fw/abi/agx_abi_pool.h"
#include "fw/g17/abi/agx_g17_abi_queue.h"

/* The word that ends a compute stream. */
#define AGX_G17_CDM_TERMINATE		0x40000000

/* A descriptor is followed by this much that must be mapped, and that the firmware writes. */
#define AGX_G17_COMPUTE_STRIDE		0x1040
/* Each unfinished job has one, in the client. It starts with a &struct agx_abi_compute_preempt. */
#define AGX_G17_SAVE_AREA_SIZE		0xc000

struct agx_g17_compute_descriptor {
	__le32 type;
	__le64 sequence;
	__le32 context;
	__le64 sched_record;
	__le16 positions[4];	/* in the main list */
	AGX_DECLARE_PAD(0x020, 0x040);
	struct agx_g17_register_list main;
	struct agx_g17_register_list second;
	AGX_DECLARE_PAD(0xe80, 0xed8);
	__le64 save_area_gpu;
	__le64 terminate_gpu;	/* if this is wrong, the job can retire without running */
	AGX_DECLARE_PAD(0xee8, 0xf08);
	__le64 control;
	AGX_DECLARE_PAD(0xf10, 0xf1c);
	struct agx_abi_work_params params;
	AGX_DECLARE_PAD(0xf3c, 0xf40);
	struct agx_g17_descriptor_tail tail;
	struct agx_g17_descriptor_outputs outputs;
	AGX_DECLARE_PAD(0xfc3, 0xfc5);
	u8 unk_fc5;
	AGX_DECLARE_PAD(0xfc6, 0xfcb);
	__le64 status;
	u8 unk_fd3;
	AGX_DECLARE_PAD(0xfd4, 0x1000);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_compute_descriptor, 0x1000);
AGX_ASSERT_OFFSETS(struct agx_g17_compute_descriptor, positions, 0x018, main, 0x040, second, 0x760,
		   save_area_gpu, 0xed8, control, 0xf08);
AGX_ASSERT_OFFSETS(struct agx_g17_compute_descriptor, params, 0xf1c, tail, 0xf40, outputs, 0xf7c,
		   unk_fc5, 0xfc5, status, 0xfcb);

/* One for each compute lane, in the client. What the four areas hold is unknown. */
struct agx_g17_operand_state {
	u8 large[2][0x9400];
	u8 small[2][0x800];
	AGX_DECLARE_PAD(0x13800, 0x14000);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_operand_state, 0x14000);

/* How far into a large area its second register points. */
#define AGX_G17_OPERAND_STATE_SPLIT	0x9000

enum agx_g17_bank {
	AGX_G17_RENDER_BANK,
	AGX_G17_COMPUTE_BANK,
	AGX_G17_BANKS
};

#define AGX_G17_OPERAND_BUFFER_SIZE	SZ_1M
#define AGX_G17_OPERAND_BUFFER_PAGES	(AGX_G17_OPERAND_BUFFER_SIZE / AGX_POOL_PAGE_SIZE)

/* At the start of a page that is otherwise zero. The names of the counts are guesses. */
struct agx_g17_operand_descriptor {
	__le64 id;
	__le32 bank;
	AGX_DECLARE_PAD(0x0c, 0x10);
	__le32 unk_10;
	__le64 page_list_gpu;
	__le32 capacity;
	struct agx_g17_operand_cursors {
		__le32 unk_20;
		__le32 write_index;
		__le32 unk_28;
		__le32 pages;
	} __packed cursors;
	__le64 table_gpu;
	AGX_DECLARE_PAD(0x38, 0x40);
	__le32 unk_40;
	AGX_DECLARE_PAD(0x44, 0x48);
	__le32 table_words;
	__le64 counter;		/* address of the 32-bit count of jobs submitted with it */
	AGX_DECLARE_PAD(0x54, 0x5c);
	__le32 unk_5c;
	__le32 unk_60;
	AGX_DECLARE_PAD(0x64, 0x70);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_operand_descriptor, 0x70);
AGX_ASSERT_OFFSETS(struct agx_g17_operand_descriptor, page_list_gpu, 0x14, cursors, 0x20,
		   table_gpu, 0x30, counter, 0x4c, unk_60, 0x60);

/* What that counter holds before its first job. */
#define AGX_G17_OPERAND_COUNTER_START	1

#define AGX_G17_BANK_PAGE_LIST_SHIFT	7

/* Written before the firmware starts and never again. The names are guesses. */
struct agx_g17_bank_entry {
	__le32 page_list;
	__le32 unk_04;
	AGX_DECLARE_PAD(0x08, 0x0c);
	__le32 pages_twice;
	__le32 pages;
	AGX_DECLARE_PAD(0x14, 0x20);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_bank_entry, 0x20);
AGX_ASSERT_OFFSETS(struct agx_g17_bank_entry, pages_twice, 0x0c, pages, 0x10);

#endif
