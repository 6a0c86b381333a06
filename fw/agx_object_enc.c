// SPDX-License-Identifier: GPL-2.0-only

#include <linux/array_size.h>
#include <linux/bitfield.h>
#include <linux/string.h>

#include "fw/agx_command.h"
#include "fw/agx_object_enc.h"
#include "mmu/agx_pgtable.h"

#define SCHED_CONTEXT_NO_INDEX	0xff

const struct agx_abi_queue_profile agx_queue_profiles[AGX_PRIORITIES] = {
	{
		.unk_08 = cpu_to_le64(0xffffffffffff0000),
		.unk_10 = cpu_to_le32(1),
		.unk_18 = cpu_to_le32(1),
	}, {
		.unk_00 = cpu_to_le32(1),
		.priority = cpu_to_le32(1),
		.unk_08 = cpu_to_le64(0xffffffff00000000),
	}, {
		.unk_00 = cpu_to_le32(2),
		.priority = cpu_to_le32(2),
		.unk_08 = cpu_to_le64(0xffff000000000000),
		.unk_18 = cpu_to_le32(2),
	}, {
		.unk_00 = cpu_to_le32(3),
		.priority = cpu_to_le32(3),
		.unk_18 = cpu_to_le32(3),
	},
};

static void encode_level(struct agx_abi_table_level *level, unsigned int shift, u64 entries)
{
	level->entry_size = sizeof(u64);
	level->unk_01 = AGX_PAGE_SHIFT;
	level->unk_02 = AGX_PAGE_SHIFT;
	level->index_shift = shift;
	level->entry_count = cpu_to_le16(entries);
	level->table_size = cpu_to_le16(AGX_PAGE_SIZE);
	level->valid_bit = cpu_to_le64(1);
	level->address_mask = cpu_to_le64(AGX_PTE_ADDRESS);
	level->index_mask = cpu_to_le64((entries - 1) << shift);
}

void agx_table_format_encode(struct agx_abi_table_format *format)
{
	format->page_size = cpu_to_le16(AGX_PAGE_SIZE);
	format->page_bits = AGX_PAGE_SHIFT;
	format->level_count = ARRAY_SIZE(format->levels);
	encode_level(&format->levels[0], AGX_ROOT_SHIFT, AGX_ROOT_ENTRIES);
	encode_level(&format->levels[1], AGX_MIDDLE_SHIFT, AGX_PAGE_SIZE / sizeof(u64));
	encode_level(&format->levels[2], AGX_PAGE_SHIFT, AGX_PAGE_SIZE / sizeof(u64));
}

void agx_job_list_encode(struct agx_abi_job_list *list, u64 va)
{
	*list = (struct agx_abi_job_list) { .last_link = cpu_to_le64(va) };
}

void agx_sched_context_encode(struct agx_abi_sched_context *context)
{
	*context = (struct agx_abi_sched_context) {
		.table_index = { SCHED_CONTEXT_NO_INDEX, SCHED_CONTEXT_NO_INDEX },
		.unk_05 = 1,
		.unk_26 = 2,
		.unk_33 = 0xff,
	};
}

void agx_channel_slot_encode(struct agx_abi_channel_slot *slot,
			     const struct agx_channel_slot_args *args)
{
	*slot = (struct agx_abi_channel_slot) {
		.tag = cpu_to_le64(args->tag),
		.queue_info = cpu_to_le64(args->queue_info),
		.engine = cpu_to_le32(args->engine),
		.head = cpu_to_le16(args->head),
		.event_slot = args->event_slot,
		.first = args->first,
	};
}

void agx_tvb_manager_encode(struct agx_abi_tvb_manager *manager,
			    const struct agx_tvb_manager_args *args)
{
	u32 pages = args->blocks * AGX_TVB_BLOCK_PAGES;

	*manager = (struct agx_abi_tvb_manager) {
		.slot = cpu_to_le32(args->slot),
		.page_list = cpu_to_le64(args->page_list),
		.page_list_gpu = cpu_to_le64(args->page_list_gpu),
		.page_list_size = cpu_to_le32(args->page_list_size),
		.page_count = cpu_to_le32(pages),
		.max_blocks = cpu_to_le32(args->max_blocks),
		.block_count = cpu_to_le32(args->blocks),
		.block_list = cpu_to_le64(args->block_list),
		.control = cpu_to_le64(args->control),
		.last_page = cpu_to_le32(pages - 1),
		.block_size = cpu_to_le32(AGX_TVB_BLOCK_SIZE),
		.counter = cpu_to_le64(args->counter),
		.max_pages = cpu_to_le32(args->max_blocks * AGX_TVB_BLOCK_PAGES),
		.max_ordinary_pages = cpu_to_le32(args->ordinary_blocks * AGX_TVB_BLOCK_PAGES),
		.unk_84 = cpu_to_le32(agx_window_offset(args->unknown_gpu)),
	};
}

void agx_tvb_slot_encode(struct agx_abi_tvb_slot *entry, u64 page_list_gpu, u32 blocks)
{
	u64 page_list = agx_window_offset(page_list_gpu);

	*entry = (struct agx_abi_tvb_slot) {
		.page_list = cpu_to_le32(page_list >> AGX_TVB_PAGE_LIST_SHIFT),
		.page_count = cpu_to_le32(blocks * AGX_TVB_BLOCK_PAGES),
	};
}

void agx_pool_directory_encode(__le64 *directory, u32 capacity, struct agx_pool_blocks blocks)
{
	__le64 *entry = directory;

	for (u32 block = 0; block < blocks.count; block++) {
		u64 start = agx_pool_block_gpu(blocks, block);

		for (u32 offset = 0; offset < blocks.size; offset += AGX_POOL_PAGE_SIZE)
			*entry++ = cpu_to_le64(start + offset);
	}

	memset(entry, 0, (directory + capacity - entry) * sizeof(*entry));
}

void agx_pool_table_encode(struct agx_abi_pool_block *table, u32 capacity,
			   struct agx_pool_blocks blocks)
{
	u64 page_count = FIELD_PREP(AGX_POOL_BLOCK_PAGE_COUNT, blocks.size / AGX_POOL_PAGE_SIZE);

	memset(table, 0, capacity * sizeof(*table));
	for (u32 block = 0; block < blocks.count; block++)
		table[block].extent = cpu_to_le64(agx_pool_block_gpu(blocks, block) | page_count);
}

void agx_control_record_encode(union agx_abi_control_record *record,
			       enum agx_abi_control_opcode opcode)
{
	memset(record, 0, sizeof(*record));
	record->opcode = cpu_to_le32(opcode);
}

void agx_destroy_context_encode(union agx_abi_control_record *record,
				const struct agx_abi_sched_context *context, u64 context_va)
{
	struct agx_abi_control_destroy *destroy = &record->destroy;

	agx_control_record_encode(record, AGX_CONTROL_DESTROY_CONTEXT);
	destroy->context_26 = context->unk_26;
	memcpy(destroy->table_index, context->table_index, sizeof(destroy->table_index));
	destroy->context_04 = context->unk_04;
	destroy->context = cpu_to_le64(context_va);
}

void agx_tvb_grow_reply_encode(union agx_abi_control_record *record,
			       const struct agx_abi_event_tvb_grow *request, bool granted)
{
	struct agx_abi_control_tvb_grow *reply = &record->tvb_grow;

	agx_control_record_encode(record, AGX_CONTROL_TVB_GROW_REPLY);
	reply->granted = cpu_to_le32(granted);
	reply->tvb_slot = request->tvb_slot;
	reply->context_slot = request->context_slot;
	reply->counter = request->counter;
}

void agx_tvb_limit_reply_encode(union agx_abi_control_record *record, u64 queue_info,
				u32 stamp_value)
{
	struct agx_abi_control_tvb_limit *reply = &record->tvb_limit;

	agx_control_record_encode(record, AGX_CONTROL_TVB_LIMIT_REPLY);
	reply->engine = cpu_to_le32(AGX_ENGINE_FRAGMENT);
	reply->queue_info = cpu_to_le64(queue_info);
	reply->stamp_value = cpu_to_le32(stamp_value);
}
