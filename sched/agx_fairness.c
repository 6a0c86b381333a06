// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Compute beside a desktop
 *
 * A compute work cannot be preempted and holds up the other engines, and nothing
 * published can be taken back. Whether the firmware ever puts a render ahead of a
 * full compute lane is unknown. So while another VM renders at all, a queue may
 * have only a little compute work published: a few milliseconds' worth, going by
 * its recent jobs, or two jobs if they are longer. And once it has published that
 * much past another VM's waiting render, it stops until that render has retired.
 *
 * It waits only for renders that were published at that moment, so it advances
 * however busy the desktop is. Short jobs still go out in depth, and a machine
 * that only computes is not held back at all.
 */

#include <linux/time64.h>

#include "fw/agx_fw.h"
#include "sched/agx_fairness.h"
#include "sched/agx_job.h"
#include "sched/agx_queue.h"
#include "sched/agx_sched_vm.h"
#include "sched/agx_scheduler.h"

/* Half a frame at 120 Hz. */
#define AGX_COMPUTE_LEAD_NS	(4 * NSEC_PER_MSEC)
/* One that runs and one that is ready, so that the GPU never waits for the host. */
#define AGX_COMPUTE_MIN_JOBS	2
#define AGX_COMPUTE_HISTORY	4

void agx_fairness_init(struct agx_fairness *fairness)
{
	INIT_LIST_HEAD(&fairness->renders);
}

static struct agx_fairness *agx_fairness_of(struct agx_sched_vm *vm)
{
	lockdep_assert_held(&vm->scheduler->fw->lock);

	return &vm->scheduler->fairness;
}

/* The ticket of the oldest published render of another VM, or U64_MAX. */
static u64 agx_fairness_oldest_rival(struct agx_sched_vm *vm)
{
	struct agx_job *job;

	list_for_each_entry(job, &agx_fairness_of(vm)->renders, fairness.link)
		if (job->queue->vm != vm)
			return job->fairness.ticket;

	return U64_MAX;
}

static u64 agx_fairness_job_ns(const struct agx_fairness_queue *compute)
{
	return compute->measured ? compute->job_ns : AGX_COMPUTE_LEAD_NS;
}

static bool agx_fairness_has_turn(struct agx_job *job)
{
	struct agx_fairness_queue *compute = &job->queue->fairness;
	struct agx_sched_vm *vm = job->queue->vm;
	struct agx_fairness *fairness = agx_fairness_of(vm);
	u64 job_ns = agx_fairness_job_ns(compute);
	u64 rival;

	if (!test_bit(AGX_COMPUTE, &job->kinds) || fairness->rendering_vms == vm->has_rendered)
		return true;

	if (compute->jobs >= AGX_COMPUTE_MIN_JOBS && compute->jobs * job_ns >= AGX_COMPUTE_LEAD_NS)
		return false;

	rival = agx_fairness_oldest_rival(vm);
	if (compute->yield_to ? rival > compute->yield_to : rival == U64_MAX) {
		compute->lead_ns = 0;
		return true;
	}

	/* What went out before that render did not pass it. */
	if (rival > compute->last_ticket)
		compute->lead_ns = 0;

	if (!compute->yield_to && compute->lead_ns + compute->jobs * job_ns < AGX_COMPUTE_LEAD_NS)
		return true;

	compute->yield_to = compute->yield_to ?: fairness->tickets;
	return false;
}

/*
 * If not, the answer changes when a job that has begun retires. A yes stands: the back end may
 * by now be keeping others, such as that job, waiting behind this one.
 */
bool agx_fairness_may_begin_locked(struct agx_job *job)
{
	job->fairness.may_begin = job->fairness.may_begin || agx_fairness_has_turn(job);

	return job->fairness.may_begin;
}

/* The job's first batch has been published. */
void agx_fairness_begin_locked(struct agx_job *job)
{
	struct agx_fairness_queue *compute = &job->queue->fairness;
	struct agx_sched_vm *vm = job->queue->vm;
	struct agx_fairness *fairness = agx_fairness_of(vm);

	if (test_bit(AGX_COMPUTE, &job->kinds)) {
		compute->jobs++;
		compute->lead_ns += agx_fairness_job_ns(compute);
		compute->yield_to = 0;
		compute->last_ticket = fairness->tickets;
	}

	if (test_bit(AGX_RENDER, &job->kinds)) {
		if (!vm->has_rendered && !agx_vm_is_closed(vm->vm)) {
			vm->has_rendered = true;
			fairness->rendering_vms++;
		}
		job->fairness.ticket = ++fairness->tickets;
		list_add_tail(&job->fairness.link, &fairness->renders);
	}
}

/* All that was published of a job that had begun has retired. */
void agx_fairness_end_locked(struct agx_job *job)
{
	struct agx_fairness_queue *compute = &job->queue->fairness;
	u64 ns = 0;

	if (test_bit(AGX_RENDER, &job->kinds))
		list_del(&job->fairness.link);
	if (!test_bit(AGX_COMPUTE, &job->kinds))
		return;

	for (unsigned int i = 0; i < job->published; i++)
		ns += job->commands[i].busy_ns[AGX_ENGINE_COMPUTE];

	if (compute->measured)
		ns = (ns + (AGX_COMPUTE_HISTORY - 1) * compute->job_ns) / AGX_COMPUTE_HISTORY;
	compute->job_ns = ns;
	compute->measured = true;
	compute->jobs--;
}

/* For a VM that has been closed. One that had a job aborted is never freed. */
void agx_fairness_forget_vm_locked(struct agx_sched_vm *vm)
{
	agx_fairness_of(vm)->rendering_vms -= vm->has_rendered;
	vm->has_rendered = false;
}
