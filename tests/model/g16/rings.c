// SPDX-License-Identifier: GPL-2.0-only
/* The rings that the firmware writes. Events wait for room; other records are dropped. */
#include <stdlib.h>

#include "g16.h"

#define STATE_READ		0x00
#define STATE_WRITE		0x20
#define STATE_SIZE		0x30
#define LOG_SLOTS		256
#define LOG_TEXT		(G16_S + 0x6c440)
#define LOG_TEXT_SIZE		0xd8
#define TRACE_RECORD		5
#define TRACE_GROUP		0x2d
#define MESSAGE_LOOK		0x0042000000000000

#define BACKLOG_POLL_NS		(200 * NS_PER_US)
#define DRAIN_LIMIT_NS		(3 * NS_PER_S)

struct g16_event {
	STAILQ_ENTRY(g16_event) link;
	u8 record[G16_RECORD_SIZE];
};

static struct span index_span(const struct g16_ring *ring, unsigned int offset)
{
	return FW_SPAN(ring->state + offset, 4, FW_SHARED, ring->name);
}

static u32 pending(const struct g16_ring *ring, u32 read)
{
	return (ring->write + ring->slots - read) % ring->slots;
}

static void check_indices(struct g16 *g, struct g16_ring *ring)
{
	u32 read = mem_load(g->m, index_span(ring, STATE_READ));
	u32 write = mem_load(g->m, index_span(ring, STATE_WRITE));

	if (write != ring->write && !ring->wild)
		fatal(g->m, "firmware-cursor",
		      "the host changed the %s's write index from %#x to %#x", ring->name,
		      ring->write, write);
	else if (read >= ring->slots || pending(ring, read) > pending(ring, ring->read))
		fatal(g->m, "ring-index",
		      "the host moved the %s's read index from %#x to %#x; the write index is %#x",
		      ring->name, ring->read, read, ring->write);
	else
		ring->read = read;
}

/* A slow host is not at fault: only one that has taken an interrupt and had time to drain. */
static void check_drained(struct g16 *g, struct g16_ring *ring)
{
	if (!ring->full_since || g->rtkit.received == ring->full_received) {
		ring->full_since = g->m->now;
	} else if (g->m->now - ring->full_since > DRAIN_LIMIT_NS) {
		violation(g->m, "ring-undrained",
			  "the %s at %#lx stays full although the host has been told to look",
			  ring->name, ring->data);
		ring->full_since = g->m->now;
	}
}

static bool has_room(struct g16 *g, struct g16_ring *ring)
{
	check_indices(g, ring);
	if (pending(ring, ring->read) == ring->slots - 1) {
		check_drained(g, ring);
		return false;
	}
	ring->full_since = 0;
	ring->full_received = g->rtkit.received;
	return true;
}

static bool put(struct g16 *g, struct g16_ring *ring, const u8 record[G16_RECORD_SIZE])
{
	if (!has_room(g, ring))
		return false;
	mem_write(g->m, FW_SPAN(ring->data + G16_RECORD_SIZE * ring->write, G16_RECORD_SIZE,
				FW_SHARED, ring->name), record);
	ring->write = (ring->write + 1) % ring->slots;
	*ring->wraps += !ring->write;
	mem_store(g->m, index_span(ring, STATE_WRITE), ring->write);
	return true;
}

static void send_interrupt(struct timer *timer)
{
	struct g16 *g = container_of(timer, struct g16, rings.irq_timer);

	if (g->m->dead || !g->rtkit.host_on)
		return;
	g->count.interrupts++;
	rtkit_notify(&g->rtkit, RTKIT_EP_FIRMWARE, MESSAGE_LOOK);
}

void g16_interrupt(struct g16 *g)
{
	struct timer *timer = &g->rings.irq_timer;

	if (g->opt.drop_irq)
		g->opt.drop_irq--;
	else if (!g->opt.irq_delay_ns)
		send_interrupt(timer);
	else if (!timer->armed)
		timer_start(g->m, timer, g->opt.irq_delay_ns);
}

static void flush_backlog(struct g16 *g)
{
	struct g16_rings *rings = &g->rings;
	struct g16_event *event;
	bool posted = false;

	while ((event = STAILQ_FIRST(&rings->backlog)) && put(g, &rings->event, event->record)) {
		trace_hex(g->m, "event", event->record, G16_RECORD_SIZE, "\"event\":%u",
			  event->record[0]);
		STAILQ_REMOVE_HEAD(&rings->backlog, link);
		free(event);
		posted = true;
	}
	if (posted)
		g16_interrupt(g);
	if (event)
		timer_start(g->m, &rings->backlog_timer, BACKLOG_POLL_NS);
}

static void backlog_expired(struct timer *timer)
{
	struct g16 *g = container_of(timer, struct g16, rings.backlog_timer);

	flush_backlog(g);
	g16_schedule(g);
}

void g16_post_event(struct g16 *g, const u8 record[G16_RECORD_SIZE])
{
	struct g16_event *event = model_alloc(sizeof(*event));

	memcpy(event->record, record, sizeof(event->record));
	STAILQ_INSERT_TAIL(&g->rings.backlog, event, link);
	flush_backlog(g);
}

void g16_post_trace(struct g16 *g, const u8 record[G16_RECORD_SIZE])
{
	put(g, &g->rings.trace, record);
}

void g16_post_statistics(struct g16 *g, u32 type)
{
	const u8 record[G16_RECORD_SIZE] = { type };

	put(g, &g->rings.statistics, record);
}

static void post_log(struct g16 *g, unsigned int index)
{
	struct g16_ring *ring = &g->rings.log[index];
	u64 text_va = LOG_TEXT + LOG_TEXT_SIZE * (LOG_SLOTS * index + ring->write);
	u8 record[G16_RECORD_SIZE] = {}, text[LOG_TEXT_SIZE] = {};

	put_le(record + 0x08, 8, ring->write);
	put_le(text + 0x04, 4, g->rings.chatter);
	put_le(text + 0x08, 8, g->m->now);
	strcpy((char *)text + 0x10, "the model is busy");
	mem_write(g->m, FW_SPAN(text_va, sizeof(text), FW_SHARED, "log text"), text);
	put(g, ring, record);
}

void g16_chatter(struct g16 *g)
{
	/* No meaning is known for trace group 1 or statistics type 0. */
	u8 record[G16_RECORD_SIZE] = { TRACE_RECORD, [TRACE_GROUP] = 1 };

	put_le(record + 0x04, 8, g->m->now);
	g16_post_trace(g, record);
	g16_post_statistics(g, 0);
	post_log(g, g->rings.chatter++ % G16_LOG_RINGS);
}

void g16_wild_cursor(struct g16 *g, struct g16_ring *ring)
{
	ring->wild = true;
	mem_store(g->m, index_span(ring, STATE_WRITE), G16_WILD_CURSOR);
	g16_interrupt(g);
}

void g16_rings_reset(struct g16 *g)
{
	struct g16_counters *count = &g->count;
	struct g16_rings *rings = &g->rings;

	*rings = (struct g16_rings){
		.event = { "event ring", G16_S + 0x3f1c0, G16_S + 0x3f440, 256,
			   &count->wraps_event },
		.trace = { "trace ring", G16_S + 0x3f3c0, G16_S + 0xe5c40, 512,
			   &count->wraps_trace },
		.statistics = { "statistics ring", G16_S + 0x3f400, G16_S + 0xeec40, 256,
				&count->wraps_stats },
		.backlog_timer.expired = backlog_expired,
		.irq_timer.expired = send_interrupt,
	};
	STAILQ_INIT(&rings->backlog);
	for (int i = 0; i < G16_LOG_RINGS; i++)
		rings->log[i] = (struct g16_ring){
			"log ring", G16_S + 0x3f200 + STATE_SIZE * i,
			G16_S + 0x43c40 + LOG_SLOTS * G16_RECORD_SIZE * i, LOG_SLOTS,
			&count->wraps_log
		};
}

void g16_rings_free(struct g16 *g)
{
	struct g16_event *event;

	while ((event = STAILQ_FIRST(&g->rings.backlog))) {
		STAILQ_REMOVE_HEAD(&g->rings.backlog, link);
		free(event);
	}
}
