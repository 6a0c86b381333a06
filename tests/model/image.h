/* SPDX-License-Identifier: GPL-2.0-only */
/* What a large object should hold, byte for byte, with a name for each field. */
#ifndef MODEL_IMAGE_H
#define MODEL_IMAGE_H

#include "mem.h"

struct image {
	struct span span;
	u8 *bytes;
	const char **names;
};

/**
 * struct image_field - a number, or an array of them
 * @offset: where it is
 * @size: of one element
 * @name: for messages; NULL ends a table
 * @value: of every element
 * @count: how many elements, if more than one
 * @step: their distance, if not @size
 * @values: if not NULL, one value for each element
 */
struct image_field {
	u32 offset;
	u32 size;
	const char *name;
	u64 value;
	u32 count;
	u32 step;
	const u32 *values;
};

/* All zero at first. */
void image_init(struct image *image, struct span span);
void image_free(struct image *image);

/* The offsets of @fields count from @base. */
void image_put(struct image *image, u64 base, const struct image_field *fields);

/* Reports the first few fields in which guest memory differs, under @rule. */
void image_check(struct model *m, const struct image *image, const char *rule);

#endif /* MODEL_IMAGE_H */
