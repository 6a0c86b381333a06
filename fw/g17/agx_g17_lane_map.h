/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_LANE_MAP_H
#define AGX_G17_LANE_MAP_H

#include "fw/g17/agx_g17_compute_enc.h"
#include "fw/g17/agx_g17_geometry.h"
#include "fw/g17/agx_g17_map.h"
#include "fw/g17/agx_g17_render_enc.h"
#include "fw/g17/agx_g17_tvb_enc.h"

/**
 * struct agx_g17_render_map - Where a render lane has its objects
 * @queues: its vertex queue and its fragment queue
 * @tvb: its TVB
 * @status: firmware address of each queue's page of status records
 * @status_gpu: the same pages in the client
 * @banks: firmware address of each queue's two &struct agx_g17_ring_bank; 0 in lane 0
 * @tiler_page_gpu: client address of its &struct agx_abi_tiler_page
 * @aux_page_gpu: that of its &struct agx_g17_aux_page
 */
struct agx_g17_render_map {
	struct agx_g17_queue_args queues[AGX_G17_RENDER_QUEUES];
	struct agx_g17_tvb_args tvb;
	u64 status[AGX_G17_RENDER_QUEUES];
	u64 status_gpu[AGX_G17_RENDER_QUEUES];
	u64 banks[AGX_G17_RENDER_QUEUES];
	u64 tiler_page_gpu;
	u64 aux_page_gpu;
};

/**
 * struct agx_g17_render_place - What a render holds while it is unfinished
 * @index: the number of earlier jobs on each of its queues
 * @serial: the number of earlier renders, on all lanes
 * @slot: its index into the shared arrays, below %AGX_G17_RENDER_SLOTS; 0 for the first render
 * @scratch_gpu: client address of the lane's tile maps and tail pointers
 * @geometry: how those are divided
 */
struct agx_g17_render_place {
	u32 index;
	u64 serial;
	u32 slot;
	u64 scratch_gpu;
	const struct agx_g17_geometry *geometry;
};

/* For %AGX_G17_OPENING_LANE, or %AGX_G17_FIRST_RENDER_LANE and above. */
void agx_g17_place_render_lane(struct agx_g17_render_map *lane, u32 pool);

/* Fills in all but the user timestamps and the waits, which are left empty. */
void agx_g17_place_render(struct agx_g17_render_args *args, const struct agx_g17_render_map *lane,
			  const struct agx_g17_render_place *place);

/* Fills in all but the client addresses of the save area and the status record. */
void agx_g17_place_primer(struct agx_g17_compute_args *args);

extern const struct drm_asahi_cmd_compute agx_g17_primer_command;

/* Firmware memory beyond &agx_g17_chip.memory: the primer's, and that of all later renders. */
extern const struct agx_g17_runs agx_g17_primer_memory;
extern const struct agx_g17_runs agx_g17_render_memory;

/* And that of a lane other than 0: fills in run @index, or returns false after the last. */
bool agx_g17_render_lane_run(struct agx_g17_run *run, u32 pool, unsigned int index);

#endif
