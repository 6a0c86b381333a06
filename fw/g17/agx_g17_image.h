/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_IMAGE_H
#define AGX_G17_IMAGE_H

#include "fw/g17/abi/agx_g17_abi_init.h"
#include "fw/g17/agx_g17_platform.h"

/**
 * struct agx_g17_image - The zeroed runs of &agx_g17_chip.memory
 * @at: the CPU's address for a firmware address; it holds up to the end of that run
 * @memory: first argument of @at
 */
struct agx_g17_image {
	void *(*at)(const void *memory, u64 va);
	const void *memory;
};

/*
 * Writes all that is in place at the init messages, but for the objects of lane 0
 * and the primer. The opening and lane 0's entry of the pool table are included.
 */
void agx_g17_encode_image(const struct agx_g17_image *image,
			  const struct agx_g17_platform *platform);

/* After the control start: fills in, from two identity registers, what the firmware has not. */
void agx_g17_complete_status_b(struct agx_g17_status_b *status, u32 counts, u32 core_mask);

static inline u64 agx_g17_init_message(enum agx_g17_instance instance)
{
	return AGX_MSG_INIT | (AGX_G17_VA_ROOT(instance) & AGX_MSG_INIT_ROOT);
}

#endif
