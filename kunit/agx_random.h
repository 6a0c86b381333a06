/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_RANDOM_H
#define AGX_RANDOM_H

#include <kunit/test.h>
#include <linux/prandom.h>

static inline u32 agx_random_below(struct rnd_state *rnd, u32 limit)
{
	return prandom_u32_state(rnd) % limit;
}

static inline bool agx_random_chance(struct rnd_state *rnd, u32 percent)
{
	return agx_random_below(rnd, 100) < percent;
}

/* A long sequence stops at its first failure, since all that follows would only repeat it. */
static inline bool agx_test_has_failed(const struct kunit *test)
{
	return test->status == KUNIT_FAILURE;
}

#endif /* AGX_RANDOM_H */
