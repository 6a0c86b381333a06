// SPDX-License-Identifier: GPL-2.0-only
/* GEM_BIND_OBJECT, and the timestamps that commands write through it. */
#include "test.h"

#define WINDOW_SIZE	(64 * SZ_1M)

static struct drm_asahi_gem_bind_object bind_whole(const struct bo *bo)
{
	return (struct drm_asahi_gem_bind_object){
		.op = DRM_ASAHI_BIND_OBJECT_OP_BIND,
		.flags = DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS,
		.handle = bo->handle,
		.range = bo->size,
	};
}

/* The timestamp of @cmd that command_stamped() points at @slot, if it has one. */
static struct drm_asahi_timestamp *stamp_field(struct command *cmd, enum stamp_slot slot)
{
	struct drm_asahi_timestamp *fields[KINDS][STAMP_SLOTS] = {
		[COMPUTE] = { &cmd->compute.ts.start, NULL, NULL, &cmd->compute.ts.end },
		[RENDER] = { &cmd->render.ts_vtx.start, &cmd->render.ts_vtx.end,
			     &cmd->render.ts_frag.start, &cmd->render.ts_frag.end },
	};

	return fields[cmd->kind][slot];
}

/* Calls @check for each of the six timestamps, with a command that has none. */
static void check_all_stamps(void (*check)(struct client *c, const struct stamps *stamps,
					   struct command *cmd, struct drm_asahi_timestamp *field))
{
	struct client *c = client_open();
	struct stamps stamps = stamps_create(c, 1);

	for (int i = 0; i < KINDS * STAMP_SLOTS; i++) {
		struct command cmd = command_create(c, i / STAMP_SLOTS);
		struct drm_asahi_timestamp *field = stamp_field(&cmd, i % STAMP_SLOTS);

		context("kind %d, slot %d", i / STAMP_SLOTS, i % STAMP_SLOTS);
		if (field)
			check(c, &stamps, &cmd, field);
	}
}

TEST(timestamp, bind_refusals)
{
	struct client *c = client_open();
	struct bo bo = bo_create(c, 2 * GPU_PAGE, DRM_ASAHI_GEM_WRITEBACK);
	struct drm_asahi_gem_bind_object good = bind_whole(&bo);

	REFUSE(c, GEM_BIND_OBJECT, good, pad, 1, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, vm_id, c->vm, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, op, 2, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, flags, 0, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, flags, good.flags | BIT(1), EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, handle, UNKNOWN_ID, ENOENT);
	REFUSE(c, GEM_BIND_OBJECT, good, offset, 0x1000, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, offset, GPU_PAGE, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, offset, -GPU_PAGE, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, range, 0, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, range, 0x1000, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, range, bo.size + GPU_PAGE, EINVAL);
	ACCEPT(c, GEM_BIND_OBJECT, &good);
}

TEST(timestamp, unbind_refusals)
{
	struct client *c = client_open();
	struct stamps stamps = stamps_create(c, 1);
	struct drm_asahi_gem_bind_object good = {
		.op = DRM_ASAHI_BIND_OBJECT_OP_UNBIND,
		.object_handle = stamps.handle,
	};

	REFUSE(c, GEM_BIND_OBJECT, good, pad, 1, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, vm_id, c->vm, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, flags, DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, handle, stamps.bo.handle, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, offset, GPU_PAGE, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, range, GPU_PAGE, EINVAL);
	REFUSE(c, GEM_BIND_OBJECT, good, object_handle, 0, ENOENT);
	REFUSE(c, GEM_BIND_OBJECT, good, object_handle, UNKNOWN_ID, ENOENT);
	REFUSE(client_open(), GEM_BIND_OBJECT, good, object_handle, stamps.handle, ENOENT);
	ACCEPT(c, GEM_BIND_OBJECT, &good);
	REFUSE(c, GEM_BIND_OBJECT, good, object_handle, stamps.handle, ENOENT);
}

static void check_refusals(struct client *c, const struct stamps *stamps, struct command *cmd,
			   struct drm_asahi_timestamp *field)
{
	const struct {
		struct drm_asahi_timestamp value;
		int error;
		const char *field;
	} rows[] = {
		{ { UNKNOWN_ID, 0 }, ENOENT, "handle" },
		{ { stamps->handle, 4 }, EINVAL, "offset" },
		{ { stamps->handle, stamps->bo.size }, ERANGE, "offset" },
		{ { stamps->handle, -8u }, ERANGE, "offset" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct job job = {};

		*field = rows[i].value;
		job_add_serial(&job, *cmd);
		expect_job_refusal(c, &job, rows[i].error, rows[i].field);
	}
}

TEST(timestamp, submit_refusals)
{
	check_all_stamps(check_refusals);
}

static void check_alone(struct client *c, const struct stamps *stamps, struct command *cmd,
			struct drm_asahi_timestamp *field)
{
	size_t last = stamps->bo.size / sizeof(u64) - 1;
	u64 before = gpu_time(c->fd);

	*field = (struct drm_asahi_timestamp){ stamps->handle, last * sizeof(u64) };
	CHECK_EQ(run(c, *cmd), 0);
	CHECK_LE(before, stamps->values[last]);
	CHECK_LE(stamps->values[last], gpu_time(c->fd));

	/* Handle 0 skips it, though the descriptor that the driver reuses had one. */
	stamps->values[last] = 0;
	field->handle = 0;
	CHECK_EQ(run(c, *cmd), 0);
	for (size_t i = 0; i <= last; i++)
		CHECK_EQ(stamps->values[i], 0);
}

TEST(timestamp, each_one_alone)
{
	check_all_stamps(check_alone);
}

TEST(timestamp, stages_of_a_render)
{
	struct client *c = client_open();
	struct stamps stamps = stamps_create(c, STAMP_SLOTS);
	const u64 *times = stamps.values;
	u64 before = gpu_time(c->fd);

	CHECK_EQ(run(c, command_stamped(command_create(c, RENDER), &stamps, 0)), 0);
	CHECK_LE(before, times[STAMP_START]);
	CHECK_LT(times[STAMP_START], times[STAMP_VERTEX_END]);
	/* The firmware may release the fragment stage before it stores the vertex end time. */
	CHECK_LT(times[STAMP_START], times[STAMP_FRAGMENT_START]);
	CHECK_LT(times[STAMP_VERTEX_END], times[STAMP_END]);
	CHECK_LT(times[STAMP_FRAGMENT_START], times[STAMP_END]);
	CHECK_LE(times[STAMP_END], gpu_time(c->fd));
}

TEST(timestamp, part_of_an_object_and_one_offset_for_both)
{
	struct client *c = client_open();
	struct bo bo = bo_create(c, 3 * GPU_PAGE, DRM_ASAHI_GEM_WRITEBACK);
	struct drm_asahi_timestamp both = { stamps_bind(c, &bo, GPU_PAGE, GPU_PAGE), 16 };
	struct command cmd = command_create(c, COMPUTE);
	const u64 *words = bo_map(c, &bo);
	struct job job = {};

	cmd.compute.ts = (struct drm_asahi_timestamps){ both, both };
	CHECK_EQ(run(c, cmd), 0);
	for (size_t i = 0; i < bo.size / sizeof(u64); i++)
		CHECK_EQ(!!words[i], i * sizeof(u64) == GPU_PAGE + both.offset);

	cmd.compute.ts.end.offset = GPU_PAGE;
	job_add_serial(&job, cmd);
	expect_job_refusal(c, &job, ERANGE, "offset");
}

TEST(timestamp, queued_job_keeps_the_buffer)
{
	struct client *c = client_open();
	struct stamps stamps = stamps_create(c, STAMP_SLOTS), successor;
	struct command cmd = command_stamped(command_create(c, COMPUTE), &stamps, 0);
	struct gate gate = gate_create(c);
	u32 done = submit(c, c->queue, cmd, gate.sync);

	stamps_unbind(c, stamps.handle);
	MUST(drmCloseBufferHandle(c->fd, stamps.bo.handle));
	successor = stamps_create(c, STAMP_SLOTS);
	gate_open(&gate);
	CHECK_EQ(sync_result(c, done), 0);
	CHECK(stamps.values[STAMP_END]);
	CHECK_EQ(successor.values[STAMP_END], 0);
}

TEST(timestamp, full_window_gives_an_error_and_recovers)
{
	struct client *c = client_open();
	struct bo bo = bo_create(c, WINDOW_SIZE / 16, DRM_ASAHI_GEM_WRITEBACK);
	struct drm_asahi_gem_bind_object args;
	int error, bound = 0;
	u32 last = 0;

	for (;; bound++) {
		CHECK_LE(bound, WINDOW_SIZE / bo.size);
		args = bind_whole(&bo);
		error = try_ioctl(c->fd, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &args);
		if (error)
			break;
		last = args.object_handle;
	}
	CHECK(error == ENOSPC || error == ENOMEM);
	stamps_unbind(c, last);
	driver_settle();
	ACCEPT(c, GEM_BIND_OBJECT, &args);
}
