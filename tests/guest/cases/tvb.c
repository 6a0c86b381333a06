// SPDX-License-Identifier: GPL-2.0-only
/* The Tiled Vertex Buffer: growth, partial renders, and a firmware that asks in odd ways. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fields.h"
#include "tvb.h"

/* One pass over 3840 by 2160 pixels takes this much on earlier GPUs. */
#define UHD_MIN_BLOCKS	64

/* The range of tvb_max_blocks, on any chip. */
#define LOWEST_CEILING	11
#define HIGHEST_CEILING	2193

#define MAX_LANES	16

struct growth {
	struct counter requests;
	struct counter growths;
	struct counter refusals;
	struct counter partials;
};

static struct growth growth_start(void)
{
	return (struct growth){
		counter_start("tvb_requests"), counter_start("tvb_growths"),
		counter_start("tvb_refusals"), counter_start("partial_renders"),
	};
}

static void expect_all_answered(const struct growth *seen)
{
	WAIT_UNTIL(counted(seen->growths) + counted(seen->refusals) == counted(seen->requests));
}

struct client *client_with_small_tvb(void)
{
	struct client *clients[MAX_LANES], *c;
	int count = 0;

	if (!chip_has(LENT_LANES))
		return client_open();

	/* Each client that stays open keeps a grown TVB out of the way. */
	pass_first_render();
	do {
		if (count == MAX_LANES)
			FAIL("earlier cases have grown the TVBs of all lanes");
		c = client_open();
		clients[count++] = c;
		CHECK_EQ(run(c, command_create(c, RENDER)), 0);
	} while (model_get("render_tvb_blocks") != c->chip->tvb_first_blocks);

	while (--count)
		client_close(clients[count - 1]);
	driver_settle();
	return c;
}

/* A client whose TVB cannot grow. */
static struct client *client_at_ceiling(void)
{
	param_set("tvb_max_blocks", LOWEST_CEILING);
	return client_with_small_tvb();
}

/* The largest size of a TVB that is not above @blocks. */
static unsigned int size_within(unsigned int blocks)
{
	return blocks - (blocks - this_chip()->tvb_first_blocks) % this_chip()->tvb_step;
}

static struct command uhd_render(struct client *c, unsigned int blocks)
{
	struct command cmd = render_needing(c, blocks);

	cmd.render.width_px = 3840;
	cmd.render.height_px = 2160;
	return cmd;
}

TEST(tvb, grows_and_stays_grown)
{
	struct client *c = client_with_small_tvb();
	struct growth seen = growth_start();

	CHECK_EQ(run(c, command_create(c, RENDER)), 0);
	CHECK_EQ(counted(seen.requests), 0);
	CHECK_EQ(model_get("render_tvb_blocks"), c->chip->tvb_first_blocks);

	CHECK_EQ(run(c, render_needing(c, 300)), 0);
	CHECK(counted(seen.growths));
	CHECK_EQ(counted(seen.refusals) + counted(seen.partials), 0);

	seen = growth_start();
	CHECK_EQ(run(c, render_needing(c, 300)), 0);
	CHECK_EQ(counted(seen.requests), 0);
	CHECK_LE(300, model_get("render_tvb_blocks"));
	CHECK_LE(model_get("render_tvb_blocks"), 2 * 300);
}

TEST_IF(tvb, large_first_frame_takes_one_request, TVB_MINIMUM)
{
	struct client *c = client_open();
	struct growth seen = growth_start();

	CHECK_EQ(run(c, uhd_render(c, UHD_MIN_BLOCKS)), 0);
	CHECK_EQ(counted(seen.requests), 1);
	CHECK_EQ(counted(seen.partials), 0);
}

TEST(tvb, stops_at_the_ceiling)
{
	enum { CEILING = 50 };
	struct growth seen = growth_start();
	struct client *c;

	param_set("tvb_max_blocks", CEILING);
	c = client_with_small_tvb();
	CHECK_EQ(run(c, uhd_render(c, 10 * CEILING)), 0);
	CHECK_LE(9, counted(seen.partials));
	CHECK(counted(seen.refusals));
	CHECK_EQ(run(c, command_create(c, RENDER)), 0);
	CHECK_EQ(model_get("render_tvb_blocks"), size_within(CEILING));
}

TEST(tvb, ceiling_parameter_is_bounded)
{
	const unsigned int bad[] = { LOWEST_CEILING - 1, HIGHEST_CEILING + 1 };

	CHECK_EQ(param_get("tvb_max_blocks"), HIGHEST_CEILING);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		CHECK_EQ(param_try("tvb_max_blocks", bad[i]), EINVAL);
		CHECK_EQ(param_get("tvb_max_blocks"), HIGHEST_CEILING);
	}
}

static void check_partial_render(struct client *c, const struct drm_asahi_cmd_render *frame)
{
	struct drm_asahi_cmd_render cmd = *frame;

	cmd.flags |= partial_render_flags();
	CHECK_EQ(run(c, as_render(cmd)), 0);
	CHECK_LE(3, model_get("render_partials"));
	expect_render_fields(&cmd);
}

TEST(tvb, partial_renders_save_and_resume_the_submitted_state)
{
	struct client *c = client_at_ceiling();

	check_all_frames(c, vertices_for(4 * c->chip->tvb_first_blocks), check_partial_render);
}

TEST(tvb, partial_renders_with_more_renders_behind)
{
	enum { RENDERS = 12 };
	struct client *c = client_at_ceiling();
	u32 queues[] = { c->queue, queue_create(c, DRM_ASAHI_PRIORITY_LOW) }, done[RENDERS];
	struct growth seen = growth_start();
	struct job job = {};

	job_add(&job, render_needing(c, 3 * c->chip->tvb_first_blocks), NO_BARRIER, NO_BARRIER);
	model_set("pause=1 jitter=5 %s", chip_has(RENDER_SUSPENSION) ? "render_suspend=1" : "");
	for (int i = 0; i < RENDERS; i++)
		done[i] = job_submit_fenced(c, queues[i % 2], &job);
	model_set("pause=0");
	for (int i = 0; i < RENDERS; i++)
		CHECK_EQ(sync_result(c, done[i]), 0);
	CHECK_LE(2 * RENDERS, counted(seen.partials));
	expect_all_answered(&seen);
}

TEST_IF(tvb, repeated_requests_are_all_refused, TVB_RETRIES)
{
	struct client *c = client_at_ceiling();
	struct growth seen = growth_start();

	model_set("tvb_retry=2");
	CHECK_EQ(run(c, render_needing(c, 10 * c->chip->tvb_first_blocks)), 0);
	CHECK_LE(3, counted(seen.requests));
	CHECK_EQ(counted(seen.refusals), counted(seen.requests));
	CHECK(counted(seen.partials));

	context("and at last the memory limit");
	seen = growth_start();
	model_set("tvb_min_blocks=40");
	CHECK_EQ(run(c, render_needing(c, 80)), ENOMEM);
	CHECK_LE(3, counted(seen.refusals));
}

TEST_IF(tvb, requests_count_as_progress, TVB_RETRIES)
{
	struct client *c = client_at_ceiling();
	struct growth seen = growth_start();

	/* The requests come 355 ms apart, for longer than the timeout. */
	CHECK_EQ(run(c, command_create(c, RENDER)), 0);
	param_set("job_timeout_ms", 2000);
	model_set("tvb_retry=7");
	CHECK_EQ(run(c, render_needing(c, 10 * c->chip->tvb_first_blocks)), 0);
	CHECK_LE(8, counted(seen.requests));
}

TEST(tvb, memory_limit_fails_only_that_render)
{
	enum { ONE_PASS = 40 };
	struct client *roomy = client_open(), *c;
	struct counter limits = counter_start("tvb_limit_events");
	u64 reported = tvb_stat("memory_limits");
	u32 failed, sibling, bystander, after;

	CHECK_EQ(run(roomy, render_needing(roomy, 2 * ONE_PASS)), 0);
	c = client_at_ceiling();
	model_set("pause=1 tvb_min_blocks=%d", ONE_PASS);
	failed = submit(c, c->queue, render_insisting(c, 2 * ONE_PASS), 0);
	after = submit(c, c->queue, command_create(c, COMPUTE), 0);
	sibling = submit(c, queue_create(c, DRM_ASAHI_PRIORITY_LOW), command_create(c, COMPUTE), 0);
	bystander = submit(roomy, roomy->queue, render_needing(roomy, ONE_PASS), 0);
	model_set("pause=0");

	CHECK_EQ(sync_result(c, failed), ENOMEM);
	CHECK_EQ(sync_result(c, after), 0);
	CHECK_EQ(sync_result(c, sibling), 0);
	CHECK_EQ(sync_result(roomy, bystander), 0);
	CHECK_EQ(counted(limits), 1);
	driver_settle();
	CHECK_EQ(tvb_stat("memory_limits") - reported, 1);

	model_set("tvb_min_blocks=0");
	CHECK_EQ(run(c, render_needing(c, 2 * ONE_PASS)), 0);
}

TEST(tvb, memory_limit_reaches_the_next_out_sync)
{
	struct client *c = client_at_ceiling();
	struct job job = {};
	u32 last;

	job_add_serial(&job, render_insisting(c, 80));
	model_set("pause=1 tvb_min_blocks=40");
	job_submit(c, c->queue, &job);
	last = submit(c, c->queue, command_create(c, COMPUTE), 0);
	wait_serial_in_flight(2);
	model_set("pause=0");
	CHECK_EQ(sync_result(c, last), ECANCELED);
	gpu_enter(c);
}

TEST_IF(tvb, minimum_of_a_frame_is_outside_the_budget, TVB_MINIMUM)
{
	struct client *c;

	param_set("tvb_budget_mb", 1);
	model_set("tvb_frame_minimum=1");
	c = client_open();
	CHECK_EQ(run(c, uhd_render(c, 4 * UHD_MIN_BLOCKS)), 0);
	CHECK(model_get("render_partials"));
	CHECK_LE(tvb_stat("budgeted_blocks"), SZ_1M / TVB_BLOCK_SIZE);
}

static void check_odd_mode(const char *option, bool can_grow)
{
	struct client *c = can_grow ? client_with_small_tvb() : client_at_ceiling();
	struct growth seen = growth_start();

	context("%s, %s", option, can_grow ? "growing" : "at the ceiling");
	model_set("%s=1", option);
	for (unsigned int blocks = 30; blocks < 300; blocks *= 3)
		CHECK_EQ(run(c, render_needing(c, blocks)), 0);

	/* A reply may still be owed when the VM goes. */
	client_release(c);
	CHECK(counted(seen.requests));
	expect_all_answered(&seen);
	model_set("%s=0", option);
}

TEST(tvb, doubled_late_and_miscounted_requests)
{
	for (int can_grow = 1; can_grow >= 0; can_grow--) {
		if (chip_has(TVB_RETRIES)) {
			check_odd_mode("tvb_double_request", can_grow);
			check_odd_mode("tvb_late_reply", can_grow);
		}
		check_odd_mode("tvb_bad_counter", can_grow);
	}
}

TEST_IF(tvb, nothing_depends_on_the_inferred_counters, TVB_STATISTICS)
{
	struct counter partials = counter_start("partial_renders");
	u64 inferred = tvb_stat("partial_renders_inferred");

	check_odd_mode("tvb_quiet", false);
	CHECK(counted(partials));
	CHECK_EQ(tvb_stat("partial_renders_inferred"), inferred);
}

TEST_IF(tvb, request_from_no_render_is_refused, STRAY_REPORTS_PASS)
{
	const char *const kinds[] = { "tvb_odd_request", "tvb_wild_request", "tvb_idle_request" };
	struct client *c = client_warm();
	struct growth seen = growth_start();

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		context("%s", kinds[i]);
		model_set("%s=1", kinds[i]);
		WAIT_UNTIL(counted(seen.refusals) == i + 1);
	}
	CHECK_EQ(run(c, render_needing(c, 30)), 0);
	CHECK(counted(seen.growths));
}

TEST_IF(tvb, doubled_memory_limit_fails_one_render, TVB_RETRIES)
{
	struct client *c = client_at_ceiling();
	u64 reported = tvb_stat("memory_limits");
	u32 failed, next;

	model_set("pause=1 tvb_min_blocks=40 tvb_double_limit=1");
	failed = submit(c, c->queue, render_needing(c, 80), 0);
	next = submit(c, c->queue, command_create(c, COMPUTE), 0);
	wait_in_flight(2);
	model_set("pause=0");
	CHECK_EQ(sync_result(c, failed), ENOMEM);
	CHECK_EQ(sync_result(c, next), 0);
	model_set("tvb_min_blocks=0");
	CHECK_EQ(run(c, command_create(c, RENDER)), 0);
	driver_settle();
	CHECK_EQ(tvb_stat("memory_limits") - reported, 1);
}

TEST_IF(tvb, memory_limit_for_no_render_fails_nothing, STRAY_REPORTS_PASS)
{
	struct client *c = client_warm();
	int log = log_open();
	u32 done;

	model_set("pause=1");
	done = submit(c, c->queue, render_needing(c, 30), 0);
	wait_in_flight(1);
	model_set("tvb_stray_limit=1");
	WAIT_UNTIL(strstr(log_read(log, LOG_WARNING), "names no render"));
	model_set("pause=0");
	CHECK_EQ(sync_result(c, done), 0);
	CHECK_EQ(run(c, render_needing(c, 30)), 0);
}

static void fail_all_growth(void)
{
	file_write(debugfs_path("fail_tvb_growth/verbose"), "0");
	file_write(debugfs_path("fail_tvb_growth/times"), "-1");
	file_write(debugfs_path("fail_tvb_growth/probability"), "100");
}

TEST(tvb, every_growth_allocation_fails)
{
	struct growth seen = growth_start();
	struct client *c = client_with_small_tvb();
	/* A lane has had its reserve since it was made. */
	unsigned int reserved_steps = chip_has(LENT_LANES);

	fail_all_growth();
	CHECK_EQ(run(c, render_needing(c, 300)), 0);
	CHECK_LE(counted(seen.growths), reserved_steps);
	CHECK(counted(seen.refusals));
	CHECK_LE(300 / (c->chip->tvb_first_blocks + reserved_steps * c->chip->tvb_step),
		 counted(seen.partials));

	context("the frame's minimum was taken in the ioctl");
	model_set("tvb_min_blocks=%d", UHD_MIN_BLOCKS);
	CHECK_EQ(run(c, uhd_render(c, 300)), 0);

	context("and memory is back");
	file_write(debugfs_path("fail_tvb_growth/probability"), "0");
	CHECK_EQ(run(c, render_needing(c, 300)), 0);
	CHECK_EQ(model_get("render_partials"), 0);
}

TEST(tvb, some_growth_allocations_fail)
{
	struct growth seen = growth_start();
	struct client *c = client_with_small_tvb();

	fail_all_growth();
	file_write(debugfs_path("fail_tvb_growth/probability"), "20");
	for (unsigned int blocks = 20; blocks <= 200; blocks += 20)
		CHECK_EQ(run(c, render_needing(c, blocks)), 0);
	CHECK(counted(seen.growths));
	expect_all_answered(&seen);
}

/* Whichever render the firmware meets first must bring the TVB's set-up item. */
TEST_IF(tvb, two_queues_start_at_once_one_behind_a_fence, OWN_POOLS)
{
	struct client *c = client_open();
	u32 second = queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM), held, free;
	struct counter inits = counter_start("tvb_inits");
	struct gate gate = gate_create(c);

	held = submit(c, c->queue, render_needing(c, 30), gate.sync);
	free = submit(c, second, render_needing(c, 30), 0);
	CHECK_EQ(sync_result(c, free), 0);
	CHECK(!sync_is_signalled(c, held));
	gate_open(&gate);
	CHECK_EQ(sync_result(c, held), 0);
	CHECK_EQ(counted(inits), 1);
}

TEST_IF(tvb, two_queues_start_at_once_one_behind_a_barrier, OWN_POOLS)
{
	struct client *c = client_open();
	u32 second = queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM), held, free;
	struct counter inits = counter_start("tvb_inits");
	struct job job = {};

	job_add_serial(&job, command_create(c, COMPUTE));
	job_add_serial(&job, render_needing(c, 30));
	model_set("pause=1 work_ns=20000000");
	held = job_submit_fenced(c, c->queue, &job);
	wait_in_flight(2);
	free = submit(c, second, render_needing(c, 30), 0);
	sleep_ms(50);
	model_set("pause=0");
	CHECK_EQ(sync_result(c, free), 0);
	CHECK_EQ(sync_result(c, held), 0);
	CHECK_EQ(counted(inits), 1);
}

/* In hex: the firmware's address of the TVB that a short-lived client renders with. */
static char *next_tvb_manager(void)
{
	enum { MANAGER_OFFSET = 0x20 };
	struct client *c = client_open();
	char descriptor[MODEL_REPLY_SIZE];

	CHECK_EQ(run(c, command_create(c, RENDER)), 0);
	CHECK_EQ(model_try("last vertex", descriptor), 0);
	client_release(c);
	driver_settle();
	return strndup(descriptor + 2 * MANAGER_OFFSET, 2 * sizeof(u64));
}

/* The firmware may still have the first one's in its cache. */
TEST_IF(tvb, next_client_gets_other_firmware_memory, OWN_POOLS)
{
	char *first = next_tvb_manager();

	CHECK(strcmp(first, next_tvb_manager()));
}

/* The sum of the values of @field in all lines of @text that contain @marker. */
static u64 sum_of(const char *text, const char *marker, const char *field)
{
	u64 sum = 0;

	for (const char *line = text; (line = strstr(line, marker)); line++) {
		const char *value = memmem(line, strcspn(line, "\n"), field, strlen(field));

		CHECK(value);
		sum += strtoull(value + strlen(field), NULL, 10);
	}
	return sum;
}

TEST(tvb, debugfs_and_tracepoints_agree_with_the_firmware)
{
	const unsigned int ceiling = size_within(40);
	struct counter limits = counter_start("tvb_limit_events");
	struct counter granted = counter_start("tvb_blocks_granted");
	struct growth seen = growth_start();
	struct {
		const char *name;
		struct counter truth;
		u64 before;
		u64 own_before;
	} rows[] = {
		{ "requests", seen.requests, 0, 0 },
		{ "grants", seen.growths, 0, 0 },
		{ "refusals", seen.refusals, 0, 0 },
		{ "memory_limits", limits, 0, 0 },
		{ "partial_renders_inferred", seen.partials, 0, 0 },
	};
	size_t count = ARRAY_SIZE(rows) - !chip_has(TVB_STATISTICS);
	char own_line[32], field[32];
	const char *trace;
	struct client *c;
	u64 others;

	param_set("tvb_max_blocks", ceiling);
	c = client_with_small_tvb();
	snprintf(own_line, sizeof(own_line), " pid=%d ", getpid());
	others = tvb_stat("blocks") - sum_of(file_read(debugfs_path("tvb")), own_line, " blocks=");
	for (size_t i = 0; i < count; i++) {
		snprintf(field, sizeof(field), " %s=", rows[i].name);
		rows[i].before = tvb_stat(rows[i].name);
		rows[i].own_before = sum_of(file_read(debugfs_path("tvb")), own_line, field);
	}
	trace_start("agx:*");
	/* Requests in quick succession could reach the ceiling before any reserve is added. */
	CHECK_EQ(run(c, render_needing(c, c->chip->tvb_first_blocks + 1)), 0);
	driver_settle();
	for (int i = 0; i < 2; i++)
		CHECK_EQ(run(c, render_needing(c, 200)), 0);
	model_set("tvb_min_blocks=%d", 2 * ceiling);
	CHECK_EQ(run(c, render_insisting(c, 200)), ENOMEM);
	driver_settle();

	trace = trace_stop();
	CHECK_EQ(count_matches(trace, "agx_tvb_grant:"), counted(seen.growths));
	CHECK_EQ(count_matches(trace, "agx_tvb_refusal:"), counted(seen.refusals));
	CHECK_EQ(sum_of(trace, "agx_tvb_grant:", "given=") -
		 sum_of(trace, "agx_tvb_grant:", "before="), counted(granted));
	CHECK_EQ(sum_of(trace, "agx_tvb_overflow:", "_inferred="),
		 chip_has(TVB_STATISTICS) ? counted(seen.partials) : 0);
	CHECK_EQ(sum_of(trace, "agx_tvb_overflow:", "memory_limit="), counted(limits));
	CHECK_LT(sum_of(trace, "agx_tvb_reserve:", "before="),
		 sum_of(trace, "agx_tvb_reserve:", "mapped="));

	CHECK_EQ(tvb_stat("blocks"), ceiling + (chip_has(OWN_POOLS) ? 0 : others));
	CHECK_EQ(sum_of(file_read(debugfs_path("tvb")), own_line, " given="), ceiling);
	for (size_t i = 0; i < count; i++) {
		u64 truth = counted(rows[i].truth);

		context("%s", rows[i].name);
		snprintf(field, sizeof(field), " %s=", rows[i].name);
		CHECK(truth);
		CHECK_EQ(tvb_stat(rows[i].name) - rows[i].before, truth);
		CHECK_EQ(sum_of(file_read(debugfs_path("tvb")), own_line, field),
			 rows[i].own_before + truth);
	}
}
