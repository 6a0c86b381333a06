// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: TVB blocks
 *
 * A TVB's blocks form a stack: each index has a fixed address, whose
 * page tables exist before the first render. So a block is allocated with no
 * lock held, in whatever way the caller may allocate, and adding it under
 * &agx_tvb.lock needs no memory.
 *
 * Blocks above &agx_tvb.minimum count against the device's budget.
 */

#include <linux/mm.h>
#include <linux/sched/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "fw/agx_backend.h"
#include "mmu/agx_pages.h"
#include "mmu/agx_space.h"
#include "tvb/agx_tvb_blocks.h"

/* A render can do without growth, but the next submit cannot do without its memory. */
#define AGX_TVB_HEADROOM_PAGES	(SZ_64M >> PAGE_SHIFT)

struct agx_tvb_block {
	struct list_head link;
	struct agx_pages pages;
};

static u32 agx_tvb_budgeted(const struct agx_tvb *tvb)
{
	return tvb->mapped - min(tvb->mapped, tvb->minimum);
}

static u64 agx_tvb_address(const struct agx_tvb *tvb, u32 index)
{
	return tvb->manager->fw->backend->tvb_block_address(tvb->fw_tvb, index);
}

static void agx_tvb_flush(struct agx_tvb *tvb, u32 first, u32 end)
{
	u64 start = U64_MAX, last = 0;

	if (first >= end)
		return;

	for (u32 index = first; index < end; index++) {
		u64 address = agx_tvb_address(tvb, index);

		start = min(start, address);
		last = max(last, address);
	}

	agx_space_flush(tvb->fw_tvb->space, start,
			last - start + tvb->manager->fw->tvb.block_size);
}

static void agx_tvb_block_free(struct agx_fw *fw, struct agx_tvb_block *block)
{
	agx_pages_free(fw->mmu, &block->pages);
	kfree(block);
}

static struct agx_tvb_block *agx_tvb_block_alloc(struct agx_tvb *tvb, gfp_t gfp)
{
	gfp_t charged = tvb->lent ? gfp : gfp | __GFP_ACCOUNT;
	struct mem_cgroup *memcg = set_active_memcg(tvb->memcg);
	struct agx_tvb_block *block __free(kfree) = kzalloc_obj(*block, charged);
	struct agx_fw *fw = tvb->manager->fw;
	bool made = block && !agx_pages_alloc(fw->mmu, &block->pages, fw->tvb.block_size, charged);

	set_active_memcg(memcg);

	return made ? no_free_ptr(block) : NULL;
}

/* The caller must flush it before unlocking, as another thread may give it to the firmware. */
static void agx_tvb_append_locked(struct agx_tvb *tvb, struct agx_tvb_block *block)
{
	lockdep_assert_held(&tvb->lock);

	agx_space_map_pages(tvb->fw_tvb->space, agx_tvb_address(tvb, tvb->mapped), &block->pages,
			    0, block->pages.count, AGX_PROT_GPU_RW);
	list_add_tail(&block->link, &tvb->blocks);
	tvb->mapped++;
	atomic_inc(&tvb->manager->blocks);
}

/* Takes what it needs of the @count blocks in @spares, or returns false if they are too few. */
static bool agx_tvb_try_minimum(struct agx_tvb *tvb, u32 minimum, struct list_head *spares,
				u32 count)
{
	struct agx_tvb_block *block;
	u32 before;

	guard(mutex)(&tvb->lock);

	before = tvb->mapped;
	if (before + count < minimum)
		return false;

	agx_tvb_set_minimum_locked(tvb, max(tvb->minimum, minimum));
	while (tvb->mapped < minimum) {
		block = list_first_entry(spares, typeof(*block), link);
		list_del(&block->link);
		agx_tvb_append_locked(tvb, block);
	}
	agx_tvb_flush(tvb, before, tvb->mapped);
	tvb->given = max(tvb->given, tvb->manager->fw->tvb.initial_blocks);

	return true;
}

/**
 * agx_tvb_raise_minimum() - map @minimum blocks, and take them out of the budget
 * @tvb: the TVB
 * @minimum: from the chip's initial size to its maximum
 * @gfp: how to allocate
 *
 * The blocks are added all at once: one that the firmware had been given meanwhile
 * could not be taken back if a later one failed.
 *
 * Return: 0, or -ENOMEM with nothing changed.
 */
int agx_tvb_raise_minimum(struct agx_tvb *tvb, u32 minimum, gfp_t gfp)
{
	struct agx_fw *fw = tvb->manager->fw;
	struct agx_tvb_block *block, *next;
	LIST_HEAD(spares);
	int err = 0;

	for (u32 count = 0; !agx_tvb_try_minimum(tvb, minimum, &spares, count); count++) {
		block = agx_tvb_block_alloc(tvb, gfp);
		if (!block) {
			err = -ENOMEM;
			break;
		}
		list_add_tail(&block->link, &spares);
	}

	list_for_each_entry_safe(block, next, &spares, link)
		agx_tvb_block_free(fw, block);

	return err;
}

static bool agx_tvb_charge(struct agx_tvb_manager *manager)
{
	u32 budget = agx_tvb_manager_budget(manager);
	int budgeted = atomic_read(&manager->budgeted);

	do {
		if (budgeted >= budget)
			return false;
	} while (!atomic_try_cmpxchg(&manager->budgeted, &budgeted, budgeted + 1));

	return true;
}

/* Returns 1 if the TVB can take another block, 0 if it needs none, or -EDQUOT. */
static int agx_tvb_room_locked(struct agx_tvb *tvb, u32 target)
{
	struct agx_tvb_manager *manager = tvb->manager;

	/* With no minimum it has been reclaimed, and gets nothing until its next render. */
	if (tvb->mapped >= target || !tvb->minimum)
		return 0;

	return atomic_read(&manager->budgeted) < agx_tvb_manager_budget(manager) ? 1 : -EDQUOT;
}

/* Returns as above. The block is the TVB's if that is 1. */
static int agx_tvb_push(struct agx_tvb *tvb, struct agx_tvb_block *block, u32 target)
{
	int room;

	guard(mutex)(&tvb->lock);

	room = agx_tvb_room_locked(tvb, target);
	if (room <= 0)
		return room;

	if (!agx_tvb_charge(tvb->manager))
		return -EDQUOT;

	agx_tvb_append_locked(tvb, block);
	agx_tvb_flush(tvb, tvb->mapped - 1, tvb->mapped);

	return 1;
}

/**
 * agx_tvb_fill() - add blocks within the budget, until there are @target
 * @tvb: the TVB
 * @target: at most the chip's maximum
 * @gfp: how to allocate
 *
 * Return: 0, -ENOMEM, or -EDQUOT if the budget is spent. What was added stays.
 */
int agx_tvb_fill(struct agx_tvb *tvb, u32 target, gfp_t gfp)
{
	struct agx_fw *fw = tvb->manager->fw;
	struct agx_tvb_block *block;
	int room;

	/* Counted, because each allocation may make the shrinker take the block before it. */
	for (u32 count = READ_ONCE(tvb->mapped); count < target; count++) {
		scoped_guard(mutex, &tvb->lock)
			room = agx_tvb_room_locked(tvb, target);
		if (room <= 0)
			return room;

		if (si_mem_available() < AGX_TVB_HEADROOM_PAGES)
			return -ENOMEM;

		block = agx_tvb_block_alloc(tvb, gfp);
		if (!block)
			return -ENOMEM;

		room = agx_tvb_push(tvb, block, target);
		if (room <= 0) {
			agx_tvb_block_free(fw, block);
			return room;
		}
	}

	return 0;
}

/* Frees all but the first @count blocks, which must cover those given. Returns how many. */
u32 agx_tvb_truncate_locked(struct agx_tvb *tvb, u32 count)
{
	struct agx_tvb_manager *manager = tvb->manager;
	u32 budgeted = agx_tvb_budgeted(tvb);
	struct agx_tvb_block *block;
	u32 before = tvb->mapped;

	lockdep_assert_held(&tvb->lock);

	for (u32 index = count; index < before; index++)
		agx_space_unmap(tvb->fw_tvb->space, agx_tvb_address(tvb, index),
				manager->fw->tvb.block_size);
	agx_tvb_flush(tvb, count, before);

	for (; tvb->mapped > count; tvb->mapped--) {
		block = list_last_entry(&tvb->blocks, typeof(*block), link);
		list_del(&block->link);
		agx_tvb_block_free(manager->fw, block);
	}

	atomic_sub(budgeted - agx_tvb_budgeted(tvb), &manager->budgeted);
	atomic_sub(before - tvb->mapped, &manager->blocks);

	return before - tvb->mapped;
}

void agx_tvb_zero_locked(struct agx_tvb *tvb)
{
	struct agx_tvb_block *block;

	lockdep_assert_held(&tvb->lock);

	list_for_each_entry(block, &tvb->blocks, link)
		agx_pages_zero(tvb->manager->fw->mmu, &block->pages);
}

void agx_tvb_set_minimum_locked(struct agx_tvb *tvb, u32 minimum)
{
	int budgeted = agx_tvb_budgeted(tvb);

	lockdep_assert_held(&tvb->lock);

	tvb->minimum = minimum;
	atomic_add((int)agx_tvb_budgeted(tvb) - budgeted, &tvb->manager->budgeted);
}
