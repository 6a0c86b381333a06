// SPDX-License-Identifier: GPL-2.0-only
/* What jobs of every kind have: items, job record, waits, timestamps and status record. */
#include <stdlib.h>

#include "g17.h"

#define LIST_ALIGN		32
#define LINE_SIZE		64
#define COMPUTE_EVENT_SIZE	0x400

enum { START, END };

struct g17_task *g17_task_create(struct g17 *g)
{
	struct g17_task *task = model_alloc(sizeof(*task));

	task->g = g;
	task->jobs[0].task = task;
	task->jobs[1].task = task;
	task->bank = BANKS;
	task->access = (struct gpu_access){
		&g->workload, 0, USC_BASE, &task->fault, &task->guards, &task->guarded,
	};
	TAILQ_INSERT_TAIL(&g->tasks, task, link);
	return task;
}

void g17_task_free(struct g17_task *task)
{
	struct g17 *g = task->g;

	if (task->bank != BANKS)
		g->banks[task->bank].users--;
	if (task->pool)
		task->pool->claim.users--;
	guards_drop(g->m, &task->guards);
	map_clear(&task->guarded);
	TAILQ_REMOVE(&g->tasks, task, link);
	free(task);
}

struct span g17_job_span(const struct g17_job *job, u64 va, u64 size, enum mem_class render,
			 const char *name)
{
	return FW_SPAN(va, size, g17_class(&job->queue->info, va, render), name);
}

void g17_check_address(struct model *m, const char *object, const char *name, u64 found,
		       u64 expected)
{
	if (found != expected && !m->dead)
		violation(m, "fixed-address", "%s has its %s at %#lx, expected %#lx", object, name,
			  found, expected);
}

void g17_check_same_memory(struct model *m, struct span original, struct span view)
{
	struct mapping a, b;

	if (!mem_check(m, original) || !mem_check(m, view))
		return;
	for (u64 offset = 0; offset < view.size; offset += GPU_PAGE_SIZE - a.pa % GPU_PAGE_SIZE) {
		mem_translate(m, original.space, original.va + offset, &a);
		mem_translate(m, view.space, view.va + offset, &b);
		if (a.pa != b.pa) {
			violation(m, "alias",
				  "%s: %s address %#lx is PA %#lx, expected %#lx as for %#lx",
				  view.name, mem_space_name(view.space), view.va + offset, b.pa,
				  a.pa, original.va + offset);
			return;
		}
	}
}

void g17_check_distinct(struct model *m, struct map *seen, struct span span)
{
	struct mapping found;

	if (!mem_check(m, span))
		return;
	for (u64 va = span.va; va < span.va + span.size; va += GPU_PAGE_SIZE) {
		mem_translate(m, span.space, va, &found);
		if (map_get(seen, found.pa)) {
			fatal(m, "overlap", "%s: %s addresses %#lx and %#lx are both PA %#lx",
			      span.name, mem_space_name(span.space), map_get(seen, found.pa), va,
			      found.pa);
			return;
		}
		map_put(seen, found.pa, va);
	}
}

void g17_guard_named(struct g17_task *task, u64 va)
{
	struct span span = GPU_SPAN(task->access.context, va, 1, GPU_READABLE | GPU_WRITABLE,
				    "page that a descriptor names");
	struct mapping found;

	if (va && mem_translate(task->g->m, span.space, va, &found))
		guard_mapping(task->g->m, &task->guards, span);
}

/* One job's two views of its status record may be the same memory. */
static bool overlap(const struct g17_occupied *a, const struct g17_occupied *b, bool same_task)
{
	if (a->span.space == b->span.space &&
	    (a->span.va - b->span.va < b->span.size || b->span.va - a->span.va < a->span.size))
		return true;
	return !same_task && a->pa == b->pa;
}

void g17_occupy(struct g17_job *job, struct span span)
{
	struct g17_task *task = job->task, *user;
	struct g17_occupied mine = { span };
	struct g17 *g = task->g;
	struct mapping found;

	if (!guard_mapping(g->m, &task->guards, span))
		return;
	mem_translate(g->m, span.space, span.va, &found);
	mine.pa = found.pa;
	for (user = TAILQ_FIRST(&g->tasks); user; user = TAILQ_NEXT(user, link)) {
		for (unsigned int i = 0; i < user->occupied_count; i++) {
			const struct g17_occupied *theirs = &user->occupied[i];

			if (!overlap(&mine, theirs, user == task))
				continue;
			violation(g->m, "object-shared",
				  "%s at %#lx of job %lu on queue %u overlaps the %s at %#lx of unfinished job %lu on queue %u",
				  span.name, span.va, job->info.n, job->queue->info.qnum,
				  theirs->span.name, theirs->span.va, user->jobs[0].info.n,
				  user->jobs[0].queue->info.qnum);
			return;
		}
	}
	task->occupied[task->occupied_count++] = mine;
}

/* A 3D job waits for its TA job alone. Other jobs may wait for any that has been published. */
static void take_waits(struct g17_job *job, const u8 *record)
{
	struct g17_job_info *info = &job->info;
	unsigned int qnum = info->queue->qnum;
	struct g17 *g = job->task->g;

	if (info->queue->kind == ENGINE_FRAGMENT) {
		info->waits[info->wait_count++] = G17_WAIT(qnum - 1, info->n);
		return;
	}
	for (u32 mask = get_le(record + 0x20, 4) >> 1; mask & 1; mask >>= 1) {
		u64 wait = get_le(record + G17_RECORD_WAITS + 8 * info->wait_count, 8);

		if (G17_WAIT_QNUM(wait) >= G17_QUEUES || G17_WAIT_QNUM(wait) == qnum ||
		    G17_WAIT_NUMBER(wait) > g->queues[G17_WAIT_QNUM(wait)].n) {
			fatal(g->m, "wait",
			      "job %lu on queue %u: wait %u is %#lx, expected a published job of another queue",
			      info->n, qnum, info->wait_count, wait);
			return;
		}
		info->waits[info->wait_count++] = wait;
		g->count.barriers++;
	}
}

static void check_items(struct g17_job *job, const struct g17_render_info *render)
{
	const struct g17_job_info *info = &job->info;
	struct span event = g17_job_span(job, job->event, G17_EVENT_SIZE, FW_CACHED, "event item");
	struct span bind = g17_job_span(job, job->bind, G17_BIND_SIZE, FW_CACHED, "bind item");
	struct span record = FW_SPAN(info->queue->ring_fw + info->n % G17_RECORDS * G17_RECORD_SIZE,
				     G17_RECORD_SIZE, FW_SHARED, "job record");
	struct guards *guards = &job->task->guards;
	struct model *m = job->task->g->m;
	u8 bytes[G17_RECORD_SIZE];

	G17_CHECK(m, "event-item", event, NULL, g17_event_layout, info);
	if (!render) {
		event.size = COMPUTE_EVENT_SIZE;
		check_zeroed(m, within(event, G17_EVENT_SIZE, event.size - G17_EVENT_SIZE));
	}
	g17_occupy(job, event);
	guard_bytes(m, guards, event);
	if (job->bind) {
		G17_CHECK(m, "bind-item", bind, NULL, g17_bind_layout, info, render);
		g17_occupy(job, bind);
		guard_bytes(m, guards, bind);
	}
	mem_read(m, record, bytes);
	take_waits(job, bytes);
	G17_CHECK(m, "job-record", record, bytes, g17_record_layout, info);
	guard_bytes(m, guards, record);
}

static struct span status_span(const struct g17_job *job)
{
	return FW_SPAN(job->info.status_fw, G17_STATUS_SIZE, FW_SHARED, "status record");
}

static struct span client_status_span(const struct g17_job *job)
{
	return GPU_SPAN(job->queue->info.context, job->info.status_va, G17_STATUS_SIZE, GPU_RW,
			"status record's client side");
}

static struct span times_span(const struct g17_job *job)
{
	return FW_SPAN(job->info.fw_ts, 16, FW_SHARED, "firmware timestamps");
}

void g17_check_job(struct g17_job *job, u64 size, const struct g17_render_info *render)
{
	struct g17_job_info *info = &job->info;
	const struct g17_queue_info *q = info->queue;
	struct span descriptor = g17_job_span(job, info->va, size, FW_CACHED, "descriptor");
	struct span alias = GPU_SPAN(0, info->low, size, GPU_RO, "descriptor's low alias");
	struct g17_task *task = job->task;
	struct g17 *g = task->g;
	struct model *m = g->m;

	trace_hex(m, g17_is_primer(job) ? "primer" : engine_names[q->kind], job->bytes,
		  g->steering.last[q->kind].size,
		  "\"va\":\"%#lx\",\"lane\":%u,\"priority\":%u,\"context\":%u,\"stamp\":%lu",
		  info->va, q->qnum, q->priority, q->context, info->n);
	g->count.works[q->priority] += !g17_is_primer(job);
	check_items(job, render);
	if (info->low % LIST_ALIGN)
		violation(m, "alias", "%s at %#lx, expected a multiple of 32", alias.name,
			  alias.va);
	g17_occupy(job, descriptor);
	guard_bytes(m, &task->guards, descriptor);
	guard_mapping(m, &task->guards, alias);
	g17_check_same_memory(m, descriptor, alias);

	g17_occupy(job, client_status_span(job));
	if (render)
		g17_check_same_memory(m, status_span(job), client_status_span(job));
	else
		g17_occupy(job, status_span(job));
	check_zeroed(m, status_span(job));
	guard_bytes(m, &task->guards, status_span(job));
	for (int i = START; i <= END; i++)
		info->user_ts[i] = take_user_timestamp(m, &task->guards, info->va, G17_TIMESTAMPS,
						       info->user_ts[i]);
	if (q->kind == ENGINE_FRAGMENT)
		return;

	g17_occupy(job, FW_SPAN(info->fw_ts & -LINE_SIZE, LINE_SIZE, FW_SHARED,
				"firmware timestamps' line"));
	check_zeroed(m, times_span(job));
	task->access.context = q->context;
	if (!g17_is_primer(job))
		g->count.in_flight++;
	g->count.in_flight_max = MAX(g->count.in_flight_max, g->count.in_flight);
}

void g17_job_started(struct g17_job *job)
{
	static const u32 start_pointers[] = { 0x90e, 0x21a8 };
	unsigned int kind = job->queue->info.kind;
	struct model *m = job->task->g->m;

	job->started = true;
	guards_check(m, &job->task->guards);
	g17_queue_start(job);
	if (job->task->skipped)
		return;
	mem_store(m, within(times_span(job), 0, 8), firmware_ticks(m));
	if (!job->info.user_ts[START])
		return;
	mem_store(m, user_timestamp(job->info.user_ts[START]), m->now);
	if (kind != ENGINE_COMPUTE)
		mem_store(m,
			  FW_SPAN(job->info.va + start_pointers[kind], 8, FW_CACHED, "descriptor"),
			  0);
}

static void write_end_time(const struct g17_job *job)
{
	struct model *m = job->task->g->m;

	mem_store(m, within(times_span(job), 8, 8), firmware_ticks(m) + 1);
}

static bool ends_late(const struct g17_job *job)
{
	return job->task->g->opt.late_end_ns && !job->task->skipped && !g17_is_primer(job);
}

static void end_expired(struct timer *timer)
{
	struct g17_task *task = container_of(timer, struct g17_task, end_timer);

	guards_check(task->g->m, &task->guards);
	write_end_time(&task->jobs[0]);
	g17_task_free(task);
}

/* The host may take a job for complete as soon as it sees these, so nothing else may follow. */
static void write_marks(const struct g17_job *job)
{
	struct model *m = job->task->g->m;
	bool compute = job->queue->info.kind == ENGINE_COMPUTE;
	bool has_end = !g17_is_primer(job) && job->queue->info.qnum;

	if (job->info.user_ts[END])
		mem_store(m, user_timestamp(job->info.user_ts[END]), m->now);
	if (compute) {
		mem_fill(m, client_status_span(job), RUBBISH);
		mem_fill(m, status_span(job), RUBBISH);
	}
	if (has_end && !ends_late(job))
		write_end_time(job);
	if (!compute)
		mem_store(m, within(status_span(job), G17_STATUS_SIZE - 8, 8), 1);
}

static void count_completion(const struct g17_job *job)
{
	struct g17_counters *count = &job->task->g->count;

	if (g17_is_primer(job))
		count->primers++;
	else if (job->queue->info.kind == ENGINE_COMPUTE)
		count->computes++;
	else
		count->renders++;
}

void g17_job_finished(struct g17_job *job)
{
	struct g17_task *task = job->task;
	struct g17_queue *q = job->queue;
	unsigned int kind = q->info.kind;
	struct g17 *g = task->g;

	guards_check(g->m, &task->guards);
	g17_queue_unlink(job);
	if (!task->skipped) {
		if (kind == ENGINE_COMPUTE)
			g17_compute_end(job);
		else
			g17_render_end(job);
		write_marks(job);
		trace(g->m, "complete", "\"engine\":\"%s\",\"lane\":%u,\"stamp\":%lu",
		      engine_names[kind], q->info.qnum, job->info.n);
	}
	g17_queue_retire(q, job->end);
	if (kind == ENGINE_VERTEX)
		return;

	g->count.in_flight -= !g17_is_primer(job);
	if (!task->skipped)
		count_completion(job);
	if (!task->skipped && !task->failed) {
		g17_report_progress(g, task->jobs[0].queue->info.qnum);
		g17_report_progress(g, q->info.qnum);
	}
	if (!ends_late(job)) {
		g17_task_free(task);
		return;
	}
	task->end_timer.expired = end_expired;
	timer_start(g->m, &task->end_timer, g->steering.report_ns + g->opt.late_end_ns);
}
