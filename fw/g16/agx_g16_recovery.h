/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_RECOVERY_H
#define AGX_G16_RECOVERY_H

#include <linux/list.h>

#include "fw/abi/agx_abi_queue.h"
#include "fw/agx_backend.h"

/* More recoveries than this in AGX_G16_RECOVERY_WINDOW_MS, and the device is given up. */
#define AGX_G16_RECOVERY_BURST		32
#define AGX_G16_RECOVERY_WINDOW_MS	10000

struct agx_g16;
struct agx_g16_halt_entry;
struct agx_g16_lanes;
struct agx_g16_work;

/**
 * struct agx_g16_halt - the firmware's halts
 * @phase: the handshake's word, which is not 0 during a halt
 * @count: how many halts the firmware has counted
 * @list: the works that the latest one caught
 * @pending: a halt has been noticed and not yet dealt with
 * @event_count: 1 more than the count in its event, or 0 before that has come
 * @event_slot: the lane that its event names
 * @handled: the firmware's count of halts at the last recovery
 * @recoveries: how many there have been; under &agx_fw.lock
 * @times: the jiffies of the latest ones; under &agx_fw.lock
 * @retired_stamps: for each event slot, the last work that retired with it; under &agx_fw.lock
 * @aborted: works whose memory is kept for good; under &agx_fw.lock
 *
 * From @pending to @handled, writers hold &agx_g16.irq_lock.
 */
struct agx_g16_halt {
	__le32 *phase;
	const __le64 *count;
	const struct agx_g16_halt_entry *list;
	bool pending;
	u64 event_count;
	u32 event_slot;
	u64 handled;
	u64 recoveries;
	unsigned long times[AGX_G16_RECOVERY_BURST];
	u32 retired_stamps[AGX_EVENT_SLOTS];
	struct list_head aborted;
};

void agx_g16_recovery_init(struct agx_g16 *g16);
void agx_g16_recover_locked(struct agx_g16 *g16);
enum agx_activity agx_g16_judge_suspects_locked(struct agx_g16 *g16, struct agx_g16_lanes *lanes);
void agx_g16_keep_aborted_locked(struct agx_g16 *g16, struct agx_g16_work *work);

#endif /* AGX_G16_RECOVERY_H */
