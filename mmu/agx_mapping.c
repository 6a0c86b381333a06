// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Mappings and updates
 *
 * A mapping holds its object and its VM, through their &struct drm_gpuvm_bo, from when it is made
 * until the GPU can no longer reach the object through it. That is later than its removal from
 * the VM: an update collects the mappings that go, synchronises the TLBs once, and only then
 * frees them.
 *
 * Everything here runs under &agx_vm.lock, and the caller holds a reference to the VM.
 */

#include <linux/dma-fence.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "mmu/agx_gem.h"
#include "mmu/agx_mapping.h"
#include "mmu/agx_space.h"

static int link_object(struct drm_gpuva *va)
{
	struct drm_gem_object *obj = va->gem.obj;
	struct drm_gpuvm_bo *vm_bo;

	mutex_lock(&obj->gpuva.lock);
	vm_bo = drm_gpuvm_bo_find(va->vm, obj);
	if (!vm_bo) {
		/* Nothing may be allocated under this lock. */
		mutex_unlock(&obj->gpuva.lock);
		vm_bo = drm_gpuvm_bo_create(va->vm, obj);
		if (!vm_bo)
			return -ENOMEM;
		vm_bo = drm_gpuvm_bo_obtain_prealloc(vm_bo);
		mutex_lock(&obj->gpuva.lock);
	}
	drm_gpuva_link(va, vm_bo);
	drm_gpuvm_bo_put(vm_bo);
	mutex_unlock(&obj->gpuva.lock);

	return 0;
}

struct agx_mapping *agx_mapping_create(struct agx_vm *vm, struct agx_bo *bo)
{
	struct agx_mapping *mapping __free(kfree) = kzalloc_obj(*mapping, GFP_KERNEL_ACCOUNT);

	lockdep_assert_held(&vm->lock);

	if (!mapping)
		return NULL;

	mapping->va.vm = &vm->base;
	if (bo) {
		mapping->va.gem.obj = &bo->base.base;
		if (link_object(&mapping->va))
			return NULL;
	}

	return no_free_ptr(mapping);
}

void agx_update_begin(struct agx_update *update, struct agx_vm *vm)
{
	lockdep_assert_held(&vm->lock);

	update->vm = vm;
	update->stale = (struct agx_range) { .start = U64_MAX, .end = 0 };
	INIT_LIST_HEAD(&update->unused);
	update->gate_closed = false;
}

void agx_update_take_gate(struct agx_update *update)
{
	update->gate_closed = true;
	update->signalling = dma_fence_begin_signalling();
}

static void write_entries(struct agx_pgtable *tree, const struct agx_bind *bind, u64 skip, u64 size)
{
	u64 va = bind->addr + skip;
	const u32 *frames;

	if (!bind->bo) {
		agx_pgtable_unmap(tree, va, size);
		return;
	}

	frames = bind->bo->frames + (bind->offset >> AGX_PAGE_SHIFT);
	if (bind->single_page)
		agx_pgtable_map_repeat(tree, va, (u64)*frames << AGX_PAGE_SHIFT, size, bind->prot);
	else
		agx_pgtable_map_frames(tree, va, frames + (skip >> AGX_PAGE_SHIFT), size,
				       bind->prot);
}

void agx_update_map(struct agx_update *update, const struct agx_bind *bind)
{
	update->stale.start = min(update->stale.start, bind->addr);
	update->stale.end = max(update->stale.end, bind->addr + bind->range);

	/* A range can have millions of entries. */
	for (u64 done = 0, span; done < bind->range; done += span) {
		span = agx_leaf_span(bind->addr + done, bind->range - done);
		write_entries(&update->vm->space->tree, bind, done, span);
		cond_resched();
	}
}

void agx_update_unmap(struct agx_update *update, u64 addr, u64 range)
{
	agx_update_map(update, &(struct agx_bind) { .addr = addr, .range = range });
}

void agx_update_remove(struct agx_update *update, struct agx_mapping *mapping)
{
	drm_gpuva_remove(&mapping->va);
	list_move_tail(&mapping->link, &update->unused);
	cond_resched();
}

void agx_update_end(struct agx_update *update)
{
	const struct agx_range *stale = &update->stale;
	struct agx_mapping *mapping, *next;

	if (stale->end)
		agx_space_flush(update->vm->space, stale->start, stale->end - stale->start);

	if (update->gate_closed) {
		dma_fence_end_signalling(update->signalling);
		agx_gate_open(&update->vm->gate);
	}

	list_for_each_entry_safe(mapping, next, &update->unused, link) {
		/* Deferred, since the object's last reference may go, and its lock with it. */
		drm_gpuva_unlink_defer(&mapping->va);
		drm_gpuvm_bo_deferred_cleanup(&update->vm->base);
		kfree(mapping);
		cond_resched();
	}
}
