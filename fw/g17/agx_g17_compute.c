// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro compute lanes
 *
 * A compute lane is one feed, rings of all that a job needs in the firmware, and an
 * operand pool of 44 MiB that can never be freed. Only one lane runs at a time, so more
 * of them only save changing hands, which takes a round trip to the firmware, and put
 * off the day when all are worn out. They get a small share of RAM.
 */

#include <linux/mm.h>
#include <linux/slab.h>

#include "fw/agx_params.h"
#include "fw/agx_scratch.h"
#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_channel.h"
#include "fw/g17/agx_g17_compute.h"
#include "fw/g17/agx_g17_lending.h"
#include "fw/g17/agx_g17_operands.h"
#include "fw/g17/agx_g17_work.h"

#define AGX_G17_COMPUTE_DESCRIPTORS	240
#define AGX_G17_COMPUTE_STRIDE_VA	SZ_2M

#define AGX_G17_COMPUTE_SHARE_OF_RAM	16
#define AGX_G17_COMPUTE_LANES_AT_LEAST	2

/*
 * A lane's memory in the firmware, none of which that caches. The GPU reads the first two
 * members. Whatever the firmware writes has cache lines to itself.
 */
struct agx_g17_compute_memory {
	struct agx_g17_job_record job_records[AGX_G17_JOB_RECORDS];
	union {
		struct agx_g17_compute_descriptor descriptor;
		u8 mapped[AGX_G17_COMPUTE_STRIDE];
	} descriptors[AGX_G17_COMPUTE_DESCRIPTORS];

	struct agx_g17_ring_bank banks[2] __aligned(AGX_PAGE_SIZE);
	union {
		struct agx_g17_event_item item;
		u8 zeroed[AGX_G17_COMPUTE_EVENT_SIZE];
	} events[AGX_G17_JOB_RECORDS];
	struct agx_g17_sched_record sched_records[AGX_G17_JOB_RECORDS];
	struct agx_g17_compute_words {
		__le32 counter __aligned(AGX_CACHE_LINE);
		__le64 driver_stamp __aligned(AGX_CACHE_LINE);
		__le64 fw_stamp __aligned(AGX_CACHE_LINE);
		struct agx_g17_firmware_times times __aligned(AGX_CACHE_LINE);
		struct agx_g17_status_record status __aligned(AGX_CACHE_LINE);
	} words[AGX_G17_JOB_RECORDS];

	struct agx_g17_operand_descriptor operands __aligned(AGX_PAGE_SIZE);
	__le32 operand_counter __aligned(AGX_PAGE_SIZE);
	struct agx_g17_queue_record record __aligned(AGX_PAGE_SIZE);
	struct agx_abi_sched_context control __aligned(AGX_CACHE_LINE);
	struct agx_abi_job_list job_list __aligned(AGX_CACHE_LINE);
	struct agx_g17_bind_item bind_item __aligned(AGX_CACHE_LINE);
};

static_assert(sizeof(struct agx_g17_compute_memory) < AGX_G17_COMPUTE_STRIDE_VA);
static_assert(AGX_G17_COMPUTE_LANES * AGX_G17_COMPUTE_STRIDE_VA <= AGX_G17_FREE_SIZE);

/**
 * struct agx_g17_compute_lane - a compute lane
 * @lane: what it has in common with render lanes
 * @pool: its operand pool
 * @fw: its memory in the firmware
 * @va: the firmware's address for that
 * @low: and the GPU's
 * @scrubbed: &agx_g17_lane.published when @pool's buffers were last zero; under &agx_fw.lock
 * @works: for @lane
 */
struct agx_g17_compute_lane {
	struct agx_g17_lane lane;
	struct agx_g17_memory pool;
	struct agx_g17_compute_memory *fw;
	u64 va;
	u64 low;
	u64 scrubbed;
	struct agx_g17_work works[AGX_G17_COMPUTES_IN_FLIGHT];
};

static struct agx_g17_compute_lane *to_compute_lane(struct agx_g17_lane *lane)
{
	return container_of(lane, struct agx_g17_compute_lane, lane);
}

static u64 offset_in_lane(const struct agx_g17_compute_lane *compute, const void *object)
{
	return object - (const void *)compute->fw;
}

static u64 fw_address(const struct agx_g17_compute_lane *compute, const void *object)
{
	return compute->va + offset_in_lane(compute, object);
}

const struct agx_g17_memory *agx_g17_compute_lane_pool(struct agx_g17_lane *lane)
{
	return &to_compute_lane(lane)->pool;
}

u64 agx_g17_compute_lane_bytes(struct agx_g17_lane *lane)
{
	return lane->memory.bytes + to_compute_lane(lane)->pool.bytes;
}

/* The firmware is told when the next VM has a job. Scratch memory never leaves its VM. */
static void agx_g17_compute_lend(struct agx_g17_lane *lane)
{
	struct agx_g17_compute_lane *compute = to_compute_lane(lane);

	lane->stale = lane->feeds[0].registered;
	if (lane->vm && compute->scrubbed != lane->published && !agx_conservative) {
		agx_g17_operands_scrub(&compute->pool, AGX_G17_COMPUTE_BANK);
		compute->scrubbed = lane->published;
	}
}

static int agx_g17_compute_prepare(struct agx_g17_lane *lane, struct agx_g17_vm *vm,
				   const struct agx_command *command)
{
	return agx_scratch_check_locked(command->reservation);
}

static struct agx_g17_compute_args agx_g17_compute_place(struct agx_g17_compute_lane *compute,
							 const struct agx_g17_work *work)
{
	const struct agx_g17_feed *feed = &compute->lane.feeds[0];
	const struct agx_command *command = work->command;
	unsigned int slot = work->index % AGX_G17_JOB_RECORDS;
	struct agx_g17_compute_memory *fw = compute->fw;
	const struct agx_g17_compute_words *words = &fw->words[slot];
	u64 scratch = work->scratch->node.start;

	return (struct agx_g17_compute_args){
		.job = {
			.queue = &feed->args,
			.index = work->index,
			.descriptor = fw_address(compute, work->descriptors[0]),
			.descriptor_low = compute->low +
					  offset_in_lane(compute, work->descriptors[0]),
			.bind_item = feed->registered ? 0 : fw_address(compute, &fw->bind_item),
			.event_item = fw_address(compute, &fw->events[slot]),
			.sched_record = fw_address(compute, &fw->sched_records[slot]),
			.status = fw_address(compute, &words->status),
			.status_gpu = scratch + offsetof(struct agx_g17_compute_scratch, status),
			.driver_stamp = fw_address(compute, &words->driver_stamp),
			.fw_stamp = fw_address(compute, &words->fw_stamp),
			.times = fw_address(compute, &words->times),
			.user_start = agx_timestamp_address(&command->timestamps[0]),
			.user_end = agx_timestamp_address(&command->timestamps[1]),
		},
		.save_area_gpu = scratch + offsetof(struct agx_g17_compute_scratch, save_area),
		.operand_state_gpu = AGX_G17_GPU_OPERAND_STATE,
		/* What the firmware wants for a stream with a link is unknown. */
		.terminate_gpu = command->linked ? 0 : command->terminate,
	};
}

static_assert(AGX_TIMESTAMP_START == 0 && AGX_TIMESTAMP_END == 1);

static void agx_g17_compute_publish(struct agx_g17_lane *lane, struct agx_g17_work *work)
{
	struct agx_g17_compute_lane *compute = to_compute_lane(lane);
	unsigned int slot = work->index % AGX_G17_JOB_RECORDS;
	struct agx_g17_compute_memory *fw = compute->fw;
	struct agx_g17_compute_words *words = &fw->words[slot];
	struct agx_g17_compute_descriptor *descriptor =
		&fw->descriptors[work->index % AGX_G17_COMPUTE_DESCRIPTORS].descriptor;
	struct agx_g17_feed *feed = &lane->feeds[0];
	struct agx_g17_compute_args args;
	struct agx_g17_entry entry;

	work->scratch = agx_scratch_take_locked(work->command->reservation);
	work->descriptors[0] = descriptor;
	work->times = &words->times;
	args = agx_g17_compute_place(compute, work);

	agx_g17_encode_compute_descriptor(descriptor, &work->command->compute, &args);
	agx_g17_clean(descriptor);
	if (args.job.bind_item) {
		agx_g17_encode_compute_bind(&fw->bind_item, &args.job);
		agx_g17_clean(&fw->bind_item);
	}
	agx_g17_feed_write_record(feed, &args.job);

	agx_g17_encode_compute_sched_record(&fw->sched_records[slot],
					    fw_address(compute, &words->counter), work->index);
	agx_g17_clean(&fw->sched_records[slot]);
	memset(words, 0, sizeof(*words));
	words->counter = cpu_to_le32(1);
	agx_g17_clean(words);
	agx_g17_zero(&fw->events[slot], sizeof(fw->events[slot]));
	agx_cache_write_word(&fw->operand_counter, lane->published + 1);

	entry = agx_g17_feed_append_locked(lane->g17, feed, &args.job, &fw->events[slot].item);
	agx_g17_work_enter_locked(lane, work, &entry);
	agx_g17_channel_commit_locked(lane->g17, AGX_ENGINE_COMPUTE);
}

static void agx_g17_compute_retire(struct agx_g17_lane *lane, struct agx_g17_work *work)
{
	agx_scratch_put_locked(work->command->reservation, work->scratch);
}

static const struct agx_g17_lane_type agx_g17_compute_type = {
	.kind = AGX_COMPUTE,
	.feeds = 1,
	.max_works = AGX_G17_COMPUTES_IN_FLIGHT,
	.jobs_per_ring = AGX_G17_COMPUTES_IN_FLIGHT,
	.lend = agx_g17_compute_lend,
	.prepare = agx_g17_compute_prepare,
	.publish = agx_g17_compute_publish,
	.retire = agx_g17_compute_retire,
};

static int agx_g17_compute_obtain_memory(struct agx_g17_compute_lane *compute)
{
	const size_t seen_by_gpu = offsetof(struct agx_g17_compute_memory, banks);
	struct agx_g17_lane *lane = &compute->lane;

	agx_g17_operands_add(&compute->pool, AGX_G17_COMPUTE_BANK);
	if (compute->pool.error)
		return compute->pool.error;

	agx_g17_memory_share(&lane->memory, lane->view.own, &compute->pool);
	agx_g17_memory_add(&lane->memory, lane->memory.mmu->firmware, compute->va,
			   sizeof(*compute->fw), AGX_PROT_FW_SHARED);
	agx_g17_memory_alias_low(&lane->memory, compute->low, seen_by_gpu, compute->va);

	/* Clients have nothing under the root entries that the lane uses. */
	return lane->memory.error ?: agx_view_complete(&lane->view, 0, 1);
}

static void agx_g17_compute_build(struct agx_g17_compute_lane *compute, unsigned int index)
{
	struct agx_g17_compute_memory *fw = compute->fw;
	u8 number = AGX_G17_FIRST_COMPUTE_QUEUE + index;
	const struct agx_g17_queue_args args = {
		.engine = AGX_ENGINE_COMPUTE,
		.number = number,
		.context = compute->lane.view.slot,
		.lane_tag = number,
		.priority = AGX_G17_PRIORITY,
		.label = AGX_G17_COMPUTE_LABEL(number),
		.record = fw_address(compute, &fw->record),
		.pointers = fw_address(compute, &fw->banks[0].pointers),
		.item_ring = fw_address(compute, &fw->banks[0].ring),
		.job_list = fw_address(compute, &fw->job_list),
		.control = fw_address(compute, &fw->control),
		.job_ring = fw_address(compute, fw->job_records),
		.job_ring_low = compute->low + offset_in_lane(compute, fw->job_records),
		.operands = fw_address(compute, &fw->operands),
	};

	agx_g17_feed_init(&compute->lane.feeds[0], &args, fw_address(compute, fw->banks),
			  &compute->lane.memory);
	agx_g17_encode_compute_operands(&fw->operands, args.context,
					fw_address(compute, &fw->operand_counter));
	fw->operand_counter = cpu_to_le32(AGX_G17_OPERAND_COUNTER_START);
	agx_g17_operands_list(&compute->pool, AGX_G17_COMPUTE_BANK);
}

static struct agx_stock_item *agx_g17_compute_create(struct agx_stock *stock, unsigned int index)
{
	struct agx_g17_compute_lane *compute __free(kvfree) = kvzalloc_obj(*compute);
	struct agx_g17 *g17 = agx_g17_of_stock(stock);
	int err;

	if (!compute)
		return ERR_PTR(-ENOMEM);

	compute->va = AGX_G17_VA_FREE + index * AGX_G17_COMPUTE_STRIDE_VA;
	compute->low = AGX_G17_LOW_FREE + index * AGX_G17_COMPUTE_STRIDE_VA;
	agx_g17_memory_init(&compute->pool, g17->base.mmu);

	err = agx_g17_lane_init(&compute->lane, g17, &agx_g17_compute_type, compute->works,
				AGX_G17_FIRST_COMPUTE_CONTEXT + index) ?:
	      agx_g17_compute_obtain_memory(compute);
	if (err) {
		agx_g17_lane_abandon(&compute->lane);
		agx_g17_memory_free(&compute->pool);
		return ERR_PTR(err);
	}

	compute->fw = agx_g17_memory_cpu(&compute->lane.memory, compute->va);
	agx_g17_compute_build(compute, index);
	agx_g17_memory_map(&compute->lane.memory);

	return &no_free_ptr(compute)->lane.item;
}

static const struct agx_stock_ops agx_g17_compute_ops = {
	.create = agx_g17_compute_create,
	.add = agx_g17_lanes_add,
	.attach = agx_g17_lanes_attach,
	.detach = agx_g17_lanes_detach,
};

void agx_g17_computes_init(struct agx_g17 *g17)
{
	u64 share = ((u64)totalram_pages() << PAGE_SHIFT) / AGX_G17_COMPUTE_SHARE_OF_RAM;

	agx_g17_lanes_init(g17, AGX_COMPUTE, &agx_g17_compute_ops,
			   clamp(share / agx_g17_operands_size(AGX_G17_COMPUTE_BANK),
				 AGX_G17_COMPUTE_LANES_AT_LEAST, AGX_G17_COMPUTE_LANES));
}
