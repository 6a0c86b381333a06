/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_ABI_POOL_H
#define AGX_ABI_POOL_H

/* How every firmware lists the blocks of a pool of shaders' private memory. */

#include <linux/bits.h>
#include <linux/sizes.h>

#include "fw/agx_abi.h"

#define AGX_POOL_PAGE_SIZE	SZ_4K
#define AGX_POOL_BLOCK_GAP	SZ_32K

/* A guess at the width: only 256 and 512 have been seen. */
#define AGX_POOL_BLOCK_PAGE_COUNT	GENMASK_ULL(63, 52)

struct agx_abi_pool_block {
	__le64 extent;		/* GPU address and AGX_POOL_BLOCK_PAGE_COUNT */
	AGX_DECLARE_PAD(0x08, 0x40);
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_pool_block, 0x40);

#endif
