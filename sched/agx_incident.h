/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_INCIDENT_H
#define AGX_INCIDENT_H

#include <linux/ratelimit_types.h>
#include <linux/workqueue.h>

#include <drm/drm_device.h>

#include "fw/agx_fw.h"

/**
 * struct agx_incident - a halt or a failure, as it is found
 * @cause: %AGX_FAILURE_HALT for any halt, whether or not the device recovers
 * @fault: the fault registers, or NULL if they were not read
 * @culprit: the command likeliest to be at fault, or NULL
 */
struct agx_incident {
	enum agx_failure cause;
	const struct agx_fault *fault;
	const struct agx_command *culprit;
};

/**
 * struct agx_incidents - tells the user what went wrong
 * @drm: the device
 * @fw: its firmware
 * @capture: if set, is shown each incident before any job is failed for it.
 *	Called under &agx_fw.lock, on the fence-signalling path.
 * @event_work: sends the uevent, which allocates
 * @ratelimit: of the reports of halts, which any client can cause
 * @blamed: the process that the latest incident was put down to; the pid is -1 for none
 * @failed: the device has failed, and its jobs with it
 * @failure_reported: and the user has been told; for @event_work alone
 *
 * &agx_fw.lock covers @blamed and @failed.
 */
struct agx_incidents {
	struct drm_device *drm;
	struct agx_fw *fw;
	void (*capture)(struct drm_device *drm, const struct agx_incident *incident);
	struct work_struct event_work;
	struct ratelimit_state ratelimit;
	struct drm_wedge_task_info blamed;
	bool failed;
	bool failure_reported;
};

void agx_incidents_init(struct agx_incidents *incidents, struct drm_device *drm, struct agx_fw *fw);
void agx_incident_halt_locked(struct agx_incidents *incidents, const struct agx_fault *fault,
			      const struct agx_command *culprit);
void agx_incident_hang_locked(struct agx_incidents *incidents, unsigned int timeout_ms, bool alone,
			      const struct agx_command *culprit);
void agx_incident_failure_locked(struct agx_incidents *incidents);

#endif /* AGX_INCIDENT_H */
