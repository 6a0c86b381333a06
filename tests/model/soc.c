// SPDX-License-Identifier: GPL-2.0-only
#include "soc.h"
#include "uat.h"

#define BRIDGE_ENABLE		BIT(0)

static const u32 bridge_at_reset[] = { 0x00010000, 0x000413b0 };

void soc_reset_bridge(u32 bridge[2])
{
	memcpy(bridge, bridge_at_reset, sizeof(bridge_at_reset));
}

void soc_check_bridge(struct model *m, const u32 bridge[2])
{
	for (size_t i = 0; i < ARRAY_SIZE(bridge_at_reset); i++)
		if (bridge[i] != (bridge_at_reset[i] | BRIDGE_ENABLE))
			violation(m, "bridge", "at RUN sgx+%#zx is %#x, expected %#llx",
				  BRIDGE_0 + 4 * i, bridge[i], bridge_at_reset[i] | BRIDGE_ENABLE);
}

u32 soc_write_domain(struct model *m, u32 value)
{
	if ((value & PS_TARGET) != PS_ON && m->uat->on) {
		violation(m, "power-cut", "the domain's target was set to %u after RUN",
			  value & PS_TARGET);
		model_crash(m, "power cut");
	}
	return value & ~PS_ACTUAL;
}
