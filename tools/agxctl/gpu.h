/* SPDX-License-Identifier: GPL-2.0-only */
/* The render node that agx provides. Other drivers of Apple GPUs have the same DRM name. */
#ifndef AGXCTL_GPU_H
#define AGXCTL_GPU_H

#include <xf86drm.h>
#include <drm/asahi_drm.h>

#include "agxctl.h"

#define REBOOT_ADVICE	"run 'agxctl report' and keep the archive, then reboot"

struct gpu {
	const char *path;
	int fd;
	struct drm_asahi_params_global params;
	/* NULL while the GPU works. Otherwise it says why not, and @params is zero. */
	const char *failure;
};

/* The path of the render node, or NULL. */
const char *gpu_render_node(void);

/* The driver's folder in debugfs, which only root can read, or NULL. */
const char *gpu_debugfs(void);

/* Returns NULL, or why the node cannot be opened. */
const char *gpu_open(struct gpu *gpu);

#endif /* AGXCTL_GPU_H */
