/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_PUBLISH_H
#define AGX_G16_PUBLISH_H

#include "fw/agx_backend.h"

struct agx_g16;
struct agx_g16_lanes;

int agx_g16_publish_locked(struct agx_fw_queue *base, struct agx_command *commands,
			   unsigned int count);
enum agx_activity agx_g16_retire_locked(struct agx_g16 *g16, struct agx_g16_lanes *lanes);

#endif /* AGX_G16_PUBLISH_H */
