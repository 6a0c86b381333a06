// SPDX-License-Identifier: GPL-2.0-only
/* What both instances write for the host. No job starts or advances while a ring is full. */
#include "g17.h"

#define BURST			3
#define CHATTER_RECORDS		16
#define PROGRESS_MASK		0x04

void g17_report_begin(u8 report[RING_RECORD_SIZE], u32 type)
{
	memset(report, RUBBISH, RING_RECORD_SIZE);
	put_le(report, 4, type);
}

static void progress_report(u8 report[RING_RECORD_SIZE], u64 low, u64 high)
{
	g17_report_begin(report, REPORT_PROGRESS);
	put_le(report + PROGRESS_MASK, 8, low);
	put_le(report + PROGRESS_MASK + 8, 8, high);
}

/* Only the type of this message is known, so the rest varies. */
static void send_burst(struct g17_instance *instance, unsigned int messages)
{
	for (u64 i = 1; i <= messages && instance->rtkit.host_on; i++)
		rtkit_notify(&instance->rtkit, RTKIT_EP_FIRMWARE, RING_MESSAGE_LOOK | i);
}

static bool find_full_ring(struct g17 *g)
{
	bool full = !ring_has_room(&g->instances[SECONDARY].rtkit, &g->reports.secondary);

	for (int i = 0; i < INSTANCES; i++)
		for (int ring = 0; ring < G17_IGNORED_RINGS; ring++)
			full |= !ring_has_room(&g->instances[i].rtkit,
					       &g->instances[i].ignored[ring]);
	return full;
}

static void full_expired(struct timer *timer)
{
	struct g17 *g = container_of(timer, struct g17, reports.full_timer);

	if (find_full_ring(g))
		timer_start(g->m, timer, RING_POLL_NS);
	else
		g17_schedule(g);
}

bool g17_rings_full(const struct g17 *g)
{
	return g->reports.full_timer.armed || events_waiting(&g->reports.events);
}

void g17_chatter(struct g17 *g, unsigned int records)
{
	u8 record[RING_RECORD_SIZE];

	memset(record, RUBBISH, sizeof(record));
	for (int i = 0; i < INSTANCES; i++)
		for (int ring = 0; ring < G17_IGNORED_RINGS; ring++)
			for (unsigned int n = 0; n < records; n++)
				ring_put(&g->instances[i].rtkit, &g->instances[i].ignored[ring],
					 record);
	if (g->ready) {
		progress_report(record, 0, 0);
		ring_put(&g->instances[SECONDARY].rtkit, &g->reports.secondary, record);
	}
	if (find_full_ring(g))
		timer_start(g->m, &g->reports.full_timer, RING_POLL_NS);
	for (int i = 0; i < INSTANCES && !g->m->dead; i++)
		send_burst(&g->instances[i], records == CHATTER_RECORDS ? 1 : BURST);
}

void g17_report_receipts(struct g17 *g)
{
	u8 report[RING_RECORD_SIZE];

	g17_report_begin(report, REPORT_RECEIPT);
	put_le(report + 4, 8, 1);
	events_post(&g->reports.events, report);
	ring_put(&g->instances[SECONDARY].rtkit, &g->reports.secondary, report);
	send_burst(&g->instances[SECONDARY], BURST);
}

static void progress_expired(struct timer *timer)
{
	struct g17 *g = container_of(timer, struct g17, reports.progress_timer);
	struct g17_reports *reports = &g->reports;
	u8 report[RING_RECORD_SIZE];

	progress_report(report, reports->progress[0], reports->progress[1]);
	memset(reports->progress, 0, sizeof(reports->progress));
	for (u64 copy = 0; copy <= g->steering.double_events; copy++)
		events_post(&reports->events, report);
	if (g->opt.chatter && ++reports->posted % g->opt.chatter == 0)
		g17_chatter(g, CHATTER_RECORDS);
}

/* Whatever finishes within "report_ns" shares one report. */
void g17_report_progress(struct g17 *g, unsigned int qnum)
{
	g->reports.progress[qnum / 64] |= BIT(qnum % 64);
	if (!g->reports.progress_timer.armed)
		timer_start(g->m, &g->reports.progress_timer, g->steering.report_ns);
}

static void backlog_polled(struct events *events)
{
	g17_schedule(container_of(events, struct g17, reports.events));
}

void g17_reports_init(struct g17 *g)
{
	static const char *const names[INSTANCES][1 + G17_IGNORED_RINGS] = {
		{ "primary's report ring", "primary's log ring", "primary's trace ring",
		  "primary's statistics ring" },
		{ "secondary's report ring", "secondary's log ring", "secondary's trace ring",
		  "secondary's statistics ring" },
	};
	struct g17_reports *reports = &g->reports;
	struct g17_counters *count = &g->count;

	for (int i = 0; i < INSTANCES; i++) {
		struct ring *ignored = g->instances[i].ignored;
		u64 a = G17_STATUS_A(i);

		*(i ? &reports->secondary : &reports->events.ring) = (struct ring){
			names[i][0], a + 0x40, a + 0x2c0, 256,
			i ? &reports->secondary_wraps : &count->wraps_event,
		};
		ignored[0] = (struct ring){ names[i][1], a + 0x80, a + 0x4ac0, 256,
					    &count->wraps_log };
		ignored[1] = (struct ring){ names[i][2], a + 0x240, a + 0xa6ac0, 512,
					    &count->wraps_trace };
		ignored[2] = (struct ring){ names[i][3], a + 0x280, a + 0xafac0, 256,
					    &count->wraps_stats };
	}
	reports->events.rtkit = &g->instances[PRIMARY].rtkit;
	reports->events.polled = backlog_polled;
	reports->progress_timer.expired = progress_expired;
	reports->full_timer.expired = full_expired;
	events_init(g->m, &reports->events);
}
