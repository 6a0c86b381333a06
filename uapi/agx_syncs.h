/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_SYNCS_H
#define AGX_SYNCS_H

#include <linux/cleanup.h>
#include <linux/err.h>

/* In each direction. OpenGL sends one for each shared buffer that a batch uses. */
#define AGX_MAX_SYNCS	65536

struct agx_job;
struct agx_out_syncs;
struct dma_fence;
struct drm_asahi_submit;
struct drm_file;

int agx_in_syncs_add(struct drm_file *file, const struct drm_asahi_submit *args,
		     struct agx_job *job);

struct agx_out_syncs *agx_out_syncs_create(struct drm_file *file,
					   const struct drm_asahi_submit *args);
void agx_out_syncs_install(struct agx_out_syncs *outputs, struct dma_fence *fence);
void agx_out_syncs_free(struct agx_out_syncs *outputs);

DEFINE_FREE(agx_out_syncs_free, struct agx_out_syncs *,
	    if (!IS_ERR_OR_NULL(_T)) agx_out_syncs_free(_T))

#endif /* AGX_SYNCS_H */
