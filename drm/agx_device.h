/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_DEVICE_H
#define AGX_DEVICE_H

#include <drm/drm_device.h>

#include "drm/agx_coredump.h"
#include "mmu/agx_mmu.h"
#include "sched/agx_scheduler.h"
#include "uapi/agx_validator.h"

struct drm_file;
struct drm_printer;

/**
 * struct agx_device - one GPU
 * @drm: the DRM device
 * @mmu: address translation
 * @fw: the firmware, inside its back end's state
 * @scheduler: jobs and TVBs
 * @coredump: of its first incident
 * @validator: what it has found in submits
 */
struct agx_device {
	struct drm_device drm;
	struct agx_mmu mmu;
	struct agx_fw *fw;
	struct agx_scheduler scheduler;
	struct agx_coredump coredump;
	struct agx_validator validator;
};

static inline struct agx_device *to_agx_device(struct drm_device *drm)
{
	return container_of(drm, struct agx_device, drm);
}

extern const struct drm_driver agx_drm_driver;

void agx_debugfs_init(struct agx_device *agx);
void agx_show_fdinfo(struct drm_printer *printer, struct drm_file *file);
int agx_sleep_init(struct agx_device *agx);

#endif /* AGX_DEVICE_H */
