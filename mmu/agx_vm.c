// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: VMs
 *
 * A VM is a space, and a drm_gpuvm that records the client's mappings in it. The kernel maps its
 * own objects straight into the space, in ranges that binds may not touch, without the VM's lock.
 *
 * Clients free a buffer by closing its handle, with no unbind, and a client that is killed closes
 * everything while its jobs still run. A GPU fault can cost a reboot, so closing only marks the
 * mappings. Each job is a use of its VM; uses are numbered as they begin, and a marked mapping
 * goes when all that began before the mark have ended. Later jobs do not delay it, so a VM that is
 * never idle still gives memory back.
 *
 * The mark is on the mapping, not on the address or the object. Mesa may bind a new object at an
 * address before or after it closes the old one, and may import and bind a closed object again;
 * neither new mapping is affected.
 *
 * Uses begin and end while fences wait, so they take only &agx_vm.use_lock, and leave the
 * unmapping to a worker. The VM is counted through drm_gpuvm: its owner, its jobs, its mappings
 * and that worker each hold a reference.
 */

#include <linux/slab.h>

#include "mmu/agx_gem.h"
#include "mmu/agx_mapping.h"
#include "mmu/agx_mmu.h"
#include "mmu/agx_space.h"

#define NOTHING_TO_REAP	U64_MAX

static struct agx_vm *to_agx_vm(struct drm_gpuvm *gpuvm)
{
	return container_of(gpuvm, struct agx_vm, base);
}

/* How many of the earliest uses have all ended. */
static u64 uses_ended_locked(struct agx_vm *vm)
{
	lockdep_assert_held(&vm->use_lock);

	if (list_empty(&vm->uses))
		return vm->uses_begun;

	return list_first_entry(&vm->uses, struct agx_vm_use, link)->index;
}

static void queue_reap_if_due_locked(struct agx_vm *vm)
{
	if (vm->reap_queued || uses_ended_locked(vm) < vm->reap_after)
		return;

	vm->reap_queued = true;
	agx_vm_get(vm);
	queue_work(vm->space->mmu->cleanup_wq, &vm->reap_work);
}

void agx_vm_use_begin(struct agx_vm *vm, struct agx_vm_use *use)
{
	guard(spinlock_irqsave)(&vm->use_lock);

	use->index = vm->uses_begun++;
	list_add_tail(&use->link, &vm->uses);
}

void agx_vm_use_end(struct agx_vm *vm, struct agx_vm_use *use)
{
	guard(spinlock_irqsave)(&vm->use_lock);

	list_del(&use->link);
	queue_reap_if_due_locked(vm);
}

static struct agx_mapping *first_closing(struct agx_vm *vm)
{
	return list_first_entry_or_null(&vm->closing, struct agx_mapping, link);
}

/*
 * Removes the closing mappings whose wait is over, unless that needs the gate and commands are
 * running, and arranges for the worker to do the rest. Opens the gate if the caller closed it.
 */
static void reap_locked(struct agx_vm *vm, bool gate_closed)
{
	struct agx_mapping *mapping = first_closing(vm);
	struct agx_update update;
	bool allowed = true;
	u64 ended;

	scoped_guard(spinlock_irqsave, &vm->use_lock) {
		ended = uses_ended_locked(vm);
		vm->reap_after = NOTHING_TO_REAP;
	}

	agx_update_begin(&update, vm);
	if (agx_gate_is_needed(&vm->gate)) {
		allowed = gate_closed || agx_gate_try_close(&vm->gate);
		if (allowed)
			agx_update_take_gate(&update);
	}
	for (; allowed && mapping && mapping->closes_after <= ended; mapping = first_closing(vm)) {
		agx_update_unmap(&update, mapping->va.va.addr, mapping->va.va.range);
		agx_update_remove(&update, mapping);
	}
	agx_update_end(&update);

	if (mapping) {
		guard(spinlock_irqsave)(&vm->use_lock);

		vm->reap_after = mapping->closes_after;
		queue_reap_if_due_locked(vm);
	}
}

/*
 * Submits and closes need the lock, so the wait for the GPU comes before it. Fences need the
 * gate, so with that closed the lock is only tried. Returns as agx_gate_close() does.
 */
static int lock_behind_gate(struct agx_vm *vm)
{
	for (;;) {
		int err = agx_gate_close(&vm->gate);

		if (err || mutex_trylock(&vm->lock))
			return err;
		agx_gate_open(&vm->gate);

		mutex_lock(&vm->lock);
		if (agx_gate_try_close(&vm->gate))
			return 0;
		mutex_unlock(&vm->lock);
	}
}

static void reap_work(struct work_struct *work)
{
	struct agx_vm *vm = container_of(work, struct agx_vm, reap_work);
	bool gated = agx_gate_is_needed(&vm->gate);

	if (!gated)
		mutex_lock(&vm->lock);
	else if (lock_behind_gate(vm))
		goto put; /* The mappings stay for good, and the worker is never queued again. */

	spin_lock_irq(&vm->use_lock);
	vm->reap_queued = false;
	spin_unlock_irq(&vm->use_lock);
	reap_locked(vm, gated);
	mutex_unlock(&vm->lock);
put:
	agx_vm_put(vm);
}

static u64 uses_begun(struct agx_vm *vm)
{
	guard(spinlock_irqsave)(&vm->use_lock);

	return vm->uses_begun;
}

static void close_mapping_locked(struct agx_vm *vm, struct drm_gpuva *va, u64 after)
{
	struct agx_mapping *mapping = to_agx_mapping(va);

	lockdep_assert_held(&vm->lock);

	if (list_empty(&mapping->link)) {
		mapping->closes_after = after;
		list_add_tail(&mapping->link, &vm->closing);
	}
	cond_resched();
}

void agx_vm_close(struct agx_vm *vm)
{
	struct drm_gpuva *va;
	u64 after;

	guard(mutex)(&vm->lock);

	WRITE_ONCE(vm->closed, true);
	after = uses_begun(vm);
	drm_gpuvm_for_each_va(va, &vm->base)
		close_mapping_locked(vm, va, after);
	reap_locked(vm, false);
}

static void close_vm_bo(struct drm_gpuvm_bo *vm_bo)
{
	struct agx_vm *vm = to_agx_vm(vm_bo->vm);
	struct drm_gpuva *va;
	u64 after;

	guard(mutex)(&vm->lock);

	after = uses_begun(vm);
	scoped_guard(mutex, &vm_bo->obj->gpuva.lock) {
		drm_gpuvm_bo_for_each_va(va, vm_bo)
			close_mapping_locked(vm, va, after);
	}
	reap_locked(vm, false);
}

/*
 * Steps through the VMs of @file that map @obj. The reference to the current one keeps the place
 * in the list while its lock is dropped, as it must be to take the VM's.
 */
static struct drm_gpuvm_bo *next_vm_bo(struct drm_gem_object *obj, const struct drm_file *file,
				       struct drm_gpuvm_bo *prev)
{
	struct drm_gpuvm_bo *vm_bo, *next = NULL;

	guard(mutex)(&obj->gpuva.lock);

	vm_bo = list_prepare_entry(prev, &obj->gpuva.list, list.entry.gem);
	list_for_each_entry_continue(vm_bo, &obj->gpuva.list, list.entry.gem) {
		if (to_agx_vm(vm_bo->vm)->owner == file) {
			next = drm_gpuvm_bo_get(vm_bo);
			break;
		}
	}
	drm_gpuvm_bo_put(prev);

	return next;
}

void agx_vm_close_object(struct drm_gem_object *obj, struct drm_file *file)
{
	struct drm_gpuvm_bo *vm_bo = NULL;

	while ((vm_bo = next_vm_bo(obj, file, vm_bo)))
		close_vm_bo(vm_bo);
}

const char *agx_vm_check_range(const struct agx_vm *vm, u64 addr, u64 range)
{
	const struct agx_vm_layout *layout = &vm->layout;
	u64 end;

	if (!range)
		return "is empty";
	if (check_add_overflow(addr, range, &end) || addr < layout->user.start ||
	    end > layout->user.end)
		return "is not within vm_start and vm_end";
	if (agx_range_overlaps(&layout->kernel, addr, end))
		return "touches the VM's kernel range";

	for (unsigned int i = 0; i < ARRAY_SIZE(layout->reserved); i++) {
		if (agx_range_overlaps(&layout->reserved[i], addr, end))
			return "touches a range that the kernel reserves on this GPU";
	}

	return NULL;
}

bool agx_vm_may_bind(struct agx_vm *vm, const struct agx_bo *bo)
{
	return !agx_bo_is_private(bo) || bo->resv_owner == drm_gpuvm_resv_obj(&vm->base);
}

static void vm_free(struct drm_gpuvm *gpuvm)
{
	struct agx_vm *vm = to_agx_vm(gpuvm);

	agx_space_destroy(vm->space);
	mutex_destroy(&vm->lock);
	kfree(vm);
}

/* Only so that it is charged to the client. */
static struct drm_gpuvm_bo *vm_bo_alloc(void)
{
	return kzalloc_obj(struct drm_gpuvm_bo, GFP_KERNEL_ACCOUNT);
}

static const struct drm_gpuvm_ops agx_gpuvm_ops = {
	.vm_free = vm_free,
	.vm_bo_alloc = vm_bo_alloc,
	.sm_step_map = agx_bind_step_map,
	.sm_step_remap = agx_bind_step_remap,
	.sm_step_unmap = agx_bind_step_unmap,
};

struct agx_vm *agx_vm_create(struct drm_device *drm, struct agx_mmu *mmu, struct drm_file *owner,
			     const struct agx_vm_layout *layout)
{
	struct agx_vm *vm __free(kfree) = kzalloc_obj(*vm, GFP_KERNEL_ACCOUNT);
	struct drm_gem_object *resv_owner;

	if (!vm)
		return ERR_PTR(-ENOMEM);

	vm->space = agx_space_create(mmu);
	if (IS_ERR(vm->space))
		return ERR_CAST(vm->space);

	resv_owner = drm_gpuvm_resv_object_alloc(drm);
	if (!resv_owner) {
		agx_space_destroy(vm->space);
		return ERR_PTR(-ENOMEM);
	}

	/*
	 * Immediate mode gives each object's list of mappings its own lock. The reservation would
	 * make closing a handle wait for whoever is pinning pages, or for another driver.
	 */
	drm_gpuvm_init(&vm->base, "agx", DRM_GPUVM_IMMEDIATE_MODE, drm, resv_owner,
		       layout->user.start, layout->user.end - layout->user.start, 0, 0,
		       &agx_gpuvm_ops);
	drm_gem_object_put(resv_owner);

	vm->layout = *layout;
	vm->owner = owner;
	agx_gate_init(&vm->gate);
	mutex_init(&vm->lock);
	INIT_LIST_HEAD(&vm->closing);
	spin_lock_init(&vm->use_lock);
	INIT_LIST_HEAD(&vm->uses);
	vm->reap_after = NOTHING_TO_REAP;
	INIT_WORK(&vm->reap_work, reap_work);

	return no_free_ptr(vm);
}
