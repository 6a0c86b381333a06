// SPDX-License-Identifier: GPL-2.0-only
/* Lanes and scheduler contexts: from a lane's first slot until its context is destroyed. */
#include <stdlib.h>

#include "g16.h"
#include "layout.h"

#define INFO_SIZE		0xb0
#define INFO_EVENT_SLOT		0x2c
#define INFO_RUN_TIME		0x9c
#define TICKS_PER_US		24
#define SCHEDULER_AREA_SIZE	0x2410
#define POINTERS_SIZE		0x60
#define JOB_LIST_SIZE		0x18
#define CONTEXT_SIZE		0x40
#define MAX_CAPACITY		0x10000

static void register_context(struct g16 *g, struct g16_queue *queue, struct span context)
{
	const u8 state[] = { queue->index, queue->index, 4, 0, 1 + model_random(g->m) % 0xfe };

	context.size = sizeof(state);
	mem_write(g->m, context, state);
	g->index_used[queue->index] = true;
	map_put_pointer(&g->queues, queue->context, queue);
	map_put_pointer(&g->job_lists, queue->job_list, queue);
	g->count.contexts++;
	g->count.contexts_max = MAX(g->count.contexts_max, g->count.contexts);
}

static struct g16_queue *new_queue(struct g16 *g, u64 context_va, u64 job_list_va)
{
	static const struct field context_fields[] = {
		{ 0x00, 2, "table indices", 0xffff },
		{ 0x05, 1, "unk_05", 1 },
		{ 0x26, 1, "unk_26", 2 },
		{ 0x33, 1, "unk_33", 0xff },
	};
	const struct field job_list_fields[] = { { 0x08, 8, "last_link", job_list_va } };
	struct span context = FW_SPAN(context_va, CONTEXT_SIZE, FW_SHARED, "scheduler context");
	struct span job_list = FW_SPAN(job_list_va, JOB_LIST_SIZE, FW_SHARED, "job list");
	const bool *unused = memchr(g->index_used, false, sizeof(g->index_used));
	struct model *m = g->m;
	struct g16_queue *queue;

	layout_check(m, "scheduler-context", context, NULL, context_fields,
		     ARRAY_SIZE(context_fields));
	layout_check(m, "job-list", job_list, NULL, job_list_fields, ARRAY_SIZE(job_list_fields));
	if (map_get(&g->job_lists, job_list_va))
		fatal(m, "job-list", "job list %#lx belongs to another queue", job_list_va);
	if (!unused)
		fatal(m, "context-limit", "all %u scheduler contexts are registered",
		      G16_CONTEXT_INDICES);
	if (m->dead)
		return NULL;

	queue = model_alloc(sizeof(*queue));
	*queue = (struct g16_queue){ context_va, job_list_va, unused - g->index_used };
	guard_object(m, &queue->guards, context);
	guard_object(m, &queue->guards, job_list);
	register_context(g, queue, context);
	return queue;
}

static void check_info(struct g16 *g, const struct g16_slot *slot, struct span span, const u8 *info)
{
	static const struct { u64 p38; u32 p40, p48; } profiles[G16_PRIORITIES] = {
		{ 0xffffffffffff0000, 1, 1 },
		{ 0xffffffff00000000, 0, 0 },
		{ 0xffff000000000000, 0, 2 },
		{ 0, 0, 3 },
	};
	u32 priority = slot->priority;
	bool no_preempt = slot->engine == G16_COMPUTE;
	u32 uuid = get_le(info + 0x50, 4);
	const struct field fields[] = {
		{ 0x00, 8, "pointers", get_le(info, 8) },
		{ 0x08, 8, "ring", get_le(info + 0x08, 8) },
		{ 0x10, 8, "job_list", get_le(info + 0x10, 8) },
		{ 0x18, 8, "scheduler_area", get_le(info + 0x18, 8) },
		{ INFO_EVENT_SLOT, 4, "event_slot", UINT32_MAX },
		{ 0x30, 4, "prio_30", no_preempt ? 0 : priority },
		{ 0x34, 4, "prio_34", priority },
		{ 0x38, 8, "prio_38", profiles[priority].p38 },
		{ 0x40, 4, "prio_40", profiles[priority].p40 },
		{ 0x48, 4, "prio_48", no_preempt ? 1 : profiles[priority].p48 },
		{ 0x4c, 4, "unk_4c", UINT32_MAX },
		{ 0x50, 4, "uuid", uuid },
		{ 0xa4, 8, "context", get_le(info + 0xa4, 8) },
	};

	layout_check(g->m, "queue-info", span, info, fields, ARRAY_SIZE(fields));
	if (map_get(&g->uuids, uuid))
		violation(g->m, "lane-uuid", "lane %#lx has uuid %#x, as an earlier lane had",
			  span.va, uuid);
	map_put(&g->uuids, uuid, true);
}

static void check_pointers(struct g16 *g, struct g16_lane *lane)
{
	struct span span = FW_SPAN(lane->pointers, POINTERS_SIZE, FW_SHARED, "lane pointers");
	u8 bytes[POINTERS_SIZE];
	bool readable = mem_read(g->m, span, bytes);
	const struct field fields[] = {
		{ LANE_WRITE, 4, "write", get_le(bytes + LANE_WRITE, 4) },
		{ LANE_CAPACITY, 4, "capacity", get_le(bytes + LANE_CAPACITY, 4) },
	};

	if (readable)
		layout_check(g->m, "lane-pointers", span, bytes, fields, ARRAY_SIZE(fields));
	lane->capacity = fields[1].value;
	if (lane->capacity < 2 || lane->capacity > MAX_CAPACITY)
		fatal(g->m, "lane-pointers", "lane %#lx has a capacity of %#x", lane->info,
		      lane->capacity);
	span.size = LANE_WRITE;
	guard_object(g->m, &lane->queue->guards, span);
	guard_mapping(g->m, &lane->queue->guards,
		      FW_SPAN(lane->ring, 8ull * lane->capacity, FW_SHARED, "item ring"));
}

static void take_scheduler_area(struct g16 *g, struct g16_queue *queue, u64 va)
{
	struct span area = FW_SPAN(va, SCHEDULER_AREA_SIZE, FW_CACHED, "scheduler area");
	u64 dirty = mem_find_nonzero(g->m, area);

	if (dirty != area.size)
		violation(g->m, "scheduler-area",
			  "byte +%#lx of a new lane's scheduler area at %#lx is not zero", dirty,
			  va);
	mem_fill(g->m, area, 0x5c);
	guard_mapping(g->m, &queue->guards, area);
}

static struct g16_lane *new_lane(struct g16 *g, const struct g16_slot *slot)
{
	struct span span = FW_SPAN(slot->queue_info, INFO_SIZE, FW_CACHED, "queue info");
	struct g16_queue *queue;
	struct g16_lane *lane;
	u64 context, job_list;
	u8 info[INFO_SIZE];

	if (!mem_read(g->m, span, info))
		return NULL;
	check_info(g, slot, span, info);
	context = get_le(info + 0xa4, 8);
	job_list = get_le(info + 0x10, 8);
	queue = map_get_pointer(&g->queues, context) ?: new_queue(g, context, job_list);
	if (queue && (queue->lanes[slot->engine] || queue->job_list != job_list))
		fatal(g->m, "context-shared",
		      "lane %#lx names scheduler context %#lx, which has another %s lane or another job list",
		      span.va, context, engine_names[slot->engine]);
	if (g->m->dead)
		return NULL;

	lane = model_alloc(sizeof(*lane));
	*lane = (struct g16_lane){ queue, slot->engine, slot->priority, span.va,
				   .pointers = get_le(info, 8), .ring = get_le(info + 0x08, 8) };
	TAILQ_INIT(&lane->jobs);
	queue->lanes[slot->engine] = lane;
	map_put_pointer(&g->lanes, span.va, lane);
	g->count.lanes++;
	guard_object(g->m, &queue->guards, span);
	check_pointers(g, lane);
	take_scheduler_area(g, queue, get_le(info + 0x18, 8));
	return lane;
}

static void take_event_slot(struct g16 *g, struct g16_lane *lane, unsigned int slot)
{
	struct g16_lane *holder = g->event_slots[slot];

	if (holder && holder != lane)
		fatal(g->m, "event-slot-shared",
		      "lane %#lx takes event slot %u, which lane %#lx holds with unfinished work",
		      lane->info, slot, holder->info);
	else if (!TAILQ_EMPTY(&lane->jobs) && lane->event_slot != slot)
		fatal(g->m, "event-slot-changed",
		      "lane %#lx moves from event slot %u to %u with unfinished work", lane->info,
		      lane->event_slot, slot);
	else
		lane->event_slot = slot;
	mem_store(g->m, FW_SPAN(lane->info + INFO_EVENT_SLOT, 4, FW_CACHED, "queue info"), slot);
}

struct g16_lane *g16_lane_for_slot(struct g16 *g, const struct g16_slot *slot)
{
	struct g16_lane *lane = map_get_pointer(&g->lanes, slot->queue_info);

	if (slot->first == !!lane)
		fatal(g->m, "lane-first", "the slot for lane %#lx has first = %u, but %s",
		      slot->queue_info, slot->first,
		      lane ? "its context has not been destroyed" : "the lane is new");
	else if (!lane)
		lane = new_lane(g, slot);
	else if (lane->engine != slot->engine || lane->priority != slot->priority)
		fatal(g->m, "lane-channel",
		      "lane %#lx moved from the %s channel of priority %u to the %s channel of priority %u",
		      lane->info, engine_names[lane->engine], lane->priority,
		      engine_names[slot->engine], slot->priority);
	else
		guards_check(g->m, &lane->queue->guards);

	if (!g->m->dead)
		take_event_slot(g, lane, slot->event_slot);
	return g->m->dead ? NULL : lane;
}

void g16_lane_store(struct g16 *g, struct g16_lane *lane, unsigned int pointer, u32 index)
{
	mem_store(g->m, FW_SPAN(lane->pointers + pointer, 4, FW_SHARED, "lane pointers"), index);
}

void g16_lane_add_time(struct g16 *g, struct g16_lane *lane, u64 ns)
{
	g->count.busy_ns[lane->engine] += ns;
	lane->busy_ns += ns;
	mem_store(g->m, FW_SPAN(lane->info + INFO_RUN_TIME, 4, FW_CACHED, "queue info"),
		  lane->busy_ns * TICKS_PER_US / NS_PER_US);
}

static void free_queue(struct g16 *g, struct g16_queue *queue)
{
	for (int engine = 0; engine < G16_ENGINES; engine++) {
		struct g16_lane *lane = queue->lanes[engine];

		if (!lane)
			continue;
		while (!TAILQ_EMPTY(&lane->jobs)) {
			struct g16_job *job = TAILQ_FIRST(&lane->jobs);

			g16_job_unlink(g, job);
			g16_job_free(g, job);
		}
		map_put(&g->lanes, lane->info, 0);
		if (lane->works)
			map_put(&g->stamps, lane->fw_stamp, 0);
		g->count.lanes--;
		free(lane);
	}
	guards_drop(g->m, &queue->guards);
	map_put(&g->queues, queue->context, 0);
	map_put(&g->job_lists, queue->job_list, 0);
	g->index_used[queue->index] = false;
	g->count.contexts--;
	free(queue);
}

static bool queue_is_busy(const struct g16_queue *queue)
{
	for (int engine = 0; engine < G16_ENGINES; engine++)
		if (queue->lanes[engine] && !TAILQ_EMPTY(&queue->lanes[engine]->jobs))
			return true;
	return false;
}

void g16_destroy_context(struct g16 *g, const u8 record[G16_CONTROL_SIZE])
{
	u64 va = get_le(record + 0x0c, 8);
	struct g16_queue *queue = map_get_pointer(&g->queues, va);
	u8 now[CONTEXT_SIZE];
	struct span context = FW_SPAN(va, sizeof(now), FW_SHARED, "scheduler context");
	bool readable = mem_read(g->m, context, now);
	const struct field fields[] = {
		{ 0x00, 4, "opcode", get_le(record, 4) },
		{ 0x08, 1, "ctx_26", now[0x26] },
		{ 0x09, 1, "ctx_00", now[0] },
		{ 0x0a, 1, "ctx_01", now[1] },
		{ 0x0b, 1, "ctx_04", now[4] },
		{ 0x0c, 8, "context", va },
	};

	if (!readable)
		return;
	layout_check(g->m, "destroy-record", FW_SPAN(va, G16_CONTROL_SIZE, 0, "record for context"),
		     record, fields, ARRAY_SIZE(fields));
	if (!queue)
		return;

	guards_check(g->m, &queue->guards);
	if (!queue_is_busy(queue)) {
		if (queue->has_aborted)
			guards_move(&g->boot.guards, &queue->guards);
		free_queue(g, queue);
		g->count.contexts_destroyed++;
	} else if (!g16_is_stuck(g)) {
		violation(g->m, "context-busy",
			  "scheduler context %#lx is destroyed while it has unfinished work", va);
	}
}

static void audit_jobs(struct g16 *g, struct g16_jobs *jobs)
{
	for (struct g16_job *job = TAILQ_FIRST(jobs); job; job = TAILQ_NEXT(job, link))
		guards_check(g->m, &job->work.guards);
}

void g16_queues_audit(struct g16 *g)
{
	for (struct map_entry *e = map_next(&g->queues, NULL); e; e = map_next(&g->queues, e)) {
		struct g16_queue *queue = map_get_pointer(&g->queues, e->key);

		guards_check(g->m, &queue->guards);
		for (int engine = 0; engine < G16_ENGINES; engine++)
			if (queue->lanes[engine])
				audit_jobs(g, &queue->lanes[engine]->jobs);
	}
	audit_jobs(g, &g->aborted);
}

void g16_queues_free(struct g16 *g)
{
	struct map *maps[] = {
		&g->queues, &g->job_lists, &g->lanes, &g->stamps, &g->groups, &g->uuids,
	};

	while (g->queues.count)
		free_queue(g, map_get_pointer(&g->queues, map_next(&g->queues, NULL)->key));
	while (!TAILQ_EMPTY(&g->aborted)) {
		struct g16_job *job = TAILQ_FIRST(&g->aborted);

		TAILQ_REMOVE(&g->aborted, job, link);
		g16_job_free(g, job);
	}
	for (size_t i = 0; i < ARRAY_SIZE(maps); i++)
		map_clear(maps[i]);
}
