// SPDX-License-Identifier: GPL-2.0-only
#include "encode.h"

#define ENCODER_ID	0x08009f52ull
#define OP_END		0x40000002

/* Register lists are flat: a number, its value, the next number, and so on. */
#define REGISTERS(bytes, ...) put_registers(bytes, (const u64 []){ __VA_ARGS__, 0 })

void put_all(u8 *bytes, const struct put *fields)
{
	for (; fields->size; fields++)
		put_le(bytes + fields->offset, fields->size, fields->value);
}

static void put_registers(u8 *bytes, const u64 *list)
{
	for (; *list; list += 2, bytes += 12)
		PUT(bytes, { 0, 4, list[0] }, { 4, 8, list[1] });
}

/* Timestamp, wait, timestamp. @cells are the four offsets in the descriptor that they name. */
static void put_timed_wait(u8 *at, const struct work_inputs *w, u64 user_pair, const u64 cells[4])
{
	for (int end = 0; end < 2; end++)
		PUT(at + 0x50 * end, { 0x00, 4, end ? 3 : 0x80000003 },
		    { 0x04, 8, w->va + cells[0] }, { 0x0c, 8, w->va + cells[1] },
		    { 0x14, 8, w->va + cells[1] + 8 * end }, { 0x1c, 8, w->queue_info },
		    { 0x24, 8, user_pair }, { 0x2c, 8, w->va + cells[2] },
		    { 0x34, 8, w->va + cells[3] }, { 0x44, 4, w->uuid });
	PUT(at, { 0x4c, 4, 1 });
}

static void put_samplers(u8 *at, u64 heap, u32 count)
{
	PUT(at, { 0, 4, 0xffffffff }, { 4, 8, heap }, { 12, 4, count },
	    { 16, 4, count ? count + 1 : 0 });
}

static void put_stamps(u8 *at, const struct work_inputs *w, bool flush)
{
	PUT(at, { 0x00, 8, w->driver_stamp }, { 0x08, 8, w->fw_stamp }, { 0x10, 4, w->stamp },
	    { 0x14, 4, w->event_slot }, { 0x1c, 4, flush }, { 0x20, 4, w->uuid });
}

void encode_compute(const struct compute_inputs *in, struct compute_bytes *out)
{
	const struct work_inputs *w = &in->work;
	u64 preempt = in->scratch + COMPUTE_PREEMPT;
	u64 identity = w->context * BIT(32) + 1;

	*out = (struct compute_bytes){};
	PUT(out->descriptor, { 0x000, 4, 3 }, { 0x004, 8, w->counter }, { 0x00c, 4, w->context },
	    { 0x010, 8, w->notifier }, { 0x720, 8, w->alias + 0x20 }, { 0x728, 2, 24 },
	    { 0x72a, 2, 24 * 12 }, { 0x760, 8, w->sequence }, { 0x768, 4, COMPUTE_SEQUENCE_SIZE },
	    { 0x798, 8, preempt }, { 0x7a0, 8, in->stream_end - 4 }, { 0x7c8, 8, 0x154024201 },
	    { 0x7e0, 4, w->context }, { 0x828, 4, w->ordinal },
	    { 0x834, 8, w->va + COMPUTE_TIMES }, { 0x83c, 8, w->va + COMPUTE_TIMES + 8 },
	    { 0x86a, 8, w->pool }, { 0x872, 1, 1 }, { 0x873, 8, 0x21b0000 },
	    { 0x87b, 8, 0x1170000 }, { 0x88b, 1, 1 });
	put_samplers(out->descriptor + 0x7e8, in->sampler_heap, in->sampler_count);
	put_stamps(out->descriptor + 0x800, w, true);
	REGISTERS(out->descriptor + 0x20, 0x1a510, preempt, 0x1a420, w->alias + COMPUTE_STUB,
		  0x1a4d0, preempt + 0x1480, 0x1a4d8, preempt + 0x1488, 0x1a4e0, preempt + 0x1490,
		  0x1a4e8, preempt + 0x1498, 0x1a440, 0x154024201, 0x1a458, 0x10c08ae0,
		  0x101d9, 0x1c, 0x1a089, 0, 0x1a091, 0, 0x1a059, 0, 0x1a061, 0, 0x1a0b9, 0,
		  0x1a0c1, 0, 0x101d1, 0, 0x0d479, 0, 0x1a0e9, 8, 0x107a1, 0xff0000,
		  0x0a599, 0x20000400020, 0x0d411, 0x200000001, 0x1a540, identity,
		  0x014a9, identity, 0x0a351, identity);

	PUT(out->sequence, { 0x000, 4, 0x0b }, { 0x014, 8, w->va + 0x20 }, { 0x01c, 8, w->stats },
	    { 0x024, 8, w->queue_info }, { 0x02c, 4, w->context }, { 0x030, 4, 1 },
	    { 0x034, 4, w->counter }, { 0x044, 8, w->va + 0x76c }, { 0x050, 4, w->uuid },
	    { 0x160, 8, w->pool }, { 0x178, 8, in->scratch + COMPUTE_STATUS_PAGE },
	    { 0x188, 8, in->scratch }, { 0x190, 8, in->scratch + 0xf400 },
	    { 0x198, 8, in->scratch + 0x1e800 }, { 0x1a0, 8, in->scratch + 0x1f000 },
	    { 0x1a8, 8, w->va + 0x8ac }, { 0x1b0, 4, w->counter }, { 0x1b8, 4, w->event_slot },
	    { 0x258, 4, 0x0c }, { 0x25c, 8, w->stats }, { 0x264, 8, w->queue_info },
	    { 0x26c, 4, w->context }, { 0x270, 8, w->va + 0x76c }, { 0x27c, 4, w->uuid },
	    { 0x284, 8, w->fw_stamp }, { 0x28c, 4, w->stamp }, { 0x2b4, 8, w->sequence + 0x160 },
	    { 0x2bc, 4, -0x258 }, { 0x2c1, 8, w->va + 0x8ac }, { 0x2c9, 8, w->va + 0x88c },
	    { 0x2d4, 4, OP_END });
	put_timed_wait(out->sequence + 0x1bc, w, w->va + COMPUTE_USER_PAIR,
		       (const u64 []){ 0x82c, 0x834, 0x89c, 0x7dc });

	PUT(out->stub, { 0, 4, 0x600fffff }, { 4, 4, 0x20000000 + (in->stream >> 32) },
	    { 8, 4, in->stream });
}

static u64 round_up(u64 value, u64 step)
{
	return (value + step - 1) / step * step;
}

struct tiling {
	u64 tiles_x, tiles_y;
	u64 mt_x, mt_y;
	u64 rgn_words, tpc_words;
	u64 screen_tiles;
	u64 mt_size;
	u64 shape;
	u64 utile_config;
};

static struct tiling tiling_of(const struct frame *f)
{
	u64 ut_x = 32 / f->utile_width, ut_y = 32 / f->utile_height;
	struct tiling t = { (f->width + 31) / 32, (f->height + 31) / 32 };

	t.mt_x = round_up((t.tiles_x + 3) / 4, 4);
	t.mt_y = round_up((t.tiles_y + 3) / 4, 4);
	t.tpc_words = 2 * t.mt_x * t.mt_y * ut_x * ut_y;
	t.rgn_words = (5 * t.tpc_words / 2 + 3) / 4;
	t.screen_tiles = (t.tiles_y - 1) * 0x1000 + t.tiles_x - 1;
	t.mt_size = t.mt_x * ut_x * 0x10000 + t.mt_y * ut_y;
	t.shape = f->utile_height / 4 + f->utile_width / 16;
	t.utile_config = t.shape * 0x1000 + f->samples / 2;
	return t;
}

struct render_scratch render_scratch(const struct frame *frame)
{
	struct tiling t = tiling_of(frame);
	struct render_scratch s = {
		.tpc = round_up(64 * t.rgn_words * frame->layers, 0x4000),
		.tpc_bytes = 64 * t.tpc_words * frame->layers,
	};

	s.fixed = s.tpc + round_up(s.tpc_bytes, 0x4000);
	s.aux_fb = s.fixed + 0x10000;
	s.size = s.fixed + 0x14000;
	return s;
}

static u64 scene_record(const struct render_inputs *in)
{
	return in->tvb_scenes + 0x80 * in->scene;
}

static u64 scene_data(const struct render_inputs *in)
{
	return SCENE_DATA + 0x30 * in->scene - WINDOW;
}

static u64 user_pair(const struct work_inputs *w, u64 offset)
{
	return w->user_times[0] || w->user_times[1] ? w->va + offset : 0;
}

/* The end of both descriptors, from the user's timestamps on. */
static void put_render_tail(u8 *at, const struct work_inputs *w, bool layered, u32 pool_bytes)
{
	PUT(at, { 0x00, 8, w->user_times[0] }, { 0x08, 8, w->user_times[1] }, { 0x26, 8, w->pool },
	    { 0x2e, 1, 1 }, { 0x2f, 4, pool_bytes }, { 0x37, 8, w->record + 0x40 * layered },
	    { 0x3f, 1, 1 });
}

static void encode_vertex(const struct render_inputs *in, u8 *out)
{
	const struct work_inputs *w = &in->vertex;
	const struct frame *f = &in->frame;
	struct render_scratch s = render_scratch(f);
	struct tiling t = tiling_of(f);
	bool layered = f->layers > 1;
	u64 tilemap = in->scratch - WINDOW;
	u64 meta = tilemap + s.fixed;
	u64 heap = meta + 0x100 * layered + BIT(63);
	u64 layer_config = layered ? 0xe000 + f->layers - 1 : 0x8000;
	u64 tag = ENCODER_ID << 32 | w->uuid;

	PUT(out, { 0x004, 8, w->counter }, { 0x00c, 4, w->context }, { 0x010, 8, w->notifier },
	    { 0x018, 4, in->tvb_slot }, { 0x020, 8, in->tvb_manager },
	    { 0x028, 8, scene_record(in) }, { 0x030, 8, in->empty_buf },
	    { 0x740, 8, w->alias + 0x40 }, { 0x748, 2, 65 }, { 0x74a, 2, 65 * 12 },
	    { 0x760, 8, in->scratch + s.tpc }, { 0x768, 8, s.tpc_bytes }, { 0x770, 8, w->sequence },
	    { 0x778, 4, VERTEX_SEQUENCE_SIZE }, { 0x77c, 4, in->fragment.event_slot },
	    { 0x780, 4, in->fragment.stamp }, { 0x7a8, 8, meta + 0x42a0 }, { 0x840, 4, ENCODER_ID },
	    { 0x864, 1, in->sync_grow }, { 0x8a0, 8, f->layers - 1 });
	put_samplers(out + 0x848, f->sampler_heap, f->sampler_count);
	put_stamps(out + 0x878, w, false);
	put_render_tail(out + 0x8d8, w, layered, 0xdaa000);
	REGISTERS(out + 0x40, 0x01748, 1, 0x10141, 0x200, 0x1c039, tilemap, 0x1c9c8, tilemap,
		  0x1c0a1, tilemap + s.tpc, 0x1c031, heap, 0x1c9c0, heap,
		  0x1c051, 0x003a0012006b0003, 0x1c061, 1, 0x10149, t.utile_config,
		  0x10139, f->multisamplectl, 0x10111, meta + 0x42a0, 0x1c9b0, meta + 0x42a0,
		  0x10119, meta + 0x4020, 0x1c9b8, meta + 0x4020, 0x1c958, 1,
		  0x1c950, meta + 0x4000 + BIT(50), 0x1c930, 0, 0x1c880, f->stream - WINDOW,
		  0x1c079, meta, 0x1c9d8, meta, 0x10151, 0, 0x1c199, 0, 0x1c1a1, 0, 0x1c1a9, 0,
		  0x1c1b1, 0, 0x1c1b9, 0, 0x1c8f8, 0x8860, 0x1c0b1, t.rgn_words,
		  0x1c850, t.rgn_words, 0x10131, 0x88, 0x10121, f->ppp_ctrl,
		  0x10129, (f->height - 1) * 0x10000 + f->width - 1, 0x101b9, t.screen_tiles,
		  0x1c069, t.mt_x * 0x40403, 0x1c071, t.mt_y * 0x40403, 0x1c081, t.mt_x * t.mt_y,
		  0x1c0a9, t.tpc_words, 0x10171, 0x100, 0x10169, layer_config, 0x0a309, 0,
		  0x1c8e0, ~0ull, 0x1c8e8, ~0ull, 0x1c898, 0, 0x101e1, 0x1c,
		  0x1c9e8, layer_config & 0x4fff, 0x1a099, 0, 0x1a0a1, 0, 0x1a069, 0, 0x1a071, 0,
		  0x1a0c9, 0, 0x1a0d1, 0, 0x101c9, 0, 0x0d471, 0, 0x1a0f1, 8, 0x10799, 0xff0000,
		  0x1c830, in->tvb_slot, 0x1ca30, scene_data(in), 0x16c39, scene_data(in),
		  0x1c910, SCENE_WORDS + 4 * in->scene - WINDOW + 1, 0x0a5a1, 0xa900400020,
		  0x0d419, 0x200000001, 0x1ca10, tag, 0x014a1, tag, 0x0a349, tag, 0x10209, 0x120,
		  0x1c9f0, 0x120, 0x14320, 0x120, 0x14308, 4, 0x14318, WINDOW + meta + 0x8241,
		  0x01740, 1);
}

static void encode_vertex_sequence(const struct render_inputs *in, u8 *out)
{
	const struct work_inputs *w = &in->vertex;

	PUT(out, { 0x000, 4, 5 }, { 0x014, 8, w->va + 0x40 }, { 0x01c, 8, in->tvb_manager },
	    { 0x024, 8, scene_record(in) }, { 0x02c, 8, w->stats }, { 0x034, 8, w->queue_info },
	    { 0x03c, 8, w->va + 0x85c }, { 0x044, 4, w->context }, { 0x048, 4, w->counter },
	    { 0x050, 4, in->tvb_slot }, { 0x064, 8, w->va + 0x784 }, { 0x06c, 8, w->va + 0x8a8 },
	    { 0x07c, 4, w->uuid }, { 0x190, 8, w->pool },
	    { 0x1a8, 8, in->scratch + render_scratch(&in->frame).fixed + 0x8000 }, { 0x1b8, 8, 1 },
	    { 0x1c0, 4, w->event_slot }, { 0x268, 4, 6 }, { 0x26c, 8, scene_record(in) },
	    { 0x274, 8, in->tvb_manager }, { 0x27c, 8, w->stats }, { 0x284, 8, w->queue_info },
	    { 0x28c, 8, w->va + 0x85c }, { 0x294, 4, w->context }, { 0x29c, 8, w->va + 0x784 },
	    { 0x2a8, 4, w->uuid }, { 0x2b0, 8, w->fw_stamp }, { 0x2b8, 4, w->stamp },
	    { 0x2e0, 8, w->sequence + 0x190 }, { 0x2e8, 4, -0x268 }, { 0x2ed, 8, w->va + 0x918 },
	    { 0x2f5, 1, 1 }, { 0x2fc, 4, OP_END });
	put_timed_wait(out + 0x1cc, w, user_pair(w, 0x8d8),
		       (const u64 []){ 0x8c0, 0x8c8, 0x928, 0x83c });
}

static void put_zls(u8 *at, const struct zls_inputs *z)
{
	PUT(at, { 0x00, 8, z->base }, { 0x08, 8, z->stride }, { 0x10, 8, z->comp_stride },
	    { 0x18, 8, z->base }, { 0x20, 8, z->base }, { 0x28, 8, z->comp_base });
}

static void put_background(u8 *at, u64 usc_base, const struct program_inputs *program)
{
	if (program->usc)
		PUT(at, { 0, 8, 0xffff800000000000 + program->rsrc_spec },
		    { 8, 8, usc_base + program->usc });
}

static u64 tib_config(const struct frame *f)
{
	u64 blocks = (f->sample_size * f->samples * f->utile_width * f->utile_height + 2047) / 2048;
	u64 banks = 1 << ((blocks > 32) + (blocks > 64));

	return blocks % 64 + (f->samples > 1) * f->samples * banks * 0x10000;
}

static void encode_fragment(const struct render_inputs *in, u8 *out)
{
	const struct work_inputs *w = &in->fragment;
	const struct frame *f = &in->frame;
	const struct zls_inputs *z = &f->depth, *s = &f->stencil;
	struct tiling t = tiling_of(f);
	u64 layered = f->layers > 1;
	u64 meta = in->scratch + render_scratch(f).fixed;
	u64 empty_tiles = f->flags >> 1 & 1;
	u64 tile_config = 0x280 + layered + empty_tiles * 0x10000;
	u64 isp_control = 0xc000 + (f->flags & 0x40000);
	u64 tag = ENCODER_ID << 32 | w->uuid;

	PUT(out, { 0x000, 4, 1 }, { 0x004, 8, w->counter }, { 0x00c, 4, w->context },
	    { 0x014, 8, w->sequence }, { 0x01c, 4, FRAGMENT_SEQUENCE_SIZE },
	    { 0x020, 8, w->notifier }, { 0x028, 8, in->tvb_manager },
	    { 0x030, 8, scene_record(in) }, { 0x038, 8, in->empty_buf }, { 0x040, 8, in->scratch },
	    { 0x048, 8, f->multisamplectl }, { 0x050, 4, f->samples }, { 0x054, 4, t.mt_size },
	    { 0x068, 4, f->merge_x }, { 0x06c, 4, f->merge_y }, { 0x078, 8, t.tiles_x * t.tiles_y },
	    { 0x680, 8, 0x008c020001dddc00 }, { 0x688, 8, 0x000a0001de1800 },
	    { 0x690, 8, 0x008c020200029800 }, { 0x698, 8, 0x0000220200039520 },
	    { 0x780, 8, w->alias + 0x80 }, { 0x788, 2, 81 }, { 0x78a, 2, 81 * 12 },
	    { 0x7a0, 8, f->dbias }, { 0x7b0, 8, f->scissor }, { 0x7c0, 8, f->oclqry },
	    { 0x938, 8, f->zls_ctrl }, { 0x940, 4, 0x04040404 }, { 0x9b8, 4, tib_config(f) },
	    { 0x9c0, 8, isp_control }, { 0x9c8, 4, f->width }, { 0x9cc, 4, f->height },
	    { 0x9d0, 8, 0x100000 }, { 0x9d8, 8, tile_config }, { 0x9f4, 4, f->eot.rsrc_spec },
	    { 0x9fc, 8, in->usc_base + f->eot.usc }, { 0xa14, 4, f->partial_eot.rsrc_spec },
	    { 0xa1c, 8, in->usc_base + f->partial_eot.usc }, { 0xa28, 4, f->clear_depth },
	    { 0xa2c, 4, (u8)f->clear_stencil + 0x300 }, { 0xa30, 8, f->sample_size },
	    { 0xa50, 8, f->zls_pixels }, { 0xb88, 4, ENCODER_ID }, { 0xba4, 4, empty_tiles },
	    { 0xba8, 4, 1 }, { 0xbac, 4, f->samples > 1 }, { 0xbe8, 8, f->layers - 1 },
	    { 0xc18, 8, in->end_time }, { 0xc84, 4, 1 });
	put_background(out + 0x8f8, in->usc_base, &f->bg);
	put_background(out + 0x928, in->usc_base, &f->partial_bg);
	put_zls(out + 0x948, z);
	put_zls(out + 0x978, s);
	put_samplers(out + 0xb90, f->sampler_heap, f->sampler_count);
	put_stamps(out + 0xbc0, w, true);
	put_render_tail(out + 0xc20, w, layered, 0x113a000);
	REGISTERS(out + 0x80, 0x01739, 1, 0x10009, t.utile_config, 0x15379, f->eot.rsrc_spec,
		  0x15381, in->usc_base + f->eot.usc, 0x15369, get_le(out + 0x8f8, 8),
		  0x15371, get_le(out + 0x900, 8), 0x15131, f->merge_x, 0x15139, f->merge_y,
		  0x100a1, 0, 0x15069, 0, 0x15071, 0, 0x16058, 0, 0x10019, f->multisamplectl,
		  0x100b1, t.mt_size, 0x16030, t.mt_size, 0x100d9, t.screen_tiles, 0x0a301, 0,
		  0x10791, 0xff0200, 0x16098, meta + 0x100 * layered, 0x15109, f->scissor,
		  0x15101, f->dbias, 0x15021, isp_control, 0x15211, f->height * BIT(32) + f->width,
		  0x15049, 0x100000, 0x10051, tib_config(f), 0x15321, f->zls_pixels,
		  0x15301, f->clear_depth, 0x15309, f->clear_stencil | 0x300, 0x15311, f->oclqry,
		  0x15319, f->zls_ctrl, 0x15349, 0x04040404, 0x15351, 0, 0x15329, z->base,
		  0x15331, z->base, 0x15339, s->base, 0x15341, s->base, 0x15231, 0, 0x15221, 0,
		  0x15239, 0, 0x15229, 0, 0x15401, z->stride, 0x15421, z->stride,
		  0x15409, s->stride, 0x15429, s->stride, 0x153c1, z->comp_base,
		  0x15411, z->comp_stride, 0x153c9, z->comp_base, 0x15431, z->comp_stride,
		  0x153d1, s->comp_base, 0x15419, s->comp_stride, 0x153d9, s->comp_base,
		  0x15439, s->comp_stride, 0x16429, in->scratch, 0x16060, meta,
		  0x16431, t.rgn_words << 26, 0x10039, tile_config, 0x16020, 0, 0x16451, 0,
		  0x15359, 0, 0x100b8, 0x8860, 0x16461, meta + 0x10000, 0x16090, meta + 0x10000,
		  0x101e9, 0x1c, 0x160a8, 0,
		  0x16068, 0x200003717f + layered * BIT(32) + t.shape * BIT(40) +
			   (t.tiles_x - 1) * BIT(44) + (t.tiles_y - 1) * BIT(53),
		  0x1a0a9, 0, 0x1a0b1, 0, 0x1a079, 0, 0x1a081, 0, 0x1a0d9, 0, 0x1a0e1, 0,
		  0x101c1, 0, 0x0d469, 0, 0x1a0f9, 8, 0x0a5a9, 0xd500400020, 0x0d429, 0x200000001,
		  0x160e0, tag, 0x01499, tag, 0x0a341, tag, 0x1c838, in->tvb_slot,
		  0x1ca28, scene_data(in), 0x10211, 0x121, 0x10420, 0x121, 0x14048, 4,
		  0x14080, meta + 0xc2c1, 0x01731, 1, 0x01731, 1);
}

static void encode_fragment_sequence(const struct render_inputs *in, u8 *out)
{
	const struct work_inputs *w = &in->fragment;

	PUT(out, { 0x000, 4, 7 }, { 0x014, 8, w->va + 0x80 }, { 0x01c, 8, scene_record(in) },
	    { 0x024, 8, w->stats }, { 0x02c, 8, w->va + 0xb70 },
	    { 0x034, 8, scene_record(in) + 0x54 }, { 0x03c, 8, w->va + 0xbb0 },
	    { 0x044, 8, w->va + 0xbb4 }, { 0x04c, 8, w->queue_info }, { 0x054, 8, w->va },
	    { 0x05c, 4, w->context }, { 0x060, 4, in->vertex.counter }, { 0x068, 4, in->tvb_slot },
	    { 0x07c, 8, w->va + 0xa58 }, { 0x084, 8, w->va + 0xbf0 }, { 0x0a0, 4, w->uuid },
	    { 0x1b0, 8, w->pool },
	    { 0x1c8, 8, in->scratch + render_scratch(&in->frame).fixed + 0xc000 },
	    { 0x1e0, 4, w->event_slot }, { 0x1e4, 4, 1 }, { 0x288, 4, 8 }, { 0x28c, 4, w->uuid },
	    { 0x294, 8, w->fw_stamp }, { 0x29c, 4, w->stamp }, { 0x2a4, 8, scene_record(in) },
	    { 0x2ac, 8, in->tvb_manager }, { 0x2b4, 4, 1 }, { 0x2b8, 8, w->stats },
	    { 0x2c0, 8, w->va + 0xbb0 }, { 0x2c8, 8, w->va + 0xbb4 }, { 0x2d0, 8, w->va + 0xb70 },
	    { 0x2d8, 8, w->queue_info }, { 0x2e0, 8, w->va }, { 0x2e8, 4, w->context },
	    { 0x2ec, 8, w->va + 0xa58 }, { 0x320, 8, w->sequence + 0x1b0 }, { 0x328, 4, -0x288 },
	    { 0x32d, 8, w->va + 0xc60 }, { 0x335, 1, 1 }, { 0x339, 1, 1 }, { 0x33a, 1, 0x11 },
	    { 0x344, 4, OP_END });
	put_timed_wait(out + 0x1ec, w, user_pair(w, 0xc20),
		       (const u64 []){ 0xc08, 0xc10, 0xc70, 0xb84 });
}

void encode_render(const struct render_inputs *in, struct render_bytes *out)
{
	*out = (struct render_bytes){};
	encode_vertex(in, out->vertex);
	encode_vertex_sequence(in, out->vertex_sequence);
	encode_fragment(in, out->fragment);
	encode_fragment_sequence(in, out->fragment_sequence);
}
