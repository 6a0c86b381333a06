// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Sync objects
 *
 * A submit's array has its inputs and then its outputs. An input must have its
 * fence already: Vulkan holds a wait-before-submit back in a thread of its own.
 * Outputs are looked up, and their timeline nodes allocated, before the job is
 * pushed, so that installing its fence cannot fail. Each new point of a timeline
 * walks all unsignalled ones, so only a submit's highest is added. That stands
 * for the lower ones too.
 */

#include <linux/dma-fence-chain.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/uaccess.h>

#include <drm/drm_syncobj.h>

#include "sched/agx_job.h"
#include "uapi/agx_client.h"
#include "uapi/agx_syncs.h"

static int agx_read_sync(struct drm_file *file, const struct drm_asahi_submit *args, u32 index,
			 struct drm_asahi_sync *sync)
{
	struct drm_asahi_sync __user *syncs = u64_to_user_ptr(args->syncs);

	if (fatal_signal_pending(current))
		return -EINTR;
	cond_resched();

	if (copy_from_user(sync, &syncs[index], sizeof(*sync)))
		return agx_refuse(file, -EFAULT, "syncs[%u] cannot be read", index);
	if (sync->sync_type > DRM_ASAHI_SYNC_TIMELINE_SYNCOBJ)
		return agx_refuse(file, -EINVAL, "syncs[%u]: sync_type %u is unknown", index,
				  sync->sync_type);
	if (sync->sync_type == DRM_ASAHI_SYNC_SYNCOBJ && sync->timeline_value)
		return agx_refuse(file, -EINVAL,
				  "syncs[%u]: timeline_value is set on a binary object", index);

	return 0;
}

int agx_in_syncs_add(struct drm_file *file, const struct drm_asahi_submit *args,
		     struct agx_job *job)
{
	struct drm_asahi_sync sync;
	struct dma_fence *fence;
	int err;

	for (u32 index = 0; index < args->in_sync_count; index++) {
		err = agx_read_sync(file, args, index, &sync);
		if (err)
			return err;

		err = drm_syncobj_find_fence(file, sync.handle, sync.timeline_value, 0, &fence);
		if (err == -ENOENT)
			return agx_refuse(file, err, "syncs[%u]: handle %u is unknown", index,
					  sync.handle);
		if (err)
			return agx_refuse(file, err,
					  "syncs[%u]: handle %u has no fence (timeline_value %llu)",
					  index, sync.handle, sync.timeline_value);

		err = agx_job_add_dependency(job, fence);
		dma_fence_put(fence);
		if (err == -E2BIG)
			return agx_refuse(file, -EINVAL,
					  "syncs[%u]: the inputs have fences of over %d timelines",
					  index, AGX_MAX_DEPENDENCIES);
		if (err)
			return err;
	}

	return 0;
}

static int agx_out_sync_init(struct drm_file *file, const struct drm_asahi_submit *args, u32 index,
			     struct agx_out_sync *output)
{
	struct drm_asahi_sync sync;
	int err;

	err = agx_read_sync(file, args, index, &sync);
	if (err)
		return err;

	output->syncobj = drm_syncobj_find(file, sync.handle);
	if (!output->syncobj)
		return agx_refuse(file, -ENOENT, "syncs[%u]: handle %u is unknown", index,
				  sync.handle);

	/* As everywhere in DRM, point 0 treats the object as a binary one. */
	output->point = sync.timeline_value;
	output->index = index;
	if (!output->point)
		return 0;

	/* dma_fence_chain_alloc() would not charge the client. */
	output->node = kmalloc_obj(*output->node, GFP_KERNEL_ACCOUNT);
	return output->node ? 0 : -ENOMEM;
}

static int agx_out_sync_compare(const void *left, const void *right)
{
	const struct agx_out_sync *a = left, *b = right;

	return cmp_int(a->syncobj, b->syncobj) ?: cmp_int(a->index, b->index);
}

int agx_out_syncs_read(struct drm_file *file, const struct drm_asahi_submit *args,
		       struct agx_out_syncs *outputs)
{
	int err = 0;

	if (args->out_sync_count <= ARRAY_SIZE(outputs->few))
		outputs->syncs = outputs->few;
	else
		outputs->syncs = kvzalloc_objs(*outputs->syncs, args->out_sync_count,
					       GFP_KERNEL_ACCOUNT);
	if (!outputs->syncs)
		return -ENOMEM;

	for (; !err && outputs->count < args->out_sync_count; outputs->count++)
		err = agx_out_sync_init(file, args, args->in_sync_count + outputs->count,
					&outputs->syncs[outputs->count]);

	if (!err && outputs->count > 1)
		sort_nonatomic(outputs->syncs, outputs->count, sizeof(*outputs->syncs),
			       agx_out_sync_compare, NULL);

	return err;
}

/* A killed task stops early: it might as well have died before the submit. */
void agx_out_syncs_install(struct agx_out_syncs *outputs, struct dma_fence *fence)
{
	for (u32 i = 0; i < outputs->count; i++) {
		struct agx_out_sync *output = &outputs->syncs[i], *next = output + 1;

		if (i + 1 < outputs->count) {
			if (fatal_signal_pending(current))
				return;
			cond_resched();
			if (next->syncobj == output->syncobj && next->node && output->node) {
				next->point = max(next->point, output->point);
				continue;
			}
		}

		if (output->node)
			drm_syncobj_add_point(output->syncobj, no_free_ptr(output->node), fence,
					      output->point);
		else
			drm_syncobj_replace_fence(output->syncobj, fence);
	}
}

void agx_out_syncs_release(struct agx_out_syncs *outputs)
{
	for (u32 i = 0; i < outputs->count && outputs->syncs[i].syncobj; i++) {
		dma_fence_chain_free(outputs->syncs[i].node);
		drm_syncobj_put(outputs->syncs[i].syncobj);
	}

	if (outputs->syncs != outputs->few)
		kvfree(outputs->syncs);
}
