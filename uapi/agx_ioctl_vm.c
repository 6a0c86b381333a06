// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: VM ioctls
 *
 * A call to bind is checked whole before any of it is applied, so that a refusal
 * changes nothing. Binding is synchronous. It waits for jobs only on a chip that
 * cannot lose a mapping while they run, and only for those that are running.
 */

#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "fw/agx_backend.h"
#include "mmu/agx_gem.h"
#include "mmu/agx_pgtable.h"
#include "mmu/agx_vm.h"
#include "sched/agx_sched_vm.h"
#include "sched/agx_scheduler.h"
#include "uapi/agx_client.h"
#include "uapi/agx_ioctl.h"

/* Sparse binding sends two for each extent, and an extent can be a single page. */
#define AGX_MAX_BINDS		SZ_4M
#define AGX_MAX_BIND_STRIDE	4096
/* Each page costs an entry, and fences may be waiting. This is nearly twice a whole VM. */
#define AGX_MAX_BOUND_BYTES	SZ_2T

#define AGX_BIND_ACCESS		(DRM_ASAHI_BIND_READ | DRM_ASAHI_BIND_WRITE)
#define AGX_BIND_FLAGS		(AGX_BIND_ACCESS | DRM_ASAHI_BIND_SINGLE_PAGE)

static const char *agx_check_kernel_range(const struct drm_asahi_params_global *params,
					  const struct agx_range *kernel)
{
	if (!IS_ALIGNED(kernel->start | kernel->end, AGX_PAGE_SIZE))
		return "kernel_start or kernel_end is not a multiple of 16 KiB";
	if (kernel->start < params->vm_start || kernel->end > params->vm_end)
		return "kernel_start or kernel_end is outside vm_start to vm_end";
	if (kernel->end < kernel->start || kernel->end - kernel->start < params->vm_kernel_min_size)
		return "kernel_start to kernel_end is less than vm_kernel_min_size";

	return NULL;
}

static const char *agx_make_layout(struct agx_fw *fw, const struct agx_range *kernel,
				   struct agx_vm_layout *layout)
{
	const char *why;

	*layout = (struct agx_vm_layout){
		.user = { fw->params.vm_start, fw->params.vm_end },
		.kernel = *kernel,
	};
	why = fw->backend->vm_layout(fw, layout);

	for (unsigned int i = 0; !why && i < ARRAY_SIZE(layout->reserved); i++)
		if (agx_range_overlaps(&layout->reserved[i], kernel->start, kernel->end))
			why = "kernel_start to kernel_end overlaps a range that this chip reserves";

	return why;
}

int agx_ioctl_vm_create(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct agx_client *client = to_agx_client(file);
	struct drm_asahi_vm_create *args = data;
	const struct agx_range kernel = { args->kernel_start, args->kernel_end };
	struct agx_fw *fw = client->scheduler->fw;
	struct agx_vm_layout layout;
	struct agx_sched_vm *vm;
	const char *why;
	int err;

	if (args->pad)
		return agx_refuse(file, -EINVAL, "pad is not 0");

	why = agx_check_kernel_range(&fw->params, &kernel) ?: agx_make_layout(fw, &kernel, &layout);
	if (why)
		return agx_refuse(file, -EINVAL, "%s (%#llx to %#llx)", why, kernel.start,
				  kernel.end);

	if (agx_fw_failure(fw))
		return agx_refuse(file, -ENODEV, "%s", agx_failure_name(agx_fw_failure(fw)));

	vm = agx_sched_vm_create(client->scheduler, file, &layout);
	if (IS_ERR(vm))
		return PTR_ERR(vm);

	err = agx_client_add_handle(file, &client->vms, vm, &args->vm_id);
	if (err)
		agx_sched_vm_close(vm);

	return err;
}

int agx_ioctl_vm_destroy(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_asahi_vm_destroy *args = data;
	struct agx_sched_vm *vm;

	if (args->pad)
		return agx_refuse(file, -EINVAL, "pad is not 0");

	vm = xa_erase(&to_agx_client(file)->vms, args->vm_id);
	if (!vm)
		return agx_refuse(file, -ENOENT, "vm_id %u is unknown", args->vm_id);

	agx_sched_vm_close(vm);
	return 0;
}

static const char *agx_check_bind_op(const struct agx_vm *vm,
				     const struct drm_asahi_gem_bind_op *op)
{
	if (op->flags & DRM_ASAHI_BIND_UNBIND) {
		if (op->flags != DRM_ASAHI_BIND_UNBIND)
			return "flags has UNBIND and something else";
		if (op->handle || op->offset)
			return "handle and offset must be 0 to unbind";
	} else if (op->flags & ~AGX_BIND_FLAGS) {
		return "flags has an unknown bit";
	} else if (!(op->flags & AGX_BIND_ACCESS)) {
		return "flags has neither READ nor WRITE";
	}

	if (!IS_ALIGNED(op->addr | op->range | op->offset, AGX_PAGE_SIZE))
		return "addr, range or offset is not a multiple of 16 KiB";
	if (!op->range)
		return "range is 0";

	return agx_vm_check_range(vm, op->addr, op->range);
}

static const char *agx_check_bind_object(struct agx_vm *vm, const struct agx_bind *bind)
{
	u64 length = bind->single_page ? AGX_PAGE_SIZE : bind->range;

	if (range_overflows_t(u64, bind->offset, length, bind->bo->base.base.size))
		return "offset and range reach beyond the object";
	if (!agx_vm_may_bind(vm, bind->bo))
		return "handle names an object that is private to another VM";

	return NULL;
}

static u64 agx_bind_prot(u32 flags)
{
	if (!(flags & DRM_ASAHI_BIND_WRITE))
		return AGX_PROT_GPU_RO;

	return flags & DRM_ASAHI_BIND_READ ? AGX_PROT_GPU_RW : AGX_PROT_GPU_WO;
}

static int agx_copy_bind_op(struct drm_asahi_gem_bind_op *op, const void __user *from, u32 stride)
{
	/* With a constant size, a hardened kernel has nothing to check. */
	if (stride == sizeof(*op))
		return copy_from_user(op, from, sizeof(*op)) ? -EFAULT : 0;

	return copy_struct_from_user(op, sizeof(*op), from, stride);
}

/* Whatever the result, @bind may hold a reference to an object. */
static int agx_read_bind(struct drm_file *file, struct agx_fw_vm *fw_vm,
			 const struct drm_asahi_vm_bind *args, u32 index, struct agx_bind *bind)
{
	const struct agx_backend *backend = fw_vm->fw->backend;
	struct agx_vm *vm = fw_vm->vm;
	struct drm_asahi_gem_bind_op op;
	struct drm_gem_object *obj;
	const char *why;
	int err;

	bind->bo = NULL;

	err = agx_copy_bind_op(&op, u64_to_user_ptr(args->userptr + (u64)index * args->stride),
			       args->stride);
	if (err == -E2BIG)
		return agx_refuse(file, -EINVAL,
				  "bind %u: stride covers unknown fields that are not 0", index);
	if (err)
		return agx_refuse(file, err, "bind %u: userptr cannot be read", index);

	*bind = (struct agx_bind){
		.addr = op.addr,
		.range = op.range,
		.offset = op.offset,
		.prot = agx_bind_prot(op.flags),
		.single_page = op.flags & DRM_ASAHI_BIND_SINGLE_PAGE,
	};

	why = agx_check_bind_op(vm, &op);
	if (!why && op.flags != DRM_ASAHI_BIND_UNBIND) {
		obj = drm_gem_object_lookup(file, op.handle);
		if (!obj)
			return agx_refuse(file, -ENOENT, "bind %u: handle %u is unknown", index,
					  op.handle);

		bind->bo = to_agx_bo(obj);
		why = agx_check_bind_object(vm, bind);
		if (!why && backend->check_bind)
			why = backend->check_bind(fw_vm, op.addr);
	}
	if (why)
		return agx_refuse(file, -EINVAL, "bind %u: %s (addr %#llx, range %#llx)", index,
				  why, op.addr, op.range);

	return 0;
}

static int agx_read_and_bind(struct drm_file *file, struct agx_fw_vm *vm,
			     const struct drm_asahi_vm_bind *args, struct agx_bind *binds)
{
	u64 bound = 0;
	int err = 0;
	u32 count;

	for (count = 0; !err && count < args->num_binds; count++) {
		err = agx_read_bind(file, vm, args, count, &binds[count]);
		if (binds[count].bo)
			bound += binds[count].range;
		if (fatal_signal_pending(current))
			err = -EINTR;
		cond_resched();
	}

	if (!err && bound > AGX_MAX_BOUND_BYTES)
		err = agx_refuse(file, -EINVAL, "each range to map, summed, is above %llu",
				 AGX_MAX_BOUND_BYTES);
	if (!err)
		err = agx_vm_bind(vm->vm, binds, count);

	while (count--)
		if (binds[count].bo)
			drm_gem_object_put(&binds[count].bo->base.base);

	return err;
}

int agx_ioctl_vm_bind(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct agx_sched_vm *vm __free(agx_sched_vm_put) = NULL;
	struct agx_bind *binds __free(kvfree) = NULL;
	struct drm_asahi_vm_bind *args = data;

	if (args->pad)
		return agx_refuse(file, -EINVAL, "pad is not 0");
	if (!args->stride || args->stride > AGX_MAX_BIND_STRIDE)
		return agx_refuse(file, -EINVAL, "stride %u is not from 1 to %d", args->stride,
				  AGX_MAX_BIND_STRIDE);
	if (args->num_binds > AGX_MAX_BINDS)
		return agx_refuse(file, -EINVAL, "num_binds %u is above %d", args->num_binds,
				  AGX_MAX_BINDS);

	vm = agx_client_get_vm(to_agx_client(file), args->vm_id);
	if (!vm)
		return agx_refuse(file, -ENOENT, "vm_id %u is unknown", args->vm_id);
	if (!args->num_binds)
		return 0;

	binds = kvmalloc_objs(*binds, args->num_binds, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (!binds)
		return -ENOMEM;

	return agx_read_and_bind(file, vm->fw_vm, args, binds);
}
