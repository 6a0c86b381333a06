// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: What M4 jobs need
 *
 * Each command reserves a firmware queue, an operand pool, a work slot, a scratch
 * area and, to render, a TVB slot. Its job then acquires those that all its
 * commands share, with the VM's context and the queue's event slots. The work
 * slot and the scratch area are taken last, as the command is published.
 */

#include <linux/slab.h>

#include "fw/agx_mesa.h"
#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_compute_enc.h"
#include "fw/g16/agx_g16_lanes.h"
#include "fw/g16/agx_g16_queue.h"
#include "fw/g16/agx_g16_render_enc.h"
#include "fw/g16/agx_g16_rules.h"
#include "fw/g16/agx_g16_vm.h"

#define AGX_G16_MOST_BORROWERS	4

struct agx_fw_queue *agx_g16_queue_create(struct agx_fw_vm *vm, u32 priority, u64 shader_base)
{
	struct agx_g16_queue *queue = kzalloc_obj(*queue, GFP_KERNEL_ACCOUNT);

	if (!queue)
		return ERR_PTR(-ENOMEM);

	agx_fw_queue_init(&queue->base, vm, priority, shader_base);
	queue->g16 = to_agx_g16(vm->fw);
	queue->vm = to_agx_g16_vm(vm);
	agx_borrower_init(&queue->borrower, &queue->g16->lanes, 1);

	return &queue->base;
}

void agx_g16_queue_destroy(struct agx_fw_queue *base)
{
	struct agx_g16_queue *queue = to_agx_g16_queue(base);

	agx_borrower_fini(&queue->borrower);
	kfree(queue);
}

const char *agx_g16_check(struct agx_fw_queue *base, const struct agx_command *command)
{
	const struct agx_g16_vm *vm = to_agx_g16_queue(base)->vm;

	if (command->kind == AGX_COMPUTE)
		return agx_g16_compute_refusal(&command->compute);

	if (!vm->can_render)
		return "the GiB from the VM's kernel_start is not in the render window at 2^36";

	return agx_g16_render_refusal(&command->render, vm->base.upstream);
}

/* Lists the stocks that a command draws on, and returns how many. */
static unsigned int agx_g16_borrowers(struct agx_g16_queue *queue, enum agx_command_kind kind,
				      struct agx_borrower *borrowers[AGX_G16_MOST_BORROWERS])
{
	borrowers[0] = &queue->borrower;
	borrowers[1] = &queue->vm->pools[kind];
	borrowers[2] = &queue->vm->works[kind];
	borrowers[3] = &queue->vm->tiler;

	return kind == AGX_RENDER ? 4 : 3;
}

static void agx_g16_unreserve_some(struct agx_command *command, struct agx_borrower **borrowers,
				   unsigned int count)
{
	agx_scratch_unreserve_locked(command->reservation);
	while (count--)
		agx_stock_unreserve_locked(borrowers[count]);
}

int agx_g16_reserve(struct agx_fw_queue *base, struct agx_command *command)
{
	struct agx_borrower *borrowers[AGX_G16_MOST_BORROWERS];
	struct agx_g16_queue *queue = to_agx_g16_queue(base);
	unsigned int count = agx_g16_borrowers(queue, command->kind, borrowers);
	u64 scratch_size = command->kind == AGX_RENDER ?
			   agx_g16_render_scratch_size(&command->render) :
			   sizeof(struct agx_g16_compute_scratch);
	int err;

	err = agx_g16_vm_prepare(queue->vm, command->kind);
	if (err)
		return err;

	command->reservation = agx_scratch_reserve(&queue->vm->scratch, command->kind,
						   scratch_size);
	if (IS_ERR(command->reservation))
		return PTR_ERR(command->reservation);

	for (unsigned int i = 0; i < count; i++) {
		err = agx_stock_reserve(borrowers[i]);
		if (err) {
			guard(mutex)(&queue->g16->base.lock);
			agx_g16_unreserve_some(command, borrowers, i);
			return err;
		}
	}

	return 0;
}

void agx_g16_unreserve_locked(struct agx_fw_queue *base, struct agx_command *command)
{
	struct agx_borrower *borrowers[AGX_G16_MOST_BORROWERS];
	unsigned int count = agx_g16_borrowers(to_agx_g16_queue(base), command->kind, borrowers);

	agx_g16_unreserve_some(command, borrowers, count);
}

static int agx_g16_check_slots(struct agx_g16_queue *queue, unsigned long kinds)
{
	struct agx_context *contexts[AGX_COMMAND_KINDS];
	struct agx_g16_vm *vm = queue->vm;
	unsigned int kind, count = 0;
	int err;

	for_each_set_bit(kind, &kinds, AGX_COMMAND_KINDS) {
		err = agx_stock_check_locked(&vm->pools[kind]);
		if (!err && kind == AGX_RENDER)
			err = agx_stock_check_locked(&vm->tiler);
		if (err)
			return err;

		if (!count || contexts[0] != agx_g16_vm_context(vm, kind))
			contexts[count++] = agx_g16_vm_context(vm, kind);
	}

	if (!agx_context_available(queue->g16->base.mmu, contexts, count))
		return -EBUSY;

	return agx_g16_lanes_check_locked(queue->g16, &queue->borrower);
}

int agx_g16_acquire_locked(struct agx_fw_queue *base, unsigned long kinds)
{
	struct agx_g16_queue *queue = to_agx_g16_queue(base);
	int err = agx_g16_check_slots(queue, kinds);
	struct agx_g16_vm *vm = queue->vm;
	unsigned int kind;

	lockdep_assert_held(&queue->g16->base.lock);

	if (err)
		return err;

	queue->lanes = agx_g16_lanes_get_locked(queue->g16, &queue->borrower);
	for_each_set_bit(kind, &kinds, AGX_COMMAND_KINDS) {
		agx_stock_share_locked(&vm->pools[kind]);
		if (kind == AGX_RENDER)
			agx_stock_share_locked(&vm->tiler);
		agx_context_get(agx_g16_vm_context(vm, kind));
	}

	return 0;
}

void agx_g16_release_locked(struct agx_fw_queue *base, unsigned long kinds)
{
	struct agx_g16_queue *queue = to_agx_g16_queue(base);
	struct agx_g16_vm *vm = queue->vm;
	unsigned int kind;

	lockdep_assert_held(&queue->g16->base.lock);

	for_each_set_bit(kind, &kinds, AGX_COMMAND_KINDS) {
		agx_context_put(agx_g16_vm_context(vm, kind));
		if (kind == AGX_RENDER)
			agx_stock_put_locked(vm->tiler.shared);
		agx_stock_put_locked(vm->pools[kind].shared);
	}
	agx_g16_lanes_put_locked(queue->g16, queue->lanes);
}
