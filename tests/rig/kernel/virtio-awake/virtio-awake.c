// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps the guest's virtio transports out of system sleep. Resuming resets a device, and 9p,
 * which carries the guest's files, cannot come back from that.
 */

#include <linux/module.h>
#include <linux/of.h>
#include <linux/of_platform.h>
#include <linux/platform_device.h>

static int __init virtio_awake_init(void)
{
	struct device_node *node;

	for_each_compatible_node(node, NULL, "virtio,mmio") {
		struct platform_device *pdev = of_find_device_by_node(node);

		if (pdev)
			dev_pm_syscore_device(&pdev->dev, true);
		platform_device_put(pdev);
	}

	return 0;
}
module_init(virtio_awake_init);

MODULE_DESCRIPTION("Keep virtio devices out of system sleep");
MODULE_LICENSE("GPL");
