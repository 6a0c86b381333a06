// SPDX-License-Identifier: GPL-2.0-only
/* Compute works and pools: correct ones run clean, and each mistake breaks its own rule. */
#include "client.h"

#define SAMPLER_HEAP	0x2000010000

static void run_again(struct bench *b)
{
	job_write(&b->job);
	bench_run(b);
}

TEST(compute_runs_its_stream_in_a_reused_slot)
{
	struct bench b;

	bench_init(&b, "", false);
	bench_run(&b);
	for (int i = 1; i < 100; i++)
		run_again(&b);
	EXPECT(job_is_done(&b.job));
	EXPECT_EQ(host_get(b.h, "launches"), 100);
	EXPECT_EQ(host_get(b.h, "threads"), 100 * CLIENT_THREADS);
	EXPECT_EQ(host_get(b.h, "pools"), 1);
	EXPECT_EQ(host_load(b.h, SPACE_FW, b.client.compute_pool.descriptor + 0x54, 8), 100);
	host_finish(b.h, NULL);
}

TEST(compute_reports_its_command_and_times)
{
	struct bench b;
	u64 times[2], ticks[2], before;

	bench_init(&b, "", false);
	b.job.compute.sampler_heap = SAMPLER_HEAP;
	b.job.compute.sampler_count = 5;
	b.job.compute.work.user_times[0] = b.client.timestamps;
	b.job.compute.work.user_times[1] = b.client.timestamps + 8;
	bench_rewrite(&b);
	before = b.h->now;
	bench_run(&b);

	EXPECT_EQ(host_get(b.h, "compute_stream_base"), CLIENT_CDM_STREAM);
	EXPECT_EQ(host_get(b.h, "compute_stream_last"), b.job.compute.stream_end - 4);
	EXPECT_EQ(host_get(b.h, "compute_sampler_heap"), SAMPLER_HEAP);
	EXPECT_EQ(host_get(b.h, "compute_sampler_count"), 5);
	host_read(b.h, SPACE_FW, b.client.timestamps, times, sizeof(times));
	host_read(b.h, SPACE_FW, b.job.slot + COMPUTE_TIMES, ticks, sizeof(ticks));
	EXPECT(before <= times[0] && times[0] < times[1] && times[1] <= b.h->now);
	EXPECT_EQ(ticks[0], times[0] * 24 / 1000);
	EXPECT(ticks[0] < ticks[1]);
	EXPECT_EQ(host_load(b.h, SPACE_FW, b.job.slot + COMPUTE_USER_PAIR, 8), 0);
	host_finish(b.h, NULL);
}

TEST(compute_times_can_stay_in_the_firmwares_cache)
{
	struct bench b;

	bench_init(&b, "cached_times=1", false);
	bench_run(&b);
	EXPECT(job_is_done(&b.job));
	EXPECT_EQ(host_load(b.h, SPACE_FW, b.job.slot + COMPUTE_TIMES + 8, 8), 0);
	host_finish(b.h, NULL);
}

TEST(compute_touches_its_samplers_on_request)
{
	struct bench b;

	bench_init(&b, "touch_arrays=1", false);
	b.job.compute.sampler_heap = SAMPLER_HEAP;
	b.job.compute.sampler_count = 1;
	bench_rewrite(&b);
	bench_run(&b);
	EXPECT_EQ(host_get(b.h, "faults"), 1);
	EXPECT_EQ(host_read_sgx(b.h, 0xd8c8), SAMPLER_HEAP / 64);
	host_finish(b.h, NULL);
}

static void use_reference_samplers(struct bench *b)
{
	bench_poke(b, b->job.slot + 0x7e8, 8, SAMPLER_HEAP);
	bench_poke(b, b->job.slot + 0x7f0, 8, 6ull << 32 | 5);
}

TEST(compute_takes_the_reference_sampler_layout_on_request)
{
	struct bench b;

	bench_init(&b, "samplers=reference", false);
	use_reference_samplers(&b);
	bench_run(&b);
	EXPECT_EQ(host_get(b.h, "compute_sampler_heap"), SAMPLER_HEAP);
	run_again(&b);
	EXPECT_EQ(host_get(b.h, "compute_sampler_heap"), 0);
	host_finish(b.h, NULL);
}

TEST(compute_stream_that_is_unmapped_is_a_fault)
{
	struct bench b;

	bench_init(&b, "", false);
	host_unmap(b.h, b.client.context, CLIENT_CDM_STREAM, GPU_PAGE_SIZE);
	bench_run(&b);
	EXPECT_EQ(host_get(b.h, "faults"), 1);
	EXPECT(!job_is_done(&b.job));
	host_finish(b.h, NULL);
}

TEST(pool_is_taken_up_again_when_built_anew)
{
	struct bench b;

	bench_init(&b, "", false);
	bench_run(&b);
	client_build_pool(&b.client, &b.client.compute_pool);
	run_again(&b);
	EXPECT_EQ(host_get(b.h, "pools"), 2);
	host_finish(b.h, NULL);
}

COMPUTE_MISTAKE(without_the_flush_flag, "compute-field")
{
	bench_poke(b, b->job.slot + 0x81c, 4, 0);
}

COMPUTE_MISTAKE(descriptor_not_rewritten_whole, "compute-field")
{
	u64 leftover;

	bench_run(b);
	leftover = host_load(b->h, SPACE_FW, b->job.slot + 0x8ac, 4);
	job_write(&b->job);
	bench_poke(b, b->job.slot + 0x8ac, 4, leftover);
}

COMPUTE_MISTAKE(identity_of_another_context, "compute-register")
{
	bench_poke(b, b->job.slot + 0x20 + 12 * 21 + 8, 4, 1);
}

COMPUTE_MISTAKE(finish_with_a_stale_stamp, "compute-microsequence")
{
	bench_poke(b, b->job.slot + COMPUTE_SEQUENCE + 0x28c, 4, 0);
}

COMPUTE_MISTAKE(reference_sampler_layout, "samplers")
{
	use_reference_samplers(b);
}

COMPUTE_MISTAKE(stub_with_a_light_barrier, "compute-entry")
{
	bench_poke(b, b->job.slot + COMPUTE_STUB, 4, 0x60000168);
}

COMPUTE_MISTAKE(alias_missing_from_context_0, "alias")
{
	host_unmap(b->h, 0, b->job.compute.work.alias, GPU_PAGE_SIZE);
}

COMPUTE_MISTAKE(alias_of_another_page, "alias")
{
	host_map(b->h, 0, b->job.compute.work.alias, GPU_PAGE_SIZE, GPU_RO);
}

COMPUTE_MISTAKE(status_page_not_zeroed_again, "scratch-dirty")
{
	u64 status = b->job.compute.scratch + COMPUTE_STATUS_PAGE;
	u8 leftover[GPU_PAGE_SIZE];

	bench_run(b);
	host_read(b->h, b->client.context, status, leftover, sizeof(leftover));
	job_write(&b->job);
	host_write(b->h, b->client.context, status, leftover, sizeof(leftover));
}

COMPUTE_MISTAKE(scratch_shared_by_two_works, "overlap")
{
	struct job second;

	job_init(&second, &b->client, &b->queue, false);
	second.compute.scratch = b->job.compute.scratch;
	job_write(&second);
}

COMPUTE_MISTAKE(scratch_unmapped_while_running, "live-unmapped")
{
	host_set(b->h, "pause=1");
	bench_run(b);
	host_unmap(b->h, b->client.context, b->job.compute.scratch + 0x8000, GPU_PAGE_SIZE);
	host_set(b->h, "pause=0");
}

COMPUTE_MISTAKE(timestamp_outside_the_window, "timestamp-window")
{
	bench_poke(b, b->job.slot + COMPUTE_USER_PAIR + 8, 8, b->job.slot + 0x4100);
}

COMPUTE_MISTAKE(timestamp_pair_in_cached_memory, "wrong-class")
{
	bench_poke(b, b->job.slot + COMPUTE_SEQUENCE + 0x1e0, 8, b->job.slot + 0x844);
	bench_poke(b, b->job.slot + COMPUTE_SEQUENCE + 0x230, 8, b->job.slot + 0x844);
}

COMPUTE_MISTAKE(pool_in_hardware_slot_0, "pool-slot")
{
	bench_poke(b, b->client.compute_pool.descriptor + 0x08, 4, 0);
}

COMPUTE_MISTAKE(pool_slot_shared_by_two_busy_pools, "pool-slot")
{
	struct job render;

	b->client.render_pool.slot = b->client.compute_pool.slot;
	client_build_pool(&b->client, &b->client.render_pool);
	job_init(&render, &b->client, &b->queue, true);
	job_write(&render);
}

COMPUTE_MISTAKE(pool_as_large_as_its_ring, "pool-descriptor")
{
	bench_poke(b, b->client.compute_pool.descriptor + 0x1c, 4, 1024);
}

COMPUTE_MISTAKE(pool_use_count_not_advanced, "pool-use-count")
{
	bench_poke(b, b->client.compute_pool.use_count, 4, 0);
}

COMPUTE_MISTAKE(pool_use_count_in_cached_memory, "wrong-class")
{
	host_reclass(b->h, SPACE_FW, b->client.compute_pool.use_count, GPU_PAGE_SIZE, FW_CACHED);
}

COMPUTE_MISTAKE(pool_block_with_a_hole, "unmapped")
{
	host_unmap(b->h, b->client.context, b->client.compute_pool.first_block + 0x300000,
		   GPU_PAGE_SIZE);
}

COMPUTE_MISTAKE(pool_rebuilt_without_its_directory, "pool-directory")
{
	const struct client_pool *pool = &b->client.compute_pool;
	u8 used[GPU_PAGE_SIZE];

	bench_run(b);
	host_read(b->h, b->client.context, pool->directory, used, sizeof(used));
	client_build_pool(&b->client, pool);
	host_write(b->h, b->client.context, pool->directory, used, sizeof(used));
	job_write(&b->job);
}

COMPUTE_MISTAKE(pool_rebuilt_while_busy, "pool-modified")
{
	bench_run(b);
	host_set(b->h, "pause=1");
	run_again(b);
	client_build_pool(&b->client, &b->client.compute_pool);
	host_set(b->h, "pause=0");
}

COMPUTE_MISTAKE(pool_pages_freed_and_still_used, "memory-moved")
{
	const struct client_pool *pool = &b->client.compute_pool;

	bench_run(b);
	host_map(b->h, b->client.context, pool->first_block, 0x200000, GPU_RW);
	job_write(&b->job);
}

COMPUTE_MISTAKE(counted_twice_in_its_pool, "pool-use-count")
{
	bench_poke(b, b->client.compute_pool.use_count, 4, 2);
	bench_run(b);
	EXPECT_EQ(b->h->rule_count, 0);
	host_run(b->h, 3 * NS_PER_S);
}

COMPUTE_MISTAKE(scratch_in_the_opening_pools_pages, "overlap")
{
	host_map_pa(b->h, b->client.context, b->job.compute.scratch,
		    host_pa(b->h, 1, g16_opening_block(0)), GPU_PAGE_SIZE, GPU_RW);
}

COMPUTE_MISTAKE(microsequence_that_is_not_aligned, "placement")
{
	b->job.compute.work.sequence += 0x20;
	bench_rewrite(b);
}

COMPUTE_MISTAKE(context_whose_high_root_is_the_firmwares, "high-root")
{
	put_le(host_physical(b->h, G16_TTBS + 16 * b->client.context + 8), 6, G16_PAGETABLES | 1);
}
