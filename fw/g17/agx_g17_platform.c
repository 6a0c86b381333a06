// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The A18 Pro's device-tree contract
 *
 * The boot loader completes the GPU's node with the firmware's identity, and with a
 * copy of every property that Apple's own device tree has for the GPU. The copies
 * are named "apple,sgx-*" and are little-endian.
 *
 * The unexplained constants of the init data hold for one table of frequencies and
 * one period, so others are refused. Voltages differ from chip to chip.
 *
 * agxctl links this file and the chip's tables, to judge a node with no module
 * loaded. tools/agxctl/driver_code.h has the kernel helpers they may use.
 */

#include <linux/errno.h>
#include <linux/sizes.h>
#include <linux/unaligned.h>

#include "fw/agx_props.h"
#include "fw/g17/agx_g17_platform.h"

#define CONTRACT_VERSION	1
#define HZ_IN_MHZ		1000000
/* No chip is known to come near it. */
#define MAX_MV			2000

#define REGION(name, prefix, size) \
	{ name, "apple,sgx-" prefix "-base", "apple,sgx-" prefix "-size", size }

static const struct region {
	const char *name;
	const char *base_property;
	const char *size_property;
	u64 least_size;
} regions[AGX_G17_REGIONS] = {
	[AGX_G17_REGION_TTBS] = REGION("ttbs", "gpu-region", SZ_16K),
	[AGX_G17_REGION_PAGETABLES] = REGION("pagetables", "gfx-shared-region", SZ_512K),
	[AGX_G17_REGION_L2] = REGION("l2", "gfx-shared-l2-region", SZ_16K),
	[AGX_G17_REGION_HANDOFF] = REGION("handoff", "gfx-handoff", SZ_16K),
	[AGX_G17_REGION_FIRMWARE] = REGION("firmware", "gfx-data", SZ_16K),
	[AGX_G17_REGION_FIRMWARE_SECONDARY] = REGION("firmware-secondary", "gfx1-data", SZ_16K),
};

/* A row of Apple's table of performance states. */
struct row {
	__le32 hz;
	__le32 mv;
};

const char *agx_g17_region_name(enum agx_g17_region region)
{
	return regions[region].name;
}

/* The copy is optional. If it disagrees, the firmware uses other memory than the driver would. */
static void check_region_copy(struct agx_props *props, const struct region *region,
			      const char *name, u64 expected)
{
	const void *value;

	if (!agx_props_has(props, name))
		return;

	value = agx_props_need_exactly(props, name, sizeof(u64));
	if (value && get_unaligned_le64(value) != expected)
		agx_props_refuse(props, -EINVAL,
				 "%s is %#llx; supported: %#llx, as in memory region \"%s\"", name,
				 (u64)get_unaligned_le64(value), expected, region->name);
}

int agx_g17_check_region(struct agx_props *props, enum agx_g17_region region, u64 base, u64 size)
{
	const struct region *wanted = &regions[region];

	if (size < wanted->least_size)
		agx_props_refuse(props, -EINVAL,
				 "memory region \"%s\" has %#llx bytes; supported: %#llx or more",
				 wanted->name, size, wanted->least_size);
	check_region_copy(props, wanted, wanted->base_property, base);
	check_region_copy(props, wanted, wanted->size_property, size);

	return props->error;
}

static void check_value(struct agx_props *props, int error, const char *name, u32 found,
			u32 supported)
{
	if (found != supported)
		agx_props_refuse(props, error, "%s is %u; supported: %u", name, found, supported);
}

static void check_copied_value(struct agx_props *props, const char *name, u32 supported)
{
	const void *value = agx_props_need_exactly(props, name, sizeof(u32));

	if (value)
		check_value(props, -EINVAL, name, get_unaligned_le32(value), supported);
}

static void check_firmware(struct agx_props *props, const struct agx_g17_chip *chip)
{
	const char *name = "apple,neo-boot-abi";

	check_value(props, -ENODEV, name, agx_props_be32(props, name), CONTRACT_VERSION);
	agx_props_check_firmware(props, chip->build);
}

static void read_rail(u32 *state_mv, struct agx_props *props, const char *name,
		      const struct agx_g17_chip *chip)
{
	const struct row *rows =
		agx_props_need_exactly(props, name, chip->row_count * sizeof(*rows));

	if (!rows)
		return;

	for (unsigned int i = 0; i < chip->row_count; i++) {
		u32 hz = get_unaligned_le32(&rows[i].hz), supported = chip->row_mhz[i] * HZ_IN_MHZ;
		u32 mv = get_unaligned_le32(&rows[i].mv);

		if (hz != supported)
			agx_props_refuse(props, -EINVAL, "%s has %u Hz in row %u; supported: %u",
					 name, hz, i, supported);
		if ((hz && !mv) || mv > MAX_MV)
			agx_props_refuse(props, -EINVAL,
					 "%s has %u mV in row %u; supported: 1 to %u", name, mv, i,
					 MAX_MV);
	}

	for (unsigned int i = 0; i < chip->state_count; i++)
		state_mv[i] = get_unaligned_le32(&rows[chip->states[i].high_row].mv);
}

int agx_g17_platform_parse(struct agx_g17_platform *platform, struct agx_props *props,
			   const struct agx_g17_chip *chip)
{
	*platform = (struct agx_g17_platform) { .chip = chip };

	check_firmware(props, chip);
	check_copied_value(props, "apple,sgx-perf-state-count", chip->row_count);
	check_copied_value(props, "apple,sgx-perf-state-table-count", 1);
	check_copied_value(props, "apple,sgx-gpu-power-sample-period", chip->period_ms);
	read_rail(platform->core_mv, props, "apple,sgx-perf-states", chip);
	read_rail(platform->sram_mv, props, "apple,sgx-perf-states-sram", chip);

	return props->error;
}
