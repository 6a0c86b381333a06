// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The state that all chips share, for diagnosis
 *
 * Queues, jobs and VMs, as sections of a snapshot. A job is named by the fence that
 * user space sees, as in the log and in tracepoints, and a queue by that fence's
 * context.
 */

#include <linux/module.h>
#include <linux/utsname.h>

#include "drm/agx_describe.h"
#include "drm/agx_device.h"
#include "fw/agx_backend.h"
#include "fw/agx_snapshot.h"
#include "mmu/agx_space.h"
#include "mmu/agx_vm.h"
#include "sched/agx_job.h"
#include "sched/agx_queue.h"
#include "sched/agx_sched_vm.h"

static void agx_identify_job(struct agx_snapshot *snapshot, const struct agx_job *job)
{
	agx_snapshot_text(snapshot, "job", "%llu:%llu", agx_queue_id(job->queue),
			  agx_job_number(job));
	agx_snapshot_text(snapshot, "process", "%s", job->owner.comm);
	agx_snapshot_number(snapshot, "pid", job->owner.pid);
}

void agx_describe_command(struct agx_snapshot *snapshot, const struct agx_command *command)
{
	const struct agx_job *job = command->job;

	agx_identify_job(snapshot, job);
	agx_snapshot_number(snapshot, "command", command - job->commands);
}

static const char *agx_job_state(const struct agx_job *job)
{
	if (!job->admitted)
		return "waiting_for_slots";
	if (!job->unfinished)
		return "finished";

	return job->published < job->count ? "waiting_for_room" : "published";
}

static void agx_describe_job(struct agx_snapshot *snapshot, const struct agx_job *job)
{
	agx_snapshot_begin(snapshot, AGX_DUMP_JOB);
	agx_identify_job(snapshot, job);
	agx_snapshot_text(snapshot, "state", "%s", agx_job_state(job));
	agx_snapshot_number(snapshot, "commands", job->count);
	agx_snapshot_number(snapshot, "published", job->published);
	agx_snapshot_number(snapshot, "unfinished", job->unfinished);
	agx_snapshot_number(snapshot, "error", job->error ?: job->refusal);
	agx_snapshot_end(snapshot);
}

static void agx_describe_jobs(struct agx_snapshot *snapshot, struct agx_queue *queue)
{
	const struct agx_job *job;

	guard(spinlock_irq)(&queue->lock);

	list_for_each_entry(job, &queue->unsignalled, signal_link)
		agx_describe_job(snapshot, job);
}

static void agx_describe_queue(struct agx_snapshot *snapshot, struct agx_queue *queue)
{
	agx_snapshot_begin(snapshot, AGX_DUMP_QUEUE);
	agx_snapshot_number(snapshot, "queue", agx_queue_id(queue));
	agx_snapshot_number(snapshot, "vm", agx_sched_vm_id(queue->vm));
	agx_snapshot_number(snapshot, "pid", queue->vm->user.pid);
	agx_snapshot_number(snapshot, "priority", queue->fw_queue->priority);
	agx_snapshot_number(snapshot, "submitted", READ_ONCE(queue->submitted));
	agx_snapshot_number(snapshot, "run", queue->run);
	agx_snapshot_flag(snapshot, "abandoned", READ_ONCE(queue->abandoned));
	agx_snapshot_end(snapshot);
}

/* All but the VMs, the weightiest first in case the rest does not fit. */
void agx_describe_device_locked(struct agx_snapshot *snapshot, struct agx_device *agx)
{
	struct agx_fw *fw = agx->fw;
	struct agx_queue *queue;
	struct agx_job *job;

	lockdep_assert_held(&fw->lock);

	agx_snapshot_begin(snapshot, AGX_DUMP_DEVICE);
	agx_snapshot_text(snapshot, "chip", "%s", fw->backend->name);
	agx_snapshot_hex(snapshot, "chip_id", fw->params.chip_id);
	agx_snapshot_hex(snapshot, "revision", fw->params.gpu_revision);
	agx_snapshot_text(snapshot, "kernel", "%s", init_utsname()->release);
	agx_snapshot_text(snapshot, "driver", "%s", THIS_MODULE->version ?: "unknown");
	agx_snapshot_text(snapshot, "state", "%s", agx_failure_name(agx_fw_failure(fw)));
	agx_snapshot_end(snapshot);

	snapshot->identify = agx_describe_command;
	fw->backend->snapshot_locked(fw, snapshot);

	list_for_each_entry(queue, &agx->scheduler.queues, link)
		agx_describe_jobs(snapshot, queue);
	list_for_each_entry(job, &agx->scheduler.waiting, wait_link)
		agx_describe_job(snapshot, job);
	list_for_each_entry(queue, &agx->scheduler.queues, link)
		agx_describe_queue(snapshot, queue);
}

static const char *agx_access_name(u64 prot)
{
	switch (prot) {
	case AGX_PROT_GPU_RO:
		return "r";
	case AGX_PROT_GPU_WO:
		return "w";
	case AGX_PROT_GPU_RW:
		return "rw";
	default:
		return "none";
	}
}

static void agx_describe_range(struct agx_snapshot *snapshot, enum agx_dump_type type,
			       const struct agx_sched_vm *vm, u64 start, u64 end)
{
	agx_snapshot_begin(snapshot, type);
	agx_snapshot_number(snapshot, "vm", agx_sched_vm_id(vm));
	agx_snapshot_hex(snapshot, "start", start);
	agx_snapshot_hex(snapshot, "end", end);
}

static void agx_describe_kernel_range(struct agx_snapshot *snapshot, const struct agx_sched_vm *vm,
				      const struct agx_range *range)
{
	if (range->start == range->end)
		return;

	agx_describe_range(snapshot, AGX_DUMP_KERNEL_RANGE, vm, range->start, range->end);
	agx_snapshot_end(snapshot);
}

static void agx_describe_mapping(struct agx_snapshot *snapshot, const struct agx_sched_vm *vm,
				 const struct drm_gpuva *va)
{
	u64 prot = agx_pgtable_prot(&vm->vm->space->tree, va->va.addr);

	agx_describe_range(snapshot, AGX_DUMP_MAPPING, vm, va->va.addr, va->va.addr + va->va.range);
	agx_snapshot_text(snapshot, "access", "%s", agx_access_name(prot));
	agx_snapshot_hex(snapshot, "offset", va->gem.offset);
	agx_snapshot_hex(snapshot, "object_size", va->gem.obj->size);
	agx_snapshot_flag(snapshot, "imported", drm_gem_is_imported(va->gem.obj));
	agx_snapshot_end(snapshot);
}

/**
 * agx_describe_vm() - describe a VM and its mappings; not on the fence-signalling path
 * @snapshot: where to
 * @vm: which
 * @address: the place of interest
 * @neighbours: how many mappings to give on each side of that, at most
 */
void agx_describe_vm(struct agx_snapshot *snapshot, const struct agx_sched_vm *vm, u64 address,
		     unsigned int neighbours)
{
	const struct agx_vm_layout *layout = &vm->vm->layout;
	s64 total = 0, below = 0, index = 0;
	struct drm_gpuva *va;

	guard(mutex)(&vm->vm->lock);

	drm_gpuvm_for_each_va(va, &vm->vm->base) {
		total++;
		below += va->va.addr <= address;
	}

	agx_snapshot_begin(snapshot, AGX_DUMP_VM);
	agx_snapshot_number(snapshot, "vm", agx_sched_vm_id(vm));
	agx_snapshot_number(snapshot, "pid", vm->user.pid);
	agx_snapshot_number(snapshot, "mappings", total);
	agx_snapshot_flag(snapshot, "closed", agx_vm_is_closed(vm->vm));
	agx_snapshot_end(snapshot);

	agx_describe_kernel_range(snapshot, vm, &layout->kernel);
	for (unsigned int i = 0; i < ARRAY_SIZE(layout->reserved); i++)
		agx_describe_kernel_range(snapshot, vm, &layout->reserved[i]);

	drm_gpuvm_for_each_va(va, &vm->vm->base) {
		if (index >= below - neighbours && index < below + neighbours)
			agx_describe_mapping(snapshot, vm, va);
		index++;
	}
}
