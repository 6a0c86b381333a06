// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro address spaces
 *
 * The Mesa for this chip puts the kernel range far above the render window, as
 * upstream's does. So what the tiler must reach lies in two ranges of the window that
 * are kept from user space, and only compute jobs use the kernel range. Upstream Mesa
 * is known by where its heap is when it binds its first fixed page.
 *
 * A page that goes away under a running job costs a reboot, so each VM has a gate.
 */

#include <linux/slab.h>

#include "fw/agx_mesa.h"
#include "fw/agx_params.h"
#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_compute.h"
#include "fw/g17/agx_g17_lane.h"
#include "fw/g17/agx_g17_vm.h"

#define AGX_G17_FIXED_PAGE	0x100000000ULL

/* The fork's heaps lie below this range, and its shaders above. */
static const struct agx_range agx_g17_upstream_heap = { 0x4000000000, 0x10000000000 };

const char *agx_g17_vm_layout(struct agx_fw *fw, struct agx_vm_layout *layout)
{
	layout->reserved[0] = (struct agx_range){ AGX_G17_GPU_OPENING, AGX_G17_GPU_OPENING_END };
	layout->reserved[1] = (struct agx_range){ AGX_G17_GPU_TILER, AGX_G17_GPU_TILER_END };
	layout->reserved[2] = (struct agx_range){ AGX_G17_GPU_OPERANDS, AGX_G17_GPU_OPERANDS_END };

	return NULL;
}

const char *agx_g17_check_bind(struct agx_fw_vm *base, u64 address)
{
	u64 first = atomic64_cmpxchg(&to_agx_g17_vm(base)->first_bind, 0, address);

	if (address != AGX_G17_FIXED_PAGE || base->upstream ||
	    !agx_range_overlaps(&agx_g17_upstream_heap, first, first + 1))
		return NULL;

	agx_refuse_upstream_mesa(base->fw);
	return "addr, after this VM's first, is that of upstream Mesa";
}

struct agx_fw_vm *agx_g17_vm_create(struct agx_fw *fw, struct agx_vm *mappings)
{
	struct agx_g17_vm *vm = kzalloc_obj(*vm, GFP_KERNEL_ACCOUNT);

	if (!vm)
		return ERR_PTR(-ENOMEM);

	vm->base.fw = fw;
	vm->base.vm = mappings;
	vm->base.upstream = agx_allow_upstream_mesa;
	INIT_LIST_HEAD(&vm->line);
	mappings->gate.reopened = fw->events->attention;
	mappings->gate.listener = fw->listener;

	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
		agx_borrower_init(&vm->loans[kind].borrower, &to_agx_g17(fw)->lanes[kind].stock, 1);

	/* All the renders on a lane share one area. */
	agx_scratch_heap_init(&vm->scratch[AGX_RENDER], fw, mappings->space,
			      AGX_G17_GPU_TILE_SCRATCH,
			      AGX_G17_GPU_TILER_END - AGX_G17_GPU_TILE_SCRATCH, 1);
	agx_scratch_heap_init(&vm->scratch[AGX_COMPUTE], fw, mappings->space,
			      mappings->layout.kernel.start, AGX_G17_KERNEL_RANGE_SIZE,
			      AGX_G17_COMPUTES_IN_FLIGHT);

	return &vm->base;
}

void agx_g17_vm_destroy(struct agx_fw_vm *base)
{
	struct agx_g17_vm *vm = to_agx_g17_vm(base);

	/* First, so that none of the unmapping below has a TLB to invalidate. */
	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
		agx_borrower_fini(&vm->loans[kind].borrower);
	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
		agx_scratch_heap_fini(&vm->scratch[kind]);

	kfree(vm);
}

/* A lane is the device's, and counts for the VM that has it now. */
u64 agx_g17_vm_memory_locked(struct agx_fw_vm *base)
{
	struct agx_g17_vm *vm = to_agx_g17_vm(base);
	u64 bytes = 0;

	lockdep_assert_held(&base->fw->lock);

	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
		bytes += READ_ONCE(vm->scratch[kind].bytes);
	if (vm->loans[AGX_RENDER].lane)
		bytes += agx_g17_render_lane_bytes(vm->loans[AGX_RENDER].lane);
	if (vm->loans[AGX_COMPUTE].lane)
		bytes += agx_g17_compute_lane_bytes(vm->loans[AGX_COMPUTE].lane);

	return bytes;
}
