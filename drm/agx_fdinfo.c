// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: fdinfo
 *
 * The standard DRM usage keys, always on. Engine time is the firmware's own sum
 * for the client's queues, taken as their commands retire. Memory is the client's
 * objects and what the driver holds for it, which for a small client is most of
 * it. Reading touches no register, so there is no clock or power figure.
 */

#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_gem.h>
#include <drm/drm_print.h>

#include "drm/agx_device.h"
#include "sched/agx_usage.h"
#include "uapi/agx_client.h"

/* drm_show_memory_stats() has no way to add the driver's share. */
static void agx_add_objects(struct drm_memory_stats *stats, struct drm_file *file)
{
	struct drm_gem_object *obj;
	int id;

	guard(spinlock)(&file->table_lock);

	idr_for_each_entry(&file->object_idr, obj, id) {
		if (drm_gem_object_is_shared_for_memory_stats(obj))
			stats->shared += obj->size;
		else
			stats->private += obj->size;

		if (obj->funcs->status(obj) & DRM_GEM_OBJECT_RESIDENT)
			stats->resident += obj->size;
	}
}

void agx_show_fdinfo(struct drm_printer *printer, struct drm_file *file)
{
	struct agx_client *client = to_agx_client(file);
	u64 held = agx_client_driver_memory(client);
	struct drm_memory_stats stats = { .private = held, .resident = held };

	for (int engine = 0; engine < AGX_ENGINES; engine++)
		drm_printf(printer, "drm-engine-%s:\t%lld ns\n", agx_engine_name(engine),
			   atomic64_read(&client->usage->busy_ns[engine]));

	agx_add_objects(&stats, file);
	drm_print_memory_stats(printer, &stats, DRM_GEM_OBJECT_RESIDENT, "memory");
	drm_fdinfo_print_size(printer, file->minor->dev->driver->name, "driver", "memory", held);
}
