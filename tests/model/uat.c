// SPDX-License-Identifier: GPL-2.0-only
/*
 * The table walker and the TLB.
 *
 * Every access walks the tables and compares the result with the TLB, so the
 * use of a stale entry is reported at once. A stale entry that nothing uses is
 * found by the audit. As hardware may, the TLB refills an entry as soon as it
 * has been invalidated, so that it knows pages which no work has touched.
 */
#include <endian.h>
#include <stdlib.h>

#include "uat.h"

#define ENTRY_VALID		3
#define LEAF_NOT_GLOBAL		BIT(11)
#define CONTEXT_VALID		BIT(0)
#define ASID_SHIFT		48
#define HALF_BITS		42
#define HIGH_HALF		(~0ull << HALF_BITS)
#define LEVELS			3
#define ROOT_ENTRY_SPAN		BIT(36)
#define HOST_WINDOW		(HIGH_HALF + UAT_HOST_ROOT_ENTRY * ROOT_ENTRY_SPAN)

/* Marks a TLB entry that an audit has found stale. No leaf of a known class has this bit. */
#define TLB_SUSPECT		BIT(63)

static const struct {
	u64 attributes;
	enum mem_class class;
	const char *name;
} classes[] = {
	{ 0x00c0000000000443, FW_CACHED, "FW_CACHED" },
	{ 0x00c000000000044b, FW_SHARED, "FW_SHARED" },
	{ 0x008000000000044b, FW_SHARED_RO, "FW_SHARED_RO" },
	{ 0x00c0000000000447, FW_MMIO, "FW_MMIO" },
	{ 0x0080000000000447, FW_MMIO_RO, "FW_MMIO_RO" },
	{ 0x00c0000000000c8b, GPU_RW, "GPU_RW" },
	{ 0x0080000000000c8b, GPU_RO, "GPU_RO" },
	{ 0x00a0000000000c8b, GPU_WO, "GPU_WO" },
};

static enum mem_class class_of(u64 leaf)
{
	for (size_t i = 0; i < ARRAY_SIZE(classes); i++)
		if ((leaf & ~UAT_ADDRESS_MASK) == classes[i].attributes)
			return classes[i].class;
	return MEM_ODD;
}

const char *mem_class_name(enum mem_class class)
{
	for (size_t i = 0; i < ARRAY_SIZE(classes); i++)
		if (classes[i].class == class)
			return classes[i].name;
	return "of no known class";
}

const char *mem_space_name(unsigned int space)
{
	static char name[sizeof("context 4294967295")];

	if (space == SPACE_FW)
		return "firmware";
	snprintf(name, sizeof(name), "context %u", space);
	return name;
}

static u64 context_word(struct model *m, unsigned int context, bool high)
{
	return phys_load(m, m->uat->context_table + 16 * context + 8 * high, 8);
}

static bool context_word_ok(u64 word, unsigned int context)
{
	return (word & ~UAT_ADDRESS_MASK) == ((u64)context << ASID_SHIFT | CONTEXT_VALID);
}

/* For each level, the highest and the lowest address bit of its index. */
static const u8 index_bits[LEVELS][2] = { { 41, 36 }, { 35, 25 }, { 24, 14 } };

static u64 root_word(struct model *m, unsigned int space)
{
	return space == SPACE_FW ? m->uat->fw_root | CONTEXT_VALID : context_word(m, space, false);
}

/* Returns the leaf, or 0 with the level that has no entry. @strict reports odd table entries. */
static u64 walk(struct model *m, unsigned int space, u64 va, unsigned int *level, bool strict)
{
	bool fw = space == SPACE_FW;
	u64 entry = root_word(m, space);

	*level = 1;
	if (!(entry & CONTEXT_VALID) || (va & HIGH_HALF) != (fw ? HIGH_HALF : 0))
		return 0;

	for (;; ++*level) {
		u64 index = bits(va, index_bits[*level - 1][0], index_bits[*level - 1][1]);

		entry = phys_load(m, (entry & UAT_ADDRESS_MASK) + 8 * index, 8);
		if ((entry & ENTRY_VALID) != ENTRY_VALID)
			return 0;
		if (*level == LEVELS)
			return entry;
		/* The firmware's own root entries carry further bits. */
		if (strict && (entry & ~UAT_ADDRESS_MASK) != ENTRY_VALID && !(fw && *level == 1))
			violation(m, "table-entry",
				  "%s address %#lx: level %u entry is %#lx, expected a table's address with only bits 1:0 set",
				  mem_space_name(space), va, *level, entry);
	}
}

struct tour {
	struct model *m;
	u64 first;
	u64 last;
	uat_visitor *visit;
	void *opaque;
};

/* @parent names the table, which covers the addresses from @base on. */
static bool visit_table(const struct tour *tour, unsigned int level, u64 parent, u64 base)
{
	const u64 *table = phys_page(tour->m, parent);
	u64 entries = level == 1 ? UAT_ROOT_ENTRIES : UAT_TABLE_ENTRIES;
	u64 step = BIT(index_bits[level - 1][1]);

	for (u64 i = 0, va = base; table && i < entries && va <= tour->last; i++, va += step) {
		u64 entry = le64toh(__atomic_load_n(&table[i], __ATOMIC_ACQUIRE));
		struct mapping page;

		if ((entry & ENTRY_VALID) != ENTRY_VALID || va + step - 1 < tour->first)
			continue;
		page = (struct mapping){ entry & UAT_ADDRESS_MASK, entry, class_of(entry), level };
		if (level < LEVELS ? !visit_table(tour, level + 1, entry, va) :
				     !tour->visit(tour->opaque, va, &page))
			return false;
	}
	return true;
}

void uat_visit(struct model *m, unsigned int space, u64 first, u64 last, uat_visitor *visit,
	       void *opaque)
{
	const struct tour tour = { m, first, last, visit, opaque };
	u64 root = root_word(m, space);

	if (root & CONTEXT_VALID)
		visit_table(&tour, 1, root, space == SPACE_FW ? HIGH_HALF : 0);
}

static u64 current_leaf(struct model *m, unsigned int space, u64 page)
{
	unsigned int level;

	return walk(m, space, page << GPU_PAGE_SHIFT, &level, false);
}

static void report_stale(struct model *m, unsigned int space, u64 page, u64 cached, u64 leaf)
{
	violation(m, "tlb-stale",
		  "%s page %#lx: the leaf changed from %#lx to %#lx and the TLB was not invalidated",
		  mem_space_name(space), page << GPU_PAGE_SHIFT, cached, leaf);
}

static void forget_space(struct uat *uat, unsigned int space)
{
	map_clear(&uat->tlb[space]);
	map_clear(&uat->surveys[space].pages);
	uat->surveys[space].due = UINT64_MAX;
	if (space != SPACE_FW) {
		uat->contexts[space].cached = 0;
		uat->contexts[space].suspect = false;
	}
}

static void check_hold(struct model *m, unsigned int n)
{
	struct uat_context *context = &m->uat->contexts[n];
	u64 word = context_word(m, n, false);

	if (!m->uat->on || !context->holds || word == context->held)
		return;
	violation(m, "context-changed",
		  "context %u changed from %#lx to %#lx while %u unfinished works name it", n,
		  context->held, word, context->holds);
	context->held = word;
}

static bool context_is_stale(struct model *m, unsigned int n)
{
	u64 cached = m->uat->contexts[n].cached;

	return cached && cached != context_word(m, n, false);
}

static void report_stale_context(struct model *m, unsigned int n)
{
	violation(m, "tlb-stale-context",
		  "context %u changed from %#lx to %#lx and its ASID was not invalidated", n,
		  m->uat->contexts[n].cached, context_word(m, n, false));
	forget_space(m->uat, n);
}

static void fill(struct model *m, unsigned int space, u64 page, u64 leaf)
{
	bool known = class_of(leaf) != MEM_ODD;

	map_put(&m->uat->tlb[space], page, known ? leaf : 0);
	if (known && space != SPACE_FW && !m->uat->contexts[space].cached)
		m->uat->contexts[space].cached = context_word(m, space, false);
}

static void check_new_leaf(struct model *m, unsigned int space, u64 va, u64 leaf)
{
	bool global = !(leaf & LEAF_NOT_GLOBAL);
	bool fw = space == SPACE_FW;
	unsigned int level;

	walk(m, space, va, &level, true);
	if (global != fw)
		violation(m, "leaf-global",
			  "%s address %#lx: leaf %#lx must have bit 11 (not global) %s",
			  mem_space_name(space), va, leaf, fw ? "clear" : "set");
	else if (class_of(leaf) == MEM_ODD)
		violation(m, "leaf-attributes",
			  "%s address %#lx: leaf %#lx has the attributes of no class",
			  mem_space_name(space), va, leaf);
}

bool mem_translate(struct model *m, unsigned int space, u64 va, struct mapping *mapping)
{
	u64 page = va >> GPU_PAGE_SHIFT;
	u64 cached, leaf;

	*mapping = (struct mapping){ .level = 1 };
	if (space > SPACE_FW)
		return false;
	if (space != SPACE_FW && context_is_stale(m, space))
		report_stale_context(m, space);

	leaf = walk(m, space, va, &mapping->level, false);
	cached = map_get(&m->uat->tlb[space], page) & ~TLB_SUSPECT;
	if (leaf != cached) {
		if (cached)
			report_stale(m, space, page, cached, leaf);
		if (leaf)
			check_new_leaf(m, space, va, leaf);
		fill(m, space, page, leaf);
	}

	mapping->missed = leaf && !cached;
	mapping->leaf = leaf;
	mapping->class = class_of(leaf);
	mapping->pa = (leaf & UAT_ADDRESS_MASK) + va % GPU_PAGE_SIZE;
	return leaf;
}

static bool note_page(void *pages, u64 va, const struct mapping *mapping)
{
	u64 page = va >> GPU_PAGE_SHIFT;

	map_put(pages, page / 64, map_get(pages, page / 64) | BIT(page % 64));
	return true;
}

/* An invalidation by address would have put the page into the TLB. */
void uat_check_announced(struct model *m, unsigned int space, u64 va, const char *name)
{
	struct uat_survey *survey = &m->uat->surveys[space];
	u64 root_entry = BIT(va / ROOT_ENTRY_SPAN % UAT_ROOT_ENTRIES);
	u64 page = va >> GPU_PAGE_SHIFT;

	if (!m->uat->remembers_holes)
		return;
	if (survey->due & root_entry)
		uat_visit(m, space, va & -ROOT_ENTRY_SPAN, va | (ROOT_ENTRY_SPAN - 1), note_page,
			  &survey->pages);
	survey->due &= ~root_entry;
	if (!(map_get(&survey->pages, page / 64) & BIT(page % 64)))
		violation(m, "tlb-new",
			  "%s: %s address %#lx was mapped, and the TLB was not invalidated", name,
			  mem_space_name(space), va);
}

void uat_check_high_root(struct model *m, unsigned int context)
{
	static const u64 empty[UAT_ROOT_ENTRIES];
	u64 word = context_word(m, context, true);
	const u64 *root = phys_page(m, word);

	if (!root || memcmp(root, empty, sizeof(empty)))
		violation(m, "high-root", "context %u's high word, %#lx, names no empty table",
			  context, word);
}

bool uat_check_context(struct model *m, unsigned int context, const char *user)
{
	u64 low = context_word(m, context, false), high = context_word(m, context, true);

	if (context_word_ok(low, context) && context_word_ok(high, context))
		return true;
	fatal(m, "context-unbound",
	      "%s needs context %u, whose words are %#lx and %#lx; expected a root's address, ASID %u and the valid bit in both",
	      user, context, low, high, context);
	return false;
}

void uat_hold_context(struct model *m, unsigned int n)
{
	check_hold(m, n);
	m->uat->contexts[n].held = context_word(m, n, false);
	m->uat->contexts[n].holds++;
}

void uat_release_context(struct model *m, unsigned int n)
{
	if (!m->dead)
		check_hold(m, n);
	m->uat->contexts[n].holds--;
}

/* The firmware's cache may still hold lines of a FW_CACHED page, and nothing can flush it. */
static void check_fw_page_stays(struct model *m, u64 page, u64 cached)
{
	cached &= ~TLB_SUSPECT;
	if (!cached || cached == current_leaf(m, SPACE_FW, page))
		return;
	if (m->uat->fw_frozen)
		violation(m, "unmapped-while-running",
			  "firmware page %#lx went away although the firmware has not stopped",
			  page << GPU_PAGE_SHIFT);
	else if (class_of(cached) == FW_CACHED)
		violation(m, "cached-unmapped",
			  "FW_CACHED page %#lx went away while the firmware runs",
			  page << GPU_PAGE_SHIFT);
}

static void invalidate_page(struct model *m, unsigned int space, u64 page)
{
	if (space == SPACE_FW)
		check_fw_page_stays(m, page, map_get(&m->uat->tlb[space], page));
	fill(m, space, page, current_leaf(m, space, page));
}

static void invalidate_space(struct model *m, unsigned int space)
{
	struct map *tlb = &m->uat->tlb[space];

	if (space == SPACE_FW)
		for (struct map_entry *e = map_next(tlb, NULL); e; e = map_next(tlb, e))
			check_fw_page_stays(m, e->key, e->value);
	else
		check_hold(m, space);
	forget_space(m->uat, space);
}

void uat_invalidate(struct model *m, enum model_tlbi op, u64 operand)
{
	/* The operand has address bits 55:12. */
	u64 va = bits(operand, 43, 0) << 12;
	bool high = va & BIT(HALF_BITS);
	u64 page = (high ? va | ~0ull << 56 : va) >> GPU_PAGE_SHIFT;
	u64 asid = operand >> ASID_SHIFT;

	m->uat->invalidations[op]++;
	if (!m->uat->on)
		return;

	if (op == MODEL_TLBI_VMALLE1OS) {
		for (unsigned int space = 0; space <= SPACE_FW; space++)
			invalidate_space(m, space);
	} else if (op == MODEL_TLBI_ASIDE1OS) {
		if (asid < CONTEXTS)
			invalidate_space(m, asid);
	} else if (high) {
		/* A global entry matches any ASID. */
		invalidate_page(m, SPACE_FW, page);
	} else if (op == MODEL_TLBI_VAAE1OS) {
		for (unsigned int context = 0; context < CONTEXTS; context++)
			invalidate_page(m, context, page);
	} else if (asid < CONTEXTS) {
		invalidate_page(m, asid, page);
	}
}

static void audit_space(struct model *m, unsigned int space)
{
	struct map *tlb = &m->uat->tlb[space];

	for (struct map_entry *e = map_next(tlb, NULL); e; e = map_next(tlb, e)) {
		u64 cached = e->value & ~TLB_SUSPECT;
		u64 leaf = current_leaf(m, space, e->key);

		if (leaf != cached && e->value & TLB_SUSPECT) {
			report_stale(m, space, e->key, cached, leaf);
			forget_space(m->uat, space);
			return;
		}
		e->value = leaf == cached ? cached : cached | TLB_SUSPECT;
	}
}

void uat_audit(struct model *m)
{
	if (!m->uat->on)
		return;
	for (unsigned int n = 0; n < CONTEXTS; n++) {
		check_hold(m, n);
		if (!context_is_stale(m, n))
			audit_space(m, n);
		else if (m->uat->contexts[n].suspect)
			report_stale_context(m, n);
		else
			m->uat->contexts[n].suspect = true;
	}
	audit_space(m, SPACE_FW);
}

static bool count_page(void *pages, u64 va, const struct mapping *page)
{
	++*(u64 *)pages;
	return true;
}

static u64 count_fw_pages(void *owner)
{
	u64 pages = 0;

	uat_visit(owner, SPACE_FW, HOST_WINDOW, HOST_WINDOW + ROOT_ENTRY_SPAN - 1, count_page,
		  &pages);
	return pages;
}

static const struct counter model_counters[] = {
	{ "fw_pages", .compute = count_fw_pages },
	{}
};

static const struct counter uat_counters[] = {
	{ "tlbi_all", offsetof(struct uat, invalidations[MODEL_TLBI_VMALLE1OS]) },
	{ "tlbi_asid", offsetof(struct uat, invalidations[MODEL_TLBI_ASIDE1OS]) },
	{ "tlbi_page", offsetof(struct uat, invalidations[MODEL_TLBI_VAE1OS]) },
	{ "tlbi_global", offsetof(struct uat, invalidations[MODEL_TLBI_VAAE1OS]) },
	{}
};

void uat_create(struct model *m)
{
	m->uat = model_alloc(sizeof(*m->uat));
	model_add_counters(m, model_counters, m);
	model_add_counters(m, uat_counters, m->uat);
}

void uat_destroy(struct model *m)
{
	for (unsigned int space = 0; space <= SPACE_FW; space++)
		forget_space(m->uat, space);
	map_clear(&m->uat->shadows);
	free(m->uat);
}
