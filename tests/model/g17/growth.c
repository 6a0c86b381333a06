// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the firmware does when a render needs more pages than its pool has.
 *
 * It asks the host until it has enough. If refused, a render that processes
 * empty tiles makes do with partial renders. Any other gives up after the
 * fourth refusal, and reports the memory limit.
 */
#include "g17.h"

#define MAX_REFUSALS		4
#define STEP_BLOCKS		10
#define MOST_BLOCKS		(8 + 32 * STEP_BLOCKS)
#define UNK_10_LIMIT		64
#define ODD_NUMBER_STEP		1000

/* For reports that match nothing. Lane 1 is never built. */
#define ODD_POOL		1
#define ODD_QNUM		3

static void post_growth_request(struct g17 *g, struct g17_request *request)
{
	u64 unk_10 = ++g->count.tvb_requests % UNK_10_LIMIT;
	u8 *report = request->report;

	g17_report_begin(report, REPORT_GROW);
	put_le(report + 0x04, 4, request->context);
	put_le(report + 0x08, 4, request->pool);
	put_le(report + 0x0c, 4, request->number);
	put_le(report + 0x10, 4, unk_10);
	put_le(report + 0x38, 8, 1);
	put_le(report + 0x40, 8, BIT(unk_10));
	trace(g->m, "tvb_request", "\"slot\":%u,\"counter\":%u", request->pool, request->number);
	events_post(&g->reports.events, report);
}

/* The request's number is that of the job. */
static void post_limit(struct g17 *g, struct g17_request *request, u32 qnum, u64 descriptor)
{
	u8 *report = request->report;

	g17_report_begin(report, REPORT_LIMIT);
	put_le(report + 0x04, 4, 0);
	put_le(report + 0x08, 4, ENGINE_FRAGMENT);
	put_le(report + 0x0c, 4, qnum);
	put_le(report + 0x10, 8, FW + ((u64)request->number << 8));
	put_le(report + 0x20, 8, 0);
	put_le(report + 0x28, 8, descriptor);
	put_le(report + 0x30, 8, qnum);
	put_le(report + 0x38, 8, request->context);
	put_le(report + 0x40, 8, request->pool);
	g->count.tvb_limit_events++;
	trace(g->m, "tvb_limit", "\"lane\":%u,\"stamp\":%u", qnum, request->number);
	events_post(&g->reports.events, report);
}

static void reply_overdue(struct timer *timer)
{
	struct g17_pool *pool = container_of(timer, struct g17_pool, reply_timer);
	struct g17 *g = pool->g;

	if (!g->hung && !g->fragment_stuck && !g->opt.tvb_bad_counter)
		violation(g->m, "tvb-no-reply", "report %u for pool %u has had no reply for %lu ms",
			  pool->request.type, pool->info.number, g->opt.tvb_reply_ms);
}

static struct g17_request *keep_stray(struct g17 *g, struct g17_request request)
{
	struct g17_request *kept = &g->strays[g->stray_count++ % ARRAY_SIZE(g->strays)];

	*kept = request;
	return kept;
}

static enum g17_step ask(struct g17_job *job, u32 type)
{
	const struct g17_job_info *fragment = &job->task->jobs[ENGINE_FRAGMENT].info;
	struct g17_pool *pool = job->task->pool;
	struct g17_request request = { type, pool->info.number, pool->context, fragment->n,
				       .queue = fragment->queue->record };
	struct g17 *g = pool->g;

	if (type == REPORT_LIMIT && g->opt.tvb_early_limit) {
		post_limit(g, keep_stray(g, request), fragment->queue->qnum, fragment->va);
		job->task->failed = true;
		return G17_DONE;
	}

	pool->request = request;
	pool->request.waiter = job;
	pool->reply_timer.expired = reply_overdue;
	timer_start(g->m, &pool->reply_timer, g->opt.tvb_reply_ms * NS_PER_MS);
	if (type == REPORT_LIMIT) {
		post_limit(g, &pool->request, fragment->queue->qnum, fragment->va);
	} else {
		pool->request.number = pool->requests++ + ODD_NUMBER_STEP * g->opt.tvb_bad_counter;
		post_growth_request(g, &pool->request);
	}
	return G17_STALLED;
}

enum g17_step g17_supply_pages(struct g17_job *vertex)
{
	struct g17_task *task = vertex->task;
	struct render_command *c = &task->render.command;
	const struct g17_pool_info *p = &task->pool->info;
	u64 capacity = G17_BLOCK_PAGES * p->blocks;
	bool synchronous = !(c->flags & RENDER_PROCESS_EMPTY_TILES);

	if (task->tvb_pages <= capacity)
		return G17_BUSY;
	if (!task->refusals || synchronous)
		return ask(vertex, task->refusals < MAX_REFUSALS ? REPORT_GROW : REPORT_LIMIT);

	c->partials = (task->tvb_pages - 1) / capacity;
	task->g->count.partial_renders += c->partials;
	trace(task->g->m, "partial_render",
	      "\"slot\":%u,\"stamp\":%lu,\"passes\":%lu,\"blocks\":%u",
	      p->number, vertex->info.n, c->partials, p->blocks);
	return G17_BUSY;
}

static void reply_layout(struct layout *l, const struct g17_request *request)
{
	if (request->type == REPORT_GROW)
		G17_FIELDS(l,
			   { 0x00, 4, "opcode", CONTROL_GROW },
			   { 0x04, 4, "accepted", request->waiter && layout_peek(l, 0x04, 4) },
			   { 0x08, 4, "pool", request->pool },
			   { 0x0c, 4, "ctx", request->context },
			   { 0x10, 4, "request number", request->number });
	else
		G17_FIELDS(l,
			   { 0x00, 4, "opcode", CONTROL_LIMIT },
			   { 0x04, 4, "kind", ENGINE_FRAGMENT },
			   { 0x08, 8, "3D queue record", request->queue },
			   { 0x10, 8, "stamp value", (u64)request->number << 8 });
}

/* Returns whether the pool has grown. */
static bool take_grant(struct g17_pool *pool)
{
	u64 counts = g17_pool_counts(pool);
	u32 before = pool->info.blocks, blocks = counts;
	struct g17 *g = pool->g;

	if (counts >> 32 != blocks || blocks != before + STEP_BLOCKS || blocks > MOST_BLOCKS) {
		violation(g->m, "tvb-grant",
			  "growth accepted for pool %u with counts %u and %lu, expected both %u, and at most %u",
			  pool->info.number, blocks, counts >> 32, before + STEP_BLOCKS,
			  MOST_BLOCKS);
		return false;
	}
	if (!g17_pool_extend(pool, blocks))
		return false;
	g->count.tvb_growths++;
	g->count.tvb_blocks_granted += blocks - before;
	trace(g->m, "tvb_growth", "\"slot\":%u,\"from\":%u,\"to\":%u", pool->info.number, before,
	      blocks);
	return true;
}

static void take_refusal(struct g17_pool *pool)
{
	u64 counts = g17_pool_counts(pool);
	u32 blocks = pool->info.blocks;
	struct g17 *g = pool->g;

	g->count.tvb_refusals++;
	trace(g->m, "tvb_refusal", "\"slot\":%u", pool->info.number);
	if (counts != ((u64)blocks << 32 | blocks) && !g->m->dead)
		violation(g->m, "tvb-counts",
			  "growth refused for pool %u with counts %u and %lu, expected both still %u",
			  pool->info.number, (u32)counts, counts >> 32, blocks);
	g17_pool_check_list_end(pool);
}

/* The request that @record names; failing that, the one that it was probably meant for. */
static struct g17_request *find_request(struct g17 *g, const u8 *record)
{
	u32 type = record[0] == CONTROL_GROW ? REPORT_GROW : REPORT_LIMIT;
	struct g17_request *likely = NULL;

	for (size_t i = 0; i < G17_POOLS + ARRAY_SIZE(g->strays); i++) {
		struct g17_request *r = i < G17_POOLS ? &g->pools[i].request :
							&g->strays[i - G17_POOLS];

		if (r->type != type)
			continue;
		if (type == REPORT_GROW ?
		    get_le(record + 0x08, 4) == r->pool && get_le(record + 0x10, 4) == r->number :
		    get_le(record + 0x08, 8) == r->queue)
			return r;
		likely = likely ?: r;
	}
	return likely;
}

/* The host moves the report ring's read index before it publishes the reply. */
static void check_report_read(struct g17 *g, const struct g17_request *request)
{
	const struct ring *ring = &g->reports.events.ring;
	u32 read = mem_load(g->m, FW_SPAN(ring->state, 4, FW_SHARED, ring->name)) % ring->slots;
	u8 report[RING_RECORD_SIZE];

	for (u32 i = read; i != ring->write; i = (i + 1) % ring->slots)
		if (mem_read(g->m, FW_SPAN(ring->data + sizeof(report) * i, sizeof(report),
					   FW_SHARED, ring->name), report) &&
		    !memcmp(report, request->report, sizeof(report)))
			violation(g->m, "tvb-reply-order",
				  "report %u at index %u has its reply, but the read index is still %u",
				  request->type, i, read);
}

void g17_take_reply(struct g17 *g, const u8 record[G17_CONTROL_SIZE], struct span span)
{
	struct g17_request *request = find_request(g, record);
	struct g17_task *task;

	if (!request) {
		violation(g->m, "tvb-reply",
			  "control record %u (+0x8 = %#lx, +0x10 = %#lx) answers no open report",
			  record[0], get_le(record + 0x08, 8), get_le(record + 0x10, 8));
		return;
	}
	G17_CHECK(g->m, "tvb-reply", span, record, reply_layout, request);
	check_report_read(g, request);
	request->type = 0;
	if (!request->waiter) {
		g->count.tvb_refusals += record[0] == CONTROL_GROW;
		return;
	}

	task = request->waiter->task;
	request->waiter->stalled = false;
	timer_stop(g->m, &task->pool->reply_timer);
	if (record[0] == CONTROL_LIMIT) {
		task->failed = true;
	} else if (!get_le(record + 0x04, 4)) {
		take_refusal(task->pool);
		task->refusals++;
	} else if (!take_grant(task->pool)) {
		model_crash(g->m, "bad TVB");
	}
}

static void post_stray(struct g17 *g, u32 pool, u32 context, u32 number)
{
	const struct g17_request request = { REPORT_GROW, pool, context, number };

	post_growth_request(g, keep_stray(g, request));
}

void g17_post_strays(void *owner)
{
	struct g17_request odd = { .pool = ODD_POOL, .context = 3, .number = 1 };
	struct g17 *g = owner;
	struct g17_pool *last = &g->pools[g->last_pool];

	if (g->ready && !g->m->dead) {
		if (g->opt.tvb_odd_request)
			post_stray(g, odd.pool, odd.context, 0);
		if (g->opt.tvb_wild_request)
			post_stray(g, UINT32_MAX, UINT32_MAX, 0);
		if (g->opt.tvb_idle_request)
			post_stray(g, g->last_pool, last->context, last->requests++);
		if (g->opt.tvb_stray_limit)
			post_limit(g, &odd, ODD_QNUM, 0);
	}
	g->opt.tvb_odd_request = 0;
	g->opt.tvb_wild_request = 0;
	g->opt.tvb_idle_request = 0;
	g->opt.tvb_stray_limit = 0;
}
