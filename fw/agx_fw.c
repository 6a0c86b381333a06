// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The firmware
 *
 * What every back end has in common: the parameters that they share, and the
 * failure state. The firmware starts once per boot of the machine and no way is
 * known to restart it, so a failure is final, and the first one is the cause.
 */

#include <linux/moduleparam.h>
#include <linux/string.h>

#include "fw/agx_fw.h"
#include "fw/agx_mesa.h"
#include "fw/agx_params.h"

bool agx_conservative;
module_param_named(conservative, agx_conservative, bool, 0444);
MODULE_PARM_DESC(conservative,
		 "Switch off every departure from what has run on hardware that can be switched off (default: 0)");

bool agx_allow_upstream_mesa;
module_param_named_unsafe(allow_upstream_mesa, agx_allow_upstream_mesa, bool, 0444);
MODULE_PARM_DESC(allow_upstream_mesa,
		 "Accept upstream Mesa, whose code faults a real GPU; for the firmware model only (default: 0)");

void agx_fw_init(struct agx_fw *fw, const struct agx_backend *backend, struct device *dev,
		 struct agx_mmu *mmu)
{
	fw->backend = backend;
	fw->dev = dev;
	fw->mmu = mmu;
	fw->params.vm_start = AGX_VM_START;
	fw->params.vm_end = AGX_VM_END;
	fw->params.max_commands_per_submission = AGX_MAX_COMMANDS;
	fw->params.max_attachments = AGX_MAX_ATTACHMENTS;
	fw->params.command_timestamp_frequency_hz = NSEC_PER_SEC;
	agx_reclaim_init(&fw->reclaim);
	mutex_init(&fw->lock);
	atomic_set(&fw->failure, AGX_FAILURE_NONE);
	init_completion(&fw->crash_log.saved);
}

/**
 * agx_fw_fail() - give the firmware up, from any context
 * @fw: the firmware
 * @failure: why
 *
 * From here on nothing is published, finishes or retires.
 *
 * Return: true if this is the first failure, which is the one worth logging.
 */
bool agx_fw_fail(struct agx_fw *fw, enum agx_failure failure)
{
	if (atomic_cmpxchg(&fw->failure, AGX_FAILURE_NONE, failure) != AGX_FAILURE_NONE)
		return false;

	fw->events->attention(fw->listener);
	return true;
}

/* For &agx_link_events.crashed. The RTKit library has printed the log. */
void agx_fw_crashed(struct agx_fw *fw, const void *log, size_t size)
{
	struct agx_crash_log *copy = &fw->crash_log;

	/* First, so that no fence waits for the allocation. */
	agx_fw_fail(fw, AGX_FAILURE_CRASH);
	if (atomic_xchg(&copy->claimed, 1))
		return;

	copy->size = min(size, AGX_CRASH_LOG_MAX_SIZE);
	copy->bytes = size ? kvmemdup(log, copy->size, GFP_KERNEL) : NULL;
	complete_all(&copy->saved);
}

const char *agx_failure_name(enum agx_failure failure)
{
	static const char * const names[] = {
		[AGX_FAILURE_NONE] = "running",
		[AGX_FAILURE_START] = "the firmware did not start",
		[AGX_FAILURE_CRASH] = "the firmware crashed",
		[AGX_FAILURE_HALT] = "the firmware halted on a GPU fault",
		[AGX_FAILURE_HANG] = "the GPU hung",
		[AGX_FAILURE_PROTOCOL] = "the firmware broke its protocol",
		[AGX_FAILURE_SHUTDOWN] = "the machine is shutting down",
		[AGX_FAILURE_EXHAUSTED] = "the firmware has run out of job numbers",
	};

	return names[failure];
}
