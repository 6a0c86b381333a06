/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_IOCTL_H
#define AGX_IOCTL_H

#include <drm/drm_ioctl.h>

#include <uapi/drm/asahi_drm.h>

#define AGX_IOCTL_COUNT	(DRM_ASAHI_SUBMIT + 1)

extern const struct drm_ioctl_desc agx_ioctls[AGX_IOCTL_COUNT];

long agx_ioctl(struct file *filp, unsigned int cmd, unsigned long arg);
int agx_ioctl_gem_import(struct drm_device *drm, struct drm_file *file, int fd, u32 *result);

/* For the table only. */
drm_ioctl_t agx_ioctl_vm_create;
drm_ioctl_t agx_ioctl_vm_destroy;
drm_ioctl_t agx_ioctl_vm_bind;
drm_ioctl_t agx_ioctl_gem_create;
drm_ioctl_t agx_ioctl_gem_mmap_offset;
drm_ioctl_t agx_ioctl_gem_bind_object;
drm_ioctl_t agx_ioctl_queue_create;
drm_ioctl_t agx_ioctl_queue_destroy;
drm_ioctl_t agx_ioctl_submit;

#endif /* AGX_IOCTL_H */
