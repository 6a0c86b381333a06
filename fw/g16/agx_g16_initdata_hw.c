// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Encoding the hardware data
 *
 * The hardware data tells the firmware which chip it runs on, that chip's
 * performance states, and where the host has mapped the registers it needs. The
 * host writes page-table entries for those windows and never accesses them.
 */

#include <linux/align.h>
#include <linux/array_size.h>
#include <linux/bitops.h>
#include <linux/limits.h>

#include <asm/byteorder.h>

#include "fw/g16/agx_g16_initdata.h"
#include "mmu/agx_pgtable.h"

#define REVISION_B1	0x11

enum window_base {
	BASE_NONE,
	BASE_SGX,
	BASE_IRQ,
	BASE_MEMORY_CONTROLLERS,	/* none, but one instance for each controller */
};

enum window_flags {
	WINDOW_READ_ONLY = BIT(0),
	WINDOW_TAGGED = BIT(1),		/* with its offset */
};

static const struct window_source {
	enum window_base base;
	u64 offset;
	u32 size;
	u32 flags;
} window_sources[AGX_G16_WINDOW_SLOTS] = {
	[0]  = { BASE_IRQ, 0, 0x4000 },
	[3]  = { BASE_MEMORY_CONTROLLERS, 0x2201c4000, 0x18000 },
	[9]  = { BASE_NONE, 0x3803d0000, 0x1000 },
	[10] = { BASE_NONE, 0x3803c0000, 0x2000, WINDOW_READ_ONLY },
	[12] = { BASE_NONE, 0x50165c000, 0x4000 },
	[14] = { BASE_NONE, 0x380280000, 0x8000, WINDOW_READ_ONLY },
	[15] = { BASE_NONE, 0x38c840000, 0x24000, WINDOW_READ_ONLY },
	[17] = { BASE_SGX, 0, 0x20000 },			/* main registers */
	[22] = { BASE_SGX, 0x1000000, 0x8000 },			/* bus bridge */
	[26] = { BASE_SGX, 0xd04000, 0x8000, WINDOW_TAGGED },	/* identification */
	[27] = { BASE_SGX, 0xd0d000, 0x1000, WINDOW_TAGGED },
	[28] = { BASE_SGX, 0xd58000, 0x8000, WINDOW_TAGGED },
	[29] = { BASE_SGX, 0xd10000, 0x4000, WINDOW_TAGGED },
	[31] = { BASE_SGX, 0xd40000, 0x4000, WINDOW_TAGGED },
	[32] = { BASE_SGX, 0xd60000, 0x8000, WINDOW_TAGGED },	/* cursors */
	[36] = { BASE_SGX, 0xe00000, 0x4000, WINDOW_TAGGED | WINDOW_READ_ONLY }, /* sensors */
	[39] = { BASE_SGX, 0xe08000, 0x8000 },
	[40] = { BASE_SGX, 0xe1c000, 0x4000, WINDOW_TAGGED },
	[41] = { BASE_SGX, 0xe1f800, 0x4000 },
};

/* The whole pages that one instance of a window touches, in bytes. */
u64 agx_g16_window_span(const struct agx_g16_window *window)
{
	return ALIGN((window->pa & ~AGX_PAGE_MASK) + window->size, AGX_PAGE_SIZE);
}

static void place_window(struct agx_g16_window *window, const struct agx_g16_platform *platform,
			 unsigned int slot, u64 first_page)
{
	const struct window_source *source = &window_sources[slot];

	*window = (struct agx_g16_window){
		.slot = slot,
		.pa = source->offset,
		.size = source->size,
		.instances = 1,
		.va = first_page + (source->offset & ~AGX_PAGE_MASK),
		.tag = source->flags & WINDOW_TAGGED ? source->offset : 0,
		.writable = !(source->flags & WINDOW_READ_ONLY),
	};

	if (source->base == BASE_SGX)
		window->pa += platform->sgx_base;
	else if (source->base == BASE_IRQ)
		window->pa += platform->irq_page;
	else if (source->base == BASE_MEMORY_CONTROLLERS)
		window->instances = platform->memory_controllers;
}

/**
 * agx_g16_next_window() - walk the register windows in the order of their addresses
 * @window: zeroed for the first; otherwise the previous one. Receives the next.
 * @platform: the machine
 *
 * Return: false after the last.
 */
bool agx_g16_next_window(struct agx_g16_window *window, const struct agx_g16_platform *platform)
{
	u64 first_page = AGX_G16_VA_WINDOWS;
	unsigned int slot = 0;

	if (window->size) {
		/* One unmapped page follows each window. */
		first_page = (window->va & AGX_PAGE_MASK) + AGX_PAGE_SIZE +
			     hweight32(window->instances) * agx_g16_window_span(window);
		slot = window->slot + 1;
	}

	for (; slot < ARRAY_SIZE(window_sources); slot++) {
		if (window_sources[slot].size) {
			place_window(window, platform, slot, first_page);
			return true;
		}
	}
	return false;
}

static void encode_window(struct agx_abi_window_record *record, const struct agx_g16_window *window)
{
	u64 first = __ffs(window->instances);

	record->pa = cpu_to_le64(window->pa + (first << AGX_G16_INSTANCE_SHIFT));
	record->va = cpu_to_le64(window->va);
	record->total_size = cpu_to_le32(hweight32(window->instances) * window->size);
	record->instance_size = cpu_to_le32(window->size);
	record->tag = cpu_to_le64(window->tag);
	record->flags = cpu_to_le32(window->writable ? AGX_WINDOW_WRITABLE : 0);
}

static void encode_state(struct agx_g16_hardware_data *hw, unsigned int i,
			 const struct agx_g16_state *state)
{
	hw->high.mhz[i] = cpu_to_le32(state->high_mhz);
	for (unsigned int column = 0; column < AGX_G16_VOLTAGE_COLUMNS; column++) {
		hw->high.core_mv[i][column] = cpu_to_le32(state->core_mv);
		hw->high.sram_mv[i][column] = cpu_to_le32(state->sram_mv);
	}

	hw->low.mhz[i] = cpu_to_le32(state->low_mhz);
	hw->low.core_mv[i][0] = cpu_to_le32(state->core_mv);
	hw->low.sram_mv[i][0] = cpu_to_le32(state->sram_mv);

	hw->low_mhz[i] = cpu_to_le32(state->low_mhz);
	hw->sram_factor_f[i] = cpu_to_le32(AGX_G16_SRAM_FACTOR_F);
	hw->relative_power[i] = cpu_to_le32(state->relative_power);
	hw->relative_boost[i] = cpu_to_le32(state->relative_boost);
	hw->high_row[i] = cpu_to_le32(state->high_row);
	hw->low_row[i] = cpu_to_le32(state->low_row);
}

static void encode_identity(struct agx_g16_hardware_data *hw, const struct agx_g16_inputs *in)
{
	u32 revision = in->platform.revision;

	hw->chip_id = cpu_to_le32(AGX_G16_CHIP_ID);
	hw->revision_major = cpu_to_le32(revision >> 4);
	hw->revision_minor = cpu_to_le32(revision & 7);
	hw->gpc_enabled = cpu_to_le32(in->platform.has_gpc);

	/* These are known for one revision only. */
	if (in->settings.profile >= AGX_G16_PROFILE_TUNED && revision == REVISION_B1) {
		hw->gpu_class = cpu_to_le32(0x1b);
		hw->revision_code = cpu_to_le32(4);
		hw->core_slots = cpu_to_le32(AGX_G16_CORE_SLOTS);
	}
}

static void encode_unknowns(struct agx_g16_hardware_data *hw)
{
	hw->unk_eb8 = cpu_to_le32(1);
	hw->unk_ec8 = cpu_to_le32(1);
	hw->unk_258e = cpu_to_le16(22);
	hw->unk_2604 = cpu_to_le32(1);
	for (unsigned int i = 0; i < ARRAY_SIZE(hw->unk_ee0); i++) {
		hw->unk_ee0[i] = cpu_to_le32(1);
		hw->unk_2594[i] = cpu_to_le32(1);
		hw->unk_25a4[i] = cpu_to_le32(1);
	}
	for (unsigned int i = 0; i < ARRAY_SIZE(hw->unk_25b4); i++)
		hw->unk_25b4[i] = cpu_to_le32(U32_MAX);
}

void agx_g16_encode_hardware_data(struct agx_g16_hardware_data *hw,
				  const struct agx_g16_inputs *in)
{
	const struct agx_g16_platform *platform = &in->platform;

	encode_identity(hw, in);
	encode_unknowns(hw);
	hw->timestamp_base = cpu_to_le64(AGX_G16_VA_TIMESTAMPS);
	hw->timer_khz = cpu_to_le32(AGX_G16_TICKS_PER_MS);
	hw->period_ms = cpu_to_le32(agx_g16_period_ms(platform));

	for (struct agx_g16_window window = {}; agx_g16_next_window(&window, platform);)
		encode_window(&hw->windows[window.slot], &window);

	hw->high.top_state = cpu_to_le32(agx_g16_top_state(platform));
	hw->low.top_state = hw->high.top_state;
	for (unsigned int i = 0; i < platform->state_count; i++)
		encode_state(hw, i, &platform->states[i]);
}
