// SPDX-License-Identifier: GPL-2.0-only
/* The form of a submit: its arguments, command headers, payload sizes and attachments. */
#include <sys/mman.h>

#include "test.h"

#define PAYLOAD_ROOM	512

static const u16 attachment_types[] = {
	DRM_ASAHI_SET_VERTEX_ATTACHMENTS,
	DRM_ASAHI_SET_FRAGMENT_ATTACHMENTS,
	DRM_ASAHI_SET_COMPUTE_ATTACHMENTS,
};

static struct job *job_of(struct command cmd, unsigned int count)
{
	static struct job job;

	job_reset(&job);
	while (count--)
		job_add_serial(&job, cmd);
	return &job;
}

static struct drm_asahi_cmd_header header_of(u16 type, u16 size)
{
	return (struct drm_asahi_cmd_header){ type, size, NO_BARRIER, NO_BARRIER };
}

TEST(submit, argument_refusals)
{
	struct client *c = client_warm();
	struct job *job = job_of(command_create(c, COMPUTE), 1);
	struct counter completed = counter_start("jobs_completed");
	struct drm_asahi_submit good;
	u32 done = sync_create(c);

	job_signal(job, done, 0);
	good = job_args(job, c->queue);
	REFUSE(c, SUBMIT, good, flags, 1, EINVAL);
	REFUSE(c, SUBMIT, good, pad, 1, EINVAL);
	REFUSE(c, SUBMIT, good, queue_id, 0, ENOENT);
	REFUSE(c, SUBMIT, good, queue_id, UNKNOWN_ID, ENOENT);
	REFUSE(c, SUBMIT, good, cmdbuf, BAD_POINTER, EFAULT);
	REFUSE(c, SUBMIT, good, syncs, BAD_POINTER, EFAULT);
	CHECK(!sync_has_fence(c, done));
	ACCEPT(c, SUBMIT, &good);
	CHECK_EQ(sync_result(c, done), 0);
	CHECK_EQ(counted(completed), 1);
}

TEST(submit, absurd_counts)
{
	struct client *c = client_warm();
	struct job *job = job_of(command_create(c, COMPUTE), 1);
	struct drm_asahi_submit args[3];

	for (size_t i = 0; i < ARRAY_SIZE(args); i++)
		args[i] = job_args(job, c->queue);
	args[0].cmdbuf_size = ~0u;
	args[1].in_sync_count = ~0u;
	args[2].in_sync_count = BIT(31);
	args[2].out_sync_count = BIT(31);

	/* Which check fails first is the driver's choice. The rig watches for a warning. */
	for (size_t i = 0; i < ARRAY_SIZE(args); i++) {
		context("row %zu", i);
		CHECK(try_ioctl(c->fd, DRM_IOCTL_ASAHI_SUBMIT, &args[i]));
	}
	gpu_enter(c);
}

TEST(submit, command_count)
{
	struct client *c = client_warm();
	unsigned int most = c->params.max_commands_per_submission;
	struct command cmd = command_create(c, COMPUTE);
	struct counter computes;

	expect_job_refusal(c, job_of(cmd, 0), EINVAL, "cmdbuf|cmdbuf_size");
	expect_job_refusal(c, job_of(cmd, most + 1), EINVAL, "cmdbuf|cmdbuf_size");
	computes = counter_start("computes");
	CHECK_EQ(job_run(c, job_of(cmd, most)), 0);
	CHECK_EQ(counted(computes), most);
}

TEST(submit, broken_command_buffer)
{
	struct client *c = client_warm();
	struct command cmd = command_create(c, COMPUTE);
	struct job *job = job_of(cmd, 2);

	context("payload cut short");
	job->size--;
	expect_job_refusal(c, job, EINVAL, "size|cmdbuf_size");

	context("header cut short");
	job->size -= sizeof(cmd.compute);
	expect_job_refusal(c, job, EINVAL, "size|cmdbuf_size");

	context("unknown type");
	job = job_of(cmd, 1);
	job_add_raw(job, header_of(DRM_ASAHI_SET_COMPUTE_ATTACHMENTS + 1, 0), &cmd);
	expect_job_refusal(c, job, EINVAL, "cmd_type");
}

TEST(submit, barrier_refusals)
{
	struct client *c = client_warm();
	struct command cmds[] = { command_create(c, COMPUTE), command_create(c, RENDER) };

	for (enum kind kind = 0; kind < KINDS; kind++) {
		for (u16 earlier = 0; earlier < 3; earlier++) {
			struct job *job;

			context("kind %u after %u of its kind", kind, earlier);
			job = job_of(cmds[kind], earlier);
			job_add(job, cmds[kind], job->renders + 1, 0);
			job_add_serial(job, cmds[RENDER]);
			expect_job_refusal(c, job, EINVAL, "vdm_barrier");

			job = job_of(cmds[kind], earlier);
			job_add(job, cmds[kind], 0, job->computes + 1);
			job_add_serial(job, cmds[COMPUTE]);
			expect_job_refusal(c, job, EINVAL, "cdm_barrier");
		}
	}
}

/* A job of @cmd with a payload of @size, whose last byte is @last if it lies beyond @cmd. */
static struct job *resized_job(struct command cmd, size_t size, u8 last)
{
	struct drm_asahi_cmd_header *header;
	struct job *job = job_of(cmd, 1);
	size_t known;

	header = (void *)job->bytes;
	known = header->size;
	if (size > known) {
		memset(job->bytes + job->size, 0, size - known);
		job->bytes[sizeof(*header) + size - 1] = last;
	}
	header->size = size;
	job->size = sizeof(*header) + size;
	return job;
}

TEST(submit, shorter_payloads)
{
	const size_t sizes[] = {
		[COMPUTE] = offsetof(struct drm_asahi_cmd_compute, sampler_heap),
		[RENDER] = offsetof(struct drm_asahi_cmd_render, isp_bgobjdepth),
	};
	struct client *c = client_open();
	struct stamps stamps = stamps_create(c, STAMP_SLOTS);

	for (enum kind kind = 0; kind < KINDS; kind++) {
		struct command cmd = command_stamped(command_create(c, kind), &stamps, 0);
		struct job *job = resized_job(cmd, sizes[kind], 0);
		struct counter completed = counter_start("jobs_completed");

		/* The next command starts where this one says that it ends. */
		job_add_serial(job, command_create(c, COMPUTE));
		CHECK_EQ(job_run(c, job), 0);
		CHECK_EQ(counted(completed), 2);
		CHECK_EQ(stamps.values[STAMP_START] | stamps.values[STAMP_END], 0);
	}
}

TEST(submit, longer_payloads)
{
	struct client *c = client_warm();

	for (enum kind kind = 0; kind < KINDS; kind++) {
		struct command cmd = command_create(c, kind);
		struct counter completed;
		struct job *job;

		context("kind %u", kind);
		expect_job_refusal(c, resized_job(cmd, PAYLOAD_ROOM, 1), EINVAL, "size");
		completed = counter_start("jobs_completed");
		job = resized_job(cmd, PAYLOAD_ROOM, 0);
		job_add_serial(job, cmd);
		CHECK_EQ(job_run(c, job), 0);
		CHECK_EQ(counted(completed), 2);
	}
}

TEST(submit, reads_nothing_beyond_its_buffers)
{
	struct client *c = client_open();
	struct job *job = job_of(command_create(c, COMPUTE), 1);
	struct drm_asahi_submit args = job_args(job, c->queue);
	u8 *pages = shared_alloc(2 * GPU_PAGE), *end = pages + GPU_PAGE;

	MUST(mprotect(end, GPU_PAGE, PROT_NONE));
	args.cmdbuf = user_pointer(memcpy(end - job->size, job->bytes, job->size));
	args.syncs = user_pointer(end);
	ACCEPT(c, SUBMIT, &args);
	REFUSE(c, SUBMIT, args, cmdbuf, args.cmdbuf + sizeof(u64), EFAULT);
}

static struct drm_asahi_attachment *attachments(struct client *c)
{
	static struct drm_asahi_attachment list[32];

	for (size_t i = 0; i < ARRAY_SIZE(list); i++)
		list[i] = (struct drm_asahi_attachment){ c->data.va + 100 * i, 100, 0, 0 };
	return list;
}

TEST(submit, attachments)
{
	struct client *c = client_open();
	struct counter completed = counter_start("jobs_completed");
	const unsigned int counts[] = { c->params.max_attachments, 0, 1 };
	struct job job = {};

	/* Each list replaces the one before it, and none counts as a command or for barriers. */
	for (unsigned int i = 0; i < c->params.max_commands_per_submission; i++) {
		u16 size = counts[i / 3 % 3] * sizeof(struct drm_asahi_attachment);

		job_add_raw(&job, header_of(attachment_types[i % 3], size), attachments(c));
		job_add_serial(&job, command_create(c, i % 8 ? COMPUTE : RENDER));
	}
	CHECK_EQ(job_run(c, &job), 0);
	CHECK_EQ(counted(completed), c->params.max_commands_per_submission);
}

static void refuse_list(struct client *c, struct drm_asahi_cmd_header header, const void *list,
			const char *fields)
{
	struct job *job = job_of(command_create(c, COMPUTE), 1);

	context("type %u, %s", header.cmd_type, fields);
	job_add_raw(job, header, list);
	expect_job_refusal(c, job, EINVAL, fields);
}

TEST(submit, attachment_refusals)
{
	const u16 one = sizeof(struct drm_asahi_attachment);
	struct client *c = client_warm();

	for (size_t i = 0; i < ARRAY_SIZE(attachment_types); i++) {
		u16 type = attachment_types[i];
		struct drm_asahi_attachment *list = attachments(c);
		struct job alone = {};

		job_add_raw(&alone, header_of(type, one), list);
		expect_job_refusal(c, &alone, EINVAL, "cmdbuf|cmdbuf_size");

		refuse_list(c, header_of(type, (c->params.max_attachments + 1) * one), list,
			    "size");
		refuse_list(c, header_of(type, one + 8), list, "size");
		refuse_list(c, (struct drm_asahi_cmd_header){ type, one, 0, NO_BARRIER }, list,
			    "vdm_barrier");
		refuse_list(c, (struct drm_asahi_cmd_header){ type, one, NO_BARRIER, 1 }, list,
			    "cdm_barrier");
		list[1].pad = 1;
		refuse_list(c, header_of(type, 2 * one), list, "pad");
		list[0].flags = 1;
		refuse_list(c, header_of(type, one), list, "flags");
	}
}
