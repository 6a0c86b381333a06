/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the driver's parser of the GPU's node takes from the kernel's headers. agxctl links that
 * parser, so that doctor judges a node exactly as probe will, and in the same words.
 */
#ifndef AGXCTL_DRIVER_CODE_H
#define AGXCTL_DRIVER_CODE_H

#include <endian.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <linux/types.h>

#include "agxctl.h"

#define u8			__u8
#define u16			__u16
#define u32			__u32
#define u64			__u64
#define s64			__s64

#define __packed		__attribute__((packed))
/* The layouts of the firmware's structures are checked when the module is built. */
#define static_assert(...)

#define SZ_16K			0x4000
#define SZ_512K			0x80000
#define SZ_4G			0x100000000ULL
#define U32_MAX			UINT32_MAX
#define MSEC_PER_SEC		1000L

#define BIT(n)			(1UL << (n))
#define BIT_U32(n)		(1U << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define GENMASK_U32(high, low)	((~0U >> (31 - (high))) & (~0U << (low)))
#define ALIGN_DOWN(x, size)	((x) & ~((size) - 1))

static inline u32 field_max(u32 mask)
{
	return mask >> __builtin_ctz(mask);
}

#define FIELD_MAX(mask)		field_max(mask)
#define FIELD_GET(mask, word)	field_get(mask, word)
#define FIELD_PREP(mask, value)	((u32)(value) << __builtin_ctz(mask))

static inline u32 field_get(u32 mask, u32 word)
{
	return (word & mask) >> __builtin_ctz(mask);
}

#define abs(x)			llabs(x)
#define min(a, b)		MIN(a, b)

static inline u64 div64_u64_rem(u64 dividend, u64 divisor, u64 *remainder)
{
	*remainder = dividend % divisor;

	return dividend / divisor;
}

#define unaligned(type, bytes)	(*(type *)memcpy(&(type){ 0 }, bytes, sizeof(type)))
#define get_unaligned_be32(p)	be32toh(unaligned(u32, p))
#define get_unaligned_be64(p)	be64toh(unaligned(u64, p))
#define get_unaligned_le32(p)	le32toh(unaligned(u32, p))
#define get_unaligned_le64(p)	le64toh(unaligned(u64, p))

#endif /* AGXCTL_DRIVER_CODE_H */
