// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro operand pools
 *
 * Shaders take their private memory from a pool, at fixed addresses in their lane's
 * context. The hardware has one set of cursors for all renders and one for all compute
 * jobs, and the host must not reset them. So the render lanes share one pool, where a
 * shader can read and change what another client's keeps, and only one compute lane runs
 * at a time. A compute pool's buffers are zeroed for its next VM. Its lists and its state
 * may go with the cursors, and have to stay as they are.
 */

#include <linux/sched.h>

#include "fw/g17/agx_g17_compute_enc.h"
#include "fw/g17/agx_g17_memory.h"
#include "fw/g17/agx_g17_operands.h"
#include "mmu/agx_pgtable.h"

/* A compute pool has more than it lists. */
static u32 agx_g17_buffers_mapped(enum agx_g17_bank bank)
{
	return bank == AGX_G17_COMPUTE_BANK ? AGX_G17_COMPUTE_BUFFERS_MAPPED :
					      AGX_G17_RENDER_BUFFERS;
}

/* All but some small areas. */
u64 agx_g17_operands_size(enum agx_g17_bank bank)
{
	return AGX_G17_OPERAND_LIST_SIZE +
	       agx_g17_buffers_mapped(bank) * AGX_G17_OPERAND_BUFFER_SIZE;
}

static void agx_g17_operands_add_area(struct agx_g17_memory *pool, u64 va, u64 size)
{
	agx_g17_memory_add(pool, NULL, va, size, AGX_PROT_GPU_RW);
}

/* Fills an empty set, which is not mapped itself, but shared with whatever runs on it. */
void agx_g17_operands_add(struct agx_g17_memory *pool, enum agx_g17_bank bank)
{
	struct agx_pool_blocks buffers = agx_g17_operand_buffers(bank);

	agx_g17_operands_add_area(pool, AGX_G17_GPU_OPERAND_LIST, AGX_G17_OPERAND_LIST_SIZE);
	agx_g17_operands_add_area(pool, AGX_G17_GPU_OPERAND_TABLE, AGX_G17_OPERAND_TABLE_SIZE);
	for (u32 i = 0; i < agx_g17_buffers_mapped(bank); i++)
		agx_g17_operands_add_area(pool, agx_pool_block_gpu(buffers, i), buffers.size);

	if (bank == AGX_G17_COMPUTE_BANK) {
		agx_g17_operands_add_area(pool, AGX_G17_GPU_OPERAND_STATE,
					  sizeof(struct agx_g17_operand_state));
	} else {
		agx_g17_operands_add_area(pool, AGX_G17_GPU_RENDER_GAP_PAGE_0, AGX_PAGE_SIZE);
		agx_g17_operands_add_area(pool, AGX_G17_GPU_RENDER_GAP_PAGE_1, AGX_PAGE_SIZE);
	}
}

/* Writes its page list and its table of buffers. */
void agx_g17_operands_list(const struct agx_g17_memory *pool, enum agx_g17_bank bank)
{
	void *table = agx_g17_memory_cpu(pool, AGX_G17_GPU_OPERAND_TABLE);
	void *list = agx_g17_memory_cpu(pool, AGX_G17_GPU_OPERAND_LIST);
	struct agx_pool_blocks buffers = agx_g17_operand_buffers(bank);

	agx_g17_encode_operand_list(list, buffers);
	agx_g17_encode_operand_table(table, buffers);
	agx_cache_clean(list, AGX_G17_OPERAND_LIST_SIZE);
	agx_cache_publish(table, AGX_G17_OPERAND_TABLE_SIZE);
}

/* A guess: the buffers of a pool that has no job hold nothing that the hardware needs. */
void agx_g17_operands_scrub(const struct agx_g17_memory *pool, enum agx_g17_bank bank)
{
	struct agx_pool_blocks buffers = agx_g17_operand_buffers(bank);

	for (u32 i = 0; i < buffers.count; i++) {
		agx_g17_zero(agx_g17_memory_cpu(pool, agx_pool_block_gpu(buffers, i)),
			     buffers.size);
		cond_resched();
	}
}
