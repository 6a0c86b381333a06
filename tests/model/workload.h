/* SPDX-License-Identifier: GPL-2.0-only */
/* A client's commands, and what the GPU does with the client's memory for them, on any chip. */
#ifndef MODEL_WORKLOAD_H
#define MODEL_WORKLOAD_H

#include "map.h"
#include "mem.h"
#include "stream.h"

/* The bases of the 32-bit offsets that the tiler and the shader cores take. */
#define TILER_WINDOW			0x1000000000ull
#define USC_BASE			0x10000000000ull
#define UPSTREAM_USC_BASE		0x1100000000ull
#define WINDOW_SIZE			BIT(32)

#define TIMESTAMP_WINDOW_SIZE		0x4000000
#define SAMPLER_SIZE			8
#define RENDER_PROCESS_EMPTY_TILES	BIT(1)
#define RENDER_DBIAS_IS_INT		BIT(18)
#define CLEAR_STENCIL_FLAGS		0x300

/* What the firmware and the GPU leave in memory whose meaning is unknown. */
#define RUBBISH				0xa5

struct render_program {
	u64 usc;
	u64 rsrc_spec;
};

struct render_zls {
	u64 base;
	u64 comp_base;
	u64 stride;
	u64 comp_stride;
};

/* The command that was submitted, in the UAPI's units, and what came of it. */
struct render_command {
	u64 stream_base;
	u64 width;
	u64 height;
	u64 layers;
	u64 samples;
	u64 sample_size;
	u64 utile_width;
	u64 utile_height;
	u64 flags;
	u64 ppp_ctrl;
	u64 multisamplectl;
	u64 sampler_heap;
	u64 sampler_count;
	u64 scissor_base;
	u64 dbias_base;
	u64 oclqry_base;
	u64 zls_ctrl;
	u64 zls_pixels;
	u64 merge_upper_x;
	u64 merge_upper_y;
	u64 clear_depth;
	u64 clear_stencil;
	struct render_zls depth;
	struct render_zls stencil;
	struct render_program bg;
	struct render_program eot;
	struct render_program partial_bg;
	struct render_program partial_eot;
	u64 vertices;
	u64 partials;
	u64 tvb_blocks;
};

/*
 * Tiles are 32 by 32 pixels, and a frame is 4 by 4 macrotiles. The two word
 * counts are those of one macrotile's tile map and tail pointers.
 */
struct render_geometry {
	u64 tiles_x;
	u64 tiles_y;
	u64 macrotile_x;
	u64 macrotile_y;
	u64 region_words;
	u64 tpc_words;
	u64 tib_blocks;
};

/* What the work says of the command that was submitted. */
struct compute_command {
	u64 stream_base;
	u64 stream_last;
	u64 sampler_heap;
	u64 sampler_count;
	u64 ts_start;
	u64 ts_end;
	u64 launches;
};

/**
 * struct workload - what all commands share
 * @m: the model
 * @touch_arrays: the option of that name
 * @tvb_demand: likewise
 * @tvb_vertex_bytes: likewise
 * @walked: sums over all streams
 * @streams_stopped: streams whose end could not be judged
 * @render: the render that started last
 * @compute: the compute command that started last
 */
struct workload {
	struct model *m;
	u64 touch_arrays;
	u64 tvb_demand;
	u64 tvb_vertex_bytes;
	struct stream_result walked;
	u64 streams_stopped;
	struct render_command render;
	struct compute_command compute;
};

/**
 * struct gpu_access - one work's way to its client's memory
 * @workload: what all commands share
 * @context: its context
 * @usc_base: its shader base, which also tells the dialect of its stream
 * @fault: filled when an access fails
 * @guards: if not NULL, gets a guard for each page that the stream leads to
 * @guarded: with @guards, the numbers of those pages
 */
struct gpu_access {
	struct workload *workload;
	unsigned int context;
	u64 usc_base;
	struct gpu_fault *fault;
	struct guards *guards;
	struct map *guarded;
};

void workload_init(struct model *m, struct workload *w);

/* Walks a stream, and leaves no sign of it in the counters or the record. */
struct stream_result workload_preview(const struct gpu_access *a, enum stream_engine engine,
				      u64 start, bool may_have_holes);
struct stream_result workload_run(const struct gpu_access *a, enum stream_engine engine, u64 start,
				  bool may_have_holes);

/* These return false on a fault. The first two need the option "touch_arrays". */
bool workload_touch_samplers(const struct gpu_access *a, u64 heap, u64 count);
bool workload_touch_arrays(const struct gpu_access *a, const struct render_command *c);

/* Reads the first word of a background and of an end-of-tile program. */
bool workload_run_programs(const struct gpu_access *a, const struct render_program *background,
			   const struct render_program *end);

/* How many TVB pages a render needs: at least one. */
u64 workload_tvb_pages(const struct workload *w, u64 vertices);

/* The fields that every chip has at the same places of its two main register lists. */
void render_read_registers(struct render_command *c, const u8 *vertex, const u8 *fragment);

/* False, after a violation that names @va, if @c is no frame that could be drawn. */
bool render_find_geometry(struct model *m, u64 va, const struct render_command *c,
			  struct render_geometry *g);

void check_samplers(struct model *m, u64 va, u64 heap, u64 count);

/* The host must have zeroed @span for this work. */
void check_zeroed(struct model *m, struct span span);

/* Returns a work's destination for a user timestamp, guarded; or 0 if it has none or a bad one. */
u64 take_user_timestamp(struct model *m, struct guards *guards, u64 work, u64 window, u64 va);

static inline struct span user_timestamp(u64 va)
{
	return FW_SPAN(va, 8, FW_SHARED, "user timestamp");
}

/* The firmware's own clock, which runs at 24 MHz. */
static inline u64 firmware_ticks(const struct model *m)
{
	return m->now / 125 * 3 + m->now % 125 * 3 / 125;
}

#endif /* MODEL_WORKLOAD_H */
