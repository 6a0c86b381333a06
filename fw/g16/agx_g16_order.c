// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 barriers and batches
 *
 * Pure bookkeeping: which of a command's dependencies need a firmware barrier,
 * and how many commands to publish at once.
 *
 * Barriers use up a lane's room and some stall the GPU, so one is left out where
 * its producer has retired, where the lane has one that covers it, and between
 * compute commands, which run in order. But a work's user timestamps are stored
 * after its stamp, and shaders read them; only a barrier of the slower kind
 * waits for those.
 */

#include <linux/minmax.h>

#include "fw/g16/agx_g16_order.h"
#include "fw/g16/agx_g16_work_args.h"

static bool agx_g16_order_depend(struct agx_g16_order *order, const struct agx_command *command,
				 enum agx_command_kind kind, struct agx_g16_dependency *dependency)
{
	struct agx_g16_track *consumer = &order->tracks[command->kind];
	const struct agx_g16_track *producer = &order->tracks[kind];
	bool timestamps;
	u64 number;

	if (!command->after[kind] || command->after[kind] > producer->published - producer->retired)
		return false;

	/* If a later command has timestamps, one up to this number may have too. */
	number = producer->published + 1 - command->after[kind];
	timestamps = min(producer->timestamped, number) >
		     max(producer->retired, consumer->waited_for_timestamps[kind]);

	if (kind == AGX_COMPUTE && command->kind == AGX_COMPUTE && !timestamps)
		return false;

	timestamps |= agx_command_has_timestamps(command);
	if (number <= (timestamps ? consumer->waited_for_timestamps : consumer->waited)[kind])
		return false;

	consumer->waited[kind] = max(consumer->waited[kind], number);
	if (timestamps)
		consumer->waited_for_timestamps[kind] = number;

	*dependency = (struct agx_g16_dependency){ kind, number, timestamps };
	return true;
}

/* Counts @command as published. Returns how many barriers go before it. */
unsigned int agx_g16_order_add(struct agx_g16_order *order, const struct agx_command *command,
			       struct agx_g16_dependency dependencies[AGX_COMMAND_KINDS])
{
	struct agx_g16_track *track = &order->tracks[command->kind];
	unsigned int count = 0;

	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
		count += agx_g16_order_depend(order, command, kind, &dependencies[count]);

	track->published++;
	track->items += count + 1;
	if (agx_command_has_timestamps(command))
		track->timestamped = track->published;

	return count;
}

static bool agx_g16_track_has_room(const struct agx_g16_track *track, unsigned int works,
				   unsigned int items)
{
	return track->published - track->retired + works <= AGX_G16_LANE_MAX_WORKS &&
	       track->items + items <= AGX_G16_LANE_MAX_ITEMS;
}

/* How many of the first commands the lanes can take, now or once they are @empty. */
static unsigned int agx_g16_order_fit(struct agx_g16_order order, bool empty,
				      const struct agx_command *commands, unsigned int count,
				      bool init_tvb)
{
	struct agx_g16_dependency dependencies[AGX_COMMAND_KINDS];
	unsigned int fit;

	if (empty)
		order = (struct agx_g16_order){};
	order.tracks[AGX_RENDER].items += init_tvb;

	for (fit = 0; fit < count; fit++) {
		agx_g16_order_add(&order, &commands[fit], dependencies);
		if (!agx_g16_track_has_room(&order.tracks[commands[fit].kind], 0, 0))
			break;
	}

	return fit;
}

/**
 * agx_g16_order_batch() - how many of a job's remaining commands to publish now
 * @order: the queue's state
 * @commands: those that remain
 * @count: how many
 * @init_tvb: the next render will carry a TVB's init item
 *
 * Taking each bit of room as it comes free would cost a doorbell per command.
 * So a job waits until it can go whole or, if even empty lanes could not take
 * that, until the rest can follow in one more batch.
 *
 * Return: the number, which is not 0 if the lanes are empty.
 */
unsigned int agx_g16_order_batch(const struct agx_g16_order *order,
				 const struct agx_command *commands, unsigned int count,
				 bool init_tvb)
{
	unsigned int now, most;

	if (agx_g16_track_has_room(&order->tracks[AGX_RENDER], count, count * AGX_G16_MAX_ITEMS) &&
	    agx_g16_track_has_room(&order->tracks[AGX_COMPUTE], count, count * AGX_G16_MAX_ITEMS))
		return count;

	now = agx_g16_order_fit(*order, false, commands, count, init_tvb);
	most = agx_g16_order_fit(*order, true, commands, count, init_tvb);
	if (now >= most)
		return now;

	if (most < count &&
	    now + agx_g16_order_fit(*order, true, commands + now, count - now, false) == count)
		return now;

	return 0;
}
