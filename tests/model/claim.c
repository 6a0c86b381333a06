// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "claim.h"

/* Two levels cover the 28 bits of a physical page number. */
#define LEVEL_BITS	14
#define LEVEL_ENTRIES	BIT(LEVEL_BITS)

struct claimed_page {
	u64 va;
	u64 pa;
	const char *name;
};

struct claims {
	struct model *m;
	struct claim **owners[LEVEL_ENTRIES];
};

struct claims *claims_create(struct model *m)
{
	struct claims *all = model_alloc(sizeof(*all));

	all->m = m;
	return all;
}

void claims_destroy(struct claims *all)
{
	for (size_t i = 0; i < LEVEL_ENTRIES; i++)
		free(all->owners[i]);
	free(all);
}

static struct claim **owner_of(struct claims *all, u64 pa)
{
	u64 page = pa >> GPU_PAGE_SHIFT;
	struct claim ***leaf = &all->owners[(page >> LEVEL_BITS) % LEVEL_ENTRIES];

	if (!*leaf)
		*leaf = model_alloc(LEVEL_ENTRIES * sizeof(**leaf));
	return &(*leaf)[page % LEVEL_ENTRIES];
}

static void append(struct claim *claim, struct claimed_page page)
{
	if (claim->count == claim->capacity) {
		struct claimed_page *old = claim->pages;

		claim->capacity = MAX(2 * claim->capacity, 16);
		claim->pages = model_alloc(claim->capacity * sizeof(page));
		if (old)
			memcpy(claim->pages, old, claim->count * sizeof(page));
		free(old);
	}
	claim->pages[claim->count++] = page;
}

static void report_overlap(struct claims *all, const struct claim *owner,
			   const struct claimed_page *page)
{
	const struct claimed_page *other = owner->pages;

	while (other->pa != page->pa)
		other++;
	violation(all->m, "overlap", "%s at %#lx is the same memory (PA %#lx) as live %s at %#lx",
		  page->name, page->va, page->pa, other->name, other->va);
}

bool claim_add(struct claims *all, struct claim *claim, struct span span)
{
	struct claimed_page page = { .va = span.va & -GPU_PAGE_SIZE, .name = span.name };

	if (!mem_check(all->m, span))
		return false;

	for (; page.va < span.va + span.size; page.va += GPU_PAGE_SIZE) {
		struct mapping mapping;
		struct claim **owner;

		if (!mem_translate(all->m, span.space, page.va, &mapping))
			return false;
		page.pa = mapping.pa;
		owner = owner_of(all, page.pa);
		if (*owner && (*owner == claim || (*owner)->users)) {
			report_overlap(all, *owner, &page);
			return false;
		}
		*owner = claim;
		append(claim, page);
	}
	return true;
}

void claim_verify(struct claims *all, struct claim *claim, unsigned int context, size_t pages)
{
	for (pages = MIN(pages, claim->count); pages; pages--) {
		size_t sample = claim->next_sample++ % claim->count;
		const struct claimed_page *page = &claim->pages[sample];
		struct mapping mapping;

		if (!mem_check(all->m, GPU_SPAN(context, page->va, 1, GPU_RW, page->name)) ||
		    !mem_translate(all->m, context, page->va, &mapping))
			return;
		if (mapping.pa != page->pa || *owner_of(all, page->pa) != claim) {
			fatal(all->m, "memory-moved",
			      "%s at %#lx in context %u is at PA %#lx; its page was %#lx, %s",
			      page->name, page->va, context, mapping.pa, page->pa,
			      *owner_of(all, page->pa) == claim ? "and may not change" :
			      "which has since served another object");
			return;
		}
	}
}

void claim_drop(struct claims *all, struct claim *claim)
{
	for (size_t i = 0; i < claim->count; i++) {
		struct claim **owner = owner_of(all, claim->pages[i].pa);

		if (*owner == claim)
			*owner = NULL;
	}
	free(claim->pages);
	*claim = (struct claim){};
}
