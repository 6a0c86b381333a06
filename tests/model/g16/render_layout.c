// SPDX-License-Identifier: GPL-2.0-only
/* Every byte of a render's descriptors, register lists and microsequences. */
#include "render.h"

#define VERTEX_USER_PAIR	0x8d8
#define VERTEX_POOL_BLOCK	0x190
#define VERTEX_FINISH		0x268
#define FRAGMENT_END_TIME	0xc18
#define FRAGMENT_USER_PAIR	0xc20
#define FRAGMENT_POOL_BLOCK	0x1b0
#define FRAGMENT_FINISH		0x288

#define ENCODER_ID		0x08009f52ull
#define VERTEX_UUID		0x0900a6bb
#define FRAGMENT_UUID		0x0900a6ba
#define TAN_60_DEGREES		0x3fddb3d9
#define BG_SPEC_HIGH_BITS	0xffff800000000000
#define HEAP_METADATA_FLAG	BIT(63)
#define SAMPLER_MASK		0xffffffff

/* Values that follow from the command, and that several tables need. */
struct derived {
	const struct g16_work *vertex;
	const struct g16_work *fragment;
	u64 counter;
	u64 layered;
	u64 screen_tiles;
	u64 macrotile_size;
	u64 utile_shape;
	u64 utile_config;
	u64 tile_config;
	u64 isp_control;
	u64 tib_config;
	u64 sampler_max;
	u64 layer_metadata;
	u64 heap_metadata;
	u64 preempt1;
	u64 preempt2;
	u64 preempt3;
};

static struct derived derive(const struct render *r)
{
	const struct render_command *c = &r->command;
	const struct render_geometry *g = &r->geometry;
	u64 layered = c->layers > 1;
	u64 utile_shape = (c->utile_height / 16) << 2 | c->utile_width / 16;
	u64 tib_banks = g->tib_blocks > 64 ? 4 : g->tib_blocks > 32 ? 2 : 1;
	u64 preempt = r->scratch[SCRATCH_PREEMPT].va - TILER_WINDOW;

	return (struct derived){
		.vertex = r->stages[G16_VERTEX].work,
		.fragment = r->stages[G16_FRAGMENT].work,
		.counter = 2 * r->stages[G16_FRAGMENT].work->ordinal,
		.layered = layered,
		.screen_tiles = (g->tiles_y - 1) << 12 | (g->tiles_x - 1),
		.macrotile_size = (g->macrotile_x * 32 / c->utile_width) << 16 |
				  g->macrotile_y * 32 / c->utile_height,
		.utile_shape = utile_shape,
		.utile_config = utile_shape << 12 | c->samples / 2,
		.tile_config = 0x280 | layered |
			       (c->flags & RENDER_PROCESS_EMPTY_TILES ? BIT(16) : 0),
		.isp_control = 0xc000 | (c->flags & RENDER_DBIAS_IS_INT),
		.tib_config = g->tib_blocks % 64 |
			      (c->samples > 1 ? (c->samples * tib_banks) << 16 : 0),
		.sampler_max = c->sampler_count ? c->sampler_count + 1 : 0,
		.layer_metadata = r->scratch[SCRATCH_METADATA].va,
		.heap_metadata = r->scratch[SCRATCH_METADATA].va + (layered ? 0x100 : 0),
		.preempt1 = preempt + 0x2a0,
		.preempt2 = preempt + 0x20,
		.preempt3 = preempt,
	};
}

static u64 program_address(const struct render *r, const struct render_program *program)
{
	return program->usc ? r->usc_base + program->usc : 0;
}

static u64 background_spec(const struct render_program *program)
{
	return program->usc ? BG_SPEC_HIGH_BITS | program->rsrc_spec : 0;
}

static u64 macrotile_edges(u64 side)
{
	return side << 18 | (2 * side) << 9 | 3 * side;
}

/* The descriptor has a default where the register has 0. */
static u32 merge_value(u32 submitted, u64 pixels)
{
	union {
		u32 word;
		float number;
	} value = { TAN_60_DEGREES };

	value.number /= pixels;
	return submitted ?: value.word;
}

static u64 own_value(const struct g16_work *work, unsigned int offset)
{
	return get_le(work->bytes + offset, 8);
}

static void check_vertex_registers(struct layout *l, const struct render *r,
				   const struct derived *d)
{
	const struct render_command *c = &r->command;
	const struct render_geometry *g = &r->geometry;
	u64 tilemap = r->scratch[SCRATCH_TILEMAP].va - TILER_WINDOW;
	u64 heap_metadata = (d->heap_metadata - TILER_WINDOW) | HEAP_METADATA_FLAG;
	u64 layer_config = d->layered ? 0xe000 | (c->layers - 1) : 0x8000;
	u64 tag = ENCODER_ID << 32 | d->vertex->uuid;
	const struct register_entry entries[VERTEX_REGISTER_COUNT + UNCOUNTED_REGISTERS] = {
		{ 0x01748, 1 },
		{ 0x10141, 0x200 },
		{ 0x1c039, tilemap },
		{ 0x1c9c8, tilemap },
		{ 0x1c0a1, r->scratch[SCRATCH_TPC].va - TILER_WINDOW },
		{ 0x1c031, heap_metadata },
		{ 0x1c9c0, heap_metadata },
		{ 0x1c051, 0x003a0012006b0003 },
		{ 0x1c061, 1 },
		{ 0x10149, d->utile_config },
		{ 0x10139, c->multisamplectl },
		{ 0x10111, d->preempt1 },
		{ 0x1c9b0, d->preempt1 },
		{ 0x10119, d->preempt2 },
		{ 0x1c9b8, d->preempt2 },
		{ 0x1c958, 1 },
		{ 0x1c950, d->preempt3 | PREEMPT3_FLAG },
		{ 0x1c930, 0 },
		{ 0x1c880, c->stream_base - TILER_WINDOW },
		{ 0x1c079, d->layer_metadata - TILER_WINDOW },
		{ 0x1c9d8, d->layer_metadata - TILER_WINDOW },
		{ 0x10151, 0 },
		{ 0x1c199, 0 },
		{ 0x1c1a1, 0 },
		{ 0x1c1a9, 0 },
		{ 0x1c1b1, 0 },
		{ 0x1c1b9, 0 },
		{ 0x1c8f8, 0x8860 },
		{ 0x1c0b1, g->region_words },
		{ 0x1c850, g->region_words },
		{ 0x10131, 0x88 },
		{ 0x10121, c->ppp_ctrl },
		{ 0x10129, (c->height - 1) << 16 | (c->width - 1) },
		{ 0x101b9, d->screen_tiles },
		{ 0x1c069, macrotile_edges(g->macrotile_x) },
		{ 0x1c071, macrotile_edges(g->macrotile_y) },
		{ 0x1c081, g->macrotile_x * g->macrotile_y },
		{ 0x1c0a9, g->tpc_words },
		{ 0x10171, 0x100 },
		{ 0x10169, layer_config },
		{ 0x0a309, 0 },
		{ 0x1c8e0, UINT64_MAX },
		{ 0x1c8e8, UINT64_MAX },
		{ 0x1c898, 0 },
		{ 0x101e1, 0x1c },
		{ 0x1c9e8, layer_config & 0x4fff },
		{ 0x1a099, 0 },
		{ 0x1a0a1, 0 },
		{ 0x1a069, 0 },
		{ 0x1a071, 0 },
		{ 0x1a0c9, 0 },
		{ 0x1a0d1, 0 },
		{ 0x101c9, 0 },
		{ 0x0d471, 0 },
		{ 0x1a0f1, 8 },
		{ 0x10799, 0xff0000 },
		{ 0x1c830, r->tvb.slot },
		{ 0x1ca30, r->tvb.scene_data },
		{ 0x16c39, r->tvb.scene_data },
		{ 0x1c910, r->tvb.scene_word | 1 },
		{ 0x0a5a1, 0xa900400020 },
		{ 0x0d419, 0x200000001 },
		{ 0x1ca10, tag },
		{ 0x014a1, tag },
		{ 0x0a349, tag },
		{ 0x10209, 0x120 },
		{ 0x1c9f0, 0x120 },
		{ 0x14320, 0x120 },
		{ 0x14308, 4 },
		{ 0x14318, (r->scratch[SCRATCH_VERTEX_STATUS].va + 0x240) | 1 },
		{ 0x01740, 1 },
	};

	layout_registers(l, "vertex-register", VERTEX_REGISTERS, entries, ARRAY_SIZE(entries));
}

static void check_vertex_descriptor(const struct render *r, const struct derived *d)
{
	const struct render_stage *stage = &r->stages[G16_VERTEX];
	const struct render_command *c = &r->command;
	const struct g16_work *work = d->vertex;
	const struct field fields[] = {
		{ 0x004, 8, "counter", d->counter + 1 },
		{ 0x00c, 4, "vm_slot", work->context },
		{ 0x010, 8, "notifier", work->notifier },
		{ 0x018, 4, "tvb_slot", r->tvb.slot },
		{ 0x020, 8, "tvb_manager", r->tvb.manager },
		{ 0x028, 8, "scene", r->tvb.scene_record },
		{ 0x030, 8, "empty_buf", r->empty_buf },
		{ 0x740, 8, "registers_gpu", stage->registers_gpu },
		{ 0x748, 2, "register_count", VERTEX_REGISTER_COUNT },
		{ 0x74a, 2, "register_bytes", VERTEX_REGISTER_COUNT * REGISTER_ENTRY_SIZE },
		{ 0x760, 8, "tpc", r->scratch[SCRATCH_TPC].va },
		{ 0x768, 8, "tpc_size", r->scratch[SCRATCH_TPC].size },
		{ 0x770, 8, "microseq", stage->microsequence.va },
		{ 0x778, 4, "microseq_size", VERTEX_SEQ_SIZE },
		{ 0x77c, 4, "frag_event", d->fragment->event_slot },
		{ 0x780, 4, "frag_stamp", d->fragment->stamp },
		{ 0x7a8, 8, "preempt1", d->preempt1 },
		{ 0x840, 4, "encoder_id", ENCODER_ID },
		{ 0x848, 4, "sampler mask", SAMPLER_MASK },
		{ 0x84c, 8, "sampler_heap", c->sampler_heap },
		{ 0x854, 4, "sampler_count", c->sampler_count },
		{ 0x858, 4, "sampler_max", d->sampler_max },
		{ 0x864, 1, "sync_grow", r->tvb.sync_grow },
		{ 0x878, 8, "driver_stamp", work->driver_stamp },
		{ 0x880, 8, "fw_stamp", work->fw_stamp },
		{ 0x888, 4, "stamp_value", work->stamp },
		{ 0x88c, 4, "event", work->event_slot },
		{ 0x898, 4, "uuid", VERTEX_UUID },
		{ 0x8a0, 8, "last_layer", c->layers - 1 },
		{ VERTEX_USER_PAIR, 8, "user_ts_start", own_value(work, VERTEX_USER_PAIR) },
		{ VERTEX_USER_PAIR + 8, 8, "user_ts_end", own_value(work, VERTEX_USER_PAIR + 8) },
		{ 0x8fe, 8, "pool", r->pool },
		{ 0x906, 1, "unk_906", 1 },
		{ 0x907, 4, "unk_907", 0xdaa000 },
		{ 0x90f, 8, "record", stage->record },
		{ 0x917, 1, "unk_917", 1 },
	};
	struct layout l;

	layout_begin(&l, r->x->m, "vertex-field",
		     FW_SPAN(work->va, work->size, FW_CACHED, "vertex descriptor"), work->bytes);
	layout_fields(&l, 0, fields, ARRAY_SIZE(fields));
	check_vertex_registers(&l, r, d);
	layout_end(&l);
}

/* Checks the operations in @fields and the timestamp operations between them. */
static void check_microsequence(struct render *r, struct render_stage *stage,
				const struct g16_timestamp_ops *ops, unsigned int user_pair,
				const struct field *fields, size_t count)
{
	struct g16_work *work = stage->work;
	bool has_times = own_value(work, user_pair) || own_value(work, user_pair + 8);
	struct layout l;

	layout_begin(&l, r->x->m,
		     work->engine == G16_VERTEX ? "vertex-microsequence" : "fragment-microsequence",
		     stage->microsequence, NULL);
	g16_take_object(r->x->m, work, stage->microsequence);
	layout_fields(&l, 0, fields, count);
	g16_timestamps_fetch(r->x, work, ops, &l, has_times ? work->va + user_pair : 0,
			     &stage->timestamps);
	layout_end(&l);
}

static void check_vertex_microsequence(struct render *r, const struct derived *d)
{
	static const struct g16_timestamp_ops timestamp_ops = {
		.at = 0x1cc,
		.time_word = 0x8c0,
		.internal_pair = 0x8c8,
		.unknown = { 0x928, 0x83c },
		.internal_class = FW_SHARED,
		.user_pair_class = FW_CACHED,
	};
	struct render_stage *stage = &r->stages[G16_VERTEX];
	const struct g16_work *work = d->vertex;
	u64 stats = g16_config(r->x->g)->statistics[G16_VERTEX] + 4;
	const struct field fields[] = {
		{ 0x000, 4, "start operation", 5 },
		{ 0x014, 8, "registers", work->va + VERTEX_REGISTERS },
		{ 0x01c, 8, "tvb_manager", r->tvb.manager },
		{ 0x024, 8, "scene", r->tvb.scene_record },
		{ 0x02c, 8, "stats", stats },
		{ 0x034, 8, "queue", work->queue_info },
		{ 0x03c, 8, "unk_03c", work->va + 0x85c },
		{ 0x044, 4, "vm_slot", work->context },
		{ 0x048, 4, "vertex counter", d->counter + 1 },
		{ 0x050, 4, "tvb_slot", r->tvb.slot },
		{ 0x064, 8, "unk_064", work->va + 0x784 },
		{ 0x06c, 8, "unk_06c", work->va + 0x8a8 },
		{ 0x07c, 4, "uuid", work->uuid },
		{ VERTEX_POOL_BLOCK, 8, "pool", r->pool },
		{ 0x1a8, 8, "status_page", r->scratch[SCRATCH_VERTEX_STATUS].va },
		{ 0x1b8, 8, "unk_1b8", 1 },
		{ 0x1c0, 4, "event", work->event_slot },
		{ VERTEX_FINISH, 4, "finish operation", 6 },
		{ 0x26c, 8, "scene", r->tvb.scene_record },
		{ 0x274, 8, "tvb_manager", r->tvb.manager },
		{ 0x27c, 8, "stats", stats },
		{ 0x284, 8, "queue", work->queue_info },
		{ 0x28c, 8, "unk_28c", work->va + 0x85c },
		{ 0x294, 4, "vm_slot", work->context },
		{ 0x29c, 8, "unk_29c", work->va + 0x784 },
		{ 0x2a8, 4, "uuid", work->uuid },
		{ 0x2b0, 8, "fw_stamp", work->fw_stamp },
		{ 0x2b8, 4, "stamp_value", work->stamp },
		{ 0x2e0, 8, "pool_block", stage->microsequence.va + VERTEX_POOL_BLOCK },
		{ 0x2e8, 4, "restart_offset", -VERTEX_FINISH },
		{ 0x2ed, 8, "unk_2ed", work->va + 0x918 },
		{ 0x2f5, 1, "unk_2f5", 1 },
		{ 0x2fc, 4, "end operation", G16_OP_END },
	};

	check_microsequence(r, stage, &timestamp_ops, VERTEX_USER_PAIR, fields, ARRAY_SIZE(fields));
}

static void check_fragment_registers(struct layout *l, const struct render *r,
				     const struct derived *d)
{
	const struct render_command *c = &r->command;
	const struct render_geometry *g = &r->geometry;
	u64 tile_state = 0x200003717f | d->layered << 32 | d->utile_shape << 40 |
			 (g->tiles_x - 1) << 44 | (g->tiles_y - 1) << 53;
	u64 tag = ENCODER_ID << 32 | d->fragment->uuid;
	const struct register_entry entries[FRAGMENT_REGISTER_COUNT + UNCOUNTED_REGISTERS] = {
		{ 0x01739, 1 },
		{ 0x10009, d->utile_config },
		{ 0x15379, c->eot.rsrc_spec },
		{ 0x15381, r->usc_base + c->eot.usc },
		{ 0x15369, background_spec(&c->bg) },
		{ 0x15371, program_address(r, &c->bg) },
		{ 0x15131, c->merge_upper_x },
		{ 0x15139, c->merge_upper_y },
		{ 0x100a1, 0 },
		{ 0x15069, 0 },
		{ 0x15071, 0 },
		{ 0x16058, 0 },
		{ 0x10019, c->multisamplectl },
		{ 0x100b1, d->macrotile_size },
		{ 0x16030, d->macrotile_size },
		{ 0x100d9, d->screen_tiles },
		{ 0x0a301, 0 },
		{ 0x10791, 0xff0200 },
		{ 0x16098, d->heap_metadata },
		{ 0x15109, c->scissor_base },
		{ 0x15101, c->dbias_base },
		{ 0x15021, d->isp_control },
		{ 0x15211, c->height << 32 | c->width },
		{ 0x15049, 0x100000 },
		{ 0x10051, d->tib_config },
		{ 0x15321, c->zls_pixels },
		{ 0x15301, c->clear_depth },
		{ 0x15309, c->clear_stencil },
		{ 0x15311, c->oclqry_base },
		{ 0x15319, c->zls_ctrl },
		{ 0x15349, 0x04040404 },
		{ 0x15351, 0 },
		{ 0x15329, c->depth.base },
		{ 0x15331, c->depth.base },
		{ 0x15339, c->stencil.base },
		{ 0x15341, c->stencil.base },
		{ 0x15231, 0 },
		{ 0x15221, 0 },
		{ 0x15239, 0 },
		{ 0x15229, 0 },
		{ 0x15401, c->depth.stride },
		{ 0x15421, c->depth.stride },
		{ 0x15409, c->stencil.stride },
		{ 0x15429, c->stencil.stride },
		{ 0x153c1, c->depth.comp_base },
		{ 0x15411, c->depth.comp_stride },
		{ 0x153c9, c->depth.comp_base },
		{ 0x15431, c->depth.comp_stride },
		{ 0x153d1, c->stencil.comp_base },
		{ 0x15419, c->stencil.comp_stride },
		{ 0x153d9, c->stencil.comp_base },
		{ 0x15439, c->stencil.comp_stride },
		{ 0x16429, r->scratch[SCRATCH_TILEMAP].va },
		{ 0x16060, d->layer_metadata },
		{ 0x16431, g->region_words << 26 },
		{ 0x10039, d->tile_config },
		{ 0x16020, 0 },
		{ 0x16451, 0 },
		{ 0x15359, 0 },
		{ 0x100b8, 0x8860 },
		{ 0x16461, r->scratch[SCRATCH_AUX_FB].va },
		{ 0x16090, r->scratch[SCRATCH_AUX_FB].va },
		{ 0x101e9, 0x1c },
		{ 0x160a8, 0 },
		{ 0x16068, tile_state },
		{ 0x1a0a9, 0 },
		{ 0x1a0b1, 0 },
		{ 0x1a079, 0 },
		{ 0x1a081, 0 },
		{ 0x1a0d9, 0 },
		{ 0x1a0e1, 0 },
		{ 0x101c1, 0 },
		{ 0x0d469, 0 },
		{ 0x1a0f9, 8 },
		{ 0x0a5a9, 0xd500400020 },
		{ 0x0d429, 0x200000001 },
		{ 0x160e0, tag },
		{ 0x01499, tag },
		{ 0x0a341, tag },
		{ 0x1c838, r->tvb.slot },
		{ 0x1ca28, r->tvb.scene_data },
		{ 0x10211, 0x121 },
		{ 0x10420, 0x121 },
		{ 0x14048, 4 },
		{ 0x14080, (r->scratch[SCRATCH_FRAGMENT_STATUS].va + 0x2c0) | 1 },
		{ 0x01731, 1 },
		{ 0x01731, 1 },
	};

	layout_registers(l, "fragment-register", FRAGMENT_REGISTERS, entries, ARRAY_SIZE(entries));
}

static void check_saved_zls(struct layout *l, unsigned int base, const struct render_zls *z)
{
	const struct field fields[] = {
		{ 0x00, 8, "load base", z->base },
		{ 0x08, 8, "stride", z->stride },
		{ 0x10, 8, "comp_stride", z->comp_stride },
		{ 0x18, 8, "store base", z->base },
		{ 0x20, 8, "partial base", z->base },
		{ 0x28, 8, "comp_base", z->comp_base },
	};

	layout_fields(l, base, fields, ARRAY_SIZE(fields));
}

/*
 * What the firmware saves and resumes a partial render with. The hardware shows
 * a mistake here only when one happens; the model checks it on every render.
 */
static void check_partial_state(struct layout *l, const struct render *r, const struct derived *d)
{
	const struct render_command *c = &r->command;
	const struct field fields[] = {
		{ 0x7a0, 8, "dbias", c->dbias_base },
		{ 0x7b0, 8, "scissor", c->scissor_base },
		{ 0x7c0, 8, "occlusion", c->oclqry_base },
		{ 0x8f8, 8, "bg_spec", background_spec(&c->bg) },
		{ 0x900, 8, "bg_address", program_address(r, &c->bg) },
		{ 0x928, 8, "partial_bg_spec", background_spec(&c->partial_bg) },
		{ 0x930, 8, "partial_bg_address", program_address(r, &c->partial_bg) },
		{ 0x938, 8, "zls_ctrl", c->zls_ctrl },
		{ 0x940, 4, "unk_940", 0x04040404 },
		{ 0x9b8, 4, "tib_config", d->tib_config },
		{ 0x9c0, 8, "isp_control", d->isp_control },
		{ 0x9c8, 4, "width", c->width },
		{ 0x9cc, 4, "height", c->height },
		{ 0x9d0, 8, "unk_9d0", 0x100000 },
		{ 0x9d8, 8, "tile_config", d->tile_config },
		{ 0x9f4, 4, "eot_spec", c->eot.rsrc_spec },
		{ 0x9fc, 8, "eot_address", r->usc_base + c->eot.usc },
		{ 0xa14, 4, "partial_eot_spec", c->partial_eot.rsrc_spec },
		{ 0xa1c, 8, "partial_eot_address", r->usc_base + c->partial_eot.usc },
		{ 0xa28, 4, "clear_depth", c->clear_depth },
		{ 0xa2c, 4, "clear_stencil", (c->clear_stencil & 0xff) | CLEAR_STENCIL_FLAGS },
		{ 0xa30, 8, "sample_size", c->sample_size },
		{ 0xa50, 8, "zls_pixels", c->zls_pixels },
	};

	layout_fields(l, 0, fields, ARRAY_SIZE(fields));
	check_saved_zls(l, 0x948, &c->depth);
	check_saved_zls(l, 0x978, &c->stencil);
}

static void check_fragment_descriptor(const struct render *r, const struct derived *d)
{
	const struct render_stage *stage = &r->stages[G16_FRAGMENT];
	const struct render_command *c = &r->command;
	const struct g16_work *work = d->fragment;
	const struct field fields[] = {
		{ 0x000, 4, "type", 1 },
		{ 0x004, 8, "counter", d->counter },
		{ 0x00c, 4, "vm_slot", d->vertex->context },
		{ 0x014, 8, "microseq", stage->microsequence.va },
		{ 0x01c, 4, "microseq_size", FRAGMENT_SEQ_SIZE },
		{ 0x020, 8, "notifier", d->vertex->notifier },
		{ 0x028, 8, "tvb_manager", r->tvb.manager },
		{ 0x030, 8, "scene", r->tvb.scene_record },
		{ 0x038, 8, "empty_buf", r->empty_buf },
		{ 0x040, 8, "tilemap", r->scratch[SCRATCH_TILEMAP].va },
		{ 0x048, 8, "multisample", c->multisamplectl },
		{ 0x050, 4, "samples", c->samples },
		{ 0x054, 4, "mt_size", d->macrotile_size },
		{ 0x068, 4, "merge_x", merge_value(c->merge_upper_x, c->width) },
		{ 0x06c, 4, "merge_y", merge_value(c->merge_upper_y, c->height) },
		{ 0x078, 8, "tile_count", r->tvb.tiles },
		{ 0x680, 8, "unk_680", 0x008c020001dddc00 },
		{ 0x688, 8, "unk_688", 0x000a0001de1800 },
		{ 0x690, 8, "unk_690", 0x008c020200029800 },
		{ 0x698, 8, "unk_698", 0x0000220200039520 },
		{ 0x780, 8, "registers_gpu", stage->registers_gpu },
		{ 0x788, 2, "register_count", FRAGMENT_REGISTER_COUNT },
		{ 0x78a, 2, "register_bytes", FRAGMENT_REGISTER_COUNT * REGISTER_ENTRY_SIZE },
		{ 0xb88, 4, "encoder_id", ENCODER_ID },
		{ 0xb90, 4, "sampler mask", SAMPLER_MASK },
		{ 0xb94, 8, "sampler_heap", c->sampler_heap },
		{ 0xb9c, 4, "sampler_count", c->sampler_count },
		{ 0xba0, 4, "sampler_max", d->sampler_max },
		{ 0xba4, 4, "process_empty_tiles", !!(c->flags & RENDER_PROCESS_EMPTY_TILES) },
		{ 0xba8, 4, "unk_ba8", 1 },
		{ 0xbac, 4, "multisampled", c->samples > 1 },
		{ 0xbc0, 8, "driver_stamp", work->driver_stamp },
		{ 0xbc8, 8, "fw_stamp", work->fw_stamp },
		{ 0xbd0, 4, "stamp_value", work->stamp },
		{ 0xbd4, 4, "event", work->event_slot },
		{ 0xbdc, 4, "flush_stamps", 1 },
		{ 0xbe0, 4, "uuid", FRAGMENT_UUID },
		{ 0xbe8, 8, "last_layer", c->layers - 1 },
		{ FRAGMENT_END_TIME, 8, "profile_end", own_value(work, FRAGMENT_END_TIME) },
		{ FRAGMENT_USER_PAIR, 8, "user_ts_start", own_value(work, FRAGMENT_USER_PAIR) },
		{ FRAGMENT_USER_PAIR + 8, 8, "user_ts_end",
		  own_value(work, FRAGMENT_USER_PAIR + 8) },
		{ 0xc46, 8, "pool", r->pool },
		{ 0xc4e, 1, "unk_c4e", 1 },
		{ 0xc4f, 4, "unk_c4f", 0x113a000 },
		{ 0xc57, 8, "record", stage->record },
		{ 0xc5f, 1, "unk_c5f", 1 },
		{ 0xc84, 4, "unk_c84", 1 },
	};
	struct layout l;

	layout_begin(&l, r->x->m, "partial-state",
		     FW_SPAN(work->va, work->size, FW_CACHED, "fragment descriptor"), work->bytes);
	check_partial_state(&l, r, d);
	l.rule = "fragment-field";
	layout_fields(&l, 0, fields, ARRAY_SIZE(fields));
	check_fragment_registers(&l, r, d);
	layout_end(&l);
	mem_check(r->x->m, FW_SPAN(own_value(work, FRAGMENT_END_TIME), 8, FW_SHARED,
				   "fragment end time"));
}

static void check_fragment_microsequence(struct render *r, const struct derived *d)
{
	static const struct g16_timestamp_ops timestamp_ops = {
		.at = 0x1ec,
		.time_word = 0xc08,
		.internal_pair = 0xc10,
		.unknown = { 0xc70, 0xb84 },
		.internal_class = FW_SHARED,
		.user_pair_class = FW_CACHED,
	};
	struct render_stage *stage = &r->stages[G16_FRAGMENT];
	const struct g16_work *work = d->fragment;
	u64 stats = g16_config(r->x->g)->statistics[G16_FRAGMENT] + 8;
	const struct field fields[] = {
		{ 0x000, 4, "start operation", 7 },
		{ 0x014, 8, "registers", work->va + FRAGMENT_REGISTERS },
		{ 0x01c, 8, "scene", r->tvb.scene_record },
		{ 0x024, 8, "stats", stats },
		{ 0x02c, 8, "busy_flag", work->va + 0xb70 },
		{ 0x034, 8, "overflow_count", r->tvb.scene_record + G16_SCENE_OVERFLOWS },
		{ 0x03c, 8, "unk_03c", work->va + 0xbb0 },
		{ 0x044, 8, "unk_044", work->va + 0xbb4 },
		{ 0x04c, 8, "queue", work->queue_info },
		{ 0x054, 8, "work", work->va },
		{ 0x05c, 4, "vm_slot", work->context },
		{ 0x060, 4, "vertex counter", d->counter + 1 },
		{ 0x068, 4, "tvb_slot", r->tvb.slot },
		{ 0x07c, 8, "unk_07c", work->va + 0xa58 },
		{ 0x084, 8, "unk_084", work->va + 0xbf0 },
		{ 0x0a0, 4, "uuid", work->uuid },
		{ FRAGMENT_POOL_BLOCK, 8, "pool", r->pool },
		{ 0x1c8, 8, "status_page", r->scratch[SCRATCH_FRAGMENT_STATUS].va },
		{ 0x1e0, 4, "event", work->event_slot },
		{ 0x1e4, 4, "unk_1e4", 1 },
		{ FRAGMENT_FINISH, 4, "finish operation", 8 },
		{ 0x28c, 4, "uuid", work->uuid },
		{ 0x294, 8, "fw_stamp", work->fw_stamp },
		{ 0x29c, 4, "stamp_value", work->stamp },
		{ 0x2a4, 8, "scene", r->tvb.scene_record },
		{ 0x2ac, 8, "tvb_manager", r->tvb.manager },
		{ 0x2b4, 4, "unk_2b4", 1 },
		{ 0x2b8, 8, "stats", stats },
		{ 0x2c0, 8, "unk_2c0", work->va + 0xbb0 },
		{ 0x2c8, 8, "unk_2c8", work->va + 0xbb4 },
		{ 0x2d0, 8, "busy_flag", work->va + 0xb70 },
		{ 0x2d8, 8, "queue", work->queue_info },
		{ 0x2e0, 8, "work", work->va },
		{ 0x2e8, 4, "vm_slot", work->context },
		{ 0x2ec, 8, "unk_2ec", work->va + 0xa58 },
		{ 0x320, 8, "pool_block", stage->microsequence.va + FRAGMENT_POOL_BLOCK },
		{ 0x328, 4, "restart_offset", -FRAGMENT_FINISH },
		{ 0x32d, 8, "unk_32d", work->va + 0xc60 },
		{ 0x335, 1, "unk_335", 1 },
		{ 0x339, 1, "unk_339", 1 },
		{ 0x33a, 1, "unk_33a", 0x11 },
		{ 0x344, 4, "end operation", G16_OP_END },
	};

	check_microsequence(r, stage, &timestamp_ops, FRAGMENT_USER_PAIR, fields,
			    ARRAY_SIZE(fields));
}

void render_check_layout(struct render *r)
{
	const struct derived d = derive(r);

	check_vertex_descriptor(r, &d);
	check_vertex_microsequence(r, &d);
	check_fragment_descriptor(r, &d);
	check_fragment_microsequence(r, &d);
}
