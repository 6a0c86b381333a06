/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_ABI_POOL_H
#define AGX_G16_ABI_POOL_H

/**
 * DOC: M4 private-memory pools
 *
 * The hardware takes shaders' private memory (spills and stacks) from a ring of
 * free 4 KiB pages, the pool's directory. Every work names a pool. After its
 * first use the descriptor and directory belong to the firmware and the GPU.
 */

#include "fw/abi/agx_abi_pool.h"

#define AGX_G16_POOL_BLOCK_SIZE		SZ_2M
#define AGX_G16_POOL_BLOCK_PAGES	(AGX_G16_POOL_BLOCK_SIZE / AGX_POOL_PAGE_SIZE)
#define AGX_G16_POOL_BLOCK_STRIDE	(AGX_G16_POOL_BLOCK_SIZE + AGX_POOL_BLOCK_GAP)

#define AGX_G16_COMPUTE_POOL_BLOCKS	16
#define AGX_G16_COMPUTE_POOL_CAPACITY	0x3000
#define AGX_G16_RENDER_POOL_BLOCKS	24
#define AGX_G16_RENDER_POOL_CAPACITY	0x6000

struct agx_g16_pool_desc {
	__le64 id;
	__le32 slot;		/* pools that are in use together must have different ones */
	AGX_DECLARE_PAD(0x0c, 0x14);
	__le64 directory_gpu;
	__le32 capacity;
	AGX_DECLARE_PAD(0x20, 0x24);
	__le32 write_index;
	__le32 empty;		/* a guess: set only in the pool of the start-up */
	__le32 pages;
	__le64 block_table_gpu;
	AGX_DECLARE_PAD(0x38, 0x48);
	__le32 table_words;	/* used length of the block table, in 64-bit words */
	__le64 use_count;	/* address of the 32-bit total of works submitted */
	AGX_DECLARE_PAD(0x54, 0x100);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_pool_desc, 0x100);
AGX_ASSERT_OFFSETS(struct agx_g16_pool_desc, slot, 0x08, directory_gpu, 0x14, capacity, 0x1c,
		   write_index, 0x24, empty, 0x28);
AGX_ASSERT_OFFSETS(struct agx_g16_pool_desc, pages, 0x2c, block_table_gpu, 0x30,
		   table_words, 0x48, use_count, 0x4c);

struct agx_g16_pool_table {
	struct agx_abi_pool_block blocks[0x400];
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_pool_table, 0x10000);

#endif
