/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Walks a client's control stream as the GPU's front end would: block by
 * block, touching what the blocks point to. No shader runs.
 */
#ifndef MODEL_STREAM_H
#define MODEL_STREAM_H

#include "core.h"

enum stream_engine {
	STREAM_VDM,
	STREAM_CDM,
};

enum stream_dialect {
	STREAM_APPLE9,	/* M4 and A18 Pro */
	STREAM_G13,	/* M1 and M2, which upstream Mesa emits for every chip */
};

/**
 * struct stream - a stream and the address space around it
 * @engine: the front end that reads it
 * @dialect: decides block lengths and address encodings
 * @start: address of the first block
 * @usc_base: base of shader offsets
 * @window_base: base of the apple9 dialect's VDM offsets
 * @may_have_holes: a compute shader may have been meant to write some draws
 * @read: copies @size bytes to @to, or only checks them if @to is NULL; on
 *	failure stores the first address that the GPU cannot read in @fault
 * @opaque: first argument of @read
 */
struct stream {
	enum stream_engine engine;
	enum stream_dialect dialect;
	u64 start;
	u64 usc_base;
	u64 window_base;
	bool may_have_holes;
	bool (*read)(void *opaque, u64 va, void *to, size_t size, u64 *fault);
	void *opaque;
};

enum stream_outcome {
	STREAM_COMPLETE,	/* reached a terminate block */
	STREAM_STOPPED,		/* the rest cannot be judged; the work succeeds */
	STREAM_FAULT,		/* the GPU faults */
	STREAM_ENDLESS,		/* the GPU never gets to an end */
};

/**
 * struct stream_result - what a walk found
 * @outcome: how it ended
 * @why: the same in words
 * @block: address of the last block read
 * @fault: for STREAM_FAULT, the address at fault
 * @blocks: blocks read
 * @links: links among them
 * @draws: draws among them
 * @launches: compute launches among them
 * @vertices: vertices of all instances of all draws, saturating
 * @threads: threads of all direct launches, wrapping
 */
struct stream_result {
	enum stream_outcome outcome;
	const char *why;
	u64 block;
	u64 fault;
	u64 blocks;
	u64 links;
	u64 draws;
	u64 launches;
	u64 vertices;
	u64 threads;
};

struct stream_result stream_walk(const struct stream *stream);

#endif /* MODEL_STREAM_H */
