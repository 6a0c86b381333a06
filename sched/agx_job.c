// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Jobs
 *
 * The ioctl creates a job, fills in its commands, reserves all their memory and
 * pushes it; up to the push, discarding it leaves no trace. From then on its
 * fence is certain to signal, with an error unless all of it ran:
 *
 *   pushed -> dependencies met -> admitted -> published -> finished -> retired
 *
 * Admission takes the slots that the device has few of. The fence signals when
 * all commands have finished, but the firmware lets go of them later, and never
 * if the device fails. So a job is freed when drm_sched is done with it *and*
 * each command has retired or was cancelled before it was published.
 */

#include <linux/dma-fence-unwrap.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include <drm/drm_print.h>

#include "fw/agx_backend.h"
#include "sched/agx_job.h"
#include "sched/agx_job_trace.h"
#include "sched/agx_queue.h"
#include "sched/agx_sched_vm.h"
#include "sched/agx_scheduler.h"
#include "sched/agx_usage.h"

static const char *agx_fence_name(struct dma_fence *fence)
{
	return "agx";
}

static const struct dma_fence_ops agx_fence_ops = {
	.get_driver_name = agx_fence_name,
	.get_timeline_name = agx_fence_name,
};

static struct agx_fw *agx_job_fw(const struct agx_job *job)
{
	return job->queue->scheduler->fw;
}

/* Both fences are allocated with the job, and initialised only if they come to be used. */
static void agx_job_put_fence(struct dma_fence *fence)
{
	if (dma_fence_was_initialized(fence))
		dma_fence_put(fence);
	else
		kfree(fence);
}

static void agx_job_free(struct agx_job *job)
{
	agx_job_put_fence(job->done);
	agx_job_put_fence(job->admission);
	agx_queue_put(job->queue);
	kvfree(job);
}

/**
 * agx_job_create() - begin a submit
 * @queue: its queue
 * @count: how many commands the caller will fill in, from 1 to %AGX_MAX_COMMANDS
 * @client_id: of the DRM file
 *
 * Return: a job to be pushed or discarded, or an error pointer.
 */
struct agx_job *agx_job_create(struct agx_queue *queue, unsigned int count, u64 client_id)
{
	struct agx_job *job = kvzalloc_flex(*job, commands, count, GFP_KERNEL_ACCOUNT);
	unsigned int credits = min(count, queue->scheduler->fw->queue_depth);
	int err = -ENOMEM;

	if (!job)
		return ERR_PTR(-ENOMEM);

	job->count = count;
	job->queue = agx_queue_get(queue);
	job->done = kzalloc_obj(*job->done, GFP_KERNEL_ACCOUNT);
	job->admission = kzalloc_obj(*job->admission, GFP_KERNEL_ACCOUNT);
	if (job->done && job->admission)
		err = drm_sched_job_init(&job->base, &queue->entity, credits, queue, client_id);
	if (err) {
		agx_job_free(job);
		return ERR_PTR(err);
	}

	/* The list can be far larger than the job, and drm_sched would charge nobody for it. */
	xa_init_flags(&job->base.dependencies, XA_FLAGS_ALLOC | XA_FLAGS_ACCOUNT);

	job->owner.pid = task_tgid_nr(current);
	get_task_comm(job->owner.comm, current->group_leader);
	agx_vm_use_begin(queue->vm->vm, &job->vm_use);
	return job;
}

/* Makes every command wait for all the queue's earlier jobs, unless it does already. */
static void agx_job_follow_queue(struct agx_job *job)
{
	u8 seen[AGX_COMMAND_KINDS] = {};

	for (unsigned int i = 0; i < job->count; i++) {
		struct agx_command *command = &job->commands[i];

		for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
			command->after[kind] = command->after[kind] ?: seen[kind] + 1;
		seen[command->kind]++;
	}
}

static int agx_job_add_foreign_fence(struct agx_job *job, struct dma_fence *fence)
{
	int err;

	if (fatal_signal_pending(current))
		return -EINTR;
	cond_resched();

	err = drm_sched_job_add_dependency(&job->base, dma_fence_get(fence));

	return err ?: xa_load(&job->base.dependencies, AGX_MAX_DEPENDENCIES) ? -E2BIG : 0;
}

/**
 * agx_job_add_dependency() - make a job wait for a fence
 * @job: a job whose commands are filled in
 * @fence: which may have any number of parts. The caller keeps its reference.
 *
 * Return: 0 or an error; -E2BIG for more than %AGX_MAX_DEPENDENCIES timelines in all.
 */
int agx_job_add_dependency(struct agx_job *job, struct dma_fence *fence)
{
	struct dma_fence_unwrap cursor;
	struct dma_fence *part;
	int err = 0;

	/* Leaving this loop early would leak the cursor's reference. */
	dma_fence_unwrap_for_each(part, &cursor, fence) {
		if (err || dma_fence_is_signaled(part))
			continue;

		/*
		 * drm_sched drops a fence of the job's own queue, trusting to an order of
		 * execution that the firmware does not keep. A barrier does, and with no
		 * round trip through the host.
		 */
		if (part->context == agx_queue_id(job->queue))
			agx_job_follow_queue(job);
		else
			err = agx_job_add_foreign_fence(job, part);
	}

	return err;
}

/* The VM's own TVB if the command needs it, or else NULL. */
static struct agx_tvb *agx_job_own_tvb(struct agx_job *job, const struct agx_command *command)
{
	struct agx_sched_vm *vm = job->queue->vm;

	return command->kind == AGX_RENDER && vm->fw_vm->tvb ? &vm->tvb : NULL;
}

static int agx_job_reserve_command(struct agx_job *job, struct agx_command *command)
{
	struct agx_tvb *tvb = agx_job_own_tvb(job, command);
	int err;

	if (tvb) {
		err = agx_tvb_begin_render(tvb, command->render.width_px,
					   command->render.height_px);
		if (err)
			return err;
	}

	err = agx_job_fw(job)->backend->reserve(job->queue->fw_queue, command);
	if (err && tvb)
		agx_tvb_end_render(tvb);

	return err;
}

/* Sets &agx_job.refusal if the job is well-formed but must not reach the firmware. */
static void agx_job_screen(struct agx_job *job)
{
	struct agx_queue *queue = job->queue;
	struct drm_device *drm = queue->scheduler->drm;
	const char *why;

	if (agx_vm_is_closed(queue->vm->vm)) {
		drm_dbg_driver(drm, "job fails: the VM of queue_id has been destroyed\n");
		job->refusal = -ENOENT;
		return;
	}

	for (unsigned int i = 0; i < job->count; i++) {
		why = agx_job_fw(job)->backend->check(queue->fw_queue, &job->commands[i]);
		if (why) {
			drm_dbg_driver(drm, "job fails: command %u: %s\n", i, why);
			job->refusal = -EINVAL;
			return;
		}
	}
}

/**
 * agx_job_reserve() - obtain all the memory that the job will need
 * @job: a job whose commands are filled in
 *
 * A job that cannot run is no error here. It will fail through its fence, since
 * upstream Vulkan waits for ever on a submit that was refused.
 *
 * Return: 0 if the job can be pushed, or a negative error.
 */
int agx_job_reserve(struct agx_job *job)
{
	job->refusal = job->refusal ?: agx_queue_error(job->queue);
	if (!job->refusal)
		agx_job_screen(job);

	while (!job->refusal && job->reserved < job->count) {
		struct agx_command *command = &job->commands[job->reserved];
		int err = agx_job_reserve_command(job, command);

		if (err == -ENOSPC) {
			drm_dbg_driver(job->queue->scheduler->drm,
				       "job fails: command %u: the VM has no room for the scratch memory of this width_px, height_px and layers\n",
				       job->reserved);
			job->refusal = -ENOMEM;
			return 0;
		}
		if (err)
			return err;

		command->job = job;
		__set_bit(command->kind, &job->kinds);
		job->reserved++;
	}

	return 0;
}

/* Hands the job over, under &agx_queue.submit_lock. Returns a reference to its fence. */
struct dma_fence *agx_job_push(struct agx_job *job)
{
	struct agx_queue *queue = job->queue;
	struct dma_fence *finished;

	lockdep_assert_held(&queue->submit_lock);

	queue->after_compute = job->commands[job->count - 1].kind == AGX_COMPUTE;
	job->in_scheduler = true;
	job->unsettled = job->count;
	job->unfinished = job->count;
	dma_fence_init64(job->done, &agx_fence_ops, NULL, queue->fence_context, ++queue->submitted);

	drm_sched_job_arm(&job->base);
	finished = dma_fence_get(&job->base.s_fence->finished);
	trace_agx_job_submit(job, job->count);
	drm_sched_entity_push_job(&job->base);

	return finished;
}

static void agx_job_unreserve_unpublished_locked(struct agx_job *job)
{
	struct agx_fw *fw = agx_job_fw(job);

	lockdep_assert_held(&fw->lock);

	for (unsigned int i = job->published; i < job->reserved; i++)
		fw->backend->unreserve_locked(job->queue->fw_queue, &job->commands[i]);
}

/* Lets go of what the job holds outside the back end, once that holds nothing for it. */
static void agx_job_release(struct agx_job *job)
{
	struct agx_sched_vm *vm = job->queue->vm;

	for (unsigned int i = 0; i < job->count; i++) {
		struct agx_command *command = &job->commands[i];

		/* The mappings may go all the same: without them the GPU can only fault. */
		if (command->kept)
			agx_sched_vm_get(vm);
		else if (agx_job_own_tvb(job, command) && i < job->reserved)
			agx_tvb_end_render(&vm->tvb);

		for (int point = 0; point < AGX_TIMESTAMP_POINTS; point++)
			if (command->timestamps[point].buffer)
				agx_timestamp_release(&command->timestamps[point], command->kept);
	}

	agx_vm_use_end(vm->vm, &job->vm_use);
}

/* Undoes a job that was not pushed. */
void agx_job_discard(struct agx_job *job)
{
	scoped_guard(mutex, &agx_job_fw(job)->lock)
		agx_job_unreserve_unpublished_locked(job);

	agx_job_release(job);
	drm_sched_job_cleanup(&job->base);
	agx_job_free(job);
}

/* Returns false if the job needs slots that cannot all be had now. */
bool agx_job_admit_locked(struct agx_job *job)
{
	struct agx_fw *fw = agx_job_fw(job);
	int err;

	lockdep_assert_held(&fw->lock);

	job->refusal = job->refusal ?: agx_queue_error(job->queue);
	if (!job->refusal && fw->backend->acquire_locked) {
		err = fw->backend->acquire_locked(job->queue->fw_queue, job->kinds);
		if (err == -EBUSY)
			return false;

		job->refusal = err;
		job->has_slots = !err;
	}

	job->admitted = true;
	trace_agx_job_admit(job, job->refusal);
	return true;
}

struct dma_fence *agx_job_wait_for_admission(struct agx_job *job)
{
	dma_fence_init(job->admission, &agx_fence_ops, NULL, dma_fence_context_alloc(1), 1);

	return dma_fence_get(job->admission);
}

static void agx_job_finish(struct agx_job *job, unsigned int commands, int error)
{
	struct agx_queue *queue = job->queue;

	guard(spinlock_irqsave)(&queue->lock);

	/* A failing device has signalled everything. */
	if (!job->unfinished)
		return;

	job->error = job->error ?: error;
	job->unfinished -= commands;
	agx_queue_signal_locked(queue);
}

static void agx_job_settle_locked(struct agx_job *job, unsigned int commands)
{
	job->unsettled -= commands;
	if (job->unsettled)
		return;

	trace_agx_job_retire(job, job->published);
	if (job->published)
		agx_fairness_end_locked(job);
	if (job->has_slots)
		agx_job_fw(job)->backend->release_locked(job->queue->fw_queue, job->kinds);
	agx_job_release(job);
}

/* Gives up the commands that are not yet published. Those that are run on. */
void agx_job_cancel_locked(struct agx_job *job, int error)
{
	unsigned int cancelled = job->count - job->published;

	agx_job_unreserve_unpublished_locked(job);
	agx_job_settle_locked(job, cancelled);
	agx_job_finish(job, cancelled, error);

	/* Others may wait for what it had, and an idle device has no timer to find that out. */
	if (job->reserved)
		agx_scheduler_kick(job->queue->scheduler);
}

void agx_job_command_finished(struct agx_command *command)
{
	trace_agx_command_finish(command->job, command);
	agx_job_finish(command->job, 1, command->error);
}

void agx_job_command_retired(struct agx_command *command)
{
	struct agx_job *job = command->job;

	lockdep_assert_held(&agx_job_fw(job)->lock);

	agx_usage_add(job->queue->usage, command->busy_ns);
	if (command->tvb)
		agx_tvb_count_overflows(command->tvb->owner, command);
	agx_job_settle_locked(job, 1);
	if (!job->unsettled && !job->in_scheduler)
		agx_job_free(job);
}

void agx_job_leave_scheduler_locked(struct agx_job *job)
{
	lockdep_assert_held(&agx_job_fw(job)->lock);

	drm_sched_job_cleanup(&job->base);
	job->in_scheduler = false;
	if (!job->unsettled)
		agx_job_free(job);
}
