// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: System sleep
 *
 * The firmware cannot be restarted, and its power domain feeds it as well as the
 * GPU. So the only sleep that it survives is suspend to idle with the domain left
 * on; it needs no message, and powers the idle GPU down by itself.
 *
 * The GPU device is marked as a syscore device to keep the domain on, and so gets
 * no PM callbacks. A PM notifier would stop the jobs too early: before user space
 * is frozen, and while a display driver may still wait for their fences. A child
 * device, which is in no domain, has the callbacks instead.
 */

#include <linux/device.h>
#include <linux/slab.h>
#include <linux/suspend.h>

#include "drm/agx_device.h"

struct agx_sleep {
	struct device dev;
	struct agx_device *agx;
	struct notifier_block notifier;
};

static struct agx_sleep *to_agx_sleep(struct device *dev)
{
	return container_of(dev, struct agx_sleep, dev);
}

static int agx_sleep_suspend(struct device *dev)
{
	if (pm_suspend_target_state != PM_SUSPEND_TO_IDLE) {
		dev_err(dev->parent,
			"refusing to sleep: the GPU firmware survives only suspend to idle (s2idle)\n");
		return -EOPNOTSUPP;
	}

	agx_scheduler_suspend(&to_agx_sleep(dev)->agx->scheduler);
	return 0;
}

static int agx_sleep_resume(struct device *dev)
{
	agx_scheduler_resume(&to_agx_sleep(dev)->agx->scheduler);
	return 0;
}

static int agx_sleep_notify(struct notifier_block *notifier, unsigned long event, void *unused)
{
	struct agx_sleep *sleep = container_of(notifier, typeof(*sleep), notifier);

	if (event != PM_HIBERNATION_PREPARE && event != PM_RESTORE_PREPARE)
		return NOTIFY_DONE;

	dev_err(sleep->dev.parent,
		"refusing to hibernate or to resume an image: the GPU firmware's state cannot be saved\n");
	return notifier_from_errno(-EOPNOTSUPP);
}

static void agx_sleep_release(struct device *dev)
{
	kfree(to_agx_sleep(dev));
}

static const struct dev_pm_ops agx_sleep_pm_ops = {
	.suspend_late = agx_sleep_suspend,
	.resume_early = agx_sleep_resume,
};

static const struct device_type agx_sleep_type = {
	.release = agx_sleep_release,
	.pm = pm_sleep_ptr(&agx_sleep_pm_ops),
};

static void agx_sleep_fini(void *data)
{
	struct agx_sleep *sleep = data;

	unregister_pm_notifier(&sleep->notifier);
	device_unregister(&sleep->dev);
}

int agx_sleep_init(struct agx_device *agx)
{
	struct agx_sleep *sleep = kzalloc_obj(*sleep, GFP_KERNEL);
	int err;

	if (!sleep)
		return -ENOMEM;

	sleep->agx = agx;
	sleep->notifier.notifier_call = agx_sleep_notify;
	device_initialize(&sleep->dev);
	sleep->dev.parent = agx->drm.dev;
	sleep->dev.type = &agx_sleep_type;

	err = dev_set_name(&sleep->dev, "agx-sleep") ?: device_add(&sleep->dev);
	if (err) {
		put_device(&sleep->dev);
		return err;
	}

	/* This fails only for a block that is registered already. */
	register_pm_notifier(&sleep->notifier);

	return devm_add_action_or_reset(agx->drm.dev, agx_sleep_fini, sleep);
}
