/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_VM_H
#define AGX_G17_VM_H

#include "fw/agx_fw.h"
#include "fw/agx_scratch.h"
#include "fw/agx_stock.h"
#include "mmu/agx_vm.h"

#define AGX_G17_KERNEL_RANGE_SIZE	SZ_512M

struct agx_g17_lane;

/**
 * struct agx_g17_loan - a VM's share of the lanes of one kind
 * @borrower: in their stock
 * @lane: the one that it has, or NULL; under &agx_fw.lock
 */
struct agx_g17_loan {
	struct agx_borrower borrower;
	struct agx_g17_lane *lane;
};

/**
 * struct agx_g17_zeroed - render scratch that is being zeroed, slice by slice
 * @start: the CPU's address for it, or NULL
 * @size: how much is zero so far
 */
struct agx_g17_zeroed {
	void *start;
	u64 size;
};

/**
 * struct agx_g17_vm - a VM on the A18 Pro
 * @base: what the other layers see
 * @first_bind: the address of its first bind, or 0
 * @loans: by kind
 * @scratch: by kind: tile maps and tail pointers; save areas and status records
 * @zeroed: since its last render was published; under &agx_fw.lock
 * @line: its queues that wait for its render lane, oldest first; under &agx_fw.lock
 */
struct agx_g17_vm {
	struct agx_fw_vm base;
	atomic64_t first_bind;
	struct agx_g17_loan loans[AGX_COMMAND_KINDS];
	struct agx_scratch_heap scratch[AGX_COMMAND_KINDS];
	struct agx_g17_zeroed zeroed;
	struct list_head line;
};

static inline struct agx_g17_vm *to_agx_g17_vm(struct agx_fw_vm *vm)
{
	return container_of(vm, struct agx_g17_vm, base);
}

const char *agx_g17_vm_layout(struct agx_fw *fw, struct agx_vm_layout *layout);
struct agx_fw_vm *agx_g17_vm_create(struct agx_fw *fw, struct agx_vm *vm);
void agx_g17_vm_destroy(struct agx_fw_vm *base);
u64 agx_g17_vm_memory_locked(struct agx_fw_vm *base);
const char *agx_g17_check_bind(struct agx_fw_vm *base, u64 address);

#endif /* AGX_G17_VM_H */
