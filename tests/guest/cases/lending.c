// SPDX-License-Identifier: GPL-2.0-only
/*
 * More clients, queues and commands than the firmware has slots for. The audit after each case
 * finds any translation that outlived a loan.
 */

#include "test.h"

#define CLIENTS		256
#define IDLE_VM_PAGES	32

/* Where every client has a page, and from where on each has one more that is its alone. */
#define VA_COMMON	VA_SHADOW
#define VA_OWN		(VA_SHADOW + SZ_1M)

static struct client *tagged_client(unsigned int index)
{
	struct client *c = client_open();
	struct bo bo = tagged_bo(c, 1, index, 0);

	vm_map(c, VA_COMMON, GPU_PAGE, &bo, 0, BIND_RO);
	vm_map(c, VA_OWN + index * GPU_PAGE, GPU_PAGE, &bo, 0, BIND_RO);
	return c;
}

/* Each client's compute stream is at the same address, and has a length of its own. */
static u32 submit_both_kinds(struct client *c, unsigned int index)
{
	struct job job = {};

	c->streams_used = 0;
	job_add_serial(&job, as_compute(compute_command(c, index + 1)));
	job_add_serial(&job, command_create(c, RENDER));
	return job_submit_fenced(c, c->queue, &job);
}

static void expect_only_its_own_memory(struct client *c, unsigned int index)
{
	u64 contexts = chip_has(LENT_LANES) ? driver_stat("compute_lanes") : c->chip->contexts;

	context("client %u", index);
	gpu_enter(c);
	expect_gpu_word(VA_COMMON, page_tag(index, 0), "r");
	/* Clients take turns, so this one had the context before. */
	expect_gpu_hole(VA_OWN + (index + CLIENTS - contexts) % CLIENTS * GPU_PAGE);
	expect_gpu_word(VA_OWN + index * GPU_PAGE, page_tag(index, 0), "r");
}

TEST(lending, more_clients_than_contexts_and_pools)
{
	struct counter launches = counter_start("launches"), renders = counter_start("renders");
	u64 pages = driver_stat("kernel_pages");
	struct client *clients[CLIENTS];
	u32 done[CLIENTS];

	for (unsigned int i = 0; i < CLIENTS; i++)
		clients[i] = tagged_client(i);
	CHECK_LE(4 * clients[0]->chip->contexts, CLIENTS);
	CHECK_LE(driver_stat("kernel_pages") - pages, CLIENTS * IDLE_VM_PAGES);

	model_set("pause=1");
	for (unsigned int i = 0; i < CLIENTS; i++)
		done[i] = submit_both_kinds(clients[i], i);
	model_set("pause=0");
	for (unsigned int i = 0; i < CLIENTS; i++)
		CHECK_EQ(sync_result(clients[i], done[i]), 0);
	CHECK_EQ(counted(launches), CLIENTS * (CLIENTS + 1) / 2);
	CHECK_EQ(counted(renders), CLIENTS);
	model_audit();

	for (unsigned int i = 0; i < CLIENTS; i++)
		expect_only_its_own_memory(clients[i], i);
}

TEST(lending, more_queues_than_firmware_queues)
{
	/* Four times the 128 scheduler contexts, and far more than have event slots. */
	enum { QUEUES = 512, ROUNDS = 2 };
	struct client *c = client_warm();
	struct command commands[] = { command_create(c, COMPUTE), command_create(c, RENDER) };
	struct counter completed = counter_start("jobs_completed");
	static u32 queues[QUEUES], done[QUEUES];

	for (int i = 0; i < QUEUES; i++)
		queues[i] = queue_create(c, i % 2);

	for (int round = 0; round < ROUNDS; round++) {
		model_set("pause=1");
		for (int i = 0; i < QUEUES; i++)
			done[i] = submit(c, queues[i], commands[(i + round) % 8 == 0], 0);
		model_set("pause=0");
		for (int i = 0; i < QUEUES; i++)
			CHECK_EQ(sync_result(c, done[i]), 0);
	}
	CHECK_EQ(counted(completed), QUEUES * ROUNDS);
}

/* The later clients take slots from the earlier, which are idle but still have their contexts. */
TEST_IF(lending, more_renders_than_work_slots, OWN_POOLS)
{
	enum { BUSY_CLIENTS = 7, RENDERS = 48 };

	for (int i = 0; i < BUSY_CLIENTS; i++) {
		struct client *c = client_open();
		struct command render = command_create(c, RENDER);
		struct job job = {};

		for (int n = 0; n < RENDERS; n++)
			job_add(&job, render, NO_BARRIER, NO_BARRIER);
		CHECK_EQ(job_run(c, &job), 0);
		driver_settle();
	}

	CHECK_LT(driver_stat("render_slots"), BUSY_CLIENTS * RENDERS);
	model_audit();
}
