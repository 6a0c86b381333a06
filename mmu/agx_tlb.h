/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_TLB_H
#define AGX_TLB_H

#include <linux/bitfield.h>
#include <linux/bits.h>
#include <linux/types.h>

#define AGX_TLBI_ASID		GENMASK_ULL(63, 48)
/* Addresses count 4 KiB units although pages are 16 KiB. */
#define AGX_TLBI_UNIT_SHIFT	12
#define AGX_TLBI_PAGE		GENMASK_ULL(43, 2)

/* The operand that names a context. Its ASID is its number. */
static inline u64 agx_tlbi_context(unsigned int slot)
{
	return FIELD_PREP(AGX_TLBI_ASID, slot);
}

/* The operand that names a page; OR the two for a page of one context. */
static inline u64 agx_tlbi_page(u64 va)
{
	return (va >> AGX_TLBI_UNIT_SHIFT) & AGX_TLBI_PAGE;
}

/* Each waits for earlier writes and cleans, invalidates, and waits for that. None sleeps. */
void agx_tlb_flush_context(unsigned int slot);
void agx_tlb_flush_range(const u64 *contexts, u64 va, u64 size, bool by_page);
void agx_tlb_flush_global(u64 va, u64 size);
void agx_tlb_flush_all(void);

#endif /* AGX_TLB_H */
