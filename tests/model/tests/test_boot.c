// SPDX-License-Identifier: GPL-2.0-only
/* Start-up and shutdown: every way that is right, and mistakes that are caught. */
#include <stdlib.h>

#include "host.h"

#define CPU_CONTROL	(G16_ASC - G16_SGX + 0x44)
#define PS_GFX		(G16_PMGR + G16_PS_GFX)

static struct host *boot_up_to(enum host_step last)
{
	struct host *h = host_create("");

	EXPECT(host_steps(h, HOST_POWER, last));
	return h;
}

/* Takes the step that must expose the mistake. */
static void expect_at(struct host *h, enum host_step step, const char *rule)
{
	host_steps(h, step, step);
	host_finish(h, rule);
}

static void expect_ready(struct host *h)
{
	EXPECT(host_steps(h, HOST_POWER, HOST_BARRIER));
	EXPECT_EQ(host_get(h, "ready"), 1);
	EXPECT_EQ(host_get(h, "profile"), h->settings.profile);
	EXPECT_EQ(h->event_count, 1);
	EXPECT_EQ(h->events[0][0], 13);
	host_finish(h, NULL);
}

TEST(boots_on_every_board_with_every_profile)
{
	static const char *const boards[] = { "board=j773g", "board=j713", "board=synthetic" };

	for (size_t i = 0; i < ARRAY_SIZE(boards); i++) {
		for (enum g16_profile p = PROFILE_BASELINE; p <= PROFILE_TUNED; p++) {
			struct host *h = host_create(boards[i]);

			g16_board_init(&h->board, i, TREE_GOOD);
			h->settings.profile = p;
			expect_ready(h);
		}
	}
}

TEST(boots_with_every_variant_of_the_firmware)
{
	expect_ready(host_create("root=filled late_cursors=1 extra_endpoint=7"));
	expect_ready(host_create("root=unlinked early_pool=1 late_crashlog=1"));
}

TEST(boots_with_the_reference_drivers_handshake)
{
	struct host *h = host_create("");

	h->like_reference = true;
	expect_ready(h);
}

TEST(boots_with_the_other_settings)
{
	struct host *h = host_create("");

	h->settings = (struct g16_settings){ PROFILE_DEFAULT, UINT32_MAX, .die_limit = 9000 };
	expect_ready(h);
}

TEST(stalls_and_crashes_at_each_step)
{
	static const char *const steps[] = {
		"hello", "endpoints", "power", "host_power", "crashlog", "init", "first_record",
		"opening", "pool", "barrier",
	};

	for (size_t i = 0; i < 2 * ARRAY_SIZE(steps); i++) {
		struct host *h = host_create("");

		host_set(h, "boot_%s=%s", i % 2 ? "crash" : "stall", steps[i / 2]);
		EXPECT(!host_steps(h, HOST_POWER, HOST_BARRIER));
		EXPECT_EQ(host_get(h, "crashes"), i % 2);
		host_finish(h, NULL);
	}
}

TEST(catches_freeing_after_a_failed_start)
{
	static const char *const failures[] = { "boot_stall=init", "boot_crash=opening" };

	for (size_t i = 0; i < ARRAY_SIZE(failures); i++) {
		struct host *h = host_create(failures[i]);

		EXPECT(!host_steps(h, HOST_POWER, HOST_BARRIER));
		host_unmap(h, SPACE_FW, G16_ROOT, GPU_PAGE_SIZE);
		host_finish(h, "live-unmapped");
	}
}

TEST(shows_its_power_and_offers_dead_identities)
{
	struct host *h = host_create("id=ones");

	EXPECT_EQ(host_get(h, "domain_on"), 0);
	host_steps(h, HOST_POWER, HOST_POWER);
	EXPECT_EQ(host_get(h, "domain_on"), 1);
	EXPECT_EQ(host_read_sgx(h, 0xd04000), UINT32_MAX);
	host_set(h, "id=zero");
	EXPECT_EQ(host_read_sgx(h, 0xd04000), 0);
	host_set(h, "id=good");
	EXPECT_EQ(host_read_sgx(h, 0xd04000), 0x0a021100);
	EXPECT_EQ(host_get(h, "run"), 0);
	host_steps(h, HOST_HANDSHAKE, HOST_HANDSHAKE);
	EXPECT_EQ(host_get(h, "run"), 1);
	host_finish(h, NULL);
}

static bool tree_has(const char *options, const char *text)
{
	struct host *h = host_create(options);
	size_t length;
	char *tree;
	FILE *out = open_memstream(&tree, &length);
	bool found;

	h->model->chip->print_tree(h->model->state, out);
	fclose(out);
	found = strstr(tree, text);
	free(tree);
	host_finish(h, NULL);
	return found;
}

TEST(broken_trees_lack_what_the_good_one_has)
{
	static const char *const lacks[][2] = {
		{ "tree=bad_build", "mBoot-18000.161.10" },
		{ "tree=no_region", "\"l2\"" },
		{ "tree=no_property", "apple,m4-core-mask" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(lacks); i++)
		EXPECT(tree_has("", lacks[i][1]) && !tree_has(lacks[i][0], lacks[i][1]));
}

TEST(powers_down_when_idle)
{
	struct host *h = host_boot("");

	EXPECT_EQ(bits(model_read(h->model, PS_GFX, 4), 7, 4), 4);
	host_run(h, 50 * NS_PER_MS);
	EXPECT_EQ(bits(model_read(h->model, PS_GFX, 4), 7, 4), 0);
	EXPECT_EQ(host_read_sgx(h, 0xd640c0), 3);
	host_finish(h, NULL);
}

static u64 ask_to_stop(struct host *h)
{
	host_send(h, 0, 0xbull << 52 | 0x10);
	host_run(h, 0);
	h->rtkit_message = 0;
	host_send(h, 0, 6ull << 52 | 0x01);
	host_run(h, 0);
	return h->rtkit_message;
}

TEST(lets_go_of_everything_when_stopped)
{
	struct host *h = host_boot("");

	EXPECT_EQ(ask_to_stop(h), 7ull << 52 | 0x01);
	host_write_sgx(h, CPU_CONTROL, 0);
	host_bind_context(h, 0);
	host_unmap(h, SPACE_FW, G16_BUNDLE, GPU_PAGE_SIZE);
	host_finish(h, NULL);
}

TEST(catches_unmapping_after_an_ignored_stop)
{
	struct host *h = host_boot("ignore_stop=1");

	EXPECT_EQ(ask_to_stop(h), 0);
	host_unmap(h, SPACE_FW, G16_S + 0x2800000, GPU_PAGE_SIZE);
	host_finish(h, "unmapped-while-running");
}

TEST(crashes_on_an_alarm_only_without_sensors)
{
	for (enum g16_profile p = PROFILE_BASELINE; p <= PROFILE_DEFAULT; p++) {
		struct host *h = host_create("");
		const void *log;

		h->settings.profile = p;
		host_steps(h, HOST_POWER, HOST_BARRIER);
		host_set(h, "trigger=alarm");
		host_settle(h);
		EXPECT_EQ(h->crashed, p == PROFILE_BASELINE);
		log = host_physical(h, bits(h->crash_buffer, 43, 0));
		EXPECT_EQ(!!memmem(log, 0x8000, "MTR Alarm", strlen("MTR Alarm")), h->crashed);
		host_finish(h, NULL);
	}
}

TEST(catches_an_access_before_power)
{
	struct host *h = host_create("");

	host_read_sgx(h, 0xd04000);
	host_finish(h, "unpowered");
}

TEST(catches_a_fault_register_read_while_idle)
{
	struct host *h = host_boot("");

	model_read(h->model, G16_SGX + 0xd8c0, 8);
	host_finish(h, "unpowered");
}

TEST(catches_a_power_cut)
{
	struct host *h = host_boot("");

	model_write(h->model, PS_GFX, 4, 0);
	host_finish(h, "power-cut");
}

TEST(catches_a_restart)
{
	struct host *h = host_boot("");

	host_write_sgx(h, CPU_CONTROL, 0);
	host_write_sgx(h, CPU_CONTROL, 0x10);
	host_finish(h, "restart");
}

TEST(catches_a_restart_after_a_crash)
{
	struct host *h = host_boot("");

	host_set(h, "trigger=crash");
	host_write_sgx(h, CPU_CONTROL, 0x10);
	host_finish(h, "restart");
}

static void wrong_register(enum host_step after, u64 offset, u32 value, const char *rule)
{
	struct host *h = boot_up_to(after);

	host_write_sgx(h, offset, value);
	host_steps(h, after + 1, HOST_BARRIER);
	host_finish(h, rule);
}

TEST(catches_lost_bridge_bits)
{
	wrong_register(HOST_POWER, 0x1000108, 1, "bridge");
}

TEST(catches_another_chips_setup_value)
{
	wrong_register(HOST_POWER, 0xd06030, 0, "sgx-setup");
}

TEST(catches_an_unknown_register)
{
	wrong_register(HOST_POWER, 0x17030, 0, "register");
}

TEST(catches_a_cursor_that_was_not_reset)
{
	wrong_register(HOST_BUILD, 0xd64098, 7, "boot-cursors");
}

TEST(survives_a_write_cursor_that_moves_on_from_garbage)
{
	struct host *h = boot_up_to(HOST_BUILD);

	host_write_sgx(h, 0xd60000, 0xdeadbe00);
	host_steps(h, HOST_INIT, HOST_INIT);
	host_write_sgx(h, 0xd60000, 1);
	host_finish(h, "boot-cursors");
}

TEST(posts_no_odd_event_before_it_is_ready)
{
	struct host *h = host_create("");

	host_set(h, "tvb_odd_request=1");
	expect_ready(h);
}

TEST(catches_a_write_to_a_firmware_cursor)
{
	wrong_register(HOST_BARRIER, 0xd64020, 0, "firmware-cursor");
}

static void wrong_message(enum host_step after, unsigned int endpoint, u64 message,
			  const char *rule)
{
	struct host *h = boot_up_to(after);

	host_send(h, endpoint, message);
	host_finish(h, rule);
}

TEST(catches_an_init_message_before_the_handshake)
{
	wrong_message(HOST_POWER, 0x20, 0x00810c2000100000, "rtkit-endpoint");
}

TEST(catches_a_crash_buffer_of_the_hosts_own)
{
	wrong_message(HOST_HANDSHAKE, 1, 0x0010800000004000, "rtkit-buffer");
}

TEST(catches_a_second_hello_reply)
{
	wrong_message(HOST_HANDSHAKE, 0, 0x00200000000c000c, "rtkit-protocol");
}

TEST(catches_a_second_init_message)
{
	wrong_message(HOST_INIT, 0x20, 0x00810c2000100000, "init-twice");
}

TEST(catches_an_opening_without_the_sleep)
{
	wrong_message(HOST_PREPARE_OPENING, 0x21, 0x0084000000000011, "opening-sleep");
}

TEST(catches_a_boot_doorbell_before_the_pool_is_filled)
{
	wrong_message(HOST_PREPARE_BARRIER, 0x21, 0x0083000000000001, "boot-order");
}

TEST(catches_the_m1s_control_doorbell)
{
	wrong_message(HOST_BARRIER, 0x21, 0x0083000000000011, "doorbell");
}

static void wrong_word(enum host_step after, u64 va, u32 value, const char *rule)
{
	struct host *h = boot_up_to(after);

	host_store(h, SPACE_FW, va, 4, value);
	host_steps(h, after + 1, HOST_BARRIER);
	host_finish(h, rule);
}

TEST(catches_another_version_word)
{
	wrong_word(HOST_BUILD, G16_ROOT, 0, "init-version");
}

TEST(catches_a_float_that_was_rounded_once)
{
	wrong_word(HOST_BUILD, G16_BUNDLE + 0x7614, 0x3fd55555, "init-data");
}

TEST(catches_a_stray_byte_in_the_init_data)
{
	wrong_word(HOST_BUILD, G16_BUNDLE + 0x23ff0, 1, "init-data");
}

TEST(catches_a_policy_that_disagrees)
{
	wrong_word(HOST_BUILD, G16_POLICY + 0xc8, 9000, "init-data");
}

TEST(catches_a_missing_start_request)
{
	wrong_word(HOST_PREPARE_OPENING, G16_STATUS_B + 0x4fd4, 0, "opening");
}

TEST(catches_uncleared_status_words)
{
	wrong_word(HOST_WRITE_BARRIER, G16_STATUS_A + 0x10, 1, "bootstrap");
}

TEST(catches_a_write_to_the_power_block)
{
	wrong_word(HOST_BARRIER, G16_BUNDLE + 0x7644, 9000, "live-modified");
}

TEST(catches_a_missing_handoff_word)
{
	struct host *h = boot_up_to(HOST_POWER);

	put_le(host_physical(h, G16_HANDOFF + 0x18), 4, 0);
	expect_at(h, HOST_HANDSHAKE, "handoff");
}

TEST(catches_a_rewritten_root_entry)
{
	struct host *h = boot_up_to(HOST_BUILD);

	put_le(host_physical(h, G16_PAGETABLES + 2 * 8), 8, G16_L2 | 3);
	expect_at(h, HOST_INIT, "firmware-tables");
}

/* Changes a leaf that the firmware has never seen. */
static void wrong_leaf(unsigned int space, u64 va, u64 flipped, const char *rule)
{
	struct host *h = boot_up_to(HOST_HANDSHAKE);

	h->no_tlbi = true;
	host_steps(h, HOST_BUILD, HOST_BUILD);
	*host_leaf(h, space, va) ^= flipped;
	model_tlbi(h->model, MODEL_TLBI_VMALLE1OS, 0);
	expect_at(h, HOST_INIT, rule);
}

TEST(catches_an_unmapped_end_of_the_control_ring)
{
	wrong_leaf(SPACE_FW, G16_BUNDLE + 0x20000, 3, "unmapped");
}

TEST(catches_a_cached_shared_extent)
{
	wrong_leaf(SPACE_FW, G16_STATUS_A, BIT(3), "wrong-class");
}

TEST(catches_a_leaf_without_the_accessed_bit)
{
	wrong_leaf(SPACE_FW, G16_ROOT, BIT(10), "leaf-attributes");
}

TEST(catches_a_global_leaf_in_a_context)
{
	wrong_leaf(0, 0x7000278000, BIT(11), "leaf-global");
}

TEST(catches_a_truncated_physical_address)
{
	wrong_leaf(SPACE_FW, G16_ROOT, BIT(40), "not-ram");
}

TEST(catches_a_missing_second_page_of_a_window)
{
	wrong_leaf(SPACE_FW, 0xfffffc2180314000, 3, "register-window");
}

TEST(catches_a_table_that_is_not_shared)
{
	wrong_leaf(0, 0x7000280000, BIT(14), "shared-table");
}

TEST(catches_init_data_mapped_without_an_invalidation)
{
	struct host *h = boot_up_to(HOST_HANDSHAKE);

	h->no_tlbi = true;
	host_steps(h, HOST_BUILD, HOST_BUILD);
	expect_at(h, HOST_INIT, "tlb-new");
}

static void wrong_physical_word(enum host_step after, u64 pa, u64 value, const char *rule)
{
	struct host *h = boot_up_to(after);

	put_le(host_physical(h, pa), 8, value);
	expect_at(h, after + 1, rule);
}

TEST(catches_tables_written_too_early)
{
	wrong_physical_word(HOST_POWER, G16_PAGETABLES + 2 * 8, G16_L2 | 3, "firmware-tables");
	wrong_physical_word(HOST_POWER, G16_L2, MODEL_RAM_BASE | 3, "boot-order");
	wrong_physical_word(HOST_BUILD, G16_TTBS + 16, MODEL_RAM_BASE | 1, "boot-order");
}

TEST(catches_a_zeroed_handoff_page)
{
	wrong_physical_word(HOST_POWER, G16_HANDOFF + 0x638, 0, "handoff");
}

TEST(catches_an_init_message_straight_after_a_wake_up)
{
	struct host *h = boot_up_to(HOST_BUILD);

	host_send(h, 0, 5ull << 52 | 0x21ull << 32 | 2);
	expect_at(h, HOST_INIT, "init-sleep");
}

TEST(catches_opening_records_published_before_they_are_written)
{
	wrong_register(HOST_INIT, 0xd60060, 3, "opening");
}

TEST(catches_a_start_request_before_the_write_cursor)
{
	wrong_word(HOST_WRITE_RECORDS, G16_STATUS_B + 0x4fd4, 1, "boot-order");
}

TEST(catches_a_write_to_the_main_configuration)
{
	wrong_word(HOST_BARRIER, G16_CONTROL_RING - 4, 1, "live-modified");
}

TEST(catches_spare_pages_that_are_mapped_wrongly)
{
	struct host *h = boot_up_to(HOST_BUILD);

	host_map(h, SPACE_FW, G16_S + 0x1b8000, GPU_PAGE_SIZE, FW_SHARED_RO);
	expect_at(h, HOST_INIT, "init-data");
	h = boot_up_to(HOST_BUILD);
	host_map(h, SPACE_FW, G16_P + 0x68000, GPU_PAGE_SIZE, FW_CACHED);
	expect_at(h, HOST_INIT, "shared-table");
}
