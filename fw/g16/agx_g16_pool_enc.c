// SPDX-License-Identifier: GPL-2.0-only

#include <linux/bitfield.h>
#include <linux/string.h>

#include "fw/g16/agx_g16_pool_enc.h"

static u64 pool_block_gpu(const struct agx_g16_pool_args *pool, u32 block)
{
	return pool->first_block_gpu + (u64)block * AGX_G16_POOL_BLOCK_STRIDE;
}

void agx_g16_pool_desc_encode(struct agx_g16_pool_desc *desc, const struct agx_g16_pool_args *pool)
{
	u32 pages = pool->blocks * AGX_G16_POOL_BLOCK_PAGES;
	u32 table_words = pool->blocks * sizeof(struct agx_g16_pool_block) / sizeof(__le64);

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
	__le64 *entry = directory;

	for (u32 block = 0; block < pool->blocks; block++) {
		u64 start = pool_block_gpu(pool, block);

		for (u32 page = 0; page < AGX_G16_POOL_BLOCK_PAGES; page++)
			*entry++ = cpu_to_le64(start + page * AGX_G16_POOL_PAGE_SIZE);
	}

	memset(entry, 0, (directory + pool->capacity - entry) * sizeof(*entry));
}

void agx_g16_pool_table_encode(struct agx_g16_pool_table *table,
			       const struct agx_g16_pool_args *pool)
{
	u64 page_count = FIELD_PREP(AGX_G16_POOL_BLOCK_PAGE_COUNT, AGX_G16_POOL_BLOCK_PAGES);

	memset(table, 0, sizeof(*table));
	for (u32 block = 0; block < pool->blocks; block++)
		table->blocks[block].extent = cpu_to_le64(pool_block_gpu(pool, block) | page_count);
}
