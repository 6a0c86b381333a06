// SPDX-License-Identifier: GPL-2.0-only

#include "fw/g17/abi/agx_g17_abi_channel.h"
#include "fw/g17/agx_g17_tvb_enc.c"
#include "kunit/vectors/agx_g17_tvb_vectors.h"

AGX_VECTOR_PARAMS(page_list);
AGX_VECTOR_PARAMS(block_list);
AGX_VECTOR_PARAMS(counts);
AGX_VECTOR_PARAMS(manager);
AGX_VECTOR_PARAMS(sched_records);
AGX_VECTOR_PARAMS(scenes);

/* The first page of each */
struct tvb_lists {
	__le32 pages[SZ_16K / sizeof(__le32)];
	__le64 blocks[SZ_16K / sizeof(__le64)];
};

static struct tvb_lists *lists_of(struct kunit *test, const u64 blocks[AGX_G17_TVB_INITIAL_BLOCKS])
{
	struct tvb_lists *lists = agx_alloc_zeroed(test, sizeof(*lists));
	struct agx_g17_tvb_args tvb = {};

	memcpy(tvb.blocks_gpu, blocks, sizeof(tvb.blocks_gpu));
	agx_g17_encode_tvb_lists(lists->pages, lists->blocks, &tvb);

	return lists;
}

static void page_list_matches(struct kunit *test)
{
	const struct page_list_vector *v = test->param_value;

	AGX_EXPECT_OBJECT(test, v->out, &lists_of(test, v->blocks)->pages);
}

static void block_list_matches(struct kunit *test)
{
	const struct block_list_vector *v = test->param_value;

	AGX_EXPECT_OBJECT(test, v->out, &lists_of(test, v->blocks)->blocks);
}

static void counts_match(struct kunit *test)
{
	const struct counts_vector *v = test->param_value;
	struct agx_abi_tvb_control *page = agx_alloc_zeroed(test, SZ_16K);

	memset(page, AGX_DIRT, sizeof(*page));
	agx_g17_encode_tvb_counts(page);
	AGX_EXPECT_DIGEST(test, v->out, page, SZ_16K);
}

static void manager_matches(struct kunit *test)
{
	const struct manager_vector *v = test->param_value;
	struct agx_abi_tvb_manager *manager = agx_alloc_dirty(test, sizeof(*manager));

	agx_g17_encode_tvb_manager(manager, &(struct agx_g17_tvb_args) {
		.pool = v->pool,
		.page_list = v->page_list_fw,
		.page_list_gpu = v->page_list_va,
		.block_list = v->block_list,
		.counts = v->counts,
		.render_count = v->render_count,
		.unknown_gpu = v->unk_84_va,
	});
	AGX_EXPECT_DIGEST(test, v->out, manager, offsetofend(typeof(*manager), unk_84));
}

static void sched_records_match(struct kunit *test)
{
	const struct sched_records_vector *v = test->param_value;
	const struct agx_g17_tvb_args tvb = { .sched_counters = v->counters };
	struct agx_g17_sched_record *records =
		agx_alloc_dirty(test, AGX_G17_SCHED_RECORDS * sizeof(*records));

	agx_g17_encode_sched_records(records, &tvb);
	AGX_EXPECT_DIGEST(test, v->out, &records[1],
			  (AGX_G17_SCHED_RECORDS - 1) * sizeof(*records));
	KUNIT_EXPECT_EQ(test, le64_to_cpu(records[0].counter), v->counters);
}

static void scenes_match(struct kunit *test)
{
	const struct scenes_vector *v = test->param_value;
	struct agx_abi_tvb_scene *scenes = agx_alloc_dirty(test, AGX_G17_SCENES * sizeof(*scenes));

	agx_g17_encode_scenes(scenes, &(struct agx_g17_tvb_args) {
		.counts = v->counts,
		.scene_words = v->scene_words_fw,
		.scene_words_gpu = v->scene_words_va,
		.scene_scratch_gpu = v->scene_scratch_va,
	});
	AGX_EXPECT_DIGEST(test, v->out, &scenes[1], (AGX_G17_SCENES - 1) * sizeof(*scenes));
	KUNIT_EXPECT_EQ(test, le64_to_cpu(scenes[0].word), v->scene_words_fw);
}

static void growth_reply_echoes_three_words(struct kunit *test)
{
	union agx_abi_control_record *reply = agx_alloc_dirty(test, sizeof(*reply));
	union agx_g17_report *report = agx_alloc_dirty(test, sizeof(*report));
	union agx_abi_control_record expected = {};

	AGX_PATCH(report, { 0x00, 4, 6 }, { 0x04, 4, 61 }, { 0x08, 4, 4 }, { 0x0c, 4, 9 });
	for (int granted = 0; granted < 2; granted++) {
		agx_tvb_grow_reply_encode(reply, &report->tvb_grow, granted);
		AGX_PATCH(&expected, { 0x00, 4, 8 }, { 0x04, 4, granted }, { 0x08, 4, 4 },
			  { 0x0c, 4, 61 }, { 0x10, 4, 9 });
		AGX_EXPECT_SAME(test, reply, &expected);
	}
}

static void limit_reply_names_the_last_job_that_a_queue_can_have(struct kunit *test)
{
	union agx_abi_control_record *reply = agx_alloc_dirty(test, sizeof(*reply));
	union agx_abi_control_record expected = {};

	agx_tvb_limit_reply_encode(reply, 0xfffffc20d00000c0,
				   agx_g17_stamp_value(AGX_G17_MAX_JOBS - 1));
	AGX_PATCH(&expected, { 0x00, 4, 9 }, { 0x04, 4, 1 }, { 0x08, 8, 0xfffffc20d00000c0 },
		  { 0x10, 8, 0xfffffe00 });
	AGX_EXPECT_SAME(test, reply, &expected);
}

static struct kunit_case tvb_cases[] = {
	KUNIT_CASE_PARAM(page_list_matches, page_list_gen_params),
	KUNIT_CASE_PARAM(block_list_matches, block_list_gen_params),
	KUNIT_CASE_PARAM(counts_match, counts_gen_params),
	KUNIT_CASE_PARAM(manager_matches, manager_gen_params),
	KUNIT_CASE_PARAM(sched_records_match, sched_records_gen_params),
	KUNIT_CASE_PARAM(scenes_match, scenes_gen_params),
	KUNIT_CASE(growth_reply_echoes_three_words),
	KUNIT_CASE(limit_reply_names_the_last_job_that_a_queue_can_have),
	{}
};

static struct kunit_suite tvb_suite = {
	.name = "agx_g17_tvb",
	.test_cases = tvb_cases,
};

kunit_test_suite(tvb_suite);
