// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The M4's device-tree contract
 *
 * The boot loader completes the GPU's node with the firmware's identity, the
 * chip's fused performance states, and a copy of every property that Apple's
 * own device tree has for the GPU. The copies are named "apple,sgx-*" and are
 * little-endian; everything else is in ordinary cells.
 *
 * Voltages and power differ from chip to chip, so they are checked for sense and
 * never against constants. Each function returns the reader's error.
 *
 * agxctl links this file, the tuning and what they call, to judge a node with no
 * module loaded. tools/agxctl/driver_code.h has the kernel helpers they may use.
 */

#include <linux/align.h>
#include <linux/array_size.h>
#include <linux/errno.h>
#include <linux/limits.h>
#include <linux/unaligned.h>

#include "fw/agx_props.h"
#include "fw/g16/agx_g16_platform.h"
#include "mmu/agx_pgtable.h"

#define PHYS_LIMIT		BIT_ULL(AGX_PA_BITS)
#define MAX_POWER_MW		80000
#define IRQ_RECORD_SIZE		20
#define DEFAULT_MEMORY_CONTROLLERS 0x3
/* Read on a MacBook Air. That other boards have the same sensors is a guess. */
#define DEFAULT_SENSOR_MASK	0x6b79

/* A ladder is a property with one cell for each performance state. */
static const struct ladder {
	const char *name;
	size_t member;
	bool rises;
} ladders[] = {
	{ "apple,m4-freq-a", offsetof(struct agx_g16_state, high_mhz), true },
	{ "apple,m4-freq-b", offsetof(struct agx_g16_state, low_mhz), true },
	{ "apple,m4-index-a", offsetof(struct agx_g16_state, high_row) },
	{ "apple,m4-index-b", offsetof(struct agx_g16_state, low_row) },
	{ "apple,m4-core-voltage", offsetof(struct agx_g16_state, core_mv) },
	{ "apple,m4-memory-voltage", offsetof(struct agx_g16_state, sram_mv) },
	{ "apple,m4-relative-a", offsetof(struct agx_g16_state, relative_power) },
	{ "apple,m4-relative-b", offsetof(struct agx_g16_state, relative_boost) },
};

int agx_g16_check_firmware(struct agx_props *props)
{
	agx_props_check_firmware(props, AGX_G16_BUILD);
	return props->error;
}

static u32 count_states(struct agx_props *props)
{
	int length;
	u32 count;

	if (!agx_props_need(props, ladders[0].name, &length))
		return 0;

	count = length / sizeof(u32);
	if (count >= 2 && count <= AGX_G16_MAX_STATES)
		return count;

	agx_props_refuse(props, -EINVAL, "%s has %u states; supported: 2 to %d", ladders[0].name,
			 count, AGX_G16_MAX_STATES);
	return 0;
}

/* The cells must start at 0 and grow by at least @min_step. */
static void check_rise(struct agx_props *props, const char *name, const __be32 *cells, u32 count,
		       u32 min_step)
{
	u64 previous = 0;

	for (u32 i = 0; i < count; i++) {
		u32 value = get_unaligned_be32(&cells[i]);

		if (i ? value < previous + min_step : value != 0)
			agx_props_refuse(props, -EINVAL,
					 "%s has %u for state %u; supported: values that rise from 0",
					 name, value, i);
		previous = value;
	}
}

static void read_ladder(struct agx_g16_platform *platform, struct agx_props *props,
			const struct ladder *ladder)
{
	u32 count = platform->state_count;
	const __be32 *cells = agx_props_need_exactly(props, ladder->name, count * sizeof(u32));

	if (!cells)
		return;

	if (ladder->rises)
		check_rise(props, ladder->name, cells, count, 1);
	for (u32 i = 0; i < count; i++) {
		u32 *member = (void *)&platform->states[i] + ladder->member;

		*member = get_unaligned_be32(&cells[i]);
	}
}

static u32 read_max_power(struct agx_props *props, u32 state_count)
{
	const char *name = "apple,m4-max-power-mw";
	const char *older = "apple,m4-power-mw";
	const __be32 *cells;
	u32 power;

	if (agx_props_has(props, name) || !agx_props_has(props, older)) {
		power = agx_props_be32(props, name);
	} else {
		name = older;
		cells = agx_props_need_exactly(props, name, state_count * sizeof(u32));
		if (!cells || !state_count)
			return 0;

		check_rise(props, name, cells, state_count, 0);
		power = get_unaligned_be32(&cells[state_count - 1]);
	}

	agx_props_check_range(props, name, power, 1, MAX_POWER_MW);
	return power;
}

static u32 read_period_ticks(struct agx_props *props)
{
	const char *in_ticks = "apple,sgx-gpu-pwr-sample-period-aic-clks";
	const char *in_ms = "apple,sgx-gpu-power-sample-period";
	u32 period;

	if (agx_props_has(props, in_ticks)) {
		period = agx_props_le32(props, in_ticks, 0);
		agx_props_check_range(props, in_ticks, period, AGX_G16_TICKS_PER_MS, U32_MAX);
		return period;
	}

	agx_props_need_exactly(props, in_ms, sizeof(u32));
	period = agx_props_le32(props, in_ms, 0);
	agx_props_check_range(props, in_ms, period, 1, U32_MAX / AGX_G16_TICKS_PER_MS);
	return period * AGX_G16_TICKS_PER_MS;
}

/* The last of one or two records starts with the address of a register. */
static u64 read_irq_page(struct agx_props *props)
{
	const char *name = "apple,sgx-meta-sw-interrupt";
	int length;
	const void *records = agx_props_need(props, name, &length);
	u64 address;

	if (!records)
		return 0;

	if (length != IRQ_RECORD_SIZE && length != 2 * IRQ_RECORD_SIZE) {
		agx_props_refuse(props, -EINVAL, "%s has %d bytes; supported: %d or %d", name,
				 length, IRQ_RECORD_SIZE, 2 * IRQ_RECORD_SIZE);
		return 0;
	}

	address = get_unaligned_le64(records + length - IRQ_RECORD_SIZE);
	if (address < AGX_PAGE_SIZE || address >= PHYS_LIMIT)
		agx_props_refuse(props, -EINVAL,
				 "%s names address %#llx; supported: 16 KiB to 4 TiB", name,
				 address);
	return ALIGN_DOWN(address, AGX_PAGE_SIZE);
}

static u64 read_sensor_mask(struct agx_props *props)
{
	const char *name = "apple,m4-sensor-mask";
	int length;
	const void *value = props->get(props->node, name, &length);

	if (!value)
		return DEFAULT_SENSOR_MASK;
	if (length == sizeof(u32))
		return get_unaligned_be32(value);
	if (length == sizeof(u64))
		return get_unaligned_be64(value);

	agx_props_refuse(props, -EINVAL, "%s has %d bytes; supported: 4 or 8", name, length);
	return 0;
}

static void read_masks(struct agx_g16_platform *platform, struct agx_props *props)
{
	const char *cores = "apple,m4-core-mask";
	const char *controllers = "apple,sgx-active-mcc-bit-vector";

	platform->core_mask = agx_props_be32(props, cores);
	agx_props_check_range(props, cores, platform->core_mask, 1, BIT(AGX_G16_CORE_SLOTS) - 1);

	platform->memory_controllers = agx_props_le32(props, controllers,
						      DEFAULT_MEMORY_CONTROLLERS);
	agx_props_check_range(props, controllers, platform->memory_controllers, 1, U32_MAX);

	platform->sensor_mask = read_sensor_mask(props);
}

int agx_g16_platform_parse(struct agx_g16_platform *platform, struct agx_props *props,
			   u64 sgx_base)
{
	*platform = (struct agx_g16_platform){ .sgx_base = sgx_base };

	platform->revision = agx_props_be32(props, "apple,chip-revision");
	platform->has_gpc = !agx_props_le32(props, "apple,sgx-no-gpc", 0);
	platform->irq_page = read_irq_page(props);
	platform->period_ticks = read_period_ticks(props);
	read_masks(platform, props);

	platform->state_count = count_states(props);
	for (unsigned int i = 0; i < ARRAY_SIZE(ladders); i++)
		read_ladder(platform, props, &ladders[i]);
	platform->max_power_mw = read_max_power(props, platform->state_count);

	return props->error;
}
