// SPDX-License-Identifier: GPL-2.0-only

#include "fw/g17/agx_g17_compute_enc.c"
#include "fw/g17/agx_g17_lane_map.h"
#include "kunit/vectors/agx_g17_compute_vectors.h"

AGX_VECTOR_PARAMS(descriptor);
AGX_VECTOR_PARAMS(bind);
AGX_VECTOR_PARAMS(sched_record);
AGX_VECTOR_PARAMS(operand_table);
AGX_VECTOR_PARAMS(operand_list);
AGX_VECTOR_PARAMS(compute_operands);
AGX_VECTOR_PARAMS(render_operands);

static struct agx_g17_compute_descriptor *encode(struct kunit *test,
						 const struct drm_asahi_cmd_compute *cmd,
						 const struct agx_g17_compute_args *args)
{
	struct agx_g17_compute_descriptor *descriptor = agx_alloc_dirty(test, sizeof(*descriptor));

	agx_g17_encode_compute_descriptor(descriptor, cmd, args);

	return descriptor;
}

static void descriptor_matches(struct kunit *test)
{
	const struct descriptor_vector *v = test->param_value;
	const struct agx_g17_queue_args queue = {
		.number = v->qnum, .context = v->ctx, .operands = v->operand_desc,
	};
	struct drm_asahi_cmd_compute cmd = {
		.cdm_ctrl_stream_base = v->cdm_ctrl_stream_base,
		.cdm_ctrl_stream_end = v->cdm_ctrl_stream_end,
		.sampler_heap = v->sampler_heap,
		.sampler_count = v->sampler_count,
	};
	struct agx_g17_compute_args args = {
		.job = {
			.queue = &queue,
			.index = v->j,
			.descriptor_low = v->desc_low,
			.sched_record = v->sched_record,
			.status = v->status_fw,
			.status_gpu = v->status_va,
			.driver_stamp = v->stamp_a,
			.fw_stamp = v->stamp_b,
			.times = v->fw_ts,
			.user_start = v->user_ts_start,
			.user_end = v->user_ts_end,
		},
		.save_area_gpu = v->save_area,
		.operand_state_gpu = v->operand_state,
	};

	AGX_EXPECT_OBJECT(test, v->out, encode(test, &cmd, &args));

	/* The terminating word that the walk found goes before the client's end. */
	args.terminate_gpu = cmd.cdm_ctrl_stream_end - 4;
	cmd.cdm_ctrl_stream_end += 0x100;
	cmd.helper = (struct drm_asahi_helper_program) { 0x1001, 0x10000, 0x2000004000 };
	AGX_EXPECT_OBJECT(test, v->out, encode(test, &cmd, &args));
}

static void bind_item_matches(struct kunit *test)
{
	const struct bind_vector *v = test->param_value;
	struct agx_g17_bind_item *item = agx_alloc_dirty(test, sizeof(*item));
	const struct agx_g17_queue_args queue = {
		.engine = AGX_ENGINE_COMPUTE,
		.number = v->qnum,
		.context = v->ctx,
		.label = AGX_G17_COMPUTE_LABEL(v->qnum),
		.control = v->control,
		.job_ring = v->ring_fw,
		.job_ring_low = v->ring_low,
		.operands = v->operand_desc,
	};
	const struct agx_g17_job_args job = { .queue = &queue, .index = v->j };

	agx_g17_encode_compute_bind(item, &job);
	AGX_EXPECT_OBJECT(test, v->out, item);
}

static void sched_record_matches(struct kunit *test)
{
	const struct sched_record_vector *v = test->param_value;
	struct agx_g17_sched_record *record = agx_alloc_dirty(test, sizeof(*record));

	agx_g17_encode_compute_sched_record(record, v->counter, v->j);
	AGX_EXPECT_OBJECT(test, v->out, record);
}

/* The two vectors are those of the two banks. */
static void operand_table_matches(struct kunit *test)
{
	const struct operand_table_vector *v = test->param_value;
	enum agx_g17_bank bank = v->base == AGX_G17_GPU_RENDER_BUFFERS ? AGX_G17_RENDER_BANK :
									 AGX_G17_COMPUTE_BANK;
	void *table = agx_alloc_dirty(test, AGX_G17_OPERAND_TABLE_SIZE);

	agx_g17_encode_operand_table(table, agx_g17_operand_buffers(bank));
	AGX_EXPECT_DIGEST(test, v->out, table, AGX_PAGE_SIZE);
	AGX_EXPECT_FILLED(test, table + AGX_PAGE_SIZE, AGX_DIRT,
			  AGX_G17_OPERAND_TABLE_SIZE - AGX_PAGE_SIZE);
}

static void operand_list_matches(struct kunit *test)
{
	const struct operand_list_vector *v = test->param_value;
	const struct agx_pool_blocks buffers = { v->base, AGX_G17_OPERAND_BUFFER_SIZE, v->count };
	__le64 *list = agx_alloc_dirty(test, AGX_PAGE_SIZE);

	agx_g17_encode_operand_list(list, buffers);
	AGX_EXPECT_DIGEST(test, v->out, list, AGX_PAGE_SIZE);
}

static void compute_operands_match(struct kunit *test)
{
	const struct compute_operands_vector *v = test->param_value;
	struct agx_g17_operand_descriptor *descriptor = agx_alloc_dirty(test, sizeof(*descriptor));

	agx_g17_encode_compute_operands(descriptor, v->ctx, v->counter);
	AGX_EXPECT_OBJECT(test, v->out, descriptor);
}

static void render_operands_match(struct kunit *test)
{
	const struct render_operands_vector *v = test->param_value;
	struct agx_g17_operand_descriptor *descriptor = agx_alloc_dirty(test, sizeof(*descriptor));
	struct agx_g17_operand_descriptor expected;

	agx_g17_encode_render_operands(descriptor, v->counter);
	AGX_EXPECT_OBJECT(test, v->out, descriptor);

	expected = *descriptor;
	AGX_PATCH(&expected, { 0x20, 4, 0x1a0 }, { 0x24, 4, 0x1ea0 }, { 0x2c, 4, 0x1d00 });
	agx_g17_encode_idle_cursors(&descriptor->cursors);
	AGX_EXPECT_SAME(test, descriptor, &expected);
}

#define MAIN_VALUE(entry)	(0x44 + 12 * (entry))

static void primer_descriptor_has_the_short_list(struct kunit *test)
{
	const struct agx_g17_compute_descriptor *primer;
	struct agx_g17_compute_descriptor *expected;
	const u64 id = 0x010001d7020001dc;
	struct agx_g17_compute_args args;
	struct agx_abi_register *entries;

	agx_g17_place_primer(&args);
	primer = encode(test, &agx_g17_primer_command, &args);
	args.job.opening = false;
	expected = encode(test, &agx_g17_primer_command, &args);

	AGX_PATCH(expected, { MAIN_VALUE(25), 8, id }, { MAIN_VALUE(26), 8, id },
		  { MAIN_VALUE(27), 8, id }, { 0x748, 4, 0x01b00024 }, { 0xf20, 4, id >> 32 },
		  { 0xf68, 4, id });
	entries = expected->main.list.entries;
	memmove(&entries[6], &entries[10], 34 * sizeof(*entries));

	/* What the placement has chosen */
	AGX_PATCH(expected, { 0x00c, 4, 2 }, { 0x010, 8, 0xfffffc20c0868100 },
		  { 0x740, 8, 0x7000340040 }, { 0xee0, 8, 0x100000c8000 },
		  { 0xf40, 8, 0xfffffc20001c8008 }, { 0xf48, 8, 0xfffffc20c07c0008 },
		  { 0xf54, 4, 4 }, { 0xfb2, 8, 0xfffffc20c0870000 },
		  { 0xfcb, 8, 0xfffffc2001640000 });
	AGX_EXPECT_SAME(test, primer, expected);
}

static void primer_bind_item_has_its_own_values(struct kunit *test)
{
	struct agx_g17_bind_item item, expected;
	struct agx_g17_compute_args args;

	agx_g17_place_primer(&args);
	agx_g17_encode_compute_bind(&item, &args.job);
	args.job.opening = false;
	agx_g17_encode_compute_bind(&expected, &args.job);

	AGX_PATCH(&expected, { 0x08, 8, 0x70004d8000 }, { 0x10, 8, 0xfffffc2000278000 },
		  { 0x3e, 2, 0x3f }, { 0x46, 2, 1 }, { 0x4a, 8, 0xfffffc20c07b8040 },
		  { 0x56, 2, 1 }, { 0x5a, 2, 0x170 });
	AGX_EXPECT_SAME(test, &item, &expected);
}

static struct kunit_case compute_cases[] = {
	KUNIT_CASE_PARAM(descriptor_matches, descriptor_gen_params),
	KUNIT_CASE_PARAM(bind_item_matches, bind_gen_params),
	KUNIT_CASE_PARAM(sched_record_matches, sched_record_gen_params),
	KUNIT_CASE_PARAM(operand_table_matches, operand_table_gen_params),
	KUNIT_CASE_PARAM(operand_list_matches, operand_list_gen_params),
	KUNIT_CASE_PARAM(compute_operands_match, compute_operands_gen_params),
	KUNIT_CASE_PARAM(render_operands_match, render_operands_gen_params),
	KUNIT_CASE(primer_descriptor_has_the_short_list),
	KUNIT_CASE(primer_bind_item_has_its_own_values),
	{}
};

static struct kunit_suite compute_suite = {
	.name = "agx_g17_compute",
	.test_cases = compute_cases,
};

kunit_test_suite(compute_suite);
