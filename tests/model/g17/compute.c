// SPDX-License-Identifier: GPL-2.0-only
/* A compute job, and the primer that may be the first. */
#include "g17.h"

#define MAPPED_SIZE		0x1040
#define SAVE_AREA_SIZE		0xc000
#define SHORT_LIST		36
#define STATUS_REGISTER		31
#define PRIMER_COUNTER		(FW + 0x1630004)

#define CDM_TYPE(word)		((word) >> 29)
#define CDM_LAUNCH		0
#define CDM_BARRIER		3
#define APPLE9_LAUNCH_WORD_3	0x40000001
#define MAX_LEADING_BARRIERS	8

static void decode(struct g17_job *job)
{
	struct g17_compute_info *c = &job->task->compute;
	const u8 *list = job->bytes + G17_COMPUTE_LIST;
	struct g17_job_info *info = &job->info;

	c->short_list = g17_is_primer(job) || g17_field(job, 0x748, 2) == SHORT_LIST;
	c->save_area = register_value(list, 0);
	c->operand_state = G17_OPERAND_STATE;
	c->command = (struct compute_command){
		.stream_base = register_value(list, 1),
		.stream_last = g17_field(job, 0xee0, 8),
		.sampler_heap = g17_field(job, 0xf2c, 8),
		.sampler_count = g17_field(job, 0xf34, 4),
		.ts_start = g17_field(job, 0xf8c, 8),
		.ts_end = g17_field(job, 0xf94, 8),
	};
	info->low = g17_field(job, 0x740, 8) - G17_COMPUTE_LIST;
	info->sched = g17_field(job, 0x010, 8);
	info->operands = g17_field(job, 0xfb2, 8);
	info->stamps[0] = g17_field(job, 0xf40, 8);
	info->stamps[1] = g17_field(job, 0xf48, 8);
	info->fw_ts = g17_field(job, 0xf7c, 8);
	info->user_ts[0] = c->command.ts_start;
	info->user_ts[1] = c->command.ts_end;
	info->status_fw = g17_field(job, 0xfcb, 8);
	info->status_va = register_value(list, STATUS_REGISTER - (c->short_list ? 4 : 0)) & ~1ull;
}

static struct span sched_span(const struct g17_job *job)
{
	return g17_job_span(job, job->info.sched, G17_SCHED_SIZE, 0, "scheduler record");
}

static struct span stamp_span(const struct g17_job *job, unsigned int which)
{
	return g17_job_span(job, job->info.stamps[which], 8, 0, "stamp word");
}

static struct span save_span(const struct g17_job *job)
{
	return GPU_SPAN(job->queue->info.context, job->task->compute.save_area, SAVE_AREA_SIZE,
			GPU_RW, "save area");
}

static void check_sched_record(struct g17_job *job)
{
	struct model *m = job->task->g->m;
	bool primer = g17_is_primer(job);
	u64 counter = primer ? PRIMER_COUNTER : mem_load(m, within(sched_span(job), 0, 8));
	u32 count;

	G17_CHECK(m, "scheduler-record", sched_span(job), NULL, g17_compute_sched_layout,
		  &job->info, counter);
	g17_occupy(job, sched_span(job));
	count = mem_load(m, FW_SPAN(counter, 4, primer ? FW_SHARED_RO : FW_SHARED,
				    "scheduler counter"));
	if (count != 1 && !m->dead)
		violation(m, "scheduler-counter",
			  "the scheduler counter at %#lx is %u for job %lu on queue %u, expected 1",
			  counter, count, job->info.n, job->queue->info.qnum);
}

static void check_primer(struct g17_job *job)
{
	const struct g17_job_info *info = &job->info;
	struct g17 *g = job->task->g;
	u64 counter = mem_load(g->m, FW_SPAN(info->operands + G17_OPERANDS_COUNTER, 8, FW_CACHED,
					     "operand descriptor"));
	const struct { const char *name; u64 found, expected; } places[] = {
		{ "descriptor", info->va, FW + 0xc0358000 },
		{ "descriptor's low alias", info->low, 0x7000340000 },
		{ "stamp_a", info->stamps[0], FW + 0x1c8008 },
		{ "stamp_b", info->stamps[1], FW + 0xc07c0008 },
		{ "bind item", job->bind, FW + 0xc0605e80 },
		{ "event item", job->event, FW + 0xc05ea200 },
		{ "scheduler record", info->sched, FW + 0xc0868100 },
		{ "operand descriptor", info->operands, FW + 0xc0870000 },
		{ "operand counter", counter, FW + 0x1638000 },
		{ "status record", info->status_fw, FW + 0x1640000 },
	};
	u64 table = g->m->uat->context_table;

	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		g17_check_address(g->m, "the primer", places[i].name, places[i].found,
				  places[i].expected);
	if (g17_check_context(g, 3, "the primer"))
		g17_check_address(g->m, "context 3", "root, which is the primer's,",
				  phys_load(g->m, table + 3 * 16, 8) & UAT_ADDRESS_MASK,
				  phys_load(g->m, table + 2 * 16, 8) & UAT_ADDRESS_MASK);
	if (!g->primer_staged || g->renders_fetched || g->computes_fetched)
		violation(g->m, "primer",
			  "the primer follows %lu jobs and its channel slot was %s at the init message; expected it first, and written by then",
			  g->renders_fetched + g->computes_fetched,
			  g->primer_staged ? "written" : "zero");
}

/* No field tells upstream Mesa's streams from others, but the first launch does. */
static bool is_upstream(const struct g17_task *task)
{
	u64 va = task->compute.command.stream_base;
	struct model *m = task->g->m;
	struct gpu_fault fault;
	u32 word = 0;

	if (!m->upstream_layout)
		return false;
	for (int i = 0; i < MAX_LEADING_BARRIERS; i++, va += 4)
		if (!gpu_read(m, task->access.context, va, &word, 4, &fault) ||
		    CDM_TYPE(word) != CDM_BARRIER)
			break;
	return CDM_TYPE(word) != CDM_LAUNCH ||
	       !gpu_read(m, task->access.context, va + 12, &word, 4, &fault) ||
	       word != APPLE9_LAUNCH_WORD_3;
}

static void check_stream(struct g17_task *task)
{
	const struct compute_command *c = &task->compute.command;
	struct model *m = task->g->m;
	struct stream_result walk;

	if (is_upstream(task))
		task->access.usc_base = UPSTREAM_USC_BASE;
	walk = workload_preview(&task->access, STREAM_CDM, c->stream_base, false);
	if (walk.outcome != STREAM_COMPLETE || walk.links || m->upstream_layout ||
	    walk.block == c->stream_last)
		return;
	violation(m, "compute-stream-end",
		  "compute descriptor at %#lx: +0xee0 is %#lx, expected %#lx, the terminating word",
		  task->jobs[0].info.va, c->stream_last, walk.block);
	task->skipped = true;
}

void g17_compute_fetch(struct g17 *g, u64 slot)
{
	struct g17_task *task = g17_task_create(g);
	const struct compute_command *c = &task->compute.command;
	struct g17_job *job = &task->jobs[0];
	struct model *m = g->m;

	if (!g17_fetch_job(job, ENGINE_COMPUTE, slot))
		return;
	decode(job);
	G17_CHECK(m, "compute-field",
		  FW_SPAN(job->info.va, G17_COMPUTE_SIZE, 0, "compute descriptor"), job->bytes,
		  g17_compute_layout, &job->info, &task->compute);
	check_samplers(m, job->info.va, c->sampler_heap, c->sampler_count);
	if (g17_is_primer(job))
		check_primer(job);
	else if (!g->computes_fetched++ && !g->renders_fetched && !g->queues[G17_PRIMER].n)
		g17_warn(g, "the first job is a compute job, but no primer");

	g17_check_job(job, MAPPED_SIZE, NULL);
	check_sched_record(job);
	g17_occupy(job, save_span(job));
	for (int i = 0; i < 2; i++) {
		g17_occupy(job, stamp_span(job, i));
		check_zeroed(m, stamp_span(job, i));
	}
	g17_operands_get(job, BANK_COMPUTE, job->info.n);
	g17_lane_enter(task);
	g17_lane_mark_save_area(m, save_span(job));
	g17_guard_named(task, c->sampler_heap);
	if (!m->dead)
		check_stream(task);
}

enum g17_step g17_compute_step(struct g17_job *job)
{
	struct g17_task *task = job->task;
	struct compute_command *c = &task->compute.command;
	struct stream_result walk;

	if (job->worked)
		return G17_DONE;
	job->worked = true;
	if (!workload_touch_samplers(&task->access, c->sampler_heap, c->sampler_count))
		return G17_STUCK;
	walk = workload_run(&task->access, STREAM_CDM, c->stream_base, false);
	c->launches = walk.launches;
	if (!g17_is_primer(job))
		task->g->workload.compute = *c;
	if (walk.outcome == STREAM_FAULT || walk.outcome == STREAM_ENDLESS)
		return G17_STUCK;
	return G17_BUSY;
}

void g17_compute_end(struct g17_job *job)
{
	struct model *m = job->task->g->m;

	for (u64 offset = 0; offset < SAVE_AREA_SIZE; offset += GPU_PAGE_SIZE)
		mem_fill(m, within(save_span(job), offset + 8, 0x40), RUBBISH);
	if (job->task->g->opt.spill)
		g17_operands_spill(job);
	mem_fill(m, g17_job_span(job, job->info.va + G17_COMPUTE_SIZE,
				 MAPPED_SIZE - G17_COMPUTE_SIZE, 0, "descriptor"), RUBBISH);
	mem_store(m, within(sched_span(job), G17_SCHED_COUNT, 4), 1);
	mem_fill(m, within(sched_span(job), G17_SCHED_SIZE - 8, 8), RUBBISH);
	mem_store(m, within(stamp_span(job, 1), 0, 4), job->info.n << 8);
}
