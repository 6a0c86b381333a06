// SPDX-License-Identifier: GPL-2.0-only
/*
 * Recovers what the host was free to choose from a render's two works, and
 * checks that the firmware can take those choices. Most values appear several
 * times: this file reads one copy, cut to the UAPI's width, and render_layout.c
 * holds all copies against it.
 */
#include "render.h"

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

static struct render_program decode_program(const struct render *r, const char *name, u64 address,
					    u64 spec)
{
	if (!address)
		return (struct render_program){};
	if (address - r->usc_base >= WINDOW_SIZE)
		violation(r->x->m, "shader-window",
			  "program %s is at %#lx, expected it in the 4 GiB from %#lx", name,
			  address, r->usc_base);
	return (struct render_program){ (u32)(address - r->usc_base), (u32)spec };
}

static void decode_command(struct render *r)
{
	struct render_command *c = &r->command;

	render_read_registers(c, r->stages[G16_VERTEX].work->bytes + VERTEX_REGISTERS,
			      r->stages[G16_FRAGMENT].work->bytes + FRAGMENT_REGISTERS);
	c->layers = vertex_field(r, 0x8a0, 4) + 1;
	c->samples = fragment_field(r, 0x50, 4);
	c->sample_size = fragment_field(r, 0xa30, 1);
	c->flags |= fragment_field(r, 0xba4, 4) ? RENDER_PROCESS_EMPTY_TILES : 0;
	c->sampler_heap = vertex_field(r, 0x84c, 8);
	c->sampler_count = vertex_field(r, 0x854, 4);
	c->bg = decode_program(r, "bg", fragment_register(r, 5), fragment_register(r, 4));
	c->eot = decode_program(r, "eot", fragment_register(r, 3), fragment_register(r, 2));
	c->partial_bg = decode_program(r, "partial_bg", fragment_field(r, 0x930, 8),
				       fragment_field(r, 0x928, 8));
	c->partial_eot = decode_program(r, "partial_eot", fragment_field(r, 0xa1c, 8),
					fragment_field(r, 0xa14, 4));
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
	u64 stream_limit = r->usc_base == USC_BASE ? WINDOW_SIZE :
							 BIT(ADDRESS_BITS) - TILER_WINDOW;
	struct model *m = r->x->m;

	if (c->stream_base - TILER_WINDOW >= stream_limit || c->stream_base % 4)
		violation(m, "window-offset",
			  "control stream offset is %#lx, expected a multiple of 4 below %#lx",
			  (u64)(c->stream_base - TILER_WINDOW), stream_limit);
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
	check_samplers(m, r->stages[G16_VERTEX].work->va, c->sampler_heap, c->sampler_count);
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
		{ "vertex suspend state", TILER_WINDOW + (vertex_register(r, 16) & ~PREEMPT3_FLAG),
		  GPU_PAGE_SIZE },
		{ "vertex status page", microsequence_pointer(r, G16_VERTEX, 0x1a8),
		  GPU_PAGE_SIZE },
		{ "fragment status page", microsequence_pointer(r, G16_FRAGMENT, 0x1c8),
		  GPU_PAGE_SIZE },
		{ "auxiliary framebuffer", fragment_register(r, 60), GPU_PAGE_SIZE },
	};

	for (size_t i = 0; i < SCRATCH_PARTS && !r->x->m->dead; i++) {
		u64 offset = parts[i].va - TILER_WINDOW;

		if (offset >= WINDOW_SIZE || offset + parts[i].size > WINDOW_SIZE ||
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
	if (!render_find_geometry(r->x->m, r->stages[G16_VERTEX].work->va, &r->command,
				  &r->geometry))
		return false;
	check_command(r);
	decode_stages(r);
	return decode_scratch(r);
}
