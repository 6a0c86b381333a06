// SPDX-License-Identifier: GPL-2.0-only
/* Turns the items that a channel slot announces into jobs, and checks what the transport uses. */
#include <stdlib.h>

#include "g16.h"
#include "layout.h"

#define ITEM_BARRIER		4
#define ITEM_TVB_INIT		6
#define WORK_CONTEXT		0x0c
#define VERTEX_FRAGMENT_EVENT	0x77c
#define VERTEX_FRAGMENT_STAMP	0x780

/* With more, the firmware silently stops reporting completions. */
#define MAX_LANE_LOAD		127

/* The fields that end every kind of descriptor, from its driver stamp on. */
#define META_FW_STAMP		0x08
#define META_STAMP_VALUE	0x10
#define META_EVENT_SLOT		0x14
#define META_UUID		0x20

static const struct work_kind {
	u32 type;
	size_t size;
	unsigned int notifier;
	unsigned int meta;
	const char *name;
} kinds[G16_ENGINES] = {
	[G16_VERTEX] = { 0, 0x940, 0x10, 0x878, "vertex descriptor" },
	[G16_FRAGMENT] = { 1, 0xcc0, 0x20, 0xbc0, "fragment descriptor" },
	[G16_COMPUTE] = { 3, 0x8c0, 0x10, 0x800, "compute descriptor" },
};

/* The items seen since the last work. */
struct prefix {
	u64 barriers[G16_MAX_BARRIERS];
	unsigned int barrier_count;
	u64 tvb_init;
};

static bool read_work(struct g16 *g, struct g16_job *job, u64 va)
{
	struct g16_lane *lane = job->lane;
	const struct work_kind *kind = &kinds[lane->engine];
	struct span span = FW_SPAN(va, kind->size, FW_CACHED, kind->name);
	struct g16_work *work = &job->work;
	const u8 *meta = work->bytes + kind->meta;

	if (!g16_take_object(g->m, work, span) || !mem_read(g->m, span, work->bytes))
		return false;
	work->engine = lane->engine;
	work->va = va;
	work->size = kind->size;
	work->context = get_le(work->bytes + WORK_CONTEXT, 4);
	work->notifier = get_le(work->bytes + kind->notifier, 8);
	work->driver_stamp = get_le(meta, 8);
	work->fw_stamp = get_le(meta + META_FW_STAMP, 8);
	work->stamp = get_le(meta + META_STAMP_VALUE, 4);
	work->event_slot = get_le(meta + META_EVENT_SLOT, 4);
	work->uuid = get_le(meta + META_UUID, 4);
	work->ordinal = lane->works;
	work->queue_info = lane->info;

	memcpy(g->steering.last[lane->engine].bytes, work->bytes, work->size);
	g->steering.last[lane->engine].size = work->size;
	trace_hex(g->m, engine_names[lane->engine], work->bytes, work->size,
		  "\"va\":\"%#lx\",\"lane\":\"%#lx\",\"priority\":%u,\"context\":%u,\"event_slot\":%u,\"stamp\":%u",
		  va, lane->info, lane->priority, work->context, work->event_slot, work->stamp);
	return true;
}

static void check_slots(struct g16 *g, struct g16_job *job)
{
	struct g16_work *work = &job->work;
	const char *name = kinds[work->engine].name;

	if (!work->context || work->context >= CONTEXTS)
		fatal(g->m, "context-range", "%s %#lx names context %u, expected 1 to 63", name,
		      work->va, work->context);
	else if (work->event_slot != job->lane->event_slot)
		fatal(g->m, "event-slot", "%s %#lx has event slot %u, its channel slot %u", name,
		      work->va, work->event_slot, job->lane->event_slot);
	else if (uat_check_context(g->m, work->context, name))
		uat_check_high_root(g->m, work->context);
}

static void check_stamp(struct g16 *g, struct g16_job *job)
{
	struct g16_work *work = &job->work;
	struct g16_lane *lane = job->lane;
	struct span span = FW_SPAN(work->fw_stamp, 4, FW_SHARED, "firmware stamp");

	if (lane->works ? work->fw_stamp != lane->fw_stamp : map_get(&g->stamps, work->fw_stamp)) {
		fatal(g->m, "stamp-address",
		      "%s %#lx names firmware stamp %#lx, which is not its lane's own",
		      kinds[work->engine].name, work->va, work->fw_stamp);
	} else if (!lane->works) {
		guard_object(g->m, &lane->queue->guards, span);
		lane->fw_stamp = work->fw_stamp;
		lane->stamp = mem_load(g->m, span);
		lane->last_stamp = lane->stamp;
	}
	if (work->stamp != lane->last_stamp + G16_STAMP_STEP)
		fatal(g->m, "stamp-step", "%s %#lx has stamp value %#x, expected %#x",
		      kinds[work->engine].name, work->va, work->stamp,
		      lane->last_stamp + G16_STAMP_STEP);
}

static void read_barrier(struct g16 *g, struct g16_job *job, u64 va, struct g16_barrier *barrier)
{
	struct span span = FW_SPAN(va, G16_ITEM_SIZE, FW_CACHED, "barrier");
	u8 bytes[G16_ITEM_SIZE];
	bool readable = mem_read(g->m, span, bytes);
	const struct field fields[] = {
		{ 0x00, 4, "type", ITEM_BARRIER },
		{ 0x04, 8, "wait_stamp", get_le(bytes + 0x04, 8) },
		{ 0x0c, 8, "wait_stamp_2", get_le(bytes + 0x04, 8) },
		{ 0x14, 4, "wait_value", get_le(bytes + 0x14, 4) },
		{ 0x20, 4, "wait_event", get_le(bytes + 0x20, 4) % G16_EVENT_SLOTS },
		{ 0x24, 4, "own_value", job->work.stamp },
		{ 0x28, 4, "uuid", job->work.uuid },
		{ 0x30, 4, "kind", bytes[0x30] & 1 },
	};

	if (!readable)
		return;
	layout_check(g->m, "barrier", span, bytes, fields, ARRAY_SIZE(fields));
	barrier->stamp = get_le(bytes + 0x04, 8);
	barrier->value = get_le(bytes + 0x14, 4);
	barrier->event_slot = get_le(bytes + 0x20, 4);
	barrier->after_timestamps = bytes[0x30] & 1;
	g16_take_object(g->m, &job->work, span);
	span = FW_SPAN(barrier->stamp, 4, FW_SHARED, "stamp that a barrier waits for");
	guard_mapping(g->m, &job->work.guards, span);
	barrier->reached_at_fetch = stamp_reached(mem_load(g->m, span), barrier->value);
	trace_hex(g->m, "barrier", bytes, sizeof(bytes), "\"engine\":\"%s\",\"kind\":%u",
		  engine_names[job->work.engine], barrier->after_timestamps);
}

static void read_prefix(struct g16 *g, struct g16_job *job, const struct prefix *prefix)
{
	u32 capacity = job->lane->capacity;

	job->barrier_count = prefix->barrier_count;
	job->entries = prefix->barrier_count + !!prefix->tvb_init + 1;
	for (unsigned int i = 0; i < prefix->barrier_count; i++) {
		read_barrier(g, job, prefix->barriers[i], &job->barriers[i]);
		job->barriers[i].end = (job->end + capacity - job->entries + i + 1) % capacity;
	}
	job->work.tvb_init = prefix->tvb_init;
	if (prefix->tvb_init)
		g16_take_object(g->m, &job->work, FW_SPAN(prefix->tvb_init, G16_ITEM_SIZE,
							  FW_CACHED, "TVB set-up item"));
	if (job->work.engine == G16_FRAGMENT && !job->barrier_count)
		fatal(g->m, "render-barrier", "no barrier precedes fragment descriptor %#lx",
		      job->work.va);
}

static struct g16_job *find_fragment(struct g16_job *vertex)
{
	struct g16_lane *lane = vertex->lane->queue->lanes[G16_FRAGMENT];
	u32 stamp = get_le(vertex->work.bytes + VERTEX_FRAGMENT_STAMP, 4);

	if (!lane || lane->event_slot != get_le(vertex->work.bytes + VERTEX_FRAGMENT_EVENT, 4))
		return NULL;
	for (struct g16_job *job = lane->next; job; job = TAILQ_NEXT(job, link))
		if (job->work.stamp == stamp && !job->paired)
			return job;
	return NULL;
}

static void pair(struct g16 *g, struct g16_job *vertex, const struct g16_slot *slot)
{
	struct g16_job *fragment = find_fragment(vertex);
	struct g16_work *work = &vertex->work;
	const struct g16_barrier *barrier;

	if (!fragment || fragment->slot_number >= slot->fragment_slots) {
		fatal(g->m, "render-order",
		      "vertex descriptor %#lx was published, but not yet its fragment work, with event slot %lu and stamp value %#lx",
		      work->va, get_le(work->bytes + VERTEX_FRAGMENT_EVENT, 4),
		      get_le(work->bytes + VERTEX_FRAGMENT_STAMP, 4));
		return;
	}

	barrier = &fragment->barriers[fragment->barrier_count - 1];
	if (barrier->stamp != work->fw_stamp || barrier->value != work->stamp ||
	    barrier->event_slot != work->event_slot || barrier->after_timestamps)
		fatal(g->m, "render-barrier",
		      "the barrier before fragment descriptor %#lx waits for %#x at %#lx on event slot %u with kind %u, expected %#x at %#lx on %u with kind 0",
		      fragment->work.va, barrier->value, barrier->stamp, barrier->event_slot,
		      barrier->after_timestamps, work->stamp, work->fw_stamp, work->event_slot);
	if (fragment->work.notifier != work->notifier)
		fatal(g->m, "notifier", "a render's works name notifiers %#lx and %#lx",
		      work->notifier, fragment->work.notifier);
	if (g->m->dead)
		return;
	fragment->paired = true;
	fragment->work.partner = work;
	work->partner = &fragment->work;
}

/* A render's own vertex-to-fragment barrier is free. */
static unsigned int load_of(const struct g16_job *job)
{
	return job->entries - (job->work.engine == G16_FRAGMENT);
}

static void count_job(struct g16 *g, const struct g16_job *job)
{
	struct g16_counters *count = &g->count;

	for (unsigned int i = job->work.engine == G16_FRAGMENT; i < job->barrier_count; i++)
		count->barriers++;
	for (unsigned int i = 0; i < job->barrier_count; i++)
		count->barriers_kind1 += job->barriers[i].after_timestamps;
	count->works[job->lane->priority]++;
	count->wraps_stamp += job->work.stamp < G16_STAMP_STEP;
	count->in_flight += job->work.engine != G16_VERTEX;
	count->in_flight_max = MAX(count->in_flight_max, count->in_flight);
	count->lane_max = MAX(count->lane_max, job->lane->load);
}

static void enqueue(struct g16 *g, struct g16_job *job)
{
	struct g16_lane *lane = job->lane;

	if (TAILQ_EMPTY(&lane->jobs)) {
		TAILQ_INSERT_TAIL(&g->engines[lane->engine].lanes, lane, link);
		g->event_slots[lane->event_slot] = lane;
	}
	TAILQ_INSERT_TAIL(&lane->jobs, job, link);
	if (!lane->next)
		lane->next = job;
	if (!lane->works++)
		map_put_pointer(&g->stamps, lane->fw_stamp, lane);
	lane->last_stamp = job->work.stamp;
	lane->load += load_of(job);
	lane->entries += job->entries;
	g->jobs++;
	uat_hold_context(g->m, job->work.context);
	count_job(g, job);

	if (lane->load > MAX_LANE_LOAD)
		fatal(g->m, "lane-limit",
		      "lane %#lx has %u unfinished works and barriers; the limit is %u", lane->info,
		      lane->load, MAX_LANE_LOAD);
	if (lane->entries >= lane->capacity)
		fatal(g->m, "lane-overflow", "lane %#lx has %u entries outstanding in a ring of %u",
		      lane->info, lane->entries, lane->capacity);
}

void g16_job_unlink(struct g16 *g, struct g16_job *job)
{
	struct g16_lane *lane = job->lane;

	if (lane->next == job)
		lane->next = TAILQ_NEXT(job, link);
	TAILQ_REMOVE(&lane->jobs, job, link);
	if (TAILQ_EMPTY(&lane->jobs)) {
		TAILQ_REMOVE(&g->engines[lane->engine].lanes, lane, link);
		g->event_slots[lane->event_slot] = NULL;
	}
	lane->load -= load_of(job);
	lane->entries -= job->entries;
	job->lane = NULL;
	g->jobs--;
	g16_power_may_idle(g);
}

void g16_job_free(struct g16 *g, struct g16_job *job)
{
	timer_stop(g->m, &job->timer);
	g16_exec_release(g->executor, &job->work);
	if (job->work.partner)
		job->work.partner->partner = NULL;
	g16_group_leave(g, job);
	uat_release_context(g->m, job->work.context);
	guards_drop(g->m, &job->work.guards);
	free(job);
}

static void check_barrier_kinds(struct g16 *g, const struct g16_job *job)
{
	if (!job->work.has_user_times || job->work.engine == G16_FRAGMENT)
		return;
	for (unsigned int i = 0; i < job->barrier_count; i++)
		if (!job->barriers[i].after_timestamps)
			violation(g->m, "barrier-kind",
				  "work %#lx has user timestamps, and a barrier of kind 0",
				  job->work.va);
}

static void fetch_work(struct g16 *g, struct g16_lane *lane, const struct g16_slot *slot, u64 va,
		       const struct prefix *prefix)
{
	struct g16_job *job = model_alloc(sizeof(*job));

	job->g = g;
	job->lane = lane;
	job->end = lane->head;
	job->slot_number = slot->number;
	job->computes_before = g->compute_starts - !!g->engines[G16_COMPUTE].running;
	if (read_work(g, job, va)) {
		check_slots(g, job);
		check_stamp(g, job);
		read_prefix(g, job, prefix);
	}
	if (!g->m->dead && lane->engine == G16_VERTEX)
		pair(g, job, slot);
	if (g->m->dead) {
		guards_drop(g->m, &job->work.guards);
		free(job);
		return;
	}

	enqueue(g, job);
	g16_group_join(g, job);
	if (!g->m->dead)
		g16_exec_fetch(g->executor, &job->work);
	check_barrier_kinds(g, job);
}

static void fetch_item(struct g16 *g, struct g16_lane *lane, const struct g16_slot *slot,
		       struct prefix *prefix)
{
	u64 va = mem_load(g->m, FW_SPAN(lane->ring + 8 * lane->head, 8, FW_SHARED, "item ring"));
	u32 type = mem_load(g->m, FW_SPAN(va, 4, FW_CACHED, "item"));
	u32 index = lane->head;

	lane->head = (lane->head + 1) % lane->capacity;
	g->count.wraps_lane += !lane->head;

	if (type == kinds[lane->engine].type) {
		fetch_work(g, lane, slot, va, prefix);
		*prefix = (struct prefix){};
	} else if (type == ITEM_BARRIER && !prefix->tvb_init &&
		   prefix->barrier_count < G16_MAX_BARRIERS) {
		prefix->barriers[prefix->barrier_count++] = va;
	} else if (type == ITEM_TVB_INIT && !prefix->tvb_init && lane->engine == G16_VERTEX) {
		prefix->tvb_init = va;
	} else {
		fatal(g->m, "item-type",
		      "entry %#x of %s lane %#lx, at %#lx, has type %u, which cannot follow %u barriers%s there",
		      index, engine_names[lane->engine], lane->info, va, type,
		      prefix->barrier_count, prefix->tvb_init ? " and a TVB set-up item" : "");
	}
}

static void check_head(struct g16 *g, struct g16_lane *lane, u32 head)
{
	u32 write = mem_load(g->m, FW_SPAN(lane->pointers + LANE_WRITE, 4, FW_SHARED,
					   "lane pointers"));
	u32 capacity = lane->capacity;

	if (head >= capacity || head == lane->head)
		fatal(g->m, "slot-head",
		      "the slot for lane %#lx has head %#x, after %#x in a ring of %#x", lane->info,
		      head, lane->head, capacity);
	else if (write >= capacity || (write + capacity - head) % capacity >= capacity / 2)
		fatal(g->m, "write-index",
		      "lane %#lx has write index %#x, which has not passed the slot's head %#x",
		      lane->info, write, head);
}

void g16_fetch_slot(struct g16 *g, const struct g16_slot *slot)
{
	struct g16_lane *lane = g16_lane_for_slot(g, slot);
	struct prefix prefix = {};

	if (!lane)
		return;
	check_head(g, lane, slot->head);
	while (lane->head != slot->head && !g->m->dead)
		fetch_item(g, lane, slot, &prefix);
	if (prefix.barrier_count || prefix.tvb_init)
		fatal(g->m, "item-type", "the slot for lane %#lx ends at %#x, before a work",
		      lane->info, slot->head);
}
