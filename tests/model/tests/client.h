/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A client's VM, with the pools and the TVB that a correct driver gives it, and
 * its jobs. A job is written, then published with host_publish(); a test makes
 * its mistake in between.
 */
#ifndef MODEL_TESTS_CLIENT_H
#define MODEL_TESTS_CLIENT_H

#include "encode.h"
#include "host.h"

/* One page each. The streams hold one draw and one launch. */
#define CLIENT_VDM_STREAM	(WINDOW + 0x4000000)
#define CLIENT_CDM_STREAM	0x2000000000ull
#define CLIENT_THREADS		64

/* Offsets from client.tvb, and the TVB's GPU addresses. */
#define TVB_SCENES		0x04000
#define TVB_CONTROL		0x08000
#define TVB_SCENE_WORDS		0x0c000
#define TVB_COUNTER		0x10000
#define TVB_BLOCK_LIST		0x14000
#define TVB_PAGE_LIST		0x24000
#define TVB_FIRST_BLOCK		0x1000088000ull
#define TVB_PAGE_LIST_GPU	0x1000258000ull
#define TVB_BLOCK_STRIDE	0x28000
#define TVB_FIRST_BLOCKS	11
#define TVB_SLOT_TABLE		(G16_S + 0x128000)

struct client_pool {
	u32 slot;
	u64 descriptor;
	u64 use_count;
	u64 directory;
	u64 table;
	u64 first_block;
};

/**
 * struct client - a VM
 * @h: its host
 * @context: its context slot
 * @usc_base: its shader base, with one page mapped there
 * @frame: the command of the renders that job_init() makes
 * @compute_pool: its pool for compute works
 * @render_pool: its pool for renders
 * @tvb: the FW address of its TVB's objects, the manager first
 * @tvb_slot: the TVB's slot
 * @tvb_blocks: the TVB's size
 * @tvb_announced: a set-up item has been written
 * @renders: renders written, which take the scenes in turn
 * @computes: compute works written
 * @next_slot: the next free work slot
 * @next_scratch: the next free GPU address for scratch
 * @timestamps: a page of the timestamp window
 */
struct client {
	struct host *h;
	unsigned int context;
	u64 usc_base;
	struct frame frame;
	struct client_pool compute_pool;
	struct client_pool render_pool;
	u64 tvb;
	u32 tvb_slot;
	u32 tvb_blocks;
	bool tvb_announced;
	u32 renders;
	u32 computes;
	u64 next_slot;
	u64 next_scratch;
	u64 timestamps;
};

/**
 * struct job - one command, with its work slot and scratch area
 * @client: its VM
 * @queue: its queue
 * @is_render: which of @compute and @render it uses
 * @slot: its work slot
 * @after: if not NULL, a job that a barrier makes it wait for
 * @barrier_kind: that barrier's kind
 * @compute: what job_write() encodes; it fills in the counters, stamps and event slots
 * @render: likewise, and the scene
 */
struct job {
	struct client *client;
	struct host_queue *queue;
	bool is_render;
	u64 slot;
	const struct job *after;
	u32 barrier_kind;
	struct compute_inputs compute;
	struct render_inputs render;
};

/* Offsets in a render's work slot. */
#define RENDER_TVB_ITEM		0x04000
#define RENDER_DEPENDENCY	0x04040
#define RENDER_BARRIER		0x0c000
#define RENDER_THRESHOLD	0x18080

/* Binds @context, 1 to 63, to a new VM. */
void client_init(struct client *c, struct host *h, unsigned int context);

/* Gives the VM upstream Mesa's shader base and streams. */
void client_use_upstream_layout(struct client *c);

/* Sets the vertex count of the draw. */
void client_draw(struct client *c, u32 vertices);

/* These write the objects afresh, as for an idle VM that had given them up. */
void client_build_pool(struct client *c, const struct client_pool *pool);
void client_build_tvb(struct client *c);

/* Maps, lists and announces @blocks more blocks. */
void client_grow_tvb(struct client *c, u32 blocks);

/* Takes and maps a work slot and a scratch area. */
void job_init(struct job *job, struct client *c, struct host_queue *q, bool is_render);

/* Writes the job and appends its items. A retired job may be written again. */
void job_write(struct job *job);

/* Whether its driver stamps have been stored. */
bool job_is_done(const struct job *job);

/* A booted host with one client, one queue and one job, which is written and not published. */
struct bench {
	struct host *h;
	struct client client;
	struct host_queue queue;
	struct job job;
};

void bench_init(struct bench *b, const char *options, bool is_render);

/* The same on a host that is ready. */
void bench_init_on(struct bench *b, struct host *h, bool is_render);

/* Publishes the queue, and lets the firmware do what it can. */
void bench_run(struct bench *b);

/* Runs @spoil between bench_init() and bench_run(); the first violation must be of @rule. */
void bench_expect(bool is_render, void (*spoil)(struct bench *b), const char *rule);

/* A test case whose body makes one mistake on the bench @b. */
#define WORK_MISTAKE(name, is_render, rule) \
	static void make_##name(struct bench *b); \
	TEST(name) \
	{ \
		bench_expect(is_render, make_##name, rule); \
	} \
	static void make_##name(struct bench *b)

#define COMPUTE_MISTAKE(name, rule)	WORK_MISTAKE(catches_compute_##name, false, rule)
#define RENDER_MISTAKE(name, rule)	WORK_MISTAKE(catches_##name, true, rule)

/* A store to the firmware's memory. */
void bench_poke(struct bench *b, u64 va, size_t size, u64 value);

/* Takes back the job, which was never published, and writes it from its inputs as they are now. */
void bench_rewrite(struct bench *b);

#endif /* MODEL_TESTS_CLIENT_H */
