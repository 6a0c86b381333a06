// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The device coredump
 *
 * There is one dump, of the first incident, since later ones may only be its
 * consequences. Once it has been dismissed or has expired, the next is taken.
 *
 * It is captured before any job is failed, on the fence-signalling path, into a
 * buffer that was set aside when the device started. A worker adds what needs a
 * lock that is held across reclaim, or comes later: the culprit's mappings, the
 * module's parameters, the firmware's crash log, and whether the device recovered.
 *
 * It holds descriptors, addresses and the names of processes, but nothing of what
 * is in a client's buffers.
 */

#include <linux/devcoredump.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/timekeeping.h>
#include <linux/vmalloc.h>

#include "drm/agx_describe.h"
#include "drm/agx_device.h"
#include "fw/agx_fault.h"
#include "sched/agx_job.h"
#include "sched/agx_queue.h"
#include "sched/agx_sched_vm.h"

#define AGX_COREDUMP_SIZE		SZ_1M
/* How much of that the capture leaves to the worker, and the worker to the outcome. */
#define AGX_COREDUMP_WORKER_ROOM	(AGX_CRASH_LOG_MAX_SIZE + SZ_32K)
#define AGX_COREDUMP_OUTCOME_ROOM	SZ_1K

#define AGX_COREDUMP_NEIGHBOURS		8
#define AGX_COREDUMP_CRASH_LOG_WAIT	secs_to_jiffies(5)
/* devcoredump's own five minutes are over before a user has found out where to look. */
#define AGX_COREDUMP_LIFETIME		secs_to_jiffies(24 * 3600)

/* Where tools/drgn starts from, in a dump of the whole kernel. */
static struct agx_device *agx_started_device __used;

static const char *agx_incident_cause(const struct agx_incident *incident)
{
	switch (incident->cause) {
	case AGX_FAILURE_HALT:
		return incident->fault && incident->fault->valid ? "fault" : "lockup";
	case AGX_FAILURE_HANG:
		return "hang";
	case AGX_FAILURE_CRASH:
		return "crash";
	case AGX_FAILURE_PROTOCOL:
		return "protocol";
	default:
		return "other";
	}
}

static u64 agx_command_stream(const struct agx_command *command)
{
	return command->kind == AGX_RENDER ? command->render.vdm_ctrl_stream_base :
					     command->compute.cdm_ctrl_stream_base;
}

static void agx_coredump_incident(struct agx_snapshot *snapshot,
				  const struct agx_incident *incident)
{
	const struct agx_command *culprit = incident->culprit;

	agx_snapshot_begin(snapshot, AGX_DUMP_INCIDENT);
	agx_snapshot_text(snapshot, "cause", "%s", agx_incident_cause(incident));
	agx_snapshot_number(snapshot, "time", ktime_get_real_seconds());
	agx_snapshot_number(snapshot, "uptime_ms", ktime_to_ms(ktime_get()));
	agx_snapshot_flag(snapshot, "registers_read", incident->fault);
	if (culprit) {
		agx_describe_command(snapshot, culprit);
		agx_snapshot_text(snapshot, "kind", "%s",
				  culprit->kind == AGX_RENDER ? "render" : "compute");
		agx_snapshot_hex(snapshot, "stream", agx_command_stream(culprit));
	}
	agx_snapshot_end(snapshot);
}

static void agx_coredump_fault(struct agx_snapshot *snapshot, const struct agx_fault *fault)
{
	agx_snapshot_begin(snapshot, AGX_DUMP_FAULT);
	agx_snapshot_hex(snapshot, "status", fault->status);
	if (fault->valid) {
		agx_snapshot_hex(snapshot, "address", fault->address);
		agx_snapshot_text(snapshot, "access", "%s", fault->write ? "write" : "read");
		agx_snapshot_text(snapshot, "reason", "%s", fault->reason);
		agx_snapshot_hex(snapshot, "unit", fault->unit);
		agx_snapshot_number(snapshot, "level", fault->level);
		agx_snapshot_number(snapshot, "context", fault->context);
	}
	agx_snapshot_end(snapshot);
}

static void agx_coredump_hold_vm(struct agx_coredump *dump, const struct agx_incident *incident)
{
	const struct agx_job *job = incident->culprit->job;
	const struct agx_fault *fault = incident->fault;

	dump->vm = agx_sched_vm_get(job->queue->vm);
	dump->address = fault && fault->valid ? fault->address :
						agx_command_stream(incident->culprit);
	agx_vm_use_begin(dump->vm->vm, &dump->vm_use);
}

static void agx_coredump_capture(struct drm_device *drm, const struct agx_incident *incident)
{
	struct agx_device *agx = to_agx_device(drm);
	struct agx_coredump *dump = &agx->coredump;

	if (atomic_xchg(&dump->taken, true))
		return;

	agx_snapshot_to_dump(&dump->snapshot, dump->buffer,
			     AGX_COREDUMP_SIZE - AGX_COREDUMP_WORKER_ROOM);
	agx_coredump_incident(&dump->snapshot, incident);
	if (incident->fault)
		agx_coredump_fault(&dump->snapshot, incident->fault);
	agx_describe_device_locked(&dump->snapshot, agx);
	if (incident->culprit)
		agx_coredump_hold_vm(dump, incident);

	queue_work(system_dfl_wq, &dump->work);
}

static void agx_coredump_vm(struct agx_coredump *dump)
{
	struct agx_sched_vm *vm __free(agx_sched_vm_put) = no_free_ptr(dump->vm);

	if (!vm)
		return;

	agx_describe_vm(&dump->snapshot, vm, dump->address, AGX_COREDUMP_NEIGHBOURS);
	agx_vm_use_end(vm->vm, &dump->vm_use);
}

static void agx_coredump_parameters(struct agx_snapshot *snapshot)
{
	/* A whole page, as sysfs would pass. */
	char *value __free(kfree) = kmalloc(PAGE_SIZE, GFP_KERNEL);

	if (!value)
		return;

	agx_snapshot_begin(snapshot, AGX_DUMP_PARAMETERS);
	kernel_param_lock(THIS_MODULE);
	for (unsigned int i = 0; i < THIS_MODULE->num_kp; i++) {
		const struct kernel_param *param = &THIS_MODULE->kp[i];

		if (param->ops->get && param->ops->get(value, param) > 0)
			agx_snapshot_text(snapshot, param->name, "%s", strim(value));
	}
	kernel_param_unlock(THIS_MODULE);
	agx_snapshot_end(snapshot);
}

/* The device fails before its log is saved, and may do so on a message that is not taken. */
static void agx_coredump_crash_log(struct agx_snapshot *snapshot, struct agx_crash_log *log)
{
	if (!wait_for_completion_timeout(&log->saved, AGX_COREDUMP_CRASH_LOG_WAIT) || !log->bytes)
		return;

	agx_snapshot_begin(snapshot, AGX_DUMP_CRASH_LOG);
	agx_snapshot_bytes(snapshot, "bytes", log->bytes, log->size);
	agx_snapshot_end(snapshot);
}

static ssize_t agx_coredump_read(char *buffer, loff_t offset, size_t count, void *data, size_t size)
{
	struct agx_coredump *dump = data;

	return memory_read_from_buffer(buffer, count, &offset, dump->buffer, size);
}

static void agx_coredump_dismiss(void *data)
{
	struct agx_coredump *dump = data;

	atomic_set_release(&dump->taken, false);
}

static void agx_coredump_finish(struct work_struct *work)
{
	struct agx_device *agx = container_of(work, typeof(*agx), coredump.work);
	struct agx_coredump *dump = &agx->coredump;
	struct agx_snapshot *snapshot = &dump->snapshot;
	struct device *dev = agx->drm.dev;
	enum agx_failure failure;

	snapshot->limit = AGX_COREDUMP_SIZE - AGX_COREDUMP_OUTCOME_ROOM;
	agx_coredump_vm(dump);
	agx_coredump_parameters(snapshot);

	/* Taking the lock waits for a recovery that is under way. */
	scoped_guard(mutex, &agx->fw->lock)
		failure = agx_fw_failure(agx->fw);
	if (failure == AGX_FAILURE_CRASH)
		agx_coredump_crash_log(snapshot, &agx->fw->crash_log);

	snapshot->limit = AGX_COREDUMP_SIZE;
	agx_snapshot_begin(snapshot, AGX_DUMP_OUTCOME);
	agx_snapshot_flag(snapshot, "recovered", !failure);
	agx_snapshot_text(snapshot, "state", "%s", agx_failure_name(failure));
	agx_snapshot_number(snapshot, "omitted_sections", snapshot->omitted);
	agx_snapshot_end(snapshot);
	agx_snapshot_seal(snapshot);

	dev_coredumpm_timeout(dev, THIS_MODULE, dump, snapshot->length, GFP_KERNEL,
			      agx_coredump_read, agx_coredump_dismiss, AGX_COREDUMP_LIFETIME);
	dev_notice_ratelimited(dev, "for a bug report, save /sys/bus/platform/devices/%s/devcoredump/data; 'agxctl dump' explains it\n",
			       dev_name(dev));
}

/* For a device whose firmware has started, and which therefore never goes away. */
void agx_coredump_init(struct agx_device *agx)
{
	struct agx_coredump *dump = &agx->coredump;

	agx_started_device = agx;
	if (!IS_ENABLED(CONFIG_DEV_COREDUMP))
		return;

	dump->buffer = vmalloc(AGX_COREDUMP_SIZE);
	if (!dump->buffer)
		return;

	INIT_WORK(&dump->work, agx_coredump_finish);

	guard(mutex)(&agx->fw->lock);
	agx->scheduler.incidents.capture = agx_coredump_capture;
}
