// SPDX-License-Identifier: GPL-2.0-only

#include "fw/g17/agx_g17_geometry.c"
#include "fw/g17/agx_g17_render_enc.c"
#include "kunit/vectors/agx_g17_render_vectors.h"

AGX_VECTOR_PARAMS(render);
AGX_VECTOR_PARAMS(bind);

/**
 * struct render_fixture - A render that a case can alter before it is encoded
 * @cmd: the command
 * @queues: its lane's
 * @args: the kernel's choices
 * @vertex: what encode() makes of them
 * @fragment: likewise
 */
struct render_fixture {
	struct drm_asahi_cmd_render cmd;
	struct agx_g17_queue_args queues[AGX_G17_RENDER_QUEUES];
	struct agx_g17_render_args args;
	struct agx_g17_vertex_descriptor vertex;
	struct agx_g17_fragment_descriptor fragment;
};

#define JOB_OF(v, half, job_queue, is_opening) {					\
	.queue = job_queue, .index = (v)->i, .opening = is_opening,			\
	.descriptor_low = (v)->half##_desc_low, .sched_record = (v)->sched_record,	\
	.status = (v)->half##_status_fw, .status_gpu = (v)->half##_status_va,		\
	.driver_stamp = (v)->half##_stamp_a, .fw_stamp = (v)->half##_stamp_b,		\
	.times = (v)->fw_ts, .user_start = (v)->half##_user_ts_start,			\
	.user_end = (v)->half##_user_ts_end,						\
}

static struct render_fixture *fixture_of(struct kunit *test, bool opening)
{
	struct render_fixture *f = agx_alloc_dirty(test, sizeof(*f));
	const struct render_vector *v = test->param_value;

	f->cmd = v->cmd;
	for (enum agx_engine engine = 0; engine < AGX_G17_RENDER_QUEUES; engine++)
		f->queues[engine] = (struct agx_g17_queue_args) {
			.engine = engine,
			.number = v->ta_qnum + engine,
			.context = v->ctx,
			.operands = v->operand_desc,
		};
	f->args = (struct agx_g17_render_args) {
		.jobs = {
			JOB_OF(v, ta, &f->queues[AGX_ENGINE_VERTEX], opening),
			JOB_OF(v, frag, &f->queues[AGX_ENGINE_FRAGMENT], opening),
		},
		.serial = v->g,
		.pool = v->pool,
		.tvb_manager = v->manager,
		.scene = v->scene,
		.empty = v->empty,
		.scene_word_gpu = v->scene_word,
		.scene_scratch_gpu = v->scene_scratch,
		.tile_map_gpu = v->tilemap,
		.tail_pointers_gpu = v->tpc,
		.tiler_page_gpu = v->tiler_page,
		.aux_page_gpu = v->aux_fb,
	};

	return f;
}

static struct render_fixture *encode(struct render_fixture *f)
{
	agx_g17_encode_render_descriptors(&f->vertex, &f->fragment, &f->cmd, &f->args);

	return f;
}

static void expect_descriptors(struct kunit *test, const struct render_fixture *f)
{
	const struct render_vector *v = test->param_value;

	AGX_EXPECT_OBJECT(test, v->ta_out, &f->vertex);
	AGX_EXPECT_OBJECT(test, v->frag_out, &f->fragment);
}

static void descriptors_match(struct kunit *test)
{
	expect_descriptors(test, encode(fixture_of(test, false)));
}

static void helpers_and_their_flags_change_nothing(struct kunit *test)
{
	const struct drm_asahi_helper_program helper = { 0x1001, 0x10000, 0x2000004000 };
	struct render_fixture *f = fixture_of(test, false);

	f->cmd.flags |= DRM_ASAHI_RENDER_VERTEX_SCRATCH | DRM_ASAHI_RENDER_NO_VERTEX_CLUSTERING;
	f->cmd.vertex_helper = helper;
	f->cmd.fragment_helper = helper;
	expect_descriptors(test, encode(f));
}

#define VERTEX_VALUE(entry)	(0x64 + 12 * (entry))
#define FRAGMENT_VALUE(entry)	(0xa4 + 12 * (entry))

static void first_render_has_the_special_form(struct kunit *test)
{
	struct render_fixture *expected = encode(fixture_of(test, false));
	const struct render_fixture *first = encode(fixture_of(test, true));

	AGX_PATCH(&expected->vertex, { VERTEX_VALUE(60), 8, 0xe900400020 },
		  { VERTEX_VALUE(62), 8, 0xc4010000e8 }, { VERTEX_VALUE(63), 8, 0xc4010000e8 },
		  { VERTEX_VALUE(64), 8, 0xc4010000e8 }, { 0x789, 1, 8 }, { 0x86e, 8, 0xc4 },
		  { 0x8ce, 4, 0x010000e8 }, { 0x906, 8, 0 }, { 0x93e, 2, 0x91d0 });
	AGX_EXPECT_SAME(test, &first->vertex, &expected->vertex);

	AGX_PATCH(&expected->fragment, { FRAGMENT_VALUE(74), 8, 0xed00400020 },
		  { FRAGMENT_VALUE(76), 8, 0xc4010000e7 }, { FRAGMENT_VALUE(77), 8, 0xc4010000e7 },
		  { FRAGMENT_VALUE(78), 8, 0xc4010000e7 }, { 0x2108, 8, 0xc4 }, { 0x215c, 4, 0 },
		  { 0x2168, 4, 0x010000e7 }, { 0x21d8, 2, 0xa210 }, { 0x222d, 1, 0 });
	AGX_EXPECT_SAME(test, &first->fragment, &expected->fragment);
}

static void stream_outside_the_window_keeps_its_whole_offset(struct kunit *test)
{
	struct render_fixture *expected = encode(fixture_of(test, false));
	struct render_fixture *f = fixture_of(test, false);

	f->cmd.vdm_ctrl_stream_base = 0x5fffff0000;
	AGX_PATCH(&expected->vertex, { VERTEX_VALUE(18), 8, 0x4fffff0000 });
	AGX_EXPECT_SAME(test, &encode(f)->vertex, &expected->vertex);
}

static struct agx_g17_bind_item *encode_bind(struct kunit *test, bool opening)
{
	struct agx_g17_bind_item *item = agx_alloc_dirty(test, sizeof(*item));
	const struct bind_vector *v = test->param_value;
	const struct agx_g17_queue_args queue = {
		.engine = v->engine,
		.number = v->qnum,
		.context = v->ctx,
		.label = 0x15,
		.control = v->control,
		.job_ring = v->ring_fw,
		.job_ring_low = v->ring_low,
		.operands = v->operand_desc,
	};
	struct agx_g17_render_args args = { .serial = v->g, .tvb_manager = v->manager };

	args.jobs[v->engine] =
		(struct agx_g17_job_args) { .queue = &queue, .index = v->i, .opening = opening };
	agx_g17_encode_render_bind(item, &args, v->engine);

	return item;
}

static void bind_item_matches(struct kunit *test)
{
	const struct bind_vector *v = test->param_value;

	AGX_EXPECT_OBJECT(test, v->out, encode_bind(test, false));
}

static void first_bind_items_have_the_special_form(struct kunit *test)
{
	struct agx_g17_bind_item *expected = encode_bind(test, false);

	AGX_PATCH(expected, { 0x1e, 2, 2 }, { 0x56, 2, 0 }, { 0x5e, 2, 2 });
	AGX_EXPECT_SAME(test, encode_bind(test, true), expected);
}

static void aux_page_has_two_words(struct kunit *test)
{
	struct agx_g17_aux_page *page = agx_alloc_dirty(test, sizeof(*page));
	struct agx_g17_aux_page *expected = agx_alloc_zeroed(test, sizeof(*page));

	agx_g17_encode_aux_page(page);
	AGX_PATCH(expected, { 0x480, 4, 0x60000000 }, { 0x484, 4, 0x35b });
	AGX_EXPECT_SAME(test, page, expected);
}

static void scratch_holds_eight_tile_maps_and_the_tail_pointers(struct kunit *test)
{
	struct drm_asahi_cmd_render cmd = agx_g17_stand_in_render;
	struct agx_g17_geometry g = agx_g17_geometry_of(&cmd);

	/* 20 words of tile map and 32 of tail pointers for each macrotile */
	KUNIT_EXPECT_EQ(test, g.tile_map_stride, 0x1200);
	KUNIT_EXPECT_EQ(test, g.tail_pointers_offset, 0xc000);
	KUNIT_EXPECT_EQ(test, g.size, 0x10000);

	cmd = (struct drm_asahi_cmd_render) {
		.width_px = 16384, .height_px = 16384, .layers = 2048,
		.utile_width_px = 16, .utile_height_px = 16, .samples = 1,
	};
	g = agx_g17_geometry_of(&cmd);
	KUNIT_EXPECT_EQ(test, g.tile_map_stride, 10ULL * SZ_1G + 0x200);
	KUNIT_EXPECT_EQ(test, g.size, 96ULL * SZ_1G + 0x4000);
}

static void geometries_differ_in_what_the_tiler_keeps(struct kunit *test)
{
	struct drm_asahi_cmd_render *cmds = agx_alloc_zeroed(test, 10 * sizeof(*cmds));
	struct agx_g17_geometry a, b;

	for (unsigned int i = 0; i < 10; i++)
		cmds[i] = agx_g17_stand_in_render;
	cmds[1].width_px = 16384;
	cmds[2].height_px = 16384;
	cmds[3].layers = 2048;
	cmds[4].utile_height_px = 16;
	cmds[5].utile_height_px = 16;
	cmds[5].utile_width_px = 16;
	cmds[6].samples = 4;
	cmds[7].sample_size_B = 8;
	cmds[8].flags = DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES;

	for (unsigned int i = 0; i < 9; i++) {
		for (unsigned int j = 0; j < 9; j++) {
			a = agx_g17_geometry_of(&cmds[i]);
			b = agx_g17_geometry_of(&cmds[j]);
			KUNIT_EXPECT_EQ_MSG(test, agx_g17_same_geometry(&a, &b), i == j,
					    "%u and %u", i, j);
		}
	}

	cmds[9].flags = DRM_ASAHI_RENDER_DBIAS_IS_INT;
	cmds[9].depth.base = 0x4000;
	a = agx_g17_geometry_of(&cmds[0]);
	b = agx_g17_geometry_of(&cmds[9]);
	KUNIT_EXPECT_TRUE(test, agx_g17_same_geometry(&a, &b));
}

static struct kunit_case render_cases[] = {
	KUNIT_CASE_PARAM(descriptors_match, render_gen_params),
	KUNIT_CASE_PARAM(helpers_and_their_flags_change_nothing, render_gen_params),
	KUNIT_CASE_PARAM(first_render_has_the_special_form, render_gen_params),
	KUNIT_CASE_PARAM(stream_outside_the_window_keeps_its_whole_offset, render_gen_params),
	KUNIT_CASE_PARAM(bind_item_matches, bind_gen_params),
	KUNIT_CASE_PARAM(first_bind_items_have_the_special_form, bind_gen_params),
	KUNIT_CASE(aux_page_has_two_words),
	KUNIT_CASE(scratch_holds_eight_tile_maps_and_the_tail_pointers),
	KUNIT_CASE(geometries_differ_in_what_the_tiler_keeps),
	{}
};

static struct kunit_suite render_suite = {
	.name = "agx_g17_render",
	.test_cases = render_cases,
};

kunit_test_suite(render_suite);
