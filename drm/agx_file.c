// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The DRM device
 *
 * A render node with the Asahi UAPI. It calls itself "asahi", because that is the
 * name by which Mesa picks its driver.
 */

#include <linux/slab.h>

#include <drm/drm_drv.h>
#include <drm/drm_file.h>

#include "drm/agx_device.h"
#include "mmu/agx_gem.h"
#include "uapi/agx_client.h"
#include "uapi/agx_ioctl.h"

static int agx_open(struct drm_device *drm, struct drm_file *file)
{
	struct agx_client *client __free(kfree) = kzalloc_obj(*client, GFP_KERNEL_ACCOUNT);
	struct agx_device *agx = to_agx_device(drm);
	int err;

	if (!client)
		return -ENOMEM;

	err = agx_client_init(client, &agx->scheduler, &agx->validator);
	if (err)
		return err;

	file->driver_priv = no_free_ptr(client);
	return 0;
}

static void agx_postclose(struct drm_device *drm, struct drm_file *file)
{
	agx_client_fini(to_agx_client(file));
	kfree(to_agx_client(file));
}

/* Apple's CPUs run no 32-bit code, so there is no compat_ioctl. */
static const struct file_operations agx_fops = {
	.owner = THIS_MODULE,
	.open = drm_open,
	.release = drm_release,
	.unlocked_ioctl = agx_ioctl,
	.poll = drm_poll,
	.read = drm_read,
	.llseek = noop_llseek,
	.mmap = drm_gem_mmap,
	.get_unmapped_area = drm_gem_get_unmapped_area,
	.show_fdinfo = drm_show_fdinfo,
	.fop_flags = FOP_UNSIGNED_OFFSET,
};

const struct drm_driver agx_drm_driver = {
	.driver_features = DRIVER_GEM | DRIVER_RENDER | DRIVER_SYNCOBJ | DRIVER_SYNCOBJ_TIMELINE,
	.open = agx_open,
	.postclose = agx_postclose,
	.show_fdinfo = agx_show_fdinfo,
	.ioctls = agx_ioctls,
	.num_ioctls = ARRAY_SIZE(agx_ioctls),
	.fops = &agx_fops,
	.gem_create_object = agx_gem_create_object,
	.prime_handle_to_fd = agx_gem_prime_handle_to_fd,
	.prime_fd_to_handle = agx_ioctl_gem_import,
	.gem_prime_import_sg_table = agx_gem_prime_import_sg_table,
	.name = "asahi",
	.desc = "Apple AGX GPU",
	.major = 1,
	.minor = 0,
};
