// SPDX-License-Identifier: GPL-2.0-only
/*
 * A lane's own pages among its client's. They must stay while it has jobs, and
 * nothing that one client could write there may reach the next.
 *
 * No message says that a render lane has changed hands. The model takes a lane
 * to have a new client when its root names none of the client's tables that it
 * named at the previous job.
 */
#include "g17.h"

#define ROOT_ENTRY(va)		bits(va, 41, 36)
#define SAVE_AREA_TAG		0x5afeull
#define TAG_SHIFT		48

static u64 table_of(struct model *m, unsigned int context, unsigned int entry)
{
	u64 root = phys_load(m, m->uat->context_table + 16 * context, 8) & UAT_ADDRESS_MASK;

	return phys_load(m, root + 8 * entry, 8) & UAT_ADDRESS_MASK;
}

static bool has_new_client(struct g17 *g, unsigned int context)
{
	u64 *tables = g->lanes[context].tables;
	bool same = false;

	for (unsigned int entry = 0; entry < UAT_ROOT_ENTRIES; entry++) {
		u64 table = table_of(g->m, context, entry);

		if (entry != ROOT_ENTRY(G17_OPERAND_LIST) && entry != ROOT_ENTRY(G17_CLIENT_PAGE))
			same |= table && table == tables[entry];
		tables[entry] = table;
	}
	return !same;
}

void g17_lane_keep(struct g17 *g, struct span span)
{
	guard_mapping(g->m, &g->lanes[span.space].memory, span);
}

void g17_lane_check_clean(struct model *m, struct span span)
{
	u64 offset = mem_find_nonzero(m, span);

	if (offset < span.size && !m->dead)
		violation(m, "lane-dirty",
			  "%s at %#lx in context %u: byte +%#lx was not zeroed for the lane's new client",
			  span.name, span.va, span.space, offset);
}

/* A shader could write anywhere in it, so each page gets a mark. */
void g17_lane_take_over(struct model *m, struct span span)
{
	g17_lane_check_clean(m, span);
	for (u64 end = span.size; end; end -= MIN(end, GPU_PAGE_SIZE))
		mem_fill(m, within(span, end - 8, 8), RUBBISH);
}

bool g17_lane_enter(struct g17_task *task)
{
	unsigned int context = task->access.context;
	struct span page = GPU_SPAN(context, G17_CLIENT_PAGE, GPU_PAGE_SIZE, GPU_RW,
				    "page that every lane must map");
	const struct g17_job *job = &task->jobs[0];
	struct g17 *g = task->g;
	struct g17_lane *lane = &g->lanes[context];

	if (!mem_check(g->m, page) || !has_new_client(g, context))
		return false;
	if (lane->used) {
		g->count.lane_handovers++;
		guards_check(g->m, &lane->memory);
	} else {
		g17_lane_keep(g, page);
	}
	lane->used = true;

	if (!job->bind)
		violation(g->m, "release-missing",
			  "job %lu on queue %u is another client's, expected record 0x14 before it",
			  job->info.n, job->queue->info.qnum);
	g17_lane_take_over(g->m, page);
	return true;
}

/* A save area may go from lane to lane with its client, so its mark names the client's table. */
void g17_lane_mark_save_area(struct model *m, struct span area)
{
	u64 mark = SAVE_AREA_TAG << TAG_SHIFT | table_of(m, area.space, ROOT_ENTRY(area.va));
	u64 found = mem_load(m, within(area, 0, 8));

	if (found >> TAG_SHIFT == SAVE_AREA_TAG && found != mark)
		violation(m, "lane-dirty", "%s at %#lx in context %u is as another client left it",
			  area.name, area.va, area.space);
	mem_store(m, within(area, 0, 8), mark);
}

void g17_lanes_audit(struct g17 *g)
{
	u64 busy = 0;

	for (struct g17_task *task = TAILQ_FIRST(&g->tasks); task; task = TAILQ_NEXT(task, link))
		busy |= BIT(task->access.context);
	for (unsigned int context = 0; context < CONTEXTS; context++)
		if (busy & BIT(context))
			guards_check(g->m, &g->lanes[context].memory);
}
