/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of the executor share. */
#ifndef MODEL_G16_EXEC_H
#define MODEL_G16_EXEC_H

#include "claim.h"
#include "layout.h"
#include "work.h"
#include "stream.h"

/* The bases of the 32-bit offsets that the tiler and the shader cores take. */
#define G16_WINDOW		0x1000000000ull
#define G16_USC_BASE		0x10000000000ull
#define G16_UPSTREAM_USC_BASE	0x1100000000ull
#define G16_WINDOW_SIZE		BIT(32)

#define G16_MAX_SAMPLERS	1024
#define G16_SAMPLER_SIZE	8
#define G16_OP_END		0x40000002

/* How far a count of submitted work can be ahead of the works fetched: every lane full. */
#define G16_MAX_UNFETCHED	(128 * 127)

/* What the firmware and the GPU leave in memory whose meaning is unknown. */
#define G16_RUBBISH		0xa5

/**
 * struct g16_executor - checks and runs works
 * @m: the model
 * @g: the transport
 * @claims: the owners of the kernel's GPU memory
 * @pools: the private-memory pools
 * @tvbs: the tiled vertex buffers
 * @computes: what all compute works share
 * @renders: what all renders share
 * @touch_arrays: the option of that name
 * @walked: sums over all streams
 * @streams_stopped: streams whose end could not be judged
 */
struct g16_executor {
	struct model *m;
	struct g16 *g;
	struct claims *claims;
	struct g16_pools *pools;
	struct g16_tvbs *tvbs;
	struct g16_computes *computes;
	struct g16_renders *renders;
	u64 touch_arrays;
	struct stream_result walked;
	u64 streams_stopped;
};

/* The bytes of a descriptor that the firmware uses as working storage. */
struct g16_storage {
	unsigned int offset;
	unsigned int size;
};

/* Fills those bytes with rubbish, so that a host that does not rewrite them is caught. */
void g16_use_storage(struct model *m, const struct g16_work *work,
		     const struct g16_storage *storage, size_t count);

/* @alias must be a read-only view of @object, in context 0 and in the work's own. */
void g16_check_alias(struct model *m, struct g16_work *work, struct span object, u64 alias);

/* The host must have zeroed @span for this work. */
void g16_check_zeroed(struct model *m, struct span span);

void g16_check_samplers(struct model *m, const struct g16_work *work, u64 heap, u64 count);

/* With "touch_arrays", checks the access to a client's array, unless @va is 0. False on a fault. */
bool g16_touch_array(struct g16_executor *x, struct g16_work *work, u64 va, u64 size, bool write);

/* Walks the work's control stream. Returns G16_BUSY unless it faults or never ends. */
enum g16_step g16_run_stream(struct g16_executor *x, struct g16_work *work, u64 start,
			     u64 usc_base, struct stream_result *result);

#endif /* MODEL_G16_EXEC_H */
