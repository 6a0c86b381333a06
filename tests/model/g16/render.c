// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a render. The vertex work walks the control stream, takes TVB pages and
 * fills the scratch area; the fragment work finds all that unchanged, and frees
 * the pages. No pixel is drawn.
 */
#include <stdlib.h>

#include "render.h"

#define AUX_FB_WORDS		0x600
#define AUX_FB_VALUE		0x0000035b60000000
/* How much of each scratch page the fragment work reads back. */
#define MARK_SIZE		8
#define SUSPENDED_NS		(100 * NS_PER_US)

/**
 * struct g16_renders - what all renders share
 * @suspend: the option "render_suspend"
 * @suspensions: how often a work was suspended
 * @fetched: renders so far
 * @last_owner: the last render that started, until it retires
 */
struct g16_renders {
	u64 suspend;
	u64 suspensions;
	u64 fetched;
	const struct render *last_owner;
};

static void publish_command(const struct render *r)
{
	if (r->x->renders->last_owner == r)
		r->x->workload.render = r->command;
}

static struct span record_span(const struct render_stage *stage)
{
	return FW_SPAN(stage->record, RENDER_RECORD_SIZE, FW_SHARED, "render record");
}

static void fetch_stage(struct render *r, struct render_stage *stage, unsigned int registers,
			unsigned int count)
{
	struct g16_work *work = stage->work;

	stage->x = r->x;
	work->priv = r;
	g16_check_alias(r->x->m, work,
			FW_SPAN(work->va + registers, count * REGISTER_ENTRY_SIZE, FW_CACHED,
				"render register list"), stage->registers_gpu);
	guard_mapping(r->x->m, &work->guards, record_span(stage));
}

void g16_render_fetch(struct g16_executor *x, struct g16_work *vertex, struct g16_work *fragment)
{
	struct render *r = model_alloc(sizeof(*r));
	struct render_stage *stages = r->stages;

	r->x = x;
	r->mark = 0x80 | x->renders->fetched++;
	r->pool = render_pool_address(vertex);
	stages[G16_VERTEX].work = vertex;
	stages[G16_FRAGMENT].work = fragment;
	stages[G16_VERTEX].pool = g16_pool_get(x->pools, vertex, r->pool);
	r->usc_base = g16_pool_usc_base(stages[G16_VERTEX].pool);
	if (fragment->priv || !render_decode(r)) {
		g16_pool_put(stages[G16_VERTEX].pool);
		free(r);
		return;
	}
	if (stages[G16_VERTEX].pool)
		stages[G16_FRAGMENT].pool = g16_pool_get(x->pools, vertex, r->pool);

	render_check_layout(r);
	fetch_stage(r, &stages[G16_VERTEX], VERTEX_REGISTERS, VERTEX_REGISTER_COUNT);
	fetch_stage(r, &stages[G16_FRAGMENT], FRAGMENT_REGISTERS, FRAGMENT_REGISTER_COUNT);
	r->claim.users = 1;
	for (size_t i = 0; i < SCRATCH_PARTS; i++)
		if (claim_add(x->claims, &r->claim, r->scratch[i]))
			guard_mapping(x->m, &fragment->guards, r->scratch[i]);
	g16_tvb_get(x->tvbs, &r->tvb);
}

static void check_initial_scratch(const struct render *r)
{
	struct span aux = r->scratch[SCRATCH_AUX_FB];
	struct model *m = r->x->m;
	u64 words = mem_load(m, within(aux, AUX_FB_WORDS, 8));

	for (size_t i = SCRATCH_METADATA; i < SCRATCH_AUX_FB; i++)
		check_zeroed(m, r->scratch[i]);
	check_zeroed(m, within(aux, 0, AUX_FB_WORDS));
	check_zeroed(m, within(aux, AUX_FB_WORDS + 8, aux.size - AUX_FB_WORDS - 8));
	if (words != AUX_FB_VALUE && !m->dead)
		violation(m, "scratch-dirty", "%s at %#lx: +%#x is %#lx, expected %#lx", aux.name,
			  aux.va, AUX_FB_WORDS, words, AUX_FB_VALUE);
}

/* The two arrays can be gigabytes, so they get a mark in each page and one at their end. */
static void write_tiler_output(const struct render *r)
{
	for (size_t i = 0; i <= SCRATCH_VERTEX_STATUS; i++) {
		struct span part = r->scratch[i];
		u64 size = i < SCRATCH_METADATA ? MARK_SIZE : GPU_PAGE_SIZE;

		for (u64 offset = 0; offset < part.size; offset += GPU_PAGE_SIZE)
			mem_fill(r->x->m, within(part, offset, size), r->mark);
		mem_fill(r->x->m, within(part, part.size - MARK_SIZE, MARK_SIZE), r->mark);
	}
}

static void check_tiler_output(const struct render *r)
{
	u64 expected = r->mark * (UINT64_MAX / 0xff);
	struct model *m = r->x->m;

	for (size_t i = 0; i <= SCRATCH_VERTEX_STATUS; i++) {
		struct span part = r->scratch[i];

		for (u64 offset = 0; offset < part.size; offset += GPU_PAGE_SIZE) {
			u64 found = mem_load(m, within(part, offset, MARK_SIZE));

			if (found == expected || m->dead)
				continue;
			violation(m, "scratch-modified",
				  "%s at %#lx: +%#lx is %#lx, but the tiler left %#lx there",
				  part.name, part.va, offset, found, expected);
			return;
		}
	}
}

void g16_render_start(struct render *r, struct g16_work *work)
{
	struct render_stage *stage = &r->stages[work->engine];

	stage->phase = PHASE_STARTED;
	stage->suspensions = r->x->renders->suspend;
	g16_timestamps_start(r->x->m, &stage->timestamps);
	if (work->engine == G16_FRAGMENT)
		return;

	r->x->renders->last_owner = r;
	publish_command(r);
	check_initial_scratch(r);
	write_tiler_output(r);
	g16_tvb_start(&r->tvb);
}

static enum g16_step take_pages(struct render *r, struct g16_work *work)
{
	const struct gpu_access access = g16_access(r->x, work, r->usc_base);
	enum g16_step step = g16_tvb_supply(&r->tvb);

	r->command.partials = r->tvb.partials;
	r->command.tvb_blocks = g16_tvb_blocks(&r->tvb);
	publish_command(r);

	if (step == G16_BUSY &&
	    !workload_run_programs(&access, &r->command.partial_bg, &r->command.partial_eot))
		return G16_FAULT;
	if (step != G16_DONE)
		return step;
	g16_tvb_stop_tiling(&r->tvb);
	r->stages[G16_VERTEX].phase = PHASE_RUNNING;
	return G16_BUSY;
}

static enum g16_step begin_vertex(struct render *r, struct g16_work *work)
{
	struct stream_result result;
	enum g16_step step = g16_run_stream(r->x, work, r->command.stream_base, r->usc_base,
					    &result);

	r->command.vertices = result.vertices;
	r->stages[G16_VERTEX].phase = PHASE_TAKING_PAGES;
	g16_tvb_demand(&r->tvb, result.vertices);
	return step == G16_BUSY ? take_pages(r, work) : step;
}

static enum g16_step begin_fragment(struct render *r, struct g16_work *work)
{
	const struct gpu_access access = g16_access(r->x, work, r->usc_base);

	r->stages[G16_FRAGMENT].phase = PHASE_RUNNING;
	if (!workload_touch_arrays(&access, &r->command) ||
	    !workload_run_programs(&access, &r->command.bg, &r->command.eot))
		return G16_FAULT;
	return G16_BUSY;
}

static void end_vertex(struct render *r, const struct g16_work *work)
{
	static const struct g16_storage storage[] = {
		{ VERTEX_REGISTERS + VERTEX_REGISTER_COUNT * REGISTER_ENTRY_SIZE,
		  UNCOUNTED_REGISTERS * REGISTER_ENTRY_SIZE },
		{ 0x784, 4 }, { 0x83c, 4 }, { 0x85c, 4 }, { 0x8a8, 4 }, { 0x8c0, 8 }, { 0x918, 4 },
		{ 0x928, 4 },
	};

	/* Again, because the host clears the tail pointers if a halt comes in between. */
	write_tiler_output(r);
	g16_use_storage(r->x->m, work, storage, ARRAY_SIZE(storage));
}

static void end_fragment(struct render *r, const struct g16_work *work)
{
	static const struct g16_storage storage[] = {
		{ FRAGMENT_REGISTERS + FRAGMENT_REGISTER_COUNT * REGISTER_ENTRY_SIZE,
		  UNCOUNTED_REGISTERS * REGISTER_ENTRY_SIZE },
		{ 0xa58, 0x124 }, { 0xb84, 4 }, { 0xbb0, 8 }, { 0xbf0, 4 }, { 0xc08, 8 },
		{ 0xc60, 4 }, { 0xc70, 4 },
	};

	check_tiler_output(r);
	mem_fill(r->x->m, r->scratch[SCRATCH_FRAGMENT_STATUS], RUBBISH);
	mem_fill(r->x->m, r->scratch[SCRATCH_AUX_FB], RUBBISH);
	g16_tvb_finish(&r->tvb);
	g16_use_storage(r->x->m, work, storage, ARRAY_SIZE(storage));
}

static void resume(struct timer *timer)
{
	struct render_stage *stage = container_of(timer, struct render_stage, resume);

	g16_wake(stage->x->g, stage->work);
}

/* The work gives up its engine, and later runs its microsequence again from the top. */
static enum g16_step suspend(struct render_stage *stage)
{
	stage->suspensions--;
	stage->x->renders->suspensions++;
	guards_check(stage->x->m, &stage->work->guards);
	stage->resume.expired = resume;
	timer_start(stage->x->m, &stage->resume, SUSPENDED_NS);
	return G16_STALLED;
}

enum g16_step g16_render_step(struct render *r, struct g16_work *work)
{
	struct render_stage *stage = &r->stages[work->engine];
	bool vertex = work->engine == G16_VERTEX;

	if (stage->phase == PHASE_STARTED)
		return vertex ? begin_vertex(r, work) : begin_fragment(r, work);
	if (stage->phase == PHASE_TAKING_PAGES)
		return take_pages(r, work);
	if (stage->resume.armed)
		return G16_STALLED;
	if (stage->suspensions)
		return suspend(stage);

	if (vertex)
		end_vertex(r, work);
	else
		end_fragment(r, work);
	mem_fill(r->x->m, record_span(stage), RUBBISH);
	g16_timestamps_engine_done(r->x->m, &stage->timestamps);
	stage->phase = PHASE_DONE;
	return G16_DONE;
}

void g16_render_complete(struct render *r, struct g16_work *work)
{
	struct render_stage *stage = &r->stages[work->engine];

	g16_timestamps_complete(r->x->m, &stage->timestamps);
	g16_pool_work_done(stage->pool, work);
}

bool g16_render_is_tiling(const struct render *r)
{
	enum stage_phase phase = r->stages[G16_VERTEX].phase;

	return phase != PHASE_QUEUED && phase != PHASE_DONE;
}

void g16_render_check_tiler_clean(const struct render *r)
{
	struct span tpc = r->scratch[SCRATCH_TPC];
	struct model *m = r->x->m;
	u64 offset = mem_find_nonzero(m, tpc);

	if (offset < tpc.size && !m->dead)
		violation(m, "tpc-not-cleared",
			  "%s at %#lx: byte +%#lx is not zero, though the halt flagged its render",
			  tpc.name, tpc.va, offset);
}

void g16_render_abort(struct render *r)
{
	g16_tvb_abort(&r->tvb);
}

void g16_render_release(struct render *r, struct g16_work *work)
{
	struct render_stage *stage = &r->stages[work->engine];

	if (stage->resume.armed)
		timer_stop(r->x->m, &stage->resume);
	g16_tvb_stop_tiling(&r->tvb);
	g16_pool_put(stage->pool);
	stage->work = NULL;
	if (r->stages[G16_VERTEX].work || r->stages[G16_FRAGMENT].work)
		return;

	if (r->x->renders->last_owner == r)
		r->x->renders->last_owner = NULL;
	g16_tvb_put(&r->tvb);
	claim_drop(r->x->claims, &r->claim);
	free(r);
}

static const struct counter counters[] = {
	{ "suspensions", offsetof(struct g16_renders, suspensions) },
	{}
};

struct g16_renders *g16_renders_create(struct g16_executor *x)
{
	static const struct option options[] = {
		{ "render_suspend", offsetof(struct g16_renders, suspend), .max = 100 },
		{}
	};
	struct g16_renders *renders = model_alloc(sizeof(*renders));

	model_add_options(x->m, options, renders);
	model_add_counters(x->m, counters, renders);
	return renders;
}
