// SPDX-License-Identifier: GPL-2.0-only
/*
 * Guards. The model cannot see the host's stores, so it compares afterwards:
 * each physical page with guarded bytes has a shadow, which the model's own
 * writes keep up to date and the host's do not.
 */
#include <stdlib.h>

#include "uat.h"

struct shadow {
	unsigned int users;
	u8 bytes[GPU_PAGE_SIZE];
	bool owned[GPU_PAGE_SIZE];	/* by a guarded object */
};

struct guard {
	struct guard *next;
	struct span span;
	bool has_bytes;
	bool owns_bytes;
	bool reported;
	size_t pages;
	u64 leaves[];
};

/* The part of a guarded range that lies in one page. */
struct part {
	u64 va;
	u64 pa;
	u64 size;
};

static struct part part_of(const struct guard *guard, size_t page)
{
	u64 va = page ? (guard->span.va / GPU_PAGE_SIZE + page) * GPU_PAGE_SIZE : guard->span.va;
	u64 offset = va % GPU_PAGE_SIZE;

	return (struct part){
		.va = va,
		.pa = (guard->leaves[page] & UAT_ADDRESS_MASK) + offset,
		.size = MIN(GPU_PAGE_SIZE - offset, guard->span.va + guard->span.size - va),
	};
}

static struct shadow *shadow_of(struct model *m, u64 pa)
{
	return map_get_pointer(&m->uat->shadows, pa >> GPU_PAGE_SHIFT);
}

void guards_note_write(struct model *m, u64 pa, const void *from, size_t size)
{
	struct shadow *shadow = shadow_of(m, pa);

	if (shadow)
		memcpy(shadow->bytes + pa % GPU_PAGE_SIZE, from, size);
}

static void take_shadow(struct model *m, struct part part)
{
	const void *bytes = m->machine.ram(m->machine.opaque, part.pa, part.size);
	struct shadow *shadow = shadow_of(m, part.pa);

	if (!shadow) {
		shadow = model_alloc(sizeof(*shadow));
		map_put_pointer(&m->uat->shadows, part.pa >> GPU_PAGE_SHIFT, shadow);
	}
	shadow->users++;
	if (bytes)
		guards_note_write(m, part.pa, bytes, part.size);
}

static void drop_shadow(struct model *m, struct part part)
{
	struct shadow *shadow = shadow_of(m, part.pa);

	if (--shadow->users)
		return;
	map_put(&m->uat->shadows, part.pa >> GPU_PAGE_SHIFT, 0);
	free(shadow);
}

static bool add_guard(struct model *m, struct guards *set, struct span span, bool has_bytes)
{
	size_t pages = (span.va % GPU_PAGE_SIZE + span.size + GPU_PAGE_SIZE - 1) / GPU_PAGE_SIZE;
	struct mapping found;
	struct guard *guard;

	if (!mem_check(m, span))
		return false;
	guard = model_alloc(sizeof(*guard) + pages * sizeof(*guard->leaves));
	*guard = (struct guard){ set->first, span, has_bytes, .pages = pages };
	for (size_t i = 0; i < pages; i++) {
		mem_translate(m, span.space, part_of(guard, i).va, &found);
		guard->leaves[i] = found.leaf;
		if (has_bytes)
			take_shadow(m, part_of(guard, i));
	}
	set->first = guard;
	return true;
}

bool guard_mapping(struct model *m, struct guards *set, struct span span)
{
	return add_guard(m, set, span, false);
}

bool guard_bytes(struct model *m, struct guards *set, struct span span)
{
	return add_guard(m, set, span, true);
}

static bool *owned_bytes(struct model *m, struct part part)
{
	return shadow_of(m, part.pa)->owned + part.pa % GPU_PAGE_SIZE;
}

static void set_owned(struct model *m, struct guard *guard, bool owned)
{
	guard->owns_bytes = owned;
	for (size_t i = 0; i < guard->pages; i++)
		memset(owned_bytes(m, part_of(guard, i)), owned, part_of(guard, i).size);
}

/* A new guard renews the shadow, and would hide that the host wrote over an older object. */
bool guard_object(struct model *m, struct guards *set, struct span span)
{
	if (!guard_bytes(m, set, span))
		return false;
	for (size_t i = 0; i < set->first->pages; i++) {
		struct part part = part_of(set->first, i);

		if (memchr(owned_bytes(m, part), true, part.size)) {
			violation(m, "overlap", "%s at %#lx shares memory with an object in use",
				  span.name, span.va);
			return true;
		}
	}
	set_owned(m, set->first, true);
	return true;
}

void guards_move(struct guards *to, struct guards *from)
{
	struct guard **end = &from->first;

	while (*end)
		end = &(*end)->next;
	*end = to->first;
	to->first = from->first;
	from->first = NULL;
}

static bool bytes_intact(struct model *m, const struct guard *guard, struct part part)
{
	const u8 *now = m->machine.ram(m->machine.opaque, part.pa, part.size);
	const u8 *before = shadow_of(m, part.pa)->bytes + part.pa % GPU_PAGE_SIZE;
	u64 i = 0;

	if (!now || !memcmp(now, before, part.size))
		return true;
	while (i < part.size - 1 && now[i] == before[i])
		i++;
	violation(m, "live-modified",
		  "%s at %#lx: the host changed byte +%#lx from %#x to %#x while the firmware uses it",
		  guard->span.name, guard->span.va, part.va + i - guard->span.va, before[i],
		  now[i]);
	return false;
}

static bool page_intact(struct model *m, const struct guard *guard, size_t page)
{
	struct part part = part_of(guard, page);
	struct mapping found;

	mem_translate(m, guard->span.space, part.va, &found);
	if (found.leaf == guard->leaves[page])
		return !guard->has_bytes || bytes_intact(m, guard, part);
	violation(m, "live-unmapped",
		  "%s: the leaf of %s address %#lx changed from %#lx to %#lx while the firmware uses it",
		  guard->span.name, mem_space_name(guard->span.space), part.va, guard->leaves[page],
		  found.leaf);
	return false;
}

void guards_check(struct model *m, struct guards *set)
{
	for (struct guard *guard = set->first; guard && m->uat->on; guard = guard->next)
		for (size_t i = 0; i < guard->pages && !guard->reported; i++)
			guard->reported = !page_intact(m, guard, i);
}

void guards_drop(struct model *m, struct guards *set)
{
	while (set->first) {
		struct guard *guard = set->first;

		if (guard->owns_bytes)
			set_owned(m, guard, false);
		for (size_t i = 0; guard->has_bytes && i < guard->pages; i++)
			drop_shadow(m, part_of(guard, i));
		set->first = guard->next;
		free(guard);
	}
}
