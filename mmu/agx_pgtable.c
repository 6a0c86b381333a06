// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Page tables
 *
 * The GPU and the firmware's processor translate through ARMv8 stage-1 tables with 16 KiB pages
 * and three levels: root, middle and leaf. There are no block entries.
 *
 * Making tables exist is separate from filling them, so that memory is obtained where that may
 * fail and reclaim, and mapped where it may do neither.
 *
 * A table is linked atomically and stays until its tree dies. So callers that own different
 * addresses need no common lock: a client's binds, which reclaim, never hold up the kernel's
 * mappings in the same tree, which fences wait for.
 *
 * Every entry that is written is also cleaned from the CPU's caches. Waiting for that, and the
 * TLB, are left to the caller.
 */

#include <linux/atomic.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "mmu/agx_cache.h"
#include "mmu/agx_pgtable.h"

#define TABLE_ENTRIES	(AGX_PAGE_SIZE / sizeof(u64))

static unsigned int middle_index(u64 va)
{
	return (va >> AGX_MIDDLE_SHIFT) % TABLE_ENTRIES;
}

static unsigned int leaf_index(u64 va)
{
	return (va >> AGX_PAGE_SHIFT) % TABLE_ENTRIES;
}

static u64 *table_at(const u64 *link)
{
	u64 entry = READ_ONCE(*link);

	return entry ? __va(entry & AGX_PTE_ADDRESS) : NULL;
}

static u64 *table_alloc(struct agx_pgtable *pt)
{
	u64 *table = pt->source->alloc(pt->source);

	if (table) {
		agx_cache_clean(table, AGX_PAGE_SIZE);
		mb(); /* The walker must find zeroes in memory as soon as the table is linked. */
	}

	return table;
}

static u64 *table_obtain(struct agx_pgtable *pt, u64 *link)
{
	if (!table_at(link)) {
		u64 *table = table_alloc(pt);

		if (!table)
			return NULL;
		if (cmpxchg64(link, 0, __pa(table) | AGX_PTE_VALID))
			pt->source->free(pt->source, table);
	}

	/* Even if another task linked the table: that one may not have got this far. */
	agx_cache_clean(link, sizeof(*link));

	return table_at(link);
}

static void free_leaves(struct agx_pgtable *pt, const u64 *middle)
{
	for (unsigned int i = 0; i < TABLE_ENTRIES; i++) {
		if (middle[i])
			pt->source->free(pt->source, table_at(&middle[i]));
	}
}

int agx_pgtable_init(struct agx_pgtable *pt, struct agx_table_source *source)
{
	pt->source = source;
	pt->foreign = NULL;
	pt->root = table_alloc(pt);

	return pt->root ? 0 : -ENOMEM;
}

void agx_pgtable_fini(struct agx_pgtable *pt)
{
	if (pt->foreign)
		free_leaves(pt, pt->foreign);

	for (unsigned int i = 0; i < AGX_ROOT_ENTRIES; i++) {
		u64 *middle = table_at(&pt->root[i]);

		if (!middle)
			continue;
		free_leaves(pt, middle);
		pt->source->free(pt->source, middle);
		cond_resched();
	}

	pt->source->free(pt->source, pt->root);
}

/**
 * agx_pgtable_graft() - move a tree under a middle table that belongs to someone else
 * @pt: a tree that nothing else is using, and that only ever maps within one root entry
 * @va: an address in that root entry
 * @middle: the table, which need not be in the linear map and is never freed
 *
 * Return: 0, or -EBUSY, with nothing changed, if @middle is not empty.
 */
int agx_pgtable_graft(struct agx_pgtable *pt, u64 va, u64 *middle)
{
	u64 *link = &pt->root[agx_root_index(va)];
	u64 *own = table_at(link);

	if (!mem_is_zero(middle, AGX_PAGE_SIZE))
		return -EBUSY;

	pt->foreign = middle;
	if (!own)
		return 0;

	mb(); /* The leaves must be in memory before the walker can reach them. */
	for (unsigned int i = 0; i < TABLE_ENTRIES; i++)
		WRITE_ONCE(middle[i], own[i]);
	agx_cache_clean(middle, AGX_PAGE_SIZE);

	*link = 0;
	pt->source->free(pt->source, own);

	return 0;
}

/* The tables made before a failure stay, empty. */
int agx_pgtable_prepare(struct agx_pgtable *pt, u64 va, u64 size)
{
	for (u64 span; size; va += span, size -= span) {
		u64 *middle = pt->foreign ?: table_obtain(pt, &pt->root[agx_root_index(va)]);

		if (!middle || !table_obtain(pt, &middle[middle_index(va)]))
			return -ENOMEM;
		span = agx_leaf_span(va, size);
	}

	return 0;
}

static u64 *find_entry(const struct agx_pgtable *pt, u64 va)
{
	u64 *middle = pt->foreign ?: table_at(&pt->root[agx_root_index(va)]);
	u64 *leaf = middle ? table_at(&middle[middle_index(va)]) : NULL;

	return leaf ? &leaf[leaf_index(va)] : NULL;
}

/* The table at @level that translates @va, or NULL. Not for a grafted tree. */
const u64 *agx_pgtable_table(const struct agx_pgtable *pt, u64 va, unsigned int level)
{
	const u64 *table = pt->root;

	for (unsigned int above = 0; table && above < level; above++)
		table = table_at(&table[above ? middle_index(va) : agx_root_index(va)]);

	return table;
}

/* Returns 0 if nothing is mapped at @va. */
u64 agx_pgtable_entry(const struct agx_pgtable *pt, u64 va)
{
	const u64 *entry = find_entry(pt, va);

	return entry ? READ_ONCE(*entry) : 0;
}

/* The class of the mapping at @va, or 0 if there is none. */
u64 agx_pgtable_prot(const struct agx_pgtable *pt, u64 va)
{
	return agx_pgtable_entry(pt, va) & ~AGX_PTE_ADDRESS;
}

/* Writes @value, @value + @step and so on, or zeroes if both are 0. */
static void fill(struct agx_pgtable *pt, u64 va, u64 size, u64 value, u64 step)
{
	for (u64 span; size; va += span, size -= span) {
		u64 *entries = find_entry(pt, va);
		unsigned int count;

		span = agx_leaf_span(va, size);
		if (!entries) {
			WARN_ONCE(value, "agx: mapping at %#llx was not prepared\n", va);
			continue;
		}

		count = span >> AGX_PAGE_SHIFT;
		for (unsigned int i = 0; i < count; i++, value += step)
			WRITE_ONCE(entries[i], value);
		agx_cache_clean(entries, count * sizeof(*entries));
	}
}

void agx_pgtable_map(struct agx_pgtable *pt, u64 va, u64 pa, u64 size, u64 prot)
{
	fill(pt, va, size, pa | prot, AGX_PAGE_SIZE);
}

/* Maps the page at @pa at every address of the range. */
void agx_pgtable_map_repeat(struct agx_pgtable *pt, u64 va, u64 pa, u64 size, u64 prot)
{
	fill(pt, va, size, pa | prot, 0);
}

/* Maps the pages whose numbers are in @frames. */
void agx_pgtable_map_frames(struct agx_pgtable *pt, u64 va, const u32 *frames, u64 size, u64 prot)
{
	u64 count = size >> AGX_PAGE_SHIFT;

	for (u64 first = 0, end; first < count; first = end) {
		end = first + 1;
		while (end < count && frames[end] == frames[end - 1] + 1)
			end++;

		agx_pgtable_map(pt, va + (first << AGX_PAGE_SHIFT),
				(u64)frames[first] << AGX_PAGE_SHIFT,
				(end - first) << AGX_PAGE_SHIFT, prot);
	}
}

void agx_pgtable_unmap(struct agx_pgtable *pt, u64 va, u64 size)
{
	fill(pt, va, size, 0, 0);
}
