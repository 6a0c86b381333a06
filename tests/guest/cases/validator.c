// SPDX-License-Identifier: GPL-2.0-only
/* The validator's verdicts, how it tells them, and its modes. */
#include <stdatomic.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "stream.h"

/* Places in the streams of command_create(), in words. */
#define LAUNCH_SHADER	2
#define STATE_SHADER	3
#define FIRST_PPP	7

static struct command stream_unmapped(struct client *c)
{
	struct command cmd = command_create(c, RENDER);

	cmd.render.vdm_ctrl_stream_base = VA_SPARE;
	return cmd;
}

static struct command stream_write_only(struct client *c)
{
	struct command cmd = command_create(c, COMPUTE);
	u64 alias = va_alloc(c, c->streams.size);

	vm_map(c, alias, c->streams.size, &c->streams, 0, DRM_ASAHI_BIND_WRITE);
	return as_compute(compute_at(alias + cmd.compute.cdm_ctrl_stream_base - c->streams.va, 1));
}

/* The GPU can read this, but it is not the client's. */
static struct command stream_in_kernel_object(struct client *c)
{
	return as_compute(compute_at(c->chip->reserved[0].start, 0));
}

static struct command samplers_overrun(struct client *c)
{
	struct command cmd = command_create(c, COMPUTE);

	cmd.compute.sampler_heap = c->data.va + c->data.size - 8;
	cmd.compute.sampler_count = 2;
	return cmd;
}

static struct command no_terminate(struct client *c)
{
	struct bo bo = stream_bo(c, va_alloc(c, GPU_PAGE), GPU_PAGE);

	words_fill(bo.cpu, bo.size, WORD_CDM_BARRIER);
	return as_compute(compute_at(bo.va, 0));
}

static struct command with_word(struct client *c, enum kind type, size_t index, u32 word)
{
	struct command cmd = command_create(c, type);

	stream_words(c, cmd)[index] = word;
	return cmd;
}

static struct command with_link(struct client *c, enum kind type, u64 target)
{
	struct command cmd = command_create(c, type);

	link_write(stream_words(c, cmd), type, target);
	return cmd;
}

static struct command invalid_block(struct client *c)
{
	return with_word(c, RENDER, FIRST_PPP, WORD_INVALID);
}

static struct command unaligned_link(struct client *c)
{
	return with_link(c, COMPUTE, c->streams.va + 2);
}

static struct command link_to_nowhere(struct client *c)
{
	return with_link(c, RENDER, VA_SPARE);
}

static struct command link_loop(struct client *c)
{
	struct command cmd = command_create(c, RENDER);

	link_write(&stream_words(c, cmd)[FIRST_PPP], RENDER, cmd.render.vdm_ctrl_stream_base);
	return cmd;
}

static struct command stray_return(struct client *c)
{
	return with_word(c, COMPUTE, 0, WORD_CDM_RETURN);
}

static struct command empty_ppp(struct client *c)
{
	return with_word(c, RENDER, FIRST_PPP, 0);
}

static struct command unmapped_ppp(struct client *c)
{
	return with_word(c, RENDER, FIRST_PPP + 1, VA_SPARE - VA_RENDER_WINDOW);
}

static struct command unmapped_vertex_shader(struct client *c)
{
	return with_word(c, RENDER, STATE_SHADER, c->shaders.size / 64);
}

static struct command unmapped_compute_shader(struct client *c)
{
	return with_word(c, COMPUTE, LAUNCH_SHADER, c->shaders.size / 64);
}

static const struct mistake {
	const char *count;
	struct command (*make)(struct client *c);
} mistakes[] = {
	{ "error.stream_unmapped", stream_unmapped },
	{ "error.stream_unmapped", stream_write_only },
	{ "error.stream_unmapped", stream_in_kernel_object },
	{ "error.samplers_unmapped", samplers_overrun },
	{ "error.block_unmapped", no_terminate },
	{ "error.block_invalid", invalid_block },
	{ "error.link_unaligned", unaligned_link },
	{ "error.link_unmapped", link_to_nowhere },
	{ "error.link_loop", link_loop },
	{ "error.stray_return", stray_return },
	{ "error.ppp_empty", empty_ppp },
	{ "error.ppp_unmapped", unmapped_ppp },
	{ "error.shader_unmapped", unmapped_vertex_shader },
	{ "error.shader_unmapped", unmapped_compute_shader },
};

/* The good command before the bad one must not run either. */
static void expect_stopped(struct client *c, const struct mistake *mistake)
{
	u64 before = validator_stat(mistake->count);
	struct job job = {};

	context("mistake %td, %s", mistake - mistakes, mistake->count);
	job_add_serial(&job, command_create(c, RENDER));
	job_add_serial(&job, mistake->make(c));
	CHECK_EQ(job_run(c, &job), EINVAL);
	CHECK_EQ(validator_stat(mistake->count) - before, 1);
}

TEST(validator, finding_is_logged_traced_and_shown)
{
	struct client *c = client_open();
	struct command cmd = unmapped_ppp(c);
	u64 block = cmd.render.vdm_ctrl_stream_base + FIRST_PPP * sizeof(u32);
	char finding[200], expected[256];
	const char *trace, *fence;
	int log = log_open();
	struct job job = {};

	/* A name must not be able to start a line of its own. */
	MUST(prctl(PR_SET_NAME, "care\nless"));
	job_add_serial(&job, command_create(c, RENDER));
	job_add_serial(&job, cmd);
	snprintf(finding, sizeof(finding),
		 "ppp_unmapped in command 1, ppp block 0x00000400 at %#llx: %s (%#llx)\n", block,
		 "the whole record must be bound with READ", VA_SPARE);

	/* Earlier cases may have used up the rate limit. */
	snprintf(expected, sizeof(expected), "care\\x5cnless[%d]: job fails: %s", getpid(),
		 finding);
	WAIT_UNTIL(job_run(c, &job) == EINVAL && strstr(log_read(log, LOG_WARNING), expected));

	snprintf(expected, sizeof(expected), "last from care\\nless[%d]: %s", getpid(), finding);
	CHECK(strstr(file_read(debugfs_path("validator")), expected));

	trace_start("agx:agx_validator_finding agx:agx_job_submit");
	CHECK_EQ(job_run(c, &job), EINVAL);
	trace = trace_stop();
	snprintf(expected, sizeof(expected),
		 "error=ppp_unmapped command=1 subject=ppp block=%#llx header=0x400 address=%#llx\n",
		 block, VA_SPARE);
	CHECK(strstr(trace, expected));

	/* Both events name the same fence. */
	fence = strstr(trace, "fence=");
	CHECK(fence);
	CHECK_EQ(count_matches(trace, strndupa(fence, strcspn(fence, " ") + 1)), 2);
}

TEST(validator, log_is_rate_limited)
{
	const u64 jobs = 200, burst = 10, interval_ns = 5000000000, start = now_ns();
	struct client *c = client_open();
	struct verdicts before = verdicts_start();
	struct command cmd = stream_unmapped(c);
	int log = log_open();

	for (u64 i = 0; i < jobs; i++)
		CHECK_EQ(run(c, cmd), EINVAL);
	CHECK_EQ(verdicts_since(before).jobs_failed, jobs);
	CHECK_LE(count_matches(log_read(log, LOG_WARNING), "job fails"),
		 burst * ((now_ns() - start) / interval_ns + 2));
}

TEST(validator, firmware_never_sees_a_stopped_job)
{
	struct client *c = client_warm();
	struct counter doorbells = counter_start("doorbells");
	struct counter completed = counter_start("jobs_completed");

	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++)
		expect_stopped(c, &mistakes[i]);
	driver_settle();
	CHECK_EQ(counted(doorbells), 0);

	gpu_enter(c);
	CHECK_EQ(counted(completed), 1);
}

TEST(validator, another_client_carries_on)
{
	struct { atomic_uint jobs; atomic_bool done; } *other = shared_alloc(sizeof(*other));
	struct client *c = client_warm();
	struct counter completed = counter_start("jobs_completed");
	pid_t child = child_fork();

	if (!child) {
		struct client *bystander = client_open();
		struct command cmds[] = {
			command_create(bystander, COMPUTE), command_create(bystander, RENDER),
		};

		for (; !other->done; other->jobs++)
			CHECK_EQ(run(bystander, cmds[other->jobs % ARRAY_SIZE(cmds)]), 0);
		child_exit();
	}

	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
		unsigned int seen = other->jobs;

		expect_stopped(c, &mistakes[i]);
		WAIT_UNTIL(other->jobs > seen);
	}
	other->done = true;
	child_join(child);
	CHECK_EQ(counted(completed), other->jobs);
}

TEST(validator, closed_object_is_gone_for_later_jobs)
{
	struct client *c = client_open();
	struct bo bo = stream_bo(c, VA_SPARE, GPU_PAGE);
	struct command cmd = as_compute(compute_at(bo.va, 1));
	struct gate gate = gate_create(c);
	u32 earlier, later;

	cdm_stream_write(bo.cpu, 1);
	earlier = submit(c, c->queue, cmd, gate.sync);
	bo_close(c, &bo);
	later = submit(c, c->queue, cmd, 0);
	gate_open(&gate);
	CHECK_EQ(sync_result(c, earlier), 0);
	CHECK_EQ(sync_result(c, later), EINVAL);
}

/* The CPU plays the shader that fills a hole, which no model of the firmware can. */
TEST(validator, hole_after_a_compute_command_is_accepted)
{
	struct client *c = client_open();
	struct command render = command_create(c, RENDER);
	u32 *hole = &stream_words(c, render)[FIRST_PPP], filling = *hole, done;
	struct gate gate = gate_create(c);
	struct verdicts before;

	*hole = WORD_INVALID;
	gpu_enter(c);
	before = verdicts_start();
	done = submit(c, c->queue, render, gate.sync);
	*hole = filling;
	gate_open(&gate);
	CHECK_EQ(sync_result(c, done), 0);
	CHECK_EQ(verdicts_since(before).stopped, 1);

	context("after a render, and on another queue");
	*hole = WORD_INVALID;
	CHECK_EQ(run(c, render), EINVAL);
	gpu_enter(c);
	done = submit(c, queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM), render, 0);
	CHECK_EQ(sync_result(c, done), EINVAL);
}

TEST(validator, warning_is_counted_and_the_job_runs)
{
	struct client *c = client_open();
	struct command cmd = command_create(c, RENDER);
	u64 before = validator_stat("warning.field_unreadable");
	int log = debug_open();

	cmd.render.isp_dbias_base = c->data.va + c->data.size;
	CHECK_EQ(run(c, cmd), 0);
	CHECK_EQ(validator_stat("warning.field_unreadable") - before, 1);
	debug_expect(log, "isp_dbias_base");
}

/*
 * Returns the bad walks. The job gets as far as the GPU, where it faults. If that would be the end
 * of the GPU, its mistake is one that the model does not stumble over.
 */
static u64 run_bad_job_in_mode(const char *mode)
{
	struct client *c = client_open();
	struct counter faults = counter_start("faults");
	struct command unaligned = command_create(c, COMPUTE), unfit = command_create(c, RENDER);
	struct verdicts before = verdicts_start();
	struct job job = {};

	file_write(VALIDATE_PATH, "%s", mode);
	if (chip_has(RECOVERY))
		CHECK_EQ(run(c, as_compute(compute_at(VA_SPARE, 0))), EIO);
	else
		CHECK_EQ(run(c, samplers_overrun(c)), 0);
	CHECK_EQ(counted(faults), chip_has(RECOVERY));

	context("what protects the kernel and the firmware is still checked");
	unaligned.compute.cdm_ctrl_stream_base += 2;
	job_add_serial(&job, unaligned);
	expect_job_refusal(c, &job, EINVAL, "cdm_ctrl_stream_base");
	if (chip_has(STATE_RULES))
		unfit.render.eot.usc = 0;
	else
		unfit = doomed(c);
	CHECK_EQ(run(c, unfit), EINVAL);

	CHECK_EQ(verdicts_since(before).jobs_failed, 0);
	return verdicts_since(before).bad;
}

TEST_OF_KIND(validator, warn_reports_and_runs, TEST_FAULTING)
{
	CHECK_EQ(run_bad_job_in_mode("warn"), 1);
}

TEST_OF_KIND(validator, off_reads_nothing, TEST_FAULTING)
{
	u64 blocks = validator_stat("blocks");

	CHECK_EQ(run_bad_job_in_mode("off"), 0);
	CHECK_EQ(validator_stat("blocks"), blocks);
}

TEST(validator, unknown_mode_is_refused)
{
	CHECK_EQ(param_try("validate", 1), EINVAL);
	CHECK(!strcmp(file_read(VALIDATE_PATH), "enforce\n"));
}
