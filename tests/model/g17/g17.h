/* SPDX-License-Identifier: GPL-2.0-only */
/* The state of the A18 Pro's firmware and registers. */
#ifndef MODEL_G17_H
#define MODEL_G17_H

#include "claim.h"
#include "objects.h"
#include "ring.h"
#include "soc.h"
#include "uat.h"

#define G17_PRIORITIES		4
#define G17_CORES		6
#define G17_IGNORED_RINGS	3
#define G17_MAX_OCCUPIED	16

enum { REPORT_PROGRESS = 1, REPORT_HANG = 4, REPORT_GROW = 6, REPORT_LIMIT = 7,
	REPORT_RECEIPT = 13 };
enum { CONTROL_GROW = 0x08, CONTROL_LIMIT = 0x09, CONTROL_RELEASE = 0x14, CONTROL_OPENING = 0x16,
	CONTROL_DIAGNOSTIC = 0x1b, CONTROL_OPERANDS = 0x20, CONTROL_TICK = 0x2e };

/* The values of the options that are words, in the order of their tables in chip.c. */
enum { STEP_INIT = RTKIT_STEP_END, STEP_OPENING, STEP_DOORBELL, STEP_PRIMER };
enum { INJECT_CRASH_SECONDARY = INJECT_COMMON, INJECT_SKIP };
enum { STATUS_WORDS_ZERO, STATUS_WORDS_FIRMWARE };
enum { IDENTITY_VERSION, IDENTITY_COUNTS, IDENTITY_CORE_MASK, IDENTITIES };

struct g17_options {
	u64 board, tree, domain_on, asc, id, id_register, status_words;
	u64 boot_stall, boot_crash, boot_instance, no_crashlog, ignore_stop;
	u64 chatter, job_limit, late_end_ns, spill, trigger, reset_peaks;
	u64 tvb_min_blocks, tvb_bad_counter, tvb_early_limit, tvb_reply_ms;
	u64 tvb_odd_request, tvb_wild_request, tvb_idle_request, tvb_stray_limit;
};

struct g17_counters {
	u64 warnings, register_writes, doorbells_render, doorbells_compute, doorbells_control;
	u64 computes, renders, primers, in_flight, in_flight_max, lane_max;
	u64 compute_works_ahead_max, works[G17_PRIORITIES], barriers, busy_ns[ENGINES];
	u64 lanes, lane_handovers, releases, ring_swaps, lane_restarts, ticks, faults, crashes;
	u64 tvb_inits, tvb_requests, tvb_growths, tvb_blocks_granted, tvb_refusals;
	u64 tvb_limit_events, partial_renders;
	u64 wraps_channel, wraps_control, wraps_event, wraps_log, wraps_trace, wraps_stats;
};

enum g17_boot_state {
	BOOT_COLD,
	BOOT_RTKIT,		/* RUN is set */
	BOOT_INIT_SENT,
	BOOT_ACKNOWLEDGED,
	BOOT_STARTED,		/* it has had its control start */
};

/**
 * struct g17_instance - one of the two coprocessors
 * @g: the firmware
 * @index: PRIMARY or SECONDARY
 * @rtkit: its mailbox
 * @cpu_control: that register
 * @state: how far it has started
 * @started_at: when it had its control start
 * @asked_to_stop: the host has asked it to
 * @stopped: and it has
 * @timer: paces its start
 * @ignored: its log, trace and statistics rings
 */
struct g17_instance {
	struct g17 *g;
	unsigned int index;
	struct rtkit rtkit;
	u32 cpu_control;
	enum g17_boot_state state;
	u64 started_at;
	bool asked_to_stop;
	bool stopped;
	struct timer timer;
	struct ring ignored[G17_IGNORED_RINGS];
};

/**
 * struct g17_channel - a ring that the host writes
 * @g: the firmware
 * @name: for messages
 * @state: its indices
 * @ring: its slots
 * @consumers: the firmware's two indices
 * @suspect: the last audit found slots that had no doorbell
 * @timer: moves the second consumer; for the control ring, serves it first
 */
struct g17_channel {
	struct g17 *g;
	const char *name;
	u64 state;
	u64 ring;
	u32 consumers[2];
	bool suspect;
	struct timer timer;
};

TAILQ_HEAD(g17_jobs, g17_job);
TAILQ_HEAD(g17_queues, g17_queue);
TAILQ_HEAD(g17_tasks, g17_task);

/**
 * struct g17_queue - a queue
 * @g: the firmware
 * @info: its objects
 * @fetched: the item index after its last job
 * @retired: the index that the done index is to have
 * @n: the number of its last job; 0 if it has never had one
 * @finished: the number of its last job that finished
 * @restarted: how many jobs it had before its job numbers last started again
 * @operands_known: its lane's operand pool has been checked in full
 * @jobs: its unfinished jobs
 * @job_count: how many
 * @lasting: guards for as long as it is registered
 * @busy: guards for as long as it has jobs
 * @done_timer: moves the done index with "retire=late"
 * @link: in its engine's list, while it has jobs
 */
struct g17_queue {
	struct g17 *g;
	struct g17_queue_info info;
	u32 fetched;
	u32 retired;
	u64 n;
	u64 finished;
	u64 restarted;
	bool operands_known;
	struct g17_jobs jobs;
	unsigned int job_count;
	struct guards lasting;
	struct guards busy;
	struct timer done_timer;
	DECLARE_LINK(g17_queue) link;
};

/**
 * struct g17_job - a job, from its fetch until its command is over
 * @task: its command
 * @queue: its queue
 * @info: what it names
 * @bytes: its descriptor as the host wrote it, during the fetch only
 * @bind: its bind item, or 0
 * @event: its event item
 * @end: the item index after it
 * @started: it has been on its engine
 * @worked: it has walked its stream or run its programs
 * @stalled: it waits for the host, and has left its engine
 * @link: in its queue
 */
struct g17_job {
	struct g17_task *task;
	struct g17_queue *queue;
	struct g17_job_info info;
	const u8 *bytes;
	u64 bind;
	u64 event;
	u32 end;
	bool started;
	bool worked;
	bool stalled;
	DECLARE_LINK(g17_job) link;
};

/* An object that is one job's alone. @pa is where it starts. */
struct g17_occupied {
	struct span span;
	u64 pa;
};

/**
 * struct g17_task - an unfinished command: one compute job, or a render's two jobs
 * @g: the firmware
 * @jobs: the compute job, or the TA job and the 3D job
 * @compute: what a compute job names besides
 * @render: the same for a render
 * @pool: a render's TVB pool
 * @access: its way to the client's memory
 * @fault: where that failed
 * @guards: what the host must leave alone
 * @guarded: the client's pages among that
 * @occupied: the objects that it shares with no other
 * @occupied_count: how many
 * @bank: its operand bank, or BANKS while it has none
 * @tvb_pages: how many a render needs
 * @refusals: how often the host has refused it more
 * @computes_before: compute jobs that had started when it was fetched
 * @skipped: it retires without running and is never reported
 * @hangs: it stops the GPU with a report
 * @failed: it has met the memory limit
 * @end_timer: writes its end time with "late_end_ns"
 * @link: in the list of all
 */
struct g17_task {
	struct g17 *g;
	struct g17_job jobs[2];
	struct g17_compute_info compute;
	struct g17_render_info render;
	struct g17_pool *pool;
	struct gpu_access access;
	struct gpu_fault fault;
	struct guards guards;
	struct map guarded;
	struct g17_occupied occupied[G17_MAX_OCCUPIED];
	unsigned int occupied_count;
	unsigned int bank;
	u64 tvb_pages;
	unsigned int refusals;
	u64 computes_before;
	bool skipped;
	bool hangs;
	bool failed;
	struct timer end_timer;
	DECLARE_LINK(g17_task) link;
};

/* A report that awaits its reply, or without a @waiter may have one. @queue is a limit's. */
struct g17_request {
	u32 type;
	u32 pool;
	u32 context;
	u32 number;
	struct g17_job *waiter;
	u64 queue;
	u8 report[RING_RECORD_SIZE];
};

/**
 * struct g17_pool - a render lane's TVB
 * @g: the firmware
 * @info: its objects; it has no blocks until its first use
 * @context: its lane's context
 * @ids: its blocks
 * @counts: the firmware's count in each scheduler record
 * @claim: its pages in the lane's context
 * @guards: its lists
 * @requests: how often it has asked for growth
 * @request: what it waits for, if that has a type
 * @reply_timer: how long it does
 */
struct g17_pool {
	struct g17 *g;
	struct g17_pool_info info;
	unsigned int context;
	u32 ids[G17_MAX_BLOCKS];
	u32 counts[G17_SCHEDS];
	struct claim claim;
	struct guards guards;
	u32 requests;
	struct g17_request request;
	struct timer reply_timer;
};

/**
 * struct g17_lane - what is known of the context of a lane
 * @used: it has had a job
 * @tables: the tables that its root named at the last one
 * @tpc: the last render's tail-pointer cache
 * @geometry: and its geometry, as one number
 * @memory: guards for its own pages, which count only while it has jobs
 */
struct g17_lane {
	bool used;
	u64 tables[UAT_ROOT_ENTRIES];
	u64 tpc;
	u64 geometry;
	struct guards memory;
};

struct g17_engine {
	struct g17 *g;
	struct g17_queues queues;	/* with jobs, least recently served first */
	struct g17_job *running;
	u64 running_since;
	struct timer timer;
};

/* The operand memory that a bank's unfinished jobs use, and the next page to look at. */
struct g17_bank {
	unsigned int users;
	unsigned int context;
	u64 pa;
	u32 next_sample;
};

struct g17_reports {
	struct events events;		/* the primary's */
	struct ring secondary;
	u64 secondary_wraps;
	u64 progress[2];		/* queues to name in the next report */
	u64 posted;
	struct timer progress_timer;
	struct timer full_timer;	/* armed while an ignored ring is full */
};

struct g17 {
	struct model *m;
	struct g17_options opt;
	struct g17_counters count;
	struct steering steering;
	struct workload workload;
	const struct g17_board *board;
	u32 domain;
	u32 bridge[2];

	struct g17_instance instances[INSTANCES];
	unsigned int crashing;		/* the instance that reports a crash */
	struct g17_inputs inputs;
	struct guards boot_guards;
	u64 invalidations_when_up;
	bool bad_constants;
	bool primer_staged;
	bool ready;
	u64 ready_at;

	struct g17_channel channels[ENGINES];
	struct g17_channel control;
	struct g17_reports reports;
	struct g17_queue queues[G17_QUEUES];
	struct g17_lane lanes[CONTEXTS];
	struct g17_engine engines[ENGINES];
	struct g17_pool pools[G17_POOLS];
	struct g17_request strays[8];	/* the latest that no render waits for */
	unsigned int stray_count;
	struct g17_bank banks[BANKS];
	struct claims *claims;
	struct g17_tasks tasks;
	u64 renders_fetched;
	u32 last_tick;
	u64 computes_fetched;
	u64 compute_starts;
	unsigned int last_pool;
	bool hung;
	bool fragment_stuck;
	bool wild_channels;
};

enum g17_step {
	G17_DONE,
	G17_BUSY,	/* step again after the job's time on the engine */
	G17_STALLED,	/* step again once the host has replied */
	G17_STUCK,	/* it never ends, and stops every engine */
};

/* chip.c: records a departure from the only way known to work, which is no violation. */
void g17_warn(struct g17 *g, const char *what);
void g17_crash(struct g17 *g, unsigned int instance, const char *why);

/* registers.c */
void g17_registers_reset(struct g17 *g);
u64 g17_read(void *state, u64 pa, unsigned int size);
void g17_write(void *state, u64 pa, unsigned int size, u64 value);

/* boot.c */
void g17_boot_reset(struct g17 *g);
void g17_boot_run(struct g17_instance *instance);
bool g17_boot_may_pass(struct g17_instance *instance, unsigned int step);

/* init.c: the memory that the host must have prepared. */
void g17_reset_carve_outs(struct g17 *g);
void g17_check_before_run(struct g17_instance *instance);
void g17_check_init_data(struct g17 *g);
void g17_take_over_memory(struct g17 *g);
void g17_check_status_words(struct g17 *g);
void g17_audit_init_data(struct g17 *g);

/* Both words of @context must name tables, and the upper one an empty one. */
bool g17_check_context(struct g17 *g, unsigned int context, const char *user);

/* channel.c */
void g17_channels_init(struct g17 *g);
void g17_render_doorbell(struct g17 *g);
void g17_compute_doorbell(struct g17 *g);
void g17_control_doorbell(struct g17 *g);
void g17_channels_go_wild(struct g17 *g);
void g17_channels_audit(struct g17 *g);

/* reports.c */
void g17_reports_init(struct g17 *g);

/* Fills a report with rubbish, but for its type. */
void g17_report_begin(u8 report[RING_RECORD_SIZE], u32 type);
void g17_report_progress(struct g17 *g, unsigned int qnum);
void g17_report_receipts(struct g17 *g);

/* Puts @records on each ring that the host ignores, on both instances. */
void g17_chatter(struct g17 *g, unsigned int records);
bool g17_rings_full(const struct g17 *g);

/* queue.c */
void g17_queues_init(struct g17 *g);

/* The class that an object of @queue has; on a render lane, @render. */
enum mem_class g17_class(const struct g17_queue_info *queue, u64 va, enum mem_class render);

/* Takes the queue and the items that @slot names. False if the firmware is dead. */
bool g17_fetch_job(struct g17_job *job, unsigned int kind, u64 slot);
void g17_queue_start(struct g17_job *job);
void g17_queue_unlink(struct g17_job *job);
void g17_queue_retire(struct g17_queue *q, u32 index);
void g17_queue_release(struct g17 *g, const u8 record[G17_CONTROL_SIZE], struct span span);
void g17_check_idle_queue(struct g17 *g, const struct g17_queue_info *q);

/* task.c */
struct g17_task *g17_task_create(struct g17 *g);
void g17_task_free(struct g17_task *task);

/* Checks and guards all that jobs of every kind have. job->info is filled, but for the waits. */
void g17_check_job(struct g17_job *job, u64 size, const struct g17_render_info *render);

/* @span must keep its pages, and no other unfinished job may use it. */
void g17_occupy(struct g17_job *job, struct span span);

/* If the client has mapped @va, which @task names, it must stay. */
void g17_guard_named(struct g17_task *task, u64 va);

/* No page of @span may be among those @seen, to which they are added. */
void g17_check_distinct(struct model *m, struct map *seen, struct span span);

/* @view must be the same memory as @original. */
void g17_check_same_memory(struct model *m, struct span original, struct span view);
void g17_check_address(struct model *m, const char *object, const char *name, u64 found,
		       u64 expected);
struct span g17_job_span(const struct g17_job *job, u64 va, u64 size, enum mem_class render,
			 const char *name);
void g17_job_started(struct g17_job *job);
void g17_job_finished(struct g17_job *job);

static inline u64 g17_field(const struct g17_job *job, unsigned int offset, unsigned int size)
{
	return get_le(job->bytes + offset, size);
}

static inline bool g17_is_primer(const struct g17_job *job)
{
	return job->queue->info.qnum == G17_PRIMER;
}

/* lane.c */

/* Returns whether @task is the first of its client on its lane. */
bool g17_lane_enter(struct g17_task *task);

/* @span must have its present pages whenever its lane has jobs. */
void g17_lane_keep(struct g17 *g, struct span span);

/* For a lane's new client, @span must be zero. The second function then dirties it. */
void g17_lane_check_clean(struct model *m, struct span span);
void g17_lane_take_over(struct model *m, struct span span);

/* @area must not have been marked for another client. */
void g17_lane_mark_save_area(struct model *m, struct span area);
void g17_lanes_audit(struct g17 *g);

/* engine.c */
void g17_engines_init(struct g17 *g);
void g17_schedule(struct g17 *g);

/* Stops every engine for good; with @report, the host is told. */
void g17_hang(struct g17 *g, bool report);

/* operands.c */
void g17_check_operand_memory(struct g17 *g, unsigned int bank, unsigned int context);
void g17_operands_get(struct g17_job *job, unsigned int bank, u32 least_count);
void g17_operands_spill(const struct g17_job *job);
void g17_operands_register(struct g17 *g, const u8 record[G17_CONTROL_SIZE], struct span span);

/* compute.c and render.c. The last of each leaves what the firmware and the GPU write. */
void g17_compute_fetch(struct g17 *g, u64 slot);
enum g17_step g17_compute_step(struct g17_job *job);
void g17_compute_end(struct g17_job *job);
void g17_render_fetch(struct g17 *g, u64 vertex_slot, u64 fragment_slot);
enum g17_step g17_render_step(struct g17_job *job);
void g17_render_end(struct g17_job *job);
void g17_check_lane0(struct g17 *g);

/* pool.c */
void g17_pool_open(struct g17 *g, const struct g17_pool_info *info, unsigned int context);
void g17_pool_get(struct g17_task *task);
void g17_pool_take_over(struct g17_pool *pool);
void g17_pool_touch(struct g17_task *task);
void g17_pool_render_done(struct g17_task *task);
bool g17_pool_extend(struct g17_pool *pool, u32 blocks);
void g17_pool_check_list_end(struct g17_pool *pool);
u64 g17_pool_counts(struct g17_pool *pool);

/* growth.c */
enum g17_step g17_supply_pages(struct g17_job *vertex);
void g17_take_reply(struct g17 *g, const u8 record[G17_CONTROL_SIZE], struct span span);
void g17_post_strays(void *owner);

#endif /* MODEL_G17_H */
