// SPDX-License-Identifier: GPL-2.0-only

/* The A18 Pro's start-up memory, byte for byte and at the reference driver's addresses. */

#include <linux/hex.h>

#include "fw/g17/agx_g17_chip.c"
#include "fw/g17/agx_g17_image.c"
#include "fw/g17/agx_g17_initdata.c"

#include "fw/agx_props.h"
#include "kunit/agx_test_node.h"
#include "kunit/vectors/agx_g17_init_vectors.h"

AGX_VECTOR_PARAMS(image);
AGX_VECTOR_PARAMS(root);
AGX_VECTOR_PARAMS(main_config);
AGX_VECTOR_PARAMS(voltages);

/* Each run is an allocation of its own, so that KASAN sees a write past its end. */
struct fixture {
	struct kunit *test;
	void *runs[ARRAY_SIZE(a18_pro_memory)];
};

static void *at(const void *memory, u64 va)
{
	const struct fixture *f = memory;

	for (unsigned int i = 0; i < ARRAY_SIZE(f->runs); i++)
		if (va - a18_pro_memory[i].va < a18_pro_memory[i].pages * AGX_PAGE_SIZE)
			return f->runs[i] + (va - a18_pro_memory[i].va);

	KUNIT_FAIL_AND_ABORT(f->test, "no run holds %#llx", va);
	return NULL;
}

static struct fixture *image_of(struct kunit *test, struct agx_props *props)
{
	struct fixture *f = agx_alloc_zeroed(test, sizeof(*f));
	struct agx_g17_platform platform;

	f->test = test;
	KUNIT_ASSERT_EQ_MSG(test, agx_g17_platform_parse(&platform, props, &agx_g17_a18_pro), 0,
			    "%s", props->why);
	for (unsigned int i = 0; i < ARRAY_SIZE(f->runs); i++)
		f->runs[i] = agx_alloc_zeroed(test, a18_pro_memory[i].pages * AGX_PAGE_SIZE);
	agx_g17_encode_image(&(struct agx_g17_image) { at, f }, &platform);

	return f;
}

static struct fixture *example_image(struct kunit *test)
{
	return image_of(test, agx_test_node(test, "j700"));
}

/* Expects @size bytes at @va to be @value, and zeroes them. */
static void take(struct fixture *f, u64 va, size_t size, u64 value)
{
	__le64 found = 0;

	memcpy(&found, at(f, va), min(size, sizeof(found)));
	KUNIT_EXPECT_EQ_MSG(f->test, le64_to_cpu(found), value, "at %#llx", va);
	memset(at(f, va), 0, size);
}

/* The vectors show the state area without it. */
static void take_opening(struct fixture *f)
{
	for (u32 offset = 0; offset < 0x30; offset += 0x10) {
		take(f, 0xfffffc2000020300 + offset, 4, 1);
		take(f, 0xfffffc20001973c0 + offset, 4, 1);
	}
}

static void object_matches(struct kunit *test)
{
	const struct image_vector *v = test->param_value;
	struct fixture *f = example_image(test);

	take_opening(f);
	AGX_EXPECT_DIGEST(test, v->out, at(f, v->va), v->out.size);
}

static void rest_is_the_job_tables_and_a_counter(struct kunit *test)
{
	static const u64 tables[] = { 0xfffffc20c07d0000, 0xfffffc20c07f8000 };
	struct fixture *f = example_image(test);

	for (unsigned int i = 0; i < ARRAY_SIZE(tables); i++) {
		take(f, tables[i] + 0x00, 8, 0x0001000000000013);
		take(f, tables[i] + 0x08, 8, i ? 0 : 0x20);
		take(f, tables[i] + 0x30, 8, 0xfffffc20c0018000);
		take(f, tables[i] + 0x38, 8, 0xfffffc20c0000000);
		take(f, tables[i] + 0x40, 8, 0x0101000000000223);
		take(f, tables[i] + 0x48, 8, i ? 0 : 0x82);
		take(f, tables[i] + 0x70, 8, 0xfffffc20c00b0000);
		take(f, tables[i] + 0x78, 8, 0xfffffc20c00000c0);
	}
	take(f, 0xfffffc2001600000, 4, 1);

	for (unsigned int i = 0; i < ARRAY_SIZE(image_vectors); i++)
		memset(at(f, image_vectors[i].va), 0, image_vectors[i].out.size);
	for (unsigned int i = 0; i < ARRAY_SIZE(f->runs); i++)
		AGX_EXPECT_FILLED(test, f->runs[i], 0, a18_pro_memory[i].pages * AGX_PAGE_SIZE);
}

static void root_matches(struct kunit *test)
{
	const struct root_vector *v = test->param_value;
	struct agx_g17_root *root = agx_alloc_zeroed(test, sizeof(*root));

	agx_g17_encode_root(root, v->instance, &(struct agx_g17_root_args) {
		.version = v->version[0] | v->version[1] << 16 | v->version[2] << 32 |
			   v->version[3] << 48,
		.region_a = v->region_a,
		.main_config = v->main_config,
		.region_c = v->region_c,
		.status_a = v->status_a,
		.status_b = v->status_b,
		.shared_config = v->shared_config,
		.secondary_config = v->secondary_config,
	});
	AGX_EXPECT_DIGEST(test, v->out, root,
			  v->instance ? sizeof(*root) : offsetof(typeof(*root), shared_config));
}

static void main_config_matches(struct kunit *test)
{
	const struct main_config_vector *v = test->param_value;
	struct agx_g17_main_config *config = agx_alloc_zeroed(test, sizeof(*config));
	struct agx_g17_main_config_args args = {
		.hardware_data = v->hwdata,
		.unk_008 = v->unk_08,
		.blank_page = v->pages[0],
		.pool_table_low = v->pages[1],
		.pool_table = v->pages[2],
		.bank_table_low = v->pages[3],
		.bank_table = v->pages[4],
		.power = v->power_block,
	};
	__le64 *channels = (void *)&config->channels;

	memcpy(args.views, v->views, sizeof(args.views));
	agx_g17_encode_main_config(config, v->instance, &args);
	/* The driver's own channel tables are in the vectors of the whole image. */
	for (unsigned int i = 0; i < ARRAY_SIZE(v->channels); i++)
		channels[i] = cpu_to_le64(v->channels[i]);
	AGX_EXPECT_DIGEST(test, v->out, config, 0x600);
}

static void set_rail(struct kunit *test, struct agx_props *props, const char *name, const u64 *mv)
{
	const struct voltages_vector *v = test->param_value;
	__le32 rows[ARRAY_SIZE(v->state_mhz)][2];
	char *hex = agx_alloc_zeroed(test, 2 * sizeof(rows) + 1);

	for (unsigned int i = 0; i < ARRAY_SIZE(rows); i++) {
		rows[i][0] = cpu_to_le32(v->state_mhz[i] * 1000000);
		rows[i][1] = cpu_to_le32(mv[i]);
	}
	bin2hex(hex, rows, sizeof(rows));
	agx_test_node_set(props, name, hex);
}

static void voltages_are_the_machines_own(struct kunit *test)
{
	const struct voltages_vector *v = test->param_value;
	struct agx_props *props = agx_test_node(test, "j700");
	const struct agx_g17_hardware_data *hw;

	set_rail(test, props, "apple,sgx-perf-states", v->state_core_mv);
	set_rail(test, props, "apple,sgx-perf-states-sram", v->state_sram_mv);
	hw = at(image_of(test, props), AGX_G17_VA_BUNDLE);
	AGX_EXPECT_OBJECT(test, v->out, hw);
}

static void init_messages_name_the_roots(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, agx_g17_init_message(AGX_G17_PRIMARY), 0x00810c20001a8000);
	KUNIT_EXPECT_EQ(test, agx_g17_init_message(AGX_G17_SECONDARY), 0x00810c20001b0000);
}

static void status_words_are_written_only_where_zero(struct kunit *test)
{
	struct agx_g17_status_b *status = agx_alloc_zeroed(test, sizeof(*status));
	struct agx_g17_status_b *expected = agx_alloc_zeroed(test, sizeof(*status));

	agx_g17_complete_status_b(status, 0x00110106, 0x3d);
	AGX_PATCH(expected, { 0x4018, 8, 0x0005060100000000 }, { 0x4020, 8, 0x3d },
		  { 0x40b0, 8, 5 }, { 0x48e0, 8, 0xfffffc20001c0000 },
		  { 0x48e8, 8, 0xfffffc20001c0040 });
	AGX_EXPECT_SAME(test, status, expected);

	AGX_PATCH(status, { 0x40b0, 8, 7 });
	AGX_PATCH(expected, { 0x40b0, 8, 7 });
	agx_g17_complete_status_b(status, 0x0011020a, 0x3ff);
	AGX_EXPECT_SAME(test, status, expected);
}

static struct kunit_case image_cases[] = {
	KUNIT_CASE_PARAM(object_matches, image_gen_params),
	KUNIT_CASE(rest_is_the_job_tables_and_a_counter),
	KUNIT_CASE_PARAM(root_matches, root_gen_params),
	KUNIT_CASE_PARAM(main_config_matches, main_config_gen_params),
	KUNIT_CASE_PARAM(voltages_are_the_machines_own, voltages_gen_params),
	KUNIT_CASE(init_messages_name_the_roots),
	KUNIT_CASE(status_words_are_written_only_where_zero),
	{}
};

static struct kunit_suite image_suite = {
	.name = "agx_g17_image",
	.test_cases = image_cases,
};

kunit_test_suite(image_suite);
