// SPDX-License-Identifier: GPL-2.0-only
#include "command.h"

#define CDM_LAUNCH_DIRECT	0x00080000
#define CDM_LAUNCH_FLAGS	0x01000040
#define CDM_LAUNCH_SHADER_HIGH	0x40000000
#define CDM_BARRIER		0x60000160
#define CDM_TERMINATE		0x40000000
#define CDM_WORKGROUP		32

#define VDM_STATE_VERTEX	0x4000002e
#define VDM_STATE_SHADER_FLAGS	0x01000000
#define VDM_PPP_SIZE_SHIFT	8
#define VDM_DRAW_TRIANGLES	0x61c40600
#define VDM_TERMINATE		0xc0000000
#define VDM_PPP_PER_DRAW	9
#define VDM_PPP_WORDS		4

#define SHADER_SHIFT		6
#define STREAM_ALIGN		64
#define VDM_DRAW_ROOM		128

/* The GPU prefetches past the end of a render stream. */
#define VDM_OVERREAD		2048

/* Offsets from the shader base. */
enum {
	USC_COMPUTE = 0x100,
	USC_VERTEX = 0x200,
	USC_BG = 0x300,
	USC_EOT = 0x400,
	USC_PARTIAL_BG = 0x500,
	USC_PARTIAL_EOT = 0x600,
};

#define FRAME_PX		256
#define TAN_60			1.7320508f
#define ZLS_LAYER_PAGES		16
#define ZLS_COMP_LINES		32
#define ZLS_COMP_LINE		128
#define ZLS_STRIDE_SHIFT	14

static const u32 cdm_launch[] = {
	CDM_LAUNCH_DIRECT,
	CDM_LAUNCH_FLAGS,
	(u32)((VA_SHADERS + USC_COMPUTE) >> SHADER_SHIFT),
	CDM_LAUNCH_SHADER_HIGH | VA_SHADERS >> 40,
	CDM_WORKGROUP, 1, 1,
	CDM_WORKGROUP, 1, 1,
	CDM_BARRIER,
};

static const u32 vdm_state[] = {
	VDM_STATE_VERTEX, 0, VDM_STATE_SHADER_FLAGS, USC_VERTEX >> SHADER_SHIFT, 0, 0, 0,
};

static u32 *emit(u32 *cursor, const u32 *words, size_t count)
{
	memcpy(cursor, words, count * sizeof(*words));
	return cursor + count;
}

static void *stream_alloc(struct client *c, size_t size, u64 *va)
{
	size_t at = c->streams_used;

	c->streams_used += (size + STREAM_ALIGN - 1) / STREAM_ALIGN * STREAM_ALIGN;
	CHECK_LE(c->streams_used + VDM_OVERREAD, c->streams.size);
	*va = c->streams.va + at;
	return c->streams.cpu + at;
}

static size_t cdm_stream_size(unsigned int launches)
{
	return launches * sizeof(cdm_launch) + sizeof(u32);
}

size_t cdm_stream_write(void *cpu, unsigned int launches)
{
	u32 *cursor = cpu;

	for (unsigned int i = 0; i < launches; i++)
		cursor = emit(cursor, cdm_launch, ARRAY_SIZE(cdm_launch));
	*cursor = CDM_TERMINATE;
	return cdm_stream_size(launches);
}

struct drm_asahi_cmd_compute compute_at(u64 va, unsigned int launches)
{
	return (struct drm_asahi_cmd_compute){
		.cdm_ctrl_stream_base = va,
		.cdm_ctrl_stream_end = va + cdm_stream_size(launches),
	};
}

struct drm_asahi_cmd_compute compute_command(struct client *c, unsigned int launches)
{
	u64 va;

	cdm_stream_write(stream_alloc(c, cdm_stream_size(launches), &va), launches);
	return compute_at(va, launches);
}

/* Draws in Mesa's pattern. */
static u64 vdm_stream(struct client *c, unsigned int draws, u32 vertices)
{
	const u32 draw[] = { VDM_DRAW_TRIANGLES, vertices, 1, 0 };
	u64 record, va;
	u32 *cursor;

	stream_alloc(c, VDM_PPP_WORDS * sizeof(u32), &record);
	cursor = stream_alloc(c, (draws ?: 1) * VDM_DRAW_ROOM, &va);
	while (draws--) {
		cursor = emit(cursor, vdm_state, ARRAY_SIZE(vdm_state));
		for (int i = 0; i < VDM_PPP_PER_DRAW; i++) {
			*cursor++ = VDM_PPP_WORDS << VDM_PPP_SIZE_SHIFT;
			*cursor++ = record - VA_RENDER_WINDOW;
		}
		cursor = emit(cursor, draw, ARRAY_SIZE(draw));
	}
	*cursor = VDM_TERMINATE;
	return va;
}

static u32 merge_upper(unsigned int pixels)
{
	float value = TAN_60 / pixels;
	u32 bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits;
}

void render_set_size(struct drm_asahi_cmd_render *cmd, unsigned int width, unsigned int height)
{
	cmd->width_px = width;
	cmd->height_px = height;
	cmd->isp_merge_upper_x = merge_upper(width);
	cmd->isp_merge_upper_y = merge_upper(height);
}

struct drm_asahi_cmd_render render_command_of_draws(struct client *c, unsigned int draws,
						    u32 vertices)
{
	struct drm_asahi_cmd_render cmd = {
		.vdm_ctrl_stream_base = vdm_stream(c, draws, vertices),
		.isp_scissor_base = c->data.va,
		.layers = 1,
		.utile_width_px = 32,
		.utile_height_px = 32,
		.samples = 1,
		.sample_size_B = 8,
		.bg.usc = USC_BG,
		.eot.usc = USC_EOT,
		.partial_bg.usc = USC_PARTIAL_BG,
		.partial_eot.usc = USC_PARTIAL_EOT,
	};

	render_set_size(&cmd, FRAME_PX, FRAME_PX);
	return cmd;
}

/* One draw, or with no vertices a stream that only terminates. */
struct drm_asahi_cmd_render render_command(struct client *c, u32 vertices)
{
	return render_command_of_draws(c, !!vertices, vertices);
}

static struct drm_asahi_zls_buffer zls_buffer(struct client *c, unsigned int layers,
					      unsigned int layer_pages, unsigned int comp_lines)
{
	u64 image_size = layers * layer_pages * GPU_PAGE;
	struct bo bo = bo_create(c, image_size + layers * GPU_PAGE, DRM_ASAHI_GEM_VM_PRIVATE);
	struct drm_asahi_zls_buffer zls = { .stride = (layer_pages - 1) << ZLS_STRIDE_SHIFT | 1 };

	CHECK_LE(comp_lines * ZLS_COMP_LINE, GPU_PAGE);
	bo_bind(c, &bo, va_alloc(c, bo.size), BIND_RW);
	zls.base = bo.va;
	if (comp_lines) {
		zls.comp_base = bo.va + image_size;
		zls.comp_stride = (comp_lines - 1) << ZLS_STRIDE_SHIFT;
	}
	return zls;
}

void render_add_depth_stencil(struct client *c, struct drm_asahi_cmd_render *cmd, bool compressed)
{
	unsigned int lines = compressed ? ZLS_COMP_LINES : 0;

	/* Different strides, so that a mix-up of the two buffers shows. */
	cmd->depth = zls_buffer(c, cmd->layers, ZLS_LAYER_PAGES, lines);
	cmd->stencil = zls_buffer(c, cmd->layers, ZLS_LAYER_PAGES / 4, lines / 4);
	cmd->isp_zls_pixels = (cmd->height_px - 1) << 15 | (cmd->width_px - 1);
}

static struct drm_asahi_timestamps stamp_pair(const struct stamps *stamps, size_t index,
					      enum stamp_slot start, enum stamp_slot end)
{
	return (struct drm_asahi_timestamps){
		.start = { stamps->handle, (index * STAMP_SLOTS + start) * sizeof(u64) },
		.end = { stamps->handle, (index * STAMP_SLOTS + end) * sizeof(u64) },
	};
}

void compute_stamp(struct drm_asahi_cmd_compute *cmd, const struct stamps *stamps, size_t index)
{
	cmd->ts = stamp_pair(stamps, index, STAMP_START, STAMP_END);
}

void render_stamp(struct drm_asahi_cmd_render *cmd, const struct stamps *stamps, size_t index)
{
	cmd->ts_vtx = stamp_pair(stamps, index, STAMP_START, STAMP_VERTEX_END);
	cmd->ts_frag = stamp_pair(stamps, index, STAMP_FRAGMENT_START, STAMP_END);
}
