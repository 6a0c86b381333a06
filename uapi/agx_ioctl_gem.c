// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Buffer ioctls
 *
 * Creating, importing and mapping buffer objects, and binding one for timestamps.
 */

#include <linux/sizes.h>

#include <drm/drm_prime.h>

#include "fw/agx_fw.h"
#include "mmu/agx_gem.h"
#include "mmu/agx_pgtable.h"
#include "sched/agx_sched_vm.h"
#include "sched/agx_scheduler.h"
#include "uapi/agx_client.h"
#include "uapi/agx_ioctl.h"

#define AGX_GEM_FLAGS	(DRM_ASAHI_GEM_WRITEBACK | DRM_ASAHI_GEM_VM_PRIVATE)

/* Of one file. A large game has tens of thousands. */
#define AGX_MAX_BUFFERS	SZ_512K

/* DRM gives out the lowest free handle, so a high one means that the file has all below it. */
static int agx_admit_buffer(struct drm_file *file, u32 handle, u32 *result)
{
	if (handle > AGX_MAX_BUFFERS) {
		drm_gem_handle_delete(file, handle);
		return agx_refuse(file, -ENOSPC, "the file has %d buffer handles already",
				  AGX_MAX_BUFFERS);
	}

	*result = handle;
	return 0;
}

int agx_ioctl_gem_import(struct drm_device *drm, struct drm_file *file, int fd, u32 *result)
{
	u32 handle;

	return drm_gem_prime_fd_to_handle(drm, file, fd, &handle) ?:
	       agx_admit_buffer(file, handle, result);
}

int agx_ioctl_gem_create(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct agx_sched_vm *vm __free(agx_sched_vm_put) = NULL;
	struct drm_asahi_gem_create *args = data;
	struct agx_bo *bo;
	u32 handle;
	int err;

	if (args->pad)
		return agx_refuse(file, -EINVAL, "pad is not 0");
	if (args->flags & ~AGX_GEM_FLAGS)
		return agx_refuse(file, -EINVAL, "flags %#x has an unknown bit", args->flags);
	if (!args->size)
		return agx_refuse(file, -EINVAL, "size is 0");

	if (args->flags & DRM_ASAHI_GEM_VM_PRIVATE) {
		vm = agx_client_get_vm(to_agx_client(file), args->vm_id);
		if (!vm)
			return agx_refuse(file, -ENOENT, "vm_id %u is unknown", args->vm_id);
	} else if (args->vm_id) {
		return agx_refuse(file, -EINVAL, "vm_id is set without VM_PRIVATE");
	}

	bo = agx_bo_create(drm, args->size, args->flags & DRM_ASAHI_GEM_WRITEBACK,
			   vm ? vm->vm : NULL);
	if (IS_ERR(bo))
		return agx_refuse(file, PTR_ERR(bo), "size %#llx cannot be had", args->size);

	err = drm_gem_handle_create(file, &bo->base.base, &handle);
	drm_gem_object_put(&bo->base.base);

	return err ?: agx_admit_buffer(file, handle, &args->handle);
}

int agx_ioctl_gem_mmap_offset(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_gem_object *obj __free(agx_gem_put) = NULL;
	struct drm_asahi_gem_mmap_offset *args = data;
	int err;

	if (args->flags)
		return agx_refuse(file, -EINVAL, "flags %#x are unknown", args->flags);

	obj = drm_gem_object_lookup(file, args->handle);
	if (!obj)
		return agx_refuse(file, -ENOENT, "handle %u is unknown", args->handle);

	err = PTR_ERR_OR_ZERO(agx_bo_pin(to_agx_bo(obj)));
	if (err)
		return err;

	args->offset = drm_vma_node_offset_addr(&obj->vma_node);
	return 0;
}

static int agx_bind_timestamps(struct drm_file *file, struct drm_asahi_gem_bind_object *args)
{
	struct drm_gem_object *obj __free(agx_gem_put) = NULL;
	struct agx_client *client = to_agx_client(file);
	struct agx_timestamps *timestamps;
	int err;

	if (args->flags != DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS)
		return agx_refuse(file, -EINVAL, "flags %#x is not USAGE_TIMESTAMPS", args->flags);
	if (!args->range || !IS_ALIGNED(args->offset | args->range, AGX_PAGE_SIZE))
		return agx_refuse(file, -EINVAL, "offset and range must be whole 16 KiB pages");

	obj = drm_gem_object_lookup(file, args->handle);
	if (!obj)
		return agx_refuse(file, -ENOENT, "handle %u is unknown", args->handle);
	if (range_overflows_t(u64, args->offset, args->range, obj->size))
		return agx_refuse(file, -EINVAL, "offset and range reach beyond the object");

	timestamps = agx_timestamps_create(&client->scheduler->fw->timestamps, to_agx_bo(obj),
					   args->offset, args->range);
	if (IS_ERR(timestamps))
		return agx_refuse(file, PTR_ERR(timestamps),
				  "range %#llx cannot be mapped for the firmware", args->range);

	err = agx_client_add_handle(file, &client->timestamps, timestamps, &args->object_handle);
	if (err)
		agx_timestamps_put(timestamps);

	return err;
}

static int agx_unbind_timestamps(struct drm_file *file, struct drm_asahi_gem_bind_object *args)
{
	struct agx_timestamps *timestamps;

	if (args->flags || args->handle || args->offset || args->range)
		return agx_refuse(file, -EINVAL,
				  "flags, handle, offset and range must be 0 to unbind");

	timestamps = xa_erase(&to_agx_client(file)->timestamps, args->object_handle);
	if (!timestamps)
		return agx_refuse(file, -ENOENT, "object_handle %u is unknown",
				  args->object_handle);

	agx_timestamps_put(timestamps);
	return 0;
}

int agx_ioctl_gem_bind_object(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_asahi_gem_bind_object *args = data;

	if (args->pad)
		return agx_refuse(file, -EINVAL, "pad is not 0");
	if (args->vm_id)
		return agx_refuse(file, -EINVAL, "vm_id is not 0");

	switch (args->op) {
	case DRM_ASAHI_BIND_OBJECT_OP_BIND:
		return agx_bind_timestamps(file, args);
	case DRM_ASAHI_BIND_OBJECT_OP_UNBIND:
		return agx_unbind_timestamps(file, args);
	default:
		return agx_refuse(file, -EINVAL, "op %u is unknown", args->op);
	}
}
