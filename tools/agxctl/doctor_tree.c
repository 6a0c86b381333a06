// SPDX-License-Identifier: GPL-2.0-only
/* doctor's checks of the device tree. */
#include "driver_code.h"

#include "doctor.h"
#include "fw/agx_props.h"
#include "fw/g16/agx_g16_platform.h"
#include "fw/g16/agx_g16_tuning.h"
#include "machine.h"
#include "mmu/agx_pgtable.h"
#include "system.h"

#define NEED_A_MAC	"agx is for Macs with an M4; elsewhere it runs only in its test rig"
#define NEED_LOADER	"boot with Gravity Linux's boot loader and device tree"
#define NEED_FIRMWARE	"install Linux from a macOS 26.6.2 (25G83) boot stub"

static const char *const register_names[] = { "asc", "sgx" };
static const char *const region_names[] = { "ttbs", "pagetables", "l2", "handoff", "firmware" };

static const struct supplier {
	const char *property;
	const char *role;
	const char *module;
} suppliers[] = {
	/* In this order, since the mailbox cannot probe without its power domain. */
	{ "power-domains", "power domain", "apple-pmgr-pwrstate" },
	{ "mboxes", "mailbox", "apple-mailbox" },
};

struct region {
	u64 start;
	u64 size;
};

struct finding check_chip(void)
{
	const struct chip *chip = machine_chip();
	const char *node = gpu_node();

	if (chip && chip->advice)
		return failure(chip->advice, "the %s is not supported", chip->name);
	if (chip && node)
		return passed("%s in %s", chip->name,
			      read_line(DEVICE_TREE "/model") ?: "an unnamed machine");
	if (chip)
		return failure(NEED_LOADER, "this is an %s, but the device tree has no GPU",
			       chip->name);
	if (node)
		return failure(NEED_A_MAC, "the GPU %s is not supported",
			       list_first(node_strings(node, "compatible")));
	if (list_has(node_strings(DEVICE_TREE, "compatible"), "apple,arm-platform"))
		return failure(NEED_A_MAC, "this Mac's chip is not supported: %s",
			       list_join(node_strings(DEVICE_TREE, "compatible"), " "));

	return failure(NEED_A_MAC, "this machine is not a Mac with Apple silicon");
}

static const char *firmware_build(void)
{
	return read_line(path_in(gpu_node(), "apple,firmware-build"));
}

struct finding check_firmware(void)
{
	const char *build;

	if (!has_supported_gpu())
		return NO_SUPPORTED_GPU;

	build = firmware_build();
	if (!build)
		return failure(NEED_LOADER, "apple,firmware-build is missing");
	if (!equal(build, AGX_G16_BUILD))
		return failure(NEED_FIRMWARE, "the firmware is %s; supported: %s", build,
			       AGX_G16_BUILD);

	return passed("%s", build);
}

static const void *get_property(const void *node, const char *name, int *length)
{
	size_t size;
	const void *value = read_whole(path_in(node, name), &size);

	*length = size;

	return value;
}

static const char *judge_properties(const char *node)
{
	struct agx_props props = { .get = get_property, .node = node };
	struct agx_g16_platform platform;
	struct agx_g16_tuning tuning;
	size_t size;

	/* check_firmware() reports another build: the driver's message needs printk's formats. */
	read_whole(path_in(node, "apple,firmware-build"), &size);
	if (equal(firmware_build(), AGX_G16_BUILD) && size == sizeof(AGX_G16_BUILD))
		agx_g16_check_firmware(&props);

	if (props.error || agx_g16_platform_parse(&platform, &props, 0) ||
	    agx_g16_tuning_parse(&tuning, &props, &platform))
		return text_of("%s", props.why);

	return NULL;
}

static const char *judge_registers(const char *node)
{
	for (size_t i = 0; i < ARRAY_SIZE(register_names); i++) {
		if (!list_has(node_strings(node, "reg-names"), register_names[i]))
			return text_of("reg has no \"%s\"", register_names[i]);
	}

	return NULL;
}

/* The size is 0 for a region that is missing or disabled. */
static struct region find_region(const char *node, const char *name)
{
	struct list names = node_strings(node, "memory-region-names");

	for (size_t i = 0; i < names.count; i++) {
		const char *region, *reg;
		size_t size;

		if (!equal(names.items[i], name))
			continue;
		region = node_reference(node, "memory-region", i);
		if (!region || !node_is_enabled(region))
			continue;

		reg = read_whole(path_in(region, "reg"), &size);
		if (size >= 2 * sizeof(u64))
			return (struct region){ get_unaligned_be64(reg),
						get_unaligned_be64(reg + sizeof(u64)) };
	}

	return (struct region){};
}

static const char *judge_regions(const char *node)
{
	struct region regions[ARRAY_SIZE(region_names)];

	for (size_t i = 0; i < ARRAY_SIZE(regions); i++) {
		struct region own = find_region(node, region_names[i]);

		if (!own.start || !own.size)
			return text_of("memory region \"%s\" is missing or disabled",
				       region_names[i]);
		if ((own.start | own.size) % AGX_PAGE_SIZE)
			return text_of("memory region \"%s\" is not whole 16 KiB pages",
				       region_names[i]);

		regions[i] = own;
		for (size_t j = 0; j < i; j++) {
			if (own.start < regions[j].start + regions[j].size &&
			    regions[j].start < own.start + own.size)
				return text_of("memory regions \"%s\" and \"%s\" overlap",
					       region_names[j], region_names[i]);
		}
	}

	return NULL;
}

struct finding check_boot_loader(void)
{
	const char *node = gpu_node(), *flaw;

	if (!has_supported_gpu())
		return NO_SUPPORTED_GPU;
	if (!node_is_enabled(node))
		return failure(NEED_LOADER, "the boot loader has left the GPU's node disabled");

	flaw = judge_registers(node) ?: judge_regions(node) ?: judge_properties(node);

	return flaw ? failure(NEED_LOADER, "%s", flaw) : passed("the GPU's node is complete");
}

struct finding check_suppliers(void)
{
	if (!has_supported_gpu())
		return NO_SUPPORTED_GPU;

	for (size_t i = 0; i < ARRAY_SIZE(suppliers); i++) {
		const struct supplier *supplier = &suppliers[i];
		const char *node = node_reference(gpu_node(), supplier->property, 0);

		if (!node)
			return failure(NEED_LOADER, "the GPU's node has no %s", supplier->role);
		if (!node_driver(node))
			return failure(text_of("load %s, or boot a kernel that has it",
					       supplier->module),
				       "the GPU's %s has no driver", supplier->role);
	}

	return passed("the GPU's power domain and mailbox have their drivers");
}
