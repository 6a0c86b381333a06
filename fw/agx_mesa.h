/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_MESA_H
#define AGX_MESA_H

/**
 * DOC: Which Mesa
 *
 * On these GPUs the tiler takes addresses as 32-bit offsets into a render window,
 * and shaders lie in the 4 GiB above 2^40. Neither base can be moved, and the UAPI
 * cannot say so: the Mesa for these chips keeps to both by convention.
 *
 * Upstream Mesa does not, and emits code for the M2. Each back end knows it by the
 * addresses that it asks for, and turns it away while it opens the device, so that
 * a desktop falls back to software rendering.
 */

#include <uapi/drm/asahi_drm.h>

#include "fw/abi/agx_abi_tvb.h"

struct agx_fw;
struct agx_fw_queue;
struct agx_fw_vm;

/* The end suits both Mesas: above the shader window, and low enough for upstream's heap. */
#define AGX_VM_START	0x4000
#define AGX_VM_END	0x11000000000ULL

void agx_refuse_upstream_mesa(struct agx_fw *fw);
const char *agx_check_shader_base(const struct agx_fw_vm *vm, u64 shader_base);
void agx_fw_queue_init(struct agx_fw_queue *queue, struct agx_fw_vm *vm, u32 priority,
		       u64 shader_base);

/* With @upstream the stream may be above the window, where real hardware could not read it. */
static inline const char *agx_render_stream_refusal(const struct drm_asahi_cmd_render *cmd,
						    bool upstream)
{
	u64 stream = cmd->vdm_ctrl_stream_base;

	if (upstream ? stream >= AGX_RENDER_WINDOW : agx_in_render_window(stream, sizeof(u32)))
		return NULL;

	return "vdm_ctrl_stream_base is outside the render window";
}

static inline const char *agx_sampler_refusal(u64 heap, u32 count)
{
	if (heap % sizeof(u64))
		return "sampler_heap is not a multiple of 8";
	if (!heap != !count)
		return "sampler_heap and sampler_count must both be 0, or neither";

	return NULL;
}

#endif /* AGX_MESA_H */
