// SPDX-License-Identifier: GPL-2.0-only
/* The A18 Pro as the rest of the model sees it: its options, counters and commands. */
#include <stdlib.h>

#include "chip.h"
#include "g17.h"

#define REPORT_UNKNOWN		0x2a
#define MESSAGE_UNKNOWN		0x0043000000000001
#define MAX_JOB_NUMBER		0xfffffe
#define LONGEST_RING		512

enum { TRIGGER_CRASH, TRIGGER_CRASH_SECONDARY, TRIGGER_HALT, TRIGGER_UNKNOWN_EVENT,
	TRIGGER_SPURIOUS_IRQ, TRIGGER_UNKNOWN_MESSAGE, TRIGGER_FILL_RINGS, TRIGGER_WILD_CURSOR,
	TRIGGER_WILD_CHANNEL_CURSOR };

void g17_warn(struct g17 *g, const char *what)
{
	g->count.warnings++;
	trace(g->m, "warning", "\"message\":\"%s\"", what);
}

void g17_crash(struct g17 *g, unsigned int instance, const char *why)
{
	g->crashing = instance;
	model_crash(g->m, why);
}

static void pause_changed(void *owner)
{
	g17_schedule(owner);
}

static void reset_peaks(void *owner)
{
	struct g17_counters *count = &((struct g17 *)owner)->count;

	count->in_flight_max = count->in_flight;
	count->lane_max = 0;
	count->compute_works_ahead_max = 0;
}

static void disturb(struct g17 *g)
{
	struct events *events = &g->reports.events;
	u8 report[RING_RECORD_SIZE];

	switch (g->opt.trigger) {
	case TRIGGER_HALT:
		g17_hang(g, true);
		break;
	case TRIGGER_UNKNOWN_EVENT:
		g17_report_begin(report, REPORT_UNKNOWN);
		events_post(events, report);
		break;
	case TRIGGER_WILD_CHANNEL_CURSOR:
		g17_channels_go_wild(g);
		events_interrupt(events);
		break;
	case TRIGGER_SPURIOUS_IRQ:
		events_interrupt(events);
		break;
	case TRIGGER_UNKNOWN_MESSAGE:
		rtkit_notify(events->rtkit, RTKIT_EP_FIRMWARE, MESSAGE_UNKNOWN);
		break;
	case TRIGGER_FILL_RINGS:
		g17_chatter(g, LONGEST_RING);
		break;
	case TRIGGER_WILD_CURSOR:
		events_wild_cursor(events, &events->ring);
		break;
	}
}

static void trigger(void *owner)
{
	struct g17 *g = owner;
	unsigned int instance = g->opt.trigger == TRIGGER_CRASH_SECONDARY;

	if (g->opt.trigger <= TRIGGER_CRASH_SECONDARY) {
		if (g->instances[instance].state != BOOT_COLD)
			g17_crash(g, instance, "crash on request");
	} else if (g->ready && !g->m->dead) {
		disturb(g);
	}
}

#define OPTION(key)	.name = #key, .offset = offsetof(struct g17, opt.key)
#define RTKIT(key)	.name = #key, .offset = offsetof(struct g17, instances[PRIMARY].rtkit.key)
#define STEERING(key)	.name = #key, .offset = offsetof(struct g17, steering.key)
#define BOOT_STEPS \
	CHOICES("none", "hello", "endpoints", "power", "host_power", "crashlog", "init", \
		"opening", "doorbell", "primer")

static const struct option options[] = {
	{ OPTION(board), .choices = G17_BOARD_CHOICES, .boot_only = true },
	{ OPTION(tree), .choices = G17_TREE_CHOICES, .boot_only = true },
	{ OPTION(asc), .choices = CHOICES("cold", "running", "used"), .boot_only = true },
	{ OPTION(domain_on), .max = 1, .boot_only = true },
	{ OPTION(status_words), .choices = CHOICES("zero", "firmware") },
	{ OPTION(id), .choices = CHOICES("good", "zero", "ones") },
	{ OPTION(id_register), .choices = CHOICES("version", "counts", "core_mask") },
	{ RTKIT(extra_endpoint), .max = 31 },
	{ RTKIT(late_crashlog), .max = 1 },
	{ OPTION(no_crashlog), .max = 1 },
	{ OPTION(boot_instance), .choices = CHOICES("primary", "secondary") },
	{ OPTION(boot_stall), .choices = BOOT_STEPS },
	{ OPTION(boot_crash), .choices = BOOT_STEPS },
	{ OPTION(ignore_stop), .max = 1 },

	{ STEERING(pause), .max = 1, .changed = pause_changed },
	{ OPTION(chatter), .initial = 64, .max = UINT32_MAX },
	{ OPTION(job_limit), .initial = MAX_JOB_NUMBER, .max = MAX_JOB_NUMBER },
	{ OPTION(late_end_ns), .max = NS_PER_S },
	{ OPTION(spill), .max = 1 },
	{ OPTION(reset_peaks), .max = 1, .changed = reset_peaks },
	{ STEERING(inject), .choices = CHOICES(INJECTIONS, "crash_secondary", "skip") },
	{ OPTION(trigger), .changed = trigger,
	  .choices = CHOICES("crash", "crash_secondary", "halt", "unknown_event", "spurious_irq",
			     "unknown_message", "fill_rings", "wild_cursor",
			     "wild_channel_cursor") },

	{ OPTION(tvb_min_blocks), .max = UINT32_MAX },
	{ OPTION(tvb_bad_counter), .max = 1 },
	{ OPTION(tvb_early_limit), .max = 1 },
	{ OPTION(tvb_reply_ms), .initial = 30000, .max = UINT32_MAX },
	{ OPTION(tvb_odd_request), .max = 1, .changed = g17_post_strays },
	{ OPTION(tvb_wild_request), .max = 1, .changed = g17_post_strays },
	{ OPTION(tvb_idle_request), .max = 1, .changed = g17_post_strays },
	{ OPTION(tvb_stray_limit), .max = 1, .changed = g17_post_strays },
	{}
};

static u64 jobs_completed(void *owner)
{
	const struct g17 *g = owner;

	return g->count.computes + g->count.renders;
}

static u64 doorbells(void *owner)
{
	const struct g17 *g = owner;

	return g->count.doorbells_render + g->count.doorbells_compute;
}

static u64 ready(void *owner)
{
	const struct g17 *g = owner;

	return g->ready && !g->m->dead;
}

static u64 domain_on(void *owner)
{
	const struct g17 *g = owner;

	return (g->domain & PS_TARGET) == PS_ON;
}

static u64 run(void *owner)
{
	const struct g17 *g = owner;

	return !!(g->instances[PRIMARY].cpu_control & CPU_CONTROL_RUN);
}

static u64 run_secondary(void *owner)
{
	const struct g17 *g = owner;

	return !!(g->instances[SECONDARY].cpu_control & CPU_CONTROL_RUN);
}

static u64 stopped(void *owner)
{
	const struct g17 *g = owner;

	return g->instances[PRIMARY].stopped + g->instances[SECONDARY].stopped;
}

#define COUNTER(name)		{ #name, offsetof(struct g17, count.name) }
#define COUNTER_AS(name, member) { name, offsetof(struct g17, count.member) }
#define FUNCTION(name)		{ #name, .compute = name }

static const struct counter counters[] = {
	FUNCTION(domain_on), FUNCTION(run), FUNCTION(run_secondary), FUNCTION(ready),
	FUNCTION(stopped), FUNCTION(jobs_completed), FUNCTION(doorbells),
	COUNTER(warnings), COUNTER(register_writes), COUNTER(faults), COUNTER(crashes),
	COUNTER(computes), COUNTER(renders), COUNTER(primers), COUNTER(in_flight),
	COUNTER(in_flight_max), COUNTER(lane_max), COUNTER(compute_works_ahead_max),
	COUNTER(doorbells_render), COUNTER(doorbells_compute), COUNTER(doorbells_control),
	COUNTER_AS("works_priority0", works[0]), COUNTER_AS("works_priority1", works[1]),
	COUNTER_AS("works_priority2", works[2]), COUNTER_AS("works_priority3", works[3]),
	COUNTER_AS("busy_ns_vertex", busy_ns[ENGINE_VERTEX]),
	COUNTER_AS("busy_ns_fragment", busy_ns[ENGINE_FRAGMENT]),
	COUNTER_AS("busy_ns_compute", busy_ns[ENGINE_COMPUTE]),
	COUNTER(barriers), COUNTER(lanes), COUNTER(releases), COUNTER(ring_swaps),
	COUNTER(lane_handovers), COUNTER(lane_restarts), COUNTER(ticks),
	COUNTER(tvb_inits), COUNTER(tvb_requests), COUNTER(tvb_growths), COUNTER(tvb_refusals),
	COUNTER(tvb_blocks_granted), COUNTER(tvb_limit_events), COUNTER(partial_renders),
	COUNTER(wraps_channel), COUNTER(wraps_control), COUNTER(wraps_event), COUNTER(wraps_log),
	COUNTER(wraps_trace), COUNTER(wraps_stats),
	{}
};

static void *create(struct model *m)
{
	struct g17 *g = model_alloc(sizeof(*g));

	g->m = m;
	g->claims = claims_create(m);
	model_add_options(m, options, g);
	model_add_counters(m, counters, g);
	steering_init(m, &g->steering);
	workload_init(m, &g->workload);
	g17_channels_init(g);
	g17_reports_init(g);
	g17_queues_init(g);
	g17_engines_init(g);
	return g;
}

static void reset(void *state)
{
	struct g17 *g = state;

	g->board = &g17_boards[g->opt.board];
	g17_registers_reset(g);
	g17_boot_reset(g);
	steering_reset(&g->steering);
}

/* Calls @visit for every set of guards but the tasks' and the lanes'. */
static void visit_guards(struct g17 *g, void (*visit)(struct model *m, struct guards *set))
{
	for (int i = 0; i < G17_QUEUES; i++) {
		visit(g->m, &g->queues[i].busy);
		visit(g->m, &g->queues[i].lasting);
	}
	for (int i = 0; i < G17_POOLS; i++)
		visit(g->m, &g->pools[i].guards);
	visit(g->m, &g->boot_guards);
}

static void destroy(void *state)
{
	struct g17 *g = state;

	while (!TAILQ_EMPTY(&g->tasks))
		g17_task_free(TAILQ_FIRST(&g->tasks));
	visit_guards(g, guards_drop);
	for (int i = 0; i < CONTEXTS; i++)
		guards_drop(g->m, &g->lanes[i].memory);
	for (int i = 0; i < G17_POOLS; i++)
		claim_drop(g->claims, &g->pools[i].claim);
	claims_destroy(g->claims);
	events_free(&g->reports.events);
	free(g);
}

static void crash(void *state, const char *why)
{
	struct g17 *g = state;

	g->count.crashes++;
	rtkit_crash(&g->instances[g->crashing].rtkit, why);
}

/* Also after a hang or a crash: until both instances have stopped, memory may be in use. */
static void audit(void *state)
{
	struct g17 *g = state;

	if (!g->m->uat->on)
		return;
	for (struct g17_task *task = TAILQ_FIRST(&g->tasks); task; task = TAILQ_NEXT(task, link))
		guards_check(g->m, &task->guards);
	visit_guards(g, guards_check);
	g17_lanes_audit(g);
	g17_audit_init_data(g);
	if (g->ready && !g->m->dead && !g->hung)
		g17_channels_audit(g);
}

static int command(void *state, const char *verb, const char *argument, FILE *reply)
{
	return steering_command(&((struct g17 *)state)->steering, verb, argument, reply);
}

static void print_tree(void *state, FILE *out)
{
	struct g17 *g = state;

	g17_print_tree(g->board, g->opt.tree, out);
}

static const struct model_window windows[] = {
	{ G17_SGX, G17_SGX_SIZE },
	{ G17_PMGR, G17_PMGR_SIZE },
	{ MODEL_CONTROL_BASE, MODEL_CONTROL_SIZE },
};

const struct chip g17_chip = {
	"t8140", windows, ARRAY_SIZE(windows),
	create, reset, destroy, g17_read, g17_write, crash, audit, command, print_tree,
};
