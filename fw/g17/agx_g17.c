// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The A18 Pro back end
 *
 * Commands run on *lanes*. A lane has a context of its own, and one *feed*, or
 * firmware queue, for each of its engines; a render lane also has a TVB, and a
 * compute lane an operand pool. None of this is ever taken apart. A lane serves one
 * VM at a time, and passes to another only while it is idle.
 *
 * The firmware is given nothing to wait for but a lane's own order. A command is
 * published once those that it depends on have retired, and is then a *work*.
 *
 * No way is known to recover from a fault. The GPU is not taken to see the CPU's
 * caches, so all that the host writes is cleaned, and all that it reads refetched.
 */

#include <linux/platform_device.h>
#include <linux/seq_file.h>

#include "fw/agx_backend.h"
#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_channel.h"
#include "fw/g17/agx_g17_compute.h"
#include "fw/g17/agx_g17_events.h"
#include "fw/g17/agx_g17_queue.h"
#include "fw/g17/agx_g17_snapshot.h"
#include "fw/g17/agx_g17_vm.h"
#include "fw/g17/agx_g17_work.h"

static struct agx_fw *agx_g17_create(struct platform_device *pdev, struct agx_mmu *mmu)
{
	struct agx_g17 *g17 = devm_kzalloc(&pdev->dev, sizeof(*g17), GFP_KERNEL);
	struct agx_fw *fw;
	int err;

	if (!g17)
		return ERR_PTR(-ENOMEM);

	fw = &g17->base;
	agx_fw_init(fw, &agx_g17_backend, &pdev->dev, mmu);
	spin_lock_init(&g17->irq_lock);
	INIT_LIST_HEAD(&g17->busy);

	err = agx_g17_boot_prepare(&g17->boot, mmu, &agx_g17_a18_pro, &agx_g17_link_events);
	if (err)
		return ERR_PTR(err);

	g17->state = agx_g17_cpu(g17, AGX_G17_VA_STATE_AREA);
	fw->queue_depth = AGX_G17_RENDERS_IN_FLIGHT + AGX_G17_COMPUTES_IN_FLIGHT;
	agx_timestamp_window_init(&fw->timestamps, mmu, AGX_G17_VA_TIMESTAMPS);
	agx_g17_channels_init(g17);
	agx_g17_opening_init(g17);
	agx_g17_renders_init(g17);
	agx_g17_computes_init(g17);

	return fw;
}

static int agx_g17_power_up(struct agx_fw *fw)
{
	struct agx_g17_boot *boot = &to_agx_g17(fw)->boot;
	int err = agx_g17_boot_power_up(boot);

	if (err)
		return err;

	agx_g17_boot_describe(boot, &fw->params);
	fw->params.vm_kernel_min_size = AGX_G17_KERNEL_RANGE_SIZE;

	return 0;
}

static int agx_g17_start(struct agx_fw *fw)
{
	struct agx_g17 *g17 = to_agx_g17(fw);

	return agx_g17_boot_start(&g17->boot) ?: agx_g17_open_at_probe(g17);
}

static void agx_g17_stop(struct agx_fw *fw)
{
	agx_g17_boot_stop(&to_agx_g17(fw)->boot);
}

static enum agx_activity agx_g17_service_locked(struct agx_fw *fw)
{
	struct agx_g17 *g17 = to_agx_g17(fw);
	enum agx_activity activity = AGX_IDLE;
	struct agx_g17_lane *lane, *next;

	lockdep_assert_held(&fw->lock);

	if (agx_g17_poll(g17))
		agx_g17_answer_requests_locked(g17);
	if (agx_g17_opening_advance_locked(g17))
		activity = AGX_STARTING;

	/* Retiring a lane's last work takes that lane, and no other, off the list. */
	list_for_each_entry_safe(lane, next, &g17->busy, busy_link)
		activity = max(activity, agx_g17_retire_locked(lane));

	/* Zeroing is progress, but must not cover for a job that hangs. */
	if (g17->renders.sliced && list_empty(&g17->busy))
		activity = AGX_STARTING;
	g17->renders.sliced = false;

	g17->polling = g17->retry;
	g17->retry = false;

	return g17->polling ? max(activity, AGX_SETTLING) : activity;
}

static void agx_g17_show_stats_locked(struct agx_fw *fw, struct seq_file *seq)
{
	static const char * const names[] = { [AGX_RENDER] = "render", [AGX_COMPUTE] = "compute" };

	lockdep_assert_held(&fw->lock);

	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
		struct agx_g17_lanes *lanes = &to_agx_g17(fw)->lanes[kind];

		seq_printf(seq, "%s_lanes: %u\n", names[kind], lanes->count);
		seq_printf(seq, "%s_lanes_set_aside: %zu\n", names[kind],
			   list_count_nodes(&lanes->stock.aside));
		seq_printf(seq, "queues_waiting_to_%s: %zu\n", names[kind],
			   list_count_nodes(&lanes->line));
	}
}

const struct agx_backend agx_g17_backend = {
	.name = "Apple A18 Pro",
	.verified = false,
	.mmu_traits = { .coarse_tlb = true, .uncached_gpu = true },

	.create = agx_g17_create,
	.power_up = agx_g17_power_up,
	.start = agx_g17_start,
	.stop = agx_g17_stop,

	.vm_layout = agx_g17_vm_layout,
	.vm_create = agx_g17_vm_create,
	.vm_destroy = agx_g17_vm_destroy,
	.vm_memory_locked = agx_g17_vm_memory_locked,
	.check_bind = agx_g17_check_bind,

	.queue_create = agx_g17_queue_create,
	.queue_destroy = agx_g17_queue_destroy,

	.check = agx_g17_check,
	.reserve = agx_g17_reserve,
	.unreserve_locked = agx_g17_unreserve_locked,
	.publish_locked = agx_g17_publish_locked,
	.service_locked = agx_g17_service_locked,
	.longest_wait_locked = agx_g17_longest_wait_locked,
	.find_hung_locked = agx_g17_find_hung_locked,
	.show_stats_locked = agx_g17_show_stats_locked,
	.snapshot_locked = agx_g17_snapshot_locked,

	.tvb_block_address = agx_g17_tvb_block_address,
};
