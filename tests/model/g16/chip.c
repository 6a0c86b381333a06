// SPDX-License-Identifier: GPL-2.0-only
/* The M4 as the rest of the model sees it: its options, counters and commands. */
#include <stdlib.h>

#include "chip.h"
#include "g16.h"

#define EVENT_FAULT	0
#define EVENT_UNKNOWN	0x2a
#define MESSAGE_UNKNOWN	0x0043000000000001

static void pause_changed(void *owner)
{
	g16_schedule(owner);
}

static void reset_peaks(void *owner)
{
	struct g16 *g = owner;

	g->count.in_flight_max = g->count.in_flight;
	g->count.contexts_max = g->count.contexts;
	g->count.lane_max = 0;
	g->count.compute_works_ahead_max = 0;
}

static void trigger(void *owner)
{
	struct g16 *g = owner;
	enum g16_boot_state earliest = g->opt.trigger == TRIGGER_CRASH ? BOOT_RTKIT : BOOT_READY;

	if (g->m->dead || g->boot.state < earliest)
		return;

	switch (g->opt.trigger) {
	case TRIGGER_CRASH:
		model_crash(g->m, "crash on request");
		break;
	case TRIGGER_HALT:
		g16_halt(g, NULL, NULL);
		break;
	case TRIGGER_ALARM:
		g16_temperature_alarm(g);
		break;
	case TRIGGER_UNKNOWN_EVENT:
		g16_post_event(g, (const u8 [G16_RECORD_SIZE]) { EVENT_UNKNOWN });
		break;
	case TRIGGER_SPURIOUS_IRQ:
		g16_interrupt(g);
		break;
	case TRIGGER_WILD_CURSOR:
		events_wild_cursor(&g->rings.events, &g->rings.events.ring);
		break;
	case TRIGGER_WILD_LOG_CURSOR:
		events_wild_cursor(&g->rings.events, &g->rings.log[G16_LOG_RINGS - 1]);
		break;
	case TRIGGER_WILD_CHANNEL_CURSOR:
		g->wild_channels = true;
		g16_interrupt(g);
		break;
	case TRIGGER_FAULT_EVENT:
		g16_post_event(g, (const u8 [G16_RECORD_SIZE]) { EVENT_FAULT });
		break;
	case TRIGGER_STRAY_HALT_EVENT:
		g16_post_halt_event(g);
		break;
	case TRIGGER_UNKNOWN_MESSAGE:
		rtkit_notify(&g->rtkit, RTKIT_EP_FIRMWARE, MESSAGE_UNKNOWN);
		break;
	}
}

#define OPTION(key)	.name = #key, .offset = offsetof(struct g16, opt.key)
#define BOOT_STEPS \
	CHOICES("none", "hello", "endpoints", "power", "host_power", "crashlog", "init", \
		"first_record", "opening", "pool", "barrier")

static const struct option options[] = {
	{ OPTION(board), .choices = G16_BOARD_CHOICES, .boot_only = true },
	{ OPTION(tree), .choices = G16_TREE_CHOICES, .boot_only = true },
	{ OPTION(domain_on), .max = 1, .boot_only = true },
	{ OPTION(asc), .choices = CHOICES("cold", "running", "used"), .boot_only = true },
	{ OPTION(id), .choices = CHOICES("good", "zero", "ones") },
	{ OPTION(root), .choices = CHOICES("zero", "filled", "unlinked"), .boot_only = true },
	{ "extra_endpoint", offsetof(struct g16, rtkit.extra_endpoint), .max = 31 },
	{ "late_crashlog", offsetof(struct g16, rtkit.late_crashlog), .max = 1 },
	{ OPTION(boot_stall), .choices = BOOT_STEPS },
	{ OPTION(boot_crash), .choices = BOOT_STEPS },
	{ OPTION(late_cursors), .max = 1 },
	{ OPTION(early_pool), .max = 1 },
	{ OPTION(ignore_stop), .max = 1 },

	{ "pause", offsetof(struct g16, steering.pause), .max = 1, .changed = pause_changed },
	{ OPTION(reset_peaks), .max = 1, .changed = reset_peaks },

	{ "inject", offsetof(struct g16, steering.inject), .choices = CHOICES(INJECTIONS) },
	{ OPTION(inject_address), .initial = 0xdead0000, .max = BIT(42) - 1 },
	{ OPTION(trigger), .changed = trigger,
	  .choices = CHOICES("crash", "halt", "alarm", "unknown_event", "spurious_irq",
			     "wild_cursor", "wild_log_cursor", "wild_channel_cursor", "fault_event",
			     "stray_halt_event", "unknown_message") },
	{ OPTION(halt_event),
	  .choices = CHOICES("prompt", "late", "missing", "after", "bad_count") },
	{ OPTION(halt_list),
	  .choices = CHOICES("exact", "finished", "omit", "unknown", "previous") },
	{ OPTION(halt_phase), .choices = CHOICES("prompt", "missing") },
	{ OPTION(recovery), .choices = CHOICES("abort", "complete", "never", "dead_lane", "crash",
					       "bad_phase", "bad_count") },
	{ OPTION(fault_bank), .max = 1 },
	{}
};

static u64 jobs_completed(void *owner)
{
	const struct g16 *g = owner;

	return g->count.computes + g->count.renders;
}

static u64 doorbells(void *owner)
{
	const struct g16 *g = owner;

	return g->count.doorbells_render + g->count.doorbells_compute;
}

static u64 ready(void *owner)
{
	const struct g16 *g = owner;

	return g->boot.state == BOOT_READY && !g->m->dead;
}

static u64 profile(void *owner)
{
	const struct g16 *g = owner;

	return g->boot.settings.profile;
}

#define COUNTER(name)	{ #name, offsetof(struct g16, count.name) }
#define COMPUTED(name)	{ #name, .compute = name }
#define WORKS(priority)	{ "works_priority" #priority, offsetof(struct g16, count.works[priority]) }

static const struct counter counters[] = {
	COMPUTED(ready), COMPUTED(profile), COUNTER(register_writes), COUNTER(power_offs),
	COMPUTED(jobs_completed), COUNTER(computes), COUNTER(renders),
	COUNTER(in_flight), COUNTER(in_flight_max), COUNTER(lane_max),
	COUNTER(compute_works_ahead_max),
	COMPUTED(doorbells), COUNTER(doorbells_render), COUNTER(doorbells_compute),
	COUNTER(doorbells_control),
	WORKS(0), WORKS(1), WORKS(2), WORKS(3), COUNTER(barriers), COUNTER(barriers_kind1),
	COUNTER(contexts), COUNTER(contexts_max), COUNTER(contexts_destroyed), COUNTER(lanes),
	{ "busy_ns_vertex", offsetof(struct g16, count.busy_ns[G16_VERTEX]) },
	{ "busy_ns_fragment", offsetof(struct g16, count.busy_ns[G16_FRAGMENT]) },
	{ "busy_ns_compute", offsetof(struct g16, count.busy_ns[G16_COMPUTE]) },
	COUNTER(faults), COUNTER(halts), COUNTER(recoveries), COUNTER(aborted), COUNTER(crashes),
	COUNTER(wraps_channel), COUNTER(wraps_control), COUNTER(wraps_lane), COUNTER(wraps_stamp),
	COUNTER(wraps_event), COUNTER(wraps_log), COUNTER(wraps_trace), COUNTER(wraps_stats),
	{}
};

static void *create(struct model *m)
{
	struct g16 *g = model_alloc(sizeof(*g));

	g->m = m;
	model_add_options(m, options, g);
	model_add_counters(m, counters, g);
	steering_init(m, &g->steering);
	g16_engines_init(g);
	g16_channels_reset(g);
	g16_rings_reset(g);
	g->executor = g16_exec_create(m, g);
	return g;
}

static void reset(void *state)
{
	struct g16 *g = state;

	g16_board_init(&g->board, g->opt.board, g->opt.tree);
	g16_registers_reset(g);
	g16_boot_reset(g);
	steering_reset(&g->steering);
}

static void destroy(void *state)
{
	struct g16 *g = state;

	g16_queues_free(g);
	g16_exec_destroy(g->executor);
	events_free(&g->rings.events);
	guards_drop(g->m, &g->boot.guards);
	free(g);
}

static void crash(void *state, const char *why)
{
	struct g16 *g = state;

	g->count.crashes++;
	rtkit_crash(&g->rtkit, why);
}

static void audit(void *state)
{
	struct g16 *g = state;

	if (!g->m->uat->on)
		return;
	guards_check(g->m, &g->boot.guards);
	g16_queues_audit(g);
	if (g->m->dead)
		return;
	g16_boot_audit(g);
	g16_halt_audit(g);
	g16_channels_audit(g);
	g16_barriers_audit(g);
	g16_exec_audit(g->executor);
}

static int command(void *state, const char *verb, const char *argument, FILE *reply)
{
	struct g16 *g = state;

	return steering_command(&g->steering, verb, argument, reply);
}

static void print_tree(void *state, FILE *out)
{
	struct g16 *g = state;

	g16_print_tree(&g->board, g->opt.tree, out);
}

const struct g16_config *g16_config(const struct g16 *g)
{
	return &g->config;
}

static const struct model_window windows[] = {
	{ G16_SGX, G16_SGX_SIZE },
	{ G16_PMGR, G16_PMGR_SIZE },
	{ MODEL_CONTROL_BASE, MODEL_CONTROL_SIZE },
};

const struct chip g16_chip = {
	.soc = "t8132",
	.windows = windows,
	.window_count = ARRAY_SIZE(windows),
	.create = create,
	.reset = reset,
	.destroy = destroy,
	.read = g16_read,
	.write = g16_write,
	.crash = crash,
	.audit = audit,
	.command = command,
	.print_tree = print_tree,
};
