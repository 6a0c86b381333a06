// SPDX-License-Identifier: GPL-2.0-only
/* The TVB and the rest of the machine: budget, accounting, reclaim and a lack of memory. */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tvb.h"

/* Together they need more blocks than the default budget has. */
#define CLIENTS		16
#define DEMAND		200

static void run_shrinkers(void)
{
	file_write("/proc/sys/vm/drop_caches", "2");
}

/* No other driver builds a second TVB for a VM, so conservative=1 gives back only reserves. */
static bool takes_idle_tvbs(void)
{
	return chip_has(OWN_POOLS) && !param_get("conservative");
}

static bool shrunk_to(u64 blocks)
{
	run_shrinkers();
	return tvb_stat("blocks") <= blocks;
}

TEST(memory, budget_scales_with_ram)
{
	u64 ram_blocks = meminfo_kib("MemTotal") * SZ_1K / TVB_BLOCK_SIZE;

	CHECK_EQ(param_get("tvb_budget_mb"), 0);
	CHECK_LE(ram_blocks / 32, tvb_stat("budget_blocks"));
	CHECK_LE(tvb_stat("budget_blocks"), ram_blocks / 2);
	param_set("tvb_budget_mb", 16);
	CHECK_EQ(tvb_stat("budget_blocks"), 16 * SZ_1M / TVB_BLOCK_SIZE);
}

static void render_on_all(struct client **clients, unsigned int count, unsigned int blocks)
{
	u64 budget = tvb_stat("budget_blocks");
	u32 done[count];

	for (unsigned int i = 0; i < count; i++) {
		struct client *c = clients[i];

		done[i] = submit(c, c->queue, render_needing(c, blocks), 0);
	}
	for (unsigned int i = 0; i < count; i++) {
		CHECK_LE(tvb_stat("budgeted_blocks"), budget);
		CHECK_EQ(sync_result(clients[i], done[i]), 0);
	}
	driver_settle();
	CHECK_LE(tvb_stat("blocks"), budget + count * clients[0]->chip->tvb_first_blocks);
}

TEST_IF(memory, sixteen_heavy_clients_share_the_budget, OWN_POOLS)
{
	enum { BUDGET_MB = 64 };
	struct counter granted = counter_start("tvb_blocks_granted");
	struct counter partials = counter_start("partial_renders");
	struct counter inits = counter_start("tvb_inits");
	u64 reclaimed = tvb_stat("reclaimed_blocks"), held, kept = 0;
	struct client *clients[CLIENTS];

	/* From here on, because clients that finish early may lose their blocks to the others. */
	trace_start("agx:agx_tvb_reclaim");
	param_set("tvb_budget_mb", BUDGET_MB);
	for (int i = 0; i < CLIENTS; i++)
		clients[i] = client_open();
	render_on_all(clients, CLIENTS, DEMAND);
	CHECK_LE(DEMAND / 2, counted(granted));
	CHECK_LE(counted(granted), BUDGET_MB * SZ_1M / TVB_BLOCK_SIZE +
				   tvb_stat("reclaimed_blocks") - reclaimed);
	CHECK(counted(partials));

	held = tvb_stat("blocks");
	if (!takes_idle_tvbs())
		kept = CLIENTS * clients[0]->chip->tvb_first_blocks + counted(granted);
	WAIT_UNTIL(shrunk_to(kept));
	CHECK_EQ(count_matches(trace_stop(), " mapped=0\n"), kept ? 0 : CLIENTS);
	CHECK_EQ(tvb_stat("blocks"), kept);
	CHECK_LE(tvb_stat("budgeted_blocks"), kept);
	CHECK_LE(held - kept, tvb_stat("reclaimed_blocks") - reclaimed);

	render_on_all(clients, CLIENTS, DEMAND);
	CHECK_EQ(counted(inits), kept ? CLIENTS : 2 * CLIENTS);
}

TEST(memory, shrinker_spares_a_tvb_in_use)
{
	struct client *busy = client_open(), *idle = client_open();
	u64 pages, in_use;
	u32 done;

	CHECK_EQ(run(idle, render_needing(idle, 300)), 0);
	for (int i = 0; i < 2; i++)
		CHECK_EQ(run(busy, render_needing(busy, 30)), 0);
	in_use = model_get("render_tvb_blocks");
	driver_settle();
	pages = driver_stat("kernel_pages");

	model_set("pause=1");
	done = submit(busy, busy->queue, render_needing(busy, 30), 0);
	wait_in_flight(1);
	if (takes_idle_tvbs()) {
		WAIT_UNTIL(shrunk_to(299));
		WAIT_UNTIL(driver_stat("kernel_pages") <= pages - 300 * TVB_BLOCK_SIZE / GPU_PAGE);
	}
	run_shrinkers();
	CHECK_LE(in_use, tvb_stat("blocks"));
	model_set("pause=0");
	CHECK_EQ(sync_result(busy, done), 0);
}

TEST(memory, shrinker_and_a_render_that_waits_for_a_fence)
{
	struct client *c = client_open();
	struct gate gate = gate_create(c);
	u32 done;

	CHECK_EQ(run(c, render_needing(c, 100)), 0);
	done = submit(c, c->queue, render_needing(c, 100), gate.sync);
	driver_settle();
	run_shrinkers();
	gate_open(&gate);
	CHECK_EQ(sync_result(c, done), 0);
}

TEST(memory, shrinker_races_with_renders)
{
	struct counter inits;
	struct command cmd;
	struct client *c;
	pid_t shrinker;

	pass_first_render();
	inits = counter_start("tvb_inits");

	/* The kernel logs each use unless told not to. */
	file_write("/proc/sys/vm/drop_caches", "4");
	shrinker = child_fork();
	while (!shrinker)
		run_shrinkers();

	c = client_open();
	cmd = render_needing(c, 30);
	for (int round = 0; round < 40 || (takes_idle_tvbs() && counted(inits) < 10); round++) {
		CHECK_LT(round, 2000);
		CHECK_EQ(run(c, cmd), 0);
		sleep_ms(round % 20);
	}
	child_kill(shrinker);
	CHECK_EQ(counted(inits) > 1, takes_idle_tvbs());
}

TEST_IF(memory, killed_client_keeps_its_blocks_until_its_render_ends, OWN_POOLS)
{
	struct counter granted = counter_start("tvb_blocks_granted");
	bool *submitted = shared_alloc(sizeof(*submitted));
	pid_t victim = child_fork();

	if (!victim) {
		struct client *c = client_open();

		CHECK_EQ(run(c, render_needing(c, 100)), 0);
		model_set("pause=1");
		submit(c, c->queue, render_needing(c, 300), 0);
		*submitted = true;
		pause();
	}
	WAIT_UNTIL(*submitted);
	wait_in_flight(1);
	child_kill(victim);
	run_shrinkers();
	CHECK_LE(100, tvb_stat("blocks"));

	/* The TVB still grows for that render. */
	model_set("pause=0");
	WAIT_UNTIL(!tvb_stat("blocks"));
	CHECK_LE(300 - 100, counted(granted));
	CHECK_EQ(tvb_stat("budgeted_blocks"), 0);
}

static u64 charged(void)
{
	return file_field(CGROUP "client/memory.stat", "kernel");
}

static struct client *client_in_cgroup(void)
{
	file_write(CGROUP "cgroup.subtree_control", "+memory");
	CHECK(!mkdir(CGROUP "client", 0755) || errno == EEXIST);
	file_write(CGROUP "client/memory.max", "max");
	file_write(CGROUP "client/cgroup.procs", "%d", getpid());
	return client_warm();
}

TEST_IF(memory, blocks_are_charged_to_the_client, OWN_POOLS)
{
	enum { BLOCKS = 400 };
	struct client *c = client_in_cgroup();
	u64 before = charged() - tvb_stat("blocks") * TVB_BLOCK_SIZE;

	/* Growth happens in a worker, which must not take the blame. */
	CHECK_EQ(run(c, render_needing(c, BLOCKS)), 0);
	CHECK_EQ(model_get("render_partials"), 0);
	WAIT_UNTIL(charged() >= before + BLOCKS * TVB_BLOCK_SIZE * 9 / 10);
}

TEST_IF(memory, limit_of_the_cgroup_holds_the_tvb_down, OWN_POOLS)
{
	struct client *c = client_in_cgroup();
	struct command heavy = render_needing(c, 1000), largest = heavy;
	u64 limit = strtoull(file_read(CGROUP "client/memory.current"), NULL, 10) + 64 * SZ_1M;
	u64 blocks = tvb_stat("blocks");
	struct gate gate = gate_create(c);
	struct drm_asahi_submit args;
	struct job job = {};
	u32 done;

	file_write(CGROUP "client/memory.max", "%llu", limit);

	context("a frame whose minimum is 256 MiB");
	largest.render.width_px = 16384;
	largest.render.height_px = 16384;
	job_add_serial(&job, largest);
	args = job_args(&job, c->queue);
	CHECK_EQ(try_ioctl(c->fd, DRM_IOCTL_ASAHI_SUBMIT, &args), ENOMEM);
	CHECK_EQ(tvb_stat("blocks"), blocks);
	CHECK_EQ(tvb_stat("budgeted_blocks"), blocks - c->chip->tvb_first_blocks);

	/* This process leaves, or it would be killed when the TVB has taken all that is left. */
	context("growth");
	done = submit(c, c->queue, heavy, gate.sync);
	file_write(CGROUP "cgroup.procs", "%d", getpid());
	gate_open(&gate);
	CHECK_EQ(sync_result(c, done), 0);
	CHECK(model_get("render_partials"));
	CHECK_LT(blocks, tvb_stat("blocks"));
	CHECK_LE(tvb_stat("blocks") * TVB_BLOCK_SIZE, limit);
}

/* The render is accepted while there is memory, and runs when @advice has filled it. */
static struct client *render_when_full(const char *gauge, int advice, unsigned int blocks)
{
	struct client *c = client_with_small_tvb();
	struct gate gate = gate_create(c);
	u32 done = submit(c, c->queue, render_needing(c, blocks), gate.sync);

	ram_fill(gauge, advice);
	gate_open(&gate);
	CHECK_EQ(sync_result(c, done), 0);
	return c;
}

TEST(pressure, ram_is_full)
{
	struct counter refusals = counter_start("tvb_refusals");
	unsigned int blocks = MIN(2000, this_chip()->tvb_max_blocks);

	render_when_full("MemAvailable", MADV_NORMAL, blocks);
	/* Or the budget could be the reason. */
	CHECK_LT(blocks, tvb_stat("budget_blocks"));
	CHECK(counted(refusals));
	CHECK(model_get("render_partials"));
}

TEST(pressure, ram_is_full_of_cache)
{
	unsigned int blocks = MIN(600, this_chip()->tvb_max_blocks);
	struct client *c = render_when_full("MemFree", MADV_FREE, blocks);
	struct command cmd = render_needing(c, blocks);

	/* Even if kswapd frees nothing, the reserve gains some of that memory with each frame. */
	for (int frame = 0; model_get("render_partials"); frame++) {
		CHECK_LT(frame, 16);
		driver_settle();
		CHECK_EQ(run(c, cmd), 0);
	}
}

TEST_IF(pressure, sixteen_idle_clients_give_back_all_their_blocks, OWN_POOLS)
{
	struct counter inits = counter_start("tvb_inits");
	struct client *clients[CLIENTS];
	pid_t glutton;

	for (int i = 0; i < CLIENTS; i++)
		clients[i] = client_open();
	render_on_all(clients, CLIENTS, DEMAND);
	CHECK_LE(DEMAND, tvb_stat("blocks"));

	/* If the blocks stay, the kernel kills this process, and the case fails. */
	glutton = child_fork();
	if (!glutton) {
		file_write("/proc/self/oom_score_adj", "1000");
		while (tvb_stat("blocks"))
			ram_take(MADV_NORMAL);
		child_exit();
	}
	child_join(glutton);
	render_on_all(clients, CLIENTS, DEMAND);
	CHECK_LE(2 * CLIENTS, counted(inits));
}
