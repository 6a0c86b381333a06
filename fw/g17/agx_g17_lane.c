// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro lanes
 *
 * What render lanes and compute lanes have in common: a context that shows the VM
 * that the lane serves, and the chores that can be done only while it is idle. Those
 * are swapping its item rings, and having the firmware release its feeds so that they
 * can be built anew.
 */

#include <linux/dev_printk.h>
#include <linux/jiffies.h>

#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_channel.h"
#include "fw/g17/agx_g17_lane.h"
#include "fw/g17/agx_g17_vm.h"

#define AGX_G17_CHORE_TIMEOUT	(10 * HZ)

/* Begins a zeroed lane. The caller adds its memory, completes its view and maps it. */
int agx_g17_lane_init(struct agx_g17_lane *lane, struct agx_g17 *g17,
		      const struct agx_g17_lane_type *type, struct agx_g17_work *works,
		      unsigned int context)
{
	int err;

	lane->g17 = g17;
	lane->type = type;
	lane->works = works;
	agx_g17_memory_init(&lane->memory, g17->base.mmu);

	err = agx_view_init(&lane->view, g17->base.mmu, context);
	if (!err)
		agx_g17_memory_add(&lane->memory, lane->view.own, AGX_G17_GPU_CLIENT_PAGE,
				   AGX_PAGE_SIZE, AGX_PROT_GPU_RW);

	return err;
}

/* Undoes that, and whatever has been added but not mapped. */
void agx_g17_lane_abandon(struct agx_g17_lane *lane)
{
	agx_g17_memory_free(&lane->memory);
	agx_view_fini(&lane->view);
}

/* Not before the opening has cleared the context table. */
void agx_g17_lane_install_locked(struct agx_g17_lane *lane)
{
	lockdep_assert_held(&lane->g17->base.lock);

	if (!lane->installed)
		agx_view_install(&lane->view);
	lane->installed = true;
}

/* Passes an idle lane to @vm, or to none. */
void agx_g17_lane_lend_locked(struct agx_g17_lane *lane, struct agx_g17_vm *vm)
{
	lockdep_assert_held(&lane->g17->base.lock);

	lane->vm = vm;
	agx_view_show(&lane->view, vm ? vm->base.vm->space : NULL);
	if (vm)
		agx_g17_zero(agx_g17_memory_cpu(&lane->memory, AGX_G17_GPU_CLIENT_PAGE),
			     AGX_PAGE_SIZE);
	lane->type->lend(lane);
}

/* Other lanes may go on meanwhile, so the device's watchdog does not bound this. */
static int agx_g17_lane_wait_for(struct agx_g17_lane *lane, const char *what)
{
	struct agx_fw *fw = &lane->g17->base;

	if (time_before(jiffies, lane->moved_at + AGX_G17_CHORE_TIMEOUT))
		return agx_g17_retry_soon_locked(lane->g17);

	if (agx_fw_fail(fw, AGX_FAILURE_PROTOCOL))
		dev_err(fw->dev, "the firmware has not %s queue %u\n", what,
			lane->feeds[0].args.number);

	return -EIO;
}

static bool agx_g17_is_registered(const struct agx_abi_sched_context *control)
{
	struct agx_abi_sched_context fresh;

	agx_sched_context_encode(&fresh);

	return control->unk_26 == fresh.unk_26 && control->unk_04 == AGX_G17_CONTROL_REGISTERED &&
	       max(control->table_index[0], control->table_index[1]) < AGX_G17_CONTROL_INDICES;
}

static int agx_g17_lane_ask_for_release(struct agx_g17_lane *lane)
{
	const struct agx_g17_feed *feed = &lane->feeds[0];
	struct agx_abi_sched_context control;
	union agx_abi_control_record record;
	struct agx_g17 *g17 = lane->g17;

	if (!agx_g17_channel_has_room_locked(g17, AGX_G17_CONTROL))
		return agx_g17_retry_soon_locked(g17);

	agx_cache_refetch(feed->control, sizeof(control));
	control = *feed->control;
	if (!agx_g17_is_registered(&control)) {
		if (agx_fw_fail(&g17->base, AGX_FAILURE_PROTOCOL))
			dev_err(g17->base.dev, "queue %u has the impossible control block %*ph\n",
				feed->args.number, (int)sizeof(control), &control);
		return -EIO;
	}

	agx_destroy_context_encode(&record, &control, feed->args.control);
	agx_g17_control_write_locked(g17, &record);
	lane->release_ticket = agx_g17_control_send_locked(g17);
	lane->moved_at = jiffies;

	return 0;
}

static int agx_g17_lane_rebuild(struct agx_g17_lane *lane)
{
	int err = lane->release_ticket ? 0 : agx_g17_lane_ask_for_release(lane);
	struct agx_g17 *g17 = lane->g17;

	if (err)
		return err;

	scoped_guard(spinlock_irq, &g17->irq_lock)
		if (!agx_g17_channel_passed(g17, AGX_G17_CONTROL, lane->release_ticket))
			return agx_g17_lane_wait_for(lane, "released");

	for (unsigned int i = 0; i < lane->type->feeds; i++)
		agx_g17_feed_rebuild(&lane->feeds[i]);
	lane->ring_jobs = 0;
	lane->release_ticket = 0;
	lane->stale = false;

	return 0;
}

static int agx_g17_lane_do_chores(struct agx_g17_lane *lane)
{
	if (agx_g17_lane_is_busy(lane))
		return -EBUSY;

	for (unsigned int i = 0; !lane->release_ticket && i < lane->type->feeds; i++)
		if (!agx_g17_feed_is_idle(&lane->feeds[i]))
			return agx_g17_lane_wait_for(lane, "caught up with");

	if (lane->stale)
		return agx_g17_lane_rebuild(lane);

	for (unsigned int i = 0; i < lane->type->feeds; i++)
		agx_g17_feed_swap_ring(&lane->feeds[i]);
	lane->ring_jobs = 0;

	return 0;
}

/**
 * agx_g17_lane_prepare_locked() - do what must come before a command, as far as possible
 * @lane: one that has a job number left, and serves @vm or is the opening lane
 * @vm: the command's
 * @command: the command
 *
 * Return: 0, and it must then be published at once. -EBUSY to try again when a work has
 * retired or the service has run, and another error if it can never run.
 */
int agx_g17_lane_prepare_locked(struct agx_g17_lane *lane, struct agx_g17_vm *vm,
				const struct agx_command *command)
{
	const struct agx_g17_lane_type *type = lane->type;
	int err;

	lockdep_assert_held(&lane->g17->base.lock);

	if (lane->published - lane->retired == type->max_works)
		return -EBUSY;

	if (lane->stale || lane->ring_jobs == type->jobs_per_ring) {
		err = agx_g17_lane_do_chores(lane);
		if (err)
			return err;
	}

	for (unsigned int i = 0; i < type->feeds; i++)
		if (!agx_g17_channel_has_room_locked(lane->g17, lane->feeds[i].args.engine))
			return agx_g17_retry_soon_locked(lane->g17);

	return type->prepare(lane, vm, command);
}
