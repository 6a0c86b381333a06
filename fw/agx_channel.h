/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_CHANNEL_H
#define AGX_CHANNEL_H

#include "fw/abi/agx_abi_queue.h"

struct agx_fw;

/**
 * struct agx_channel - a ring that the host writes
 * @number: which one
 * @ring: its slots
 * @sent: how many slots it has ever been given; a slot's *ticket* is this, just after it
 * @acknowledged: how many of those the firmware was last seen to have finished with
 */
struct agx_channel {
	unsigned int number;
	void *ring;
	u64 sent;
	u64 acknowledged;
};

void agx_channel_note_cursors(struct agx_channel *channel, struct agx_fw *fw, u32 read, u32 done);

static inline unsigned int agx_channel_tail(const struct agx_channel *channel)
{
	return channel->sent % AGX_CHANNEL_SLOTS;
}

#endif /* AGX_CHANNEL_H */
