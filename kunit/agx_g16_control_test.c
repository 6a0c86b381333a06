// SPDX-License-Identifier: GPL-2.0-only

#include <linux/hex.h>

#include "fw/agx_object_enc.c"
#include "fw/g16/agx_g16_control_enc.h"
#include "kunit/vectors/agx_g16_control_vectors.h"

AGX_VECTOR_PARAMS(destroy);
AGX_VECTOR_PARAMS(grow_reply);
AGX_VECTOR_PARAMS(limit_reply);

static void destroy_context_matches(struct kunit *test)
{
	const struct destroy_vector *v = test->param_value;
	union agx_abi_control_record *record = agx_alloc_dirty(test, sizeof(*record));
	struct agx_abi_sched_context context;

	KUNIT_ASSERT_EQ(test, hex2bin((u8 *)&context, v->context_bytes, sizeof(context)), 0);
	agx_destroy_context_encode(record, &context, v->context);
	AGX_EXPECT_OBJECT(test, v->control_destroy_context_out, record);
}

static void grow_reply_matches(struct kunit *test)
{
	const struct grow_reply_vector *v = test->param_value;
	union agx_abi_control_record *record = agx_alloc_dirty(test, sizeof(*record));
	const struct agx_abi_event_tvb_grow request = {
		.type = cpu_to_le32(AGX_EVENT_TVB_GROW),
		.context_slot = cpu_to_le32(v->ctx),
		.tvb_slot = cpu_to_le32(v->tvb_slot),
		.counter = cpu_to_le32(v->counter),
		.subpipe = cpu_to_le32(v->subpipe),
		.halt_count = cpu_to_le64(v->halt_count),
	};

	agx_g16_tvb_grow_reply_encode(record, &request, v->grown);
	AGX_EXPECT_OBJECT(test, v->control_tvb_grow_reply_out, record);
}

static void limit_reply_matches(struct kunit *test)
{
	const struct limit_reply_vector *v = test->param_value;
	union agx_abi_control_record *record = agx_alloc_dirty(test, sizeof(*record));

	agx_tvb_limit_reply_encode(record, v->queue_info, v->stamp_value);
	AGX_EXPECT_OBJECT(test, v->control_tvb_limit_reply_out, record);
}

static struct kunit_case control_cases[] = {
	KUNIT_CASE_PARAM(destroy_context_matches, destroy_gen_params),
	KUNIT_CASE_PARAM(grow_reply_matches, grow_reply_gen_params),
	KUNIT_CASE_PARAM(limit_reply_matches, limit_reply_gen_params),
	{}
};

static struct kunit_suite control_suite = {
	.name = "agx_g16_control",
	.test_cases = control_cases,
};

kunit_test_suite(control_suite);
