// SPDX-License-Identifier: GPL-2.0-only

/* The M4's start-up memory, byte for byte and at the reference driver's addresses. */

#include <kunit/test.h>

#include "fw/g16/agx_g16_image.c"
#include "fw/g16/agx_g16_initdata.c"
#include "fw/g16/agx_g16_initdata_hw.c"
#include "fw/g16/agx_g16_initdata_power.c"

#include "fw/agx_props.h"
#include "kunit/agx_test_node.h"
#include "kunit/vectors/agx_g16_init_vectors.h"

static const struct arena {
	u64 va;
	size_t size;
} arenas[] = {
	{ AGX_G16_SHARED(0), SZ_2M },
	{ AGX_G16_PRIVATE(0), SZ_4M + SZ_2M },
	{ AGX_G16_GPU_OPENING_DIRECTORY, AGX_G16_OPENING_DIRECTORY_SIZE },
};

struct fixture {
	struct kunit *test;
	struct agx_g16_inputs in;
	void *arenas[ARRAY_SIZE(arenas)];
};

static void *at(const void *memory, u64 va)
{
	const struct fixture *f = memory;

	for (unsigned int i = 0; i < ARRAY_SIZE(arenas); i++)
		if (va - arenas[i].va < arenas[i].size)
			return f->arenas[i] + (va - arenas[i].va);

	KUNIT_FAIL_AND_ABORT(f->test, "no arena holds %#llx", va);
	return NULL;
}

static struct fixture *fixture_from(struct kunit *test, struct agx_props *props)
{
	struct fixture *f = agx_alloc_zeroed(test, sizeof(*f));

	f->test = test;
	KUNIT_ASSERT_EQ_MSG(test, agx_test_node_parse(props, &f->in), 0, "%s", props->why);
	for (unsigned int i = 0; i < ARRAY_SIZE(arenas); i++)
		f->arenas[i] = agx_alloc_zeroed(test, arenas[i].size);
	return f;
}

static struct fixture *fixture_for(struct kunit *test, const char *board)
{
	return fixture_from(test, agx_test_node(test, board));
}

static void encode_early(struct fixture *f)
{
	agx_g16_image_encode(&(struct agx_g16_image){ at, f }, &f->in);
}

static void encode_late(struct fixture *f)
{
	union agx_abi_control_record *ring = at(f, AGX_G16_VA_CONTROL_RING);

	agx_g16_encode_opening_records(&ring[1]);
	agx_g16_encode_boot_slot(at(f, agx_g16_channel_ring_va(AGX_G16_BOOT_CHANNEL)));
}

AGX_VECTOR_PARAMS(init);

static void matches_the_vector(struct kunit *test)
{
	static const char *const profiles[] = {
		[AGX_G16_PROFILE_BASELINE] = "baseline",
		[AGX_G16_PROFILE_DEFAULT] = "default",
		[AGX_G16_PROFILE_TUNED] = "tuned",
	};
	const struct init_vector *vector = test->param_value;
	int profile = match_string(profiles, ARRAY_SIZE(profiles), vector->profile);
	struct fixture *f = fixture_for(test, vector->board);

	KUNIT_ASSERT_GE(test, profile, 0);
	f->in.settings.profile = profile;
	f->in.random_seed = vector->entropy;
	encode_early(f);
	if (vector->late)
		encode_late(f);

	AGX_EXPECT_DIGEST(test, vector->out, at(f, vector->address), vector->out.size);
}

static void matches_the_single_records(struct kunit *test)
{
	const struct record_vector *vector = &record_vectors[0];
	struct fixture *f = fixture_for(test, "j773g");
	const union agx_abi_control_record *ring = at(f, AGX_G16_VA_CONTROL_RING);
	const struct agx_g16_main_config *config = at(f, AGX_G16_VA_MAIN_CONFIG);
	const struct agx_g16_boot_barrier *barrier = at(f, AGX_G16_VA_BOOT_BARRIER);

	KUNIT_ASSERT_EQ(test, ARRAY_SIZE(record_vectors), 1);
	encode_early(f);
	encode_late(f);

	AGX_EXPECT_OBJECT(test, vector->channel_table_out, &config->channels);
	AGX_EXPECT_OBJECT(test, vector->boot_barrier_out, barrier);
	AGX_EXPECT_OBJECT(test, vector->control_open_out, &ring[0]);
	AGX_EXPECT_OBJECT(test, vector->control_open_out, &ring[1]);
	AGX_EXPECT_OBJECT(test, vector->control_pool_add_out, &ring[2]);
	AGX_EXPECT_DIGEST(test, vector->pool_opening_out, at(f, vector->pool),
			  vector->pool_opening_out.size);
}

static void writes_nothing_outside_the_vectors(struct kunit *test)
{
	struct fixture *f = fixture_for(test, "j773g");
	__le32 *resume_flag = at(f, AGX_G16_VA_RESUME_FLAG);

	encode_early(f);
	encode_late(f);

	/* The one word that no vector covers. */
	KUNIT_EXPECT_EQ(test, le32_to_cpu(*resume_flag), 1);
	*resume_flag = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(init_vectors); i++)
		memset(at(f, init_vectors[i].address), 0, init_vectors[i].out.size);
	for (unsigned int i = 0; i < ARRAY_SIZE(arenas); i++)
		AGX_EXPECT_FILLED(test, f->arenas[i], 0, arenas[i].size);
}

/* The tests from here on have no vector, so they name their words by plain offsets. */
static u32 word_at(struct fixture *f, u64 va)
{
	return get_unaligned_le32(at(f, va));
}

static void applies_the_settings(struct kunit *test)
{
	struct fixture *f = fixture_for(test, "j773g");

	f->in.settings = (struct agx_g16_settings){ .trace = true, .temperature_limit = 95 };
	encode_early(f);

	KUNIT_EXPECT_EQ(test, word_at(f, AGX_G16_VA_REGION_C + 0x000), U32_MAX);
	KUNIT_EXPECT_EQ(test, word_at(f, AGX_G16_VA_REGION_C + 0x030), 0);
	KUNIT_EXPECT_EQ(test, word_at(f, AGX_G16_VA_REGION_C + 0xe28), 0);
	KUNIT_EXPECT_EQ(test, word_at(f, AGX_G16_VA_BUNDLE + 0x7644), 9500);
	KUNIT_EXPECT_EQ(test, word_at(f, AGX_G16_VA_POLICY + 0x0c8), 9500);
}

static void follows_the_node_where_no_vector_does(struct kunit *test)
{
	struct agx_props *props = agx_test_node(test, "synthetic");
	struct fixture *f;

	agx_test_node_set(props, "apple,m4-sensor-mask", "00001234");
	agx_test_node_set(props, "apple,sgx-gpu-turbo-controller-input", "01000000");
	agx_test_node_set(props, "apple,sgx-active-mcc-bit-vector", "04000000");
	f = fixture_from(test, props);
	f->in.settings.profile = AGX_G16_PROFILE_TUNED;
	encode_early(f);

	KUNIT_EXPECT_EQ(test, word_at(f, AGX_G16_VA_BUNDLE + 0x8ed8), 0x1234);
	KUNIT_EXPECT_EQ(test, word_at(f, AGX_G16_VA_BUNDLE + 0x7898), 0x0101);
	KUNIT_EXPECT_EQ(test, word_at(f, AGX_G16_VA_BUNDLE + 0x7aea), 0);
	KUNIT_EXPECT_EQ(test, word_at(f, AGX_G16_VA_BUNDLE + 0x7b52), 700);
	/* Window 3 starts at the first memory controller that exists. */
	KUNIT_EXPECT_EQ(test, word_at(f, AGX_G16_VA_BUNDLE + 0x06b8), 0x241c4000);
	/* This board is revision B0, for which the tuned identity is not known. */
	AGX_EXPECT_FILLED(test, at(f, AGX_G16_VA_BUNDLE + 0x0fb8), 0, 3 * sizeof(u32));
}

static void windows_fit_with_every_memory_controller(struct kunit *test)
{
	struct fixture *f = fixture_for(test, "j773g");
	u64 next = AGX_G16_VA_WINDOWS;
	unsigned int count = 0;

	f->in.platform.memory_controllers = U32_MAX;
	for (struct agx_g16_window window = {}; agx_g16_next_window(&window, &f->in.platform);) {
		KUNIT_EXPECT_GE(test, window.va, next);
		KUNIT_EXPECT_EQ(test, (window.va ^ window.pa) & ~AGX_PAGE_MASK, 0);
		next = window.va + hweight32(window.instances) * window.size + AGX_PAGE_SIZE;
		count++;
	}
	KUNIT_EXPECT_EQ(test, count, 19);
	KUNIT_EXPECT_LE(test, next, AGX_G16_VA_FWCTL_STATE);
}

static struct kunit_case agx_g16_image_cases[] = {
	KUNIT_CASE_PARAM(matches_the_vector, init_gen_params),
	KUNIT_CASE(matches_the_single_records),
	KUNIT_CASE(writes_nothing_outside_the_vectors),
	KUNIT_CASE(applies_the_settings),
	KUNIT_CASE(follows_the_node_where_no_vector_does),
	KUNIT_CASE(windows_fit_with_every_memory_controller),
	{}
};

static struct kunit_suite agx_g16_image_suite = {
	.name = "agx_g16_image",
	.test_cases = agx_g16_image_cases,
};

kunit_test_suite(agx_g16_image_suite);
