/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_VM_H
#define AGX_VM_H

#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include <drm/drm_gpuvm.h>

#include "mmu/agx_gate.h"

#define AGX_VM_MAX_RESERVED	4

struct agx_bo;
struct agx_mmu;
struct agx_space;
struct drm_file;

/**
 * struct agx_range - addresses
 * @start: the first
 * @end: the one after the last
 */
struct agx_range {
	u64 start;
	u64 end;
};

static inline bool agx_range_overlaps(const struct agx_range *range, u64 start, u64 end)
{
	return max(start, range->start) < min(end, range->end);
}

/**
 * struct agx_vm_layout - who owns which addresses of a VM
 * @user: binds lie within this
 * @kernel: the range that the client gave to the kernel
 * @reserved: further ranges that the kernel keeps; unused ones are empty
 */
struct agx_vm_layout {
	struct agx_range user;
	struct agx_range kernel;
	struct agx_range reserved[AGX_VM_MAX_RESERVED];
};

/**
 * struct agx_vm - a client's address space
 * @base: the client's mappings, under @lock, and the reference count
 * @space: the page tables; @lock covers the addresses that binds may touch
 * @layout: constant
 * @owner: the file whose handles its mappings follow; only ever compared
 * @gate: closed while a mapping is removed or replaced, if the back end needs that
 * @lock: serialises binding and closing; held around reclaim and reservation locks
 * @closing: mappings that wait for uses to end, oldest first; under @lock
 * @closed: written under @lock
 * @use_lock: innermost lock, taken from interrupts too
 * @uses: those that have not ended, oldest first; under @use_lock
 * @uses_begun: how many there have ever been; under @use_lock
 * @reap_after: how many of the earliest uses the head of @closing waits for, or U64_MAX;
 *	written under both locks
 * @reap_queued: @reap_work is queued, and holds a reference; under @use_lock
 * @reap_work: removes the mappings in @closing whose wait is over
 */
struct agx_vm {
	struct drm_gpuvm base;
	struct agx_space *space;
	struct agx_vm_layout layout;
	const struct drm_file *owner;
	struct agx_gate gate;

	struct mutex lock; /* guards the mappings */
	struct list_head closing;
	bool closed;

	spinlock_t use_lock; /* guards the rest */
	struct list_head uses;
	u64 uses_begun;
	u64 reap_after;
	bool reap_queued;
	struct work_struct reap_work;
};

/**
 * struct agx_bind - one change to a VM, in whole pages
 * @bo: what to map, or NULL to unmap
 * @addr: where
 * @range: how many bytes, not 0
 * @offset: from where in @bo
 * @prot: one of AGX_PROT_GPU_*
 * @single_page: repeat the page at @offset over the whole range
 */
struct agx_bind {
	struct agx_bo *bo;
	u64 addr;
	u64 range;
	u64 offset;
	u64 prot;
	bool single_page;
};

/**
 * struct agx_vm_use - a job's hold on the mappings of a VM
 * @link: in &agx_vm.uses
 * @index: how many uses began before it
 */
struct agx_vm_use {
	struct list_head link;
	u64 index;
};

/* Mappings hold references, so a VM that has any dies only after agx_vm_close(). */
struct agx_vm *agx_vm_create(struct drm_device *drm, struct agx_mmu *mmu, struct drm_file *owner,
			     const struct agx_vm_layout *layout);

static inline struct agx_vm *agx_vm_get(struct agx_vm *vm)
{
	drm_gpuvm_get(&vm->base);
	return vm;
}

/* May sleep. Take the VM's space out of every context before dropping the last reference. */
static inline void agx_vm_put(struct agx_vm *vm)
{
	drm_gpuvm_put(&vm->base);
}

static inline bool agx_vm_is_closed(const struct agx_vm *vm)
{
	return READ_ONCE(vm->closed);
}

/* Returns NULL if binds may touch the range, or else why not. Alignment is not checked. */
const char *agx_vm_check_range(const struct agx_vm *vm, u64 addr, u64 range);
/* False for an object that is private to another VM. */
bool agx_vm_may_bind(struct agx_vm *vm, const struct agx_bo *bo);

/*
 * Applies @binds in order: all of them or, on an error, none. Only a task that is killed
 * may stop between two. The caller has checked their alignment, their ranges, that they
 * lie within their objects, and agx_vm_may_bind(). Gives -ENOENT once the VM is closed.
 * If it has to close the gate, it waits for the GPU, and can fail as agx_gate_close() does.
 */
int agx_vm_bind(struct agx_vm *vm, const struct agx_bind *binds, unsigned int count);

/* Neither sleeps or allocates. The caller holds a reference to @vm during both. */
void agx_vm_use_begin(struct agx_vm *vm, struct agx_vm_use *use);
void agx_vm_use_end(struct agx_vm *vm, struct agx_vm_use *use);

/*
 * These remove all mappings of a VM, or those of @obj in the VMs of @file, as soon as the
 * uses begun so far have ended. They cannot fail, and wait for the GPU only behind a bind
 * that does.
 */
void agx_vm_close(struct agx_vm *vm);
void agx_vm_close_object(struct drm_gem_object *obj, struct drm_file *file);

#endif /* AGX_VM_H */
