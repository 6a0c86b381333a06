// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "client.h"

#define FIRST_RENDER_MINOR	128
#define RENDER_MINORS		64

#define STREAMS_SIZE		(8 * GPU_PAGE)
#define SHADERS_SIZE		GPU_PAGE
#define DATA_SIZE		(16 * GPU_PAGE)

int try_ioctl(int fd, unsigned long request, void *arg)
{
	return drmIoctl(fd, request, arg) ? errno : 0;
}

static int open_minor(int minor)
{
	char path[32];

	snprintf(path, sizeof(path), DRM_DIR_NAME "/renderD%d", minor);
	return open(path, O_RDWR | O_CLOEXEC);
}

static bool has_driver(int minor, const char *name)
{
	int fd = open_minor(minor);
	drmVersionPtr version;
	bool match;

	if (fd < 0)
		return false;
	version = drmGetVersion(fd);
	match = version && !strcmp(version->name, name);
	drmFreeVersion(version);
	close(fd);
	return match;
}

static int find_minor(const char *name)
{
	for (int minor = FIRST_RENDER_MINOR; minor < FIRST_RENDER_MINOR + RENDER_MINORS; minor++) {
		if (has_driver(minor, name))
			return minor;
	}
	FAIL("no render node has the driver name \"%s\"", name);
}

int render_node_open(const char *driver)
{
	return MUST(open_minor(find_minor(driver)));
}

int device_minor(void)
{
	static int found;

	if (!found)
		found = find_minor("asahi");
	return found;
}

int device_open(void)
{
	return MUST(open_minor(device_minor()));
}

u64 gpu_time(int fd)
{
	struct drm_asahi_get_time args = {};

	MUST(drmIoctl(fd, DRM_IOCTL_ASAHI_GET_TIME, &args));
	return args.gpu_timestamp;
}

static struct client *client_alloc(int fd)
{
	struct client *c = calloc(1, sizeof(*c));
	struct drm_asahi_get_params args = { .size = sizeof(c->params) };

	CHECK(c);
	args.pointer = user_pointer(&c->params);
	MUST(drmIoctl(fd, DRM_IOCTL_ASAHI_GET_PARAMS, &args));
	c->fd = fd;
	c->chip = this_chip();
	CHECK_EQ(c->params.chip_id, c->chip->id);
	c->heap_next = VA_HEAP;
	return c;
}

static struct bo private_buffer(struct client *c, u64 va, u64 size, u32 bind_flags)
{
	struct bo bo = bo_create(c, size, DRM_ASAHI_GEM_VM_PRIVATE);

	bo_bind(c, &bo, va, bind_flags);
	return bo;
}

static struct client *client_start(struct client *c, struct range kernel)
{
	c->vm = vm_create(c->fd, kernel);
	c->streams = private_buffer(c, VA_STREAMS, STREAMS_SIZE, BIND_RW);
	c->shaders = private_buffer(c, VA_SHADERS, SHADERS_SIZE, BIND_RO);
	c->data = private_buffer(c, va_alloc(c, DATA_SIZE), DATA_SIZE, BIND_RW);
	bo_map(c, &c->streams);

	/* Mesa's fixed pages: zeroes, scratch and the printf buffer. */
	vm_map(c, VA_ZERO_PAGE, GPU_PAGE, &c->shaders, 0, BIND_RO);
	vm_map(c, VA_SCRATCH_PAGE, GPU_PAGE, &c->data, 0, BIND_RW);
	vm_map(c, VA_RENDER_WINDOW, GPU_PAGE, &c->data, 0, BIND_RW);

	c->queue = queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM);
	return c;
}

struct client *client_with_kernel_range(int fd, struct range kernel)
{
	return client_start(client_alloc(fd), kernel);
}

struct client *client_on_file(int fd)
{
	struct client *c = client_alloc(fd);

	return client_start(c, c->chip->kernel);
}

struct client *client_open(void)
{
	return client_on_file(device_open());
}

void client_release(struct client *c)
{
	queue_destroy(c, c->queue);
	bo_close(c, &c->streams);
	bo_close(c, &c->shaders);
	bo_close(c, &c->data);
	vm_destroy(c->fd, c->vm);
	free(c);
}

/* Like Mesa, leaves everything to the closing of the file. */
void client_close(struct client *c)
{
	MUST(munmap(c->streams.cpu, c->streams.size));
	MUST(close(c->fd));
	free(c);
}

u64 va_alloc(struct client *c, u64 size)
{
	u64 va = c->heap_next;

	c->heap_next += size + GPU_PAGE;
	return va;
}

u32 vm_create(int fd, struct range kernel)
{
	struct drm_asahi_vm_create args = {
		.kernel_start = kernel.start,
		.kernel_end = kernel.end,
	};

	MUST(drmIoctl(fd, DRM_IOCTL_ASAHI_VM_CREATE, &args));
	return args.vm_id;
}

void vm_destroy(int fd, u32 vm)
{
	struct drm_asahi_vm_destroy args = { .vm_id = vm };

	MUST(drmIoctl(fd, DRM_IOCTL_ASAHI_VM_DESTROY, &args));
}

u32 queue_create(struct client *c, enum drm_asahi_priority priority)
{
	struct drm_asahi_queue_create args = {
		.vm_id = c->vm,
		.priority = priority,
		.usc_exec_base = VA_SHADERS,
	};

	MUST(drmIoctl(c->fd, DRM_IOCTL_ASAHI_QUEUE_CREATE, &args));
	return args.queue_id;
}

void queue_destroy(struct client *c, u32 queue)
{
	struct drm_asahi_queue_destroy args = { .queue_id = queue };

	MUST(drmIoctl(c->fd, DRM_IOCTL_ASAHI_QUEUE_DESTROY, &args));
}

struct bo bo_create(struct client *c, u64 size, u32 flags)
{
	struct drm_asahi_gem_create args = {
		.size = size,
		.flags = flags,
		.vm_id = flags & DRM_ASAHI_GEM_VM_PRIVATE ? c->vm : 0,
	};

	MUST(drmIoctl(c->fd, DRM_IOCTL_ASAHI_GEM_CREATE, &args));
	return (struct bo){ .handle = args.handle, .size = args.size };
}

struct bo bo_import(struct client *c, int dmabuf)
{
	struct bo bo = { .size = MUST(lseek(dmabuf, 0, SEEK_END)) };

	MUST(drmPrimeFDToHandle(c->fd, dmabuf, &bo.handle));
	return bo;
}

int bo_export(struct client *c, const struct bo *bo)
{
	int dmabuf;

	MUST(drmPrimeHandleToFD(c->fd, bo->handle, DRM_RDWR | DRM_CLOEXEC, &dmabuf));
	return dmabuf;
}

u64 bo_mmap_offset(struct client *c, const struct bo *bo)
{
	struct drm_asahi_gem_mmap_offset args = { .handle = bo->handle };

	MUST(drmIoctl(c->fd, DRM_IOCTL_ASAHI_GEM_MMAP_OFFSET, &args));
	return args.offset;
}

void *bo_map(struct client *c, struct bo *bo)
{
	bo->cpu = mmap(NULL, bo->size, PROT_READ | PROT_WRITE, MAP_SHARED, c->fd,
		       bo_mmap_offset(c, bo));
	if (bo->cpu == MAP_FAILED)
		FAIL("mmap of handle %u: %s", bo->handle, strerror(errno));
	return bo->cpu;
}

void bo_bind(struct client *c, struct bo *bo, u64 va, u32 flags)
{
	vm_map(c, va, bo->size, bo, 0, flags);
	bo->va = va;
}

void bo_close(struct client *c, struct bo *bo)
{
	if (bo->cpu)
		MUST(munmap(bo->cpu, bo->size));
	bo->cpu = NULL;
	MUST(drmCloseBufferHandle(c->fd, bo->handle));
}

struct drm_asahi_vm_bind bind_args(struct client *c, const void *ops, u32 count)
{
	return (struct drm_asahi_vm_bind){
		.vm_id = c->vm,
		.num_binds = count,
		.stride = sizeof(struct drm_asahi_gem_bind_op),
		.userptr = user_pointer(ops),
	};
}

void vm_bind(struct client *c, const struct drm_asahi_gem_bind_op *ops, u32 count)
{
	struct drm_asahi_vm_bind args = bind_args(c, ops, count);

	MUST(drmIoctl(c->fd, DRM_IOCTL_ASAHI_VM_BIND, &args));
}

void vm_map(struct client *c, u64 va, u64 range, const struct bo *bo, u64 offset, u32 flags)
{
	struct drm_asahi_gem_bind_op op = { flags, bo->handle, offset, range, va };

	vm_bind(c, &op, 1);
}

void vm_unmap(struct client *c, u64 va, u64 range)
{
	vm_map(c, va, range, &(struct bo){}, 0, DRM_ASAHI_BIND_UNBIND);
}

u32 stamps_bind(struct client *c, const struct bo *bo, u64 offset, u64 range)
{
	struct drm_asahi_gem_bind_object args = {
		.op = DRM_ASAHI_BIND_OBJECT_OP_BIND,
		.flags = DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS,
		.handle = bo->handle,
		.offset = offset,
		.range = range,
	};

	MUST(drmIoctl(c->fd, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &args));
	CHECK(args.object_handle);
	return args.object_handle;
}

void stamps_unbind(struct client *c, u32 handle)
{
	struct drm_asahi_gem_bind_object args = {
		.op = DRM_ASAHI_BIND_OBJECT_OP_UNBIND,
		.object_handle = handle,
	};

	MUST(drmIoctl(c->fd, DRM_IOCTL_ASAHI_GEM_BIND_OBJECT, &args));
}

struct stamps stamps_create(struct client *c, size_t count)
{
	u64 size = (count * sizeof(u64) + GPU_PAGE - 1) / GPU_PAGE * GPU_PAGE;
	struct stamps stamps = { .bo = bo_create(c, size, DRM_ASAHI_GEM_WRITEBACK) };

	bo_bind(c, &stamps.bo, va_alloc(c, size), BIND_RW);
	stamps.values = bo_map(c, &stamps.bo);
	stamps.handle = stamps_bind(c, &stamps.bo, 0, size);
	return stamps;
}
