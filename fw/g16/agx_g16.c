// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The M4 back end
 *
 * A UAPI queue runs on a *firmware queue* of three lanes, one for each engine.
 * A command is a *work slot* of descriptors, to which a lane's ring points; a
 * channel tells the firmware that a lane has new items, and a doorbell that a
 * channel has. Each command also names an operand pool and, if it renders, a
 * TVB. All four come from device-wide stocks, and are set up for the VM or
 * queue that has them.
 *
 * The firmware's cache is not coherent with the CPU and no way is known to flush
 * it, so memory that the firmware may cache is never unmapped or freed. It keeps
 * its address and its purpose for good, and is zeroed between owners.
 */

#include <linux/platform_device.h>
#include <linux/seq_file.h>

#include "fw/agx_backend.h"
#include "fw/agx_link.h"
#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_boot.h"
#include "fw/g16/agx_g16_events.h"
#include "fw/g16/agx_g16_fault.h"
#include "fw/g16/agx_g16_lanes.h"
#include "fw/g16/agx_g16_operands.h"
#include "fw/g16/agx_g16_publish.h"
#include "fw/g16/agx_g16_queue.h"
#include "fw/g16/agx_g16_snapshot.h"
#include "fw/g16/agx_g16_tiler.h"
#include "fw/g16/agx_g16_vm.h"
#include "fw/g16/agx_g16_work.h"
#include "mmu/agx_mmu.h"
#include "mmu/agx_space.h"

/* Allocates zeroed memory for the firmware address @va, and all that mapping it will need. */
int agx_g16_memory_alloc(struct agx_g16 *g16, struct agx_pages *pages, u64 va, size_t size)
{
	struct agx_mmu *mmu = g16->base.mmu;
	int err;

	err = agx_space_prepare(mmu->firmware, va, size) ?:
	      agx_pages_alloc(mmu, pages, size, GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN) ?:
	      agx_pages_vmap(pages);
	if (err)
		agx_pages_free(mmu, pages);

	return err;
}

/* Maps part of that memory, for good. */
void agx_g16_memory_map(struct agx_g16 *g16, const struct agx_pages *pages, u64 va, size_t offset,
			size_t size, u64 prot)
{
	struct agx_space *space = g16->base.mmu->firmware;

	agx_space_map_pages(space, va + offset, pages, offset >> AGX_PAGE_SHIFT,
			    size >> AGX_PAGE_SHIFT, prot);
	agx_space_flush(space, va + offset, size);
}

static struct agx_fw *agx_g16_create(struct platform_device *pdev, struct agx_mmu *mmu)
{
	struct agx_g16 *g16 = devm_kzalloc(&pdev->dev, sizeof(*g16), GFP_KERNEL);
	struct agx_fw *fw;

	if (!g16)
		return ERR_PTR(-ENOMEM);

	fw = &g16->base;
	agx_fw_init(fw, &agx_g16_backend, &pdev->dev, mmu);

	g16->boot = agx_g16_boot_prepare(pdev, mmu, &agx_g16_link_events, g16);
	if (IS_ERR(g16->boot))
		return ERR_CAST(g16->boot);

	agx_timestamp_window_init(&fw->timestamps, mmu, AGX_G16_VA_TIMESTAMPS);
	agx_g16_channels_init(g16);
	agx_g16_events_init(g16);
	agx_g16_recovery_init(g16);
	agx_g16_lanes_init(g16);
	agx_g16_works_init(g16);
	agx_g16_operands_init(g16);
	agx_g16_tilers_init(g16);

	return fw;
}

static int agx_g16_power_up(struct agx_fw *fw)
{
	struct agx_g16_boot *boot = to_agx_g16(fw)->boot;
	int err = agx_g16_boot_power_up(boot);

	if (err)
		return err;

	agx_g16_boot_describe(boot, &fw->params);
	agx_g16_vm_describe(&fw->params);

	return 0;
}

static int agx_g16_start(struct agx_fw *fw)
{
	struct agx_g16 *g16 = to_agx_g16(fw);
	int err = agx_g16_boot_start(g16->boot);

	if (!err)
		agx_g16_tilers_fill(g16);

	return err;
}

static void agx_g16_stop(struct agx_fw *fw)
{
	agx_g16_boot_stop(to_agx_g16(fw)->boot);
}

static enum agx_activity agx_g16_service_locked(struct agx_fw *fw)
{
	struct agx_g16 *g16 = to_agx_g16(fw);
	enum agx_activity activity = AGX_IDLE;
	struct agx_g16_lanes *lanes, *next;

	lockdep_assert_held(&fw->lock);

	agx_g16_poll(g16);
	if (READ_ONCE(g16->halt.pending) && !agx_fw_failure(fw)) {
		agx_g16_recover_locked(g16);
		agx_g16_poll(g16);
	}
	agx_g16_answer_requests_locked(g16);

	/* Retiring a queue's last command takes that queue, and no other, off the list. */
	list_for_each_entry_safe(lanes, next, &g16->busy, busy_link) {
		if (g16->halt.recoveries)
			activity = max(activity, agx_g16_judge_suspects_locked(g16, lanes));
		activity = max(activity, agx_g16_retire_locked(g16, lanes));
	}

	if (!agx_g16_lanes_forget_locked(g16) || !agx_g16_control_is_idle_locked(g16) ||
	    READ_ONCE(g16->halt.pending))
		activity = AGX_SETTLING;

	return activity;
}

static void agx_g16_show_stock(struct seq_file *seq, const char *name,
			       const struct agx_stock *stock)
{
	seq_printf(seq, "%s: %u\n", name, stock->total);
	seq_printf(seq, "kept_%s: %u\n", name, stock->kept);
}

static void agx_g16_show_stats_locked(struct agx_fw *fw, struct seq_file *seq)
{
	struct agx_g16 *g16 = to_agx_g16(fw);

	lockdep_assert_held(&fw->lock);

	seq_printf(seq, "recoveries: %llu\n", g16->halt.recoveries);
	seq_printf(seq, "aborted_commands: %zu\n", list_count_nodes(&g16->halt.aborted));
	agx_g16_show_stock(seq, "firmware_queues", &g16->lanes);
	agx_g16_show_stock(seq, "render_slots", &g16->works[AGX_RENDER]);
	agx_g16_show_stock(seq, "compute_slots", &g16->works[AGX_COMPUTE]);
	agx_g16_show_stock(seq, "render_pools", &g16->pools[AGX_RENDER]);
	agx_g16_show_stock(seq, "compute_pools", &g16->pools[AGX_COMPUTE]);
	agx_g16_show_stock(seq, "tvb_slots", &g16->tilers);
}

const struct agx_backend agx_g16_backend = {
	.name = "Apple M4",
	.verified = false,

	.create = agx_g16_create,
	.power_up = agx_g16_power_up,
	.start = agx_g16_start,
	.stop = agx_g16_stop,

	.vm_layout = agx_g16_vm_layout,
	.vm_create = agx_g16_vm_create,
	.vm_destroy = agx_g16_vm_destroy,
	.vm_memory_locked = agx_g16_vm_memory_locked,

	.queue_create = agx_g16_queue_create,
	.queue_destroy = agx_g16_queue_destroy,

	.check = agx_g16_check,
	.reserve = agx_g16_reserve,
	.unreserve_locked = agx_g16_unreserve_locked,
	.acquire_locked = agx_g16_acquire_locked,
	.release_locked = agx_g16_release_locked,
	.publish_locked = agx_g16_publish_locked,
	.service_locked = agx_g16_service_locked,
	.find_hung_locked = agx_g16_find_hung_locked,
	.show_stats_locked = agx_g16_show_stats_locked,
	.snapshot_locked = agx_g16_snapshot_locked,

	.tvb_block_address = agx_g16_tvb_block_address,
	.tvb_prepare = agx_g16_tvb_prepare,
	.tvb_withdraw_locked = agx_g16_tvb_withdraw_locked,
};
