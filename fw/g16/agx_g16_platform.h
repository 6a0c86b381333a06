/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_PLATFORM_H
#define AGX_G16_PLATFORM_H

#include <linux/types.h>

struct agx_props;

/* That of macOS 26.6.2. Other builds have other structures. */
#define AGX_G16_BUILD		"mBoot-18000.161.10"

#define AGX_G16_CHIP_ID		0x8132
#define AGX_G16_CORE_SLOTS	10
#define AGX_G16_MAX_STATES	16

/* The firmware's timer, and its unit for performance states. */
#define AGX_G16_TICKS_PER_MS	24000
#define AGX_G16_STATE_SCALE	100

/**
 * struct agx_g16_state - one performance state; state 0 is "off"
 * @high_mhz: highest frequency at this voltage
 * @low_mhz: lowest frequency at this voltage
 * @high_row: row of Apple's table that has @high_mhz
 * @low_row: row of Apple's table that has @low_mhz
 * @core_mv: logic voltage
 * @sram_mv: SRAM voltage
 * @relative_power: percentage of the top state's power
 * @relative_boost: percentage of the way from the base state to the top state
 */
struct agx_g16_state {
	u32 high_mhz;
	u32 low_mhz;
	u32 high_row;
	u32 low_row;
	u32 core_mv;
	u32 sram_mv;
	u32 relative_power;
	u32 relative_boost;
};

/**
 * struct agx_g16_platform - one machine, as its boot loader describes it
 * @sgx_base: physical address of the GPU's registers
 * @irq_page: physical page of the interrupt controller that the firmware uses
 * @revision: chip revision; 0x11 is B1
 * @core_mask: the cores that are present
 * @memory_controllers: those that are present, as a mask
 * @sensor_mask: the GPU's temperature sensors
 * @has_gpc: false if Apple's device tree says "no-gpc"
 * @period_ticks: period of the firmware's power loop
 * @max_power_mw: power of the top state
 * @state_count: valid entries of @states
 * @states: the performance states
 */
struct agx_g16_platform {
	u64 sgx_base;
	u64 irq_page;
	u32 revision;
	u32 core_mask;
	u32 memory_controllers;
	u64 sensor_mask;
	bool has_gpc;
	u32 period_ticks;
	u32 max_power_mw;
	u32 state_count;
	struct agx_g16_state states[AGX_G16_MAX_STATES];
};

static inline u32 agx_g16_top_state(const struct agx_g16_platform *platform)
{
	return platform->state_count - 1;
}

/* The top state in the unit of the firmware's controllers. */
static inline u32 agx_g16_top_scaled(const struct agx_g16_platform *platform)
{
	return AGX_G16_STATE_SCALE * agx_g16_top_state(platform);
}

static inline u32 agx_g16_period_ms(const struct agx_g16_platform *platform)
{
	return platform->period_ticks / AGX_G16_TICKS_PER_MS;
}

int agx_g16_check_firmware(struct agx_props *props);
int agx_g16_platform_parse(struct agx_g16_platform *platform, struct agx_props *props,
			   u64 sgx_base);

#endif
