/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The run-time objects: the values that the host may choose for each, and a
 * table that gives all its bytes from those. The tables look at no memory.
 */
#ifndef MODEL_G17_OBJECTS_H
#define MODEL_G17_OBJECTS_H

#include "initdata.h"
#include "steering.h"
#include "workload.h"

#define G17_QUEUE_SIZE		0xc0
#define G17_QUEUE_POSITION	0x1c
#define G17_POINTERS_SIZE	0x80
#define G17_POINTERS_DONE	0x00
#define G17_POINTERS_READ	0x30
#define G17_POINTERS_WRITE	0x40
#define G17_ITEMS		0x500
#define G17_ITEM_RING_SIZE	0x2870
#define G17_JOB_LIST_SIZE	0x18
#define G17_BLOCK_SIZE		0x40
#define G17_EVENT_SIZE		0x40
#define G17_BIND_SIZE		0xc0
#define G17_RECORD_SIZE		0x200
#define G17_RECORDS		256
#define G17_RECORD_WAITS	0x28
#define G17_MAX_WAITS		32
#define G17_SCHED_SIZE		0x100
#define G17_SCHED_COUNT		0x0c
#define G17_STATUS_SIZE		0x40
#define G17_OPERANDS_SIZE	0x70
#define G17_OPERANDS_COUNTER	0x4c
#define G17_MANAGER_SIZE	0x88
#define G17_SCENE_SIZE		0x80

#define G17_VERTEX_SIZE		0x9c0
#define G17_VERTEX_LIST		0x60
#define G17_FRAGMENT_SIZE	0x2240
#define G17_FRAGMENT_LIST	0xa0
#define G17_COMPUTE_SIZE	0x1000
#define G17_COMPUTE_LIST	0x40

/* Queue numbers. Renders use two each, from 0. */
#define G17_PRIMER		4
#define G17_FIRST_COMPUTE	32
#define G17_QUEUES		128
#define G17_POOLS		15

/* An operand pool, in its lane's context. */
#define G17_OPERAND_LIST	0x7000000000ull
#define G17_OPERAND_TABLE	0x7000208000ull
#define G17_OPERAND_STATE	0x7000220000ull
#define G17_RENDER_OPERANDS	(FW + 0xc0828000)
#define G17_RENDER_COUNTER	(FW + 0x1600000)

enum { BANK_RENDER, BANK_COMPUTE, BANKS };

/**
 * struct g17_queue_info - one queue
 * @kind: its engine
 * @qnum: its number
 * @context: its lane's context
 * @priority: its class
 * @record: where its queue record is
 * @pointers: its pointer block
 * @items: its item ring
 * @job_list: its lane's job list
 * @block: its lane's control block
 * @ring_fw: its job-record ring
 * @ring_low: the same in context 0
 * @registered: the firmware knows it, and has written to its record and control block
 * @bank_used: the firmware has written to its pointer block
 * @read: its read index
 * @done: its done index
 */
struct g17_queue_info {
	unsigned int kind;
	unsigned int qnum;
	unsigned int context;
	unsigned int priority;
	u64 record;
	u64 pointers;
	u64 items;
	u64 job_list;
	u64 block;
	u64 ring_fw;
	u64 ring_low;
	bool registered;
	bool bank_used;
	u32 read;
	u32 done;
};

/**
 * struct g17_job_info - what a job of any kind names
 * @queue: its queue
 * @n: its number there, from 1
 * @va: where its descriptor is
 * @low: the same in context 0
 * @sched: its scheduler record
 * @operands: its operand descriptor
 * @stamps: its two stamp words
 * @fw_ts: its pair of firmware timestamps
 * @user_ts: the user's start and end times, or 0
 * @status_fw: its status record
 * @status_va: the client's side of that
 * @waits: the jobs of other queues that it waits for
 * @wait_count: how many
 */
struct g17_job_info {
	const struct g17_queue_info *queue;
	u64 n;
	u64 va;
	u64 low;
	u64 sched;
	u64 operands;
	u64 stamps[2];
	u64 fw_ts;
	u64 user_ts[2];
	u64 status_fw;
	u64 status_va;
	u64 waits[G17_MAX_WAITS];
	unsigned int wait_count;
};

#define G17_WAIT(qnum, n)	((u64)(qnum) << 40 | (n))
#define G17_WAIT_QNUM(wait)	((wait) >> 40)
#define G17_WAIT_NUMBER(wait)	bits(wait, 39, 0)

/* @short_list: the main list lacks the shader base and the helper registers. */
struct g17_compute_info {
	struct compute_command command;
	u64 save_area;
	u64 operand_state;
	bool short_list;
};

/**
 * struct g17_render_info - what a render's two jobs share
 * @command: the client's command
 * @geometry: what follows from that
 * @g: how many renders all lanes had before it
 * @pool: its lane
 * @manager: that lane's TVB manager
 * @empty: and its empty object
 * @scene: its scene record
 * @scene_word: its scene word, in the client's context like the rest
 * @scene_scratch: its scene scratch
 * @tilemap: its tile map
 * @tpc: the tail-pointer cache
 * @tiler_page: the tiler page
 * @aux_fb: the auxiliary page
 */
struct g17_render_info {
	struct render_command command;
	struct render_geometry geometry;
	u64 g;
	u64 pool;
	u64 manager;
	u64 empty;
	u64 scene;
	u64 scene_word;
	u64 scene_scratch;
	u64 tilemap;
	u64 tpc;
	u64 tiler_page;
	u64 aux_fb;
};

/* A TVB pool. The members that end in _va are in its lane's context. */
struct g17_pool_info {
	unsigned int number;
	u32 blocks;
	u64 manager;
	u64 page_list;
	u64 page_list_va;
	u64 block_list;
	u64 counts;
	u64 render_count;
	u64 unk_84_va;
	u64 scheds;
	u64 counters;
	u64 scenes;
	u64 empty;
	u64 words;
	u64 words_va;
	u64 scratch_va;
};

#define G17_SCHEDS		36
#define G17_SCENES		80
#define G17_SCENE_SCRATCHES	36
#define G17_SCENE_SCRATCH_SIZE	0x20
#define G17_PAGE_LIST_SIZE	0x10000
#define G17_MAX_BLOCKS		0xc18
#define G17_BLOCK_PAGES		4

#define G17_FIELDS(l, ...) \
	layout_fields(l, 0, (const struct field []){ __VA_ARGS__ }, \
		      sizeof((const struct field []){ __VA_ARGS__ }) / sizeof(struct field))

/* Holds @bytes, or @span's memory if that is NULL, against a table. True if they agree. */
#define G17_CHECK(m, rule, span, bytes, table, ...) ({ \
	struct layout checked; \
	\
	layout_begin(&checked, m, rule, span, bytes); \
	table(&checked, __VA_ARGS__); \
	layout_end(&checked); \
})

/* queue_layout.c */
extern const struct g17_queue_info g17_lane0_queues[2], g17_primer_queue;

u32 g17_label(const struct g17_queue_info *q);
unsigned int g17_pool_of(unsigned int qnum);
void g17_slot_layout(struct layout *l, const struct g17_queue_info *q, u32 write_index);
void g17_queue_layout(struct layout *l, const struct g17_queue_info *q);
void g17_pointers_layout(struct layout *l, const struct g17_queue_info *q, u32 write_index);
void g17_job_list_layout(struct layout *l, const struct g17_queue_info *q);
void g17_block_layout(struct layout *l, const struct g17_queue_info *q);
void g17_release_layout(struct layout *l, const struct g17_queue_info *q);
void g17_event_layout(struct layout *l, const struct g17_job_info *job);
void g17_record_layout(struct layout *l, const struct g17_job_info *job);

/* @render is NULL for a compute job. */
void g17_bind_layout(struct layout *l, const struct g17_job_info *job,
		     const struct g17_render_info *render);

/* The two ids that the firmware gives a control block, as one number. */
u32 g17_block_ids(const struct g17_queue_info *q);

/* compute_layout.c */
void g17_compute_layout(struct layout *l, const struct g17_job_info *job,
			const struct g17_compute_info *c);
void g17_compute_sched_layout(struct layout *l, const struct g17_job_info *job, u64 counter);
void g17_operands_layout(struct layout *l, unsigned int bank, unsigned int context, u64 counter);

/* render_layout.c */
u64 g17_node(const struct g17_render_info *r);
u64 g17_tilemap_size(const struct g17_render_info *r);
u64 g17_tpc_size(const struct g17_render_info *r);
void g17_place_stamps(struct g17_job_info *job);
void g17_vertex_layout(struct layout *l, const struct g17_job_info *job,
		       const struct g17_render_info *r);
void g17_fragment_layout(struct layout *l, const struct g17_job_info *job,
			 const struct g17_render_info *r);

/* pool_layout.c */
extern const struct g17_pool_info g17_lane0_pool;
extern const u32 g17_lane0_blocks[8];

void g17_manager_layout(struct layout *l, const struct g17_pool_info *p);
void g17_scene_layout(struct layout *l, const struct g17_pool_info *p, unsigned int s, bool in_use);
void g17_unused_sched_layout(struct layout *l, const struct g17_pool_info *p, unsigned int r);
void g17_sched_layout(struct layout *l, const struct g17_pool_info *p, unsigned int r, u32 node,
		      u32 count);

#endif /* MODEL_G17_OBJECTS_H */
