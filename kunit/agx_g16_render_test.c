// SPDX-License-Identifier: GPL-2.0-only

#include "fw/agx_geometry.c"
#include "fw/agx_pass_enc.c"
#include "fw/g16/agx_g16_fragment_enc.c"
#include "fw/g16/agx_g16_render_enc.c"
#include "fw/g16/agx_g16_vertex_enc.c"
#include "kunit/vectors/agx_g16_render_vectors.h"

AGX_VECTOR_PARAMS(render);

/* A render with depth, stencil and all four programs. */
static const struct render_vector *const typical = &render_vectors[1];

/**
 * struct render_fixture - A render that a case can alter before it is encoded
 * @cmd: the command
 * @args: the kernel's choices
 * @vertex: the items of the vertex lane
 * @fragment: the items of the fragment lane
 */
struct render_fixture {
	struct drm_asahi_cmd_render cmd;
	struct agx_g16_render_args args;
	struct agx_g16_items vertex;
	struct agx_g16_items fragment;
};

static struct render_fixture *fixture_of(struct kunit *test, const struct render_vector *v)
{
	struct render_fixture *f = agx_alloc_dirty(test, sizeof(*f));

	f->cmd = v->cmd;
	f->args = (struct agx_g16_render_args) {
		.command = {
			.slot_va = v->notifier - 0x200,
			.alias_gpu = v->ta_regs_gpu - 0x2980,
			.context_slot = v->vm_slot,
			.pool = v->pool_header,
			.ordinal = v->frag_counter / 2,
		},
		.vertex = {
			.lane = { v->ta_queue, v->ta_event },
			.stats = v->ta_stats,
			.timestamps = { v->ts_vtx_start, v->ts_vtx_end },
		},
		.fragment = {
			.lane = { v->frag_queue, v->frag_event },
			.stats = v->frag_stats,
			.timestamps = { v->ts_frag_start, v->ts_frag_end },
		},
		.tvb = {
			.va = v->tvb_manager,
			.slot = v->tvb_slot,
			.initial_blocks = v->block_count,
			.gpu = &agx_g16_tvb_proven_addresses,
		},
		.scene = v->scene,
		.init_tvb = true,
		.sync_grow = v->sync_grow,
		.scratch_gpu = v->scratch,
		.usc_base = AGX_USC_BASE,
		.empty_buffer = v->empty_buf,
	};

	return f;
}

static struct agx_g16_render_slot *encode_into(void *slot, struct render_fixture *f)
{
	agx_g16_render_encode(slot, &f->cmd, &f->args, &f->vertex, &f->fragment);

	return slot;
}

static struct agx_g16_render_slot *encode_fresh(struct kunit *test, struct render_fixture *f)
{
	return encode_into(agx_alloc_zeroed(test, sizeof(struct agx_g16_render_slot)), f);
}

static void add_waits(struct render_fixture *f)
{
	struct agx_g16_command_args *command = &f->args.command;

	command->waits[0] = (struct agx_g16_wait) { 0xfffffc2300011040, 0x300, 33 };
	command->waits[1] = (struct agx_g16_wait) { 0xfffffc230001d040, 0x500, 34,
						    AGX_G16_BARRIER_TIMESTAMPS };
	command->wait_count = 2;
}

static void expect_items(struct kunit *test, const struct render_fixture *f,
			 const struct agx_g16_items *items, const u32 *offsets, size_t count)
{
	KUNIT_ASSERT_EQ(test, items->count, count);
	for (size_t i = 0; i < count; i++)
		KUNIT_EXPECT_EQ(test, items->va[i], f->args.command.slot_va + offsets[i]);
}

static void expect_works(struct kunit *test, const struct render_vector *v,
			 const struct agx_g16_render_slot *slot)
{
	AGX_EXPECT_OBJECT(test, v->ta_work_out, &slot->vertex);
	AGX_EXPECT_OBJECT(test, v->ta_microseq_out, &slot->vertex_microseq);
	AGX_EXPECT_OBJECT(test, v->frag_work_out, &slot->fragment);
	AGX_EXPECT_OBJECT(test, v->frag_microseq_out, &slot->fragment_microseq);
	AGX_EXPECT_OBJECT(test, v->barrier_out, &slot->fragment_wait);
	AGX_EXPECT_OBJECT(test, v->tvb_init_item_out, &slot->tvb_init);
}

static void slot_matches(struct kunit *test)
{
	const struct render_vector *v = test->param_value;
	const struct agx_g16_render_slot *slot = encode_fresh(test, fixture_of(test, v));

	expect_works(test, v, slot);

	KUNIT_EXPECT_EQ(test, le64_to_cpu(slot->notifier.threshold), v->ta_drv_stamp + 0x80);
	KUNIT_EXPECT_EQ(test, le32_to_cpu(slot->notifier.generation), v->frag_stamp);
	KUNIT_EXPECT_EQ(test, le32_to_cpu(slot->notifier.context_slot), v->vm_slot);
	KUNIT_EXPECT_EQ(test, le32_to_cpu(slot->work_count), 2);
	KUNIT_EXPECT_EQ(test, le32_to_cpu(slot->vertex_driver_stamp), (u32)(v->ta_stamp - 0x100));
	KUNIT_EXPECT_EQ(test, le32_to_cpu(slot->fragment_driver_stamp),
			(u32)(v->frag_stamp - 0x100));
}

/* The vectors show a new area, which is zero throughout. */
static void scratch_matches(struct kunit *test)
{
	const struct render_vector *v = test->param_value;
	u64 size = agx_g16_render_scratch_size(&v->cmd);
	u64 fixed = v->layermeta - v->scratch;
	void *area;

	KUNIT_ASSERT_EQ(test, size, v->scratch_size);
	KUNIT_EXPECT_EQ(test, agx_tile_buffer_blocks(&v->cmd), v->tib_blocks);

	area = agx_alloc_dirty(test, size);
	agx_g16_render_scratch_reset(area, &v->cmd);
	AGX_EXPECT_FILLED(test, area, AGX_DIRT, fixed);

	memset(area, 0, fixed);
	AGX_EXPECT_DIGEST(test, v->scratch_out, area, size);
}

static void largest_scratch_does_not_wrap(struct kunit *test)
{
	const struct drm_asahi_cmd_render cmd = {
		.width_px = 16384, .height_px = 16384, .layers = 2048,
		.utile_width_px = 16, .utile_height_px = 16,
	};

	KUNIT_EXPECT_EQ(test, agx_g16_render_scratch_size(&cmd), 26ULL * SZ_1G + 0x14000);
}

static void reuse_rewrites_only_the_hosts_bytes(struct kunit *test)
{
	static const struct agx_span written[] = {
		{ 0x00200, 0x00214 }, { 0x00224, 0x00228 },	/* notifier */
		{ 0x02940, 0x03280 },				/* vertex descriptor */
		{ 0x04000, 0x040c0 },				/* init item and barriers */
		{ 0x06340, 0x06640 },				/* vertex microsequence */
		{ 0x09b40, 0x0a800 },				/* fragment descriptor */
		{ 0x0c000, 0x0c040 },				/* its barrier */
		{ 0x0d680, 0x0da00 },				/* fragment microsequence */
		{ 0x18000, 0x18004 }, { 0x18040, 0x18044 },	/* driver stamps */
		{ 0x18080, 0x18084 },				/* work count */
	};
	struct render_fixture *f = fixture_of(test, test->param_value);
	struct agx_g16_render_slot *dirty = agx_alloc_dirty(test, sizeof(*dirty));

	add_waits(f);
	agx_expect_rewritten(test, encode_into(dirty, f), encode_fresh(test, f), sizeof(*dirty),
			     written, ARRAY_SIZE(written));
}

static void plain_render_has_three_items(struct kunit *test)
{
	static const u32 vertex[] = { 0x2940 }, fragment[] = { 0xc000, 0x9b40 };
	struct render_fixture *f = fixture_of(test, typical);

	f->args.init_tvb = false;
	encode_fresh(test, f);
	expect_items(test, f, &f->vertex, vertex, ARRAY_SIZE(vertex));
	expect_items(test, f, &f->fragment, fragment, ARRAY_SIZE(fragment));
}

static void waits_precede_the_init_item(struct kunit *test)
{
	static const u32 vertex[] = { 0x4040, 0x4080, 0x4000, 0x2940 };
	struct render_fixture *f = fixture_of(test, typical);
	const struct agx_g16_render_slot *slot;
	struct agx_g16_barrier expected;

	add_waits(f);
	slot = encode_fresh(test, f);
	expect_items(test, f, &f->vertex, vertex, ARRAY_SIZE(vertex));
	expect_works(test, typical, slot);

	for (unsigned int i = 0; i < AGX_G16_MAX_WAITS; i++) {
		agx_g16_barrier_encode(&expected, &f->args.command.waits[i], typical->ta_stamp,
				       typical->ta_uuid);
		KUNIT_EXPECT_MEMEQ(test, &slot->waits[i], &expected, sizeof(expected));
	}
}

static void helpers_and_their_flags_change_nothing(struct kunit *test)
{
	const struct drm_asahi_helper_program helper = { 0x1001, 0x10000, 0x2000004000 };
	struct render_fixture *f = fixture_of(test, typical);

	f->cmd.flags |= DRM_ASAHI_RENDER_VERTEX_SCRATCH | DRM_ASAHI_RENDER_NO_VERTEX_CLUSTERING;
	f->cmd.vertex_helper = helper;
	f->cmd.fragment_helper = helper;
	expect_works(test, typical, encode_fresh(test, f));
}

static void upstream_layout_keeps_whole_addresses(struct kunit *test)
{
	struct render_fixture *f = fixture_of(test, typical);
	const struct agx_abi_partial_state *state;
	const struct agx_g16_render_slot *slot;
	const u64 base = 0x1100000000;

	f->args.usc_base = base;
	f->cmd.vdm_ctrl_stream_base = 0x5fffff0000;
	slot = encode_fresh(test, f);
	state = &slot->fragment.partial;

	KUNIT_EXPECT_EQ(test, le64_to_cpu(slot->vertex.registers.entries[18].value), 0x4fffff0000);
	KUNIT_EXPECT_EQ(test, le64_to_cpu(state->bg.address), base + f->cmd.bg.usc);
	KUNIT_EXPECT_EQ(test, le64_to_cpu(state->eot.address), base + f->cmd.eot.usc);
	KUNIT_EXPECT_EQ(test, le64_to_cpu(state->partial_bg.address), base + f->cmd.partial_bg.usc);
	KUNIT_EXPECT_EQ(test, le64_to_cpu(state->partial_eot.address),
			base + f->cmd.partial_eot.usc);
}

static void growth_can_be_switched_off(struct kunit *test)
{
	struct render_fixture *f = fixture_of(test, typical);

	f->args.sync_grow = false;
	KUNIT_EXPECT_EQ(test, encode_fresh(test, f)->vertex.sync_grow, 0);
}

static struct kunit_case render_cases[] = {
	KUNIT_CASE_PARAM(slot_matches, render_gen_params),
	KUNIT_CASE_PARAM(scratch_matches, render_gen_params),
	KUNIT_CASE_PARAM(reuse_rewrites_only_the_hosts_bytes, render_gen_params),
	KUNIT_CASE(largest_scratch_does_not_wrap),
	KUNIT_CASE(plain_render_has_three_items),
	KUNIT_CASE(waits_precede_the_init_item),
	KUNIT_CASE(helpers_and_their_flags_change_nothing),
	KUNIT_CASE(upstream_layout_keeps_whole_addresses),
	KUNIT_CASE(growth_can_be_switched_off),
	{}
};

static struct kunit_suite render_suite = {
	.name = "agx_g16_render",
	.test_cases = render_cases,
};

kunit_test_suite(render_suite);
