// SPDX-License-Identifier: GPL-2.0-only

#include <linux/bitfield.h>
#include <linux/limits.h>
#include <linux/wordpart.h>

#include "fw/agx_work_enc.h"
#include "fw/g17/abi/agx_g17_abi_compute.h"
#include "fw/g17/abi/agx_g17_abi_render.h"
#include "fw/g17/agx_g17_queue_enc.h"

#define EVENT_FLAG_UNK		BIT(1)

/*
 * What a job record says of each engine: its name there, and where its descriptor has
 * register lists of how many entries. The last few of a main list are not counted.
 */
static const struct engine_record {
	u8 code;
	struct {
		u16 offset;
		u8 count;
	} lists[4];
} engine_records[AGX_ENGINES] = {
	[AGX_ENGINE_VERTEX] = { 0x0c, {
		{ offsetof(struct agx_g17_vertex_descriptor, main), 71 },
	} },
	[AGX_ENGINE_FRAGMENT] = { 0x18, {
		{ offsetof(struct agx_g17_fragment_descriptor, main), 86 },
		{ offsetof(struct agx_g17_fragment_descriptor, store), 16 },
		{ offsetof(struct agx_g17_fragment_descriptor, both), 23 },
		{ offsetof(struct agx_g17_fragment_descriptor, load), 10 },
	} },
	[AGX_ENGINE_COMPUTE] = { 0x08, {
		{ offsetof(struct agx_g17_compute_descriptor, main), 34 },
		{ offsetof(struct agx_g17_compute_descriptor, second), 4 },
	} },
};

void agx_g17_encode_queue_record(struct agx_g17_queue_record *record,
				 const struct agx_g17_queue_args *queue)
{
	*record = (struct agx_g17_queue_record) {
		.pointers = cpu_to_le64(queue->pointers),
		.item_ring = cpu_to_le64(queue->item_ring),
		.job_list = cpu_to_le64(queue->job_list),
		.event_slot = cpu_to_le32(AGX_NO_EVENT_SLOT),
		.profile = agx_queue_profiles[queue->priority],
		.unk_44 = cpu_to_le32(0xffffffff),
		.label = cpu_to_le32(queue->label),
		.control = cpu_to_le64(queue->control),
	};
}

void agx_g17_encode_queue_pointers(struct agx_g17_queue_pointers *pointers)
{
	*pointers = (struct agx_g17_queue_pointers) {
		.unk_50 = cpu_to_le32(0xffffffff),
		.capacity = cpu_to_le32(AGX_G17_RING_ITEMS),
	};
}

void agx_g17_encode_ring_swap(struct agx_g17_queue_record *record, u64 bank_va)
{
	record->pointers = cpu_to_le64(bank_va + offsetof(struct agx_g17_ring_bank, pointers));
	record->item_ring = cpu_to_le64(bank_va + offsetof(struct agx_g17_ring_bank, ring));
	record->position = 0;
}

void agx_g17_encode_channel_slot(struct agx_abi_channel_slot *slot,
				 const struct agx_g17_queue_args *queue, u16 write_index,
				 bool first)
{
	const struct agx_channel_slot_args args = {
		.queue_info = queue->record,
		.engine = queue->engine,
		.head = write_index,
		.event_slot = queue->number,
		.first = first,
	};

	agx_channel_slot_encode(slot, &args);
}

void agx_g17_encode_event_item(struct agx_g17_event_item *item, const struct agx_g17_job_args *job)
{
	const struct agx_g17_queue_args *queue = job->queue;
	u32 flags = queue->engine == AGX_ENGINE_COMPUTE || job->opening ? EVENT_FLAG_UNK : 0;

	*item = (struct agx_g17_event_item) {
		.type = cpu_to_le32(AGX_G17_ITEM_EVENT),
		.queue_number = cpu_to_le16(queue->number),
		.unk_06 = cpu_to_le16(1),
		.stamp_value = cpu_to_le32(agx_g17_stamp_value(job->index) | flags),
		.engine = queue->engine,
	};
}

static __le64 job_wait(u8 queue_number, u32 job_number)
{
	return cpu_to_le64(FIELD_PREP(AGX_G17_WAIT_QUEUE, queue_number) |
			   FIELD_PREP(AGX_G17_WAIT_JOB, job_number));
}

static void job_waits_encode(struct agx_g17_job_record *record, const struct agx_g17_job_args *job)
{
	const struct agx_g17_queue_args *queue = job->queue;
	unsigned int count = 0;

	if (queue->engine == AGX_ENGINE_FRAGMENT)
		record->waits[count++] = job_wait(queue->number - 1, job->index + 1);
	else
		for (; count < job->wait_count; count++)
			record->waits[count] = job_wait(job->waits[count].queue_number,
							job->waits[count].job_number);

	record->waits[count++] = job_wait(queue->number, job->index);
	record->wait_mask = cpu_to_le32(BIT(count) - 1);
}

void agx_g17_encode_job_record(struct agx_g17_job_record *record,
			       const struct agx_g17_job_args *job)
{
	const struct agx_g17_queue_args *queue = job->queue;
	const struct engine_record *engine = &engine_records[queue->engine];

	record->identity = cpu_to_le64(AGX_G17_JOB_UNK |
				       FIELD_PREP(AGX_G17_JOB_QUEUE, queue->number) |
				       FIELD_PREP(AGX_G17_JOB_NUMBER, job->index + 1));
	record->descriptor = cpu_to_le64(job->descriptor);
	record->queue = cpu_to_le64(queue->record);
	record->lane_tag = queue->lane_tag;
	record->engine_code = engine->code;
	record->unk_026 = cpu_to_le16(0xffff);
	job_waits_encode(record, job);
	record->unk_178 = cpu_to_le64(0x003fffffffffffff);

	for (unsigned int i = 0; i < ARRAY_SIZE(engine->lists) && engine->lists[i].count; i++) {
		u64 address = (job->descriptor_low + engine->lists[i].offset) / AGX_G17_LIST_ALIGN;

		record->lists[i] = cpu_to_le64(FIELD_PREP(AGX_G17_LIST_ADDRESS, address) |
					       FIELD_PREP(AGX_G17_LIST_COUNT,
							  engine->lists[i].count));
	}

	if (queue->engine == AGX_ENGINE_FRAGMENT) {
		record->unk_008 = 0;
	} else if (queue->engine == AGX_ENGINE_COMPUTE) {
		record->unk_130 = 0;
		record->unk_138 = cpu_to_le64(job->opening ? 4 : 8);
	}
}

void agx_g17_encode_sched_use(struct agx_g17_sched_record *record, u32 generation)
{
	record->generation = cpu_to_le32(generation);
	record->unk_10 = cpu_to_le32(0x50);
}

void agx_g17_encode_render_tick(union agx_abi_control_record *record, u64 serial)
{
	agx_control_record_encode(record, AGX_CONTROL_RENDER_TICK);
	record->tick.previous_render = cpu_to_le32(serial - 1);
}

void agx_g17_encode_bind_common(struct agx_g17_bind_item *item, const struct agx_g17_job_args *job,
				bool first)
{
	const struct agx_g17_queue_args *queue = job->queue;

	*item = (struct agx_g17_bind_item) {
		.type = cpu_to_le32(AGX_G17_ITEM_BIND),
		.job_ring_low = cpu_to_le64(queue->job_ring_low),
		.job_ring = cpu_to_le64(queue->job_ring),
		.queue_number = cpu_to_le16(queue->number),
		.first_1a = cpu_to_le32(first),
		.engine = cpu_to_le32(queue->engine),
		.stamp_before = cpu_to_le32(lower_16_bits(job->index << 8)),
		.context = cpu_to_le32(queue->context),
		.operands = cpu_to_le64(queue->operands),
		.control = cpu_to_le64(queue->control),
		.first_52 = cpu_to_le32(first),
		.label = cpu_to_le32(queue->label),
		.first_62 = cpu_to_le32(first),
		.unk_66 = cpu_to_le64(1),
		/* As for an engine that has no TVB of its own. */
		.unk_76 = cpu_to_le64(U64_MAX),
		.unk_7e = cpu_to_le32(U32_MAX),
		.fragment_queue = cpu_to_le32(U32_MAX),
	};
}

/* Both destinations are zeroed. */
void agx_g17_encode_tail(struct agx_g17_descriptor_tail *tail,
			 struct agx_g17_descriptor_outputs *outputs,
			 const struct agx_g17_job_args *job, u64 job_id)
{
	tail->driver_stamp = cpu_to_le64(job->driver_stamp);
	tail->fw_stamp = cpu_to_le64(job->fw_stamp);
	tail->stamp_value = cpu_to_le32(agx_g17_stamp_value(job->index));
	tail->queue_number = cpu_to_le32(job->queue->number);
	tail->job_number = cpu_to_le32(job->index + 1);
	tail->job_id_low = cpu_to_le32(lower_32_bits(job_id));
	tail->jobs_before = cpu_to_le32(job->index);

	agx_time_pair_encode(&outputs->firmware_times, job->times,
			     job->times + offsetof(struct agx_g17_firmware_times, end));
	agx_time_pair_encode(&outputs->user_times, job->user_start, job->user_end);
	outputs->operands = cpu_to_le64(job->queue->operands);
	outputs->unk_3e = 1;
}
