// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>

#include "gpu.h"
#include "machine.h"
#include "system.h"

const char *gpu_render_node(void)
{
	const char *node = list_first(find_paths("/sys/bus/platform/drivers/agx/*/drm/renderD*"));

	return node ? path_in(DRM_DIR_NAME, basename(node)) : NULL;
}

const char *gpu_debugfs(void)
{
	const char *device = node_device(gpu_node());

	return device ? resolve(path_in("/sys/kernel/debug/dri", basename(device))) : NULL;
}

static const char *failure_reason(void)
{
	const char *folder = gpu_debugfs();
	const char *stats = folder ? read_whole(path_in(folder, "stats"), NULL) : NULL;

	return line_after(stats, "state: ") ?: "the kernel's log has the reason";
}

const char *gpu_open(struct gpu *gpu)
{
	struct drm_asahi_get_params request = {
		.pointer = (uintptr_t)&gpu->params,
		.size = sizeof(gpu->params),
	};

	*gpu = (struct gpu){ .path = gpu_render_node() };
	if (!gpu->path)
		return "agx is not driving a GPU; 'agxctl doctor' says why";

	gpu->fd = open(gpu->path, O_RDWR | O_CLOEXEC);
	if (gpu->fd < 0)
		return text_of("cannot open %s: %m", gpu->path);

	if (drmIoctl(gpu->fd, DRM_IOCTL_ASAHI_GET_PARAMS, &request))
		gpu->failure = errno == ENODEV ? failure_reason() : strerror(errno);

	return NULL;
}
