// SPDX-License-Identifier: GPL-2.0-only

/*
 * Stands in for another driver of the same GPU: it takes the node and does
 * nothing with it. The debug kernel has it built in, and there it stays out of the
 * way unless the command line says stand_in.enable=1.
 */

#include <linux/module.h>
#include <linux/of.h>
#include <linux/platform_device.h>

static bool enable = __is_defined(MODULE);
module_param(enable, bool, 0444);
MODULE_PARM_DESC(enable, "Take the GPU's node");

static int stand_in_probe(struct platform_device *pdev)
{
	dev_info(&pdev->dev, "taken by the stand-in driver\n");

	return 0;
}

static const struct of_device_id stand_in_of_match[] = {
	{ .compatible = "apple,agx-t8132" },
	{ .compatible = "apple,agx-t8140" },
	{ }
};
MODULE_DEVICE_TABLE(of, stand_in_of_match);

static struct platform_driver stand_in_driver = {
	.probe = stand_in_probe,
	.driver = {
		.name = "stand-in",
		.of_match_table = stand_in_of_match,
	},
};

static int __init stand_in_init(void)
{
	return enable ? platform_driver_register(&stand_in_driver) : 0;
}
module_init(stand_in_init);

static void __exit stand_in_exit(void)
{
	if (enable)
		platform_driver_unregister(&stand_in_driver);
}
module_exit(stand_in_exit);

MODULE_DESCRIPTION("A stand-in for another Apple GPU driver");
MODULE_LICENSE("GPL");
