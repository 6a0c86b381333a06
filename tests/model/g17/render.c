// SPDX-License-Identifier: GPL-2.0-only
/*
 * A render. The TA job walks the control stream, gets its TVB pages and fills
 * the tile map; the 3D job finds that unchanged. No pixel is drawn.
 */
#include "g17.h"

#define W			TILER_WINDOW
#define HEAP_META_SIZE		0x200
#define AUX_WORDS		0x480
#define AUX_VALUE		0x0000035b60000000
#define ISP_CTL_REGISTER	21
#define ISP_FEW_PRIMITIVES	BIT(0)
#define ADDRESS_BITS		42

#define LANE0_TILER_PAGE	(W + 0x70000)
#define LANE0_AUX_FB		(W + 0x74000)
#define LANE0_FW_TS		(FW + 0x24c68)

static const struct {
	u64 descriptor, low, bind, event, status_fw, status_va;
} lane0[] = {
	{ FW + 0xc0018000, 0x7000000000, FW + 0xc06000c0, FW + 0xc05e8040, FW + 0x1608000,
	  W + 0x78000 },
	{ FW + 0xc00b0000, 0x7000098000, FW + 0xc0600000, FW + 0xc05e8000, FW + 0x1628000,
	  W + 0x1a8000 },
};

static struct render_program program(u64 address, u64 spec)
{
	return (struct render_program){ (u32)(address - USC_BASE), (u32)spec };
}

/* Most values appear several times. This reads one copy; the tables hold the rest against it. */
static void decode_render(struct g17_task *task)
{
	const struct g17_job *ta = &task->jobs[ENGINE_VERTEX], *frag = &task->jobs[ENGINE_FRAGMENT];
	const u8 *v = ta->bytes + G17_VERTEX_LIST, *f = frag->bytes + G17_FRAGMENT_LIST;
	struct g17_render_info *r = &task->render;
	struct render_command *c = &r->command;

	render_read_registers(c, v, f);
	c->layers = bits(register_value(v, 39), 10, 0) + 1;
	c->samples = g17_field(frag, 0x50, 4);
	c->sample_size = g17_field(frag, 0x1fb0, 1);
	c->flags |= g17_field(frag, 0x2124, 1) ? RENDER_PROCESS_EMPTY_TILES : 0;
	c->sampler_heap = g17_field(ta, 0x87a, 8);
	c->sampler_count = g17_field(ta, 0x882, 4);
	c->bg = program(register_value(f, 5), register_value(f, 4));
	c->eot = program(register_value(f, 3), register_value(f, 2));
	c->partial_bg = program(g17_field(frag, 0x1eb0, 8), g17_field(frag, 0x1ea8, 8));
	c->partial_eot = program(g17_field(frag, 0x1f9c, 8), g17_field(frag, 0x1f98, 4));

	r->pool = g17_pool_of(ta->queue->info.qnum);
	r->manager = g17_field(ta, 0x20, 8);
	r->scene = g17_field(ta, 0x28, 8);
	r->empty = g17_field(ta, 0x30, 8);
	r->scene_scratch = W + register_value(v, 57);
	r->scene_word = W + (register_value(v, 59) & ~1ull);
	r->tilemap = g17_field(frag, 0x40, 8);
	r->tpc = g17_field(ta, 0x780, 8);
	r->tiler_page = W + (register_value(v, 16) & ~BIT(50));
	r->aux_fb = register_value(f, 60);
	task->hangs = register_value(f, ISP_CTL_REGISTER) & ISP_FEW_PRIMITIVES;
}

/* What both jobs must agree on comes from the TA one. */
static void decode_job(struct g17_job *job)
{
	static const struct { u32 list, pointer, user_ts, status_fw, status_register; } at[] = {
		{ G17_VERTEX_LIST, 0x760, 0x90e, 0x945, 69 },
		{ G17_FRAGMENT_LIST, 0x7a0, 0x21a8, 0x21df, 84 },
	};
	const struct g17_job *ta = &job->task->jobs[ENGINE_VERTEX];
	unsigned int kind = job->queue->info.kind;
	struct g17_job_info *info = &job->info;

	g17_place_stamps(info);
	info->sched = g17_field(ta, 0x10, 8);
	info->fw_ts = g17_field(ta, 0x8fe, 8);
	info->operands = G17_RENDER_OPERANDS;
	info->low = g17_field(job, at[kind].pointer, 8) - at[kind].list;
	info->user_ts[0] = g17_field(job, at[kind].user_ts, 8);
	info->user_ts[1] = g17_field(job, at[kind].user_ts + 8, 8);
	info->status_fw = g17_field(job, at[kind].status_fw, 8);
	info->status_va = register_value(job->bytes + at[kind].list, at[kind].status_register) &
			  ~1ull;
}

static bool check_pairing(struct g17_task *task)
{
	const struct g17_job_info *ta = &task->jobs[0].info, *frag = &task->jobs[1].info;
	struct model *m = task->g->m;

	if (frag->queue->qnum != ta->queue->qnum + 1 || frag->n != ta->n)
		fatal(m, "render-pair",
		      "TA job %lu on queue %u comes with 3D job %lu on queue %u, expected the same number on the next queue",
		      ta->n, ta->queue->qnum, frag->n, frag->queue->qnum);
	else if (!task->render.g && ta->queue->qnum)
		fatal(m, "first-render", "the first render is on queue %u, expected lane 0",
		      ta->queue->qnum);
	return !m->dead;
}

static void check_first_render(struct g17_task *task)
{
	const char *name = "the first render";
	struct model *m = task->g->m;

	for (int kind = 0; kind < 2; kind++) {
		const struct g17_job *job = &task->jobs[kind];

		g17_check_address(m, name, "descriptor", job->info.va, lane0[kind].descriptor);
		g17_check_address(m, name, "low alias", job->info.low, lane0[kind].low);
		g17_check_address(m, name, "bind item", job->bind, lane0[kind].bind);
		g17_check_address(m, name, "event item", job->event, lane0[kind].event);
		g17_check_address(m, name, "status_fw", job->info.status_fw, lane0[kind].status_fw);
	}
	g17_check_address(m, name, "fw_ts", task->jobs[0].info.fw_ts, LANE0_FW_TS);
	g17_check_address(m, name, "tiler page", task->render.tiler_page, LANE0_TILER_PAGE);
	g17_check_address(m, name, "auxiliary page", task->render.aux_fb, LANE0_AUX_FB);
}

void g17_check_lane0(struct g17 *g)
{
	unsigned int context = g17_lane0_queues[0].context;
	struct model *m = g->m;

	for (int kind = 0; kind < 2; kind++) {
		g17_check_idle_queue(g, &g17_lane0_queues[kind]);
		check_zeroed(m, FW_SPAN(lane0[kind].bind, G17_BIND_SIZE, FW_CACHED,
					"lane 0's bind item"));
		check_zeroed(m, FW_SPAN(lane0[kind].event, G17_EVENT_SIZE, FW_CACHED,
					"lane 0's event item"));
		g17_check_same_memory(m, FW_SPAN(lane0[kind].status_fw, GPU_PAGE_SIZE, FW_SHARED,
						 "lane 0's status page"),
				      GPU_SPAN(context, lane0[kind].status_va, GPU_PAGE_SIZE,
					       GPU_RW, "lane 0's status page"));
	}
	mem_check(m, GPU_SPAN(context, LANE0_TILER_PAGE, 2 * GPU_PAGE_SIZE, GPU_RW,
			      "lane 0's tiler and auxiliary pages"));
	mem_check(m, GPU_SPAN(context, G17_CLIENT_PAGE, GPU_PAGE_SIZE, GPU_RW,
			      "page that every lane must map"));
	g17_check_operand_memory(g, BANK_RENDER, context);
	g17_pool_open(g, &g17_lane0_pool, context);
}

enum { TILEMAP, TPC, TILER_PAGE, AUX_FB };

static struct span scratch(const struct g17_task *task, unsigned int part)
{
	const struct g17_render_info *r = &task->render;
	const struct { u64 va, size; const char *name; } parts[] = {
		{ r->tilemap, g17_tilemap_size(r) + HEAP_META_SIZE, "tile map" },
		{ r->tpc, g17_tpc_size(r), "tail-pointer cache" },
		{ r->tiler_page, GPU_PAGE_SIZE, "tiler page" },
		{ r->aux_fb, GPU_PAGE_SIZE, "auxiliary page" },
	};

	return GPU_SPAN(task->access.context, parts[part].va, parts[part].size, GPU_RW,
			parts[part].name);
}

static void check_scratch(struct g17_task *task)
{
	struct model *m = task->g->m;
	u64 words;

	for (int part = TILEMAP; part <= AUX_FB; part++) {
		struct span span = scratch(task, part);

		if ((part != AUX_FB && (span.va < W || span.va - W + span.size > WINDOW_SIZE)) ||
		    span.va % (part == TILEMAP ? HEAP_META_SIZE : GPU_PAGE_SIZE))
			fatal(m, "scratch-placement",
			      "%s has %#lx bytes at %#lx, expected them aligned and in the 4 GiB from %#llx",
			      span.name, span.size, span.va, W);
		if (part == TILEMAP)
			g17_occupy(&task->jobs[0], span);
		else
			guard_mapping(m, &task->guards, span);
	}
	check_zeroed(m, scratch(task, TILEMAP));
	words = mem_load(m, within(scratch(task, AUX_FB), AUX_WORDS, 8));
	if (words != AUX_VALUE && !m->dead)
		violation(m, "scratch-dirty", "auxiliary page at %#lx: +%#x is %#lx, expected %#lx",
			  task->render.aux_fb, AUX_WORDS, words, AUX_VALUE);
}

static u64 geometry_key(const struct g17_render_info *r)
{
	const struct render_command *c = &r->command;

	return c->width | c->height << 15 | c->layers << 30 | c->utile_width / 32 << 42 |
	       c->utile_height / 32 << 43 | c->samples << 44 | r->geometry.tib_blocks << 47 |
	       (c->flags & RENDER_PROCESS_EMPTY_TILES) << 55;
}

/* A lane's renders share the tail-pointer cache. */
static void check_same_geometry(struct g17_task *task)
{
	const struct g17_task *oldest = TAILQ_FIRST(&task->jobs[1].queue->jobs)->task;
	const struct render_command *a = &task->render.command, *b = &oldest->render.command;

	if (geometry_key(&task->render) != geometry_key(&oldest->render))
		violation(task->g->m, "lane-geometry",
			  "lane %lu has a render of %lux%lux%lu behind an unfinished one of %lux%lux%lu; expected the same size, utile, samples, tib_blocks and tile_cfg",
			  task->render.pool, a->width, a->height, a->layers, b->width, b->height,
			  b->layers);
}

/* What the tiler and the shaders could write, but for the tile map, which is each render's own. */
static void take_over(struct g17_task *task)
{
	struct span aux = scratch(task, AUX_FB);
	struct model *m = task->g->m;

	for (int kind = 0; kind < 2; kind++)
		g17_lane_check_clean(m, GPU_SPAN(aux.space,
						 task->jobs[kind].info.status_va & -GPU_PAGE_SIZE,
						 GPU_PAGE_SIZE, GPU_RW, "status page"));
	g17_lane_check_clean(m, scratch(task, TILER_PAGE));
	g17_lane_check_clean(m, scratch(task, TPC));
	g17_lane_take_over(m, within(aux, 0, AUX_WORDS));
	g17_lane_take_over(m, within(aux, AUX_WORDS + 8, aux.size - AUX_WORDS - 8));
	g17_pool_take_over(task->pool);
}

/* The tail-pointer cache is not cleared between renders of one geometry. */
static void enter_lane(struct g17_task *task)
{
	struct g17_lane *lane = &task->g->lanes[task->access.context];
	const struct g17_render_info *r = &task->render;

	if (g17_lane_enter(task))
		take_over(task);
	else if (lane->tpc != r->tpc || lane->geometry != geometry_key(r))
		check_zeroed(task->g->m, scratch(task, TPC));
	lane->tpc = r->tpc;
	lane->geometry = geometry_key(r);
}

static void guard_arrays(struct g17_task *task)
{
	const struct render_command *c = &task->render.command;
	const u64 named[] = {
		c->sampler_heap, c->scissor_base, c->dbias_base, c->oclqry_base, c->depth.base,
		c->depth.comp_base, c->stencil.base, c->stencil.comp_base,
	};

	for (size_t i = 0; i < ARRAY_SIZE(named); i++)
		g17_guard_named(task, named[i]);
}

/* The firmware cannot tell which compute jobs a render follows, so any may have left holes. */
static bool may_have_holes(const struct g17_task *task)
{
	return task->g->computes_fetched;
}

static void check_stream(struct g17_task *task)
{
	const struct render_command *c = &task->render.command;
	struct model *m = task->g->m;
	u64 offset = c->stream_base - W;
	u64 limit = m->upstream_layout ? BIT(ADDRESS_BITS) : WINDOW_SIZE;

	if (offset >= limit || offset % 4)
		violation(m, "window-offset",
			  "control stream offset is %#lx, expected a multiple of 4 below %#lx",
			  offset, limit);
	if (m->upstream_layout && offset >= WINDOW_SIZE)
		task->access.usc_base = UPSTREAM_USC_BASE;
	workload_preview(&task->access, STREAM_VDM, c->stream_base, may_have_holes(task));
	workload_run_programs(&task->access, &c->bg, &c->eot);
	workload_run_programs(&task->access, &c->partial_bg, &c->partial_eot);
}

void g17_render_fetch(struct g17 *g, u64 vertex_slot, u64 fragment_slot)
{
	struct g17_task *task = g17_task_create(g);
	struct g17_job *ta = &task->jobs[ENGINE_VERTEX], *frag = &task->jobs[ENGINE_FRAGMENT];
	struct g17_render_info *r = &task->render;
	struct model *m = g->m;

	r->g = g->renders_fetched++;
	task->computes_before = g->compute_starts - !!g->engines[ENGINE_COMPUTE].running;
	if (!g17_fetch_job(ta, ENGINE_VERTEX, vertex_slot) ||
	    !g17_fetch_job(frag, ENGINE_FRAGMENT, fragment_slot) || !check_pairing(task))
		return;
	decode_render(task);
	decode_job(ta);
	decode_job(frag);
	if (!render_find_geometry(m, ta->info.va, &r->command, &r->geometry)) {
		model_crash(m, "render-geometry");
		return;
	}

	G17_CHECK(m, "vertex-field", FW_SPAN(ta->info.va, G17_VERTEX_SIZE, 0, "TA descriptor"),
		  ta->bytes, g17_vertex_layout, &ta->info, r);
	G17_CHECK(m, "fragment-field",
		  FW_SPAN(frag->info.va, G17_FRAGMENT_SIZE, 0, "3D descriptor"),
		  frag->bytes, g17_fragment_layout, &frag->info, r);
	check_samplers(m, ta->info.va, r->command.sampler_heap, r->command.sampler_count);
	if (!r->pool)
		check_first_render(task);
	g17_check_job(ta, G17_VERTEX_SIZE, r);
	g17_check_job(frag, G17_FRAGMENT_SIZE, r);
	check_same_geometry(task);
	check_scratch(task);
	g17_pool_get(task);
	g17_operands_get(ta, BANK_RENDER, 2 * r->g + 2);
	if (m->dead)
		return;
	enter_lane(task);
	guard_arrays(task);
	check_stream(task);
}

static u64 mark_of(const struct g17_task *task)
{
	return BIT(63) | task->render.g;
}

/* Scratch can be gigabytes, so it gets a mark for each page and one at its end. */
static struct span mark_span(struct span part, u64 offset)
{
	return within(part, MIN(offset, part.size - 8), 8);
}

static void write_tiler_output(const struct g17_task *task)
{
	for (int part = TILEMAP; part <= TILER_PAGE; part++) {
		struct span span = scratch(task, part);

		for (u64 offset = 0; offset < span.size + GPU_PAGE_SIZE; offset += GPU_PAGE_SIZE)
			mem_store(task->g->m, mark_span(span, offset), mark_of(task));
	}
}

static void check_tiler_output(const struct g17_task *task)
{
	struct span span = scratch(task, TILEMAP);
	struct model *m = task->g->m;

	for (u64 offset = 0; offset < span.size + GPU_PAGE_SIZE; offset += GPU_PAGE_SIZE) {
		u64 found = mem_load(m, mark_span(span, offset));

		if (found != mark_of(task) && !m->dead) {
			violation(m, "scratch-modified",
				  "tile map at %#lx: %#lx holds %#lx, but the tiler left %#lx there",
				  span.va, mark_span(span, offset).va, found, mark_of(task));
			return;
		}
	}
}

static enum g17_step step_vertex(struct g17_job *job)
{
	struct g17_task *task = job->task;
	struct render_command *c = &task->render.command;
	struct workload *workload = &task->g->workload;
	enum g17_step step;

	if (!task->tvb_pages) {
		struct stream_result walk = workload_run(&task->access, STREAM_VDM, c->stream_base,
							 may_have_holes(task));

		c->vertices = walk.vertices;
		workload->render = *c;
		if (walk.outcome == STREAM_FAULT || walk.outcome == STREAM_ENDLESS || task->hangs)
			return G17_STUCK;
		task->tvb_pages = MAX(workload_tvb_pages(workload, walk.vertices),
				      G17_BLOCK_PAGES * task->g->opt.tvb_min_blocks);
		write_tiler_output(task);
	}

	step = g17_supply_pages(job);
	c->tvb_blocks = task->pool->info.blocks;
	workload->render = *c;
	if (step != G17_BUSY)
		return step;
	job->worked = true;
	g17_pool_touch(task);
	if (c->partials && !workload_run_programs(&task->access, &c->partial_bg, &c->partial_eot))
		return G17_STUCK;
	return G17_BUSY;
}

enum g17_step g17_render_step(struct g17_job *job)
{
	struct g17_task *task = job->task;
	const struct render_command *c = &task->render.command;

	if (job->worked || task->failed)
		return G17_DONE;
	if (job->queue->info.kind == ENGINE_VERTEX)
		return step_vertex(job);
	job->worked = true;
	return workload_touch_arrays(&task->access, c) &&
	       workload_run_programs(&task->access, &c->bg, &c->eot) ? G17_BUSY : G17_STUCK;
}

void g17_render_end(struct g17_job *job)
{
	const struct g17_queue_info *q = &job->queue->info;
	struct g17_task *task = job->task;
	struct model *m = task->g->m;

	mem_store(m, FW_SPAN(job->info.stamps[1], 4, FW_CACHED, "stamp word"), job->info.n << 8);
	if (q->kind == ENGINE_VERTEX)
		return;

	check_tiler_output(task);
	g17_pool_render_done(task);
	if (task->failed || model_random(m) % 4 == 0)
		for (int link = 0; link < 2; link++)
			mem_store(m, FW_SPAN(q->job_list + 8 * link, 8, FW_SHARED, "job list"),
				  job->info.sched + 0x80);
}
