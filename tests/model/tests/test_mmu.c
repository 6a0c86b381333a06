// SPDX-License-Identifier: GPL-2.0-only
/* The TLB, and mappings that must stay. */
#include "client.h"

#define SPARE_PAGE	0x2100000000

/* The GPU has used the client's pages, and the host has stopped invalidating. */
static void warm_up(struct bench *b)
{
	bench_init(b, "", false);
	host_map(b->h, b->client.context, SPARE_PAGE, GPU_PAGE_SIZE, GPU_RW);
	bench_run(b);
	b->h->no_tlbi = true;
}

static void run_again(struct bench *b, const char *rule)
{
	job_write(&b->job);
	bench_run(b);
	EXPECT_EQ(b->h->rule_count != 0, !!rule);
	host_finish(b->h, rule);
}

static void move_stream(struct bench *b)
{
	u8 stream[0x100];

	host_read(b->h, b->client.context, CLIENT_CDM_STREAM, stream, sizeof(stream));
	host_map(b->h, b->client.context, CLIENT_CDM_STREAM, GPU_PAGE_SIZE, GPU_RW);
	host_write(b->h, b->client.context, CLIENT_CDM_STREAM, stream, sizeof(stream));
}

static void replace_and_invalidate(enum model_tlbi op, u64 asid, unsigned int shift,
				   const char *rule)
{
	struct bench b;

	warm_up(&b);
	move_stream(&b);
	model_tlbi(b.h->model, op, asid << 48 | CLIENT_CDM_STREAM >> shift);
	run_again(&b, rule);
}

TEST(each_kind_of_invalidation_covers_a_client_page)
{
	for (enum model_tlbi op = MODEL_TLBI_VMALLE1OS; op <= MODEL_TLBI_VAAE1OS; op++)
		replace_and_invalidate(op, 2, 12, NULL);
}

TEST(catches_an_operand_in_16_kib_units)
{
	replace_and_invalidate(MODEL_TLBI_VAE1OS, 2, 14, "tlb-stale");
}

TEST(catches_an_invalidation_of_another_asid)
{
	replace_and_invalidate(MODEL_TLBI_ASIDE1OS, 3, 12, "tlb-stale");
}

TEST(catches_a_missing_invalidation_of_a_page_that_nothing_uses)
{
	struct bench b;

	warm_up(&b);
	host_unmap(b.h, b.client.context, SPARE_PAGE, GPU_PAGE_SIZE);
	host_run(b.h, 7 * NS_PER_S);
	EXPECT_EQ(b.h->rule_count, 1);
	host_finish(b.h, "tlb-stale");
}

TEST(catches_a_firmware_page_invalidated_by_asid)
{
	struct bench b;

	warm_up(&b);
	host_unmap(b.h, SPACE_FW, b.client.timestamps, GPU_PAGE_SIZE);
	model_tlbi(b.h->model, MODEL_TLBI_ASIDE1OS, 0);
	host_finish(b.h, "tlb-stale");
}

TEST(catches_a_context_reused_without_invalidation)
{
	struct bench b;

	warm_up(&b);
	host_bind_context(b.h, b.client.context);
	host_finish(b.h, "tlb-stale-context");
}

TEST(catches_a_context_taken_from_unfinished_work)
{
	struct bench b;

	bench_init(&b, "pause=1", false);
	bench_run(&b);
	host_bind_context(b.h, b.client.context);
	host_finish(b.h, "context-changed");
}

TEST(catches_unmapping_a_cached_page)
{
	struct bench b;

	bench_init(&b, "", false);
	bench_run(&b);
	host_unmap(b.h, SPACE_FW, b.job.slot, GPU_PAGE_SIZE);
	host_finish(b.h, "cached-unmapped");
}

TEST(catches_unmapping_a_stamp_in_flight)
{
	struct bench b;

	bench_init(&b, "pause=1", false);
	bench_run(&b);
	host_unmap(b.h, SPACE_FW, b.job.slot + COMPUTE_DRIVER_STAMP, GPU_PAGE_SIZE);
	host_finish(b.h, "live-unmapped");
}

TEST(catches_attributes_in_a_table_entry)
{
	struct bench b;
	u64 *root;

	bench_init(&b, "", false);
	root = host_physical(b.h, b.h->roots[b.client.context]);
	root[bits(CLIENT_CDM_STREAM, 41, 36)] |= BIT(10);
	model_tlbi(b.h->model, MODEL_TLBI_VMALLE1OS, 0);
	bench_run(&b);
	host_finish(b.h, "table-entry");
}

TEST(peek_reads_as_the_last_work_would)
{
	char reply[64];
	struct bench b;

	warm_up(&b);
	host_store(b.h, b.client.context, SPARE_PAGE + 8, 8, 0xfeed);
	EXPECT_EQ(model_command(b.h->model, "peek 2100000008", reply, sizeof(reply)), 0);
	EXPECT(!strcmp(reply, "feed rw"));
	host_finish(b.h, NULL);
}

static void expect_reply(struct host *h, const char *command, const char *expected)
{
	char reply[256];

	if (model_command(h->model, command, reply, sizeof(reply)) || strcmp(reply, expected))
		tap_fail(__FILE__, __LINE__, "%s: %s", command, reply);
}

TEST(walk_fill_and_count_see_what_is_mapped)
{
	const u64 last_pages = BIT(42) - 4 * GPU_PAGE_SIZE;
	char reply[MODEL_CONTROL_SIZE - MODEL_CONTROL_TEXT];
	struct bench b;
	u64 pa;

	bench_init(&b, "", false);
	bench_run(&b);
	pa = host_map(b.h, b.client.context, last_pages, 3 * GPU_PAGE_SIZE, GPU_RW);
	host_reclass(b.h, b.client.context, last_pages, GPU_PAGE_SIZE, GPU_RO);
	snprintf(reply, sizeof(reply), "3ffffff0000 %lx 1 r\n3ffffff4000 %llx 2 rw\n", pa,
		 pa + GPU_PAGE_SIZE);
	expect_reply(b.h, "walk last 20000000000", reply);
	expect_reply(b.h, "walk last 3ffffffc000", "");
	expect_reply(b.h, "fill 20000000000 3ffffff8000 feed", "");
	expect_reply(b.h, "count 20000000000 40000000000 feed", "800 1800");
	EXPECT_EQ(host_load(b.h, b.client.context, last_pages + GPU_PAGE_SIZE, 8), 0xfeed);

	for (u64 page = 0; page < 300; page++)
		host_map_pa(b.h, b.client.context, page * GPU_PAGE_SIZE, pa, GPU_PAGE_SIZE, GPU_WO);
	EXPECT_EQ(model_command(b.h->model, "walk last 0", reply, sizeof(reply)), 0);
	EXPECT(strstr(reply, "\n3fc000 ") && !strstr(reply, "\n400000 "));
	EXPECT_EQ(model_command(b.h->model, "walk firmware 0", reply, sizeof(reply)), 0);
	EXPECT(strstr(reply, "\nfffffc2000020000 300d60000 1 r\n"));
	host_finish(b.h, NULL);
}
