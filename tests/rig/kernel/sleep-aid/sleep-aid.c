// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lets the guest come back from suspend to idle: a timer wakes it, and its virtio transports stay
 * up. Resuming would reset them, and 9p, which carries the guest's files, cannot survive that.
 */

#include <linux/module.h>
#include <linux/of.h>
#include <linux/of_platform.h>
#include <linux/platform_device.h>
#include <linux/pm_domain.h>
#include <linux/suspend.h>
#include <linux/timer.h>

#define SLEEP_MS	1500

static void alarm_ring(struct timer_list *timer)
{
	pm_system_wakeup();
}

/* This machine has no idle states, so its timers go on while it sleeps. */
static DEFINE_TIMER(alarm, alarm_ring);

static int alarm_set(struct device *dev)
{
	mod_timer(&alarm, jiffies + msecs_to_jiffies(SLEEP_MS));
	return 0;
}

static struct dev_pm_domain alarm_domain = { .ops.suspend_noirq = alarm_set };

static void keep_virtio_awake(void)
{
	struct device_node *node;

	for_each_compatible_node(node, NULL, "virtio,mmio") {
		struct platform_device *pdev = of_find_device_by_node(node);

		if (pdev)
			dev_pm_syscore_device(&pdev->dev, true);
		platform_device_put(pdev);
	}
}

static int __init sleep_aid_init(void)
{
	struct device *dev = root_device_register("sleep-aid");

	if (IS_ERR(dev))
		return PTR_ERR(dev);

	dev_pm_domain_set(dev, &alarm_domain);
	keep_virtio_awake();
	return 0;
}
module_init(sleep_aid_init);

MODULE_DESCRIPTION("Wake the test guest from sleep, with its files intact");
MODULE_LICENSE("GPL");
