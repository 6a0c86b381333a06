// SPDX-License-Identifier: GPL-2.0-only
#include "timestamps.h"

#define OP_WAIT			1
#define OP_WAIT_SIZE		4
#define OP_TIMESTAMP		3
#define OP_TIMESTAMP_START	BIT(31)
#define OP_TIMESTAMP_SIZE	0x4c

static struct span internal_span(const struct g16_timestamps *ts, unsigned int which)
{
	return FW_SPAN(ts->internal[which], 8, ts->ops->internal_class, "internal timestamp");
}

static struct span pair_span(const struct g16_timestamps *ts, unsigned int which)
{
	return FW_SPAN(ts->user_pair + 8 * which, 8, ts->ops->user_pair_class,
		       "user timestamp pair");
}

static void check_operation(struct layout *l, const struct g16_work *work,
			    const struct g16_timestamps *ts, unsigned int which)
{
	const struct g16_timestamp_ops *ops = ts->ops;
	const struct field fields[] = {
		{ 0x00, 4, "timestamp operation",
		  OP_TIMESTAMP | (which == G16_START ? OP_TIMESTAMP_START : 0) },
		{ 0x04, 8, "time_word", work->va + ops->time_word },
		{ 0x0c, 8, "internal_pair", work->va + ops->internal_pair },
		{ 0x14, 8, "internal_selected", work->va + ops->internal_pair + 8 * which },
		{ 0x1c, 8, "queue_info", work->queue_info },
		{ G16_TIMESTAMP_USER_PAIR, 8, "user_pair", ts->user_pair },
		{ 0x2c, 8, "unk_2c", work->va + ops->unknown[0] },
		{ 0x34, 8, "unk_34", work->va + ops->unknown[1] },
		{ 0x44, 4, "uuid", work->uuid },
	};

	layout_fields(l, ops->at + which * (OP_TIMESTAMP_SIZE + OP_WAIT_SIZE), fields,
		      ARRAY_SIZE(fields));
}

/* Returns the destination, or 0 if there is none or the firmware refuses it. */
static u64 fetch_destination(struct g16_executor *x, struct g16_work *work, struct span pointer)
{
	u64 window = g16_config(x->g)->timestamp_base;
	u64 va = mem_load(x->m, pointer);

	guard_bytes(x->m, &work->guards, pointer);
	return take_user_timestamp(x->m, &work->guards, work->va, window, va);
}

void g16_timestamps_fetch(struct g16_executor *x, struct g16_work *work,
			  const struct g16_timestamp_ops *ops, struct layout *microsequence,
			  u64 user_pair, struct g16_timestamps *ts)
{
	const struct field wait[] = { { OP_TIMESTAMP_SIZE, 4, "wait operation", OP_WAIT } };

	ts->ops = ops;
	ts->user_pair = user_pair;
	layout_fields(microsequence, ops->at, wait, ARRAY_SIZE(wait));
	for (unsigned int which = G16_START; which <= G16_END; which++) {
		check_operation(microsequence, work, ts, which);
		ts->internal[which] = get_le(work->bytes + ops->internal_pair + 8 * which, 8);
		if (user_pair)
			ts->user[which] = fetch_destination(x, work, pair_span(ts, which));
	}
	work->has_user_times = ts->user[G16_START] || ts->user[G16_END];
}

void g16_timestamps_start(struct model *m, struct g16_timestamps *ts)
{
	ts->start_ticks = firmware_ticks(m);
	if (ts->internal[G16_START])
		mem_store(m, internal_span(ts, G16_START), ts->start_ticks);
	if (ts->user[G16_START]) {
		mem_store(m, user_timestamp(ts->user[G16_START]), m->now);
		mem_store(m, pair_span(ts, G16_START), 0);
	}
}

void g16_timestamps_engine_done(struct model *m, const struct g16_timestamps *ts)
{
	if (ts->internal[G16_END])
		mem_store(m, internal_span(ts, G16_END),
			  MAX(firmware_ticks(m), ts->start_ticks + 1));
}

void g16_timestamps_complete(struct model *m, const struct g16_timestamps *ts)
{
	if (ts->user[G16_END])
		mem_store(m, user_timestamp(ts->user[G16_END]), m->now);
}
