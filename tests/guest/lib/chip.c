// SPDX-License-Identifier: GPL-2.0-only
#include "chip.h"

static const struct chip chips[] = {
	{
		.id = 0x8132,
		.generation = 16,
		.variant = 'G',
		.revision = 0x11,
		.max_khz = 1578000,
		.cores = 10,
		.kernel_min_size = SZ_1G,
		.kernel = { 0x10c0000000, 0x1100000000 },
		.reserved = { { 0x1000080000, 0x1000274000 }, { 0x7000000000, 0x7300000000 } },
		.compute_pool = 0x7003108000,
		.contexts = 63,
		.lane_works = 64,
		.lane_items = 127,
		.tvb_first_blocks = 11,
		.tvb_max_blocks = 2193,
	}, {
		.id = 0x8140,
		.generation = 17,
		.variant = 'P',
		.revision = 0x11,
		.max_khz = 1470000,
		.cores = 6,
		.kernel_min_size = SZ_1G / 2,
		.kernel = { 0x10800000000, 0x11000000000 },
		.reserved = {
			{ 0x1000070000, 0x1000228000 }, { 0x7000000000, 0x8000000000 },
			{ 0x1040000000, 0x10c0000000 },
		},
		.compute_pool = 0x7000238000,
		.contexts = 13,
		.lane_works = 7,
		.lane_items = 7,
		.tvb_first_blocks = 8,
		.tvb_max_blocks = 328,
	},
};

const struct chip *chip_find(u32 id)
{
	for (size_t i = 0; i < ARRAY_SIZE(chips); i++) {
		if (chips[i].id == id)
			return &chips[i];
	}
	FAIL("the tests do not know chip %#x", id);
}
