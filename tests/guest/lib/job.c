// SPDX-License-Identifier: GPL-2.0-only
#include "job.h"

struct command command_create(struct client *c, enum kind kind)
{
	return kind == RENDER ? as_render(render_command(c, 3)) : as_compute(compute_command(c, 1));
}

struct command command_stamped(struct command cmd, const struct stamps *stamps, size_t index)
{
	if (cmd.kind == RENDER)
		render_stamp(&cmd.render, stamps, index);
	else
		compute_stamp(&cmd.compute, stamps, index);
	return cmd;
}

void job_reset(struct job *job)
{
	job->size = 0;
	job->renders = 0;
	job->computes = 0;
	job->in_count = 0;
	job->out_count = 0;
}

void job_add_raw(struct job *job, struct drm_asahi_cmd_header header, const void *payload)
{
	CHECK_LE(job->size + sizeof(header) + header.size, sizeof(job->bytes));
	memcpy(job->bytes + job->size, &header, sizeof(header));
	memcpy(job->bytes + job->size + sizeof(header), payload, header.size);
	job->size += sizeof(header) + header.size;
	job->renders += header.cmd_type == DRM_ASAHI_CMD_RENDER;
	job->computes += header.cmd_type == DRM_ASAHI_CMD_COMPUTE;
}

void job_add(struct job *job, struct command cmd, u16 vdm_barrier, u16 cdm_barrier)
{
	struct drm_asahi_cmd_header header = {
		.cmd_type = cmd.kind == RENDER ? DRM_ASAHI_CMD_RENDER : DRM_ASAHI_CMD_COMPUTE,
		.size = cmd.kind == RENDER ? sizeof(cmd.render) : sizeof(cmd.compute),
		.vdm_barrier = vdm_barrier,
		.cdm_barrier = cdm_barrier,
	};

	job_add_raw(job, header, &cmd.render);
}

void job_add_serial(struct job *job, struct command cmd)
{
	job_add(job, cmd, job->renders, job->computes);
}

static void insert_sync(struct job *job, u32 index, u32 sync, u64 point)
{
	struct drm_asahi_sync *at = &job->syncs[index];
	u32 count = job->in_count + job->out_count;

	CHECK_LT(count, JOB_MAX_SYNCS);
	memmove(at + 1, at, (count - index) * sizeof(*at));
	at->sync_type = point ? DRM_ASAHI_SYNC_TIMELINE_SYNCOBJ : DRM_ASAHI_SYNC_SYNCOBJ;
	at->handle = sync;
	at->timeline_value = point;
}

void job_wait(struct job *job, u32 sync, u64 point)
{
	insert_sync(job, job->in_count, sync, point);
	job->in_count++;
}

void job_signal(struct job *job, u32 sync, u64 point)
{
	insert_sync(job, job->in_count + job->out_count, sync, point);
	job->out_count++;
}

struct drm_asahi_submit job_args(const struct job *job, u32 queue)
{
	return (struct drm_asahi_submit){
		.syncs = user_pointer(job->syncs),
		.cmdbuf = user_pointer(job->bytes),
		.queue_id = queue,
		.in_sync_count = job->in_count,
		.out_sync_count = job->out_count,
		.cmdbuf_size = job->size,
	};
}

void job_submit(struct client *c, u32 queue, const struct job *job)
{
	struct drm_asahi_submit args = job_args(job, queue);

	MUST(drmIoctl(c->fd, DRM_IOCTL_ASAHI_SUBMIT, &args));
}

u32 job_submit_fenced(struct client *c, u32 queue, const struct job *job)
{
	struct job fenced = *job;
	u32 done = sync_create(c);

	job_signal(&fenced, done, 0);
	job_submit(c, queue, &fenced);
	return done;
}

u32 submit(struct client *c, u32 queue, struct command cmd, u32 after)
{
	struct job job = {};

	job_add_serial(&job, cmd);
	if (after)
		job_wait(&job, after, 0);
	return job_submit_fenced(c, queue, &job);
}

static int finish(struct client *c, u32 sync)
{
	int result = sync_result(c, sync);

	sync_destroy(c, sync);
	return result;
}

int job_run(struct client *c, const struct job *job)
{
	return finish(c, job_submit_fenced(c, c->queue, job));
}

int run(struct client *c, struct command cmd)
{
	return finish(c, submit(c, c->queue, cmd, 0));
}
