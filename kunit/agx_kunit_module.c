// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The test module
 *
 * agx_kunit.ko loads on any kernel with KUnit, without agx.ko or a GPU. For
 * that, each suite includes the source files that it tests. Only one suite may
 * include a given file; the others link to its functions.
 */

#include <linux/module.h>

MODULE_DESCRIPTION("KUnit tests for the agx GPU driver");
MODULE_LICENSE("GPL");
