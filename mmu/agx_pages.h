/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_PAGES_H
#define AGX_PAGES_H

#include <linux/types.h>

struct agx_mmu;
struct page;

/**
 * struct agx_pages - zeroed memory that the kernel owns, not physically contiguous
 * @pages: its pages
 * @count: how many
 * @cpu: a write-back mapping of all of them, after agx_pages_vmap()
 */
struct agx_pages {
	struct page **pages;
	size_t count;
	void *cpu;
};

/* Rounds @size up to whole pages. Sleeps only if @gfp allows. On failure, @pages is empty. */
int agx_pages_alloc(struct agx_mmu *mmu, struct agx_pages *pages, size_t size, gfp_t gfp);
/* May reclaim, unless there is only one page. */
int agx_pages_vmap(struct agx_pages *pages);
/* Zeroes them again. May sleep, but does not allocate. */
void agx_pages_zero(struct agx_mmu *mmu, struct agx_pages *pages);
/* Leaves @pages empty, and accepts an empty (zeroed) one. May sleep. */
void agx_pages_free(struct agx_mmu *mmu, struct agx_pages *pages);

#endif /* AGX_PAGES_H */
