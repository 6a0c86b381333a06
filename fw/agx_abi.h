/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_ABI_H
#define AGX_ABI_H

/**
 * DOC: Firmware structures
 *
 * A structure that the firmware reads is packed, has little-endian fields, and
 * is followed by assertions of its size and offsets::
 *
 *	struct example {
 *		__le32 type;
 *		AGX_DECLARE_PAD(0x04, 0x0c);
 *		__le64 address;
 *	} __packed;
 *	AGX_ASSERT_SIZE(struct example, 0x14);
 *	AGX_ASSERT_OFFSETS(struct example, type, 0x00, address, 0x0c);
 *
 * Padding is written as zeroes. A field whose meaning is unknown is named unk_
 * plus its offset, and gets the value that is known to work.
 */

#include <linux/args.h>
#include <linux/build_bug.h>
#include <linux/compiler.h>
#include <linux/stddef.h>
#include <linux/types.h>

/* The unnamed bytes of a structure from offset @start up to offset @end. */
#define AGX_DECLARE_PAD(start, end) u8 pad_##start[(end) - (start)]

#define AGX_ASSERT_SIZE(type, size) static_assert(sizeof(type) == (size), "size of " #type)

/* Takes one to five pairs of a member and its offset. */
#define AGX_ASSERT_OFFSETS(type, ...)							\
	static_assert(CONCATENATE(__AGX_AT_, COUNT_ARGS(__VA_ARGS__))(type, __VA_ARGS__),	\
		      "offsets in " #type)

#define __AGX_AT_2(type, m, at) (offsetof(type, m) == (at))
#define __AGX_AT_4(type, m, at, ...) (offsetof(type, m) == (at) && __AGX_AT_2(type, __VA_ARGS__))
#define __AGX_AT_6(type, m, at, ...) (offsetof(type, m) == (at) && __AGX_AT_4(type, __VA_ARGS__))
#define __AGX_AT_8(type, m, at, ...) (offsetof(type, m) == (at) && __AGX_AT_6(type, __VA_ARGS__))
#define __AGX_AT_10(type, m, at, ...) (offsetof(type, m) == (at) && __AGX_AT_8(type, __VA_ARGS__))

#endif
