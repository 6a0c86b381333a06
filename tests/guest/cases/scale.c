// SPDX-License-Identifier: GPL-2.0-only
/* Ten times more of anything that a client controls costs about ten times as much, or less. */
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "measure.h"

#define AREA		(VA_HEAP + SZ_1G)
#define FACTOR		10
/* Trees get deeper. */
#define MOST_FACTOR	13

static u64 spent;

static void meter_start(void)
{
	spent -= instructions_run();
}

static void meter_stop(void)
{
	spent += instructions_run();
}

static void *array_of(u32 count, size_t size)
{
	void *array = calloc(count, size);

	CHECK(array);
	return array;
}

static struct job *dispatches(struct client *c, u32 count)
{
	struct command cmd = command_create(c, COMPUTE);
	struct job *job = array_of(1, sizeof(*job));

	while (count--)
		job_add_serial(job, cmd);
	return job;
}

/* The meter runs until the queue is idle. */
static void measure_submit(struct client *c, struct drm_asahi_submit args)
{
	meter_start();
	ACCEPT(c, SUBMIT, &args);
	gpu_enter(c);
	meter_stop();
}

static void commands(struct client *c, u32 count)
{
	measure_submit(c, job_args(dispatches(c, count), c->queue));
}

static void attachment_lists(struct client *c, u32 count)
{
	const struct job *job = dispatches(c, 1);
	struct drm_asahi_submit args = job_args(job, c->queue);
	struct drm_asahi_cmd_header *headers = array_of(count + job->size, sizeof(*headers));

	for (u32 i = 0; i < count; i++)
		headers[i] = (struct drm_asahi_cmd_header){
			DRM_ASAHI_SET_COMPUTE_ATTACHMENTS, 0, NO_BARRIER, NO_BARRIER
		};
	memcpy(&headers[count], job->bytes, job->size);
	args.cmdbuf = user_pointer(headers);
	args.cmdbuf_size += count * sizeof(*headers);
	measure_submit(c, args);
}

static void launches(struct client *c, u32 count)
{
	struct bo stream = bo_create(c, SZ_1M, 0);
	struct job job = {};

	bo_bind(c, &stream, AREA, BIND_RO);
	cdm_stream_write(bo_map(c, &stream), count);
	job_add_serial(&job, as_compute(compute_at(AREA, count)));
	measure_submit(c, job_args(&job, c->queue));
}

static void syncs_each_way(struct client *c, u32 count)
{
	struct drm_asahi_submit args = job_args(dispatches(c, 1), c->queue);
	struct drm_asahi_sync *syncs = array_of(2 * count, sizeof(*syncs));

	for (u32 i = 0; i < 2 * count; i++)
		MUST(drmSyncobjCreate(c->fd, DRM_SYNCOBJ_CREATE_SIGNALED, &syncs[i].handle));
	args.syncs = user_pointer(syncs);
	args.in_sync_count = count;
	args.out_sync_count = count;
	measure_submit(c, args);
}

static void timelines_waited_for(struct client *c, u32 count)
{
	struct gate *gates = array_of(count, sizeof(*gates));
	struct job *job = dispatches(c, 1);

	for (u32 i = 0; i < count; i++) {
		gates[i] = gate_create(c);
		job_wait(job, gates[i].sync, 0);
	}

	meter_start();
	job_submit(c, c->queue, job);
	for (u32 i = 0; i < count; i++)
		gate_open(&gates[i]);
	gpu_enter(c);
	meter_stop();
}

/* Holds @count jobs back, spread over @spread queues, and then lets all go at once. */
static void backlog(struct client *c, u32 count, u32 spread)
{
	u32 *queues = array_of(spread, sizeof(*queues)), *done = array_of(count, sizeof(*done));
	struct command cmd = command_create(c, COMPUTE);
	struct gate gate = gate_create(c);

	meter_start();
	for (u32 i = 0; i < spread; i++)
		queues[i] = queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM);
	for (u32 i = 0; i < count; i++)
		done[i] = submit(c, queues[i % spread], cmd, gate.sync);
	gate_open(&gate);
	for (u32 i = 0; i < count; i++)
		CHECK_EQ(sync_result(c, done[i]), 0);
	meter_stop();
}

static void waiting_jobs(struct client *c, u32 count)
{
	backlog(c, count, 1);
}

static void busy_queues(struct client *c, u32 count)
{
	backlog(c, count, count);
}

/* They are made in one call, and go with their object. */
static void mappings(struct client *c, u32 count)
{
	struct drm_asahi_gem_bind_op *ops = array_of(count, sizeof(*ops));
	struct bo bo = bo_create(c, GPU_PAGE, 0);

	for (u32 i = 0; i < count; i++)
		ops[i] = (struct drm_asahi_gem_bind_op){
			BIND_RW, bo.handle, 0, GPU_PAGE, AREA + 2 * i * GPU_PAGE
		};

	meter_start();
	vm_bind(c, ops, count);
	bo_close(c, &bo);
	meter_stop();
}

static void mebibytes_bound(struct client *c, u32 count)
{
	meter_start();
	vm_map(c, AREA, count * SZ_1M, &c->data, 0, BIND_RO | DRM_ASAHI_BIND_SINGLE_PAGE);
	vm_unmap(c, AREA, count * SZ_1M);
	meter_stop();
}

static void buffers(struct client *c, u32 count)
{
	struct bo *bos = array_of(count, sizeof(*bos));

	meter_start();
	for (u32 i = 0; i < count; i++) {
		bos[i] = bo_create(c, GPU_PAGE, 0);
		bo_bind(c, &bos[i], AREA + i * GPU_PAGE, BIND_RW);
	}
	for (u32 i = 0; i < count; i++)
		bo_close(c, &bos[i]);
	meter_stop();
}

static void timestamp_buffers(struct client *c, u32 count)
{
	u32 *handles = array_of(count, sizeof(*handles));

	meter_start();
	for (u32 i = 0; i < count; i++)
		handles[i] = stamps_bind(c, &c->data, 0, GPU_PAGE);
	for (u32 i = 0; i < count; i++)
		stamps_unbind(c, handles[i]);
	/* A worker does the rest. */
	sleep_ms(20);
	meter_stop();
}

static void vms_that_share_a_buffer(struct client *c, u32 count)
{
	struct bo bo = bo_create(c, GPU_PAGE, 0);
	struct client other = *c;

	meter_start();
	while (count--) {
		other.vm = vm_create(c->fd, c->chip->kernel);
		vm_map(&other, AREA, GPU_PAGE, &bo, 0, BIND_RW);
	}
	bo_close(c, &bo);
	meter_stop();
}

static u64 cost(void (*work)(struct client *c, u32 count), u32 count)
{
	struct client *c = client_open();

	gpu_enter(c);
	driver_settle();
	spent = 0;
	work(c, count);
	client_close(c);
	return spent;
}

#define ROW(work, usual)	{ #work, work, usual }

/* Needs --icount. */
TEST_OF_KIND(scale, cost_is_linear, TEST_SPECIAL)
{
	static const struct {
		const char *name;
		void (*work)(struct client *c, u32 count);
		u32 usual;
	} rows[] = {
		ROW(commands, 6),
		ROW(attachment_lists, 4096),
		ROW(launches, 1000),
		ROW(syncs_each_way, 200),
		ROW(timelines_waited_for, 4),
		ROW(waiting_jobs, 200),
		ROW(busy_queues, 40),
		ROW(mappings, 1000),
		ROW(mebibytes_bound, 1024),
		ROW(buffers, 300),
		ROW(timestamp_buffers, 100),
		ROW(vms_that_share_a_buffer, 20),
	};
	unsigned int steep = 0;

	/* Or workers would interrupt the longer runs, once these have used up their time slice. */
	MUST(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 }));
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		u64 usual, more;

		context("%s", rows[i].name);
		usual = cost(rows[i].work, rows[i].usual);
		more = cost(rows[i].work, FACTOR * rows[i].usual);
		note("%s: %llu instructions for %u, and %.1f times that for %u", rows[i].name,
		     usual, rows[i].usual, (double)more / usual, FACTOR * rows[i].usual);
		steep += more > MOST_FACTOR * usual;
	}
	context("all rows");
	CHECK_EQ(steep, 0);
}
