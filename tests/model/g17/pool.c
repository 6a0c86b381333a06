// SPDX-License-Identifier: GPL-2.0-only
/* A render lane's TVB pool, with its scheduler and scene records. */
#include "g17.h"

#define W			TILER_WINDOW
#define TVB_PAGE_SIZE		0x8000
#define BLOCK_SIZE		(G17_BLOCK_PAGES * TVB_PAGE_SIZE)
#define FIRST_BLOCKS		8
#define FIRST_PAGES_SIZE	(4 * G17_BLOCK_PAGES * FIRST_BLOCKS)
#define BLOCK_LIST_SIZE		0x8000
#define EMPTY_SIZE		0x100
#define UNK_84_SIZE		0x8000
#define SCENE_IN_USE		0x4c
#define SAMPLED_PAGES		16

static struct span manager_span(const struct g17_pool_info *p)
{
	return FW_SPAN(p->manager, G17_MANAGER_SIZE, FW_CACHED, "TVB manager");
}

static struct span page_list_span(const struct g17_pool_info *p)
{
	return FW_SPAN(p->page_list, G17_PAGE_LIST_SIZE, FW_CACHED, "TVB page list");
}

static struct span block_list_span(const struct g17_pool_info *p)
{
	return FW_SPAN(p->block_list, BLOCK_LIST_SIZE, FW_CACHED, "TVB block list");
}

static struct span counts_span(const struct g17_pool_info *p)
{
	return FW_SPAN(p->counts, GPU_PAGE_SIZE, FW_SHARED, "TVB counts page");
}

static struct span sched_span(const struct g17_pool_info *p, u64 r)
{
	return FW_SPAN(p->scheds + G17_SCHED_SIZE * r, G17_SCHED_SIZE, FW_CACHED,
		       "scheduler record");
}

static struct span counter_span(const struct g17_pool_info *p, u64 r)
{
	return FW_SPAN(p->counters + 4 * r, 4, FW_SHARED, "scheduler counter");
}

static struct span scene_span(const struct g17_pool_info *p, u64 s)
{
	return FW_SPAN(p->scenes + G17_SCENE_SIZE * s, G17_SCENE_SIZE, FW_CACHED, "scene record");
}

static struct span client_span(const struct g17_pool *pool, u64 va, u64 size, const char *name)
{
	if (va < W || va - W + size > WINDOW_SIZE)
		fatal(pool->g->m, "window-offset",
		      "pool %u has its %s at %#lx, expected it in the 4 GiB from %#llx",
		      pool->info.number, name, va, W);
	return GPU_SPAN(pool->context, va, size, GPU_RW, name);
}

static struct span block_span(const struct g17_pool *pool, u64 id)
{
	return client_span(pool, W + MIN(id, UINT32_MAX) * TVB_PAGE_SIZE, BLOCK_SIZE, "TVB block");
}

static struct span unk_84_span(const struct g17_pool *pool)
{
	return client_span(pool, pool->info.unk_84_va, UNK_84_SIZE, "unk_84 area");
}

/* The scene words and the scene scratch have a page each. */
static struct span page_span(const struct g17_pool *pool, u64 va, const char *name)
{
	return client_span(pool, va & -GPU_PAGE_SIZE, GPU_PAGE_SIZE, name);
}

static bool add_memory(struct g17_pool *pool, struct span span)
{
	g17_lane_keep(pool->g, span);
	return claim_add(pool->g->claims, &pool->claim, span);
}

static void expect(struct g17_pool *pool, const char *rule, struct span word, u64 expected)
{
	struct model *m = pool->g->m;
	u64 found = mem_load(m, word);

	if (found != expected && !m->dead)
		violation(m, rule, "pool %u: the %s has %#lx at %#lx, expected %#lx",
			  pool->info.number, word.name, found, word.va, expected);
}

u64 g17_pool_counts(struct g17_pool *pool)
{
	return mem_load(pool->g->m, within(counts_span(&pool->info), 0, 8));
}

/* The host writes the first blocks' part of the page list, and the firmware the rest. */
static bool add_block(struct g17_pool *pool, u32 index)
{
	struct span entry = within(block_list_span(&pool->info), 8 * index, 8);
	struct g17 *g = pool->g;
	u64 id = mem_load(g->m, entry);

	if (!pool->info.number && index < FIRST_BLOCKS)
		expect(pool, "fixed-address", entry, g17_lane0_blocks[index]);
	if (!add_memory(pool, block_span(pool, id)))
		return false;
	check_zeroed(g->m, block_span(pool, id));
	pool->ids[index] = id;
	for (u32 page = 0; page < G17_BLOCK_PAGES; page++) {
		struct span word = within(page_list_span(&pool->info),
					  4 * (G17_BLOCK_PAGES * index + page), 4);

		if (index < FIRST_BLOCKS)
			expect(pool, "tvb-page-list", word, id + page);
		else
			mem_store(g->m, word, id + page);
	}
	return true;
}

void g17_pool_check_list_end(struct g17_pool *pool)
{
	u64 used = 8 * pool->info.blocks;

	check_zeroed(pool->g->m,
		     within(block_list_span(&pool->info), used, BLOCK_LIST_SIZE - used));
}

static struct span entry_span(const struct g17_pool_info *p, unsigned int offset)
{
	return FW_SPAN(G17_POOL_TABLE + 0x10 * p->number + offset, 4, FW_SHARED, "pool table");
}

bool g17_pool_extend(struct g17_pool *pool, u32 blocks)
{
	struct g17_pool_info *p = &pool->info;
	struct model *m = pool->g->m;

	guards_check(m, &pool->guards);
	for (u32 i = p->blocks; i < blocks; i++)
		if (!add_block(pool, i))
			return false;
	guard_bytes(m, &pool->guards,
		    within(block_list_span(p), 8 * p->blocks, 8 * (blocks - p->blocks)));
	p->blocks = blocks;
	g17_pool_check_list_end(pool);
	if (blocks > FIRST_BLOCKS) {
		mem_store(m, within(manager_span(p), 0x34, 4), G17_BLOCK_PAGES * blocks);
		mem_store(m, within(manager_span(p), 0x3c, 4), blocks);
		mem_store(m, within(manager_span(p), 0x54, 4), G17_BLOCK_PAGES * blocks - 1);
		/* A guess: the reference stops restoring the entry once the pool has grown. */
		mem_store(m, entry_span(p, 4), G17_BLOCK_PAGES * blocks);
	}
	return true;
}

/* What must hold whenever the pool is used. */
static void check_pool(struct g17_pool *pool)
{
	const struct g17_pool_info *p = &pool->info;
	struct model *m = pool->g->m;

	G17_CHECK(m, "tvb-manager", manager_span(p), NULL, g17_manager_layout, p);
	expect(pool, "pool-table", entry_span(p, 0), (p->page_list_va - W) >> 4);
	expect(pool, "pool-table", entry_span(p, 4), G17_BLOCK_PAGES * p->blocks);
	expect(pool, "tvb-counts", within(counts_span(p), 0x60, 4), 1);
	/* While a request is open, the host may be adding blocks. */
	if (pool->request.type != REPORT_GROW)
		expect(pool, "tvb-counts", within(counts_span(p), 0, 8),
		       (u64)p->blocks << 32 | p->blocks);
	check_zeroed(m, FW_SPAN(p->empty, EMPTY_SIZE, FW_CACHED, "empty object"));
}

/* Past lane 0, all but record 0 may be in use by now. Each render checks its own. */
static void check_unused_records(struct model *m, const struct g17_pool_info *p)
{
	for (unsigned int r = 0; r < (p->number ? 1 : G17_SCHEDS); r++)
		G17_CHECK(m, "scheduler-record", sched_span(p, r), NULL, g17_unused_sched_layout, p,
			  r);
	for (unsigned int s = 0; s < (p->number ? 1 : G17_SCENES); s++)
		G17_CHECK(m, "scene-record", scene_span(p, s), NULL, g17_scene_layout, p, s,
			  s == 1);
}

void g17_pool_open(struct g17 *g, const struct g17_pool_info *info, unsigned int context)
{
	struct g17_pool *pool = &g->pools[info->number];
	const struct g17_pool_info *p = &pool->info;
	struct span list, words;
	struct model *m = g->m;

	pool->g = g;
	pool->context = context;
	pool->info = *info;
	pool->info.blocks = 0;
	list = client_span(pool, p->page_list_va, G17_PAGE_LIST_SIZE, "TVB page list");
	words = client_span(pool, p->words_va, 4 * G17_SCENES, "scene words");
	g17_check_same_memory(m, page_list_span(p), list);
	g17_check_same_memory(m, FW_SPAN(p->words, words.size, FW_SHARED, words.name), words);
	add_memory(pool, list);
	add_memory(pool, words);
	add_memory(pool, unk_84_span(pool));
	add_memory(pool,
		   client_span(pool, p->scratch_va, G17_SCENE_SCRATCHES * G17_SCENE_SCRATCH_SIZE,
			       "scene scratch"));
	guard_mapping(m, &pool->guards, manager_span(p));
	guard_mapping(m, &pool->guards, block_list_span(p));
	guard_mapping(m, &pool->guards, counts_span(p));
	if (!g17_pool_extend(pool, FIRST_BLOCKS)) {
		model_crash(m, "bad TVB");
		return;
	}
	check_zeroed(m, within(page_list_span(p), FIRST_PAGES_SIZE,
			       G17_PAGE_LIST_SIZE - FIRST_PAGES_SIZE));
	guard_bytes(m, &pool->guards, page_list_span(p));
	check_unused_records(m, p);
	if (p->number)
		return;

	check_pool(pool);
	expect(pool, "scheduler-counter", counter_span(p, 1), 1);
	expect(pool, "render-count", FW_SPAN(p->render_count, 4, FW_SHARED, "render count"), 1);
}

/* A lane's first render has record 1 of both arrays, which tells where all the rest is. */
static void discover(struct g17_task *task)
{
	const struct g17_render_info *r = &task->render;
	struct g17_pool_info p = {
		.number = r->pool,
		.manager = r->manager,
		.empty = r->empty,
		.scheds = task->jobs[0].info.sched - G17_SCHED_SIZE,
		.scenes = r->scene - G17_SCENE_SIZE,
	};
	u8 manager[G17_MANAGER_SIZE], scene[G17_SCENE_SIZE];
	struct model *m = task->g->m;

	mem_read(m, manager_span(&p), manager);
	mem_read(m, scene_span(&p, 1), scene);
	p.page_list = get_le(manager + 0x20, 8);
	p.page_list_va = get_le(manager + 0x28, 8);
	p.block_list = get_le(manager + 0x44, 8);
	p.counts = get_le(manager + 0x4c, 8);
	p.render_count = get_le(manager + 0x64, 8);
	p.unk_84_va = W + get_le(manager + 0x84, 4);
	p.counters = mem_load(m, within(sched_span(&p, 1), 0, 8)) - 4;
	p.words_va = get_le(scene, 8) - 4;
	p.words = get_le(scene + 0x08, 8) - 4;
	p.scratch_va = W + get_le(scene + 0x28, 4) - G17_SCENE_SCRATCH_SIZE;
	g17_pool_open(task->g, &p, task->access.context);
}

static u64 sched_index(const struct g17_task *task)
{
	return (task->jobs[0].info.sched - task->pool->info.scheds) / G17_SCHED_SIZE;
}

static u64 scene_index(const struct g17_task *task)
{
	return (task->render.scene - task->pool->info.scenes) / G17_SCENE_SIZE;
}

/* A lane whose job numbers have started again may go on in either array where it likes. */
static bool check_choice(struct g17_task *task)
{
	const struct g17_job *job = &task->jobs[0];
	const struct g17_render_info *render = &task->render;
	const struct g17_pool_info *p = &task->pool->info;
	u64 r = sched_index(task), s = scene_index(task), i = job->info.n - 1;

	if (!job->queue->restarted || r - 1 >= G17_SCHEDS - 1)
		r = 1 + 2 * i % (G17_SCHEDS - 1);
	if (!job->queue->restarted || s - 1 >= G17_SCENES - 1)
		s = 1 + i % (G17_SCENES - 1);

	const struct { const char *name; u64 found, expected; } choices[] = {
		{ "manager", render->manager, p->manager },
		{ "empty object", render->empty, p->empty },
		{ "scheduler record", job->info.sched, sched_span(p, r).va },
		{ "scene record", render->scene, scene_span(p, s).va },
		{ "scene word", render->scene_word, p->words_va + 4 * s },
		{ "scene scratch", render->scene_scratch,
		  p->scratch_va + s % G17_SCENE_SCRATCHES * G17_SCENE_SCRATCH_SIZE },
	};

	for (size_t n = 0; n < ARRAY_SIZE(choices); n++)
		if (choices[n].found != choices[n].expected)
			fatal(task->g->m, "pool-objects",
			      "render %lu of lane %u has its %s at %#lx, expected %#lx", i,
			      p->number, choices[n].name, choices[n].found, choices[n].expected);
	return !task->g->m->dead;
}

static void check_records(struct g17_task *task)
{
	struct g17_pool *pool = task->pool;
	const struct g17_pool_info *p = &pool->info;
	u64 r = sched_index(task), s = scene_index(task);
	struct g17_job *job = &task->jobs[0];
	struct model *m = task->g->m;
	u32 counter = mem_load(m, counter_span(p, r));
	u32 renders = mem_load(m, FW_SPAN(p->render_count, 4, FW_SHARED, "render count"));

	g17_occupy(job, sched_span(p, r));
	g17_occupy(job, scene_span(p, s));
	g17_occupy(job, client_span(pool, task->render.scene_scratch, G17_SCENE_SCRATCH_SIZE,
				    "scene scratch"));
	G17_CHECK(m, "scheduler-record", sched_span(p, r), NULL, g17_sched_layout, p, r,
		  g17_node(&task->render), pool->counts[r]);
	G17_CHECK(m, "scene-record", scene_span(p, s), NULL, g17_scene_layout, p, s, true);
	if (counter != pool->counts[r] + 2 && !m->dead) {
		violation(m, "scheduler-counter",
			  "pool %u: scheduler counter %lu is %u, expected %u, the record's own count plus 2",
			  p->number, r, counter, pool->counts[r] + 2);
		task->skipped = true;
	}
	if (renders < job->info.n && !m->dead)
		violation(m, "render-count",
			  "pool %u: the render count is %u, expected at least %lu",
			  p->number, renders, job->info.n);
}

void g17_pool_get(struct g17_task *task)
{
	struct g17_queue *fragments = task->jobs[ENGINE_FRAGMENT].queue;
	struct g17 *g = task->g;
	struct g17_pool *pool = &g->pools[task->render.pool];

	task->pool = pool;
	pool->claim.users++;
	if (!pool->info.blocks)
		discover(task);
	if (g->m->dead || !check_choice(task))
		return;
	if (task->jobs[0].info.n == 1 && !task->jobs[0].queue->restarted) {
		g->count.tvb_inits++;
		trace(g->m, "tvb_init", "\"slot\":%u,\"context\":%u,\"blocks\":%u",
		      pool->info.number, pool->context, pool->info.blocks);
	}
	g->last_pool = pool->info.number;
	check_pool(pool);
	if (fragments->job_count == 1)
		guard_bytes(g->m, &fragments->busy, manager_span(&pool->info));
	check_records(task);
	claim_verify(g->claims, &pool->claim, pool->context, SAMPLED_PAGES);
}

/* The page list stays as it is. */
void g17_pool_take_over(struct g17_pool *pool)
{
	const struct g17_pool_info *p = &pool->info;
	struct model *m = pool->g->m;

	g17_lane_take_over(m, page_span(pool, p->words_va, "scene words"));
	g17_lane_take_over(m, page_span(pool, p->scratch_va, "scene scratch"));
	g17_lane_take_over(m, unk_84_span(pool));
	for (u32 i = 0; i < p->blocks; i++)
		g17_lane_take_over(m, block_span(pool, pool->ids[i]));
}

/* Leaves a mark in each block that the render needs. */
void g17_pool_touch(struct g17_task *task)
{
	struct g17_pool *pool = task->pool;

	for (u32 i = 0; i < pool->info.blocks && G17_BLOCK_PAGES * i < task->tvb_pages; i++)
		mem_fill(task->g->m, within(block_span(pool, pool->ids[i]), 0, 8), RUBBISH);
}

void g17_pool_render_done(struct g17_task *task)
{
	struct g17_pool *pool = task->pool;
	u64 r = sched_index(task);

	pool->counts[r] += 2;
	mem_store(task->g->m, within(sched_span(&pool->info, r), G17_SCHED_COUNT, 4),
		  pool->counts[r]);
	mem_store(task->g->m, within(scene_span(&pool->info, scene_index(task)), SCENE_IN_USE, 4),
		  0);
}
