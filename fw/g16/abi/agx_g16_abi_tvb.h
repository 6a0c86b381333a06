/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_ABI_TVB_H
#define AGX_G16_ABI_TVB_H

#include "fw/abi/agx_abi_tvb.h"
#include "fw/g16/abi/agx_g16_abi_queue.h"

#define AGX_G16_TVB_INITIAL_BLOCKS	11
#define AGX_G16_TVB_ORDINARY_BLOCKS	2193
#define AGX_G16_TVB_MAX_BLOCKS		6579

#define AGX_G16_TVB_SCENES		80
#define AGX_G16_SCENE_WORD_SIZE		4
#define AGX_G16_SCENE_DATA_SIZE		0x30

/*
 * The firmware caches all of this but the page of the counter. The page list is
 * also mapped in the client's address space, writable by the GPU.
 */
struct agx_g16_tvb_memory {
	struct agx_abi_tvb_manager manager;
	AGX_DECLARE_PAD(0x00100, 0x04000);
	struct agx_abi_tvb_scene scenes[AGX_G16_TVB_SCENES];
	AGX_DECLARE_PAD(0x06800, 0x08000);
	struct agx_abi_tvb_control control;
	AGX_DECLARE_PAD(0x08080, 0x0c000);
	__le32 scene_words[AGX_G16_TVB_SCENES];
	AGX_DECLARE_PAD(0x0c140, 0x10000);
	__le32 counter;			/* renders submitted; the host adds 1 before each */
	AGX_DECLARE_PAD(0x10004, 0x14000);
	__le64 block_list[0x2000];	/* each block's first page */
	__le32 page_list[0x7000];	/* the hardware's free list; the firmware extends it */
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_tvb_memory, 0x40000);
AGX_ASSERT_OFFSETS(struct agx_g16_tvb_memory, scenes, 0x04000, control, 0x08000,
		   scene_words, 0x0c000);
AGX_ASSERT_OFFSETS(struct agx_g16_tvb_memory, counter, 0x10000, block_list, 0x14000,
		   page_list, 0x24000);

/* Goes on the vertex lane, directly before a TVB's first render. */
struct agx_g16_tvb_init_item {
	__le32 type;
	__le32 context_slot;
	__le32 tvb_slot;
	AGX_DECLARE_PAD(0x0c, 0x10);
	__le32 block_count;
	__le64 manager;
	__le32 stamp_value;	/* of the work that follows */
	AGX_DECLARE_PAD(0x20, 0x40);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_tvb_init_item, 0x40);
AGX_ASSERT_OFFSETS(struct agx_g16_tvb_init_item, context_slot, 0x04, tvb_slot, 0x08,
		   block_count, 0x10, manager, 0x14, stamp_value, 0x1c);

#endif
