// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Where the A18 Pro's lanes are
 *
 * Lane 0 and the primer are where macOS has its first queues, and the init data
 * names lane 0. The other render lanes are where the reference driver has them:
 * all alike, at a fixed distance from each other. Compute lanes may be anywhere.
 */

#include <linux/array_size.h>

#include "fw/g17/abi/agx_g17_abi_channel.h"
#include "fw/g17/agx_g17_lane_map.h"
#include "mmu/agx_pgtable.h"

#define SHARED		AGX_G17_SHARED
#define PRIVATE		AGX_G17_PRIVATE
#define IN_WINDOW	AGX_G17_IN_WINDOW

#define RENDER_LABEL	0x15

#define LANES_VA	PRIVATE(0x10000000)
#define LANE_VA_STRIDE	SZ_2M
#define LANES_LOW	0x7100000000ULL
#define LANE_LOW_STRIDE	SZ_1M
#define LANE_GPU_STRIDE	SZ_32M
/* Render lanes take contexts from the top: the first has the last. */
#define LAST_CONTEXT	63

#define OPENING_TIMES	SHARED(0x24c68)
#define TIMES_STRIDE	0x40

#define TVB_PAGE(base, number)	((base) + (number) * AGX_TVB_PAGE_SIZE)

static const struct agx_g17_render_map opening_lane = {
	.queues = {
		{
			.pointers = SHARED(0x10000),
			.item_ring = PRIVATE(0x8000),
			.job_ring = SHARED(0x1d8000),
			.job_ring_low = 0x7000438000,
		}, {
			.pointers = SHARED(0x12870),
			.item_ring = PRIVATE(0xa870),
			.job_ring = SHARED(0x200000),
			.job_ring_low = 0x7000460000,
		},
	},
	.tvb = {
		.pool = AGX_G17_OPENING_LANE,
		.manager = PRIVATE(0x860000),
		.page_list = PRIVATE(0x848000),
		.page_list_gpu = AGX_G17_GPU_OPENING_PAGE_LIST,
		.block_list = PRIVATE(0x838000),
		.counts = SHARED(0x1610000),
		.render_count = SHARED(0x1620000),
		.sched_records = PRIVATE(0x820000),
		.sched_counters = SHARED(0x15f8000),
		.scenes = PRIVATE(0x830000),
		.empty = PRIVATE(0x832800),
		.scene_words = SHARED(0x1618000),
		.scene_words_gpu = IN_WINDOW(0x80000),
		.scene_scratch_gpu = IN_WINDOW(0x178000),
		.unknown_gpu = IN_WINDOW(0x180000),
		.blocks_gpu = {
			IN_WINDOW(0x088000), IN_WINDOW(0x0b0000), IN_WINDOW(0x0d8000),
			IN_WINDOW(0x100000), IN_WINDOW(0x128000), IN_WINDOW(0x150000),
			IN_WINDOW(0x1e0000), IN_WINDOW(0x208000),
		},
	},
	.status = { SHARED(0x1608000), SHARED(0x1628000) },
	.status_gpu = { IN_WINDOW(0x78000), IN_WINDOW(0x1a8000) },
	.tiler_page_gpu = IN_WINDOW(0x70000),
	.aux_page_gpu = IN_WINDOW(0x74000),
};

/* The objects of any other render lane, as offsets from its firmware address. */
enum lane_offset {
	LANE_QUEUE_RECORDS = 0x00000,
	LANE_VERTEX_POINTERS = 0x08000,
	LANE_FRAGMENT_POINTERS = 0x10000,
	LANE_VERTEX_ITEMS = 0x18000,
	LANE_FRAGMENT_ITEMS = 0x20000,
	LANE_VERTEX_STATUS = 0x28000,
	LANE_FRAGMENT_STATUS = 0x30000,
	LANE_JOB_LIST = 0x38000,
	LANE_SCHED_RECORDS = 0x40000,
	LANE_SCENES = 0x48000,
	LANE_EMPTY = 0x4a800,
	LANE_PAGE_LIST = 0x50000,
	LANE_BLOCK_LIST = 0x60000,
	LANE_SCHED_COUNTERS = 0x68000,
	LANE_SCENE_WORDS = 0x70140,
	LANE_COUNTS = 0x78000,
	LANE_RENDER_COUNT = 0x80000,
	LANE_MANAGER = 0x88000,
	LANE_VERTEX_JOBS = 0x90000,
	LANE_FRAGMENT_JOBS = 0xb0000,
	LANE_VERTEX_BANKS = 0xd0000,
	LANE_FRAGMENT_BANKS = 0xe0000,
	LANE_CONTROL = 0xf0000,
};

#define JOB_RING_PAGES	(AGX_G17_JOB_RING_SIZE / AGX_PAGE_SIZE)
#define BANKS_PAGES	(2 * sizeof(struct agx_g17_ring_bank) / AGX_PAGE_SIZE)

/* Both kinds of address are offsets here. */
static const struct agx_g17_run lane_runs[] = {
	{ LANE_QUEUE_RECORDS, 1, AGX_PROT_FW_CACHED },
	{ LANE_VERTEX_POINTERS, 1, AGX_PROT_FW_SHARED },
	{ LANE_FRAGMENT_POINTERS, 1, AGX_PROT_FW_SHARED },
	{ LANE_VERTEX_ITEMS, 1, AGX_PROT_FW_CACHED },
	{ LANE_FRAGMENT_ITEMS, 1, AGX_PROT_FW_CACHED },
	{ LANE_VERTEX_STATUS, 1, AGX_PROT_FW_SHARED },
	{ LANE_FRAGMENT_STATUS, 1, AGX_PROT_FW_SHARED },
	{ LANE_JOB_LIST, 1, AGX_PROT_FW_SHARED },
	{ LANE_SCHED_RECORDS, 1, AGX_PROT_FW_CACHED },
	{ LANE_SCENES, 1, AGX_PROT_FW_CACHED },
	{ LANE_PAGE_LIST, AGX_G17_TVB_PAGE_LIST_SIZE / AGX_PAGE_SIZE, AGX_PROT_FW_CACHED },
	{ LANE_BLOCK_LIST, AGX_G17_TVB_BLOCK_LIST_SIZE / AGX_PAGE_SIZE, AGX_PROT_FW_CACHED },
	{ LANE_SCHED_COUNTERS, 1, AGX_PROT_FW_SHARED },
	{ LANE_SCENE_WORDS & AGX_PAGE_MASK, 1, AGX_PROT_FW_SHARED },
	{ LANE_COUNTS, 1, AGX_PROT_FW_SHARED },
	{ LANE_RENDER_COUNT, 1, AGX_PROT_FW_SHARED },
	{ LANE_MANAGER, 1, AGX_PROT_FW_CACHED },
	{ LANE_VERTEX_JOBS, JOB_RING_PAGES, AGX_PROT_FW_SHARED, 0, AGX_PROT_GPU_RO },
	{ LANE_FRAGMENT_JOBS, JOB_RING_PAGES, AGX_PROT_FW_SHARED, AGX_G17_JOB_RING_SIZE,
	  AGX_PROT_GPU_RO },
	{ LANE_VERTEX_BANKS, BANKS_PAGES, AGX_PROT_FW_SHARED },
	{ LANE_FRAGMENT_BANKS, BANKS_PAGES, AGX_PROT_FW_SHARED },
	{ LANE_CONTROL, 1, AGX_PROT_FW_CACHED },
};

static const struct agx_g17_run render_runs[] = {
	{ AGX_G17_VA_RENDER_TIMES, 1, AGX_PROT_FW_SHARED },
};

static_assert(AGX_G17_RENDER_SLOTS * TIMES_STRIDE <= AGX_PAGE_SIZE);

const struct agx_g17_runs agx_g17_render_memory = { render_runs, ARRAY_SIZE(render_runs) };

static u64 lane_va(u32 pool)
{
	return LANES_VA + (pool - AGX_G17_FIRST_RENDER_LANE) * LANE_VA_STRIDE;
}

static u64 lane_low(u32 pool)
{
	return LANES_LOW + (pool - AGX_G17_FIRST_RENDER_LANE) * LANE_LOW_STRIDE;
}

bool agx_g17_render_lane_run(struct agx_g17_run *run, u32 pool, unsigned int index)
{
	if (index >= ARRAY_SIZE(lane_runs))
		return false;

	*run = lane_runs[index];
	run->va += lane_va(pool);
	if (run->low_prot)
		run->low += lane_low(pool);

	return true;
}

static void place_ordinary_lane(struct agx_g17_render_map *lane, u32 pool)
{
	u64 gpu = AGX_G17_GPU_LANES + (u64)(pool - AGX_G17_FIRST_RENDER_LANE) * LANE_GPU_STRIDE;
	u64 va = lane_va(pool);

	*lane = (struct agx_g17_render_map) {
		.queues = {
			{
				.pointers = va + LANE_VERTEX_POINTERS,
				.item_ring = va + LANE_VERTEX_ITEMS,
				.job_ring = va + LANE_VERTEX_JOBS,
				.job_ring_low = lane_low(pool),
			}, {
				.pointers = va + LANE_FRAGMENT_POINTERS,
				.item_ring = va + LANE_FRAGMENT_ITEMS,
				.job_ring = va + LANE_FRAGMENT_JOBS,
				.job_ring_low = lane_low(pool) + AGX_G17_JOB_RING_SIZE,
			},
		},
		.tvb = {
			.pool = pool,
			.manager = va + LANE_MANAGER,
			.page_list = va + LANE_PAGE_LIST,
			.page_list_gpu = gpu + 0x340000,
			.block_list = va + LANE_BLOCK_LIST,
			.counts = va + LANE_COUNTS,
			.render_count = va + LANE_RENDER_COUNT,
			.sched_records = va + LANE_SCHED_RECORDS,
			.sched_counters = va + LANE_SCHED_COUNTERS,
			.scenes = va + LANE_SCENES,
			.empty = va + LANE_EMPTY,
			.scene_words = va + LANE_SCENE_WORDS,
			.scene_words_gpu = gpu + 0x80140,
			.scene_scratch_gpu = gpu + 0x328000,
			.unknown_gpu = gpu + 0x330000,
			.blocks_gpu = {
				TVB_PAGE(gpu, 71), TVB_PAGE(gpu, 76), TVB_PAGE(gpu, 81),
				TVB_PAGE(gpu, 86), TVB_PAGE(gpu, 91), TVB_PAGE(gpu, 96),
				TVB_PAGE(gpu, 114), TVB_PAGE(gpu, 119),
			},
		},
		.status = { va + LANE_VERTEX_STATUS, va + LANE_FRAGMENT_STATUS },
		.status_gpu = { gpu + 0x230000, gpu + 0x358000 },
		.banks = { va + LANE_VERTEX_BANKS, va + LANE_FRAGMENT_BANKS },
		.tiler_page_gpu = gpu + 0x1000000,
		.aux_page_gpu = gpu + 0x1004000,
	};
}

/* What the vertex queue has in common with the fragment queue, which follows it. */
static void place_queues(struct agx_g17_render_map *lane, const struct agx_g17_queue_args *first)
{
	for (enum agx_engine engine = 0; engine < AGX_G17_RENDER_QUEUES; engine++) {
		struct agx_g17_queue_args *queue = &lane->queues[engine];

		queue->engine = engine;
		queue->number = first->number + engine;
		queue->context = first->context;
		queue->lane_tag = lane->tvb.pool;
		queue->priority = AGX_G17_PRIORITY;
		queue->label = RENDER_LABEL;
		queue->record = first->record + engine * sizeof(struct agx_g17_queue_record);
		queue->job_list = first->job_list;
		queue->control = first->control;
		queue->operands = AGX_G17_VA_RENDER_OPERANDS;
	}
}

void agx_g17_place_render_lane(struct agx_g17_render_map *lane, u32 pool)
{
	if (pool == AGX_G17_OPENING_LANE) {
		*lane = opening_lane;
		place_queues(lane, &(struct agx_g17_queue_args) {
			.context = AGX_G17_OPENING_CONTEXT,
			.record = AGX_G17_VA_OPENING_QUEUES,
			.job_list = SHARED(0),
			.control = PRIVATE(0x7b8000),
		});
	} else {
		place_ordinary_lane(lane, pool);
		place_queues(lane, &(struct agx_g17_queue_args) {
			/* Queues 4 and 5 are left to the primer. */
			.number = AGX_G17_RENDER_QUEUES * (pool + 1),
			.context = LAST_CONTEXT - (pool - AGX_G17_FIRST_RENDER_LANE),
			.record = lane_va(pool) + LANE_QUEUE_RECORDS,
			.job_list = lane_va(pool) + LANE_JOB_LIST,
			.control = lane_va(pool) + LANE_CONTROL,
		});
	}
}

static void place_job(struct agx_g17_job_args *job, const struct agx_g17_render_map *lane,
		      const struct agx_g17_render_place *place, enum agx_engine engine)
{
	static const struct {
		u64 va;
		u64 low;
		u32 size;
	} descriptors[AGX_G17_RENDER_QUEUES] = {
		{ AGX_G17_VA_VERTEX_DESCRIPTORS, AGX_G17_LOW_VERTEX_DESCRIPTORS,
		  sizeof(struct agx_g17_vertex_descriptor) },
		{ AGX_G17_VA_FRAG_DESCRIPTORS, AGX_G17_LOW_FRAG_DESCRIPTORS,
		  sizeof(struct agx_g17_fragment_descriptor) },
	};
	bool opening = lane->tvb.pool == AGX_G17_OPENING_LANE;
	u32 descriptor = place->slot * descriptors[engine].size;
	/* A render's fragment items come before its vertex items. */
	u32 item = AGX_G17_RENDER_QUEUES * place->slot + (engine == AGX_ENGINE_VERTEX);
	u32 stamp = (AGX_G17_RENDER_QUEUES * lane->tvb.pool + engine) * sizeof(__le32);
	u32 status = place->index % AGX_G17_STATUS_RECORDS * sizeof(struct agx_g17_status_record);
	u32 sched = agx_g17_sched_record_index(place->index) * sizeof(struct agx_g17_sched_record);

	*job = (struct agx_g17_job_args) {
		.queue = &lane->queues[engine],
		.index = place->index,
		.opening = opening,
		.descriptor = descriptors[engine].va + descriptor,
		.descriptor_low = descriptors[engine].low + descriptor,
		.bind_item = AGX_G17_VA_RENDER_BIND_ITEMS + item * sizeof(struct agx_g17_bind_item),
		.event_item =
			AGX_G17_VA_RENDER_EVENT_ITEMS + item * sizeof(struct agx_g17_event_item),
		.sched_record = lane->tvb.sched_records + sched,
		.status = lane->status[engine] + status,
		.status_gpu = lane->status_gpu[engine] + status,
		.driver_stamp = AGX_G17_VA_DRIVER_STAMPS + stamp,
		.fw_stamp = AGX_G17_VA_FW_STAMPS + stamp,
		.times = opening ? OPENING_TIMES :
				   AGX_G17_VA_RENDER_TIMES + place->slot * TIMES_STRIDE,
	};
}

void agx_g17_place_render(struct agx_g17_render_args *args, const struct agx_g17_render_map *lane,
			  const struct agx_g17_render_place *place)
{
	const struct agx_g17_tvb_args *tvb = &lane->tvb;
	u32 scene = agx_g17_scene_index(place->index);

	for (enum agx_engine engine = 0; engine < AGX_G17_RENDER_QUEUES; engine++)
		place_job(&args->jobs[engine], lane, place, engine);

	args->serial = place->serial;
	args->pool = tvb->pool;
	args->tvb_manager = tvb->manager;
	args->scene = tvb->scenes + scene * sizeof(struct agx_abi_tvb_scene);
	args->empty = tvb->empty;
	args->scene_word_gpu = agx_g17_scene_word_gpu(tvb, scene);
	args->scene_scratch_gpu = agx_g17_scene_scratch_gpu(tvb, scene);
	args->tile_map_gpu = place->scratch_gpu +
			     place->index % AGX_G17_TILE_MAPS * place->geometry->tile_map_stride;
	args->tail_pointers_gpu = place->scratch_gpu + place->geometry->tail_pointers_offset;
	args->tiler_page_gpu = lane->tiler_page_gpu;
	args->aux_page_gpu = lane->aux_page_gpu;
}

#define PRIMER_JOB_RING		SHARED(0x278000)
#define PRIMER_JOB_RING_LOW	0x70004d8000
#define PRIMER_STATUS		SHARED(0x1640000)
#define PRIMER_POINTERS		SHARED(0x165a870)
#define PRIMER_OPERANDS		PRIVATE(0x870000)
#define PRIMER_ITEM_RING	PRIVATE(0x8aa870)

static const struct agx_g17_run primer_runs[] = {
	{ PRIMER_JOB_RING, JOB_RING_PAGES, AGX_PROT_FW_SHARED, PRIMER_JOB_RING_LOW,
	  AGX_PROT_GPU_RO },
	{ AGX_G17_VA_PRIMER_OPERAND_COUNT, 1, AGX_PROT_FW_SHARED },
	{ PRIMER_STATUS, 1, AGX_PROT_FW_SHARED },
	{ PRIMER_POINTERS & AGX_PAGE_MASK, 1, AGX_PROT_FW_SHARED },
	{ PRIMER_OPERANDS, 1, AGX_PROT_FW_CACHED },
	{ PRIMER_ITEM_RING & AGX_PAGE_MASK, 2, AGX_PROT_FW_CACHED },
};

const struct agx_g17_runs agx_g17_primer_memory = { primer_runs, ARRAY_SIZE(primer_runs) };

/* Its stream is only the terminating word. */
const struct drm_asahi_cmd_compute agx_g17_primer_command = {
	.cdm_ctrl_stream_base = AGX_G17_GPU_PRIMER_STREAM,
	.cdm_ctrl_stream_end = AGX_G17_GPU_PRIMER_STREAM + sizeof(__le32),
};

void agx_g17_place_primer(struct agx_g17_compute_args *args)
{
	static const struct agx_g17_queue_args queue = {
		.engine = AGX_ENGINE_COMPUTE,
		.number = 4,
		.context = AGX_G17_PRIMER_CONTEXT,
		.lane_tag = 1,
		.priority = AGX_G17_PRIORITY,
		.label = 0x170,
		.record = PRIVATE(0x300),
		.pointers = PRIMER_POINTERS,
		.item_ring = PRIMER_ITEM_RING,
		.job_list = SHARED(0x18),
		.control = PRIVATE(0x7b8040),
		.job_ring = PRIMER_JOB_RING,
		.job_ring_low = PRIMER_JOB_RING_LOW,
		.operands = PRIMER_OPERANDS,
	};

	*args = (struct agx_g17_compute_args) {
		.job = {
			.queue = &queue,
			.opening = true,
			.descriptor = PRIVATE(0x358000),
			.descriptor_low = 0x7000340000,
			.bind_item = PRIVATE(0x605e80),
			.event_item = PRIVATE(0x5ea200),
			.sched_record = PRIVATE(0x868100),
			.status = PRIMER_STATUS,
			/* Those that lane 1 would have. */
			.driver_stamp = AGX_G17_VA_DRIVER_STAMPS + 8,
			.fw_stamp = AGX_G17_VA_FW_STAMPS + 8,
			.times = PRIMER_STATUS + sizeof(struct agx_g17_status_record),
		},
		.operand_state_gpu = AGX_G17_GPU_OPERAND_STATE,
	};
}
