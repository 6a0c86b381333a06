/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tiled vertex buffers, as a render sees them. tvb.c binds them and keeps their
 * pages; tvb_grow.c decides what happens when the pages run short.
 */
#ifndef MODEL_G16_TVB_H
#define MODEL_G16_TVB_H

#include "exec.h"

#define G16_SCENE_SIZE		0x80
#define G16_SCENE_OVERFLOWS	0x54

/**
 * struct g16_tvb_use - one render's use of its TVB
 * @slot: the TVB's slot, as the render names it
 * @manager: the TVB's manager, likewise
 * @scene_record: its scene, likewise
 * @scene_word: the scene's control word, as a window offset
 * @scene_data: the scene's data, as a window offset
 * @sync_grow: it may ask for growth
 * @tiles: tiles in one layer of its frame
 * @context: its context slot
 * @vertex: its vertex work, until that has all its pages
 * @fragment: its fragment work, as long as @vertex is set
 * @partials: partial renders so far
 * @tvbs: all TVBs
 * @tvb: its TVB, from the start of its vertex work; NULL if that is unusable
 * @min_blocks: the smallest TVB in which one pass fits
 * @wanted: pages that it has yet to take
 * @taken: pages that it has taken in all passes
 * @pages: the pages that it holds
 * @held: how many
 * @mark: what it writes to them
 * @awaited: the request whose reply it waits for
 * @refused: it has stopped asking for growth
 * @retries: how many more times it will ask after a refusal
 * @retry: runs until it asks again
 * @link: in the list of unretired renders
 *
 * The render fills the members before @partials.
 */
struct g16_tvb_use {
	u32 slot;
	u64 manager;
	u64 scene_record;
	u64 scene_word;
	u64 scene_data;
	bool sync_grow;
	u64 tiles;
	unsigned int context;
	struct g16_work *vertex;
	struct g16_work *fragment;

	u64 partials;
	struct g16_tvbs *tvbs;
	struct g16_tvb *tvb;
	u64 min_blocks;
	u64 wanted;
	u64 taken;
	u32 *pages;
	u32 held;
	u64 mark;
	struct tvb_request *awaited;
	bool refused;
	u64 retries;
	struct timer retry;

	LIST_ENTRY(g16_tvb_use) link;
};

struct g16_tvbs *g16_tvbs_create(struct g16_executor *x);
void g16_tvbs_destroy(struct g16_tvbs *tvbs);
void g16_tvbs_audit(struct g16_tvbs *tvbs);

/* A render holds its scene from g16_tvb_get() to g16_tvb_put(). */
void g16_tvb_get(struct g16_tvbs *tvbs, struct g16_tvb_use *use);
void g16_tvb_put(struct g16_tvb_use *use);

/* At the start of the vertex work: runs its set-up item, if any, and finds its TVB. */
void g16_tvb_start(struct g16_tvb_use *use);

/* Sets how many pages the render needs. */
void g16_tvb_demand(struct g16_tvb_use *use, u64 vertices);

/*
 * Takes them. Returns G16_DONE when it has all, G16_STALLED while it waits, and
 * G16_BUSY when it has run partial renders and must be called again.
 */
enum g16_step g16_tvb_supply(struct g16_tvb_use *use);

/* The vertex work takes no more pages. May be repeated. */
void g16_tvb_stop_tiling(struct g16_tvb_use *use);

/* The fragment work has read the pages, and frees them. */
void g16_tvb_finish(struct g16_tvb_use *use);
void g16_tvb_abort(struct g16_tvb_use *use);

u64 g16_tvb_blocks(const struct g16_tvb_use *use);

/* The host's reply to a growth request or to a memory-limit event. */
void g16_tvb_reply(struct g16_tvbs *tvbs, const u8 record[G16_CONTROL_SIZE], u64 events_read);

#endif /* MODEL_G16_TVB_H */
