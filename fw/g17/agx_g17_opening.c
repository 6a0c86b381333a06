// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The A18 Pro's opening
 *
 * Every run on hardware has sent the init data only once its first job was built, and
 * the init data points at that job. So this part of the start-up lies on the way to a
 * fence. The ioctl obtains its memory, publishing begins it, and the service takes it
 * from phase to phase, never waiting under the device's lock. If it fails, so does the
 * device.
 */

#include <linux/delay.h>
#include <linux/dev_printk.h>
#include <linux/moduleparam.h>

#include "fw/agx_params.h"
#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_channel.h"
#include "fw/g17/agx_g17_compute.h"
#include "fw/g17/agx_g17_image.h"
#include "fw/g17/agx_g17_operands.h"
#include "mmu/agx_tlb.h"

#define AGX_G17_PROBE_POLL_US	1000

static bool agx_g17_start_at_probe;
module_param_named(start_at_probe, agx_g17_start_at_probe, bool, 0444);
MODULE_PARM_DESC(start_at_probe,
		 "A18 Pro: finish the firmware's start-up in probe, rather than with the first job (default: false; conservative=1: false)");

static bool agx_g17_use_primer = true;
module_param_named(primer, agx_g17_use_primer, bool, 0444);
MODULE_PARM_DESC(primer,
		 "A18 Pro: run an empty compute job first, unless the first job renders (default: true)");

static const struct {
	const char *name;
	unsigned int ms;
} agx_g17_phases[] = {
	[AGX_G17_DORMANT] = { "waiting for a job" },
	[AGX_G17_INITIALISING] = { "waiting for the init data to be accepted", 5000 },
	/* With no gap between the two starts, one coprocessor crashes. */
	[AGX_G17_STARTING] = { "starting the control rings", 12 },
	[AGX_G17_SETTLING] = { "checking the control rings", 100 },
	[AGX_G17_PRIMING] = { "waiting for the primer", 10000 },
	[AGX_G17_OPEN] = { "done" },
};

const char *agx_g17_phase_name(enum agx_g17_phase phase)
{
	return agx_g17_phases[phase].name;
}

void agx_g17_opening_init(struct agx_g17 *g17)
{
	mutex_init(&g17->opening.prepare_lock);
}

/* No other compute lane can be made before this has succeeded. */
static int agx_g17_prepare_primer(struct agx_g17 *g17)
{
	struct agx_g17_lanes *lanes = &g17->lanes[AGX_COMPUTE];
	int err = lanes->count ? 0 : agx_stock_add_spare(&lanes->stock);

	return err ?: agx_g17_primer_prepare(&g17->opening.primer,
					     agx_g17_compute_lane_pool(lanes->made[0]));
}

/* Obtains what a command needs if it turns out to be the first. May reclaim. */
int agx_g17_opening_prepare(struct agx_g17 *g17, enum agx_command_kind kind)
{
	struct agx_g17_opening *opening = &g17->opening;
	int err;

	if (test_bit_acquire(kind, &opening->prepared))
		return 0;

	ACQUIRE(mutex_kill, lock)(&opening->prepare_lock);
	err = ACQUIRE_ERR(mutex_kill, &lock);
	if (!err && !g17->renders.opening_lane)
		err = agx_g17_renders_prepare(g17);
	if (!err && kind == AGX_COMPUTE && agx_g17_use_primer && !opening->primer.space &&
	    agx_g17_is_dormant(opening))
		err = agx_g17_prepare_primer(g17);
	if (err)
		return err;

	/* Pairs with the test above: whoever sees the bit sees the memory. */
	smp_mb__before_atomic();
	set_bit(kind, &opening->prepared);

	return 0;
}

static void agx_g17_enter_phase(struct agx_g17_opening *opening, enum agx_g17_phase phase)
{
	WRITE_ONCE(opening->phase, phase);
	opening->deadline = ktime_add_ms(ktime_get(), agx_g17_phases[phase].ms);
}

static void agx_g17_opening_fail(struct agx_g17 *g17, int err)
{
	if (agx_fw_fail(&g17->base, AGX_FAILURE_START))
		dev_err(g17->base.dev, "the firmware failed to start while %s: %pe; reboot to try again\n",
			agx_g17_phase_name(g17->opening.phase), ERR_PTR(err));
}

static struct agx_link *agx_g17_link(struct agx_g17 *g17, enum agx_g17_instance instance)
{
	return &g17->boot.coprocessors[instance].link;
}

static int agx_g17_send_init_data(struct agx_g17 *g17, enum agx_g17_instance instance)
{
	struct agx_link *link = agx_g17_link(g17, instance);

	return agx_link_open(link) ?:
	       agx_link_send(link, AGX_ENDPOINT_FIRMWARE, agx_g17_init_message(instance));
}

/* For a prepared command that is to be published. A render has been staged by now. */
void agx_g17_opening_begin_locked(struct agx_g17 *g17)
{
	struct agx_g17_lane *lane = &g17->renders.opening_lane->lane;
	struct agx_g17_opening *opening = &g17->opening;
	struct agx_mmu *mmu = g17->base.mmu;
	int err;

	lockdep_assert_held(&g17->base.lock);

	agx_mmu_clear_contexts(mmu, 0);
	agx_mmu_install(mmu, 0, mmu->device);
	agx_g17_lane_install_locked(lane);

	if (!agx_g17_lane_is_busy(lane)) {
		agx_g17_render_stage_stand_in_locked(g17);
		opening->primed = agx_g17_use_primer;
	}
	if (opening->primed)
		agx_g17_primer_stage_locked(&opening->primer, g17);
	agx_tlb_flush_all();

	/* As on hardware, the secondary gets its own without waiting for the primary's answer. */
	agx_g17_enter_phase(opening, AGX_G17_INITIALISING);
	err = agx_g17_send_init_data(g17, AGX_G17_PRIMARY) ?:
	      agx_g17_send_init_data(g17, AGX_G17_SECONDARY);
	if (err)
		agx_g17_opening_fail(g17, err);

	agx_g17_attention(g17);
}

static int agx_g17_start_control(struct agx_g17 *g17, enum agx_g17_instance instance)
{
	return agx_link_send(agx_g17_link(g17, instance), AGX_ENDPOINT_DOORBELL,
			     AGX_G17_MSG_CONTROL_START);
}

static int agx_g17_start_secondary(struct agx_g17 *g17)
{
	struct agx_g17_status_b *status = &g17->state->status_b;
	int err = agx_g17_start_control(g17, AGX_G17_SECONDARY);

	if (err)
		return err;

	agx_cache_refetch(status, sizeof(*status));
	agx_g17_complete_status_b(status, g17->boot.counts, g17->boot.core_mask);
	agx_cache_publish(status, sizeof(*status));
	agx_g17_ring_doorbell(g17, AGX_CONTROL_DOORBELL);

	return 0;
}

static bool agx_g17_control_is_untouched(const struct agx_g17_channel_counters *counters)
{
	return agx_cache_read_word(&counters->read) == AGX_G17_OPENING_RECORDS &&
	       agx_cache_read_word(&counters->done) == AGX_G17_OPENING_RECORDS &&
	       agx_cache_read_word(&counters->write) == AGX_G17_OPENING_RECORDS;
}

static int agx_g17_end_settling(struct agx_g17 *g17)
{
	if (!agx_g17_control_is_untouched(&g17->state->primary_control) ||
	    !agx_g17_control_is_untouched(&g17->state->secondary_control))
		return -EPROTO;

	agx_g17_operands_list(&g17->renders.pool, AGX_G17_RENDER_BANK);
	if (g17->opening.primed)
		agx_g17_primer_announce_locked(g17);

	return 0;
}

/* Does what ends the phase, and returns 0; or returns -EAGAIN if it is not over, or an error. */
static int agx_g17_end_phase(struct agx_g17 *g17)
{
	const struct agx_g17_coprocessor *coprocessors = g17->boot.coprocessors;
	struct agx_g17_opening *opening = &g17->opening;
	bool due = ktime_after(ktime_get(), opening->deadline);

	switch (opening->phase) {
	case AGX_G17_INITIALISING:
		if (READ_ONCE(coprocessors[AGX_G17_PRIMARY].acknowledged) &&
		    READ_ONCE(coprocessors[AGX_G17_SECONDARY].acknowledged))
			return agx_g17_start_control(g17, AGX_G17_PRIMARY);
		return due ? -ETIMEDOUT : -EAGAIN;
	case AGX_G17_STARTING:
		return due ? agx_g17_start_secondary(g17) : -EAGAIN;
	case AGX_G17_SETTLING:
		return due ? agx_g17_end_settling(g17) : -EAGAIN;
	default:
		if (!opening->primed || agx_g17_primer_is_complete(&opening->primer, g17))
			return 0;
		return due ? -ETIMEDOUT : -EAGAIN;
	}
}

/* Takes it as far as it can go. Returns true if it is under way, and must be looked at again. */
bool agx_g17_opening_advance_locked(struct agx_g17 *g17)
{
	struct agx_g17_opening *opening = &g17->opening;

	lockdep_assert_held(&g17->base.lock);

	if (agx_g17_is_dormant(opening) || agx_g17_is_open(opening))
		return false;

	while (!agx_g17_is_open(opening)) {
		int err = agx_fw_failure(&g17->base) ? -EIO : agx_g17_end_phase(g17);

		if (err == -EAGAIN)
			return true;
		if (err) {
			agx_g17_opening_fail(g17, err);
			return false;
		}
		agx_g17_enter_phase(opening, opening->phase + 1);
	}

	agx_g17_tilers_announce(g17);
	agx_g17_render_announce_first_locked(g17);

	return false;
}

/* If the user has asked for it, opens as for a compute job. Logs its own failure. */
int agx_g17_open_at_probe(struct agx_g17 *g17)
{
	int err;

	if (!agx_g17_start_at_probe || agx_conservative)
		return 0;

	err = agx_g17_opening_prepare(g17, AGX_COMPUTE);
	if (err)
		return dev_err_probe(g17->base.dev, err, "cannot prepare the start-up\n");

	scoped_guard(mutex, &g17->base.lock)
		agx_g17_opening_begin_locked(g17);

	while (!agx_g17_is_open(&g17->opening) && !agx_fw_failure(&g17->base))
		fsleep(AGX_G17_PROBE_POLL_US);

	return agx_fw_failure(&g17->base) ? -EIO : 0;
}
