// SPDX-License-Identifier: GPL-2.0-only
/* Binary and timeline sync objects, in all the ways that Mesa uses them. */
#include "test.h"

static struct job *new_job(struct client *c)
{
	static struct job job;

	job_reset(&job);
	job_add_serial(&job, command_create(c, COMPUTE));
	return &job;
}

/* Gives a job that should be waiting every chance to run. */
static void expect_blocked(struct client *c, u32 sync)
{
	driver_settle();
	CHECK(!sync_is_signalled(c, sync));
}

static void signal_point(struct client *c, u32 timeline, uint64_t point)
{
	MUST(drmSyncobjTimelineSignal(c->fd, &timeline, &point, 1));
}

static void refuse_sync(struct client *c, bool input, struct drm_asahi_sync sync, int error,
			const char *fields)
{
	struct job *job = new_job(c);

	context("%s, type %u, value %llu", input ? "input" : "output", sync.sync_type,
		sync.timeline_value);
	job->syncs[0] = sync;
	job->in_count = input;
	job->out_count = !input;
	expect_job_refusal(c, job, error, fields);
}

TEST(sync, refusals)
{
	enum { BINARY = DRM_ASAHI_SYNC_SYNCOBJ, TIMELINE = DRM_ASAHI_SYNC_TIMELINE_SYNCOBJ };
	struct client *c = client_warm();
	u32 empty = sync_create(c), timeline = sync_create(c), done = sync_create(c);

	signal_point(c, timeline, 1);
	MUST(drmSyncobjSignal(c->fd, &done, 1));
	for (int input = 0; input < 2; input++) {
		refuse_sync(c, input, (struct drm_asahi_sync){ 2, done, 0 }, EINVAL, "sync_type");
		refuse_sync(c, input, (struct drm_asahi_sync){ BINARY, done, 1 }, EINVAL,
			    "timeline_value");
		refuse_sync(c, input, (struct drm_asahi_sync){ BINARY, UNKNOWN_ID, 0 }, ENOENT,
			    "handle");
		refuse_sync(c, input, (struct drm_asahi_sync){ TIMELINE, 0, 1 }, ENOENT, "handle");
	}
	refuse_sync(c, true, (struct drm_asahi_sync){ BINARY, empty, 0 }, EINVAL, "handle");
	refuse_sync(c, true, (struct drm_asahi_sync){ TIMELINE, timeline, 2 }, EINVAL,
		    "timeline_value");
}

TEST(sync, none_at_all)
{
	struct client *c = client_open();
	struct counter computes = counter_start("computes");
	struct drm_asahi_submit args = job_args(new_job(c), c->queue);

	ACCEPT(c, SUBMIT, &args);
	args.syncs = 0;
	ACCEPT(c, SUBMIT, &args);
	gpu_enter(c);
	CHECK_EQ(counted(computes), 3);
}

TEST(sync, waits_for_every_input)
{
	enum { GATES = 4, REPEATS = 50 };
	struct client *c = client_open();
	struct counter computes = counter_start("computes");
	struct job *job = new_job(c);
	struct gate gates[GATES];
	u32 signalled, done;

	MUST(drmSyncobjCreate(c->fd, DRM_SYNCOBJ_CREATE_SIGNALED, &signalled));
	for (int i = 0; i < GATES; i++)
		gates[i] = gate_create(c);
	for (int i = 0; i < REPEATS; i++) {
		job_wait(job, signalled, 0);
		for (int gate = 0; gate < GATES; gate++)
			job_wait(job, gates[gate].sync, 0);
	}
	done = job_submit_fenced(c, c->queue, job);

	for (int i = 0; i < GATES; i++)
		sync_destroy(c, gates[i].sync);
	for (int i = 0; i < GATES; i++) {
		expect_blocked(c, done);
		CHECK_EQ(counted(computes), 0);
		gate_open(&gates[(i + 2) % GATES]);
	}
	CHECK_EQ(sync_result(c, done), 0);
	CHECK_EQ(counted(computes), 1);
}

TEST(sync, every_output_holds_the_fence_on_return)
{
	struct client *c = client_open();
	u32 empty = sync_create(c), timeline = sync_create(c), signalled;
	struct job *job = new_job(c);
	int file;

	MUST(drmSyncobjCreate(c->fd, DRM_SYNCOBJ_CREATE_SIGNALED, &signalled));
	job_signal(job, empty, 0);
	job_signal(job, signalled, 0);
	job_signal(job, timeline, BIT(40));
	model_set("pause=1");
	job_submit(c, c->queue, job);

	file = sync_to_file(c, empty);
	wait_in_flight(1);
	CHECK(!sync_file_is_signalled(file));
	CHECK(!sync_is_signalled(c, signalled));
	CHECK(!sync_is_signalled(c, timeline));
	model_set("pause=0");
	CHECK_EQ(sync_file_result(file), 0);
	CHECK(sync_is_signalled(c, signalled));
	CHECK_EQ(timeline_reached(c, timeline), BIT(40));
}

TEST(sync, same_object_as_input_and_output)
{
	struct client *c = client_open();
	struct gate gate = gate_create(c);
	struct counter computes = counter_start("computes");
	struct job *job = new_job(c);

	job_wait(job, gate.sync, 0);
	job_signal(job, gate.sync, 0);
	job_submit(c, c->queue, job);
	job_submit(c, queue_create(c, DRM_ASAHI_PRIORITY_LOW), job);
	expect_blocked(c, gate.sync);
	CHECK_EQ(counted(computes), 0);
	gate_open(&gate);
	CHECK_EQ(sync_result(c, gate.sync), 0);
	CHECK_EQ(counted(computes), 2);
}

TEST(sync, timeline_orders_queues)
{
	enum { STEPS = 12 };
	struct client *c = client_open();
	struct stamps stamps = stamps_create(c, STEPS * STAMP_SLOTS);
	u32 queues[] = { c->queue, queue_create(c, DRM_ASAHI_PRIORITY_LOW) };
	u32 timeline = sync_create(c);
	struct gate gate = gate_create(c);
	struct job job = {};

	MUST(drmSyncobjTransfer(c->fd, timeline, 1, gate.sync, 0, 0));
	for (int i = 0; i < STEPS; i++) {
		job_reset(&job);
		job_add(&job, command_stamped(command_create(c, i / 2 % KINDS), &stamps, i),
			NO_BARRIER, NO_BARRIER);
		job_wait(&job, timeline, i + 1);
		job_signal(&job, timeline, i + 2);
		job_submit(c, queues[i % 2], &job);
	}
	driver_settle();
	CHECK_EQ(timeline_reached(c, timeline), 0);
	gate_open(&gate);
	timeline_wait(c, timeline, STEPS + 1);
	for (int i = 1; i < STEPS; i++)
		expect_ran_before(&stamps, i - 1, i);
}

TEST(sync, waits_only_for_its_point)
{
	struct client *c = client_open();
	struct gate first = gate_create(c), second = gate_create(c);
	u32 timeline = sync_create(c), done;
	struct job *job = new_job(c);

	MUST(drmSyncobjTransfer(c->fd, timeline, 5, first.sync, 0, 0));
	MUST(drmSyncobjTransfer(c->fd, timeline, 9, second.sync, 0, 0));
	job_wait(job, timeline, 3);
	done = job_submit_fenced(c, c->queue, job);
	expect_blocked(c, done);
	gate_open(&first);
	CHECK_EQ(sync_result(c, done), 0);

	/* The point has signalled by now, and may be gone from the timeline. */
	CHECK_EQ(timeline_reached(c, timeline), 5);
	CHECK_EQ(job_run(c, job), 0);
}

TEST(sync, point_added_twice_or_out_of_order)
{
	static const u64 points[] = { 1, 4, 3, 5 };
	struct client *c = client_open();
	struct counter computes = counter_start("computes");
	u32 timeline = sync_create(c);

	signal_point(c, timeline, 1);
	model_set("pause=1");
	for (size_t i = 0; i < ARRAY_SIZE(points); i++) {
		struct job *job = new_job(c);

		job_signal(job, timeline, points[i]);
		job_submit(c, c->queue, job);
		CHECK(!sync_is_signalled(c, timeline));
	}
	model_set("pause=0");
	timeline_wait(c, timeline, 5);
	CHECK_EQ(counted(computes), ARRAY_SIZE(points));
}

TEST(sync, timeline_type_with_value_zero_is_binary)
{
	struct client *c = client_open();
	struct gate gate = gate_create(c);
	struct job *job = new_job(c);
	u32 done = sync_create(c);

	job_wait(job, gate.sync, 0);
	job_signal(job, done, 0);
	job->syncs[0].sync_type = DRM_ASAHI_SYNC_TIMELINE_SYNCOBJ;
	job->syncs[1].sync_type = DRM_ASAHI_SYNC_TIMELINE_SYNCOBJ;
	job_submit(c, c->queue, job);
	expect_blocked(c, done);
	gate_open(&gate);
	CHECK_EQ(sync_result(c, done), 0);
}

/* Vulkan splits a submission: the first ioctl has the inputs and the last the outputs. */
TEST(sync, later_ioctl_does_not_overtake_a_waiting_one)
{
	struct client *c = client_open();
	struct counter completed = counter_start("jobs_completed");
	struct gate gate = gate_create(c);
	struct job *job = new_job(c);
	u32 done;

	job_wait(job, gate.sync, 0);
	job_submit(c, c->queue, job);
	job_reset(job);
	job_add(job, command_create(c, RENDER), NO_BARRIER, NO_BARRIER);
	job_submit(c, c->queue, job);
	done = job_submit_fenced(c, c->queue, job);

	c->queue = queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM);
	gpu_enter(c);
	expect_blocked(c, done);
	CHECK_EQ(counted(completed), 1);
	gate_open(&gate);
	CHECK_EQ(sync_result(c, done), 0);
	CHECK_EQ(counted(completed), 4);
}

/* The driver keeps a few outputs on its stack, and allocates for more. */
TEST(sync, any_number_of_outputs)
{
	enum { MOST = 8 };
	struct client *c = client_open();
	u32 outputs[MOST];
	struct job job;

	for (int count = 1; count <= MOST; count++) {
		context("%d outputs", count);
		job_reset(&job);
		job_add_serial(&job, command_create(c, COMPUTE));
		for (int i = 0; i < count; i++) {
			outputs[i] = sync_create(c);
			job_signal(&job, outputs[i], 0);
		}
		job_submit(c, c->queue, &job);
		for (int i = 0; i < count; i++)
			CHECK_EQ(sync_result(c, outputs[i]), 0);

		job_signal(&job, UNKNOWN_ID, 0);
		expect_job_refusal(c, &job, ENOENT, "handle");
	}
}

/* Added one by one, the points would hold a processor for 2^29 steps. */
TEST(sync, most_outputs_on_two_timelines)
{
	enum { MOST = 65536, POINTS = MOST / 2 };
	static struct drm_asahi_sync syncs[1 + MOST];
	struct client *c = client_open();
	u32 rising = sync_create(c), falling = sync_create(c);
	struct gate gate = gate_create(c);
	struct drm_asahi_submit args;
	struct job job = {};

	syncs[0].handle = gate.sync;
	for (u32 i = 0; i < MOST; i++)
		syncs[1 + i] = (struct drm_asahi_sync){
			.sync_type = DRM_ASAHI_SYNC_TIMELINE_SYNCOBJ,
			.handle = i % 2 ? falling : rising,
			.timeline_value = i % 2 ? POINTS - i / 2 : 1 + i / 2,
		};
	job_add_serial(&job, command_create(c, COMPUTE));
	args = job_args(&job, c->queue);
	args.syncs = user_pointer(syncs);
	args.in_sync_count = 1;
	args.out_sync_count = MOST;
	ACCEPT(c, SUBMIT, &args);
	CHECK_EQ(timeline_reached(c, rising), 0);
	CHECK_EQ(timeline_reached(c, falling), 0);

	gate_open(&gate);
	timeline_wait(c, rising, 1);
	timeline_wait(c, falling, POINTS);
	CHECK_EQ(timeline_reached(c, rising), POINTS);
	CHECK_EQ(timeline_reached(c, falling), POINTS);
}
