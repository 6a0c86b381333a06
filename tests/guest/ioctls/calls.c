// SPDX-License-Identifier: GPL-2.0-only
/* Each call starts from valid arguments, which are then damaged now and then. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "calls.h"

#define DAMAGE_ODDS	6
#define MAX_COMMANDS	4
#define MAX_BINDS	4

/* Binds land among these pages, so that they split and replace each other. */
#define VA_PLAYGROUND	(VA_HEAP + SZ_1G)
#define PLAY_PAGES	48
#define BUFFER_PAGES	8

/* A buffer between these sizes could be pinned, and would only fill the guest's RAM. */
#define MODEST_SIZE	(4 * SZ_1M)
#define ABSURD_SIZE	BIT(48)

/* From here up, error numbers are the kernel's own and must not reach a program. */
#define ERESTARTSYS	512

static u32 below(struct caller *caller, u32 limit)
{
	return rand_r(&caller->seed) % limit;
}

static bool one_in(struct caller *caller, u32 odds)
{
	return !below(caller, odds);
}

static u32 *any_slot(struct caller *caller, u32 *slots)
{
	return &slots[below(caller, ARENA_SLOTS)];
}

#define ANY(caller, list)	LOAD(*any_slot(caller, (caller)->arena->list))

/* Puts a new id into a slot, and returns the one that was there. */
#define SWAP(caller, list, id) \
	__atomic_exchange_n(any_slot(caller, (caller)->arena->list), id, __ATOMIC_RELAXED)

static u32 damaged_word(struct caller *caller, u32 word)
{
	static const u32 edges[] = {
		0, 1, 0xffff, GPU_PAGE - 1, GPU_PAGE, -(u32)GPU_PAGE, INT32_MAX, BIT(31), UINT32_MAX
	};

	switch (below(caller, 3)) {
	case 0:
		return word ^ BIT(below(caller, 32));
	case 1:
		return word + below(caller, 9) - 4;
	default:
		return edges[below(caller, ARRAY_SIZE(edges))];
	}
}

static void maybe_damage(struct caller *caller, void *data, size_t size)
{
	if (size < sizeof(u32) || !one_in(caller, DAMAGE_ODDS))
		return;
	do {
		void *at = data + below(caller, size / sizeof(u32)) * sizeof(u32);
		u32 word;

		memcpy(&word, at, sizeof(word));
		word = damaged_word(caller, word);
		memcpy(at, &word, sizeof(word));
	} while (one_in(caller, 3));
}

/* Now and then as an older or a newer program would, with a structure of another size. */
static bool call_as_is(struct caller *caller, unsigned long request, void *arg)
{
	size_t size = _IOC_SIZE(request);
	u8 copy[128] = {};
	int error;

	memcpy(copy, arg, size);
	if (one_in(caller, 64))
		request = _IOC(_IOC_DIR(request), _IOC_TYPE(request), _IOC_NR(request),
			       below(caller, sizeof(copy)));
	ADD(caller->tally->calls, 1);
	error = try_ioctl(caller->arena->c->fd, request, copy);
	if (error >= ERESTARTSYS)
		FAIL("ioctl %#lx gave error %d", request, error);
	ADD(caller->tally->refused, !!error);
	memcpy(arg, copy, size);
	return !error;
}

static bool call(struct caller *caller, unsigned long request, void *arg)
{
	maybe_damage(caller, arg, _IOC_SIZE(request));
	return call_as_is(caller, request, arg);
}

static u32 any_vm(struct caller *caller)
{
	return one_in(caller, 5) ? ANY(caller, vms) : caller->arena->c->vm;
}

/* The kernel writes through this pointer, so it is never damaged at random. */
static void get_params(struct caller *caller)
{
	struct drm_asahi_params_global params;
	struct drm_asahi_get_params args = { .size = sizeof(params) };

	maybe_damage(caller, &args, sizeof(args));
	args.pointer = one_in(caller, 4) ? 0 : user_pointer(&params);
	call_as_is(caller, DRM_IOCTL_ASAHI_GET_PARAMS, &args);
}

static void get_time(struct caller *caller)
{
	call(caller, DRM_IOCTL_ASAHI_GET_TIME, &(struct drm_asahi_get_time){});
}

static void replace_vm(struct caller *caller)
{
	struct range kernel = caller->arena->c->chip->kernel;
	struct drm_asahi_vm_create create = { kernel.start, kernel.end, 0, 0 };
	struct drm_asahi_vm_destroy destroy = {};

	if (!call(caller, DRM_IOCTL_ASAHI_VM_CREATE, &create))
		return;
	destroy.vm_id = SWAP(caller, vms, create.vm_id);
	call(caller, DRM_IOCTL_ASAHI_VM_DESTROY, &destroy);
}

static void replace_queue(struct caller *caller)
{
	struct drm_asahi_queue_create create = {
		.vm_id = any_vm(caller),
		.priority = below(caller, DRM_ASAHI_PRIORITY_REALTIME + 1),
		.usc_exec_base = VA_SHADERS,
	};
	struct drm_asahi_queue_destroy destroy = {};

	if (!call(caller, DRM_IOCTL_ASAHI_QUEUE_CREATE, &create))
		return;
	destroy.queue_id = SWAP(caller, queues, create.queue_id);
	call(caller, DRM_IOCTL_ASAHI_QUEUE_DESTROY, &destroy);
}

static void adopt_buffer(struct caller *caller, u32 handle)
{
	struct drm_gem_close old = { .handle = SWAP(caller, buffers, handle) };

	call_as_is(caller, DRM_IOCTL_GEM_CLOSE, &old);
}

static void replace_buffer(struct caller *caller)
{
	struct drm_asahi_gem_create args = { .size = BUFFER_PAGES * GPU_PAGE };

	if (one_in(caller, 2))
		args.flags |= DRM_ASAHI_GEM_WRITEBACK;
	if (one_in(caller, 3)) {
		args.flags |= DRM_ASAHI_GEM_VM_PRIVATE;
		args.vm_id = any_vm(caller);
	}
	maybe_damage(caller, &args, sizeof(args));
	if (args.size < ABSURD_SIZE)
		args.size %= MODEST_SIZE;
	if (call_as_is(caller, DRM_IOCTL_ASAHI_GEM_CREATE, &args))
		adopt_buffer(caller, args.handle);
}

static void map_buffer(struct caller *caller)
{
	struct drm_asahi_gem_mmap_offset args = { .handle = ANY(caller, buffers) };
	u32 *cpu;

	if (!call(caller, DRM_IOCTL_ASAHI_GEM_MMAP_OFFSET, &args))
		return;
	cpu = mmap(NULL, GPU_PAGE, PROT_READ, MAP_SHARED | MAP_POPULATE, caller->arena->c->fd,
		   args.offset);
	if (cpu != MAP_FAILED)
		MUST(munmap(cpu, GPU_PAGE));
}

/* Through a dma-buf, to a file that may be the same one. */
static void pass_buffer(struct caller *caller)
{
	struct drm_prime_handle args = { .handle = ANY(caller, buffers), .flags = DRM_RDWR };
	int other;

	if (drmIoctl(caller->arena->c->fd, DRM_IOCTL_PRIME_HANDLE_TO_FD, &args))
		return;
	other = device_open();
	drmIoctl(one_in(caller, 2) ? other : caller->arena->c->fd, DRM_IOCTL_PRIME_FD_TO_HANDLE,
		 &args);
	MUST(close(args.fd));
	MUST(close(other));
}

static u64 any_address(struct caller *caller)
{
	return VA_PLAYGROUND + below(caller, PLAY_PAGES) * GPU_PAGE;
}

static struct drm_asahi_gem_bind_op any_bind(struct caller *caller)
{
	u32 first = below(caller, BUFFER_PAGES);
	struct drm_asahi_gem_bind_op op = {
		.flags = one_in(caller, 4) ? BIND_RO : BIND_RW,
		.handle = ANY(caller, buffers),
		.offset = first * GPU_PAGE,
		.range = (1 + below(caller, BUFFER_PAGES - first)) * GPU_PAGE,
		.addr = any_address(caller),
	};

	if (one_in(caller, 4))
		return (struct drm_asahi_gem_bind_op){
			DRM_ASAHI_BIND_UNBIND, 0, 0, op.range, op.addr
		};
	if (one_in(caller, 6)) {
		op.flags |= DRM_ASAHI_BIND_SINGLE_PAGE;
		op.range <<= below(caller, 16);
	}
	return op;
}

static void bind(struct caller *caller)
{
	struct drm_asahi_gem_bind_op ops[MAX_BINDS];
	struct drm_asahi_vm_bind args = bind_args(caller->arena->c, ops,
						  1 + below(caller, MAX_BINDS));

	args.vm_id = any_vm(caller);
	for (size_t i = 0; i < ARRAY_SIZE(ops); i++)
		ops[i] = any_bind(caller);
	maybe_damage(caller, ops, args.num_binds * sizeof(*ops));
	call(caller, DRM_IOCTL_ASAHI_VM_BIND, &args);
}

static void replace_object(struct caller *caller)
{
	struct drm_asahi_gem_bind_object create = {
		.op = DRM_ASAHI_BIND_OBJECT_OP_BIND,
		.flags = DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS,
		.handle = ANY(caller, buffers),
		.offset = below(caller, BUFFER_PAGES) * GPU_PAGE,
		.range = GPU_PAGE,
	};
	struct drm_asahi_gem_bind_object destroy = { .op = DRM_ASAHI_BIND_OBJECT_OP_UNBIND };

	if (!call(caller, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &create))
		return;
	destroy.object_handle = SWAP(caller, objects, create.object_handle);
	call(caller, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &destroy);
}

static struct command any_command(struct caller *caller)
{
	struct command cmd = caller->arena->commands[below(caller, KINDS)];
	struct stamps stamps = caller->arena->stamps;

	if (one_in(caller, 2))
		stamps.handle = ANY(caller, objects);
	if (one_in(caller, 3))
		cmd = command_stamped(cmd, &stamps, below(caller, 64));
	if (cmd.kind == RENDER && one_in(caller, 4))
		render_set_size(&cmd.render, 1 + below(caller, 1024), 1 + below(caller, 1024));
	/* Memory that other callers are binding and unbinding. */
	if (cmd.kind == RENDER && one_in(caller, 4))
		cmd.render.isp_scissor_base = any_address(caller);
	return cmd;
}

static void add_attachment(struct caller *caller)
{
	struct drm_asahi_attachment attachment = { any_address(caller), GPU_PAGE, 0, 0 };
	struct drm_asahi_cmd_header header = {
		.cmd_type = DRM_ASAHI_SET_VERTEX_ATTACHMENTS + below(caller, 3),
		.size = sizeof(attachment),
		.vdm_barrier = NO_BARRIER,
		.cdm_barrier = NO_BARRIER,
	};

	job_add_raw(&caller->job, header, &attachment);
}

static u16 any_barrier(struct caller *caller, u16 earlier)
{
	return one_in(caller, 3) ? NO_BARRIER : below(caller, earlier + 1);
}

static void submit_job(struct caller *caller)
{
	u32 commands = one_in(caller, 8) ? 1 + below(caller, MAX_COMMANDS) : 1;
	struct arena *arena = caller->arena;
	struct job *job = &caller->job;
	struct drm_asahi_submit args;

	job_reset(job);
	if (one_in(caller, 8))
		add_attachment(caller);
	for (u32 i = 0; i < commands; i++)
		job_add(job, any_command(caller), any_barrier(caller, job->renders),
			any_barrier(caller, job->computes));
	if (one_in(caller, 4))
		job_wait(job, ANY(caller, binaries), 0);
	if (one_in(caller, 8))
		job_wait(job, arena->timeline, LOAD(arena->point));
	if (one_in(caller, 4))
		job_signal(job, arena->timeline, ADD(arena->point, 1) + 1);
	job_signal(job, ANY(caller, binaries), 0);

	maybe_damage(caller, job->bytes, job->size);
	maybe_damage(caller, job->syncs, (job->in_count + job->out_count) * sizeof(*job->syncs));
	args = job_args(job, ANY(caller, queues));
	ADD(caller->tally->submits, 1);
	ADD(caller->tally->further_commands, commands - 1);
	call(caller, DRM_IOCTL_ASAHI_SUBMIT, &args);
}

/* Keeps the backlog short, and finds a stuck fence early. */
static void wait_for_job(struct caller *caller)
{
	sync_result(caller->arena->c, ANY(caller, binaries));
}

void call_at_random(struct caller *caller)
{
	static const struct {
		void (*make)(struct caller *caller);
		u32 percent;
	} mix[] = {
		{ submit_job, 30 },	{ bind, 30 },		{ replace_buffer, 10 },
		{ replace_object, 6 },	{ replace_queue, 4 },	{ replace_vm, 3 },
		{ map_buffer, 4 },	{ pass_buffer, 2 },	{ wait_for_job, 5 },
		{ get_params, 3 },	{ get_time, 3 },
	};
	u32 choice = below(caller, 100);
	size_t i = 0;

	while (choice >= mix[i].percent)
		choice -= mix[i++].percent;
	mix[i].make(caller);
}

void arena_open(struct arena *arena)
{
	struct client *c = client_open();

	*arena = (struct arena){ .c = c, .timeline = sync_create(c) };
	arena->stamps = stamps_create(c, GPU_PAGE / sizeof(u64));
	for (enum kind kind = 0; kind < KINDS; kind++)
		arena->commands[kind] = command_create(c, kind);
	for (int i = 0; i < ARENA_SLOTS; i++) {
		arena->queues[i] = queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM);
		arena->buffers[i] = bo_create(c, BUFFER_PAGES * GPU_PAGE, 0).handle;
		MUST(drmSyncobjCreate(c->fd, DRM_SYNCOBJ_CREATE_SIGNALED, &arena->binaries[i]));
	}
}

void arena_close(struct arena *arena)
{
	struct client *c = arena->c;

	for (int i = 0; i < ARENA_SLOTS; i++)
		sync_result(c, arena->binaries[i]);
	if (sync_has_fence(c, arena->timeline))
		sync_result(c, arena->timeline);
	MUST(munmap(arena->stamps.values, arena->stamps.bo.size));
	client_close(c);
}
