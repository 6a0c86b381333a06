// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 operand pools
 *
 * Shaders take their private memory from a pool that every work must name: 32 MiB
 * for compute and 48 MiB for renders, with no known way to grow. A VM has its own
 * of each kind, since a pool holds spilled registers. That is too much for every
 * client of a busy machine, so past a share of RAM pools change hands. The next
 * VM gets the memory zeroed and the pool built anew. The firmware needs no
 * message for that, and caches none of the memory, so it can also be freed.
 */

#include <linux/mm.h>
#include <linux/slab.h>

#include "fw/agx_params.h"
#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_boot.h"
#include "fw/g16/agx_g16_operands.h"
#include "fw/g16/agx_g16_pool_enc.h"
#include "fw/g16/agx_g16_vm.h"
#include "mmu/agx_space.h"

/* Slots 3 to 59 are known to work. Each kind has its own half. */
#define AGX_G16_POOLS_PER_KIND		28
#define AGX_G16_POOLS_AT_LEAST		2
#define AGX_G16_POOLS_SHARE_OF_RAM	4

#define AGX_G16_POOL_GFP	(GFP_KERNEL_ACCOUNT | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

/**
 * struct agx_g16_pool - one operand pool
 * @item: in &agx_g16.pools
 * @args: its shape, and its addresses in the VM that has it
 * @directory: the ring of free pages
 * @table: the block table; a compute pool has none
 * @blocks: the shaders' memory
 * @use_count: where the firmware reads @uses
 * @uses: works submitted since it was built; under &agx_fw.lock
 */
struct agx_g16_pool {
	struct agx_stock_item item;
	struct agx_g16_pool_args args;
	struct agx_pages directory;
	struct agx_pages table;
	struct agx_pages blocks;
	__le32 *use_count;
	u32 uses;
};

static const struct {
	u32 blocks;
	u32 capacity;
	u32 works_per_command;
} agx_g16_pool_shapes[AGX_COMMAND_KINDS] = {
	[AGX_RENDER] = { AGX_G16_RENDER_POOL_BLOCKS, AGX_G16_RENDER_POOL_CAPACITY, 2 },
	[AGX_COMPUTE] = { AGX_G16_COMPUTE_POOL_BLOCKS, AGX_G16_COMPUTE_POOL_CAPACITY, 1 },
};

static struct agx_g16_pool *to_agx_g16_pool(struct agx_stock_item *item)
{
	return container_of(item, struct agx_g16_pool, item);
}

static enum agx_command_kind agx_g16_pool_kind(struct agx_stock *stock)
{
	return stock - agx_g16_of_stock(stock)->pools;
}

static struct agx_g16_vm *agx_g16_pool_vm(struct agx_stock *stock, struct agx_stock_item *item)
{
	return container_of(item->borrower - agx_g16_pool_kind(stock), struct agx_g16_vm, pools[0]);
}

/* Fills in the client addresses. Returns the size of the range from the directory on. */
static u64 agx_g16_pool_place(struct agx_g16_pool_args *args, const struct agx_g16_vm *vm,
			      enum agx_command_kind kind)
{
	if (kind == AGX_RENDER) {
		args->directory_gpu = vm->heap + AGX_G16_HEAP_RENDER_DIRECTORY;
		args->block_table_gpu = vm->heap + AGX_G16_HEAP_RENDER_TABLE;
		args->first_block_gpu = vm->heap + AGX_G16_HEAP_RENDER_BLOCKS;
	} else {
		args->directory_gpu = AGX_G16_GPU_COMPUTE_DIRECTORY;
		args->first_block_gpu = AGX_G16_GPU_COMPUTE_BLOCKS;
	}

	return args->first_block_gpu - args->directory_gpu +
	       agx_g16_pool_shapes[kind].blocks * AGX_G16_POOL_BLOCK_STRIDE;
}

static void agx_g16_pool_destroy(struct agx_stock *stock, struct agx_stock_item *item)
{
	struct agx_mmu *mmu = agx_g16_of_stock(stock)->base.mmu;
	struct agx_g16_pool *pool = to_agx_g16_pool(item);

	agx_pages_free(mmu, &pool->blocks);
	agx_pages_free(mmu, &pool->table);
	agx_pages_free(mmu, &pool->directory);
	kfree(pool);
}

static struct agx_stock_item *agx_g16_pool_create(struct agx_stock *stock, unsigned int index)
{
	struct agx_g16_pool *pool = kzalloc_obj(*pool, GFP_KERNEL);
	enum agx_command_kind kind = agx_g16_pool_kind(stock);
	struct agx_g16 *g16 = agx_g16_of_stock(stock);
	struct agx_mmu *mmu = g16->base.mmu;
	struct agx_g16_pool_args *args;
	int err;

	if (!pool)
		return ERR_PTR(-ENOMEM);

	args = &pool->args;
	args->slot = AGX_G16_POOL_ARRAY_FIRST_SLOT + kind * AGX_G16_POOLS_PER_KIND + index;
	args->blocks = agx_g16_pool_shapes[kind].blocks;
	args->capacity = agx_g16_pool_shapes[kind].capacity;
	args->use_count = agx_g16_pool_use_count_va(args->slot);
	pool->use_count = agx_g16_boot_cpu(g16->boot, args->use_count);

	err = agx_pages_alloc(mmu, &pool->blocks, agx_g16_operands_size(kind), AGX_G16_POOL_GFP) ?:
	      agx_pages_alloc(mmu, &pool->directory, args->capacity * sizeof(__le64),
			      AGX_G16_POOL_GFP) ?:
	      agx_pages_vmap(&pool->directory);
	if (!err && kind == AGX_RENDER)
		err = agx_pages_alloc(mmu, &pool->table, sizeof(struct agx_g16_pool_table),
				      AGX_G16_POOL_GFP) ?:
		      agx_pages_vmap(&pool->table);
	if (err) {
		agx_g16_pool_destroy(stock, &pool->item);
		return ERR_PTR(err);
	}

	return &pool->item;
}

static void agx_g16_pool_build(struct agx_g16 *g16, struct agx_g16_pool *pool)
{
	void *descriptor = agx_g16_boot_cpu(g16->boot, agx_g16_pool_descriptor_va(pool->args.slot));

	if (pool->item.used)
		agx_pages_zero(g16->base.mmu, &pool->blocks);

	memset(descriptor, 0, AGX_PAGE_SIZE);
	agx_g16_pool_desc_encode(descriptor, &pool->args);
	agx_g16_pool_directory_encode(pool->directory.cpu, &pool->args);
	if (pool->table.count)
		agx_g16_pool_table_encode(pool->table.cpu, &pool->args);

	pool->uses = 0;
	WRITE_ONCE(*pool->use_count, 0);
}

static void agx_g16_pool_attach(struct agx_stock *stock, struct agx_stock_item *item)
{
	const size_t block_pages = AGX_G16_POOL_BLOCK_SIZE >> AGX_PAGE_SHIFT;
	struct agx_g16_vm *vm = agx_g16_pool_vm(stock, item);
	struct agx_g16_pool *pool = to_agx_g16_pool(item);
	struct agx_space *space = agx_g16_vm_space(vm);
	struct agx_g16_pool_args *args = &pool->args;
	u64 size = agx_g16_pool_place(args, vm, agx_g16_pool_kind(stock));

	agx_g16_pool_build(agx_g16_of_stock(stock), pool);

	agx_space_map_pages(space, args->directory_gpu, &pool->directory, 0, pool->directory.count,
			    AGX_PROT_GPU_RW);
	if (pool->table.count)
		agx_space_map_pages(space, args->block_table_gpu, &pool->table, 0,
				    pool->table.count, AGX_PROT_GPU_RW);
	for (u32 block = 0; block < args->blocks; block++)
		agx_space_map_pages(space,
				    args->first_block_gpu + block * AGX_G16_POOL_BLOCK_STRIDE,
				    &pool->blocks, block * block_pages, block_pages,
				    AGX_PROT_GPU_RW);
	agx_space_flush(space, args->directory_gpu, size);
}

static void agx_g16_pool_detach(struct agx_stock *stock, struct agx_stock_item *item)
{
	struct agx_g16_pool_args *args = &to_agx_g16_pool(item)->args;
	struct agx_g16_vm *vm = agx_g16_pool_vm(stock, item);
	u64 size = agx_g16_pool_place(args, vm, agx_g16_pool_kind(stock));

	agx_space_unmap(agx_g16_vm_space(vm), args->directory_gpu, size);
	agx_space_flush(agx_g16_vm_space(vm), args->directory_gpu, size);
}

static const struct agx_stock_ops agx_g16_pool_ops = {
	.create = agx_g16_pool_create,
	.destroy = agx_g16_pool_destroy,
	.attach = agx_g16_pool_attach,
	.detach = agx_g16_pool_detach,
};

size_t agx_g16_operands_size(enum agx_command_kind kind)
{
	return agx_g16_pool_shapes[kind].blocks * AGX_G16_POOL_BLOCK_SIZE;
}

static unsigned long agx_g16_operands_count(struct agx_reclaimable *cache)
{
	struct agx_g16 *g16 = container_of(cache, struct agx_g16, idle_pools);
	unsigned long bytes = 0;

	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
		unsigned int total = READ_ONCE(g16->pools[kind].total);

		bytes += (total - min(total, READ_ONCE(g16->pools[kind].wanted))) *
			 agx_g16_operands_size(kind);
	}

	return bytes >> PAGE_SHIFT;
}

static unsigned long agx_g16_operands_scan(struct agx_reclaimable *cache, unsigned long pages)
{
	struct agx_g16 *g16 = container_of(cache, struct agx_g16, idle_pools);
	unsigned long freed = 0;

	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
		while (freed < pages &&
		       agx_stock_try_free_idle(&g16->pools[kind], AGX_RECLAIM_IDLE))
			freed += agx_g16_operands_size(kind) >> PAGE_SHIFT;

	return freed;
}

void agx_g16_operands_init(struct agx_g16 *g16)
{
	u64 share = ((u64)totalram_pages() << PAGE_SHIFT) / AGX_G16_POOLS_SHARE_OF_RAM;

	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
		u64 limit = share / agx_g16_operands_size(kind);

		agx_stock_init(&g16->pools[kind], &agx_g16_pool_ops, &g16->base.lock,
			       clamp(limit, AGX_G16_POOLS_AT_LEAST, AGX_G16_POOLS_PER_KIND));
	}

	/* No VM is known to have had a second pool on hardware. */
	g16->idle_pools.count = agx_g16_operands_count;
	g16->idle_pools.scan = agx_g16_operands_scan;
	if (!agx_conservative)
		agx_reclaim_add(&g16->base.reclaim, &g16->idle_pools);
}

int agx_g16_operands_prepare(struct agx_g16_vm *vm, enum agx_command_kind kind)
{
	struct agx_g16_pool_args args;
	u64 size = agx_g16_pool_place(&args, vm, kind);

	return agx_space_prepare(agx_g16_vm_space(vm), args.directory_gpu, size);
}

/* Counts a command against the pool that its job holds. Returns the descriptor's address. */
u64 agx_g16_operands_use_locked(struct agx_g16_vm *vm, enum agx_command_kind kind)
{
	struct agx_g16_pool *pool = to_agx_g16_pool(vm->pools[kind].shared);

	lockdep_assert_held(&vm->base.fw->lock);

	pool->uses += agx_g16_pool_shapes[kind].works_per_command;
	WRITE_ONCE(*pool->use_count, cpu_to_le32(pool->uses));

	return agx_g16_pool_descriptor_va(pool->args.slot);
}
