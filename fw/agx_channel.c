// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Channels
 *
 * The firmware follows each of the host's rings with two cursors. They wrap at
 * 256, and a long job can outlast many turns of its channel. So the host counts
 * slots in 64 bits, and a back end reads the cursors only when what it last saw
 * of them does not settle a question.
 */

#include <linux/dev_printk.h>
#include <linux/minmax.h>

#include "fw/agx_channel.h"
#include "fw/agx_fw.h"

/* Gives the firmware up if the cursors are out of range, or have gone back. Any context. */
void agx_channel_note_cursors(struct agx_channel *channel, struct agx_fw *fw, u32 read, u32 done)
{
	u32 tail = agx_channel_tail(channel);
	u32 behind = max((tail - read) % AGX_CHANNEL_SLOTS, (tail - done) % AGX_CHANNEL_SLOTS);

	if (max(read, done) < AGX_CHANNEL_SLOTS && behind <= channel->sent - channel->acknowledged)
		channel->acknowledged = channel->sent - behind;
	else if (agx_fw_fail(fw, AGX_FAILURE_PROTOCOL))
		dev_err(fw->dev, "channel %u has impossible cursors: read %u, done %u, tail %u\n",
			channel->number, read, done, tail);
}
