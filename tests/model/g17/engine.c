// SPDX-License-Identifier: GPL-2.0-only
/* The three engines: which job each runs next, and injections into a chosen one. */
#include "g17.h"

/* The primer is part of start-up, so the options that pace and disturb jobs pass it by. */
#define PRIMER_NS	(13 * NS_PER_US)

void g17_hang(struct g17 *g, bool report)
{
	g->hung = true;
	if (report)
		events_post(&g->reports.events, (const u8 [RING_RECORD_SIZE]) { REPORT_HANG });
}

static bool is_paused(const struct g17_job *job)
{
	return job->task->g->steering.pause && !g17_is_primer(job);
}

static bool is_ready(const struct g17_job *job)
{
	const struct g17_queue *queues = job->task->g->queues;

	for (unsigned int i = 0; i < job->info.wait_count && !job->started; i++)
		if (queues[G17_WAIT_QNUM(job->info.waits[i])].finished <
		    G17_WAIT_NUMBER(job->info.waits[i]))
			return false;
	return !job->stalled && !is_paused(job);
}

/* The best class wins; among equals, the queue that has waited longest. */
static struct g17_queue *best_queue(struct g17_engine *engine)
{
	struct g17_queue *q, *best = NULL;

	for (q = TAILQ_FIRST(&engine->queues); q; q = TAILQ_NEXT(q, link))
		if ((!best || q->info.priority < best->info.priority) &&
		    is_ready(TAILQ_FIRST(&q->jobs)))
			best = q;
	return best;
}

static void vacate(struct g17_engine *engine)
{
	struct g17 *g = engine->g;

	if (!g17_is_primer(engine->running))
		g->count.busy_ns[engine - g->engines] += g->m->now - engine->running_since;
	engine->running = NULL;
}

static void get_stuck(struct g17_job *job)
{
	const struct gpu_fault *fault = &job->task->fault;
	struct g17 *g = job->task->g;

	if (fault->va) {
		g->count.faults++;
		trace(g->m, "fault",
		      "\"context\":%u,\"address\":\"%#lx\",\"write\":%u,\"reason\":%u",
		      fault->context, fault->va, fault->write, fault->reason);
	}
	trace(g->m, "hang", "\"va\":\"%#lx\"", job->info.va);
	g17_hang(g, job->task->hangs);
}

static void step(struct g17_engine *engine)
{
	struct g17_job *job = engine->running;
	unsigned int kind = job->queue->info.kind;
	struct g17 *g = engine->g;
	enum g17_step next = G17_DONE;

	if (!job->task->skipped)
		next = kind == ENGINE_COMPUTE ? g17_compute_step(job) : g17_render_step(job);
	if (g->m->dead)
		return;

	switch (next) {
	case G17_DONE:
		vacate(engine);
		g17_job_finished(job);
		break;
	case G17_BUSY:
		timer_start(g->m, &engine->timer,
			    g17_is_primer(job) ? PRIMER_NS : steering_duration(&g->steering, kind));
		break;
	case G17_STALLED:
		vacate(engine);
		job->stalled = true;
		break;
	case G17_STUCK:
		get_stuck(job);
		break;
	}
}

/* Returns whether the job starts all the same. */
static bool inject(struct g17_job *job)
{
	const struct g17_queue_info *q = &job->queue->info;
	struct g17 *g = job->task->g;
	unsigned int injection = steering_take_injection(&g->steering, q->kind, q->context,
							 job->info.va);

	g->count.faults += injection == INJECT_FAULT;
	if (injection == INJECT_FAULT || injection == INJECT_LOCKUP || injection == INJECT_HANG)
		g17_hang(g, injection != INJECT_HANG);
	else if (injection == INJECT_CRASH || injection == INJECT_CRASH_SECONDARY)
		g17_crash(g, injection == INJECT_CRASH_SECONDARY, "crash on request");
	else if (injection == INJECT_SKIP)
		job->task->skipped = true;
	else if (injection == INJECT_STUCK_FRAGMENT)
		g->fragment_stuck = true;
	return injection != INJECT_STUCK_FRAGMENT;
}

static bool start(struct g17_job *job)
{
	unsigned int kind = job->queue->info.kind;
	struct g17 *g = job->task->g;

	if (g17_is_primer(job)) {
		if (!g17_boot_may_pass(&g->instances[PRIMARY], STEP_PRIMER))
			return false;
	} else {
		if (!inject(job))
			return false;
		g->steering.last_context = job->queue->info.context;
		g->compute_starts += kind == ENGINE_COMPUTE;
	}
	if (kind == ENGINE_VERTEX)
		g->count.compute_works_ahead_max =
			MAX(g->count.compute_works_ahead_max,
			    g->compute_starts - job->task->computes_before);
	g17_job_started(job);
	return true;
}

static bool may_start(struct g17 *g, unsigned int kind)
{
	struct g17_engine *compute = &g->engines[ENGINE_COMPUTE];

	if (kind == ENGINE_FRAGMENT && g->fragment_stuck)
		return false;
	return kind == ENGINE_COMPUTE || !g->steering.compute_exclusive ||
	       (!compute->running && !best_queue(compute));
}

/* Returns whether the engine did anything. */
static bool serve(struct g17 *g, unsigned int kind)
{
	struct g17_engine *engine = &g->engines[kind];
	struct g17_queue *q;

	if (g->m->dead || g->hung || g17_rings_full(g))
		return false;
	if (engine->running) {
		if (engine->timer.armed || is_paused(engine->running))
			return false;
		step(engine);
		return true;
	}

	q = may_start(g, kind) ? best_queue(engine) : NULL;
	if (!q || (!TAILQ_FIRST(&q->jobs)->started && !start(TAILQ_FIRST(&q->jobs))))
		return false;
	TAILQ_REMOVE(&engine->queues, q, link);
	TAILQ_INSERT_TAIL(&engine->queues, q, link);
	engine->running = TAILQ_FIRST(&q->jobs);
	engine->running_since = g->m->now;
	return true;
}

void g17_schedule(struct g17 *g)
{
	for (bool progress = true; progress;) {
		progress = false;
		for (unsigned int kind = 0; kind < ENGINES; kind++)
			progress |= serve(g, kind);
	}
}

static void engine_expired(struct timer *timer)
{
	g17_schedule(container_of(timer, struct g17_engine, timer)->g);
}

void g17_engines_init(struct g17 *g)
{
	TAILQ_INIT(&g->tasks);
	for (struct g17_engine *engine = g->engines; engine < g->engines + ENGINES; engine++) {
		engine->g = g;
		engine->timer.expired = engine_expired;
		TAILQ_INIT(&engine->queues);
	}
}
