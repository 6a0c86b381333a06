// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 halt recovery
 *
 * A halted firmware lists the works that it was running and waits. The host marks
 * them as failed and lets it reset the GPU; then both carry on. This handshake is
 * known from one source only, which says that parts of it were recovered from
 * Apple's binaries, and it has never run with this driver's init data or with
 * deep queues. So it is all in this file, it can be switched off, and anything
 * unexpected gives the device up.
 *
 * The firmware may abort works that it did not list, and forces their stamps
 * forward. So each work that was unfinished at a halt is a *suspect*, whose fence
 * waits for every sign of a true completion. If those do not come it was aborted.
 * Nobody knows when the firmware lets go of an aborted work, so its memory is kept
 * for good, with the queue, pool, TVB and context that it names.
 */

#include <linux/bitfield.h>
#include <linux/device.h>
#include <linux/iopoll.h>
#include <linux/moduleparam.h>

#include "fw/agx_geometry.h"
#include "fw/agx_params.h"
#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_boot.h"
#include "fw/g16/agx_g16_events.h"
#include "fw/g16/agx_g16_fault.h"
#include "fw/g16/agx_g16_lanes.h"
#include "fw/g16/agx_g16_queue.h"
#include "fw/g16/agx_g16_render_enc.h"
#include "fw/g16/agx_g16_tiler.h"
#include "fw/g16/agx_g16_vm.h"
#include "fw/g16/agx_g16_work.h"

enum agx_g16_halt_phase {
	AGX_G16_PHASE_RUNNING,		/* written by the host */
	AGX_G16_PHASE_HALTED,		/* by the firmware: the list is ready */
	AGX_G16_PHASE_PROCEED,		/* by the host */
	AGX_G16_PHASE_RESET,		/* by the firmware: the reset is over */
};

struct agx_g16_halt_entry {
	__le32 flags;
	__le32 stamp_value;
} __packed;

AGX_ASSERT_SIZE(struct agx_g16_halt_entry, 8);

#define AGX_G16_HALT_VALID		BIT(0)
#define AGX_G16_HALT_CLEAN_TILER	BIT(3)
#define AGX_G16_HALT_EVENT_SLOT		GENMASK(10, 4)

#define AGX_G16_SGX_FAULT_BANK		0xd800
#define AGX_G16_FAULT_BANKS		2

#define AGX_G16_PHASE_POLL_US		50
#define AGX_G16_PHASE_TIMEOUT_US	(500 * USEC_PER_MSEC)
#define AGX_G16_EVENT_TIMEOUT_US	(50 * USEC_PER_MSEC)

/*
 * How long after its stamp a suspect may still complete. Nothing hangs on a wrong guess for a
 * listed work but memory; for any other, a job that did run would fail.
 */
#define AGX_G16_LISTED_GRACE_MS		20
#define AGX_G16_UNLISTED_GRACE_MS	250

static bool agx_g16_halt_recovery = true;
module_param_named(halt_recovery, agx_g16_halt_recovery, bool, 0644);
MODULE_PARM_DESC(halt_recovery,
		 "M4: try to carry on after a GPU fault (default: 1; 0 if conservative)");

void agx_g16_recovery_init(struct agx_g16 *g16)
{
	g16->halt.phase = agx_g16_boot_cpu(g16->boot, AGX_G16_VA_HALT_PHASE);
	g16->halt.count = agx_g16_boot_cpu(g16->boot, AGX_G16_VA_HALT_COUNT);
	g16->halt.list = agx_g16_boot_cpu(g16->boot, AGX_G16_VA_HALT_LIST);
	g16->halt.event_slot = AGX_NO_EVENT_SLOT;
	INIT_LIST_HEAD(&g16->halt.aborted);
}

static u64 agx_g16_halt_count(struct agx_g16 *g16)
{
	return le64_to_cpu(READ_ONCE(*g16->halt.count));
}

/* The firmware may be waiting for room in a ring. Its requests have died with their works. */
static u32 agx_g16_read_phase(struct agx_g16 *g16)
{
	guard(spinlock_irq)(&g16->irq_lock);

	agx_g16_drop_requests_locked(g16);
	return le32_to_cpu(READ_ONCE(*g16->halt.phase));
}

/* Waits for the phase to leave @from, and returns whether it went to @to. */
static bool agx_g16_await_phase(struct agx_g16 *g16, u32 from, u32 to)
{
	u32 phase;

	read_poll_timeout(agx_g16_read_phase, phase, phase != from || agx_fw_failure(&g16->base),
			  AGX_G16_PHASE_POLL_US, AGX_G16_PHASE_TIMEOUT_US, false, g16);
	/* What the phase announces is read after it. */
	dma_rmb();

	return phase == to && !agx_fw_failure(&g16->base);
}

static void agx_g16_write_phase(struct agx_g16 *g16, enum agx_g16_halt_phase phase)
{
	/* All that the host did in this phase comes first. */
	mb();
	WRITE_ONCE(*g16->halt.phase, cpu_to_le32(phase));
	/* No doorbell follows: the firmware polls. */
	mb();
}

static u64 agx_g16_read_event_count(struct agx_g16 *g16)
{
	agx_g16_read_phase(g16);

	return READ_ONCE(g16->halt.event_count);
}

static struct agx_fault agx_g16_read_fault_banks(struct agx_g16 *g16)
{
	void __iomem *sgx = agx_g16_boot_sgx(g16->boot);
	u64 selected = readq(sgx + AGX_G16_SGX_FAULT_BANK);
	struct agx_fault fault = {};

	for (int bank = 0; bank < AGX_G16_FAULT_BANKS; bank++) {
		struct agx_fault found;

		writeq(bank, sgx + AGX_G16_SGX_FAULT_BANK);
		found = agx_g16_fault_decode(readq(sgx + AGX_G16_SGX_FAULT_STATUS),
					     readq(sgx + AGX_G16_SGX_FAULT_ADDRESS));
		if (!fault.valid)
			fault = found;
	}
	writeq(selected, sgx + AGX_G16_SGX_FAULT_BANK);

	return fault;
}

static void agx_g16_mark_suspects(struct agx_g16 *g16, const struct agx_fault *fault)
{
	struct agx_g16_lanes *lanes;
	struct agx_g16_work *work;

	guard(spinlock_irq)(&g16->irq_lock);

	list_for_each_entry(lanes, &g16->busy, busy_link) {
		for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
			list_for_each_entry(work, &lanes->running[kind], link) {
				if (agx_g16_work_is_finished(work))
					continue;

				work->suspect = true;
				if (fault && fault->valid && fault->context == work->context_slot &&
				    !agx_g16_work_left_engine(work, agx_g16_last_engine(kind)))
					work->command->error = -EIO;
			}
		}
	}
}

/* Returns false if the entry names no work that the host knows of. */
static bool agx_g16_mark_listed(struct agx_g16 *g16, u32 flags, u32 stamp_value)
{
	u32 event_slot = FIELD_GET(AGX_G16_HALT_EVENT_SLOT, flags);
	/* The list may name the work that a lane finished last, though its slot has passed on. */
	bool retired = stamp_value == g16->halt.retired_stamps[event_slot];
	enum agx_engine engine;
	struct agx_g16_lanes *lanes;
	struct agx_g16_work *work;

	lanes = agx_g16_lanes_of_event_slot(g16, event_slot, &engine);
	if (!lanes)
		return retired;
	if (agx_g16_lane_stamp(lanes, engine) == stamp_value)
		return true;

	scoped_guard(spinlock_irq, &g16->irq_lock) {
		work = agx_g16_lane_find_running(g16, lanes, engine, stamp_value);
		if (!work)
			return retired;

		/* A bystander can tell that the fault was not its own. */
		work->command->error = work->command->error ?: -ECANCELED;
		work->suspect = true;
		work->listed = true;
	}

	if (flags & AGX_G16_HALT_CLEAN_TILER && engine != AGX_ENGINE_COMPUTE &&
	    !agx_g16_work_left_engine(work, AGX_ENGINE_VERTEX)) {
		struct agx_geometry geometry = agx_geometry_of(&work->command->render);

		memset(work->scratch->pages.cpu + agx_g16_tail_pointers_offset(&geometry), 0,
		       geometry.tail_pointers_size);
	}

	return true;
}

static bool agx_g16_read_list(struct agx_g16 *g16)
{
	const struct agx_g16_halt_entry *list = g16->halt.list;

	for (int i = 0; i < AGX_G16_HALT_LIST_ENTRIES; i++) {
		u32 flags = le32_to_cpu(READ_ONCE(list[i].flags));

		if (!(flags & AGX_G16_HALT_VALID))
			break;
		if (!agx_g16_mark_listed(g16, flags, le32_to_cpu(READ_ONCE(list[i].stamp_value))))
			return false;
	}

	return true;
}

static bool agx_g16_recovering_too_often(struct agx_g16_halt *halt)
{
	unsigned long *oldest = &halt->times[halt->recoveries % AGX_G16_RECOVERY_BURST];

	if (halt->recoveries >= AGX_G16_RECOVERY_BURST &&
	    time_before(jiffies, *oldest + msecs_to_jiffies(AGX_G16_RECOVERY_WINDOW_MS)))
		return true;

	*oldest = jiffies;
	return false;
}

static void agx_g16_resume(struct agx_g16 *g16, u64 count)
{
	struct agx_g16_halt *halt = &g16->halt;

	/* In one step, or the interrupt would take the phase for a new halt. */
	guard(spinlock_irq)(&g16->irq_lock);

	agx_g16_drop_requests_locked(g16);
	agx_g16_write_phase(g16, AGX_G16_PHASE_RUNNING);
	halt->handled = count;
	halt->event_count = 0;
	halt->event_slot = AGX_NO_EVENT_SLOT;
	halt->recoveries++;
	WRITE_ONCE(halt->pending, false);
}

/* Returns NULL, or why the firmware cannot go on. @fault is NULL if the registers were not read. */
static const char *agx_g16_handshake(struct agx_g16 *g16, const struct agx_fault *fault)
{
	u64 count, event_count;

	if (!agx_g16_await_phase(g16, AGX_G16_PHASE_RUNNING, AGX_G16_PHASE_HALTED)) {
		if (!agx_fw_failure(&g16->base))
			agx_g16_report_halt_locked(g16, fault);
		return "the firmware did not begin the handshake";
	}

	count = agx_g16_halt_count(g16);
	read_poll_timeout(agx_g16_read_event_count, event_count, event_count,
			  AGX_G16_PHASE_POLL_US, AGX_G16_EVENT_TIMEOUT_US, false, g16);
	agx_g16_report_halt_locked(g16, fault);

	if (count <= g16->halt.handled || (event_count && event_count != count))
		return "the count of halts is wrong";
	if (agx_g16_recovering_too_often(&g16->halt))
		return "there have been " __stringify(AGX_G16_RECOVERY_BURST) " in ten seconds";

	agx_g16_mark_suspects(g16, fault);
	if (!agx_g16_read_list(g16))
		return "the firmware listed an unknown work";

	agx_g16_write_phase(g16, AGX_G16_PHASE_PROCEED);
	if (!agx_g16_await_phase(g16, AGX_G16_PHASE_PROCEED, AGX_G16_PHASE_RESET))
		return "the firmware did not finish its reset";
	if (agx_g16_halt_count(g16) != count)
		return "the firmware halted again";

	agx_g16_resume(g16, count);
	return NULL;
}

/* Deals with a pending halt. Holding &agx_fw.lock meanwhile is what stops publishing. */
void agx_g16_recover_locked(struct agx_g16 *g16)
{
	struct agx_fault fault;
	const char *why;
	bool powered;

	lockdep_assert_held(&g16->base.lock);

	if (!READ_ONCE(agx_g16_halt_recovery) || agx_conservative) {
		agx_g16_halt_is_fatal_locked(g16);
		return;
	}

	/* At once: the fault is worth knowing even if the handshake never begins. */
	powered = agx_g16_halt_caught_work_locked(g16);
	if (powered)
		fault = agx_g16_read_fault_banks(g16);

	why = agx_g16_handshake(g16, powered ? &fault : NULL);
	if (why && agx_fw_fail(&g16->base, AGX_FAILURE_HALT))
		dev_err(g16->base.dev, "cannot recover from the halt: %s\n", why);
}

/* A compute work's end time says nothing: it may stay in the firmware's cache. */
static bool agx_g16_work_has_run(struct agx_g16 *g16, const struct agx_g16_work *work)
{
	if (!agx_g16_work_is_finished(work) || !agx_g16_work_is_released_locked(g16, work))
		return false;

	return work->command->kind == AGX_COMPUTE ||
	       agx_g16_render_end_time(work) != work->earlier_end_time;
}

/* The firmware has moved past it, whether by running it or not. */
static bool agx_g16_work_is_behind(struct agx_g16 *g16, const struct agx_g16_work *work)
{
	agx_g16_for_each_engine(engine, work->command->kind) {
		if (!agx_g16_work_left_engine(work, engine) ||
		    !agx_g16_lane_fetched(work->lanes, engine, work->ring_end[engine]) ||
		    !agx_g16_work_left_channel_locked(g16, work, engine))
			return false;
	}

	return true;
}

/* Returns AGX_IDLE once the work's fate is known. */
static enum agx_activity agx_g16_judge(struct agx_g16 *g16, struct agx_g16_work *work)
{
	unsigned int grace_ms = work->listed ? AGX_G16_LISTED_GRACE_MS : AGX_G16_UNLISTED_GRACE_MS;

	if (agx_g16_work_has_run(g16, work))
		return AGX_IDLE;

	if (!agx_g16_work_is_behind(g16, work))
		return work->listed ? AGX_SETTLING : AGX_RUNNING;

	if (!work->deadline)
		work->deadline = (jiffies + msecs_to_jiffies(grace_ms) + 1) ?: 1;
	if (time_before(jiffies, work->deadline))
		return AGX_SETTLING;

	work->aborted = true;
	return AGX_IDLE;
}

static struct agx_g16_work *agx_g16_oldest_suspect(struct agx_g16 *g16, struct agx_g16_lanes *lanes,
						   enum agx_command_kind kind)
{
	struct agx_g16_work *work;

	guard(spinlock_irq)(&g16->irq_lock);
	work = list_first_entry_or_null(&lanes->running[kind], typeof(*work), link);

	return work && work->suspect && !g16->halt.pending ? work : NULL;
}

static void agx_g16_report_suspect(struct agx_g16 *g16, struct agx_g16_work *work)
{
	struct agx_command *command = work->command;

	guard(spinlock_irq)(&g16->irq_lock);

	if (work->aborted)
		command->error = command->error ?: -ECANCELED;
	agx_g16_report_work_locked(g16, work);
	agx_g16_report_finished_locked(g16, work->lanes, command->kind);
}

/* Reports the suspects at the heads of a queue's lanes whose fate is known. */
enum agx_activity agx_g16_judge_suspects_locked(struct agx_g16 *g16, struct agx_g16_lanes *lanes)
{
	enum agx_activity activity = AGX_IDLE;
	struct agx_g16_work *work;

	lockdep_assert_held(&g16->base.lock);

	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
		while ((work = agx_g16_oldest_suspect(g16, lanes, kind))) {
			enum agx_activity waiting = agx_g16_judge(g16, work);

			activity = max(activity, waiting);
			if (waiting != AGX_IDLE)
				break;

			agx_g16_report_suspect(g16, work);
		}
	}

	return activity;
}

/* Takes an aborted work's resources out of use, in place of giving them back. */
void agx_g16_keep_aborted_locked(struct agx_g16 *g16, struct agx_g16_work *work)
{
	enum agx_command_kind kind = work->command->kind;
	struct agx_g16_vm *vm = work->queue->vm;
	bool bounded;

	lockdep_assert_held(&g16->base.lock);

	list_add_tail(&work->link, &g16->halt.aborted);
	work->command->kept = true;

	agx_scratch_keep_locked(work->command->reservation);
	agx_context_get(agx_g16_vm_context(vm, kind));
	bounded = agx_stock_keep_locked(&work->item);
	bounded &= agx_stock_keep_locked(&work->lanes->item);
	bounded &= agx_stock_keep_locked(vm->pools[kind].shared);
	if (kind == AGX_RENDER) {
		bounded &= agx_stock_keep_locked(vm->tiler.shared);
		agx_g16_tiler_keep_locked(agx_g16_vm_tiler(vm), work);
	}

	if (!bounded && agx_fw_fail(&g16->base, AGX_FAILURE_HALT))
		dev_err(g16->base.dev, "aborted jobs hold all that recovery may keep\n");
}
