// SPDX-License-Identifier: GPL-2.0-only
/* The objects of a queue, and a job's items and record. */
#include "objects.h"

#define RENDER_LABEL	0x15
#define PRIMER_LABEL	0x170
#define OWN_WORD	0xa5a5a5a5

const struct g17_queue_info g17_lane0_queues[2] = {
	{ ENGINE_VERTEX, 0, 1, 2, FW + 0xc0000000, FW + 0x10000, FW + 0xc0008000, FW,
	  FW + 0xc07b8000, FW + 0x1d8000, 0x7000438000 },
	{ ENGINE_FRAGMENT, 1, 1, 2, FW + 0xc00000c0, FW + 0x12870, FW + 0xc000a870, FW,
	  FW + 0xc07b8000, FW + 0x200000, 0x7000460000 },
};

const struct g17_queue_info g17_primer_queue = {
	ENGINE_COMPUTE, G17_PRIMER, 2, 2, FW + 0xc0000300, FW + 0x165a870, FW + 0xc08aa870,
	FW + 0x18, FW + 0xc07b8040, FW + 0x278000, 0x70004d8000,
};

u32 g17_label(const struct g17_queue_info *q)
{
	if (q->kind != ENGINE_COMPUTE)
		return RENDER_LABEL;
	return q->qnum == G17_PRIMER ? PRIMER_LABEL : 0x200 + q->qnum;
}

/* The primer's two numbers come between those of lanes 1 and 2. */
unsigned int g17_pool_of(unsigned int qnum)
{
	return qnum / 2 - (qnum > G17_PRIMER);
}

u32 g17_block_ids(const struct g17_queue_info *q)
{
	return q->context | (CONTEXTS - q->context) << 8;
}

void g17_slot_layout(struct layout *l, const struct g17_queue_info *q, u32 write_index)
{
	G17_FIELDS(l,
		   { 0x08, 8, "queue", q->record },
		   { 0x10, 4, "kind", q->kind },
		   { 0x14, 2, "write_index", write_index },
		   { 0x16, 1, "qnum", q->qnum },
		   { 0x17, 1, "first", !q->registered });
}

void g17_queue_layout(struct layout *l, const struct g17_queue_info *q)
{
	static const struct { u64 unk_30; u32 unk_38, unk_40; } profiles[] = {
		{ 0xffffffffffff0000, 1, 1 }, { 0xffffffff00000000, 0, 0 },
		{ 0xffff000000000000, 0, 2 }, { 0, 0, 3 },
	};

	G17_FIELDS(l,
		   { 0x00, 8, "pointers", q->pointers },
		   { 0x08, 8, "item_ring", q->items },
		   { 0x10, 8, "job_list", q->job_list },
		   { 0x18, 4, "the firmware's own word", q->registered ? OWN_WORD : 0 },
		   { G17_QUEUE_POSITION, 4, "the firmware's position", q->done },
		   { 0x20, 4, "the firmware's own word", q->registered ? OWN_WORD : 0 },
		   { 0x24, 4, "event id", UINT32_MAX },
		   { 0x28, 4, "priority", q->priority },
		   { 0x2c, 4, "priority", q->priority },
		   { 0x30, 8, "unk_30", profiles[q->priority].unk_30 },
		   { 0x38, 4, "unk_38", profiles[q->priority].unk_38 },
		   { 0x40, 4, "unk_40", profiles[q->priority].unk_40 },
		   { 0x44, 4, "unk_44", UINT32_MAX },
		   { 0x48, 4, "label", g17_label(q) },
		   { 0x9c, 8, "control", q->block });
}

void g17_pointers_layout(struct layout *l, const struct g17_queue_info *q, u32 write_index)
{
	G17_FIELDS(l,
		   { G17_POINTERS_DONE, 4, "done index", q->done },
		   { 0x10, 4, "the firmware's own word", q->bank_used ? OWN_WORD : 0 },
		   { 0x20, 4, "the firmware's own word", q->bank_used ? OWN_WORD : 0 },
		   { G17_POINTERS_READ, 4, "read index", q->read },
		   { G17_POINTERS_WRITE, 4, "write index", write_index },
		   { 0x50, 4, "unk_50", UINT32_MAX },
		   { 0x60, 4, "capacity", G17_ITEMS });
}

void g17_job_list_layout(struct layout *l, const struct g17_queue_info *q)
{
	G17_FIELDS(l, { 0x08, 8, "tail link", q->job_list });
}

void g17_block_layout(struct layout *l, const struct g17_queue_info *q)
{
	G17_FIELDS(l,
		   { 0x00, 2, "ids", q->registered ? g17_block_ids(q) : 0xffff },
		   { 0x04, 1, "the firmware's state", q->registered ? 4 : 0 },
		   { 0x05, 1, "unk_05", 1 },
		   { 0x26, 1, "unk_26", 2 },
		   { 0x33, 1, "unk_33", 0xff });
}

void g17_release_layout(struct layout *l, const struct g17_queue_info *q)
{
	G17_FIELDS(l,
		   { 0x00, 4, "opcode", 0x14 },
		   { 0x08, 1, "the control block's byte 0x26", 2 },
		   { 0x09, 2, "the control block's bytes 0 and 1", g17_block_ids(q) },
		   { 0x0b, 1, "the control block's byte 4", 4 },
		   { 0x0c, 8, "control block", q->block });
}

void g17_event_layout(struct layout *l, const struct g17_job_info *job)
{
	const struct g17_queue_info *q = job->queue;
	bool first_render = q->qnum < 2;

	G17_FIELDS(l,
		   { 0x00, 4, "item type", 0x0e },
		   { 0x04, 2, "qnum", q->qnum },
		   { 0x06, 2, "unk_06", 1 },
		   { 0x08, 1, "low byte", q->kind == ENGINE_COMPUTE || first_render ? 2 : 0 },
		   { 0x09, 3, "job number", job->n },
		   { 0x10, 4, "kind", q->kind << 8 });
}

static u64 list_word(const struct g17_job_info *job, unsigned int offset, u64 count)
{
	return count << 43 | (job->low + offset) >> 5;
}

static void compute_record(struct layout *l, const struct g17_job_info *job)
{
	const struct g17_queue_info *q = job->queue;
	bool like_macos = q->qnum == G17_PRIMER || layout_peek(l, 0x138, 8) == BIT(q->context);

	G17_FIELDS(l,
		   { 0x024, 1, "lane tag", q->qnum == G17_PRIMER ? 1 : q->qnum },
		   { 0x025, 1, "engine code", 0x08 },
		   { 0x138, 8, "unk_138", like_macos ? BIT(q->context) : 8 },
		   { 0x150, 8, "main list", list_word(job, G17_COMPUTE_LIST, 0x22) },
		   { 0x158, 8, "second list", list_word(job, 0x760, 4) });
}

void g17_record_layout(struct layout *l, const struct g17_job_info *job)
{
	const struct g17_queue_info *q = job->queue;
	unsigned int own = G17_RECORD_WAITS + 8 * job->wait_count;

	G17_FIELDS(l,
		   { 0x000, 8, "qnum and job number", BIT(60) | (u64)q->qnum << 42 | job->n << 2 },
		   { 0x010, 8, "descriptor", job->va },
		   { 0x018, 8, "queue", q->record },
		   { 0x020, 4, "wait mask", BIT(job->wait_count + 1) - 1 },
		   { 0x026, 2, "unk_026", 0xffff },
		   { own, 8, "last wait", G17_WAIT(q->qnum, job->n - 1) },
		   { 0x178, 8, "unk_178", 0x003fffffffffffff });
	for (unsigned int i = 0; i < job->wait_count; i++)
		G17_FIELDS(l, { G17_RECORD_WAITS + 8 * i, 8, "wait", job->waits[i] });
	/* A record that is used again keeps its old waits. */
	if (job->n > G17_RECORDS)
		layout_skip(l, own + 8, 8 * (G17_MAX_WAITS - job->wait_count - 1));

	if (q->kind == ENGINE_COMPUTE)
		compute_record(l, job);
	else if (q->kind == ENGINE_VERTEX)
		G17_FIELDS(l,
			   { 0x024, 1, "lane tag", g17_pool_of(q->qnum) },
			   { 0x025, 1, "engine code", 0x0c },
			   { 0x150, 8, "main list", list_word(job, G17_VERTEX_LIST, 0x47) });
	else
		G17_FIELDS(l,
			   { 0x024, 1, "lane tag", g17_pool_of(q->qnum) },
			   { 0x025, 1, "engine code", 0x18 },
			   { 0x150, 8, "main list", list_word(job, G17_FRAGMENT_LIST, 0x56) },
			   { 0x158, 8, "store list", list_word(job, 0x7c0, 16) },
			   { 0x160, 8, "load and store list", list_word(job, 0xee0, 23) },
			   { 0x168, 8, "load list", list_word(job, 0x1600, 10) });
}

static void compute_bind(struct layout *l, const struct g17_job_info *job)
{
	bool primer = job->queue->qnum == G17_PRIMER;

	G17_FIELDS(l,
		   { 0x1e, 2, "unk_1e", 2 },
		   { 0x2a, 2, "jobs already run", job->n - 1 },
		   { 0x3e, 2, "unk_3e", primer ? 0x3f : 0x29 },
		   { 0x46, 2, "unk_46", primer },
		   { 0x56, 2, "unk_56", primer ? 1 : 2 },
		   { 0x5e, 2, "unk_5e", 2 });
}

static void render_bind(struct layout *l, const struct g17_job_info *job,
			const struct g17_render_info *r)
{
	const struct g17_queue_info *q = job->queue;

	G17_FIELDS(l,
		   { 0x1e, 2, "unk_1e", r->pool ? 0 : 2 },
		   { 0x26, 2, "unk_26", 1 },
		   { 0x2a, 2, "renders already run", (job->n - 1) & 0xff },
		   { 0x3e, 2, "g", r->g },
		   { 0x56, 2, "unk_56", r->pool ? q->context : 0 },
		   { 0x5e, 2, "unk_5e", r->pool ? q->context : 2 });
	if (q->kind == ENGINE_VERTEX)
		G17_FIELDS(l,
			   { 0x6e, 8, "manager", r->manager },
			   { 0x76, 8, "unk_76", r->g & 0xffff },
			   { 0x7e, 4, "unk_7e", q->qnum / 2 },
			   { 0x82, 4, "3D queue", q->qnum + 1 });
}

void g17_bind_layout(struct layout *l, const struct g17_job_info *job,
		     const struct g17_render_info *render)
{
	const struct g17_queue_info *q = job->queue;
	bool first_use = !render || job->n == 1;

	G17_FIELDS(l,
		   { 0x00, 4, "item type", 0x0f },
		   { 0x08, 8, "ring_low", q->ring_low },
		   { 0x10, 8, "ring_fw", q->ring_fw },
		   { 0x18, 2, "qnum", q->qnum },
		   { 0x1a, 2, "first use", first_use },
		   { 0x22, 2, "kind", q->kind },
		   { 0x2e, 2, "jobs already run, shifted", (job->n - 1) << 8 },
		   { 0x32, 2, "ctx", q->context },
		   { 0x36, 8, "operand_desc", job->operands },
		   { 0x4a, 8, "control", q->block },
		   { 0x52, 2, "first use", first_use },
		   { 0x5a, 2, "label", g17_label(q) },
		   { 0x62, 2, "first use", first_use },
		   { 0x66, 2, "unk_66", 1 });
	if (q->kind != ENGINE_VERTEX)
		G17_FIELDS(l, { 0x76, 8, "no TVB", UINT64_MAX }, { 0x7e, 8, "no TVB", UINT64_MAX });
	if (render)
		render_bind(l, job, render);
	else
		compute_bind(l, job);
}
