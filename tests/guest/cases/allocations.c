// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each call is made with its nth allocation or copy failing, for n = 1, 2 and so on. It must give
 * ENOMEM or EFAULT, change nothing and then succeed; or else succeed whole. Needs the debug kernel.
 *
 * A failed call may keep what the next would make again: page tables, a buffer's pages, scratch.
 * That would shift the count, so each attempt has new objects. The kernel's caches still shift it
 * now and then, and a sweep can step over an allocation, so the soak has several.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "injection.h"
#include "test.h"

/* Values of @sparseness: n rises by 1 + n / that. */
#define EVERY_N		UINT_MAX
#define FEW_N		2

#define NEVER		1000000

/* Ids are the lowest that is free, so a call that gets this one shows that none was left behind. */
#define FIRST_ID	1

#define BO_PAGES	2
#define BO_SIZE		(BO_PAGES * GPU_PAGE)

/* Binds go into a window whose first half is mapped, and whose second has no page table yet. */
#define WINDOW_PAGES	12
#define OLD_PAGES	(WINDOW_PAGES / 2)
#define TABLE_SPAN	(32 * SZ_1M)
#define MAX_OPS		4

/* With so many, a submit has to allocate for its renders, its in-syncs and its out-syncs. */
#define COMMANDS	3
#define GATES		2
#define BINARY_OUTS	4

/* Nothing else is near, so a fault here needs page tables. */
#define LONELY_ADDRESS	((void *)0x500000000000)

enum { TAG_OLD = 1, TAG_NEW };

struct scene;

/**
 * struct call - one variant of a system call
 * @name: for messages
 * @prepare: makes what it needs, and its arguments
 * @expect_done: checks its whole effect, and frees all but file descriptors
 * @expect_undone: checks that it has had none, if repeating it would not show that
 * @make: returns 0 or a positive errno; by default the scene's ioctl
 * @cannot_fail: it does without memory, or tries again
 * @other_error: what a helper of the kernel gives in place of ENOMEM
 * @flags: of the buffer that it is about
 * @kind: of the commands that it submits
 * @frame_px: their width and height, unless it is the usual
 * @ops: what it binds, with @addr and @range in pages of the window
 */
struct call {
	const char *name;
	void (*prepare)(struct scene *s);
	void (*expect_done)(struct scene *s);
	void (*expect_undone)(struct scene *s);
	int (*make)(struct scene *s);
	bool cannot_fail;
	int other_error;
	u32 flags;
	enum kind kind;
	unsigned int frame_px;
	struct drm_asahi_gem_bind_op ops[MAX_OPS];
};

/**
 * struct scene - one attempt at a call
 * @call: which
 * @c: who makes it: a client that outlives the attempt, or one that its preparation has made
 * @bare: a file with nothing in it
 * @next_fd: the lowest free descriptor before the call
 * @fd: what open() returned
 * @path: and its argument
 * @request: the ioctl
 * @args: its argument
 * @bo: the buffer that the call is about
 * @offset: its offset for mmap()
 * @old: the buffer that a bind finds in its window
 * @ops: of the bind
 * @job: of a submit
 * @gates: what that waits for
 * @binaries: what it signals
 * @timeline: it waits for point 1, and signals point 2
 * @stamps: its timestamps
 * @completed: the commands that the model has run since before it
 */
struct scene {
	const struct call *call;
	struct client *c;
	struct client bare;
	int next_fd;
	int fd;
	char path[32];
	unsigned long request;
	union {
		struct drm_asahi_get_params get_params;
		struct drm_asahi_get_time get_time;
		struct drm_asahi_vm_create vm_create;
		struct drm_asahi_vm_destroy vm_destroy;
		struct drm_asahi_vm_bind vm_bind;
		struct drm_asahi_gem_create gem_create;
		struct drm_asahi_gem_mmap_offset mmap_offset;
		struct drm_asahi_gem_bind_object bind_object;
		struct drm_asahi_queue_create queue_create;
		struct drm_asahi_queue_destroy queue_destroy;
		struct drm_asahi_submit submit;
		struct drm_gem_close gem_close;
		struct drm_prime_handle prime;
	} args;
	struct bo bo;
	u64 offset;
	struct bo old;
	struct drm_asahi_gem_bind_op ops[MAX_OPS];
	struct job job;
	struct gate gates[GATES];
	u32 binaries[BINARY_OUTS];
	u32 timeline;
	struct stamps stamps;
	struct counter completed;
};

#define SET_IOCTL(s, id, member, ...)						\
	((s)->request = DRM_IOCTL_##id,						\
	 (s)->args.member = (typeof((s)->args.member)) { __VA_ARGS__ })

/* What a device with no client holds. kmemleak sees neither pages nor what is still listed. */
struct holdings {
	u64 pages;
	u64 shmem_kib;
};

static struct holdings idle;
static unsigned int injected, refused;

static int make_call(struct scene *s)
{
	return s->call->make ? s->call->make(s) : try_ioctl(s->c->fd, s->request, &s->args);
}

static struct client *bare_file(struct scene *s)
{
	s->bare = (struct client){ .fd = device_open(), .chip = this_chip() };
	s->c = &s->bare;
	return s->c;
}

static struct client *bare_vm(struct scene *s)
{
	struct client *c = bare_file(s);

	c->vm = vm_create(c->fd, c->chip->kernel);
	return c;
}

/* Buffers' pages count as this. */
static u64 shmem_kib(void)
{
	file_write("/proc/sys/vm/stat_refresh", "1");
	return meminfo_kib("Shmem");
}

/* First has the driver make what it never frees. */
static void measure_idle_device(void)
{
	struct client *c = client_open();
	struct job job = {};

	stamps_unbind(c, stamps_bind(c, &c->data, 0, GPU_PAGE));
	for (int i = 0; i < KINDS * 2 * COMMANDS; i++)
		job_add_serial(&job, command_create(c, i % KINDS));
	CHECK_EQ(job_run(c, &job), 0);
	client_close(c);
	driver_settle();
	idle = (struct holdings){ driver_stat("kernel_pages"), shmem_kib() };
}

static void expect_idle_device(void)
{
	WAIT_UNTIL(!driver_stat("queues") && !*file_read(debugfs_path("vms")));
	WAIT_UNTIL(driver_stat("kernel_pages") <= idle.pages);
	WAIT_UNTIL(shmem_kib() <= idle.shmem_kib);
}

static void expect_gone(struct scene *s)
{
	CHECK_EQ(make_call(s), s->request == DRM_IOCTL_GEM_CLOSE ? EINVAL : ENOENT);
}

static void prepare_open(struct scene *s)
{
	snprintf(s->path, sizeof(s->path), DRM_DIR_NAME "/renderD%d", device_minor());
}

static int make_open(struct scene *s)
{
	s->fd = open(s->path, O_RDWR);
	return s->fd < 0 ? errno : 0;
}

static void expect_open(struct scene *s)
{
	CHECK_EQ(s->fd, s->next_fd);
	CHECK_EQ(vm_create(s->fd, this_chip()->kernel), FIRST_ID);
}

static void prepare_close(struct scene *s)
{
	struct client *c = bare_vm(s);

	s->bo = bo_create(c, BO_SIZE, 0);
	bo_bind(c, &s->bo, VA_HEAP, BIND_RW);
	stamps_bind(c, &s->bo, 0, BO_SIZE);
	queue_create(c, DRM_ASAHI_PRIORITY_LOW);
}

static int make_close(struct scene *s)
{
	return close(s->c->fd) ? errno : 0;
}

static void expect_closed(struct scene *s)
{
	CHECK_EQ(make_close(s), EBADF);
}

static void prepare_get_params(struct scene *s)
{
	struct client *c = bare_file(s);

	SET_IOCTL(s, ASAHI_GET_PARAMS, get_params, .pointer = user_pointer(&c->params),
		  .size = sizeof(c->params));
}

static void expect_params(struct scene *s)
{
	CHECK_EQ(s->c->params.chip_id, s->c->chip->id);
}

static void prepare_get_time(struct scene *s)
{
	bare_file(s);
	SET_IOCTL(s, ASAHI_GET_TIME, get_time, .flags = 0);
}

static void expect_time(struct scene *s)
{
	CHECK(s->args.get_time.gpu_timestamp);
}

static void prepare_vm_create(struct scene *s)
{
	struct range kernel = bare_file(s)->chip->kernel;

	SET_IOCTL(s, ASAHI_VM_CREATE, vm_create, .kernel_start = kernel.start,
		  .kernel_end = kernel.end);
}

static void expect_vm(struct scene *s)
{
	CHECK_EQ(s->args.vm_create.vm_id, FIRST_ID);
	vm_destroy(s->c->fd, FIRST_ID);
}

static void prepare_vm_destroy(struct scene *s)
{
	prepare_close(s);
	SET_IOCTL(s, ASAHI_VM_DESTROY, vm_destroy, .vm_id = s->c->vm);
}

static void prepare_queue_create(struct scene *s)
{
	u32 vm = bare_vm(s)->vm;

	SET_IOCTL(s, ASAHI_QUEUE_CREATE, queue_create, .vm_id = vm, .usc_exec_base = VA_SHADERS);
}

static void expect_queue(struct scene *s)
{
	CHECK_EQ(s->args.queue_create.queue_id, FIRST_ID);
	queue_destroy(s->c, FIRST_ID);
}

static void prepare_queue_destroy(struct scene *s)
{
	prepare_close(s);
	SET_IOCTL(s, ASAHI_QUEUE_DESTROY, queue_destroy, .queue_id = FIRST_ID);
}

static void prepare_gem_create(struct scene *s)
{
	u32 vm = (s->call->flags & DRM_ASAHI_GEM_VM_PRIVATE ? bare_vm(s) : bare_file(s))->vm;

	SET_IOCTL(s, ASAHI_GEM_CREATE, gem_create, .size = BO_SIZE, .flags = s->call->flags,
		  .vm_id = vm);
}

static void expect_buffer(struct scene *s)
{
	CHECK_EQ(s->args.gem_create.handle, FIRST_ID);
	bo_close(s->c, &(struct bo){ .handle = FIRST_ID });
}

static void prepare_gem_close(struct scene *s)
{
	prepare_close(s);
	SET_IOCTL(s, GEM_CLOSE, gem_close, .handle = s->bo.handle);
}

static void prepare_buffer(struct scene *s)
{
	s->bo = bo_create(bare_file(s), BO_SIZE, 0);
}

static void prepare_mmap_offset(struct scene *s)
{
	prepare_buffer(s);
	SET_IOCTL(s, ASAHI_GEM_MMAP_OFFSET, mmap_offset, .handle = s->bo.handle);
}

static void expect_mmap_offset(struct scene *s)
{
	CHECK_EQ(s->args.mmap_offset.offset, bo_mmap_offset(s->c, &s->bo));
}

static void prepare_stamps_bind(struct scene *s)
{
	prepare_buffer(s);
	SET_IOCTL(s, ASAHI_GEM_BIND_OBJECT, bind_object, .op = DRM_ASAHI_BIND_OBJECT_OP_BIND,
		  .flags = DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS, .handle = s->bo.handle,
		  .range = BO_SIZE);
}

static void expect_stamps(struct scene *s)
{
	CHECK_EQ(s->args.bind_object.object_handle, FIRST_ID);
	stamps_unbind(s->c, FIRST_ID);
}

static void prepare_stamps_unbind(struct scene *s)
{
	prepare_close(s);
	SET_IOCTL(s, ASAHI_GEM_BIND_OBJECT, bind_object, .op = DRM_ASAHI_BIND_OBJECT_OP_UNBIND,
		  .object_handle = FIRST_ID);
}

static void prepare_mmap(struct scene *s)
{
	prepare_buffer(s);
	s->offset = bo_mmap_offset(s->c, &s->bo);
}

static int make_mmap(struct scene *s)
{
	s->bo.cpu = mmap(LONELY_ADDRESS, BO_SIZE, PROT_READ | PROT_WRITE,
			 MAP_SHARED | MAP_FIXED_NOREPLACE, s->c->fd, s->offset);
	return s->bo.cpu == MAP_FAILED ? errno : 0;
}

static int make_fault(struct scene *s)
{
	*(volatile u64 *)s->bo.cpu = TAG_NEW;
	return 0;
}

static void prepare_fault(struct scene *s)
{
	prepare_mmap(s);
	CHECK_EQ(make_mmap(s), 0);
}

/* A second mapping shows what make_fault() has stored. */
static void expect_stored(struct scene *s)
{
	MUST(munmap(s->bo.cpu, BO_SIZE));
	CHECK_EQ(*(u64 *)bo_map(s->c, &s->bo), TAG_NEW);
	bo_close(s->c, &s->bo);
}

static void expect_mapped(struct scene *s)
{
	make_fault(s);
	expect_stored(s);
}

static void prepare_export(struct scene *s)
{
	prepare_buffer(s);
	SET_IOCTL(s, PRIME_HANDLE_TO_FD, prime, .handle = s->bo.handle, .flags = DRM_RDWR);
}

static void expect_exported(struct scene *s)
{
	CHECK_EQ(s->args.prime.fd, s->next_fd);
	CHECK_EQ(bo_import(s->c, s->args.prime.fd).handle, s->bo.handle);
}

static void prepare_import_of(struct scene *s, int dmabuf)
{
	make_fault(s);
	MUST(munmap(s->bo.cpu, BO_SIZE));
	bare_file(s);
	SET_IOCTL(s, PRIME_FD_TO_HANDLE, prime, .fd = dmabuf);
}

static void prepare_import(struct scene *s)
{
	prepare_fault(s);
	prepare_import_of(s, bo_export(s->c, &s->bo));
}

static void prepare_foreign_import(struct scene *s)
{
	prepare_import_of(s, udmabuf_create(BO_SIZE, &s->bo.cpu));
}

static void expect_imported(struct scene *s)
{
	struct bo bo = { .handle = s->args.prime.handle, .size = BO_SIZE };

	CHECK_EQ(bo.handle, FIRST_ID);
	CHECK_EQ(*(u64 *)bo_map(s->c, &bo), TAG_NEW);
	bo_close(s->c, &bo);
}

/* The new buffer gets its pages from the bind. */
static void prepare_bind(struct scene *s)
{
	struct client *c = s->c;
	u64 boundary = roundup(va_alloc(c, 3 * TABLE_SPAN) + TABLE_SPAN, TABLE_SPAN);
	u32 count;

	s->old = tagged_bo(c, OLD_PAGES, TAG_OLD, 0);
	bo_bind(c, &s->old, boundary - s->old.size, BIND_RO);
	s->bo = bo_create(c, BO_SIZE, s->call->flags);

	for (count = 0; count < MAX_OPS && s->call->ops[count].range; count++) {
		struct drm_asahi_gem_bind_op *op = &s->ops[count];

		*op = s->call->ops[count];
		op->addr = s->old.va + op->addr * GPU_PAGE;
		op->range *= GPU_PAGE;
		op->handle = op->flags & DRM_ASAHI_BIND_UNBIND ? 0 : s->bo.handle;
	}
	s->request = DRM_IOCTL_ASAHI_VM_BIND;
	s->args.vm_bind = bind_args(c, s->ops, count);
}

/* The GPU sees the window as the first @count operations leave it. */
static void expect_window(struct scene *s, u32 count)
{
	for (u32 page = 0; page < WINDOW_PAGES; page++) {
		const struct drm_asahi_gem_bind_op *last = NULL;
		u64 va = s->old.va + page * GPU_PAGE;

		for (u32 i = 0; i < count; i++) {
			if (va - s->ops[i].addr < s->ops[i].range)
				last = &s->ops[i];
		}

		if (!last && page < OLD_PAGES)
			expect_gpu_word(va, page_tag(TAG_OLD, page), "r");
		else if (!last || !last->handle)
			expect_gpu_hole(va);
		else if (last->flags & DRM_ASAHI_BIND_SINGLE_PAGE)
			expect_gpu_word(va, page_tag(TAG_NEW, 0), "rw");
		else
			expect_gpu_word(va, page_tag(TAG_NEW, (va - last->addr) / GPU_PAGE), "rw");
	}
}

static void expect_old_window(struct scene *s)
{
	expect_window(s, 0);
}

static void expect_new_window(struct scene *s)
{
	bo_tag(s->c, &s->bo, TAG_NEW);
	expect_window(s, s->args.vm_bind.num_binds);
	bo_close(s->c, &s->bo);
	bo_close(s->c, &s->old);
}

static void prepare_submit(struct scene *s)
{
	struct client *c = s->c;
	struct command cmd;

	c->streams_used = 0;
	cmd = command_create(c, s->call->kind);
	if (s->call->frame_px)
		render_set_size(&cmd.render, s->call->frame_px, s->call->frame_px);
	s->stamps = stamps_create(c, COMMANDS * STAMP_SLOTS);
	for (int i = 0; i < COMMANDS; i++)
		job_add_serial(&s->job, command_stamped(cmd, &s->stamps, i));

	for (int i = 0; i < GATES; i++) {
		s->gates[i] = gate_create(c);
		job_wait(&s->job, s->gates[i].sync, 0);
	}
	for (int i = 0; i < BINARY_OUTS; i++) {
		s->binaries[i] = sync_create(c);
		job_signal(&s->job, s->binaries[i], 0);
	}
	s->timeline = sync_create(c);
	MUST(drmSyncobjTimelineSignal(c->fd, &s->timeline, &(uint64_t){ 1 }, 1));
	job_wait(&s->job, s->timeline, 1);
	job_signal(&s->job, s->timeline, 2);

	s->completed = counter_start("jobs_completed");
	s->request = DRM_IOCTL_ASAHI_SUBMIT;
	s->args.submit = job_args(&s->job, c->queue);
}

static void expect_no_fence(struct scene *s)
{
	uint64_t point;

	for (int i = 0; i < BINARY_OUTS; i++)
		CHECK(!sync_has_fence(s->c, s->binaries[i]));
	MUST(drmSyncobjQuery2(s->c->fd, &s->timeline, &point, 1,
			      DRM_SYNCOBJ_QUERY_FLAGS_LAST_SUBMITTED));
	CHECK_EQ(point, 1);
}

/* The queue is in order, so whatever a failed submit left on it would be counted here. */
static void expect_ran_once(struct scene *s)
{
	for (int i = 0; i < GATES; i++) {
		CHECK(!sync_is_signalled(s->c, s->binaries[0]));
		gate_open(&s->gates[i]);
	}
	timeline_wait(s->c, s->timeline, 2);
	for (int i = 0; i < BINARY_OUTS; i++)
		CHECK_EQ(sync_result(s->c, s->binaries[i]), 0);
	CHECK_EQ(counted(s->completed), COMMANDS);
	for (int i = 1; i < COMMANDS; i++)
		expect_ran_before(&s->stamps, i - 1, i);

	stamps_unbind(s->c, s->stamps.handle);
	bo_close(s->c, &s->stamps.bo);
}

static void prepare_first_submit(struct scene *s)
{
	s->c = client_open();
	prepare_submit(s);
}

static void expect_first_ran_once(struct scene *s)
{
	expect_ran_once(s);
	client_close(s->c);
	expect_idle_device();
}

#define BIND(text, ...)									\
	{ text, prepare_bind, expect_new_window, .expect_undone = expect_old_window, __VA_ARGS__ }
#define OP(how, first, pages)	{ .flags = (how), .addr = (first), .range = (pages) }
#define REPEATED		(BIND_RW | DRM_ASAHI_BIND_SINGLE_PAGE)

#define SUBMIT(text, ...)								\
	{ text, prepare_submit, expect_ran_once, .expect_undone = expect_no_fence, __VA_ARGS__ }

/* The binds need the model to be in their VM, with nothing running. */
static const struct call calls[] = {
	BIND("bind of a private buffer", .flags = DRM_ASAHI_GEM_VM_PRIVATE,
	     .ops = { OP(BIND_RW, OLD_PAGES, BO_PAGES) }),
	BIND("bind within a mapping", .ops = { OP(BIND_RW, 2, BO_PAGES) }),
	BIND("unbind within a mapping", .ops = { OP(DRM_ASAHI_BIND_UNBIND, 2, 2) }),
	BIND("bind of a single page over a whole mapping", .ops = { OP(REPEATED, 0, 9) }),
	BIND("several binds",
	     .ops = { OP(DRM_ASAHI_BIND_UNBIND, 0, 1), OP(BIND_RW, 2, BO_PAGES), OP(REPEATED, 5, 6),
		      OP(DRM_ASAHI_BIND_UNBIND, 7, 2) }),
	SUBMIT("later compute submit", .kind = COMPUTE),
	SUBMIT("later render submit", .kind = RENDER),
	{ "open", prepare_open, expect_open, .make = make_open },
	{ "close", prepare_close, expect_closed, .make = make_close, .cannot_fail = true },
	{ "GET_PARAMS", prepare_get_params, .expect_done = expect_params },
	{ "GET_TIME", prepare_get_time, .expect_done = expect_time },
	{ "VM_CREATE", prepare_vm_create, .expect_done = expect_vm },
	{ "VM_DESTROY", prepare_vm_destroy, .expect_done = expect_gone },
	{ "QUEUE_CREATE", prepare_queue_create, .expect_done = expect_queue },
	{ "QUEUE_DESTROY", prepare_queue_destroy, .expect_done = expect_gone },
	/* shmem says ENOSPC when it cannot allocate an inode. */
	{ "GEM_CREATE", prepare_gem_create, expect_buffer, .other_error = ENOSPC },
	{ "private GEM_CREATE", prepare_gem_create, expect_buffer, .other_error = ENOSPC,
	  .flags = DRM_ASAHI_GEM_VM_PRIVATE },
	{ "GEM_CLOSE", prepare_gem_close, .expect_done = expect_gone },
	{ "GEM_MMAP_OFFSET", prepare_mmap_offset, .expect_done = expect_mmap_offset },
	{ "bind for timestamps", prepare_stamps_bind, .expect_done = expect_stamps },
	{ "unbind of timestamps", prepare_stamps_unbind, .expect_done = expect_gone },
	{ "mmap", prepare_mmap, expect_mapped, .make = make_mmap },
	{ "page fault", prepare_fault, expect_stored, .make = make_fault, .cannot_fail = true },
	{ "export", prepare_export, .expect_done = expect_exported },
	{ "import from another file", prepare_import, .expect_done = expect_imported },
	{ "import from another driver", prepare_foreign_import, .expect_done = expect_imported },
};

static const struct call growing_submits[] = {
	SUBMIT("first compute submit", .kind = COMPUTE),
	SUBMIT("first render submit", .kind = RENDER),
	SUBMIT("submit of a larger frame", .kind = RENDER, .frame_px = 2048),
};

static int lowest_free_fd(void)
{
	int fd = MUST(dup(STDOUT_FILENO));

	close(fd);
	return fd;
}

static struct scene *scene_prepare(const struct call *call, struct client *c)
{
	static struct scene scene;

	scene = (struct scene){ .call = call, .c = c };
	call->prepare(&scene);
	scene.next_fd = lowest_free_fd();
	return &scene;
}

/* Returns the call's error. *@left is as from injection_disarm(). */
static int make_failing(struct scene *s, enum target victims, unsigned int nth, unsigned int *left)
{
	int error;

	alarm(3 * PATIENCE_S);
	context("%s, %s %u", s->call->name, victims == COPIES ? "copy" : "allocation", nth);
	injection_arm(nth);
	error = make_call(s);
	*left = injection_disarm();
	injected += !*left;
	if (!error)
		return 0;

	refused++;
	if (*left || (error != (victims == COPIES ? EFAULT : ENOMEM) &&
		      error != s->call->other_error))
		FAIL("the call gives \"%s\"%s", strerror(error), *left ? " unprovoked" : "");
	if (s->call->expect_undone)
		s->call->expect_undone(s);
	return error;
}

/* Returns how many more of the @victims it would have taken to reach the @nth. */
static unsigned int attempt(const struct call *call, struct client *c, enum target victims,
			    unsigned int nth, unsigned long *request)
{
	int first_fd = lowest_free_fd();
	struct scene *s = scene_prepare(call, c);
	unsigned int left;

	if (make_failing(s, victims, nth, &left))
		CHECK_EQ(make_call(s), 0);
	call->expect_done(s);
	MUST(close_range(first_fd, ~0u, 0));
	*request = s->request;
	return left;
}

static void sweep_allocations(const struct call *call, struct client *c, enum target victims,
			      unsigned int sparseness)
{
	unsigned long request;

	for (unsigned int n = 1; !attempt(call, c, victims, n, &request);)
		n += 1 + n / sparseness;
}

static void sweep_copies(const struct call *call, struct client *c)
{
	unsigned long request;
	unsigned int copies = NEVER - attempt(call, c, COPIES, NEVER, &request);

	/* drm_ioctl() copies the result out last, and undoes nothing if it cannot. */
	if (request & IOC_OUT)
		copies--;
	for (unsigned int n = 1; n <= copies; n++)
		CHECK_EQ(attempt(call, c, COPIES, n, &request), 0);
}

/*
 * Queues, slots and lanes are made once in a boot, so no attempt can have new ones. A call that
 * got over a single failure would make them all, so here all later allocations fail too.
 */
static void climb(const struct call *call, struct client *c, enum target victims,
		  unsigned int sparseness)
{
	/* No page that a failed call keeps has taken more. */
	const u64 allocations_per_page = 8;
	struct scene *s = scene_prepare(call, c);
	u64 pages = driver_stat("kernel_pages");
	unsigned int left, n = 1;

	while (make_failing(s, victims, n, &left)) {
		u64 kept = MAX(driver_stat("kernel_pages"), pages) - pages;

		if (sparseness == EVERY_N)
			n -= MIN(n, kept * allocations_per_page);
		n += 1 + n / sparseness;
		pages += kept;
	}
	CHECK_LT(1, n);
	call->expect_done(s);
}

static void report(void)
{
	note("%u failures injected, of which %u made the call fail", injected, refused);
}

/* The second client finds nothing spare, and without memory borrows from the first. */
static void climb_on_two_clients(enum target victims, unsigned int sparseness)
{
	struct client *clients[] = { client_open(), client_open() };

	injection_select(victims, true);
	for (size_t i = 0; i < ARRAY_SIZE(clients); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(growing_submits); j++)
			climb(&growing_submits[j], clients[i], victims, sparseness);
	}
	for (enum kind kind = 0; kind < KINDS; kind++)
		CHECK_EQ(run(clients[0], command_create(clients[0], kind)), 0);
	report();
}

TEST(allocations, some_of_the_first_submits)
{
	climb_on_two_clients(ALLOCATIONS, FEW_N);
}

TEST(allocations, each_of_the_other_calls)
{
	unsigned int refusals[ARRAY_SIZE(calls)] = {};
	struct client *c;

	measure_idle_device();
	c = client_warm();
	for (enum target victims = COPIES; victims <= ALLOCATIONS; victims++) {
		injection_select(victims, false);
		for (size_t i = 0; i < ARRAY_SIZE(calls); i++) {
			unsigned int before = refused;

			if (victims == COPIES)
				sweep_copies(&calls[i], c);
			else
				sweep_allocations(&calls[i], c, victims, EVERY_N);
			refusals[i] += refused - before;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(calls); i++) {
		context("%s", calls[i].name);
		CHECK_EQ(!refusals[i], calls[i].cannot_fail);
	}

	context("at the end");
	CHECK_LT(idle.shmem_kib, shmem_kib());
	client_close(c);
	expect_idle_device();
	report();
}

TEST_OF_KIND(allocations, each_of_the_first_submits_of_a_boot, TEST_SPECIAL)
{
	CHECK_EQ(model_get("jobs_completed"), 0);
	climb_on_two_clients(ALLOCATION_SITES, EVERY_N);
}

/* The loop over a pool's pages is one site, which is failed at ever longer intervals. */
TEST_OF_KIND(allocations, each_of_the_first_submits_of_a_vm, TEST_SPECIAL)
{
	measure_idle_device();
	for (enum kind kind = 0; kind < KINDS; kind++) {
		struct call call = growing_submits[kind];

		call.prepare = prepare_first_submit;
		call.expect_done = expect_first_ran_once;
		injection_select(ALLOCATION_SITES, false);
		sweep_allocations(&call, NULL, ALLOCATION_SITES, EVERY_N);
		injection_select(ALLOCATIONS, false);
		sweep_allocations(&call, NULL, ALLOCATIONS, 1);
	}
	CHECK(refused);
	report();
}
