// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: CPU cache maintenance
 *
 * The table walker is taken not to snoop the CPU's caches. The kernel exports its own
 * maintenance by address only through the DMA API, which does not fit reserved regions and
 * adds a barrier to every call, so the two instructions are written out here.
 */

#include <linux/align.h>

#include "mmu/agx_cache.h"

void agx_cache_clean(const void *cpu, size_t size)
{
	const void *line = PTR_ALIGN_DOWN(cpu, AGX_CACHE_LINE);

	for (; line < cpu + size; line += AGX_CACHE_LINE)
		asm volatile("dc cvac, %0" : : "r" (line) : "memory");
}

void agx_cache_flush(const void *cpu, size_t size)
{
	const void *line = PTR_ALIGN_DOWN(cpu, AGX_CACHE_LINE);

	for (; line < cpu + size; line += AGX_CACHE_LINE)
		asm volatile("dc civac, %0" : : "r" (line) : "memory");
}
