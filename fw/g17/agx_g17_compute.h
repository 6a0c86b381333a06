/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_COMPUTE_H
#define AGX_G17_COMPUTE_H

#include "fw/g17/agx_g17_compute_enc.h"

#define AGX_G17_COMPUTES_IN_FLIGHT	128

struct agx_g17;
struct agx_g17_lane;
struct agx_g17_memory;

/* What each unfinished job has to itself in its client. */
struct agx_g17_compute_scratch {
	u8 save_area[AGX_G17_SAVE_AREA_SIZE];
	struct agx_g17_status_record status;
};

void agx_g17_computes_init(struct agx_g17 *g17);
const struct agx_g17_memory *agx_g17_compute_lane_pool(struct agx_g17_lane *lane);
u64 agx_g17_compute_lane_bytes(struct agx_g17_lane *lane);

#endif /* AGX_G17_COMPUTE_H */
