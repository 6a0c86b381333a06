// SPDX-License-Identifier: GPL-2.0-only
/* What a large object should hold. */
#include <stdlib.h>

#include "image.h"

#define MAX_MISMATCHES	8

void image_init(struct image *image, struct span span)
{
	image->span = span;
	image->bytes = model_alloc(span.size);
	image->names = NULL;
}

void image_free(struct image *image)
{
	free(image->bytes);
	free(image->names);
}

void image_put(struct image *image, u64 base, const struct image_field *fields)
{
	if (!image->names)
		image->names = model_alloc(image->span.size * sizeof(*image->names));

	for (const struct image_field *f = fields; f->name; f++) {
		for (u32 i = 0; i < MAX(f->count, 1); i++) {
			u64 offset = base + f->offset + i * (f->step ?: f->size);

			put_le(image->bytes + offset, f->size, f->values ? f->values[i] : f->value);
			for (u32 byte = 0; byte < f->size; byte++)
				image->names[offset + byte] = f->name;
		}
	}
}

static const char *name_at(const struct image *image, u64 offset)
{
	return image->names ? image->names[offset] : NULL;
}

/* Shows up to 8 bytes around @offset that have one name, and returns where they end. */
static u64 report_mismatch(struct model *m, const struct image *image, const u8 *found, u64 offset,
			   const char *rule)
{
	const char *name = name_at(image, offset);
	u64 start = offset, end = offset;

	while (name && start && name_at(image, start - 1) == name)
		start--;
	start += (offset - start) / 8 * 8;
	while (end < MIN(start + 8, image->span.size) && name_at(image, end) == name)
		end++;

	violation(m, rule, "%s +%#lx (%s, %lu bytes at %#lx) is %#lx, expected %#lx",
		  image->span.name, start, name ?: "no field", end - start, image->span.va + start,
		  get_le(found + start, end - start), get_le(image->bytes + start, end - start));
	return end;
}

void image_check(struct model *m, const struct image *image, const char *rule)
{
	u8 *found = model_alloc(image->span.size);
	unsigned int mismatches = 0;

	if (mem_read(m, image->span, found) && memcmp(found, image->bytes, image->span.size)) {
		for (u64 i = 0; i < image->span.size && mismatches < MAX_MISMATCHES; i++) {
			if (found[i] == image->bytes[i])
				continue;
			i = report_mismatch(m, image, found, i, rule) - 1;
			mismatches++;
		}
	}
	free(found);
}
