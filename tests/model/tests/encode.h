/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Correct work descriptors and microsequences, as a driver writes them. They
 * share no table with the model's checks, so that each tests the other.
 */
#ifndef MODEL_TESTS_ENCODE_H
#define MODEL_TESTS_ENCODE_H

#include "core.h"

#define WINDOW			0x1000000000ull
#define USC_BASE		0x10000000000ull
#define UPSTREAM_USC_BASE	0x1100000000ull

/* Offsets in a compute work slot. */
#define COMPUTE_SEQUENCE	0x1000
#define COMPUTE_NOTIFIER	0x1400
#define COMPUTE_TIMES		0x1700
#define COMPUTE_THRESHOLD	0x1800
#define COMPUTE_BARRIERS	0x1900
#define COMPUTE_STUB		0x1a00
#define COMPUTE_DRIVER_STAMP	0x4000
#define COMPUTE_USER_PAIR	0x4040

#define COMPUTE_SIZE		0x8c0
#define COMPUTE_SEQUENCE_SIZE	0x300
#define COMPUTE_STUB_SIZE	12
#define VERTEX_SIZE		0x940
#define VERTEX_SEQUENCE_SIZE	0x300
#define FRAGMENT_SIZE		0xcc0
#define FRAGMENT_SEQUENCE_SIZE	0x380

/* Offsets in a compute work's scratch area, which starts with its context store. */
#define COMPUTE_STATUS_PAGE	0x20000
#define COMPUTE_PREEMPT		0x24000
#define COMPUTE_SCRATCH_SIZE	0x28000

#define SCENE_WORDS		0x1000080000ull
#define SCENE_DATA		0x1000240000ull

/* What the kernel chooses for one work. @alias is the GPU's view of @va. */
struct work_inputs {
	u64 va;
	u64 alias;
	u64 sequence;
	u64 notifier;
	u64 queue_info;
	u64 fw_stamp;
	u64 driver_stamp;
	u64 stats;
	u64 record;
	u64 pool;
	u64 user_times[2];
	u64 counter;
	u32 context;
	u32 event_slot;
	u32 stamp;
	u32 ordinal;
	u32 uuid;
};

struct compute_inputs {
	struct work_inputs work;
	u64 scratch;
	u64 stream;
	u64 stream_end;
	u64 sampler_heap;
	u32 sampler_count;
};

struct zls_inputs {
	u64 base;
	u64 comp_base;
	u32 stride;
	u32 comp_stride;
};

struct program_inputs {
	u32 usc;
	u32 rsrc_spec;
};

/* A render command, under the UAPI's names. */
struct frame {
	u64 stream;
	u32 flags;
	u64 width, height, layers;
	u64 utile_width, utile_height;
	u64 samples, sample_size;
	u64 scissor, dbias, oclqry;
	struct zls_inputs depth, stencil;
	u64 zls_ctrl, zls_pixels;
	u64 multisamplectl, ppp_ctrl;
	u64 sampler_heap, sampler_count;
	u32 merge_x, merge_y;
	u32 clear_depth, clear_stencil;
	struct program_inputs bg, eot, partial_bg, partial_eot;
};

struct render_inputs {
	struct frame frame;
	struct work_inputs vertex;
	struct work_inputs fragment;
	u64 usc_base;
	u64 scratch;
	u64 empty_buf;
	u64 end_time;
	u64 tvb_manager;
	u64 tvb_scenes;
	u32 tvb_slot;
	u32 scene;
	bool sync_grow;
};

/* Offsets in a render's scratch area, which starts with its tile map. */
struct render_scratch {
	u64 tpc;
	u64 tpc_bytes;
	u64 fixed;
	u64 aux_fb;
	u64 size;
};

struct compute_bytes {
	u8 descriptor[COMPUTE_SIZE];
	u8 sequence[COMPUTE_SEQUENCE_SIZE];
	u8 stub[COMPUTE_STUB_SIZE];
};

struct render_bytes {
	u8 vertex[VERTEX_SIZE];
	u8 vertex_sequence[VERTEX_SEQUENCE_SIZE];
	u8 fragment[FRAGMENT_SIZE];
	u8 fragment_sequence[FRAGMENT_SEQUENCE_SIZE];
};

/* A field. Lists of them end at one of size 0. */
struct put {
	unsigned int offset;
	unsigned int size;
	u64 value;
};

void put_all(u8 *bytes, const struct put *fields);
#define PUT(bytes, ...)	put_all(bytes, (const struct put []){ __VA_ARGS__, {} })

void encode_compute(const struct compute_inputs *in, struct compute_bytes *out);
struct render_scratch render_scratch(const struct frame *frame);
void encode_render(const struct render_inputs *in, struct render_bytes *out);

#endif /* MODEL_TESTS_ENCODE_H */
