// SPDX-License-Identifier: GPL-2.0-only
/* The objects of a TVB pool. */
#include "objects.h"

const struct g17_pool_info g17_lane0_pool = {
	.blocks = ARRAY_SIZE(g17_lane0_blocks),
	.manager = FW + 0xc0860000,
	.page_list = FW + 0xc0848000,
	.page_list_va = TILER_WINDOW + 0x190000,
	.block_list = FW + 0xc0838000,
	.counts = FW + 0x1610000,
	.render_count = FW + 0x1620000,
	.unk_84_va = TILER_WINDOW + 0x180000,
	.scheds = FW + 0xc0820000,
	.counters = FW + 0x15f8000,
	.scenes = FW + 0xc0830000,
	.empty = FW + 0xc0832800,
	.words = FW + 0x1618000,
	.words_va = TILER_WINDOW + 0x80000,
	.scratch_va = TILER_WINDOW + 0x178000,
};

const u32 g17_lane0_blocks[8] = { 0x11, 0x16, 0x1b, 0x20, 0x25, 0x2a, 0x3c, 0x41 };

void g17_manager_layout(struct layout *l, const struct g17_pool_info *p)
{
	layout_skip(l, 0x00, 4);
	G17_FIELDS(l,
		   { 0x0c, 4, "pool", p->number },
		   { 0x20, 8, "page_list_fw", p->page_list },
		   { 0x28, 8, "page_list_va", p->page_list_va },
		   { 0x30, 4, "page list size", G17_PAGE_LIST_SIZE },
		   { 0x34, 4, "pages", G17_BLOCK_PAGES * p->blocks },
		   { 0x38, 4, "most blocks", G17_MAX_BLOCKS },
		   { 0x3c, 4, "blocks taken", p->blocks },
		   { 0x44, 8, "block_list", p->block_list },
		   { 0x4c, 8, "counts", p->counts },
		   { 0x54, 4, "last page", G17_BLOCK_PAGES * p->blocks - 1 },
		   { 0x58, 4, "block size", 0x20000 },
		   { 0x64, 8, "render_count", p->render_count },
		   { 0x7c, 4, "most pages", G17_BLOCK_PAGES * G17_MAX_BLOCKS },
		   { 0x80, 4, "unk_80", 0x1020 },
		   { 0x84, 4, "unk_84", p->unk_84_va - TILER_WINDOW });
}

void g17_scene_layout(struct layout *l, const struct g17_pool_info *p, unsigned int s, bool in_use)
{
	G17_FIELDS(l,
		   { 0x00, 8, "scene word, client side", p->words_va + 4 * s },
		   { 0x08, 8, "scene word", p->words + 4 * s },
		   { 0x28, 4, "scene scratch", p->scratch_va - TILER_WINDOW +
					       s % G17_SCENE_SCRATCHES * G17_SCENE_SCRATCH_SIZE },
		   { 0x40, 8, "counts + 0x40", p->counts + 0x40 },
		   { 0x4c, 4, "in use", in_use });
}

void g17_unused_sched_layout(struct layout *l, const struct g17_pool_info *p, unsigned int r)
{
	G17_FIELDS(l,
		   { 0x00, 8, "counter", p->counters + 4 * r },
		   { 0x10, 4, "unk_10", r == 1 ? 0x50 : 0 });
}

void g17_sched_layout(struct layout *l, const struct g17_pool_info *p, unsigned int r, u32 node,
		      u32 count)
{
	G17_FIELDS(l,
		   { 0x00, 8, "counter", p->counters + 4 * r },
		   { 0x08, 4, "node", node },
		   { G17_SCHED_COUNT, 4, "the firmware's count", count },
		   { 0x10, 4, "unk_10", 0x50 });
}
