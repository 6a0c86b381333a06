/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_RENDER_ENC_H
#define AGX_G16_RENDER_ENC_H

#include <linux/align.h>

#include "fw/agx_geometry.h"
#include "fw/g16/abi/agx_g16_abi_render.h"
#include "fw/g16/agx_g16_tvb_enc.h"
#include "fw/g16/agx_g16_work_args.h"

struct drm_asahi_cmd_render;

/**
 * struct agx_g16_stage_args - What the kernel chooses for one of a render's two works
 * @lane: its lane
 * @stats: firmware address of its engine's statistics: 4 bytes into the vertex
 *         block of the init data, or 8 bytes into the fragment block
 * @timestamps: the resolved user timestamps
 */
struct agx_g16_stage_args {
	struct agx_g16_lane_args lane;
	u64 stats;
	struct agx_g16_timestamp_args timestamps;
};

/**
 * struct agx_g16_render_args - What the kernel chooses for a render command
 * @command: the part that compute commands have too; the barriers go on the vertex lane
 * @vertex: the vertex work
 * @fragment: the fragment work
 * @tvb: the VM's TVB
 * @scene: the scene of that TVB that the render holds
 * @init_tvb: this is the TVB's first render
 * @sync_grow: the firmware may ask for TVB blocks
 * @scratch_gpu: client address of agx_g16_render_scratch_size() bytes in the render window
 * @usc_base: the queue's shader base
 * @empty_buffer: firmware address of the zeroed buffer that all renders share
 */
struct agx_g16_render_args {
	struct agx_g16_command_args command;
	struct agx_g16_stage_args vertex;
	struct agx_g16_stage_args fragment;
	struct agx_g16_tvb_args tvb;
	u32 scene;
	bool init_tvb;
	bool sync_grow;
	u64 scratch_gpu;
	u64 usc_base;
	u64 empty_buffer;
};

/* A scratch area is the tile map, the tail pointers and the fixed pages, each in whole pages. */
static inline u64 agx_g16_tail_pointers_offset(const struct agx_geometry *geometry)
{
	return ALIGN(geometry->tile_map_size, AGX_G16_PAGE_SIZE);
}

/**
 * agx_g16_render_scratch_size() - The size of a render's scratch area
 * @cmd: a command that has passed agx_render_check()
 *
 * Return: a multiple of the page size, of up to 26 GiB.
 */
u64 agx_g16_render_scratch_size(const struct drm_asahi_cmd_render *cmd);

/**
 * agx_g16_render_scratch_reset() - Prepare a scratch area for a render
 * @area: the start of the area, which is zeroed or has served the same VM
 * @cmd: the command
 *
 * Only the &struct agx_g16_render_scratch that ends at agx_g16_render_scratch_size()
 * is written. What comes before it may hold anything that earlier renders left.
 */
void agx_g16_render_scratch_reset(void *area, const struct drm_asahi_cmd_render *cmd);

/**
 * agx_g16_render_encode() - Fill a render slot
 * @slot: zeroed, or as its last use left it
 * @cmd: a command that has passed agx_render_check() and agx_g16_render_refusal()
 * @args: the kernel's choices
 * @vertex_items: receives what to append to the vertex lane
 * @fragment_items: receives what to append to the fragment lane
 *
 * The caller also adds 2 to the pool's use count and 1 to the TVB's counter.
 */
void agx_g16_render_encode(struct agx_g16_render_slot *slot, const struct drm_asahi_cmd_render *cmd,
			   const struct agx_g16_render_args *args,
			   struct agx_g16_items *vertex_items,
			   struct agx_g16_items *fragment_items);

#endif
