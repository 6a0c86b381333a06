// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Floats without a floating-point unit
 *
 * The firmware's controllers take IEEE 754 singles, held here as their bit
 * patterns. Every operation rounds to nearest, ties to even. Operands must be
 * finite. Subnormal operands and results count as zero; overflow and division
 * by zero give an infinity.
 */

#include <linux/bitfield.h>
#include <linux/math.h>
#include <linux/math64.h>

#include "fw/agx_f32.h"

#define F32_HIDDEN_BIT	BIT_ULL(23)
#define F32_BIAS	150	/* of the exponent, when the significand is read as an integer */

static u64 f32_significand(u32 f)
{
	return f & AGX_F32_EXPONENT ? F32_HIDDEN_BIT | (f & AGX_F32_FRACTION) : 0;
}

static int f32_exponent(u32 f)
{
	return (int)FIELD_GET(AGX_F32_EXPONENT, f) - F32_BIAS;
}

/* The single nearest to p / q * 2^exponent, for p below 2^62 and q below 2^24. */
static u32 f32_nearest(u32 sign, u64 p, u64 q, int exponent)
{
	u64 significand, rest;

	if (!q)
		return sign | AGX_F32_EXPONENT;
	if (!p)
		return sign;

	for (; p >= 2 * F32_HIDDEN_BIT * q; exponent++)
		q *= 2;
	for (; p < F32_HIDDEN_BIT * q; exponent--)
		p *= 2;

	significand = div64_u64_rem(p, q, &rest);
	if (2 * rest > q || (2 * rest == q && significand & 1))
		significand++;
	if (significand == 2 * F32_HIDDEN_BIT)
		exponent++;

	exponent += F32_BIAS;
	if (exponent <= 0)
		return sign;
	if (exponent >= (int)FIELD_MAX(AGX_F32_EXPONENT))
		return sign | AGX_F32_EXPONENT;

	return sign | FIELD_PREP(AGX_F32_EXPONENT, exponent) | (significand & AGX_F32_FRACTION);
}

u32 agx_f32_from_int(s64 value)
{
	return f32_nearest(value < 0 ? AGX_F32_SIGN : 0, abs(value), 1, 0);
}

u32 agx_f32_mul(u32 a, u32 b)
{
	return f32_nearest((a ^ b) & AGX_F32_SIGN, f32_significand(a) * f32_significand(b), 1,
			   f32_exponent(a) + f32_exponent(b));
}

u32 agx_f32_div(u32 a, u32 b)
{
	return f32_nearest((a ^ b) & AGX_F32_SIGN, f32_significand(a), f32_significand(b),
			   f32_exponent(a) - f32_exponent(b));
}
