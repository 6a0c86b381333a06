// SPDX-License-Identifier: GPL-2.0-only

/* A device-tree node in memory, which works on kernels without device-tree support. */

#include <kunit/test.h>
#include <linux/hex.h>
#include <linux/list.h>
#include <linux/string.h>
#include <linux/unaligned.h>

#include "fw/agx_props.h"
#include "fw/g16/agx_g16_initdata.h"
#include "kunit/agx_test_node.h"
#include "kunit/vectors/agx_g16_board_vectors.h"

struct test_property {
	struct list_head link;
	const char *name;
	void *value;
	int length;
};

struct test_node {
	struct agx_props props;
	struct kunit *test;
	struct list_head properties;	/* newest first */
};

/* What the parser reads of a MacBook Neo. */
static const struct {
	const char *name;
	const char *hex;
} j700_properties[] = {
	{ "apple,neo-boot-abi", "00000001" },
	{ "apple,firmware-build", "6d426f6f742d31383030302e3136312e3900" },
	{ "apple,rtkit-private-vm-region", "fffffc00000000000000002000000000" },
	{ "apple,sgx-perf-state-count", "10000000" },
	{ "apple,sgx-perf-state-table-count", "01000000" },
	{ "apple,sgx-gpu-power-sample-period", "10000000" },
	{ "apple,sgx-gfx-shared-region-base", "0080f3ff01010000" },
	{ "apple,sgx-gfx-shared-region-size", "0000080000000000" },
	{ "apple,sgx-perf-states",
	  "000000007d00000080782514530200000053531d6702000080eed5247b02000000ff712fad02000000285037da020000005ebe380c0300000048f13e0c0300004081c33e2f03000080c8bc452f0300000020aa446103000080bb2c4c610300000095c347750300008042c04f750300008027094fbb030000806b9e57bb030000"
	},
	{ "apple,sgx-perf-states-sram",
	  "00000000fd02000080782514fd0200000053531dfd02000080eed524fd02000000ff712ffd02000000285037fd020000005ebe380c0300000048f13e0c0300004081c33e2f03000080c8bc452f0300000020aa446103000080bb2c4c610300000095c347750300008042c04f750300008027094fbb030000806b9e57bb030000"
	},
};

static const void *get_property(const void *data, const char *name, int *length)
{
	const struct test_node *node = data;
	const struct test_property *property;

	list_for_each_entry(property, &node->properties, link) {
		if (!strcmp(property->name, name)) {
			*length = property->length;
			return property->value;
		}
	}
	return NULL;
}

void agx_test_node_set(struct agx_props *props, const char *name, const char *hex)
{
	struct test_node *node = container_of(props, struct test_node, props);
	struct test_property *property = agx_alloc_zeroed(node->test, sizeof(*property));

	property->name = name;
	list_add(&property->link, &node->properties);
	if (!hex)
		return;

	/* An allocation of its own lets KASAN see a read past the end. */
	property->length = strlen(hex) / 2;
	property->value = agx_alloc_zeroed(node->test, property->length);
	KUNIT_ASSERT_EQ(node->test, hex2bin(property->value, hex, property->length), 0);
}

struct agx_props *agx_test_node(struct kunit *test, const char *board)
{
	struct test_node *node = agx_alloc_zeroed(test, sizeof(*node));

	node->props = (struct agx_props){ .get = get_property, .node = node };
	node->test = test;
	INIT_LIST_HEAD(&node->properties);

	for (unsigned int i = 0; i < ARRAY_SIZE(property_vectors); i++) {
		const struct property_vector *vector = &property_vectors[i];

		if (!strcmp(vector->board, board))
			agx_test_node_set(&node->props, vector->name, vector->hex);
	}
	for (unsigned int i = 0; i < ARRAY_SIZE(j700_properties) && !strcmp(board, "j700"); i++)
		agx_test_node_set(&node->props, j700_properties[i].name, j700_properties[i].hex);

	KUNIT_ASSERT_FALSE(test, list_empty(&node->properties));
	return &node->props;
}

int agx_test_node_parse(struct agx_props *props, struct agx_g16_inputs *in)
{
	/* The address and size of "asc", then those of "sgx". */
	const __be64 *reg = agx_props_need_exactly(props, "reg", 4 * sizeof(*reg));

	in->settings = (struct agx_g16_settings){
		.profile = AGX_G16_PROFILE_DEFAULT,
		.idle_power_off = true,
		.soft_faults = true,
		.temperature_limit = AGX_G16_TEMPERATURE_LIMIT,
	};

	return props->error ?:
	       agx_g16_platform_parse(&in->platform, props, get_unaligned_be64(&reg[2])) ?:
	       agx_g16_tuning_parse(&in->tuning, props, &in->platform);
}
