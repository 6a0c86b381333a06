// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Reading the GPU's node
 *
 * The boot loader describes the GPU in dozens of properties, some big-endian
 * and some little-endian. A reader keeps the first refusal and ignores later
 * ones, so a parser reads on without checking each step, and the user gets one
 * message. Properties come through a callback, so tests need no device tree.
 */

#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/sprintf.h>
#include <linux/stdarg.h>
#include <linux/string.h>
#include <linux/unaligned.h>

#include "fw/agx_props.h"

#define SHOWN_BUILD_LENGTH	48
#define PRIVATE_VM_BASE		0xfffffc0000000000ULL
#define PRIVATE_VM_SIZE		0x2000000000ULL

void agx_props_refuse(struct agx_props *props, int error, const char *format, ...)
{
	va_list args;

	if (props->error)
		return;

	props->error = error;
	va_start(args, format);
	vsnprintf(props->why, sizeof(props->why), format, args);
	va_end(args);
}

bool agx_props_has(const struct agx_props *props, const char *name)
{
	int length;

	return props->get(props->node, name, &length);
}

/* A property of any length, or NULL after a refusal. */
const void *agx_props_need(struct agx_props *props, const char *name, int *length)
{
	const void *value = props->get(props->node, name, length);

	if (!value)
		agx_props_refuse(props, -EINVAL,
				 "%s is missing; a supported boot loader provides it", name);
	return value;
}

/* A property of @length bytes, or NULL after a refusal. */
const void *agx_props_need_exactly(struct agx_props *props, const char *name, int length)
{
	int found;
	const void *value = agx_props_need(props, name, &found);

	if (value && found != length) {
		agx_props_refuse(props, -EINVAL, "%s has %d bytes; supported: %d", name, found,
				 length);
		return NULL;
	}
	return value;
}

/* One ordinary cell, or 0 after a refusal. */
u32 agx_props_be32(struct agx_props *props, const char *name)
{
	const void *value = agx_props_need_exactly(props, name, sizeof(u32));

	return value ? get_unaligned_be32(value) : 0;
}

/* An optional word copied from Apple's device tree; @fallback if it is absent or refused. */
u32 agx_props_le32(struct agx_props *props, const char *name, u32 fallback)
{
	const void *value = NULL;

	if (agx_props_has(props, name))
		value = agx_props_need_exactly(props, name, sizeof(u32));

	return value ? get_unaligned_le32(value) : fallback;
}

void agx_props_check_range(struct agx_props *props, const char *name, u32 value, u32 min, u32 max)
{
	if (value < min || value > max)
		agx_props_refuse(props, -EINVAL, "%s is %u; supported: %u to %u", name, value, min,
				 max);
}

static void check_build(struct agx_props *props, const char *supported)
{
	int length;
	const char *build = props->get(props->node, "apple,firmware-build", &length);

	if (!build)
		agx_props_refuse(props, -ENODEV, "apple,firmware-build is missing; supported: %s",
				 supported);
	else if (length != strlen(supported) + 1 || memcmp(build, supported, length))
		agx_props_refuse(props, -ENODEV,
				 "apple,firmware-build is \"%*pE\"; supported: %s (macOS 26.6.2)",
				 (int)strnlen(build, min(length, SHOWN_BUILD_LENGTH)), build,
				 supported);
}

/* The address map assumes that the firmware keeps exactly this range to itself. */
static void check_private_vm(struct agx_props *props)
{
	const char *name = "apple,rtkit-private-vm-region";
	const void *value = agx_props_need_exactly(props, name, 2 * sizeof(u64));
	u64 base, size;

	if (!value)
		return;

	base = get_unaligned_be64(value);
	size = get_unaligned_be64(value + sizeof(u64));
	if (base != PRIVATE_VM_BASE || size != PRIVATE_VM_SIZE)
		agx_props_refuse(props, -EINVAL, "%s is %#llx+%#llx; supported: %#llx+%#llx", name,
				 base, size, PRIVATE_VM_BASE, PRIVATE_VM_SIZE);
}

/* What every boot loader says of the firmware. Only @build has the structures that are known. */
void agx_props_check_firmware(struct agx_props *props, const char *build)
{
	check_build(props, build);
	check_private_vm(props);
}
