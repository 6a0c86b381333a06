// SPDX-License-Identifier: GPL-2.0-only

/* Every object that has a fixed address lies in memory of the right kind, and in no other. */

#include "fw/g17/agx_g17_lane_map.c"

#include "fw/g17/agx_g17_chip.h"
#include "kunit/agx_vector.h"

#define CACHED		AGX_PROT_FW_CACHED
#define UNCACHED	AGX_PROT_FW_SHARED

#define for_each_lane(pool) \
	for (u32 pool = 0; pool < AGX_G17_RENDER_LANES; pool = pool ? pool + 1 : 2)

struct memory {
	struct kunit *test;
	struct agx_g17_run runs[512];
	unsigned int count;
};

static void add_runs(struct memory *m, const struct agx_g17_runs *table)
{
	memcpy(&m->runs[m->count], table->runs, table->count * sizeof(*table->runs));
	m->count += table->count;
}

static struct memory *all_memory(struct kunit *test)
{
	struct memory *m = agx_alloc_zeroed(test, sizeof(*m));

	m->test = test;
	add_runs(m, &agx_g17_a18_pro.memory);
	add_runs(m, &agx_g17_primer_memory);
	add_runs(m, &agx_g17_render_memory);
	for (u32 pool = AGX_G17_FIRST_RENDER_LANE; pool < AGX_G17_RENDER_LANES; pool++)
		for (unsigned int i = 0; agx_g17_render_lane_run(&m->runs[m->count], pool, i); i++)
			KUNIT_ASSERT_LT(test, ++m->count, ARRAY_SIZE(m->runs));

	return m;
}

/* @low is 0 for an object that the GPU does not read. */
static void expect_mapped(struct memory *m, u64 va, size_t size, u64 prot, u64 low)
{
	for (const struct agx_g17_run *run = m->runs; run < m->runs + m->count; run++) {
		if (va < run->va || va + size > run->va + run->pages * AGX_PAGE_SIZE)
			continue;

		KUNIT_EXPECT_EQ_MSG(m->test, run->prot, prot, "at %#llx", va);
		if (low)
			KUNIT_EXPECT_EQ_MSG(m->test, run->low + va - run->va, low, "at %#llx", va);
		return;
	}

	KUNIT_FAIL(m->test, "no run holds %#llx+%#zx", va, size);
}

static bool overlap(u64 a, u64 a_size, u64 b, u64 b_size)
{
	return a < b + b_size && b < a + a_size;
}

static void runs_are_disjoint(struct kunit *test)
{
	const struct memory *m = all_memory(test);
	u32 pages = 0, aliased = 0;

	for (const struct agx_g17_run *a = m->runs; a < m->runs + m->count; a++) {
		u64 size = a->pages * AGX_PAGE_SIZE;

		KUNIT_EXPECT_LE(test, a->va + size, AGX_G17_VA_WINDOWS);
		KUNIT_EXPECT_LE(test, a->low + size, AGX_G17_LOW_FREE);
		for (const struct agx_g17_run *b = m->runs; b < a; b++)
			if (overlap(a->va, size, b->va, b->pages * AGX_PAGE_SIZE) ||
			    (a->low && overlap(a->low, size, b->low, b->pages * AGX_PAGE_SIZE)))
				KUNIT_FAIL(test, "runs %#llx and %#llx overlap", a->va, b->va);
	}

	for (unsigned int i = 0; i < agx_g17_a18_pro.memory.count; i++) {
		pages += m->runs[i].pages;
		aliased += m->runs[i].low ? m->runs[i].pages : 0;
	}
	KUNIT_EXPECT_EQ(test, pages, 630);
	KUNIT_EXPECT_EQ(test, aliased, 299);
}

static void expect_queue_mapped(struct memory *m, const struct agx_g17_queue_args *queue)
{
	expect_mapped(m, queue->record, sizeof(struct agx_g17_queue_record), CACHED, 0);
	expect_mapped(m, queue->pointers, sizeof(struct agx_g17_queue_pointers), UNCACHED, 0);
	expect_mapped(m, queue->item_ring, sizeof(struct agx_g17_item_ring), CACHED, 0);
	expect_mapped(m, queue->job_list, sizeof(struct agx_abi_job_list), UNCACHED, 0);
	expect_mapped(m, queue->control, sizeof(struct agx_abi_sched_context), CACHED, 0);
	expect_mapped(m, queue->job_ring, AGX_G17_JOB_RING_SIZE, UNCACHED, queue->job_ring_low);
	expect_mapped(m, queue->operands, sizeof(struct agx_g17_operand_descriptor), CACHED, 0);
}

static void expect_job_mapped(struct memory *m, const struct agx_g17_job_args *job, size_t size)
{
	expect_queue_mapped(m, job->queue);
	expect_mapped(m, job->descriptor, size, CACHED, job->descriptor_low);
	KUNIT_EXPECT_EQ(m->test, job->descriptor_low % AGX_G17_LIST_ALIGN, 0);
	expect_mapped(m, job->bind_item, sizeof(struct agx_g17_bind_item), CACHED, 0);
	expect_mapped(m, job->event_item, sizeof(struct agx_g17_event_item), CACHED, 0);
	expect_mapped(m, job->sched_record, sizeof(struct agx_g17_sched_record), CACHED, 0);
	expect_mapped(m, job->status, sizeof(struct agx_g17_status_record), UNCACHED, 0);
	expect_mapped(m, job->driver_stamp, sizeof(u32), UNCACHED, 0);
	expect_mapped(m, job->fw_stamp, sizeof(u32), CACHED, 0);
	expect_mapped(m, job->times, sizeof(struct agx_g17_firmware_times), UNCACHED, 0);
}

static void primer_is_mapped(struct kunit *test)
{
	struct agx_g17_compute_args args;

	agx_g17_place_primer(&args);
	expect_job_mapped(all_memory(test), &args.job, AGX_G17_COMPUTE_STRIDE);
}

static struct agx_g17_render_args *place(struct agx_g17_render_args *args,
					 const struct agx_g17_render_map *lane, u32 index, u32 slot)
{
	const struct agx_g17_geometry geometry = agx_g17_geometry_of(&agx_g17_stand_in_render);

	agx_g17_place_render(args, lane, &(struct agx_g17_render_place) {
		.index = index,
		.slot = slot,
		.scratch_gpu = AGX_G17_GPU_TILE_SCRATCH,
		.geometry = &geometry,
	});

	return args;
}

static void render_lanes_are_mapped(struct kunit *test)
{
	struct agx_g17_render_args *args = agx_alloc_dirty(test, sizeof(*args));
	struct agx_g17_render_map *lane = agx_alloc_dirty(test, sizeof(*lane));
	const struct agx_g17_tvb_args *tvb = &lane->tvb;
	struct memory *m = all_memory(test);

	for_each_lane(pool) {
		agx_g17_place_render_lane(lane, pool);
		place(args, lane, pool ? 255 : 0, pool ? AGX_G17_RENDER_SLOTS - 1 : 0);
		expect_job_mapped(m, &args->jobs[0], sizeof(struct agx_g17_vertex_descriptor));
		expect_job_mapped(m, &args->jobs[1], sizeof(struct agx_g17_fragment_descriptor));

		expect_mapped(m, tvb->manager, sizeof(struct agx_abi_tvb_manager), CACHED, 0);
		expect_mapped(m, tvb->page_list, AGX_G17_TVB_PAGE_LIST_SIZE, CACHED, 0);
		expect_mapped(m, tvb->block_list, AGX_G17_TVB_BLOCK_LIST_SIZE, CACHED, 0);
		expect_mapped(m, tvb->counts, AGX_PAGE_SIZE, UNCACHED, 0);
		expect_mapped(m, tvb->render_count, sizeof(u32), UNCACHED, 0);
		expect_mapped(m, tvb->sched_records, 36 * 0x100, CACHED, 0);
		expect_mapped(m, tvb->sched_counters, 36 * sizeof(u32), UNCACHED, 0);
		expect_mapped(m, tvb->scenes, 80 * 0x80, CACHED, 0);
		expect_mapped(m, tvb->empty, 0x100, CACHED, 0);
		expect_mapped(m, tvb->scene_words, 80 * sizeof(u32), UNCACHED, 0);
		for (unsigned int i = 0; pool && i < AGX_G17_RENDER_QUEUES; i++)
			expect_mapped(m, lane->banks[i], 0x10000, UNCACHED, 0);
	}
}

static void client_objects_are_apart_and_out_of_the_clients_reach(struct kunit *test)
{
	struct agx_g17_render_map *lane = agx_alloc_dirty(test, sizeof(*lane));

	for_each_lane(pool) {
		u64 start = pool ? 0x1080000000 + (pool - 2) * 0x2000000 : AGX_G17_GPU_OPENING;
		u64 end = pool ? start + 0x2000000 : AGX_G17_GPU_OPENING_END;
		struct agx_span spans[8 + AGX_G17_TVB_INITIAL_BLOCKS], *next = spans;

#define ADD(address, size) (*next++ = (struct agx_span) { address, (address) + (size) })
		agx_g17_place_render_lane(lane, pool);
		ADD(lane->status_gpu[0], AGX_PAGE_SIZE);
		ADD(lane->status_gpu[1], AGX_PAGE_SIZE);
		ADD(lane->tiler_page_gpu, AGX_PAGE_SIZE);
		ADD(lane->aux_page_gpu, AGX_PAGE_SIZE);
		ADD(lane->tvb.page_list_gpu, AGX_G17_TVB_PAGE_LIST_SIZE);
		ADD(lane->tvb.scene_words_gpu & AGX_PAGE_MASK, AGX_PAGE_SIZE);
		ADD(lane->tvb.scene_scratch_gpu, AGX_PAGE_SIZE);
		ADD(lane->tvb.unknown_gpu, AGX_G17_TVB_UNKNOWN_SIZE);
		for (unsigned int i = 0; i < AGX_G17_TVB_INITIAL_BLOCKS; i++)
			ADD(lane->tvb.blocks_gpu[i], AGX_TVB_BLOCK_SIZE);
#undef ADD

		KUNIT_EXPECT_LE(test, end, AGX_G17_GPU_TILE_SCRATCH);
		for (const struct agx_span *a = spans; a < next; a++) {
			KUNIT_EXPECT_GE(test, a->start, start);
			KUNIT_EXPECT_LE(test, a->end, end);
			for (const struct agx_span *b = spans; b < a; b++)
				KUNIT_EXPECT_FALSE(test, a->start < b->end && b->start < a->end);
		}
	}
}

static void lanes_are_numbered_as_in_the_reference(struct kunit *test)
{
	struct agx_g17_render_map *lane = agx_alloc_dirty(test, sizeof(*lane));

	for_each_lane(pool) {
		u32 first = pool ? 2 * pool + 2 : 0;

		agx_g17_place_render_lane(lane, pool);
		for (unsigned int i = 0; i < AGX_G17_RENDER_QUEUES; i++) {
			KUNIT_EXPECT_EQ(test, lane->queues[i].number, first + i);
			KUNIT_EXPECT_EQ(test, lane->queues[i].context, pool ? 65 - pool : 1);
			KUNIT_EXPECT_EQ(test, lane->queues[i].lane_tag, pool);
		}
	}
}

static void renders_in_flight_share_nothing(struct kunit *test)
{
	struct agx_g17_render_args *a = agx_alloc_dirty(test, 2 * sizeof(*a)), *b = a + 1;
	struct agx_g17_render_map *lane = agx_alloc_dirty(test, sizeof(*lane));

	agx_g17_place_render_lane(lane, AGX_G17_FIRST_RENDER_LANE);
	for (u32 index = 0; index < 300; index++) {
		place(a, lane, index, 0);
		for (u32 ahead = 1; ahead < AGX_G17_RENDERS_IN_FLIGHT; ahead++) {
			place(b, lane, index + ahead, 0);
			KUNIT_ASSERT_NE(test, a->jobs[0].sched_record, b->jobs[0].sched_record);
			KUNIT_ASSERT_NE(test, a->jobs[1].status, b->jobs[1].status);
			KUNIT_ASSERT_NE(test, a->scene, b->scene);
			KUNIT_ASSERT_NE(test, a->scene_scratch_gpu, b->scene_scratch_gpu);
			KUNIT_ASSERT_NE(test, a->tile_map_gpu, b->tile_map_gpu);
		}
	}
}

static struct kunit_case map_cases[] = {
	KUNIT_CASE(runs_are_disjoint),
	KUNIT_CASE(primer_is_mapped),
	KUNIT_CASE(render_lanes_are_mapped),
	KUNIT_CASE(client_objects_are_apart_and_out_of_the_clients_reach),
	KUNIT_CASE(lanes_are_numbered_as_in_the_reference),
	KUNIT_CASE(renders_in_flight_share_nothing),
	{}
};

static struct kunit_suite map_suite = {
	.name = "agx_g17_map",
	.test_cases = map_cases,
};

kunit_test_suite(map_suite);
