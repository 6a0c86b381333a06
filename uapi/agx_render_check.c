// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Malformed commands
 *
 * These rules hold on every chip and whatever the VM contains, so breaking one
 * fails the ioctl. A command that is well formed but cannot run is accepted, and
 * fails through its fences.
 */

#include <linux/align.h>
#include <linux/minmax.h>

#include <uapi/drm/asahi_drm.h>

#include "uapi/agx_render_check.h"

#define MAX_FRAME_PIXELS	16384
#define MAX_LAYERS		2048
#define MAX_SAMPLERS		1024
#define STREAM_ALIGN		4

#define RENDER_FLAGS	(DRM_ASAHI_RENDER_VERTEX_SCRATCH | DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES | \
			 DRM_ASAHI_RENDER_NO_VERTEX_CLUSTERING | DRM_ASAHI_RENDER_DBIAS_IS_INT)

static bool is_utile_shape(u8 width, u8 height)
{
	return (width == 32 && height == 32) || (width == 32 && height == 16) ||
	       (width == 16 && height == 16);
}

static const char *sampler_count_check(u32 count)
{
	return count > MAX_SAMPLERS ? "sampler_count is above 1024" : NULL;
}

const char *agx_render_check(const struct drm_asahi_cmd_render *cmd)
{
	if (cmd->flags & ~RENDER_FLAGS)
		return "flags has an unknown bit";
	if (!in_range(cmd->width_px, 1, MAX_FRAME_PIXELS))
		return "width_px is outside 1 to 16384";
	if (!in_range(cmd->height_px, 1, MAX_FRAME_PIXELS))
		return "height_px is outside 1 to 16384";
	if (!in_range(cmd->layers, 1, MAX_LAYERS))
		return "layers is outside 1 to 2048";
	if (!is_utile_shape(cmd->utile_width_px, cmd->utile_height_px))
		return "utile_width_px by utile_height_px is not 32x32, 32x16 or 16x16";
	if (cmd->samples != 1 && cmd->samples != 2 && cmd->samples != 4)
		return "samples is not 1, 2 or 4";
	if (!IS_ALIGNED(cmd->vdm_ctrl_stream_base, STREAM_ALIGN))
		return "vdm_ctrl_stream_base is not a multiple of 4";

	return sampler_count_check(cmd->sampler_count);
}

const char *agx_compute_check(const struct drm_asahi_cmd_compute *cmd)
{
	if (cmd->flags)
		return "flags is not 0";
	if (!IS_ALIGNED(cmd->cdm_ctrl_stream_base, STREAM_ALIGN))
		return "cdm_ctrl_stream_base is not a multiple of 4";

	return sampler_count_check(cmd->sampler_count);
}
