// SPDX-License-Identifier: GPL-2.0-only
/* Changing the mappings of a VM on a chip where nothing may vanish under a published job. */
#include <stdio.h>
#include <sys/wait.h>

#include "test.h"

#define AREA	VA_SHADOW

enum { TAG_OLD = 0xa, TAG_NEW = 0xb };

/* A VM with @old at AREA, and a job on the paused GPU. */
struct scene {
	struct client *c;
	struct bo old;
	struct bo new;
	u32 published;
};

static struct scene scene_create(enum kind kind)
{
	struct scene s = { .c = client_warm() };

	s.old = tagged_bo(s.c, 1, TAG_OLD, 0);
	s.new = tagged_bo(s.c, 1, TAG_NEW, 0);
	bo_bind(s.c, &s.old, AREA, BIND_RW);
	CHECK_EQ(run(s.c, command_create(s.c, kind)), 0);

	model_set("pause=1");
	s.published = submit(s.c, s.c->queue, command_create(s.c, kind), 0);
	wait_in_flight(1);
	return s;
}

static void expect_old_mapping(void)
{
	expect_gpu_word(AREA, page_tag(TAG_OLD, 0), "rw");
}

static bool is_at_the_gate(pid_t child)
{
	char path[32];

	CHECK_EQ(waitpid(child, NULL, WNOHANG), 0);
	snprintf(path, sizeof(path), "/proc/%d/stack", child);
	return strstr(file_read(path), "agx_gate_close");
}

/* Returns a process that waits in a bind of @bo, or in an unbind, which is to end with @error. */
static pid_t start_waiting_bind(struct client *c, const struct bo *bo, int error)
{
	struct drm_asahi_gem_bind_op op = {
		bo ? BIND_RW : DRM_ASAHI_BIND_UNBIND, bo ? bo->handle : 0, 0, GPU_PAGE, AREA
	};
	struct drm_asahi_vm_bind args = bind_args(c, &op, 1);
	pid_t child = child_fork();

	if (!child) {
		CHECK_EQ(try_ioctl(c->fd, DRM_IOCTL_ASAHI_VM_BIND, &args), error);
		child_exit();
	}
	WAIT_UNTIL(is_at_the_gate(child));
	expect_old_mapping();
	return child;
}

static void check_wait(enum kind kind, bool replaces)
{
	struct scene s = scene_create(kind);
	struct client *c = s.c, *other = client_open();
	struct gate gate = gate_create(c), early = gate_create(c);
	u32 second = queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM), foreign;
	u32 unpublished = submit(c, c->queue, command_create(c, kind), gate.sync);
	u32 later = submit(c, second, command_create(c, !kind), early.sync);
	pid_t binder = start_waiting_bind(c, replaces ? &s.new : NULL, 0);

	/* No more is published for this VM meanwhile, but others go on. */
	gate_open(&early);
	foreign = submit(other, other->queue, command_create(other, RENDER), 0);
	sleep_ms(100);
	wait_in_flight(2);

	model_set("pause=0");
	child_join(binder);
	CHECK(sync_is_signalled(c, s.published));
	CHECK_EQ(sync_result(c, s.published), 0);
	CHECK_EQ(sync_result(c, later), 0);
	CHECK_EQ(sync_result(other, foreign), 0);
	CHECK(!sync_is_signalled(c, unpublished));

	gate_open(&gate);
	CHECK_EQ(sync_result(c, unpublished), 0);
	if (replaces)
		expect_gpu_word(AREA, page_tag(TAG_NEW, 0), "rw");
	else
		expect_gpu_hole(AREA);
}

TEST_IF(gate, unbind_waits_for_published_jobs_only, GATED_UNMAP)
{
	check_wait(COMPUTE, false);
	check_wait(RENDER, false);
}

TEST_IF(gate, replacing_bind_waits_for_published_jobs_only, GATED_UNMAP)
{
	check_wait(COMPUTE, true);
	check_wait(RENDER, true);
}

/* The GPU is paused, so a call that waited would never return. */
TEST_IF(gate, harmless_changes_do_not_wait, GATED_UNMAP)
{
	struct scene s = scene_create(COMPUTE);

	bo_bind(s.c, &s.new, AREA + SZ_1G, BIND_RO);
	expect_gpu_word(s.new.va, page_tag(TAG_NEW, 0), "r");
	bo_bind(s.c, &s.old, AREA, BIND_RW);
	vm_unmap(s.c, AREA + GPU_PAGE, SZ_1M);
	bo_close(s.c, &s.old);
	sleep_ms(100);
	expect_old_mapping();

	model_set("pause=0");
	CHECK_EQ(sync_result(s.c, s.published), 0);
	WAIT_UNTIL(!gpu_reaches(AREA));
}

TEST_IF(gate, closed_buffer_goes_though_the_vm_is_never_idle, GATED_UNMAP)
{
	enum { AHEAD = 4, MAX_JOBS = 200 };
	struct scene s = scene_create(COMPUTE);
	struct command cmd = command_create(s.c, COMPUTE);
	u32 done[AHEAD];

	for (int i = 0; i < AHEAD; i++)
		done[i] = submit(s.c, s.c->queue, cmd, 0);
	wait_in_flight(1 + AHEAD);
	bo_close(s.c, &s.old);
	expect_old_mapping();

	model_set("work_ns=50000000 pause=0");
	for (int i = 0; gpu_reaches(AREA); i++) {
		CHECK_LT(i, MAX_JOBS);
		CHECK_EQ(sync_result(s.c, done[i % AHEAD]), 0);
		done[i % AHEAD] = submit(s.c, s.c->queue, cmd, 0);
	}

	/* The jobs from before the close have ended. */
	CHECK_EQ(sync_result(s.c, s.published), 0);
	gpu_enter(s.c);
	expect_gpu_hole(AREA);
}

TEST_IF(gate, waiting_bind_can_be_killed, GATED_UNMAP)
{
	struct scene s = scene_create(COMPUTE);
	struct gate gate = gate_create(s.c);
	u32 later = submit(s.c, s.c->queue, command_create(s.c, COMPUTE), gate.sync);
	pid_t binder = start_waiting_bind(s.c, NULL, 0);

	gate_open(&gate);
	sleep_ms(100);
	wait_in_flight(1);
	child_kill(binder);
	wait_in_flight(2);
	model_set("pause=0");
	CHECK_EQ(sync_result(s.c, later), 0);
	expect_old_mapping();
}

TEST_OF_KIND_IF(gate, waiting_bind_fails_with_the_device, TEST_FINAL, GATED_UNMAP)
{
	struct scene s = scene_create(COMPUTE);
	struct drm_asahi_gem_bind_op op = { DRM_ASAHI_BIND_UNBIND, 0, 0, GPU_PAGE, AREA };
	struct drm_asahi_vm_bind args = bind_args(s.c, &op, 1);
	pid_t binder = start_waiting_bind(s.c, NULL, EIO);
	int log = log_open();

	model_set("trigger=halt");
	child_join(binder);
	CHECK_EQ(sync_result(s.c, s.published), EIO);
	expect_wedged(s.c, log);
	CHECK_EQ(try_ioctl(s.c->fd, DRM_IOCTL_ASAHI_VM_BIND, &args), EIO);

	/* The job can still reach its memory. */
	bo_close(s.c, &s.old);
	driver_settle();
	expect_old_mapping();
	model_audit();
}
