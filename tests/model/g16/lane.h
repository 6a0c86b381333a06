/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Queues, their lanes, and the jobs on them. A job is a work with the items
 * before it. It goes through the states below in order, and is then freed.
 */
#ifndef MODEL_G16_LANE_H
#define MODEL_G16_LANE_H

#include "work.h"

#define G16_EVENT_SLOTS		128
#define G16_MAX_BARRIERS	2
#define G16_STAMP_STEP		0x100

/* In a lane's pointer block. */
#define LANE_DONE		0x00
#define LANE_READ		0x30
#define LANE_WRITE		0x40
#define LANE_CAPACITY		0x50

enum g16_job_state {
	JOB_WAITING,	/* for its turn, its barriers or its engine */
	JOB_RUNNING,
	JOB_STALLED,	/* until the executor wakes it */
	JOB_FINISHED,	/* the firmware stamp is stored */
	JOB_TIMED,	/* so is the user's end time */
	JOB_REPORTED,	/* the notifier has counted it */
};

struct g16_barrier {
	u64 stamp;
	u32 value;
	u32 event_slot;
	bool after_timestamps;
	bool reached_at_fetch;
	u32 end;
};

/**
 * struct g16_job - the transport's side of a work
 * @work: the executor's side
 * @g: the firmware
 * @lane: its lane, until it is aborted
 * @group: its notifier's group
 * @state: how far it is
 * @barriers: the barriers before it
 * @barrier_count: how many
 * @barriers_passed: how many of them have been released
 * @entries: ring entries that it takes
 * @end: the ring index after it
 * @slot_number: how many slots its channel had before the one that announced it
 * @computes_before: how many compute works had left their engine when it was fetched
 * @started: it has been on its engine
 * @paired: a vertex work has named this fragment work
 * @faulted: it cannot complete
 * @flagged: a halt's list asked the host to clean its tiler state
 * @aborted: it will only get its firmware stamp
 * @closes_group: it was the last of its group to be reported
 * @orphan_suspect: the last audit found no producer for its barrier
 * @timer: ends the present state
 * @link: in its lane's list, or in that of aborted jobs
 */
struct g16_job {
	struct g16_work work;
	struct g16 *g;
	struct g16_lane *lane;
	struct g16_group *group;
	enum g16_job_state state;
	struct g16_barrier barriers[G16_MAX_BARRIERS];
	unsigned int barrier_count;
	unsigned int barriers_passed;
	unsigned int entries;
	u32 end;
	u64 slot_number;
	u64 computes_before;
	bool started;
	bool paired;
	bool faulted;
	bool flagged;
	bool aborted;
	bool closes_group;
	bool orphan_suspect;
	struct timer timer;
	DECLARE_LINK(g16_job) link;
};

TAILQ_HEAD(g16_jobs, g16_job);

/**
 * struct g16_lane - one firmware work queue
 * @queue: the queue that it belongs to
 * @engine: the engine that it feeds
 * @priority: that of its channel
 * @info: its queue info
 * @pointers: its pointer block
 * @ring: its item ring
 * @capacity: of the ring
 * @head: the ring index up to which it has been fetched
 * @fw_stamp: its firmware stamp, once a work has named it
 * @stamp: what that holds
 * @last_stamp: the value of the work fetched last
 * @works: how many works it has ever had
 * @event_slot: the slot that it holds while it has jobs
 * @jobs: the unfinished ones, in ring order
 * @next: the first of them that its engine has not finished
 * @load: its unfinished works and barriers, as the firmware limits them
 * @entries: ring entries that they take
 * @busy_ns: how long its works have been on the engine
 * @dead: it never runs again
 * @link: in its engine's list, while it has jobs
 */
struct g16_lane {
	struct g16_queue *queue;
	enum g16_engine engine;
	unsigned int priority;
	u64 info;
	u64 pointers;
	u64 ring;
	u32 capacity;
	u32 head;
	u64 fw_stamp;
	u32 stamp;
	u32 last_stamp;
	u64 works;
	unsigned int event_slot;
	struct g16_jobs jobs;
	struct g16_job *next;
	unsigned int load;
	unsigned int entries;
	u64 busy_ns;
	bool dead;
	DECLARE_LINK(g16_lane) link;
};

/**
 * struct g16_queue - a registered scheduler context and its lanes
 * @context: the scheduler context
 * @job_list: the job list
 * @index: in the firmware's table
 * @lanes: those that have had a slot
 * @linked: notifiers on the job list
 * @has_aborted: one of its works was aborted, and keeps its memory for good
 * @guards: what belongs to the firmware until the context is destroyed
 */
struct g16_queue {
	u64 context;
	u64 job_list;
	unsigned int index;
	struct g16_lane *lanes[G16_ENGINES];
	unsigned int linked;
	bool has_aborted;
	struct guards guards;
};

/* One slot of a work channel. */
struct g16_slot {
	enum g16_engine engine;
	unsigned int priority;
	u64 number;
	u64 fragment_slots;	/* on the fragment channel, when the host published this one */
	u64 queue_info;
	u32 head;
	unsigned int event_slot;
	bool first;
};

static inline bool stamp_reached(u32 stamp, u32 value)
{
	return (int32_t)(stamp - value) >= 0;
}

static inline struct g16_job *job_of(struct g16_work *work)
{
	return container_of(work, struct g16_job, work);
}

/* queue.c */
struct g16_lane *g16_lane_for_slot(struct g16 *g, const struct g16_slot *slot);
void g16_lane_store(struct g16 *g, struct g16_lane *lane, unsigned int pointer, u32 index);
void g16_lane_add_time(struct g16 *g, struct g16_lane *lane, u64 ns);
void g16_destroy_context(struct g16 *g, const u8 record[G16_CONTROL_SIZE]);
void g16_queues_audit(struct g16 *g);
void g16_queues_free(struct g16 *g);

/* fetch.c */
void g16_fetch_slot(struct g16 *g, const struct g16_slot *slot);

/* Takes a job off its lane. */
void g16_job_unlink(struct g16 *g, struct g16_job *job);
void g16_job_free(struct g16 *g, struct g16_job *job);

/* notifier.c */
void g16_group_join(struct g16 *g, struct g16_job *job);
void g16_group_link(struct g16 *g, struct g16_job *job);
void g16_group_abort(struct g16_job *job);
void g16_group_leave(struct g16 *g, struct g16_job *job);

/* The engine has finished the job: reports and retires it, in its own time. */
void g16_job_finished(struct g16 *g, struct g16_job *job);

/* engine.c */
void g16_engines_init(struct g16 *g);
void g16_schedule(struct g16 *g);

/* Takes the running job, if any, off an engine. */
void g16_engine_vacate(struct g16 *g, enum g16_engine index);

/* Stores the firmware stamps of the aborted jobs that are next on @lane. */
void g16_skip_aborted(struct g16 *g, struct g16_lane *lane);
void g16_barriers_audit(struct g16 *g);

#endif /* MODEL_G16_LANE_H */
