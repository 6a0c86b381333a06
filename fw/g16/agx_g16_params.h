/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_PARAMS_H
#define AGX_G16_PARAMS_H

#include "fw/agx_link.h"
#include "fw/g16/agx_g16_initdata.h"

/**
 * struct agx_g16_params - the module parameters of the M4's start-up, checked
 * @settings: those that go into the init data
 * @handshake: how RTKit is started
 * @stop_at_shutdown: whether the firmware is stopped before a reboot or kexec
 */
struct agx_g16_params {
	struct agx_g16_settings settings;
	enum agx_handshake handshake;
	bool stop_at_shutdown;
};

int agx_g16_params_get(struct agx_g16_params *params, struct device *dev,
		       const struct agx_g16_tuning *tuning);

#endif
