/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A render: one vertex and one fragment work. render_decode.c recovers the
 * command from them, render_layout.c rebuilds every byte from that and
 * compares, and render.c runs them.
 */
#ifndef MODEL_G16_RENDER_H
#define MODEL_G16_RENDER_H

#include "pool.h"
#include "timestamps.h"
#include "tvb.h"

/* Where each stage's descriptor has its register list, and how much of it counts. */
#define VERTEX_REGISTERS		0x40
#define VERTEX_REGISTER_COUNT		65
#define FRAGMENT_REGISTERS		0x80
#define FRAGMENT_REGISTER_COUNT		81
#define UNCOUNTED_REGISTERS		6

#define VERTEX_SEQ_SIZE			0x300
#define FRAGMENT_SEQ_SIZE		0x380

#define RENDER_RECORD_SIZE		0x40
#define PREEMPT3_FLAG			BIT(50)

/* The first two are sized by the frame. The others are one page each. */
enum scratch_part {
	SCRATCH_TILEMAP,
	SCRATCH_TPC,
	SCRATCH_METADATA,
	SCRATCH_PREEMPT,
	SCRATCH_VERTEX_STATUS,
	SCRATCH_FRAGMENT_STATUS,
	SCRATCH_AUX_FB,
	SCRATCH_PARTS,
};

enum stage_phase {
	PHASE_QUEUED,
	PHASE_STARTED,
	PHASE_TAKING_PAGES,
	PHASE_RUNNING,
	PHASE_DONE,
};

/**
 * struct render_stage - one of a render's two works
 * @work: the work, until it retires
 * @microsequence: where its microsequence is
 * @registers_gpu: the GPU's address of its register list
 * @record: where the firmware leaves its record of the work
 * @pool: its use of the pool
 * @timestamps: its times
 * @phase: how far it has got
 * @suspensions: how many more times it will be suspended
 * @resume: runs while it is suspended
 * @x: the executor
 */
struct render_stage {
	struct g16_work *work;
	struct span microsequence;
	u64 registers_gpu;
	u64 record;
	struct g16_pool *pool;
	struct g16_timestamps timestamps;
	enum stage_phase phase;
	u64 suspensions;
	struct timer resume;
	struct g16_executor *x;
};

/**
 * struct render - a render, from its fetch until both works have retired
 * @x: the executor
 * @stages: its works, indexed by engine
 * @command: what they say of the command
 * @geometry: what follows from that
 * @usc_base: the shader base of its VM
 * @empty_buf: a device-wide buffer of unknown use
 * @pool: the pool's descriptor
 * @scratch: the parts of its scratch area
 * @claim: their pages
 * @mark: the byte that the tiler fills them with
 * @tvb: its use of the TVB
 */
struct render {
	struct g16_executor *x;
	struct render_stage stages[2];
	struct render_command command;
	struct render_geometry geometry;
	u64 usc_base;
	u64 empty_buf;
	u64 pool;
	struct span scratch[SCRATCH_PARTS];
	struct claim claim;
	u8 mark;
	struct g16_tvb_use tvb;
};

/* The pool's descriptor, which must be known before the rest can be decoded. */
u64 render_pool_address(const struct g16_work *vertex);

/* Fills @r from its works. Returns false if they describe no frame that could be drawn. */
bool render_decode(struct render *r);

void render_check_layout(struct render *r);

/* Each of the rest is the render half of the g16_exec_*() of that name. */
struct g16_renders *g16_renders_create(struct g16_executor *x);
void g16_render_fetch(struct g16_executor *x, struct g16_work *vertex, struct g16_work *fragment);
void g16_render_start(struct render *r, struct g16_work *work);
enum g16_step g16_render_step(struct render *r, struct g16_work *work);
void g16_render_complete(struct render *r, struct g16_work *work);
bool g16_render_is_tiling(const struct render *r);
void g16_render_check_tiler_clean(const struct render *r);
void g16_render_abort(struct render *r);
void g16_render_release(struct render *r, struct g16_work *work);

#endif /* MODEL_G16_RENDER_H */
