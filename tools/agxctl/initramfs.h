/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGXCTL_INITRAMFS_H
#define AGXCTL_INITRAMFS_H

#include "text.h"

/*
 * An initramfs has its own copy of modprobe's configuration. Returns the step that renews it, if
 * it may load one of @modules, or NULL. agxctl never takes that step itself, since a rebuild that
 * goes wrong leaves a machine that does not boot.
 */
const char *initramfs_step(struct list modules);

#endif /* AGXCTL_INITRAMFS_H */
