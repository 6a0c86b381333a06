/* SPDX-License-Identifier: GPL-2.0-only */
/* How tests pace, disturb and inspect the three engines, on any chip. */
#ifndef MODEL_STEERING_H
#define MODEL_STEERING_H

#include "layout.h"

enum { ENGINE_VERTEX, ENGINE_FRAGMENT, ENGINE_COMPUTE, ENGINES };

/* The values of the options "retire" and "inject". A chip may add injections. */
enum { RETIRE_PROMPT, RETIRE_EARLY, RETIRE_LATE };
enum { INJECT_NONE, INJECT_FAULT, INJECT_HANG, INJECT_CRASH, INJECT_STUCK_FRAGMENT,
	INJECT_SOFT_FAULT, INJECT_LOCKUP, INJECT_COMMON };

#define INJECTIONS	"none", "fault", "hang", "crash", "stuck_fragment", "soft_fault", "lockup"

/* How long the conditions that raise no interrupt take with "retire=late". */
#define LATE_NS		(2 * NS_PER_MS)

extern const char *const engine_names[ENGINES];

struct descriptor_copy {
	u8 bytes[LAYOUT_MAX_SIZE];
	size_t size;
};

/* The numbers are options and counters. The chip adds the options "pause" and "inject". */
struct steering {
	struct model *m;
	u64 pause, work_ns, engine_ns[ENGINES], report_ns, jitter, compute_exclusive;
	u64 retire, double_events;
	u64 inject, inject_on, inject_context, inject_skip;
	u64 last_context;			/* of the work started last */
	struct descriptor_copy last[ENGINES];	/* fetched last */
};

void steering_init(struct model *m, struct steering *s);

/* Takes up the options that the machine was started with. */
void steering_reset(struct steering *s);

/* The time of the next work on @engine. */
u64 steering_duration(struct steering *s, unsigned int engine);

/* Returns the injection that hits the work at @va as it starts, and uses it up. */
unsigned int steering_take_injection(struct steering *s, unsigned int engine, unsigned int context,
				     u64 va);

/* The commands that inspect memory, and "last". Returns 0 or a negative errno. */
int steering_command(struct steering *s, const char *verb, const char *argument, FILE *reply);

#endif /* MODEL_STEERING_H */
