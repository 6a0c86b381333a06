// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 address spaces
 *
 * The Mesa for this chip puts the VM's kernel range at the top of the render window,
 * where the tiler can reach it. Two ranges outside it are kept from user space as
 * well, since the objects in them are known to work nowhere else. Upstream Mesa is
 * known by its kernel range.
 *
 * A VM that has never had a command has no memory but its page tables.
 */

#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "fw/agx_mesa.h"
#include "fw/agx_params.h"
#include "fw/g16/abi/agx_g16_abi_render.h"
#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_operands.h"
#include "fw/g16/agx_g16_tvb_enc.h"
#include "fw/g16/agx_g16_vm.h"
#include "fw/g16/agx_g16_work.h"

#define AGX_G16_HEAP_SIZE		SZ_1G

#define AGX_G16_UPSTREAM_KERNEL_SIZE	(32ULL * SZ_1G)

static const struct agx_range agx_g16_tvb_range = { 0x1000080000, 0x1000274000 };
static const struct agx_range agx_g16_pool_and_alias_range = { 0x7000000000, 0x7300000000 };
static const struct agx_range agx_g16_upstream_heap = { 0x10c0000000, 0x1100000000 };

static bool agx_g16_split_contexts;
module_param_named(split_contexts, agx_g16_split_contexts, bool, 0444);
MODULE_PARM_DESC(split_contexts,
		 "M4: run a VM's compute work in a second MMU context (default: 0; 1 if conservative)");

void agx_g16_vm_describe(struct drm_asahi_params_global *params)
{
	params->vm_kernel_min_size = AGX_G16_HEAP_SIZE;
}

static bool agx_g16_is_upstream(const struct agx_range *kernel)
{
	return agx_allow_upstream_mesa && kernel->end == AGX_VM_END;
}

const char *agx_g16_vm_layout(struct agx_fw *fw, struct agx_vm_layout *layout)
{
	const struct agx_range *kernel = &layout->kernel;

	layout->reserved[0] = agx_g16_tvb_range;
	layout->reserved[1] = agx_g16_pool_and_alias_range;

	if (agx_g16_is_upstream(kernel)) {
		layout->reserved[2] = agx_g16_upstream_heap;
	} else if (kernel->end == AGX_VM_END &&
		   kernel->end - kernel->start == AGX_G16_UPSTREAM_KERNEL_SIZE) {
		agx_refuse_upstream_mesa(fw);
		return "kernel_start and kernel_end are those of upstream Mesa";
	}

	return NULL;
}

static void agx_g16_vm_place_heap(struct agx_g16_vm *vm, const struct agx_range *kernel)
{
	const u64 growth_size = (AGX_G16_TVB_ORDINARY_BLOCKS - AGX_G16_TVB_INITIAL_BLOCKS) *
				AGX_TVB_BLOCK_STRIDE;
	u64 start = vm->base.upstream ? agx_g16_upstream_heap.start : kernel->start;

	vm->can_render = agx_in_render_window(start, AGX_G16_HEAP_SIZE);
	vm->heap = round_up(start, AGX_TVB_PAGE_SIZE);
	vm->growth = round_down(start + AGX_G16_HEAP_SIZE - growth_size, AGX_TVB_PAGE_SIZE);
}

struct agx_fw_vm *agx_g16_vm_create(struct agx_fw *fw, struct agx_vm *mappings)
{
	struct agx_g16_vm *vm = kzalloc_obj(*vm, GFP_KERNEL_ACCOUNT);
	struct agx_g16 *g16 = to_agx_g16(fw);
	u64 scratch;

	if (!vm)
		return ERR_PTR(-ENOMEM);

	vm->base.fw = fw;
	vm->base.vm = mappings;
	vm->base.tvb = &vm->tvb;
	vm->tvb.space = mappings->space;
	vm->base.upstream = agx_g16_is_upstream(&mappings->layout.kernel);
	agx_g16_vm_place_heap(vm, &mappings->layout.kernel);

	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
		agx_context_init(&vm->contexts[kind], mappings->space);
		agx_borrower_init(&vm->works[kind], &g16->works[kind], agx_g16_works_per_vm(kind));
		agx_borrower_init(&vm->pools[kind], &g16->pools[kind], 1);
	}
	agx_borrower_init(&vm->tiler, &g16->tilers, 1);

	scratch = vm->heap + AGX_G16_HEAP_SCRATCH;
	agx_scratch_heap_init(&vm->scratch, fw, mappings->space, scratch, vm->growth - scratch,
			      AGX_SCRATCH_MAX_AREAS);

	return &vm->base;
}

void agx_g16_vm_destroy(struct agx_fw_vm *base)
{
	struct agx_g16_vm *vm = to_agx_g16_vm(base);

	/* First, so that none of the unmapping below has a TLB to invalidate. */
	scoped_guard(mutex, &base->fw->lock)
		for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
			agx_context_fini(&vm->contexts[kind]);

	agx_borrower_fini(&vm->tiler);
	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
		agx_borrower_fini(&vm->works[kind]);
		agx_borrower_fini(&vm->pools[kind]);
	}

	agx_scratch_heap_fini(&vm->scratch);
	kfree(vm);
}

u64 agx_g16_vm_memory_locked(struct agx_fw_vm *base)
{
	struct agx_g16_vm *vm = to_agx_g16_vm(base);
	u64 bytes = READ_ONCE(vm->scratch.bytes) +
		    vm->tiler.owned * sizeof(struct agx_g16_tvb_memory);

	lockdep_assert_held(&base->fw->lock);

	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
		bytes += vm->works[kind].owned * agx_g16_work_size(kind) +
			 vm->pools[kind].owned * agx_g16_operands_size(kind);

	return bytes;
}

/* Makes the page tables for any work slot and any pool, so that lending them needs no memory. */
int agx_g16_vm_prepare(struct agx_g16_vm *vm, enum agx_command_kind kind)
{
	int err;

	if (test_bit_acquire(kind, &vm->prepared))
		return 0;

	err = agx_g16_works_prepare(agx_g16_vm_space(vm), kind) ?:
	      agx_g16_operands_prepare(vm, kind);
	if (err)
		return err;

	/* Pairs with the test above: whoever sees the bit sees the tables. */
	smp_mb__before_atomic();
	set_bit(kind, &vm->prepared);

	return 0;
}

struct agx_context *agx_g16_vm_context(struct agx_g16_vm *vm, enum agx_command_kind kind)
{
	return &vm->contexts[agx_g16_split_contexts || agx_conservative ? kind : 0];
}
