/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_INITDATA_H
#define AGX_G16_INITDATA_H

#include "fw/g16/abi/agx_g16_abi_init.h"
#include "fw/g16/agx_g16_platform.h"
#include "fw/g16/agx_g16_tuning.h"

/**
 * enum agx_g16_profile - sets of init data; each adds to the one before
 * @AGX_G16_PROFILE_BASELINE: exactly that of the driver that is proven on hardware
 * @AGX_G16_PROFILE_DEFAULT: adds the sensor mask, without which the firmware cannot throttle
 * @AGX_G16_PROFILE_TUNED: adds macOS's idle timings, watchdog and overheat settings
 */
enum agx_g16_profile {
	AGX_G16_PROFILE_BASELINE,
	AGX_G16_PROFILE_DEFAULT,
	AGX_G16_PROFILE_TUNED,
};

/**
 * struct agx_g16_settings - what the user can choose
 * @profile: the set of init data
 * @idle_power_off: the firmware powers an idle GPU down
 * @soft_faults: a shader's access to unmapped memory does not stop its job
 * @trace: the firmware writes its trace ring
 * @temperature_limit: degrees Celsius
 */
struct agx_g16_settings {
	enum agx_g16_profile profile;
	bool idle_power_off;
	bool soft_faults;
	bool trace;
	u32 temperature_limit;
};

/**
 * struct agx_g16_inputs - all that the init data depends on
 * @platform: the machine
 * @tuning: its controllers
 * @settings: the user's choices
 * @random_seed: for the firmware's own use
 */
struct agx_g16_inputs {
	struct agx_g16_platform platform;
	struct agx_g16_tuning tuning;
	struct agx_g16_settings settings;
	u32 random_seed;
};

/* Each encoder takes zeroed memory and writes only the fields that are not zero. */
void agx_g16_encode_root(struct agx_g16_root *root);
void agx_g16_encode_bundle(struct agx_g16_bundle *bundle, const struct agx_g16_inputs *in);
void agx_g16_encode_region_c(struct agx_g16_region_c *region, const struct agx_g16_inputs *in);
void agx_g16_encode_extent(struct agx_g16_extent *extent, const struct agx_g16_inputs *in);
void agx_g16_encode_resume_page(struct agx_g16_resume_page *page);

/* Parts of the bundle and the extent. */
void agx_g16_encode_hardware_data(struct agx_g16_hardware_data *hw,
				  const struct agx_g16_inputs *in);
void agx_g16_encode_power(struct agx_g16_power *power, const struct agx_g16_inputs *in);
void agx_g16_encode_policy(struct agx_g16_policy *policy, const struct agx_g16_inputs *in);

/* The factor that both the hardware data and the power block give for each state's SRAM. */
#define AGX_G16_SRAM_FACTOR_F	0x3f828f5c	/* 1.02 */

#define AGX_G16_INSTANCE_SHIFT	25

/**
 * struct agx_g16_window - registers that the firmware reaches through the host's page tables
 * @slot: its number, which tells the firmware what it is
 * @pa: address of instance 0, present or not; instance n is 32 MiB * n further on
 * @size: of one instance
 * @instances: those that are present, as a mask; they are mapped back to back
 * @va: firmware address of the first that is present
 * @tag: meaning unknown
 * @writable: by the firmware
 */
struct agx_g16_window {
	unsigned int slot;
	u64 pa;
	u32 size;
	u32 instances;
	u64 va;
	u32 tag;
	bool writable;
};

bool agx_g16_next_window(struct agx_g16_window *window, const struct agx_g16_platform *platform);
u64 agx_g16_window_span(const struct agx_g16_window *window);

#endif
