/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_OPENING_H
#define AGX_G17_OPENING_H

#include <linux/ktime.h>
#include <linux/mutex.h>

#include "fw/g17/agx_g17_primer.h"

/**
 * enum agx_g17_phase - how far the opening has come
 * @AGX_G17_DORMANT: the coprocessors wait for their init data, and the host for a job
 * @AGX_G17_INITIALISING: the host waits for both to acknowledge it
 * @AGX_G17_STARTING: the primary has been told to start, and the secondary not yet
 * @AGX_G17_SETTLING: both have been
 * @AGX_G17_PRIMING: the primer runs
 * @AGX_G17_OPEN: jobs may
 */
enum agx_g17_phase {
	AGX_G17_DORMANT,
	AGX_G17_INITIALISING,
	AGX_G17_STARTING,
	AGX_G17_SETTLING,
	AGX_G17_PRIMING,
	AGX_G17_OPEN,
};

/**
 * struct agx_g17_opening - the part of the start-up that comes with the first job
 * @prepare_lock: serialises obtaining its memory; taken before any stock's locks
 * @prepared: bit n is set once a command of kind n can begin it
 * @primer: prepared under @prepare_lock, and then under &agx_fw.lock
 * @primed: the primer has been staged; under &agx_fw.lock
 * @phase: written under &agx_fw.lock
 * @deadline: when the phase ends, or has failed; under &agx_fw.lock
 */
struct agx_g17_opening {
	struct mutex prepare_lock; /* held across reclaim */
	unsigned long prepared;
	struct agx_g17_primer primer;
	bool primed;
	enum agx_g17_phase phase;
	ktime_t deadline;
};

static inline bool agx_g17_is_dormant(const struct agx_g17_opening *opening)
{
	return READ_ONCE(opening->phase) == AGX_G17_DORMANT;
}

static inline bool agx_g17_is_open(const struct agx_g17_opening *opening)
{
	return READ_ONCE(opening->phase) == AGX_G17_OPEN;
}

void agx_g17_opening_init(struct agx_g17 *g17);
int agx_g17_opening_prepare(struct agx_g17 *g17, enum agx_command_kind kind);
void agx_g17_opening_begin_locked(struct agx_g17 *g17);
bool agx_g17_opening_advance_locked(struct agx_g17 *g17);
int agx_g17_open_at_probe(struct agx_g17 *g17);
const char *agx_g17_phase_name(enum agx_g17_phase phase);

#endif /* AGX_G17_OPENING_H */
