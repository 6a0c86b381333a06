// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The A18 Pro's memory
 *
 * The start-up and each lane need dozens of areas, at given addresses in up to three
 * spaces. All are first obtained, which can fail and be undone, and then mapped, for
 * good: the firmware caches some, and no way is known to make it let go of them.
 *
 * A set is constant once it is mapped, and needs no lock.
 */

#include <linux/slab.h>

#include "fw/g17/agx_g17_memory.h"
#include "mmu/agx_mmu.h"
#include "mmu/agx_pages.h"
#include "mmu/agx_space.h"

#define AGX_G17_MEMORY_GFP	(GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

/**
 * struct agx_g17_area - pages at an address
 * @link: in &agx_g17_memory.areas
 * @space: where they are mapped, or NULL if they are only ever shared
 * @va: at which address
 * @size: in whole pages
 * @prot: their class of mapping
 * @own: the pages, unless they are another area's
 * @pages: @own, or that area's
 * @first: the first of @pages that it maps
 */
struct agx_g17_area {
	struct list_head link;
	struct agx_space *space;
	u64 va;
	u64 size;
	u64 prot;
	struct agx_pages own;
	const struct agx_pages *pages;
	size_t first;
};

void agx_g17_memory_init(struct agx_g17_memory *memory, struct agx_mmu *mmu)
{
	*memory = (struct agx_g17_memory){ .mmu = mmu };
	INIT_LIST_HEAD(&memory->areas);
}

void agx_g17_memory_free(struct agx_g17_memory *memory)
{
	struct agx_g17_area *area, *next;

	list_for_each_entry_safe(area, next, &memory->areas, link) {
		agx_pages_free(memory->mmu, &area->own);
		kfree(area);
	}
	agx_g17_memory_init(memory, memory->mmu);
}

/* Widens the range to whole pages. Returns NULL once anything has failed. */
static struct agx_g17_area *agx_g17_area_create(struct agx_g17_memory *memory,
						struct agx_space *space, u64 va, u64 size, u64 prot)
{
	struct agx_g17_area *area = memory->error ? NULL : kzalloc_obj(*area);

	if (!area) {
		memory->error = memory->error ?: -ENOMEM;
		return NULL;
	}

	area->space = space;
	area->va = va & AGX_PAGE_MASK;
	area->size = ALIGN(va + size, AGX_PAGE_SIZE) - area->va;
	area->prot = prot;
	list_add_tail(&area->link, &memory->areas);

	if (space)
		memory->error = agx_space_prepare(space, area->va, area->size);

	return memory->error ? NULL : area;
}

/* Adds zeroed pages. */
void agx_g17_memory_add(struct agx_g17_memory *memory, struct agx_space *space, u64 va, u64 size,
			u64 prot)
{
	struct agx_g17_area *area = agx_g17_area_create(memory, space, va, size, prot);

	if (!area)
		return;

	area->pages = &area->own;
	memory->bytes += area->size;
	memory->error = agx_pages_alloc(memory->mmu, &area->own, area->size, AGX_G17_MEMORY_GFP) ?:
			agx_pages_vmap(&area->own);
}

static const struct agx_g17_area *agx_g17_area_find(const struct agx_g17_memory *memory, u64 va)
{
	const struct agx_g17_area *area;

	list_for_each_entry(area, &memory->areas, link)
		if (area->own.count && va - area->va < area->size)
			return area;

	return NULL;
}

/* For an address that was added. The result holds up to the end of its area. */
void *agx_g17_memory_cpu(const struct agx_g17_memory *memory, u64 va)
{
	const struct agx_g17_area *area = agx_g17_area_find(memory, va);

	return area ? area->own.cpu + (va - area->va) : NULL;
}

static void agx_g17_area_alias(struct agx_g17_memory *memory, struct agx_space *space, u64 va,
			       u64 size, u64 prot, const struct agx_g17_memory *source,
			       u64 source_va)
{
	struct agx_g17_area *area = agx_g17_area_create(memory, space, va, size, prot);
	const struct agx_g17_area *original;

	if (!area)
		return;

	original = agx_g17_area_find(source, source_va);
	area->pages = original->pages;
	area->first = (source_va - original->va) >> AGX_PAGE_SHIFT;
}

/* Adds a second, writable address for what @source, which must stay, has at @source_va. */
void agx_g17_memory_alias(struct agx_g17_memory *memory, struct agx_space *space, u64 va, u64 size,
			  const struct agx_g17_memory *source, u64 source_va)
{
	agx_g17_area_alias(memory, space, va, size, AGX_PROT_GPU_RW, source, source_va);
}

/* Lets the GPU read, in context 0, what the firmware has at @va. */
void agx_g17_memory_alias_low(struct agx_g17_memory *memory, u64 low, u64 size, u64 va)
{
	agx_g17_area_alias(memory, memory->mmu->device, low, size, AGX_PROT_GPU_RO, memory, va);
}

/* Adds all of @source, at the addresses that it has there. */
void agx_g17_memory_share(struct agx_g17_memory *memory, struct agx_space *space,
			  const struct agx_g17_memory *source)
{
	const struct agx_g17_area *area;

	list_for_each_entry(area, &source->areas, link)
		agx_g17_memory_alias(memory, space, area->va, area->size, source, area->va);
}

void agx_g17_memory_add_run(struct agx_g17_memory *memory, const struct agx_g17_run *run)
{
	u64 size = run->pages * AGX_PAGE_SIZE;

	agx_g17_memory_add(memory, memory->mmu->firmware, run->va, size, run->prot);
	if (run->low)
		agx_g17_area_alias(memory, memory->mmu->device, run->low, size, run->low_prot,
				   memory, run->va);
}

void agx_g17_memory_add_runs(struct agx_g17_memory *memory, const struct agx_g17_runs *runs)
{
	for (unsigned int i = 0; i < runs->count; i++)
		agx_g17_memory_add_run(memory, &runs->runs[i]);
}

/* Maps a set that has no error, with all that has been written to it so far. */
void agx_g17_memory_map(const struct agx_g17_memory *memory)
{
	const struct agx_g17_area *area;

	list_for_each_entry(area, &memory->areas, link) {
		if (area->own.count)
			agx_cache_publish(area->own.cpu, area->size);

		agx_space_map_pages(area->space, area->va, area->pages, area->first,
				    area->size >> AGX_PAGE_SHIFT, area->prot);
		agx_space_flush(area->space, area->va, area->size);
	}
}
