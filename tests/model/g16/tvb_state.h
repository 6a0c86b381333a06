/* SPDX-License-Identifier: GPL-2.0-only */
/* What tvb.c and tvb_grow.c share. */
#ifndef MODEL_G16_TVB_STATE_H
#define MODEL_G16_TVB_STATE_H

#include "tvb.h"

/* The slots that are known to work. */
#define TVB_FIRST_SLOT		7
#define TVB_LAST_SLOT		63

#define TVB_PAGE_SIZE		0x8000ull
#define TVB_BLOCK_PAGES		4
#define TVB_MAX_BLOCKS		6579
#define TVB_MAX_PAGES		(TVB_BLOCK_PAGES * TVB_MAX_BLOCKS)

/**
 * struct g16_tvb - the TVB in one slot
 * @manager: its manager, or 0 if the slot has none
 * @page_list: FW address of its page list
 * @block_list: the same, of its block list
 * @control: the same, of its control block
 * @counter: the same, of its render counter
 * @scenes: the same, of its scene array
 * @scene_words: the same, of the firmware's word for each scene
 * @context: the context of its latest render
 * @blocks: how many blocks the firmware has taken up
 * @free_pages: the numbers of the pages that no render holds
 * @free_count: how many
 * @renders: renders started on it, modulo 2^32
 * @tally: how the render counter compares with the renders received
 * @requests: growth requests made, modulo 2^32
 * @tiler: the render that is taking pages; the others wait for it
 * @claim: its GPU memory, and its started and unretired renders
 * @guards: what the host may not change while it lives
 */
struct g16_tvb {
	u64 manager;
	u64 page_list;
	u64 block_list;
	u64 control;
	u64 counter;
	u64 scenes;
	u64 scene_words;
	unsigned int context;
	u32 blocks;
	u32 *free_pages;
	u32 free_count;
	u32 renders;
	struct g16_tally tally;
	u32 requests;
	struct g16_tvb_use *tiler;
	struct claim claim;
	struct guards guards;
};

/* Each is the option "tvb_" + its name. */
struct tvb_options {
	u64 min_blocks;
	u64 frame_minimum;
	u64 retry;
	u64 double_request;
	u64 late_reply;
	u64 bad_counter;
	u64 odd_request;
	u64 wild_request;
	u64 idle_request;
	u64 stray_limit;
	u64 double_limit;
	u64 quiet;
	u64 reply_ms;
};

struct tvb_counters {
	u64 inits;
	u64 requests;
	u64 growths;
	u64 refusals;
	u64 blocks_granted;
	u64 partial_renders;
	u64 limit_events;
};

/**
 * struct g16_tvbs - all TVBs
 * @x: the executor
 * @m: the model
 * @options: how tests steer them
 * @counters: what tests observe
 * @slots: the TVBs
 * @latest: the slot of the render that started last
 * @uses: the unretired renders
 * @requests: the events that await a reply, oldest first
 * @reply_timer: runs while the host owes a reply
 * @marks: the last mark given to a render
 */
struct g16_tvbs {
	struct g16_executor *x;
	struct model *m;
	struct tvb_options options;
	struct tvb_counters counters;
	struct g16_tvb slots[TVB_LAST_SLOT + 1];
	u32 latest;

	LIST_HEAD(, g16_tvb_use) uses;

	TAILQ_HEAD(, tvb_request) requests;
	struct timer reply_timer;
	u64 marks;
};

/* tvb.c */

/* Whether the slot table still names the TVB, which is checked against its guards if so. */
bool tvb_is_bound(struct g16_tvbs *tvbs, struct g16_tvb *tvb);

/* The control block's total in the low half, and its write index in the high half. */
u64 tvb_control_words(struct g16_tvbs *tvbs, const struct g16_tvb *tvb);

/* Takes up the block list's entries below @blocks. */
bool tvb_extend(struct g16_tvbs *tvbs, struct g16_tvb *tvb, u32 blocks);

void tvb_take_pages(struct g16_tvb_use *use);
void tvb_free_pages(struct g16_tvb_use *use);
void tvb_count_overflows(struct g16_tvb_use *use, u64 overflows);
void tvb_wake_renders(struct g16_tvbs *tvbs, const struct g16_tvb *tvb);

/* tvb_grow.c */

void tvb_requests_init(struct g16_tvbs *tvbs);
void tvb_requests_free(struct g16_tvbs *tvbs);

/* Whether the host may be growing @tvb. */
bool tvb_has_requests(const struct g16_tvbs *tvbs, const struct g16_tvb *tvb);

/* @tvb is gone: its open requests can only be refused. */
void tvb_orphan_requests(struct g16_tvbs *tvbs, const struct g16_tvb *tvb);

#endif /* MODEL_G16_TVB_STATE_H */
