// SPDX-License-Identifier: GPL-2.0-only
/* The model's entry points: each reads the clock, does its part, and sets the machine's timer. */
#include <stdlib.h>

#include "control.h"
#include "g16/chip.h"
#include "g17/chip.h"
#include "uat.h"

/* Long enough for any host that is in the middle of a change to have finished it. */
#define AUDIT_PERIOD_NS		(3 * NS_PER_S)

static const struct chip *const chips[] = { &g16_chip, &g17_chip };

static const struct option options[] = {
	{ "soc", offsetof(struct model, soc), .choices = CHOICES("t8132", "t8140"),
	  .boot_only = true },
	{ "layout", offsetof(struct model, upstream_layout), .choices = CHOICES("m4", "upstream") },
	{ "seed", offsetof(struct model, seed), .max = UINT64_MAX },
	{}
};

static const struct counter counters[] = {
	{ "violations", offsetof(struct model, violations) },
	{}
};

static void enter(struct model *m)
{
	m->now = m->machine.now_ns(m->machine.opaque);
}

static void leave(struct model *m)
{
	struct timer *first = TAILQ_FIRST(&m->timers);
	u64 deadline = first ? first->deadline : MODEL_NO_DEADLINE;

	if (deadline != m->requested_deadline)
		m->machine.set_timer(m->machine.opaque, deadline);
	m->requested_deadline = deadline;
}

void model_audit(struct model *m, bool now)
{
	for (int strikes = now ? 2 : 1; strikes; strikes--) {
		uat_audit(m);
		m->chip->audit(m->state);
	}
}

static void audit_expired(struct timer *timer)
{
	struct model *m = container_of(timer, struct model, audit_timer);

	model_audit(m, false);
	timer_start(m, timer, AUDIT_PERIOD_NS);
}

/* The chip decides which options exist. An unknown one is refused with the other options. */
static const struct chip *choose_chip(const char *list)
{
	const char *soc = strstr(list, "soc=");

	for (size_t i = 0; soc && i < ARRAY_SIZE(chips); i++)
		if (!strncmp(soc + strlen("soc="), chips[i]->soc, strlen(chips[i]->soc)))
			return chips[i];
	return chips[0];
}

static bool apply_options(struct model *m, const char *list)
{
	char why[512] = "";
	FILE *error = fmemopen(why, sizeof(why) - 1, "w");
	int err;

	if (!error)
		return false;
	fputs("model option ", error);
	err = control_set(m, list, true, error);
	fclose(error);
	if (err)
		m->machine.report(m->machine.opaque, why);
	return !err;
}

struct model *model_create(const struct model_machine *machine, const char *list)
{
	struct model *m = model_alloc(sizeof(*m));

	if (!list)
		list = "";
	m->machine = *machine;
	m->requested_deadline = MODEL_NO_DEADLINE;
	m->audit_timer = (struct timer){ audit_expired, .immortal = true };
	TAILQ_INIT(&m->timers);
	enter(m);
	model_add_options(m, options, m);
	model_add_counters(m, counters, m);
	uat_create(m);
	m->chip = choose_chip(list);
	m->state = m->chip->create(m);
	if (!apply_options(m, list)) {
		model_destroy(m);
		return NULL;
	}

	m->chip->reset(m->state);
	return m;
}

void model_destroy(struct model *m)
{
	if (!m)
		return;
	m->dead = true;
	while (!TAILQ_EMPTY(&m->timers))
		timer_stop(m, TAILQ_FIRST(&m->timers));
	m->chip->destroy(m->state);
	uat_destroy(m);
	free(m);
}

size_t model_windows(const struct model *m, const struct model_window **windows)
{
	*windows = m->chip->windows;
	return m->chip->window_count;
}

static bool in_control_window(u64 pa)
{
	return pa - MODEL_CONTROL_BASE < MODEL_CONTROL_SIZE;
}

u64 model_read(struct model *m, u64 pa, unsigned int size)
{
	u64 value;

	if (in_control_window(pa))
		return control_read(m, pa - MODEL_CONTROL_BASE, size);
	enter(m);
	value = m->chip->read(m->state, pa, size);
	leave(m);
	return value;
}

void model_write(struct model *m, u64 pa, unsigned int size, u64 value)
{
	enter(m);
	if (in_control_window(pa)) {
		control_write(m, pa - MODEL_CONTROL_BASE, size, value);
	} else {
		if (!m->audit_timer.armed)
			timer_start(m, &m->audit_timer, AUDIT_PERIOD_NS);
		m->chip->write(m->state, pa, size, value);
	}
	leave(m);
}

void model_timer(struct model *m)
{
	struct timer *timer;

	enter(m);
	m->requested_deadline = MODEL_NO_DEADLINE;
	while ((timer = TAILQ_FIRST(&m->timers)) && timer->deadline <= m->now) {
		timer_stop(m, timer);
		if (!m->dead || timer->immortal)
			timer->expired(timer);
	}
	leave(m);
}

void model_tlbi(struct model *m, enum model_tlbi op, u64 operand)
{
	enter(m);
	uat_invalidate(m, op, operand);
	leave(m);
}

int model_command(struct model *m, const char *command, char *reply, size_t reply_size)
{
	int err;

	enter(m);
	err = control_command(m, command, reply, reply_size);
	leave(m);
	return -err;
}
