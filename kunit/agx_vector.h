/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_VECTOR_H
#define AGX_VECTOR_H

/**
 * DOC: Vectors
 *
 * A vector is the input of one of the reference driver's encoders, with the
 * size and SHA-256 of its output. The headers in vectors/ hold them as tables
 * for parameterised cases, and are written by vectors/generate.py.
 */

#include <linux/string.h>
#include <linux/types.h>

#include <kunit/test.h>

/* What agx_alloc_dirty() fills memory with. */
#define AGX_DIRT	0xa5

struct agx_digest {
	size_t size;
	const char *sha256;
};

/* The bytes from @start up to @end. */
struct agx_span {
	size_t start;
	size_t end;
};

/* A little-endian value of @size bytes, to put at @offset of an object. */
struct agx_patch {
	size_t offset;
	size_t size;
	u64 value;
};

/* Defines @table_gen_params(), which makes a case of each row of a generated table. */
#define AGX_VECTOR_PARAMS(table) KUNIT_ARRAY_PARAM_DESC(table, table##_vectors, name)

void __agx_expect_digest(struct kunit *test, const char *what, const struct agx_digest *expected,
			 const void *data, size_t size);

/* Expects @size bytes at @data to have the size and hash of the &struct agx_digest @expected. */
#define AGX_EXPECT_DIGEST(test, expected, data, size) \
	__agx_expect_digest(test, #expected, &(expected), data, size)

/* The same for the whole object that @ptr points to. */
#define AGX_EXPECT_OBJECT(test, expected, ptr) \
	AGX_EXPECT_DIGEST(test, expected, ptr, sizeof((ptr)[0]))

/* Expects all @size bytes at @data to be @byte. */
#define AGX_EXPECT_FILLED(test, data, byte, size) \
	KUNIT_EXPECT_NULL(test, memchr_inv(data, byte, size))

/*
 * Takes what an encoder made of dirty and of zeroed memory. Expects the two to be
 * the same in @spans, which ascend, and the dirt to be untouched everywhere else.
 */
void agx_expect_rewritten(struct kunit *test, const void *dirty, const void *clean, size_t size,
			  const struct agx_span *spans, size_t count);

void agx_apply_patches(void *object, const struct agx_patch *patches, size_t count);

/* For forms that have no vector: stores each &struct agx_patch that follows in @object. */
#define AGX_PATCH(object, ...)								\
	agx_apply_patches(object, (const struct agx_patch[]) { __VA_ARGS__ },		\
			  sizeof((const struct agx_patch[]) { __VA_ARGS__ }) /		\
			  sizeof(struct agx_patch))

#define AGX_EXPECT_SAME(test, found, expected) \
	KUNIT_EXPECT_MEMEQ(test, found, expected, sizeof((found)[0]))

/* Memory of any size that lives as long as the test case, which is aborted if there is none. */
void *agx_alloc_zeroed(struct kunit *test, size_t size);
void *agx_alloc_dirty(struct kunit *test, size_t size);

#endif
