// SPDX-License-Identifier: GPL-2.0-only

#include "fw/g17/agx_g17_queue_enc.c"
#include "kunit/vectors/agx_g17_queue_vectors.h"

AGX_VECTOR_PARAMS(queue_record);
AGX_VECTOR_PARAMS(channel_slot);
AGX_VECTOR_PARAMS(event_item);
AGX_VECTOR_PARAMS(job_list);
AGX_VECTOR_PARAMS(pointer_block);
AGX_VECTOR_PARAMS(job_record);

static void queue_record_matches(struct kunit *test)
{
	const struct queue_record_vector *v = test->param_value;
	struct agx_g17_queue_record *record = agx_alloc_dirty(test, sizeof(*record));

	agx_g17_encode_queue_record(record, &(struct agx_g17_queue_args) {
		.pointers = v->pointers,
		.item_ring = v->item_ring,
		.job_list = v->job_list,
		.control = v->control,
		.label = v->uuid,
		.priority = v->priority,
	});
	AGX_EXPECT_OBJECT(test, v->out, record);
}

static void channel_slot_matches(struct kunit *test)
{
	const struct channel_slot_vector *v = test->param_value;
	struct agx_abi_channel_slot *slot = agx_alloc_dirty(test, sizeof(*slot));
	const struct agx_g17_queue_args queue = {
		.engine = v->kind, .number = v->qnum, .record = v->queue,
	};

	agx_g17_encode_channel_slot(slot, &queue, v->write_index, v->first);
	AGX_EXPECT_OBJECT(test, v->out, slot);
}

static void event_item_matches(struct kunit *test)
{
	const struct event_item_vector *v = test->param_value;
	struct agx_g17_event_item *item = agx_alloc_dirty(test, sizeof(*item));
	const struct agx_g17_queue_args queue = { .engine = v->kind, .number = v->qnum };
	const struct agx_g17_job_args job = { .queue = &queue, .index = v->n - 1 };

	agx_g17_encode_event_item(item, &job);
	AGX_EXPECT_OBJECT(test, v->out, item);
}

static void job_list_matches(struct kunit *test)
{
	const struct job_list_vector *v = test->param_value;
	struct agx_abi_job_list *list = agx_alloc_dirty(test, sizeof(*list));

	agx_job_list_encode(list, v->address);
	AGX_EXPECT_OBJECT(test, v->out, list);
}

static void pointer_block_matches(struct kunit *test)
{
	const struct pointer_block_vector *v = test->param_value;
	struct agx_g17_queue_pointers *pointers = agx_alloc_dirty(test, sizeof(*pointers));

	agx_g17_encode_queue_pointers(pointers);
	AGX_EXPECT_OBJECT(test, v->out, pointers);
}

static struct agx_g17_job_record *job_record_into(void *record, const struct job_record_vector *v,
						  bool opening)
{
	bool compute = v->engine == AGX_ENGINE_COMPUTE;
	struct agx_g17_wait waits[AGX_G17_MAX_WAITS];
	const struct agx_g17_queue_args queue = {
		.engine = v->engine,
		.number = v->qnum,
		.lane_tag = compute ? v->qnum : v->pool,
		.record = v->queue,
	};

	for (unsigned int i = 0; i < v->waits_count; i++)
		waits[i] = (struct agx_g17_wait) { v->waits[2 * i], v->waits[2 * i + 1] };

	agx_g17_encode_job_record(record, &(struct agx_g17_job_args) {
		.queue = &queue,
		.index = compute ? v->j : v->i,
		.opening = opening,
		.descriptor = v->desc_fw,
		.descriptor_low = v->desc_low,
		.waits = waits,
		.wait_count = v->waits_count,
	});

	return record;
}

static struct agx_g17_job_record *fresh_job_record(struct kunit *test, bool opening)
{
	return job_record_into(agx_alloc_zeroed(test, sizeof(struct agx_g17_job_record)),
			       test->param_value, opening);
}

static void job_record_matches(struct kunit *test)
{
	const struct job_record_vector *v = test->param_value;

	AGX_EXPECT_OBJECT(test, v->out, fresh_job_record(test, false));
}

static void reused_job_record_keeps_its_other_bytes(struct kunit *test)
{
	const struct job_record_vector *v = test->param_value;
	size_t waits_end = 0x30 + 8 * v->waits_count;
	const struct agx_span written[AGX_ENGINES][5] = {
		{ { 0x00, 0x08 }, { 0x10, waits_end }, { 0x150, 0x158 }, { 0x178, 0x180 } },
		{ { 0x00, 0x08 }, { 0x08, 0x38 }, { 0x150, 0x170 }, { 0x178, 0x180 } },
		{ { 0x00, 0x08 }, { 0x10, waits_end }, { 0x130, 0x140 }, { 0x150, 0x160 },
		  { 0x178, 0x180 } },
	};
	struct agx_g17_job_record *dirty = agx_alloc_dirty(test, sizeof(*dirty));

	agx_expect_rewritten(test, job_record_into(dirty, v, false), fresh_job_record(test, false),
			     sizeof(*dirty), written[v->engine],
			     v->engine == AGX_ENGINE_COMPUTE ? 5 : 4);
}

static void only_the_primers_job_record_is_special(struct kunit *test)
{
	const struct job_record_vector *v = test->param_value;
	struct agx_g17_job_record *expected = fresh_job_record(test, false);

	if (v->engine == AGX_ENGINE_COMPUTE)
		AGX_PATCH(expected, { 0x138, 8, 4 });
	AGX_EXPECT_SAME(test, fresh_job_record(test, true), expected);
}

static void first_render_flags_its_event_items(struct kunit *test)
{
	const struct agx_g17_queue_args queue = { .engine = AGX_ENGINE_FRAGMENT, .number = 1 };
	const struct agx_g17_job_args job = { .queue = &queue, .opening = true };
	struct agx_g17_event_item item, expected = {};

	agx_g17_encode_event_item(&item, &job);
	AGX_PATCH(&expected, { 0x00, 4, 0x0e }, { 0x04, 2, 1 }, { 0x06, 2, 1 }, { 0x08, 4, 0x102 },
		  { 0x10, 4, 0x100 });
	AGX_EXPECT_SAME(test, &item, &expected);
}

static void swap_changes_three_fields(struct kunit *test)
{
	struct agx_g17_queue_record *record = agx_alloc_dirty(test, sizeof(*record));
	struct agx_g17_queue_record *expected = agx_alloc_dirty(test, sizeof(*record));

	agx_g17_encode_ring_swap(record, 0xfffffc20d00d8000);
	AGX_PATCH(expected, { 0x00, 8, 0xfffffc20d00d8000 }, { 0x08, 8, 0xfffffc20d00dc000 },
		  { 0x1c, 4, 0 });
	AGX_EXPECT_SAME(test, record, expected);
}

static void control_block_is_released_by_its_live_bytes(struct kunit *test)
{
	union agx_abi_control_record *record = agx_alloc_dirty(test, sizeof(*record));
	struct agx_abi_sched_context *block = agx_alloc_dirty(test, sizeof(*block));
	union agx_abi_control_record expected = {};
	struct agx_abi_sched_context fresh = {};

	agx_sched_context_encode(block);
	AGX_PATCH(&fresh, { 0x00, 2, 0xffff }, { 0x05, 1, 1 }, { 0x26, 1, 2 }, { 0x33, 1, 0xff });
	AGX_EXPECT_SAME(test, block, &fresh);

	AGX_PATCH(block, { 0x00, 1, 0x11 }, { 0x01, 1, 0x22 }, { 0x04, 1, 4 });
	agx_destroy_context_encode(record, block, 0xfffffc2200004040);
	AGX_PATCH(&expected, { 0x00, 4, 0x14 }, { 0x08, 4, 0x04221102 },
		  { 0x0c, 8, 0xfffffc2200004040 });
	AGX_EXPECT_SAME(test, record, &expected);
}

static void tick_names_the_previous_render(struct kunit *test)
{
	union agx_abi_control_record *record = agx_alloc_dirty(test, sizeof(*record));
	union agx_abi_control_record expected = {};

	agx_g17_encode_render_tick(record, 0x100000007);
	AGX_PATCH(&expected, { 0x00, 4, 0x2e }, { 0x04, 4, 6 });
	AGX_EXPECT_SAME(test, record, &expected);
}

static struct kunit_case queue_cases[] = {
	KUNIT_CASE_PARAM(queue_record_matches, queue_record_gen_params),
	KUNIT_CASE_PARAM(channel_slot_matches, channel_slot_gen_params),
	KUNIT_CASE_PARAM(event_item_matches, event_item_gen_params),
	KUNIT_CASE_PARAM(job_list_matches, job_list_gen_params),
	KUNIT_CASE_PARAM(pointer_block_matches, pointer_block_gen_params),
	KUNIT_CASE_PARAM(job_record_matches, job_record_gen_params),
	KUNIT_CASE_PARAM(reused_job_record_keeps_its_other_bytes, job_record_gen_params),
	KUNIT_CASE_PARAM(only_the_primers_job_record_is_special, job_record_gen_params),
	KUNIT_CASE(first_render_flags_its_event_items),
	KUNIT_CASE(swap_changes_three_fields),
	KUNIT_CASE(control_block_is_released_by_its_live_bytes),
	KUNIT_CASE(tick_names_the_previous_render),
	{}
};

static struct kunit_suite queue_suite = {
	.name = "agx_g17_queue",
	.test_cases = queue_cases,
};

kunit_test_suite(queue_suite);
