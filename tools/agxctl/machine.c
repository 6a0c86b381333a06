// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <stdint.h>
#include <string.h>

#include "contract.h"
#include "machine.h"
#include "system.h"

/* Deep enough for a power domain, which lies in a power manager in the SoC. */
#define ANY_NODE	DEVICE_TREE "/{*,*/*,*/*/*}"

#define KEEP_SOFTWARE	"agx drives only " SUPPORTED_CHIPS "; keep the software renderer"

#define AGX_UNSUPPORTED_CHIP(name, id) \
	{ "Apple " name, "apple," id, { "apple,agx-" id }, .advice = KEEP_SOFTWARE }

static const struct chip chips[] = {
	{ "Apple M4", "apple,t8132", { "apple,agx-t8132" }, .contract = &m4_contract },
	{ "Apple A18 Pro", "apple,t8140", { "apple,agx-t8140" }, .contract = &a18_pro_contract },
#include "fw/agx_unsupported_chips.h"
	{ "Apple M1 or M2", "apple,t60[02]?", { "apple,agx-g1[34]?", "apple,agx-t81[01]?" },
	  .advice = "use Asahi Linux's own driver, asahi" },
};

struct list node_strings(const char *node, const char *property)
{
	size_t size;
	const char *bytes = read_whole(path_in(node, property), &size);

	return split_at_nul(bytes, size);
}

static bool is_compatible(const char *node, const char *pattern)
{
	struct list names = node_strings(node, "compatible");

	list_for_each(name, names) {
		if (pattern && !fnmatch(pattern, name, 0))
			return true;
	}

	return false;
}

bool node_is_enabled(const char *node)
{
	const char *status = read_line(path_in(node, "status"));

	return !status || equal(status, "okay") || equal(status, "ok");
}

const char *gpu_node(void)
{
	struct list nodes = find_paths(DEVICE_TREE "/{,*/}gpu*");

	list_for_each(node, nodes) {
		if (is_compatible(node, "apple,agx-*"))
			return node;
	}

	return NULL;
}

const struct chip *machine_chip(void)
{
	const char *node = gpu_node();

	for (const struct chip *chip = chips; chip < chips + ARRAY_SIZE(chips); chip++) {
		if (node ? is_compatible(node, chip->gpu[0]) || is_compatible(node, chip->gpu[1]) :
			   is_compatible(DEVICE_TREE, chip->soc))
			return chip;
	}

	return NULL;
}

bool has_supported_gpu(void)
{
	const struct chip *chip = machine_chip();

	return chip && chip->contract && gpu_node();
}

const char *node_reference(const char *node, const char *property, size_t index)
{
	struct list handles = find_paths(ANY_NODE "/phandle");
	size_t size, cell = sizeof(uint32_t);
	const char *cells = read_whole(path_in(node, property), &size);

	if (index >= size / cell)
		return NULL;

	list_for_each(path, handles) {
		const char *handle = read_whole(path, &size);

		if (size == cell && !memcmp(handle, cells + index * cell, cell))
			return folder_of(path);
	}

	return NULL;
}

const char *node_device(const char *node)
{
	struct list links = find_paths("/sys/bus/platform/devices/*/of_node");

	list_for_each(link, links) {
		if (equal(resolve(link), node))
			return folder_of(link);
	}

	return NULL;
}

const char *node_driver(const char *node)
{
	const char *device = node_device(node);

	return device ? link_name(path_in(device, "driver")) : NULL;
}
