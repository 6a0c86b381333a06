// SPDX-License-Identifier: GPL-2.0-only
/* Faults, halts, hangs and crashes, and memory that is simply garbage. */
#include "client.h"

#define HALT_LIST	(G16_STATUS_B + 0x40b8)
#define HALT_COUNT	(G16_STATUS_B + 0x4fa0)
#define HALT_PHASE	(G16_STATUS_B + 0x4fb0)
#define EVENT_HALT	4

static u64 list_entry(struct bench *b, unsigned int index)
{
	return host_load(b->h, SPACE_FW, HALT_LIST + 8 * index, 8);
}

static u64 entry_for(const struct work_inputs *work)
{
	return (u64)work->stamp << 32 | work->event_slot << 4 | 1;
}

static void start(struct bench *b, const char *options, bool is_render)
{
	bench_init(b, options, is_render);
	host_publish(b->h, &b->queue);
	host_run(b->h, NS_PER_MS);
}

/* Whether a further job on the same queue completes. */
static bool next_job_runs(struct bench *b)
{
	struct job next;

	job_init(&next, &b->client, &b->queue, b->job.is_render);
	job_write(&next);
	bench_run(b);
	return job_is_done(&next);
}

TEST(a_fault_halts_and_aborts_only_its_work)
{
	const struct work_inputs *work;
	u8 event[G16_RECORD_SIZE];
	struct bench b;
	u64 status;

	start(&b, "inject=fault inject_address=0x123440 fault_bank=1", false);
	work = &b.job.compute.work;
	EXPECT(host_take_event(b.h, event) && event[0] == EVENT_HALT);
	EXPECT_EQ(get_le(event + 4, 8) + 1, host_load(b.h, SPACE_FW, HALT_COUNT, 8));
	EXPECT_EQ(get_le(event + 12, 4), work->event_slot);
	EXPECT_EQ(list_entry(&b, 0), entry_for(work));
	EXPECT_EQ(list_entry(&b, 1), 0);

	EXPECT_EQ(model_read(b.h->model, G16_SGX + 0xd8c0, 8), 0);
	model_write(b.h->model, G16_SGX + 0xd800, 8, 1);
	status = model_read(b.h->model, G16_SGX + 0xd8c0, 8);
	EXPECT_EQ(bits(status, 4, 0), 0x11);
	EXPECT_EQ(bits(status, 22, 17), b.client.context);
	EXPECT_EQ(model_read(b.h->model, G16_SGX + 0xd8c8, 8), 0x123440 / 64);
	model_write(b.h->model, G16_SGX + 0xd800, 8, 0);

	EXPECT(host_recover(b.h));
	EXPECT_EQ(host_load(b.h, SPACE_FW, work->fw_stamp, 4), work->stamp);
	EXPECT(next_job_runs(&b));
	EXPECT(!job_is_done(&b.job));
	EXPECT_EQ(host_get(b.h, "in_flight"), 0);
	host_finish(b.h, NULL);
}

TEST(a_vertex_fault_aborts_the_fragment_work_too)
{
	struct bench b;
	const struct render_inputs *render = &b.job.render;
	struct render_scratch scratch;

	start(&b, "inject=fault inject_on=vertex", true);
	EXPECT_EQ(list_entry(&b, 0) & ~BIT(3), entry_for(&render->vertex));
	scratch = render_scratch(&render->frame);
	host_zero(b.h, b.client.context, render->scratch + scratch.tpc, scratch.tpc_bytes);
	EXPECT(host_recover(b.h));
	EXPECT_EQ(host_load(b.h, SPACE_FW, render->fragment.fw_stamp, 4), render->fragment.stamp);
	EXPECT_EQ(host_get(b.h, "aborted"), 2);
	EXPECT(next_job_runs(&b));
	host_finish(b.h, NULL);
}

TEST(a_doorbell_during_a_halt_is_served_afterwards)
{
	struct bench b;

	bench_init(&b, "", false);
	host_set(b.h, "trigger=halt");
	bench_run(&b);
	EXPECT_EQ(host_get(b.h, "in_flight"), 0);
	EXPECT(host_recover(b.h));
	EXPECT(job_is_done(&b.job));
	host_finish(b.h, NULL);
}

TEST(recovery_has_variants)
{
	static const struct {
		const char *options;
		unsigned int events_before, events_after;
		bool listed, recovers, completes, lane_runs;
	} variants[] = {
		{ "halt_event=late", 0, 1, true, true, false, true },
		{ "halt_event=after", 0, 1, true, true, false, true },
		{ "halt_event=missing", 0, 0, true, true, false, true },
		{ "halt_list=omit", 1, 1, false, true, false, true },
		{ "recovery=complete", 1, 1, true, true, true, true },
		{ "recovery=dead_lane", 1, 1, true, true, false, false },
		{ "halt_phase=missing", 1, 1, true, false, false, false },
		{ "recovery=never", 1, 1, true, false, false, false },
		{ "recovery=crash", 1, 1, true, false, false, false },
		{ "recovery=bad_phase", 1, 1, true, false, false, false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
		struct bench b;

		bench_init(&b, variants[i].options, false);
		host_set(b.h, "inject=lockup");
		host_publish(b.h, &b.queue);
		host_run(b.h, NS_PER_MS);
		EXPECT_EQ(b.h->event_count, variants[i].events_before);
		EXPECT_EQ(list_entry(&b, 0) & 1, variants[i].listed);
		EXPECT_EQ(host_recover(b.h), variants[i].recovers);
		EXPECT_EQ(b.h->crashed, !!strstr(variants[i].options, "crash"));
		EXPECT_EQ(b.h->event_count, variants[i].events_after);
		EXPECT_EQ(job_is_done(&b.job), variants[i].completes);
		EXPECT_EQ(next_job_runs(&b), variants[i].lane_runs);
		host_finish(b.h, NULL);
	}
}

TEST(a_halt_can_contradict_itself)
{
	struct bench b;

	start(&b, "inject=lockup halt_event=bad_count halt_list=unknown recovery=bad_count", false);
	EXPECT_EQ(host_load(b.h, SPACE_FW, HALT_COUNT, 8), 1);
	EXPECT_EQ(get_le(b.h->events[0] + 4, 8), 1);
	EXPECT_EQ(list_entry(&b, 1), 0x7fff0000000007f1);
	EXPECT(host_recover(b.h));
	EXPECT_EQ(host_load(b.h, SPACE_FW, HALT_COUNT, 8), 2);
	host_finish(b.h, NULL);
}

TEST(events_can_announce_a_fault_or_a_halt_that_never_was)
{
	struct bench b;

	start(&b, "", false);
	host_set(b.h, "trigger=fault_event");
	host_set(b.h, "trigger=stray_halt_event");
	EXPECT(next_job_runs(&b));
	EXPECT_EQ(b.h->event_count, 2);
	EXPECT_EQ(b.h->events[0][0], 0);
	EXPECT_EQ(b.h->events[1][0], EVENT_HALT);
	EXPECT_EQ(host_load(b.h, SPACE_FW, HALT_PHASE, 4), 0);
	host_finish(b.h, NULL);
}

TEST(cursors_can_run_wild)
{
	struct host *h = host_boot("");

	host_set(h, "trigger=wild_cursor");
	EXPECT(host_load(h, SPACE_FW, G16_S + 0x3f1e0, 4) > 255);
	host_set(h, "trigger=wild_log_cursor");
	EXPECT(host_load(h, SPACE_FW, G16_S + 0x3f3a0, 4) > 255);
	host_set(h, "trigger=wild_channel_cursor");
	EXPECT(host_read_sgx(h, 0xd640a8) > 255);
	EXPECT_EQ(host_read_sgx(h, 0xd60060), 3);
	host_finish(h, NULL);
}

TEST(catches_dirty_tail_pointers_of_a_render_that_goes_on)
{
	struct bench b;

	start(&b, "inject=lockup recovery=complete", true);
	host_recover(b.h);
	host_finish(b.h, "tpc-not-cleared");
}

TEST(an_injection_hits_the_chosen_work)
{
	struct bench b;

	start(&b, "inject=fault inject_skip=1 inject_context=2 halt_list=finished", false);
	EXPECT(job_is_done(&b.job));
	EXPECT(!next_job_runs(&b));
	EXPECT_EQ(list_entry(&b, 1), entry_for(&b.job.compute.work));
	host_finish(b.h, NULL);
}

TEST(a_halt_can_list_the_last_work_of_an_event_slots_earlier_lane)
{
	struct work_inputs earlier;
	struct bench b;

	start(&b, "halt_list=previous", false);
	job_write(&b.job);
	bench_run(&b);
	earlier = b.job.compute.work;
	host_queue_destroy(b.h, &b.queue);
	host_queue_reset(b.h, &b.queue);
	host_set(b.h, "inject=lockup");
	EXPECT(!next_job_runs(&b));
	EXPECT_EQ(list_entry(&b, 1), entry_for(&earlier));
	host_finish(b.h, NULL);
}

TEST(an_injection_spares_other_contexts_unless_it_names_none)
{
	struct bench b;

	start(&b, "inject=fault inject_context=63", false);
	EXPECT(job_is_done(&b.job));
	host_set(b.h, "inject_context=0");
	EXPECT(!next_job_runs(&b));
	EXPECT_EQ(host_get(b.h, "faults"), 1);
	host_finish(b.h, NULL);
}

TEST(some_failures_stop_work_without_a_halt)
{
	static const struct {
		const char *options;
		bool completes, crashes;
	} failures[] = {
		{ "inject=soft_fault", true, false },
		{ "inject=hang", false, false },
		{ "inject=stuck_fragment", false, false },
		{ "inject=crash", false, true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(failures); i++) {
		struct bench b;

		start(&b, failures[i].options, true);
		EXPECT_EQ(next_job_runs(&b), failures[i].completes);
		EXPECT_EQ(b.h->crashed, failures[i].crashes);
		EXPECT_EQ(b.h->event_count, 0);
		host_finish(b.h, NULL);
	}
}

TEST(catches_resuming_without_the_handshake)
{
	struct bench b;

	start(&b, "inject=fault", false);
	host_store(b.h, SPACE_FW, HALT_PHASE, 4, 0);
	host_settle(b.h);
	host_finish(b.h, "halt-phase");
}

TEST(catches_an_answer_to_no_halt)
{
	struct host *h = host_boot("");

	host_store(h, SPACE_FW, HALT_PHASE, 4, 2);
	host_finish(h, "halt-phase");
}

TEST(catches_a_selector_that_is_not_restored)
{
	struct bench b;

	start(&b, "inject=fault", false);
	model_write(b.h->model, G16_SGX + 0xd800, 8, 1);
	host_recover(b.h);
	host_finish(b.h, "fault-selector");
}

TEST(catches_a_fault_register_read_after_a_mere_timeout)
{
	struct bench b;

	start(&b, "inject=hang", false);
	model_read(b.h->model, G16_SGX + 0xd8c0, 8);
	host_finish(b.h, "unpowered");
}

TEST(catches_reuse_of_an_aborted_works_queue)
{
	struct bench b;

	start(&b, "inject=fault", false);
	host_recover(b.h);
	host_queue_destroy(b.h, &b.queue);
	EXPECT_EQ(b.h->rule_count, 0);
	host_queue_reset(b.h, &b.queue);
	host_finish(b.h, "live-modified");
}

TEST(catches_reuse_of_an_aborted_work)
{
	struct bench b;

	start(&b, "inject=fault", false);
	host_recover(b.h);
	host_zero(b.h, SPACE_FW, b.job.slot, COMPUTE_SIZE);
	host_finish(b.h, "live-modified");
}

TEST(catches_freeing_unfinished_work_after_a_crash)
{
	struct bench b;

	start(&b, "inject=crash", false);
	host_unmap(b.h, SPACE_FW, b.job.slot + COMPUTE_DRIVER_STAMP, GPU_PAGE_SIZE);
	host_finish(b.h, "live-unmapped");
}

/* Changes a word in use, in the job, its queue, its pool or its TVB. */
static void corrupt(struct bench *b, struct model *random)
{
	const u64 objects[] = {
		b->job.slot + model_random(random) % (b->job.is_render ? 0x1c000 : 0x8000),
		b->queue.base + model_random(random) % 0x24000,
		b->client.tvb + model_random(random) % 0x18000,
		b->job.is_render ? b->client.render_pool.descriptor :
				   b->client.compute_pool.descriptor,
	};
	u64 va = objects[model_random(random) % ARRAY_SIZE(objects)];
	u64 *leaf = host_leaf(b->h, SPACE_FW, va);
	u32 *page, *used[GPU_PAGE_SIZE / 4];
	size_t count = 0;

	if (!*leaf)
		return;
	page = host_physical(b->h, host_pa(b->h, SPACE_FW, va & ~(GPU_PAGE_SIZE - 1)));
	for (size_t i = 0; i < ARRAY_SIZE(used); i++)
		if (page[i])
			used[count++] = &page[i];
	if (count)
		*used[model_random(random) % count] ^= model_random(random) % 2 ?
			model_random(random) : BIT(model_random(random) % 32);
}

/* The sanitizers and the return of each call are the test; most damage is reported as well. */
TEST(survives_random_damage)
{
	unsigned int reported = 0;
	struct model random = {};

	for (int round = 0; round < 200; round++) {
		struct bench b;

		bench_init(&b, round % 3 ? "" : "inject=lockup inject_skip=1", round % 2);
		if (round % 4 >= 2) {
			host_publish(b.h, &b.queue);
			host_run(b.h, model_random(&random) % (50 * NS_PER_US));
		}
		for (int i = 0; i < 3; i++)
			corrupt(&b, &random);
		bench_run(&b);
		host_recover(b.h);
		reported += b.h->rule_count != 0;
		host_free(b.h);
	}
	EXPECT(reported > 100);
}

static void random_access(struct host *h, struct model *random)
{
	static const u64 messages[][2] = {
		{ 0x20, 0x00810c2000100000 }, { 0x21, 0x0083000000000008 },
		{ 0x21, 0x0083000000000001 }, { 0x21, 0x008300000000000a },
		{ 0x21, 0x0084000000000011 }, { 0, 0x00b0000000000010 }, { 0, 0x0060000000000001 },
	};
	static const char *const commands[] = {
		"audit", "counters", "set trigger=halt", "set tvb_idle_request=1", "walk last 0",
	};
	const u64 *message = messages[model_random(random) % ARRAY_SIZE(messages)];
	u64 cursor = model_random(random) % 2 * 0x4000 + model_random(random) % 26 * 8;
	u64 choice = model_random(random) % 8;
	char reply[8];

	if (choice < 3)
		host_write_sgx(h, 0xd60000 + cursor, model_random(random) >> (choice ? 61 : 32));
	else if (choice < 6)
		host_send(h, message[0], message[1]);
	else if (choice == 6)
		model_command(h->model, commands[model_random(random) % ARRAY_SIZE(commands)],
			      reply, sizeof(reply));
	else
		host_run(h, NS_PER_MS);
}

/* As above, with cursors and messages, after each step of start-up and with a job under way. */
TEST(survives_random_accesses)
{
	const unsigned int rounds = 8 * (HOST_STEPS + 1);
	unsigned int reported = 0;
	struct model random = {};

	for (unsigned int round = 0; round < rounds; round++) {
		unsigned int step = round % (HOST_STEPS + 1);
		struct bench b;

		if (step < HOST_STEPS) {
			b.h = host_create("");
			host_steps(b.h, HOST_POWER, step);
		} else {
			bench_init(&b, "", round % 2);
			host_publish(b.h, &b.queue);
		}
		b.h->no_drain = true;
		for (int i = 0; i < 60; i++)
			random_access(b.h, &random);
		reported += b.h->rule_count != 0;
		host_free(b.h);
	}
	EXPECT_EQ(reported, rounds);
}
