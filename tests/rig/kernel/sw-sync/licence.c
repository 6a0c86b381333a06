// SPDX-License-Identifier: GPL-2.0-only
/* What sw_sync, which is only ever built in, lacks as a module. */

#include <linux/module.h>

MODULE_DESCRIPTION("Fences that user space signals");
MODULE_LICENSE("GPL");
