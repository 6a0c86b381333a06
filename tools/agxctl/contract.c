// SPDX-License-Identifier: GPL-2.0-only
#include "driver_code.h"

#include "contract.h"
#include "fw/g16/agx_g16_platform.h"
#include "fw/g16/agx_g16_tuning.h"
#include "fw/g17/agx_g17_platform.h"

_Static_assert(AGX_G17_REGIONS <= MAX_REGIONS, "room for the regions");

static const char *m4_build(void)
{
	return AGX_G16_BUILD;
}

static const char *m4_region(size_t index)
{
	static const char *const names[] = { "ttbs", "pagetables", "l2", "handoff", "firmware" };

	return index < ARRAY_SIZE(names) ? names[index] : NULL;
}

static void m4_judge_properties(struct agx_props *props)
{
	struct agx_g16_platform platform;
	struct agx_g16_tuning tuning;

	if (!agx_g16_check_firmware(props) && !agx_g16_platform_parse(&platform, props, 0))
		agx_g16_tuning_parse(&tuning, props, &platform);
}

const struct contract m4_contract = {
	.loader_advice = "boot with Gravity Linux's boot loader and device tree",
	.build = m4_build,
	.registers = { "asc", "sgx" },
	.region = m4_region,
	.judge_properties = m4_judge_properties,
};

static const char *a18_pro_build(void)
{
	return agx_g17_a18_pro.build;
}

static const char *a18_pro_region(size_t index)
{
	return index < AGX_G17_REGIONS ? agx_g17_region_name(index) : NULL;
}

static void a18_pro_judge_region(struct agx_props *props, size_t index, uint64_t start,
				 uint64_t size)
{
	agx_g17_check_region(props, index, start, size);
}

static void a18_pro_judge_properties(struct agx_props *props)
{
	struct agx_g17_platform platform;

	agx_g17_platform_parse(&platform, props, &agx_g17_a18_pro);
}

const struct contract a18_pro_contract = {
	.loader_advice = "no published boot loader is known to hand the A18 Pro's GPU over; "
			 "docs/hardware.md lists what its node needs",
	.build = a18_pro_build,
	.registers = { "sgx", "asc", "asc-secondary" },
	.mailboxes = { "primary", "secondary" },
	.region = a18_pro_region,
	.judge_region = a18_pro_judge_region,
	.judge_properties = a18_pro_judge_properties,
};
