/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_CHIP_H
#define AGX_G17_CHIP_H

#include <linux/types.h>

#include "fw/g17/agx_g17_map.h"

/* Entries of Apple's table of performance states, and states that the firmware is given. */
#define AGX_G17_MAX_ROWS	16
#define AGX_G17_MAX_STATES	16

/**
 * struct agx_g17_state - A performance state, which is one voltage; state 0 is "off"
 * @high_row: the row of Apple's table with its highest frequency
 * @low_row: that with its lowest
 * @relative_power: probably a percentage of the top state's power
 */
struct agx_g17_state {
	u8 high_row;
	u8 low_row;
	u8 relative_power;
};

/**
 * struct agx_g17_window - Registers that the firmware reaches; reading them is fatal to the CPU
 * @pa: their address, which need not start a page
 * @offset: where they are, from %AGX_G17_VA_WINDOWS
 * @size: 0 if the slot has no registers; else every page they touch is mapped, writable
 * @tag: meaning unknown
 * @flags: for the firmware; some slots have nothing else
 */
struct agx_g17_window {
	u64 pa;
	u32 offset;
	u32 size;
	u32 tag;
	u32 flags;
};

/**
 * struct agx_g17_constant - A word of the init data whose meaning is unknown
 * @offset: in its object
 * @value: as it was read from a running system; may be part of an unaligned field
 */
struct agx_g17_constant {
	u32 offset;
	u32 value;
};

/**
 * struct agx_g17_constants - All such words of one object
 * @words: the table
 * @count: its length
 */
struct agx_g17_constants {
	const struct agx_g17_constant *words;
	unsigned int count;
};

/**
 * struct agx_g17_chip - What belongs to one chip with one build of its firmware
 * @id: the SoC's number
 * @generation: the GPU's, as the UAPI reports it
 * @variant: likewise
 * @build: of the firmware; other builds have other structures
 * @version: of the init data
 * @period_ms: the period of the power loop that the constants assume
 * @row_mhz: the frequencies of Apple's table, which the constants assume too
 * @row_count: how many there are
 * @states: the performance states
 * @state_count: how many there are
 * @windows: the register windows, by slot
 * @window_count: how many slots there are
 * @memory: all that is mapped before the init message, the primer's pages aside
 * @hardware_data: constants of the hardware data
 * @tuning: constants of the rest of the bundle, counted from its start
 * @region_c: constants of region C
 * @status_b: constants of status B
 * @secondary_config: constants of the secondary's configuration
 */
struct agx_g17_chip {
	u32 id;
	u32 generation;
	char variant;
	const char *build;
	u64 version;
	u32 period_ms;
	u16 row_mhz[AGX_G17_MAX_ROWS];
	unsigned int row_count;
	struct agx_g17_state states[AGX_G17_MAX_STATES];
	unsigned int state_count;
	const struct agx_g17_window *windows;
	unsigned int window_count;
	struct agx_g17_runs memory;
	struct agx_g17_constants hardware_data;
	struct agx_g17_constants tuning;
	struct agx_g17_constants region_c;
	struct agx_g17_constants status_b;
	struct agx_g17_constants secondary_config;
};

extern const struct agx_g17_chip agx_g17_a18_pro;

static inline u32 agx_g17_max_mhz(const struct agx_g17_chip *chip)
{
	return chip->row_mhz[chip->states[chip->state_count - 1].high_row];
}

#endif
