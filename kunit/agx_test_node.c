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
