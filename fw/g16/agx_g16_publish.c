// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Publishing and retiring on the M4
 *
 * Commands are *staged* one by one, which fills their slots and ring entries where
 * the firmware does not look yet, and are then announced together. Staging cannot
 * fail: it begins only when all that the command needs is at hand, because stamp
 * values must not be skipped. Retiring undoes it.
 */

#include <linux/moduleparam.h>
#include <linux/string.h>

#include "fw/agx_params.h"
#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_compute_enc.h"
#include "fw/g16/agx_g16_events.h"
#include "fw/g16/agx_g16_lanes.h"
#include "fw/g16/agx_g16_operands.h"
#include "fw/g16/agx_g16_publish.h"
#include "fw/g16/agx_g16_queue.h"
#include "fw/g16/agx_g16_render_enc.h"
#include "fw/g16/agx_g16_tiler.h"
#include "fw/g16/agx_g16_vm.h"
#include "fw/g16/agx_g16_work.h"

/* Client work at the two higher priorities has not been tried. */
#define AGX_G16_PRIORITY_MEDIUM	2
#define AGX_G16_PRIORITY_LOW	3

static const char * const agx_g16_sampler_layouts[] = {
	[AGX_G16_SAMPLERS_FAMILY] = "family",
	[AGX_G16_SAMPLERS_REFERENCE] = "reference",
};

static enum agx_g16_sampler_layout agx_g16_sampler_layout = AGX_G16_SAMPLERS_FAMILY;

static int agx_g16_sampler_layout_set(const char *value, const struct kernel_param *param)
{
	int layout = sysfs_match_string(agx_g16_sampler_layouts, value);

	if (layout < 0)
		return layout;

	agx_g16_sampler_layout = layout;
	return 0;
}

static int agx_g16_sampler_layout_get(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%s\n", agx_g16_sampler_layouts[agx_g16_sampler_layout]);
}

static const struct kernel_param_ops agx_g16_sampler_layout_ops = {
	.set = agx_g16_sampler_layout_set,
	.get = agx_g16_sampler_layout_get,
};

module_param_cb(compute_sampler_layout, &agx_g16_sampler_layout_ops, NULL, 0444);
MODULE_PARM_DESC(compute_sampler_layout,
		 "M4: where a compute descriptor has its sampler heap, family or reference (default: family; reference if conservative)");

static struct agx_g16_timestamp_args agx_g16_timestamps(const struct agx_command *command,
							enum agx_timestamp_point start)
{
	return (struct agx_g16_timestamp_args){
		.start = agx_timestamp_address(&command->timestamps[start]),
		.end = agx_timestamp_address(&command->timestamps[start + 1]),
	};
}

/* Does what is the same for both kinds, the barriers included. */
static void agx_g16_stage_common(struct agx_g16_work *work, struct agx_g16_command_args *args)
{
	struct agx_g16_dependency dependencies[AGX_COMMAND_KINDS];
	enum agx_command_kind kind = work->command->kind;
	struct agx_g16_lanes *lanes = work->lanes;
	struct agx_g16_vm *vm = work->queue->vm;

	work->ordinal = lanes->order.tracks[kind].published;
	args->slot_va = work->va;
	args->alias_gpu = work->alias;
	args->context_slot = work->context_slot;
	args->pool = agx_g16_operands_use_locked(vm, kind);
	args->ordinal = work->ordinal;
	args->wait_count = agx_g16_order_add(&lanes->order, work->command, dependencies);
	work->items = args->wait_count + 1;

	for (unsigned int i = 0; i < args->wait_count; i++) {
		enum agx_engine engine = agx_g16_last_engine(dependencies[i].kind);
		struct agx_g16_lane_args producer = agx_g16_lane_args(lanes, engine);

		args->waits[i] = (struct agx_g16_wait){
			.stamp = agx_g16_lane_stamp_va(producer.va),
			.value = agx_g16_stamp_value(engine, dependencies[i].number - 1),
			.event_slot = producer.event_slot,
			.kind = dependencies[i].timestamps ? AGX_G16_BARRIER_TIMESTAMPS :
							     AGX_G16_BARRIER_ENGINE,
		};
	}
}

static void agx_g16_stage_items(struct agx_g16_work *work, enum agx_engine engine,
				const struct agx_g16_items *items)
{
	struct agx_g16 *g16 = work->queue->g16;

	work->ring_end[engine] = agx_g16_lane_append(work->lanes, engine, items);
	work->tickets[engine] = agx_g16_lane_channel(g16, work->lanes, engine)->sent + 1;
}

static void agx_g16_stage_compute(struct agx_g16_work *work)
{
	struct agx_g16_compute_args args = {
		.lane = agx_g16_lane_args(work->lanes, AGX_ENGINE_COMPUTE),
		.sequence = work->sequence,
		.stats = AGX_G16_VA_COMPUTE_STATS,
		.scratch = agx_g16_compute_buffers_at(work->scratch->node.start),
		.timestamps = agx_g16_timestamps(work->command, AGX_TIMESTAMP_START),
		.sampler_layout = agx_conservative ? AGX_G16_SAMPLERS_REFERENCE :
						     agx_g16_sampler_layout,
	};
	struct agx_g16_items items;

	agx_g16_stage_common(work, &args.command);
	agx_g16_compute_scratch_reset(work->scratch->pages.cpu);
	agx_g16_compute_encode(work->pages.cpu, &work->command->compute, &args, &items);
	agx_g16_stage_items(work, AGX_ENGINE_COMPUTE, &items);
}

static void agx_g16_stage_render(struct agx_g16_work *work)
{
	struct agx_g16_tiler *tiler = agx_g16_vm_tiler(work->queue->vm);
	const struct agx_command *command = work->command;
	struct agx_g16_render_args args = {
		.vertex = {
			.lane = agx_g16_lane_args(work->lanes, AGX_ENGINE_VERTEX),
			.stats = AGX_G16_VA_TA_STATS,
			.timestamps = agx_g16_timestamps(command, AGX_TIMESTAMP_START),
		},
		.fragment = {
			.lane = agx_g16_lane_args(work->lanes, AGX_ENGINE_FRAGMENT),
			.stats = AGX_G16_VA_FRAG_STATS,
			.timestamps = agx_g16_timestamps(command, AGX_TIMESTAMP_FRAGMENT_START),
		},
		.tvb = tiler->args,
		.init_tvb = !tiler->renders,
		.sync_grow = true,
		.scratch_gpu = work->scratch->node.start,
		.usc_base = work->queue->base.format.shader_base,
		.empty_buffer = AGX_G16_VA_EMPTY_BUF,
	};
	struct agx_g16_items vertex, fragment;

	agx_g16_stage_common(work, &args.command);
	work->items += args.init_tvb;
	work->lanes->order.tracks[AGX_RENDER].items += args.init_tvb;
	work->scene = agx_g16_tiler_begin_locked(tiler, work);
	args.scene = work->scene;
	work->earlier_end_time = agx_g16_render_end_time(work);

	agx_g16_render_scratch_reset(work->scratch->pages.cpu, &command->render);
	agx_g16_render_encode(work->pages.cpu, &command->render, &args, &vertex, &fragment);
	agx_g16_stage_items(work, AGX_ENGINE_VERTEX, &vertex);
	agx_g16_stage_items(work, AGX_ENGINE_FRAGMENT, &fragment);
}

static void agx_g16_stage(struct agx_g16_queue *queue, struct agx_command *command)
{
	struct agx_stock_item *slot = agx_stock_take_locked(&queue->vm->works[command->kind]);
	struct agx_g16_work *work = to_agx_g16_work(slot);
	struct agx_g16 *g16 = queue->g16;

	memset_startat(work, 0, command);
	work->command = command;
	work->queue = queue;
	work->lanes = queue->lanes;
	work->scratch = agx_scratch_take_locked(command->reservation);
	work->sequence = ++g16->published[command->kind];
	work->context_slot = agx_context_slot(agx_g16_vm_context(queue->vm, command->kind));

	if (command->kind == AGX_RENDER)
		agx_g16_stage_render(work);
	else
		agx_g16_stage_compute(work);

	guard(spinlock_irq)(&g16->irq_lock);
	list_add_tail(&work->link, &work->lanes->running[command->kind]);
}

static int agx_g16_check_tiler(struct agx_g16_queue *queue)
{
	const struct agx_g16_tiler *tiler = agx_g16_vm_tiler(queue->vm);
	const struct agx_g16_work *first = tiler->first_render;

	/* The init item is ordered only against its own lane, which may be behind a barrier. */
	if (first && first->queue != queue &&
	    !agx_g16_work_left_engine(first, AGX_ENGINE_VERTEX))
		return -EBUSY;

	return agx_g16_tiler_check_scenes_locked(tiler);
}

/* Returns 0 if the command can be staged now, -EBUSY if later, and another error if never. */
static int agx_g16_check_room(struct agx_g16_queue *queue, const struct agx_command *command)
{
	struct agx_g16 *g16 = queue->g16;

	agx_g16_for_each_engine(engine, command->kind) {
		struct agx_channel *channel = agx_g16_lane_channel(g16, queue->lanes, engine);

		if (!agx_g16_channel_has_room_locked(g16, channel))
			return -EBUSY;
	}

	return agx_stock_check_locked(&queue->vm->works[command->kind]) ?:
	       agx_scratch_check_locked(command->reservation) ?:
	       (command->kind == AGX_RENDER ? agx_g16_check_tiler(queue) : 0);
}

int agx_g16_publish_locked(struct agx_fw_queue *base, struct agx_command *commands,
			   unsigned int count)
{
	struct agx_g16_queue *queue = to_agx_g16_queue(base);
	bool init_tvb = queue->vm->tiler.shared && !agx_g16_vm_tiler(queue->vm)->renders;
	u32 priority = base->priority == DRM_ASAHI_PRIORITY_LOW ? AGX_G16_PRIORITY_LOW :
								  AGX_G16_PRIORITY_MEDIUM;
	unsigned long kinds = 0;
	unsigned int staged;
	int err = 0;

	lockdep_assert_held(&queue->g16->base.lock);

	if (READ_ONCE(queue->g16->halt.pending) ||
	    !agx_g16_lanes_build_locked(queue->g16, queue->lanes, priority))
		return 0;

	count = agx_g16_order_batch(&queue->lanes->order, commands, count, init_tvb);
	for (staged = 0; staged < count; staged++) {
		err = agx_g16_check_room(queue, &commands[staged]);
		if (err)
			break;

		agx_g16_stage(queue, &commands[staged]);
		__set_bit(commands[staged].kind, &kinds);
	}

	if (!staged)
		return err == -EBUSY ? 0 : err;

	agx_g16_lanes_announce_locked(queue->g16, queue->lanes, kinds);
	return staged;
}

static bool agx_g16_can_retire(struct agx_g16 *g16, const struct agx_g16_work *work)
{
	if (agx_fw_failure(&g16->base))
		return false;
	if (work->aborted)
		return true;
	if (!agx_g16_work_is_released_locked(g16, work))
		return false;
	if (work->command->kind != AGX_RENDER)
		return true;

	/* A request, or its answer, can still refer to a render that has finished. */
	return !agx_g16_request_is_pending(g16) &&
	       agx_g16_control_passed_locked(g16, agx_g16_vm_tiler(work->queue->vm)->reply_ticket);
}

static void agx_g16_recycle(struct agx_g16_work *work)
{
	struct agx_command *command = work->command;

	if (command->kind == AGX_RENDER) {
		command->tvb = &work->queue->vm->tvb;
		command->partial_renders =
			agx_g16_tiler_end_locked(agx_g16_vm_tiler(work->queue->vm), work);
	}

	/* Only a render that ran to its end is known to leave a tile map that the next can use. */
	if (command->error)
		agx_pages_zero(work->queue->g16->base.mmu, &work->scratch->pages);

	agx_scratch_put_locked(command->reservation, work->scratch);
	agx_stock_put_locked(&work->item);
}

static void agx_g16_retire_work(struct agx_g16 *g16, struct agx_g16_work *work)
{
	struct agx_command *command = work->command;
	struct agx_g16_track *track = &work->lanes->order.tracks[command->kind];

	scoped_guard(spinlock_irq, &g16->irq_lock)
		list_del(&work->link);

	track->retired++;
	track->items -= work->items;
	agx_g16_for_each_engine(engine, command->kind) {
		u32 event_slot = agx_g16_lane_event_slot(work->lanes, engine);

		g16->halt.retired_stamps[event_slot] = agx_g16_stamp_value(engine, work->ordinal);
		command->busy_ns[engine] = agx_g16_lane_new_busy_ns(work->lanes, engine);
	}

	if (work->aborted)
		agx_g16_keep_aborted_locked(g16, work);
	else
		agx_g16_recycle(work);

	agx_g16_unreserve_locked(&work->queue->base, command);
	g16->base.events->retired(command);
}

static struct agx_g16_work *agx_g16_oldest_finished(struct agx_g16 *g16,
						    struct agx_g16_lanes *lanes,
						    enum agx_command_kind kind)
{
	guard(spinlock_irq)(&g16->irq_lock);

	return list_first_entry_or_null(&lanes->finished[kind], struct agx_g16_work, link);
}

/* Retires what it can of one firmware queue, and says what is left. */
enum agx_activity agx_g16_retire_locked(struct agx_g16 *g16, struct agx_g16_lanes *lanes)
{
	enum agx_activity activity = AGX_IDLE;
	struct agx_g16_work *work;

	lockdep_assert_held(&g16->base.lock);

	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
		const struct agx_g16_track *track = &lanes->order.tracks[kind];

		while ((work = agx_g16_oldest_finished(g16, lanes, kind)) &&
		       agx_g16_can_retire(g16, work))
			agx_g16_retire_work(g16, work);

		if (work)
			activity = AGX_SETTLING;
		else if (track->published != track->retired)
			activity = max(activity, AGX_RUNNING);
	}

	return activity;
}
