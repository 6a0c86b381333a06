/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_OBJECT_ENC_H
#define AGX_OBJECT_ENC_H

/* Encoders of the objects that are the same in every firmware. Each writes its whole object. */

#include <asm/byteorder.h>
#include <asm/rwonce.h>

#include "fw/abi/agx_abi_control.h"
#include "fw/abi/agx_abi_event.h"
#include "fw/abi/agx_abi_init.h"
#include "fw/abi/agx_abi_pool.h"
#include "fw/abi/agx_abi_tvb.h"

/**
 * struct agx_channel_slot_args - An announcement of a queue's new items
 * @tag: on the M4, the device's count of commands of this kind, up to the last one announced
 * @queue_info: firmware address of the queue's header
 * @engine: the queue's engine
 * @head: the queue's write index after the items, already wrapped
 * @event_slot: the queue's event slot
 * @first: nothing has been announced since the queue was initialised
 */
struct agx_channel_slot_args {
	u64 tag;
	u64 queue_info;
	u32 engine;
	u16 head;
	u8 event_slot;
	bool first;
};

/**
 * struct agx_tvb_manager_args - A new TVB; addresses are the firmware's unless named _gpu
 * @slot: its index in the device-wide table
 * @blocks: the number of blocks that it starts with
 * @ordinary_blocks: a lower limit than @max_blocks, of unknown effect
 * @max_blocks: the most that it can have
 * @page_list: the hardware's free list
 * @page_list_gpu: the same pages in the client
 * @page_list_size: their size
 * @block_list: the list to which the host appends blocks
 * @control: its &struct agx_abi_tvb_control
 * @counter: the count of its renders
 * @unknown_gpu: an area in the render window, of unknown use
 */
struct agx_tvb_manager_args {
	u32 slot;
	u32 blocks;
	u32 ordinary_blocks;
	u32 max_blocks;
	u64 page_list;
	u64 page_list_gpu;
	u32 page_list_size;
	u64 block_list;
	u64 control;
	u64 counter;
	u64 unknown_gpu;
};

/**
 * struct agx_pool_blocks - The memory of a pool of shaders' private memory
 * @first_gpu: client address; the others follow, with %AGX_POOL_BLOCK_GAP between them
 * @size: of each
 * @count: how many there are
 */
struct agx_pool_blocks {
	u64 first_gpu;
	u32 size;
	u32 count;
};

static inline u64 agx_pool_block_gpu(struct agx_pool_blocks blocks, u32 index)
{
	return blocks.first_gpu + (u64)index * (blocks.size + AGX_POOL_BLOCK_GAP);
}

/* How the lists of a TVB name the page, or the block, at @gpu_va. */
static inline u32 agx_tvb_page_number(u64 gpu_va)
{
	return agx_window_offset(gpu_va) / AGX_TVB_PAGE_SIZE;
}

/* Offers the blocks that are listed. The firmware may be reading the counts meanwhile. */
static inline void agx_tvb_set_block_count(struct agx_abi_tvb_control *control, u32 count)
{
	WRITE_ONCE(control->total, cpu_to_le32(count));
	WRITE_ONCE(control->write_index, cpu_to_le32(count));
}

extern const struct agx_abi_queue_profile agx_queue_profiles[AGX_PRIORITIES];

void agx_table_format_encode(struct agx_abi_table_format *format);

void agx_job_list_encode(struct agx_abi_job_list *list, u64 va);
void agx_sched_context_encode(struct agx_abi_sched_context *context);
void agx_channel_slot_encode(struct agx_abi_channel_slot *slot,
			     const struct agx_channel_slot_args *args);

void agx_tvb_manager_encode(struct agx_abi_tvb_manager *manager,
			    const struct agx_tvb_manager_args *args);
void agx_tvb_slot_encode(struct agx_abi_tvb_slot *entry, u64 page_list_gpu, u32 blocks);

/* Both write @capacity entries, of which those after the pool's last are zero. */
void agx_pool_directory_encode(__le64 *directory, u32 capacity, struct agx_pool_blocks blocks);
void agx_pool_table_encode(struct agx_abi_pool_block *table, u32 capacity,
			   struct agx_pool_blocks blocks);

/* A record that is zero but for its opcode. */
void agx_control_record_encode(union agx_abi_control_record *record,
			       enum agx_abi_control_opcode opcode);

/**
 * agx_destroy_context_encode() - Make the firmware forget an idle queue
 * @record: the record, which is written whole
 * @context: the queue's scheduler context, as the firmware has left it
 * @context_va: its firmware address
 */
void agx_destroy_context_encode(union agx_abi_control_record *record,
				const struct agx_abi_sched_context *context, u64 context_va);

/**
 * agx_tvb_grow_reply_encode() - Answer a request for more TVB blocks
 * @record: the record, which is written whole
 * @request: the event, whose slots and counter are echoed unchecked
 * @granted: blocks have been added
 */
void agx_tvb_grow_reply_encode(union agx_abi_control_record *record,
			       const struct agx_abi_event_tvb_grow *request, bool granted);

/**
 * agx_tvb_limit_reply_encode() - Let a render that does not fit its TVB complete
 * @record: the record, which is written whole
 * @queue_info: firmware address of the header of the render's fragment queue
 * @stamp_value: stamp value of its fragment work
 */
void agx_tvb_limit_reply_encode(union agx_abi_control_record *record, u64 queue_info,
				u32 stamp_value);

#endif
