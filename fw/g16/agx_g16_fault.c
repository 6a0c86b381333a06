// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 faults and hangs
 *
 * The firmware halts on an MMU fault, and on a lock-up that it notices. A shader
 * that never ends is not reported at all. The GPU is sure to be powered only if a
 * halt has caught it at work, so only then are its fault registers read.
 *
 * No report names a job. This file finds the likeliest one, for the user's sake.
 */

#include <linux/bitfield.h>
#include <linux/device.h>
#include <linux/io-64-nonatomic-lo-hi.h>

#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_boot.h"
#include "fw/g16/agx_g16_fault.h"
#include "fw/g16/agx_g16_lanes.h"
#include "fw/g16/agx_g16_work.h"

/* Only the context has been confirmed on an M4; the rest is as on the M2 Pro. */
#define AGX_G16_FAULT_VALID	BIT_ULL(0)
#define AGX_G16_FAULT_REASON	GENMASK_ULL(3, 1)
#define AGX_G16_FAULT_READ	BIT_ULL(4)
#define AGX_G16_FAULT_LEVEL	GENMASK_ULL(8, 7)
#define AGX_G16_FAULT_UNIT	GENMASK_ULL(16, 9)
#define AGX_G16_FAULT_CONTEXT	GENMASK_ULL(22, 17)

#define AGX_G16_FAULT_ADDRESS_SHIFT	6

struct agx_fault agx_g16_fault_decode(u64 status, u64 address)
{
	static const char * const reasons[] = {
		"unmapped", "access flag clear", "page is write-only", "page is read-only",
		"no access",
	};
	u32 reason = FIELD_GET(AGX_G16_FAULT_REASON, status);

	if (!(status & AGX_G16_FAULT_VALID))
		return (struct agx_fault){ .status = status };

	return (struct agx_fault){
		.status = status,
		.valid = true,
		.address = address << AGX_G16_FAULT_ADDRESS_SHIFT,
		.write = !(status & AGX_G16_FAULT_READ),
		.reason = reason < ARRAY_SIZE(reasons) ? reasons[reason] : "unknown reason",
		.unit = FIELD_GET(AGX_G16_FAULT_UNIT, status),
		.level = FIELD_GET(AGX_G16_FAULT_LEVEL, status),
		.context = FIELD_GET(AGX_G16_FAULT_CONTEXT, status),
	};
}

/* The lane's oldest work that its engine has not finished. */
static const struct agx_g16_work *agx_g16_lane_head(struct agx_g16_lanes *lanes,
						    enum agx_engine engine)
{
	const struct agx_g16_work *work;

	list_for_each_entry(work, &lanes->running[agx_g16_engine_kind(engine)], link)
		if (!agx_g16_work_left_engine(work, engine))
			return work;

	return NULL;
}

/*
 * For a halted firmware, which may have had the GPU off. A work that it has taken up and not
 * finished shows otherwise. One that was merely published may have come after the halt.
 */
bool agx_g16_halt_caught_work_locked(struct agx_g16 *g16)
{
	struct agx_g16_lanes *lanes;

	lockdep_assert_held(&g16->base.lock);
	guard(spinlock_irq)(&g16->irq_lock);

	list_for_each_entry(lanes, &g16->busy, busy_link) {
		for (int engine = 0; engine < AGX_ENGINES; engine++) {
			const struct agx_g16_work *work = agx_g16_lane_head(lanes, engine);

			if (work && (agx_g16_lane_fetched(lanes, engine, work->ring_end[engine]) ||
				     agx_g16_work_left_channel_locked(g16, work, engine)))
				return true;
		}
	}

	return false;
}

/*
 * How well a lane's head fits the evidence, strongest first. A compute work is never
 * preempted and holds up every other engine, so it is the usual cause of a hang.
 */
static unsigned int agx_g16_suspicion(const struct agx_g16_work *work, enum agx_engine engine,
				      const struct agx_fault *fault, u32 event_slot)
{
	bool faulted = fault && fault->valid && fault->context == work->context_slot;
	bool named = agx_g16_lane_event_slot(work->lanes, engine) == event_slot;
	bool started = agx_g16_lane_fetched(work->lanes, engine, work->ring_end[engine]);
	bool compute = engine == AGX_ENGINE_COMPUTE;

	return faulted << 4 | named << 3 | started << 2 | compute << 1 | 1;
}

/* The command stays valid while &agx_fw.lock is held, since retiring needs that. */
static const struct agx_command *agx_g16_find_culprit(struct agx_g16 *g16,
						      const struct agx_fault *fault, u32 event_slot)
{
	const struct agx_g16_work *culprit = NULL;
	struct agx_g16_lanes *lanes;
	unsigned int best = 0;

	lockdep_assert_held(&g16->base.lock);
	guard(spinlock_irq)(&g16->irq_lock);

	list_for_each_entry(lanes, &g16->busy, busy_link) {
		for (int engine = 0; engine < AGX_ENGINES; engine++) {
			const struct agx_g16_work *work = agx_g16_lane_head(lanes, engine);
			unsigned int suspicion = work ? agx_g16_suspicion(work, engine, fault,
									  event_slot) : 0;

			/* Among equals, the one that has been with the firmware longest. */
			if (suspicion > best ||
			    (work && suspicion == best && work->sequence < culprit->sequence)) {
				best = suspicion;
				culprit = work;
			}
		}
	}

	return culprit ? culprit->command : NULL;
}

const struct agx_command *agx_g16_find_hung_locked(struct agx_fw *fw)
{
	return agx_g16_find_culprit(to_agx_g16(fw), NULL, AGX_NO_EVENT_SLOT);
}

/* @fault is NULL if the registers were not read. */
void agx_g16_report_halt_locked(struct agx_g16 *g16, const struct agx_fault *fault)
{
	const struct agx_command *culprit = agx_g16_find_culprit(g16, fault,
								 READ_ONCE(g16->halt.event_slot));

	g16->base.events->halted(g16->base.listener, fault, culprit);
}

/* What a halt comes to with recovery switched off. */
void agx_g16_halt_is_fatal_locked(struct agx_g16 *g16)
{
	void __iomem *sgx = agx_g16_boot_sgx(g16->boot);
	bool powered = agx_g16_halt_caught_work_locked(g16);
	struct agx_fault fault;

	if (powered)
		fault = agx_g16_fault_decode(lo_hi_readq(sgx + AGX_G16_SGX_FAULT_STATUS),
					     lo_hi_readq(sgx + AGX_G16_SGX_FAULT_ADDRESS));

	agx_g16_report_halt_locked(g16, powered ? &fault : NULL);
	if (agx_fw_fail(&g16->base, AGX_FAILURE_HALT))
		dev_err(g16->base.dev, "halt recovery is switched off\n");
}
