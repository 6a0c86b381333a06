/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_F32_H
#define AGX_F32_H

#include <linux/bits.h>
#include <linux/types.h>

#define AGX_F32_SIGN		BIT_U32(31)
#define AGX_F32_EXPONENT	GENMASK_U32(30, 23)
#define AGX_F32_FRACTION	GENMASK_U32(22, 0)

static inline bool agx_f32_is_finite(u32 f)
{
	return (f & AGX_F32_EXPONENT) != AGX_F32_EXPONENT;
}

u32 agx_f32_from_int(s64 value);
u32 agx_f32_mul(u32 a, u32 b);
u32 agx_f32_div(u32 a, u32 b);

/* The quotient of two integers. For a decimal constant, agx_f32_ratio(102, 100) is 1.02. */
static inline u32 agx_f32_ratio(s64 a, s64 b)
{
	return agx_f32_div(agx_f32_from_int(a), agx_f32_from_int(b));
}

#endif
