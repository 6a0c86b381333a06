// SPDX-License-Identifier: GPL-2.0-only
/* Operand pools. A lane's is checked in full at its first job, and one page with each job. */
#include "g17.h"

#define BUFFER_SIZE		0x100000
#define BUFFER_STRIDE		0x108000
#define OPERAND_PAGE_SIZE	0x1000
#define BUFFER_PAGES		(BUFFER_SIZE / OPERAND_PAGE_SIZE)
#define LIST_SIZE		0x200000
#define TABLE_SIZE		0x10000
#define TABLE_STRIDE		0x40
#define STATE_SIZE		0x14000
#define REGISTERED		0xe0

/* How far a count of submitted jobs can be ahead of those fetched: two full channels. */
#define MAX_UNFETCHED		(2 * G17_RING_SLOTS)

static const struct {
	u64 base;
	u32 buffers;
	u32 mapped;
} pools[BANKS] = { { 0x7000220000, 28, 28 }, { 0x7000238000, 21, 42 } };

/* Between the render pool's buffers. */
static const u64 gap_pages[] = { 0x7001088000, 0x70017c0000 };

static u64 page_address(unsigned int bank, u32 page)
{
	return pools[bank].base + page / BUFFER_PAGES * BUFFER_STRIDE +
	       page % BUFFER_PAGES * OPERAND_PAGE_SIZE;
}

static struct span buffer_span(unsigned int bank, unsigned int context, u32 page, u64 size)
{
	return GPU_SPAN(context, page_address(bank, page), size, GPU_RW, "operand buffer");
}

static struct span list_span(unsigned int context)
{
	return GPU_SPAN(context, G17_OPERAND_LIST, LIST_SIZE, GPU_RW, "operand page list");
}

static struct span table_span(unsigned int context)
{
	return GPU_SPAN(context, G17_OPERAND_TABLE, TABLE_SIZE, GPU_RW, "operand buffer table");
}

static void keep(struct g17 *g, struct map *seen, struct span span)
{
	g17_lane_keep(g, span);
	g17_check_distinct(g->m, seen, span);
}

/* All render lanes have lane 0's buffers. */
void g17_check_operand_memory(struct g17 *g, unsigned int bank, unsigned int context)
{
	unsigned int first = g17_lane0_queues[0].context;
	struct map seen = {};

	keep(g, &seen, list_span(context));
	keep(g, &seen, table_span(context));
	for (u32 page = 0; page < pools[bank].mapped * BUFFER_PAGES; page += BUFFER_PAGES) {
		struct span span = buffer_span(bank, context, page, BUFFER_SIZE);

		keep(g, &seen, span);
		if (bank == BANK_RENDER && context != first)
			g17_check_same_memory(g->m, buffer_span(bank, first, page, BUFFER_SIZE),
					      span);
	}
	for (size_t i = 0; bank == BANK_RENDER && i < ARRAY_SIZE(gap_pages); i++)
		keep(g, &seen, GPU_SPAN(context, gap_pages[i], GPU_PAGE_SIZE, GPU_RW,
					"page between operand buffers"));
	map_clear(&seen);
}

static bool check_entry(struct model *m, struct span list, u64 offset, u64 expected)
{
	u64 found = mem_load(m, within(list, offset, 8));

	if (found != expected && !m->dead)
		violation(m, "operand-pool", "%s of context %u: +%#lx is %#lx, expected %#lx",
			  list.name, list.space, offset, found, expected);
	return found == expected;
}

static void check_lists(struct model *m, unsigned int bank, unsigned int context)
{
	u32 pages = pools[bank].buffers * BUFFER_PAGES;

	for (u32 page = 0; page < roundup(pages + 1, GPU_PAGE_SIZE / 8); page++)
		if (!check_entry(m, list_span(context), 8 * page,
				 page < pages ? page_address(bank, page) : 0))
			break;
	for (u32 offset = 0; offset < GPU_PAGE_SIZE; offset += 8) {
		u32 page = offset / TABLE_STRIDE * BUFFER_PAGES;
		bool used = offset % TABLE_STRIDE == 0 && page < pages;

		if (!check_entry(m, table_span(context), offset,
				 used ? page_address(bank, page) | BIT(60) : 0))
			break;
	}
}

/* A bank has one set of cursors, so all its unfinished jobs need the same memory. */
static void join_bank(struct g17_job *job, unsigned int index)
{
	unsigned int context = job->queue->info.context;
	struct g17_task *task = job->task;
	struct g17_bank *bank = &task->g->banks[index];
	struct span first = buffer_span(index, context, 0, 1);
	struct model *m = task->g->m;
	struct mapping found;
	u32 page;

	guard_mapping(m, &task->guards, first);
	mem_translate(m, context, first.va, &found);
	if (bank->users && bank->pa != found.pa && !m->dead)
		violation(m, "operand-bank",
			  "context %u has bank %u at PA %#lx, expected %#lx as for the unfinished jobs of context %u",
			  context, index, found.pa, bank->pa, bank->context);
	task->bank = index;
	bank->users++;
	bank->pa = found.pa;
	bank->context = context;

	/* A stride that is prime to the pool's size visits every page. */
	bank->next_sample = (bank->next_sample + BUFFER_PAGES + 1) %
			    (pools[index].buffers * BUFFER_PAGES);
	page = bank->next_sample;
	mem_store(m, buffer_span(index, context, page, 8), job->info.n);
	check_entry(m, list_span(context), 8 * page, page_address(index, page));
}

/* The descriptor and its counter are each at the start of a page that is otherwise zero. */
static void check_own_page(struct model *m, struct span span)
{
	if (span.va % GPU_PAGE_SIZE)
		violation(m, "operand-descriptor", "%s at %#lx, expected it at the start of a page",
			  span.name, span.va);
	else
		check_zeroed(m, within(span, span.size, GPU_PAGE_SIZE - span.size));
}

/* A new guard takes the bytes as they are, so an older one must have its look first. */
static void guard_descriptor(struct g17_task *task, unsigned int bank, struct span span)
{
	struct g17_task *older = TAILQ_FIRST(&task->g->tasks);

	while (older && older->bank != bank)
		older = TAILQ_NEXT(older, link);
	if (older)
		guards_check(task->g->m, &older->guards);
	guard_bytes(task->g->m, &task->guards, span);
}

void g17_operands_get(struct g17_job *job, unsigned int bank, u32 least_count)
{
	struct span span = g17_job_span(job, job->info.operands, G17_OPERANDS_SIZE, FW_CACHED,
					"operand descriptor");
	struct span entry = FW_SPAN(G17_BANK_TABLE + 0x20 * bank, 0x20, FW_SHARED, "bank table");
	unsigned int context = job->queue->info.context;
	struct g17 *g = job->task->g;
	struct model *m = g->m;
	u64 counter = bank == BANK_RENDER ? G17_RENDER_COUNTER :
					    mem_load(m, within(span, G17_OPERANDS_COUNTER, 8));
	struct span count_span = FW_SPAN(counter, 4, FW_SHARED, "operand counter");
	struct span state = GPU_SPAN(context, G17_OPERAND_STATE, STATE_SIZE, GPU_RW,
				     "operand state");
	u32 count = mem_load(m, count_span);
	/* A compute lane's count may go on when its job numbers start again. */
	u64 ahead = MAX_UNFETCHED + (bank == BANK_COMPUTE ? job->queue->restarted : 0);

	G17_CHECK(m, "operand-descriptor", span, NULL, g17_operands_layout, bank, context, counter);
	guard_descriptor(job->task, bank, span);
	if (count - least_count > ahead && !m->dead)
		violation(m, "operand-counter",
			  "the operand counter at %#lx is %u for job %lu on queue %u, expected %u or a little more",
			  counter, count, job->info.n, job->queue->info.qnum, least_count);
	if (bank == BANK_COMPUTE)
		guard_mapping(m, &job->task->guards, state);
	if (!job->queue->operands_known && !m->dead) {
		job->queue->operands_known = true;
		check_own_page(m, span);
		check_own_page(m, count_span);
		if (bank == BANK_COMPUTE)
			check_zeroed(m, state);
		g17_check_operand_memory(g, bank, context);
		check_lists(m, bank, context);
	}
	join_bank(job, bank);
	if (!mem_load(m, within(entry, 0x10, 4)) && !m->dead) {
		violation(m, "operand-bank", "bank table entry %u has no pages", bank);
		job->task->skipped = true;
	}
}

/* As a shader that spills registers might: in the first buffer and in the last. */
void g17_operands_spill(const struct g17_job *job)
{
	const struct g17_task *task = job->task;
	u32 last = (pools[task->bank].buffers - 1) * BUFFER_PAGES;

	for (u32 page = 0; page <= last; page += last)
		mem_fill(task->g->m, buffer_span(task->bank, task->access.context, page, 8),
			 RUBBISH);
}

static void registration_layout(struct layout *l, u32 count)
{
	G17_FIELDS(l,
		   { 0x00, 4, "opcode", CONTROL_OPERANDS },
		   { 0x04, 4, "unk_04", 1 },
		   { 0x08, 4, "unk_08", 0x3f },
		   { 0x14, 8, "operand descriptor", G17_RENDER_OPERANDS },
		   { 0x1c, 8, "buffer table", G17_OPERAND_TABLE },
		   { 0x24, 8, "first new buffer",
		     G17_OPERAND_TABLE + (REGISTERED - count) / 8 * TABLE_STRIDE },
		   { 0x2c, 4, "count", count },
		   { 0x34, 4, "unk_34", 1 });
}

void g17_operands_register(struct g17 *g, const u8 record[G17_CONTROL_SIZE], struct span span)
{
	struct span cursor = FW_SPAN(G17_RENDER_OPERANDS + 0x48, 4, FW_CACHED,
				     "operand descriptor");
	u32 before = mem_load(g->m, cursor);

	if (before == REGISTERED)
		fatal(g->m, "operand-descriptor",
		      "record 0x20 registers a descriptor whose +0x48 is already %#x", before);
	else if (G17_CHECK(g->m, "control-record", span, record, registration_layout,
			   REGISTERED - before))
		mem_store(g->m, cursor, REGISTERED);
}
