// SPDX-License-Identifier: GPL-2.0-only

/*
 * TVB growth and reclaim, between a fake firmware and a fake MMU that check every call.
 *
 * All runs in one thread, so that a seed decides the order of events: the refill worker runs when
 * a test says so, the shrinker is never registered, and what other threads would do happens
 * inside allocations that may block. The module's parameters and tracepoints are replaced too,
 * so none of them exists twice while agx.ko is loaded.
 */

#include <kunit/test-bug.h>
#include <linux/memcontrol.h>
#include <linux/workqueue.h>

#include "kunit/agx_random.h"
#include "tvb/agx_tvb.h"

static void fake_set_pending(struct work_struct *work, bool pending);
static void fake_trace(const struct agx_tvb *tvb, enum agx_tvb_counter counter, u32 amount);

#define queue_work(wq, work)	((void)(wq), fake_set_pending(work, true))
#define cancel_work_sync(work)	fake_set_pending(work, false)

#define AGX_TVB_TRACE_H

static void trace_agx_tvb_reserve(const struct agx_tvb *tvb, u32 before)
{
}

static void trace_agx_tvb_grant(const struct agx_tvb *tvb, u32 before)
{
	fake_trace(tvb, AGX_TVB_GRANTS, 1);
}

static void trace_agx_tvb_refusal(const struct agx_tvb *tvb, u32 before)
{
	fake_trace(tvb, AGX_TVB_REFUSALS, 1);
}

static void trace_agx_tvb_reclaim(const struct agx_tvb *tvb, u32 before)
{
	fake_trace(tvb, AGX_TVB_RECLAIMED_BLOCKS, before - tvb->mapped);
}

static void trace_agx_tvb_overflow(const struct agx_tvb *tvb, u32 partial_renders, bool limit)
{
	fake_trace(tvb, AGX_TVB_PARTIAL_RENDERS, partial_renders);
	fake_trace(tvb, AGX_TVB_MEMORY_LIMITS, limit);
}

#include "tvb/agx_tvb.c"
#include "tvb/agx_tvb_blocks.c"
#include "tvb/agx_tvb_lent.c"
#include "tvb/agx_tvb_reclaim.c"

/* A whole number of pages on any CPU. */
#define BLOCK_BYTES	SZ_256K
#define BLOCKS_PER_MB	(SZ_1M / BLOCK_BYTES)
#define INITIAL		11
#define MAX_BLOCKS	120
#define CLIENTS		4
#define ROUNDS		2500

/* As on the M4, blocks have gaps, and the initial ones lie apart from the rest. */
#define BLOCK_STRIDE	(BLOCK_BYTES + SZ_32K)
#define INITIAL_VA	0x1000088000ULL
#define GROWTH_VA	0x10e0000000ULL

/* A frame of this width needs a block for each 32 rows. */
#define FRAME_WIDTH	4096
#define ROWS_PER_BLOCK	32

bool agx_conservative;
unsigned int agx_tvb_max_blocks;
unsigned int agx_tvb_budget_mb;

/* Whose thread is running. */
enum actor { IOCTL, FIRMWARE, WORKER, SHRINKER };

struct memory {
	/* A page table or the TLB leads to it. */
	bool reachable;
};

struct entry {
	struct memory *memory;
	bool valid;
	bool needs_flush;
};

struct client {
	struct fixture *f;
	struct agx_tvb tvb;
	struct agx_fw_tvb fw_tvb;
	struct agx_space space;
	struct entry entries[MAX_BLOCKS];
	bool prepared;
	bool refill_pending;
	bool lent;

	/* The reference. The firmware uses @bound blocks now, and has used up to @given. */
	u32 mapped;
	u32 bound;
	u32 given;
	u32 minimum;
	unsigned int submitting;
	unsigned int renders;
	u64 counters[AGX_TVB_COUNTERS];
};

struct fixture {
	struct kunit *test;
	struct rnd_state rnd;
	struct agx_mmu mmu;
	struct agx_fw fw;
	struct agx_tvb_manager manager;
	struct shrinker shrinker;
	struct client clients[CLIENTS];

	enum actor actor;
	unsigned int allocated;
	/* Allocations until all fail; negative for never. */
	int fail_after;
	bool fail_tables;
	bool inject;
	bool lending;
	unsigned int zeroed;
	/* Runs inside the next allocation that may block. */
	void (*intrude)(struct fixture *f);

	u64 counters[AGX_TVB_COUNTERS];
	u64 traced[AGX_TVB_COUNTERS];
	unsigned int withdrawals;
	unsigned int failed_renders;
	unsigned int at_budget;
};

static void count(struct client *client, enum agx_tvb_counter counter, u32 amount)
{
	client->counters[counter] += amount;
	client->f->counters[counter] += amount;
}

static void fake_set_pending(struct work_struct *work, bool pending)
{
	container_of(work, struct client, tvb.refill_work)->refill_pending = pending;
}

static void fake_trace(const struct agx_tvb *tvb, enum agx_tvb_counter counter, u32 amount)
{
	container_of(tvb->manager, struct fixture, manager)->traced[counter] += amount;
}

bool agx_tvb_should_fail(void)
{
	struct fixture *f = kunit_get_current_test()->priv;

	return f->inject;
}

/* Reclaim may wait for fences, which wait for any of these. */
static void expect_no_lock(struct fixture *f)
{
	KUNIT_EXPECT_NE(f->test, f->actor, FIRMWARE);
	KUNIT_EXPECT_FALSE(f->test, mutex_is_locked(&f->fw.lock));
	KUNIT_EXPECT_FALSE(f->test, mutex_is_locked(&f->manager.lock));
	for (struct client *client = f->clients; client < f->clients + CLIENTS; client++)
		KUNIT_EXPECT_FALSE(f->test, mutex_is_locked(&client->tvb.lock));
}

int agx_pages_alloc(struct agx_mmu *mmu, struct agx_pages *pages, size_t size, gfp_t gfp)
{
	struct fixture *f = container_of(mmu, struct fixture, mmu);
	void (*intrude)(struct fixture *f) = f->intrude;
	enum actor actor = f->actor;

	KUNIT_EXPECT_EQ(f->test, size, BLOCK_BYTES);
	KUNIT_EXPECT_EQ(f->test, !(gfp & __GFP_ACCOUNT), f->lending);
	if (gfp & __GFP_DIRECT_RECLAIM) {
		expect_no_lock(f);
		if (intrude && !agx_test_has_failed(f->test)) {
			f->intrude = NULL;
			intrude(f);
			f->actor = actor;
		}
	}

	if (!f->fail_after)
		return -ENOMEM;
	f->fail_after -= f->fail_after > 0;

	*pages = (struct agx_pages){
		.count = size >> AGX_PAGE_SHIFT,
		.cpu = kzalloc_obj(struct memory, gfp),
	};
	if (!pages->cpu)
		return -ENOMEM;

	f->allocated++;

	return 0;
}

void agx_pages_free(struct agx_mmu *mmu, struct agx_pages *pages)
{
	struct fixture *f = container_of(mmu, struct fixture, mmu);
	struct memory *memory = pages->cpu;

	KUNIT_EXPECT_FALSE(f->test, memory->reachable);
	if (!memory->reachable)
		kfree(memory);
	f->allocated--;
}

void agx_pages_zero(struct agx_mmu *mmu, struct agx_pages *pages)
{
	container_of(mmu, struct fixture, mmu)->zeroed++;
}

static u64 fake_block_address(struct agx_fw_tvb *tvb, u32 index)
{
	return (index < INITIAL ? INITIAL_VA : GROWTH_VA) + index * BLOCK_STRIDE;
}

static u32 index_at(struct client *client, u64 va)
{
	for (u32 index = 0; index < MAX_BLOCKS; index++) {
		if (fake_block_address(NULL, index) == va)
			return index;
	}

	KUNIT_FAIL(client->f->test, "no block belongs at %#llx", va);
	return 0;
}

void agx_space_map_pages(struct agx_space *space, u64 va, const struct agx_pages *pages,
			 size_t first, size_t count, u64 prot)
{
	struct client *client = container_of(space, struct client, space);
	struct memory *memory = pages->cpu;
	struct kunit *test = client->f->test;
	u32 index = index_at(client, va);

	KUNIT_EXPECT_TRUE(test, client->prepared);
	KUNIT_EXPECT_TRUE(test, !first && count == pages->count && prot == AGX_PROT_GPU_RW);
	KUNIT_EXPECT_NULL(test, client->entries[index].memory);
	KUNIT_EXPECT_LT(test, index, agx_tvb_max_blocks);

	client->entries[index] = (struct entry){ memory, .valid = true, .needs_flush = true };
	memory->reachable = true;
	client->mapped++;
}

void agx_space_unmap(struct agx_space *space, u64 va, u64 size)
{
	struct client *client = container_of(space, struct client, space);
	struct fixture *f = client->f;
	u32 index = index_at(client, va);

	KUNIT_EXPECT_EQ(f->test, size, BLOCK_BYTES);
	KUNIT_EXPECT_TRUE(f->test, client->entries[index].valid);
	KUNIT_EXPECT_TRUE(f->test, !client->renders || index >= client->minimum);
	KUNIT_EXPECT_GE_MSG(f->test, index, client->bound, "the firmware has this block");

	client->entries[index].valid = false;
	client->entries[index].needs_flush = true;
	client->mapped--;
	client->minimum = min(client->minimum, client->mapped);
	count(client, AGX_TVB_RECLAIMED_BLOCKS, f->actor == SHRINKER || f->actor == WORKER);
}

void agx_space_flush(struct agx_space *space, u64 va, u64 size)
{
	struct client *client = container_of(space, struct client, space);

	for (u32 index = 0; index < MAX_BLOCKS; index++) {
		u64 start = fake_block_address(NULL, index);
		struct entry *entry = &client->entries[index];

		if (start < va || start + BLOCK_BYTES > va + size || !entry->needs_flush)
			continue;

		entry->needs_flush = false;
		if (!entry->valid && entry->memory) {
			entry->memory->reachable = false;
			entry->memory = NULL;
		}
	}
}

static int fake_prepare(struct agx_fw_tvb *tvb)
{
	struct client *client = container_of(tvb, struct client, fw_tvb);

	expect_no_lock(client->f);
	client->prepared |= !client->f->fail_tables;

	return client->prepared ? 0 : -ENOMEM;
}

static void fake_withdraw(struct agx_fw_tvb *tvb)
{
	struct client *client = container_of(tvb, struct client, fw_tvb);
	struct fixture *f = client->f;

	KUNIT_EXPECT_TRUE(f->test, mutex_is_locked(&f->fw.lock));
	KUNIT_EXPECT_EQ(f->test, client->submitting + client->renders, 0);
	KUNIT_EXPECT_TRUE(f->test, f->actor == IOCTL || !agx_conservative);

	client->bound = 0;
	client->given = 0;
	client->minimum = 0;
	f->withdrawals += f->actor != IOCTL;
}

static const struct agx_backend fake_backend = {
	.tvb_prepare = fake_prepare,
	.tvb_block_address = fake_block_address,
	.tvb_withdraw_locked = fake_withdraw,
};

/* The firmware starts to use the first @blocks. */
static void hand_over(struct client *client, u32 blocks)
{
	bool usable = blocks <= MAX_BLOCKS;

	for (u32 index = 0; usable && index < blocks; index++)
		usable = client->entries[index].valid && !client->entries[index].needs_flush;
	KUNIT_EXPECT_TRUE_MSG(client->f->test, usable, "not all of %u blocks are mapped", blocks);

	client->bound = blocks;
	client->given = max(client->given, blocks);
}

/* Submits and publishes a render whose frame needs @blocks. */
static int render(struct client *client, u32 blocks)
{
	u32 minimum = clamp(blocks, INITIAL, agx_tvb_max_blocks);
	struct fixture *f = client->f;
	int err;

	f->actor = IOCTL;
	client->submitting++;
	err = agx_tvb_begin_render(&client->tvb, FRAME_WIDTH, blocks * ROWS_PER_BLOCK);
	client->submitting--;
	if (err) {
		KUNIT_EXPECT_EQ(f->test, err, -ENOMEM);
		KUNIT_EXPECT_TRUE(f->test, !f->fail_after || f->fail_tables);
		f->failed_renders++;
		return err;
	}

	client->renders++;
	client->minimum = max(client->minimum, minimum);
	hand_over(client, client->bound ?: INITIAL);

	return 0;
}

static void retire(struct client *client, u32 partial_renders, int error)
{
	const struct agx_command command = { .partial_renders = partial_renders, .error = error };

	guard(mutex)(&client->f->fw.lock);

	client->f->actor = FIRMWARE;
	client->renders--;
	agx_tvb_count_overflows(&client->tvb, &command);
	agx_tvb_end_render(&client->tvb);
	count(client, AGX_TVB_PARTIAL_RENDERS, partial_renders);
	count(client, AGX_TVB_MEMORY_LIMITS, error == -ENOMEM);
}

/* The firmware asks for more. Returns how many blocks it has after the reply. */
static u32 request(struct client *client)
{
	struct fixture *f = client->f;
	u32 blocks, available;

	guard(mutex)(&f->fw.lock);

	f->actor = FIRMWARE;
	blocks = agx_tvb_grow(&client->tvb, client->bound);
	available = min(client->mapped, agx_tvb_max_blocks);
	KUNIT_EXPECT_EQ(f->test, blocks, max(client->bound, available));

	count(client, AGX_TVB_REQUESTS, 1);
	count(client, blocks > client->bound ? AGX_TVB_GRANTS : AGX_TVB_REFUSALS, 1);
	hand_over(client, blocks);

	return blocks;
}

static void run_worker(struct client *client)
{
	if (!client->refill_pending)
		return;

	client->f->actor = WORKER;
	client->refill_pending = false;
	client->tvb.refill_work.func(&client->tvb.refill_work);
}

/* Asks the shrinker for @blocks, and returns how many it freed. */
static u32 shrink(struct fixture *f, u32 blocks)
{
	struct shrink_control sc = { .nr_to_scan = blocks * (BLOCK_BYTES >> PAGE_SHIFT) };
	unsigned int before = f->allocated;
	unsigned long pages;

	f->actor = SHRINKER;
	pages = agx_tvb_shrinker_scan(&f->shrinker, &sc);
	KUNIT_EXPECT_EQ(f->test, pages,
			(before - f->allocated) * (BLOCK_BYTES >> PAGE_SHIFT) ?: SHRINK_STOP);

	return before - f->allocated;
}

static u32 reclaimable(const struct fixture *f)
{
	u32 blocks = 0;

	for (const struct client *client = f->clients; client < f->clients + CLIENTS; client++) {
		blocks += client->mapped;
		if (client->renders || client->lent)
			blocks -= max(client->given, client->minimum);
		else if (agx_conservative)
			blocks -= client->given;
	}

	return blocks;
}

static void set_idle_time(struct client *client, long seconds)
{
	client->tvb.last_used = jiffies - seconds * HZ;
}

static void open_vm(struct fixture *f, struct client *client)
{
	memset(client, 0, sizeof(*client));
	client->f = f;
	client->fw_tvb.space = &client->space;
	agx_tvb_init(&client->tvb, &f->manager, &client->fw_tvb, &(struct agx_tvb_user){ .vm = 1 });
}

static void close_vm(struct client *client)
{
	while (client->renders)
		retire(client, 0, -ECANCELED);

	client->f->actor = IOCTL;
	agx_tvb_fini(&client->tvb);
	KUNIT_EXPECT_EQ(client->f->test, client->mapped, 0);
	KUNIT_EXPECT_FALSE(client->f->test, client->refill_pending);
}

static u32 budgeted(const struct fixture *f)
{
	u32 blocks = 0;

	for (const struct client *client = f->clients; client < f->clients + CLIENTS; client++)
		blocks += client->mapped - client->minimum;

	return blocks;
}

static void check_counters(struct kunit *test, const atomic64_t *counters, const u64 *expected)
{
	for (int i = 0; i < AGX_TVB_COUNTERS; i++)
		KUNIT_EXPECT_EQ_MSG(test, atomic64_read(&counters[i]), expected[i], "index %d", i);
}

/* What holds whenever no thread is inside the TVB code. */
static void check(struct fixture *f)
{
	struct kunit *test = f->test;
	u32 mapped = 0;

	for (struct client *client = f->clients; client < f->clients + CLIENTS; client++) {
		KUNIT_EXPECT_EQ(test, client->tvb.mapped, client->mapped);
		KUNIT_EXPECT_EQ(test, client->tvb.given, client->given);
		KUNIT_EXPECT_EQ(test, client->tvb.minimum, client->minimum);
		KUNIT_EXPECT_EQ(test, client->tvb.renders, client->renders);
		KUNIT_EXPECT_GE(test, client->mapped, max(client->minimum, client->given));
		KUNIT_EXPECT_TRUE(test, client->minimum || !client->mapped);
		check_counters(test, client->tvb.counters, client->counters);
		mapped += client->mapped;
	}

	KUNIT_EXPECT_EQ(test, f->allocated, mapped);
	KUNIT_EXPECT_EQ(test, atomic_read(&f->manager.blocks), mapped);
	KUNIT_EXPECT_EQ(test, atomic_read(&f->manager.budgeted), budgeted(f));
	KUNIT_EXPECT_EQ(test, agx_tvb_shrinker_count(&f->shrinker, &(struct shrink_control){}),
			reclaimable(f) * (BLOCK_BYTES >> PAGE_SHIFT) ?: SHRINK_EMPTY);

	check_counters(test, f->manager.counters, f->counters);
	f->traced[AGX_TVB_REQUESTS] = f->traced[AGX_TVB_GRANTS] + f->traced[AGX_TVB_REFUSALS];
	check_counters(test, f->manager.counters, f->traced);
}

static int set_up(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	if (!f)
		return -ENOMEM;

	agx_conservative = false;
	agx_tvb_max_blocks = MAX_BLOCKS;
	agx_tvb_budget_mb = 32;

	test->priv = f;
	f->test = test;
	f->fail_after = -1;
	f->fw.backend = &fake_backend;
	f->fw.mmu = &f->mmu;
	f->fw.tvb = (struct agx_tvb_geometry){
		.block_size = BLOCK_BYTES,
		.initial_blocks = INITIAL,
		.max_blocks = MAX_BLOCKS,
		.tiles_per_block = FRAME_WIDTH / ROWS_PER_BLOCK,
		.block_multiple = 1,
	};
	mutex_init(&f->fw.lock);
	agx_tvb_manager_init(&f->manager, &f->fw);
	f->shrinker.private_data = &f->manager;
	for (struct client *client = f->clients; client < f->clients + CLIENTS; client++)
		open_vm(f, client);

	return 0;
}

/* Every test ends with all memory given back. */
static void tear_down(struct kunit *test)
{
	struct fixture *f = test->priv;

	if (!f)
		return;

	if (!agx_test_has_failed(test))
		check(f);
	for (struct client *client = f->clients; client < f->clients + CLIENTS; client++)
		close_vm(client);

	KUNIT_EXPECT_EQ(test, f->allocated, 0);
	KUNIT_EXPECT_EQ(test, atomic_read(&f->manager.blocks), 0);
	KUNIT_EXPECT_EQ(test, atomic_read(&f->manager.budgeted), 0);
	KUNIT_EXPECT_TRUE(test, list_empty(&f->manager.tvbs));
}

static void reserve_answers_when_memory_is_short(struct kunit *test)
{
	struct fixture *f = test->priv;

	KUNIT_ASSERT_EQ(test, render(f->clients, 20), 0);
	f->fail_after = 0;
	KUNIT_EXPECT_EQ(test, request(f->clients), 40);
	KUNIT_EXPECT_EQ(test, request(f->clients), 40);

	f->fail_after = -1;
	run_worker(f->clients);
	f->fail_after = 0;
	KUNIT_EXPECT_EQ(test, request(f->clients), 80);
}

static void growth_stops_at_the_ceiling(struct kunit *test)
{
	struct fixture *f = test->priv;

	agx_tvb_max_blocks = 50;
	KUNIT_ASSERT_EQ(test, render(f->clients, 1), 0);
	KUNIT_EXPECT_EQ(test, request(f->clients), 33);
	KUNIT_EXPECT_EQ(test, request(f->clients), 50);
	KUNIT_EXPECT_EQ(test, request(f->clients), 50);
}

static void minimum_is_exempt_from_budget_and_injection(struct kunit *test)
{
	struct fixture *f = test->priv;

	agx_tvb_budget_mb = 1;
	KUNIT_ASSERT_EQ(test, render(&f->clients[0], 1), 0);
	KUNIT_EXPECT_EQ(test, request(&f->clients[0]), INITIAL + BLOCKS_PER_MB);
	KUNIT_ASSERT_EQ(test, render(&f->clients[1], 100), 0);
	KUNIT_EXPECT_EQ(test, request(&f->clients[1]), 100);

	agx_tvb_budget_mb = 32;
	f->inject = true;
	KUNIT_ASSERT_EQ(test, render(&f->clients[2], 20), 0);
	KUNIT_EXPECT_EQ(test, request(&f->clients[2]), 20);
}

static void large_first_frame_takes_one_request(struct kunit *test)
{
	struct fixture *f = test->priv;

	KUNIT_ASSERT_EQ(test, render(f->clients, 50), 0);
	f->fail_after = 0;
	KUNIT_EXPECT_EQ(test, request(f->clients), 2 * 50);
}

static void frame_that_gets_no_memory_changes_nothing(struct kunit *test)
{
	struct fixture *f = test->priv;

	KUNIT_ASSERT_EQ(test, render(f->clients, 16), 0);
	KUNIT_ASSERT_EQ(test, request(f->clients), 33);
	f->fail_after = 50;
	KUNIT_EXPECT_EQ(test, render(f->clients, 100), -ENOMEM);
	KUNIT_EXPECT_EQ(test, f->allocated, 33);
	KUNIT_EXPECT_EQ(test, atomic_read(&f->manager.budgeted), 33 - 16);
}

static void render_60_blocks(struct fixture *f)
{
	KUNIT_EXPECT_EQ(f->test, render(f->clients, 60), 0);
}

static void two_threads_raise_the_minimum_at_once(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->inject = true;
	f->intrude = render_60_blocks;
	KUNIT_EXPECT_EQ(test, render(f->clients, 40), 0);
	KUNIT_EXPECT_EQ(test, f->allocated, 60);
}

/* Gives up at last, so that a fill that would never end fails the test instead. */
static void reclaim_at_every_allocation(struct fixture *f)
{
	shrink(f, MAX_BLOCKS);
	if (f->counters[AGX_TVB_RECLAIMED_BLOCKS] < 10 * MAX_BLOCKS)
		f->intrude = reclaim_at_every_allocation;
}

static void refill_does_not_chase_the_shrinker(struct kunit *test)
{
	struct fixture *f = test->priv;

	KUNIT_ASSERT_EQ(test, render(f->clients, 1), 0);
	KUNIT_ASSERT_EQ(test, request(f->clients), 33);
	f->intrude = reclaim_at_every_allocation;
	run_worker(f->clients);
	KUNIT_EXPECT_EQ(test, f->counters[AGX_TVB_RECLAIMED_BLOCKS], 33 - 1);
}

static void long_idle_clients_lose_the_budget_to_busy_ones(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct client *idle = &f->clients[0], *busy = &f->clients[1];

	agx_tvb_budget_mb = 2;
	KUNIT_ASSERT_EQ(test, render(idle, 1), 0);
	retire(idle, 0, 0);
	KUNIT_ASSERT_EQ(test, render(busy, 1), 0);

	/* A time in the future, so that a slow test cannot make it long ago. */
	set_idle_time(idle, -600);
	KUNIT_EXPECT_EQ(test, request(busy), INITIAL);
	run_worker(busy);
	KUNIT_EXPECT_EQ(test, request(busy), INITIAL);

	set_idle_time(idle, 2);
	run_worker(busy);
	KUNIT_EXPECT_EQ(test, idle->mapped, 0);
	KUNIT_EXPECT_EQ(test, request(busy), INITIAL + 2 * BLOCKS_PER_MB);
}

static void shrinker_takes_the_cheapest_first(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct client *busy = &f->clients[0], *recent = &f->clients[1], *old = &f->clients[2];

	for (struct client *client = busy; client <= old; client++)
		KUNIT_ASSERT_EQ(test, render(client, 1), 0);
	retire(recent, 0, 0);
	retire(old, 0, 0);
	set_idle_time(recent, -600);
	set_idle_time(old, 2);

	KUNIT_EXPECT_EQ(test, shrink(f, 3 * INITIAL), 3 * INITIAL);
	KUNIT_EXPECT_EQ(test, f->withdrawals, 0);
	KUNIT_EXPECT_EQ(test, shrink(f, 1), INITIAL);
	KUNIT_EXPECT_EQ(test, old->mapped, 0);
	KUNIT_EXPECT_EQ(test, shrink(f, 1), INITIAL);
	KUNIT_EXPECT_EQ(test, recent->mapped, 0);
	KUNIT_EXPECT_EQ(test, shrink(f, 1), 0);

	KUNIT_ASSERT_EQ(test, render(old, 1), 0);
	KUNIT_EXPECT_EQ(test, request(old), 3 * INITIAL);
}

static void light_reclaim_spares_a_tvb_between_frames(struct kunit *test)
{
	struct shrink_control sc = { .gfp_mask = AGX_TVB_GFP_THOROUGH, .nr_to_scan = SZ_1M };
	struct fixture *f = test->priv;

	KUNIT_ASSERT_EQ(test, render(f->clients, 1), 0);
	retire(f->clients, 0, 0);
	f->actor = SHRINKER;

	set_idle_time(f->clients, -600);
	agx_tvb_shrinker_scan(&f->shrinker, &sc);
	KUNIT_EXPECT_EQ(test, f->allocated, INITIAL);
	KUNIT_EXPECT_EQ(test, agx_tvb_shrinker_count(&f->shrinker, &sc), SHRINK_EMPTY);

	set_idle_time(f->clients, 2);
	agx_tvb_shrinker_scan(&f->shrinker, &sc);
	KUNIT_EXPECT_EQ(test, f->allocated, 0);
}

static void shrinker_waits_for_no_lock(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct mutex *locks[] = { &f->manager.lock, &f->clients->tvb.lock, &f->fw.lock };

	f->inject = true;
	KUNIT_ASSERT_EQ(test, render(f->clients, 1), 0);
	retire(f->clients, 0, 0);

	for (unsigned int i = 0; i < ARRAY_SIZE(locks); i++) {
		guard(mutex)(locks[i]);
		KUNIT_EXPECT_EQ(test, shrink(f, MAX_BLOCKS), 0);
	}

	KUNIT_EXPECT_EQ(test, shrink(f, MAX_BLOCKS), INITIAL);
}

static const struct scenario {
	const char *name;
	u32 most_budget_mb;
	/* In percent of the steps. */
	u32 failures;
	bool conservative;
} scenarios[] = {
	{ "ample memory", 32, 10 },
	{ "small budget", 6, 15 },
	{ "failing allocations", 20, 60 },
	{ "conservative", 20, 20, true },
};

KUNIT_ARRAY_PARAM_DESC(scenario, scenarios, name);

static struct client *random_client(struct fixture *f)
{
	return &f->clients[agx_random_below(&f->rnd, CLIENTS)];
}

static void random_render(struct fixture *f)
{
	u32 largest = agx_random_chance(&f->rnd, 15) ? MAX_BLOCKS + 8 : 2 * INITIAL;

	render(random_client(f), 1 + agx_random_below(&f->rnd, largest));
}

/* What can happen at any time, during another thread's allocation too. */
static void random_event(struct fixture *f)
{
	unsigned int choice = agx_random_below(&f->rnd, 20);
	struct client *client = random_client(f);

	if (choice < 3) {
		shrink(f, 1 + agx_random_below(&f->rnd, MAX_BLOCKS));
	} else if (!client->renders) {
		/* The back end lends an idle VM's slot to another, and later builds it anew. */
		if (choice < 6)
			client->bound = 0;
	} else if (choice < 10) {
		request(client);
	} else {
		retire(client, agx_random_below(&f->rnd, 3), choice == 10 ? -ENOMEM : 0);
	}
}

static void random_intrusion(struct fixture *f)
{
	for (unsigned int i = 0; i < 6; i++)
		random_event(f);
	if (agx_random_chance(&f->rnd, 30))
		random_render(f);
}

static void random_conditions(struct fixture *f, const struct scenario *scenario)
{
	f->fail_after = agx_random_chance(&f->rnd, scenario->failures) ?
			agx_random_below(&f->rnd, 16) : -1;
	f->fail_tables = agx_random_chance(&f->rnd, scenario->failures);
	f->inject = agx_random_chance(&f->rnd, scenario->failures);
	f->intrude = agx_random_chance(&f->rnd, 50) ? random_intrusion : NULL;

	if (agx_random_chance(&f->rnd, 2))
		agx_tvb_max_blocks = INITIAL + agx_random_below(&f->rnd, MAX_BLOCKS - INITIAL + 1);
	if (agx_random_chance(&f->rnd, 2))
		agx_tvb_budget_mb = 1 + agx_random_below(&f->rnd, scenario->most_budget_mb);

	for (struct client *client = f->clients; client < f->clients + CLIENTS; client++)
		set_idle_time(client, agx_random_chance(&f->rnd, 30) ? 2 : -600);
}

static void random_step(struct fixture *f)
{
	unsigned int choice = agx_random_below(&f->rnd, 100);
	struct client *client = random_client(f);

	if (choice < 20) {
		random_render(f);
	} else if (choice < 80) {
		random_event(f);
	} else if (choice < 95) {
		run_worker(client);
	} else if (choice < 97) {
		u32 expected = reclaimable(f);

		KUNIT_EXPECT_EQ(f->test, shrink(f, CLIENTS * MAX_BLOCKS), expected);
	} else {
		close_vm(client);
		open_vm(f, client);
	}
}

static void random_sequences_keep_the_invariants(struct kunit *test)
{
	const struct scenario *scenario = test->param_value;
	struct fixture *f = test->priv;

	agx_conservative = scenario->conservative;
	prandom_seed_state(&f->rnd, scenario - scenarios);

	for (unsigned int i = 0; i < ROUNDS; i++) {
		u32 before = budgeted(f), budget;

		random_conditions(f, scenario);
		random_step(f);
		check(f);

		/* Lowering the budget takes nothing away, but nothing is added beyond it. */
		budget = agx_tvb_budget_mb * BLOCKS_PER_MB;
		KUNIT_EXPECT_LE(test, budgeted(f), max(before, budget));
		f->at_budget += before < budget && budgeted(f) == budget;

		KUNIT_ASSERT_FALSE_MSG(test, agx_test_has_failed(test), "in step %u", i);
	}

	/* Otherwise the run has not tested what matters. */
	for (int i = 0; i < AGX_TVB_COUNTERS; i++)
		KUNIT_EXPECT_GT_MSG(test, f->counters[i], 20, "counter %d", i);
	KUNIT_EXPECT_GT(test, f->at_budget, 5);
	KUNIT_EXPECT_GT(test, f->failed_renders, 5);
	KUNIT_EXPECT_EQ(test, f->withdrawals > 20, !scenario->conservative);
}

/* Turns the first client's TVB into one of the device's, on a chip that grows by ten. */
static struct client *lent_tvb(struct fixture *f)
{
	struct client *client = f->clients;

	close_vm(client);
	f->lending = true;
	f->fw.tvb.step = 10;
	client->prepared = true;
	client->lent = true;
	client->minimum = INITIAL;
	agx_tvb_init(&client->tvb, &f->manager, &client->fw_tvb, NULL);
	KUNIT_ASSERT_EQ(f->test, agx_tvb_build(&client->tvb, INITIAL), 0);
	hand_over(client, INITIAL);

	return client;
}

static void lent_tvb_loses_only_its_reserve(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct client *client = lent_tvb(f);

	hand_over(client, agx_tvb_grow(&client->tvb, INITIAL));
	KUNIT_EXPECT_EQ(test, client->bound, INITIAL + 10);
	KUNIT_EXPECT_GT(test, client->mapped, client->bound);

	set_idle_time(client, 10);
	shrink(f, MAX_BLOCKS);
	KUNIT_EXPECT_EQ(test, client->mapped, INITIAL + 10);

	/* Half a step is of no use. */
	f->fail_after = 5;
	KUNIT_EXPECT_EQ(test, agx_tvb_grow(&client->tvb, client->bound), client->bound);

	count(client, AGX_TVB_REQUESTS, 2);
	count(client, AGX_TVB_GRANTS, 1);
	count(client, AGX_TVB_REFUSALS, 1);
	client->bound = 0;
}

static void lent_tvb_is_zeroed_between_users(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct client *client = lent_tvb(f);

	agx_tvb_lend(&client->tvb, &(struct agx_tvb_user){ .vm = 1 });
	agx_tvb_lend(&client->tvb, NULL);
	KUNIT_EXPECT_EQ(test, f->zeroed, 0);

	agx_tvb_lend(&client->tvb, &(struct agx_tvb_user){ .vm = 2 });
	KUNIT_EXPECT_EQ(test, f->zeroed, client->mapped);
	client->bound = 0;
}

static struct kunit_case agx_tvb_cases[] = {
	KUNIT_CASE(reserve_answers_when_memory_is_short),
	KUNIT_CASE(growth_stops_at_the_ceiling),
	KUNIT_CASE(minimum_is_exempt_from_budget_and_injection),
	KUNIT_CASE(large_first_frame_takes_one_request),
	KUNIT_CASE(frame_that_gets_no_memory_changes_nothing),
	KUNIT_CASE(two_threads_raise_the_minimum_at_once),
	KUNIT_CASE(refill_does_not_chase_the_shrinker),
	KUNIT_CASE(long_idle_clients_lose_the_budget_to_busy_ones),
	KUNIT_CASE(shrinker_takes_the_cheapest_first),
	KUNIT_CASE(light_reclaim_spares_a_tvb_between_frames),
	KUNIT_CASE(shrinker_waits_for_no_lock),
	KUNIT_CASE(lent_tvb_loses_only_its_reserve),
	KUNIT_CASE(lent_tvb_is_zeroed_between_users),
	KUNIT_CASE_PARAM_ATTR(random_sequences_keep_the_invariants, scenario_gen_params,
			      { .speed = KUNIT_SPEED_SLOW }),
	{}
};

static struct kunit_suite agx_tvb_suite = {
	.name = "agx_tvb",
	.init = set_up,
	.exit = tear_down,
	.test_cases = agx_tvb_cases,
};

kunit_test_suite(agx_tvb_suite);
