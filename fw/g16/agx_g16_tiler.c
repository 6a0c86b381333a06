// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The M4 firmware's half of a TVB
 *
 * The layer above owns a TVB's blocks. Here are the manager, lists and scenes
 * through which the firmware knows them, and the slot that names it. When a VM
 * gets these they are built with the initial blocks alone, however many more it
 * has mapped: the only known way to add blocks is to answer a request.
 *
 * Zeroing the slot's table entry ends the binding; the firmware is told nothing.
 */

#include <linux/slab.h>

#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_boot.h"
#include "fw/g16/agx_g16_tiler.h"
#include "fw/g16/agx_g16_vm.h"
#include "fw/g16/agx_g16_work.h"
#include "mmu/agx_space.h"

#define AGX_G16_VA_TILERS	(AGX_G16_VA_QUEUE_AREA + \
				 AGX_G16_FIRMWARE_QUEUES * sizeof(struct agx_g16_queue_memory))

#define AGX_G16_PAGE_LIST_SIZE	sizeof_field(struct agx_g16_tvb_memory, page_list)

enum { AGX_G16_SCENE_WORDS_PAGE, AGX_G16_SCENE_DATA_PAGE, AGX_G16_SCENE_PAGES };

static struct agx_g16_tiler *to_agx_g16_tiler(struct agx_stock_item *item)
{
	return container_of(item, struct agx_g16_tiler, item);
}

static struct agx_g16_vm *agx_g16_tiler_vm(const struct agx_g16_tiler *tiler)
{
	return container_of(tiler->item.borrower, struct agx_g16_vm, tiler);
}

static struct agx_abi_tvb_slot *agx_g16_tiler_entry(struct agx_g16 *g16,
						    const struct agx_g16_tiler *tiler)
{
	struct agx_abi_tvb_slot *table = agx_g16_boot_cpu(g16->boot, AGX_G16_VA_TVB_TABLE);

	return &table[tiler->args.slot];
}

static struct agx_stock_item *agx_g16_tiler_create(struct agx_stock *stock, unsigned int index)
{
	struct agx_g16_tiler *tiler __free(kfree) = kzalloc_obj(*tiler, GFP_KERNEL);
	const size_t counter = offsetof(struct agx_g16_tvb_memory, counter);
	const size_t size = sizeof(struct agx_g16_tvb_memory);
	struct agx_g16 *g16 = agx_g16_of_stock(stock);
	u64 va = AGX_G16_VA_TILERS + index * size;
	int err;

	if (!tiler)
		return ERR_PTR(-ENOMEM);

	err = agx_pages_alloc(g16->base.mmu, &tiler->scene_pages,
			      AGX_G16_SCENE_PAGES * AGX_PAGE_SIZE, GFP_KERNEL) ?:
	      agx_pages_vmap(&tiler->scene_pages) ?:
	      agx_g16_memory_alloc(g16, &tiler->pages, va, size);
	if (err) {
		agx_pages_free(g16->base.mmu, &tiler->scene_pages);
		return ERR_PTR(err);
	}

	agx_g16_memory_map(g16, &tiler->pages, va, 0, counter, AGX_PROT_FW_CACHED);
	agx_g16_memory_map(g16, &tiler->pages, va, counter, AGX_PAGE_SIZE, AGX_PROT_FW_SHARED);
	agx_g16_memory_map(g16, &tiler->pages, va, counter + AGX_PAGE_SIZE,
			   size - counter - AGX_PAGE_SIZE, AGX_PROT_FW_CACHED);

	tiler->args = (struct agx_g16_tvb_args){
		.va = va,
		.slot = AGX_G16_FIRST_TVB_SLOT + index,
		.initial_blocks = AGX_G16_TVB_INITIAL_BLOCKS,
		.gpu = &agx_g16_tvb_proven_addresses,
	};

	return &no_free_ptr(tiler)->item;
}

/* From the scene words to the end of the page list, with the initial blocks in between. */
static u64 agx_g16_tiler_span(const struct agx_g16_tvb_addresses *gpu)
{
	return gpu->page_list + AGX_G16_PAGE_LIST_SIZE - gpu->scene_words;
}

static void agx_g16_tiler_attach(struct agx_stock *stock, struct agx_stock_item *item)
{
	struct agx_g16_tiler *tiler = to_agx_g16_tiler(item);
	struct agx_space *space = agx_g16_vm_space(agx_g16_tiler_vm(tiler));
	const struct agx_g16_tvb_addresses *gpu = tiler->args.gpu;
	struct agx_g16 *g16 = agx_g16_of_stock(stock);

	tiler->blocks = tiler->args.initial_blocks;
	tiler->renders = 0;
	tiler->next_scene = 0;
	memset(tiler->partial_renders, 0, sizeof(tiler->partial_renders));
	memset(tiler->scene_pages.cpu, 0, AGX_G16_SCENE_PAGES * AGX_PAGE_SIZE);
	agx_g16_tvb_encode(tiler->pages.cpu, &tiler->args);
	agx_g16_tvb_slot_encode(agx_g16_tiler_entry(g16, tiler), &tiler->args);
	g16->tiler_in_slot[item->index] = tiler;

	agx_space_map_pages(space, gpu->scene_words, &tiler->scene_pages, AGX_G16_SCENE_WORDS_PAGE,
			    1, AGX_PROT_GPU_RW);
	agx_space_map_pages(space, gpu->scene_data, &tiler->scene_pages, AGX_G16_SCENE_DATA_PAGE,
			    1, AGX_PROT_GPU_RW);
	agx_space_map_pages(space, gpu->page_list, &tiler->pages,
			    offsetof(struct agx_g16_tvb_memory, page_list) >> AGX_PAGE_SHIFT,
			    AGX_G16_PAGE_LIST_SIZE >> AGX_PAGE_SHIFT, AGX_PROT_GPU_RW);
	agx_space_flush(space, gpu->scene_words, agx_g16_tiler_span(gpu));
}

static void agx_g16_tiler_detach(struct agx_stock *stock, struct agx_stock_item *item)
{
	struct agx_g16_tiler *tiler = to_agx_g16_tiler(item);
	struct agx_space *space = agx_g16_vm_space(agx_g16_tiler_vm(tiler));
	const struct agx_g16_tvb_addresses *gpu = tiler->args.gpu;

	memset(agx_g16_tiler_entry(agx_g16_of_stock(stock), tiler), 0,
	       sizeof(struct agx_abi_tvb_slot));

	agx_space_unmap(space, gpu->scene_words, AGX_PAGE_SIZE);
	agx_space_unmap(space, gpu->scene_data, AGX_PAGE_SIZE);
	agx_space_unmap(space, gpu->page_list, AGX_G16_PAGE_LIST_SIZE);
	agx_space_flush(space, gpu->scene_words, agx_g16_tiler_span(gpu));
}

static const struct agx_stock_ops agx_g16_tiler_ops = {
	.create = agx_g16_tiler_create,
	.attach = agx_g16_tiler_attach,
	.detach = agx_g16_tiler_detach,
};

void agx_g16_tilers_init(struct agx_g16 *g16)
{
	agx_stock_init(&g16->tilers, &agx_g16_tiler_ops, &g16->base.lock, AGX_G16_TVB_SLOTS);

	/* The frame's minimum is that of the M1 and M2; none is known for this chip. */
	g16->base.tvb = (struct agx_tvb_geometry){
		.block_size = AGX_TVB_BLOCK_SIZE,
		.initial_blocks = AGX_G16_TVB_INITIAL_BLOCKS,
		.max_blocks = AGX_G16_TVB_ORDINARY_BLOCKS,
		.tiles_per_block = 128,
		.block_multiple = 8,
	};
}

/*
 * No run on hardware has reused a TVB's firmware addresses, where the firmware may find stale
 * lines in its cache. With the whole stock made, all free slots come between two uses of one.
 * Whatever cannot be made now is made on demand.
 */
void agx_g16_tilers_fill(struct agx_g16 *g16)
{
	for (int i = 0; i < AGX_G16_TVB_SLOTS; i++)
		if (agx_stock_add_spare(&g16->tilers))
			break;
}

static struct agx_g16_vm *agx_g16_tvb_vm(struct agx_fw_tvb *tvb)
{
	return container_of(tvb, struct agx_g16_vm, tvb);
}

u64 agx_g16_tvb_block_address(struct agx_fw_tvb *tvb, u32 index)
{
	if (index < AGX_G16_TVB_INITIAL_BLOCKS)
		return agx_g16_tvb_proven_addresses.first_block + index * AGX_TVB_BLOCK_STRIDE;

	return agx_g16_tvb_vm(tvb)->growth +
	       (index - AGX_G16_TVB_INITIAL_BLOCKS) * AGX_TVB_BLOCK_STRIDE;
}

int agx_g16_tvb_prepare(struct agx_fw_tvb *tvb)
{
	const struct agx_g16_tvb_addresses *gpu = &agx_g16_tvb_proven_addresses;
	u64 end = agx_g16_tvb_block_address(tvb, AGX_G16_TVB_ORDINARY_BLOCKS);
	u64 growth = agx_g16_tvb_vm(tvb)->growth;

	return agx_space_prepare(tvb->space, gpu->scene_words, agx_g16_tiler_span(gpu)) ?:
	       agx_space_prepare(tvb->space, growth, end - growth);
}

void agx_g16_tvb_withdraw_locked(struct agx_fw_tvb *tvb)
{
	agx_borrower_return_locked(&agx_g16_tvb_vm(tvb)->tiler);
}

/* While a job holds it. */
struct agx_g16_tiler *agx_g16_vm_tiler(const struct agx_g16_vm *vm)
{
	return to_agx_g16_tiler(vm->tiler.shared);
}

/* Returns NULL unless the slot, which the firmware named, has an unretired render. */
struct agx_g16_tiler *agx_g16_tiler_find_locked(struct agx_g16 *g16, u32 slot)
{
	u32 index = slot - AGX_G16_FIRST_TVB_SLOT;
	struct agx_g16_tiler *tiler = index < AGX_G16_TVB_SLOTS ? g16->tiler_in_slot[index] : NULL;

	lockdep_assert_held(&g16->base.lock);

	return tiler && bitmap_weight(tiler->scenes, AGX_G16_TVB_SCENES) > tiler->kept_scenes ?
	       tiler : NULL;
}

/* Lists whatever blocks the layer above can add. Returns whether there were any. */
bool agx_g16_tiler_grow_locked(struct agx_g16_tiler *tiler)
{
	struct agx_fw_vm *vm = &agx_g16_tiler_vm(tiler)->base;
	u32 blocks = vm->fw->events->tvb_grow(vm->fw->listener, vm->tvb, tiler->blocks);

	lockdep_assert_held(tiler->item.borrower->stock->lock);

	if (blocks == tiler->blocks)
		return false;

	agx_g16_tvb_append_blocks(tiler->pages.cpu, tiler->blocks, blocks - tiler->blocks,
				  agx_g16_tvb_block_address(vm->tvb, tiler->blocks));
	/* The firmware may be reading the count for an earlier reply. */
	mb();
	agx_g16_tvb_set_block_count(tiler->pages.cpu, blocks);
	tiler->blocks = blocks;

	return true;
}

/* Counts a render that is about to be published, and returns its scene. */
u32 agx_g16_tiler_begin_locked(struct agx_g16_tiler *tiler, const struct agx_g16_work *work)
{
	struct agx_g16_tvb_memory *memory = tiler->pages.cpu;
	u32 scene = find_next_zero_bit(tiler->scenes, AGX_G16_TVB_SCENES, tiler->next_scene);

	lockdep_assert_held(tiler->item.borrower->stock->lock);

	if (scene == AGX_G16_TVB_SCENES)
		scene = find_first_zero_bit(tiler->scenes, AGX_G16_TVB_SCENES);
	__set_bit(scene, tiler->scenes);
	tiler->next_scene = scene + 1;

	if (!tiler->renders++)
		tiler->first_render = work;
	WRITE_ONCE(memory->counter, cpu_to_le32(tiler->renders));

	return scene;
}

/* Frees a retired render's scene. Returns how many partial renders it seems to have had. */
u32 agx_g16_tiler_end_locked(struct agx_g16_tiler *tiler, const struct agx_g16_work *work)
{
	struct agx_g16_tvb_memory *memory = tiler->pages.cpu;
	u32 count = le32_to_cpu(READ_ONCE(memory->scenes[work->scene].partial_renders));
	u32 before = tiler->partial_renders[work->scene];

	lockdep_assert_held(tiler->item.borrower->stock->lock);

	tiler->partial_renders[work->scene] = count;
	__clear_bit(work->scene, tiler->scenes);
	if (tiler->first_render == work)
		tiler->first_render = NULL;

	/* It is not known whether the firmware ever restarts the count. */
	return count >= before ? count - before : count;
}

/* An aborted render never gives its scene back. */
void agx_g16_tiler_keep_locked(struct agx_g16_tiler *tiler, const struct agx_g16_work *work)
{
	lockdep_assert_held(tiler->item.borrower->stock->lock);

	tiler->kept_scenes++;
	if (tiler->first_render == work)
		tiler->first_render = NULL;
}

/* Returns 0 if a scene is free now, -EBUSY if later, and -ENOMEM if never. */
int agx_g16_tiler_check_scenes_locked(const struct agx_g16_tiler *tiler)
{
	lockdep_assert_held(tiler->item.borrower->stock->lock);

	if (!bitmap_full(tiler->scenes, AGX_G16_TVB_SCENES))
		return 0;

	return tiler->kept_scenes < AGX_G16_TVB_SCENES ? -EBUSY : -ENOMEM;
}
