/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_GATE_H
#define AGX_GATE_H

#include <linux/wait.h>

/**
 * struct agx_gate - keeps a VM's running commands and changes to its mappings apart
 * @reopened: a command that was turned away may try again. NULL if the chip needs no gate.
 * @listener: its argument, which outlives the gate
 * @emptied: woken when @running falls to 0; its lock covers the rest
 * @running: commands that have entered and not left
 * @closers: how many keep it closed
 * @turned_away: a command has found it closed
 * @abandoned: the device has failed, so no command will leave
 */
struct agx_gate {
	void (*reopened)(void *listener);
	void *listener;
	wait_queue_head_t emptied;
	unsigned int running;
	unsigned int closers;
	bool turned_away;
	bool abandoned;
};

void agx_gate_init(struct agx_gate *gate);

static inline bool agx_gate_is_needed(const struct agx_gate *gate)
{
	return gate->reopened;
}

/* For commands. None of these sleeps. */
bool agx_gate_enter(struct agx_gate *gate);
void agx_gate_leave(struct agx_gate *gate);
void agx_gate_abandon(struct agx_gate *gate);

/* For changes. After either of the first two succeeds, the third is due. */
bool agx_gate_try_close(struct agx_gate *gate);
int agx_gate_close(struct agx_gate *gate);
void agx_gate_open(struct agx_gate *gate);

#endif /* AGX_GATE_H */
