/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Just enough of a correct driver for the A18 Pro, on the machine of host.h. Its
 * bytes come from the model's own tables, which test_neo_vectors.c holds against
 * the reference driver's. Each job gets new memory, but for its ring entries.
 */
#ifndef MODEL_TESTS_NEO_H
#define MODEL_TESTS_NEO_H

#include "g17/objects.h"
#include "host.h"

/* In every lane: a stream that only terminates, and a page that programs can point to. */
#define NEO_STREAM		(TILER_WINDOW + 0x4000000)
#define NEO_PROGRAM		0x4000

/* Writes the object at @va that @table describes. */
#define NEO_WRITE(neo, va, size, table, ...) do { \
	struct layout written; \
	\
	layout_begin_writing(&written, size); \
	table(&written, __VA_ARGS__); \
	host_write((neo)->h, SPACE_FW, va, written.unchecked, size); \
} while (0)

/* A compute lane has the first queue only, and no pool. */
struct neo_lane {
	struct g17_queue_info queues[2];
	u32 write[2];
	u64 n;
	u64 operands;
	u64 operand_counter;
	struct g17_pool_info pool;
	u64 next_va;
};

/* The halves of a render are indexed by engine; a compute job has the first only. */
struct neo_job {
	struct neo_lane *lane;
	unsigned int halves;
	struct g17_job_info info[2];
	u64 bind[2];
	u64 event[2];
	u64 counter;
	struct g17_compute_info compute;
	struct g17_render_info render;
};

struct neo {
	struct host *h;
	struct g17_inputs inputs;
	unsigned int acknowledgements;
	bool ignores_secondary;
	struct neo_lane lanes[CONTEXTS];
	u64 renders;
	u64 render_operands_pa;
	u64 next_fw;
	u64 next_low;
};

enum neo_step {
	NEO_PREPARE,	/* the domain, the bridge, the context table and the l2 page */
	NEO_RUN,	/* both coprocessors, and the handoff page */
	NEO_BUILD,	/* the address map, the init data and lane 0 */
	NEO_INIT,	/* sends both init messages and waits */
	NEO_START,	/* both control starts, and the status words */
	NEO_DOORBELL,
};

/* neo.c */

struct neo *neo_create(const char *options);

/* As host_finish(). */
void neo_finish(struct neo *neo, const char *rule);

/* Takes the steps @first to @last. False as soon as one waits in vain. */
bool neo_steps(struct neo *neo, enum neo_step first, enum neo_step last);

/* A machine that is ready, with no report left, and has had its first render if @warm. */
struct neo *neo_boot(const char *options, bool warm);
void neo_send(struct neo *neo, unsigned int instance, unsigned int endpoint, u64 message);

/* Returns whether the instance acknowledges. */
bool neo_stop(struct neo *neo, unsigned int instance);
u64 neo_load(struct neo *neo, u64 va, size_t size);
void neo_store(struct neo *neo, u64 va, size_t size, u64 value);

/* Publishes a control record of that many 32-bit words, rings, and lets time pass. */
void neo_control(struct neo *neo, const u32 *words, size_t count);

/* neo_jobs.c */

void neo_build_lane0(struct neo *neo);
void neo_fill_operand_lists(struct neo *neo, unsigned int bank, unsigned int context);
struct neo_lane *neo_render_lane(struct neo *neo, unsigned int pool);
struct neo_lane *neo_compute_lane(struct neo *neo, unsigned int index);

/* The lane's next job, with its memory mapped. It may be changed until it is written. */
struct neo_job neo_plan(struct neo *neo, struct neo_lane *lane);
struct neo_job neo_plan_primer(struct neo *neo);

/* Writes everything up to the channel slots. */
void neo_write(struct neo *neo, struct neo_job *job);

/* Moves the producers and rings. No time passes. */
void neo_publish(struct neo *neo, const struct neo_job *job);

/* All three. */
struct neo_job neo_submit(struct neo *neo, struct neo_lane *lane);

/* The tests on memory. */
bool neo_is_complete(struct neo *neo, const struct neo_job *job);
u64 neo_record(const struct neo_job *job, unsigned int half);
u64 neo_slot(struct neo *neo, unsigned int kind);

/* Gives each queue of an idle lane a new pointer block and item ring. */
void neo_swap(struct neo *neo, struct neo_lane *lane);

/* Gives an idle lane another client's tables, with the same mappings. Nothing is zeroed. */
void neo_hand_over(struct neo *neo, struct neo_lane *lane);

/* Record 0x14, and then the three steps that make the lane new. */
void neo_release(struct neo *neo, struct neo_lane *lane);
void neo_renew(struct neo *neo, struct neo_lane *lane);

/* Appends new blocks to the lane's list, and raises both counts. */
void neo_add_blocks(struct neo *neo, struct neo_lane *lane, unsigned int count);

#endif /* MODEL_TESTS_NEO_H */
