/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_TVB_POLICY_H
#define AGX_TVB_POLICY_H

#include "fw/agx_tvb_geometry.h"

u32 agx_tvb_ceiling(const struct agx_tvb_geometry *geometry, u32 wanted);
u32 agx_tvb_frame_minimum(const struct agx_tvb_geometry *geometry, u32 width, u32 height,
			  u32 ceiling);
u32 agx_tvb_growth_target(const struct agx_tvb_geometry *geometry, u32 blocks, u32 ceiling);
u32 agx_tvb_grant(const struct agx_tvb_geometry *geometry, u32 blocks, u32 available);
u32 agx_tvb_reserve_target(const struct agx_tvb_geometry *geometry, u32 blocks, u32 ceiling);
u32 agx_tvb_budget(const struct agx_tvb_geometry *geometry, u32 megabytes, u64 ram_bytes);

#endif /* AGX_TVB_POLICY_H */
