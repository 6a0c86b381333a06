// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The contents of the start-up memory
 *
 * Besides the init data, the firmware is given a pool of shader memory that no job
 * will name, and a queue that runs a barrier which is already satisfied. Nobody
 * knows which of this is needed; it is the start-up that is proven on hardware.
 *
 * This file puts each object at its address. It is pure, like the encoders.
 */

#include <asm/byteorder.h>

#include "fw/g16/agx_g16_image.h"
#include "fw/g16/agx_g16_pool_enc.h"
#include "fw/g16/agx_g16_queue_enc.h"

#define OPENING_POOL_ID		1
#define BOOT_QUEUE_UUID		1
#define BOOT_EVENT_SLOT		1

static void *image_at(const struct agx_g16_image *image, u64 va)
{
	return image->at(image->memory, va);
}

/* The pool starts empty, and gets its blocks from a control record. Its block table stays zero. */
static void encode_opening_pool(const struct agx_g16_image *image)
{
	struct agx_g16_pool_desc *desc = image_at(image, AGX_G16_VA_OPENING_POOL);
	const struct agx_g16_pool_args pool = {
		.blocks = AGX_G16_OPENING_BLOCKS,
		.capacity = AGX_G16_OPENING_DIRECTORY_SIZE / sizeof(u64),
		.first_block_gpu = AGX_G16_GPU_OPENING_BLOCKS,
	};

	desc->id = cpu_to_le64(OPENING_POOL_ID);
	desc->directory_gpu = cpu_to_le64(AGX_G16_GPU_OPENING_DIRECTORY);
	desc->capacity = cpu_to_le32(pool.capacity);
	desc->empty = cpu_to_le32(1);
	desc->block_table_gpu = cpu_to_le64(AGX_G16_GPU_OPENING_TABLE);
	desc->use_count = cpu_to_le64(AGX_G16_VA_OPENING_USE_COUNT);

	agx_g16_pool_directory_encode(image_at(image, AGX_G16_GPU_OPENING_DIRECTORY), &pool);
}

static void encode_boot_barrier(struct agx_g16_boot_barrier *barrier)
{
	barrier->type = cpu_to_le32(AGX_G16_ITEM_BARRIER);
	barrier->wait_stamp = cpu_to_le64(AGX_G16_VA_BOOT_STAMP);
	barrier->own_value = cpu_to_le32(1);
	barrier->uuid = cpu_to_le32(BOOT_QUEUE_UUID);
}

static void encode_boot_queue(const struct agx_g16_image *image)
{
	const struct agx_g16_queue_info_args queue = {
		.pointers = AGX_G16_VA_BOOT_POINTERS,
		.ring = AGX_G16_VA_BOOT_RING,
		.job_list = AGX_G16_VA_BOOT_JOB_LIST,
		.scheduler_area = AGX_G16_VA_BOOT_QUEUE + sizeof(struct agx_g16_queue_info),
		.context = AGX_G16_VA_BOOT_CONTEXT,
		.uuid = BOOT_QUEUE_UUID,
	};
	__le64 *ring = image_at(image, queue.ring);

	agx_g16_queue_info_encode(image_at(image, AGX_G16_VA_BOOT_QUEUE), &queue);
	agx_g16_queue_pointers_encode(image_at(image, queue.pointers), AGX_G16_LANE_ENTRIES,
				      AGX_G16_BOOT_ITEMS);
	agx_job_list_encode(image_at(image, queue.job_list), queue.job_list);
	agx_sched_context_encode(image_at(image, queue.context));

	encode_boot_barrier(image_at(image, AGX_G16_VA_BOOT_BARRIER));
	for (unsigned int i = 0; i < AGX_G16_BOOT_ITEMS; i++)
		ring[i] = cpu_to_le64(AGX_G16_VA_BOOT_BARRIER);
}

/* Writes everything that is in place before the firmware runs. */
void agx_g16_image_encode(const struct agx_g16_image *image, const struct agx_g16_inputs *in)
{
	union agx_abi_control_record *first_record = image_at(image, AGX_G16_VA_CONTROL_RING);
	__le32 *resume_flag = image_at(image, AGX_G16_VA_RESUME_FLAG);

	agx_g16_encode_root(image_at(image, AGX_G16_VA_ROOT));
	agx_g16_encode_region_c(image_at(image, AGX_G16_VA_REGION_C), in);
	agx_g16_encode_bundle(image_at(image, AGX_G16_VA_BUNDLE), in);
	agx_g16_encode_extent(image_at(image, AGX_G16_VA_EXTENT), in);
	agx_g16_encode_resume_page(image_at(image, AGX_G16_VA_RESUME_PAGE));
	*resume_flag = cpu_to_le32(1);

	/* The firmware consumes this one with the init message, without a doorbell. */
	first_record->opcode = cpu_to_le32(AGX_CONTROL_OPEN);
	encode_opening_pool(image);
	encode_boot_queue(image);
}

/* The second and third control records. */
void agx_g16_encode_opening_records(union agx_abi_control_record records[2])
{
	struct agx_abi_control_pool_add *add = &records[1].pool_add;

	records[0].opcode = cpu_to_le32(AGX_CONTROL_OPEN);

	add->opcode = cpu_to_le32(AGX_CONTROL_POOL_ADD);
	add->owner = cpu_to_le32(AGX_G16_OPENING_CONTEXT);
	add->unk_08 = cpu_to_le32(0x3f);
	add->pool = cpu_to_le64(AGX_G16_VA_OPENING_POOL);
	add->block_table[0] = cpu_to_le64(AGX_G16_GPU_OPENING_TABLE);
	add->block_table[1] = add->block_table[0];
	add->table_words = cpu_to_le32(AGX_G16_OPENING_TABLE_WORDS);
	add->unk_34 = cpu_to_le32(1);
}

/* Announces the boot queue's items. */
void agx_g16_encode_boot_slot(struct agx_abi_channel_slot *slot)
{
	const struct agx_channel_slot_args args = {
		.tag = 1,
		.queue_info = AGX_G16_VA_BOOT_QUEUE,
		.engine = AGX_ENGINE_FRAGMENT,
		.head = AGX_G16_BOOT_ITEMS,
		.event_slot = BOOT_EVENT_SLOT,
		.first = true,
	};

	agx_channel_slot_encode(slot, &args);
}
