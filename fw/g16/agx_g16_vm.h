/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_VM_H
#define AGX_G16_VM_H

#include "fw/agx_fw.h"
#include "fw/agx_scratch.h"
#include "fw/agx_stock.h"
#include "mmu/agx_context.h"
#include "mmu/agx_vm.h"

/* Read-only views of the work slots, at their offsets in the work area. */
#define AGX_G16_GPU_COMPUTE_ALIASES	0x7100000000ULL
#define AGX_G16_GPU_RENDER_ALIASES	0x7200000000ULL

#define AGX_G16_GPU_COMPUTE_DIRECTORY	0x7002cc0000ULL
#define AGX_G16_GPU_COMPUTE_BLOCKS	0x7003108000ULL

/* Offsets from &agx_g16_vm.heap. TVB growth has the top of the heap. */
#define AGX_G16_HEAP_RENDER_DIRECTORY	0x35d8000
#define AGX_G16_HEAP_RENDER_TABLE	0x39e0000
#define AGX_G16_HEAP_RENDER_BLOCKS	0x39f8000
#define AGX_G16_HEAP_SCRATCH		0x6ab8000

/**
 * struct agx_g16_vm - a VM on the M4
 * @base: what the other layers see
 * @tvb: its TVB, as they see it
 * @heap: start of the addresses for the kernel's buffers
 * @growth: address of the first TVB block after the initial ones
 * @can_render: those addresses lie in the render window
 * @prepared: bit n is set once the page tables for commands of kind n exist
 * @contexts: its claims on the context table; the second only with split contexts
 * @works: its share of the work slots, by kind
 * @pools: its share of the operand pools, by kind
 * @tiler: its share of the TVB slots
 * @scratch: its scratch memory, for both kinds
 */
struct agx_g16_vm {
	struct agx_fw_vm base;
	struct agx_fw_tvb tvb;
	u64 heap;
	u64 growth;
	bool can_render;
	unsigned long prepared;
	struct agx_context contexts[AGX_COMMAND_KINDS];
	struct agx_borrower works[AGX_COMMAND_KINDS];
	struct agx_borrower pools[AGX_COMMAND_KINDS];
	struct agx_borrower tiler;
	struct agx_scratch_heap scratch;
};

static inline struct agx_g16_vm *to_agx_g16_vm(struct agx_fw_vm *vm)
{
	return container_of(vm, struct agx_g16_vm, base);
}

static inline struct agx_space *agx_g16_vm_space(const struct agx_g16_vm *vm)
{
	return vm->base.vm->space;
}

void agx_g16_vm_describe(struct drm_asahi_params_global *params);
const char *agx_g16_vm_layout(struct agx_fw *fw, struct agx_vm_layout *layout);
struct agx_fw_vm *agx_g16_vm_create(struct agx_fw *fw, struct agx_vm *vm);
void agx_g16_vm_destroy(struct agx_fw_vm *base);
u64 agx_g16_vm_memory_locked(struct agx_fw_vm *base);

int agx_g16_vm_prepare(struct agx_g16_vm *vm, enum agx_command_kind kind);
struct agx_context *agx_g16_vm_context(struct agx_g16_vm *vm, enum agx_command_kind kind);

#endif /* AGX_G16_VM_H */
