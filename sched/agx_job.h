/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_JOB_H
#define AGX_JOB_H

#include <drm/drm_device.h>
#include <drm/gpu_scheduler.h>

#include "fw/agx_command.h"
#include "mmu/agx_vm.h"
#include "sched/agx_fairness.h"

/* drm_sched keeps one fence of each timeline, and holds each new one against all of them. */
#define AGX_MAX_DEPENDENCIES	1024

struct agx_queue;

/**
 * struct agx_job - the commands of one submit
 * @base: drm_sched's job
 * @queue: a counted reference
 * @done: the hardware fence
 * @admission: signals when a job that had to wait for slots has them
 * @vm_use: keeps the mappings that it was submitted with
 * @kinds: mask of the &enum agx_command_kind that it has
 * @owner: the process that submitted it
 * @has_out_sync: user space can see its fence
 * @refusal: why none of it may reach the firmware, or 0. Set before it is pushed, or
 *	under &agx_fw.lock before it is run.
 * @wait_link: in &agx_scheduler.waiting or &agx_queue.unpublished; under &agx_fw.lock
 * @admitted: drm_sched may run it; under &agx_fw.lock
 * @has_slots: and it has acquired them; under &agx_fw.lock
 * @in_scheduler: drm_sched has not yet freed it; under &agx_fw.lock
 * @reserved: how many of the first commands have their memory
 * @published: how many of the first the firmware has been given; under &agx_fw.lock
 * @unsettled: commands that have neither retired nor been cancelled; under &agx_fw.lock
 * @fairness: under &agx_fw.lock
 * @signal_link: in &agx_queue.unsignalled; under &agx_queue.lock
 * @unfinished: commands that its fence waits for; under &agx_queue.lock
 * @error: for its fence; under &agx_queue.lock
 * @count: how many commands it has
 * @commands: in the order of submission
 */
struct agx_job {
	struct drm_sched_job base;
	struct agx_queue *queue;
	struct dma_fence *done;
	struct dma_fence *admission;
	struct agx_vm_use vm_use;
	unsigned long kinds;
	struct drm_wedge_task_info owner;
	bool has_out_sync;
	int refusal;

	struct list_head wait_link;
	bool admitted;
	bool has_slots;
	bool in_scheduler;
	unsigned int reserved;
	unsigned int published;
	unsigned int unsettled;
	struct agx_fairness_job fairness;

	struct list_head signal_link;
	unsigned int unfinished;
	int error;

	unsigned int count;
	struct agx_command commands[] __counted_by(count);
};

static inline struct agx_job *to_agx_job(struct drm_sched_job *base)
{
	return container_of(base, struct agx_job, base);
}

/* The sequence number of a pushed job's fence, even after drm_sched has let go of that. */
static inline u64 agx_job_number(const struct agx_job *job)
{
	return job->done->seqno;
}

struct agx_job *agx_job_create(struct agx_queue *queue, unsigned int count, u64 client_id);
int agx_job_add_dependency(struct agx_job *job, struct dma_fence *fence);
int agx_job_reserve(struct agx_job *job);
struct dma_fence *agx_job_push(struct agx_job *job);
void agx_job_discard(struct agx_job *job);

/* For the files of sched/ only. */
bool agx_job_admit_locked(struct agx_job *job);
struct dma_fence *agx_job_wait_for_admission(struct agx_job *job);
void agx_job_cancel_locked(struct agx_job *job, int error);
void agx_job_command_finished(struct agx_command *command);
void agx_job_command_retired(struct agx_command *command);
void agx_job_leave_scheduler_locked(struct agx_job *job);

/* Tells lockdep that fences wait for the rest of the scope; drm_sched does not. */
DEFINE_LOCK_GUARD_0(agx_signalling, _T->cookie = dma_fence_begin_signalling(),
		    dma_fence_end_signalling(_T->cookie), bool cookie)

/* For the ioctls. */
DEFINE_FREE(agx_job_discard, struct agx_job *, if (!IS_ERR_OR_NULL(_T)) agx_job_discard(_T))

#endif /* AGX_JOB_H */
