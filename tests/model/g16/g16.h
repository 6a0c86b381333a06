/* SPDX-License-Identifier: GPL-2.0-only */
/* The state of the M4's firmware and registers, but for the executor's. */
#ifndef MODEL_G16_H
#define MODEL_G16_H

#include "initdata.h"
#include "lane.h"
#include "ring.h"
#include "soc.h"
#include "uat.h"

#define G16_CONTROL		G16_CHANNELS
#define G16_LOG_RINGS		9
#define G16_CONTEXT_INDICES	255

/* The values of the options that are words, in the order of their tables in chip.c. */
enum { ROOT_ZERO, ROOT_FILLED, ROOT_UNLINKED };
enum { STEP_INIT = RTKIT_STEP_END, STEP_FIRST_RECORD, STEP_OPENING, STEP_POOL, STEP_BARRIER };
enum { TRIGGER_CRASH, TRIGGER_HALT, TRIGGER_ALARM, TRIGGER_UNKNOWN_EVENT, TRIGGER_SPURIOUS_IRQ,
	TRIGGER_WILD_CURSOR, TRIGGER_WILD_LOG_CURSOR, TRIGGER_WILD_CHANNEL_CURSOR,
	TRIGGER_FAULT_EVENT, TRIGGER_STRAY_HALT_EVENT, TRIGGER_UNKNOWN_MESSAGE };
enum { HALT_EVENT_PROMPT, HALT_EVENT_LATE, HALT_EVENT_MISSING, HALT_EVENT_AFTER,
	HALT_EVENT_BAD_COUNT };
enum { HALT_LIST_EXACT, HALT_LIST_FINISHED, HALT_LIST_OMIT, HALT_LIST_UNKNOWN,
	HALT_LIST_PREVIOUS };
enum { HALT_PHASE_PROMPT, HALT_PHASE_MISSING };
enum { RECOVERY_ABORT, RECOVERY_COMPLETE, RECOVERY_NEVER, RECOVERY_DEAD_LANE, RECOVERY_CRASH,
	RECOVERY_BAD_PHASE, RECOVERY_BAD_COUNT };

struct g16_options {
	u64 board, tree, domain_on, asc, id, root;
	u64 boot_stall, boot_crash, late_cursors, early_pool, ignore_stop;
	u64 inject_address, trigger;
	u64 halt_event, halt_list, halt_phase, recovery, fault_bank;
	u64 reset_peaks;
};

struct g16_counters {
	u64 register_writes, power_offs;
	u64 doorbells_render, doorbells_compute, doorbells_control;
	u64 computes, renders, in_flight, in_flight_max, lane_max, compute_works_ahead_max;
	u64 works[G16_PRIORITIES], barriers, barriers_kind1, busy_ns[G16_ENGINES];
	u64 contexts, contexts_max, contexts_destroyed, lanes;
	u64 faults, halts, recoveries, aborted, crashes;
	u64 wraps_channel, wraps_control, wraps_lane, wraps_stamp;
	u64 wraps_event, wraps_log, wraps_trace, wraps_stats;
};

enum g16_boot_state {
	BOOT_COLD,
	BOOT_RTKIT,		/* RUN is set */
	BOOT_INIT_SENT,
	BOOT_ACCEPTED,		/* the init data */
	BOOT_OPENING_RUNG,
	BOOT_OPENED,
	BOOT_BARRIER_RUNG,
	BOOT_READY,
};

struct g16_boot {
	enum g16_boot_state state;
	struct g16_settings settings;
	bool has_root;
	bool has_sensors;
	bool pool_filled;
	u64 opening_published;	/* when the control ring's tail moved */
	struct timer timer;
	struct timer cursor_timer;
	struct guards guards;
};

struct g16_registers {
	u32 domain;
	u32 cpu_control;
	u32 bridge[2];
	u32 unk_d06030;
	u64 fault_selector;
	u64 idle_since;
	u64 awake_at;
};

/**
 * struct g16_publication - how things stood when the write cursor moved past a slot
 * @bytes: the slot
 * @fragment_slots: for a vertex channel, see struct g16_slot
 * @events_read: for the control ring, how many events the host had consumed
 */
struct g16_publication {
	u8 bytes[G16_CONTROL_SIZE];
	u64 fragment_slots;
	u64 events_read;
};

/**
 * struct g16_channel - a ring that the host writes
 * @g: the firmware
 * @read: its first cursor register
 * @done: its second
 * @tail: its third
 * @rung: @tail at the latest doorbell
 * @published: slots that the host has ever published
 * @fetched: slots ever fetched
 * @suspect: @fetched + 1, if the last audit found slots that had no doorbell
 * @slots: each one as it was published
 * @timer: moves @done; for the control ring, serves it
 */
struct g16_channel {
	struct g16 *g;
	u32 read;
	u32 done;
	u32 tail;
	u32 rung;
	u64 published;
	u64 fetched;
	u64 suspect;
	struct g16_publication slots[G16_CHANNEL_SLOTS];
	struct timer timer;
};

struct g16_rings {
	struct events events;
	struct ring log[G16_LOG_RINGS], trace, statistics;
	u64 events_posted;
	u32 chatter;
};

enum g16_phase { PHASE_RUNNING, PHASE_HALTED, PHASE_ANSWERED, PHASE_RESET, PHASE_UNDEFINED };

struct g16_halt {
	enum g16_phase phase;
	u64 since;
	int event_slot;
	u64 selector;		/* of the fault registers, before the halt */
	u64 fault_status[2];
	u64 fault_address[2];
	struct timer poll_timer;
	struct timer event_timer;
};

struct g16_engine_state {
	TAILQ_HEAD(, g16_lane) lanes;	/* with jobs, least recently served first */
	struct g16_job *running;
	u64 running_since;
};

struct g16 {
	struct model *m;
	struct g16_executor *executor;
	struct g16_options opt;
	struct steering steering;
	struct g16_counters count;
	struct g16_board board;
	struct g16_config config;
	struct g16_registers regs;
	struct rtkit rtkit;
	struct g16_boot boot;
	struct g16_channel channels[G16_CHANNELS + 1];
	struct g16_rings rings;
	struct g16_halt halt;

	struct map queues;	/* by scheduler context */
	struct map job_lists;	/* queues, by job list */
	struct map lanes;	/* by queue info */
	struct map stamps;	/* lanes, by firmware stamp */
	struct map groups;	/* by notifier */
	struct map uuids;	/* every lane's, ever */
	bool index_used[G16_CONTEXT_INDICES];
	struct g16_lane *event_slots[G16_EVENT_SLOTS];
	u32 last_finished[G16_EVENT_SLOTS];	/* stamp values, on whichever lane */

	struct g16_engine_state engines[G16_ENGINES];
	struct g16_jobs aborted;
	struct timer schedule_timer;
	unsigned int jobs;
	u64 compute_starts;
	bool hung;
	bool fragment_stuck;
	bool wild_channels;	/* the firmware's cursor registers read out of range */
};

/* registers.c */
void g16_registers_reset(struct g16 *g);
u64 g16_read(void *state, u64 pa, unsigned int size);
void g16_write(void *state, u64 pa, unsigned int size, u64 value);

/* Call before the GPU gets something to do, and after something has ended. */
void g16_power_up(struct g16 *g);
void g16_power_may_idle(struct g16 *g);

/* boot.c */
void g16_boot_reset(struct g16 *g);
void g16_boot_run(struct g16 *g);
void g16_boot_stop(struct g16 *g);
void g16_boot_tail_moved(struct g16 *g, unsigned int channel);
void g16_boot_audit(struct g16 *g);
void g16_temperature_alarm(struct g16 *g);

/* channel.c */
void g16_channels_reset(struct g16 *g);

/* @offset counts from the first cursor page. These return false if no cursor is there. */
bool g16_cursor_read(struct g16 *g, u64 offset, u64 *value);
bool g16_cursor_write(struct g16 *g, u64 offset, u32 value);
void g16_work_doorbell(struct g16 *g, unsigned int priority, enum g16_engine engine);
void g16_control_doorbell(struct g16 *g);

/* Serves the doorbells that came during a halt. */
void g16_channels_resume(struct g16 *g);
void g16_channels_audit(struct g16 *g);

/* rings.c */
void g16_rings_reset(struct g16 *g);
void g16_interrupt(struct g16 *g);
u64 g16_events_read(struct g16 *g);
void g16_post_statistics(struct g16 *g, u32 type);

/* Some log, trace and statistics records, as a busy firmware writes. */
void g16_chatter(struct g16 *g);

/* halt.c: @culprit and @fault may be NULL. */
void g16_halt(struct g16 *g, struct g16_job *culprit, const struct gpu_fault *fault);
void g16_halt_audit(struct g16 *g);

/* Announces the latest halt, or one that has never been. */
void g16_post_halt_event(struct g16 *g);

#endif /* MODEL_G16_H */
