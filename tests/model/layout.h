/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Holds an object's bytes against tables of its fields. Every byte that no
 * table lists must be zero. A field whose value the host may choose is read
 * first, and then listed with that value.
 */
#ifndef MODEL_LAYOUT_H
#define MODEL_LAYOUT_H

#include "mem.h"

#define LAYOUT_MAX_SIZE		0x2240
#define REGISTER_ENTRY_SIZE	12

/* @value is cut to @size bytes. */
struct field {
	unsigned int offset;
	unsigned int size;
	const char *name;
	u64 value;
};

struct register_entry {
	u32 number;
	u64 value;
};

/**
 * struct layout - one object being checked
 * @m: the model
 * @rule: what a mismatch is reported as; may be changed between tables
 * @span: where the object is, and its name
 * @mismatches: how many were found so far
 * @writing: fields are written into @unchecked, not checked
 * @unchecked: the object, with the fields checked so far zeroed
 */
struct layout {
	struct model *m;
	const char *rule;
	struct span span;
	unsigned int mismatches;
	bool writing;
	u8 unchecked[LAYOUT_MAX_SIZE];
};

/* Starts on a copy of @bytes, or of guest memory if that is NULL. */
void layout_begin(struct layout *l, struct model *m, const char *rule, struct span span,
		  const void *bytes);

/* Starts on zeroes, and has the tables that follow make the object that they describe. */
void layout_begin_writing(struct layout *l, size_t size);

/* Accepts any bytes there. */
void layout_skip(struct layout *l, unsigned int offset, unsigned int size);

/* Reads a field that has not been checked yet. */
u64 layout_peek(const struct layout *l, unsigned int offset, unsigned int size);

/* The offsets in @fields count from @base. */
void layout_fields(struct layout *l, unsigned int base, const struct field *fields, size_t count);
void layout_registers(struct layout *l, const char *rule, unsigned int base,
		      const struct register_entry *entries, size_t count);

/* Checks that the rest is zero. Returns whether the whole object was right. */
bool layout_end(struct layout *l);

/* From beginning to end, for an object that has one table. */
bool layout_check(struct model *m, const char *rule, struct span object, const void *bytes,
		  const struct field *fields, size_t count);

/* The value of entry @index of the register list at @list. */
static inline u64 register_value(const u8 *list, unsigned int index)
{
	return get_le(list + REGISTER_ENTRY_SIZE * index + 4, 8);
}

#endif /* MODEL_LAYOUT_H */
