/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_WORK_H
#define AGX_G17_WORK_H

#include "fw/g17/agx_g17_lane.h"

/**
 * enum agx_g17_sign - what shows that a work is complete, in the order in which it is looked for
 * @AGX_G17_SIGN_TIMES: the firmware's end time
 * @AGX_G17_SIGN_STATUS: both status records of a render
 * @AGX_G17_SIGN_REPORT: a report that names its feeds; or else that its memory limit is settled
 * @AGX_G17_SIGN_LANE: its feeds have moved past its items
 * @AGX_G17_SIGN_RING: their channels have moved past its slots
 * @AGX_G17_SIGNS: all of them
 */
enum agx_g17_sign {
	AGX_G17_SIGN_TIMES,
	AGX_G17_SIGN_STATUS,
	AGX_G17_SIGN_REPORT,
	AGX_G17_SIGN_LANE,
	AGX_G17_SIGN_RING,
	AGX_G17_SIGNS,
};

void agx_g17_work_enter_locked(struct agx_g17_lane *lane, struct agx_g17_work *work,
			       const struct agx_g17_entry *entries);
struct agx_g17_firmware_times agx_g17_work_times(const struct agx_g17_work *work);
bool agx_g17_work_left_engine(const struct agx_g17_work *work, unsigned int feed);

/* Under &agx_g17.irq_lock. */
enum agx_g17_sign agx_g17_work_missing(struct agx_g17_lane *lane, const struct agx_g17_work *work);
bool agx_g17_lane_finish_works(struct agx_g17_lane *lane);

enum agx_activity agx_g17_retire_locked(struct agx_g17_lane *lane);
unsigned long agx_g17_longest_wait_locked(struct agx_fw *fw);
const struct agx_command *agx_g17_find_hung_locked(struct agx_fw *fw);

#endif /* AGX_G17_WORK_H */
