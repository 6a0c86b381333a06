// SPDX-License-Identifier: GPL-2.0-only

/* The lender, against a reference that keeps plain arrays and finds everything by searching. */

#include <kunit/test.h>
#include <linux/prandom.h>

#include "mmu/agx_lender.c"

#define MAX_LEASES	160
#define MAX_TOGETHER	3
#define ROUNDS		20000
#define NOBODY		(-1)

struct pool {
	const char *name;
	unsigned int first;
	unsigned int slots;
	unsigned int leases;
};

static const struct pool pools[] = {
	{ "one slot", 0, 1, 4 },
	{ "few slots", 3, 5, 12 },
	{ "contexts", 1, 63, 100 },
	{ "up to the last slot", 32, 96, MAX_LEASES },
};

KUNIT_ARRAY_PARAM_DESC(pool, pools, name);

struct fixture {
	struct kunit *test;
	const struct pool *pool;
	struct rnd_state rnd;
	struct agx_lender lender;
	struct agx_lease leases[MAX_LEASES];

	/* The reference. */
	int holder[AGX_LENDER_MAX_SLOTS];
	unsigned int users[MAX_LEASES];
	unsigned int idle_since[MAX_LEASES];
	unsigned int now;

	unsigned int evictions;
	unsigned int refusals;
};

static int slot_of(const struct fixture *f, int lease)
{
	for (unsigned int i = f->pool->first; i < f->pool->first + f->pool->slots; i++) {
		if (f->holder[i] == lease)
			return i;
	}

	return -1;
}

static int longest_idle(const struct fixture *f)
{
	int best = NOBODY;

	for (unsigned int i = f->pool->first; i < f->pool->first + f->pool->slots; i++) {
		int lease = f->holder[i];

		if (!f->users[lease] &&
		    (best == NOBODY || f->idle_since[lease] < f->idle_since[best]))
			best = lease;
	}

	return best;
}

static void get(struct fixture *f, int lease)
{
	struct agx_lease *evicted = NULL;
	int slot = slot_of(f, lease);

	if (slot < 0)
		slot = slot_of(f, NOBODY);
	if (slot < 0) {
		int victim = longest_idle(f);

		slot = slot_of(f, victim);
		evicted = &f->leases[victim];
		f->evictions++;
	}
	f->holder[slot] = lease;
	f->users[lease]++;

	KUNIT_ASSERT_PTR_EQ(f->test, agx_lease_get(&f->lender, &f->leases[lease]), evicted);
	KUNIT_ASSERT_EQ(f->test, f->leases[lease].slot, slot);
	if (evicted)
		KUNIT_ASSERT_FALSE(f->test, agx_lease_has_slot(evicted));
}

/* Asks for @count neighbouring leases, which fit if no more would be busy than there are slots. */
static void get_together(struct fixture *f, unsigned int first, unsigned int count)
{
	struct agx_lease *wanted[MAX_TOGETHER];
	unsigned int busy = 0;
	bool fits;

	for (unsigned int i = 0; i < count; i++)
		wanted[i] = &f->leases[first + i];
	for (unsigned int i = 0; i < f->pool->leases; i++)
		busy += f->users[i] || in_range(i, first, count);

	fits = busy <= f->pool->slots;
	KUNIT_ASSERT_EQ(f->test, agx_lender_can_serve(&f->lender, wanted, count), fits);
	f->refusals += !fits;

	for (unsigned int i = 0; fits && i < count; i++)
		get(f, first + i);
}

static void put(struct fixture *f, int lease, unsigned int count)
{
	for (; count && f->users[lease]; count--) {
		f->users[lease]--;
		f->idle_since[lease] = f->now++;
		agx_lease_put(&f->lender, &f->leases[lease]);
	}
}

static void end(struct fixture *f, int lease)
{
	int slot = slot_of(f, lease);

	put(f, lease, UINT_MAX);
	KUNIT_ASSERT_EQ(f->test, f->leases[lease].slot, slot);

	agx_lease_end(&f->lender, &f->leases[lease]);
	KUNIT_ASSERT_FALSE(f->test, agx_lease_has_slot(&f->leases[lease]));
	if (slot >= 0)
		f->holder[slot] = NOBODY;
}

static void random_step(struct fixture *f)
{
	unsigned int count = 1 + prandom_u32_state(&f->rnd) % MAX_TOGETHER;
	unsigned int lease = prandom_u32_state(&f->rnd) % (f->pool->leases - count + 1);
	unsigned int choice = prandom_u32_state(&f->rnd) % 16;

	if (choice < 7)
		get_together(f, lease, count);
	else if (choice < 15)
		put(f, lease, count);
	else
		end(f, lease);
}

static void matches_the_reference(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, f);
	f->test = test;
	f->pool = test->param_value;
	prandom_seed_state(&f->rnd, f->pool->slots);
	memset32((u32 *)f->holder, NOBODY, ARRAY_SIZE(f->holder));
	agx_lender_init(&f->lender, f->pool->first, f->pool->slots);
	for (unsigned int i = 0; i < f->pool->leases; i++)
		agx_lease_init(&f->leases[i]);

	for (unsigned int i = 0; i < ROUNDS; i++)
		random_step(f);

	for (unsigned int i = 0; i < f->pool->leases; i++)
		end(f, i);
	KUNIT_EXPECT_EQ(test, bitmap_weight(f->lender.free, AGX_LENDER_MAX_SLOTS), f->pool->slots);
	KUNIT_EXPECT_TRUE(test, list_empty(&f->lender.idle));

	/* Otherwise the run has not tested what matters. */
	KUNIT_EXPECT_GT(test, f->evictions, 100);
	KUNIT_EXPECT_GT(test, f->refusals, 100);
}

static struct kunit_case agx_lender_cases[] = {
	KUNIT_CASE_PARAM(matches_the_reference, pool_gen_params),
	{}
};

static struct kunit_suite agx_lender_suite = {
	.name = "agx_lender",
	.test_cases = agx_lender_cases,
};

kunit_test_suite(agx_lender_suite);
