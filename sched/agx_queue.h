/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_QUEUE_H
#define AGX_QUEUE_H

#include <linux/kref.h>

#include <drm/gpu_scheduler.h>

#include "sched/agx_fairness.h"

struct agx_fw_queue;
struct agx_sched_vm;
struct agx_scheduler;
struct agx_usage;

/**
 * struct agx_queue - a UAPI queue
 * @ref: held by its handle and by its jobs
 * @scheduler: the device's
 * @vm: a counted reference
 * @usage: its client's engine time; a counted reference
 * @fw_queue: the back end's state
 * @sched: waits for its jobs' fences, and bounds how many are past that
 * @entity: the only one of @sched
 * @fence_context: of its jobs' hardware fences
 * @abandoned: its process was killed, so what is not yet published is cancelled
 * @free_work: frees it
 * @submit_lock: orders submits; outermost, and held across reclaim
 * @submitted: how many jobs it has had; under @submit_lock
 * @after_compute: the last of them ends with a compute command; under @submit_lock
 * @link: in &agx_scheduler.queues; under &agx_fw.lock
 * @blocked_link: in &agx_scheduler.blocked, or empty; under &agx_fw.lock
 * @unpublished: jobs that have been run and are not wholly published, oldest first;
 *	under &agx_fw.lock
 * @run: how many of its jobs drm_sched has run; written under &agx_fw.lock
 * @skipping: the next job to be admitted follows one that failed; under &agx_fw.lock
 * @fairness: its compute work; under &agx_fw.lock
 * @lock: covers the rest; taken in the interrupt
 * @unsignalled: jobs that have been run, oldest first
 * @failing: the next job to signal follows one that failed
 */
struct agx_queue {
	struct kref ref;
	struct agx_scheduler *scheduler;
	struct agx_sched_vm *vm;
	struct agx_usage *usage;
	struct agx_fw_queue *fw_queue;
	struct drm_gpu_scheduler sched;
	struct drm_sched_entity entity;
	u64 fence_context;
	bool abandoned;
	struct rcu_work free_work;

	struct mutex submit_lock; /* orders submits */
	u64 submitted;
	bool after_compute;

	struct list_head link;
	struct list_head blocked_link;
	struct list_head unpublished;
	u64 run;
	bool skipping;
	struct agx_fairness_queue fairness;

	spinlock_t lock; /* guards the rest */
	struct list_head unsignalled;
	bool failing;
};

struct agx_queue *agx_queue_create(struct agx_sched_vm *vm, struct agx_usage *usage, u32 priority,
				   u64 shader_base);
void agx_queue_close(struct agx_queue *queue, bool abandon);
void agx_queue_put(struct agx_queue *queue);

static inline struct agx_queue *agx_queue_get(struct agx_queue *queue)
{
	kref_get(&queue->ref);
	return queue;
}

/* The context of the fences that user space gets from the queue. */
static inline u64 agx_queue_id(const struct agx_queue *queue)
{
	return queue->entity.fence_context + 1;
}

/* At most this many of its jobs have yet to be run. Under &agx_queue.submit_lock. */
static inline u64 agx_queue_backlog(const struct agx_queue *queue)
{
	return queue->submitted - READ_ONCE(queue->run);
}

/* For the files of sched/ only. */
int agx_queue_error(const struct agx_queue *queue);
void agx_queue_publish_locked(struct agx_queue *queue);
void agx_queue_signal_locked(struct agx_queue *queue);
void agx_queue_fail_locked(struct agx_queue *queue, int error);

/* For the ioctls. */
DEFINE_FREE(agx_queue_put, struct agx_queue *, if (_T) agx_queue_put(_T))

#endif /* AGX_QUEUE_H */
