/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_SCHEDULER_H
#define AGX_SCHEDULER_H

#include <linux/list.h>
#include <linux/timer.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "sched/agx_fairness.h"
#include "sched/agx_incident.h"
#include "sched/agx_watchdog.h"
#include "tvb/agx_tvb.h"

struct agx_fw;
struct agx_job;
struct drm_device;
struct seq_file;

/**
 * struct agx_scheduler - what all queues of the device share
 * @drm: the device
 * @fw: its firmware
 * @tvbs: the Tiled Vertex Buffers
 * @wq: runs every queue's drm_sched, and @service_work
 * @service_work: answers the firmware, and retries what had to wait
 * @incidents: tells the user of faults and failures
 * @poll_timer: queues @service_work; pending only while something is outstanding
 * @watchdog: notices a hang
 * @idle_wait: woken when nothing is outstanding any more, while suspended
 * @abandoned: @waiting may have jobs of a queue that was abandoned since it was last walked
 * @waiting: jobs that wait for slots, oldest first
 * @blocked: queues that have commands for which the firmware has no room yet
 * @queues: all of them
 * @vms: all of them, by number
 * @vms_created: how many there have been
 * @fairness: keeps compute work from holding up renders
 * @suspended: nothing is to be published
 * @wedged: the failure has been dealt with
 * @service_runs: how often the firmware was looked at
 * @batches: how many were published
 *
 * &agx_fw.lock covers @waiting and all after it.
 */
struct agx_scheduler {
	struct drm_device *drm;
	struct agx_fw *fw;
	struct agx_tvb_manager tvbs;
	struct workqueue_struct *wq;
	struct work_struct service_work;
	struct agx_incidents incidents;
	struct timer_list poll_timer;
	struct agx_watchdog watchdog;
	wait_queue_head_t idle_wait;
	atomic_t abandoned;

	struct list_head waiting;
	struct list_head blocked;
	struct list_head queues;
	struct list_head vms;
	u32 vms_created;
	struct agx_fairness fairness;
	bool suspended;
	bool wedged;
	u64 service_runs;
	u64 batches;
};

int agx_scheduler_init(struct agx_scheduler *scheduler, struct drm_device *drm, struct agx_fw *fw);
void agx_scheduler_suspend(struct agx_scheduler *scheduler);
void agx_scheduler_resume(struct agx_scheduler *scheduler);
void agx_scheduler_shut_down(struct agx_scheduler *scheduler);
void agx_scheduler_show(struct agx_scheduler *scheduler, struct seq_file *seq);

/* For the files of sched/ only. */
void agx_scheduler_kick(struct agx_scheduler *scheduler);
void agx_scheduler_note_abandoned(struct agx_scheduler *scheduler);
void agx_scheduler_service_locked(struct agx_scheduler *scheduler);
void agx_scheduler_published_locked(struct agx_scheduler *scheduler);

#endif /* AGX_SCHEDULER_H */
