// SPDX-License-Identifier: GPL-2.0-only

#include "fw/g16/agx_g16_tvb_enc.c"
#include "kunit/vectors/agx_g16_tvb_vectors.h"

AGX_VECTOR_PARAMS(manager);
AGX_VECTOR_PARAMS(scenes);
AGX_VECTOR_PARAMS(lists);
AGX_VECTOR_PARAMS(growth);

/* The vectors use the proven client addresses, so they check those too. */
static struct agx_g16_tvb_args tvb_at(u64 control_va, u32 slot, u32 blocks)
{
	return (struct agx_g16_tvb_args) {
		.va = control_va - offsetof(struct agx_g16_tvb_memory, control),
		.slot = slot,
		.initial_blocks = blocks,
		.gpu = &agx_g16_tvb_proven_addresses,
	};
}

static struct agx_g16_tvb_memory *build_over_dirt(struct kunit *test, struct agx_g16_tvb_args tvb)
{
	struct agx_g16_tvb_memory *memory = agx_alloc_dirty(test, sizeof(*memory));

	agx_g16_tvb_encode(memory, &tvb);

	return memory;
}

static void manager_matches(struct kunit *test)
{
	const struct manager_vector *v = test->param_value;
	struct agx_g16_tvb_memory *memory =
		build_over_dirt(test, tvb_at(v->tvb_control, v->tvb_slot, v->block_count));

	AGX_EXPECT_OBJECT(test, v->tvb_manager_out, &memory->manager);
}

static void scenes_match(struct kunit *test)
{
	const struct scenes_vector *v = test->param_value;
	struct agx_g16_tvb_memory *memory =
		build_over_dirt(test, tvb_at(v->tvb_control, 7, AGX_G16_TVB_INITIAL_BLOCKS));

	AGX_EXPECT_OBJECT(test, v->tvb_scenes_out, &memory->scenes);
	AGX_EXPECT_FILLED(test, memory->scene_words, 0, sizeof(memory->scene_words));
}

static void lists_match(struct kunit *test)
{
	const struct lists_vector *v = test->param_value;
	const struct agx_g16_tvb_args tvb = tvb_at(0xfffffc2300008000, 7, v->block_count);
	struct agx_g16_tvb_memory *memory = build_over_dirt(test, tvb);
	struct agx_abi_tvb_slot *entry = agx_alloc_dirty(test, sizeof(*entry));

	AGX_EXPECT_OBJECT(test, v->tvb_control_out, &memory->control);
	AGX_EXPECT_OBJECT(test, v->tvb_block_list_out, &memory->block_list);
	AGX_EXPECT_OBJECT(test, v->tvb_page_list_out, &memory->page_list);

	agx_g16_tvb_slot_encode(entry, &tvb);
	AGX_EXPECT_OBJECT(test, v->tvb_slot_entry_out, entry);

	/* The vector shows the counter's cache line once the first render has been counted. */
	le32_add_cpu(&memory->counter, 1);
	AGX_EXPECT_DIGEST(test, v->tvb_counter_out,
			  (void *)memory + offsetof(typeof(*memory), counter), 0x40);
}

static void growth_matches_and_writes_nothing_else(struct kunit *test)
{
	const struct growth_vector *v = test->param_value;
	struct agx_g16_tvb_memory *dirty = agx_alloc_dirty(test, sizeof(*dirty));
	struct agx_g16_tvb_memory *clean = agx_alloc_zeroed(test, sizeof(*clean));
	u32 added = v->new_blocks - v->old_blocks;
	const struct agx_span written[] = {
		{ 0x8000, 0x8008 },
		{ 0x14000 + 8 * v->old_blocks, 0x14000 + 8 * v->new_blocks },
	};

	agx_g16_tvb_append_blocks(clean, v->old_blocks, added, v->grow_base);
	agx_g16_tvb_set_block_count(clean, v->new_blocks);
	AGX_EXPECT_DIGEST(test, v->tvb_block_list_append_out, &clean->block_list[v->old_blocks],
			  added * sizeof(__le64));
	AGX_EXPECT_DIGEST(test, v->tvb_control_update_out, &clean->control, 8);

	agx_g16_tvb_append_blocks(dirty, v->old_blocks, added, v->grow_base);
	agx_g16_tvb_set_block_count(dirty, v->new_blocks);
	agx_expect_rewritten(test, dirty, clean, sizeof(*dirty), written, ARRAY_SIZE(written));
}

static void window_must_hold_both_ends(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, agx_in_render_window(0x1000000000, 0x100000000));
	KUNIT_EXPECT_TRUE(test, agx_in_render_window(0x10ffffc000, 0x4000));
	KUNIT_EXPECT_FALSE(test, agx_in_render_window(0x10ffffc000, 0x4001));
	KUNIT_EXPECT_FALSE(test, agx_in_render_window(0x0fffffffff, 2));
	KUNIT_EXPECT_FALSE(test, agx_in_render_window(0x1000004000, U64_MAX));
}

static struct kunit_case tvb_cases[] = {
	KUNIT_CASE_PARAM(manager_matches, manager_gen_params),
	KUNIT_CASE_PARAM(scenes_match, scenes_gen_params),
	KUNIT_CASE_PARAM(lists_match, lists_gen_params),
	KUNIT_CASE_PARAM(growth_matches_and_writes_nothing_else, growth_gen_params),
	KUNIT_CASE(window_must_hold_both_ends),
	{}
};

static struct kunit_suite tvb_suite = {
	.name = "agx_g16_tvb",
	.test_cases = tvb_cases,
};

kunit_test_suite(tvb_suite);
