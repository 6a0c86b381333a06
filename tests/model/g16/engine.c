// SPDX-License-Identifier: GPL-2.0-only
/* The three engines: which job each runs next, barriers, and injections into a chosen work. */
#include "g16.h"

bool g16_is_stuck(const struct g16 *g)
{
	return g->m->dead || g->boot.state != BOOT_READY || g->hung || g->fragment_stuck ||
	       g->halt.phase != PHASE_RUNNING;
}

static bool engines_may_run(const struct g16 *g)
{
	return !g->m->dead && !g->hung && g->halt.phase == PHASE_RUNNING && !g->steering.pause &&
	       !events_waiting(&g->rings.events);
}

/* The producer's stamp, and with kind 1 its user timestamps too, must have been stored. */
static bool barrier_is_open(struct g16 *g, const struct g16_job *job,
			    const struct g16_barrier *barrier)
{
	struct g16_lane *producer = map_get_pointer(&g->stamps, barrier->stamp);

	/* Only a lane's firmware stamp releases a barrier. */
	if (!producer)
		return barrier->reached_at_fetch;
	if (!stamp_reached(producer->stamp, barrier->value)) {
		if (stamp_reached(producer->last_stamp, barrier->value) &&
		    producer->event_slot != barrier->event_slot)
			fatal(g->m, "barrier-event",
			      "a barrier before work %#lx waits on event slot %u, but its producer has %u",
			      job->work.va, barrier->event_slot, producer->event_slot);
		return false;
	}
	for (struct g16_job *earlier = TAILQ_FIRST(&producer->jobs);
	     earlier && stamp_reached(barrier->value, earlier->work.stamp);
	     earlier = TAILQ_NEXT(earlier, link)) {
		if (earlier->state >= JOB_TIMED)
			continue;
		if (barrier->after_timestamps)
			return false;
		if (earlier->work.has_user_times && job->work.engine != G16_FRAGMENT)
			violation(g->m, "barrier-kind",
				  "a kind 0 barrier lets work %#lx run before the user timestamps of work %#lx are stored",
				  job->work.va, earlier->work.va);
	}
	return true;
}

static bool pass_barriers(struct g16 *g, struct g16_job *job)
{
	for (; job->barriers_passed < job->barrier_count; job->barriers_passed++) {
		const struct g16_barrier *barrier = &job->barriers[job->barriers_passed];

		if (!barrier_is_open(g, job, barrier))
			return false;
		g16_lane_store(g, job->lane, LANE_READ, barrier->end);
	}
	return true;
}

static void audit_barrier(struct g16 *g, struct g16_job *job)
{
	const struct g16_barrier *barrier = &job->barriers[job->barriers_passed];
	struct g16_lane *producer = map_get_pointer(&g->stamps, barrier->stamp);
	bool orphan = !barrier_is_open(g, job, barrier);

	/* A lane's own later works cannot run before the barrier. */
	if (producer == job->lane)
		orphan &= stamp_reached(barrier->value, job->work.stamp);
	else if (producer)
		orphan &= !stamp_reached(producer->last_stamp, barrier->value);

	if (orphan && job->orphan_suspect)
		fatal(g->m, "barrier-producer",
		      "a barrier before work %#lx waits for %#x at %#lx, which no published work will store",
		      job->work.va, barrier->value, barrier->stamp);
	job->orphan_suspect = orphan;
}

void g16_barriers_audit(struct g16 *g)
{
	for (int slot = 0; slot < G16_EVENT_SLOTS && !g16_is_stuck(g); slot++) {
		struct g16_job *job = g->event_slots[slot] ? g->event_slots[slot]->next : NULL;

		if (job && job->barriers_passed < job->barrier_count)
			audit_barrier(g, job);
	}
}

static void store_stamp(struct g16 *g, struct g16_job *job)
{
	struct g16_lane *lane = job->lane;

	lane->stamp = job->work.stamp;
	lane->next = TAILQ_NEXT(job, link);
	mem_store(g->m, FW_SPAN(lane->fw_stamp, 4, FW_SHARED, "firmware stamp"), lane->stamp);
}

void g16_skip_aborted(struct g16 *g, struct g16_lane *lane)
{
	while (lane->next && lane->next->aborted) {
		struct g16_job *job = lane->next;

		store_stamp(g, job);
		g16_lane_store(g, lane, LANE_READ, job->end);
		g16_job_unlink(g, job);
		TAILQ_INSERT_TAIL(&g->aborted, job, link);
	}
}

static void finish(struct g16 *g, struct g16_job *job)
{
	store_stamp(g, job);
	g->last_finished[job->work.event_slot] = job->work.stamp;
	g16_job_finished(g, job);
	g16_skip_aborted(g, job->lane);
}

void g16_engine_vacate(struct g16 *g, enum g16_engine index)
{
	struct g16_engine_state *engine = &g->engines[index];

	if (!engine->running)
		return;
	timer_stop(g->m, &engine->running->timer);
	g16_lane_add_time(g, engine->running->lane, g->m->now - engine->running_since);
	engine->running = NULL;
}

static void step(struct g16 *g, struct g16_job *job)
{
	enum g16_step next = g16_exec_step(g->executor, &job->work);

	if (g->m->dead)
		return;
	switch (next) {
	case G16_DONE:
		g16_engine_vacate(g, job->work.engine);
		finish(g, job);
		break;
	case G16_BUSY:
		timer_start(g->m, &job->timer, steering_duration(&g->steering, job->work.engine));
		break;
	case G16_STALLED:
		g16_engine_vacate(g, job->work.engine);
		job->state = JOB_STALLED;
		break;
	case G16_FAULT:
		job->faulted = true;
		g16_halt(g, job, &job->work.fault);
		break;
	case G16_ENDLESS:
		g->hung = true;
		trace(g->m, "hang", "\"va\":\"%#lx\"", job->work.va);
		break;
	}
}

static void step_expired(struct timer *timer)
{
	g16_schedule(container_of(timer, struct g16_job, timer)->g);
}

static void inject(struct g16 *g, struct g16_job *job, unsigned int injection)
{
	const struct gpu_fault fault = { job->work.context, g->opt.inject_address, .level = 3 };

	if (injection == INJECT_FAULT || (injection == INJECT_SOFT_FAULT && !g->config.soft_faults))
		g16_halt(g, job, &fault);
	else if (injection == INJECT_LOCKUP)
		g16_halt(g, job, NULL);
	else if (injection == INJECT_HANG)
		g->hung = true;
	else if (injection == INJECT_CRASH)
		model_crash(g->m, "crash on request");
}

static void start(struct g16 *g, struct g16_job *job)
{
	struct g16_lane *compute = job->lane->queue->lanes[G16_COMPUTE];

	if (job->work.engine == G16_FRAGMENT && !job->paired) {
		fatal(g->m, "render-barrier",
		      "the barrier of fragment descriptor %#lx has passed, and no vertex work has named it",
		      job->work.va);
		return;
	}
	job->started = true;
	job->timer.expired = step_expired;
	job->work.follows_compute = compute && compute->works;
	g->steering.last_context = job->work.context;
	g->compute_starts += job->work.engine == G16_COMPUTE;
	if (job->work.engine == G16_VERTEX)
		g->count.compute_works_ahead_max = MAX(g->count.compute_works_ahead_max,
						       g->compute_starts - job->computes_before);
	guards_check(g->m, &job->work.guards);
	g16_group_link(g, job);
	g16_lane_store(g, job->lane, LANE_READ, job->end);
	if (!g->m->dead)
		g16_exec_start(g->executor, &job->work);
}

/* The best priority wins; among equals, the lane that has waited longest. */
static struct g16_lane *best_ready_lane(struct g16 *g, struct g16_engine_state *engine)
{
	struct g16_lane *lane, *best = NULL;

	for (lane = TAILQ_FIRST(&engine->lanes); lane; lane = TAILQ_NEXT(lane, link))
		if (lane->next && lane->next->state == JOB_WAITING && !lane->dead &&
		    (!best || lane->priority < best->priority) && pass_barriers(g, lane->next))
			best = lane;
	return best;
}

static struct g16_job *choose(struct g16 *g, struct g16_engine_state *engine)
{
	struct g16_lane *best = best_ready_lane(g, engine);

	if (!best)
		return NULL;
	TAILQ_REMOVE(&engine->lanes, best, link);
	TAILQ_INSERT_TAIL(&engine->lanes, best, link);
	return best->next;
}

static bool may_start(struct g16 *g, enum g16_engine index)
{
	struct g16_engine_state *compute = &g->engines[G16_COMPUTE];

	if (index == G16_FRAGMENT && g->fragment_stuck)
		return false;
	if (index == G16_COMPUTE || !g->steering.compute_exclusive)
		return true;
	return !compute->running && !best_ready_lane(g, compute);
}

/* Returns whether the engine did anything. */
static bool serve(struct g16 *g, enum g16_engine index)
{
	struct g16_engine_state *engine = &g->engines[index];
	struct g16_job *job = engine->running;
	unsigned int injection;

	if (job) {
		if (job->timer.armed)
			return false;
		step(g, job);
		return true;
	}

	job = may_start(g, index) ? choose(g, engine) : NULL;
	if (!job)
		return false;
	injection = job->started ? INJECT_NONE :
		    steering_take_injection(&g->steering, index, job->work.context, job->work.va);
	if (injection == INJECT_STUCK_FRAGMENT) {
		g->fragment_stuck = true;
		return false;
	}

	engine->running = job;
	engine->running_since = g->m->now;
	job->state = JOB_RUNNING;
	if (!job->started)
		start(g, job);
	inject(g, job, injection);
	return true;
}

void g16_schedule(struct g16 *g)
{
	bool progress = true;

	if (g->m->now < g->regs.awake_at) {
		timer_start(g->m, &g->schedule_timer, g->regs.awake_at - g->m->now);
		return;
	}
	while (progress) {
		progress = false;
		for (int engine = 0; engine < G16_ENGINES && engines_may_run(g); engine++)
			progress |= serve(g, engine);
	}
}

static void schedule_expired(struct timer *timer)
{
	g16_schedule(container_of(timer, struct g16, schedule_timer));
}

/* Through a timer, so that the executor is not called from within itself. */
void g16_wake(struct g16 *g, struct g16_work *work)
{
	struct g16_job *job = job_of(work);

	if (job->state != JOB_STALLED || job->aborted)
		return;
	job->state = JOB_WAITING;
	timer_start(g->m, &g->schedule_timer, 0);
}

void g16_engines_init(struct g16 *g)
{
	for (int engine = 0; engine < G16_ENGINES; engine++)
		TAILQ_INIT(&g->engines[engine].lanes);
	TAILQ_INIT(&g->aborted);
	g->schedule_timer.expired = schedule_expired;
}
