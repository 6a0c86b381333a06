/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_PLATFORM_H
#define AGX_G17_PLATFORM_H

#include "fw/g17/agx_g17_chip.h"

struct agx_props;

enum agx_g17_region {
	AGX_G17_REGION_TTBS,
	AGX_G17_REGION_PAGETABLES,
	AGX_G17_REGION_L2,
	AGX_G17_REGION_HANDOFF,
	AGX_G17_REGION_FIRMWARE,
	AGX_G17_REGION_FIRMWARE_SECONDARY,
	AGX_G17_REGIONS
};

/**
 * struct agx_g17_platform - One machine, as its boot loader describes it
 * @chip: its GPU
 * @core_mv: the logic voltage of each of the chip's states
 * @sram_mv: the SRAM voltage of each
 */
struct agx_g17_platform {
	const struct agx_g17_chip *chip;
	u32 core_mv[AGX_G17_MAX_STATES];
	u32 sram_mv[AGX_G17_MAX_STATES];
};

/* As "memory-region-names" has it. */
const char *agx_g17_region_name(enum agx_g17_region region);

/* Each returns the reader's error. */
int agx_g17_platform_parse(struct agx_g17_platform *platform, struct agx_props *props,
			   const struct agx_g17_chip *chip);
int agx_g17_check_region(struct agx_props *props, enum agx_g17_region region, u64 base, u64 size);

#endif
