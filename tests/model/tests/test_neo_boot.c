// SPDX-License-Identifier: GPL-2.0-only
/* The A18 Pro's start-up and shutdown: every way that is right, and mistakes that are caught. */
#include <errno.h>

#include "neo.h"
#include "soc.h"

#define CONTROL_START	0x0089000000000000

static struct neo *before(enum neo_step step)
{
	struct neo *neo = neo_create("");

	EXPECT(neo_steps(neo, NEO_PREPARE, step - 1));
	return neo;
}

static void expect_at(struct neo *neo, enum neo_step step, const char *rule)
{
	neo_steps(neo, step, step);
	neo_finish(neo, rule);
}

static u8 *region(struct neo *neo, unsigned int index)
{
	return host_physical(neo->h, neo->inputs.board->regions[index].base);
}

TEST(neo_boots_and_stops_on_every_board)
{
	static const char *const variants[] = {
		"", "board=synthetic", "status_words=firmware extra_endpoint=7 seed=2",
	};

	for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
		struct neo *neo = neo_create(variants[i]);

		EXPECT(neo_steps(neo, NEO_PREPARE, NEO_DOORBELL));
		EXPECT_EQ(host_get(neo->h, "ready"), 1);
		EXPECT_EQ(host_get(neo->h, "warnings"), 0);
		EXPECT_EQ(neo->h->events[0][0], 13);
		EXPECT(neo_stop(neo, SECONDARY) && neo_stop(neo, PRIMARY));
		host_unmap(neo->h, SPACE_FW, G17_BUNDLE, GPU_PAGE_SIZE);
		neo_finish(neo, NULL);
	}
}

TEST(neo_notes_a_handshake_unlike_the_references)
{
	struct neo *neo = neo_create("");

	neo->h->like_reference = false;
	EXPECT(neo_steps(neo, NEO_PREPARE, NEO_RUN));
	EXPECT_EQ(host_get(neo->h, "warnings"), 2 * INSTANCES);
	EXPECT(neo_stop(neo, SECONDARY) && neo_stop(neo, PRIMARY));
	neo_finish(neo, NULL);
}

static void register_operands(struct neo *neo)
{
	static const u32 record[] = {
		0x20, 1, 0x3f, 0, 0, 0xc0828000, 0xfffffc20, 0x208000, 0x70, 0x208640, 0x70, 0x18,
		0, 1,
	};

	neo_control(neo, record, ARRAY_SIZE(record));
}

TEST(neo_consumes_the_opening_if_asked_to)
{
	struct neo *neo = before(NEO_BUILD);

	neo->inputs.consumed[PRIMARY] = true;
	neo->inputs.consumed[SECONDARY] = true;
	neo_steps(neo, NEO_BUILD, NEO_BUILD);
	neo_store(neo, G17_RENDER_OPERANDS + 0x48, 4, 0xc8);
	EXPECT(neo_steps(neo, NEO_INIT, NEO_DOORBELL));
	register_operands(neo);
	EXPECT_EQ(neo_load(neo, G17_RENDER_OPERANDS + 0x48, 4), 0xe0);
	register_operands(neo);
	neo_finish(neo, "operand-descriptor");
}

TEST(neo_fails_at_each_step_on_request)
{
	static const char *const options[] = {
		"boot_stall=hello", "boot_stall=init", "boot_crash=host_power", "boot_crash=init",
		"boot_crash=opening", "boot_crash=doorbell",
	};

	for (size_t i = 0; i < INSTANCES * ARRAY_SIZE(options); i++) {
		struct neo *neo = neo_create(i % 2 ? "boot_instance=secondary" : "");
		struct model_window data = neo->inputs.board->regions[REGION_FIRMWARE + i % 2];

		host_set(neo->h, "%s", options[i / 2]);
		EXPECT(!neo_steps(neo, NEO_PREPARE, NEO_DOORBELL));
		if (strstr(options[i / 2], "crash"))
			EXPECT(neo->h->crashed &&
			       bits(neo->h->crash_buffer, 43, 0) - data.base < data.size);
		neo_finish(neo, NULL);
	}
}

TEST(neo_powers_up_without_a_crash_buffer_on_request)
{
	struct neo *neo = neo_create("no_crashlog=1");

	neo->h->like_reference = false;
	neo_steps(neo, NEO_PREPARE, NEO_RUN);
	EXPECT_EQ(neo->h->crash_buffer, 0);
	EXPECT(neo_stop(neo, PRIMARY));
	neo_finish(neo, NULL);
}

TEST(neo_spoils_one_identity_register_on_request)
{
	struct neo *neo = neo_create("domain_on=1 id=ones id_register=core_mask");

	EXPECT_EQ(model_read(neo->h->model, G17_SGX + ID_VERSION, 4), 0x0a001100);
	EXPECT_EQ(model_read(neo->h->model, G17_SGX + CORE_MASK, 4), UINT32_MAX);
	host_set(neo->h, "id=zero id_register=counts");
	EXPECT_EQ(model_read(neo->h->model, G17_SGX + ID_COUNTS_1, 4), 0);
	neo_finish(neo, NULL);
}

TEST(neo_refuses_the_m4s_options)
{
	struct neo *neo = neo_create("");
	char reply[128];

	EXPECT_EQ(model_command(neo->h->model, "set recovery=abort", reply, sizeof(reply)), ENOENT);
	EXPECT(!strcmp(reply, "recovery: no such option on the t8140"));
	neo_finish(neo, NULL);
}

TEST(neo_catches_a_wholly_cleared_context_table)
{
	struct neo *neo = before(NEO_RUN);

	memset(region(neo, REGION_TTBS), 0, 16);
	expect_at(neo, NEO_RUN, "context-table");
}

TEST(neo_catches_a_stale_root)
{
	struct neo *neo = before(NEO_RUN);

	region(neo, REGION_TTBS)[63 * 16] = 1;
	expect_at(neo, NEO_RUN, "context-table");
}

TEST(neo_catches_a_stale_l2_page)
{
	struct neo *neo = before(NEO_RUN);

	region(neo, REGION_L2)[8 * 96] = 3;
	expect_at(neo, NEO_RUN, "firmware-tables");
}

TEST(neo_catches_the_secondary_started_first)
{
	struct neo *neo = before(NEO_RUN);

	model_write(neo->h->model, G17_ASC(SECONDARY) + CPU_CONTROL, 4, CPU_CONTROL_RUN);
	neo_finish(neo, "boot-order");
}

TEST(neo_catches_a_cleared_run_bit)
{
	struct neo *neo = before(NEO_BUILD);

	model_write(neo->h->model, G17_ASC(SECONDARY) + CPU_CONTROL, 4, 0);
	EXPECT_EQ(host_get(neo->h, "stopped"), 0);
	neo_finish(neo, "run-cleared");
}

TEST(neo_catches_a_stopped_instance_being_woken)
{
	struct neo *neo = before(NEO_BUILD);

	EXPECT(neo_stop(neo, SECONDARY));
	neo_send(neo, SECONDARY, 0, 0xbull << 52 | 0x20);
	neo_finish(neo, "restart");
}

TEST(neo_catches_an_upper_root_with_a_truncated_address)
{
	struct neo *neo = before(NEO_INIT);

	region(neo, REGION_TTBS)[16 + 8 + 5] = 0;
	expect_at(neo, NEO_INIT, "high-root");
}

TEST(neo_catches_an_upper_root_that_goes_away)
{
	struct neo *neo = neo_boot("", false);

	memset(region(neo, REGION_TTBS) + 16 + 8, 0, 8);
	neo_finish(neo, "context-unbound");
}

TEST(neo_catches_one_page_at_two_firmware_addresses)
{
	struct neo *neo = before(NEO_INIT);

	host_map_pa(neo->h, SPACE_FW, FW + 0x1d0000, host_pa(neo->h, SPACE_FW, FW + 0x1c8000),
		    GPU_PAGE_SIZE, FW_SHARED);
	expect_at(neo, NEO_INIT, "overlap");
}

TEST(neo_catches_the_m4s_setup_register)
{
	struct neo *neo = before(NEO_RUN);

	model_write(neo->h->model, G17_SGX + 0xd06030, 4, 6);
	neo_finish(neo, "register");
}

TEST(neo_catches_a_late_read_of_the_identity)
{
	struct neo *neo = before(NEO_BUILD);

	EXPECT_EQ(model_read(neo->h->model, G17_SGX + CORE_MASK, 4), 0x3d);
	neo_finish(neo, "unpowered");
}

TEST(neo_catches_a_replaced_root_entry_of_the_secondary)
{
	struct neo *neo = before(NEO_INIT);

	region(neo, REGION_PAGETABLES)[0x40000 + 2 * 8 + 3] ^= 1;
	expect_at(neo, NEO_INIT, "firmware-tables");
}

TEST(neo_catches_the_handoff_lock)
{
	struct neo *neo = before(NEO_INIT);

	region(neo, REGION_HANDOFF)[0x10] = 1;
	expect_at(neo, NEO_INIT, "handoff");
}

TEST(neo_catches_a_missing_invalidation)
{
	struct neo *neo = before(NEO_INIT);

	neo->h->no_tlbi = true;
	expect_at(neo, NEO_INIT, "init-tlb");
}

TEST(neo_catches_wrong_mappings_at_the_init_message)
{
	static const struct {
		unsigned int space;
		u64 va, flipped;
		const char *rule;
	} mistakes[] = {
		{ SPACE_FW, FW + 0xc0770000, 3, "unmapped" },
		{ SPACE_FW, FW + 0x1630000, BIT(54), "wrong-class" },
		{ SPACE_FW, FW + 0x1800ec000, BIT(14), "register-window" },
		{ 0, 0x700188c000, BIT(14), "alias" },
		{ 1, G17_CLIENT_PAGE, 3, "unmapped" },
		{ 1, 0x70017c0000, 3, "unmapped" },
		{ 1, TILER_WINDOW + 0x80000, BIT(14), "alias" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
		struct neo *neo = before(NEO_INIT);

		model_tlbi(neo->h->model, MODEL_TLBI_VMALLE1OS, 0);
		*host_leaf(neo->h, mistakes[i].space, mistakes[i].va) ^= mistakes[i].flipped;
		expect_at(neo, NEO_INIT, mistakes[i].rule);
	}
}

/* Most mistakes crash the firmware only after it has acknowledged them. */
TEST(neo_catches_wrong_init_data)
{
	static const struct { u64 va; bool acknowledged; const char *rule; } mistakes[] = {
		{ G17_ROOT(SECONDARY) + 0x28, false, "init-data" },
		{ G17_BUNDLE + 0x25f4, false, "init-data" },
		{ G17_BUNDLE + 0x1008 + 0x7c, true, "init-data" },
		{ G17_BANK_TABLE + 0x31, true, "init-data" },
		{ FW + 0xc0774000, true, "scratch-dirty" },
		{ FW + 0xc0848080, true, "scratch-dirty" },
		{ FW + 0xc0830000 + 79 * G17_SCENE_SIZE, true, "scene-record" },
		{ FW + 0xc0820000 + 35 * G17_SCHED_SIZE, true, "scheduler-record" },
		{ G17_RENDER_COUNTER, true, "operand-counter" },
		{ FW + 0x12870 + G17_POINTERS_WRITE, true, "pointer-block" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
		struct neo *neo = before(NEO_INIT);

		neo_store(neo, mistakes[i].va, 1, neo_load(neo, mistakes[i].va, 1) ^ 1);
		EXPECT_EQ(neo_steps(neo, NEO_INIT, NEO_INIT), mistakes[i].acknowledged);
		EXPECT(!neo_steps(neo, NEO_START, NEO_START));
		neo_finish(neo, mistakes[i].rule);
	}
}

TEST(neo_catches_messages_out_of_turn)
{
	static const struct {
		enum neo_step before;
		unsigned int instance, endpoint;
		u64 message;
		const char *rule;
	} mistakes[] = {
		{ NEO_INIT, SECONDARY, 0x20, 0x00810c20001a8000, "init-message" },
		{ NEO_INIT, SECONDARY, 0x20, 0x00810c20001b0000, "boot-order" },
		{ NEO_INIT, PRIMARY, 0x21, CONTROL_START, "boot-order" },
		{ NEO_START, SECONDARY, 0x21, CONTROL_START, "boot-order" },
		{ NEO_START, PRIMARY, 0x20, CONTROL_START, "message" },
		{ NEO_START, PRIMARY, 0x21, CONTROL_START | 0x11, "doorbell" },
		{ NEO_DOORBELL, SECONDARY, 0x21, 0x0084000000000011, "doorbell" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
		struct neo *neo = before(mistakes[i].before);

		neo_send(neo, mistakes[i].instance, mistakes[i].endpoint, mistakes[i].message);
		neo_finish(neo, mistakes[i].rule);
	}
}

TEST(neo_catches_control_starts_too_close_together)
{
	struct neo *neo = before(NEO_START);

	neo_send(neo, PRIMARY, 0x21, CONTROL_START);
	host_run(neo->h, 11 * NS_PER_MS);
	neo_send(neo, SECONDARY, 0x21, CONTROL_START);
	neo_finish(neo, "start-gap");
}

TEST(neo_catches_work_too_soon_after_the_opening)
{
	struct neo *neo = before(NEO_DOORBELL);

	neo_send(neo, PRIMARY, 0x21, 0x0084000000000011);
	host_run(neo->h, 99 * NS_PER_MS);
	neo_send(neo, PRIMARY, 0x21, 0x0083000000000008);
	neo_finish(neo, "start-gap");
}

TEST(neo_catches_another_chips_core_mask)
{
	struct neo *neo = neo_create("board=synthetic");

	EXPECT(neo_steps(neo, NEO_PREPARE, NEO_START));
	neo_store(neo, G17_STATUS_B + 0x4020, 8, 0x3d);
	expect_at(neo, NEO_DOORBELL, "status-words");
}

TEST(neo_catches_a_rewritten_bank_entry)
{
	struct neo *neo = neo_boot("", false);

	neo_store(neo, G17_BANK_TABLE + 0x28, 4, 0);
	neo_finish(neo, "live-modified");
}

TEST(neo_catches_the_primary_stopped_first)
{
	struct neo *neo = neo_boot("", false);

	neo_stop(neo, PRIMARY);
	neo_finish(neo, "stop-order");
}

TEST(neo_catches_memory_freed_when_one_instance_has_not_stopped)
{
	struct neo *neo = neo_boot("ignore_stop=1 boot_instance=secondary", false);

	EXPECT(!neo_stop(neo, SECONDARY) && neo_stop(neo, PRIMARY));
	host_unmap(neo->h, SPACE_FW, G17_STATE, GPU_PAGE_SIZE);
	neo_finish(neo, "unmapped-while-running");
}
