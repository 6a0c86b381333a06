// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 queue encoders
 *
 * Like all the encoders, these are pure functions: they write the objects that
 * they are given from their arguments alone, and take no lock. Making the
 * result visible to the firmware, in the right order, is the caller's task.
 */

#include <linux/bitfield.h>
#include <linux/string.h>

#include "fw/g16/agx_g16_queue_enc.h"

void agx_g16_queue_info_encode(struct agx_g16_queue_info *info,
			       const struct agx_g16_queue_info_args *args)
{
	*info = (struct agx_g16_queue_info) {
		.pointers = cpu_to_le64(args->pointers),
		.ring = cpu_to_le64(args->ring),
		.job_list = cpu_to_le64(args->job_list),
		.scheduler_area = cpu_to_le64(args->scheduler_area),
		.event_slot = cpu_to_le32(AGX_NO_EVENT_SLOT),
		.profile = agx_queue_profiles[args->priority],
		.unk_4c = cpu_to_le32(0xffffffff),
		.uuid = cpu_to_le32(args->uuid),
		.context = cpu_to_le64(args->context),
	};

	/* Such a lane takes these two fields from the highest priority. */
	if (args->no_preempt) {
		info->profile.unk_00 = agx_queue_profiles[0].unk_00;
		info->profile.unk_18 = agx_queue_profiles[0].unk_18;
	}
}

void agx_g16_queue_pointers_encode(struct agx_g16_queue_pointers *pointers, u32 capacity, u32 write)
{
	*pointers = (struct agx_g16_queue_pointers) {
		.write = cpu_to_le32(write),
		.capacity = cpu_to_le32(capacity),
	};
}

void agx_g16_queue_encode(struct agx_g16_queue_memory *queue, u64 va, u32 priority, u32 first_uuid)
{
	u64 job_list = va + offsetof(struct agx_g16_queue_memory, lanes[0].job_list);

	memset(queue, 0, sizeof(*queue));
	agx_job_list_encode(&queue->lanes[0].job_list, job_list);
	agx_sched_context_encode(&queue->lanes[0].context);

	for (enum agx_engine engine = 0; engine < AGX_ENGINES; engine++) {
		struct agx_g16_lane_memory *lane = &queue->lanes[engine];
		u64 lane_va = agx_g16_lane_va(va, engine);
		const struct agx_g16_queue_info_args args = {
			.pointers = lane_va + offsetof(typeof(*lane), pointers),
			.ring = lane_va + offsetof(typeof(*lane), ring),
			.job_list = job_list,
			.scheduler_area = lane_va + offsetof(typeof(*lane), scheduler_area),
			.context = agx_g16_queue_context_va(va),
			.uuid = first_uuid + engine,
			.priority = priority,
			.no_preempt = engine == AGX_ENGINE_COMPUTE,
		};

		agx_g16_queue_info_encode(&lane->info, &args);
		agx_g16_queue_pointers_encode(&lane->pointers, AGX_G16_LANE_ENTRIES, 0);
		lane->stamp = cpu_to_le32(agx_g16_stamp_before(agx_g16_stamp_value(engine, 0)));
	}
}

u64 agx_g16_work_doorbell(u32 priority, enum agx_engine engine)
{
	if (engine == AGX_ENGINE_FRAGMENT)
		engine = AGX_ENGINE_VERTEX;

	return AGX_WORK_DOORBELL | FIELD_PREP(AGX_DOORBELL_PRIORITY, priority) |
	       FIELD_PREP(AGX_DOORBELL_ENGINE, engine);
}

void agx_g16_notifier_encode(struct agx_g16_notifier *notifier, u64 work_count_va, u32 generation,
			     u32 context_slot)
{
	notifier->threshold = cpu_to_le64(work_count_va);
	notifier->generation = cpu_to_le32(generation);
	notifier->completed = 0;
	notifier->unk_10 = cpu_to_le32(0x50);
	notifier->context_slot = cpu_to_le32(context_slot);
}

void agx_g16_barrier_encode(struct agx_g16_barrier *barrier, const struct agx_g16_wait *wait,
			    u32 own_value, u32 uuid)
{
	*barrier = (struct agx_g16_barrier) {
		.type = cpu_to_le32(AGX_G16_ITEM_BARRIER),
		.wait_stamp = { cpu_to_le64(wait->stamp), cpu_to_le64(wait->stamp) },
		.wait_value = cpu_to_le32(wait->value),
		.wait_event_slot = cpu_to_le32(wait->event_slot),
		.own_value = cpu_to_le32(own_value),
		.uuid = cpu_to_le32(uuid),
		.kind = cpu_to_le32(wait->kind),
	};
}
