// SPDX-License-Identifier: GPL-2.0-only
/* The fields of render and compute commands: refused, failed, or delivered to the firmware. */
#include <stdio.h>

#include "fields.h"

#define PASSED_FLAGS	(DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES | DRM_ASAHI_RENDER_DBIAS_IS_INT)
#define IGNORED_FLAGS	(DRM_ASAHI_RENDER_VERTEX_SCRATCH | DRM_ASAHI_RENDER_NO_VERTEX_CLUSTERING)

/* The firmware wants these set in the stencil clear value. */
#define BGOBJVALS_FORCED	0x300

struct frame {
	const char *name;
	u16 width;
	u16 height;
	u16 layers;
	u8 utile_width;
	u8 utile_height;
	u8 samples;
	u8 sample_size;
	bool depth;
	bool stencil;
	bool compressed;
};

static const struct frame frames[] = {
	{ "colour alone", 1920, 1080, 1, 32, 32, 1, 8, false, false, false },
	{ "one pixel, no colour", 1, 1, 1, 32, 32, 1, 0, true, false, false },
	{ "stencil alone", 33, 97, 1, 32, 16, 1, 24, false, true, false },
	{ "depth and stencil", 640, 480, 1, 32, 32, 1, 16, true, true, false },
	{ "compressed", 800, 600, 1, 32, 16, 1, 32, true, true, true },
	{ "layers", 256, 128, 6, 32, 32, 1, 8, true, true, false },
	{ "two samples", 300, 200, 1, 32, 16, 2, 40, true, false, true },
	{ "four samples, layers", 129, 255, 3, 16, 16, 4, 128, true, true, true },
	{ "widest", 16384, 16, 1, 16, 16, 1, 64, false, false, false },
	{ "tallest", 16, 16384, 1, 32, 32, 4, 64, false, false, false },
	{ "most layers", 32, 32, 2048, 32, 32, 1, 8, false, false, false },
};

static void set_frame(struct client *c, struct drm_asahi_cmd_render *cmd, const struct frame *frame)
{
	cmd->width_px = frame->width;
	cmd->height_px = frame->height;
	cmd->layers = frame->layers;
	cmd->utile_width_px = frame->utile_width;
	cmd->utile_height_px = frame->utile_height;
	cmd->samples = frame->samples;
	cmd->sample_size_B = frame->sample_size;
	if (frame->depth || frame->stencil)
		render_add_depth_stencil(c, cmd, frame->compressed);
	if (!frame->depth)
		cmd->depth = (struct drm_asahi_zls_buffer){};
	if (!frame->stencil)
		cmd->stencil = (struct drm_asahi_zls_buffer){};
}

/* No value is used twice, within a command or from one to the next. */
static void set_opaque_fields(struct client *c, struct drm_asahi_cmd_render *cmd, u32 n)
{
	struct drm_asahi_bg_eot *programs[] = {
		&cmd->bg, &cmd->eot, &cmd->partial_bg, &cmd->partial_eot,
	};

	cmd->flags = (n & 1 ? DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES : 0) |
		     (n & 2 ? DRM_ASAHI_RENDER_DBIAS_IS_INT : 0);
	cmd->isp_scissor_base = c->data.va + 0x1000 + 64 * n;
	cmd->isp_dbias_base = c->data.va + 0x2000 + 64 * n;
	cmd->isp_oclqry_base = c->data.va + 0x3000 + 8 * n;
	cmd->sampler_heap = c->data.va + 0x4000 + 8 * n;
	cmd->sampler_count = 1024 - n;
	cmd->zls_ctrl = 0x8123456700c08000 + n;
	cmd->ppp_multisamplectl = 0x91234567aa00cc44 + n;
	cmd->ppp_ctrl = 0x80000202 + n;
	cmd->isp_merge_upper_x += n;
	cmd->isp_merge_upper_y += 0x100 + n;
	cmd->isp_bgobjdepth = 0x3f7f0000 + n;
	cmd->isp_bgobjvals = 0x80 + n;
	for (u32 i = 0; i < ARRAY_SIZE(programs); i++) {
		programs[i]->usc += 8 * n + 4;
		programs[i]->rsrc_spec = 0x80001000 + 0x100 * i + n;
	}
}

void check_all_frames(struct client *c, u32 vertices,
		      void (*check)(struct client *c, const struct drm_asahi_cmd_render *cmd))
{
	for (u32 i = 0; i < ARRAY_SIZE(frames); i++) {
		struct drm_asahi_cmd_render cmd = render_command(c, vertices);

		context("%s", frames[i].name);
		set_frame(c, &cmd, &frames[i]);
		set_opaque_fields(c, &cmd, i);
		check(c, &cmd);
	}
}

static void expect_seen(const char *part, const char *field, u64 submitted)
{
	char name[64];
	u64 seen;

	snprintf(name, sizeof(name), "%s_%s", part, field);
	seen = model_get(name);
	if (seen != submitted)
		FAIL("the model saw %s = %#llx, but %#llx was submitted", name, seen, submitted);
}

static void expect_zls(const char *part, const struct drm_asahi_zls_buffer *zls)
{
	expect_seen(part, "base", zls->base);
	expect_seen(part, "comp_base", zls->comp_base);
	expect_seen(part, "stride", zls->stride);
	expect_seen(part, "comp_stride", zls->comp_stride);
}

static void expect_program(const char *part, const struct drm_asahi_bg_eot *program)
{
	expect_seen(part, "usc", program->usc);
	expect_seen(part, "rsrc_spec", program->rsrc_spec);
}

void expect_render_fields(const struct drm_asahi_cmd_render *cmd)
{
	expect_seen("render", "stream_base", cmd->vdm_ctrl_stream_base);
	expect_seen("render", "flags", cmd->flags & PASSED_FLAGS);
	expect_seen("render", "width", cmd->width_px);
	expect_seen("render", "height", cmd->height_px);
	expect_seen("render", "layers", cmd->layers);
	expect_seen("render", "samples", cmd->samples);
	expect_seen("render", "sample_size", cmd->sample_size_B);
	expect_seen("render", "utile_width", cmd->utile_width_px);
	expect_seen("render", "utile_height", cmd->utile_height_px);
	expect_seen("render", "ppp_ctrl", cmd->ppp_ctrl);
	expect_seen("render", "multisamplectl", cmd->ppp_multisamplectl);
	expect_seen("render", "sampler_heap", cmd->sampler_heap);
	expect_seen("render", "sampler_count", cmd->sampler_count);
	expect_seen("render", "scissor_base", cmd->isp_scissor_base);
	expect_seen("render", "dbias_base", cmd->isp_dbias_base);
	expect_seen("render", "oclqry_base", cmd->isp_oclqry_base);
	expect_seen("render", "zls_ctrl", cmd->zls_ctrl);
	expect_seen("render", "zls_pixels", cmd->isp_zls_pixels);
	expect_seen("render", "merge_upper_x", cmd->isp_merge_upper_x);
	expect_seen("render", "merge_upper_y", cmd->isp_merge_upper_y);
	expect_seen("render", "clear_depth", cmd->isp_bgobjdepth);
	expect_seen("render", "clear_stencil", cmd->isp_bgobjvals | BGOBJVALS_FORCED);
	expect_zls("render_depth", &cmd->depth);
	expect_zls("render_stencil", &cmd->stencil);
	expect_program("render_bg", &cmd->bg);
	expect_program("render_eot", &cmd->eot);
	expect_program("render_partial_bg", &cmd->partial_bg);
	expect_program("render_partial_eot", &cmd->partial_eot);
}

static void check_delivered(struct client *c, const struct drm_asahi_cmd_render *cmd)
{
	CHECK_EQ(run(c, as_render(*cmd)), 0);
	expect_render_fields(cmd);
}

TEST(fields, render_reaches_the_firmware)
{
	check_all_frames(client_open(), 30, check_delivered);
	CHECK_EQ(model_get("render_vertices"), 30);
}

TEST(fields, largest_frame)
{
	struct client *c = client_open();
	struct drm_asahi_cmd_render cmd = render_command(c, 3);

	/* Without a ceiling the driver would set aside 256 MiB for it. */
	param_set("tvb_max_blocks", 64);
	cmd.width_px = 16384;
	cmd.height_px = 16384;
	check_delivered(c, &cmd);
}

TEST(fields, what_mesa_leaves_out_or_adds)
{
	struct drm_asahi_helper_program helper = { 0x701, 0x40000, 0xdead0000beef };
	struct client *c = client_open();
	struct drm_asahi_cmd_render cmd = render_command(c, 0);

	context("a clear, with no background program");
	cmd.bg.usc = 0;
	cmd.partial_bg.usc = 0;
	check_delivered(c, &cmd);
	CHECK_EQ(model_get("render_vertices"), 0);

	context("helpers, and flags with no meaning on this GPU");
	cmd.flags = IGNORED_FLAGS;
	cmd.vertex_helper = helper;
	cmd.fragment_helper = helper;
	check_delivered(c, &cmd);

	context("a wrapped stride, and an empty table in a guard page");
	cmd.depth = (struct drm_asahi_zls_buffer){ .base = c->data.va + 128, .stride = 0xffffc001 };
	cmd.isp_dbias_base = c->data.va + c->data.size;
	check_delivered(c, &cmd);
}

TEST(fields, compute_reaches_the_firmware)
{
	struct client *c = client_open();

	for (unsigned int launches = 0; launches < 3; launches++) {
		struct drm_asahi_cmd_compute cmd = compute_command(c, launches);

		context("%u launches", launches);
		cmd.sampler_count = launches % 2 * 1024;
		cmd.sampler_heap = cmd.sampler_count ? c->data.va + 0x808 : 0;
		if (launches == 2)
			cmd.helper = (struct drm_asahi_helper_program){ 0x701, 0x40000, 1 };
		CHECK_EQ(run(c, as_compute(cmd)), 0);
		expect_seen("compute", "launches", launches);
		expect_seen("compute", "stream_base", cmd.cdm_ctrl_stream_base);
		expect_seen("compute", "stream_last", cmd.cdm_ctrl_stream_end - sizeof(u32));
		expect_seen("compute", "sampler_heap", cmd.sampler_heap);
		expect_seen("compute", "sampler_count", cmd.sampler_count);
	}
}

/* OpenGL sends garbage there for a stream with a link. */
TEST(fields, compute_stream_end_is_not_judged)
{
	static const u64 ends[] = { 0, VA_ZERO_PAGE + 1, VA_SHADOW, ~0ull };
	struct client *c = client_open();
	struct drm_asahi_cmd_compute cmd = compute_command(c, 2);

	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		context("end %#llx", ends[i]);
		cmd.cdm_ctrl_stream_end = ends[i];
		CHECK_EQ(run(c, as_compute(cmd)), 0);
		expect_seen("compute", "launches", 2);
	}
}

/* The good command must not run either. */
static const struct job *after_a_good_command(struct client *c, struct command cmd)
{
	static struct job job;

	job_reset(&job);
	job_add_serial(&job, command_create(c, COMPUTE));
	job_add_serial(&job, cmd);
	return &job;
}

static void refused(struct client *c, struct command cmd, const char *field)
{
	expect_job_refusal(c, after_a_good_command(c, cmd), EINVAL, field);
}

static void failed(struct client *c, struct command cmd, const char *field)
{
	struct counter completed = counter_start("jobs_completed");
	int log = debug_open();

	CHECK_EQ(job_run(c, after_a_good_command(c, cmd)), EINVAL);
	debug_expect(log, field);
	gpu_enter(c);
	CHECK_EQ(counted(completed), 1);
}

#define SPOIL(verdict, c, good, field, value)		\
	do {						\
		struct command bad = (good);		\
							\
		context("%s = %s", #field, #value);	\
		bad.field = (value);			\
		(verdict)(c, bad, #field);		\
	} while (0)

TEST(fields, compute_refusals)
{
	struct client *c = client_warm();
	struct command good = command_create(c, COMPUTE);

	good.compute.sampler_heap = c->data.va;
	good.compute.sampler_count = 1;
	SPOIL(refused, c, good, compute.flags, 1);
	SPOIL(refused, c, good, compute.sampler_count, 1025);
	SPOIL(refused, c, good, compute.cdm_ctrl_stream_base, c->streams.va + 2);
	CHECK_EQ(run(c, good), 0);
}

/* A layered render with every optional buffer. */
static struct command full_render(struct client *c)
{
	struct drm_asahi_cmd_render cmd = render_command(c, 3);

	cmd.layers = 2;
	cmd.samples = 4;
	render_add_depth_stencil(c, &cmd, true);
	set_opaque_fields(c, &cmd, 0);
	return as_render(cmd);
}

TEST(fields, render_refusals)
{
	struct client *c = client_warm();
	struct command good = full_render(c);

	for (int bit = 0; bit < 32; bit++) {
		if (!(BIT(bit) & (PASSED_FLAGS | IGNORED_FLAGS)))
			SPOIL(refused, c, good, render.flags, BIT(bit));
	}
	SPOIL(refused, c, good, render.width_px, 0);
	SPOIL(refused, c, good, render.width_px, 16385);
	SPOIL(refused, c, good, render.height_px, 0);
	SPOIL(refused, c, good, render.height_px, 16385);
	SPOIL(refused, c, good, render.layers, 0);
	SPOIL(refused, c, good, render.layers, 2049);
	SPOIL(refused, c, good, render.utile_width_px, 0);
	SPOIL(refused, c, good, render.utile_width_px, 16);
	SPOIL(refused, c, good, render.utile_width_px, 64);
	SPOIL(refused, c, good, render.utile_height_px, 8);
	SPOIL(refused, c, good, render.samples, 0);
	SPOIL(refused, c, good, render.samples, 3);
	SPOIL(refused, c, good, render.samples, 8);
	SPOIL(refused, c, good, render.sampler_count, 1025);
	SPOIL(refused, c, good, render.vdm_ctrl_stream_base, c->streams.va + 2);
	CHECK_EQ(run(c, good), 0);
}

/* Well-formed, but the firmware cannot run them: Vulkan would hang on a refusal. */
TEST(fields, render_failures)
{
	struct client *c = client_warm();
	struct command good = full_render(c);

	/* These rules are always on, and the validator would be the first to find some. */
	file_write(VALIDATE_PATH, "off");
	SPOIL(failed, c, good, render.sample_size_B, 72);
	SPOIL(failed, c, good, render.vdm_ctrl_stream_base, VA_ZERO_PAGE);
	SPOIL(failed, c, good, render.vdm_ctrl_stream_base, c->data.va);
	CHECK_EQ(run(c, good), 0);
}

TEST(fields, sampler_failures)
{
	struct client *c = client_warm();
	struct command render = full_render(c), compute = command_create(c, COMPUTE);

	file_write(VALIDATE_PATH, "off");
	SPOIL(failed, c, render, render.sampler_heap, c->data.va + 4);
	SPOIL(failed, c, render, render.sampler_heap, 0);
	SPOIL(failed, c, render, render.sampler_count, 0);
	SPOIL(failed, c, compute, compute.sampler_heap, c->data.va);
	SPOIL(failed, c, compute, compute.sampler_count, 1);
}

TEST_IF(fields, render_state_failures, STATE_RULES)
{
	struct client *c = client_warm();
	struct command good = full_render(c), no_bg = good;

	file_write(VALIDATE_PATH, "off");
	no_bg.render.bg.usc = 0;
	SPOIL(failed, c, good, render.isp_scissor_base, 0);
	SPOIL(failed, c, good, render.isp_scissor_base, c->data.va + 4);
	SPOIL(failed, c, good, render.isp_dbias_base, c->data.va + 4);
	SPOIL(failed, c, good, render.isp_oclqry_base, c->data.va + 4);
	SPOIL(failed, c, good, render.eot.usc, 0);
	SPOIL(failed, c, good, render.partial_eot.usc, 0);
	SPOIL(failed, c, good, render.partial_bg.usc, 0);
	SPOIL(failed, c, no_bg, render.bg.rsrc_spec, 1);
	SPOIL(failed, c, good, render.depth.base, 0);
	SPOIL(failed, c, good, render.depth.comp_base, 0);
	SPOIL(failed, c, good, render.depth.stride, 0);
	SPOIL(failed, c, good, render.depth.stride, 0x4000);
	SPOIL(failed, c, good, render.depth.comp_stride, 0x80);
	SPOIL(failed, c, good, render.stencil.base, 0);
	SPOIL(failed, c, good, render.stencil.comp_base, 0);
	SPOIL(failed, c, good, render.stencil.stride, 0);
	SPOIL(failed, c, good, render.stencil.stride, 0x4000);
	SPOIL(failed, c, good, render.stencil.comp_stride, 0x80);
	CHECK_EQ(run(c, good), 0);
}

TEST(fields, scratch_beyond_the_kernel_range)
{
	struct client *c = client_open();
	struct command good = command_create(c, RENDER), huge = good;
	struct counter renders = counter_start("renders");

	huge.render.width_px = 16384;
	huge.render.height_px = 16384;
	huge.render.layers = 2048;
	CHECK_EQ(run(c, huge), ENOMEM);
	CHECK_EQ(run(c, good), 0);
	CHECK_EQ(counted(renders), 1);
}
