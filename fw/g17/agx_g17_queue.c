// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro queues
 *
 * A command reserves a lane and scratch memory in the ioctl, and takes them only as it
 * is published. Holding a lane for a whole job would make every client wait behind the
 * one that waits for a compute lane.
 *
 * Much can be had only once others have stopped using it: a lane, the turn to compute,
 * a render lane for another geometry. So a queue that has to wait joins a line, and
 * while there is a line nobody passes it. A queue waits in at most one, and only for
 * what published works and the firmware will bring about.
 */

#include <linux/slab.h>

#include "fw/agx_geometry.h"
#include "fw/agx_mesa.h"
#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_channel.h"
#include "fw/g17/agx_g17_compute.h"
#include "fw/g17/agx_g17_events.h"
#include "fw/g17/agx_g17_lending.h"
#include "fw/g17/agx_g17_queue.h"
#include "fw/g17/agx_g17_vm.h"

static struct agx_g17_queue *to_agx_g17_queue(struct agx_fw_queue *queue)
{
	return container_of(queue, struct agx_g17_queue, base);
}

struct agx_fw_queue *agx_g17_queue_create(struct agx_fw_vm *vm, u32 priority, u64 shader_base)
{
	struct agx_g17_queue *queue = kzalloc_obj(*queue, GFP_KERNEL_ACCOUNT);

	if (!queue)
		return ERR_PTR(-ENOMEM);

	agx_fw_queue_init(&queue->base, vm, priority, shader_base);
	queue->base.format.needs_terminate = true;
	queue->g17 = to_agx_g17(vm->fw);
	queue->vm = to_agx_g17_vm(vm);
	INIT_LIST_HEAD(&queue->line_link);

	return &queue->base;
}

void agx_g17_queue_destroy(struct agx_fw_queue *base)
{
	kfree(to_agx_g17_queue(base));
}

const char *agx_g17_check(struct agx_fw_queue *base, const struct agx_command *command)
{
	const struct drm_asahi_cmd_compute *compute = &command->compute;
	const struct drm_asahi_cmd_render *render = &command->render;

	if (command->kind == AGX_COMPUTE)
		return agx_sampler_refusal(compute->sampler_heap, compute->sampler_count);

	return agx_tile_buffer_refusal(render) ?:
	       agx_render_stream_refusal(render, base->vm->upstream) ?:
	       agx_sampler_refusal(render->sampler_heap, render->sampler_count);
}

int agx_g17_reserve(struct agx_fw_queue *base, struct agx_command *command)
{
	struct agx_g17_queue *queue = to_agx_g17_queue(base);
	enum agx_command_kind kind = command->kind;
	u64 size = kind == AGX_RENDER ? agx_g17_geometry_of(&command->render).size :
					sizeof(struct agx_g17_compute_scratch);
	int err;

	err = agx_g17_opening_prepare(queue->g17, kind);
	if (err)
		return err;

	command->reservation = agx_scratch_reserve(&queue->vm->scratch[kind], kind, size);
	if (IS_ERR(command->reservation))
		return PTR_ERR(command->reservation);

	err = agx_g17_lanes_reserve(queue->vm, kind);
	if (err) {
		guard(mutex)(&queue->g17->base.lock);
		agx_scratch_unreserve_locked(command->reservation);
	}

	return err;
}

static bool agx_g17_is_next(const struct agx_g17_queue *queue, const struct list_head *line)
{
	return list_empty(line) || list_is_first(&queue->line_link, line);
}

static void agx_g17_leave_line(struct agx_g17_queue *queue)
{
	struct list_head *line = queue->line;

	if (!line)
		return;

	list_del_init(&queue->line_link);
	queue->line = NULL;

	/* The next in line may have had its try already. */
	if (!list_empty(line))
		agx_g17_attention(queue->g17);
}

/* Joins @line if @err says to wait, and returns @err. */
static int agx_g17_wait_in(struct agx_g17_queue *queue, struct list_head *line, int err)
{
	if (err == -EBUSY && queue->line != line) {
		agx_g17_leave_line(queue);
		list_add_tail(&queue->line_link, line);
		queue->line = line;
	}

	return err;
}

void agx_g17_unreserve_locked(struct agx_fw_queue *base, struct agx_command *command)
{
	struct agx_g17_queue *queue = to_agx_g17_queue(base);

	lockdep_assert_held(&queue->g17->base.lock);

	agx_g17_leave_line(queue);
	agx_g17_lanes_cancel_locked(queue->vm, command->kind);
	agx_scratch_unreserve_locked(command->reservation);
}

/*
 * A feed runs its jobs in order, and all that a queue has in flight of one kind are on one
 * lane. That orders compute after compute, but the vertex job of a render follows only the
 * last one's vertex job.
 */
static bool agx_g17_barriers_are_met(const struct agx_g17_queue *queue,
				     const struct agx_command *command)
{
	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
		if (kind == AGX_COMPUTE && command->kind == AGX_COMPUTE)
			continue;
		if (command->after[kind] && queue->in_flight[kind] >= command->after[kind])
			return false;
	}

	return true;
}

static void agx_g17_publish_on(struct agx_g17_lane *lane, struct agx_g17_queue *queue,
			       struct agx_command *command)
{
	struct agx_g17_work *work = agx_g17_lane_work(lane, lane->published);
	struct agx_g17_lanes *lanes = &queue->g17->lanes[command->kind];

	/* A ring that has filled while the GPU was idle would stall the job. */
	agx_g17_drop_diagnostics(queue->g17);

	*work = (struct agx_g17_work){ .command = command, .queue = queue, .index = lane->jobs };
	lane->type->publish(lane, work);

	lane->jobs++;
	lane->ring_jobs++;
	lanes->unpublished--;
	lanes->published++;
	queue->in_flight[command->kind]++;
}

static int agx_g17_publish_first_render(struct agx_g17_queue *queue, struct agx_command *command)
{
	struct agx_g17_lane *lane = &queue->g17->renders.opening_lane->lane;
	int err = agx_g17_lane_prepare_locked(lane, queue->vm, command);

	if (err)
		return err;

	agx_g17_lane_lend_locked(lane, queue->vm);
	agx_g17_publish_on(lane, queue, command);

	return 0;
}

static bool agx_g17_other_vm_computes(const struct agx_g17_queue *queue)
{
	const struct agx_g17_lanes *lanes = &queue->g17->lanes[AGX_COMPUTE];

	for (unsigned int i = 0; i < lanes->count; i++)
		if (agx_g17_lane_is_busy(lanes->made[i]))
			return lanes->made[i]->vm != queue->vm;

	return false;
}

/* With @has_turn, the queue has just published a command of this kind. */
static int agx_g17_publish_on_own_lane(struct agx_g17_queue *queue, struct agx_command *command,
				       bool has_turn)
{
	struct list_head *line = &queue->g17->lanes[command->kind].line;
	bool computes = command->kind == AGX_COMPUTE;
	struct agx_g17_lane *lane;
	int err = -EBUSY;

	/* A queue in its VM's line is past the device's. */
	if ((!has_turn && queue->line != &queue->vm->line && !agx_g17_is_next(queue, line)) ||
	    (computes && agx_g17_other_vm_computes(queue)))
		return agx_g17_wait_in(queue, line, -EBUSY);

	lane = agx_g17_lanes_get_locked(queue->vm, command->kind);
	if (IS_ERR(lane))
		return agx_g17_wait_in(queue, line, PTR_ERR(lane));

	/* What a render lane keeps its queues waiting for is no concern of other VMs. */
	if (!computes)
		line = &queue->vm->line;
	if (has_turn || agx_g17_is_next(queue, line))
		err = agx_g17_lane_prepare_locked(lane, queue->vm, command);
	if (err) {
		agx_stock_put_locked(&lane->item);
		return agx_g17_wait_in(queue, line, err);
	}

	agx_g17_leave_line(queue);
	agx_g17_lane_install_locked(lane);
	agx_g17_publish_on(lane, queue, command);

	return 0;
}

/* Returns 0, -EBUSY if the command has to wait, or another error if it can never run. */
static int agx_g17_publish_behind_gate(struct agx_g17_queue *queue, struct agx_command *command,
				       bool has_turn)
{
	struct agx_g17 *g17 = queue->g17;
	bool renders = command->kind == AGX_RENDER;
	bool first_render = renders && !g17->lanes[AGX_RENDER].published;
	int err;

	if (agx_g17_is_dormant(&g17->opening)) {
		err = first_render ? agx_g17_publish_first_render(queue, command) : -EBUSY;
		if (!first_render || !err)
			agx_g17_opening_begin_locked(g17);
		return err;
	}

	if (!agx_g17_is_open(&g17->opening) ||
	    (renders && agx_g17_lane_is_busy(&g17->renders.opening_lane->lane)))
		return -EBUSY;

	return first_render ? agx_g17_publish_first_render(queue, command) :
			      agx_g17_publish_on_own_lane(queue, command, has_turn);
}

static int agx_g17_publish_command(struct agx_g17_queue *queue, struct agx_command *command,
				   bool has_turn)
{
	struct agx_gate *gate = &queue->vm->base.vm->gate;
	int err;

	if (!agx_g17_barriers_are_met(queue, command) || !agx_gate_enter(gate)) {
		agx_g17_leave_line(queue);
		return -EBUSY;
	}

	err = agx_g17_publish_behind_gate(queue, command, has_turn);
	if (err)
		agx_gate_leave(gate);

	return err;
}

int agx_g17_publish_locked(struct agx_fw_queue *base, struct agx_command *commands,
			   unsigned int count)
{
	struct agx_g17_queue *queue = to_agx_g17_queue(base);
	struct agx_g17 *g17 = queue->g17;
	unsigned long kinds = 0;
	unsigned int done;
	int err = 0;

	lockdep_assert_held(&g17->base.lock);

	for (done = 0; done < count && !agx_fw_failure(&g17->base); done++) {
		err = agx_g17_publish_command(queue, &commands[done],
					      test_bit(commands[done].kind, &kinds));
		if (err)
			break;
		__set_bit(commands[done].kind, &kinds);
	}

	if (test_bit(AGX_COMPUTE, &kinds))
		agx_g17_ring_doorbell(g17, AGX_G17_COMPUTE_DOORBELL);

	return err == -EBUSY || done ? (int)done : err;
}

/* The lane has done its own part. */
void agx_g17_queue_retire_locked(struct agx_g17_queue *queue, struct agx_g17_lane *lane,
				 struct agx_command *command)
{
	struct agx_g17 *g17 = queue->g17;
	struct agx_g17_vm *vm = queue->vm;

	lockdep_assert_held(&g17->base.lock);

	if (lane == &g17->renders.opening_lane->lane)
		agx_g17_lane_lend_locked(lane, NULL);
	else
		agx_stock_put_locked(&lane->item);

	agx_stock_unreserve_locked(&vm->loans[command->kind].borrower);
	agx_scratch_unreserve_locked(command->reservation);
	queue->in_flight[command->kind]--;
	agx_gate_leave(&vm->base.vm->gate);

	g17->base.events->retired(command);
}
