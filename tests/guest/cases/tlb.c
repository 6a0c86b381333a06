// SPDX-License-Identifier: GPL-2.0-only
/*
 * Memory that the driver takes out of a living VM on its own. Each case has the GPU read it up to
 * the last moment, as a shader could, so that no other invalidation can hide a missing one.
 */
#include "tvb.h"

/* More than the device has of any pool, and of TVB slots. */
#define MAX_BORROWERS	60

/* The watcher goes on with the other kind of command, until its last @kind has lost @va. */
static void lose_to_other_clients(struct client *watcher, enum kind kind, u64 va)
{
	struct command other_kind = command_create(watcher, !kind);
	unsigned int borrowers = 0;

	CHECK_EQ(run(watcher, command_create(watcher, kind)), 0);
	while (gpu_reaches(va)) {
		struct client *c = client_open();

		CHECK_LT(borrowers++, MAX_BORROWERS);
		CHECK_EQ(run(c, command_create(c, kind)), 0);
		CHECK_EQ(run(watcher, other_kind), 0);
	}
	CHECK(borrowers);
}

TEST_IF(tlb, lent_tvb_slot, OWN_POOLS)
{
	struct client *c = client_open();

	lose_to_other_clients(c, RENDER, c->chip->reserved[0].start);
}

TEST_IF(tlb, lent_compute_pool, OWN_POOLS)
{
	struct client *c = client_open();

	lose_to_other_clients(c, COMPUTE, c->chip->compute_pool);
}

/* A step that misses no TVB block and no scratch area. */
static unsigned int probe_kernel_range(struct client *c)
{
	unsigned int reached = 0;

	for (u64 at = 0; at < c->chip->kernel_min_size; at += TVB_BLOCK_SIZE)
		reached += gpu_reaches(c->chip->kernel.start + at);
	return reached;
}

/* With conservative=1 the VM keeps its pools and its TVB, whose loss would invalidate it all. */
static void lose_to_the_shrinkers(struct client *c, struct command cmd)
{
	unsigned int before;
	u64 pages;

	CHECK_EQ(run(c, cmd), 0);
	driver_settle();
	before = probe_kernel_range(c);
	pages = driver_stat("kernel_pages");

	/* The reserves of lanes go too, and may go first. */
	while (driver_stat("kernel_pages") >= pages ||
	       (chip_has(LENT_LANES) && probe_kernel_range(c) == before)) {
		file_write("/proc/sys/vm/drop_caches", "2");
		sleep_ms(200);
	}
	CHECK_LT(probe_kernel_range(c), before);
}

TEST(tlb, reclaimed_scratch)
{
	struct client *c = client_open();

	lose_to_the_shrinkers(c, command_create(c, COMPUTE));
}

TEST_IF(tlb, reclaimed_tvb_reserve, OWN_POOLS)
{
	struct client *c = client_open();

	lose_to_the_shrinkers(c, render_needing(c, 40));
}
