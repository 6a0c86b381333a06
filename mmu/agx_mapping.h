/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_MAPPING_H
#define AGX_MAPPING_H

/* Shared by the files that implement &struct agx_vm, and by no others. */

#include "mmu/agx_vm.h"

/**
 * struct agx_mapping - part of an object at an address of a VM; all under &agx_vm.lock
 * @va: where and what
 * @link: in &agx_vm.closing if it is closing, and empty otherwise; before and after its time in
 *	the VM, in a list of the change that adds or removes it
 * @closes_after: once closing, how many of the VM's earliest uses it waits for
 * @single_page: it repeats one page
 */
struct agx_mapping {
	struct drm_gpuva va;
	struct list_head link;
	u64 closes_after;
	bool single_page;
};

/**
 * struct agx_update - changes to a VM that share one TLB synchronisation
 * @vm: whose lock is held throughout
 * @stale: covers every entry that has changed
 * @unused: mappings to be freed, which keep their objects alive until then
 * @gate_closed: the update has the VM's gate closed, and opens it once the TLBs are synchronised
 * @signalling: meanwhile, the cookie of dma_fence_begin_signalling()
 */
struct agx_update {
	struct agx_vm *vm;
	struct agx_range stale;
	struct list_head unused;
	bool gate_closed;
	bool signalling;
};

static inline struct agx_mapping *to_agx_mapping(struct drm_gpuva *va)
{
	return container_of(va, struct agx_mapping, va);
}

/* Makes a mapping that holds @bo, if any, but is not yet in the VM. */
struct agx_mapping *agx_mapping_create(struct agx_vm *vm, struct agx_bo *bo);

void agx_update_begin(struct agx_update *update, struct agx_vm *vm);
/* The caller has closed the gate. */
void agx_update_take_gate(struct agx_update *update);
void agx_update_map(struct agx_update *update, const struct agx_bind *bind);
void agx_update_unmap(struct agx_update *update, u64 addr, u64 range);
/* Takes a mapping out of the VM. Its entries are the caller's to unmap or replace. */
void agx_update_remove(struct agx_update *update, struct agx_mapping *mapping);
void agx_update_end(struct agx_update *update);

/* The split-and-merge steps of &struct drm_gpuvm_ops. */
int agx_bind_step_map(struct drm_gpuva_op *op, void *priv);
int agx_bind_step_remap(struct drm_gpuva_op *op, void *priv);
int agx_bind_step_unmap(struct drm_gpuva_op *op, void *priv);

#endif /* AGX_MAPPING_H */
