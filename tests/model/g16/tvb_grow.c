// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the firmware does when a render runs short of TVB pages.
 *
 * It asks the host for more. If refused, it waits for earlier renders to free
 * theirs, and then makes do with partial renders. If not even one pass fits, it
 * reports the memory limit and completes the render without its output.
 *
 * Renders of one TVB take pages one at a time, so the number of partial renders
 * follows from the demand and the TVB's size alone.
 */
#include <stdlib.h>

#include "timestamps.h"
#include "tvb_state.h"

#define EVENT_GROW		6
#define EVENT_LIMIT		7
#define REPLY_GROW		8
#define REPLY_LIMIT		9
#define LIMIT_STAGE_FRAGMENT	1
#define SUBPIPES		64

#define TRACE_RECORD		5
#define TRACE_FRAGMENT_START	4
#define TRACE_RING_RECORDS	512

#define RETRY_NS		(355 * NS_PER_MS)
#define REPLY_POLL_NS		(50 * NS_PER_MS)

/* For events that match nothing. */
#define ODD_SLOT		126
#define ODD_COUNTER_STEP	1000
#define ODD_EVENT_SLOT		127
#define ODD_STAMP		0x7fff0000

/**
 * struct tvb_request - an event that awaits the host's reply
 * @type: EVENT_GROW or EVENT_LIMIT
 * @event: its number among all events
 * @tvb: the TVB to grow, or NULL if there is none
 * @waiter: the render that stalls until the reply, if any
 * @context: for EVENT_GROW, a field that the reply echoes
 * @slot: likewise
 * @counter: likewise
 * @subpipe: likewise
 * @stamp: for EVENT_LIMIT, the fragment work's stamp value
 * @queue_info: for EVENT_LIMIT, the fragment work's lane, or 0 if there is none
 * @halt_count: halts before it
 * @waited_ns: how long the host has owed the reply
 * @optional: the host need not reply
 * @covered: the firmware took up blocks while it was open, which may be its grant
 * @link: in the list of open requests
 */
struct tvb_request {
	u32 type;
	u64 event;
	struct g16_tvb *tvb;
	struct g16_tvb_use *waiter;
	u32 context;
	u32 slot;
	u32 counter;
	u32 subpipe;
	u32 stamp;
	u64 queue_info;
	u64 halt_count;
	u64 waited_ns;
	bool optional;
	bool covered;

	TAILQ_ENTRY(tvb_request) link;
};

static struct tvb_request *open_request(struct g16_tvbs *tvbs, struct tvb_request fields)
{
	struct tvb_request *request = model_alloc(sizeof(*request));

	*request = fields;
	request->halt_count = g16_halt_count(tvbs->x->g);
	TAILQ_INSERT_TAIL(&tvbs->requests, request, link);
	if (!tvbs->reply_timer.armed)
		timer_start(tvbs->m, &tvbs->reply_timer, REPLY_POLL_NS);
	return request;
}

static struct tvb_request *post_growth_request(struct g16_tvbs *tvbs, struct g16_tvb *tvb,
					       u32 context, u32 slot)
{
	u32 counter = tvb ? tvb->requests++ : 0;
	struct tvb_request *request = open_request(tvbs, (struct tvb_request){
		.type = EVENT_GROW,
		.tvb = tvb,
		.context = context,
		.slot = slot,
		.counter = counter + (tvbs->options.bad_counter ? ODD_COUNTER_STEP : 0),
		.subpipe = ++tvbs->counters.requests % SUBPIPES,
	});
	u8 event[G16_RECORD_SIZE] = {};

	put_le(event + 0x00, 4, EVENT_GROW);
	put_le(event + 0x04, 4, request->context);
	put_le(event + 0x08, 4, request->slot);
	put_le(event + 0x0c, 4, request->counter);
	put_le(event + 0x10, 4, request->subpipe);
	put_le(event + 0x14, 8, request->halt_count);
	trace(tvbs->m, "tvb_request", "\"slot\":%u,\"counter\":%u", slot, request->counter);
	request->event = g16_post_event(tvbs->x->g, event);
	return request;
}

static struct tvb_request *post_limit_event(struct g16_tvbs *tvbs, u32 event_slot, u32 stamp,
					    u64 queue_info)
{
	struct tvb_request *request = open_request(tvbs, (struct tvb_request){
		.type = EVENT_LIMIT,
		.stamp = stamp,
		.queue_info = queue_info,
		.optional = !queue_info,
	});
	u8 event[G16_RECORD_SIZE] = {};

	put_le(event + 0x00, 4, EVENT_LIMIT);
	put_le(event + 0x08, 4, LIMIT_STAGE_FRAGMENT);
	put_le(event + 0x0c, 4, event_slot);
	put_le(event + 0x10, 4, stamp);
	tvbs->counters.limit_events++;
	trace(tvbs->m, "tvb_limit", "\"event_slot\":%u,\"stamp\":%u", event_slot, stamp);
	request->event = g16_post_event(tvbs->x->g, event);
	return request;
}

static enum g16_step await(struct g16_tvb_use *use, struct tvb_request *request)
{
	use->awaited = request;
	request->waiter = use;
	return G16_STALLED;
}

static void release_waiter(struct g16_tvbs *tvbs, struct tvb_request *request)
{
	struct g16_tvb_use *use = request->waiter;

	if (!use)
		return;
	use->awaited = NULL;
	request->waiter = NULL;
	g16_wake(tvbs->x->g, use->vertex);
}

bool tvb_has_requests(const struct g16_tvbs *tvbs, const struct g16_tvb *tvb)
{
	const struct tvb_request *request;

	TAILQ_FOREACH(request, &tvbs->requests, link)
		if (request->tvb == tvb)
			return true;
	return false;
}

void tvb_orphan_requests(struct g16_tvbs *tvbs, const struct g16_tvb *tvb)
{
	struct tvb_request *request;

	TAILQ_FOREACH(request, &tvbs->requests, link)
		if (request->tvb == tvb)
			request->tvb = NULL;
}

static void retry_expired(struct timer *timer)
{
	struct g16_tvb_use *use = container_of(timer, struct g16_tvb_use, retry);

	use->refused = false;
	g16_wake(use->tvbs->x->g, use->vertex);
}

static bool schedule_retry(struct g16_tvb_use *use)
{
	if (!use->retries || !use->refused)
		return false;
	use->retries--;
	use->retry.expired = retry_expired;
	timer_start(use->tvbs->m, &use->retry, RETRY_NS);
	return true;
}

static void trace_partial_start(struct g16_tvb_use *use)
{
	u8 record[G16_RECORD_SIZE] = {};

	put_le(record + 0x00, 4, TRACE_RECORD);
	put_le(record + 0x04, 8, firmware_ticks(use->tvbs->m));
	put_le(record + 0x0c, 8, use->fragment->uuid);
	put_le(record + 0x14, 8, 1);
	put_le(record + 0x24, 8, use->fragment->queue_info);
	put_le(record + 0x2c, 2, TRACE_FRAGMENT_START);
	g16_post_trace(use->tvbs->x->g, record);
}

/* The render holds every page. Passes that no request comes between are run as one step. */
static enum g16_step run_partial_renders(struct g16_tvb_use *use)
{
	struct g16_tvbs *tvbs = use->tvbs;
	u64 capacity = use->held;
	u64 passes = (use->wanted + capacity - 1) / capacity;

	if (passes > 1 && schedule_retry(use))
		passes = 1;
	tvb_free_pages(use);
	use->wanted -= (passes - 1) * capacity;
	use->taken += (passes - 1) * capacity;

	use->partials += passes;
	tvbs->counters.partial_renders += passes;
	tvb_count_overflows(use, passes);
	trace(tvbs->m, "partial_render", "\"slot\":%u,\"stamp\":%u,\"passes\":%lu,\"blocks\":%u",
	      use->slot, use->fragment->stamp, passes, use->tvb->blocks);
	if (g16_config(tvbs->x->g)->tracing)
		for (u64 i = 0; i < MIN(passes, TRACE_RING_RECORDS); i++)
			trace_partial_start(use);
	return G16_BUSY;
}

static struct tvb_request *ask(struct g16_tvb_use *use)
{
	struct g16_tvbs *tvbs = use->tvbs;
	struct tvb_request *request = post_growth_request(tvbs, use->tvb, use->context, use->slot);

	if (tvbs->options.double_request)
		post_growth_request(tvbs, use->tvb, use->context, use->slot);
	return request;
}

/* A guess: a render that cannot run at all asks even without sync_grow. */
static enum g16_step seek_minimum(struct g16_tvb_use *use)
{
	const struct g16_work *fragment = use->fragment;

	if (!use->refused)
		return await(use, ask(use));
	if (schedule_retry(use))
		return G16_STALLED;

	use->min_blocks = 0;
	use->wanted = 0;
	for (u64 copy = 0; copy <= use->tvbs->options.double_limit; copy++) {
		struct tvb_request *request = post_limit_event(use->tvbs, fragment->event_slot,
							       fragment->stamp,
							       fragment->queue_info);

		/* By the time that the host sees a second one, the render may be gone. */
		if (copy)
			request->optional = true;
		else
			await(use, request);
	}
	return G16_STALLED;
}

enum g16_step g16_tvb_supply(struct g16_tvb_use *use)
{
	struct g16_tvb *tvb = use->tvb;

	if (!tvb)
		return G16_DONE;
	if (!tvb->tiler)
		tvb->tiler = use;
	if (tvb->tiler != use || use->awaited || use->retry.armed)
		return G16_STALLED;
	if (tvb->blocks < use->min_blocks)
		return seek_minimum(use);

	tvb_take_pages(use);
	if (!use->wanted)
		return G16_DONE;

	if (use->sync_grow && !use->refused) {
		if (!use->tvbs->options.late_reply)
			return await(use, ask(use));
		if (!tvb_has_requests(use->tvbs, tvb))
			ask(use);
	}
	if (use->held < TVB_BLOCK_PAGES * tvb->blocks)
		return G16_STALLED;
	return run_partial_renders(use);
}

void g16_tvb_stop_tiling(struct g16_tvb_use *use)
{
	use->vertex = NULL;
	use->fragment = NULL;
	if (use->retry.armed)
		timer_stop(use->tvbs->m, &use->retry);
	if (use->awaited)
		use->awaited->waiter = NULL;
	use->awaited = NULL;
	if (use->tvb && use->tvb->tiler == use) {
		use->tvb->tiler = NULL;
		tvb_wake_renders(use->tvbs, use->tvb);
	}
}

/* What M1 and M2 firmware needs before a render: a block for 128 tiles, in steps of 8. */
static u64 frame_minimum(u64 tiles)
{
	return ((tiles + 127) / 128 + 7) / 8 * 8;
}

void g16_tvb_demand(struct g16_tvb_use *use, u64 vertices)
{
	const struct tvb_options *options = &use->tvbs->options;

	use->wanted = workload_tvb_pages(&use->tvbs->x->workload, vertices);
	use->pages = model_alloc(MIN(use->wanted, TVB_MAX_PAGES) * sizeof(*use->pages));
	use->min_blocks = MAX(options->min_blocks,
			      options->frame_minimum ? frame_minimum(use->tiles) : 0);
	use->retries = options->retry;
}

/* Returns whether the TVB is larger than when @request was made. */
static bool take_grant(struct g16_tvbs *tvbs, const struct tvb_request *request)
{
	struct g16_tvb *tvb = request->tvb;
	struct tvb_request *other;
	u32 total, write_index, before;
	u64 words;

	if (!tvb || !tvb_is_bound(tvbs, tvb)) {
		violation(tvbs->m, "tvb-grant", "growth granted for slot %u, which has no TVB",
			  request->slot);
		return false;
	}

	words = tvb_control_words(tvbs, tvb);
	total = words;
	write_index = words >> 32;
	before = tvb->blocks;
	/* The host may be half way through the update for a later request. */
	if (tvb_has_requests(tvbs, tvb)) {
		total = MIN(total, write_index);
		write_index = total;
	}
	if (total != write_index || total < before + !request->covered || total > TVB_MAX_BLOCKS) {
		violation(tvbs->m, "tvb-grant",
			  "growth granted for slot %u with total %u and write index %u, expected both the same, above %u and at most %u",
			  request->slot, total, write_index, before, TVB_MAX_BLOCKS);
		return false;
	}

	tvb->context = request->context;
	if (!tvb_extend(tvbs, tvb, total))
		return false;
	TAILQ_FOREACH(other, &tvbs->requests, link)
		other->covered |= other->tvb == tvb;
	tvbs->counters.growths++;
	tvbs->counters.blocks_granted += total - before;
	trace(tvbs->m, "tvb_growth", "\"slot\":%u,\"from\":%u,\"to\":%u", request->slot, before,
	      total);
	return true;
}

static void take_refusal(struct g16_tvbs *tvbs, const struct tvb_request *request)
{
	struct g16_tvb *tvb = request->tvb;
	u32 total;

	tvbs->counters.refusals++;
	trace(tvbs->m, "tvb_refusal", "\"slot\":%u", request->slot);
	/* An idle TVB may be gone, and another request may account for a change. */
	if (!tvb || !tvb->claim.users || tvb_has_requests(tvbs, tvb))
		return;
	total = tvb_control_words(tvbs, tvb);
	if (total != tvb->blocks)
		violation(tvbs->m, "tvb-control",
			  "growth refused for slot %u, but its total went from %u to %u",
			  request->slot, tvb->blocks, total);
}

/* Holds @record against the reply that @request calls for. */
static void check_reply(struct model *m, const struct tvb_request *request, const u8 *record)
{
	const struct field grow[] = {
		{ 0x00, 4, "opcode", REPLY_GROW },
		{ 0x04, 4, "granted", get_le(record + 0x04, 4) != 0 },
		{ 0x08, 4, "tvb_slot", request->slot },
		{ 0x0c, 4, "vm_slot", request->context },
		{ 0x10, 4, "request_counter", request->counter },
		{ 0x14, 4, "subpipe", request->subpipe },
		{ 0x18, 8, "halt_count", request->halt_count },
	};
	const struct field limit[] = {
		{ 0x00, 4, "opcode", REPLY_LIMIT },
		{ 0x04, 4, "stage", LIMIT_STAGE_FRAGMENT },
		{ 0x08, 8, "queue_info", request->queue_info ?: get_le(record + 0x08, 8) },
		{ 0x10, 4, "stamp_value", request->stamp },
	};
	struct layout l;

	layout_begin(&l, m, "tvb-reply", FW_SPAN(0, G16_CONTROL_SIZE, FW_CACHED, "TVB reply"),
		     record);
	if (request->type == EVENT_GROW)
		layout_fields(&l, 0, grow, ARRAY_SIZE(grow));
	else
		layout_fields(&l, 0, limit, ARRAY_SIZE(limit));
	layout_end(&l);
}

static bool echoes(const struct tvb_request *request, const u8 *record)
{
	if (request->type == EVENT_LIMIT)
		return (!request->queue_info || get_le(record + 0x08, 8) == request->queue_info) &&
		       get_le(record + 0x10, 4) == request->stamp;
	return get_le(record + 0x08, 4) == request->slot &&
	       get_le(record + 0x10, 4) == request->counter &&
	       get_le(record + 0x14, 4) == request->subpipe;
}

/* The request that @record echoes; failing that, the one that it was probably meant for. */
static struct tvb_request *find_request(struct g16_tvbs *tvbs, const u8 *record)
{
	u32 type = get_le(record, 4) == REPLY_GROW ? EVENT_GROW : EVENT_LIMIT;
	struct tvb_request *request, *likely = NULL;

	TAILQ_FOREACH(request, &tvbs->requests, link) {
		if (request->type != type)
			continue;
		if (echoes(request, record))
			return request;
		if (!likely || likely->optional)
			likely = request;
	}
	return likely;
}

void g16_tvb_reply(struct g16_tvbs *tvbs, const u8 record[G16_CONTROL_SIZE], u64 events_read)
{
	struct tvb_request *request = find_request(tvbs, record);
	bool grown = false;

	if (!request) {
		violation(tvbs->m, "tvb-reply",
			  "control record %lu (+0x8 = %#lx, +0x10 = %#lx) answers no open request",
			  get_le(record, 4), get_le(record + 0x08, 8), get_le(record + 0x10, 8));
		return;
	}

	TAILQ_REMOVE(&tvbs->requests, request, link);
	check_reply(tvbs->m, request, record);
	if (request->event >= events_read)
		violation(tvbs->m, "publish-order",
			  "the reply to event %u was published before the read index had passed it",
			  request->type);
	if (request->type == EVENT_GROW && get_le(record + 0x04, 4))
		grown = take_grant(tvbs, request);
	else if (request->type == EVENT_GROW)
		take_refusal(tvbs, request);

	if (request->waiter)
		request->waiter->refused = !grown;
	release_waiter(tvbs, request);
	if (grown)
		tvb_wake_renders(tvbs, request->tvb);
	free(request);
}

/* A halt lets the host drop its requests, so a render that survives it asks again. */
static void poll_replies(struct timer *timer)
{
	struct g16_tvbs *tvbs = container_of(timer, struct g16_tvbs, reply_timer);
	struct tvb_request *request;

	TAILQ_FOREACH(request, &tvbs->requests, link) {
		if (request->optional)
			continue;
		if (request->halt_count != g16_halt_count(tvbs->x->g)) {
			request->optional = true;
			release_waiter(tvbs, request);
			continue;
		}

		if (!g16_is_stuck(tvbs->x->g))
			request->waited_ns += REPLY_POLL_NS;
		if (request->waited_ns > tvbs->options.reply_ms * NS_PER_MS) {
			violation(tvbs->m, "tvb-no-reply", "event %u has had no reply for %lu ms",
				  request->type, tvbs->options.reply_ms);
			request->optional = true;
		} else {
			timer_start(tvbs->m, timer, REPLY_POLL_NS);
		}
	}
}

static void post_odd_events(void *owner)
{
	struct g16_tvbs *tvbs = container_of(owner, struct g16_tvbs, options);
	struct tvb_options *options = owner;
	struct g16_tvb *latest = &tvbs->slots[tvbs->latest];

	if (!g16_is_stuck(tvbs->x->g)) {
		if (options->odd_request)
			post_growth_request(tvbs, NULL, CONTEXTS - 1, ODD_SLOT);
		if (options->wild_request)
			post_growth_request(tvbs, NULL, UINT32_MAX, UINT32_MAX);
		if (options->idle_request && tvb_is_bound(tvbs, latest))
			post_growth_request(tvbs, latest, latest->context, tvbs->latest);
		if (options->stray_limit)
			post_limit_event(tvbs, ODD_EVENT_SLOT, ODD_STAMP, 0);
	}
	options->odd_request = 0;
	options->wild_request = 0;
	options->idle_request = 0;
	options->stray_limit = 0;
}

#define TVB_OPTION(name, ...)	{ "tvb_" #name, offsetof(struct tvb_options, name), __VA_ARGS__ }

void tvb_requests_init(struct g16_tvbs *tvbs)
{
	static const struct option options[] = {
		TVB_OPTION(min_blocks, .max = UINT32_MAX),
		TVB_OPTION(frame_minimum, .max = 1),
		TVB_OPTION(retry, .max = UINT32_MAX),
		TVB_OPTION(double_request, .max = 1),
		TVB_OPTION(late_reply, .max = 1),
		TVB_OPTION(bad_counter, .max = 1),
		TVB_OPTION(odd_request, .max = 1, .changed = post_odd_events),
		TVB_OPTION(wild_request, .max = 1, .changed = post_odd_events),
		TVB_OPTION(idle_request, .max = 1, .changed = post_odd_events),
		TVB_OPTION(stray_limit, .max = 1, .changed = post_odd_events),
		TVB_OPTION(double_limit, .max = 1),
		TVB_OPTION(quiet, .max = 1),
		TVB_OPTION(reply_ms, .initial = 30000, .max = UINT32_MAX),
		{}
	};

	TAILQ_INIT(&tvbs->requests);
	tvbs->reply_timer.expired = poll_replies;
	model_add_options(tvbs->m, options, &tvbs->options);
}

void tvb_requests_free(struct g16_tvbs *tvbs)
{
	struct tvb_request *request;

	if (tvbs->reply_timer.armed)
		timer_stop(tvbs->m, &tvbs->reply_timer);
	while ((request = TAILQ_FIRST(&tvbs->requests))) {
		TAILQ_REMOVE(&tvbs->requests, request, link);
		free(request);
	}
}
