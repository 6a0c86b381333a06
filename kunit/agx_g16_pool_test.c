// SPDX-License-Identifier: GPL-2.0-only

#include "fw/g16/agx_g16_pool_enc.c"
#include "kunit/vectors/agx_g16_pool_vectors.h"

AGX_VECTOR_PARAMS(desc);
AGX_VECTOR_PARAMS(directory);
AGX_VECTOR_PARAMS(block_table);

/* Where a vector names no capacity, it is twice the pages, rounded up. */
static u32 vector_capacity(u32 capacity, u32 blocks)
{
	return capacity ?: round_up(2 * blocks * AGX_G16_POOL_BLOCK_PAGES, 2048);
}

static void descriptor_matches(struct kunit *test)
{
	const struct desc_vector *v = test->param_value;
	struct agx_g16_pool_desc *desc = agx_alloc_dirty(test, sizeof(*desc));
	const struct agx_g16_pool_args pool = {
		.slot = v->slot,
		.blocks = v->blocks,
		.capacity = vector_capacity(v->capacity, v->blocks),
		.directory_gpu = v->directory,
		.block_table_gpu = v->block_table,
		.use_count = v->use_count,
	};

	agx_g16_pool_desc_encode(desc, &pool);
	AGX_EXPECT_OBJECT(test, v->pool_header_out, desc);
}

static void directory_matches(struct kunit *test)
{
	const struct directory_vector *v = test->param_value;
	const struct agx_g16_pool_args pool = {
		.blocks = v->blocks,
		.capacity = vector_capacity(v->capacity, v->blocks),
		.first_block_gpu = v->block_base,
	};
	size_t size = pool.capacity * sizeof(__le64);
	__le64 *directory = agx_alloc_dirty(test, size + sizeof(__le64));

	agx_g16_pool_directory_encode(directory, &pool);
	AGX_EXPECT_DIGEST(test, v->pool_directory_out, directory, size);
	AGX_EXPECT_FILLED(test, directory + pool.capacity, AGX_DIRT, sizeof(__le64));
}

/* Some vectors cover only the table's first page. */
static void block_table_matches(struct kunit *test)
{
	const struct block_table_vector *v = test->param_value;
	struct agx_g16_pool_table *table = agx_alloc_dirty(test, sizeof(*table));
	size_t size = min(v->pool_table_out.size, sizeof(*table));
	const struct agx_g16_pool_args pool = {
		.blocks = v->blocks,
		.first_block_gpu = v->block_base,
	};

	agx_g16_pool_table_encode(table, &pool);
	AGX_EXPECT_DIGEST(test, v->pool_table_out, table, size);
	AGX_EXPECT_FILLED(test, (void *)table + size, 0, sizeof(*table) - size);
}

static struct kunit_case pool_cases[] = {
	KUNIT_CASE_PARAM(descriptor_matches, desc_gen_params),
	KUNIT_CASE_PARAM(directory_matches, directory_gen_params),
	KUNIT_CASE_PARAM(block_table_matches, block_table_gen_params),
	{}
};

static struct kunit_suite pool_suite = {
	.name = "agx_g16_pool",
	.test_cases = pool_cases,
};

kunit_test_suite(pool_suite);
