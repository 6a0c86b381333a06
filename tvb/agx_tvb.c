// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The Tiled Vertex Buffer
 *
 * The tiler leaves a render's primitives in a TVB for the fragment stage.
 * When it runs short the firmware asks for more, and the render's fence waits
 * for the answer; so answering must not enter memory reclaim. It draws on a
 * *reserve* of blocks that are already mapped, then on whatever memory is free,
 * and otherwise refuses, upon which the firmware renders in several passes.
 *
 * Memory that may reclaim is obtained where no fence waits: the frame's minimum
 * and a first reserve in the ioctl, and a new reserve in a worker after growth.
 *
 * A VM's own TVB lives as long as the VM, but has blocks only from a render until
 * they are reclaimed. The firmware cannot give back single blocks.
 */

#include <linux/memcontrol.h>
#include <linux/mm.h>
#include <linux/seq_file.h>

#include "fw/agx_backend.h"
#include "mmu/agx_mmu.h"
#include "tvb/agx_tvb_blocks.h"
#include "tvb/agx_tvb_params.h"
#include "tvb/agx_tvb_policy.h"
#include "tvb/agx_tvb_trace.h"

/* One pass of reclaim can fail with RAM full of cache, so it serves only for the first reserve. */
#define AGX_TVB_GFP_THOROUGH	(GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)
#define AGX_TVB_GFP_QUICK	(GFP_KERNEL | __GFP_NORETRY | __GFP_NOWARN)
#define AGX_TVB_GFP_NO_RECLAIM	(GFP_NOWAIT | __GFP_NOMEMALLOC)

static u32 agx_tvb_current_ceiling(const struct agx_tvb *tvb)
{
	return agx_tvb_ceiling(&tvb->manager->fw->tvb, READ_ONCE(agx_tvb_max_blocks));
}

u32 agx_tvb_manager_budget(const struct agx_tvb_manager *manager)
{
	return agx_tvb_budget(&manager->fw->tvb, READ_ONCE(agx_tvb_budget_mb),
			      (u64)totalram_pages() << PAGE_SHIFT);
}

void agx_tvb_manager_init(struct agx_tvb_manager *manager, struct agx_fw *fw)
{
	*manager = (struct agx_tvb_manager){ .fw = fw };
	mutex_init(&manager->lock);
	INIT_LIST_HEAD(&manager->tvbs);
}

/* Adds blocks that a render can do without. */
static int agx_tvb_fill_optional(struct agx_tvb *tvb, u32 target, gfp_t gfp)
{
	return agx_tvb_should_fail() ? -ENOMEM : agx_tvb_fill(tvb, target, gfp);
}

static int agx_tvb_fill_reserve(struct agx_tvb *tvb, gfp_t gfp)
{
	u32 before, target;
	int err;

	scoped_guard(mutex, &tvb->lock) {
		before = tvb->mapped;
		target = agx_tvb_reserve_target(&tvb->manager->fw->tvb,
						max(tvb->given, tvb->minimum),
						agx_tvb_current_ceiling(tvb));
	}

	err = agx_tvb_fill_optional(tvb, target, gfp);

	guard(mutex)(&tvb->lock);
	trace_agx_tvb_reserve(tvb, before);

	return err;
}

static void agx_tvb_refill(struct work_struct *work)
{
	struct agx_tvb *tvb = container_of(work, typeof(*tvb), refill_work);

	if (agx_tvb_fill_reserve(tvb, AGX_TVB_GFP_THOROUGH) != -EDQUOT)
		return;

	/* Clients that have stopped rendering must not keep the budget from those that render. */
	agx_tvb_relieve_budget(tvb->manager, READ_ONCE(tvb->mapped));
	agx_tvb_fill_reserve(tvb, AGX_TVB_GFP_THOROUGH);
}

/* Called by the client that is its @owner, which is charged from here on; or with none. */
void agx_tvb_init(struct agx_tvb *tvb, struct agx_tvb_manager *manager, struct agx_fw_tvb *fw_tvb,
		  const struct agx_tvb_user *owner)
{
	*tvb = (struct agx_tvb){ .manager = manager, .fw_tvb = fw_tvb, .lent = !owner };
	if (owner) {
		tvb->user = *owner;
		tvb->memcg = get_mem_cgroup_from_mm(current->mm);
	}
	mutex_init(&tvb->lock);
	INIT_LIST_HEAD(&tvb->blocks);
	INIT_WORK(&tvb->refill_work, agx_tvb_refill);
	fw_tvb->owner = tvb;

	guard(mutex)(&manager->lock);
	list_add_tail(&tvb->link, &manager->tvbs);
}

/* After its last render has ended. */
void agx_tvb_fini(struct agx_tvb *tvb)
{
	struct agx_fw *fw = tvb->manager->fw;

	scoped_guard(mutex, &tvb->manager->lock)
		list_del(&tvb->link);
	cancel_work_sync(&tvb->refill_work);

	if (!tvb->lent) {
		guard(mutex)(&fw->lock);
		fw->backend->tvb_withdraw_locked(tvb->fw_tvb);
	}
	scoped_guard(mutex, &tvb->lock)
		agx_tvb_truncate_locked(tvb, 0);

	mem_cgroup_put(tvb->memcg);
	mutex_destroy(&tvb->lock);
}

/* Maps @minimum blocks, or adds none, and then as much of a reserve as comes easily. */
int agx_tvb_build(struct agx_tvb *tvb, u32 minimum)
{
	int err = agx_tvb_raise_minimum(tvb, minimum, AGX_TVB_GFP_THOROUGH);

	if (!err)
		agx_tvb_fill_reserve(tvb, AGX_TVB_GFP_QUICK);

	return err;
}

/* The render has retired, or will never be published. */
void agx_tvb_end_render(struct agx_tvb *tvb)
{
	guard(mutex)(&tvb->lock);

	tvb->renders--;
	tvb->last_used = jiffies;
}

/**
 * agx_tvb_begin_render() - keep the TVB for a render, and map what its frame needs
 * @tvb: the VM's own TVB
 * @width: of the frame, in pixels
 * @height: likewise
 *
 * The budget does not apply here, because below the minimum a refusal would not
 * slow the render down but fail it.
 *
 * Return: 0, after which agx_tvb_end_render() is due, or an error with no block added.
 */
int agx_tvb_begin_render(struct agx_tvb *tvb, u32 width, u32 height)
{
	struct agx_fw *fw = tvb->manager->fw;
	u32 minimum = agx_tvb_frame_minimum(&fw->tvb, width, height, agx_tvb_current_ceiling(tvb));
	int err;

	scoped_guard(mutex, &tvb->lock) {
		tvb->renders++;
		if (tvb->minimum >= minimum)
			return 0;
	}

	err = fw->backend->tvb_prepare(tvb->fw_tvb) ?: agx_tvb_build(tvb, minimum);
	if (err)
		agx_tvb_end_render(tvb);

	return err;
}

/* For a render that has retired. */
void agx_tvb_count_overflows(struct agx_tvb *tvb, const struct agx_command *render)
{
	bool memory_limit = render->error == -ENOMEM;

	if (render->partial_renders || memory_limit) {
		agx_tvb_count(tvb, AGX_TVB_PARTIAL_RENDERS, render->partial_renders);
		agx_tvb_count(tvb, AGX_TVB_MEMORY_LIMITS, memory_limit);
		trace_agx_tvb_overflow(tvb, render->partial_renders, memory_limit);
	}
}

/**
 * agx_tvb_grow() - answer the firmware's request, without entering reclaim
 * @tvb: a TVB with an unretired render
 * @blocks: how many the firmware has
 *
 * Return: how many it may have now; @blocks is a refusal.
 */
u32 agx_tvb_grow(struct agx_tvb *tvb, u32 blocks)
{
	const struct agx_tvb_geometry *geometry = &tvb->manager->fw->tvb;
	u32 ceiling = agx_tvb_current_ceiling(tvb);
	u32 target = agx_tvb_growth_target(geometry, blocks, ceiling);
	u32 granted;

	agx_tvb_fill_optional(tvb, target, AGX_TVB_GFP_NO_RECLAIM);

	guard(mutex)(&tvb->lock);

	granted = agx_tvb_grant(geometry, blocks, min(tvb->mapped, ceiling));
	tvb->given = max(tvb->given, granted);

	agx_tvb_count(tvb, AGX_TVB_REQUESTS, 1);
	if (granted > blocks) {
		agx_tvb_count(tvb, AGX_TVB_GRANTS, 1);
		trace_agx_tvb_grant(tvb, blocks);
	} else {
		agx_tvb_count(tvb, AGX_TVB_REFUSALS, 1);
		trace_agx_tvb_refusal(tvb, blocks);
	}

	if (granted < ceiling)
		queue_work(tvb->manager->fw->mmu->cleanup_wq, &tvb->refill_work);

	return granted;
}

void agx_tvb_show(struct agx_tvb_manager *manager, struct seq_file *seq)
{
	static const char * const names[AGX_TVB_COUNTERS] = {
		[AGX_TVB_REQUESTS] = "requests",
		[AGX_TVB_GRANTS] = "grants",
		[AGX_TVB_REFUSALS] = "refusals",
		[AGX_TVB_MEMORY_LIMITS] = "memory_limits",
		[AGX_TVB_RECLAIMED_BLOCKS] = "reclaimed_blocks",
		[AGX_TVB_PARTIAL_RENDERS] = "partial_renders_inferred",
	};
	struct agx_tvb *tvb;

	seq_printf(seq, "budget_blocks: %u\n", agx_tvb_manager_budget(manager));
	seq_printf(seq, "budgeted_blocks: %d\n", atomic_read(&manager->budgeted));
	seq_printf(seq, "blocks: %d\n", atomic_read(&manager->blocks));
	for (int i = 0; i < AGX_TVB_COUNTERS; i++)
		seq_printf(seq, "%s: %lld\n", names[i], atomic64_read(&manager->counters[i]));

	guard(mutex)(&manager->lock);
	list_for_each_entry(tvb, &manager->tvbs, link) {
		scoped_guard(mutex, &tvb->lock)
			seq_printf(seq, "tvb=%u pid=%d blocks=%u given=%u minimum=%u renders=%u",
				   tvb->user.vm, tvb->user.pid, tvb->mapped, tvb->given,
				   tvb->minimum, tvb->renders);
		for (int i = 0; i < AGX_TVB_COUNTERS; i++)
			seq_printf(seq, " %s=%lld", names[i], atomic64_read(&tvb->counters[i]));
		seq_putc(seq, '\n');
	}
}
