// SPDX-License-Identifier: GPL-2.0-only
/*
 * Closing things while jobs need them. The model is paused throughout, so a call that waited
 * for the GPU would never return, and the runner fails any case in which the GPU faults.
 */
#include <signal.h>
#include <sys/pidfd.h>
#include <unistd.h>

#include "tvb.h"

#define PUBLISHED	6
#define HEAVY_BLOCKS	74

/* Sync files, so that they outlive everything else. */
struct jobs {
	int published;
	int waiting;
};

/* Leaves commands on the paused GPU, and one more job behind the sync file @gate. */
static struct jobs start_jobs(struct client *c, int gate)
{
	struct stamps stamps = stamps_create(c, STAMP_SLOTS);
	struct command render = render_needing(c, HEAVY_BLOCKS);
	u32 published = 0, waiting;

	render = command_stamped(render, &stamps, 0);
	for (int i = 0; i < PUBLISHED; i++)
		published = submit_ahead(c, i % 2 ? render : command_create(c, COMPUTE));
	waiting = submit(c, c->queue, render, sync_from_file(c, gate));
	wait_in_flight(PUBLISHED);

	/* A mapping would keep the file open. */
	bo_close(c, &stamps.bo);
	return (struct jobs){ sync_to_file(c, published), sync_to_file(c, waiting) };
}

/* A gate that belongs to no client, and its sync file. */
static int detached_gate(struct gate *gate)
{
	struct client *c = client_open();
	int file;

	*gate = gate_create(c);
	file = sync_to_file(c, gate->sync);
	client_close(c);
	return file;
}

static void check_jobs_survive(void (*close_something)(struct client *c))
{
	struct client *c = client_open();
	struct counter completed;
	struct gate gate;
	struct jobs jobs;

	pass_first_render();
	completed = counter_start("jobs_completed");
	model_set("pause=1");
	jobs = start_jobs(c, detached_gate(&gate));
	close_something(c);
	sleep_ms(100);
	CHECK(!sync_file_is_signalled(jobs.published));

	model_set("pause=0");
	CHECK_EQ(sync_file_result(jobs.published), 0);
	driver_settle();
	gate_open(&gate);
	CHECK_EQ(sync_file_result(jobs.waiting), 0);
	CHECK_EQ(counted(completed), PUBLISHED + 1);
}

static void close_handles(struct client *c)
{
	bo_close(c, &c->streams);
	bo_close(c, &c->shaders);
	bo_close(c, &c->data);
}

static void destroy_queue(struct client *c)
{
	queue_destroy(c, c->queue);
}

static void destroy_vm(struct client *c)
{
	vm_destroy(c->fd, c->vm);
}

TEST(lifetime, closed_handles)
{
	check_jobs_survive(close_handles);
}

TEST(lifetime, destroyed_queue)
{
	check_jobs_survive(destroy_queue);
}

TEST(lifetime, destroyed_vm)
{
	check_jobs_survive(destroy_vm);
}

TEST(lifetime, everything_destroyed)
{
	check_jobs_survive(client_release);
}

TEST(lifetime, closed_file)
{
	check_jobs_survive(client_close);
}

TEST(lifetime, destroyed_vm_takes_no_more_work)
{
	struct client *c = client_warm();
	struct counter completed = counter_start("jobs_completed");
	struct drm_asahi_gem_bind_op op = { BIND_RW, c->data.handle, 0, GPU_PAGE, VA_SHADOW };
	struct drm_asahi_vm_bind bind = bind_args(c, &op, 1);

	destroy_vm(c);
	for (enum kind kind = 0; kind < KINDS; kind++)
		CHECK(run(c, command_create(c, kind)));
	CHECK_EQ(counted(completed), 0);
	expect_refusal(c, DRM_IOCTL_ASAHI_VM_BIND, &bind, ENOENT, "vm_id");
}

/* Starts a client in another process, and takes its sync files from it. */
static pid_t start_victim(struct jobs *jobs, int gate)
{
	struct jobs *theirs = shared_alloc(sizeof(*theirs));
	pid_t victim = child_fork();
	int pidfd;

	if (!victim) {
		struct jobs started = start_jobs(client_open(), gate);

		theirs->published = started.published;
		__atomic_store_n(&theirs->waiting, started.waiting, __ATOMIC_RELEASE);
		pause();
	}
	WAIT_UNTIL(__atomic_load_n(&theirs->waiting, __ATOMIC_ACQUIRE));
	pidfd = MUST(pidfd_open(victim, 0));
	jobs->published = MUST(pidfd_getfd(pidfd, theirs->published, 0));
	jobs->waiting = MUST(pidfd_getfd(pidfd, theirs->waiting, 0));
	return victim;
}

static void kill_one_client(void)
{
	struct counter completed = counter_start("jobs_completed");
	struct gate gate;
	struct jobs jobs;

	model_set("pause=1");
	child_kill(start_victim(&jobs, detached_gate(&gate)));
	gate_open(&gate);
	sleep_ms(100);
	model_set("pause=0");
	CHECK_EQ(sync_file_result(jobs.published), 0);
	CHECK(sync_file_result(jobs.waiting));
	driver_settle();
	CHECK_EQ(counted(completed), PUBLISHED);
}

/* Without the TVBs that belong to lanes, and stay. */
static u64 returnable_pages(void)
{
	u64 kept = chip_has(OWN_POOLS) ? 0 : tvb_stat("blocks");

	return driver_stat("kernel_pages") - kept * TVB_BLOCK_SIZE / GPU_PAGE;
}

TEST(lifetime, killed_client)
{
	u64 pages;

	pass_first_render();

	/* The first round fills the pools of memory that the firmware may have cached. */
	kill_one_client();
	pages = returnable_pages();
	kill_one_client();
	WAIT_UNTIL(returnable_pages() <= pages);
	if (chip_has(OWN_POOLS))
		CHECK_EQ(tvb_stat("blocks"), 0);
}

TEST(lifetime, memory_is_released_while_the_gpu_is_busy)
{
	struct client *busy = client_warm(), *c;
	u64 pages;
	u32 done;

	client_close(client_warm());
	driver_settle();
	pages = driver_stat("kernel_pages");

	c = client_warm();
	model_set("pause=1");
	done = submit(busy, busy->queue, command_create(busy, COMPUTE), 0);
	wait_in_flight(1);
	CHECK_LT(pages, driver_stat("kernel_pages"));
	client_close(c);
	WAIT_UNTIL(driver_stat("kernel_pages") <= pages);
	model_set("pause=0");
	CHECK_EQ(sync_result(busy, done), 0);
}
