/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_RULES_H
#define AGX_G16_RULES_H

#include <linux/types.h>

struct drm_asahi_cmd_compute;
struct drm_asahi_cmd_render;

/**
 * agx_g16_render_refusal() - Why a well-formed render must not reach the firmware
 * @cmd: a command that has passed agx_render_check()
 * @any_stream_address: accept a control stream anywhere above the start of the
 *                      render window, where real hardware could not read it
 *
 * Return: %NULL, or a text that names the field; the job then fails through its fences.
 */
const char *agx_g16_render_refusal(const struct drm_asahi_cmd_render *cmd, bool any_stream_address);

/**
 * agx_g16_compute_refusal() - Why a well-formed compute command must not reach the firmware
 * @cmd: a command that has passed agx_compute_check()
 *
 * Return: %NULL, or a text that names the field; the job then fails through its fences.
 */
const char *agx_g16_compute_refusal(const struct drm_asahi_cmd_compute *cmd);

#endif
