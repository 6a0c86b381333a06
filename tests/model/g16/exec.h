/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of the executor share. */
#ifndef MODEL_G16_EXEC_H
#define MODEL_G16_EXEC_H

#include "claim.h"
#include "layout.h"
#include "work.h"
#include "workload.h"

#define G16_OP_END		0x40000002

/**
 * struct g16_executor - checks and runs works
 * @m: the model
 * @g: the transport
 * @claims: the owners of the kernel's GPU memory
 * @kept: the part of it that the firmware never gives up
 * @pools: the private-memory pools
 * @tvbs: the tiled vertex buffers
 * @computes: what all compute works share
 * @renders: what all renders share
 * @workload: what commands do on any chip
 */
struct g16_executor {
	struct model *m;
	struct g16 *g;
	struct claims *claims;
	struct claim kept;
	struct g16_pools *pools;
	struct g16_tvbs *tvbs;
	struct g16_computes *computes;
	struct g16_renders *renders;
	struct workload workload;
};

/* Since when the host's count of submitted work has been ahead of the firmware's, or 0. */
struct g16_tally {
	u64 ahead_since;
};

/* The count in @word must cover the @received works, and in the end equal them. */
void g16_check_tally(struct g16_executor *x, struct g16_tally *tally, struct span word,
		     u32 received, const char *rule);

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

struct gpu_access g16_access(struct g16_executor *x, struct g16_work *work, u64 usc_base);

/* Walks the work's control stream. Returns G16_BUSY unless it faults or never ends. */
enum g16_step g16_run_stream(struct g16_executor *x, struct g16_work *work, u64 start,
			     u64 usc_base, struct stream_result *result);

#endif /* MODEL_G16_EXEC_H */
