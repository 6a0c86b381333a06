// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Reading a VM's memory
 *
 * A reader translates as the GPU does, through the page tables. That takes three loads however
 * many mappings there are, and needs no special case for an import or a repeated page. It holds
 * &agx_vm.lock, for which no fence waits, so no page can go away under it.
 *
 * Two things that the GPU can reach count as unmapped: the kernel's own objects, and mappings
 * that only linger for earlier jobs after their handle was closed.
 *
 * Clients write streams through write-combined mappings, which bypass the caches. A mapping of
 * that type in the kernel would cost an allocation for each object and a trip to memory for each
 * word. So chunks are copied from the linear map, between two invalidations: the first makes the
 * copy come from memory, and the second leaves no line for the GPU to snoop once the client has
 * written the next stream there.
 */

#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/string.h>

#include "mmu/agx_cache.h"
#include "mmu/agx_mapping.h"
#include "mmu/agx_reader.h"
#include "mmu/agx_space.h"

static_assert(AGX_READER_PAGE_SIZE == AGX_PAGE_SIZE);

int agx_reader_open(struct agx_reader *reader, struct agx_vm *vm)
{
	/* Page 0 is never mapped. */
	*reader = (struct agx_reader) { .vm = vm };

	return mutex_lock_killable(&vm->lock);
}

void agx_reader_close(struct agx_reader *reader)
{
	mutex_unlock(&reader->vm->lock);
}

static bool is_closing(struct agx_vm *vm, u64 page)
{
	struct drm_gpuva *va;

	if (list_empty(&vm->closing))
		return false;

	va = drm_gpuva_find_first(&vm->base, page, AGX_PAGE_SIZE);

	return va && !list_empty(&to_agx_mapping(va)->link);
}

static u64 translate(struct agx_reader *reader, u64 addr)
{
	struct agx_vm *vm = reader->vm;
	u64 page = addr & AGX_PAGE_MASK;

	lockdep_assert_held(&vm->lock);

	if (page == reader->page)
		return reader->entry;

	reader->page = page;
	if (agx_vm_check_range(vm, page, AGX_PAGE_SIZE) || is_closing(vm, page))
		reader->entry = 0;
	else
		reader->entry = agx_pgtable_entry(&vm->space->tree, page);

	return reader->entry;
}

unsigned int agx_reader_rights(struct agx_reader *reader, u64 addr)
{
	switch (translate(reader, addr) & ~AGX_PTE_ADDRESS) {
	case AGX_PROT_GPU_RO:
		return AGX_MAY_READ;
	case AGX_PROT_GPU_WO:
		return AGX_MAY_WRITE;
	case AGX_PROT_GPU_RW:
		return AGX_MAY_READ | AGX_MAY_WRITE;
	default:
		return 0;
	}
}

int agx_reader_fetch(struct agx_reader *reader, u64 addr, void *chunk)
{
	phys_addr_t phys = (translate(reader, addr) & AGX_PTE_ADDRESS) | (addr & ~AGX_PAGE_MASK);
	const void *cpu;

	if (!(agx_reader_rights(reader, addr) & AGX_MAY_READ))
		return -EFAULT;
	/* An import can be another device's memory. */
	if (!pfn_is_map_memory(PHYS_PFN(phys)))
		return -ENXIO;
	if (fatal_signal_pending(current))
		return -EINTR;
	cond_resched();

	cpu = phys_to_virt(phys);
	agx_cache_flush(cpu, AGX_CHUNK_SIZE);
	mb(); /* The client's writes and the invalidation must complete before the copy. */
	memcpy(chunk, cpu, AGX_CHUNK_SIZE);
	agx_cache_flush(cpu, AGX_CHUNK_SIZE);
	mb(); /* This one must before the client learns that it can write again. */

	return 0;
}
