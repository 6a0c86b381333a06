// SPDX-License-Identifier: GPL-2.0-only
/* The M4 as the rest of the model sees it: its options, counters and commands. */
#include <errno.h>
#include <stdlib.h>

#include "chip.h"
#include "g16.h"

#define EVENT_FAULT	0
#define EVENT_UNKNOWN	0x2a
#define MESSAGE_UNKNOWN	0x0043000000000001
#define MAX_WORK_NS	(3600 * NS_PER_S)

static void pause_changed(void *owner)
{
	g16_schedule(owner);
}

static void jitter_changed(void *owner)
{
	struct g16 *g = owner;

	if (g->opt.jitter)
		g->m->seed = g->opt.jitter;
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
		g16_wild_cursor(g, &g->rings.event);
		break;
	case TRIGGER_WILD_LOG_CURSOR:
		g16_wild_cursor(g, &g->rings.log[G16_LOG_RINGS - 1]);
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

	{ OPTION(pause), .max = 1, .changed = pause_changed },
	{ OPTION(work_ns), .initial = 20 * NS_PER_US, .max = MAX_WORK_NS },
	{ "vertex_ns", offsetof(struct g16, opt.engine_ns[G16_VERTEX]), .max = MAX_WORK_NS },
	{ "fragment_ns", offsetof(struct g16, opt.engine_ns[G16_FRAGMENT]), .max = MAX_WORK_NS },
	{ "compute_ns", offsetof(struct g16, opt.engine_ns[G16_COMPUTE]), .max = MAX_WORK_NS },
	{ OPTION(report_ns), .initial = 2 * NS_PER_US, .max = NS_PER_S },
	{ OPTION(jitter), .max = UINT64_MAX, .changed = jitter_changed },
	{ OPTION(retire), .choices = CHOICES("prompt", "early", "late") },
	{ OPTION(drop_irq), .max = UINT64_MAX },
	{ OPTION(irq_delay_ns), .max = NS_PER_S },
	{ OPTION(double_events), .max = 1 },
	{ OPTION(compute_exclusive), .max = 1 },
	{ OPTION(reset_peaks), .max = 1, .changed = reset_peaks },

	{ OPTION(inject), .choices = CHOICES("none", "fault", "hang", "crash", "stuck_fragment",
					     "soft_fault", "lockup") },
	{ OPTION(inject_on), .initial = G16_ENGINES,
	  .choices = CHOICES("vertex", "fragment", "compute", "any") },
	{ OPTION(inject_context), .max = CONTEXTS - 1 },
	{ OPTION(inject_skip), .max = UINT64_MAX },
	{ OPTION(inject_address), .initial = 0xdead0000, .max = BIT(42) - 1 },
	{ OPTION(trigger), .changed = trigger,
	  .choices = CHOICES("crash", "halt", "alarm", "unknown_event", "spurious_irq",
			     "wild_cursor", "wild_log_cursor", "wild_channel_cursor", "fault_event",
			     "stray_halt_event", "unknown_message") },
	{ OPTION(halt_event),
	  .choices = CHOICES("prompt", "late", "missing", "after", "bad_count") },
	{ OPTION(halt_list), .choices = CHOICES("exact", "finished", "omit", "unknown") },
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
	COUNTER(doorbells_control), COUNTER(interrupts),
	WORKS(0), WORKS(1), WORKS(2), WORKS(3), COUNTER(barriers), COUNTER(barriers_kind1),
	COUNTER(contexts), COUNTER(contexts_max), COUNTER(contexts_destroyed), COUNTER(lanes),
	{ "busy_ns_vertex", offsetof(struct g16, count.busy_ns[G16_VERTEX]) },
	{ "busy_ns_fragment", offsetof(struct g16, count.busy_ns[G16_FRAGMENT]) },
	{ "busy_ns_compute", offsetof(struct g16, count.busy_ns[G16_COMPUTE]) },
	{ "last_context", offsetof(struct g16, last_context) },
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
	jitter_changed(g);
}

static void destroy(void *state)
{
	struct g16 *g = state;

	g16_queues_free(g);
	g16_exec_destroy(g->executor);
	g16_rings_free(g);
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
	g16_channels_audit(g);
	g16_barriers_audit(g);
	g16_exec_audit(g->executor);
}

static int peek(struct g16 *g, const char *argument, FILE *reply)
{
	struct mapping found;
	char *end;
	u64 va = strtoull(argument, &end, 16);

	if (end == argument || *end || va % sizeof(u64)) {
		fprintf(reply, "%s: not a hexadecimal multiple of 8", argument);
		return -EINVAL;
	}
	if (!mem_translate(g->m, g->last_context, va, &found))
		return -ENOENT;
	fprintf(reply, "%lx %s%s", phys_load(g->m, found.pa, sizeof(u64)),
		found.class & GPU_READABLE ? "r" : "", found.class & GPU_WRITABLE ? "w" : "");
	return 0;
}

static int last(struct g16 *g, const char *argument, FILE *reply)
{
	for (int i = 0; i < G16_ENGINES; i++) {
		const struct g16_engine_state *engine = &g->engines[i];

		if (strcmp(argument, g16_engine_names[i]))
			continue;
		print_hex(reply, engine->last, engine->last_size);
		return engine->last_size ? 0 : -ENOENT;
	}
	fprintf(reply, "%s: not vertex, fragment or compute", argument);
	return -EINVAL;
}

static int command(void *state, const char *verb, const char *argument, FILE *reply)
{
	if (!strcmp(verb, "peek"))
		return peek(state, argument, reply);
	if (!strcmp(verb, "last"))
		return last(state, argument, reply);
	fprintf(reply, "%s: the commands are set, get, counters, audit, peek and last", verb);
	return -EINVAL;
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
