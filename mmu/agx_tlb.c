// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: TLB invalidation
 *
 * The MMU has no registers for this. The GPU and the firmware's processor obey the CPU's own
 * TLB instructions, but only the outer-shareable forms, which the kernel's helpers never emit.
 * Their ASIDs share numbers with the CPU's, which merely loses a few entries needlessly.
 *
 * A barrier waits only for the invalidations of its own CPU, and the one that comes with a task
 * switch is inner-shareable, so each sequence runs with preemption off.
 */

#include <linux/bitops.h>
#include <linux/preempt.h>

#include <asm/barrier.h>
#include <asm/tlbflush.h>

#include "mmu/agx_pgtable.h"
#include "mmu/agx_tlb.h"

/* Beyond this, one invalidation of the whole context replaces one for each page. */
#define MAX_SIZE_BY_PAGE	(64 * AGX_PAGE_SIZE)

static void flush_begin(void)
{
	preempt_disable();
	dsb(sy);
}

static void flush_end(void)
{
	dsb(sy);
	isb();
	preempt_enable();
}

void agx_tlb_flush_context(unsigned int slot)
{
	flush_begin();
	__tlbi(aside1os, agx_tlbi_context(slot));
	flush_end();
}

static void invalidate_range(unsigned int slot, u64 va, u64 size, bool by_page)
{
	if (!by_page || size > MAX_SIZE_BY_PAGE) {
		__tlbi(aside1os, agx_tlbi_context(slot));
		return;
	}

	for (u64 offset = 0; offset < size; offset += AGX_PAGE_SIZE)
		__tlbi(vae1os, agx_tlbi_context(slot) | agx_tlbi_page(va + offset));
}

/*
 * The mask at @contexts is read after the first barrier and needs no lock. A context that joins
 * it later can only see the new entries, and one that has left it has been invalidated whole.
 */
void agx_tlb_flush_range(const u64 *contexts, u64 va, u64 size, bool by_page)
{
	flush_begin();
	for (u64 left = READ_ONCE(*contexts); left; left &= left - 1)
		invalidate_range(__ffs64(left), va, size, by_page);
	flush_end();
}

/* The firmware's mappings are global: no invalidation by ASID removes them. */
void agx_tlb_flush_global(u64 va, u64 size)
{
	flush_begin();
	for (u64 offset = 0; offset < size; offset += AGX_PAGE_SIZE)
		__tlbi(vaae1os, agx_tlbi_page(va + offset));
	flush_end();
}

void agx_tlb_flush_all(void)
{
	flush_begin();
	__tlbi(vmalle1os);
	flush_end();
}
