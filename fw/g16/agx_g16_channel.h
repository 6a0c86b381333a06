/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_CHANNEL_H
#define AGX_G16_CHANNEL_H

#include "fw/agx_channel.h"
#include "fw/g16/agx_g16_map.h"

struct agx_g16;

void agx_g16_channels_init(struct agx_g16 *g16);

bool agx_g16_channel_passed_locked(struct agx_g16 *g16, struct agx_channel *channel, u64 ticket);
bool agx_g16_channel_has_room_locked(struct agx_g16 *g16, struct agx_channel *channel);
u64 agx_g16_channel_commit_locked(struct agx_g16 *g16, struct agx_channel *channel);
void agx_g16_ring_doorbell(struct agx_g16 *g16, u64 message);

union agx_abi_control_record *agx_g16_control_next_locked(struct agx_g16 *g16);
u64 agx_g16_control_send_locked(struct agx_g16 *g16);
bool agx_g16_control_passed_locked(struct agx_g16 *g16, u64 ticket);
bool agx_g16_control_is_idle_locked(struct agx_g16 *g16);

#endif /* AGX_G16_CHANNEL_H */
