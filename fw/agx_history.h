/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_HISTORY_H
#define AGX_HISTORY_H

#include <linux/types.h>

struct agx_abi_ring_state;
struct agx_channel;
struct agx_snapshot;

/**
 * struct agx_received_ring - a ring that the firmware writes
 * @name: in a snapshot
 * @state: its indices
 * @entries: how many records it has
 * @records: those, of %AGX_RECEIVE_RECORD_SIZE bytes, or NULL if they are of no interest
 * @typed: they start with an &enum agx_abi_event_type
 */
struct agx_received_ring {
	const char *name;
	const struct agx_abi_ring_state *state;
	u32 entries;
	const void *records;
	bool typed;
};

void agx_describe_channel(struct agx_snapshot *snapshot, const char *name,
			  const struct agx_channel *channel);
void agx_describe_received_ring(struct agx_snapshot *snapshot,
				const struct agx_received_ring *ring);
void agx_describe_received_records(struct agx_snapshot *snapshot,
				   const struct agx_received_ring *ring);
void agx_describe_control_records(struct agx_snapshot *snapshot, const struct agx_channel *channel);

#endif /* AGX_HISTORY_H */
