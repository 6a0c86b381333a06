/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_CHANNEL_H
#define AGX_G17_CHANNEL_H

#include <linux/types.h>

struct agx_g17;
union agx_abi_control_record;

void agx_g17_channels_init(struct agx_g17 *g17);

/* Under &agx_g17.irq_lock. */
bool agx_g17_channel_passed(struct agx_g17 *g17, unsigned int number, u64 ticket);

bool agx_g17_channel_has_room_locked(struct agx_g17 *g17, unsigned int number);
u64 agx_g17_channel_commit_locked(struct agx_g17 *g17, unsigned int number);
void agx_g17_ring_doorbell(struct agx_g17 *g17, u64 message);

void agx_g17_control_write_locked(struct agx_g17 *g17, const union agx_abi_control_record *record);
u64 agx_g17_control_send_locked(struct agx_g17 *g17);

#endif /* AGX_G17_CHANNEL_H */
