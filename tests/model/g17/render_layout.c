// SPDX-License-Identifier: GPL-2.0-only
/* A render's two descriptors. Lane 0's one render has a form of its own. */
#include "objects.h"

#define W		TILER_WINDOW
#define ZLS_CONSTANT	0x04040404
#define FIRST_ID_HIGH	0xc4ull
#define FIRST_VERTEX_ID	0x010000e8
#define FIRST_FRAG_ID	0x010000e7

#define LIST(l, rule, offset, entries) \
	layout_registers(l, rule, offset, entries, ARRAY_SIZE(entries))

/* The values that several fields have. */
struct derived {
	u64 tag, heap_meta, screen, mt_size, utile_cfg, tib_cfg, tile_cfg, isp_ctl;
	u64 bg_bind, partial_bg_bind, bg, eot, partial_bg, partial_eot;
	u64 empty_tiles, layered;
};

u64 g17_node(const struct g17_render_info *r)
{
	return r->g + r->g / 2;
}

u64 g17_tilemap_size(const struct g17_render_info *r)
{
	return roundup(r->geometry.region_words * 64 * r->command.layers, 0x1000);
}

u64 g17_tpc_size(const struct g17_render_info *r)
{
	return r->geometry.tpc_words * 64 * r->command.layers;
}

void g17_place_stamps(struct g17_job_info *job)
{
	u64 offset = 8 * g17_pool_of(job->queue->qnum) + 4 * job->queue->kind;

	job->stamps[0] = FW + 0x1c8000 + offset;
	job->stamps[1] = FW + 0xc07c0000 + offset;
}

static struct derived derive(const struct g17_job_info *job, const struct g17_render_info *r)
{
	const struct render_command *c = &r->command;
	const struct render_geometry *g = &r->geometry;
	u64 empty_tiles = !!(c->flags & RENDER_PROCESS_EMPTY_TILES), layered = c->layers > 1;

	return (struct derived){
		.tag = job->queue->context << 8 | (g17_node(r) & 0xff),
		.heap_meta = r->tilemap + g17_tilemap_size(r),
		.screen = (g->tiles_y - 1) << 12 | (g->tiles_x - 1),
		.mt_size = g->macrotile_x * (32 / c->utile_width) << 16 |
			   g->macrotile_y * (32 / c->utile_height),
		.utile_cfg = c->utile_width / 16 << 12 | c->utile_height / 16 << 14 |
			     c->samples / 2,
		.tib_cfg = g->tib_blocks | (c->samples > 1 ? c->samples << 16 : 0),
		.tile_cfg = 0x280 | layered | empty_tiles << 16,
		.isp_ctl = 0xc000 | (c->flags & RENDER_DBIAS_IS_INT),
		.bg_bind = 0xffff800000000000 | c->bg.rsrc_spec,
		.partial_bg_bind = 0xffff800000000000 | c->partial_bg.rsrc_spec,
		.bg = USC_BASE + c->bg.usc,
		.eot = USC_BASE + c->eot.usc,
		.partial_bg = USC_BASE + c->partial_bg.usc,
		.partial_eot = USC_BASE + c->partial_eot.usc,
		.empty_tiles = empty_tiles,
		.layered = layered,
	};
}

static u64 macrotile_edges(u64 size)
{
	return size << 18 | 2 * size << 9 | 3 * size;
}

static void vertex_list(struct layout *l, const struct g17_job_info *job,
			const struct g17_render_info *r, const struct derived *d)
{
	const struct render_command *c = &r->command;
	const struct render_geometry *g = &r->geometry;
	u64 id = r->pool ? 0 : FIRST_ID_HIGH << 32 | FIRST_VERTEX_ID;
	u64 page = r->tiler_page - W, meta = d->heap_meta - W;
	const struct register_entry entries[] = {
		{ 0x01748, 1 }, { 0x10141, 0x200 },
		{ 0x1c039, r->tilemap - W }, { 0x1c9c8, r->tilemap - W }, { 0x1c0a1, r->tpc - W },
		{ 0x1c031, meta | BIT(63) }, { 0x1c9c0, meta | BIT(63) },
		{ 0x1c051, 0x003a0012006b0003 }, { 0x1c061, 1 },
		{ 0x10149, d->utile_cfg }, { 0x10139, c->multisamplectl },
		{ 0x10111, page + 0x2a0 }, { 0x1c9b0, page + 0x2a0 },
		{ 0x10119, page + 0x20 }, { 0x1c9b8, page + 0x20 },
		{ 0x1c958, 1 }, { 0x1c950, page | BIT(50) }, { 0x1c930 },
		{ 0x1c880, c->stream_base - W }, { 0x1c079, meta }, { 0x1c9d8, meta },
		{ 0x10151 }, { 0x1c199 }, { 0x1c1a1 }, { 0x1c1a9 }, { 0x1c1b1 }, { 0x1c1b9 },
		{ 0x1c8f8, 0x8860 }, { 0x1c0b1, g->region_words }, { 0x1c850, g->region_words },
		{ 0x10131, 0x88 }, { 0x10121, c->ppp_ctrl },
		{ 0x10129, (c->height - 1) << 16 | (c->width - 1) }, { 0x101b9, d->screen },
		{ 0x1c069, macrotile_edges(g->macrotile_x) },
		{ 0x1c071, macrotile_edges(g->macrotile_y) },
		{ 0x1c081, g->macrotile_x * g->macrotile_y }, { 0x1c0a9, g->tpc_words },
		{ 0x10171, 0x100 }, { 0x10169, d->layered ? 0xe000 | (c->layers - 1) : 0x8000 },
		{ 0x0a309 }, { 0x1c8e0, UINT64_MAX }, { 0x1c8e8, UINT64_MAX }, { 0x1c898 },
		{ 0x101e1, 0x1c }, { 0x1c9e8 }, { 0x1a099 }, { 0x1a0a1 }, { 0x1a069 }, { 0x1a071 },
		{ 0x1a0c9 }, { 0x1a0d1 }, { 0x101c9 }, { 0x0d471 },
		{ 0x1a0f1, 8 }, { 0x10799, 0xff0000 }, { 0x1c830, r->pool },
		{ 0x1ca30, r->scene_scratch - W }, { 0x16c39, r->scene_scratch - W },
		{ 0x1c910, (r->scene_word - W) | 1 },
		{ 0x0a5a1, r->pool ? 0xfe00400020 : 0xe900400020 }, { 0x0d419, 0x200000001 },
		{ 0x1ca10, id }, { 0x014a1, id }, { 0x0a349, id },
		{ 0x10209, d->tag }, { 0x1c9f0, d->tag }, { 0x14320, d->tag },
		{ 0x14308, BANK_RENDER }, { 0x14318, job->status_va | 1 }, { 0x01740, 1 },
		{ 0x1c880, page + 0x2a0 }, { 0x1c898, 1 },
	};

	LIST(l, "vertex-register", G17_VERTEX_LIST, entries);
}

/* The firmware takes either width. */
static void masked_field(struct layout *l, unsigned int offset, const char *name, u32 value,
			 u32 mask)
{
	bool full = layout_peek(l, offset, 4) == value;

	G17_FIELDS(l, { offset, 4, name, full ? value : value & mask });
}

void g17_vertex_layout(struct layout *l, const struct g17_job_info *job,
		       const struct g17_render_info *r)
{
	const struct derived d = derive(job, r);
	u64 n = job->n, qnum = job->queue->qnum, samplers = r->command.sampler_count;
	bool first = !r->pool;

	vertex_list(l, job, r, &d);
	masked_field(l, 0x8b6, "stamp value", n << 8, 0xff00);
	masked_field(l, 0x8c6, "job number", n, 0xffff);
	masked_field(l, 0x8ca, "stamp value", n << 8, 0xff00);
	G17_FIELDS(l,
		   { 0x000, 4, "item type", 0 },
		   { 0x004, 8, "sequence", 2 * n - 1 },
		   { 0x00c, 4, "ctx", job->queue->context },
		   { 0x010, 8, "sched_record", job->sched },
		   { 0x018, 4, "pool", r->pool },
		   { 0x020, 8, "manager", r->manager },
		   { 0x028, 8, "scene", r->scene },
		   { 0x030, 8, "empty", r->empty },
		   { 0x038, 6, "list positions", 0x004900490047 },
		   { 0x048, 4, "node", g17_node(r) },
		   { 0x760, 8, "main list", job->low + G17_VERTEX_LIST },
		   { 0x768, 4, "main list size", 0x036c0049 },
		   { 0x780, 8, "tpc", r->tpc },
		   { 0x788, 8, "tpc_bytes",
		     first ? (g17_tpc_size(r) & ~0xff00ull) | 0x800 : g17_tpc_size(r) },
		   { 0x79c, 4, "3D queue", qnum + 1 },
		   { 0x7a0, 4, "3D stamp value", n << 8 },
		   { 0x7a8, 4, "job number", n },
		   { 0x7b0, 4, "unk_7b0", n * 0x101 },
		   { 0x7d6, 4, "tiler page area", r->tiler_page + 0x2a0 - W },
		   { 0x86e, 8, "job id, high half", first ? FIRST_ID_HIGH : 0 },
		   { 0x876, 4, "unk_876", UINT32_MAX },
		   { 0x87a, 8, "sampler_heap", r->command.sampler_heap },
		   { 0x882, 4, "sampler_count", samplers },
		   { 0x886, 4, "sampler limit", samplers + !!samplers },
		   { 0x892, 1, "ask for growth", 1 },
		   { 0x8a6, 8, "stamp_a", job->stamps[0] },
		   { 0x8ae, 8, "stamp_b", job->stamps[1] },
		   { 0x8ba, 4, "qnum", qnum },
		   { 0x8ce, 4, "job id, low half", first ? FIRST_VERTEX_ID : 0 },
		   { 0x8d6, 2, "renders already run", n - 1 },
		   { 0x8fe, 8, "fw_ts start", job->fw_ts },
		   { 0x906, 8, "fw_ts end", first ? 0 : job->fw_ts + 8 },
		   { 0x90e, 8, "user_ts_start", job->user_ts[0] },
		   { 0x916, 8, "user_ts_end", job->user_ts[1] },
		   { 0x932, 1, "unk_932", 0x44 },
		   { 0x934, 8, "operand_desc", job->operands },
		   { 0x93c, 1, "unk_93c", 1 },
		   { 0x93e, 2, "unk_93e", first ? 0x91d0 : 0 },
		   { 0x945, 8, "status_fw", job->status_fw },
		   { 0x94d, 1, "unk_94d", 1 });
}

static void fragment_list(struct layout *l, const struct g17_job_info *job,
			  const struct g17_render_info *r, const struct derived *d)
{
	const struct render_command *c = &r->command;
	const struct render_geometry *g = &r->geometry;
	const struct render_zls *z = &c->depth, *s = &c->stencil;
	u64 id = r->pool ? 0 : FIRST_ID_HIGH << 32 | FIRST_FRAG_ID;
	const struct register_entry entries[] = {
		{ 0x01739, 1 }, { 0x10009, d->utile_cfg },
		{ 0x15379, c->eot.rsrc_spec }, { 0x15381, d->eot },
		{ 0x15369, d->bg_bind }, { 0x15371, d->bg },
		{ 0x15131, c->merge_upper_x }, { 0x15139, c->merge_upper_y },
		{ 0x100a1 }, { 0x15069 }, { 0x15071 }, { 0x16058 }, { 0x10019, c->multisamplectl },
		{ 0x100b1, d->mt_size }, { 0x16030, d->mt_size }, { 0x100d9, d->screen },
		{ 0x0a301 }, { 0x10791, 0xff0200 }, { 0x16098, d->heap_meta },
		{ 0x15109, c->scissor_base }, { 0x15101, c->dbias_base }, { 0x15021, d->isp_ctl },
		{ 0x15211, c->height << 32 | c->width }, { 0x15049, 0x100000 },
		{ 0x10051, d->tib_cfg }, { 0x15321, c->zls_pixels },
		{ 0x15301, c->clear_depth }, { 0x15309, c->clear_stencil },
		{ 0x15311, c->oclqry_base }, { 0x15319, c->zls_ctrl },
		{ 0x15349, ZLS_CONSTANT }, { 0x15351 },
		{ 0x15329, z->base }, { 0x15331, z->base },
		{ 0x15339, s->base }, { 0x15341, s->base },
		{ 0x15231 }, { 0x15221 }, { 0x15239 }, { 0x15229 },
		{ 0x15401, z->stride }, { 0x15421, z->stride },
		{ 0x15409, s->stride }, { 0x15429, s->stride },
		{ 0x153c1, z->comp_base }, { 0x15411, z->comp_stride },
		{ 0x153c9, z->comp_base }, { 0x15431, z->comp_stride },
		{ 0x153d1, s->comp_base }, { 0x15419, s->comp_stride },
		{ 0x153d9, s->comp_base }, { 0x15439, s->comp_stride },
		{ 0x16429, r->tilemap }, { 0x16060, d->heap_meta },
		{ 0x16431, g->region_words << 26 }, { 0x10039, d->tile_cfg },
		{ 0x16020 }, { 0x16451 }, { 0x15359 }, { 0x100b8, 0x8860 },
		{ 0x16461, r->aux_fb }, { 0x16090, r->aux_fb }, { 0x101e9, 0x1c }, { 0x160a8 },
		{ 0x16068, (g->tiles_y - 1) << 53 | (g->tiles_x - 1) << 44 |
			   (d->utile_cfg & 0xf000) << 28 | BIT(37) | d->layered << 32 | 0x3717f },
		{ 0x1a0a9 }, { 0x1a0b1 }, { 0x1a079 }, { 0x1a081 },
		{ 0x1a0d9 }, { 0x1a0e1 }, { 0x101c1 }, { 0x0d469 }, { 0x1a0f9, 8 },
		{ 0x0a5a9, r->pool ? 0x14600400020 : 0xed00400020 }, { 0x0d429, 0x200000001 },
		{ 0x160e0, id }, { 0x01499, id }, { 0x0a341, id },
		{ 0x1c838, r->pool }, { 0x1ca28, r->scene_scratch - W },
		{ 0x10211, d->tag }, { 0x10420, d->tag },
		{ 0x14048, BANK_RENDER }, { 0x14080, job->status_va | 1 }, { 0x01731, 1 },
		{ 0x16020, 1 }, { 0x16020 }, { 0x16068, 0x40000 },
	};

	LIST(l, "fragment-register", G17_FRAGMENT_LIST, entries);
}

static void partial_lists(struct layout *l, const struct render_command *c, const struct derived *d)
{
	const struct render_zls *z = &c->depth, *s = &c->stencil;
	const struct register_entry store[] = {
		{ 0x15379, c->partial_eot.rsrc_spec }, { 0x15381, d->partial_eot },
		{ 0x10039, d->tile_cfg }, { 0x15359, 0x20 },
		{ 0x15331, z->base }, { 0x153c9, z->comp_base },
		{ 0x15341, s->base }, { 0x153d9, s->comp_base },
		{ 0x15421, z->stride }, { 0x15431, z->comp_stride },
		{ 0x15429, s->stride }, { 0x15439, s->comp_stride },
		{ 0x15221 }, { 0x15229 }, { 0x15319, c->zls_ctrl }, { 0x15349, ZLS_CONSTANT },
	};
	const struct register_entry load[] = {
		{ 0x15369, d->partial_bg_bind }, { 0x15371, d->partial_bg },
		{ 0x10039, d->tile_cfg & 0xffff }, { 0x15309, c->clear_stencil },
		{ 0x15329, z->base }, { 0x153c1, z->comp_base },
		{ 0x15339, s->base }, { 0x153d1, s->comp_base },
		{ 0x15319, c->zls_ctrl }, { 0x15349, ZLS_CONSTANT },
	};
	const struct register_entry both[] = {
		store[0], store[1], load[0], load[1], load[2], store[3], store[4], store[5],
		store[6], store[7], store[8], store[9], store[10], store[11], store[12], store[13],
		load[3], load[4], load[5], load[6], load[7], load[8], load[9],
	};

	LIST(l, "partial-store-list", 0x7c0, store);
	LIST(l, "partial-both-list", 0xee0, both);
	LIST(l, "partial-load-list", 0x1600, load);
}

static void zls_fields(struct layout *l, unsigned int base, const struct render_zls *z)
{
	const struct field fields[] = {
		{ 0x00, 8, "depth or stencil base", z->base },
		{ 0x08, 8, "depth or stencil stride", z->stride },
		{ 0x10, 8, "depth or stencil comp_stride", z->comp_stride },
		{ 0x18, 8, "depth or stencil base", z->base },
		{ 0x20, 8, "depth or stencil base", z->base },
		{ 0x28, 8, "depth or stencil comp_base", z->comp_base },
	};

	layout_fields(l, base, fields, ARRAY_SIZE(fields));
}

/* The fields that repeat the command. */
static void command_fields(struct layout *l, const struct render_command *c,
			   const struct derived *d)
{
	zls_fields(l, 0x1ec8, &c->depth);
	zls_fields(l, 0x1ef8, &c->stencil);
	G17_FIELDS(l,
		   { 0x0048, 8, "ppp_multisamplectl", c->multisamplectl },
		   { 0x0050, 4, "samples", c->samples },
		   { 0x0054, 4, "mt_size", d->mt_size },
		   { 0x0068, 4, "isp_merge_upper_x", c->merge_upper_x },
		   { 0x006c, 4, "isp_merge_upper_y", c->merge_upper_y },
		   { 0x1d20, 8, "isp_dbias_base", c->dbias_base },
		   { 0x1d30, 8, "isp_scissor_base", c->scissor_base },
		   { 0x1d40, 8, "isp_oclqry_base", c->oclqry_base },
		   { 0x1e78, 8, "bg_bind", d->bg_bind },
		   { 0x1e80, 8, "bg program", d->bg },
		   { 0x1ea8, 8, "partial_bg_bind", d->partial_bg_bind },
		   { 0x1eb0, 8, "partial_bg program", d->partial_bg },
		   { 0x1eb8, 8, "zls_ctrl", c->zls_ctrl },
		   { 0x1ec0, 4, "unk_1ec0", ZLS_CONSTANT },
		   { 0x1f38, 8, "tib_cfg", d->tib_cfg },
		   { 0x1f40, 8, "isp_ctl", d->isp_ctl },
		   { 0x1f48, 4, "width_px", c->width },
		   { 0x1f4c, 4, "height_px", c->height },
		   { 0x1f50, 8, "unk_1f50", 0x100000 },
		   { 0x1f58, 8, "tile_cfg", d->tile_cfg },
		   { 0x1f78, 4, "eot_rsrc_spec", c->eot.rsrc_spec },
		   { 0x1f7c, 8, "eot program", d->eot },
		   { 0x1f98, 4, "partial_eot_rsrc_spec", c->partial_eot.rsrc_spec },
		   { 0x1f9c, 8, "partial_eot program", d->partial_eot },
		   { 0x1fa8, 4, "isp_bgobjdepth", c->clear_depth },
		   { 0x1fac, 4, "bg_vals", c->clear_stencil },
		   { 0x1fb0, 4, "sample_size_B", c->sample_size },
		   { 0x1fd0, 8, "isp_zls_pixels", c->zls_pixels },
		   { 0x2100, 1, "synchronous growth", !d->empty_tiles },
		   { 0x2114, 8, "sampler_heap", c->sampler_heap },
		   { 0x211c, 4, "sampler_count", c->sampler_count },
		   { 0x2120, 4, "sampler limit", c->sampler_count + !!c->sampler_count },
		   { 0x2124, 1, "empty_tiles", d->empty_tiles },
		   { 0x212c, 4, "multisampled", c->samples > 1 });
}

void g17_fragment_layout(struct layout *l, const struct g17_job_info *job,
			 const struct g17_render_info *r)
{
	const struct derived d = derive(job, r);
	bool first = !r->pool;
	u64 n = job->n;

	fragment_list(l, job, r, &d);
	partial_lists(l, &r->command, &d);
	command_fields(l, &r->command, &d);
	G17_FIELDS(l,
		   { 0x0000, 4, "item type", 1 },
		   { 0x0004, 8, "sequence", 2 * n - 2 },
		   { 0x000c, 4, "ctx", job->queue->context },
		   { 0x0020, 8, "sched_record", job->sched },
		   { 0x0028, 8, "manager", r->manager },
		   { 0x0030, 8, "scene", r->scene },
		   { 0x0038, 8, "empty", r->empty },
		   { 0x0040, 8, "tilemap", r->tilemap },
		   { 0x0078, 8, "tiles", r->geometry.tiles_x * r->geometry.tiles_y },
		   { 0x0080, 6, "list positions", 0x005700570056 },
		   { 0x0088, 2, "list position", 0x59 },
		   { 0x0090, 4, "job number", n },
		   { 0x07a0, 8, "main list", job->low + G17_FRAGMENT_LIST },
		   { 0x07a8, 4, "main list size", 0x042c0059 },
		   { 0x0ec0, 8, "store list", job->low + 0x7c0 },
		   { 0x0ec8, 4, "store list size", 0x00c00010 },
		   { 0x15e0, 8, "load and store list", job->low + 0xee0 },
		   { 0x15e8, 4, "load and store list size", 0x01140017 },
		   { 0x1d00, 8, "load list", job->low + 0x1600 },
		   { 0x1d08, 4, "load list size", 0x0078000a },
		   { 0x2108, 8, "job id, high half", first ? FIRST_ID_HIGH : 0 },
		   { 0x2110, 4, "unk_2110", UINT32_MAX },
		   { 0x2128, 1, "unk_2128", 1 },
		   { 0x2140, 8, "stamp_a", job->stamps[0] },
		   { 0x2148, 8, "stamp_b", job->stamps[1] },
		   { 0x2150, 4, "stamp value", n << 8 },
		   { 0x2154, 4, "qnum", job->queue->qnum },
		   { 0x215c, 4, "unk_215c", !first },
		   { 0x2160, 4, "job number", n },
		   { 0x2164, 4, "stamp value", n << 8 },
		   { 0x2168, 4, "job id, low half", first ? FIRST_FRAG_ID : 0 },
		   { 0x2170, 4, "renders already run", n - 1 },
		   { 0x2198, 8, "fw_ts start", job->fw_ts },
		   { 0x21a0, 8, "fw_ts end", job->fw_ts + 8 },
		   { 0x21a8, 8, "user_ts_start", job->user_ts[0] },
		   { 0x21b0, 8, "user_ts_end", job->user_ts[1] },
		   { 0x21cc, 1, "unk_21cc", 0x53 },
		   { 0x21ce, 8, "operand_desc", job->operands },
		   { 0x21d6, 1, "unk_21d6", 1 },
		   { 0x21d8, 2, "unk_21d8", first ? 0xa210 : 0 },
		   { 0x21df, 8, "status_fw", job->status_fw },
		   { 0x21e7, 1, "unk_21e7", 1 },
		   { 0x2208, 1, "unk_2208", 1 },
		   { 0x220c, 1, "unk_220c", 1 },
		   { 0x222d, 1, "unk_222d", !first });
}
