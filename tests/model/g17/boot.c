// SPDX-License-Identifier: GPL-2.0-only
/* The two instances' messages, in their order: from RUN to "ready", and the shutdown. */
#include "g17.h"

#define MESSAGE_TYPE(message)	bits(message, 55, 48)
#define MESSAGE_INIT		0x81ull
#define MESSAGE_ACKNOWLEDGE	0x0009000000000000
#define MESSAGE_START		0x0089000000000000
#define MESSAGE_CONTROL		0x0084000000000011
#define MESSAGE_RENDER		0x0083000000000008
#define MESSAGE_COMPUTE		0x008300000000000a

#define CRASH_BUFFER_OFFSET	0x120000
#define STEP_NS			(200 * NS_PER_US)
#define START_GAP_NS		(12 * NS_PER_MS)
#define SETTLE_NS		(100 * NS_PER_MS)
#define APP_ENDPOINTS		(BIT(RTKIT_EP_FIRMWARE) | BIT(RTKIT_EP_DOORBELL))

static const char *const names[INSTANCES] = { "primary", "secondary" };

static struct g17_instance *instance_of(struct rtkit *rtkit)
{
	return container_of(rtkit, struct g17_instance, rtkit);
}

static struct g17_instance *other(struct g17_instance *instance)
{
	return &instance->g->instances[!instance->index];
}

bool g17_boot_may_pass(struct g17_instance *instance, unsigned int step)
{
	struct g17 *g = instance->g;
	bool chosen = g->opt.boot_instance == instance->index;

	/* Only the primary takes these steps, but either instance can crash at them. */
	if (step >= STEP_DOORBELL)
		chosen = true;
	if (chosen && g->opt.boot_crash == step)
		g17_crash(g, g->opt.boot_instance, "crash on request, during start-up");
	return !(chosen && g->opt.boot_stall == step) && !g->m->dead;
}

static void take_init_message(struct g17_instance *instance, u64 message)
{
	u64 expected = MESSAGE_INIT << 48 | bits(G17_ROOT(instance->index), 43, 0);
	const char *name = names[instance->index];
	struct g17_instance *peer = other(instance);
	struct g17 *g = instance->g;

	g->crashing = instance->index;
	if (instance->state != BOOT_RTKIT)
		fatal(g->m, "init-twice", "a second init message for the %s, %#lx", name, message);
	else if (message != expected)
		fatal(g->m, "init-message", "the %s's init message is %#lx, expected %#lx", name,
		      message, expected);
	else if (APP_ENDPOINTS & ~instance->rtkit.started)
		fatal(g->m, "boot-order", "the %s's init message came before its endpoint 0x21",
		      name);
	else if (!peer->rtkit.host_on)
		fatal(g->m, "boot-order", "the %s's init message came before the %s was up", name,
		      names[peer->index]);
	else if (peer->state == BOOT_RTKIT && instance->index == SECONDARY)
		fatal(g->m, "boot-order", "the secondary's init message came before the primary's");
	else if (peer->state == BOOT_RTKIT)
		g17_check_init_data(g);
	g->crashing = PRIMARY;
	if (g->m->dead)
		return;

	instance->state = BOOT_INIT_SENT;
	trace(g->m, "init", "\"instance\":%u", instance->index);
	if (peer->state == BOOT_INIT_SENT) {
		bool primary_first = model_random(g->m) % 2;

		g17_take_over_memory(g);
		timer_start(g->m, &g->instances[primary_first].timer, 2 * STEP_NS);
		timer_start(g->m, &g->instances[!primary_first].timer, STEP_NS);
	}
}

static void acknowledge(struct g17_instance *instance)
{
	struct g17 *g = instance->g;
	struct span status = FW_SPAN(G17_STATUS_A(instance->index), 0x18, FW_SHARED, "status A");

	instance->state = BOOT_ACKNOWLEDGED;
	mem_store(g->m, within(status, 0x10, 4), 1);
	mem_store(g->m, within(status, 0x14, 4), 1);
	guard_bytes(g->m, &g->boot_guards, status);
	rtkit_notify(&instance->rtkit, RTKIT_EP_FIRMWARE, MESSAGE_ACKNOWLEDGE | 1);
	if (other(instance)->state == BOOT_ACKNOWLEDGED)
		g17_chatter(g, 1);
}

static void consume_opening(struct g17_instance *instance)
{
	struct g17 *g = instance->g;

	if (!g->inputs.consumed[instance->index])
		return;
	for (int i = 0; i < 2; i++) {
		if (instance->index == PRIMARY)
			g->control.consumers[i] = 1;
		mem_store(g->m, FW_SPAN(G17_CONTROL_STATE(instance->index) + G17_CONSUMER(i), 4,
					FW_SHARED, "control consumer"), 1);
	}
}

static void step_expired(struct timer *timer)
{
	struct g17_instance *instance = container_of(timer, struct g17_instance, timer);

	if (instance->state == BOOT_INIT_SENT && g17_boot_may_pass(instance, STEP_INIT))
		acknowledge(instance);
	else if (instance->state == BOOT_STARTED && g17_boot_may_pass(instance, STEP_OPENING))
		consume_opening(instance);
}

static void take_control_start(struct g17_instance *instance)
{
	struct g17_instance *primary = &instance->g->instances[PRIMARY];
	const char *name = names[instance->index];
	struct g17 *g = instance->g;
	struct model *m = g->m;

	if (instance->state == BOOT_STARTED)
		fatal(m, "boot-order", "a second control start for the %s", name);
	else if (instance->state < BOOT_ACKNOWLEDGED || other(instance)->state < BOOT_ACKNOWLEDGED)
		fatal(m, "boot-order", "the %s's control start came before both acknowledgements",
		      name);
	else if (instance != primary && primary->state != BOOT_STARTED)
		fatal(m, "boot-order", "the secondary's control start came before the primary's");
	else if (instance != primary && m->now - primary->started_at < START_GAP_NS)
		fatal(m, "start-gap",
		      "the control starts came %lu ns apart, expected 12 ms or more",
		      m->now - primary->started_at);
	else if (g->bad_constants)
		model_crash(m, "the init data is wrong");
	if (m->dead)
		return;
	instance->state = BOOT_STARTED;
	instance->started_at = m->now;
	timer_start(m, &instance->timer, STEP_NS);
}

static void become_ready(struct g17 *g)
{
	g17_check_status_words(g);
	if (!g17_boot_may_pass(&g->instances[PRIMARY], STEP_DOORBELL))
		return;
	g->ready = true;
	g->ready_at = g->m->now;
	g17_report_receipts(g);
	trace(g->m, "ready", "\"board\":\"%s\"", G17_BOARD_CHOICES[g->opt.board]);
}

static void take_doorbell(struct g17_instance *instance, u64 message)
{
	struct g17 *g = instance->g;

	if (message != MESSAGE_CONTROL && message != MESSAGE_RENDER && message != MESSAGE_COMPUTE) {
		violation(g->m, "doorbell",
			  "message %#lx on endpoint 0x21, expected %#lx, %#lx, %#lx or %#lx",
			  message, MESSAGE_START, MESSAGE_CONTROL, MESSAGE_RENDER, MESSAGE_COMPUTE);
	} else if (instance->index != PRIMARY) {
		violation(g->m, "doorbell", "doorbell %#lx went to the secondary", message);
	} else if (other(instance)->state != BOOT_STARTED) {
		fatal(g->m, "boot-order", "doorbell %#lx came before both control starts", message);
	} else if (message == MESSAGE_CONTROL) {
		if (!g->ready)
			become_ready(g);
		if (g->ready)
			g17_control_doorbell(g);
	} else if (!g->ready) {
		if (g->opt.boot_stall != STEP_DOORBELL)
			fatal(g->m, "boot-order",
			      "work doorbell %#lx came before the first control doorbell", message);
	} else if (!g->inputs.consumed[PRIMARY] && g->m->now - g->ready_at < SETTLE_NS) {
		fatal(g->m, "start-gap",
		      "a work doorbell came %lu ns after the first control doorbell, expected 100 ms or more",
		      g->m->now - g->ready_at);
	} else if (message == MESSAGE_RENDER) {
		g17_render_doorbell(g);
	} else {
		g17_compute_doorbell(g);
	}
}

static void take_message(struct rtkit *rtkit, unsigned int endpoint, u64 message)
{
	struct g17_instance *instance = instance_of(rtkit);

	if (endpoint == RTKIT_EP_DOORBELL && message == MESSAGE_START)
		take_control_start(instance);
	else if (endpoint == RTKIT_EP_DOORBELL)
		take_doorbell(instance, message);
	else if (MESSAGE_TYPE(message) == MESSAGE_INIT)
		take_init_message(instance, message);
	else
		violation(rtkit->m, "message",
			  "message %#lx on the %s's endpoint 0x20, expected only the init message",
			  message, names[instance->index]);
}

static bool handshake_may_pass(struct rtkit *rtkit, enum rtkit_step step)
{
	struct g17_instance *instance = instance_of(rtkit);
	struct g17 *g = instance->g;

	if (step == RTKIT_STEP_CRASHLOG && g->opt.no_crashlog)
		return false;
	if (instance->stopped) {
		if (step == RTKIT_STEP_HOST_POWER)
			violation(g->m, "restart", "the %s was woken after it had stopped",
				  names[instance->index]);
		return false;
	}
	if (step == RTKIT_STEP_HOST_POWER) {
		if (rtkit->woken)
			g17_warn(g, "the host asked for a power state before HELLO");
		if (!rtkit->echoed && !g->opt.no_crashlog)
			g17_warn(g,
				 "the host's power state went on before its echo of the crash buffer");
		g->invalidations_when_up = g->m->uat->invalidations[MODEL_TLBI_VMALLE1OS];
	}
	return g17_boot_may_pass(instance, step);
}

/* No work runs without both instances, but memory is the firmware's until both have stopped. */
static void stop(struct g17_instance *instance)
{
	struct g17_instance *peer = other(instance);
	struct g17 *g = instance->g;

	instance->stopped = true;
	g->hung = true;
	trace(g->m, "stop", "\"instance\":%u,\"unfinished\":%lu", instance->index,
	      g->count.in_flight);
	if (peer->state != BOOT_COLD && !peer->stopped)
		return;
	g->m->chip->audit(g);
	g->m->dead = true;
	g->m->uat->on = false;
}

static bool stop_on_request(struct rtkit *rtkit)
{
	struct g17_instance *instance = instance_of(rtkit), *peer = other(instance);
	struct g17 *g = instance->g;

	if (instance->index == PRIMARY && peer->rtkit.host_on && !peer->asked_to_stop)
		violation(g->m, "stop-order", "the primary was asked to stop before the secondary");
	instance->asked_to_stop = true;
	if (g->opt.ignore_stop && g->opt.boot_instance == instance->index) {
		g->m->uat->fw_frozen = true;
		return false;
	}
	stop(instance);
	return true;
}

void g17_boot_reset(struct g17 *g)
{
	static const struct rtkit_ops ops = { take_message, handshake_may_pass, stop_on_request };

	for (unsigned int i = 0; i < INSTANCES; i++) {
		struct g17_instance *instance = &g->instances[i];

		instance->g = g;
		instance->index = i;
		instance->timer.expired = step_expired;
		instance->rtkit.m = g->m;
		instance->rtkit.ops = &ops;
		instance->rtkit.first_irq = RTKIT_IRQS * i;
		instance->rtkit.crash_buffer = g->board->regions[REGION_FIRMWARE + i].base +
					       CRASH_BUFFER_OFFSET;
	}
	g17_reset_carve_outs(g);
}

void g17_boot_run(struct g17_instance *instance)
{
	struct rtkit *primary = &instance->g->instances[PRIMARY].rtkit;

	if (instance->index == SECONDARY && !primary->host_on)
		violation(instance->g->m, "boot-order",
			  "the secondary's RUN was set before the primary was up");
	g17_check_before_run(instance);
	instance->state = BOOT_RTKIT;
	instance->g->m->uat->on = true;
	instance->rtkit.extra_endpoint = primary->extra_endpoint;
	instance->rtkit.late_crashlog = primary->late_crashlog;
	rtkit_start(&instance->rtkit);
}
