// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Queue ioctls
 *
 * A submit goes in phases: copy and parse the commands, look up all that they
 * and the syncs name, validate them, obtain the memory, and only then push the job
 * and install its fence. Nothing fails after the push, and nothing before it leaves
 * a trace.
 */

#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "fw/agx_fw.h"
#include "fw/agx_mesa.h"
#include "sched/agx_job.h"
#include "sched/agx_queue.h"
#include "sched/agx_sched_vm.h"
#include "uapi/agx_client.h"
#include "uapi/agx_ioctl.h"
#include "uapi/agx_parser.h"
#include "uapi/agx_syncs.h"
#include "uapi/agx_validator.h"

/* Mesa's largest is 32 KiB. This has room for 64 commands of the largest size. */
#define AGX_MAX_CMDBUF_SIZE	SZ_8M
/* Up to this size it is copied to the stack. A compute command and an ordinary render fit. */
#define AGX_SMALL_CMDBUF_SIZE	512
/* Vulkan submits each pass and dispatch as a job, and may be several frames ahead. */
#define AGX_MAX_BACKLOG		SZ_128K

int agx_ioctl_queue_create(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct agx_sched_vm *vm __free(agx_sched_vm_put) = NULL;
	struct agx_client *client = to_agx_client(file);
	struct drm_asahi_queue_create *args = data;
	struct agx_queue *queue;
	const char *why;
	int err;

	if (args->flags)
		return agx_refuse(file, -EINVAL, "flags %#x are unknown", args->flags);
	if (args->priority > DRM_ASAHI_PRIORITY_MEDIUM)
		return agx_refuse(file, -EINVAL, "priority %u is above MEDIUM", args->priority);

	vm = agx_client_get_vm(client, args->vm_id);
	if (!vm)
		return agx_refuse(file, -ENOENT, "vm_id %u is unknown", args->vm_id);

	why = agx_check_shader_base(vm->fw_vm, args->usc_exec_base);
	if (why)
		return agx_refuse(file, -EINVAL, "%s, not %#llx", why, args->usc_exec_base);

	queue = agx_queue_create(vm, client->usage, args->priority, args->usc_exec_base);
	if (IS_ERR(queue))
		return PTR_ERR(queue);

	err = agx_client_add_handle(file, &client->queues, queue, &args->queue_id);
	if (err)
		agx_queue_close(queue, false);

	return err;
}

int agx_ioctl_queue_destroy(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_asahi_queue_destroy *args = data;
	struct agx_queue *queue;

	if (args->pad)
		return agx_refuse(file, -EINVAL, "pad is not 0");

	queue = xa_erase(&to_agx_client(file)->queues, args->queue_id);
	if (!queue)
		return agx_refuse(file, -ENOENT, "queue_id %u is unknown", args->queue_id);

	agx_queue_close(queue, false);
	return 0;
}

/* Whatever the result, @timestamp may hold a reference. */
static int agx_resolve_timestamp(struct drm_file *file, const char *field,
				 const struct drm_asahi_timestamp *wanted,
				 struct agx_timestamp *timestamp)
{
	if (!wanted->handle)
		return 0;

	timestamp->offset = wanted->offset;
	timestamp->buffer = agx_client_get_timestamps(to_agx_client(file), wanted->handle);
	if (!timestamp->buffer)
		return agx_refuse(file, -ENOENT, "%s.handle %u is unknown", field, wanted->handle);
	if ((u64)wanted->offset + sizeof(u64) > timestamp->buffer->size)
		return agx_refuse(file, -ERANGE, "%s.offset %#x is beyond the bound range", field,
				  wanted->offset);
	if (!IS_ALIGNED(wanted->offset, sizeof(u64)))
		return agx_refuse(file, -EINVAL, "%s.offset %#x is not a multiple of 8", field,
				  wanted->offset);

	return 0;
}

static int agx_resolve_timestamps(struct drm_file *file, struct agx_command *command)
{
	const struct drm_asahi_cmd_compute *compute = &command->compute;
	const struct drm_asahi_cmd_render *render = &command->render;
	struct agx_timestamp *to = command->timestamps;

	if (command->kind == AGX_COMPUTE)
		return agx_resolve_timestamp(file, "ts.start", &compute->ts.start,
					     &to[AGX_TIMESTAMP_START]) ?:
		       agx_resolve_timestamp(file, "ts.end", &compute->ts.end,
					     &to[AGX_TIMESTAMP_END]);

	return agx_resolve_timestamp(file, "ts_vtx.start", &render->ts_vtx.start,
				     &to[AGX_TIMESTAMP_START]) ?:
	       agx_resolve_timestamp(file, "ts_vtx.end", &render->ts_vtx.end,
				     &to[AGX_TIMESTAMP_END]) ?:
	       agx_resolve_timestamp(file, "ts_frag.start", &render->ts_frag.start,
				     &to[AGX_TIMESTAMP_FRAGMENT_START]) ?:
	       agx_resolve_timestamp(file, "ts_frag.end", &render->ts_frag.end,
				     &to[AGX_TIMESTAMP_FRAGMENT_END]);
}

static int agx_fill_job(struct drm_file *file, struct agx_job *job, const void *cmdbuf, u32 size)
{
	const char *why;
	size_t offset;
	int err;

	why = agx_parse_commands(cmdbuf, size, job->commands, &offset);
	if (why)
		return agx_refuse(file, -EINVAL, "command at cmdbuf + %#zx: %s", offset, why);

	for (unsigned int i = 0; i < job->count; i++) {
		err = agx_resolve_timestamps(file, &job->commands[i]);
		if (err)
			return err;
	}

	return 0;
}

static struct agx_job *agx_read_job(struct drm_file *file, struct agx_queue *queue,
				    const struct drm_asahi_submit *args)
{
	struct agx_job *job __free(agx_job_discard) = NULL;
	u8 __uninitialized small[AGX_SMALL_CMDBUF_SIZE];
	void *large __free(kvfree) = NULL;
	void *cmdbuf = small;
	unsigned int count;
	const char *why;
	size_t offset;
	int err;

	if (args->cmdbuf_size > sizeof(small)) {
		large = kvmalloc(args->cmdbuf_size, GFP_KERNEL_ACCOUNT);
		if (!large)
			return ERR_PTR(-ENOMEM);
		cmdbuf = large;
	}
	if (copy_from_user(cmdbuf, u64_to_user_ptr(args->cmdbuf), args->cmdbuf_size))
		return ERR_PTR(agx_refuse(file, -EFAULT, "cmdbuf cannot be read"));

	why = agx_count_commands(cmdbuf, args->cmdbuf_size, &count, &offset);
	if (why)
		return ERR_PTR(agx_refuse(file, -EINVAL, "command at cmdbuf + %#zx: %s", offset,
					  why));

	job = agx_job_create(queue, count, file->client_id);
	if (IS_ERR(job))
		return ERR_CAST(job);

	err = agx_fill_job(file, job, cmdbuf, args->cmdbuf_size);

	return err ? ERR_PTR(err) : no_free_ptr(job);
}

static int agx_check_backlog(struct drm_file *file, const struct agx_queue *queue)
{
	if (agx_queue_backlog(queue) >= AGX_MAX_BACKLOG)
		return agx_refuse(file, -ENOSPC, "queue_id has %d jobs waiting already",
				  AGX_MAX_BACKLOG);

	return 0;
}

static int agx_submit(struct drm_file *file, struct agx_queue *queue,
		      const struct drm_asahi_submit *args)
{
	struct agx_job *job __free(agx_job_discard) = agx_read_job(file, queue, args);
	struct agx_out_syncs outputs __cleanup(agx_out_syncs_release) = {};
	struct dma_fence *fence;
	int err;

	if (IS_ERR(job))
		return PTR_ERR(job);

	/* One object can be both, so every input is read before any output is installed. */
	err = agx_in_syncs_add(file, args, job) ?: agx_out_syncs_read(file, args, &outputs);
	if (err)
		return err;
	job->has_out_sync = args->out_sync_count;

	ACQUIRE(mutex_kill, lock)(&queue->submit_lock);
	err = ACQUIRE_ERR(mutex_kill, &lock) ?:
	      agx_check_backlog(file, queue) ?:
	      agx_validate_job(to_agx_client(file)->validator, job) ?:
	      agx_job_reserve(job);
	if (err)
		return err;

	fence = agx_job_push(no_free_ptr(job));
	agx_out_syncs_install(&outputs, fence);
	dma_fence_put(fence);

	return 0;
}

int agx_ioctl_submit(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct agx_queue *queue __free(agx_queue_put) = NULL;
	struct drm_asahi_submit *args = data;

	if (args->flags)
		return agx_refuse(file, -EINVAL, "flags %#x are unknown", args->flags);
	if (args->pad)
		return agx_refuse(file, -EINVAL, "pad is not 0");
	if (args->cmdbuf_size > AGX_MAX_CMDBUF_SIZE)
		return agx_refuse(file, -EINVAL, "cmdbuf_size %u is above %d", args->cmdbuf_size,
				  AGX_MAX_CMDBUF_SIZE);
	if (max(args->in_sync_count, args->out_sync_count) > AGX_MAX_SYNCS)
		return agx_refuse(file, -EINVAL, "in_sync_count or out_sync_count is above %d",
				  AGX_MAX_SYNCS);

	queue = agx_client_get_queue(to_agx_client(file), args->queue_id);
	if (!queue)
		return agx_refuse(file, -ENOENT, "queue_id %u is unknown", args->queue_id);

	return agx_submit(file, queue, args);
}
