// SPDX-License-Identifier: GPL-2.0-only
#include <assert.h>

#include "layout.h"

/* One slip, such as a missing field, can displace all that follows it. */
#define MAX_REPORTS	4

void layout_begin(struct layout *l, struct model *m, const char *rule, struct span span,
		  const void *bytes)
{
	assert(span.size <= LAYOUT_MAX_SIZE);
	l->m = m;
	l->rule = rule;
	l->span = span;
	l->mismatches = 0;
	l->writing = false;
	if (bytes)
		memcpy(l->unchecked, bytes, span.size);
	else
		mem_read(m, span, l->unchecked);
}

void layout_begin_writing(struct layout *l, size_t size)
{
	*l = (struct layout){ .span.size = size, .writing = true };
}

void layout_skip(struct layout *l, unsigned int offset, unsigned int size)
{
	memset(l->unchecked + offset, 0, size);
}

u64 layout_peek(const struct layout *l, unsigned int offset, unsigned int size)
{
	return get_le(l->unchecked + offset, size);
}

static u64 consume(struct layout *l, unsigned int offset, unsigned int size, u64 expected)
{
	u64 found = l->writing ? expected : layout_peek(l, offset, size);

	put_le(l->unchecked + offset, size, l->writing ? expected : 0);
	return found;
}

/* Counts a mismatch, and says whether to report it. */
static bool mismatch(struct layout *l)
{
	return ++l->mismatches <= MAX_REPORTS && !l->m->dead;
}

void layout_fields(struct layout *l, unsigned int base, const struct field *fields, size_t count)
{
	for (const struct field *field = fields; field < fields + count; field++) {
		u64 expected = bits(field->value, 8 * field->size - 1, 0);
		u64 found = consume(l, base + field->offset, field->size, expected);

		if (found != expected && mismatch(l))
			violation(l->m, l->rule, "%s at %#lx: +%#x (%s) is %#lx, expected %#lx",
				  l->span.name, l->span.va, base + field->offset, field->name,
				  found, expected);
	}
}

void layout_registers(struct layout *l, const char *rule, unsigned int base,
		      const struct register_entry *entries, size_t count)
{
	for (size_t i = 0; i < count; i++, base += REGISTER_ENTRY_SIZE) {
		u32 number = consume(l, base, 4, entries[i].number);
		u64 value = consume(l, base + 4, 8, entries[i].value);

		if ((number != entries[i].number || value != entries[i].value) && mismatch(l))
			violation(l->m, rule,
				  "%s at %#lx: register entry %zu is %#x = %#lx, expected %#x = %#lx",
				  l->span.name, l->span.va, i, number, value, entries[i].number,
				  entries[i].value);
	}
}

bool layout_end(struct layout *l)
{
	static const u8 zeroes[LAYOUT_MAX_SIZE];
	unsigned int offset = 0;

	if (memcmp(l->unchecked, zeroes, l->span.size) && mismatch(l)) {
		while (!l->unchecked[offset])
			offset++;
		violation(l->m, l->rule, "%s at %#lx: byte +%#x is %#x, expected 0", l->span.name,
			  l->span.va, offset, l->unchecked[offset]);
	}
	return !l->mismatches && !l->m->dead;
}

bool layout_check(struct model *m, const char *rule, struct span object, const void *bytes,
		  const struct field *fields, size_t count)
{
	struct layout l;

	layout_begin(&l, m, rule, object, bytes);
	layout_fields(&l, 0, fields, count);
	return layout_end(&l);
}
