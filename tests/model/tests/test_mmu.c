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
