// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Commands that the M4 must not be given
 *
 * The size of the tile buffer and the place of the control stream are limits of
 * the encodings. The other rules are those under which the reference driver has
 * run on hardware.
 */

#include <linux/align.h>

#include <uapi/drm/asahi_drm.h>

#include "fw/agx_geometry.h"
#include "fw/agx_mesa.h"
#include "fw/g16/agx_g16_rules.h"

#define ARRAY_ALIGN		8

/* The strides are register values: a count less 1 above these bits, and a flag in them. */
#define ZLS_STRIDE_FLAGS	GENMASK(13, 0)
#define ZLS_STRIDE_ENABLE	BIT(0)

struct zls_refusals {
	const char *no_base;
	const char *no_comp_base;
	const char *no_stride;
	const char *stride;
	const char *comp_stride;
};

#define ZLS_REFUSALS(name) {								\
	.no_base = #name ".base is 0, but another of its fields is not",		\
	.no_comp_base = #name ".comp_stride is set without a comp_base",		\
	.no_stride = #name ".stride is 0 with several layers",				\
	.stride = #name ".stride is not of the form (pages - 1) << 14 | 1",		\
	.comp_stride = #name ".comp_stride is not of the form (lines - 1) << 14",	\
}

static const struct zls_refusals depth_refusals = ZLS_REFUSALS(depth);
static const struct zls_refusals stencil_refusals = ZLS_REFUSALS(stencil);

static const char *zls_refusal(const struct drm_asahi_zls_buffer *zls, u32 layers,
			       const struct zls_refusals *refusals)
{
	if (!zls->base)
		return zls->comp_base || zls->stride || zls->comp_stride ? refusals->no_base : NULL;
	if (!zls->comp_base && zls->comp_stride)
		return refusals->no_comp_base;
	if (!zls->stride && layers > 1)
		return refusals->no_stride;
	if (zls->stride && (zls->stride & ZLS_STRIDE_FLAGS) != ZLS_STRIDE_ENABLE)
		return refusals->stride;
	if (zls->comp_stride & ZLS_STRIDE_FLAGS)
		return refusals->comp_stride;

	return NULL;
}

static const char *array_refusal(const struct drm_asahi_cmd_render *cmd)
{
	if (!cmd->isp_scissor_base)
		return "isp_scissor_base is 0";
	if (!IS_ALIGNED(cmd->isp_scissor_base, ARRAY_ALIGN))
		return "isp_scissor_base is not a multiple of 8";
	if (!IS_ALIGNED(cmd->isp_dbias_base, ARRAY_ALIGN))
		return "isp_dbias_base is not a multiple of 8";
	if (!IS_ALIGNED(cmd->isp_oclqry_base, ARRAY_ALIGN))
		return "isp_oclqry_base is not a multiple of 8";

	return agx_sampler_refusal(cmd->sampler_heap, cmd->sampler_count);
}

/* Any pass can become a partial render, so the partial programs are not optional. */
static const char *program_refusal(const struct drm_asahi_cmd_render *cmd)
{
	if (!cmd->eot.usc)
		return "eot.usc is 0";
	if (!cmd->partial_eot.usc)
		return "partial_eot.usc is 0";
	if (!cmd->partial_bg.usc && cmd->bg.usc)
		return "partial_bg.usc is 0, but there is a background program";
	if (!cmd->bg.usc && cmd->bg.rsrc_spec)
		return "bg.rsrc_spec is set without a program";
	if (!cmd->partial_bg.usc && cmd->partial_bg.rsrc_spec)
		return "partial_bg.rsrc_spec is set without a program";

	return NULL;
}

const char *agx_g16_render_refusal(const struct drm_asahi_cmd_render *cmd, bool any_stream_address)
{
	return agx_tile_buffer_refusal(cmd) ?: agx_render_stream_refusal(cmd, any_stream_address) ?:
	       array_refusal(cmd) ?: program_refusal(cmd) ?:
	       zls_refusal(&cmd->depth, cmd->layers, &depth_refusals) ?:
	       zls_refusal(&cmd->stencil, cmd->layers, &stencil_refusals);
}

const char *agx_g16_compute_refusal(const struct drm_asahi_cmd_compute *cmd)
{
	if (!cmd->cdm_ctrl_stream_base)
		return "cdm_ctrl_stream_base is 0";
	/* Higher bits would run into the opcode of the jump to it. */
	if (cmd->cdm_ctrl_stream_base >= AGX_VM_END)
		return "cdm_ctrl_stream_base is beyond vm_end";

	return agx_sampler_refusal(cmd->sampler_heap, cmd->sampler_count);
}
