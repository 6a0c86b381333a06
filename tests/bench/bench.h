/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of the benchmark share. */
#ifndef BENCH_H
#define BENCH_H

#include "measure.h"

/* How long either driver's GPU takes for a work: enough for the CPU to go idle meanwhile. */
#define WORK_NS	20000

enum subject {
	DRIVER,
	FLOOR,
};

/**
 * struct sizes - how much to measure
 * @jobs: jobs or commands in one measurement
 * @mappings: mappings or buffers in a full VM
 * @buffer: bytes in a large buffer
 * @clients: clients of a crowded device
 */
struct sizes {
	unsigned int jobs;
	unsigned int mappings;
	u64 buffer;
	unsigned int clients;
};

extern struct sizes sizes;

/* A row's figure, and what it is held against, if anything. */
struct result {
	u64 value;
	u64 baseline;
};

/* A client of either driver, which has queues 0 and 1 if that is the floor. */
struct client *subject_open(enum subject subject);

/* One dispatch, or ten draws into a 1080p frame. */
struct command ordinary_command(struct client *c, enum kind kind);

/* Jobs that are submitted together, after which the client waits for the last. */
struct load {
	struct client *client;
	struct job jobs[2];
	u32 queues[2];
	unsigned int count;
	unsigned int commands;
	u32 done;
};

/* One job of @commands of ordinary size. It has run, so the driver has all that it needs. */
struct load *load_create(struct client *c, enum kind type, unsigned int commands);
void load_run(const struct load *load);
/* Instructions for each command. */
u64 load_cost(struct load *load);

/*
 * Instructions that the guest runs for each of the @units that @function does, with all the work
 * that it leaves behind. The median of several rounds.
 */
u64 meter_cost(void (*function)(void *argument), void *argument, unsigned int units);

/* From now on, a cost also prints the functions in which it was spent. */
void profile_enable(void);
/* Returns false unless profiles are enabled. */
bool profile_start(void);
void profile_stop(void);

struct result measure_compute(void);
struct result measure_render(void);
struct result measure_batch(void);
struct result measure_chain(void);
struct result measure_submit_mappings(void);
struct result measure_submit_clients(void);

struct result measure_bind(void);
struct result measure_bind_scattered(void);
struct result measure_bind_large(void);
struct result measure_bind_offset(void);
struct result measure_bind_size(void);

struct result count_doorbells(void);
struct result count_submit_pages(void);
struct result count_submit_tlb(void);
struct result count_bind_tlb(void);
struct result count_idle_wakeups(void);
struct result count_open_kib(void);
struct result count_idle_client_kib(void);
struct result count_busy_client_kib(void);
struct result count_crowd_client_kib(void);
struct result count_crowd_stalled(void);
struct result count_compositor_wait(void);

#endif /* BENCH_H */
