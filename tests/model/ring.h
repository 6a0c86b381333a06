/* SPDX-License-Identifier: GPL-2.0-only */
/* The rings that the firmware writes, and the message that makes the host look at them. */
#ifndef MODEL_RING_H
#define MODEL_RING_H

#include "rtkit.h"

#define RING_RECORD_SIZE	0x48
#define RING_MESSAGE_LOOK	0x0042000000000000
#define RING_POLL_NS		(200 * NS_PER_US)
#define WILD_CURSOR		0x7fff0000

/**
 * struct ring - a ring that the firmware writes
 * @name: for messages
 * @state: its state block
 * @data: its records
 * @slots: how many there are
 * @wraps: the counter of its wraps
 * @read: the host's index, when last seen
 * @write: the firmware's index
 * @full_since: when it was found full, or 0
 * @full_received: how many interrupts the host had taken by then
 * @wild: the write index in memory has been put out of range
 */
struct ring {
	const char *name;
	u64 state;
	u64 data;
	u32 slots;
	u64 *wraps;
	u32 read;
	u32 write;
	u64 full_since;
	u64 full_received;
	bool wild;
};

/* @rtkit is the coprocessor that writes the ring. A record that finds no room is dropped. */
bool ring_has_room(struct rtkit *rtkit, struct ring *ring);
bool ring_put(struct rtkit *rtkit, struct ring *ring, const u8 record[RING_RECORD_SIZE]);

STAILQ_HEAD(event_list, event);

/**
 * struct events - the ring whose records wait for room, and its interrupt
 * @rtkit: the coprocessor
 * @ring: the ring
 * @polled: called whenever waiting records have been tried again
 * @drop_irq: the option of that name
 * @irq_delay_ns: likewise
 * @interrupts: the counter of that name
 * @backlog: records that have found no room
 * @backlog_timer: tries them again
 * @irq_timer: delays the interrupt
 */
struct events {
	struct rtkit *rtkit;
	struct ring ring;
	void (*polled)(struct events *events);
	u64 drop_irq;
	u64 irq_delay_ns;
	u64 interrupts;
	struct event_list backlog;
	struct timer backlog_timer;
	struct timer irq_timer;
};

/* Takes @events with its first three members set, and adds its options and counter. */
void events_init(struct model *m, struct events *events);
void events_free(struct events *events);
void events_interrupt(struct events *events);

/* Posts a record as soon as the ring has room, and interrupts the host. */
void events_post(struct events *events, const u8 record[RING_RECORD_SIZE]);

/* Puts the write index of @ring out of range until its next record, and interrupts the host. */
void events_wild_cursor(struct events *events, struct ring *ring);

static inline bool events_waiting(const struct events *events)
{
	return !STAILQ_EMPTY(&events->backlog);
}

#endif /* MODEL_RING_H */
