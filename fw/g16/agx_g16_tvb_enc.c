// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 TVB encoders
 *
 * The host writes the manager, the scenes and the page list once. Growth touches only
 * the block list and its count, and the firmware then extends the page list itself.
 */

#include <linux/string.h>

#include "fw/agx_object_enc.h"
#include "fw/g16/agx_g16_tvb_enc.h"

#define TVB_VA(tvb, member) ((tvb)->va + offsetof(struct agx_g16_tvb_memory, member))

const struct agx_g16_tvb_addresses agx_g16_tvb_proven_addresses = {
	.scene_words = AGX_RENDER_WINDOW + 0x080000,
	.first_block = AGX_RENDER_WINDOW + 0x088000,
	.scene_data = AGX_RENDER_WINDOW + 0x240000,
	.unknown_area = AGX_RENDER_WINDOW + 0x248000,
	.page_list = AGX_RENDER_WINDOW + 0x258000,
};

static u32 tvb_initial_pages(const struct agx_g16_tvb_args *tvb)
{
	return tvb->initial_blocks * AGX_TVB_BLOCK_PAGES;
}

/* The number of the first page of a block in a run that starts at @first_block_gpu. */
static u32 tvb_block_page(u64 first_block_gpu, u32 block)
{
	return agx_tvb_page_number(first_block_gpu + (u64)block * AGX_TVB_BLOCK_STRIDE);
}

static void tvb_manager_encode(struct agx_abi_tvb_manager *manager,
			       const struct agx_g16_tvb_args *tvb)
{
	const struct agx_tvb_manager_args args = {
		.slot = tvb->slot,
		.blocks = tvb->initial_blocks,
		.ordinary_blocks = AGX_G16_TVB_ORDINARY_BLOCKS,
		.max_blocks = AGX_G16_TVB_MAX_BLOCKS,
		.page_list = TVB_VA(tvb, page_list),
		.page_list_gpu = tvb->gpu->page_list,
		.page_list_size = sizeof_field(struct agx_g16_tvb_memory, page_list),
		.block_list = TVB_VA(tvb, block_list),
		.control = TVB_VA(tvb, control),
		.counter = TVB_VA(tvb, counter),
		.unknown_gpu = tvb->gpu->unknown_area,
	};

	agx_tvb_manager_encode(manager, &args);
}

static void tvb_scene_encode(struct agx_abi_tvb_scene *scene, const struct agx_g16_tvb_args *tvb,
			     u32 index)
{
	*scene = (struct agx_abi_tvb_scene) {
		.word_gpu = cpu_to_le64(agx_g16_scene_word_gpu(tvb, index)),
		.word = cpu_to_le64(TVB_VA(tvb, scene_words) + index * AGX_G16_SCENE_WORD_SIZE),
		.data_offset = cpu_to_le64(agx_g16_scene_data_offset(tvb, index)),
		.stats = cpu_to_le64(TVB_VA(tvb, control.stats)),
		.unk_4c = cpu_to_le32(1),
	};
}

void agx_g16_tvb_append_blocks(struct agx_g16_tvb_memory *memory, u32 index, u32 count,
			       u64 first_block_gpu)
{
	for (u32 i = 0; i < count; i++)
		memory->block_list[index + i] = cpu_to_le64(tvb_block_page(first_block_gpu, i));
}

void agx_g16_tvb_set_block_count(struct agx_g16_tvb_memory *memory, u32 count)
{
	agx_tvb_set_block_count(&memory->control, count);
}

void agx_g16_tvb_encode(struct agx_g16_tvb_memory *memory, const struct agx_g16_tvb_args *tvb)
{
	memset(memory, 0, sizeof(*memory));
	tvb_manager_encode(&memory->manager, tvb);

	for (u32 i = 0; i < AGX_G16_TVB_SCENES; i++)
		tvb_scene_encode(&memory->scenes[i], tvb, i);

	for (u32 i = 0; i < tvb_initial_pages(tvb); i++) {
		u32 first = tvb_block_page(tvb->gpu->first_block, i / AGX_TVB_BLOCK_PAGES);

		memory->page_list[i] = cpu_to_le32(first + i % AGX_TVB_BLOCK_PAGES);
	}

	agx_g16_tvb_append_blocks(memory, 0, tvb->initial_blocks, tvb->gpu->first_block);
	agx_g16_tvb_set_block_count(memory, tvb->initial_blocks);
	memory->control.stats.reset = cpu_to_le32(1);
}

void agx_g16_tvb_slot_encode(struct agx_abi_tvb_slot *entry, const struct agx_g16_tvb_args *tvb)
{
	agx_tvb_slot_encode(entry, tvb->gpu->page_list, tvb->initial_blocks);
}

void agx_g16_tvb_init_item_encode(struct agx_g16_tvb_init_item *item,
				  const struct agx_g16_tvb_args *tvb, u32 context_slot,
				  u32 stamp_value)
{
	*item = (struct agx_g16_tvb_init_item) {
		.type = cpu_to_le32(AGX_G16_ITEM_TVB_INIT),
		.context_slot = cpu_to_le32(context_slot),
		.tvb_slot = cpu_to_le32(tvb->slot),
		.block_count = cpu_to_le32(tvb->initial_blocks),
		.manager = cpu_to_le64(TVB_VA(tvb, manager)),
		.stamp_value = cpu_to_le32(stamp_value),
	};
}
