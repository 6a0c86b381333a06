// SPDX-License-Identifier: GPL-2.0-only
/* A halt for a fault or a lock-up, and the handshake through which the host ends it. */
#include "g16.h"

#define HALT_LIST		(G16_STATUS_B + 0x40b8)
#define HALT_COUNT		FW_SPAN(G16_STATUS_B + 0x4fa0, 8, FW_SHARED, "halt count")
#define HALT_PHASE		FW_SPAN(G16_STATUS_B + 0x4fb0, 4, FW_SHARED, "halt phase")
#define LIST_VALID		BIT(0)
#define LIST_TILER_DIRTY	BIT(3)
#define LIST_EVENT_SHIFT	4

#define EVENT_HALT		4
#define STATISTICS_HALT		0x16
#define NO_EVENT_SLOT		(-1)
#define UNKNOWN_STAMP		0x7fff0000

#define MIN_POLL_NS		(50 * NS_PER_US)
#define MAX_POLL_NS		(10 * NS_PER_MS)
#define LATE_EVENT_NS		(20 * NS_PER_MS)

u64 g16_halt_count(const struct g16 *g)
{
	return g->count.halts;
}

static void record_fault(struct g16 *g, const struct g16_job *job, const struct gpu_fault *fault)
{
	/* Guesses, from the M1's numbering: a tiler block, a fragment block, the compute front. */
	static const u8 units[G16_ENGINES] = { 0x05, 0x0a, 0xa2 };
	u64 bank = g->opt.fault_bank;

	g->count.faults++;
	g->halt.fault_status[bank] = 1 | fault->reason << 1 | !fault->write << 4 |
				     fault->level << 7 | units[job->work.engine] << 9 |
				     fault->context << 17;
	g->halt.fault_address[bank] = fault->va / 64;
	trace(g->m, "fault", "\"context\":%u,\"address\":\"%#lx\",\"write\":%u,\"reason\":%u",
	      fault->context, fault->va, fault->write, fault->reason);
}

/* The work that a lane has begun and not finished. */
static struct g16_job *interrupted_job(struct g16 *g, int event_slot)
{
	struct g16_lane *lane = g->event_slots[event_slot];

	return lane && lane->next && lane->next->started ? lane->next : NULL;
}

static void put_entry(struct g16 *g, unsigned int index, u64 flags, u64 event_slot, u64 stamp)
{
	mem_store(g->m, FW_SPAN(HALT_LIST + 8 * index, 8, FW_SHARED, "halt list"),
		  stamp << 32 | event_slot << LIST_EVENT_SHIFT | flags);
}

static void write_list(struct g16 *g, struct g16_job *culprit)
{
	unsigned int count = 0;

	for (int slot = 0; slot < G16_EVENT_SLOTS; slot++) {
		struct g16_job *job = interrupted_job(g, slot);

		if (!job || (job == culprit && g->opt.halt_list == HALT_LIST_OMIT))
			continue;
		job->flagged = g16_exec_tiler_dirty(g->executor, &job->work);
		put_entry(g, count++, LIST_VALID | (job->flagged ? LIST_TILER_DIRTY : 0), slot,
			  job->work.stamp);
	}
	if (g->opt.halt_list == HALT_LIST_FINISHED && culprit && culprit->work.ordinal)
		put_entry(g, count++, LIST_VALID, culprit->work.event_slot, culprit->lane->stamp);
	if (g->opt.halt_list == HALT_LIST_PREVIOUS && culprit &&
	    g->last_finished[culprit->work.event_slot])
		put_entry(g, count++, LIST_VALID, culprit->work.event_slot,
			  g->last_finished[culprit->work.event_slot]);
	if (g->opt.halt_list == HALT_LIST_UNKNOWN)
		put_entry(g, count++, LIST_VALID, G16_EVENT_SLOTS - 1, UNKNOWN_STAMP);
	put_entry(g, count, 0, 0, 0);
}

void g16_post_halt_event(struct g16 *g)
{
	u8 event[G16_RECORD_SIZE] = { EVENT_HALT };
	u64 earlier_halts = MAX(g->count.halts, 1) - 1;

	put_le(event + 0x04, 8, earlier_halts + (g->opt.halt_event == HALT_EVENT_BAD_COUNT));
	put_le(event + 0x0c, 4, g->count.halts ? g->halt.event_slot : NO_EVENT_SLOT);
	g16_post_event(g, event);
}

static void event_expired(struct timer *timer)
{
	g16_post_halt_event(container_of(timer, struct g16, halt.event_timer));
}

static void abort_job(struct g16 *g, struct g16_job *job)
{
	if (job->aborted)
		return;
	job->aborted = true;
	job->lane->queue->has_aborted = true;
	job->lane->dead = g->opt.recovery == RECOVERY_DEAD_LANE;
	g->count.aborted++;
	g->count.in_flight -= job->work.engine != G16_VERTEX;
	g16_group_abort(job);
	g16_exec_abort(g->executor, &job->work);
	trace(g->m, "abort", "\"engine\":\"%s\",\"va\":\"%#lx\"",
	      engine_names[job->work.engine], job->work.va);
}

static void reset_engines(struct g16 *g)
{
	for (int slot = 0; slot < G16_EVENT_SLOTS; slot++) {
		struct g16_job *job = interrupted_job(g, slot);

		if (!job)
			continue;
		if (g->opt.recovery == RECOVERY_COMPLETE && !job->faulted &&
		    job->state != JOB_STALLED) {
			job->state = JOB_WAITING;
			continue;
		}
		abort_job(g, job);
		if (job->work.engine == G16_VERTEX && job->work.partner)
			abort_job(g, job_of(job->work.partner));
	}
	for (int slot = 0; slot < G16_EVENT_SLOTS; slot++)
		if (g->event_slots[slot])
			g16_skip_aborted(g, g->event_slots[slot]);
}

static void set_phase(struct g16 *g, enum g16_phase phase)
{
	g->halt.phase = phase;
	mem_store(g->m, HALT_PHASE, phase);
}

static void resume(struct g16 *g)
{
	g->halt.phase = PHASE_RUNNING;
	memset(g->halt.fault_status, 0, sizeof(g->halt.fault_status));
	memset(g->halt.fault_address, 0, sizeof(g->halt.fault_address));
	g->count.recoveries++;
	trace(g->m, "resume", "\"halts\":%lu", g->count.halts);
	if (g->opt.halt_event == HALT_EVENT_AFTER)
		g16_post_halt_event(g);
	g16_power_may_idle(g);
	g16_channels_resume(g);
	g16_schedule(g);
}

static void take_answer(struct g16 *g)
{
	g->halt.phase = PHASE_ANSWERED;
	if (g->regs.fault_selector != g->halt.selector)
		violation(g->m, "fault-selector", "the host left it at %#lx, and found it at %#lx",
			  g->regs.fault_selector, g->halt.selector);
	for (int slot = 0; slot < G16_EVENT_SLOTS; slot++) {
		struct g16_job *job = interrupted_job(g, slot);

		if (!job || !job->flagged)
			continue;
		job->flagged = false;
		g16_exec_check_tiler_clean(g->executor, &job->work);
	}

	switch (g->opt.recovery) {
	case RECOVERY_NEVER:
		break;
	case RECOVERY_CRASH:
		model_crash(g->m, "crash on request");
		break;
	case RECOVERY_BAD_PHASE:
		set_phase(g, PHASE_UNDEFINED);
		break;
	default:
		if (g->opt.recovery == RECOVERY_BAD_COUNT)
			mem_store(g->m, HALT_COUNT, ++g->count.halts);
		reset_engines(g);
		set_phase(g, PHASE_RESET);
	}
}

/* The host answers in memory, with no doorbell. One that does not is polled less and less. */
static void poll_phase(struct timer *timer)
{
	struct g16 *g = container_of(timer, struct g16, halt.poll_timer);
	struct g16_halt *halt = &g->halt;
	u32 phase = mem_load(g->m, HALT_PHASE);

	timer_start(g->m, timer, MIN(MIN_POLL_NS + (g->m->now - halt->since) / 8, MAX_POLL_NS));
	if (phase == halt->phase)
		return;

	if (halt->phase == PHASE_HALTED && phase == PHASE_ANSWERED) {
		take_answer(g);
	} else if (halt->phase == PHASE_RESET && phase == PHASE_RUNNING) {
		timer_stop(g->m, timer);
		resume(g);
	} else {
		fatal(g->m, "halt-phase", "the host wrote phase %u in phase %u", phase,
		      halt->phase);
	}
}

void g16_halt_audit(struct g16 *g)
{
	u32 phase;

	if (g->boot.state != BOOT_READY || g->halt.poll_timer.armed)
		return;
	phase = mem_load(g->m, HALT_PHASE);
	if (phase != PHASE_RUNNING)
		fatal(g->m, "halt-phase", "the host wrote phase %u unasked", phase);
}

void g16_halt(struct g16 *g, struct g16_job *culprit, const struct gpu_fault *fault)
{
	struct g16_halt *halt = &g->halt;

	if (g->m->dead || halt->phase != PHASE_RUNNING)
		return;
	g16_power_up(g);
	for (int engine = 0; engine < G16_ENGINES; engine++)
		g16_engine_vacate(g, engine);

	if (fault)
		record_fault(g, culprit, fault);
	write_list(g, culprit);
	mem_store(g->m, HALT_COUNT, ++g->count.halts);
	halt->phase = PHASE_HALTED;
	halt->since = g->m->now;
	halt->selector = g->regs.fault_selector;
	halt->event_slot = culprit ? (int)culprit->work.event_slot : NO_EVENT_SLOT;
	halt->poll_timer.expired = poll_phase;
	halt->event_timer.expired = event_expired;
	if (g->opt.halt_phase != HALT_PHASE_MISSING) {
		set_phase(g, PHASE_HALTED);
		timer_start(g->m, &halt->poll_timer, MIN_POLL_NS);
	}
	trace(g->m, "halt", "\"halts\":%lu,\"event_slot\":%d", g->count.halts, halt->event_slot);

	g16_post_statistics(g, STATISTICS_HALT);
	if (g->opt.halt_event == HALT_EVENT_LATE)
		timer_start(g->m, &halt->event_timer, LATE_EVENT_NS);
	if (g->opt.halt_event == HALT_EVENT_PROMPT || g->opt.halt_event == HALT_EVENT_BAD_COUNT)
		g16_post_halt_event(g);
	else
		g16_interrupt(g);
}
