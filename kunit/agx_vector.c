// SPDX-License-Identifier: GPL-2.0-only

#include <linux/slab.h>
#include <linux/string.h>

#include <crypto/sha2.h>
#include <kunit/resource.h>

#include "kunit/agx_vector.h"

KUNIT_DEFINE_ACTION_WRAPPER(kvfree_action, kvfree, const void *);

void __agx_expect_digest(struct kunit *test, const char *what, const struct agx_digest *expected,
			 const void *data, size_t size)
{
	char text[2 * SHA256_DIGEST_SIZE + 1];
	u8 hash[SHA256_DIGEST_SIZE];

	KUNIT_ASSERT_EQ_MSG(test, size, expected->size, "size of %s", what);

	sha256(data, size, hash);
	snprintf(text, sizeof(text), "%*phN", SHA256_DIGEST_SIZE, hash);
	KUNIT_EXPECT_STREQ_MSG(test, text, expected->sha256, "bytes of %s", what);
}

void agx_expect_rewritten(struct kunit *test, const void *dirty, const void *clean, size_t size,
			  const struct agx_span *spans, size_t count)
{
	size_t at = 0;

	for (const struct agx_span *span = spans; span < spans + count; at = span++->end) {
		KUNIT_EXPECT_NULL_MSG(test, memchr_inv(dirty + at, AGX_DIRT, span->start - at),
				      "written between %#zx and %#zx", at, span->start);
		KUNIT_EXPECT_MEMEQ_MSG(test, dirty + span->start, clean + span->start,
				       span->end - span->start, "stale after %#zx", span->start);
	}

	AGX_EXPECT_FILLED(test, dirty + at, AGX_DIRT, size - at);
}

void agx_apply_patches(void *object, const struct agx_patch *patches, size_t count)
{
	for (const struct agx_patch *patch = patches; patch < patches + count; patch++) {
		__le64 value = cpu_to_le64(patch->value);

		memcpy(object + patch->offset, &value, min(patch->size, sizeof(value)));
	}
}

void *agx_alloc_zeroed(struct kunit *test, size_t size)
{
	void *memory = kvzalloc(size, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, memory);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, kvfree_action, memory), 0);

	return memory;
}

void *agx_alloc_dirty(struct kunit *test, size_t size)
{
	return memset(agx_alloc_zeroed(test, size), AGX_DIRT, size);
}
