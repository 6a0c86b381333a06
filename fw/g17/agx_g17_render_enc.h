/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_RENDER_ENC_H
#define AGX_G17_RENDER_ENC_H

#include "fw/g17/abi/agx_g17_abi_render.h"
#include "fw/g17/agx_g17_queue_enc.h"

#define AGX_G17_RENDER_QUEUES	2

/**
 * struct agx_g17_render_args - What the kernel chooses for a render command
 * @jobs: indexed by %AGX_ENGINE_VERTEX and %AGX_ENGINE_FRAGMENT
 * @serial: the number of earlier renders, on all lanes
 * @pool: the lane's TVB
 * @tvb_manager: firmware address of its manager
 * @scene: firmware address of the render's scene
 * @empty: firmware address of the lane's zeroed object
 * @scene_word_gpu: client address of the scene's word
 * @scene_scratch_gpu: that of the scene's scratch
 * @tile_map_gpu: that of the render's tile map
 * @tail_pointers_gpu: that of the lane's tail pointers
 * @tiler_page_gpu: that of its &struct agx_abi_tiler_page
 * @aux_page_gpu: that of its &struct agx_g17_aux_page
 */
struct agx_g17_render_args {
	struct agx_g17_job_args jobs[AGX_G17_RENDER_QUEUES];
	u64 serial;
	u32 pool;
	u64 tvb_manager;
	u64 scene;
	u64 empty;
	u64 scene_word_gpu;
	u64 scene_scratch_gpu;
	u64 tile_map_gpu;
	u64 tail_pointers_gpu;
	u64 tiler_page_gpu;
	u64 aux_page_gpu;
};

/* How descriptors and scheduler records number the render that follows @serial others. */
static inline u32 agx_g17_render_node(u64 serial)
{
	return serial + serial / 2;
}

/* What lane 0 holds, unpublished, when the first job is not a render. */
extern const struct drm_asahi_cmd_render agx_g17_stand_in_render;

/* @cmd has passed agx_render_check(). Its helper programs and attachments go nowhere. */
void agx_g17_encode_render_descriptors(struct agx_g17_vertex_descriptor *vertex,
				       struct agx_g17_fragment_descriptor *fragment,
				       const struct drm_asahi_cmd_render *cmd,
				       const struct agx_g17_render_args *args);
void agx_g17_encode_render_bind(struct agx_g17_bind_item *item,
				const struct agx_g17_render_args *args, enum agx_engine engine);
void agx_g17_encode_aux_page(struct agx_g17_aux_page *page);

#endif
