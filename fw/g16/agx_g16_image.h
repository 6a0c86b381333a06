/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_IMAGE_H
#define AGX_G16_IMAGE_H

#include "fw/abi/agx_abi_control.h"
#include "fw/g16/abi/agx_g16_abi_queue.h"
#include "fw/g16/agx_g16_initdata.h"

/* The boot queue holds its one barrier item this many times. */
#define AGX_G16_BOOT_ITEMS		2
/* What the firmware stores in the opening pool once it has taken the blocks. */
#define AGX_G16_OPENING_TABLE_WORDS	(8 * AGX_G16_OPENING_BLOCKS)

/**
 * struct agx_g16_image - the zeroed start-up memory
 * @at: the CPU's address for an address of the firmware or of the opening context
 * @memory: first argument of @at
 */
struct agx_g16_image {
	void *(*at)(const void *memory, u64 va);
	const void *memory;
};

void agx_g16_image_encode(const struct agx_g16_image *image, const struct agx_g16_inputs *in);

/* These two are written while the firmware runs, into ring slots that are still zero. */
void agx_g16_encode_opening_records(union agx_abi_control_record records[2]);
void agx_g16_encode_boot_slot(struct agx_abi_channel_slot *slot);

#endif
