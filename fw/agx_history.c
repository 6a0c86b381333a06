// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Rings, for diagnosis
 *
 * A ring is its own history: records stay in it after they have been consumed. The
 * firmware may still be running, and what it has written is never used as an index
 * unchecked.
 */

#include <linux/minmax.h>
#include <linux/string.h>
#include <linux/unaligned.h>

#include "fw/abi/agx_abi_control.h"
#include "fw/abi/agx_abi_event.h"
#include "fw/agx_channel.h"
#include "fw/agx_history.h"
#include "fw/agx_snapshot.h"
#include "mmu/agx_cache.h"

#define AGX_RECENT_RECORDS	16

void agx_describe_channel(struct agx_snapshot *snapshot, const char *name,
			  const struct agx_channel *channel)
{
	agx_snapshot_begin(snapshot, AGX_DUMP_RING);
	agx_snapshot_text(snapshot, "name", "%s", name);
	agx_snapshot_text(snapshot, "writer", "host");
	agx_snapshot_number(snapshot, "entries", AGX_CHANNEL_SLOTS);
	agx_snapshot_number(snapshot, "write", agx_channel_tail(channel));
	agx_snapshot_number(snapshot, "read_last_seen", channel->acknowledged % AGX_CHANNEL_SLOTS);
	agx_snapshot_end(snapshot);
}

void agx_describe_received_ring(struct agx_snapshot *snapshot,
				const struct agx_received_ring *ring)
{
	agx_snapshot_begin(snapshot, AGX_DUMP_RING);
	agx_snapshot_text(snapshot, "name", "%s", ring->name);
	agx_snapshot_text(snapshot, "writer", "firmware");
	agx_snapshot_number(snapshot, "entries", ring->entries);
	agx_snapshot_number(snapshot, "write", agx_cache_read_word(&ring->state->write));
	agx_snapshot_number(snapshot, "read", agx_cache_read_word(&ring->state->read));
	agx_snapshot_end(snapshot);
}

static const char *agx_event_name(u32 type)
{
	switch (type) {
	case AGX_EVENT_FAULT:
		return "fault";
	case AGX_EVENT_COMPLETION:
		return "completion";
	case AGX_EVENT_HALT:
		return "halt";
	case AGX_EVENT_TVB_GROW:
		return "tvb_grow";
	case AGX_EVENT_TVB_LIMIT:
		return "tvb_limit";
	case AGX_EVENT_POOL_ADDED:
		return "pool_added";
	default:
		return "unknown";
	}
}

void agx_describe_received_records(struct agx_snapshot *snapshot,
				   const struct agx_received_ring *ring)
{
	u32 end = agx_cache_read_word(&ring->state->write);
	u8 record[AGX_RECEIVE_RECORD_SIZE];

	/* A wild index says nothing of where the latest are. */
	if (end >= ring->entries)
		end = agx_cache_read_word(&ring->state->read) % ring->entries;

	for (u32 age = ring->records ? AGX_RECENT_RECORDS : 0; age; age--) {
		u32 index = (end + ring->entries - age) % ring->entries;
		const void *place = ring->records + index * sizeof(record);

		agx_cache_refetch(place, sizeof(record));
		memcpy(record, place, sizeof(record));
		if (mem_is_zero(record, sizeof(record)))
			continue;

		agx_snapshot_begin(snapshot, AGX_DUMP_RECORD);
		agx_snapshot_text(snapshot, "ring", "%s", ring->name);
		agx_snapshot_number(snapshot, "index", index);
		if (ring->typed)
			agx_snapshot_text(snapshot, "type", "%s",
					  agx_event_name(get_unaligned_le32(record)));
		agx_snapshot_bytes(snapshot, "bytes", record, sizeof(record));
		agx_snapshot_end(snapshot);
	}
}

void agx_describe_control_records(struct agx_snapshot *snapshot, const struct agx_channel *channel)
{
	const union agx_abi_control_record *records = channel->ring;

	for (u64 age = min(channel->sent, AGX_RECENT_RECORDS); age; age--) {
		u32 index = (channel->sent - age) % AGX_CHANNEL_SLOTS;

		agx_snapshot_begin(snapshot, AGX_DUMP_RECORD);
		agx_snapshot_text(snapshot, "ring", "control");
		agx_snapshot_number(snapshot, "index", index);
		agx_snapshot_bytes(snapshot, "bytes", &records[index], sizeof(*records));
		agx_snapshot_end(snapshot);
	}
}
