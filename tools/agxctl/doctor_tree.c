// SPDX-License-Identifier: GPL-2.0-only
/* doctor's checks of the device tree. */
#include "driver_code.h"

#include "contract.h"
#include "doctor.h"
#include "fw/agx_props.h"
#include "machine.h"
#include "mmu/agx_pgtable.h"
#include "system.h"

#define NEED_A_MAC	"agx is for " SUPPORTED_CHIPS "; elsewhere it runs only in its test rig"
#define NEED_FIRMWARE	"install Linux from a macOS 26.6.2 (25G83) boot stub"

#define BUILD_PROPERTY	"apple,firmware-build"

struct region {
	u64 start;
	u64 size;
};

/* Of a chip that is supported. */
static const struct contract *contract(void)
{
	return machine_chip()->contract;
}

#define loader_failure(...)	failure(contract()->loader_advice, __VA_ARGS__)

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
		return loader_failure("this is an %s, but the device tree has no GPU", chip->name);
	if (node)
		return failure(NEED_A_MAC, "the GPU %s is not supported",
			       list_first(node_strings(node, "compatible")));
	if (list_has(node_strings(DEVICE_TREE, "compatible"), "apple,arm-platform"))
		return failure(NEED_A_MAC, "this Mac's chip is not supported: %s",
			       list_join(node_strings(DEVICE_TREE, "compatible"), " "));

	return failure(NEED_A_MAC, "this machine is not a Mac with Apple silicon");
}

struct finding check_firmware(void)
{
	const char *build;

	if (!has_supported_gpu())
		return NO_SUPPORTED_GPU;

	build = read_line(path_in(gpu_node(), BUILD_PROPERTY));
	if (!build)
		return loader_failure(BUILD_PROPERTY " is missing");
	if (!equal(build, contract()->build()))
		return failure(NEED_FIRMWARE, "the firmware is %s; supported: %s", build,
			       contract()->build());

	return passed("%s", build);
}

static const void *get_property(const void *node, const char *name, int *length)
{
	const void *value;
	size_t size;

	/* check_firmware() reports another build: the driver's message needs printk's formats. */
	if (equal(name, BUILD_PROPERTY)) {
		value = contract()->build();
		size = strlen(value) + 1;
	} else {
		value = read_whole(path_in(node, name), &size);
	}
	*length = size;

	return value;
}

static const char *verdict(const struct agx_props *props)
{
	return props->error ? text_of("%s", props->why) : NULL;
}

static const char *judge_properties(const char *node)
{
	struct agx_props props = { .get = get_property, .node = node };

	contract()->judge_properties(&props);

	return verdict(&props);
}

/* @property has one entry for each string of its list of names, which must have all of @wanted. */
static const char *judge_names(const char *node, const char *property, const char *names,
			       const char *const *wanted)
{
	for (; *wanted; wanted++) {
		if (!list_has(node_strings(node, names), *wanted))
			return text_of("%s has no \"%s\"", property, *wanted);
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
	struct agx_props props = { .get = get_property, .node = node };
	const struct contract *wanted = contract();
	struct region regions[MAX_REGIONS];
	const char *name;

	for (size_t i = 0; (name = wanted->region(i)); i++) {
		struct region own = find_region(node, name);

		if (!own.start || !own.size)
			return text_of("memory region \"%s\" is missing or disabled", name);
		if ((own.start | own.size) % AGX_PAGE_SIZE)
			return text_of("memory region \"%s\" is not whole 16 KiB pages", name);

		regions[i] = own;
		for (size_t j = 0; j < i; j++) {
			if (own.start < regions[j].start + regions[j].size &&
			    regions[j].start < own.start + own.size)
				return text_of("memory regions \"%s\" and \"%s\" overlap",
					       wanted->region(j), name);
		}
		if (wanted->judge_region)
			wanted->judge_region(&props, i, own.start, own.size);
	}

	return verdict(&props);
}

/* NULL after the last. */
static const char *mailbox_role(size_t index)
{
	const char *name = contract()->mailboxes[index];

	if (name)
		return text_of("%s mailbox", name);

	return index ? NULL : "mailbox";
}

static const char *judge_suppliers(const char *node)
{
	const char *role;

	if (!node_reference(node, "power-domains", 0))
		return "the GPU's node has no power domain";

	for (size_t i = 0; (role = mailbox_role(i)); i++) {
		if (!node_reference(node, "mboxes", i))
			return text_of("the GPU's node has no %s", role);
	}

	return NULL;
}

struct finding check_boot_loader(void)
{
	const char *node = gpu_node(), *flaw;

	if (!has_supported_gpu())
		return NO_SUPPORTED_GPU;
	if (!node_is_enabled(node))
		return loader_failure("the boot loader has left the GPU's node disabled");

	flaw = judge_names(node, "reg", "reg-names", contract()->registers) ?:
	       judge_names(node, "mboxes", "mbox-names", contract()->mailboxes) ?:
	       judge_suppliers(node) ?: judge_regions(node) ?: judge_properties(node);

	return flaw ? loader_failure("%s", flaw) : passed("the GPU's node is complete");
}

static struct finding check_supplier(const char *property, size_t index, const char *role,
				     const char *module)
{
	if (!node_driver(node_reference(gpu_node(), property, index)))
		return failure(text_of("load %s, or boot a kernel that has it", module),
			       "the GPU's %s has no driver", role);

	return passed("the GPU's power domain and %s have their drivers",
		      index ? "mailboxes" : "mailbox");
}

struct finding check_suppliers(void)
{
	struct finding finding;
	const char *flaw, *role;

	if (!has_supported_gpu())
		return NO_SUPPORTED_GPU;

	/* check_boot_loader() fails for this. */
	flaw = judge_suppliers(gpu_node());
	if (flaw)
		return skipped("%s", flaw);

	/* This comes first, since a mailbox cannot probe without its power domain. */
	finding = check_supplier("power-domains", 0, "power domain", "apple-pmgr-pwrstate");

	for (size_t i = 0; finding.verdict == VERDICT_OK && (role = mailbox_role(i)); i++)
		finding = check_supplier("mboxes", i, role, "apple-mailbox");

	return finding;
}
