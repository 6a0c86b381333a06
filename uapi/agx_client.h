/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_CLIENT_H
#define AGX_CLIENT_H

#include <linux/xarray.h>

#include <drm/drm_file.h>
#include <drm/drm_print.h>

struct agx_queue;
struct agx_sched_vm;
struct agx_scheduler;
struct agx_timestamps;
struct agx_usage;
struct agx_validator;

/**
 * struct agx_client - one open file
 * @scheduler: the device's
 * @usage: its engine time
 * @validator: the device's
 * @vms: &struct agx_sched_vm by vm_id
 * @queues: &struct agx_queue by queue_id
 * @timestamps: &struct agx_timestamps by object_handle
 *
 * Each entry holds a reference.
 */
struct agx_client {
	struct agx_scheduler *scheduler;
	struct agx_usage *usage;
	struct agx_validator *validator;
	struct xarray vms;
	struct xarray queues;
	struct xarray timestamps;
};

static inline struct agx_client *to_agx_client(const struct drm_file *file)
{
	return file->driver_priv;
}

/* Evaluates to @err, after a debug message that must name the field at fault. */
#define agx_refuse(file, err, fmt, ...) ({						\
	drm_dbg_driver((file)->minor->dev, "refused: " fmt "\n", ##__VA_ARGS__);	\
	err;										\
})

int agx_client_init(struct agx_client *client, struct agx_scheduler *scheduler,
		    struct agx_validator *validator);
void agx_client_fini(struct agx_client *client);
u64 agx_client_driver_memory(struct agx_client *client);

int agx_client_add_handle(struct drm_file *file, struct xarray *handles, void *object, u32 *id);
struct agx_sched_vm *agx_client_get_vm(struct agx_client *client, u32 id);
struct agx_queue *agx_client_get_queue(struct agx_client *client, u32 id);
struct agx_timestamps *agx_client_get_timestamps(struct agx_client *client, u32 id);

#endif /* AGX_CLIENT_H */
