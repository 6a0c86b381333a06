/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_SPACE_H
#define AGX_SPACE_H

#include "mmu/agx_pgtable.h"

struct agx_mmu;
struct agx_pages;
struct sg_table;

/**
 * struct agx_space - an address space, as the hardware sees it
 * @mmu: the device
 * @tree: its mappings; whoever owns a range of addresses serialises changes to it
 * @empty: the tree, with no mappings, that a context gets for the high half
 * @contexts: bit n is set while context n may hold translations from @tree; written under
 *	&agx_mmu.context_lock, read without it
 * @viewers: those of @contexts that are views of it; likewise
 */
struct agx_space {
	struct agx_mmu *mmu;
	struct agx_pgtable tree;
	struct agx_pgtable empty;
	u64 contexts;
	u64 viewers;
};

struct agx_space *agx_space_create(struct agx_mmu *mmu);
/* The space must be in no context. May sleep. */
void agx_space_destroy(struct agx_space *space);

/* Makes the tables for a range exist. May reclaim. Gives -EINTR if the task is killed. */
int agx_space_prepare(struct agx_space *space, u64 va, u64 size);

/*
 * These replace whatever is mapped, in whole pages, and never allocate or sleep. A range to
 * be mapped must have been prepared. Changes take effect with agx_space_flush().
 */
void agx_space_map_phys(struct agx_space *space, u64 va, phys_addr_t pa, u64 size, u64 prot);
void agx_space_map_pages(struct agx_space *space, u64 va, const struct agx_pages *pages,
			 size_t first, size_t count, u64 prot);
/* @sgt comes from agx_bo_pin(). */
void agx_space_map_sgt(struct agx_space *space, u64 va, struct sg_table *sgt, u64 offset, u64 size,
		       u64 prot);
void agx_space_unmap(struct agx_space *space, u64 va, u64 size);

/* On return, no old translation of the range is in use. Never sleeps. */
void agx_space_flush(struct agx_space *space, u64 va, u64 size);

#endif /* AGX_SPACE_H */
