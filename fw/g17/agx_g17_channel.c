// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro channels
 *
 * All lanes share one work channel for each engine, and the device-control ring.
 * Their cursors are in memory, and the interrupt reads them, since a job is complete
 * only once its slot has been passed.
 */

#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_channel.h"

static struct agx_g17_channel_counters *agx_g17_counters(struct agx_g17 *g17, unsigned int number)
{
	if (number == AGX_G17_CONTROL)
		return &g17->state->primary_control;

	return &g17->state->work[agx_g17_channel_index(AGX_G17_CHANNEL_SET, number)];
}

void agx_g17_channels_init(struct agx_g17 *g17)
{
	struct agx_g17_bundle *bundle = agx_g17_cpu(g17, AGX_G17_VA_BUNDLE);

	for (int engine = 0; engine < AGX_ENGINES; engine++)
		g17->channels[engine] = (struct agx_channel){
			.number = AGX_ENGINES * AGX_G17_CHANNEL_SET + engine,
			.ring = bundle->work_rings[agx_g17_channel_index(AGX_G17_CHANNEL_SET,
									 engine)],
		};

	g17->channels[AGX_G17_CONTROL] = (struct agx_channel){
		.number = AGX_G17_WORK_CHANNELS,
		.ring = bundle->main_config[AGX_G17_PRIMARY].control_ring,
		.sent = AGX_G17_OPENING_RECORDS,
		.acknowledged = AGX_G17_OPENING_RECORDS,
	};
}

/* Whether the firmware has finished with the slot that has this ticket. */
bool agx_g17_channel_passed(struct agx_g17 *g17, unsigned int number, u64 ticket)
{
	const struct agx_g17_channel_counters *counters = agx_g17_counters(g17, number);
	struct agx_channel *channel = &g17->channels[number];

	lockdep_assert_held(&g17->irq_lock);

	if (channel->acknowledged < ticket) {
		agx_cache_refetch(counters, sizeof(*counters));
		agx_channel_note_cursors(channel, &g17->base,
					 le32_to_cpu(READ_ONCE(counters->read)),
					 le32_to_cpu(READ_ONCE(counters->done)));
	}

	return channel->acknowledged >= ticket;
}

bool agx_g17_channel_has_room_locked(struct agx_g17 *g17, unsigned int number)
{
	u64 next = g17->channels[number].sent + 1;

	lockdep_assert_held(&g17->base.lock);

	/* One slot stays empty, to tell a full ring from an empty one. */
	guard(spinlock_irq)(&g17->irq_lock);
	return next < AGX_CHANNEL_SLOTS ||
	       agx_g17_channel_passed(g17, number, next + 1 - AGX_CHANNEL_SLOTS);
}

/* Moves the tail past the slot that the caller has filled and cleaned. Returns its ticket. */
u64 agx_g17_channel_commit_locked(struct agx_g17 *g17, unsigned int number)
{
	struct agx_channel *channel = &g17->channels[number];

	lockdep_assert_held(&g17->base.lock);

	guard(spinlock_irq)(&g17->irq_lock);
	channel->sent++;
	/* This begins with a barrier, which completes the caller's cleaning. */
	agx_cache_write_word(&agx_g17_counters(g17, number)->write, agx_channel_tail(channel));

	return channel->sent;
}

void agx_g17_ring_doorbell(struct agx_g17 *g17, u64 message)
{
	if (agx_link_send(&g17->boot.coprocessors[AGX_G17_PRIMARY].link, AGX_ENDPOINT_DOORBELL,
			  message))
		agx_fw_fail(&g17->base, AGX_FAILURE_CRASH);
}

/* Puts a record at the tail of the control ring, which has room, for the next to send. */
void agx_g17_control_write_locked(struct agx_g17 *g17, const union agx_abi_control_record *record)
{
	struct agx_channel *channel = &g17->channels[AGX_G17_CONTROL];
	union agx_abi_control_record *records = channel->ring;

	lockdep_assert_held(&g17->base.lock);

	agx_cache_write(&records[agx_channel_tail(channel)], record, sizeof(*record));
}

/* Returns the record's ticket. No interrupt says when it has passed. */
u64 agx_g17_control_send_locked(struct agx_g17 *g17)
{
	u64 ticket;

	lockdep_assert_held(&g17->base.lock);

	ticket = agx_g17_channel_commit_locked(g17, AGX_G17_CONTROL);
	agx_g17_ring_doorbell(g17, AGX_CONTROL_DOORBELL);

	return ticket;
}
