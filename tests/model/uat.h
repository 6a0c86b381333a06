/* SPDX-License-Identifier: GPL-2.0-only */
/* The MMU, which Apple calls UAT: its tables, its context table and its TLB. */
#ifndef MODEL_UAT_H
#define MODEL_UAT_H

#include "map.h"
#include "mem.h"

#define UAT_ADDRESS_MASK	0x3ffffffc000ull
#define UAT_ROOT_ENTRIES	64
#define UAT_TABLE_ENTRIES	2048
#define UAT_HOST_ROOT_ENTRY	2

/**
 * struct uat_context - what the MMU remembers of a context
 * @cached: its low word as the TLB has it, or 0
 * @suspect: the last audit found @cached out of date
 * @holds: unfinished works that name it
 * @held: its low word when they were published
 */
struct uat_context {
	u64 cached;
	bool suspect;
	unsigned int holds;
	u64 held;
};

/**
 * struct uat_survey - the pages that a space had mapped after an invalidation
 * @due: the root entries whose pages are yet to be noted, on their next use
 * @pages: page number / 64 to a bit for each of those pages
 */
struct uat_survey {
	u64 due;
	struct map pages;
};

/**
 * struct uat - the MMU
 * @context_table: physical address of the context table
 * @fw_root: physical address of the firmware's root
 * @on: the firmware has been started and not stopped
 * @fw_frozen: the firmware ignored a request to stop, so none of its pages may go
 * @remembers_holes: a new mapping of the kernel's must be followed by an invalidation
 * @tlb: page number to leaf entry, for each space
 * @surveys: what each space had mapped when it was last invalidated as a whole
 * @contexts: the contexts
 * @shadows: page number to the guards' copy of that physical page
 * @invalidations: how many of each kind there have been
 */
struct uat {
	u64 context_table;
	u64 fw_root;
	bool on;
	bool fw_frozen;
	bool remembers_holes;
	struct map tlb[CONTEXTS + 1];
	struct uat_survey surveys[CONTEXTS + 1];
	struct uat_context contexts[CONTEXTS];
	struct map shadows;
	u64 invalidations[MODEL_TLBI_VAAE1OS + 1];
};

void uat_create(struct model *m);
void uat_destroy(struct model *m);
void uat_invalidate(struct model *m, enum model_tlbi op, u64 operand);

/* Reports what has been out of date in the TLB since the previous audit. */
void uat_audit(struct model *m);

/* Fatal unless both words are valid and have the right ASID. */
bool uat_check_context(struct model *m, unsigned int context, const char *user);

/* Reports a high root that is no empty table. */
void uat_check_high_root(struct model *m, unsigned int context);

/* For a page of the kernel's that missed the TLB: reports it if no invalidation followed it. */
void uat_check_announced(struct model *m, unsigned int space, u64 va, const char *name);

/* While a context is held, its entry must not change. */
void uat_hold_context(struct model *m, unsigned int context);
void uat_release_context(struct model *m, unsigned int context);

/* Returns whether to go on. */
typedef bool uat_visitor(void *opaque, u64 va, const struct mapping *page);

/* Visits in order each mapped page with an address from @first to @last. Leaves the TLB alone. */
void uat_visit(struct model *m, unsigned int space, u64 first, u64 last, uat_visitor *visit,
	       void *opaque);

const char *mem_class_name(enum mem_class class);

/* "firmware" or "context 7", valid until the next call. */
const char *mem_space_name(unsigned int space);

/* Physical memory. What is not RAM reads as zero and ignores writes. */
u64 phys_load(struct model *m, u64 pa, size_t size);
void phys_write(struct model *m, u64 pa, const void *from, size_t size);
void phys_store(struct model *m, u64 pa, size_t size, u64 value);

/* The words of the page that an entry or address @pa names, or NULL if it is not RAM. */
const u64 *phys_page(struct model *m, u64 pa);

/* Lets the guards know of a write by the model, within one page. */
void guards_note_write(struct model *m, u64 pa, const void *from, size_t size);

#endif /* MODEL_UAT_H */
