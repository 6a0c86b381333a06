// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Reporting faults and failures
 *
 * A halt or a hang is logged with the process that it is put down to, and every
 * incident is offered to the device coredump while its evidence is still there.
 * User space gets a wedged event: WEDGED=none after a recovery, and, once,
 * WEDGED=unknown when the device has failed, because no method that DRM knows of
 * restarts the firmware.
 */

#include <linux/ratelimit.h>

#include <drm/drm_drv.h>
#include <drm/drm_print.h>

#include "fw/agx_fault.h"
#include "sched/agx_incident.h"
#include "sched/agx_job.h"
#include "sched/agx_queue.h"

#define AGX_CULPRIT_TEXT_SIZE	128

static void agx_incidents_send_event(struct work_struct *work)
{
	struct agx_incidents *incidents = container_of(work, typeof(*incidents), event_work);
	struct drm_wedge_task_info blamed;
	enum agx_failure failure;
	bool failed;

	/* Taking the lock also waits for a recovery that is under way. */
	scoped_guard(mutex, &incidents->fw->lock) {
		failure = agx_fw_failure(incidents->fw);
		failed = incidents->failed;
		blamed = incidents->blamed;
	}

	if (!failure) {
		drm_dev_wedged_event(incidents->drm, DRM_WEDGE_RECOVERY_NONE, &blamed);
	} else if (failed && !incidents->failure_reported) {
		incidents->failure_reported = true;
		drm_err(incidents->drm, "%s; the GPU cannot be used again before a reboot\n",
			agx_failure_name(failure));
		drm_dev_wedged_event(incidents->drm, 0, &blamed);
	}
}

void agx_incidents_init(struct agx_incidents *incidents, struct drm_device *drm, struct agx_fw *fw)
{
	incidents->drm = drm;
	incidents->fw = fw;
	incidents->blamed.pid = -1;
	INIT_WORK(&incidents->event_work, agx_incidents_send_event);
	ratelimit_default_init(&incidents->ratelimit);
}

static void agx_incident_record(struct agx_incidents *incidents, enum agx_failure cause,
				const struct agx_fault *fault, const struct agx_command *culprit)
{
	const struct agx_incident incident = { cause, fault, culprit };
	const struct agx_job *job = culprit ? culprit->job : NULL;

	lockdep_assert_held(&incidents->fw->lock);

	incidents->blamed = job ? job->owner : (struct drm_wedge_task_info){ .pid = -1 };

	if (incidents->capture)
		incidents->capture(incidents->drm, &incident);
}

static const char *agx_describe_culprit(const struct agx_command *command,
					char text[AGX_CULPRIT_TEXT_SIZE])
{
	const struct agx_job *job;

	if (!command)
		return "no job that is known";

	job = command->job;
	snprintf(text, AGX_CULPRIT_TEXT_SIZE, "%s command %td of job %llu:%llu from %*pE (pid %d)",
		 command->kind == AGX_RENDER ? "render" : "compute", command - job->commands,
		 agx_queue_id(job->queue), agx_job_number(job),
		 (int)strlen(job->owner.comm), job->owner.comm, job->owner.pid);

	return text;
}

void agx_incident_halt_locked(struct agx_incidents *incidents, const struct agx_fault *fault,
			      const struct agx_command *culprit)
{
	char text[AGX_CULPRIT_TEXT_SIZE];

	agx_incident_record(incidents, AGX_FAILURE_HALT, fault, culprit);
	if (!__ratelimit(&incidents->ratelimit))
		return;

	if (fault && fault->valid)
		drm_err(incidents->drm, "GPU fault in %s: %s at %#llx: %s (unit %#x, context %u)\n",
			agx_describe_culprit(culprit, text), fault->write ? "write" : "read",
			fault->address, fault->reason, fault->unit, fault->context);
	else
		drm_err(incidents->drm, "GPU lock-up in %s: %s\n",
			agx_describe_culprit(culprit, text),
			fault ? "no fault is recorded" : "the fault registers were not read");

	if (incidents->drm->registered)
		queue_work(system_dfl_wq, &incidents->event_work);
}

/* With @alone, other commands were still finishing. */
void agx_incident_hang_locked(struct agx_incidents *incidents, unsigned int timeout_ms, bool alone,
			      const struct agx_command *culprit)
{
	char text[AGX_CULPRIT_TEXT_SIZE];

	agx_incident_record(incidents, AGX_FAILURE_HANG, NULL, culprit);
	drm_err(incidents->drm, "GPU hang in %s: %s for %u ms (%sjob_timeout_ms)\n",
		agx_describe_culprit(culprit, text),
		alone ? "it has stood still beside others" : "nothing has finished", timeout_ms,
		alone ? "a multiple of " : "");
}

/* The device has failed, and its jobs are about to. */
void agx_incident_failure_locked(struct agx_incidents *incidents)
{
	enum agx_failure failure = agx_fw_failure(incidents->fw);

	/* A failed start has said so itself, and has no clients to tell. */
	if (failure == AGX_FAILURE_SHUTDOWN || !incidents->drm->registered)
		return;

	/* Halts and hangs have been recorded, with their culprits. */
	if (failure != AGX_FAILURE_HALT && failure != AGX_FAILURE_HANG)
		agx_incident_record(incidents, failure, NULL, NULL);

	incidents->failed = true;
	queue_work(system_dfl_wq, &incidents->event_work);
}
