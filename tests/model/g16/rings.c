// SPDX-License-Identifier: GPL-2.0-only
/* The rings that the firmware writes. Events wait for room; other records are dropped. */
#include "g16.h"

#define STATE_SIZE		0x30
#define LOG_SLOTS		256
#define LOG_TEXT		(G16_S + 0x6c440)
#define LOG_TEXT_SIZE		0xd8
#define TRACE_RECORD		5
#define TRACE_GROUP		0x2d

void g16_interrupt(struct g16 *g)
{
	events_interrupt(&g->rings.events);
}

u64 g16_post_event(struct g16 *g, const u8 record[G16_RECORD_SIZE])
{
	events_post(&g->rings.events, record);
	return g->rings.events_posted++;
}

u64 g16_events_read(struct g16 *g)
{
	const struct ring *ring = &g->rings.events.ring;
	u32 read = mem_load(g->m, FW_SPAN(ring->state, 4, FW_SHARED, ring->name));

	return *ring->wraps * ring->slots + ring->write - (ring->write - read) % ring->slots;
}

void g16_post_trace(struct g16 *g, const u8 record[G16_RECORD_SIZE])
{
	ring_put(&g->rtkit, &g->rings.trace, record);
}

void g16_post_statistics(struct g16 *g, u32 type)
{
	const u8 record[G16_RECORD_SIZE] = { type };

	ring_put(&g->rtkit, &g->rings.statistics, record);
}

static void post_log(struct g16 *g, unsigned int index)
{
	struct ring *ring = &g->rings.log[index];
	u64 text_va = LOG_TEXT + LOG_TEXT_SIZE * (LOG_SLOTS * index + ring->write);
	u8 record[G16_RECORD_SIZE] = {}, text[LOG_TEXT_SIZE] = {};

	put_le(record + 0x08, 8, ring->write);
	put_le(text + 0x04, 4, g->rings.chatter);
	put_le(text + 0x08, 8, g->m->now);
	strcpy((char *)text + 0x10, "the model is busy");
	mem_write(g->m, FW_SPAN(text_va, sizeof(text), FW_SHARED, "log text"), text);
	ring_put(&g->rtkit, ring, record);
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

static void backlog_polled(struct events *events)
{
	g16_schedule(container_of(events, struct g16, rings.events));
}

void g16_rings_reset(struct g16 *g)
{
	struct g16_counters *count = &g->count;
	struct g16_rings *rings = &g->rings;

	*rings = (struct g16_rings){
		.events.rtkit = &g->rtkit,
		.events.ring = { "event ring", G16_S + 0x3f1c0, G16_S + 0x3f440, 256,
				 &count->wraps_event },
		.events.polled = backlog_polled,
		.trace = { "trace ring", G16_S + 0x3f3c0, G16_S + 0xe5c40, 512,
			   &count->wraps_trace },
		.statistics = { "statistics ring", G16_S + 0x3f400, G16_S + 0xeec40, 256,
				&count->wraps_stats },
	};
	events_init(g->m, &rings->events);
	for (int i = 0; i < G16_LOG_RINGS; i++)
		rings->log[i] = (struct ring){
			"log ring", G16_S + 0x3f200 + STATE_SIZE * i,
			G16_S + 0x43c40 + LOG_SLOTS * G16_RECORD_SIZE * i, LOG_SLOTS,
			&count->wraps_log
		};
}
