// SPDX-License-Identifier: GPL-2.0-only
/*
 * Recovers what the host was free to choose from a render's two works, and
 * checks that the firmware can take those choices. Most values appear several
 * times: this file reads one copy, cut to the UAPI's width, and render_layout.c
 * holds all copies against it.
 */
#include "render.h"

#define MAX_FRAME_SIDE		16384
#define MAX_LAYERS		2048
#define MAX_TIB_BLOCKS		128
#define TIB_BLOCK_SIZE		2048
#define TILE_SIDE		32
#define MACROTILES		16
#define ZLS_STRIDE_UNIT		0x4000
#define RECORD_ALIGN		0x100
#define EMPTY_BUF_SIZE		0x100
#define ADDRESS_BITS		42

static u64 vertex_field(const struct render *r, unsigned int offset, unsigned int size)
{
	return get_le(r->stages[G16_VERTEX].work->bytes + offset, size);
}

static u64 fragment_field(const struct render *r, unsigned int offset, unsigned int size)
{
	return get_le(r->stages[G16_FRAGMENT].work->bytes + offset, size);
}

static u64 vertex_register(const struct render *r, unsigned int index)
{
	return register_value(r->stages[G16_VERTEX].work->bytes + VERTEX_REGISTERS, index);
}

static u64 fragment_register(const struct render *r, unsigned int index)
{
	return register_value(r->stages[G16_FRAGMENT].work->bytes + FRAGMENT_REGISTERS, index);
}

u64 render_pool_address(const struct g16_work *vertex)
{
	return get_le(vertex->bytes + 0x8fe, 8);
}

static u64 ceil_div(u64 a, u64 b)
{
	return (a + b - 1) / b;
}

static struct render_program decode_program(const struct render *r, const char *name, u64 address,
					    u64 spec)
{
	if (!address)
		return (struct render_program){};
	if (address - r->usc_base >= G16_WINDOW_SIZE)
		violation(r->x->m, "shader-window",
			  "program %s is at %#lx, expected it in the 4 GiB from %#lx", name,
			  address, r->usc_base);
	return (struct render_program){ (u32)(address - r->usc_base), (u32)spec };
}

static void decode_command(struct render *r)
{
	u64 utile_config = vertex_register(r, 9);

	r->command = (struct render_command){
		.stream_base = G16_WINDOW + vertex_register(r, 18),
		.width = bits(fragment_register(r, 22), 31, 0),
		.height = bits(fragment_register(r, 22), 63, 32),
		.layers = vertex_field(r, 0x8a0, 4) + 1,
		.samples = fragment_field(r, 0x50, 4),
		.sample_size = fragment_field(r, 0xa30, 1),
		.utile_width = 16 * bits(utile_config, 13, 12),
		.utile_height = 16 * bits(utile_config, 15, 14),
		.flags = (fragment_register(r, 21) & RENDER_DBIAS_IS_INT) |
			 (fragment_field(r, 0xba4, 4) ? RENDER_PROCESS_EMPTY_TILES : 0),
		.ppp_ctrl = (u32)vertex_register(r, 31),
		.multisamplectl = vertex_register(r, 10),
		.sampler_heap = vertex_field(r, 0x84c, 8),
		.sampler_count = vertex_field(r, 0x854, 4),
		.scissor_base = fragment_register(r, 19),
		.dbias_base = fragment_register(r, 20),
		.oclqry_base = fragment_register(r, 28),
		.zls_ctrl = fragment_register(r, 29),
		.zls_pixels = (u32)fragment_register(r, 25),
		.merge_upper_x = (u32)fragment_register(r, 6),
		.merge_upper_y = (u32)fragment_register(r, 7),
		.clear_depth = (u32)fragment_register(r, 26),
		.clear_stencil = (u32)fragment_register(r, 27) | CLEAR_STENCIL_FLAGS,
		.depth.base = fragment_register(r, 32),
		.depth.comp_base = fragment_register(r, 44),
		.depth.stride = (u32)fragment_register(r, 40),
		.depth.comp_stride = (u32)fragment_register(r, 45),
		.stencil.base = fragment_register(r, 34),
		.stencil.comp_base = fragment_register(r, 48),
		.stencil.stride = (u32)fragment_register(r, 42),
		.stencil.comp_stride = (u32)fragment_register(r, 49),
		.bg = decode_program(r, "bg", fragment_register(r, 5), fragment_register(r, 4)),
		.eot = decode_program(r, "eot", fragment_register(r, 3), fragment_register(r, 2)),
		.partial_bg = decode_program(r, "partial_bg", fragment_field(r, 0x930, 8),
					     fragment_field(r, 0x928, 8)),
		.partial_eot = decode_program(r, "partial_eot", fragment_field(r, 0xa1c, 8),
					      fragment_field(r, 0xa14, 4)),
	};
}

static bool decode_geometry(struct render *r)
{
	const struct render_command *c = &r->command;
	struct render_geometry *g = &r->geometry;
	bool utile_known = c->utile_height && c->utile_height <= c->utile_width &&
			   c->utile_width <= TILE_SIDE;
	u64 utiles;

	g->tib_blocks = ceil_div(c->sample_size * c->samples * c->utile_width * c->utile_height,
				 TIB_BLOCK_SIZE);
	if (c->width - 1 >= MAX_FRAME_SIDE || c->height - 1 >= MAX_FRAME_SIDE ||
	    c->layers > MAX_LAYERS || !utile_known || g->tib_blocks > MAX_TIB_BLOCKS ||
	    (c->samples != 1 && c->samples != 2 && c->samples != 4)) {
		violation(r->x->m, "render-geometry",
			  "vertex work at %#lx: cannot draw %lux%lu with %lu layers, %lux%lu utiles and %lu samples of %lu bytes",
			  r->stages[G16_VERTEX].work->va, c->width, c->height, c->layers,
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

static void check_zls(const struct render *r, const char *name, const struct render_zls *z)
{
	bool consistent = z->base ? r->command.layers == 1 || z->stride :
				    !z->comp_base && !z->stride;

	if (!consistent || (z->comp_stride && !z->comp_base) || z->comp_stride % ZLS_STRIDE_UNIT ||
	    (z->stride && z->stride % ZLS_STRIDE_UNIT != 1))
		violation(r->x->m, "render-command",
			  "%s buffer of %lu layers cannot have base %#lx, stride %#lx, comp_base %#lx and comp_stride %#lx",
			  name, r->command.layers, z->base, z->stride, z->comp_base,
			  z->comp_stride);
}

static void check_command(const struct render *r)
{
	const struct render_command *c = &r->command;
	u64 stream_limit = r->usc_base == G16_USC_BASE ? G16_WINDOW_SIZE :
							 BIT(ADDRESS_BITS) - G16_WINDOW;
	struct model *m = r->x->m;

	if (c->stream_base - G16_WINDOW >= stream_limit || c->stream_base % 4)
		violation(m, "window-offset",
			  "control stream offset is %#lx, expected a multiple of 4 below %#lx",
			  (u64)(c->stream_base - G16_WINDOW), stream_limit);
	if (!c->scissor_base || (c->scissor_base | c->dbias_base | c->oclqry_base) % 8)
		violation(m, "render-command",
			  "scissor, depth-bias and occlusion arrays at %#lx, %#lx and %#lx, expected multiples of 8 and the first not 0",
			  c->scissor_base, c->dbias_base, c->oclqry_base);
	if (!c->eot.usc)
		violation(m, "render-command", "there is no end-of-tile program");
	if (!c->partial_eot.usc || (c->bg.usc && !c->partial_bg.usc))
		violation(m, "partial-state",
			  "partial_eot is %#lx and partial_bg %#lx, with bg %#lx: a partial render would lose its tiles",
			  c->partial_eot.usc, c->partial_bg.usc, c->bg.usc);
	check_zls(r, "depth", &c->depth);
	check_zls(r, "stencil", &c->stencil);
	g16_check_samplers(m, r->stages[G16_VERTEX].work, c->sampler_heap, c->sampler_count);
}

static void decode_stages(struct render *r)
{
	struct render_stage *vertex = &r->stages[G16_VERTEX];
	struct render_stage *fragment = &r->stages[G16_FRAGMENT];
	u64 record_index = r->command.layers > 1 ? RENDER_RECORD_SIZE : 0;

	vertex->microsequence = FW_SPAN(vertex_field(r, 0x770, 8), VERTEX_SEQ_SIZE, FW_CACHED,
					"vertex microsequence");
	vertex->registers_gpu = vertex_field(r, 0x740, 8);
	vertex->record = (vertex_field(r, 0x90f, 8) & -RECORD_ALIGN) + record_index;
	fragment->microsequence = FW_SPAN(fragment_field(r, 0x14, 8), FRAGMENT_SEQ_SIZE, FW_CACHED,
					  "fragment microsequence");
	fragment->registers_gpu = fragment_field(r, 0x780, 8);
	fragment->record = (fragment_field(r, 0xc57, 8) & -RECORD_ALIGN) + record_index;

	r->counter = fragment_field(r, 0x04, 8);
	r->encoder_id = vertex_field(r, 0x840, 4);
	r->empty_buf = vertex_field(r, 0x30, 8);
	mem_check(r->x->m, FW_SPAN(r->empty_buf, EMPTY_BUF_SIZE, FW_CACHED, "empty_buf"));

	r->tvb = (struct g16_tvb_use){
		.slot = vertex_field(r, 0x18, 4),
		.manager = vertex_field(r, 0x20, 8),
		.scene_record = vertex_field(r, 0x28, 8),
		.scene_word = vertex_register(r, 59) & ~1ull,
		.scene_data = vertex_register(r, 57),
		.sync_grow = vertex_field(r, 0x864, 1),
		.tiles = r->geometry.tiles_x * r->geometry.tiles_y,
		.context = vertex->work->context,
		.vertex = vertex->work,
		.fragment = fragment->work,
	};
}

static u64 microsequence_pointer(const struct render *r, enum g16_engine stage, unsigned int offset)
{
	struct span span = r->stages[stage].microsequence;

	span.va += offset;
	span.size = 8;
	return mem_load(r->x->m, span);
}

static bool decode_scratch(struct render *r)
{
	u64 bytes_per_word = 4 * MACROTILES * r->command.layers;
	const struct {
		const char *name;
		u64 va;
		u64 size;
	} parts[SCRATCH_PARTS] = {
		{ "tile map", fragment_field(r, 0x40, 8),
		  bytes_per_word * r->geometry.region_words },
		{ "tail pointer cache", vertex_field(r, 0x760, 8),
		  bytes_per_word * r->geometry.tpc_words },
		{ "layer and heap metadata", fragment_register(r, 53), GPU_PAGE_SIZE },
		{ "vertex suspend state", G16_WINDOW + (vertex_register(r, 16) & ~PREEMPT3_FLAG),
		  GPU_PAGE_SIZE },
		{ "vertex status page", microsequence_pointer(r, G16_VERTEX, 0x1a8),
		  GPU_PAGE_SIZE },
		{ "fragment status page", microsequence_pointer(r, G16_FRAGMENT, 0x1c8),
		  GPU_PAGE_SIZE },
		{ "auxiliary framebuffer", fragment_register(r, 60), GPU_PAGE_SIZE },
	};

	for (size_t i = 0; i < SCRATCH_PARTS && !r->x->m->dead; i++) {
		u64 offset = parts[i].va - G16_WINDOW;

		if (offset >= G16_WINDOW_SIZE || offset + parts[i].size > G16_WINDOW_SIZE ||
		    offset % GPU_PAGE_SIZE) {
			violation(r->x->m, "scratch-placement",
				  "%s has %#lx bytes at %#lx, expected them 16 KiB aligned and inside the render window",
				  parts[i].name, parts[i].size, parts[i].va);
			return false;
		}
		r->scratch[i] = GPU_SPAN(r->tvb.context, parts[i].va, parts[i].size, GPU_RW,
					 parts[i].name);
	}
	return !r->x->m->dead;
}

bool render_decode(struct render *r)
{
	decode_command(r);
	if (!decode_geometry(r))
		return false;
	check_command(r);
	decode_stages(r);
	return decode_scratch(r);
}
