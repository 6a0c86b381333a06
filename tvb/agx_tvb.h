/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_TVB_H
#define AGX_TVB_H

#include <linux/atomic.h>
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

struct agx_command;
struct agx_fw;
struct agx_fw_tvb;
struct dentry;
struct mem_cgroup;
struct seq_file;

enum agx_tvb_counter {
	AGX_TVB_REQUESTS,
	AGX_TVB_GRANTS,
	AGX_TVB_REFUSALS,
	AGX_TVB_MEMORY_LIMITS,
	AGX_TVB_RECLAIMED_BLOCKS,
	AGX_TVB_PARTIAL_RENDERS,
	AGX_TVB_COUNTERS,
};

/**
 * struct agx_tvb_manager - what all TVBs share
 * @fw: the device
 * @lock: covers @tvbs; taken before &agx_fw.lock, and never held across reclaim
 * @tvbs: all of them
 * @blocks: mapped in all TVBs
 * @budgeted: those of them that count against the budget
 * @counters: sums over all TVBs there have been
 * @shrinker: takes reserves, and the TVBs of idle VMs
 */
struct agx_tvb_manager {
	struct agx_fw *fw;
	struct mutex lock; /* guards the list */
	struct list_head tvbs;
	atomic_t blocks;
	atomic_t budgeted;
	atomic64_t counters[AGX_TVB_COUNTERS];
	struct shrinker *shrinker;
};

/**
 * struct agx_tvb_user - names a TVB in traces and debugfs
 * @vm: the number of the VM that has it, or 0
 * @pid: the process that made that VM
 */
struct agx_tvb_user {
	u32 vm;
	pid_t pid;
};

/**
 * struct agx_tvb - a Tiled Vertex Buffer
 * @manager: the device's
 * @fw_tvb: the back end's part
 * @link: in &agx_tvb_manager.tvbs
 * @lent: it is the device's, not a VM's own
 * @memcg: is charged for its blocks, unless it is lent
 * @refill_work: tops the reserve up after growth
 * @counters: over its life
 * @lock: covers the rest; taken after &agx_fw.lock, and never held across reclaim
 * @user: who has it
 * @soiled: an earlier user may have written to its blocks
 * @blocks: in the order of their indices
 * @mapped: how many there are
 * @given: how many of the first the firmware may know of; the others are the reserve
 * @minimum: what the largest frame needs; these are mapped, and outside the budget
 * @renders: reserved and not yet retired
 * @last_used: jiffies when one last was
 */
struct agx_tvb {
	struct agx_tvb_manager *manager;
	struct agx_fw_tvb *fw_tvb;
	struct list_head link;
	bool lent;
	struct mem_cgroup *memcg;
	struct work_struct refill_work;
	atomic64_t counters[AGX_TVB_COUNTERS];

	struct mutex lock; /* guards what follows */
	struct agx_tvb_user user;
	bool soiled;
	struct list_head blocks;
	u32 mapped;
	u32 given;
	u32 minimum;
	unsigned int renders;
	unsigned long last_used;
};

void agx_tvb_manager_init(struct agx_tvb_manager *manager, struct agx_fw *fw);
u32 agx_tvb_manager_budget(const struct agx_tvb_manager *manager);

void agx_tvb_init(struct agx_tvb *tvb, struct agx_tvb_manager *manager, struct agx_fw_tvb *fw_tvb,
		  const struct agx_tvb_user *owner);
void agx_tvb_fini(struct agx_tvb *tvb);

int agx_tvb_create_lent(struct agx_tvb_manager *manager, struct agx_fw_tvb *fw_tvb);
void agx_tvb_lend(struct agx_tvb *tvb, const struct agx_tvb_user *user);

int agx_tvb_begin_render(struct agx_tvb *tvb, u32 width, u32 height);
void agx_tvb_end_render(struct agx_tvb *tvb);
void agx_tvb_count_overflows(struct agx_tvb *tvb, const struct agx_command *render);
u32 agx_tvb_grow(struct agx_tvb *tvb, u32 blocks);

int agx_tvb_shrinker_init(struct agx_tvb_manager *manager);
void agx_tvb_shrinker_fini(struct agx_tvb_manager *manager);

void agx_tvb_show(struct agx_tvb_manager *manager, struct seq_file *seq);
void agx_tvb_debugfs_init(struct dentry *parent);

#endif /* AGX_TVB_H */
