/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_TVB_ENC_H
#define AGX_G16_TVB_ENC_H

#include "fw/g16/abi/agx_g16_abi_tvb.h"

/**
 * struct agx_g16_tvb_addresses - Where a TVB's objects are in the client's render window
 * @scene_words: one zeroed page
 * @first_block: the initial blocks, %AGX_TVB_BLOCK_STRIDE apart
 * @scene_data: one zeroed page
 * @unknown_area: named by the manager; reserved, but never mapped
 * @page_list: the same pages as &agx_g16_tvb_memory.page_list
 */
struct agx_g16_tvb_addresses {
	u64 scene_words;
	u64 first_block;
	u64 scene_data;
	u64 unknown_area;
	u64 page_list;
};

/* The only placement that is known to work. */
extern const struct agx_g16_tvb_addresses agx_g16_tvb_proven_addresses;

/**
 * struct agx_g16_tvb_args - A TVB
 * @va: firmware address of its &struct agx_g16_tvb_memory
 * @slot: its index in the device-wide table
 * @initial_blocks: the number of blocks that it is built with; growth does not change it
 * @gpu: its client addresses
 */
struct agx_g16_tvb_args {
	u64 va;
	u32 slot;
	u32 initial_blocks;
	const struct agx_g16_tvb_addresses *gpu;
};

static inline u64 agx_g16_scene_word_gpu(const struct agx_g16_tvb_args *tvb, u32 scene)
{
	return tvb->gpu->scene_words + scene * AGX_G16_SCENE_WORD_SIZE;
}

static inline u64 agx_g16_scene_data_offset(const struct agx_g16_tvb_args *tvb, u32 scene)
{
	return agx_window_offset(tvb->gpu->scene_data + scene * AGX_G16_SCENE_DATA_SIZE);
}

/**
 * agx_g16_tvb_encode() - Initialise all of a TVB's firmware memory
 * @memory: the memory, which is zeroed first; the render counter is left at 0
 * @tvb: the TVB
 */
void agx_g16_tvb_encode(struct agx_g16_tvb_memory *memory, const struct agx_g16_tvb_args *tvb);

/* Writes the TVB's whole entry of the device-wide table. */
void agx_g16_tvb_slot_encode(struct agx_abi_tvb_slot *entry, const struct agx_g16_tvb_args *tvb);

/* @stamp_value is that of the vertex work that follows the item. */
void agx_g16_tvb_init_item_encode(struct agx_g16_tvb_init_item *item,
				  const struct agx_g16_tvb_args *tvb, u32 context_slot,
				  u32 stamp_value);

/**
 * agx_g16_tvb_append_blocks() - List new blocks, as the first step of growth
 * @memory: the TVB's firmware memory
 * @index: the number of blocks listed so far
 * @count: blocks to add; @index + @count must not exceed %AGX_G16_TVB_MAX_BLOCKS
 * @first_block_gpu: client address; the others follow at %AGX_TVB_BLOCK_STRIDE
 */
void agx_g16_tvb_append_blocks(struct agx_g16_tvb_memory *memory, u32 index, u32 count,
			       u64 first_block_gpu);

/**
 * agx_g16_tvb_set_block_count() - Offer the listed blocks, as the second step of growth
 * @memory: the TVB's firmware memory
 * @count: the new total
 *
 * The caller puts a write barrier before this, and another before the reply.
 */
void agx_g16_tvb_set_block_count(struct agx_g16_tvb_memory *memory, u32 count);

#endif
