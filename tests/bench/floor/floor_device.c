// SPDX-License-Identifier: GPL-2.0-only
/*
 * The floor: a DRM driver that does only what any must, as the baseline of the benchmark.
 *
 * It takes three of the Asahi ioctls, so that one program drives both drivers with the same
 * calls. It reads no command, writes no page table and checks only what keeps the kernel safe.
 * It is for the rig's guest alone, and cannot be unloaded.
 */

#include <linux/dma-mapping.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#include <drm/drm_drv.h>
#include <drm/drm_gem.h>

#include "floor.h"

static const struct drm_ioctl_desc floor_ioctls[] = {
	DRM_IOCTL_DEF_DRV(ASAHI_VM_BIND, floor_vm_bind, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(ASAHI_GEM_CREATE, floor_gem_create, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(ASAHI_SUBMIT, floor_submit, DRM_RENDER_ALLOW),
};

DEFINE_DRM_GEM_FOPS(floor_fops);

static const struct drm_driver floor_driver = {
	.driver_features = DRIVER_GEM | DRIVER_RENDER | DRIVER_SYNCOBJ,
	.open = floor_open,
	.postclose = floor_postclose,
	.ioctls = floor_ioctls,
	.num_ioctls = ARRAY_SIZE(floor_ioctls),
	.fops = &floor_fops,
	.name = "floor",
	.desc = "Benchmark baseline",
};

static int __init floor_init(void)
{
	/* Like the GPU, it reaches all of RAM and is not coherent. */
	const struct platform_device_info info = { .name = "floor", .dma_mask = DMA_BIT_MASK(42) };
	struct platform_device *pdev = platform_device_register_full(&info);
	struct drm_device *drm;
	int err;

	if (IS_ERR(pdev))
		return PTR_ERR(pdev);
	dma_set_max_seg_size(&pdev->dev, UINT_MAX);

	drm = drm_dev_alloc(&floor_driver, &pdev->dev);
	err = PTR_ERR_OR_ZERO(drm) ?: floor_jobs_init(&pdev->dev) ?: drm_dev_register(drm, 0);

	/* Nothing is undone, so the module has to stay. The benchmark finds no render node. */
	if (err)
		dev_err(&pdev->dev, "cannot start: %pe\n", ERR_PTR(err));

	return 0;
}
module_init(floor_init);

MODULE_DESCRIPTION("The least that a DRM driver must do, as a baseline for benchmarks");
MODULE_LICENSE("GPL");
