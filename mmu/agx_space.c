// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Spaces
 *
 * A space joins a tree of page tables to the TLBs that may hold parts of it. There is one for
 * the firmware, one for context 0 and one for each VM, and a back end may make more.
 *
 * A space has no lock: whoever owns a range of addresses serialises changes to it. A change is
 * made in three steps: prepare, which can fail and reclaim; map or unmap; flush. Only after the
 * flush may the firmware be told of a new mapping, or an old one's pages be freed. New mappings
 * are flushed too, in case the hardware remembers a failed translation.
 */

#include <linux/mm.h>
#include <linux/scatterlist.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "mmu/agx_mmu.h"
#include "mmu/agx_pages.h"
#include "mmu/agx_space.h"
#include "mmu/agx_tlb.h"
#include "mmu/agx_view.h"

struct agx_space *agx_space_create(struct agx_mmu *mmu)
{
	struct agx_space *space = kzalloc_obj(*space, GFP_KERNEL_ACCOUNT);

	if (!space)
		return ERR_PTR(-ENOMEM);

	space->mmu = mmu;
	if (agx_pgtable_init(&space->tree, &mmu->tables))
		goto free_space;
	if (agx_pgtable_init(&space->empty, &mmu->tables))
		goto free_tree;

	return space;

free_tree:
	agx_pgtable_fini(&space->tree);
free_space:
	kfree(space);
	return ERR_PTR(-ENOMEM);
}

void agx_space_destroy(struct agx_space *space)
{
	/* Better a leak than a GPU that walks freed pages. */
	if (WARN_ON_ONCE(READ_ONCE(space->contexts)))
		return;

	agx_pgtable_fini(&space->empty);
	agx_pgtable_fini(&space->tree);
	kfree(space);
}

int agx_space_prepare(struct agx_space *space, u64 va, u64 size)
{
	for (u64 span; size; va += span, size -= span) {
		int err;

		if (fatal_signal_pending(current))
			return -EINTR;

		span = agx_leaf_span(va, size);
		err = agx_pgtable_prepare(&space->tree, va, span);
		if (err)
			return err;
		cond_resched();
	}

	return 0;
}

void agx_space_map_phys(struct agx_space *space, u64 va, phys_addr_t pa, u64 size, u64 prot)
{
	agx_pgtable_map(&space->tree, va, pa, size, prot);
}

void agx_space_map_pages(struct agx_space *space, u64 va, const struct agx_pages *pages,
			 size_t first, size_t count, u64 prot)
{
	for (size_t i = first; i < first + count; i++, va += AGX_PAGE_SIZE)
		agx_space_map_phys(space, va, page_to_phys(pages->pages[i]), AGX_PAGE_SIZE, prot);
}

void agx_space_map_sgt(struct agx_space *space, u64 va, struct sg_table *sgt, u64 offset, u64 size,
		       u64 prot)
{
	struct sg_dma_page_iter iter;

	for_each_sgtable_dma_page(sgt, &iter, offset >> AGX_PAGE_SHIFT) {
		if (!size)
			break;
		agx_space_map_phys(space, va, sg_page_iter_dma_address(&iter), AGX_PAGE_SIZE, prot);
		va += AGX_PAGE_SIZE;
		size -= AGX_PAGE_SIZE;
	}
}

void agx_space_unmap(struct agx_space *space, u64 va, u64 size)
{
	agx_pgtable_unmap(&space->tree, va, size);
}

void agx_space_flush(struct agx_space *space, u64 va, u64 size)
{
	bool by_page = !space->mmu->traits.coarse_tlb;

	if (space != space->mmu->firmware) {
		agx_views_update(space, va, size);
		agx_tlb_flush_range(&space->contexts, va, size, by_page);
	} else if (by_page) {
		agx_tlb_flush_global(va, size);
	} else {
		agx_tlb_flush_all();
	}
}
