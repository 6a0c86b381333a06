// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>

#include "inspect.h"
#include "steering.h"

#define MAX_WORK_NS	(3600 * NS_PER_S)

const char *const engine_names[ENGINES] = { "vertex", "fragment", "compute" };

void steering_reset(struct steering *s)
{
	if (s->jitter)
		s->m->seed = s->jitter;
}

static void jitter_changed(void *owner)
{
	steering_reset(owner);
}

#define OPTION(key)	.name = #key, .offset = offsetof(struct steering, key)
#define ENGINE_NS(key, engine) \
	{ key, offsetof(struct steering, engine_ns[engine]), .max = MAX_WORK_NS }

void steering_init(struct model *m, struct steering *s)
{
	static const char *const retirements[] = { "prompt", "early", "late", NULL };
	static const char *const targets[] = { "vertex", "fragment", "compute", "any", NULL };
	static const struct option options[] = {
		{ OPTION(work_ns), .initial = 20 * NS_PER_US, .max = MAX_WORK_NS },
		ENGINE_NS("vertex_ns", ENGINE_VERTEX),
		ENGINE_NS("fragment_ns", ENGINE_FRAGMENT),
		ENGINE_NS("compute_ns", ENGINE_COMPUTE),
		{ OPTION(report_ns), .initial = 2 * NS_PER_US, .max = NS_PER_S },
		{ OPTION(jitter), .max = UINT64_MAX, .changed = jitter_changed },
		{ OPTION(retire), .choices = retirements },
		{ OPTION(double_events), .max = 1 },
		{ OPTION(compute_exclusive), .max = 1 },
		{ OPTION(inject_on), .initial = ENGINES, .choices = targets },
		{ OPTION(inject_context), .max = CONTEXTS - 1 },
		{ OPTION(inject_skip), .max = UINT64_MAX },
		{}
	};
	static const struct counter counters[] = {
		{ "last_context", offsetof(struct steering, last_context) },
		{}
	};

	s->m = m;
	model_add_options(m, options, s);
	model_add_counters(m, counters, s);
}

/* With jitter, from nothing to twice the usual, and now and then far longer. */
u64 steering_duration(struct steering *s, unsigned int engine)
{
	u64 ns = s->engine_ns[engine] ?: s->work_ns;

	if (!s->jitter)
		return ns;
	return model_random(s->m) % (ns * (model_random(s->m) % 32 ? 2 : 32) + 1);
}

unsigned int steering_take_injection(struct steering *s, unsigned int engine, unsigned int context,
				     u64 va)
{
	unsigned int injection = s->inject;

	if (!injection || (s->inject_on != ENGINES && s->inject_on != engine) ||
	    (s->inject_context && s->inject_context != context) ||
	    (injection == INJECT_STUCK_FRAGMENT && engine != ENGINE_FRAGMENT))
		return INJECT_NONE;
	if (s->inject_skip) {
		s->inject_skip--;
		return INJECT_NONE;
	}
	s->inject = INJECT_NONE;
	trace(s->m, "inject", "\"va\":\"%#lx\"", va);
	return injection;
}

static int last(struct steering *s, const char *argument, FILE *reply)
{
	for (int i = 0; i < ENGINES; i++) {
		if (strcmp(argument, engine_names[i]))
			continue;
		print_hex(reply, s->last[i].bytes, s->last[i].size);
		return s->last[i].size ? 0 : -ENOENT;
	}
	fprintf(reply, "%s: not vertex, fragment or compute", argument);
	return -EINVAL;
}

int steering_command(struct steering *s, const char *verb, const char *argument, FILE *reply)
{
	if (!strcmp(verb, "peek"))
		return inspect_peek(s->m, s->last_context, argument, reply);
	if (!strcmp(verb, "walk"))
		return inspect_walk(s->m, s->last_context, argument, reply);
	if (!strcmp(verb, "fill"))
		return inspect_fill(s->m, s->last_context, argument, reply);
	if (!strcmp(verb, "count"))
		return inspect_count(s->m, s->last_context, argument, reply);
	if (!strcmp(verb, "last"))
		return last(s, argument, reply);
	fprintf(reply,
		"%s: the commands are set, get, counters, audit, peek, walk, fill, count and last",
		verb);
	return -EINVAL;
}
