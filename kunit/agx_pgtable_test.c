// SPDX-License-Identifier: GPL-2.0-only

/*
 * The page tables, against an array with one expected entry for each page.
 *
 * Every table has a twin that stands for memory: it starts as garbage, and only cleaning copies
 * lines into it. The walk here reads the twins, as the hardware would, and spells the format out
 * rather than using the driver's constants.
 */

#include <kunit/test.h>
#include <kunit/test-bug.h>
#include <linux/prandom.h>
#include <linux/sizes.h>

#include "mmu/agx_overlay.c"
#include "mmu/agx_pgtable.c"

#define MAX_TABLES	24
#define ROUNDS		300
#define PA_MASK		0x3ffffffc000ULL
#define FIRMWARE_VA	0xfffffc2000000000ULL

/* The pages that a test may touch: what four leaf tables cover. */
#define WINDOW_PAGES	8192U
#define WINDOW_SIZE	((u64)WINDOW_PAGES * SZ_16K)
/* A window that lies under two root entries. */
#define STRADDLING_VA	(0x1000000000ULL - WINDOW_SIZE / 2)

struct table {
	u64 *cpu;
	u64 *memory;
	bool live;
};

struct fixture {
	struct kunit *test;
	struct agx_table_source source;
	struct agx_pgtable pt;
	struct table tables[MAX_TABLES];
	unsigned int live;
	/* Allocations until one fails; negative for never. */
	int fail_after;
	/* Runs inside the next allocation, as another task might. */
	void (*intrude)(struct fixture *f);
	/* Where the walk starts once the tree has been grafted. */
	u64 *foreign;
	/* Or if it goes through an overlay. */
	u64 *overlay_root;

	struct rnd_state rnd;
	u64 base;
	u64 *expected;
	u32 *frames;
};

static struct table *find_table(struct fixture *f, const void *cpu)
{
	for (struct table *t = f->tables; t < f->tables + MAX_TABLES; t++) {
		if (t->live && (unsigned long)(cpu - (void *)t->cpu) < SZ_16K)
			return t;
	}

	KUNIT_FAIL_AND_ABORT(f->test, "address is in no live table");
	return NULL;
}

void agx_cache_clean(const void *cpu, size_t size)
{
	struct fixture *f = kunit_get_current_test()->priv;
	struct table *t = find_table(f, cpu);
	size_t offset = cpu - (void *)t->cpu;
	size_t start = round_down(offset, 64), end = round_up(offset + size, 64);

	KUNIT_ASSERT_LE(f->test, end, SZ_16K);
	memcpy((void *)t->memory + start, (void *)t->cpu + start, end - start);
}

static void *alloc_zeroed(struct kunit *test, size_t size)
{
	void *p = kunit_kzalloc(test, size, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, p);

	return p;
}

static u64 *source_alloc(struct agx_table_source *source)
{
	struct fixture *f = container_of(source, struct fixture, source);
	void (*intrude)(struct fixture *f) = f->intrude;
	struct table *t = f->tables;

	f->intrude = NULL;
	if (intrude)
		intrude(f);
	if (f->fail_after-- == 0)
		return NULL;

	KUNIT_ASSERT_LT(f->test, f->live, MAX_TABLES);
	while (t->live)
		t++;
	if (!t->cpu) {
		/* kmalloc() aligns a power of two to its size, whatever the page size. */
		t->cpu = alloc_zeroed(f->test, SZ_16K);
		t->memory = alloc_zeroed(f->test, SZ_16K);
		if (__pa(t->cpu) & ~PA_MASK)
			kunit_skip(f->test, "memory lies beyond 42 bits");
	}
	memset(t->cpu, 0, SZ_16K);
	memset(t->memory, 0xa5, SZ_16K);
	t->live = true;
	f->live++;

	return t->cpu;
}

static void source_free(struct agx_table_source *source, u64 *table)
{
	struct fixture *f = container_of(source, struct fixture, source);
	struct table *t = find_table(f, table);

	KUNIT_ASSERT_PTR_EQ(f->test, table, t->cpu);
	t->live = false;
	f->live--;
}

static const u64 *follow(struct fixture *f, const u64 *table, unsigned int index)
{
	if (!table || !table[index])
		return NULL;

	KUNIT_ASSERT_EQ(f->test, table[index] & ~PA_MASK, 3);

	return find_table(f, __va(table[index] & PA_MASK))->memory;
}

static const u64 *walk_to_leaf(struct fixture *f, u64 va)
{
	const u64 *root = find_table(f, f->overlay_root ?: f->pt.root)->memory;
	const u64 *middle = f->foreign ? find_table(f, f->foreign)->memory :
					 follow(f, root, (va >> 36) & 63);

	return follow(f, middle, (va >> 25) & 2047);
}

static u64 page_va(const struct fixture *f, unsigned int page)
{
	return f->base + (u64)page * SZ_16K;
}

static void verify(struct fixture *f)
{
	const u64 *leaf = NULL;

	for (unsigned int page = 0; page < WINDOW_PAGES; page++) {
		u64 entry;

		if (page % 2048 == 0)
			leaf = walk_to_leaf(f, page_va(f, page));
		entry = leaf ? leaf[page % 2048] : 0;
		if (entry != f->expected[page])
			KUNIT_FAIL_AND_ABORT(f->test, "%#llx has entry %#llx, not %#llx",
					     page_va(f, page), entry, f->expected[page]);
	}
}

/* Nothing is left in the caches, in the window or outside it. */
static void verify_clean(struct fixture *f)
{
	for (struct table *t = f->tables; t < f->tables + MAX_TABLES; t++) {
		if (t->live)
			KUNIT_ASSERT_EQ(f->test, memcmp(t->cpu, t->memory, SZ_16K), 0);
	}
}

static int start(struct fixture *f, u64 base)
{
	f->base = base;
	memset(f->expected, 0, WINDOW_PAGES * sizeof(*f->expected));

	return agx_pgtable_init(&f->pt, &f->source);
}

static void finish(struct fixture *f)
{
	verify(f);
	agx_pgtable_fini(&f->pt);
	KUNIT_ASSERT_EQ(f->test, f->live, f->foreign ? 1 : 0);
}

static int prepare(struct fixture *f, unsigned int page, unsigned int count)
{
	return agx_pgtable_prepare(&f->pt, page_va(f, page), (u64)count * SZ_16K);
}

static u32 below(struct fixture *f, u32 limit)
{
	return prandom_u32_state(&f->rnd) % limit;
}

/* Anywhere in 42 bits, with room for a whole window above it. */
static u32 random_frame(struct fixture *f)
{
	return below(f, SZ_256M - 2 * WINDOW_PAGES);
}

static const struct {
	u64 prot;
	u64 raw;
} classes[] = {
	{ AGX_PROT_FW_CACHED, 0x00c0000000000443 },
	{ AGX_PROT_FW_SHARED, 0x00c000000000044b },
	{ AGX_PROT_FW_SHARED_RO, 0x008000000000044b },
	{ AGX_PROT_FW_MMIO, 0x00c0000000000447 },
	{ AGX_PROT_FW_MMIO_RO, 0x0080000000000447 },
	{ AGX_PROT_GPU_RW, 0x00c0000000000c8b },
	{ AGX_PROT_GPU_RO, 0x0080000000000c8b },
	{ AGX_PROT_GPU_WO, 0x00a0000000000c8b },
};

enum change { CONTIGUOUS, REPEATED, SCATTERED, UNMAP, CHANGE_KINDS };

static void change(struct fixture *f, enum change kind, unsigned int page, unsigned int count)
{
	unsigned int class = below(f, ARRAY_SIZE(classes));
	u64 va = page_va(f, page), size = (u64)count * SZ_16K;
	u64 prot = classes[class].prot, raw = classes[class].raw;
	u32 frame = random_frame(f);
	u64 pa = (u64)frame * SZ_16K;

	for (unsigned int i = 0; i < count; i++) {
		f->frames[i] = frame;
		f->expected[page + i] = kind == UNMAP ? 0 : (u64)frame * SZ_16K | raw;
		if (kind == SCATTERED && !below(f, 3))
			frame = random_frame(f);
		else if (kind != REPEATED)
			frame++;
	}

	if (kind == UNMAP) {
		agx_pgtable_unmap(&f->pt, va, size);
		return;
	}

	KUNIT_ASSERT_EQ(f->test, prepare(f, page, count), 0);
	if (kind == CONTIGUOUS)
		agx_pgtable_map(&f->pt, va, pa, size, prot);
	else if (kind == REPEATED)
		agx_pgtable_map_repeat(&f->pt, va, pa, size, prot);
	else
		agx_pgtable_map_frames(&f->pt, va, f->frames, size, prot);
}

/* Half of the changes start just below the end of a leaf table, and most are small. */
static void change_at_random(struct fixture *f, unsigned int rounds)
{
	while (rounds--) {
		unsigned int page = below(f, WINDOW_PAGES);
		unsigned int most;

		if (below(f, 2))
			page |= 2040;
		most = min(WINDOW_PAGES - page, below(f, 8) ? 20 : WINDOW_PAGES);

		change(f, below(f, CHANGE_KINDS), page, 1 + below(f, most));
		verify(f);
	}
}

static const struct window {
	const char *name;
	u64 base;
} windows[] = {
	{ "lowest", 0 },
	{ "across two root entries", STRADDLING_VA },
	{ "highest", 0x40000000000ULL - WINDOW_SIZE },
	{ "firmware", FIRMWARE_VA + 0xc0000000 },
};

KUNIT_ARRAY_PARAM_DESC(window, windows, name);

static void matches_the_reference(struct kunit *test)
{
	const struct window *window = test->param_value;
	struct fixture *f = test->priv;

	prandom_seed_state(&f->rnd, window - windows);
	KUNIT_ASSERT_EQ(test, start(f, window->base), 0);
	change_at_random(f, ROUNDS);
	verify_clean(f);
	finish(f);
}

static void makes_only_the_tables_needed(struct kunit *test)
{
	struct fixture *f = test->priv;

	KUNIT_ASSERT_EQ(test, start(f, 0), 0);
	agx_pgtable_unmap(&f->pt, 0, 0x40000000000ULL);
	KUNIT_EXPECT_EQ(test, f->live, 1);

	change(f, CONTIGUOUS, 0, 2048);
	KUNIT_EXPECT_EQ(test, f->live, 3);
	change(f, CONTIGUOUS, 2047, 2);
	KUNIT_EXPECT_EQ(test, f->live, 4);

	/* They stay, so that what was prepared once can always be mapped. */
	change(f, UNMAP, 0, WINDOW_PAGES);
	KUNIT_EXPECT_EQ(test, f->live, 4);
	finish(f);
}

static void survives_each_failed_allocation(struct kunit *test)
{
	struct fixture *f = test->priv;
	int failures;

	f->fail_after = 0;
	KUNIT_EXPECT_EQ(test, start(f, STRADDLING_VA), -ENOMEM);

	for (failures = 0; ; failures++) {
		int err;

		KUNIT_ASSERT_EQ(test, start(f, STRADDLING_VA), 0);
		change(f, SCATTERED, 100, 100);

		f->fail_after = failures;
		err = prepare(f, 0, WINDOW_PAGES);
		if (!err)
			break;
		KUNIT_ASSERT_EQ(test, err, -ENOMEM);
		verify(f);
		verify_clean(f);

		change(f, CONTIGUOUS, 0, WINDOW_PAGES);
		finish(f);
	}

	/* Three more leaves and one more middle table. */
	KUNIT_EXPECT_EQ(test, failures, 4);
	finish(f);
}

static void map_second_page(struct fixture *f)
{
	change(f, CONTIGUOUS, 1, 1);
}

static void loser_of_a_race_uses_the_winners_table(struct kunit *test)
{
	struct fixture *f = test->priv;

	KUNIT_ASSERT_EQ(test, start(f, 0), 0);
	f->intrude = map_second_page;
	change(f, CONTIGUOUS, 0, 1);

	KUNIT_EXPECT_NE(test, f->expected[1], 0);
	KUNIT_EXPECT_EQ(test, f->live, 3);
	finish(f);
}

static void graft_after(struct fixture *f, unsigned int rounds)
{
	u64 *middle = source_alloc(&f->source);

	agx_cache_clean(middle, SZ_16K);
	KUNIT_ASSERT_EQ(f->test, start(f, FIRMWARE_VA), 0);
	change_at_random(f, rounds);

	middle[2047] = 3;
	KUNIT_ASSERT_EQ(f->test, agx_pgtable_graft(&f->pt, FIRMWARE_VA, middle), -EBUSY);
	verify(f);
	middle[2047] = 0;

	/* It runs when the firmware has started, so it must not need memory. */
	f->fail_after = 0;
	KUNIT_ASSERT_EQ(f->test, agx_pgtable_graft(&f->pt, FIRMWARE_VA, middle), 0);
	KUNIT_ASSERT_EQ(f->test, f->fail_after, 0);
	f->fail_after = -1;
	f->foreign = middle;
	verify(f);

	change_at_random(f, 50);
	finish(f);
}

static void graft_keeps_earlier_mappings(struct kunit *test)
{
	graft_after(test->priv, 5);
}

static void graft_takes_an_empty_tree(struct kunit *test)
{
	graft_after(test->priv, 0);
}

/* The front tree has one page, in the third leaf table, which is the first of its root entry. */
#define FRONT_PAGE	(WINDOW_PAGES / 2 + 7)

static const struct sharing {
	const char *name;
	unsigned int depth;
	/* The pages in which the tree behind is hidden. */
	unsigned int hole_start;
	unsigned int hole_end;
} sharings[] = {
	{ "the root", 1, WINDOW_PAGES / 2, WINDOW_PAGES },
	{ "a middle table", 2, WINDOW_PAGES / 2, WINDOW_PAGES / 2 + 2048 },
	{ "a leaf table", 3, FRONT_PAGE, FRONT_PAGE + 1 },
};

KUNIT_ARRAY_PARAM_DESC(sharing, sharings, name);

static void verify_overlay(struct fixture *f, const struct sharing *sharing, u64 front_entry)
{
	memset(&f->expected[sharing->hole_start], 0,
	       (sharing->hole_end - sharing->hole_start) * sizeof(*f->expected));
	f->expected[FRONT_PAGE] = front_entry;
	verify(f);
}

static void overlay_follows_the_tree_behind(struct kunit *test)
{
	const struct sharing *sharing = test->param_value;
	struct fixture *f = test->priv;
	struct agx_overlay overlay;
	struct agx_pgtable front;
	u64 va, entry;

	KUNIT_ASSERT_EQ(test, start(f, STRADDLING_VA), 0);
	va = page_va(f, FRONT_PAGE);
	KUNIT_ASSERT_EQ(test, agx_pgtable_init(&front, &f->source), 0);
	KUNIT_ASSERT_EQ(test, agx_pgtable_prepare(&front, va, SZ_16K), 0);
	agx_pgtable_map(&front, va, SZ_1G, SZ_16K, AGX_PROT_GPU_RW);
	entry = agx_pgtable_entry(&front, va);

	f->fail_after = sharing->depth - 1;
	KUNIT_ASSERT_EQ(test, agx_overlay_init(&overlay, &front, va, sharing->depth), -ENOMEM);
	KUNIT_ASSERT_EQ(test, agx_overlay_init(&overlay, &front, va, sharing->depth), 0);
	f->overlay_root = overlay.tables[0];
	agx_overlay_update(&overlay, &f->pt, 0, BIT_ULL(AGX_VA_BITS));

	for (unsigned int round = 0; round < 50; round++) {
		unsigned int page = below(f, WINDOW_PAGES - 3000), count = 1 + below(f, 3000);

		change(f, below(f, CHANGE_KINDS), page, count);
		agx_overlay_update(&overlay, &f->pt, page_va(f, page), (u64)count * SZ_16K);
		verify_overlay(f, sharing, entry);
	}

	agx_overlay_update(&overlay, NULL, 0, BIT_ULL(AGX_VA_BITS));
	memset(f->expected, 0, WINDOW_PAGES * sizeof(*f->expected));
	verify_overlay(f, sharing, entry);

	agx_overlay_fini(&overlay);
	agx_pgtable_fini(&front);
	agx_pgtable_fini(&f->pt);
	KUNIT_EXPECT_EQ(test, f->live, 0);
}

static int agx_pgtable_test_init(struct kunit *test)
{
	struct fixture *f = alloc_zeroed(test, sizeof(*f));

	f->test = test;
	f->source = (struct agx_table_source) { .alloc = source_alloc, .free = source_free };
	f->fail_after = -1;
	f->expected = alloc_zeroed(test, WINDOW_PAGES * sizeof(*f->expected));
	f->frames = alloc_zeroed(test, WINDOW_PAGES * sizeof(*f->frames));
	prandom_seed_state(&f->rnd, 1);
	test->priv = f;

	return 0;
}

static struct kunit_case agx_pgtable_cases[] = {
	KUNIT_CASE_PARAM(matches_the_reference, window_gen_params),
	KUNIT_CASE(makes_only_the_tables_needed),
	KUNIT_CASE(survives_each_failed_allocation),
	KUNIT_CASE(loser_of_a_race_uses_the_winners_table),
	KUNIT_CASE(graft_keeps_earlier_mappings),
	KUNIT_CASE(graft_takes_an_empty_tree),
	KUNIT_CASE_PARAM(overlay_follows_the_tree_behind, sharing_gen_params),
	{}
};

static struct kunit_suite agx_pgtable_suite = {
	.name = "agx_pgtable",
	.init = agx_pgtable_test_init,
	.test_cases = agx_pgtable_cases,
};

kunit_test_suite(agx_pgtable_suite);
