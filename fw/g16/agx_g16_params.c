// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Module parameters of the M4's start-up
 *
 * The firmware is set up once, so these are read-only. They are checked at probe,
 * where the message can name the device and the limits that its tuning sets.
 */

#include <linux/dev_printk.h>
#include <linux/minmax.h>
#include <linux/moduleparam.h>
#include <linux/string.h>

#include "fw/agx_params.h"
#include "fw/g16/agx_g16_params.h"

#define MIN_TEMPERATURE_LIMIT	50

static char *handshake = "wake";
module_param(handshake, charp, 0444);
MODULE_PARM_DESC(handshake,
		 "RTKit handshake: wake (default), or echo if the firmware does not answer (conservative=1: echo)");

static char *profile = "default";
module_param(profile, charp, 0444);
MODULE_PARM_DESC(profile,
		 "M4 init data: baseline (no temperature sensors), default, or tuned (macOS's idle timings) (conservative=1: baseline)");

static bool idle_power_off = true;
module_param(idle_power_off, bool, 0444);
MODULE_PARM_DESC(idle_power_off, "Let the firmware power an idle GPU down (default: true)");

static bool soft_faults = true;
module_param(soft_faults, bool, 0444);
MODULE_PARM_DESC(soft_faults,
		 "Let shaders survive accesses to unmapped memory (default: true)");

static unsigned int temperature_limit = AGX_G16_TEMPERATURE_LIMIT;
module_param(temperature_limit, uint, 0444);
MODULE_PARM_DESC(temperature_limit,
		 "Die temperature at which the firmware throttles, in degrees Celsius; above the release temperature, usually 80 (default and highest: 110)");

static bool firmware_trace;
module_param(firmware_trace, bool, 0444);
MODULE_PARM_DESC(firmware_trace,
		 "Have the firmware write its trace ring, which changes timing (default: false)");

static bool stop_at_shutdown = true;
module_param(stop_at_shutdown, bool, 0444);
MODULE_PARM_DESC(stop_at_shutdown,
		 "Stop the firmware before a reboot or kexec (default: true; conservative=1: false)");

static const char *const handshake_names[] = {
	[AGX_HANDSHAKE_WAKE] = "wake",
	[AGX_HANDSHAKE_ECHO] = "echo",
};

static const char *const profile_names[] = {
	[AGX_G16_PROFILE_BASELINE] = "baseline",
	[AGX_G16_PROFILE_DEFAULT] = "default",
	[AGX_G16_PROFILE_TUNED] = "tuned",
};

/* Returns 0, or -EINVAL after saying which parameter is wrong. */
int agx_g16_params_get(struct agx_g16_params *params, struct device *dev,
		       const struct agx_g16_tuning *tuning)
{
	int which_handshake = match_string(handshake_names, ARRAY_SIZE(handshake_names), handshake);
	int which_profile = match_string(profile_names, ARRAY_SIZE(profile_names), profile);
	u32 lowest_limit = max(tuning->die.release + 1, MIN_TEMPERATURE_LIMIT);

	if (which_handshake < 0)
		return dev_err_probe(dev, -EINVAL, "handshake is \"%s\"; supported: wake, echo\n",
				     handshake);
	if (which_profile < 0)
		return dev_err_probe(dev, -EINVAL,
				     "profile is \"%s\"; supported: baseline, default, tuned\n",
				     profile);
	if (temperature_limit < lowest_limit || temperature_limit > AGX_G16_TEMPERATURE_LIMIT)
		return dev_err_probe(dev, -EINVAL, "temperature_limit is %u; supported: %u to %u\n",
				     temperature_limit, lowest_limit, AGX_G16_TEMPERATURE_LIMIT);

	*params = (struct agx_g16_params){
		.settings = {
			.profile = agx_conservative ? AGX_G16_PROFILE_BASELINE : which_profile,
			.idle_power_off = idle_power_off,
			.soft_faults = soft_faults,
			.trace = firmware_trace,
			.temperature_limit = temperature_limit,
		},
		.handshake = agx_conservative ? AGX_HANDSHAKE_ECHO : which_handshake,
		.stop_at_shutdown = stop_at_shutdown && !agx_conservative,
	};
	return 0;
}
