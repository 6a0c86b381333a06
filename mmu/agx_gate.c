// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The gate
 *
 * On a chip that cannot recover from a fault, a page that vanishes under a running job costs a
 * reboot, and a submit does not say which pages it uses. So a mapping is removed or replaced only
 * behind the closed gate of its VM: the commands that the firmware has been given have left, and
 * no other enters. Jobs that are not yet published are never waited for, since they may depend
 * on whoever makes the change.
 *
 * Fences wait for a closed gate. Whoever closes it must not allocate, or wait for a lock that is
 * held across an allocation, before opening it again.
 */

#include <linux/cleanup.h>
#include <linux/sched/signal.h>

#include "mmu/agx_gate.h"

/* A job can run for longer than a task may seem hung, and the watchdog bounds that. */
#define AGX_GATE_WAIT	(TASK_KILLABLE | TASK_NOLOAD)

void agx_gate_init(struct agx_gate *gate)
{
	*gate = (struct agx_gate){};
	init_waitqueue_head(&gate->emptied);
}

/* If it is closed, &agx_gate.reopened will be called. */
bool agx_gate_enter(struct agx_gate *gate)
{
	guard(spinlock_irqsave)(&gate->emptied.lock);

	if (gate->closers)
		gate->turned_away = true;
	else
		gate->running++;

	return !gate->closers;
}

void agx_gate_leave(struct agx_gate *gate)
{
	guard(spinlock_irqsave)(&gate->emptied.lock);

	if (!--gate->running)
		wake_up_all_locked(&gate->emptied);
}

void agx_gate_abandon(struct agx_gate *gate)
{
	guard(spinlock_irqsave)(&gate->emptied.lock);

	gate->abandoned = true;
	wake_up_all_locked(&gate->emptied);
}

/* Closes it if no command is running. */
bool agx_gate_try_close(struct agx_gate *gate)
{
	guard(spinlock_irqsave)(&gate->emptied.lock);

	gate->closers += !gate->running;

	return !gate->running;
}

/* Returns 0, -EINTR if the task is killed, or -EIO if the running commands will never end. */
int agx_gate_close(struct agx_gate *gate)
{
	int err;

	scoped_guard(spinlock_irqsave, &gate->emptied.lock)
		gate->closers++;

	if (wait_event_state(gate->emptied, !READ_ONCE(gate->running) || READ_ONCE(gate->abandoned),
			     AGX_GATE_WAIT))
		err = -EINTR;
	else
		err = READ_ONCE(gate->running) ? -EIO : 0;

	if (err)
		agx_gate_open(gate);

	return err;
}

void agx_gate_open(struct agx_gate *gate)
{
	scoped_guard(spinlock_irqsave, &gate->emptied.lock) {
		if (--gate->closers || !gate->turned_away)
			return;
		gate->turned_away = false;
	}

	gate->reopened(gate->listener);
}
