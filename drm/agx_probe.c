// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Probe
 *
 * The firmware starts once per boot of the machine, so probe has two halves.
 * All that can fail comes first, touches no register until the very end, and is
 * undone by devm. Then the firmware is started, and from there on nothing is ever
 * undone: the module is pinned, and probe succeeds even if the GPU is unusable,
 * because a failed probe would cut the running firmware's power and free its
 * memory. For the same reason the driver offers no unbinding. Nothing can stop
 * root from unbinding the mailbox, which takes this driver along unsafely.
 */

#include <linux/module.h>
#include <linux/of.h>
#include <linux/platform_device.h>

#include <drm/drm_drv.h>
#include <drm/drm_print.h>

#include "drm/agx_device.h"
#include "fw/agx_backend.h"

static bool agx_force_probe;
module_param_named(force_probe, agx_force_probe, bool, 0444);
MODULE_PARM_DESC(force_probe,
		 "Drive a GPU on which this driver has not been verified (default: 0)");

static bool agx_probe_only;
module_param_named(probe_only, agx_probe_only, bool, 0444);
MODULE_PARM_DESC(probe_only,
		 "Check the device tree and build the init data, but touch no register (default: 0)");

/* Each step logs its own failure, unless that is a lack of memory. */
static struct agx_device *agx_prepare(struct platform_device *pdev,
				      const struct agx_backend *backend)
{
	struct agx_device *agx;
	int err;

	agx = devm_drm_dev_alloc(&pdev->dev, &agx_drm_driver, struct agx_device, drm);
	if (IS_ERR(agx))
		return agx;

	err = agx_mmu_init(&agx->mmu, &pdev->dev, backend->mmu_traits);
	if (err)
		return ERR_PTR(err);

	agx->fw = backend->create(pdev, &agx->mmu);
	if (IS_ERR(agx->fw))
		return ERR_CAST(agx->fw);

	agx_validator_init(&agx->validator, &agx->drm);

	err = agx_reclaim_start(&agx->fw->reclaim, &pdev->dev) ?:
	      agx_scheduler_init(&agx->scheduler, &agx->drm, agx->fw) ?:
	      agx_sleep_init(agx);

	return err ? ERR_PTR(err) : agx;
}

static void agx_start(struct agx_device *agx)
{
	struct agx_fw *fw = agx->fw;
	int err;

	__module_get(THIS_MODULE);
	/* Or system sleep would switch the power domain off, which feeds the firmware too. */
	dev_pm_syscore_device(fw->dev, true);

	/* The back end has said what went wrong. */
	if (fw->backend->start(fw)) {
		agx_fw_fail(fw, AGX_FAILURE_START);
		return;
	}

	agx_coredump_init(agx);
	agx_debugfs_init(agx);

	err = drm_dev_register(&agx->drm, 0);
	if (err)
		drm_err(&agx->drm, "cannot register the device (%pe); reboot to try again\n",
			ERR_PTR(err));
}

static int agx_probe(struct platform_device *pdev)
{
	const struct agx_backend *backend = of_device_get_match_data(&pdev->dev);
	struct agx_device *agx;
	int err;

	/* Without a node of its own, as with driver_override. */
	if (!backend)
		return -ENODEV;

	if (!backend->create) {
		dev_notice(&pdev->dev,
			   "the %s is not supported; this driver is for the base M4 and the A18 Pro\n",
			   backend->name);
		return -ENODEV;
	}

	if (!backend->verified && !agx_force_probe && !agx_probe_only) {
		dev_notice(&pdev->dev,
			   "this driver has never run on a real %s; load it with force_probe=1 to try\n",
			   backend->name);
		return -ENODEV;
	}

	agx = agx_prepare(pdev, backend);
	if (agx == ERR_PTR(-ENOMEM))
		dev_err(&pdev->dev,
			"out of memory; the firmware was not started, so the module can be loaded again\n");
	if (IS_ERR(agx))
		return PTR_ERR(agx);

	if (agx_probe_only) {
		dev_info(&pdev->dev,
			 "probe_only: the %s's device tree is supported and the init data was built; no register was touched\n",
			 backend->name);
		return -ENODEV;
	}

	err = backend->power_up(agx->fw);
	if (err)
		return err;

	platform_set_drvdata(pdev, agx);
	agx_start(agx);

	return 0;
}

/* So that the firmware does not write into the memory of a kernel started with kexec. */
static void agx_shutdown(struct platform_device *pdev)
{
	struct agx_device *agx = platform_get_drvdata(pdev);

	agx_scheduler_shut_down(&agx->scheduler);
	agx->fw->backend->stop(agx->fw);
}

/* Such a chip's back end has nothing but a name. */
#define AGX_UNSUPPORTED_CHIP(chip, id) \
	{ .compatible = "apple,agx-" id, .data = &(const struct agx_backend) { .name = chip } }

static const struct of_device_id agx_of_match[] = {
	{ .compatible = "apple,agx-t8132", .data = &agx_g16_backend },
	{ .compatible = "apple,agx-t8140", .data = &agx_g17_backend },
#include "fw/agx_unsupported_chips.h"
	{ }
};
MODULE_DEVICE_TABLE(of, agx_of_match);

static struct platform_driver agx_platform_driver = {
	.probe = agx_probe,
	.shutdown = agx_shutdown,
	.driver = {
		.name = "agx",
		.of_match_table = agx_of_match,
		.suppress_bind_attrs = true,
	},
};
module_platform_driver(agx_platform_driver);

MODULE_DESCRIPTION("Apple M4 and A18 Pro GPU driver for the Asahi UAPI");
MODULE_VERSION(AGX_VERSION);
MODULE_LICENSE("GPL");
