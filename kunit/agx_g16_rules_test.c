// SPDX-License-Identifier: GPL-2.0-only

#include "fw/g16/agx_g16_rules.c"
#include "kunit/vectors/agx_g16_accept_vectors.h"
#include "uapi/agx_render_check.c"

AGX_VECTOR_PARAMS(accept);

enum outcome {
	RUNS,
	FAILS_IOCTL,
	FAILS_FENCE,
};

/*
 * A vector says only whether the reference driver accepts a command. This says
 * what becomes of each that it refuses, and which field gets the blame.
 */
static const struct refused_vector {
	const char *name;
	enum outcome outcome;
	const char *field;
} refused_vectors[] = {
	{ "width_0", FAILS_IOCTL, "width_px" },
	{ "width_16385", FAILS_IOCTL, "width_px" },
	{ "height_0", FAILS_IOCTL, "height_px" },
	{ "height_16385", FAILS_IOCTL, "height_px" },
	{ "layers_0", FAILS_IOCTL, "layers" },
	{ "layers_2049", FAILS_IOCTL, "layers" },
	{ "utile_16x32", FAILS_IOCTL, "utile_width_px" },
	{ "utile_0", FAILS_IOCTL, "utile_width_px" },
	{ "samples_0", FAILS_IOCTL, "samples" },
	{ "samples_3", FAILS_IOCTL, "samples" },
	{ "samples_8", FAILS_IOCTL, "samples" },
	{ "stream_unaligned", FAILS_IOCTL, "vdm_ctrl_stream_base" },
	{ "flag_bit_3", FAILS_IOCTL, "flags" },
	{ "samplers_1025", FAILS_IOCTL, "sampler_count" },
	{ "tib_130", FAILS_FENCE, "sample_size_B" },
	{ "stream_below_window", FAILS_FENCE, "vdm_ctrl_stream_base" },
	{ "stream_window_end", FAILS_FENCE, "vdm_ctrl_stream_base" },
	{ "no_scissor", FAILS_FENCE, "isp_scissor_base" },
	{ "occlusion_unaligned", FAILS_FENCE, "isp_oclqry_base" },
	{ "sampler_heap_without_count", FAILS_FENCE, "sampler_heap" },
	{ "sampler_count_without_heap", FAILS_FENCE, "sampler_heap" },
	{ "no_eot", FAILS_FENCE, "eot.usc" },
	{ "no_partial_eot", FAILS_FENCE, "partial_eot.usc" },
	{ "no_partial_bg", FAILS_FENCE, "partial_bg.usc" },
	{ "no_bg_with_spec", FAILS_FENCE, "bg.rsrc_spec" },
	{ "depth_stride_without_base", FAILS_FENCE, "depth.base" },
	{ "comp_stride_without_base", FAILS_FENCE, "stencil.comp_stride" },
	{ "layered_without_stride", FAILS_FENCE, "depth.stride" },
	{ "stride_in_bytes", FAILS_FENCE, "depth.stride" },
	{ "comp_stride_in_bytes", FAILS_FENCE, "depth.comp_stride" },
	/* Upstream Mesa sends these, so they are accepted and ignored. */
	{ "vertex_helper", RUNS },
	{ "fragment_helper", RUNS },
	{ "flag_vertex_scratch", RUNS },
	{ "flag_no_clustering", RUNS },
};

/* Every row but the first holds only the bits in which its command differs from the first's. */
static struct drm_asahi_cmd_render command_of(const struct accept_vector *v)
{
	struct drm_asahi_cmd_render cmd = accept_vectors[0].cmd;

	if (v != accept_vectors) {
		for (size_t i = 0; i < sizeof(cmd); i++)
			((u8 *)&cmd)[i] ^= ((const u8 *)&v->cmd)[i];
	}

	return cmd;
}

static const struct refused_vector *refused_vector_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(refused_vectors); i++) {
		if (!strcmp(refused_vectors[i].name, name))
			return &refused_vectors[i];
	}

	return NULL;
}

/* Expects @reason to start with the name of @field; or, without a @field, to be %NULL. */
static void expect_blame(struct kunit *test, const char *reason, const char *field)
{
	KUNIT_EXPECT_TRUE_MSG(test, field ? reason && strstarts(reason, field) : !reason,
			      "expected %s, got: %s", field ?: "no refusal", reason ?: "none");
}

static void verdict_matches(struct kunit *test)
{
	static const struct refused_vector accepted = { .outcome = RUNS };
	const struct accept_vector *v = test->param_value;
	const struct refused_vector *want = v->accepted ? &accepted : refused_vector_named(v->name);
	const struct drm_asahi_cmd_render cmd = command_of(v);

	KUNIT_ASSERT_NOT_NULL(test, want);

	if (want->outcome == FAILS_IOCTL) {
		expect_blame(test, agx_render_check(&cmd), want->field);
	} else {
		expect_blame(test, agx_render_check(&cmd), NULL);
		expect_blame(test, agx_g16_render_refusal(&cmd, false), want->field);
	}
}

static void rules_without_a_vector(struct kunit *test)
{
	const struct drm_asahi_cmd_render *base = &accept_vectors[0].cmd;
	struct drm_asahi_cmd_render cmd = *base;

	cmd.isp_scissor_base += 4;
	expect_blame(test, agx_g16_render_refusal(&cmd, false), "isp_scissor_base");

	cmd = *base;
	cmd.isp_dbias_base += 4;
	expect_blame(test, agx_g16_render_refusal(&cmd, false), "isp_dbias_base");

	cmd = *base;
	cmd.sampler_heap += 4;
	expect_blame(test, agx_g16_render_refusal(&cmd, false), "sampler_heap");

	cmd = *base;
	cmd.bg = (struct drm_asahi_bg_eot) {};
	cmd.partial_bg.usc = 0;
	expect_blame(test, agx_g16_render_refusal(&cmd, false), "partial_bg.rsrc_spec");
}

static void relaxed_stream_may_be_only_above_the_window(struct kunit *test)
{
	struct drm_asahi_cmd_render cmd = accept_vectors[0].cmd;

	cmd.vdm_ctrl_stream_base = 0x5fffff0000;
	expect_blame(test, agx_g16_render_refusal(&cmd, true), NULL);
	expect_blame(test, agx_g16_render_refusal(&cmd, false), "vdm_ctrl_stream_base");

	cmd.vdm_ctrl_stream_base = 0xffffffffc;
	expect_blame(test, agx_g16_render_refusal(&cmd, true), "vdm_ctrl_stream_base");
}

static const struct compute_rule_vector {
	const char *name;
	u32 flags;
	u64 stream;
	u64 heap;
	u32 count;
	const char *ioctl_field;
	const char *fence_field;
} compute_rule_vectors[] = {
	{ "no_samplers", 0, 0x2000000004 },
	{ "samplers_1024", 0, 0x2000000000, 0x2100000008, 1024 },
	{ "samplers_1025", 0, 0x2000000000, 0x2100000008, 1025, .ioctl_field = "sampler_count" },
	{ "samplers_65536", 0, 0x2000000000, 0x2100000008, 65536, .ioctl_field = "sampler_count" },
	{ "flag", 1, 0x2000000000, .ioctl_field = "flags" },
	{ "stream_unaligned", 0, 0x2000000002, .ioctl_field = "cdm_ctrl_stream_base" },
	{ "no_stream", .fence_field = "cdm_ctrl_stream_base" },
	{ "last_stream", 0, 0x10ffffffffc },
	{ "stream_beyond_vm", 0, 0x11000000000, .fence_field = "cdm_ctrl_stream_base" },
	{ "heap_unaligned", 0, 0x2000000000, 0x2100000004, 1, .fence_field = "sampler_heap" },
	{ "heap_without_count", 0, 0x2000000000, 0x2100000000, .fence_field = "sampler_heap" },
	{ "count_without_heap", 0, 0x2000000000, 0, 1, .fence_field = "sampler_heap" },
};

AGX_VECTOR_PARAMS(compute_rule);

static void compute_verdict(struct kunit *test)
{
	const struct compute_rule_vector *v = test->param_value;
	const struct drm_asahi_cmd_compute cmd = {
		.flags = v->flags,
		.cdm_ctrl_stream_base = v->stream,
		.sampler_heap = v->heap,
		.sampler_count = v->count,
	};

	expect_blame(test, agx_compute_check(&cmd), v->ioctl_field);
	if (!v->ioctl_field)
		expect_blame(test, agx_g16_compute_refusal(&cmd), v->fence_field);
}

static struct kunit_case rules_cases[] = {
	KUNIT_CASE_PARAM(verdict_matches, accept_gen_params),
	KUNIT_CASE(rules_without_a_vector),
	KUNIT_CASE(relaxed_stream_may_be_only_above_the_window),
	KUNIT_CASE_PARAM(compute_verdict, compute_rule_gen_params),
	{}
};

static struct kunit_suite rules_suite = {
	.name = "agx_g16_rules",
	.test_cases = rules_cases,
};

kunit_test_suite(rules_suite);
