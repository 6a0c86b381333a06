// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Queues
 *
 * Each UAPI queue has a drm_sched of its own with one entity, which waits for a
 * job's fences and then runs it. Jobs are published in order, and their fences
 * signal in order, although a render and a compute command may finish in either.
 *
 * Vulkan splits a submission over several ioctls and puts the application's
 * fence on the last, which must not report success over missing work. So a job
 * that fails and has no out-sync takes the following jobs with it, up to and
 * including the first that has one. Later jobs run again: OpenGL never reads a
 * fence's error, and a queue that stayed dead would be a frozen desktop.
 *
 * Closing a queue only drops a reference. Its jobs run on, or are cancelled as
 * they come up if their process was killed, and a worker frees the queue after
 * the last. The entity is therefore always empty by the time it is destroyed.
 */

#include <linux/slab.h>

#include <drm/drm_device.h>

#include "fw/agx_backend.h"
#include "mmu/agx_mmu.h"
#include "sched/agx_job.h"
#include "sched/agx_job_trace.h"
#include "sched/agx_queue.h"
#include "sched/agx_sched_vm.h"
#include "sched/agx_scheduler.h"
#include "sched/agx_usage.h"

/* Signals the oldest jobs that have nothing unfinished. */
void agx_queue_signal_locked(struct agx_queue *queue)
{
	struct agx_job *job;

	lockdep_assert_held(&queue->lock);

	while ((job = list_first_entry_or_null(&queue->unsignalled, typeof(*job), signal_link))) {
		int error = job->error ?: queue->failing ? -ECANCELED : 0;

		if (job->unfinished)
			break;

		list_del_init(&job->signal_link);
		queue->failing = error && !job->has_out_sync;
		trace_agx_job_signal(job, error);

		if (error)
			dma_fence_set_error(job->done, error);
		dma_fence_signal(job->done);
	}
}

/* Why nothing more of the queue may reach the firmware, or 0. */
int agx_queue_error(const struct agx_queue *queue)
{
	if (agx_fw_failure(queue->scheduler->fw))
		return -EIO;

	return READ_ONCE(queue->abandoned) ? -ECANCELED : 0;
}

/* Returns true once the job needs no further publishing. */
static bool agx_queue_publish_job(struct agx_queue *queue, struct agx_job *job)
{
	struct agx_scheduler *scheduler = queue->scheduler;
	int count = job->refusal ?: agx_queue_error(queue);

	if (!count && !scheduler->suspended && agx_fairness_may_begin_locked(job))
		count = scheduler->fw->backend->publish_locked(queue->fw_queue,
							       &job->commands[job->published],
							       job->count - job->published);
	if (count < 0) {
		agx_job_cancel_locked(job, count);
		return true;
	}

	if (count) {
		if (!job->published)
			agx_fairness_begin_locked(job);
		job->published += count;
		trace_agx_job_publish(job, count);
		agx_scheduler_published_locked(scheduler);
	}

	return job->published == job->count;
}

/* Publishes as much as the firmware has room for, and notes whether that was all. */
void agx_queue_publish_locked(struct agx_queue *queue)
{
	struct agx_scheduler *scheduler = queue->scheduler;
	struct agx_job *job, *next;

	lockdep_assert_held(&scheduler->fw->lock);

	list_for_each_entry_safe(job, next, &queue->unpublished, wait_link) {
		if (!agx_queue_publish_job(queue, job))
			break;

		list_del_init(&job->wait_link);
		/* Queues that compete for something take turns. */
		if (!list_empty(&queue->blocked_link))
			list_move_tail(&queue->blocked_link, &scheduler->blocked);
	}

	if (list_empty(&queue->unpublished)) {
		list_del_init(&queue->blocked_link);
	} else if (list_empty(&queue->blocked_link)) {
		list_add_tail(&queue->blocked_link, &scheduler->blocked);
		/* What it waits for may have finished already, with nobody there to wake. */
		agx_scheduler_kick(scheduler);
	}
}

/* The device has failed: signals all that was run, whatever the firmware still holds. */
void agx_queue_fail_locked(struct agx_queue *queue, int error)
{
	struct agx_job *job;

	scoped_guard(spinlock_irq, &queue->lock) {
		list_for_each_entry(job, &queue->unsignalled, signal_link) {
			if (job->unfinished)
				job->error = job->error ?: error;
			job->unfinished = 0;
		}
		agx_queue_signal_locked(queue);
	}

	agx_queue_publish_locked(queue);
}

static struct dma_fence *agx_queue_prepare_job(struct drm_sched_job *base,
					       struct drm_sched_entity *entity)
{
	struct agx_job *job = to_agx_job(base);
	struct agx_queue *queue = job->queue;
	struct agx_scheduler *scheduler = queue->scheduler;

	guard(agx_signalling)();
	guard(mutex)(&scheduler->fw->lock);

	if (job->admitted)
		return NULL;

	if (queue->skipping && !job->refusal)
		job->refusal = -ECANCELED;
	queue->skipping = job->refusal && !job->has_out_sync;

	/* Were a job to pass those that wait, busy clients would never give their slots up. */
	if ((list_empty(&scheduler->waiting) || job->refusal || agx_queue_error(queue)) &&
	    agx_job_admit_locked(job))
		return NULL;

	list_add_tail(&job->wait_link, &scheduler->waiting);
	agx_scheduler_kick(scheduler);

	return agx_job_wait_for_admission(job);
}

static struct dma_fence *agx_queue_run_job(struct drm_sched_job *base)
{
	struct agx_job *job = to_agx_job(base);
	struct agx_queue *queue = job->queue;

	guard(agx_signalling)();
	guard(mutex)(&queue->scheduler->fw->lock);

	scoped_guard(spinlock_irq, &queue->lock)
		list_add_tail(&job->signal_link, &queue->unsignalled);

	WRITE_ONCE(queue->run, queue->run + 1);
	list_add_tail(&job->wait_link, &queue->unpublished);
	if (list_empty(&queue->blocked_link))
		agx_queue_publish_locked(queue);

	return dma_fence_get(job->done);
}

static enum drm_gpu_sched_stat agx_queue_timedout_job(struct drm_sched_job *base)
{
	/* No timeout is set: the device's watchdog decides. */
	return DRM_GPU_SCHED_STAT_NO_HANG;
}

static void agx_queue_free_job(struct drm_sched_job *base)
{
	struct agx_job *job = to_agx_job(base);
	struct agx_scheduler *scheduler = job->queue->scheduler;

	guard(agx_signalling)();
	guard(mutex)(&scheduler->fw->lock);

	/* This worker wakes for every finished job anyway, so the interrupt need wake no other. */
	if (job->unsettled)
		agx_scheduler_service_locked(scheduler);

	agx_job_leave_scheduler_locked(job);
}

static const struct drm_sched_backend_ops agx_queue_sched_ops = {
	.prepare_job = agx_queue_prepare_job,
	.run_job = agx_queue_run_job,
	.timedout_job = agx_queue_timedout_job,
	.free_job = agx_queue_free_job,
};

static void agx_queue_free(struct work_struct *work)
{
	struct agx_queue *queue = container_of(to_rcu_work(work), typeof(*queue), free_work);
	struct agx_scheduler *scheduler = queue->scheduler;

	drm_sched_entity_fini(&queue->entity);
	drm_sched_fini(&queue->sched);

	scoped_guard(mutex, &scheduler->fw->lock)
		list_del(&queue->link);

	scheduler->fw->backend->queue_destroy(queue->fw_queue);
	agx_sched_vm_put(queue->vm);
	agx_usage_put(queue->usage);
	mutex_destroy(&queue->submit_lock);
	kfree(queue);
}

static int agx_queue_init_sched(struct agx_queue *queue, struct agx_scheduler *scheduler)
{
	struct drm_gpu_scheduler *sched = &queue->sched;
	const struct drm_sched_init_args args = {
		.ops = &agx_queue_sched_ops,
		.submit_wq = scheduler->wq,
		.num_rqs = 1,
		.credit_limit = scheduler->fw->queue_depth,
		.timeout = MAX_SCHEDULE_TIMEOUT,
		.name = "agx",
		.dev = scheduler->drm->dev,
	};
	int err;

	err = drm_sched_init(sched, &args);
	if (err)
		return err;

	/* One run queue has only this priority. The firmware applies the client's. */
	err = drm_sched_entity_init(&queue->entity, DRM_SCHED_PRIORITY_KERNEL, &sched, 1, NULL);
	if (err)
		drm_sched_fini(sched);

	return err;
}

struct agx_queue *agx_queue_create(struct agx_sched_vm *vm, struct agx_usage *usage, u32 priority,
				   u64 shader_base)
{
	struct agx_queue *queue __free(kfree) = kzalloc_obj(*queue, GFP_KERNEL_ACCOUNT);
	struct agx_scheduler *scheduler = vm->scheduler;
	struct agx_fw *fw = scheduler->fw;
	int err;

	if (!queue)
		return ERR_PTR(-ENOMEM);

	queue->fw_queue = fw->backend->queue_create(vm->fw_vm, priority, shader_base);
	if (IS_ERR(queue->fw_queue))
		return ERR_CAST(queue->fw_queue);

	err = agx_queue_init_sched(queue, scheduler);
	if (err) {
		fw->backend->queue_destroy(queue->fw_queue);
		return ERR_PTR(err);
	}

	kref_init(&queue->ref);
	queue->scheduler = scheduler;
	queue->vm = agx_sched_vm_get(vm);
	queue->usage = agx_usage_get(usage);
	queue->fence_context = dma_fence_context_alloc(1);
	INIT_RCU_WORK(&queue->free_work, agx_queue_free);
	mutex_init(&queue->submit_lock);
	INIT_LIST_HEAD(&queue->blocked_link);
	INIT_LIST_HEAD(&queue->unpublished);
	spin_lock_init(&queue->lock);
	INIT_LIST_HEAD(&queue->unsignalled);

	scoped_guard(mutex, &fw->lock)
		list_add_tail(&queue->link, &scheduler->queues);

	return no_free_ptr(queue);
}

/*
 * Whoever signalled a job's fence or its dependency may still be inside drm_sched, with
 * interrupts off, and a fence's readers may be looking at the scheduler's name. A grace
 * period outlasts both.
 */
static void agx_queue_release(struct kref *ref)
{
	struct agx_queue *queue = container_of(ref, typeof(*queue), ref);

	queue_rcu_work(queue->scheduler->fw->mmu->cleanup_wq, &queue->free_work);
}

/* Any context. */
void agx_queue_put(struct agx_queue *queue)
{
	kref_put(&queue->ref, agx_queue_release);
}

/* Drops the handle's reference. With @abandon, jobs that are not yet published are cancelled. */
void agx_queue_close(struct agx_queue *queue, bool abandon)
{
	if (abandon) {
		WRITE_ONCE(queue->abandoned, true);
		agx_scheduler_note_abandoned(queue->scheduler);
	}

	agx_queue_put(queue);
}
