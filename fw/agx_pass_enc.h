/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_PASS_ENC_H
#define AGX_PASS_ENC_H

#include <linux/bits.h>

#include <uapi/drm/asahi_drm.h>

#include "fw/abi/agx_abi_tvb.h"
#include "fw/agx_geometry.h"
#include "fw/agx_work_enc.h"

/* Bits and values of unknown meaning */
#define AGX_BACKGROUND_RESOURCES_UNK	GENMASK_ULL(63, 47)
#define AGX_CLEAR_VALUES_UNK		0x300
#define AGX_REG_15349			0x04040404

/**
 * struct agx_program - A background or end-of-tile program, as the registers take it
 * @resources: what it binds
 * @address: its client address, with the tag that the client put in the low bits
 */
struct agx_program {
	u64 resources;
	u64 address;
};

/**
 * struct agx_pass - What a render's registers are made from; all addresses are the client's
 * @cmd: the client's command
 * @geometry: of its frame
 * @tile_map: the tile map
 * @tail_pointers: the tail-pointer cache
 * @layer_metadata: metadata of the layers
 * @heap_metadata: metadata of the TVB
 * @tiler_page: a &struct agx_abi_tiler_page
 * @aux_framebuffer: a page of unknown use
 * @scene_word: the word of the render's scene
 * @scene_data: the scratch of that scene
 * @tvb_slot: the TVB's index in the device-wide table
 * @tile_buffer_config: how the on-chip tile buffer is divided
 * @repeats_layers: the chip takes the number of layers in a second register too
 * @bg: loads or clears a tile
 * @eot: stores it
 * @partial_bg: reloads it after a partial render
 * @partial_eot: stores it for one
 */
struct agx_pass {
	const struct drm_asahi_cmd_render *cmd;
	struct agx_geometry geometry;
	u64 tile_map;
	u64 tail_pointers;
	u64 layer_metadata;
	u64 heap_metadata;
	u64 tiler_page;
	u64 aux_framebuffer;
	u64 scene_word;
	u64 scene_data;
	u32 tvb_slot;
	u32 tile_buffer_config;
	bool repeats_layers;
	struct agx_program bg;
	struct agx_program eot;
	struct agx_program partial_bg;
	struct agx_program partial_eot;
};

/**
 * struct agx_stage - The register values that belong to one of a render's two works
 * @unknown: for register 0x0a5a1 or 0x0a5a9
 * @id: names the work in traces
 * @tag: tells it from other works that are running
 * @pool: the slot of its private-memory pool
 * @status: client address of its status record
 */
struct agx_stage {
	u64 unknown;
	u64 id;
	u32 tag;
	u32 pool;
	u64 status;
};

/* The offset in the render window of a member of the pass's tiler page. */
#define AGX_TILER_AREA(pass, member) \
	agx_window_offset((pass)->tiler_page + offsetof(struct agx_abi_tiler_page, member))

static inline bool agx_is_layered(const struct drm_asahi_cmd_render *cmd)
{
	return cmd->layers > 1;
}

static inline bool agx_processes_empty_tiles(const struct drm_asahi_cmd_render *cmd)
{
	return cmd->flags & DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES;
}

static inline u32 agx_clear_values(const struct drm_asahi_cmd_render *cmd)
{
	return cmd->isp_bgobjvals | AGX_CLEAR_VALUES_UNK;
}

u32 agx_pass_tile_config(const struct agx_pass *pass);

/* An engine's set-up, and then its launch. Each returns the place after its entries. */
struct agx_abi_register *agx_vertex_registers(struct agx_abi_register *next,
					      const struct agx_pass *pass,
					      const struct agx_stage *stage);
struct agx_abi_register *agx_vertex_launch_registers(struct agx_abi_register *next,
						     const struct agx_stage *stage);
struct agx_abi_register *agx_fragment_registers(struct agx_abi_register *next,
						const struct agx_pass *pass,
						const struct agx_stage *stage);
struct agx_abi_register *agx_fragment_launch_registers(struct agx_abi_register *next,
						       const struct agx_stage *stage);

/* Both take zeroed memory. The caller adds the resources of the end-of-tile programs. */
void agx_frame_encode(struct agx_abi_frame *frame, const struct agx_pass *pass);
void agx_partial_state_encode(struct agx_abi_partial_state *state, const struct agx_pass *pass);

#endif
