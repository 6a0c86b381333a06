/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_POOL_ENC_H
#define AGX_G16_POOL_ENC_H

#include "fw/g16/abi/agx_g16_abi_pool.h"

/**
 * struct agx_g16_pool_args - A private-memory pool
 * @slot: its hardware slot
 * @blocks: the number of its blocks
 * @capacity: entries in its directory; more than it has pages
 * @first_block_gpu: client address; the others follow at %AGX_G16_POOL_BLOCK_STRIDE
 * @directory_gpu: client address of the directory
 * @block_table_gpu: client address of a render pool's block table; 0 in a compute pool
 * @use_count: firmware address of the uncached count of works submitted
 */
struct agx_g16_pool_args {
	u32 slot;
	u32 blocks;
	u32 capacity;
	u64 first_block_gpu;
	u64 directory_gpu;
	u64 block_table_gpu;
	u64 use_count;
};

/* Each writes its whole object. The directory has @pool->capacity entries. */
void agx_g16_pool_desc_encode(struct agx_g16_pool_desc *desc, const struct agx_g16_pool_args *pool);
void agx_g16_pool_directory_encode(__le64 *directory, const struct agx_g16_pool_args *pool);
void agx_g16_pool_table_encode(struct agx_g16_pool_table *table,
			       const struct agx_g16_pool_args *pool);

#endif
