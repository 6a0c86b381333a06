// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "mem.h"
#include "ring.h"

#define STATE_READ		0x00
#define STATE_WRITE		0x20
#define DRAIN_LIMIT_NS		(3 * NS_PER_S)

struct event {
	STAILQ_ENTRY(event) link;
	u8 record[RING_RECORD_SIZE];
};

static struct span index_span(const struct ring *ring, unsigned int offset)
{
	return FW_SPAN(ring->state + offset, 4, FW_SHARED, ring->name);
}

static u32 pending(const struct ring *ring, u32 read)
{
	return (ring->write + ring->slots - read) % ring->slots;
}

static void check_indices(struct model *m, struct ring *ring)
{
	u32 read = mem_load(m, index_span(ring, STATE_READ));
	u32 write = mem_load(m, index_span(ring, STATE_WRITE));

	if (write != ring->write && !ring->wild)
		fatal(m, "firmware-cursor",
		      "the host changed the %s's write index from %#x to %#x", ring->name,
		      ring->write, write);
	else if (read >= ring->slots || pending(ring, read) > pending(ring, ring->read))
		fatal(m, "ring-index",
		      "the host moved the %s's read index from %#x to %#x; the write index is %#x",
		      ring->name, ring->read, read, ring->write);
	else
		ring->read = read;
}

/* A slow host is not at fault: only one that has taken an interrupt and had time to drain. */
static void check_drained(struct rtkit *rtkit, struct ring *ring)
{
	if (!ring->full_since || rtkit->received == ring->full_received) {
		ring->full_since = rtkit->m->now;
	} else if (rtkit->m->now - ring->full_since > DRAIN_LIMIT_NS) {
		violation(rtkit->m, "ring-undrained",
			  "the %s at %#lx stays full although the host has been told to look",
			  ring->name, ring->data);
		ring->full_since = rtkit->m->now;
	}
}

bool ring_has_room(struct rtkit *rtkit, struct ring *ring)
{
	check_indices(rtkit->m, ring);
	if (pending(ring, ring->read) == ring->slots - 1) {
		check_drained(rtkit, ring);
		return false;
	}
	ring->full_since = 0;
	ring->full_received = rtkit->received;
	return true;
}

bool ring_put(struct rtkit *rtkit, struct ring *ring, const u8 record[RING_RECORD_SIZE])
{
	if (!ring_has_room(rtkit, ring))
		return false;
	mem_write(rtkit->m, FW_SPAN(ring->data + RING_RECORD_SIZE * ring->write, RING_RECORD_SIZE,
				    FW_SHARED, ring->name), record);
	ring->write = (ring->write + 1) % ring->slots;
	*ring->wraps += !ring->write;
	mem_store(rtkit->m, index_span(ring, STATE_WRITE), ring->write);
	return true;
}

static void send_interrupt(struct timer *timer)
{
	struct events *events = container_of(timer, struct events, irq_timer);

	if (events->rtkit->m->dead || !events->rtkit->host_on)
		return;
	events->interrupts++;
	rtkit_notify(events->rtkit, RTKIT_EP_FIRMWARE, RING_MESSAGE_LOOK);
}

void events_interrupt(struct events *events)
{
	if (events->drop_irq)
		events->drop_irq--;
	else if (!events->irq_delay_ns)
		send_interrupt(&events->irq_timer);
	else if (!events->irq_timer.armed)
		timer_start(events->rtkit->m, &events->irq_timer, events->irq_delay_ns);
}

static void flush_backlog(struct events *events)
{
	struct model *m = events->rtkit->m;
	struct event *event;
	bool posted = false;

	while ((event = STAILQ_FIRST(&events->backlog)) &&
	       ring_put(events->rtkit, &events->ring, event->record)) {
		trace_hex(m, "event", event->record, RING_RECORD_SIZE, "\"event\":%u",
			  event->record[0]);
		STAILQ_REMOVE_HEAD(&events->backlog, link);
		free(event);
		posted = true;
	}
	if (posted)
		events_interrupt(events);
	if (event)
		timer_start(m, &events->backlog_timer, RING_POLL_NS);
}

static void backlog_expired(struct timer *timer)
{
	struct events *events = container_of(timer, struct events, backlog_timer);

	flush_backlog(events);
	events->polled(events);
}

void events_post(struct events *events, const u8 record[RING_RECORD_SIZE])
{
	struct event *event = model_alloc(sizeof(*event));

	memcpy(event->record, record, sizeof(event->record));
	STAILQ_INSERT_TAIL(&events->backlog, event, link);
	flush_backlog(events);
}

void events_wild_cursor(struct events *events, struct ring *ring)
{
	ring->wild = true;
	mem_store(events->rtkit->m, index_span(ring, STATE_WRITE), WILD_CURSOR);
	events_interrupt(events);
}

void events_init(struct model *m, struct events *events)
{
	static const struct option options[] = {
		{ "drop_irq", offsetof(struct events, drop_irq), .max = UINT64_MAX },
		{ "irq_delay_ns", offsetof(struct events, irq_delay_ns), .max = NS_PER_S },
		{}
	};
	static const struct counter counters[] = {
		{ "interrupts", offsetof(struct events, interrupts) },
		{}
	};

	STAILQ_INIT(&events->backlog);
	events->backlog_timer.expired = backlog_expired;
	events->irq_timer.expired = send_interrupt;
	model_add_options(m, options, events);
	model_add_counters(m, counters, events);
}

void events_free(struct events *events)
{
	struct event *event;

	while ((event = STAILQ_FIRST(&events->backlog))) {
		STAILQ_REMOVE_HEAD(&events->backlog, link);
		free(event);
	}
}
