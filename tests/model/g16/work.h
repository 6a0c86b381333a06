/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The seam between the transport (channels, lanes, stamps, notifiers, halts)
 * and the executor, which checks and runs what a work describes.
 */
#ifndef MODEL_G16_WORK_H
#define MODEL_G16_WORK_H

#include "steering.h"

#define G16_S			0xfffffc2000000000ull
#define G16_P			0xfffffc20c0000000ull

#define G16_RECORD_SIZE		0x48	/* on the rings that the firmware writes */
#define G16_CONTROL_SIZE	0x40
#define G16_ITEM_SIZE		0x40	/* barriers and TVB set-up items */
#define G16_WORK_MAX_SIZE	0xcc0

struct g16;
struct g16_lane;
struct g16_executor;

enum g16_engine {
	G16_VERTEX = ENGINE_VERTEX,
	G16_FRAGMENT = ENGINE_FRAGMENT,
	G16_COMPUTE = ENGINE_COMPUTE,
	G16_ENGINES = ENGINES,
};

/* What the init data says. Valid from the init message on. */
struct g16_config {
	u64 timestamp_base;
	u64 statistics[G16_ENGINES];
	u64 tvb_table;
	u64 tvb_table_gpu;
	u64 pool_table;
	bool soft_faults;
	bool tracing;
};

/**
 * struct g16_work - a work, from its fetch until it retires
 * @engine: its lane's engine
 * @va: where its descriptor is
 * @size: the descriptor's size
 * @bytes: the descriptor as the host wrote it
 * @context: its context slot, which is bound
 * @event_slot: its lane's event slot
 * @stamp: its stamp value
 * @ordinal: how many works its lane had before it
 * @uuid: its uuid
 * @queue_info: its lane's queue info
 * @fw_stamp: its lane's firmware stamp
 * @driver_stamp: its driver stamp
 * @notifier: its notifier
 * @generation: the notifier's generation
 * @tvb_init: the TVB set-up item directly before it, or 0
 * @follows_compute: its queue had a compute work by the time that it was started
 * @has_user_times: it names a user timestamp; set by the executor
 * @partner: the other work of a render, until that retires
 * @guards: checked and dropped when it retires; the executor may add to them
 * @fault: the executor fills it before it returns G16_FAULT
 * @priv: the executor's
 *
 * The transport has checked these fields, the notifier, the stamps, the
 * barriers and the pairing of a render's works. It guards the descriptor, the
 * barriers, the set-up item, the notifier, the threshold and the stamps.
 */
struct g16_work {
	enum g16_engine engine;
	u64 va;
	size_t size;
	u8 bytes[G16_WORK_MAX_SIZE];
	unsigned int context;
	unsigned int event_slot;
	u32 stamp;
	u64 ordinal;
	u32 uuid;
	u64 queue_info;
	u64 fw_stamp;
	u64 driver_stamp;
	u64 notifier;
	u32 generation;
	u64 tvb_init;
	bool follows_compute;
	bool has_user_times;
	struct g16_work *partner;
	struct guards guards;
	struct gpu_fault fault;
	void *priv;
};

enum g16_step {
	G16_DONE,	/* the engine has finished */
	G16_BUSY,	/* step again after the work's time on the engine */
	G16_STALLED,	/* step again after g16_wake(); the engine is free meanwhile */
	G16_FAULT,	/* the GPU faults, as work->fault says */
	G16_ENDLESS,	/* it never ends, and stops every engine */
};

/* The executor's side. After fatal() it gets only g16_exec_release() and _destroy(). */

/* Adds its options and counters. */
struct g16_executor *g16_exec_create(struct model *m, struct g16 *g);
void g16_exec_destroy(struct g16_executor *x);

/* The pages of @span may never serve another object. */
void g16_exec_keep(struct g16_executor *x, struct span span);

/* Guards a descriptor, microsequence or item for @work, and checks where it lies. */
bool g16_take_object(struct model *m, struct g16_work *work, struct span span);

/* At the doorbell. A fragment work is fetched before its vertex work, and has no partner yet. */
void g16_exec_fetch(struct g16_executor *x, struct g16_work *work);

/* Once, when the work's barriers have passed and its engine is free: set-up item, start times. */
void g16_exec_start(struct g16_executor *x, struct g16_work *work);

/* Directly after the start, and then as it asks. On G16_DONE the firmware stamp is stored. */
enum g16_step g16_exec_step(struct g16_executor *x, struct g16_work *work);

/* Some time after the firmware stamp, before the notifier pass: the user's end time. */
void g16_exec_complete(struct g16_executor *x, struct g16_work *work);

/* At a halt, for a work on the list: must the host clean the tiler's state? */
bool g16_exec_tiler_dirty(struct g16_executor *x, struct g16_work *work);

/* When the host has answered a halt, for each work whose tiler state it had to clean. */
void g16_exec_check_tiler_clean(struct g16_executor *x, struct g16_work *work);

/* Then, for each aborted work, started or not. It never retires, and its guards stay. */
void g16_exec_abort(struct g16_executor *x, struct g16_work *work);

/* The work retires, or the model is destroyed (m->dead is set): free work->priv. */
void g16_exec_release(struct g16_executor *x, struct g16_work *work);

/* A control record with opcode 8 or 9, published when the host had consumed @events_read events. */
void g16_exec_control(struct g16_executor *x, const u8 record[G16_CONTROL_SIZE], u64 events_read);

/* Checks the executor's long-lived guards, every few seconds and on request. */
void g16_exec_audit(struct g16_executor *x);

/* The transport's side. */

const struct g16_config *g16_config(const struct g16 *g);

/* Makes a stalled work runnable. Harmless for any other. */
void g16_wake(struct g16 *g, struct g16_work *work);

/* Posts an event, as soon as the ring has room, and interrupts the host. Returns its number. */
u64 g16_post_event(struct g16 *g, const u8 record[G16_RECORD_SIZE]);

/* Puts a record on the trace ring, unless that is full. */
void g16_post_trace(struct g16 *g, const u8 record[G16_RECORD_SIZE]);

/* How many halts there have been. */
u64 g16_halt_count(const struct g16 *g);

/* Not ready, halted, hung or dead: the host owes no reply now. */
bool g16_is_stuck(const struct g16 *g);

/* It is not stuck, and no channel has a slot that it has yet to fetch. */
bool g16_has_fetched_all(const struct g16 *g);

#endif /* MODEL_G16_WORK_H */
