// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "test.h"

#define DRM_DEBUG_DRIVER	0x2
#define MAX_ARGUMENT_SIZE	128

int debug_open(void)
{
	file_write(DRM_DEBUG_PATH, "%d", DRM_DEBUG_DRIVER);
	return log_open();
}

static bool is_word_character(char character)
{
	return isalnum(character) || character == '_';
}

static bool has_word(const char *text, const char *word)
{
	for (const char *at = text; (at = strstr(at, word)); at++) {
		if ((at == text || !is_word_character(at[-1])) &&
		    !is_word_character(at[strlen(word)]))
			return true;
	}
	return false;
}

void debug_expect(int log, const char *fields)
{
	const char *text = log_read(log, LOG_DEBUG);
	char *rest = strdupa(fields);

	file_write(DRM_DEBUG_PATH, "0");
	close(log);
	while (rest) {
		const char *field = strsep(&rest, "|");
		const char *dot = strrchr(field, '.');

		if (has_word(text, dot ? dot + 1 : field))
			return;
	}
	FAIL("no debug message names %s; the log has \"%.*s\"", fields, (int)strcspn(text, "\n"),
	     text);
}

void expect_refusal(struct client *c, unsigned long request, void *arg, int error,
		    const char *fields)
{
	u64 pages = driver_stat("kernel_pages");
	size_t size = _IOC_SIZE(request);
	u8 before[MAX_ARGUMENT_SIZE];
	int log = debug_open();

	CHECK_LE(size, sizeof(before));
	memcpy(before, arg, size);
	CHECK_EQ(try_ioctl(c->fd, request, arg), error);
	debug_expect(log, fields);
	CHECK(!memcmp(before, arg, size));
	CHECK_LE(driver_stat("kernel_pages"), pages);
}

void expect_job_refusal(struct client *c, const struct job *job, int error, const char *fields)
{
	struct counter completed = counter_start("jobs_completed");
	u32 binary = sync_create(c), timeline = sync_create(c);
	struct drm_asahi_submit args;
	struct job fenced = *job;

	/* Ahead of the job's own out-syncs, which may be what is wrong with it. */
	fenced.out_count = 0;
	job_signal(&fenced, binary, 0);
	job_signal(&fenced, timeline, 1);
	memcpy(&fenced.syncs[fenced.in_count + fenced.out_count], &job->syncs[job->in_count],
	       job->out_count * sizeof(*job->syncs));
	fenced.out_count += job->out_count;

	args = job_args(&fenced, c->queue);
	expect_refusal(c, DRM_IOCTL_ASAHI_SUBMIT, &args, error, fields);
	CHECK(!sync_has_fence(c, binary));
	CHECK(!sync_has_fence(c, timeline));

	/* The queue is in order, so anything that the refusal left behind has run by now. */
	gpu_enter(c);
	CHECK_EQ(counted(completed), 1);
}

void bo_tag(struct client *c, struct bo *bo, u32 tag)
{
	bo_map(c, bo);
	for (unsigned int i = 0; i < bo->size / GPU_PAGE; i++)
		*(u64 *)(bo->cpu + i * GPU_PAGE) = page_tag(tag, i);
}

struct bo tagged_bo(struct client *c, unsigned int pages, u32 tag, u32 flags)
{
	struct bo bo = bo_create(c, pages * GPU_PAGE, flags);

	bo_tag(c, &bo, tag);
	return bo;
}

void gpu_enter(struct client *c)
{
	CHECK_EQ(run(c, command_create(c, COMPUTE)), 0);
}

static int gpu_read(u64 va, char *reply)
{
	char command[32];

	snprintf(command, sizeof(command), "peek %#llx", va);
	return model_try(command, reply);
}

void expect_gpu_word(u64 va, u64 value, const char *rights)
{
	char reply[MODEL_REPLY_SIZE], *end;

	if (gpu_read(va, reply))
		FAIL("the GPU cannot reach %#llx", va);
	if (strtoull(reply, &end, 16) != value || strcmp(end + 1, rights))
		FAIL("the GPU finds \"%s\" at %#llx, not \"%llx %s\"", reply, va, value, rights);
}

void expect_gpu_hole(u64 va)
{
	char reply[MODEL_REPLY_SIZE];

	if (gpu_read(va, reply) != ENOENT)
		FAIL("the GPU finds \"%s\" at %#llx, which should be unmapped", reply, va);
}

bool gpu_reaches(u64 va)
{
	char reply[MODEL_REPLY_SIZE];

	return !gpu_read(va, reply);
}

void expect_ran_before(const struct stamps *stamps, size_t first, size_t second)
{
	u64 end = stamps_of(stamps, first)[STAMP_END];
	u64 start = stamps_of(stamps, second)[STAMP_START];

	if (!end || start < end)
		FAIL("command %zu started at %llu, but command %zu ended at %llu", second, start,
		     first, end);
}

struct client *client_warm(void)
{
	struct client *c = client_open();

	for (enum kind kind = 0; kind < KINDS; kind++)
		CHECK_EQ(run(c, command_create(c, kind)), 0);
	driver_settle();
	return c;
}

void job_add_ahead(struct job *job, struct command cmd)
{
	if (chip_has(FIRMWARE_BARRIERS))
		job_add_serial(job, cmd);
	else
		job_add(job, cmd, NO_BARRIER, NO_BARRIER);
}

u32 submit_ahead(struct client *c, struct command cmd)
{
	struct job job = {};

	job_add_ahead(&job, cmd);
	return job_submit_fenced(c, c->queue, &job);
}

struct command doomed(struct client *c)
{
	struct command cmd = command_create(c, RENDER);

	if (chip_has(STATE_RULES))
		cmd.render.isp_scissor_base = 0;
	else
		cmd.render.vdm_ctrl_stream_base = VA_ZERO_PAGE;
	return cmd;
}

void pass_first_render(void)
{
	if (chip_has(LENT_LANES) && !model_get("renders"))
		client_close(client_warm());
}

const char *priority_counter(enum drm_asahi_priority priority)
{
	return priority == DRM_ASAHI_PRIORITY_LOW && chip_has(PRIORITIES) ? "works_priority3" :
									    "works_priority2";
}

void wait_in_flight(u64 commands)
{
	WAIT_UNTIL(model_get("in_flight") >= commands);
	CHECK_EQ(model_get("in_flight"), commands);
}

void wait_serial_in_flight(u64 commands)
{
	wait_in_flight(chip_has(FIRMWARE_BARRIERS) ? commands : 1);
}

void expect_wedged(struct client *c, int log)
{
	struct drm_asahi_get_params args = { 0, 0, user_pointer(&c->params), sizeof(c->params) };

	CHECK_EQ(try_ioctl(c->fd, DRM_IOCTL_ASAHI_GET_PARAMS, &args), ENODEV);
	CHECK_EQ(try_ioctl(device_open(), DRM_IOCTL_ASAHI_GET_PARAMS, &args), ENODEV);
	WAIT_UNTIL(strstr(log_read(log, LOG_ERR), "reboot"));
}

void trace_start(const char *events)
{
	file_write(TRACE_PATH "trace", "\n");
	file_write(TRACE_PATH "set_event", "%s\n", events);
}

const char *trace_stop(void)
{
	file_write(TRACE_PATH "set_event", "\n");
	return file_read(TRACE_PATH "trace");
}
