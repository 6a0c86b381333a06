// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: debugfs
 *
 * Each layer prints its own state. Reading touches no register.
 */

#include <linux/seq_file.h>

#include <drm/drm_debugfs.h>

#include "drm/agx_describe.h"
#include "drm/agx_device.h"
#include "fw/agx_fw.h"
#include "sched/agx_sched_vm.h"

static struct agx_device *agx_debugfs_device(struct seq_file *seq)
{
	struct drm_debugfs_entry *entry = seq->private;

	return to_agx_device(entry->dev);
}

static int agx_debugfs_stats(struct seq_file *seq, void *unused)
{
	struct agx_device *agx = agx_debugfs_device(seq);

	seq_printf(seq, "state: %s\n", agx_failure_name(agx_fw_failure(agx->fw)));
	seq_printf(seq, "kernel_pages: %ld\n", atomic_long_read(&agx->mmu.kernel_pages));
	agx_scheduler_show(&agx->scheduler, seq);

	return 0;
}

static int agx_debugfs_tvb(struct seq_file *seq, void *unused)
{
	agx_tvb_show(&agx_debugfs_device(seq)->scheduler.tvbs, seq);

	return 0;
}

static int agx_debugfs_sections(struct seq_file *seq, unsigned long types)
{
	struct agx_device *agx = agx_debugfs_device(seq);
	struct agx_snapshot snapshot;

	agx_snapshot_to_text(&snapshot, seq, types);

	guard(mutex)(&agx->fw->lock);
	agx_describe_device_locked(&snapshot, agx);

	return 0;
}

static int agx_debugfs_firmware(struct seq_file *seq, void *unused)
{
	return agx_debugfs_sections(seq, BIT(AGX_DUMP_DEVICE) | BIT(AGX_DUMP_FIRMWARE));
}

static int agx_debugfs_rings(struct seq_file *seq, void *unused)
{
	return agx_debugfs_sections(seq, BIT(AGX_DUMP_RING) | BIT(AGX_DUMP_RECORD));
}

static int agx_debugfs_queues(struct seq_file *seq, void *unused)
{
	return agx_debugfs_sections(seq, BIT(AGX_DUMP_QUEUE) | BIT(AGX_DUMP_JOB) |
					 BIT(AGX_DUMP_WORK) | BIT(AGX_DUMP_BARRIER));
}

static int agx_debugfs_vms(struct seq_file *seq, void *unused)
{
	struct agx_scheduler *scheduler = &agx_debugfs_device(seq)->scheduler;
	struct agx_snapshot snapshot;
	struct agx_sched_vm *vm;
	u32 id = 0;

	agx_snapshot_to_text(&snapshot, seq, ULONG_MAX);
	while (!seq_has_overflowed(seq) && (vm = agx_sched_vm_get_next(scheduler, id))) {
		id = agx_sched_vm_id(vm);
		agx_describe_vm(&snapshot, vm, 0, UINT_MAX);
		agx_sched_vm_put(vm);
	}

	return 0;
}

static int agx_debugfs_validator(struct seq_file *seq, void *unused)
{
	agx_validator_show(&agx_debugfs_device(seq)->validator, seq);

	return 0;
}

static const struct drm_debugfs_info agx_debugfs_files[] = {
	{ .name = "firmware", .show = agx_debugfs_firmware },
	{ .name = "queues", .show = agx_debugfs_queues },
	{ .name = "rings", .show = agx_debugfs_rings },
	{ .name = "stats", .show = agx_debugfs_stats },
	{ .name = "tvb", .show = agx_debugfs_tvb },
	{ .name = "validator", .show = agx_debugfs_validator },
	{ .name = "vms", .show = agx_debugfs_vms },
};

void agx_debugfs_init(struct agx_device *agx)
{
	drm_debugfs_add_files(&agx->drm, agx_debugfs_files, ARRAY_SIZE(agx_debugfs_files));
	agx_tvb_debugfs_init(agx->drm.debugfs_root);
}
