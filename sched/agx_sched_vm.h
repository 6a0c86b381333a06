/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_SCHED_VM_H
#define AGX_SCHED_VM_H

#include <linux/kref.h>

#include "tvb/agx_tvb.h"

struct agx_scheduler;
struct agx_vm;
struct agx_vm_layout;
struct drm_file;

/**
 * struct agx_sched_vm - an address space with all that jobs need to run in it
 * @ref: held by its handle and by its queues
 * @scheduler: the device's
 * @vm: the mappings
 * @fw_vm: the back end's state
 * @user: its number, which names it in debugfs and dumps, and its process
 * @tvb: its Tiled Vertex Buffer, if &agx_fw_vm.tvb says that it has its own
 * @link: in &agx_scheduler.vms
 * @has_rendered: it counts in &agx_fairness.rendering_vms; under &agx_fw.lock
 */
struct agx_sched_vm {
	struct kref ref;
	struct agx_scheduler *scheduler;
	struct agx_vm *vm;
	struct agx_fw_vm *fw_vm;
	struct agx_tvb_user user;
	struct agx_tvb tvb;
	struct list_head link;
	bool has_rendered;
};

struct agx_sched_vm *agx_sched_vm_create(struct agx_scheduler *scheduler, struct drm_file *owner,
					 const struct agx_vm_layout *layout);
struct agx_sched_vm *agx_sched_vm_get_next(struct agx_scheduler *scheduler, u32 after);
u64 agx_sched_vm_memory(struct agx_sched_vm *vm);
void agx_sched_vm_close(struct agx_sched_vm *vm);
void agx_sched_vm_put(struct agx_sched_vm *vm);

/* A vm_id would be unique only within its file. */
static inline u32 agx_sched_vm_id(const struct agx_sched_vm *vm)
{
	return vm->user.vm;
}

static inline struct agx_sched_vm *agx_sched_vm_get(struct agx_sched_vm *vm)
{
	kref_get(&vm->ref);
	return vm;
}

DEFINE_FREE(agx_sched_vm_put, struct agx_sched_vm *, if (_T) agx_sched_vm_put(_T))

#endif /* AGX_SCHED_VM_H */
