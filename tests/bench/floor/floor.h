/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef FLOOR_H
#define FLOOR_H

#include <drm/drm_file.h>
#include <drm/drm_ioctl.h>

#include <uapi/drm/asahi_drm.h>

int floor_jobs_init(struct device *dev);
drm_ioctl_t floor_submit;

int floor_open(struct drm_device *drm, struct drm_file *file);
void floor_postclose(struct drm_device *drm, struct drm_file *file);
drm_ioctl_t floor_gem_create;
drm_ioctl_t floor_vm_bind;

#endif /* FLOOR_H */
