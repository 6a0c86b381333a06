// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 channels
 *
 * Twelve work channels and the device-control ring. Their cursors are registers.
 */

#include <linux/io.h>

#include "fw/abi/agx_abi_control.h"
#include "fw/agx_link.h"
#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_boot.h"

/* More than this many outstanding slots has not been tried. */
#define AGX_G16_CHANNEL_LIMIT	127

void agx_g16_channels_init(struct agx_g16 *g16)
{
	for (unsigned int number = 0; number < AGX_G16_CHANNELS; number++) {
		g16->channels[number] = (struct agx_channel){
			.number = number,
			.ring = agx_g16_boot_cpu(g16->boot, agx_g16_channel_ring_va(number)),
			.sent = agx_g16_cursor_at_ready(number),
			.acknowledged = agx_g16_cursor_at_ready(number),
		};
	}
}

static void agx_g16_channel_refresh(struct agx_g16 *g16, struct agx_channel *channel)
{
	void __iomem *sgx = agx_g16_boot_sgx(g16->boot);

	if (!agx_fw_failure(&g16->base))
		agx_channel_note_cursors(channel, &g16->base,
					 readl(sgx + agx_g16_sgx_read_cursor(channel->number)),
					 readl(sgx + agx_g16_sgx_done_cursor(channel->number)));
}

/* Whether the firmware has finished with the slot that has this ticket. */
bool agx_g16_channel_passed_locked(struct agx_g16 *g16, struct agx_channel *channel, u64 ticket)
{
	lockdep_assert_held(&g16->base.lock);

	if (channel->acknowledged < ticket)
		agx_g16_channel_refresh(g16, channel);

	return channel->acknowledged >= ticket;
}

bool agx_g16_channel_has_room_locked(struct agx_g16 *g16, struct agx_channel *channel)
{
	lockdep_assert_held(&g16->base.lock);

	return channel->sent < AGX_G16_CHANNEL_LIMIT ||
	       agx_g16_channel_passed_locked(g16, channel,
					     channel->sent + 1 - AGX_G16_CHANNEL_LIMIT);
}

/* Moves the tail past the slot that the caller has filled and ordered. Returns its ticket. */
u64 agx_g16_channel_commit_locked(struct agx_g16 *g16, struct agx_channel *channel)
{
	lockdep_assert_held(&g16->base.lock);

	channel->sent++;
	writel_relaxed(agx_channel_tail(channel),
		       agx_g16_boot_sgx(g16->boot) + agx_g16_sgx_write_cursor(channel->number));

	return channel->sent;
}

void agx_g16_ring_doorbell(struct agx_g16 *g16, u64 message)
{
	/* The tails must have arrived before the firmware is told to read them. */
	mb();

	if (agx_link_send(agx_g16_boot_link(g16->boot), AGX_ENDPOINT_DOORBELL, message))
		agx_fw_fail(&g16->base, AGX_FAILURE_CRASH);
}

/* The record to fill before agx_g16_control_send_locked(), or NULL if the ring is full. */
union agx_abi_control_record *agx_g16_control_next_locked(struct agx_g16 *g16)
{
	struct agx_channel *channel = &g16->channels[AGX_G16_CONTROL_CHANNEL];
	union agx_abi_control_record *records = channel->ring;

	lockdep_assert_held(&g16->base.lock);

	if (agx_fw_failure(&g16->base) || !agx_g16_channel_has_room_locked(g16, channel))
		return NULL;

	return &records[agx_channel_tail(channel)];
}

/* Returns the record's ticket. No interrupt says when it has passed. */
u64 agx_g16_control_send_locked(struct agx_g16 *g16)
{
	u64 ticket;

	/* The record comes before the tail. */
	mb();
	ticket = agx_g16_channel_commit_locked(g16, &g16->channels[AGX_G16_CONTROL_CHANNEL]);
	agx_g16_ring_doorbell(g16, AGX_CONTROL_DOORBELL);

	return ticket;
}

bool agx_g16_control_passed_locked(struct agx_g16 *g16, u64 ticket)
{
	return agx_g16_channel_passed_locked(g16, &g16->channels[AGX_G16_CONTROL_CHANNEL], ticket);
}

bool agx_g16_control_is_idle_locked(struct agx_g16 *g16)
{
	return agx_g16_control_passed_locked(g16, g16->channels[AGX_G16_CONTROL_CHANNEL].sent);
}
