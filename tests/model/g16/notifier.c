// SPDX-License-Identifier: GPL-2.0-only
/* Notifiers, which group works into one report, and a job's way from its engine to retirement. */
#include <stdlib.h>

#include "g16.h"
#include "layout.h"

#define NOTIFIER_SIZE		0x100
#define NOTIFIER_GENERATION	0x08
#define NOTIFIER_COMPLETED	0x0c
#define NOTIFIER_FW_PART	0x28
#define NOTIFIER_LINKED		0x94
#define NOTIFIER_LINKS		0x98
#define NOTIFIER_FW_END		0xa8
#define FW_PART_SIZE		(NOTIFIER_SIZE - NOTIFIER_FW_PART)

#define EVENT_COMPLETION	1
#define RETIRE_NS		(5 * NS_PER_US)

/* For each engine, the group's driver stamp and the last work's value and event slot. */
struct group_engine {
	u64 driver_stamp;
	u32 value;
	unsigned int event_slot;
};

struct g16_group {
	u64 va;
	u64 threshold_va;
	u32 threshold;
	u32 generation;
	unsigned int context;
	struct g16_queue *queue;
	struct group_engine engines[G16_ENGINES];
	u32 fetched;
	u32 completed;
	unsigned int jobs;
	bool linked;
	bool has_aborted;
};

static struct span notifier_part(const struct g16_group *group, u64 offset, u64 size)
{
	return FW_SPAN(group->va + offset, size, FW_CACHED, "notifier");
}

/* What the firmware leaves in its part of a notifier, the same each time. */
static void make_leftovers(u8 part[FW_PART_SIZE], bool linked)
{
	memset(part, 0, FW_PART_SIZE);
	for (unsigned int i = 0; i < NOTIFIER_FW_END - NOTIFIER_FW_PART; i++)
		part[i] = 0x80 | i;
	put_le(part + NOTIFIER_LINKED - NOTIFIER_FW_PART, 4, linked);
}

static void check_fw_part(struct g16 *g, const struct g16_group *group, const u8 *part)
{
	static const u8 zeroes[FW_PART_SIZE];
	u8 leftovers[FW_PART_SIZE];

	make_leftovers(leftovers, false);
	if (memcmp(part, zeroes, FW_PART_SIZE) && memcmp(part, leftovers, FW_PART_SIZE))
		violation(g->m, "notifier-reuse",
			  "from +0x28 on, notifier %#lx is neither as the firmware left it nor all zero",
			  group->va);
}

static struct span threshold_span(const struct g16_group *group, enum g16_engine engine)
{
	return FW_SPAN(group->threshold_va, 4, engine == G16_COMPUTE ? FW_CACHED : FW_SHARED,
		       "notifier threshold");
}

static void open_group(struct g16 *g, struct g16_group *group, const struct g16_work *work)
{
	bool compute = work->engine == G16_COMPUTE;
	u8 bytes[NOTIFIER_SIZE];
	bool readable = mem_read(g->m, notifier_part(group, 0, NOTIFIER_SIZE), bytes);
	const struct field fields[] = {
		{ 0x00, 8, "threshold", get_le(bytes, 8) },
		{ NOTIFIER_GENERATION, 4, "generation",
		  compute ? get_le(bytes + NOTIFIER_GENERATION, 4) : work->stamp },
		{ NOTIFIER_COMPLETED, 4, "completed", 0 },
		{ 0x10, 4, "unk_10", 0x50 },
		{ 0x24, 4, "ctx", work->context },
	};

	if (!readable)
		return;
	layout_check(g->m, "notifier", notifier_part(group, 0, NOTIFIER_FW_PART), bytes, fields,
		     ARRAY_SIZE(fields));
	check_fw_part(g, group, bytes + NOTIFIER_FW_PART);

	group->threshold_va = get_le(bytes, 8);
	group->generation = get_le(bytes + NOTIFIER_GENERATION, 4);
	group->threshold = mem_load(g->m, threshold_span(group, work->engine));
	if (compute ? group->threshold != 1 : !group->threshold || group->threshold % 2)
		fatal(g->m, "notifier-threshold", "notifier %#lx has threshold %u, expected %s",
		      group->va, group->threshold, compute ? "1" : "2 for each render");
}

/* The works of a group share these objects with each other, and with nothing else. */
static bool guard_shared(struct g16 *g, struct g16_work *work, struct span span, bool first)
{
	return first ? guard_object(g->m, &work->guards, span) :
		       guard_bytes(g->m, &work->guards, span);
}

static void take_driver_stamp(struct g16 *g, struct g16_group *group, struct g16_work *work)
{
	struct span span = FW_SPAN(work->driver_stamp, 4, FW_SHARED, "driver stamp");
	struct group_engine *engine = &group->engines[work->engine];
	u32 value = mem_load(g->m, span);

	if (!guard_shared(g, work, span, !engine->driver_stamp))
		return;
	if (engine->driver_stamp && engine->driver_stamp != work->driver_stamp)
		violation(g->m, "driver-stamp",
			  "%s works of notifier %#lx name driver stamps %#lx and %#lx",
			  engine_names[work->engine], group->va, engine->driver_stamp,
			  work->driver_stamp);
	else if (!engine->driver_stamp && value != work->stamp - G16_STAMP_STEP)
		violation(g->m, "driver-stamp", "driver stamp %#lx holds %#x, expected %#x",
			  work->driver_stamp, value, work->stamp - G16_STAMP_STEP);
	*engine = (struct group_engine){ work->driver_stamp, work->stamp, work->event_slot };
}

void g16_group_join(struct g16 *g, struct g16_job *job)
{
	struct g16_work *work = &job->work;
	struct g16_group *group = map_get_pointer(&g->groups, work->notifier);

	if (!group) {
		group = model_alloc(sizeof(*group));
		group->va = work->notifier;
		group->context = work->context;
		group->queue = job->lane->queue;
		map_put_pointer(&g->groups, group->va, group);
		open_group(g, group, work);
	} else if (group->fetched == group->threshold || group->queue != job->lane->queue ||
		   group->context != work->context || work->engine == G16_COMPUTE) {
		fatal(g->m, "notifier-busy",
		      "work %#lx names notifier %#lx, whose group of %u is complete or another's, and has not retired",
		      work->va, group->va, group->threshold);
	}

	job->group = group;
	group->jobs++;
	group->fetched++;
	work->generation = group->generation;
	guard_shared(g, work, notifier_part(group, 0, NOTIFIER_SIZE), group->fetched == 1);
	guard_shared(g, work, threshold_span(group, work->engine), group->fetched == 1);
	take_driver_stamp(g, group, work);
}

void g16_group_leave(struct g16 *g, struct g16_job *job)
{
	if (--job->group->jobs)
		return;
	map_put(&g->groups, job->group->va, 0);
	free(job->group);
}

static void set_linked(struct g16 *g, struct g16_group *group, bool linked)
{
	struct g16_queue *queue = group->queue;
	u8 leftovers[FW_PART_SIZE];

	group->linked = linked;
	queue->linked += linked ? 1 : -1;
	if (linked || !queue->linked)
		mem_store(g->m, FW_SPAN(queue->job_list, 8, FW_SHARED, "job list"),
			  linked ? group->va + NOTIFIER_LINKS : 0);
	if (linked) {
		make_leftovers(leftovers, true);
		mem_write(g->m, notifier_part(group, NOTIFIER_FW_PART, FW_PART_SIZE), leftovers);
	} else {
		mem_store(g->m, notifier_part(group, NOTIFIER_LINKED, 4), 0);
	}
}

void g16_group_link(struct g16 *g, struct g16_job *job)
{
	if (!job->group->linked)
		set_linked(g, job->group, true);
}

void g16_group_abort(struct g16_job *job)
{
	job->group->has_aborted = true;
}

static void report_group(struct g16 *g, const struct group_engine engines[G16_ENGINES])
{
	u8 event[G16_RECORD_SIZE] = { EVENT_COMPLETION };

	for (const struct group_engine *e = engines; e < engines + G16_ENGINES; e++) {
		if (!e->driver_stamp)
			continue;
		mem_store(g->m, FW_SPAN(e->driver_stamp, 4, FW_SHARED, "driver stamp"), e->value);
		event[4 + e->event_slot / 8] |= 1 << e->event_slot % 8;
	}
	g16_chatter(g);
	for (u64 copies = 1 + g->steering.double_events; copies; copies--)
		g16_post_event(g, event);
}

/* The stores that end it may let the host reuse its memory at once, so they come last. */
static void retire_one(struct g16 *g, struct g16_job *job)
{
	struct g16_group group = *job->group;
	struct g16_lane *lane = job->lane;
	bool closes_group = job->closes_group;
	u32 end = job->end;

	guards_check(g->m, &job->work.guards);
	/* Nothing of a render is free until both its works have retired. */
	if (job->work.partner)
		guards_move(&job->work.partner->guards, &job->work.guards);
	g16_job_unlink(g, job);
	g16_job_free(g, job);
	if (closes_group)
		set_linked(g, &group, false);
	g16_lane_store(g, lane, LANE_DONE, end);
}

/* A change of the options can let a job overtake those before it. */
static void retire(struct g16 *g, struct g16_job *job)
{
	while (TAILQ_FIRST(&job->lane->jobs) != job)
		retire_one(g, TAILQ_FIRST(&job->lane->jobs));
	retire_one(g, job);
}

static void count_completion(struct g16 *g, struct g16_job *job)
{
	struct g16_group *group = job->group;

	job->state = JOB_REPORTED;
	job->closes_group = ++group->completed == group->threshold;
	mem_store(g->m, notifier_part(group, NOTIFIER_COMPLETED, 4), group->completed);
	if (group->completed == group->fetched && !job->closes_group && !group->has_aborted)
		fatal(g->m, "notifier-threshold",
		      "notifier %#lx has threshold %u but only %u works, so they are never reported",
		      group->va, group->threshold, group->fetched);

	g->count.in_flight -= job->work.engine != G16_VERTEX;
	g->count.renders += job->work.engine == G16_FRAGMENT;
	g->count.computes += job->work.engine == G16_COMPUTE;
	trace(g->m, "complete", "\"engine\":\"%s\",\"lane\":\"%#lx\",\"stamp\":%u",
	      engine_names[job->work.engine], job->lane->info, job->work.stamp);
}

static void notifier_pass(struct g16 *g, struct g16_job *job)
{
	struct g16_group group;
	bool closes_group;

	guards_check(g->m, &job->work.guards);
	count_completion(g, job);
	group = *job->group;
	closes_group = job->closes_group;

	if (g->steering.retire == RETIRE_EARLY)
		retire(g, job);
	else
		timer_start(g->m, &job->timer,
			    g->steering.retire == RETIRE_LATE ? LATE_NS : RETIRE_NS);
	if (closes_group)
		report_group(g, group.engines);
}

static void job_expired(struct timer *timer)
{
	struct g16_job *job = container_of(timer, struct g16_job, timer);
	struct g16_job *previous = TAILQ_PREV(job, g16_jobs, link);
	struct g16 *g = job->g;

	if (previous && previous->state <= job->state && previous->state != JOB_REPORTED) {
		timer_start(g->m, timer, RETIRE_NS);
	} else if (job->state == JOB_FINISHED) {
		job->state = JOB_TIMED;
		g16_exec_complete(g->executor, &job->work);
		timer_start(g->m, timer, g->steering.report_ns);
		g16_schedule(g);
	} else if (job->state == JOB_TIMED) {
		notifier_pass(g, job);
	} else {
		retire(g, job);
	}
}

void g16_job_finished(struct g16 *g, struct g16_job *job)
{
	job->state = JOB_FINISHED;
	job->timer.expired = job_expired;
	timer_start(g->m, &job->timer, g->steering.report_ns);
}
