// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro compute encoder
 *
 * The client's stream is neither read nor changed. Its helper program and
 * attachments go nowhere: private memory comes from the operand pool, and
 * attachments are only hints.
 *
 * The primer has the main list of macOS, and every other job four more entries.
 * The positions that the descriptor and the job record give in that list are those
 * of the shorter one all the same: that is the form that has run real work.
 */

#include <linux/align.h>
#include <linux/wordpart.h>

#include "fw/agx_work_enc.h"
#include "fw/g17/agx_g17_compute_enc.h"
#include "fw/g17/agx_g17_map.h"
#include "mmu/agx_pgtable.h"

/* These continue values that were seen under macOS. */
#define FIRST_JOB_ID	0x0200020803000247ULL
#define JOB_ID_STEP	0x0000000200000001ULL
#define PRIMER_JOB_ID	0x010001d7020001dcULL

/* Set in the address that starts a large area of the operand state */
#define STATE_FLAGS_UNK	5

/* The pool had 25 buffers when macOS made this descriptor, which was not told of the rest. */
#define RENDER_DESCRIPTOR_BUFFERS	25

#define STATE_GPU(args, member) \
	((args)->operand_state_gpu + offsetof(struct agx_g17_operand_state, member))

static struct agx_abi_register *compute_shader_registers(struct agx_abi_register *next)
{
	static const struct agx_abi_register entries[] = {
		AGX_REG(0x10071, AGX_USC_BASE),
		AGX_REG(0x11841, 0),	/* the helper's binary, data and configuration */
		AGX_REG(0x11849, 0),
		AGX_REG(0x11f81, 0),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

/* The second list has the two large areas the other way round. */
static struct agx_abi_register *compute_state_registers(struct agx_abi_register *next, u64 first,
							u64 second)
{
	const struct agx_abi_register entries[] = {
		AGX_REG(0x10099, first + STATE_FLAGS_UNK),
		AGX_REG(0x10091, first + AGX_G17_OPERAND_STATE_SPLIT),
		AGX_REG(0x0a5c1, second + STATE_FLAGS_UNK),
		AGX_REG(0x0a5c9, second + AGX_G17_OPERAND_STATE_SPLIT),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

static void compute_lists_encode(struct agx_g17_compute_descriptor *descriptor, u64 stream,
				 const struct agx_g17_compute_args *args, u64 job_id)
{
	static const struct agx_abi_register last[] = {
		AGX_REG(0x1a440, AGX_COMPUTE_CONTROL | BIT(3)),
		AGX_REG(0x0a599, 0x6000400020),
	};
	const struct agx_g17_job_args *job = &args->job;
	u32 tag = agx_g17_job_tag(job, job->index);
	const struct agx_abi_register launch[] = {
		AGX_REG(0x10201, tag),
		AGX_REG(0x10428, tag),
		AGX_REG(0x14028, AGX_G17_COMPUTE_BANK),
		AGX_REG(0x14070, job->status_gpu | 1),
		AGX_REG(0x10229, STATE_GPU(args, small[0])),
		AGX_REG(0x140a8, STATE_GPU(args, small[1])),
	};
	struct agx_abi_register *next = descriptor->main.list.entries;

	next = agx_compute_stream_registers(next, stream, args->save_area_gpu);
	if (!job->opening)
		next = compute_shader_registers(next);
	next = agx_compute_control_registers(next, 0x10c08860, 0x13200400020, job_id);
	next = agx_registers_append(next, launch, ARRAY_SIZE(launch));
	next = compute_state_registers(next, STATE_GPU(args, large[1]), STATE_GPU(args, large[0]));
	next = agx_registers_append(next, last, ARRAY_SIZE(last));
	AGX_G17_CLOSE_LIST(descriptor, main, next, job);

	next = compute_state_registers(descriptor->second.list.entries, STATE_GPU(args, large[0]),
				       STATE_GPU(args, large[1]));
	AGX_G17_CLOSE_LIST(descriptor, second, next, job);
}

void agx_g17_encode_compute_descriptor(struct agx_g17_compute_descriptor *descriptor,
				       const struct drm_asahi_cmd_compute *cmd,
				       const struct agx_g17_compute_args *args)
{
	static const __le16 positions[ARRAY_SIZE(descriptor->positions)] = {
		cpu_to_le16(34), cpu_to_le16(35), cpu_to_le16(35), cpu_to_le16(36),
	};
	const struct agx_g17_job_args *job = &args->job;
	u64 job_id = job->opening ? PRIMER_JOB_ID : FIRST_JOB_ID + job->index * JOB_ID_STEP;
	u64 terminate = args->terminate_gpu ?: cmd->cdm_ctrl_stream_end - sizeof(__le32);

	memset(descriptor, 0, sizeof(*descriptor));
	descriptor->type = cpu_to_le32(AGX_G17_ITEM_COMPUTE);
	descriptor->sequence = cpu_to_le64(job->index);
	descriptor->context = cpu_to_le32(job->queue->context);
	descriptor->sched_record = cpu_to_le64(job->sched_record);
	memcpy(descriptor->positions, positions, sizeof(positions));
	compute_lists_encode(descriptor, cmd->cdm_ctrl_stream_base, args, job_id);
	descriptor->save_area_gpu = cpu_to_le64(args->save_area_gpu);
	descriptor->terminate_gpu = cpu_to_le64(terminate);
	descriptor->control = cpu_to_le64(AGX_COMPUTE_CONTROL);
	agx_params_encode(&descriptor->params, upper_32_bits(job_id), cmd->sampler_heap,
			  cmd->sampler_count);

	agx_g17_encode_tail(&descriptor->tail, &descriptor->outputs, job, job_id);
	descriptor->outputs.unk_34 = cpu_to_le16(0x1a);
	descriptor->outputs.unk_40 = cpu_to_le16(0xe0a0);
	descriptor->unk_fc5 = 0x9f;
	descriptor->status = cpu_to_le64(job->status);
	descriptor->unk_fd3 = 1;
}

void agx_g17_encode_compute_bind(struct agx_g17_bind_item *item, const struct agx_g17_job_args *job)
{
	agx_g17_encode_bind_common(item, job, true);
	item->unk_1e = cpu_to_le32(2);
	item->jobs_before = cpu_to_le32(lower_16_bits(job->index));
	item->serial = cpu_to_le64(job->opening ? 0x3f : 0x29);
	item->unk_46 = cpu_to_le32(job->opening);
	item->unk_56 = cpu_to_le32(job->opening ? 1 : 2);
	item->unk_5e = cpu_to_le32(2);
}

void agx_g17_encode_compute_sched_record(struct agx_g17_sched_record *record, u64 counter_va,
					 u32 index)
{
	*record = (struct agx_g17_sched_record) { .counter = cpu_to_le64(counter_va) };
	agx_g17_encode_sched_use(record, index);
}

struct agx_pool_blocks agx_g17_operand_buffers(enum agx_g17_bank bank)
{
	bool render = bank == AGX_G17_RENDER_BANK;

	return (struct agx_pool_blocks) {
		.first_gpu = render ? AGX_G17_GPU_RENDER_BUFFERS : AGX_G17_GPU_COMPUTE_BUFFERS,
		.size = AGX_G17_OPERAND_BUFFER_SIZE,
		.count = render ? AGX_G17_RENDER_BUFFERS : AGX_G17_COMPUTE_BUFFERS,
	};
}

static void operands_encode(struct agx_g17_operand_descriptor *descriptor, enum agx_g17_bank bank,
			    u32 known_buffers, u64 counter_va)
{
	u32 table_size = agx_g17_operand_buffers(bank).count * sizeof(struct agx_abi_pool_block);
	u32 pages = known_buffers * AGX_G17_OPERAND_BUFFER_PAGES;

	*descriptor = (struct agx_g17_operand_descriptor) {
		.bank = cpu_to_le32(bank),
		.unk_10 = cpu_to_le32(2),
		.page_list_gpu = cpu_to_le64(AGX_G17_GPU_OPERAND_LIST),
		.capacity = cpu_to_le32(AGX_G17_OPERAND_LIST_SIZE / sizeof(__le64)),
		.cursors = { .write_index = cpu_to_le32(pages), .pages = cpu_to_le32(pages) },
		.table_gpu = cpu_to_le64(AGX_G17_GPU_OPERAND_TABLE),
		.unk_40 = cpu_to_le32(4),
		.table_words = cpu_to_le32(table_size / sizeof(__le64)),
		.counter = cpu_to_le64(counter_va),
	};
}

void agx_g17_encode_render_operands(struct agx_g17_operand_descriptor *descriptor, u64 counter_va)
{
	operands_encode(descriptor, AGX_G17_RENDER_BANK, RENDER_DESCRIPTOR_BUFFERS, counter_va);
	descriptor->id = cpu_to_le64(AGX_G17_OPENING_CONTEXT);
	descriptor->unk_60 = cpu_to_le32(3);
}

void agx_g17_encode_compute_operands(struct agx_g17_operand_descriptor *descriptor, u32 context,
				     u64 counter_va)
{
	operands_encode(descriptor, AGX_G17_COMPUTE_BANK, AGX_G17_COMPUTE_BUFFERS, counter_va);
	descriptor->id = cpu_to_le64(context);
	descriptor->unk_5c = cpu_to_le32(1);
	descriptor->unk_60 = cpu_to_le32(2);
}

void agx_g17_encode_idle_cursors(struct agx_g17_operand_cursors *cursors)
{
	*cursors = (struct agx_g17_operand_cursors) {
		.unk_20 = cpu_to_le32(0x1a0),
		.write_index = cpu_to_le32(0x1ea0),
		.pages = cpu_to_le32(0x1d00),
	};
}

void agx_g17_encode_bank_entry(struct agx_g17_bank_entry *entry, enum agx_g17_bank bank)
{
	u32 pages = agx_g17_operand_buffers(bank).count * AGX_G17_OPERAND_BUFFER_PAGES;

	*entry = (struct agx_g17_bank_entry) {
		.page_list = cpu_to_le32(AGX_G17_GPU_OPERAND_LIST >> AGX_G17_BANK_PAGE_LIST_SHIFT),
		.unk_04 = cpu_to_le32(0x08000000),
		.pages_twice = cpu_to_le32(2 * pages),
		.pages = cpu_to_le32(pages),
	};
}

void agx_g17_encode_operand_list(__le64 *list, struct agx_pool_blocks buffers)
{
	u32 entries = buffers.count * (buffers.size / AGX_POOL_PAGE_SIZE);

	agx_pool_directory_encode(list, ALIGN(entries, AGX_PAGE_SIZE / sizeof(*list)), buffers);
}

void agx_g17_encode_operand_table(struct agx_abi_pool_block *table, struct agx_pool_blocks buffers)
{
	agx_pool_table_encode(table, ALIGN(buffers.count, AGX_PAGE_SIZE / sizeof(*table)), buffers);
}
