// SPDX-License-Identifier: GPL-2.0-only

#include <linux/unaligned.h>

#include "fw/agx_work_enc.c"
#include "fw/g16/agx_g16_compute_enc.c"
#include "fw/g16/agx_g16_work_enc.c"
#include "kunit/vectors/agx_g16_compute_vectors.h"

AGX_VECTOR_PARAMS(compute);

static struct agx_g16_items encode_vector(struct agx_g16_compute_slot *slot,
					  const struct compute_vector *v,
					  enum agx_g16_sampler_layout layout)
{
	const struct drm_asahi_cmd_compute cmd = {
		.cdm_ctrl_stream_base = v->cdm_base,
		.cdm_ctrl_stream_end = v->cdm_end,
		.sampler_heap = v->sampler_heap,
		.sampler_count = v->sampler_count,
		.helper = { .binary = 0x1001, .cfg = 0x10000, .data = 0x2000004000 }, /* ignored */
	};
	struct agx_g16_compute_args args = {
		.command = {
			.slot_va = v->work,
			.alias_gpu = v->work_gpu,
			.context_slot = v->ctx,
			.pool = v->pool,
			.ordinal = v->ordinal,
			.wait_count = v->barriers_count,
		},
		.lane = { .va = v->queue_info, .event_slot = v->event_slot },
		.sequence = v->seq,
		.stats = v->stats,
		.scratch = { v->ctx_store, v->status_page, v->preempt },
		.timestamps = { v->ts_start, v->ts_end },
		.sampler_layout = layout,
	};
	struct agx_g16_items items = { .count = AGX_DIRT };

	for (unsigned int i = 0; i < v->barriers_count; i++) {
		args.command.waits[i] = (struct agx_g16_wait) {
			.stamp = v->barriers_wait_stamp[i],
			.value = v->barriers_wait_value[i],
			.event_slot = v->barriers_wait_event[i],
			.kind = v->barriers_kind[i],
		};
	}

	agx_g16_compute_encode(slot, &cmd, &args, &items);

	return items;
}

static void slot_matches(struct kunit *test)
{
	const struct compute_vector *v = test->param_value;
	struct agx_g16_compute_slot *slot = agx_alloc_zeroed(test, sizeof(*slot));
	struct agx_g16_items items = encode_vector(slot, v, AGX_G16_SAMPLERS_REFERENCE);

	AGX_EXPECT_OBJECT(test, v->compute_work_out, &slot->work);
	AGX_EXPECT_OBJECT(test, v->compute_microsequence_out, &slot->microseq);
	AGX_EXPECT_OBJECT(test, v->compute_entry_out, &slot->entry);
	AGX_EXPECT_OBJECT(test, v->compute_slot_out, slot);

	KUNIT_ASSERT_EQ(test, items.count, v->barriers_count + 1);
	for (unsigned int i = 0; i < v->barriers_count; i++)
		KUNIT_EXPECT_EQ(test, items.va[i], v->work + 0x1900 + 0x40 * i);
	KUNIT_EXPECT_EQ(test, items.va[v->barriers_count], v->work);
}

/* No vector has a heap in this layout. It must differ from theirs in these bytes alone. */
static void family_layout_keeps_the_mask(struct kunit *test)
{
	const struct compute_vector *v = test->param_value;
	struct agx_g16_compute_slot *family = agx_alloc_zeroed(test, sizeof(*family));
	void *expected = agx_alloc_zeroed(test, sizeof(*family));

	encode_vector(expected, v, AGX_G16_SAMPLERS_REFERENCE);
	put_unaligned_le32(0xffffffff, expected + 0x7e8);
	put_unaligned_le64(v->sampler_heap, expected + 0x7ec);
	put_unaligned_le32(v->sampler_count, expected + 0x7f4);
	put_unaligned_le32(v->sampler_count ? v->sampler_count + 1 : 0, expected + 0x7f8);

	encode_vector(family, v, AGX_G16_SAMPLERS_FAMILY);
	KUNIT_EXPECT_EQ(test, memcmp(family, expected, sizeof(*family)), 0);
}

static void reuse_rewrites_only_the_hosts_bytes(struct kunit *test)
{
	const struct compute_vector *v = test->param_value;
	struct agx_g16_compute_slot *clean = agx_alloc_zeroed(test, sizeof(*clean));
	struct agx_g16_compute_slot *dirty = agx_alloc_dirty(test, sizeof(*dirty));
	const struct agx_span written[] = {
		{ 0x0000, 0x08c0 },				/* descriptor */
		{ 0x1000, 0x1300 },				/* microsequence */
		{ 0x1400, 0x1414 }, { 0x1424, 0x1428 },		/* notifier */
		{ 0x1800, 0x1804 },				/* work count */
		{ 0x1900, 0x1900 + 0x40 * v->barriers_count },	/* barriers */
		{ 0x1a00, 0x1a0c },				/* entry */
		{ 0x4000, 0x4004 },				/* driver stamp */
		{ 0x4040, 0x4050 },				/* user timestamps */
	};

	encode_vector(clean, v, AGX_G16_SAMPLERS_FAMILY);
	encode_vector(dirty, v, AGX_G16_SAMPLERS_FAMILY);
	agx_expect_rewritten(test, dirty, clean, sizeof(*dirty), written, ARRAY_SIZE(written));
}

static void entry_reaches_a_stream_above_40_bits(struct kunit *test)
{
	struct agx_g16_compute_entry entry;

	compute_entry_encode(&entry, 0x10f12345678);
	KUNIT_EXPECT_EQ(test, le32_to_cpu(entry.jump_high), 0x2000010f);
	KUNIT_EXPECT_EQ(test, le32_to_cpu(entry.jump_low), 0x12345678);
}

static void scratch_reset_keeps_the_context_store(struct kunit *test)
{
	struct agx_g16_compute_buffers at = agx_g16_compute_buffers_at(0x1080000000);
	void *scratch = agx_alloc_dirty(test, sizeof(struct agx_g16_compute_scratch));

	KUNIT_EXPECT_EQ(test, at.context_store, 0x1080000000);
	KUNIT_EXPECT_EQ(test, at.status_page, 0x1080020000);
	KUNIT_EXPECT_EQ(test, at.preempt, 0x1080024000);

	agx_g16_compute_scratch_reset(scratch);
	AGX_EXPECT_FILLED(test, scratch, AGX_DIRT, 0x20000);
	AGX_EXPECT_FILLED(test, scratch + 0x20000, 0, 0x8000);
}

static struct kunit_case compute_cases[] = {
	KUNIT_CASE_PARAM(slot_matches, compute_gen_params),
	KUNIT_CASE_PARAM(family_layout_keeps_the_mask, compute_gen_params),
	KUNIT_CASE_PARAM(reuse_rewrites_only_the_hosts_bytes, compute_gen_params),
	KUNIT_CASE(entry_reaches_a_stream_above_40_bits),
	KUNIT_CASE(scratch_reset_keeps_the_context_store),
	{}
};

static struct kunit_suite compute_suite = {
	.name = "agx_g16_compute",
	.test_cases = compute_cases,
};

kunit_test_suite(compute_suite);
