// SPDX-License-Identifier: GPL-2.0-only
/*
 * No message announces or withdraws a pool. The firmware takes one up from the
 * first work that names it, and knows a new one by its count of finished works
 * being zero again.
 */
#include <stdlib.h>

#include "pool.h"

/* The hardware slots that are known to work. The opening pool has slot 0. */
#define FIRST_SLOT		2
#define LAST_SLOT		59

#define DESCRIPTOR_SIZE		0x100
#define DESC_ID			0x00
#define DESC_SLOT		0x08
#define DESC_DIRECTORY		0x14
#define DESC_CAPACITY		0x1c
#define DESC_READ_INDEX		0x20
#define DESC_WRITE_INDEX	0x24
#define DESC_PAGES		0x2c
#define DESC_TABLE		0x30
#define DESC_TABLE_WORDS	0x48
#define DESC_USE_COUNT		0x4c
#define DESC_FINISHED		0x54

#define POOL_PAGE_SIZE		0x1000
#define BLOCK_PAGES		512
#define BLOCK_SIZE		(BLOCK_PAGES * POOL_PAGE_SIZE)
#define BLOCK_STRIDE		0x208000ull
#define MAX_CAPACITY		0x80000

#define TABLE_SIZE		0x10000
#define TABLE_ROW_SIZE		0x40
#define TABLE_ROW_FLAG		BIT(61)

/* A work costs the same whatever the pool's size: the audit covers the rest. */
#define REORDERED_ENTRIES	61
#define PAGES_SAMPLED		8

/**
 * struct g16_pool - the pool in one hardware slot
 * @x: the executor
 * @va: its descriptor, or 0 if the slot has no pool
 * @for_compute: its kind
 * @context: the context of its latest work
 * @usc_base: the shader base of its VM
 * @works: works fetched on it, modulo 2^32
 * @tally: how the use count compares with that
 * @first_block: GPU address of its first block
 * @descriptor: the descriptor as the firmware left it
 * @head: the start of the directory as the hardware left it
 * @claim: its pages, and its unretired works
 */
struct g16_pool {
	struct g16_executor *x;
	u64 va;
	bool for_compute;
	unsigned int context;
	u64 usc_base;
	u32 works;
	struct g16_tally tally;
	u64 first_block;
	u8 descriptor[DESCRIPTOR_SIZE];
	u8 head[8 * REORDERED_ENTRIES];
	struct claim claim;
};

struct g16_pools {
	struct g16_executor *x;
	u64 built;
	struct g16_pool slots[LAST_SLOT + 1];
};

static u64 pool_field(const struct g16_pool *pool, unsigned int offset, unsigned int size)
{
	return get_le(pool->descriptor + offset, size);
}

static struct span descriptor_span(u64 va)
{
	return FW_SPAN(va, DESCRIPTOR_SIZE, FW_CACHED, "pool descriptor");
}

static struct span directory_span(const struct g16_pool *pool, u64 first, u64 entries)
{
	return GPU_SPAN(pool->context, pool_field(pool, DESC_DIRECTORY, 8) + 8 * first, 8 * entries,
			GPU_RW, "pool directory");
}

/* Checks that the directory is as a host builds it, from entry @first on. */
static bool check_directory(const struct g16_pool *pool, u64 first, const char *rule)
{
	u64 capacity = pool_field(pool, DESC_CAPACITY, 4);
	u64 pages = pool_field(pool, DESC_PAGES, 4);
	struct model *m = pool->x->m;
	u8 *entries = model_alloc(8 * capacity);
	bool right = mem_read(m, directory_span(pool, 0, capacity), entries);

	for (u64 n = first; right && n < capacity; n++) {
		u64 page = pool->first_block + n / BLOCK_PAGES * BLOCK_STRIDE +
			   n % BLOCK_PAGES * POOL_PAGE_SIZE;
		u64 expected = n < pages ? page : 0;
		u64 found = get_le(entries + 8 * n, 8);

		right = found == expected;
		if (!right)
			violation(m, rule,
				  "pool at %#lx: directory entry %lu is %#lx, expected %#lx",
				  pool->va, n, found, expected);
	}
	free(entries);
	return right;
}

static bool check_table(struct g16_pool *pool, u64 blocks)
{
	u64 table = pool_field(pool, DESC_TABLE, 8);
	struct span span = GPU_SPAN(pool->context, table, TABLE_SIZE, GPU_RW, "pool block table");
	struct layout l;

	if (!claim_add(pool->x->claims, &pool->claim, span))
		return false;

	span.size = TABLE_ROW_SIZE;
	for (u64 b = 0; b < blocks; b++, span.va += TABLE_ROW_SIZE) {
		const struct field row[] = {
			{ 0, 8, "block", TABLE_ROW_FLAG | (pool->first_block + b * BLOCK_STRIDE) },
		};

		layout_begin(&l, pool->x->m, "pool-table", span, NULL);
		layout_fields(&l, 0, row, ARRAY_SIZE(row));
		if (!layout_end(&l))
			return false;
	}

	span.size = table + TABLE_SIZE - span.va;
	if (mem_find_nonzero(pool->x->m, span) != span.size)
		violation(pool->x->m, "pool-table",
			  "pool at %#lx: its table is not zero after the rows of its %lu blocks",
			  pool->va, blocks);
	return true;
}

static bool check_descriptor(const struct g16_pool *pool)
{
	u64 capacity = pool_field(pool, DESC_CAPACITY, 4);
	u64 pages = pool_field(pool, DESC_PAGES, 4);
	bool has_table = !pool->for_compute;
	const struct field fields[] = {
		{ DESC_ID, 8, "id", pool_field(pool, DESC_SLOT, 4) },
		{ DESC_SLOT, 4, "slot", pool_field(pool, DESC_SLOT, 4) },
		{ DESC_DIRECTORY, 8, "directory", pool_field(pool, DESC_DIRECTORY, 8) },
		{ DESC_CAPACITY, 4, "capacity", capacity },
		{ DESC_WRITE_INDEX, 4, "write_index", pages },
		{ DESC_PAGES, 4, "pages", pages },
		{ DESC_TABLE, 8, "block_table", has_table ? pool_field(pool, DESC_TABLE, 8) : 0 },
		{ DESC_TABLE_WORDS, 4, "table_words", has_table ? pages / BLOCK_PAGES * 8 : 0 },
		{ DESC_USE_COUNT, 8, "use_count", pool_field(pool, DESC_USE_COUNT, 8) },
	};
	struct model *m = pool->x->m;
	struct layout l;

	if (pool->va % DESCRIPTOR_SIZE || !pages || pages % BLOCK_PAGES || pages >= capacity ||
	    capacity > MAX_CAPACITY) {
		violation(m, "pool-descriptor",
			  "pool at %#lx has %lu pages and capacity %lu, expected 256-byte alignment, whole blocks of %u pages, and a larger capacity up to %u",
			  pool->va, pages, capacity, BLOCK_PAGES, MAX_CAPACITY);
		return false;
	}
	layout_begin(&l, m, "pool-descriptor", descriptor_span(pool->va), pool->descriptor);
	layout_fields(&l, 0, fields, ARRAY_SIZE(fields));
	return layout_end(&l);
}

static bool adopt(struct g16_pool *pool)
{
	u64 blocks = pool_field(pool, DESC_PAGES, 4) / BLOCK_PAGES;
	struct span directory = directory_span(pool, 0, pool_field(pool, DESC_CAPACITY, 4));
	struct claims *claims = pool->x->claims;

	if (!check_descriptor(pool) || !claim_add(claims, &pool->claim, directory))
		return false;

	mem_read(pool->x->m, directory_span(pool, 0, REORDERED_ENTRIES), pool->head);
	pool->first_block = get_le(pool->head, 8) & -GPU_PAGE_SIZE;
	if (!check_directory(pool, 0, "pool-directory"))
		return false;

	for (u64 b = 0; b < blocks; b++)
		if (!claim_add(claims, &pool->claim,
			       GPU_SPAN(pool->context, pool->first_block + b * BLOCK_STRIDE,
					BLOCK_SIZE, GPU_RW, "pool block")))
			return false;
	return pool->for_compute || check_table(pool, blocks);
}

static void check_unchanged(struct g16_pool *pool, struct span span, u8 *expected)
{
	u8 found[MAX(sizeof(pool->descriptor), sizeof(pool->head))];
	size_t at = 0;

	if (!mem_read(pool->x->m, span, found) || !memcmp(found, expected, span.size))
		return;
	while (found[at] == expected[at])
		at++;
	fatal(pool->x->m, "pool-modified",
	      "%s at %#lx: the host changed byte +%#zx from %#x to %#x without building a new pool",
	      span.name, span.va, at, expected[at], found[at]);
}

static void verify(struct g16_pool *pool, size_t pages)
{
	check_unchanged(pool, descriptor_span(pool->va), pool->descriptor);
	claim_verify(pool->x->claims, &pool->claim, pool->context, pages);
	check_unchanged(pool, directory_span(pool, 0, REORDERED_ENTRIES), pool->head);
}

static struct span use_count_span(const struct g16_pool *pool)
{
	return FW_SPAN(pool_field(pool, DESC_USE_COUNT, 8), 4, FW_SHARED, "pool use count");
}

static void check_use_count(struct g16_pool *pool)
{
	g16_check_tally(pool->x, &pool->tally, use_count_span(pool), pool->works, "pool-use-count");
}

/* The host may have given up an idle pool. If so it has rewritten or zeroed one of the two. */
static bool is_as_left(const struct g16_pool *pool)
{
	u8 descriptor[DESCRIPTOR_SIZE];

	return pool->va && mem_read(pool->x->m, descriptor_span(pool->va), descriptor) &&
	       !memcmp(descriptor, pool->descriptor, sizeof(descriptor)) &&
	       mem_load(pool->x->m, use_count_span(pool)) >= pool->works;
}

/* Upstream Mesa is known by its shader heap, which it fills from the top. */
static bool is_upstream(struct model *m, unsigned int context)
{
	const u64 leaf_table_span = GPU_PAGE_SIZE * (GPU_PAGE_SIZE / 8);
	u64 va = UPSTREAM_USC_BASE + WINDOW_SIZE;
	struct mapping mapping;

	while (va > UPSTREAM_USC_BASE) {
		va -= GPU_PAGE_SIZE;
		if (mem_translate(m, context, va, &mapping))
			return true;
		if (mapping.level < 3)
			va &= -leaf_table_span;
	}
	return false;
}

static bool replace(struct g16_pools *pools, struct g16_pool *pool, const struct g16_work *work,
		    u64 va, const u8 *descriptor)
{
	claim_drop(pools->x->claims, &pool->claim);
	*pool = (struct g16_pool){
		.x = pools->x,
		.va = va,
		.for_compute = work->engine == G16_COMPUTE,
		.context = work->context,
		.usc_base = USC_BASE,
	};
	memcpy(pool->descriptor, descriptor, DESCRIPTOR_SIZE);
	if (!adopt(pool)) {
		pool->va = 0;
		return false;
	}
	pools->built++;
	return true;
}

struct g16_pool *g16_pool_get(struct g16_pools *pools, const struct g16_work *work, u64 va)
{
	struct model *m = pools->x->m;
	u8 descriptor[DESCRIPTOR_SIZE];
	struct g16_pool *pool;
	u32 slot;

	if (!mem_read(m, descriptor_span(va), descriptor))
		return NULL;
	slot = get_le(descriptor + DESC_SLOT, 4);
	if (slot < FIRST_SLOT || slot > LAST_SLOT) {
		violation(m, "pool-slot", "pool at %#lx has hardware slot %u, expected %u to %u",
			  va, slot, FIRST_SLOT, LAST_SLOT);
		return NULL;
	}

	pool = &pools->slots[slot];
	if (!pool->claim.users && !get_le(descriptor + DESC_FINISHED, 8)) {
		if (!replace(pools, pool, work, va, descriptor))
			return NULL;
	} else if (pool->va != va) {
		violation(m, "pool-slot", "pool at %#lx names hardware slot %u, which %s %#lx", va,
			  slot, pool->claim.users ? "has unfinished work of the pool at" :
			  "it can only take when built anew; the last there was", pool->va);
		return NULL;
	} else if (pool->for_compute != (work->engine == G16_COMPUTE)) {
		violation(m, "pool-slot", "pool at %#lx serves both render and compute works", va);
		return NULL;
	}

	pool->context = work->context;
	pool->works++;
	pool->claim.users++;
	verify(pool, PAGES_SAMPLED);
	check_use_count(pool);
	if (m->upstream_layout && pool->usc_base == USC_BASE && is_upstream(m, work->context))
		pool->usc_base = UPSTREAM_USC_BASE;
	return pool;
}

static void advance(struct g16_pool *pool, unsigned int offset, unsigned int size, u64 modulus)
{
	put_le(pool->descriptor + offset, size, (pool_field(pool, offset, size) + 1) % modulus);
	mem_store(pool->x->m, FW_SPAN(pool->va + offset, size, FW_CACHED, "pool descriptor"),
		  pool_field(pool, offset, size));
}

/* Pages come back in another order than they were taken, so a stale directory shows. */
void g16_pool_work_done(struct g16_pool *pool, const struct g16_work *work)
{
	u64 first;

	if (!pool)
		return;
	pool->context = work->context;
	verify(pool, PAGES_SAMPLED);

	first = get_le(pool->head, 8);
	memmove(pool->head, pool->head + 8, sizeof(pool->head) - 8);
	put_le(pool->head + sizeof(pool->head) - 8, 8, first);
	mem_write(pool->x->m, directory_span(pool, 0, REORDERED_ENTRIES), pool->head);

	advance(pool, DESC_READ_INDEX, 4, pool_field(pool, DESC_CAPACITY, 4));
	advance(pool, DESC_WRITE_INDEX, 4, pool_field(pool, DESC_CAPACITY, 4));
	advance(pool, DESC_FINISHED, 8, UINT64_MAX);
}

void g16_pool_put(struct g16_pool *pool)
{
	if (pool)
		pool->claim.users--;
}

u64 g16_pool_usc_base(const struct g16_pool *pool)
{
	return pool ? pool->usc_base : USC_BASE;
}

void g16_pools_audit(struct g16_pools *pools)
{
	for (struct g16_pool *pool = pools->slots; pool <= &pools->slots[LAST_SLOT]; pool++) {
		if (is_as_left(pool))
			check_use_count(pool);
		if (!pool->claim.users)
			continue;
		verify(pool, SIZE_MAX);
		check_directory(pool, REORDERED_ENTRIES, "pool-modified");
	}
}

struct g16_pools *g16_pools_create(struct g16_executor *x)
{
	static const struct counter counters[] = {
		{ "pools", offsetof(struct g16_pools, built) },
		{}
	};
	struct g16_pools *pools = model_alloc(sizeof(*pools));

	pools->x = x;
	model_add_counters(x->m, counters, pools);
	return pools;
}

void g16_pools_destroy(struct g16_pools *pools)
{
	for (size_t i = 0; i < ARRAY_SIZE(pools->slots); i++)
		claim_drop(pools->x->claims, &pools->slots[i].claim);
	free(pools);
}
