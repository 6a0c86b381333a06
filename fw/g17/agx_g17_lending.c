// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Lending A18 Pro lanes
 *
 * Lanes are made on demand, in the ioctl, and a VM borrows at most one of each kind.
 * A second would gain it nothing, since the host orders commands across lanes.
 *
 * A lane wears out: job numbers have 24 bits, and what happens when they wrap is
 * unknown. It is then set aside, and the ioctl has seen to it that there is another.
 * Only when none of a kind is left and no more can be made are they all rebuilt, to
 * count from 1 again, which has not been tried on hardware.
 */

#include <linux/dev_printk.h>
#include <linux/moduleparam.h>

#include "fw/agx_params.h"
#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_lane.h"
#include "fw/g17/agx_g17_lending.h"
#include "fw/g17/agx_g17_vm.h"

static unsigned int agx_g17_job_limit = AGX_G17_MAX_JOBS;

static int agx_g17_job_limit_set(const char *value, const struct kernel_param *param)
{
	return param_set_uint_minmax(value, param, 1, AGX_G17_MAX_JOBS);
}

static const struct kernel_param_ops agx_g17_job_limit_ops = {
	.set = agx_g17_job_limit_set,
	.get = param_get_uint,
};

module_param_cb(lane_job_limit, &agx_g17_job_limit_ops, &agx_g17_job_limit, 0644);
MODULE_PARM_DESC(lane_job_limit,
		 "A18 Pro: set a lane aside after this many jobs, 1 to 16777214 (default: 16777214)");

static bool agx_g17_rebuild_lanes = true;
module_param_named(rebuild_lanes, agx_g17_rebuild_lanes, bool, 0644);
MODULE_PARM_DESC(rebuild_lanes,
		 "A18 Pro: rebuild the lanes when all are set aside, rather than give the GPU up (default: true; conservative=1: false)");

static struct agx_g17_lane *to_agx_g17_lane(struct agx_stock_item *item)
{
	return container_of(item, struct agx_g17_lane, item);
}

struct agx_g17 *agx_g17_of_stock(struct agx_stock *stock)
{
	return to_agx_g17(container_of(stock->lock, struct agx_fw, lock));
}

void agx_g17_lanes_add(struct agx_stock *stock, struct agx_stock_item *item)
{
	struct agx_g17_lanes *lanes = container_of(stock, struct agx_g17_lanes, stock);

	lanes->made[lanes->count++] = to_agx_g17_lane(item);
}

void agx_g17_lanes_attach(struct agx_stock *stock, struct agx_stock_item *item)
{
	struct agx_g17_lane *lane = to_agx_g17_lane(item);
	struct agx_g17_loan *loan = container_of(item->borrower, struct agx_g17_loan, borrower);

	loan->lane = lane;
	agx_g17_lane_lend_locked(lane, container_of(loan - lane->type->kind, struct agx_g17_vm,
						    loans[0]));
}

void agx_g17_lanes_detach(struct agx_stock *stock, struct agx_stock_item *item)
{
	container_of(item->borrower, struct agx_g17_loan, borrower)->lane = NULL;
	agx_g17_lane_lend_locked(to_agx_g17_lane(item), NULL);
}

void agx_g17_lanes_init(struct agx_g17 *g17, enum agx_command_kind kind,
			const struct agx_stock_ops *ops, unsigned int limit)
{
	agx_stock_init(&g17->lanes[kind].stock, ops, &g17->base.lock, limit);
	INIT_LIST_HEAD(&g17->lanes[kind].line);
}

static u32 agx_g17_numbers_left(const struct agx_g17_lane *lane)
{
	u32 limit = READ_ONCE(agx_g17_job_limit);

	return lane->item.aside ? 0 : limit - min(lane->jobs, limit);
}

/* Counts one more unpublished command. Returns whether the lanes have a number for each. */
static bool agx_g17_lanes_promise(struct agx_g17 *g17, struct agx_g17_lanes *lanes)
{
	u64 left = 0;

	guard(mutex)(&g17->base.lock);

	lanes->unpublished++;
	for (unsigned int i = 0; i < lanes->count && left < lanes->unpublished; i++)
		left += agx_g17_numbers_left(lanes->made[i]);

	return left >= lanes->unpublished;
}

/* Returns 0 once a lane is certain to come free for one more command, or an error. */
int agx_g17_lanes_reserve(struct agx_g17_vm *vm, enum agx_command_kind kind)
{
	struct agx_g17 *g17 = to_agx_g17(vm->base.fw);
	struct agx_g17_lanes *lanes = &g17->lanes[kind];
	int err = agx_stock_reserve(&vm->loans[kind].borrower);

	if (err || agx_g17_lanes_promise(g17, lanes))
		return err;

	err = agx_stock_add_spare(&lanes->stock);
	if (err) {
		guard(mutex)(&g17->base.lock);
		agx_g17_lanes_cancel_locked(vm, kind);
	}

	return err;
}

/* Undoes that for a command that will not be published. */
void agx_g17_lanes_cancel_locked(struct agx_g17_vm *vm, enum agx_command_kind kind)
{
	lockdep_assert_held(&vm->base.fw->lock);

	agx_stock_unreserve_locked(&vm->loans[kind].borrower);
	to_agx_g17(vm->base.fw)->lanes[kind].unpublished--;
}

static int agx_g17_lanes_recall(struct agx_g17 *g17, struct agx_g17_lanes *lanes)
{
	if (!READ_ONCE(agx_g17_rebuild_lanes) || agx_conservative) {
		if (agx_fw_fail(&g17->base, AGX_FAILURE_EXHAUSTED))
			dev_err(g17->base.dev,
				"all %u lanes of one kind have reached lane_job_limit, and rebuilding them is switched off\n",
				lanes->count);
		return -EIO;
	}

	for (unsigned int i = 0; i < lanes->count; i++) {
		struct agx_g17_lane *lane = lanes->made[i];

		if (lane->item.aside) {
			lane->jobs = 0;
			lane->stale = lane->feeds[0].registered;
		}
	}
	agx_stock_recall_locked(&lanes->stock);

	return 0;
}

/**
 * agx_g17_lanes_get_locked() - find a lane with a job number for a reserved command
 * @vm: the command's
 * @kind: likewise
 *
 * Return: the lane, which is the VM's until its item is put; ERR_PTR(-EBUSY) if there will
 * be one when a work has retired; or another error pointer.
 */
struct agx_g17_lane *agx_g17_lanes_get_locked(struct agx_g17_vm *vm, enum agx_command_kind kind)
{
	struct agx_borrower *borrower = &vm->loans[kind].borrower;
	struct agx_g17 *g17 = to_agx_g17(vm->base.fw);
	struct agx_g17_lane *lane;
	int err;

	lockdep_assert_held(&g17->base.lock);

	while (!(err = agx_stock_check_locked(borrower))) {
		lane = to_agx_g17_lane(agx_stock_share_locked(borrower));
		if (agx_g17_numbers_left(lane))
			return lane;

		agx_stock_put_locked(&lane->item);
		if (agx_g17_lane_is_busy(lane))
			return ERR_PTR(-EBUSY);

		agx_stock_set_aside_locked(&lane->item);
		if (!borrower->stock->total && agx_g17_lanes_recall(g17, &g17->lanes[kind]))
			return ERR_PTR(-EIO);
	}

	return ERR_PTR(err);
}
