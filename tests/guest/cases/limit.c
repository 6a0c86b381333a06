// SPDX-License-Identifier: GPL-2.0-only
/* The limits of docs/security.md: the most is accepted, and one more is refused by name. */
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "test.h"

#define MOST_SYNCS	65536
#define MOST_TIMELINES	1024
#define MOST_HANDLES	16384
#define MOST_BUFFERS	524288
#define MOST_JOBS	131072

static struct drm_asahi_sync syncs[MOST_SYNCS + 1];

static struct drm_asahi_submit one_dispatch(struct client *c)
{
	static struct job job;
	struct drm_asahi_submit args;

	job_reset(&job);
	job_add_serial(&job, command_create(c, COMPUTE));
	args = job_args(&job, c->queue);
	args.syncs = user_pointer(syncs);
	return args;
}

TEST(limit, command_buffer)
{
	const struct drm_asahi_cmd_header filler = {
		DRM_ASAHI_SET_COMPUTE_ATTACHMENTS, 0, NO_BARRIER, NO_BARRIER
	};
	const u32 most = 8 * SZ_1M;
	struct client *c = client_warm();
	struct drm_asahi_submit good = one_dispatch(c);
	struct drm_asahi_cmd_header *headers = malloc(most + sizeof(filler));

	CHECK(headers);
	for (size_t i = 0; i <= most / sizeof(filler); i++)
		headers[i] = filler;
	memcpy(headers, (void *)(uintptr_t)good.cmdbuf, good.cmdbuf_size);
	good.cmdbuf = user_pointer(headers);
	good.cmdbuf_size = most;

	REFUSE(c, SUBMIT, good, cmdbuf_size, most + sizeof(filler), EINVAL);
	ACCEPT(c, SUBMIT, &good);
}

TEST(limit, syncs)
{
	struct client *c = client_warm();
	struct drm_asahi_submit good = one_dispatch(c);
	u32 done = submit(c, c->queue, command_create(c, COMPUTE), 0);

	for (size_t i = 0; i < ARRAY_SIZE(syncs); i++)
		syncs[i].handle = done;
	REFUSE(c, SUBMIT, good, in_sync_count, MOST_SYNCS + 1, EINVAL);
	REFUSE(c, SUBMIT, good, out_sync_count, MOST_SYNCS + 1, EINVAL);

	good.in_sync_count = MOST_SYNCS;
	good.out_sync_count = 1;
	ACCEPT(c, SUBMIT, &good);
	CHECK_EQ(sync_result(c, done), 0);
}

TEST(limit, timelines_waited_for)
{
	static struct gate gates[MOST_TIMELINES + 1];
	struct client *c = client_warm();
	struct drm_asahi_submit args = one_dispatch(c);
	u32 done = sync_create(c);

	MUST(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 2 * MOST_TIMELINES, 2 * MOST_TIMELINES }));
	for (size_t i = 0; i < ARRAY_SIZE(gates); i++) {
		gates[i] = gate_create(c);
		syncs[i].handle = gates[i].sync;
	}
	syncs[ARRAY_SIZE(gates)].handle = done;
	args.in_sync_count = ARRAY_SIZE(gates);
	args.out_sync_count = 1;
	expect_refusal(c, DRM_IOCTL_ASAHI_SUBMIT, &args, EINVAL, "syncs");
	CHECK(!sync_has_fence(c, done));

	/* A fence that has signalled does not count. */
	gate_open(&gates[0]);
	ACCEPT(c, SUBMIT, &args);
	for (size_t i = 1; i < ARRAY_SIZE(gates); i++) {
		CHECK(!sync_is_signalled(c, done));
		gate_open(&gates[i]);
	}
	CHECK_EQ(sync_result(c, done), 0);
}

static u32 count_at_point(struct client *c, u32 *timelines, u32 count, u64 point)
{
	uint64_t *last = calloc(count, sizeof(*last));
	u32 found = 0;

	CHECK(last);
	MUST(drmSyncobjQuery2(c->fd, timelines, last, count,
			      DRM_SYNCOBJ_QUERY_FLAGS_LAST_SUBMITTED));
	for (u32 i = 0; i < count; i++)
		found += last[i] == point;
	free(last);
	return found;
}

/* DRM walks a timeline's unsignalled points for each new one, and timelines can share them. */
TEST(limit, signalling_long_timelines_can_be_killed)
{
	enum { POINTS = 1024, TIMELINES = 16384 };
	static u32 timelines[TIMELINES];
	struct client *c = client_warm();
	struct drm_asahi_submit args = one_dispatch(c);
	struct gate gate = gate_create(c);
	u32 history = sync_create(c);
	pid_t child;

	for (u64 point = 1; point <= POINTS; point++)
		MUST(drmSyncobjTransfer(c->fd, history, point, gate.sync, 0, 0));
	for (u32 i = 0; i < TIMELINES; i++) {
		timelines[i] = sync_create(c);
		MUST(drmSyncobjTransfer(c->fd, timelines[i], 0, history, 0, 0));
		syncs[i] = (struct drm_asahi_sync){
			DRM_ASAHI_SYNC_TIMELINE_SYNCOBJ, timelines[i], POINTS + 1
		};
	}
	args.out_sync_count = TIMELINES;

	child = child_fork();
	if (!child) {
		ACCEPT(c, SUBMIT, &args);
		pause();
	}
	WAIT_UNTIL(count_at_point(c, timelines, TIMELINES, POINTS + 1));
	child_kill(child);
	CHECK_LT(count_at_point(c, timelines, TIMELINES, POINTS + 1), TIMELINES);
	gate_open(&gate);
}

TEST(limit, binds)
{
	enum { PIECES = 8 };
	const u64 start = 0x8000000000, piece = 2048 * SZ_1G / PIECES;
	struct client *c = client_open();
	struct drm_asahi_gem_bind_op ops[PIECES + 1];
	struct drm_asahi_vm_bind good = bind_args(c, ops, 1), all = bind_args(c, ops, PIECES + 1);

	for (size_t i = 0; i < ARRAY_SIZE(ops); i++)
		ops[i] = (struct drm_asahi_gem_bind_op){
			BIND_RO | DRM_ASAHI_BIND_SINGLE_PAGE, c->data.handle, 0,
			i ? piece : GPU_PAGE, start
		};
	expect_refusal(c, DRM_IOCTL_ASAHI_VM_BIND, &all, EINVAL, "range");
	REFUSE(c, VM_BIND, good, num_binds, 4 * SZ_1M + 1, EINVAL);
	REFUSE(c, VM_BIND, good, stride, 4097, EINVAL);
	ACCEPT(c, VM_BIND, &good);

	/* Unbinding costs only what is mapped. */
	for (size_t i = 0; i < ARRAY_SIZE(ops); i++)
		ops[i] = (struct drm_asahi_gem_bind_op){
			DRM_ASAHI_BIND_UNBIND, 0, 0, piece, start
		};
	ACCEPT(c, VM_BIND, &all);
}

/* DRM has 1 TiB of offsets for all clients. */
TEST(limit, untouched_buffers_take_no_mmap_offsets)
{
	struct client *greedy = client_open(), *c;
	struct bo bo;

	for (int i = 0; i < 1100; i++)
		bo_create(greedy, SZ_1G, 0);

	c = client_open();
	bo = tagged_bo(c, 1, 1, 0);
	CHECK_EQ(*(u64 *)bo.cpu, page_tag(1, 0));
}

TEST_OF_KIND_IF(limit, aborted_job_lets_go_of_its_timestamp_buffer, TEST_FAULTING, RECOVERY)
{
	const size_t most_of_the_window = 40 * SZ_1M / sizeof(u64);
	struct client *c = client_warm();
	struct stamps stamps = stamps_create(c, most_of_the_window);
	struct command cmd = command_create(c, COMPUTE);
	struct command faulting = command_stamped(cmd, &stamps, 0);
	u64 aborted = driver_stat("aborted_commands");

	faulting.compute.ts.end.offset = stamps.bo.size - sizeof(u64);
	model_set(HALT_DEFAULTS " inject=fault");
	CHECK_EQ(run(c, faulting), EIO);
	WAIT_UNTIL(driver_stat("aborted_commands") == aborted + 1);
	stamps_unbind(c, stamps.handle);

	/* The first and last page are never given out again, but those between them are. */
	stamps = stamps_create(c, most_of_the_window - 2 * GPU_PAGE / sizeof(u64));
	CHECK_EQ(run(c, command_stamped(cmd, &stamps, 0)), 0);
	CHECK(stamps.values[STAMP_END]);
}

/* Follows the case above, whose VM has rendered and is kept for good. */
TEST_IF(limit, kept_vm_holds_no_compute_back, RECOVERY)
{
	enum { JOBS = 6 };
	struct client *c = client_open();

	CHECK(driver_stat("aborted_commands"));
	model_set("pause=1");
	for (int i = 0; i < JOBS; i++)
		submit_ahead(c, command_create(c, COMPUTE));
	wait_in_flight(JOBS);
}

/* The rest take long, and need --ram 4096. */

TEST_OF_KIND(limit, most_vms_and_queues, TEST_SPECIAL)
{
	struct client *c = client_open();
	struct drm_asahi_vm_create vm = { c->chip->kernel.start, c->chip->kernel.end, 0, 0 };
	struct drm_asahi_queue_create queue = { .vm_id = c->vm, .usc_exec_base = VA_SHADERS };

	for (int i = 1; i < MOST_HANDLES; i++) {
		vm_create(c->fd, c->chip->kernel);
		queue_create(c, DRM_ASAHI_PRIORITY_LOW);
	}
	CHECK_EQ(try_ioctl(c->fd, DRM_IOCTL_ASAHI_VM_CREATE, &vm), ENOSPC);
	CHECK_EQ(try_ioctl(c->fd, DRM_IOCTL_ASAHI_QUEUE_CREATE, &queue), ENOSPC);
	gpu_enter(c);

	vm_destroy(c->fd, MOST_HANDLES);
	queue_destroy(c, MOST_HANDLES);
	ACCEPT(c, VM_CREATE, &vm);
	ACCEPT(c, QUEUE_CREATE, &queue);
}

TEST_OF_KIND(limit, most_buffers, TEST_SPECIAL)
{
	struct client *c = client_open(), *other = client_open();
	struct drm_asahi_gem_create create = { .size = GPU_PAGE };
	struct bo shared = bo_create(other, GPU_PAGE, 0), last;
	struct drm_prime_handle import = { .fd = bo_export(other, &shared) };

	do
		last = bo_create(c, GPU_PAGE, 0);
	while (last.handle < MOST_BUFFERS);
	expect_refusal(c, DRM_IOCTL_ASAHI_GEM_CREATE, &create, ENOSPC, "handles");
	expect_refusal(c, DRM_IOCTL_PRIME_FD_TO_HANDLE, &import, ENOSPC, "handles");

	bo_close(c, &last);
	CHECK_EQ(bo_import(c, import.fd).handle, MOST_BUFFERS);
}

TEST_OF_KIND(limit, most_jobs, TEST_SPECIAL)
{
	struct client *c = client_warm();
	struct drm_asahi_submit args = one_dispatch(c);
	struct gate gate = gate_create(c);

	submit(c, c->queue, command_create(c, COMPUTE), gate.sync);
	for (int i = 1; i < MOST_JOBS; i++)
		ACCEPT(c, SUBMIT, &args);
	expect_refusal(c, DRM_IOCTL_ASAHI_SUBMIT, &args, ENOSPC, "queue_id");

	gate_open(&gate);
	WAIT_UNTIL(!try_ioctl(c->fd, DRM_IOCTL_ASAHI_SUBMIT, &args));
	gpu_enter(c);
}
