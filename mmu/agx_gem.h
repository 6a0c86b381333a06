/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_GEM_H
#define AGX_GEM_H

#include <drm/drm_gem_shmem_helper.h>

struct agx_vm;

DEFINE_FREE(agx_gem_put, struct drm_gem_object *, drm_gem_object_put(_T))

/**
 * struct agx_bo - a buffer object
 * @base: the shmem helper's object
 * @resv_owner: for a private object, a reference to the object whose reservation it shares
 *	with its VM; otherwise NULL
 * @frames: the device's page number for each page; set once, atomically, by agx_bo_pin()
 */
struct agx_bo {
	struct drm_gem_shmem_object base;
	struct drm_gem_object *resv_owner;
	u32 *frames;
};

static inline struct agx_bo *to_agx_bo(struct drm_gem_object *obj)
{
	return container_of(obj, struct agx_bo, base.base);
}

static inline bool agx_bo_is_private(const struct agx_bo *bo)
{
	return bo->resv_owner;
}

/* Rounds @size, which is not 0, up to whole pages. Gives -ENOMEM if that exceeds all RAM. */
struct agx_bo *agx_bo_create(struct drm_device *drm, u64 size, bool write_back,
			     struct agx_vm *private_to);

/* Gives the object its pages and its mmap offset, for life. Takes its reservation; may reclaim. */
struct sg_table *agx_bo_pin(struct agx_bo *bo);

/* Keeps one page of a pinned object until a reboot. Any context. */
void agx_bo_keep_page(struct agx_bo *bo, u64 offset);

/* For &struct drm_driver. */
struct drm_gem_object *agx_gem_create_object(struct drm_device *drm, size_t size);
int agx_gem_prime_handle_to_fd(struct drm_device *drm, struct drm_file *file, u32 handle,
			       u32 flags, int *fd);
struct drm_gem_object *agx_gem_prime_import_sg_table(struct drm_device *drm,
						     struct dma_buf_attachment *attach,
						     struct sg_table *sgt);

#endif /* AGX_GEM_H */
