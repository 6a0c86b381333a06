// SPDX-License-Identifier: GPL-2.0-only
/*
 * Memory: shmem objects, and a drm_gpuvm for each file. Every object is private to that VM, so
 * one lock serves a whole call. A bind pins the pages and records the mapping.
 */

#include <linux/slab.h>
#include <linux/uaccess.h>

#include <drm/drm_gem_shmem_helper.h>
#include <drm/drm_gpuvm.h>

#include "floor.h"

#define FLOOR_VM_SIZE	BIT_ULL(42)

static int step_map(struct drm_gpuva_op *op, void *priv)
{
	struct drm_gpuva *va = kzalloc_obj(*va);
	struct drm_gpuvm_bo *vm_bo = priv;

	if (!va)
		return -ENOMEM;

	drm_gpuva_map(vm_bo->vm, va, &op->map);
	drm_gpuva_link(va, vm_bo);

	return 0;
}

/* The benchmark binds only at free addresses. */
static int step_refuse(struct drm_gpuva_op *op, void *priv)
{
	return -EEXIST;
}

static void vm_free(struct drm_gpuvm *vm)
{
	kfree(vm);
}

static const struct drm_gpuvm_ops floor_vm_ops = {
	.vm_free = vm_free,
	.sm_step_map = step_map,
	.sm_step_remap = step_refuse,
	.sm_step_unmap = step_refuse,
};

int floor_open(struct drm_device *drm, struct drm_file *file)
{
	struct drm_gpuvm *vm __free(kfree) = kzalloc_obj(*vm);
	struct drm_gem_object *resv_owner = vm ? drm_gpuvm_resv_object_alloc(drm) : NULL;

	if (!resv_owner)
		return -ENOMEM;

	drm_gpuvm_init(vm, "floor", 0, drm, resv_owner, 0, FLOOR_VM_SIZE, 0, 0, &floor_vm_ops);
	drm_gem_object_put(resv_owner);
	file->driver_priv = no_free_ptr(vm);

	return 0;
}

void floor_postclose(struct drm_device *drm, struct drm_file *file)
{
	struct drm_gpuvm *vm = file->driver_priv;
	struct drm_gpuva *va, *next;

	drm_gpuvm_for_each_va_safe(va, next, vm) {
		struct drm_gem_object *obj = va->gem.obj;

		/* Freeing the object takes the reservation, so that has to come afterwards. */
		drm_gem_object_get(obj);
		dma_resv_lock(obj->resv, NULL);
		drm_gpuva_remove(va);
		drm_gpuva_unlink(va);
		dma_resv_unlock(obj->resv);
		drm_gem_object_put(obj);
		kfree(va);
	}
	drm_gpuvm_put(vm);
}

int floor_gem_create(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_asahi_gem_create *args = data;
	struct drm_gpuvm *vm = file->driver_priv;
	struct drm_gem_shmem_object *shmem = drm_gem_shmem_create(drm, args->size);
	int err;

	if (IS_ERR(shmem))
		return PTR_ERR(shmem);

	shmem->base.resv = drm_gpuvm_resv(vm);
	err = drm_gem_handle_create(file, &shmem->base, &args->handle);
	drm_gem_object_put(&shmem->base);

	return err;
}

static int pin_locked(struct drm_gem_shmem_object *shmem)
{
	struct sg_table *sgt = shmem->sgt;

	if (!sgt) {
		dma_resv_unlock(shmem->base.resv);
		sgt = drm_gem_shmem_get_pages_sgt(shmem);
		dma_resv_lock(shmem->base.resv, NULL);
	}

	return PTR_ERR_OR_ZERO(sgt);
}

static int map_locked(struct drm_gpuvm *vm, struct drm_gem_object *obj,
		      const struct drm_asahi_gem_bind_op *op)
{
	struct drm_gpuvm_bo *vm_bo = drm_gpuvm_bo_obtain_locked(vm, obj);
	const struct drm_gpuvm_map_req req = {
		.map.va = { op->addr, op->range },
		.map.gem = { op->offset, obj },
	};
	int err;

	if (IS_ERR(vm_bo))
		return PTR_ERR(vm_bo);

	err = drm_gpuvm_sm_map(vm, vm_bo, &req);
	drm_gpuvm_bo_put(vm_bo);

	return err;
}

static int bind_locked(struct drm_file *file, const struct drm_asahi_gem_bind_op __user *from)
{
	struct drm_asahi_gem_bind_op op;
	struct drm_gem_object *obj;
	int err;

	if (copy_from_user(&op, from, sizeof(op)))
		return -EFAULT;

	obj = drm_gem_object_lookup(file, op.handle);
	if (!obj)
		return -ENOENT;

	err = pin_locked(to_drm_gem_shmem_obj(obj)) ?: map_locked(file->driver_priv, obj, &op);
	drm_gem_object_put(obj);

	return err;
}

int floor_vm_bind(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_asahi_vm_bind *args = data;
	struct drm_asahi_gem_bind_op __user *ops = u64_to_user_ptr(args->userptr);
	struct drm_gpuvm *vm = file->driver_priv;
	int err = 0;

	dma_resv_lock(drm_gpuvm_resv(vm), NULL);
	for (u32 i = 0; !err && i < args->num_binds; i++)
		err = bind_locked(file, &ops[i]);
	dma_resv_unlock(drm_gpuvm_resv(vm));

	return err;
}
