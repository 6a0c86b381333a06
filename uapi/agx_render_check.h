/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_RENDER_CHECK_H
#define AGX_RENDER_CHECK_H

struct drm_asahi_cmd_compute;
struct drm_asahi_cmd_render;

/**
 * agx_render_check() - Check that a render command is well formed
 * @cmd: the kernel's copy of the command
 *
 * Covers the flags, frame, tile, samples, sampler count and stream alignment,
 * but not the timestamps.
 *
 * Return: %NULL, or a text that names the field; the ioctl then gives -EINVAL.
 */
const char *agx_render_check(const struct drm_asahi_cmd_render *cmd);

/**
 * agx_compute_check() - Check that a compute command is well formed
 * @cmd: the kernel's copy of the command
 *
 * Covers the flags, sampler count and stream alignment, but not the timestamps.
 *
 * Return: %NULL, or a text that names the field; the ioctl then gives -EINVAL.
 */
const char *agx_compute_check(const struct drm_asahi_cmd_compute *cmd);

#endif
