// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The device's scheduler
 *
 * The firmware chooses among the work that it has been given, so the host only
 * decides what to give it and when to give it up. The interrupt signals fences.
 * All else is *service*: answering the firmware, retiring commands, and passing
 * what they held to the jobs and queues that wait for it.
 *
 * Service runs when drm_sched frees a job, and on a worker when the firmware has
 * a request or somebody waits. Some conditions for retiring raise no interrupt,
 * and an interrupt can be lost, so a timer backs these up while anything is
 * outstanding. An idle device has no timer.
 *
 * After a failure all fences are signalled with an error, but nothing that the
 * firmware was given is ever freed: there is no proof that it has stopped.
 */

#include <linux/seq_file.h>

#include "fw/agx_backend.h"
#include "sched/agx_job.h"
#include "sched/agx_queue.h"
#include "sched/agx_sched_vm.h"
#include "sched/agx_scheduler.h"

#define AGX_POLL_RUNNING_MS	50
#define AGX_POLL_SETTLING_MS	1
#define AGX_SHUTDOWN_WAIT_MS	1000

/* Any context. */
void agx_scheduler_kick(struct agx_scheduler *scheduler)
{
	queue_work(scheduler->wq, &scheduler->service_work);
}

static void agx_scheduler_poll(struct timer_list *timer)
{
	agx_scheduler_kick(container_of(timer, struct agx_scheduler, poll_timer));
}

static void agx_scheduler_set_timer(struct agx_scheduler *scheduler, enum agx_activity activity)
{
	unsigned int ms = activity == AGX_RUNNING ? AGX_POLL_RUNNING_MS : AGX_POLL_SETTLING_MS;

	if (activity == AGX_IDLE) {
		agx_watchdog_stop(&scheduler->watchdog);
		timer_delete(&scheduler->poll_timer);
		if (scheduler->suspended)
			wake_up(&scheduler->idle_wait);
	} else {
		agx_watchdog_start(&scheduler->watchdog);
		if (activity == AGX_STARTING)
			agx_watchdog_note_progress(&scheduler->watchdog);
		timer_reduce(&scheduler->poll_timer, jiffies + msecs_to_jiffies(ms));
	}
}

void agx_scheduler_published_locked(struct agx_scheduler *scheduler)
{
	lockdep_assert_held(&scheduler->fw->lock);

	scheduler->batches++;
	agx_scheduler_set_timer(scheduler, AGX_RUNNING);
}

void agx_scheduler_note_abandoned(struct agx_scheduler *scheduler)
{
	atomic_set_release(&scheduler->abandoned, true);
	agx_scheduler_kick(scheduler);
}

/* Strictly in order, except that jobs that will not run need nothing and may pass. */
static void agx_scheduler_admit(struct agx_scheduler *scheduler)
{
	struct agx_job *job, *next;
	bool exhausted = false;

	list_for_each_entry_safe(job, next, &scheduler->waiting, wait_link) {
		if (exhausted && !agx_queue_error(job->queue))
			continue;

		if (agx_job_admit_locked(job)) {
			list_del_init(&job->wait_link);
			dma_fence_signal(job->admission);
			continue;
		}

		/* This runs for every finished job, so it must not always walk the whole line. */
		if (!atomic_xchg(&scheduler->abandoned, false))
			return;
		exhausted = true;
	}
}

static void agx_scheduler_unblock(struct agx_scheduler *scheduler)
{
	struct list_head *blocked = &scheduler->blocked;
	struct agx_queue *queue = list_first_entry(blocked, typeof(*queue), blocked_link);

	/* A queue that advances moves to the end, where it must not be met again. */
	for (size_t left = list_count_nodes(blocked); left; left--) {
		struct agx_queue *next = list_next_entry(queue, blocked_link);

		agx_queue_publish_locked(queue);
		queue = next;
	}
}

static void agx_scheduler_check_watchdog(struct agx_scheduler *scheduler)
{
	unsigned int ms = agx_watchdog_expired(&scheduler->watchdog);
	struct agx_fw *fw = scheduler->fw;
	bool alone = !ms;

	if (alone && fw->backend->longest_wait_locked)
		ms = agx_watchdog_overdue(fw->backend->longest_wait_locked(fw));

	if (ms && agx_fw_fail(fw, AGX_FAILURE_HANG))
		agx_incident_hang_locked(&scheduler->incidents, ms, alone,
					 fw->backend->find_hung_locked(fw));
}

void agx_scheduler_service_locked(struct agx_scheduler *scheduler)
{
	struct agx_fw *fw = scheduler->fw;

	lockdep_assert_held(&fw->lock);

	if (agx_fw_failure(fw))
		return;

	scheduler->service_runs++;
	agx_scheduler_set_timer(scheduler, fw->backend->service_locked(fw));
	agx_scheduler_check_watchdog(scheduler);

	if (!list_empty(&scheduler->blocked))
		agx_scheduler_unblock(scheduler);
	agx_scheduler_admit(scheduler);
}

static void agx_scheduler_wedge_locked(struct agx_scheduler *scheduler)
{
	int error = agx_fw_failure(scheduler->fw) == AGX_FAILURE_HANG ? -ETIMEDOUT : -EIO;
	struct agx_sched_vm *vm;
	struct agx_queue *queue;

	scheduler->wedged = true;
	agx_incident_failure_locked(&scheduler->incidents);
	agx_scheduler_set_timer(scheduler, AGX_IDLE);
	list_for_each_entry(queue, &scheduler->queues, link)
		agx_queue_fail_locked(queue, error);
	list_for_each_entry(vm, &scheduler->vms, link)
		agx_gate_abandon(&vm->vm->gate);
	agx_scheduler_admit(scheduler);
}

static void agx_scheduler_service(struct work_struct *work)
{
	struct agx_scheduler *scheduler = container_of(work, typeof(*scheduler), service_work);
	struct agx_fw *fw = scheduler->fw;

	guard(agx_signalling)();
	guard(mutex)(&fw->lock);

	agx_scheduler_service_locked(scheduler);
	if (agx_fw_failure(fw) && !scheduler->wedged)
		agx_scheduler_wedge_locked(scheduler);
}

static struct agx_scheduler *agx_command_scheduler(const struct agx_command *command)
{
	const struct agx_job *job = command->job;

	return job->queue->scheduler;
}

static void agx_scheduler_finished(struct agx_command *command)
{
	struct agx_scheduler *scheduler = agx_command_scheduler(command);

	agx_watchdog_note_progress(&scheduler->watchdog);
	agx_job_command_finished(command);

	/* Whoever starts to wait kicks the service too, so a stale answer does no harm. */
	if (!list_empty(&scheduler->blocked) || !list_empty(&scheduler->waiting))
		agx_scheduler_kick(scheduler);
}

static void agx_scheduler_attention(void *listener)
{
	agx_scheduler_kick(listener);
}

static void agx_scheduler_halted(void *listener, const struct agx_fault *fault,
				 const struct agx_command *culprit)
{
	struct agx_scheduler *scheduler = listener;

	agx_incident_halt_locked(&scheduler->incidents, fault, culprit);
}

static u32 agx_scheduler_tvb_grow(void *listener, struct agx_fw_tvb *tvb, u32 blocks)
{
	struct agx_scheduler *scheduler = listener;

	agx_watchdog_note_growth(&scheduler->watchdog);

	return agx_tvb_grow(tvb->owner, blocks);
}

static int agx_scheduler_tvb_create(void *listener, struct agx_fw_tvb *tvb)
{
	struct agx_scheduler *scheduler = listener;

	return agx_tvb_create_lent(&scheduler->tvbs, tvb);
}

static void agx_scheduler_tvb_lend(struct agx_fw_tvb *tvb, struct agx_fw_vm *fw_vm)
{
	struct agx_sched_vm *vm = fw_vm ? fw_vm->owner : NULL;

	agx_tvb_lend(tvb->owner, vm ? &vm->user : NULL);
}

static const struct agx_fw_events agx_scheduler_events = {
	.finished = agx_scheduler_finished,
	.retired = agx_job_command_retired,
	.attention = agx_scheduler_attention,
	.halted = agx_scheduler_halted,
	.tvb_grow = agx_scheduler_tvb_grow,
	.tvb_create = agx_scheduler_tvb_create,
	.tvb_lend = agx_scheduler_tvb_lend,
};

/* Tells lockdep the order of the device's locks, and that none is held across reclaim. */
static void agx_scheduler_prime_lockdep(struct agx_scheduler *scheduler)
{
	guard(agx_signalling)();
	guard(mutex)(&scheduler->fw->reclaim.lock);
	guard(mutex)(&scheduler->tvbs.lock);

	might_lock(&scheduler->fw->lock);
}

/* Only a device whose firmware was never started gets here. */
static void agx_scheduler_fini(void *data)
{
	struct agx_scheduler *scheduler = data;

	agx_tvb_shrinker_fini(&scheduler->tvbs);
	destroy_workqueue(scheduler->wq);
}

int agx_scheduler_init(struct agx_scheduler *scheduler, struct drm_device *drm, struct agx_fw *fw)
{
	int err;

	scheduler->drm = drm;
	scheduler->fw = fw;
	agx_tvb_manager_init(&scheduler->tvbs, fw);
	INIT_WORK(&scheduler->service_work, agx_scheduler_service);
	agx_incidents_init(&scheduler->incidents, drm, fw);
	init_waitqueue_head(&scheduler->idle_wait);
	timer_setup(&scheduler->poll_timer, agx_scheduler_poll, 0);
	INIT_LIST_HEAD(&scheduler->waiting);
	INIT_LIST_HEAD(&scheduler->blocked);
	INIT_LIST_HEAD(&scheduler->queues);
	INIT_LIST_HEAD(&scheduler->vms);
	agx_fairness_init(&scheduler->fairness);
	agx_scheduler_prime_lockdep(scheduler);

	fw->events = &agx_scheduler_events;
	fw->listener = scheduler;

	/* A busy desktop must not hold up the frame that it is waiting for. */
	scheduler->wq = alloc_workqueue("agx", WQ_MEM_RECLAIM | WQ_HIGHPRI | WQ_PERCPU, 0);
	if (!scheduler->wq)
		return -ENOMEM;

	err = agx_tvb_shrinker_init(&scheduler->tvbs);
	if (err) {
		destroy_workqueue(scheduler->wq);
		return err;
	}

	return devm_add_action_or_reset(drm->dev, agx_scheduler_fini, scheduler);
}

/*
 * Holds further jobs back, and waits until those that are published have retired. The
 * watchdog bounds that. A job that waits for a fence is no concern of the firmware's.
 */
void agx_scheduler_suspend(struct agx_scheduler *scheduler)
{
	scoped_guard(mutex, &scheduler->fw->lock)
		scheduler->suspended = true;

	/* If only the firmware's start-up has begun, the service has yet to note that. */
	flush_work(&scheduler->service_work);
	wait_event_idle(scheduler->idle_wait, !READ_ONCE(scheduler->watchdog.running));
}

void agx_scheduler_resume(struct agx_scheduler *scheduler)
{
	scoped_guard(mutex, &scheduler->fw->lock)
		scheduler->suspended = false;

	agx_scheduler_kick(scheduler);
}

/* Gives running jobs a moment, and fails the rest. Then nothing more is sent to the firmware. */
void agx_scheduler_shut_down(struct agx_scheduler *scheduler)
{
	scoped_guard(mutex, &scheduler->fw->lock)
		scheduler->suspended = true;
	wait_event_timeout(scheduler->idle_wait, !READ_ONCE(scheduler->watchdog.running),
			   msecs_to_jiffies(AGX_SHUTDOWN_WAIT_MS));

	agx_fw_fail(scheduler->fw, AGX_FAILURE_SHUTDOWN);
	flush_work(&scheduler->service_work);
}

void agx_scheduler_show(struct agx_scheduler *scheduler, struct seq_file *seq)
{
	guard(mutex)(&scheduler->fw->lock);

	seq_printf(seq, "service_runs: %llu\n", scheduler->service_runs);
	seq_printf(seq, "batches: %llu\n", scheduler->batches);
	seq_printf(seq, "queues: %zu\n", list_count_nodes(&scheduler->queues));
	seq_printf(seq, "blocked_queues: %zu\n", list_count_nodes(&scheduler->blocked));
	seq_printf(seq, "jobs_waiting_for_slots: %zu\n", list_count_nodes(&scheduler->waiting));
	scheduler->fw->backend->show_stats_locked(scheduler->fw, seq);
}
