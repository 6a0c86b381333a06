// SPDX-License-Identifier: GPL-2.0-only
/*
 * agxctl selftest: what can be checked on real hardware with no shader.
 *
 * The address space is laid out as the M4's Mesa does it, which suits the A18 Pro too. The only
 * work for the GPU is a compute stream that terminates at once, which Mesa sends too, to get a
 * timestamp. Each step builds on those before it, so the first failure ends the test.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include <linux/sync_file.h>

#include "commands.h"
#include "finding.h"
#include "gpu.h"

#define GPU_PAGE		0x4000ULL
#define NS_PER_S		1000000000ULL
#define PATIENCE_S		10
#define CHAIN_LENGTH		8

#define M4_GENERATION		16
#define A18_PRO_GENERATION	17
#define VA_KERNEL_END		0x1100000000ULL
#define VA_STREAM		0x2000000000ULL
#define VA_SPARE		0x2100000000ULL
#define VA_SHADERS		0x10000000000ULL
#define CDM_TERMINATE		0x40000000

#define BIND_RW			(DRM_ASAHI_BIND_READ | DRM_ASAHI_BIND_WRITE)

struct buffer {
	uint32_t handle;
	uint64_t *words;
};

/* @problem is the first thing that went wrong. Once it is set, nothing more reaches the driver. */
struct test {
	struct gpu gpu;
	uint32_t vm;
	uint32_t queue;
	const char *problem;
};

struct job {
	struct drm_asahi_timestamps stamps;
	/* In-syncs, then one out-sync. */
	struct drm_asahi_sync syncs[2];
	unsigned int waits;
};

static bool expect(struct test *test, bool condition, const char *problem)
{
	if (!condition && !test->problem)
		test->problem = problem;

	return !test->problem;
}

static bool check_result(struct test *test, int result, const char *name)
{
	return expect(test, !result, result ? text_of("%s: %m", name) : NULL);
}

#define call(test, function, ...) \
	check_result(test, (test)->problem || function((test)->gpu.fd, __VA_ARGS__), #function)

static bool try_request(struct test *test, unsigned long number, void *args, const char *name)
{
	return !test->problem && check_result(test, drmIoctl(test->gpu.fd, number, args), name);
}

#define request(test, name, args)	try_request(test, DRM_IOCTL_ASAHI_##name, args, #name)

static uint64_t *map_page(struct test *test, uint32_t handle)
{
	struct drm_asahi_gem_mmap_offset args = { .handle = handle };
	void *cpu;

	if (!request(test, GEM_MMAP_OFFSET, &args))
		return NULL;
	cpu = mmap(NULL, GPU_PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, test->gpu.fd, args.offset);

	return check_result(test, cpu == MAP_FAILED, "mmap") ? cpu : NULL;
}

static struct buffer create_page(struct test *test, uint32_t flags)
{
	struct drm_asahi_gem_create args = { .size = GPU_PAGE, .flags = flags };

	request(test, GEM_CREATE, &args);

	return (struct buffer){ args.handle, map_page(test, args.handle) };
}

static struct drm_asahi_vm_bind bind_request(const struct test *test,
					     const struct drm_asahi_gem_bind_op *op)
{
	return (struct drm_asahi_vm_bind){
		.vm_id = test->vm,
		.num_binds = 1,
		.stride = sizeof(*op),
		.userptr = (uintptr_t)op,
	};
}

static void bind_pages(struct test *test, uint32_t handle, uint64_t address, unsigned int pages,
		       uint32_t flags)
{
	struct drm_asahi_gem_bind_op op = { flags, handle, 0, pages * GPU_PAGE, address };
	struct drm_asahi_vm_bind args = bind_request(test, &op);

	request(test, VM_BIND, &args);
}

static uint64_t gpu_time(struct test *test)
{
	struct drm_asahi_get_time args = {};

	request(test, GET_TIME, &args);

	return args.gpu_timestamp;
}

static uint64_t cpu_time(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);

	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

static uint32_t create_sync(struct test *test)
{
	uint32_t handle = 0;

	call(test, drmSyncobjCreate, 0, &handle);

	return handle;
}

static void submit(struct test *test, const struct job *job)
{
	struct {
		struct drm_asahi_cmd_header header;
		struct drm_asahi_cmd_compute compute;
	} command = {
		.header = { .cmd_type = DRM_ASAHI_CMD_COMPUTE, .size = sizeof(command.compute) },
		.compute = {
			.cdm_ctrl_stream_base = VA_STREAM,
			.cdm_ctrl_stream_end = VA_STREAM + sizeof(uint32_t),
			.ts = job->stamps,
		},
	};
	struct drm_asahi_submit args = {
		.syncs = (uintptr_t)job->syncs,
		.cmdbuf = (uintptr_t)&command,
		.cmdbuf_size = sizeof(command),
		.queue_id = test->queue,
		.in_sync_count = job->waits,
		.out_sync_count = 1,
	};

	request(test, SUBMIT, &args);
}

/* A job that failed signals its fence too. Only a sync file tells the difference. */
static void finish(struct test *test, uint32_t sync)
{
	uint64_t deadline = cpu_time(CLOCK_MONOTONIC) + PATIENCE_S * NS_PER_S;
	struct sync_file_info info = {};
	int file;

	if (test->problem ||
	    !expect(test, !drmSyncobjWait(test->gpu.fd, &sync, 1, deadline, 0, NULL),
		    text_of("the job has not finished after %d s", PATIENCE_S)) ||
	    !call(test, drmSyncobjExportSyncFile, sync, &file))
		return;

	check_result(test, ioctl(file, SYNC_IOC_FILE_INFO, &info), "SYNC_IOC_FILE_INFO");
	expect(test, info.status > 0, text_of("the job failed: %s", strerror(-info.status)));
	close(file);
}

static void run_job(struct test *test, struct drm_asahi_timestamps stamps)
{
	struct job job = { .stamps = stamps, .syncs[0].handle = create_sync(test) };

	submit(test, &job);
	finish(test, job.syncs[0].handle);
}

static const char *test_device(struct test *test)
{
	const struct drm_asahi_params_global *params = &test->gpu.params;
	struct drm_asahi_vm_create vm = {
		.kernel_start = VA_KERNEL_END - params->vm_kernel_min_size,
		.kernel_end = VA_KERNEL_END,
	};

	if (test->gpu.failure)
		test->problem = text_of("the GPU has failed: %s", test->gpu.failure);
	expect(test, params->gpu_generation == M4_GENERATION ||
	       params->gpu_generation == A18_PRO_GENERATION,
	       "this agxctl is too old to know the GPU's address space");
	request(test, VM_CREATE, &vm);
	test->vm = vm.vm_id;

	return text_of("%s is a G%u%c and gives an address space", test->gpu.path,
		       params->gpu_generation, params->gpu_variant);
}

static void check_page(struct test *test, uint32_t flags)
{
	struct buffer buffer = create_page(test, flags);
	const uint64_t *again = map_page(test, buffer.handle);
	uint32_t imported = 0;
	int shared;

	for (size_t i = 0; i < GPU_PAGE / sizeof(*again) && !test->problem; i++) {
		expect(test, !buffer.words[i], "a new buffer is not zero");
		buffer.words[i] = ~i;
		__sync_synchronize();
		expect(test, again[i] == ~i, "two mappings of one buffer differ");
	}

	if (call(test, drmPrimeHandleToFD, buffer.handle, DRM_CLOEXEC | DRM_RDWR, &shared)) {
		call(test, drmPrimeFDToHandle, shared, &imported);
		close(shared);
	}
	expect(test, imported == buffer.handle, "a shared buffer comes back as another");
}

static const char *test_memory(struct test *test)
{
	check_page(test, 0);
	check_page(test, DRM_ASAHI_GEM_WRITEBACK);

	return "write-combined and cached buffers start as zero, hold data and can be shared";
}

static const char *test_binds(struct test *test)
{
	uint32_t handle = create_page(test, 0).handle;
	uint64_t forbidden = VA_KERNEL_END - GPU_PAGE;
	struct drm_asahi_gem_bind_op bad = { BIND_RW, handle, 0, GPU_PAGE, forbidden };
	struct drm_asahi_vm_bind args = bind_request(test, &bad);

	bind_pages(test, handle, VA_SPARE, 3, BIND_RW | DRM_ASAHI_BIND_SINGLE_PAGE);
	bind_pages(test, handle, VA_SPARE + GPU_PAGE, 1, DRM_ASAHI_BIND_READ);
	bind_pages(test, 0, VA_SPARE, 4, DRM_ASAHI_BIND_UNBIND);
	if (test->problem)
		return NULL;
	expect(test, drmIoctl(test->gpu.fd, DRM_IOCTL_ASAHI_VM_BIND, &args) && errno == EINVAL,
	       "a bind into the kernel's range is not refused");

	return "a page can be bound, repeated, replaced and unbound, but not in the kernel's range";
}

/* The GPU's interval lies between two of the CPU's, however long this process is held up. */
static const char *test_clock(struct test *test)
{
	uint64_t cpu[4], gpu[2];

	cpu[0] = cpu_time(CLOCK_MONOTONIC_RAW);
	gpu[0] = gpu_time(test);
	cpu[1] = cpu_time(CLOCK_MONOTONIC_RAW);
	usleep(20000);
	cpu[2] = cpu_time(CLOCK_MONOTONIC_RAW);
	gpu[1] = gpu_time(test);
	cpu[3] = cpu_time(CLOCK_MONOTONIC_RAW);

	expect(test, test->gpu.params.command_timestamp_frequency_hz == NS_PER_S &&
	       gpu[1] - gpu[0] >= (cpu[2] - cpu[1]) * 99 / 100 &&
	       gpu[1] - gpu[0] <= (cpu[3] - cpu[0]) * 101 / 100,
	       text_of("the GPU's clock counted %" PRIu64 " in %" PRIu64 " ns", gpu[1] - gpu[0],
		       cpu[2] - cpu[1]));

	return "the GPU's clock counts nanoseconds";
}

static const char *test_compute(struct test *test)
{
	struct drm_asahi_queue_create queue = {
		.vm_id = test->vm,
		.priority = DRM_ASAHI_PRIORITY_MEDIUM,
		.usc_exec_base = VA_SHADERS,
	};
	struct buffer stream = create_page(test, 0);

	if (stream.words)
		stream.words[0] = CDM_TERMINATE;
	bind_pages(test, stream.handle, VA_STREAM, 1, BIND_RW);
	bind_pages(test, create_page(test, 0).handle, VA_SHADERS, 1, DRM_ASAHI_BIND_READ);

	request(test, QUEUE_CREATE, &queue);
	test->queue = queue.queue_id;
	run_job(test, (struct drm_asahi_timestamps){});

	return "the firmware ran an empty compute job";
}

static const char *test_timestamps(struct test *test)
{
	struct buffer stamps = create_page(test, DRM_ASAHI_GEM_WRITEBACK);
	struct drm_asahi_gem_bind_object object = {
		.op = DRM_ASAHI_BIND_OBJECT_OP_BIND,
		.flags = DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS,
		.handle = stamps.handle,
		.range = GPU_PAGE,
	};
	uint64_t before = gpu_time(test), start, end, now;

	request(test, GEM_BIND_OBJECT, &object);
	run_job(test, (struct drm_asahi_timestamps){
		.start = { object.object_handle, 0 },
		.end = { object.object_handle, sizeof(start) },
	});
	if (test->problem)
		return NULL;

	start = stamps.words[0];
	end = stamps.words[1];
	now = gpu_time(test);
	expect(test, before <= start && start <= end && end <= now,
	       text_of("a job between %" PRIu64 " and %" PRIu64 " was stamped %" PRIu64 " to %"
		       PRIu64, before, now, start, end));

	return text_of("the firmware timed a job at %" PRIu64 " ns", end - start);
}

static const char *test_sync(struct test *test)
{
	uint32_t timeline = create_sync(test), last = create_sync(test);
	uint64_t point = 1;

	call(test, drmSyncobjTimelineSignal, &timeline, &point, 1);
	for (; point <= CHAIN_LENGTH; point++) {
		submit(test, &(struct job){
			.syncs = {
				{ DRM_ASAHI_SYNC_TIMELINE_SYNCOBJ, timeline, point },
				{ DRM_ASAHI_SYNC_TIMELINE_SYNCOBJ, timeline, point + 1 },
			},
			.waits = 1,
		});
	}
	call(test, drmSyncobjTransfer, last, 0, timeline, point, 0);
	finish(test, last);
	call(test, drmSyncobjQuery, &timeline, &point, 1);
	expect(test, point == CHAIN_LENGTH + 1, "the timeline has not reached its last point");

	return text_of("%d jobs followed each other along a timeline", CHAIN_LENGTH);
}

/* A step returns what it has shown, which counts unless it has set the test's problem. */
static const struct step {
	const char *name;
	const char *(*run)(struct test *test);
} steps[] = {
	{ "device", test_device },
	{ "memory", test_memory },
	{ "binds", test_binds },
	{ "clock", test_clock },
	{ "compute", test_compute },
	{ "timestamps", test_timestamps },
	{ "sync", test_sync },
};

static struct finding run_step(struct test *test, const struct step *step)
{
	const char *shown;

	if (test->problem)
		return skipped("an earlier step failed");
	shown = step->run(test);

	return test->problem ? failure(REBOOT_ADVICE, "%s", test->problem) : passed("%s", shown);
}

static enum status run_selftest(const struct invocation *invocation)
{
	struct test test = {};
	const char *error = gpu_open(&test.gpu);
	struct findings findings;

	if (error)
		return fail(STATUS_UNAVAILABLE, "%s", error);

	findings = findings_begin(invocation);
	for (size_t i = 0; i < ARRAY_SIZE(steps); i++)
		findings_add(&findings, steps[i].name, run_step(&test, &steps[i]));

	return findings_end(&findings);
}

const struct command selftest_command = {
	.name = "selftest",
	.summary = "try the running driver, without a shader",
	.details = "Checks memory, binds, the clock, empty compute jobs, timestamps and sync\n"
		   "objects, with no Mesa. The status is 1 if a step fails, and 3 if agx drives\n"
		   "no GPU.",
	.run = run_selftest,
};
