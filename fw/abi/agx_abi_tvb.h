/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_ABI_TVB_H
#define AGX_ABI_TVB_H

/**
 * DOC: The tiled vertex buffer
 *
 * The heap in which the vertex engine leaves primitives for the fragment
 * engine. It grows in blocks of four pages, which are numbered from the start
 * of the render window. Each render in flight holds one of its scenes.
 */

#include <linux/sizes.h>

#include "fw/agx_abi.h"

/* The vertex engine takes client addresses as 32-bit offsets into this window. */
#define AGX_RENDER_WINDOW	0x1000000000ULL
#define AGX_RENDER_WINDOW_SIZE	SZ_4G

#define AGX_TVB_PAGE_SIZE	SZ_32K
#define AGX_TVB_BLOCK_PAGES	4
#define AGX_TVB_BLOCK_SIZE	(AGX_TVB_BLOCK_PAGES * AGX_TVB_PAGE_SIZE)
#define AGX_TVB_BLOCK_STRIDE	(AGX_TVB_BLOCK_SIZE + AGX_TVB_PAGE_SIZE)

static inline u64 agx_window_offset(u64 gpu_va)
{
	return gpu_va - AGX_RENDER_WINDOW;
}

static inline bool agx_in_render_window(u64 gpu_va, u64 size)
{
	return size <= AGX_RENDER_WINDOW_SIZE &&
	       agx_window_offset(gpu_va) <= AGX_RENDER_WINDOW_SIZE - size;
}

/* The firmware updates the counts when the TVB grows. */
struct agx_abi_tvb_manager {
	__le32 unk_00;		/* on the A18 Pro, the number of earlier renders */
	AGX_DECLARE_PAD(0x04, 0x0c);
	__le32 slot;
	AGX_DECLARE_PAD(0x10, 0x20);
	__le64 page_list;
	__le64 page_list_gpu;
	__le32 page_list_size;
	__le32 page_count;
	__le32 max_blocks;
	__le32 block_count;
	AGX_DECLARE_PAD(0x40, 0x44);
	__le64 block_list;
	__le64 control;
	__le32 last_page;
	__le32 block_size;
	AGX_DECLARE_PAD(0x5c, 0x64);
	__le64 counter;
	AGX_DECLARE_PAD(0x6c, 0x7c);
	__le32 max_pages;
	__le32 max_ordinary_pages;
	__le32 unk_84;
	AGX_DECLARE_PAD(0x88, 0x100);
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_tvb_manager, 0x100);
AGX_ASSERT_OFFSETS(struct agx_abi_tvb_manager, slot, 0x0c, page_list, 0x20, page_list_gpu, 0x28,
		   page_list_size, 0x30, page_count, 0x34);
AGX_ASSERT_OFFSETS(struct agx_abi_tvb_manager, max_blocks, 0x38, block_count, 0x3c,
		   block_list, 0x44, control, 0x4c, last_page, 0x54);
AGX_ASSERT_OFFSETS(struct agx_abi_tvb_manager, block_size, 0x58, counter, 0x64, max_pages, 0x7c,
		   max_ordinary_pages, 0x80, unk_84, 0x84);

/* The meaning of the statistics is a guess, from the M1. */
struct agx_abi_tvb_control {
	__le32 total;		/* blocks that the host has supplied */
	__le32 write_index;	/* always the same */
	AGX_DECLARE_PAD(0x08, 0x40);
	struct {
		__le32 peak_pages;
		AGX_DECLARE_PAD(0x44, 0x48);
		__le32 overflows;
		AGX_DECLARE_PAD(0x4c, 0x60);
		__le32 reset;
		AGX_DECLARE_PAD(0x64, 0x80);
	} __packed stats;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_tvb_control, 0x80);
AGX_ASSERT_OFFSETS(struct agx_abi_tvb_control, write_index, 0x04, stats, 0x40,
		   stats.overflows, 0x48, stats.reset, 0x60);

/* The M4 does not invalidate its cache before it reads a scene. */
struct agx_abi_tvb_scene {
	__le64 word_gpu;
	__le64 word;
	AGX_DECLARE_PAD(0x10, 0x28);
	__le64 data_offset;	/* in the render window */
	AGX_DECLARE_PAD(0x30, 0x40);
	__le64 stats;
	AGX_DECLARE_PAD(0x48, 0x4c);
	__le32 unk_4c;
	AGX_DECLARE_PAD(0x50, 0x54);
	__le32 partial_renders;	/* a guess, from the M1 */
	AGX_DECLARE_PAD(0x58, 0x80);
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_tvb_scene, 0x80);
AGX_ASSERT_OFFSETS(struct agx_abi_tvb_scene, word, 0x08, data_offset, 0x28, stats, 0x40,
		   unk_4c, 0x4c, partial_renders, 0x54);

#define AGX_TVB_PAGE_LIST_SHIFT	4

/* One entry of the device-wide table of TVBs. Zeroing it ends the binding. */
struct agx_abi_tvb_slot {
	__le32 page_list;	/* offset in the render window, shifted */
	__le32 page_count;	/* not updated on growth */
	__le32 fw_cursors[2];
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_tvb_slot, 0x10);
AGX_ASSERT_OFFSETS(struct agx_abi_tvb_slot, page_count, 0x04, fw_cursors, 0x08);

#endif
