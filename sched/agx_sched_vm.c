// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: VMs that run jobs
 *
 * Joins the three parts of a client's VM, which belong to three layers: its
 * mappings, the back end's state, and its TVB. Jobs keep their queue and queues
 * keep their VM, so when the last reference goes the firmware has let go of all
 * of it. A job that never retires keeps all of it for good.
 */

#include <linux/slab.h>

#include "fw/agx_backend.h"
#include "mmu/agx_vm.h"
#include "sched/agx_sched_vm.h"
#include "sched/agx_scheduler.h"

struct agx_sched_vm *agx_sched_vm_create(struct agx_scheduler *scheduler, struct drm_file *owner,
					 const struct agx_vm_layout *layout)
{
	struct agx_sched_vm *vm __free(kfree) = kzalloc_obj(*vm, GFP_KERNEL_ACCOUNT);
	struct agx_fw *fw = scheduler->fw;

	if (!vm)
		return ERR_PTR(-ENOMEM);

	vm->vm = agx_vm_create(scheduler->drm, fw->mmu, owner, layout);
	if (IS_ERR(vm->vm))
		return ERR_CAST(vm->vm);

	vm->fw_vm = fw->backend->vm_create(fw, vm->vm);
	if (IS_ERR(vm->fw_vm)) {
		agx_vm_put(vm->vm);
		return ERR_CAST(vm->fw_vm);
	}

	kref_init(&vm->ref);
	vm->scheduler = scheduler;
	vm->fw_vm->owner = vm;
	vm->user.pid = task_tgid_nr(current);
	scoped_guard(mutex, &fw->lock) {
		vm->user.vm = ++scheduler->vms_created;
		list_add_tail(&vm->link, &scheduler->vms);
	}
	if (vm->fw_vm->tvb)
		agx_tvb_init(&vm->tvb, &scheduler->tvbs, vm->fw_vm->tvb, &vm->user);

	return no_free_ptr(vm);
}

/* A reference to the VM with the lowest id above @after, or NULL. */
struct agx_sched_vm *agx_sched_vm_get_next(struct agx_scheduler *scheduler, u32 after)
{
	struct agx_sched_vm *vm;

	guard(mutex)(&scheduler->fw->lock);

	list_for_each_entry(vm, &scheduler->vms, link)
		if (agx_sched_vm_id(vm) > after && kref_get_unless_zero(&vm->ref))
			return vm;

	return NULL;
}

/* Bytes that the driver holds for the VM, but for its page tables. */
u64 agx_sched_vm_memory(struct agx_sched_vm *vm)
{
	struct agx_fw *fw = vm->scheduler->fw;

	guard(mutex)(&fw->lock);

	return fw->backend->vm_memory_locked(vm->fw_vm) +
	       (u64)READ_ONCE(vm->tvb.mapped) * fw->tvb.block_size;
}

static void agx_sched_vm_release(struct kref *ref)
{
	struct agx_sched_vm *vm = container_of(ref, typeof(*vm), ref);

	scoped_guard(mutex, &vm->scheduler->fw->lock)
		list_del(&vm->link);

	if (vm->fw_vm->tvb)
		agx_tvb_fini(&vm->tvb);
	vm->scheduler->fw->backend->vm_destroy(vm->fw_vm);
	agx_vm_put(vm->vm);
	kfree(vm);
}

/* May sleep, and is not for the fence-signalling path. */
void agx_sched_vm_put(struct agx_sched_vm *vm)
{
	kref_put(&vm->ref, agx_sched_vm_release);
}

/* Drops the handle's reference. Jobs submitted so far keep the mappings; later ones fail. */
void agx_sched_vm_close(struct agx_sched_vm *vm)
{
	agx_vm_close(vm->vm);
	scoped_guard(mutex, &vm->scheduler->fw->lock)
		agx_fairness_forget_vm_locked(vm);
	agx_sched_vm_put(vm);
}
