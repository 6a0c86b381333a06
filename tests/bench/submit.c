// SPDX-License-Identifier: GPL-2.0-only
/* What a job costs, from its ioctl until its waiter runs again and the driver has let go of it. */
#include <stdlib.h>

#include "bench.h"

#define DRAWS		10
#define VERTICES	300
#define CHAIN_LINKS	64
#define FEW_MAPPINGS	100
#define WARM_UP_RUNS	3

struct command ordinary_command(struct client *c, enum kind kind)
{
	struct drm_asahi_cmd_render render;

	if (kind == COMPUTE)
		return command_create(c, COMPUTE);

	render = render_command_of_draws(c, DRAWS, VERTICES);
	render_set_size(&render, 1920, 1080);
	return as_render(render);
}

void load_run(const struct load *load)
{
	struct client *c = load->client;
	u32 done = load->done;

	for (unsigned int i = 0; i < load->count; i++)
		job_submit(c, load->queues[i % 2], &load->jobs[!!i]);
	MUST(drmSyncobjWait(c->fd, &done, 1, INT64_MAX, 0, NULL));
}

/* A job that fails costs less than one that runs, so it must not pass for one. */
static void load_check(const struct load *load)
{
	CHECK_EQ(sync_result(load->client, load->done), 0);
}

static void load_warm_up(const struct load *load)
{
	for (int i = 0; i < WARM_UP_RUNS; i++) {
		load_run(load);
		load_check(load);
	}
}

struct load *load_create(struct client *c, enum kind type, unsigned int commands)
{
	struct command command = ordinary_command(c, type);
	struct load *load = malloc(sizeof(*load));

	CHECK(load);
	*load = (struct load){
		.client = c,
		.queues = { c->queue },
		.count = 1,
		.commands = commands,
		.done = sync_create(c),
	};
	while (commands--)
		job_add_serial(&load->jobs[0], command);
	job_signal(&load->jobs[0], load->done, 0);
	load_warm_up(load);
	return load;
}

static unsigned int load_runs(const struct load *load)
{
	return (sizes.jobs + load->commands - 1) / load->commands;
}

static void load_repeat(void *load)
{
	for (unsigned int i = load_runs(load); i; i--)
		load_run(load);
}

u64 load_cost(struct load *load)
{
	u64 cost;

	load_warm_up(load);
	cost = meter_cost(load_repeat, load, load_runs(load) * load->commands);
	load_check(load);
	return cost;
}

static struct result against_one_job(enum kind kind, unsigned int commands)
{
	u64 driver = load_cost(load_create(subject_open(DRIVER), kind, commands));

	return (struct result){ driver, load_cost(load_create(subject_open(FLOOR), kind, 1)) };
}

struct result measure_compute(void)
{
	return against_one_job(COMPUTE, 1);
}

struct result measure_render(void)
{
	return against_one_job(RENDER, 1);
}

struct result measure_batch(void)
{
	return against_one_job(COMPUTE, 64);
}

/* Each job but the first waits for the one before it, which is on the other queue. */
static u64 chain_cost(enum subject subject)
{
	struct client *c = subject_open(subject);
	struct load *load = load_create(c, COMPUTE, 1);

	load->queues[1] = subject == FLOOR ? 1 : queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM);
	load->jobs[1] = load->jobs[0];
	job_wait(&load->jobs[1], load->done, 0);
	load->count = CHAIN_LINKS;
	load->commands = CHAIN_LINKS;
	return load_cost(load);
}

struct result measure_chain(void)
{
	u64 driver = chain_cost(DRIVER);

	return (struct result){ driver, chain_cost(FLOOR) };
}

static void add_buffers(struct client *c, unsigned int count)
{
	while (count--) {
		struct bo bo = bo_create(c, GPU_PAGE, count % 2 ? DRM_ASAHI_GEM_VM_PRIVATE : 0);

		bo_bind(c, &bo, va_alloc(c, GPU_PAGE), BIND_RW);
	}
}

/* A render and a compute job, since each looks up different addresses. */
static u64 cost_of_both(struct load *loads[KINDS])
{
	return load_cost(loads[COMPUTE]) + load_cost(loads[RENDER]);
}

struct result measure_submit_mappings(void)
{
	struct client *c = client_open();
	struct load *loads[KINDS] = { load_create(c, COMPUTE, 1), load_create(c, RENDER, 1) };
	u64 few;

	add_buffers(c, FEW_MAPPINGS);
	few = cost_of_both(loads);
	add_buffers(c, sizes.mappings - FEW_MAPPINGS);
	return (struct result){ cost_of_both(loads), few };
}

struct result measure_submit_clients(void)
{
	struct client *c = client_open();
	struct load *loads[KINDS] = { load_create(c, COMPUTE, 1), load_create(c, RENDER, 1) };
	u64 alone = cost_of_both(loads);

	/* They have run, so that whatever the driver keeps of a client is in its lists. */
	for (unsigned int i = 1; i < sizes.clients; i++) {
		struct client *other = client_open();

		CHECK_EQ(run(other, command_create(other, i % KINDS)), 0);
	}
	return (struct result){ cost_of_both(loads), alone };
}
