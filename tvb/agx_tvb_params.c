// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: TVB settings
 *
 * The limits, which may change at any time, and fault injection for the blocks
 * that a render can do without.
 */

#include <linux/fault-inject.h>
#include <linux/moduleparam.h>

#include "tvb/agx_tvb.h"
#include "tvb/agx_tvb_params.h"

#define AGX_TVB_LOWEST_CEILING	11
#define AGX_TVB_HIGHEST_CEILING	2193

unsigned int agx_tvb_max_blocks = AGX_TVB_HIGHEST_CEILING;

static int agx_tvb_max_blocks_set(const char *value, const struct kernel_param *param)
{
	return param_set_uint_minmax(value, param, AGX_TVB_LOWEST_CEILING, AGX_TVB_HIGHEST_CEILING);
}

static const struct kernel_param_ops agx_tvb_max_blocks_ops = {
	.set = agx_tvb_max_blocks_set,
	.get = param_get_uint,
};

module_param_cb(tvb_max_blocks, &agx_tvb_max_blocks_ops, &agx_tvb_max_blocks, 0644);
MODULE_PARM_DESC(tvb_max_blocks,
		 "Most 128 KiB blocks in one VM's Tiled Vertex Buffer, 11 to 2193 (default: 2193)");

unsigned int agx_tvb_budget_mb;
module_param_named(tvb_budget_mb, agx_tvb_budget_mb, uint, 0644);
MODULE_PARM_DESC(tvb_budget_mb,
		 "MiB that all Tiled Vertex Buffers may hold above their minimums (default: 0, an eighth of RAM)");

#ifdef CONFIG_FAULT_INJECTION
static DECLARE_FAULT_ATTR(agx_tvb_fault);
#else
static struct fault_attr agx_tvb_fault;
#endif

bool agx_tvb_should_fail(void)
{
	return should_fail(&agx_tvb_fault, 1);
}

void agx_tvb_debugfs_init(struct dentry *parent)
{
	fault_create_debugfs_attr("fail_tvb_growth", parent, &agx_tvb_fault);
}
