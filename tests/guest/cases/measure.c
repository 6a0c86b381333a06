// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include "measure.h"

#define FRAMES		12
#define PER_CPU_PAGES	" count:"

static int instructions_open(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.pinned = 1,
	};
	int fd = syscall(SYS_perf_event_open, &attr, -1, 0, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		FAIL("cannot count instructions, which needs --icount: %s", strerror(errno));
	return fd;
}

u64 instructions_run(void)
{
	static int fd;
	u64 count;

	if (!fd)
		fd = instructions_open();
	CHECK_EQ(read(fd, &count, sizeof(count)), sizeof(count));
	return count;
}

unsigned int driver_events(const char *trace)
{
	return count_matches(trace, "agx_") + count_matches(trace, "drm_sched_");
}

u64 tlb_invalidations(void)
{
	return model_get("tlbi_page") + model_get("tlbi_asid") + model_get("tlbi_global") +
	       model_get("tlbi_all");
}

void page_allocations_start(void)
{
	trace_start("kmem:mm_page_alloc");
	/* Starting a trace allocates too. */
	file_write(TRACE_PATH "trace", "\n");
}

u64 page_allocations_stop(void)
{
	const char *trace = trace_stop();

	return count_matches(trace, "mm_page_alloc:") - count_matches(trace, "__GFP_COMP");
}

u64 ram_free_kib(void)
{
	u64 pages = 0;

	file_write("/proc/sys/vm/stat_refresh", "1");
	for (const char *at = file_read("/proc/zoneinfo"); (at = strstr(at, PER_CPU_PAGES)); at++)
		pages += strtoull(at + strlen(PER_CPU_PAGES), NULL, 10);
	return meminfo_kib("MemFree") + pages * getpagesize() / SZ_1K;
}

u64 open_with_vm_kib(unsigned int count)
{
	struct range kernel = client_open()->chip->kernel;
	u64 free_kib = ram_free_kib();

	for (unsigned int i = 0; i < count; i++)
		vm_create(device_open(), kernel);
	return (free_kib - ram_free_kib()) / count;
}

u64 frames_beside_backlog(enum drm_asahi_priority priority)
{
	struct client *desktop = client_warm(), *background = client_open();
	struct command frame = command_create(desktop, RENDER);
	struct command work = command_create(background, COMPUTE);
	struct counter computes = counter_start("computes");
	u32 queue = queue_create(background, priority);
	struct gate gate = gate_create(background);
	u32 last = 0;
	u64 most;

	model_set("compute_exclusive=1 compute_ns=20000000 reset_peaks=1");
	for (int i = 0; i < COMPUTE_BACKLOG; i++)
		last = submit(background, queue, work, gate.sync);
	gate_open(&gate);

	for (int i = 0; i < FRAMES; i++) {
		u64 before = counted(computes);

		CHECK_EQ(run(desktop, frame), 0);
		WAIT_UNTIL(counted(computes) > before || counted(computes) == COMPUTE_BACKLOG);
	}
	most = model_get("compute_works_ahead_max");
	/* Or no frame met the backlog, and the figure means nothing. */
	CHECK_LE(1, most);

	model_set("compute_ns=0");
	CHECK_EQ(sync_result(background, last), 0);
	return most;
}
