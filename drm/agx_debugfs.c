// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: debugfs
 *
 * Each layer prints its own state. Reading touches no register.
 */

#include <linux/seq_file.h>

#include <drm/drm_debugfs.h>

#include "drm/agx_device.h"
#include "fw/agx_fw.h"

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

static const struct drm_debugfs_info agx_debugfs_files[] = {
	{ .name = "stats", .show = agx_debugfs_stats },
	{ .name = "tvb", .show = agx_debugfs_tvb },
};

void agx_debugfs_init(struct agx_device *agx)
{
	drm_debugfs_add_files(&agx->drm, agx_debugfs_files, ARRAY_SIZE(agx_debugfs_files));
	agx_tvb_debugfs_init(agx->drm.debugfs_root);
}
