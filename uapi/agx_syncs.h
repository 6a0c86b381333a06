/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_SYNCS_H
#define AGX_SYNCS_H

#include <linux/types.h>

/* In each direction. OpenGL sends one for each shared buffer that a batch uses. */
#define AGX_MAX_SYNCS	65536

struct agx_job;
struct dma_fence;
struct dma_fence_chain;
struct drm_asahi_submit;
struct drm_file;
struct drm_syncobj;

/**
 * struct agx_out_sync - a place for a job's fence
 * @syncobj: a counted reference
 * @node: for a point of a timeline, or NULL
 * @point: which one
 * @index: its place in the submit
 */
struct agx_out_sync {
	struct drm_syncobj *syncobj;
	struct dma_fence_chain *node;
	u64 point;
	u32 index;
};

/**
 * struct agx_out_syncs - those of one submit; starts zeroed
 * @count: how many of @syncs have been read, the last perhaps in vain
 * @syncs: @few, or an allocation; once all are read, sorted by sync object
 * @few: enough for most submits
 */
struct agx_out_syncs {
	u32 count;
	struct agx_out_sync *syncs;
	struct agx_out_sync few[4];
};

int agx_in_syncs_add(struct drm_file *file, const struct drm_asahi_submit *args,
		     struct agx_job *job);

/* Whatever the result, @outputs needs agx_out_syncs_release(). */
int agx_out_syncs_read(struct drm_file *file, const struct drm_asahi_submit *args,
		       struct agx_out_syncs *outputs);
void agx_out_syncs_install(struct agx_out_syncs *outputs, struct dma_fence *fence);
void agx_out_syncs_release(struct agx_out_syncs *outputs);

#endif /* AGX_SYNCS_H */
