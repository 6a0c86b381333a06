// SPDX-License-Identifier: GPL-2.0-only
#include "layout.h"
#include "workload.h"

#define MAX_FRAME_SIDE		16384
#define MAX_LAYERS		2048
#define MAX_TIB_BLOCKS		128
#define TIB_BLOCK_SIZE		2048
#define TILE_SIDE		32
#define MAX_SAMPLERS		1024
#define PROGRAM_TAG_MASK	7ull
#define TVB_PAGE_SIZE		0x8000

/* 32 GiB. It bounds what a stream of rubbish costs. */
#define MAX_DEMAND		BIT(20)

static void guard_pages(const struct gpu_access *a, u64 va, size_t size)
{
	for (u64 page = va / GPU_PAGE_SIZE; size && page * GPU_PAGE_SIZE < va + size; page++) {
		if (map_get(a->guarded, page))
			continue;
		map_put(a->guarded, page, true);
		guard_mapping(a->workload->m, a->guards,
			      GPU_SPAN(a->context, page * GPU_PAGE_SIZE, 1, GPU_READABLE,
				       "page that a control stream leads to"));
	}
}

static bool read_stream(void *opaque, u64 va, void *to, size_t size, u64 *fault)
{
	const struct gpu_access *a = opaque;

	if (!gpu_read(a->workload->m, a->context, va, to, size, a->fault)) {
		*fault = a->fault->va;
		return false;
	}
	if (a->guards)
		guard_pages(a, va, size);
	return true;
}

struct stream_result workload_preview(const struct gpu_access *a, enum stream_engine engine,
				      u64 start, bool may_have_holes)
{
	const struct stream stream = {
		.engine = engine,
		.dialect = a->usc_base == USC_BASE ? STREAM_APPLE9 : STREAM_G13,
		.start = start,
		.usc_base = a->usc_base,
		.window_base = TILER_WINDOW,
		.may_have_holes = may_have_holes,
		.read = read_stream,
		.opaque = (void *)a,
	};
	struct stream_result result;

	/* What the hardware records for a malformed block is unknown. */
	*a->fault = (struct gpu_fault){ .context = a->context, .reason = FAULT_NO_ACCESS };
	result = stream_walk(&stream);
	a->fault->va = result.fault;
	return result;
}

struct stream_result workload_run(const struct gpu_access *a, enum stream_engine engine, u64 start,
				  bool may_have_holes)
{
	struct stream_result result = workload_preview(a, engine, start, may_have_holes);
	struct workload *w = a->workload;

	w->walked.draws += result.draws;
	w->walked.vertices += result.vertices;
	w->walked.launches += result.launches;
	w->walked.threads += result.threads;
	w->streams_stopped += result.outcome == STREAM_STOPPED;
	if (result.outcome != STREAM_COMPLETE)
		trace(w->m, "stream", "\"start\":\"%#lx\",\"block\":\"%#lx\",\"why\":\"%s\"", start,
		      result.block, result.why);
	return result;
}

static bool touch(const struct gpu_access *a, u64 va, u64 size, bool write)
{
	if (!a->workload->touch_arrays || !va)
		return true;
	return write ? gpu_write(a->workload->m, a->context, va, NULL, size, a->fault) :
		       gpu_read(a->workload->m, a->context, va, NULL, size, a->fault);
}

bool workload_touch_samplers(const struct gpu_access *a, u64 heap, u64 count)
{
	return touch(a, heap, SAMPLER_SIZE * count, false);
}

/* Only the sampler heap has a known size. A pass with no draw may have no scissor. */
bool workload_touch_arrays(const struct gpu_access *a, const struct render_command *c)
{
	const u64 buffers[] = {
		c->depth.base, c->depth.comp_base, c->stencil.base, c->stencil.comp_base,
	};

	if (!workload_touch_samplers(a, c->sampler_heap, c->sampler_count) ||
	    !touch(a, c->scissor_base, !!c->vertices, false))
		return false;
	for (size_t i = 0; c->zls_ctrl && i < ARRAY_SIZE(buffers); i++)
		if (!touch(a, buffers[i], 1, true))
			return false;
	return true;
}

bool workload_run_programs(const struct gpu_access *a, const struct render_program *background,
			   const struct render_program *end)
{
	const struct render_program *programs[] = { background, end };

	for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
		u64 va = a->usc_base + (programs[i]->usc & ~PROGRAM_TAG_MASK), fault;

		if (programs[i]->usc && !read_stream((void *)a, va, NULL, 4, &fault))
			return false;
	}
	return true;
}

static u64 ceil_div(u64 a, u64 b)
{
	return (a + b - 1) / b;
}

u64 workload_tvb_pages(const struct workload *w, u64 vertices)
{
	u64 bytes = MIN(vertices, MAX_DEMAND * TVB_PAGE_SIZE) * w->tvb_vertex_bytes;
	u64 pages = w->tvb_demand ?: ceil_div(bytes, TVB_PAGE_SIZE);

	return MAX(1, MIN(pages, MAX_DEMAND));
}

void render_read_registers(struct render_command *c, const u8 *vertex, const u8 *fragment)
{
	u64 utile_config = register_value(vertex, 9);

	*c = (struct render_command){
		.stream_base = TILER_WINDOW + register_value(vertex, 18),
		.width = bits(register_value(fragment, 22), 31, 0),
		.height = bits(register_value(fragment, 22), 63, 32),
		.utile_width = 16 * bits(utile_config, 13, 12),
		.utile_height = 16 * bits(utile_config, 15, 14),
		.flags = register_value(fragment, 21) & RENDER_DBIAS_IS_INT,
		.ppp_ctrl = (u32)register_value(vertex, 31),
		.multisamplectl = register_value(vertex, 10),
		.scissor_base = register_value(fragment, 19),
		.dbias_base = register_value(fragment, 20),
		.oclqry_base = register_value(fragment, 28),
		.zls_ctrl = register_value(fragment, 29),
		.zls_pixels = (u32)register_value(fragment, 25),
		.merge_upper_x = (u32)register_value(fragment, 6),
		.merge_upper_y = (u32)register_value(fragment, 7),
		.clear_depth = (u32)register_value(fragment, 26),
		.clear_stencil = (u32)register_value(fragment, 27) | CLEAR_STENCIL_FLAGS,
		.depth.base = register_value(fragment, 32),
		.depth.comp_base = register_value(fragment, 44),
		.depth.stride = (u32)register_value(fragment, 40),
		.depth.comp_stride = (u32)register_value(fragment, 45),
		.stencil.base = register_value(fragment, 34),
		.stencil.comp_base = register_value(fragment, 48),
		.stencil.stride = (u32)register_value(fragment, 42),
		.stencil.comp_stride = (u32)register_value(fragment, 49),
	};
}

bool render_find_geometry(struct model *m, u64 va, const struct render_command *c,
			  struct render_geometry *g)
{
	bool utile_known = c->utile_height && c->utile_height <= c->utile_width &&
			   c->utile_width <= TILE_SIDE;
	u64 utiles;

	g->tib_blocks = ceil_div(c->sample_size * c->samples * c->utile_width * c->utile_height,
				 TIB_BLOCK_SIZE);
	if (c->width - 1 >= MAX_FRAME_SIDE || c->height - 1 >= MAX_FRAME_SIDE ||
	    c->layers > MAX_LAYERS || !utile_known || g->tib_blocks > MAX_TIB_BLOCKS ||
	    (c->samples != 1 && c->samples != 2 && c->samples != 4)) {
		violation(m, "render-geometry",
			  "vertex work at %#lx: cannot draw %lux%lu with %lu layers, %lux%lu utiles and %lu samples of %lu bytes",
			  va, c->width, c->height, c->layers,
			  c->utile_width, c->utile_height, c->samples, c->sample_size);
		return false;
	}

	g->tiles_x = ceil_div(c->width, TILE_SIDE);
	g->tiles_y = ceil_div(c->height, TILE_SIDE);
	g->macrotile_x = 4 * ceil_div(g->tiles_x, 16);
	g->macrotile_y = 4 * ceil_div(g->tiles_y, 16);
	utiles = g->macrotile_x * g->macrotile_y * (TILE_SIDE / c->utile_width) *
		 (TILE_SIDE / c->utile_height);
	g->region_words = ceil_div(5 * utiles, 4);
	g->tpc_words = 2 * utiles;
	return true;
}

void check_samplers(struct model *m, u64 va, u64 heap, u64 count)
{
	if (!heap != !count || heap % 8 || count > MAX_SAMPLERS)
		violation(m, "samplers",
			  "work at %#lx: %lu samplers at %#lx, expected none at 0, or at most %u at a multiple of 8",
			  va, count, heap, MAX_SAMPLERS);
}

void check_zeroed(struct model *m, struct span span)
{
	u64 offset = mem_find_nonzero(m, span);

	if (offset < span.size && !m->dead)
		violation(m, "scratch-dirty", "%s at %#lx: byte +%#lx was not zeroed for this work",
			  span.name, span.va, offset);
}

u64 take_user_timestamp(struct model *m, struct guards *guards, u64 work, u64 window, u64 va)
{
	if (!va)
		return 0;
	if (va - window >= TIMESTAMP_WINDOW_SIZE || va % 8) {
		violation(m, "timestamp-window",
			  "work at %#lx: user timestamp at %#lx, expected a multiple of 8 in the 64 MiB from %#lx",
			  work, va, window);
		return 0;
	}
	guard_mapping(m, guards, user_timestamp(va));
	return va;
}

#define SUM(name)		{ #name, offsetof(struct workload, walked.name) }
#define COMPUTE(name)		{ "compute_" #name, offsetof(struct workload, compute.name) }
#define RENDER(name)		{ "render_" #name, offsetof(struct workload, render.name) }
#define RENDER_OF(group, name) \
	{ "render_" #group "_" #name, offsetof(struct workload, render.group.name) }

static const struct counter counters[] = {
	SUM(draws), SUM(vertices), SUM(launches), SUM(threads),
	{ "streams_stopped", offsetof(struct workload, streams_stopped) },
	COMPUTE(stream_base), COMPUTE(stream_last), COMPUTE(sampler_heap), COMPUTE(sampler_count),
	COMPUTE(ts_start), COMPUTE(ts_end), COMPUTE(launches),
	RENDER(stream_base), RENDER(width), RENDER(height), RENDER(layers), RENDER(samples),
	RENDER(sample_size), RENDER(utile_width), RENDER(utile_height), RENDER(flags),
	RENDER(ppp_ctrl), RENDER(multisamplectl),
	RENDER(sampler_heap), RENDER(sampler_count), RENDER(scissor_base),
	RENDER(dbias_base), RENDER(oclqry_base), RENDER(zls_ctrl), RENDER(zls_pixels),
	RENDER(merge_upper_x), RENDER(merge_upper_y), RENDER(clear_depth), RENDER(clear_stencil),
	RENDER_OF(depth, base), RENDER_OF(depth, comp_base),
	RENDER_OF(depth, stride), RENDER_OF(depth, comp_stride),
	RENDER_OF(stencil, base), RENDER_OF(stencil, comp_base),
	RENDER_OF(stencil, stride), RENDER_OF(stencil, comp_stride),
	RENDER_OF(bg, usc), RENDER_OF(bg, rsrc_spec),
	RENDER_OF(eot, usc), RENDER_OF(eot, rsrc_spec),
	RENDER_OF(partial_bg, usc), RENDER_OF(partial_bg, rsrc_spec),
	RENDER_OF(partial_eot, usc), RENDER_OF(partial_eot, rsrc_spec),
	RENDER(vertices), RENDER(partials), RENDER(tvb_blocks),
	{}
};

static const struct option options[] = {
	{ "touch_arrays", offsetof(struct workload, touch_arrays), .max = 1 },
	{ "tvb_demand", offsetof(struct workload, tvb_demand), .max = MAX_DEMAND },
	{ "tvb_vertex_bytes", offsetof(struct workload, tvb_vertex_bytes), .initial = 32,
	  .max = TVB_PAGE_SIZE },
	{}
};

void workload_init(struct model *m, struct workload *w)
{
	w->m = m;
	model_add_options(m, options, w);
	model_add_counters(m, counters, w);
}
