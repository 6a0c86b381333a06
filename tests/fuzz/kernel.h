/* SPDX-License-Identifier: GPL-2.0-only */
/* What the driver's pure files use of the kernel's headers, for building them on the host. */
#ifndef FUZZ_KERNEL_H
#define FUZZ_KERNEL_H

#include <assert.h>
#include <endian.h>
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <drm/asahi_drm.h>
#include <linux/const.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;

#define SZ_64M				0x04000000

#define ARRAY_SIZE(array)		(sizeof(array) / sizeof(*(array)))
#define BIT(bit)			(1UL << (bit))
#define GENMASK(high, low)		((~0UL << (low)) & (~0UL >> (63 - (high))))
#define FIELD_GET(mask, word)		field_get(mask, word)
#define FIELD_PREP_CONST(mask, value)	((value) << __builtin_ctzl(mask))
#define ALIGN(value, to)		__ALIGN_KERNEL(value, to)
#define ALIGN_DOWN(value, to)		((value) & ~((typeof(value))(to) - 1))
#define IS_ALIGNED(value, to)		((value) % (to) == 0)

#define hweight32(word)			__builtin_popcount(word)
#define ilog2(value)			(31 - __builtin_clz(value))
#define is_power_of_2(value)		(__builtin_popcount(value) == 1)
#define min(a, b)			((a) < (b) ? (a) : (b))
#define le32_to_cpu(word)		le32toh(word)

static inline u32 field_get(u32 mask, u32 word)
{
	return (word & mask) >> __builtin_ctz(mask);
}

static inline bool in_range(u32 value, u32 start, u32 length)
{
	return value - start < length;
}

static inline void memcpy_and_pad(void *to, size_t room, const void *from, size_t size, int pad)
{
	memset(to, pad, room);
	memcpy(to, from, size < room ? size : room);
}

static inline const void *memchr_inv(const void *start, int byte, size_t size)
{
	for (const u8 *at = start; size--; at++) {
		if (*at != byte)
			return at;
	}
	return NULL;
}

#endif /* FUZZ_KERNEL_H */
