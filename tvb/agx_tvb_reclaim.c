// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Giving TVB memory back
 *
 * Reserves go first, since the firmware has never heard of them. Then go whole
 * TVBs that no render needs, those idle for a while before those that are only
 * between two frames; such a TVB is built anew at its VM's next render. That has
 * not been tried on hardware, so conservative mode takes only the blocks that the
 * firmware has not been given.
 *
 * A TVB between two frames is spared by kswapd and by allocations that may fail.
 * Its own growth sets those off whenever memory is full of cache, so it would be
 * lost after every frame.
 *
 * Reclaim only tries locks, and never waits for the GPU.
 */

#include <linux/jiffies.h>
#include <linux/shrinker.h>
#include <linux/swap.h>

#include "fw/agx_backend.h"
#include "fw/agx_params.h"
#include "tvb/agx_tvb_blocks.h"
#include "tvb/agx_tvb_trace.h"

#define AGX_TVB_LONG_IDLE	HZ

enum agx_tvb_victims {
	AGX_TVB_TAKE_RESERVES,
	AGX_TVB_TAKE_LONG_IDLE,
	AGX_TVB_TAKE_IDLE,
};

static bool agx_tvb_can_go_whole(const struct agx_tvb *tvb, enum agx_tvb_victims victims)
{
	if (victims == AGX_TVB_TAKE_RESERVES || tvb->lent || READ_ONCE(tvb->renders))
		return false;

	return victims == AGX_TVB_TAKE_IDLE ||
	       !time_before(jiffies, READ_ONCE(tvb->last_used) + AGX_TVB_LONG_IDLE);
}

/* How many blocks the TVB must keep. Only a guess without its lock. */
static u32 agx_tvb_needed(const struct agx_tvb *tvb, enum agx_tvb_victims victims)
{
	if (agx_tvb_can_go_whole(tvb, victims))
		return agx_conservative ? READ_ONCE(tvb->given) : 0;

	return max(READ_ONCE(tvb->given), READ_ONCE(tvb->minimum));
}

static u32 agx_tvb_reclaim_one(struct agx_tvb *tvb, enum agx_tvb_victims victims)
{
	struct agx_fw *fw = tvb->manager->fw;
	u32 before, needed, freed;

	ACQUIRE(mutex_try, lock)(&tvb->lock);
	if (ACQUIRE_ERR(mutex_try, &lock))
		return 0;

	if (victims == AGX_TVB_TAKE_LONG_IDLE && !agx_tvb_can_go_whole(tvb, victims))
		return 0;

	before = tvb->mapped;
	needed = agx_tvb_needed(tvb, victims);
	if (before && !needed) {
		scoped_cond_guard(mutex_try, return 0, &fw->lock)
			fw->backend->tvb_withdraw_locked(tvb->fw_tvb);
		tvb->given = 0;
	}

	freed = agx_tvb_truncate_locked(tvb, needed);
	agx_tvb_set_minimum_locked(tvb, min(tvb->minimum, needed));
	if (freed) {
		agx_tvb_count(tvb, AGX_TVB_RECLAIMED_BLOCKS, freed);
		trace_agx_tvb_reclaim(tvb, before);
	}

	return freed;
}

static u32 agx_tvb_reclaim_locked(struct agx_tvb_manager *manager, enum agx_tvb_victims victims,
				  u32 wanted)
{
	struct agx_tvb *tvb;
	u32 freed = 0;

	lockdep_assert_held(&manager->lock);

	list_for_each_entry(tvb, &manager->tvbs, link) {
		if (freed >= wanted)
			break;
		freed += agx_tvb_reclaim_one(tvb, victims);
	}

	return freed;
}

/* Frees about @blocks from clients that have not rendered for a while. */
void agx_tvb_relieve_budget(struct agx_tvb_manager *manager, u32 blocks)
{
	guard(mutex)(&manager->lock);

	agx_tvb_reclaim_locked(manager, AGX_TVB_TAKE_LONG_IDLE, blocks);
}

/* The shrinker counts in pages, so that blocks weigh what they cost. */
static u32 agx_tvb_block_pages(const struct agx_tvb_manager *manager)
{
	return manager->fw->tvb.block_size >> PAGE_SHIFT;
}

static enum agx_tvb_victims agx_tvb_last_victims(const struct shrink_control *sc)
{
	if (current_is_kswapd() || sc->gfp_mask & (__GFP_NORETRY | __GFP_RETRY_MAYFAIL))
		return AGX_TVB_TAKE_LONG_IDLE;

	return AGX_TVB_TAKE_IDLE;
}

static unsigned long agx_tvb_shrinker_count(struct shrinker *shrinker, struct shrink_control *sc)
{
	struct agx_tvb_manager *manager = shrinker->private_data;
	enum agx_tvb_victims last = agx_tvb_last_victims(sc);
	unsigned long blocks = 0;
	struct agx_tvb *tvb;

	scoped_cond_guard(mutex_try, return 0, &manager->lock) {
		list_for_each_entry(tvb, &manager->tvbs, link) {
			u32 mapped = READ_ONCE(tvb->mapped);

			blocks += mapped - min(mapped, agx_tvb_needed(tvb, last));
		}
	}

	return blocks * agx_tvb_block_pages(manager) ?: SHRINK_EMPTY;
}

static unsigned long agx_tvb_shrinker_scan(struct shrinker *shrinker, struct shrink_control *sc)
{
	struct agx_tvb_manager *manager = shrinker->private_data;
	u32 wanted = DIV_ROUND_UP(sc->nr_to_scan, agx_tvb_block_pages(manager));
	enum agx_tvb_victims last = agx_tvb_last_victims(sc);
	unsigned long freed = 0;

	scoped_cond_guard(mutex_try, return SHRINK_STOP, &manager->lock) {
		for (int victims = 0; victims <= last && freed < wanted; victims++)
			freed += agx_tvb_reclaim_locked(manager, victims, wanted - freed);
	}

	sc->nr_scanned = freed * agx_tvb_block_pages(manager);
	return sc->nr_scanned ?: SHRINK_STOP;
}

int agx_tvb_shrinker_init(struct agx_tvb_manager *manager)
{
	manager->shrinker = shrinker_alloc(0, "drm-agx-tvb");
	if (!manager->shrinker)
		return -ENOMEM;

	manager->shrinker->count_objects = agx_tvb_shrinker_count;
	manager->shrinker->scan_objects = agx_tvb_shrinker_scan;
	manager->shrinker->private_data = manager;
	shrinker_register(manager->shrinker);

	return 0;
}

void agx_tvb_shrinker_fini(struct agx_tvb_manager *manager)
{
	shrinker_free(manager->shrinker);
}
