// SPDX-License-Identifier: GPL-2.0-only
/* Clients that come and go, in great numbers. Each case has a short form and a full one. */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "test.h"

#define CHURNERS	8
#define BURST		3
#define BUFFER_SIZE	(32 * SZ_1M)
#define WARM_UP		4

/* Pools may still grow by this much. One page or 4 KiB leaked by each of 500 clients is more. */
#define PAGES_SLACK	64
#define MEMORY_SLACK_KIB	(16 * SZ_1K)
#define SLAB_SLACK_KIB	(3 * SZ_1K / 2)

/**
 * struct churner - one process and what it has at the moment
 * @c: its client
 * @stamps: for the commands of a burst
 * @commands: one of each kind
 * @image: a buffer that its renders use
 * @fences: sync files of the burst that is under way
 * @pending: how many those are
 */
struct churner {
	struct client *c;
	struct stamps stamps;
	struct command commands[KINDS];
	struct bo image;
	int fences[BURST];
	unsigned int pending;
};

static void new_image(struct churner *churner)
{
	struct client *c = churner->c;

	churner->image = bo_create(c, GPU_PAGE, random() % 2 ? DRM_ASAHI_GEM_VM_PRIVATE : 0);
	bo_bind(c, &churner->image, va_alloc(c, GPU_PAGE), BIND_RW);
	churner->commands[RENDER].render.isp_scissor_base = churner->image.va;
}

static void new_client(struct churner *churner, int fd)
{
	churner->c = client_on_file(fd);
	churner->stamps = stamps_create(churner->c, BURST * STAMP_SLOTS);
	for (enum kind kind = 0; kind < KINDS; kind++)
		churner->commands[kind] = command_create(churner->c, kind);
	new_image(churner);
}

static void start_burst(struct churner *churner)
{
	struct client *c = churner->c;

	memset(churner->stamps.values, 0, BURST * STAMP_SLOTS * sizeof(u64));
	churner->pending = 1 + random() % BURST;
	for (unsigned int i = 0; i < churner->pending; i++) {
		struct command cmd = churner->commands[random() % KINDS];
		u32 done = submit(c, c->queue, command_stamped(cmd, &churner->stamps, i), 0);

		churner->fences[i] = sync_to_file(c, done);
		sync_destroy(c, done);
	}
}

/* Jobs may fail only if something was taken from under them. Those that ran must be in order. */
static void finish_burst(struct churner *churner, const struct stamps *stamps, bool disturbed)
{
	u64 last_end = 0;

	for (unsigned int i = 0; i < churner->pending; i++) {
		const u64 *times = stamps_of(stamps, i);
		int error = sync_file_result(churner->fences[i]);

		MUST(close(churner->fences[i]));
		if (!disturbed)
			CHECK_EQ(error, 0);
		if (error)
			continue;
		CHECK_LE(last_end, times[STAMP_START]);
		CHECK_LT(times[STAMP_START], times[STAMP_END]);
		last_end = times[STAMP_END];
	}
}

static void churn_once(struct churner *churner)
{
	struct stamps stamps = churner->stamps;
	struct client *c = churner->c;
	bool disturbed = true;
	int fd = c->fd;

	start_burst(churner);
	switch (random() % 8) {
	case 0:
		client_close(c);
		new_client(churner, device_open());
		break;
	case 1:
		stamps_unbind(c, stamps.handle);
		MUST(drmCloseBufferHandle(fd, stamps.bo.handle));
		bo_close(c, &churner->image);
		client_release(c);
		new_client(churner, fd);
		break;
	case 2:
	case 3:
		queue_destroy(c, c->queue);
		c->queue = queue_create(c, random() % DRM_ASAHI_PRIORITY_HIGH);
		break;
	case 4:
	case 5:
		bo_close(c, &churner->image);
		new_image(churner);
		break;
	default:
		disturbed = false;
	}
	finish_burst(churner, &stamps, disturbed);
	if (stamps.values != churner->stamps.values)
		MUST(munmap(stamps.values, stamps.bo.size));
}

static void churn(unsigned int rounds)
{
	pid_t children[CHURNERS];

	model_set("jitter=7 retire=late");
	for (int i = 0; i < CHURNERS; i++) {
		struct churner churner;

		children[i] = child_fork();
		if (children[i])
			continue;
		srandom(i + 1);
		new_client(&churner, device_open());
		for (unsigned int round = i; round < rounds; round += CHURNERS) {
			context("round %u", round);
			churn_once(&churner);
		}
		child_exit();
	}
	for (int i = 0; i < CHURNERS; i++)
		child_join(children[i]);
}

TEST(churn, random_order)
{
	churn(200);
}

TEST_OF_KIND(churn, ten_thousand_rounds, TEST_SPECIAL)
{
	alarm(0);
	churn(10000);
}

/* Always has a second job queued behind the running one, so the GPU is never idle. */
static __noreturn void keep_busy(void)
{
	struct client *c = client_open();
	struct command cmd = command_create(c, COMPUTE);
	u32 running = submit(c, c->queue, cmd, 0);

	for (;;) {
		u32 next = submit(c, c->queue, cmd, 0);

		CHECK_EQ(sync_result(c, running), 0);
		sync_destroy(c, running);
		running = next;
	}
}

/* The visitor has ended by the time that @host uses its buffer. */
static void receive_visitor(struct client *host)
{
	int *exported = shared_alloc(sizeof(*exported));
	pid_t visitor = child_fork();
	int process, dmabuf;
	struct bo bo;

	if (!visitor) {
		struct client *c = client_open();

		bo = bo_create(c, BUFFER_SIZE, 0);
		bo_bind(c, &bo, va_alloc(c, bo.size), BIND_RW);
		CHECK_EQ(run(c, command_create(c, RENDER)), 0);
		ADD(*exported, bo_export(c, &bo));
		pause();
	}
	WAIT_UNTIL(LOAD(*exported));
	process = MUST(syscall(SYS_pidfd_open, visitor, 0));
	dmabuf = MUST(syscall(SYS_pidfd_getfd, process, *exported, 0));
	child_kill(visitor);

	bo = bo_import(host, dmabuf);
	bo_bind(host, &bo, VA_SHADOW, BIND_RW);
	vm_unmap(host, bo.va, bo.size);
	bo_close(host, &bo);
	MUST(close(dmabuf));
	MUST(close(process));
	MUST(munmap(exported, sizeof(*exported)));
}

static unsigned int dmabuf_count(void)
{
	return count_matches(file_read("/sys/kernel/debug/dma_buf/bufinfo"), "Attached Devices");
}

static void visit_under_load(unsigned int visitors, bool watch_slab)
{
	u64 pages, firmware_pages, shmem, slab;
	struct client *host = client_open();
	pid_t busy;

	pass_first_render();
	model_set("compute_ns=20000000");
	busy = child_fork();
	if (!busy)
		keep_busy();

	for (int i = 0; i < WARM_UP; i++)
		receive_visitor(host);
	pages = driver_stat("kernel_pages");
	firmware_pages = model_get("fw_pages");
	shmem = meminfo_kib("Shmem");
	slab = meminfo_kib("SUnreclaim");

	for (unsigned int i = 0; i < visitors; i++)
		receive_visitor(host);
	WAIT_UNTIL(driver_stat("kernel_pages") <= pages + PAGES_SLACK);
	WAIT_UNTIL(meminfo_kib("Shmem") <= shmem + MEMORY_SLACK_KIB);
	WAIT_UNTIL(!dmabuf_count());
	CHECK_LE(model_get("fw_pages"), firmware_pages + PAGES_SLACK);
	if (watch_slab)
		WAIT_UNTIL(meminfo_kib("SUnreclaim") <= slab + SLAB_SLACK_KIB);
	child_kill(busy);
}

TEST(churn, visitors_under_load)
{
	visit_under_load(4, false);
}

/* For the stock kernel, since KASAN's quarantine inflates slab use. */
TEST_OF_KIND(churn, five_hundred_visitors, TEST_SPECIAL)
{
	alarm(0);
	visit_under_load(500, true);
}
