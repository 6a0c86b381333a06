// SPDX-License-Identifier: GPL-2.0-only
/* The compute descriptor with its scheduler record, and the operand descriptors. */
#include "objects.h"

#define CDM_CONTROL	0x154024201
#define PRIMER_ID	0x010001d7020001dc

/* Returns how many entries the main list has. */
static unsigned int lists(struct layout *l, const struct g17_job_info *job,
			  const struct g17_compute_info *c, u64 id)
{
	u64 state = c->operand_state;
	u64 tag = job->queue->context << 8 | ((job->n - 1) & 0xff);
	const struct register_entry head[] = {
		{ 0x1a510, c->save_area }, { 0x1a420, c->command.stream_base },
		{ 0x1a4d0, c->save_area + 0x1480 }, { 0x1a4d8, c->save_area + 0x1488 },
		{ 0x1a4e0, c->save_area + 0x1490 }, { 0x1a4e8, c->save_area + 0x1498 },
	};
	const struct register_entry optional[] = {
		{ 0x10071, USC_BASE }, { 0x11841 }, { 0x11849 }, { 0x11f81 },
	};
	const struct register_entry tail[] = {
		{ 0x1a440, CDM_CONTROL }, { 0x1a458, 0x10c08860 }, { 0x101d9, 0x1c },
		{ 0x1a089 }, { 0x1a091 }, { 0x1a059 }, { 0x1a061 },
		{ 0x1a0b9 }, { 0x1a0c1 }, { 0x101d1 }, { 0x0d479 },
		{ 0x1a0e9, 8 }, { 0x107a1, 0xff0000 },
		{ 0x0a599, 0x13200400020 }, { 0x0d411, 0x200000001 },
		{ 0x1a540, id }, { 0x014a9, id }, { 0x0a351, id },
		{ 0x10201, tag }, { 0x10428, tag },
		{ 0x14028, BANK_COMPUTE }, { 0x14070, job->status_va | 1 },
		{ 0x10229, state + 0x12800 }, { 0x140a8, state + 0x13000 },
		{ 0x10099, state + 0x9405 }, { 0x10091, state + 0x12400 },
		{ 0x0a5c1, state + 5 }, { 0x0a5c9, state + 0x9000 },
		{ 0x1a440, CDM_CONTROL | 8 }, { 0x0a599, 0x6000400020 },
	};
	const struct register_entry second[] = {
		{ 0x10099, state + 5 }, { 0x10091, state + 0x9000 },
		{ 0x0a5c1, state + 0x9405 }, { 0x0a5c9, state + 0x12400 },
	};
	struct register_entry list[ARRAY_SIZE(head) + ARRAY_SIZE(optional) + ARRAY_SIZE(tail)];
	unsigned int count = ARRAY_SIZE(head) + (c->short_list ? 0 : ARRAY_SIZE(optional));

	memcpy(list, head, sizeof(head));
	memcpy(list + ARRAY_SIZE(head), optional, sizeof(optional));
	memcpy(list + count, tail, sizeof(tail));
	count += ARRAY_SIZE(tail);
	layout_registers(l, "compute-register", G17_COMPUTE_LIST, list, count);
	layout_registers(l, "compute-second-list", 0x760, second, ARRAY_SIZE(second));
	return count;
}

void g17_compute_layout(struct layout *l, const struct g17_job_info *job,
			const struct g17_compute_info *c)
{
	const struct g17_queue_info *q = job->queue;
	u64 j = job->n - 1;
	u64 id = q->qnum == G17_PRIMER ? PRIMER_ID : 0x0200020803000247 + j * 0x200000001;
	u64 samplers = c->command.sampler_count;
	unsigned int count = lists(l, job, c, id);

	G17_FIELDS(l,
		   { 0x000, 4, "item type", 3 },
		   { 0x004, 8, "sequence", j },
		   { 0x00c, 4, "ctx", q->context },
		   { 0x010, 8, "sched_record", job->sched },
		   { 0x018, 8, "list positions", 0x0024002300230022 },
		   { 0x740, 8, "main list", job->low + G17_COMPUTE_LIST },
		   { 0x748, 4, "main list size", count * REGISTER_ENTRY_SIZE << 16 | count },
		   { 0xe60, 8, "second list", job->low + 0x760 },
		   { 0xe68, 4, "second list size", 0x00300004 },
		   { 0xed8, 8, "save_area", c->save_area },
		   { 0xee0, 8, "terminating word", c->command.stream_last },
		   { 0xf08, 8, "unk_f08", CDM_CONTROL },
		   { 0xf20, 4, "job_id, high half", id >> 32 },
		   { 0xf28, 4, "unk_f28", UINT32_MAX },
		   { 0xf2c, 8, "sampler_heap", c->command.sampler_heap },
		   { 0xf34, 4, "sampler_count", samplers },
		   { 0xf38, 4, "sampler limit", samplers + !!samplers },
		   { 0xf40, 8, "stamp_a", job->stamps[0] },
		   { 0xf48, 8, "stamp_b", job->stamps[1] },
		   { 0xf50, 4, "stamp value", job->n << 8 },
		   { 0xf54, 4, "qnum", q->qnum },
		   { 0xf60, 4, "job number", job->n },
		   { 0xf68, 4, "job_id, low half", id },
		   { 0xf70, 4, "jobs already run", j },
		   { 0xf7c, 8, "fw_ts start", job->fw_ts },
		   { 0xf84, 8, "fw_ts end", job->fw_ts + 8 },
		   { 0xf8c, 8, "user_ts_start", job->user_ts[0] },
		   { 0xf94, 8, "user_ts_end", job->user_ts[1] },
		   { 0xfb0, 2, "unk_fb0", 0x1a },
		   { 0xfb2, 8, "operand_desc", job->operands },
		   { 0xfba, 4, "unk_fba", 0xe0a00001 },
		   { 0xfc5, 1, "unk_fc5", 0x9f },
		   { 0xfcb, 8, "status_fw", job->status_fw },
		   { 0xfd3, 1, "unk_fd3", 1 });
}

void g17_compute_sched_layout(struct layout *l, const struct g17_job_info *job, u64 counter)
{
	G17_FIELDS(l,
		   { 0x00, 8, "counter", counter },
		   { 0x08, 4, "jobs already run", job->n - 1 },
		   { 0x10, 4, "unk_10", 0x50 });
}

void g17_operands_layout(struct layout *l, unsigned int bank, unsigned int context, u64 counter)
{
	bool compute = bank == BANK_COMPUTE;
	u32 pages = compute ? 0x1500 : 0x1900;

	G17_FIELDS(l,
		   { 0x00, 4, "ctx", compute ? context : 1 },
		   { 0x08, 4, "bank", bank },
		   { 0x10, 4, "unk_10", 2 },
		   { 0x14, 8, "page list", G17_OPERAND_LIST },
		   { 0x1c, 4, "capacity", 0x40000 },
		   { 0x30, 8, "buffer table", G17_OPERAND_TABLE },
		   { 0x40, 4, "unk_40", 4 },
		   { 0x48, 4, "unk_48", compute ? 0xa8 : 0xe0 },
		   { G17_OPERANDS_COUNTER, 8, "counter", counter },
		   { 0x5c, 4, "unk_5c", compute },
		   { 0x60, 4, "unk_60", compute ? 2 : 3 });
	/* The host may overwrite these between renders. */
	if (!compute && layout_peek(l, 0x20, 4))
		G17_FIELDS(l, { 0x20, 4, "unk_20", 0x1a0 }, { 0x24, 4, "unk_24", 0x1ea0 },
			   { 0x2c, 4, "unk_2c", 0x1d00 });
	else
		G17_FIELDS(l, { 0x24, 4, "pages", pages }, { 0x2c, 4, "pages", pages });
}
