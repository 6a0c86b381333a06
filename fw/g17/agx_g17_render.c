// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro renders
 *
 * A render is first *staged*, which writes its descriptors and job records, and then
 * *announced*. The two are apart only for the first render, which is staged before the
 * firmware gets its init data.
 *
 * The renders on a lane share eight tile maps and the tail pointers, so they must have
 * one geometry, and another has to wait until the lane is idle. Each render needs its tile
 * map zeroed, and a new geometry all of it, which can be 512 MiB. The ioctl cannot do that,
 * since earlier renders may yet use the memory. So whatever exceeds one slice is spread
 * over timer ticks, one slice a tick for the whole device. Only such renders wait for it.
 *
 * Several steps here have no known purpose, and are kept as they are proven on hardware.
 */

#include <linux/jiffies.h>

#include "fw/agx_scratch.h"
#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_channel.h"
#include "fw/g17/agx_g17_vm.h"
#include "fw/g17/agx_g17_work.h"

/* How many renders come before the first that gets a tick, and the first that gets cursors. */
#define AGX_G17_FIRST_TICK	2
#define AGX_G17_FIRST_CURSORS	3

/* All the scratch memory of an 8K frame fits in one. */
#define AGX_G17_ZEROING_SLICE	SZ_8M

static void *agx_g17_array_at(const struct agx_g17_array *array, u64 va)
{
	return array->cpu + (va - array->va);
}

/* Returns 0 once all of it is zero, or -EBUSY. */
static int agx_g17_render_zero(struct agx_g17 *g17, struct agx_g17_zeroed *zeroed, void *start,
			       u64 size)
{
	u64 done = zeroed->start == start ? min(zeroed->size, size) : 0;

	if (size - done <= AGX_G17_ZEROING_SLICE) {
		agx_g17_zero(start + done, size - done);
		*zeroed = (struct agx_g17_zeroed){};
		return 0;
	}

	if (time_is_before_jiffies(g17->renders.sliced_at)) {
		agx_g17_zero(start + done, AGX_G17_ZEROING_SLICE);
		*zeroed = (struct agx_g17_zeroed){ start, done + AGX_G17_ZEROING_SLICE };
		g17->renders.sliced_at = jiffies;
		g17->renders.sliced = true;
	}

	return agx_g17_retry_soon_locked(g17);
}

static int agx_g17_render_zero_next_map(struct agx_g17_render_lane *render, struct agx_g17_vm *vm)
{
	u64 stride = render->geometry.tile_map_stride;
	u64 offset = render->lane.jobs % AGX_G17_TILE_MAPS * stride;

	return agx_g17_render_zero(render->lane.g17, &vm->zeroed,
				   render->scratch->pages.cpu + offset, stride);
}

static int agx_g17_render_change_geometry(struct agx_g17_render_lane *render, struct agx_g17_vm *vm,
					  const struct agx_g17_geometry *geometry)
{
	int err = agx_g17_render_zero(render->lane.g17, &vm->zeroed, render->scratch->pages.cpu,
				      geometry->size);

	/* Tail pointers that are half zeroed serve neither geometry. */
	render->geometry = err ? (struct agx_g17_geometry){} : *geometry;

	return err;
}

int agx_g17_render_prepare(struct agx_g17_lane *lane, struct agx_g17_vm *vm,
			   const struct agx_command *command)
{
	struct agx_g17_geometry geometry = agx_g17_geometry_of(&command->render);
	struct agx_g17_render_lane *render = to_agx_g17_render_lane(lane);
	bool same = agx_g17_same_geometry(&geometry, &render->geometry);
	int err;

	if (!agx_g17_channel_has_room_locked(lane->g17, AGX_G17_CONTROL))
		return agx_g17_retry_soon_locked(lane->g17);
	if (agx_g17_lane_is_busy(lane))
		return same ? agx_g17_render_zero_next_map(render, vm) : -EBUSY;

	err = agx_scratch_check_locked(command->reservation);
	if (err)
		return err;

	render->scratch = agx_scratch_take_locked(command->reservation);
	err = same ? agx_g17_render_zero_next_map(render, vm) :
		     agx_g17_render_change_geometry(render, vm, &geometry);
	if (err)
		agx_scratch_put_locked(command->reservation, render->scratch);

	return err;
}

/* There are more slots than the lanes can have renders. */
static unsigned int agx_g17_render_take_slot(struct agx_g17_renders *renders)
{
	unsigned int slot = find_next_zero_bit(renders->slots, AGX_G17_RENDER_SLOTS,
					       renders->next_slot);

	if (slot == AGX_G17_RENDER_SLOTS)
		slot = find_first_zero_bit(renders->slots, AGX_G17_RENDER_SLOTS);
	__set_bit(slot, renders->slots);
	renders->next_slot = slot + 1;

	return slot;
}

static_assert(AGX_G17_RENDER_LANES * AGX_G17_RENDERS_IN_FLIGHT < AGX_G17_RENDER_SLOTS);

static void agx_g17_render_place(struct agx_g17_render_args *args,
				 const struct agx_g17_render_lane *render,
				 const struct agx_g17_work *work, u64 serial)
{
	const struct agx_timestamp *timestamps = work->command->timestamps;

	agx_g17_place_render(args, &render->map, &(struct agx_g17_render_place){
		.index = work->index,
		.serial = serial,
		.slot = work->slot,
		.scratch_gpu = render->scratch->node.start,
		.geometry = &render->geometry,
	});

	args->jobs[AGX_ENGINE_VERTEX].user_start =
		agx_timestamp_address(&timestamps[AGX_TIMESTAMP_START]);
	args->jobs[AGX_ENGINE_VERTEX].user_end =
		agx_timestamp_address(&timestamps[AGX_TIMESTAMP_END]);
	args->jobs[AGX_ENGINE_FRAGMENT].user_start =
		agx_timestamp_address(&timestamps[AGX_TIMESTAMP_FRAGMENT_START]);
	args->jobs[AGX_ENGINE_FRAGMENT].user_end =
		agx_timestamp_address(&timestamps[AGX_TIMESTAMP_FRAGMENT_END]);
}

/* Fills in where @work has its descriptors, status records and times. */
static void agx_g17_render_stage(struct agx_g17_render_lane *render, struct agx_g17_work *work,
				 const struct drm_asahi_cmd_render *cmd,
				 const struct agx_g17_render_args *args)
{
	static const struct agx_g17_firmware_times no_times;
	const struct agx_g17_job_args *jobs = args->jobs;
	struct agx_g17 *g17 = render->lane.g17;

	agx_g17_tiler_stage(&render->tiler, work->index, args->serial);

	for (int engine = 0; engine < AGX_G17_RENDER_QUEUES; engine++) {
		work->descriptors[engine] = agx_g17_array_at(&g17->renders.descriptors[engine],
							     jobs[engine].descriptor);
		work->statuses[engine] =
			&render->statuses[engine][work->index % AGX_G17_STATUS_RECORDS];
		agx_g17_zero(work->statuses[engine], sizeof(*work->statuses[engine]));
		agx_g17_feed_write_record(&render->lane.feeds[engine], &jobs[engine]);
	}

	agx_g17_encode_render_descriptors(work->descriptors[AGX_ENGINE_VERTEX],
					  work->descriptors[AGX_ENGINE_FRAGMENT], cmd, args);
	agx_cache_clean(work->descriptors[AGX_ENGINE_VERTEX],
			sizeof(struct agx_g17_vertex_descriptor));
	agx_cache_clean(work->descriptors[AGX_ENGINE_FRAGMENT],
			sizeof(struct agx_g17_fragment_descriptor));

	work->times = args->serial ? agx_g17_array_at(&g17->renders.times, jobs->times) :
				     agx_g17_cpu(g17, jobs->times);
	agx_cache_write(work->times, &no_times, sizeof(no_times));
}

static void agx_g17_render_send_tick(struct agx_g17 *g17, u64 serial, bool gpu_is_idle)
{
	struct agx_g17_operand_cursors cursors;
	union agx_abi_control_record tick;

	if (serial >= AGX_G17_FIRST_CURSORS && gpu_is_idle) {
		agx_g17_encode_idle_cursors(&cursors);
		agx_cache_write(&g17->renders.operands->cursors, &cursors, sizeof(cursors));
	}

	if (serial >= AGX_G17_FIRST_TICK) {
		agx_g17_encode_render_tick(&tick, serial);
		agx_g17_control_write_locked(g17, &tick);
		agx_g17_control_send_locked(g17);
	}
}

static void agx_g17_render_announce(struct agx_g17_render_lane *render, struct agx_g17_work *work,
				    const struct agx_g17_render_args *args)
{
	struct agx_g17_entry entries[AGX_G17_RENDER_QUEUES];
	struct agx_g17_lane *lane = &render->lane;
	struct agx_g17 *g17 = lane->g17;
	struct agx_g17_renders *renders = &g17->renders;
	bool gpu_is_idle = list_empty(&g17->busy);

	agx_g17_tiler_count(&render->tiler, work->index, args->serial ? lane->published + 1 : 1,
			    !args->serial || !agx_g17_lane_is_busy(lane));
	agx_cache_write_word(renders->operand_count, AGX_G17_RENDER_QUEUES * (args->serial + 1));

	for (int i = 0; i < AGX_G17_RENDER_QUEUES; i++) {
		/* As in the reference, only the first render appends its fragment job first. */
		enum agx_engine engine = args->serial ? i : AGX_ENGINE_FRAGMENT - i;
		const struct agx_g17_job_args *job = &args->jobs[engine];
		struct agx_g17_bind_item *bind = agx_g17_array_at(&renders->bind_items,
								  job->bind_item);
		void *event = agx_g17_array_at(&renders->event_items, job->event_item);

		agx_g17_encode_render_bind(bind, args, engine);
		agx_g17_clean(bind);
		entries[engine] = agx_g17_feed_append_locked(g17, &lane->feeds[engine], job, event);
	}
	agx_g17_work_enter_locked(lane, work, entries);

	agx_g17_render_send_tick(g17, args->serial, gpu_is_idle);
	/* The reference's order: the vertex job never comes before its fragment job. */
	agx_g17_channel_commit_locked(g17, AGX_ENGINE_FRAGMENT);
	agx_g17_channel_commit_locked(g17, AGX_ENGINE_VERTEX);
	agx_g17_ring_doorbell(g17, AGX_G17_RENDER_DOORBELL);
}

void agx_g17_render_publish(struct agx_g17_lane *lane, struct agx_g17_work *work)
{
	struct agx_g17_render_lane *render = to_agx_g17_render_lane(lane);
	struct agx_g17 *g17 = lane->g17;
	struct agx_g17_render_args args;

	work->slot = agx_g17_render_take_slot(&g17->renders);
	agx_g17_render_place(&args, render, work, g17->lanes[AGX_RENDER].published);
	agx_g17_render_stage(render, work, &work->command->render, &args);

	if (agx_g17_is_open(&g17->opening))
		agx_g17_render_announce(render, work, &args);
	else
		agx_g17_work_enter_locked(lane, work, NULL);
}

/* The firmware's start-up is over. Announces the render that began it, if one did. */
void agx_g17_render_announce_first_locked(struct agx_g17 *g17)
{
	struct agx_g17_render_lane *render = g17->renders.opening_lane;
	struct agx_g17_render_args args;

	lockdep_assert_held(&g17->base.lock);

	if (!agx_g17_lane_is_busy(&render->lane))
		return;

	agx_g17_render_place(&args, render, render->works, 0);
	agx_g17_render_announce(render, render->works, &args);
}

/* The init data points at the first render, so a start-up with none needs something there. */
void agx_g17_render_stage_stand_in_locked(struct agx_g17 *g17)
{
	struct agx_g17_geometry geometry = agx_g17_geometry_of(&agx_g17_stand_in_render);
	struct agx_g17_render_lane *render = g17->renders.opening_lane;
	struct agx_g17_render_args args;
	struct agx_g17_work work = {};

	lockdep_assert_held(&g17->base.lock);

	agx_g17_place_render(&args, &render->map, &(struct agx_g17_render_place){
		.scratch_gpu = AGX_G17_GPU_STAND_IN_SCRATCH,
		.geometry = &geometry,
	});
	agx_g17_render_stage(render, &work, &agx_g17_stand_in_render, &args);
}

static bool agx_g17_job_list_is_empty(const struct agx_g17_feed *feed)
{
	agx_cache_refetch(feed->job_list, sizeof(*feed->job_list));

	return le64_to_cpu(feed->job_list->last_link) == feed->args.job_list;
}

void agx_g17_render_retire(struct agx_g17_lane *lane, struct agx_g17_work *work)
{
	struct agx_g17_render_lane *render = to_agx_g17_render_lane(lane);
	struct agx_g17 *g17 = lane->g17;

	work->command->tvb = &render->tiler.tvb;
	__clear_bit(work->slot, g17->renders.slots);

	agx_g17_ring_doorbell(g17, AGX_CONTROL_DOORBELL);
	if (render == g17->renders.opening_lane)
		agx_g17_ring_doorbell(g17, AGX_CONTROL_DOORBELL);
	else if (lane->retired == 1)
		agx_cache_write_word(&render->tiler.counts->stats.peak_pages, AGX_G17_TVB_UNK_40);

	/* What a render leaves in the tail pointers when it fails is unknown. */
	render->spoilt |= !!work->command->error;
	if (agx_g17_lane_is_busy(lane))
		return;

	if (render->spoilt)
		render->geometry = (struct agx_g17_geometry){};
	render->spoilt = false;

	agx_scratch_put_locked(work->command->reservation, render->scratch);
	if (!agx_g17_job_list_is_empty(lane->feeds))
		agx_g17_feed_reset_job_list(lane->feeds);
}
