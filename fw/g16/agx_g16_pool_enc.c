// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 operand pool encoders
 *
 * A client's pool is filled in advance, so it needs no control record: the firmware
 * takes it up from the first work that names it.
 */

#include <linux/array_size.h>

#include "fw/agx_object_enc.h"
#include "fw/g16/agx_g16_pool_enc.h"

static struct agx_pool_blocks pool_blocks(const struct agx_g16_pool_args *pool)
{
	return (struct agx_pool_blocks) {
		.first_gpu = pool->first_block_gpu,
		.size = AGX_G16_POOL_BLOCK_SIZE,
		.count = pool->blocks,
	};
}

void agx_g16_pool_desc_encode(struct agx_g16_pool_desc *desc, const struct agx_g16_pool_args *pool)
{
	u32 pages = pool->blocks * AGX_G16_POOL_BLOCK_PAGES;
	u32 table_words = pool->blocks * sizeof(struct agx_abi_pool_block) / sizeof(__le64);

	*desc = (struct agx_g16_pool_desc) {
		.id = cpu_to_le64(pool->slot),
		.slot = cpu_to_le32(pool->slot),
		.directory_gpu = cpu_to_le64(pool->directory_gpu),
		.capacity = cpu_to_le32(pool->capacity),
		.write_index = cpu_to_le32(pages),
		.pages = cpu_to_le32(pages),
		.block_table_gpu = cpu_to_le64(pool->block_table_gpu),
		.table_words = cpu_to_le32(pool->block_table_gpu ? table_words : 0),
		.use_count = cpu_to_le64(pool->use_count),
	};
}

void agx_g16_pool_directory_encode(__le64 *directory, const struct agx_g16_pool_args *pool)
{
	agx_pool_directory_encode(directory, pool->capacity, pool_blocks(pool));
}

void agx_g16_pool_table_encode(struct agx_g16_pool_table *table,
			       const struct agx_g16_pool_args *pool)
{
	agx_pool_table_encode(table->blocks, ARRAY_SIZE(table->blocks), pool_blocks(pool));
}
