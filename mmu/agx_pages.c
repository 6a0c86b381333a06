// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Kernel-owned pages
 *
 * Memory that no client has a handle to: the firmware's objects, scratch, pools and the TVB.
 * These are plain pages rather than GEM objects, because obtaining and mapping them then needs
 * no reservation lock, and, if the caller's flags say so, no reclaim.
 *
 * The owner of a &struct agx_pages serialises calls on it, and unmaps and flushes it from every
 * space before freeing it.
 */

#include <linux/highmem.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "mmu/agx_cache.h"
#include "mmu/agx_mmu.h"
#include "mmu/agx_pages.h"

static void release(struct page **array, size_t count)
{
	while (count)
		__free_page(array[--count]);
	kvfree(array);
}

/* The flush that follows any mapping waits for this. */
static void show_zeroes(struct agx_mmu *mmu, struct page *page)
{
	if (mmu->traits.uncached_gpu)
		agx_cache_clean(page_address(page), AGX_PAGE_SIZE);
}

int agx_pages_alloc(struct agx_mmu *mmu, struct agx_pages *pages, size_t size, gfp_t gfp)
{
	size_t count = DIV_ROUND_UP(size, AGX_PAGE_SIZE);
	struct page **array;

	*pages = (struct agx_pages) {};

	array = kvmalloc_objs(*array, count, gfp);
	if (!array)
		return -ENOMEM;

	for (size_t i = 0; i < count; i++) {
		array[i] = alloc_page(gfp | __GFP_ZERO);
		if (!array[i]) {
			release(array, i);
			return -ENOMEM;
		}
		show_zeroes(mmu, array[i]);
		if (gfpflags_allow_blocking(gfp))
			cond_resched();
	}

	pages->pages = array;
	pages->count = count;
	atomic_long_add(count, &mmu->kernel_pages);

	return 0;
}

void agx_pages_zero(struct agx_mmu *mmu, struct agx_pages *pages)
{
	for (size_t i = 0; i < pages->count; i++) {
		clear_highpage(pages->pages[i]);
		show_zeroes(mmu, pages->pages[i]);
		cond_resched();
	}
}

int agx_pages_vmap(struct agx_pages *pages)
{
	if (pages->cpu)
		return 0;

	if (pages->count == 1)
		pages->cpu = page_address(pages->pages[0]);
	else
		pages->cpu = vmap(pages->pages, pages->count, VM_MAP, PAGE_KERNEL);

	return pages->cpu ? 0 : -ENOMEM;
}

void agx_pages_free(struct agx_mmu *mmu, struct agx_pages *pages)
{
	if (is_vmalloc_addr(pages->cpu))
		vunmap(pages->cpu);
	release(pages->pages, pages->count);
	atomic_long_sub(pages->count, &mmu->kernel_pages);

	*pages = (struct agx_pages) {};
}
