// SPDX-License-Identifier: GPL-2.0-only
/* A queue's life: its registration, its items and indices, item-ring swaps, and its release. */
#include "g17.h"

#define COMPUTE_LANES		47
#define FIRST_COMPUTE_CONTEXT	4
#define MAX_COMPUTE_JOBS	128
#define MAX_ITEMS		3
#define CACHED_BASE		(FW + 0xc0000000)

static const u32 item_types[ENGINES] = { 0, 1, 3 };
static const u32 descriptor_sizes[ENGINES] = {
	G17_VERTEX_SIZE, G17_FRAGMENT_SIZE, G17_COMPUTE_SIZE,
};

enum mem_class g17_class(const struct g17_queue_info *queue, u64 va, enum mem_class render)
{
	if (queue->kind != ENGINE_COMPUTE)
		return render;
	return queue->qnum == G17_PRIMER && va >= CACHED_BASE ? FW_CACHED : FW_SHARED;
}

#define SPAN(q, member, size, render, name) \
	FW_SPAN((q)->member, size, g17_class(q, (q)->member, render), name)

static struct span record_span(const struct g17_queue_info *q)
{
	return SPAN(q, record, G17_QUEUE_SIZE, FW_CACHED, "queue record");
}

static struct span pointers_span(const struct g17_queue_info *q)
{
	return SPAN(q, pointers, G17_POINTERS_SIZE, FW_SHARED, "pointer block");
}

static struct span job_list_span(const struct g17_queue_info *q)
{
	return SPAN(q, job_list, G17_JOB_LIST_SIZE, FW_SHARED, "job list");
}

static struct span block_span(const struct g17_queue_info *q)
{
	return SPAN(q, block, G17_BLOCK_SIZE, FW_CACHED, "control block");
}

/* One that has been swapped in may have either attribute. */
static struct span items_span(const struct g17_queue_info *q)
{
	return FW_SPAN(q->items, G17_ITEM_RING_SIZE, FW_RW, "item ring");
}

/* The context that belongs to a queue number, or 0 if no lane has such a queue. */
static unsigned int context_of(unsigned int kind, unsigned int qnum)
{
	if (kind == ENGINE_COMPUTE && qnum == G17_PRIMER)
		return g17_primer_queue.context;
	if (kind == ENGINE_COMPUTE)
		return qnum - G17_FIRST_COMPUTE < COMPUTE_LANES ?
		       FIRST_COMPUTE_CONTEXT + qnum - G17_FIRST_COMPUTE : 0;
	if (qnum % 2 != kind || qnum >= G17_FIRST_COMPUTE)
		return 0;
	if (qnum < 2)
		return g17_lane0_queues[kind].context;
	return qnum / 2 > G17_PRIMER / 2 ? CONTEXTS + 1 - g17_pool_of(qnum) : 0;
}

static bool is_idle(const struct g17_queue *q)
{
	return !q->job_count && q->info.done == q->fetched;
}

void g17_check_idle_queue(struct g17 *g, const struct g17_queue_info *q)
{
	G17_CHECK(g->m, "queue-record", record_span(q), NULL, g17_queue_layout, q);
	G17_CHECK(g->m, "pointer-block", pointers_span(q), NULL, g17_pointers_layout, q, 0);
	G17_CHECK(g->m, "job-list", job_list_span(q), NULL, g17_job_list_layout, q);
	G17_CHECK(g->m, "control-block", block_span(q), NULL, g17_block_layout, q);
	check_zeroed(g->m, items_span(q));
}

/* Stores an object's next state. A table gives it, and the firmware's words alone are written. */
static void store_words(struct model *m, struct span object, const struct layout *next,
			unsigned int first, unsigned int second)
{
	mem_write(m, within(object, first, 4), next->unchecked + first);
	mem_write(m, within(object, second, 4), next->unchecked + second);
}

static void take_new_bank(struct g17_queue *q, u64 pointers, u64 items)
{
	q->info.pointers = pointers;
	q->info.items = items;
	q->info.bank_used = false;
	q->info.read = 0;
	q->info.done = 0;
	q->fetched = 0;
	q->retired = 0;
}

static void check_objects_unique(struct g17_queue *q)
{
	struct g17 *g = q->g;

	for (const struct g17_queue *o = g->queues; o < g->queues + G17_QUEUES; o++) {
		bool same_lane = o->info.context == q->info.context;
		bool same_block = o->info.block == q->info.block;
		bool same_list = o->info.job_list == q->info.job_list;

		if (o == q || !o->info.registered)
			continue;
		if (o->info.record == q->info.record || o->info.ring_fw == q->info.ring_fw ||
		    same_block != same_lane || same_list != same_lane)
			fatal(g->m, "queue-objects",
			      "queues %u and %u have records %#lx and %#lx, job-record rings %#lx and %#lx, control blocks %#lx and %#lx, job lists %#lx and %#lx; expected only a lane's two queues to share, and only the last two",
			      q->info.qnum, o->info.qnum, q->info.record, o->info.record,
			      q->info.ring_fw, o->info.ring_fw, q->info.block, o->info.block,
			      q->info.job_list, o->info.job_list);
	}
}

static void check_fixed_addresses(struct model *m, const struct g17_queue_info *q)
{
	const struct g17_queue_info *fixed = q->qnum < 2 ? &g17_lane0_queues[q->qnum] :
							   &g17_primer_queue;
	const char *name = q->qnum < 2 ? "lane 0" : "the primer";

	g17_check_address(m, name, "queue record", q->record, fixed->record);
	g17_check_address(m, name, "pointer block", q->pointers, fixed->pointers);
	g17_check_address(m, name, "item ring", q->items, fixed->items);
	g17_check_address(m, name, "job list", q->job_list, fixed->job_list);
	g17_check_address(m, name, "control block", q->block, fixed->block);
	g17_check_address(m, name, "job-record ring", q->ring_fw, fixed->ring_fw);
	g17_check_address(m, name, "job-record ring's alias", q->ring_low, fixed->ring_low);
}

/* A render lane's TA queue comes first, and registers what both share. */
static void register_lane(struct g17_queue *q)
{
	struct g17_queue_info *info = &q->info;
	struct model *m = q->g->m;

	if (info->block % G17_BLOCK_SIZE)
		violation(m, "control-block", "control block at %#lx, expected a multiple of 0x40",
			  info->block);
	G17_CHECK(m, "job-list", job_list_span(info), NULL, g17_job_list_layout, info);
	G17_CHECK(m, "control-block", block_span(info), NULL, g17_block_layout, info);
	mem_store(m, within(block_span(info), 0, 2), g17_block_ids(info));
	mem_store(m, within(block_span(info), 4, 1), 4);
	guard_bytes(m, &q->lasting, block_span(info));
	guard_mapping(m, &q->lasting, job_list_span(info));
	if (q->n)
		return;

	q->g->count.lanes++;
	if (g17_check_context(q->g, info->context, "a lane's first job"))
		uat_hold_context(m, info->context);
}

static void register_queue(struct g17_job *job)
{
	struct g17_queue *q = job->queue;
	struct g17_queue_info *info = &q->info;
	struct span bind = g17_job_span(job, job->bind, G17_BIND_SIZE, FW_CACHED, "bind item");
	struct span ring, alias;
	struct model *m = q->g->m;
	struct layout next;

	info->ring_low = mem_load(m, within(bind, 0x08, 8));
	info->ring_fw = mem_load(m, within(bind, 0x10, 8));
	ring = SPAN(info, ring_fw, G17_RECORDS * G17_RECORD_SIZE, FW_SHARED, "job-record ring");
	alias = GPU_SPAN(0, info->ring_low, ring.size, GPU_RO, "job-record ring's alias");
	if (ring.va % GPU_PAGE_SIZE)
		fatal(m, "queue-objects", "%s at %#lx, expected it page aligned", ring.name,
		      ring.va);
	guard_mapping(m, &q->lasting, ring);
	guard_mapping(m, &q->lasting, alias);
	guard_mapping(m, &q->lasting, record_span(info));
	g17_check_same_memory(m, ring, alias);
	/* Later records may be in use already, but not the one before this job's. */
	check_zeroed(m, within(ring, (job->info.n - 1) % G17_RECORDS * G17_RECORD_SIZE,
			       G17_RECORD_SIZE));
	if (!q->n)
		mem_check(m, SPAN(info, items, G17_ITEM_RING_SIZE, FW_CACHED, "first item ring"));

	check_objects_unique(q);
	if (info->qnum <= G17_PRIMER)
		check_fixed_addresses(m, info);
	if (info->kind != ENGINE_FRAGMENT)
		register_lane(q);
	info->registered = true;
	layout_begin_writing(&next, G17_QUEUE_SIZE);
	g17_queue_layout(&next, info);
	store_words(m, record_span(info), &next, 0x18, 0x20);
}

/* Takes up what the host may have changed while the queue was idle or unknown. */
static void read_record(struct g17_queue *q, const u8 *record)
{
	u64 pointers = get_le(record, 8), items = get_le(record + 0x08, 8);
	struct g17_queue_info *info = &q->info;

	info->priority = record[0x28] % G17_PRIORITIES;
	if (!info->registered) {
		info->job_list = get_le(record + 0x10, 8);
		info->block = get_le(record + 0x9c, 8);
		take_new_bank(q, pointers, items);
	} else if (pointers != info->pointers && items != info->items) {
		q->g->count.ring_swaps++;
		trace(q->g->m, "ring_swap", "\"lane\":%u", info->qnum);
		take_new_bank(q, pointers, items);
	}
}

static void check_pointers(struct g17_queue *q, u32 end)
{
	struct g17_queue_info *info = &q->info;
	struct model *m = q->g->m;
	u8 block[G17_POINTERS_SIZE];
	struct layout next;
	u32 write, unused;

	mem_read(m, pointers_span(info), block);
	write = get_le(block + G17_POINTERS_WRITE, 4);
	if (write < end || write > G17_ITEMS)
		fatal(m, "write-index",
		      "queue %u: the pointer block's write index is %#x, expected from %#x, the end of this job, to %#x",
		      info->qnum, write, end, G17_ITEMS);
	G17_CHECK(m, "pointer-block", pointers_span(info), block, g17_pointers_layout, info, write);
	if (info->bank_used || m->dead)
		return;

	/* The host may be writing one more job's items. */
	unused = 8 * (write + MAX_ITEMS);
	check_zeroed(m, within(items_span(info), unused, G17_ITEM_RING_SIZE - unused));
	info->bank_used = true;
	layout_begin_writing(&next, G17_POINTERS_SIZE);
	g17_pointers_layout(&next, info, write);
	store_words(m, pointers_span(info), &next, 0x10, 0x20);
}

static struct g17_queue *find_queue(struct g17 *g, unsigned int kind, const u8 *slot, u64 va)
{
	unsigned int qnum = slot[0x16], context = context_of(kind, qnum);
	struct g17_queue *q = &g->queues[qnum % G17_QUEUES];

	if (!context)
		fatal(g->m, "slot", "%s slot at %#lx has qnum %u, expected %s", engine_names[kind],
		      va, qnum, kind == ENGINE_COMPUTE ? "4, or 32 to 78" :
		      kind == ENGINE_VERTEX ? "0, or an even one from 6 to 30" :
		      "1, or an odd one from 7 to 31");
	else if (qnum <= G17_PRIMER && q->n)
		fatal(g->m, "lane-reused", "queue %u has a second job, expected only one ever",
		      qnum);
	if (g->m->dead)
		return NULL;

	if (!q->info.registered) {
		q->info.kind = kind;
		q->info.qnum = qnum;
		q->info.context = context;
		q->info.record = get_le(slot + 0x08, 8);
	}
	return q;
}

static u64 take_item(struct g17_job *job, u32 index, u32 type, const char *name)
{
	const struct g17_queue_info *q = &job->queue->info;
	struct model *m = job->queue->g->m;
	u64 va = mem_load(m, within(items_span(q), 8 * index, 8));
	u32 found = mem_load(m, g17_job_span(job, va, 4, FW_CACHED, name));

	if (found != type)
		fatal(m, "item-type", "queue %u: item %#x at %#lx has type %#x, expected %#x, a %s",
		      q->qnum, index, va, found, type, name);
	return va;
}

static void take_number(struct g17_job *job)
{
	struct g17_queue *q = job->queue;
	struct g17 *g = q->g;
	u64 n = mem_load(g->m, g17_job_span(job, job->event + 8, 4, FW_CACHED, "event item")) >> 8;

	if (n == 1 && q->n && !q->info.registered) {
		q->restarted += q->n;
		q->finished = 0;
		g->count.lane_restarts += q->info.kind != ENGINE_FRAGMENT;
		trace(g->m, "lane_restart", "\"lane\":%u,\"after\":%lu", q->info.qnum, q->n);
	} else if (n != q->n + 1 || n > g->opt.job_limit) {
		fatal(g->m, "job-number",
		      "queue %u: the event item at %#lx has job number %lu, expected %lu and at most %lu; 1 only after record 0x14",
		      q->info.qnum, job->event, n, q->n + 1, g->opt.job_limit);
	}
	job->info.n = n;
}

static void take_items(struct g17_job *job, u32 count)
{
	struct g17_queue *q = job->queue;
	unsigned int kind = q->info.kind;
	struct descriptor_copy *copy = &q->g->steering.last[kind];
	struct model *m = q->g->m;

	job->info.va = take_item(job, q->fetched, item_types[kind], "descriptor");
	if (count == MAX_ITEMS)
		job->bind = take_item(job, q->fetched + 1, 0x0f, "bind item");
	job->event = take_item(job, job->end - 1, 0x0e, "event item");
	guard_bytes(m, &job->task->guards, within(items_span(&q->info), 8 * q->fetched, 8 * count));
	take_number(job);

	copy->size = descriptor_sizes[kind];
	mem_read(m, g17_job_span(job, job->info.va, copy->size, FW_CACHED, "descriptor"),
		 copy->bytes);
	job->bytes = copy->bytes;
}

static void link_job(struct g17_job *job)
{
	struct g17_queue *q = job->queue;
	struct g17 *g = q->g;

	q->n = job->info.n;
	q->fetched = job->end;
	TAILQ_INSERT_TAIL(&q->jobs, job, link);
	if (!q->job_count++) {
		TAILQ_INSERT_TAIL(&g->engines[q->info.kind].queues, q, link);
		guard_bytes(g->m, &q->busy, record_span(&q->info));
		guard_bytes(g->m, &q->busy, job_list_span(&q->info));
		guard_mapping(g->m, &q->busy, pointers_span(&q->info));
	}
	g->count.lane_max = MAX(g->count.lane_max, q->job_count);
	if (q->job_count > MAX_COMPUTE_JOBS)
		violation(g->m, "lane-full", "queue %u has %u unfinished jobs, expected at most %u",
			  q->info.qnum, q->job_count, MAX_COMPUTE_JOBS);
	if (g->steering.retire == RETIRE_EARLY) {
		g17_queue_start(job);
		g17_queue_retire(q, job->end);
	}
}

bool g17_fetch_job(struct g17_job *job, unsigned int kind, u64 va)
{
	struct span span = FW_SPAN(va, G17_SLOT_SIZE, FW_CACHED, "channel slot");
	u8 slot[G17_SLOT_SIZE], record[G17_QUEUE_SIZE];
	struct g17 *g = job->task->g;
	struct g17_queue *q;
	u32 items;

	mem_read(g->m, span, slot);
	trace_hex(g->m, "slot", slot, sizeof(slot), "\"engine\":\"%s\"", engine_names[kind]);
	q = find_queue(g, kind, slot, va);
	if (!q)
		return false;
	job->queue = q;
	job->info.queue = &q->info;

	mem_read(g->m, record_span(&q->info), record);
	if (is_idle(q))
		read_record(q, record);
	items = kind == ENGINE_COMPUTE && q->info.registered ? MAX_ITEMS - 1 : MAX_ITEMS;
	job->end = q->fetched + items;
	if (!G17_CHECK(g->m, is_idle(q) ? "queue-record" : "queue-busy", record_span(&q->info),
		       record, g17_queue_layout, &q->info) ||
	    !G17_CHECK(g->m, "slot", span, slot, g17_slot_layout, &q->info, job->end))
		model_crash(g->m, "bad queue");
	check_pointers(q, job->end);
	if (!g->m->dead)
		take_items(job, items);
	if (!g->m->dead && !q->info.registered)
		register_queue(job);
	if (g->m->dead)
		return false;
	link_job(job);
	return true;
}

void g17_queue_start(struct g17_job *job)
{
	struct g17_queue_info *info = &job->queue->info;

	if (job->end <= info->read)
		return;
	info->read = job->end;
	mem_store(job->queue->g->m, within(pointers_span(info), G17_POINTERS_READ, 4), info->read);
}

void g17_queue_unlink(struct g17_job *job)
{
	struct g17_queue *q = job->queue;

	q->finished = job->info.n;
	TAILQ_REMOVE(&q->jobs, job, link);
	if (--q->job_count)
		return;
	TAILQ_REMOVE(&q->g->engines[q->info.kind].queues, q, link);
	guards_check(q->g->m, &q->busy);
	guards_drop(q->g->m, &q->busy);
}

/* The done index comes last: once it has moved, the host may swap the item ring. */
static void store_done(struct timer *timer)
{
	struct g17_queue *q = container_of(timer, struct g17_queue, done_timer);
	struct g17_queue_info *info = &q->info;
	struct model *m = q->g->m;
	u64 pointers = mem_load(m, within(record_span(info), 0, 8));

	if (pointers != info->pointers)
		fatal(m, "queue-busy",
		      "queue %u: the pointer block changed from %#lx to %#lx with the done index at %#x, expected %#x first",
		      info->qnum, info->pointers, pointers, info->done, q->fetched);
	info->done = q->retired;
	mem_store(m, within(record_span(info), G17_QUEUE_POSITION, 4), info->done);
	mem_store(m, within(pointers_span(info), G17_POINTERS_DONE, 4), info->done);
}

void g17_queue_retire(struct g17_queue *q, u32 index)
{
	if (index <= q->retired)
		return;
	q->retired = index;
	if (q->g->steering.retire != RETIRE_LATE) {
		timer_stop(q->g->m, &q->done_timer);
		store_done(&q->done_timer);
	} else if (!q->done_timer.armed) {
		timer_start(q->g->m, &q->done_timer, LATE_NS);
	}
}

void g17_queue_release(struct g17 *g, const u8 record[G17_CONTROL_SIZE], struct span span)
{
	u64 block = get_le(record + 0x0c, 8);
	bool found = false;

	for (struct g17_queue *q = g->queues; q < g->queues + G17_QUEUES; q++) {
		if (!q->info.registered || q->info.block != block)
			continue;
		if (!found)
			G17_CHECK(g->m, "release-record", span, record, g17_release_layout,
				  &q->info);
		found = true;
		if (!is_idle(q))
			fatal(g->m, "release-busy",
			      "record 0x14 names queue %u, which has %u unfinished jobs, done index %#x and write index %#x; expected it idle",
			      q->info.qnum, q->job_count, q->info.done, q->fetched);
		guards_check(g->m, &q->lasting);
		guards_drop(g->m, &q->lasting);
		q->info.registered = false;
	}
	if (!found)
		fatal(g->m, "release-record",
		      "record 0x14 names the control block at %#lx, expected that of a queue that has had a job since it was last released",
		      block);
	g->count.releases++;
}

void g17_queues_init(struct g17 *g)
{
	for (struct g17_queue *q = g->queues; q < g->queues + G17_QUEUES; q++) {
		q->g = g;
		q->done_timer.expired = store_done;
		TAILQ_INIT(&q->jobs);
	}
}
