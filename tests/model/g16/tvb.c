// SPDX-License-Identifier: GPL-2.0-only
/*
 * A TVB's objects and pages.
 *
 * A set-up item binds a TVB to its slot, and a zeroed slot table entry ends the
 * binding with no message. So a TVB is looked at only on behalf of a render or
 * a reply.
 */
#include <stdlib.h>

#include "tvb_state.h"

/* The hardware has run only with these addresses and this initial size. */
#define SCENE_WORDS_GPU		0x1000080000ull
#define FIRST_BLOCK_GPU		0x1000088000ull
#define SCENE_DATA_GPU		0x1000240000ull
#define UNKNOWN_AREA_GPU	0x1000248000ull
#define PAGE_LIST_GPU		0x1000258000ull
#define INITIAL_BLOCKS		11
#define INITIAL_PAGES		(TVB_BLOCK_PAGES * INITIAL_BLOCKS)
#define INITIAL_BLOCK_STEP	5

#define BLOCK_SIZE		(TVB_BLOCK_PAGES * TVB_PAGE_SIZE)
#define BLOCK_LIST_SIZE		0x10000
#define PAGE_LIST_SIZE		0x1c000

#define MANAGER_SIZE		0x100
#define MANAGER_PAGE_LIST	0x20
#define MANAGER_PAGE_COUNT	0x34
#define MANAGER_BLOCK_COUNT	0x3c
#define MANAGER_BLOCK_LIST	0x44
#define MANAGER_CONTROL		0x4c
#define MANAGER_LAST_PAGE	0x54
#define MANAGER_COUNTER		0x64

#define CONTROL_SIZE		0x80
#define CONTROL_STATS		0x40
#define CONTROL_OVERFLOWS	0x48

#define SCENES			80
#define SCENE_WORD_FW		0x08
#define SCENE_PASS_PAGES	0x10
#define SCENE_ALL_PAGES		0x48
#define SCENE_DATA_SIZE		0x30

#define SLOT_ENTRY_SIZE		16
#define SLOT_ENTRY_CURSORS	8

#define PAGES_SAMPLED		8

static struct span slot_entry(const struct g16_tvbs *tvbs, const struct g16_tvb *tvb)
{
	return FW_SPAN(g16_config(tvbs->x->g)->tvb_table + SLOT_ENTRY_SIZE * (tvb - tvbs->slots),
		       SLOT_ENTRY_SIZE, FW_SHARED, "TVB slot table entry");
}

static struct span manager_span(u64 va, u64 size)
{
	return FW_SPAN(va, size, FW_CACHED, "TVB manager");
}

static struct span control_span(const struct g16_tvb *tvb, u64 offset, u64 size)
{
	return FW_SPAN(tvb->control + offset, size, FW_CACHED, "TVB control block");
}

static struct span scene_span(u64 va, u64 size)
{
	return FW_SPAN(va, size, FW_CACHED, "TVB scene");
}

static struct span page_list_span(const struct g16_tvb *tvb, u64 first, u64 entries)
{
	return FW_SPAN(tvb->page_list + 4 * first, 4 * entries, FW_CACHED, "TVB page list");
}

static struct span block_list_span(const struct g16_tvb *tvb, u64 first, u64 entries)
{
	return FW_SPAN(tvb->block_list + 8 * first, 8 * entries, FW_CACHED, "TVB block list");
}

static bool check_object(struct model *m, const char *rule, struct span span,
			 const struct field *fields, size_t count)
{
	struct layout l;

	layout_begin(&l, m, rule, span, NULL);
	layout_fields(&l, 0, fields, count);
	return layout_end(&l);
}

static bool check_item(struct model *m, const struct g16_tvb_use *use)
{
	const struct field fields[] = {
		{ 0x00, 4, "type", 6 },
		{ 0x04, 4, "vm_slot", use->context },
		{ 0x08, 4, "tvb_slot", use->slot },
		{ 0x10, 4, "block_count", INITIAL_BLOCKS },
		{ 0x14, 8, "manager", use->manager },
		{ 0x1c, 4, "stamp_value", use->vertex->stamp },
	};

	return check_object(m, "tvb-item",
			    FW_SPAN(use->vertex->tvb_init, G16_ITEM_SIZE, FW_CACHED,
				    "TVB set-up item"), fields, ARRAY_SIZE(fields));
}

static bool read_manager(struct model *m, struct g16_tvb *tvb, const struct g16_tvb_use *use)
{
	struct layout l;

	layout_begin(&l, m, "tvb-manager", manager_span(use->manager, MANAGER_SIZE), NULL);
	tvb->page_list = layout_peek(&l, MANAGER_PAGE_LIST, 8);
	tvb->block_list = layout_peek(&l, MANAGER_BLOCK_LIST, 8);
	tvb->control = layout_peek(&l, MANAGER_CONTROL, 8);
	tvb->counter = layout_peek(&l, MANAGER_COUNTER, 8);

	const struct field fields[] = {
		{ 0x0c, 4, "slot", use->slot },
		{ MANAGER_PAGE_LIST, 8, "page_list", tvb->page_list },
		{ 0x28, 8, "page_list_gpu", PAGE_LIST_GPU },
		{ 0x30, 4, "page_list_bytes", PAGE_LIST_SIZE },
		{ MANAGER_PAGE_COUNT, 4, "page_count", INITIAL_PAGES },
		{ 0x38, 4, "max_blocks", TVB_MAX_BLOCKS },
		{ MANAGER_BLOCK_COUNT, 4, "block_count", INITIAL_BLOCKS },
		{ MANAGER_BLOCK_LIST, 8, "block_list", tvb->block_list },
		{ MANAGER_CONTROL, 8, "control", tvb->control },
		{ MANAGER_LAST_PAGE, 4, "last_page", INITIAL_PAGES - 1 },
		{ 0x58, 4, "block_bytes", BLOCK_SIZE },
		{ MANAGER_COUNTER, 8, "counter", tvb->counter },
		{ 0x7c, 4, "max_pages", TVB_MAX_PAGES },
		{ 0x80, 4, "max_pages_ordinary", TVB_MAX_PAGES / 3 },
		{ 0x84, 4, "unk_84", UNKNOWN_AREA_GPU - TILER_WINDOW },
	};

	layout_fields(&l, 0, fields, ARRAY_SIZE(fields));
	return layout_end(&l);
}

static bool check_control_and_slot(struct g16_tvbs *tvbs, const struct g16_tvb *tvb)
{
	static const struct field control[] = {
		{ 0x00, 4, "total", INITIAL_BLOCKS },
		{ 0x04, 4, "write_index", INITIAL_BLOCKS },
		{ 0x60, 4, "stats_reset", 1 },
	};
	static const struct field entry[] = {
		{ 0x0, 4, "page_list", (PAGE_LIST_GPU - TILER_WINDOW) >> 4 },
		{ 0x4, 4, "page_count", INITIAL_PAGES },
	};

	return check_object(tvbs->m, "tvb-control", control_span(tvb, 0, CONTROL_SIZE), control,
			    ARRAY_SIZE(control)) &&
	       check_object(tvbs->m, "tvb-slot-entry", slot_entry(tvbs, tvb), entry,
			    ARRAY_SIZE(entry));
}

/* A list of the initial pages, with @per_block entries of @size bytes for each block. */
static bool check_list(struct model *m, struct span where, unsigned int size,
		       unsigned int per_block)
{
	const u64 first_page = (FIRST_BLOCK_GPU - TILER_WINDOW) / TVB_PAGE_SIZE;
	u8 *list = model_alloc(where.size);
	bool right = mem_read(m, where, list);

	for (u64 i = 0; right && i < where.size / size; i++) {
		u64 page = first_page + INITIAL_BLOCK_STEP * (i / per_block) + i % per_block;
		u64 expected = i / per_block < INITIAL_BLOCKS ? page : 0;
		u64 found = get_le(list + size * i, size);

		right = found == expected;
		if (!right)
			violation(m, "tvb-list", "%s at %#lx: entry %lu is %#lx, expected %#lx",
				  where.name, where.va, i, found, expected);
	}
	free(list);
	return right;
}

/* Nothing names the array, but each record gives away its own index. */
static bool read_scenes(struct model *m, struct g16_tvb *tvb, u64 record)
{
	u64 index = (mem_load(m, scene_span(record, 8)) - SCENE_WORDS_GPU) / 4;

	tvb->scenes = record - G16_SCENE_SIZE * (index < SCENES ? index : 0);
	tvb->scene_words = mem_load(m, scene_span(tvb->scenes + SCENE_WORD_FW, 8));

	for (u64 i = 0; i < SCENES; i++) {
		const struct field fields[] = {
			{ 0x00, 8, "word_gpu", SCENE_WORDS_GPU + 4 * i },
			{ SCENE_WORD_FW, 8, "word_fw", tvb->scene_words + 4 * i },
			{ 0x28, 8, "data", SCENE_DATA_GPU + SCENE_DATA_SIZE * i - TILER_WINDOW },
			{ 0x40, 8, "stats", tvb->control + CONTROL_STATS },
			{ 0x4c, 4, "unk_4c", 1 },
		};

		if (!check_object(m, "tvb-scene",
				  scene_span(tvb->scenes + G16_SCENE_SIZE * i, G16_SCENE_SIZE),
				  fields, ARRAY_SIZE(fields)))
			return false;
	}
	return true;
}

static bool check_scenes_unused(struct model *m, const struct g16_tvb *tvb)
{
	const struct span parts[] = {
		FW_SPAN(tvb->scene_words, 4 * SCENES, FW_CACHED, "TVB scene words"),
		GPU_SPAN(tvb->context, SCENE_WORDS_GPU, GPU_PAGE_SIZE, GPU_RW, "TVB scene words"),
		GPU_SPAN(tvb->context, SCENE_DATA_GPU, GPU_PAGE_SIZE, GPU_RW, "TVB scene data"),
	};

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		if (mem_find_nonzero(m, parts[i]) != parts[i].size)
			violation(m, "tvb-scene", "a new TVB's %s at %#lx are not zero",
				  parts[i].name, parts[i].va);
	return !m->dead;
}

static bool claim_fixed_objects(struct g16_tvbs *tvbs, struct g16_tvb *tvb)
{
	const struct span objects[] = {
		GPU_SPAN(tvb->context, SCENE_WORDS_GPU, GPU_PAGE_SIZE, GPU_RW, "TVB scene words"),
		GPU_SPAN(tvb->context, SCENE_DATA_GPU, GPU_PAGE_SIZE, GPU_RW, "TVB scene data"),
		GPU_SPAN(tvb->context, PAGE_LIST_GPU, PAGE_LIST_SIZE, GPU_RW, "TVB page list"),
	};
	struct mapping fw, gpu;

	for (size_t i = 0; i < ARRAY_SIZE(objects); i++)
		if (!claim_add(tvbs->x->claims, &tvb->claim, objects[i]))
			return false;

	for (u64 offset = 0; offset < PAGE_LIST_SIZE; offset += GPU_PAGE_SIZE) {
		if (!mem_translate(tvbs->m, SPACE_FW, tvb->page_list + offset, &fw) ||
		    !mem_translate(tvbs->m, tvb->context, PAGE_LIST_GPU + offset, &gpu))
			return false;
		if (fw.pa != gpu.pa) {
			violation(tvbs->m, "tvb-list",
				  "TVB page list +%#lx is PA %#lx for the firmware but %#lx for the GPU",
				  offset, fw.pa, gpu.pa);
			return false;
		}
	}
	return true;
}

static bool add_block(struct g16_tvbs *tvbs, struct g16_tvb *tvb)
{
	u64 page = mem_load(tvbs->m, block_list_span(tvb, tvb->blocks, 1));

	if (!page || page > WINDOW_SIZE / TVB_PAGE_SIZE - TVB_BLOCK_PAGES) {
		violation(tvbs->m, "tvb-block",
			  "TVB block list entry %u is page %#lx, expected one inside the render window",
			  tvb->blocks, page);
		return false;
	}
	if (!claim_add(tvbs->x->claims, &tvb->claim,
		       GPU_SPAN(tvb->context, TILER_WINDOW + page * TVB_PAGE_SIZE, BLOCK_SIZE,
				GPU_RW, "TVB block")))
		return false;

	for (unsigned int i = 0; i < TVB_BLOCK_PAGES; i++) {
		tvb->free_pages[tvb->free_count++] = page + i;
		mem_store(tvbs->m, page_list_span(tvb, TVB_BLOCK_PAGES * tvb->blocks + i, 1),
			  page + i);
	}
	tvb->blocks++;
	return true;
}

bool tvb_extend(struct g16_tvbs *tvbs, struct g16_tvb *tvb, u32 blocks)
{
	struct model *m = tvbs->m;
	u32 before = tvb->blocks;
	u32 pages;

	while (tvb->blocks < blocks && add_block(tvbs, tvb))
		;
	if (tvb->blocks > before)
		guard_bytes(m, &tvb->guards, block_list_span(tvb, before, tvb->blocks - before));

	pages = TVB_BLOCK_PAGES * tvb->blocks;
	mem_store(m, manager_span(tvb->manager + MANAGER_PAGE_COUNT, 4), pages);
	mem_store(m, manager_span(tvb->manager + MANAGER_BLOCK_COUNT, 4), tvb->blocks);
	mem_store(m, manager_span(tvb->manager + MANAGER_LAST_PAGE, 4), pages - 1);
	return tvb->blocks == blocks;
}

static void forget(struct g16_tvbs *tvbs, struct g16_tvb *tvb)
{
	tvb_orphan_requests(tvbs, tvb);
	claim_drop(tvbs->x->claims, &tvb->claim);
	guards_drop(tvbs->m, &tvb->guards);
	free(tvb->free_pages);
	*tvb = (struct g16_tvb){};
}

static bool build(struct g16_tvbs *tvbs, struct g16_tvb *tvb, const struct g16_tvb_use *use)
{
	struct model *m = tvbs->m;

	tvb->manager = use->manager;
	tvb->context = use->context;
	tvb->free_pages = model_alloc(TVB_MAX_PAGES * sizeof(*tvb->free_pages));

	return check_item(m, use) && read_manager(m, tvb, use) &&
	       check_control_and_slot(tvbs, tvb) &&
	       check_list(m, block_list_span(tvb, 0, BLOCK_LIST_SIZE / 8), 8, 1) &&
	       check_list(m, page_list_span(tvb, 0, PAGE_LIST_SIZE / 4), 4, TVB_BLOCK_PAGES) &&
	       read_scenes(m, tvb, use->scene_record) && claim_fixed_objects(tvbs, tvb) &&
	       check_scenes_unused(m, tvb) && tvb_extend(tvbs, tvb, INITIAL_BLOCKS) &&
	       guard_bytes(m, &tvb->guards, manager_span(tvb->manager, MANAGER_SIZE)) &&
	       guard_bytes(m, &tvb->guards, page_list_span(tvb, 0, PAGE_LIST_SIZE / 4)) &&
	       guard_bytes(m, &tvb->guards, scene_span(tvb->scenes, SCENES * G16_SCENE_SIZE)) &&
	       guard_bytes(m, &tvb->guards, slot_entry(tvbs, tvb));
}

static void bind(struct g16_tvbs *tvbs, struct g16_tvb *tvb, const struct g16_tvb_use *use)
{
	if (tvb->claim.users) {
		violation(tvbs->m, "tvb-slot",
			  "set-up item for slot %u, whose TVB at %#lx has %u unretired renders",
			  use->slot, tvb->manager, tvb->claim.users);
		return;
	}

	forget(tvbs, tvb);
	if (!build(tvbs, tvb, use)) {
		forget(tvbs, tvb);
		return;
	}
	tvbs->counters.inits++;
	trace(tvbs->m, "tvb_init", "\"slot\":%u,\"context\":%u,\"blocks\":%u", use->slot,
	      use->context, tvb->blocks);
}

bool tvb_is_bound(struct g16_tvbs *tvbs, struct g16_tvb *tvb)
{
	struct span entry = slot_entry(tvbs, tvb);

	if (!tvb->manager || mem_find_nonzero(tvbs->m, entry) == entry.size)
		return false;
	guards_check(tvbs->m, &tvb->guards);
	return true;
}

u64 tvb_control_words(struct g16_tvbs *tvbs, const struct g16_tvb *tvb)
{
	return mem_load(tvbs->m, control_span(tvb, 0, 8));
}

static bool check_scene(struct model *m, const struct g16_tvb *tvb, const struct g16_tvb_use *use)
{
	u64 offset = use->scene_record - tvb->scenes;
	u64 index = offset / G16_SCENE_SIZE;
	u64 word = SCENE_WORDS_GPU + 4 * index - TILER_WINDOW;
	u64 data = SCENE_DATA_GPU + SCENE_DATA_SIZE * index - TILER_WINDOW;

	if (index >= SCENES || offset % G16_SCENE_SIZE) {
		violation(m, "tvb-scene", "scene %#lx is no record of the array at %#lx",
			  use->scene_record, tvb->scenes);
		return false;
	}
	if (use->scene_word != word || use->scene_data != data)
		violation(m, "tvb-scene",
			  "scene %lu: the registers name word %#lx and data %#lx, expected %#lx and %#lx",
			  index, use->scene_word, use->scene_data, word, data);
	return true;
}

static void check_counter(struct g16_tvbs *tvbs, struct g16_tvb *tvb)
{
	u32 received = tvb->renders;
	struct g16_tvb_use *use;

	LIST_FOREACH(use, &tvbs->uses, link)
		received += use->vertex && !use->tvb && use->manager == tvb->manager;
	g16_check_tally(tvbs->x, &tvb->tally,
			FW_SPAN(tvb->counter, 4, FW_SHARED, "TVB render counter"), received,
			"tvb-counter");
}

static void check_control_words(struct g16_tvbs *tvbs, const struct g16_tvb *tvb)
{
	u64 words = tvb_control_words(tvbs, tvb);
	struct model *m = tvbs->m;

	if (m->dead)
		return;
	if (words != ((u64)tvb->blocks << 32 | tvb->blocks) && !tvb_has_requests(tvbs, tvb))
		violation(m, "tvb-control",
			  "TVB at %#lx: total %u and write index %u with no request open, expected %u",
			  tvb->manager, (u32)words, (u32)(words >> 32), tvb->blocks);
}

static void use_scene(struct model *m, const struct g16_tvb_use *use)
{
	u64 index = (use->scene_record - use->tvb->scenes) / G16_SCENE_SIZE;

	mem_fill(m, GPU_SPAN(use->context, SCENE_WORDS_GPU + 4 * index, 4, GPU_RW,
			     "TVB scene words"), RUBBISH);
	mem_fill(m, GPU_SPAN(use->context, SCENE_DATA_GPU + SCENE_DATA_SIZE * index,
			     SCENE_DATA_SIZE, GPU_RW, "TVB scene data"), RUBBISH);
	mem_fill(m, FW_SPAN(use->tvb->scene_words + 4 * index, 4, FW_CACHED, "TVB scene words"),
		 RUBBISH);
}

void g16_tvb_start(struct g16_tvb_use *use)
{
	struct g16_tvbs *tvbs = use->tvbs;
	struct g16_tvb *tvb;

	if (use->slot < TVB_FIRST_SLOT || use->slot > TVB_LAST_SLOT) {
		violation(tvbs->m, "tvb-slot", "render names TVB slot %u, expected %u to %u",
			  use->slot, TVB_FIRST_SLOT, TVB_LAST_SLOT);
		return;
	}

	tvb = &tvbs->slots[use->slot];
	if (use->vertex->tvb_init)
		bind(tvbs, tvb, use);
	if (tvb->manager != use->manager || !tvb_is_bound(tvbs, tvb)) {
		if (!tvbs->m->dead)
			violation(tvbs->m, "tvb-unbound",
				  "vertex work at %#lx started, but its TVB at %#lx is not set up in slot %u",
				  use->vertex->va, use->manager, use->slot);
		return;
	}
	if (!check_scene(tvbs->m, tvb, use))
		return;

	use->tvb = tvb;
	tvbs->latest = use->slot;
	tvb->context = use->context;
	tvb->renders++;
	tvb->claim.users++;
	check_counter(tvbs, tvb);
	check_control_words(tvbs, tvb);
	use_scene(tvbs->m, use);
	claim_verify(tvbs->x->claims, &tvb->claim, tvb->context, PAGES_SAMPLED);
}

/* The first or the last word of a page, which lie in different pages of the MMU. */
static struct span mark_span(const struct g16_tvb_use *use, u32 page, bool last)
{
	return GPU_SPAN(use->context,
			TILER_WINDOW + page * TVB_PAGE_SIZE + (last ? TVB_PAGE_SIZE - 8 : 0), 8,
			GPU_RW, "TVB block");
}

void tvb_take_pages(struct g16_tvb_use *use)
{
	struct g16_tvb *tvb = use->tvb;

	for (; use->wanted && tvb->free_count; use->wanted--, use->taken++) {
		u32 page = tvb->free_pages[--tvb->free_count];

		use->pages[use->held++] = page;
		mem_store(use->tvbs->m, mark_span(use, page, false), use->mark);
		mem_store(use->tvbs->m, mark_span(use, page, true), use->mark);
	}
}

static void check_marks(const struct g16_tvb_use *use)
{
	struct model *m = use->tvbs->m;

	for (u32 i = 0; i < 2 * use->held; i++) {
		struct span mark = mark_span(use, use->pages[i / 2], i % 2);
		u64 found = mem_load(m, mark);

		if (found != use->mark) {
			if (!m->dead)
				violation(m, "tvb-page-modified",
					  "TVB page at %#lx holds %#lx, but the tiler wrote %#lx",
					  mark.va, found, use->mark);
			return;
		}
	}
}

/* Leaves the page list and the cursors unlike anything that a host would write. */
static void shuffle(struct g16_tvbs *tvbs, struct g16_tvb *tvb)
{
	struct model *m = tvbs->m;
	u64 other = 1 + model_random(m) % (TVB_BLOCK_PAGES * tvb->blocks - 1);
	u32 first = mem_load(m, page_list_span(tvb, 0, 1));
	struct span cursors = slot_entry(tvbs, tvb);

	mem_store(m, page_list_span(tvb, 0, 1), mem_load(m, page_list_span(tvb, other, 1)));
	mem_store(m, page_list_span(tvb, other, 1), first);

	cursors.va += SLOT_ENTRY_CURSORS;
	cursors.size -= SLOT_ENTRY_CURSORS;
	mem_store(m, cursors, other << 32 | tvb->renders);
}

void tvb_wake_renders(struct g16_tvbs *tvbs, const struct g16_tvb *tvb)
{
	struct g16_tvb_use *use;

	if (tvbs->m->dead)
		return;
	LIST_FOREACH(use, &tvbs->uses, link)
		if (use->tvb == tvb && use->vertex)
			g16_wake(tvbs->x->g, use->vertex);
}

static void give_back(struct g16_tvb_use *use)
{
	while (use->held)
		use->tvb->free_pages[use->tvb->free_count++] = use->pages[--use->held];
}

void tvb_free_pages(struct g16_tvb_use *use)
{
	check_marks(use);
	shuffle(use->tvbs, use->tvb);
	give_back(use);
}

static void add_to(struct model *m, struct span word, u64 amount)
{
	mem_store(m, word, mem_load(m, word) + amount);
}

void tvb_count_overflows(struct g16_tvb_use *use, u64 overflows)
{
	struct model *m = use->tvbs->m;

	if (use->tvbs->options.quiet)
		return;
	add_to(m, scene_span(use->scene_record + G16_SCENE_OVERFLOWS, 4), overflows);
	add_to(m, control_span(use->tvb, CONTROL_OVERFLOWS, 4), overflows);
}

static void count_pages(struct g16_tvb_use *use)
{
	struct span most = control_span(use->tvb, CONTROL_STATS, 4);
	struct model *m = use->tvbs->m;

	if (use->tvbs->options.quiet)
		return;
	mem_store(m, scene_span(use->scene_record + SCENE_PASS_PAGES, 4), use->held);
	mem_store(m, scene_span(use->scene_record + SCENE_ALL_PAGES, 4), use->taken);
	if (use->taken > mem_load(m, most))
		mem_store(m, most, use->taken);
}

void g16_tvb_finish(struct g16_tvb_use *use)
{
	struct g16_tvbs *tvbs = use->tvbs;

	if (!use->tvb)
		return;
	guards_check(tvbs->m, &use->tvb->guards);
	count_pages(use);
	tvb_free_pages(use);
	tvb_wake_renders(tvbs, use->tvb);
}

void g16_tvb_abort(struct g16_tvb_use *use)
{
	g16_tvb_stop_tiling(use);
	if (use->held) {
		give_back(use);
		tvb_wake_renders(use->tvbs, use->tvb);
	}
}

u64 g16_tvb_blocks(const struct g16_tvb_use *use)
{
	return use->tvb ? use->tvb->blocks : 0;
}

void g16_tvb_get(struct g16_tvbs *tvbs, struct g16_tvb_use *use)
{
	struct g16_tvb_use *other;

	LIST_FOREACH(other, &tvbs->uses, link)
		if (other->scene_record == use->scene_record)
			violation(tvbs->m, "tvb-scene-busy",
				  "vertex work at %#lx names scene %#lx, which an unretired render holds",
				  use->vertex->va, use->scene_record);
	use->tvbs = tvbs;
	use->mark = ++tvbs->marks;
	LIST_INSERT_HEAD(&tvbs->uses, use, link);
}

void g16_tvb_put(struct g16_tvb_use *use)
{
	g16_tvb_abort(use);
	if (use->tvb)
		use->tvb->claim.users--;
	LIST_REMOVE(use, link);
	free(use->pages);
}

void g16_tvbs_audit(struct g16_tvbs *tvbs)
{
	for (struct g16_tvb *tvb = tvbs->slots; tvb <= &tvbs->slots[TVB_LAST_SLOT]; tvb++) {
		/* The host zeroes the firmware's cursors when it gives up a TVB. */
		if (tvb->manager &&
		    mem_load(tvbs->m, within(slot_entry(tvbs, tvb), SLOT_ENTRY_CURSORS, 8)))
			check_counter(tvbs, tvb);
		if (!tvb->claim.users)
			continue;
		guards_check(tvbs->m, &tvb->guards);
		claim_verify(tvbs->x->claims, &tvb->claim, tvb->context, SIZE_MAX);
	}
}

struct g16_tvbs *g16_tvbs_create(struct g16_executor *x)
{
	static const struct counter counters[] = {
		{ "tvb_inits", offsetof(struct tvb_counters, inits) },
		{ "tvb_requests", offsetof(struct tvb_counters, requests) },
		{ "tvb_growths", offsetof(struct tvb_counters, growths) },
		{ "tvb_refusals", offsetof(struct tvb_counters, refusals) },
		{ "tvb_blocks_granted", offsetof(struct tvb_counters, blocks_granted) },
		{ "tvb_limit_events", offsetof(struct tvb_counters, limit_events) },
		{ "partial_renders", offsetof(struct tvb_counters, partial_renders) },
		{}
	};
	struct g16_tvbs *tvbs = model_alloc(sizeof(*tvbs));

	tvbs->x = x;
	tvbs->m = x->m;
	model_add_counters(x->m, counters, &tvbs->counters);
	tvb_requests_init(tvbs);
	return tvbs;
}

void g16_tvbs_destroy(struct g16_tvbs *tvbs)
{
	for (size_t i = 0; i < ARRAY_SIZE(tvbs->slots); i++)
		forget(tvbs, &tvbs->slots[i]);
	tvb_requests_free(tvbs);
	free(tvbs);
}
