// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The watchdog
 *
 * The host cannot see which job is running or whether it advances, and cannot
 * stop one. drm_sched's per-queue timeout would therefore blame a job for the
 * time that it spent behind others, and the price of a false alarm is a reboot.
 * So there is one watchdog for the device, which expires when nothing at all has
 * finished for a long time.
 *
 * A render that keeps asking for TVB blocks is alive, but could do so for ever,
 * so requests extend the time only to a multiple of it. The same multiple bounds
 * one command's wait, where the firmware can lose it and go on with others.
 */

#include <linux/jiffies.h>
#include <linux/moduleparam.h>

#include "sched/agx_watchdog.h"

#define AGX_WATCHDOG_GROWTH_FACTOR	4
#define AGX_WATCHDOG_MIN_MS		100
#define AGX_WATCHDOG_MAX_MS		(24 * 3600 * MSEC_PER_SEC)

static unsigned int agx_job_timeout_ms = 60000;

static int agx_job_timeout_set(const char *value, const struct kernel_param *param)
{
	return param_set_uint_minmax(value, param, AGX_WATCHDOG_MIN_MS, AGX_WATCHDOG_MAX_MS);
}

static const struct kernel_param_ops agx_job_timeout_ops = {
	.set = agx_job_timeout_set,
	.get = param_get_uint,
};

module_param_cb(job_timeout_ms, &agx_job_timeout_ops, &agx_job_timeout_ms, 0644);
MODULE_PARM_DESC(job_timeout_ms,
		 "Give the GPU up when nothing has finished for this long, 100 to 86400000 (default: 60000)");

/* Does nothing if it is running. */
void agx_watchdog_start(struct agx_watchdog *watchdog)
{
	if (watchdog->running)
		return;

	WRITE_ONCE(watchdog->running, true);
	watchdog->growth = jiffies;
	agx_watchdog_note_progress(watchdog);
}

void agx_watchdog_stop(struct agx_watchdog *watchdog)
{
	WRITE_ONCE(watchdog->running, false);
}

void agx_watchdog_note_progress(struct agx_watchdog *watchdog)
{
	WRITE_ONCE(watchdog->progress, jiffies);
}

void agx_watchdog_note_growth(struct agx_watchdog *watchdog)
{
	watchdog->growth = jiffies;
}

/* Returns the timeout in ms if it has passed, or else 0. */
unsigned int agx_watchdog_expired(const struct agx_watchdog *watchdog)
{
	unsigned int timeout_ms = READ_ONCE(agx_job_timeout_ms);
	unsigned long timeout = msecs_to_jiffies(timeout_ms);
	unsigned long progress = READ_ONCE(watchdog->progress);

	if (!watchdog->running || time_before(jiffies, progress + timeout))
		return 0;

	if (time_before(jiffies, watchdog->growth + timeout) &&
	    time_before(jiffies, progress + AGX_WATCHDOG_GROWTH_FACTOR * timeout))
		return 0;

	return timeout_ms;
}

/* Returns the limit in ms if a command has @waited longer, in jiffies, or else 0. */
unsigned int agx_watchdog_overdue(unsigned long waited)
{
	unsigned int limit_ms = AGX_WATCHDOG_GROWTH_FACTOR * READ_ONCE(agx_job_timeout_ms);

	return waited > msecs_to_jiffies(limit_ms) ? limit_ms : 0;
}
