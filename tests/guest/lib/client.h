/* SPDX-License-Identifier: GPL-2.0-only */
/* A libdrm client with the address layout of the Mesa that supports these GPUs. */
#ifndef GUEST_CLIENT_H
#define GUEST_CLIENT_H

#include <xf86drm.h>
#include <drm/asahi_drm.h>

#include "check.h"
#include "chip.h"

#define GPU_PAGE		0x4000ull

#define VA_ZERO_PAGE		0x100000000ull
#define VA_SCRATCH_PAGE		0x100004000ull
#define VA_RENDER_WINDOW	0x1000000000ull
#define VA_STREAMS		0x1004000000ull
#define VA_HEAP			0x2000000000ull
#define VA_SHADOW		0x3000000000ull
#define VA_SHADERS		0x10000000000ull

#define BIND_RO			DRM_ASAHI_BIND_READ
#define BIND_RW			(DRM_ASAHI_BIND_READ | DRM_ASAHI_BIND_WRITE)

/* A GEM object. @va and @cpu are 0 until it is bound and mapped. */
struct bo {
	u32 handle;
	u64 size;
	u64 va;
	void *cpu;
};

/**
 * struct client - one VM, with a queue and all that a valid command points to
 * @fd: the render node; several clients can share one
 * @params: the answer to GET_PARAMS
 * @chip: what to expect of the device
 * @vm: VM id
 * @queue: a queue of medium priority
 * @streams: control streams and the state records that they load
 * @streams_used: bytes taken from @streams
 * @shaders: read-only memory at the shader base
 * @data: scissors, samplers, depth buffers and the like
 * @heap_next: lowest address of the main heap not handed out yet
 */
struct client {
	int fd;
	struct drm_asahi_params_global params;
	const struct chip *chip;
	u32 vm;
	u32 queue;
	struct bo streams;
	size_t streams_used;
	struct bo shaders;
	struct bo data;
	u64 heap_next;
};

/* A buffer that is bound for timestamps. */
struct stamps {
	struct bo bo;
	u32 handle;
	u64 *values;
};

static inline u64 user_pointer(const void *pointer)
{
	return (uintptr_t)pointer;
}

/* Returns 0 or a positive errno. */
int try_ioctl(int fd, unsigned long request, void *arg);

/* Opens the render node of another DRM driver, by its name. */
int render_node_open(const char *driver);

/* The minor number of the driver's render node. */
int device_minor(void);
int device_open(void);
u64 gpu_time(int fd);

struct client *client_open(void);
struct client *client_on_file(int fd);
struct client *client_with_kernel_range(int fd, struct range kernel);

/* Unmaps and closes the client's objects, its queue and its VM, but not the file. */
void client_release(struct client *c);
void client_close(struct client *c);

/* Addresses in the main heap, followed by a guard page. */
u64 va_alloc(struct client *c, u64 size);

u32 vm_create(int fd, struct range kernel);
void vm_destroy(int fd, u32 vm);
u32 queue_create(struct client *c, enum drm_asahi_priority priority);
void queue_destroy(struct client *c, u32 queue);

/* A private object belongs to the client's VM. */
struct bo bo_create(struct client *c, u64 size, u32 flags);
struct bo bo_import(struct client *c, int dmabuf);
int bo_export(struct client *c, const struct bo *bo);
u64 bo_mmap_offset(struct client *c, const struct bo *bo);
void *bo_map(struct client *c, struct bo *bo);
void bo_bind(struct client *c, struct bo *bo, u64 va, u32 flags);
void bo_close(struct client *c, struct bo *bo);

struct drm_asahi_vm_bind bind_args(struct client *c, const void *ops, u32 count);
void vm_bind(struct client *c, const struct drm_asahi_gem_bind_op *ops, u32 count);
void vm_map(struct client *c, u64 va, u64 range, const struct bo *bo, u64 offset, u32 flags);
void vm_unmap(struct client *c, u64 va, u64 range);

u32 stamps_bind(struct client *c, const struct bo *bo, u64 offset, u64 range);
void stamps_unbind(struct client *c, u32 handle);
struct stamps stamps_create(struct client *c, size_t count);

#endif /* GUEST_CLIENT_H */
