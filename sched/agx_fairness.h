/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_FAIRNESS_H
#define AGX_FAIRNESS_H

#include <linux/list.h>
#include <linux/types.h>

struct agx_job;
struct agx_sched_vm;

/* &agx_fw.lock covers all three structures. */

/**
 * struct agx_fairness - the renders that compute work must make way for
 * @rendering_vms: how many live VMs have ever rendered
 * @renders: &struct agx_fairness_job of the published jobs that render, oldest first
 * @tickets: how many such jobs there have been
 */
struct agx_fairness {
	unsigned int rendering_vms;
	struct list_head renders;
	u64 tickets;
};

/**
 * struct agx_fairness_queue - a queue's compute work
 * @jobs: published jobs that have any
 * @job_ns: how long such a job has lately taken
 * @measured: one has retired
 * @lead_ns: how much it has been allowed to publish while others' renders waited
 * @last_ticket: the newest ticket when it last published
 * @yield_to: it waits for others' renders up to this ticket, or 0
 */
struct agx_fairness_queue {
	unsigned int jobs;
	u64 job_ns;
	bool measured;
	u64 lead_ns;
	u64 last_ticket;
	u64 yield_to;
};

/**
 * struct agx_fairness_job - a job, until it has retired
 * @may_begin: it has had its turn
 * @link: in &agx_fairness.renders, if it renders and has begun
 * @ticket: its place there
 */
struct agx_fairness_job {
	bool may_begin;
	struct list_head link;
	u64 ticket;
};

void agx_fairness_init(struct agx_fairness *fairness);
bool agx_fairness_may_begin_locked(struct agx_job *job);
void agx_fairness_begin_locked(struct agx_job *job);
void agx_fairness_end_locked(struct agx_job *job);
void agx_fairness_forget_vm_locked(struct agx_sched_vm *vm);

#endif /* AGX_FAIRNESS_H */
