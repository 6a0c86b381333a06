// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: What the A18 Pro firmware reports
 *
 * One mailbox message, from either coprocessor, means "look at the rings". The hard
 * interrupt does so, and reports what has finished. A request stays at the head of the
 * primary's report ring until a worker has written its answer.
 *
 * Nothing that the firmware writes is trusted. Records are copied before they are read,
 * and indices are checked. A request that matches no render means that host and firmware
 * disagree on what is running, and no safe answer to that is known.
 *
 * The message also comes with nothing to report, and in bursts. The kernel's mailbox driver
 * reads until none is left and cannot be told to stop, so such a message only has to be cheap.
 */

#include <linux/bitfield.h>
#include <linux/dev_printk.h>

#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_channel.h"
#include "fw/g17/agx_g17_events.h"
#include "fw/g17/agx_g17_work.h"

static void agx_g17_drop_ring(struct agx_abi_ring_state *state)
{
	u32 write = agx_cache_read_word(&state->write);

	/* The two share a cache line, so a needless write could undo the firmware's. */
	if (write != le32_to_cpu(READ_ONCE(state->read)))
		agx_cache_write_word(&state->read, write);
}

/* Nobody has decoded the log, trace and statistics records. */
static void agx_g17_drop_diagnostics_of(struct agx_g17_status_a *status)
{
	agx_g17_drop_ring(&status->log_state);
	agx_g17_drop_ring(&status->trace_state);
	agx_g17_drop_ring(&status->statistics_state);
}

void agx_g17_drop_diagnostics(struct agx_g17 *g17)
{
	guard(spinlock_irqsave)(&g17->irq_lock);

	for (int instance = 0; instance < AGX_G17_INSTANCES; instance++)
		agx_g17_drop_diagnostics_of(&g17->state->status_a[instance]);
}

static void agx_g17_note_progress(struct agx_g17 *g17, const struct agx_abi_event_completion *event)
{
	g17->reports++;

	for (unsigned int word = 0; word < ARRAY_SIZE(event->event_slots); word++)
		for (u32 left = le32_to_cpu(event->event_slots[word]); left; left &= left - 1)
			g17->last_report[__ffs(left) + word * BITS_PER_TYPE(u32)] = g17->reports;
}

static void agx_g17_reject_report(struct agx_g17 *g17, const union agx_g17_report *report)
{
	if (agx_fw_fail(&g17->base, AGX_FAILURE_PROTOCOL))
		dev_err(g17->base.dev, "a firmware event names no render: %*phN %*phN\n",
			32, report->bytes, (int)sizeof(*report) - 32, report->bytes + 32);
}

/* Returns false if the report is one for the service. */
static bool agx_g17_handle_report(struct agx_g17 *g17, enum agx_g17_instance instance,
				  const union agx_g17_report *report)
{
	switch (le32_to_cpu(report->type)) {
	case AGX_EVENT_COMPLETION:
		if (instance == AGX_G17_PRIMARY)
			agx_g17_note_progress(g17, &report->completion);
		return true;
	case AGX_EVENT_HALT:
	case AGX_EVENT_TVB_GROW:
	case AGX_EVENT_TVB_LIMIT:
		if (instance != AGX_G17_PRIMARY)
			agx_g17_reject_report(g17, report);
		return false;
	case AGX_EVENT_POOL_ADDED:
		return true;
	default:
		dev_warn_ratelimited(g17->base.dev, "skipping an unknown firmware event: %*ph\n",
				     32, report->bytes);
		return true;
	}
}

static void agx_g17_consume_reports(struct agx_g17 *g17, enum agx_g17_instance instance, u32 next)
{
	lockdep_assert_held(&g17->irq_lock);

	if (next != g17->next_report[instance])
		agx_cache_write_word(&g17->state->status_a[instance].report_state.read, next);
	g17->next_report[instance] = next;
}

/* Consumes reports up to the first request. Returns true, with a copy, if there is one. */
static bool agx_g17_drain_reports(struct agx_g17 *g17, enum agx_g17_instance instance,
				  union agx_g17_report *report)
{
	struct agx_g17_status_a *status = &g17->state->status_a[instance];
	u32 write = agx_cache_read_word(&status->report_state.write);
	u32 next = g17->next_report[instance];

	lockdep_assert_held(&g17->irq_lock);

	if (write >= AGX_EVENT_RECORDS) {
		if (agx_fw_fail(&g17->base, AGX_FAILURE_PROTOCOL))
			dev_err(g17->base.dev,
				"the %s coprocessor's report ring has the impossible write index %u\n",
				agx_g17_instance_name(instance), write);
		return false;
	}

	for (; next != write; next = (next + 1) % AGX_EVENT_RECORDS) {
		agx_cache_refetch(&status->reports[next], sizeof(*report));
		*report = status->reports[next];
		if (!agx_g17_handle_report(g17, instance, report))
			break;
	}
	agx_g17_consume_reports(g17, instance, next);

	return next != write;
}

/* The interrupt's work, which the service repeats. Returns true if it leaves any to that. */
bool agx_g17_poll(struct agx_g17 *g17)
{
	union agx_g17_report report;
	struct agx_g17_lane *lane;
	bool more = false;

	guard(spinlock_irqsave)(&g17->irq_lock);

	for (int instance = 0; instance < AGX_G17_INSTANCES; instance++) {
		agx_g17_drop_diagnostics_of(&g17->state->status_a[instance]);
		more |= agx_g17_drain_reports(g17, instance, &report);
	}
	if (agx_fw_failure(&g17->base))
		return false;

	list_for_each_entry(lane, &g17->busy, busy_link)
		more |= agx_g17_lane_finish_works(lane);

	return more;
}

/* The lane with this TVB and context, if it has an unfinished render. */
static struct agx_g17_render_lane *agx_g17_find_rendering(struct agx_g17 *g17, u64 pool,
							  u64 context)
{
	struct agx_g17_render_lane *render = agx_g17_render_lane_find_locked(g17, pool);

	guard(spinlock_irq)(&g17->irq_lock);

	return render && render->lane.view.slot == context &&
	       render->lane.finished < render->lane.published ? render : NULL;
}

static bool agx_g17_answer_growth(struct agx_g17 *g17, const struct agx_abi_event_tvb_grow *event,
				  union agx_abi_control_record *reply)
{
	/* The other members are the M4's. */
	const struct agx_abi_event_tvb_grow request = {
		.context_slot = event->context_slot,
		.tvb_slot = event->tvb_slot,
		.counter = event->counter,
	};
	struct agx_g17_render_lane *render =
		agx_g17_find_rendering(g17, le32_to_cpu(request.tvb_slot),
				       le32_to_cpu(request.context_slot));

	if (render)
		agx_tvb_grow_reply_encode(reply, &request,
					  agx_g17_tiler_grow_locked(&render->tiler, &g17->base));

	return render;
}

/* The render will end as if all were well: this report is the only sign that it is not. */
static bool agx_g17_answer_limit(struct agx_g17 *g17, const struct agx_g17_report_tvb_limit *event,
				 union agx_abi_control_record *reply)
{
	struct agx_g17_render_lane *render = agx_g17_find_rendering(g17, le64_to_cpu(event->pool),
								    le64_to_cpu(event->context));
	u32 stamp_value = le32_to_cpu(event->common.stamp_value);
	const struct agx_g17_queue_args *fragment;

	if (!render)
		return false;

	fragment = &render->lane.feeds[AGX_ENGINE_FRAGMENT].args;
	if (le32_to_cpu(event->common.event_slot) != fragment->number)
		return false;

	guard(spinlock_irq)(&g17->irq_lock);

	for (u64 ordinal = render->lane.finished; ordinal < render->lane.published; ordinal++) {
		struct agx_g17_work *work = agx_g17_lane_work(&render->lane, ordinal);

		if (agx_g17_stamp_value(work->index) != stamp_value)
			continue;

		work->command->error = -ENOMEM;
		work->limit_ticket = g17->channels[AGX_G17_CONTROL].sent + 1;
		agx_tvb_limit_reply_encode(reply, fragment->record, stamp_value);
		return true;
	}

	return false;
}

static bool agx_g17_next_request(struct agx_g17 *g17, union agx_g17_report *report)
{
	guard(spinlock_irq)(&g17->irq_lock);

	return agx_g17_drain_reports(g17, AGX_G17_PRIMARY, report) && !agx_fw_failure(&g17->base);
}

/* Returns false if the request stays where it is: for good, or until the next service. */
static bool agx_g17_answer(struct agx_g17 *g17, const union agx_g17_report *report)
{
	u32 type = le32_to_cpu(report->type);
	union agx_abi_control_record reply;
	struct agx_fw *fw = &g17->base;
	bool matched;

	/* It names no job, and whether the firmware would go on after some answer is unknown. */
	if (type == AGX_EVENT_HALT) {
		fw->events->halted(fw->listener, NULL, agx_g17_find_hung_locked(fw));
		agx_fw_fail(fw, AGX_FAILURE_HALT);
		return false;
	}

	if (!agx_g17_channel_has_room_locked(g17, AGX_G17_CONTROL)) {
		agx_g17_retry_soon_locked(g17);
		return false;
	}

	if (type == AGX_EVENT_TVB_GROW)
		matched = agx_g17_answer_growth(g17, &report->tvb_grow, &reply);
	else
		matched = agx_g17_answer_limit(g17, &report->tvb_limit, &reply);
	if (!matched) {
		agx_g17_reject_report(g17, report);
		return false;
	}

	agx_g17_control_write_locked(g17, &reply);
	scoped_guard(spinlock_irq, &g17->irq_lock)
		agx_g17_consume_reports(g17, AGX_G17_PRIMARY,
					(g17->next_report[AGX_G17_PRIMARY] + 1) %
					AGX_EVENT_RECORDS);
	agx_g17_control_send_locked(g17);

	return true;
}

void agx_g17_answer_requests_locked(struct agx_g17 *g17)
{
	union agx_g17_report report;

	lockdep_assert_held(&g17->base.lock);

	/* No more than one ring of them, so that an endless stream cannot keep the lock. */
	for (int i = 0; i < AGX_EVENT_RECORDS; i++)
		if (!agx_g17_next_request(g17, &report) || !agx_g17_answer(g17, &report))
			return;

	agx_g17_retry_soon_locked(g17);
}

static struct agx_g17 *agx_g17_of_coprocessor(const struct agx_g17_coprocessor *coprocessor)
{
	return container_of(coprocessor->boot, struct agx_g17, boot);
}

static void agx_g17_message(void *cookie, u8 endpoint, u64 message)
{
	u8 type = endpoint == AGX_ENDPOINT_FIRMWARE ? FIELD_GET(AGX_G17_MSG_TYPE, message) : 0;
	struct agx_g17_coprocessor *coprocessor = cookie;
	struct agx_g17 *g17 = agx_g17_of_coprocessor(coprocessor);

	if (type == AGX_G17_TYPE_ACKNOWLEDGEMENT)
		WRITE_ONCE(coprocessor->acknowledged, true);
	else if (type != AGX_G17_TYPE_REPORTS)
		dev_warn_ratelimited(g17->base.dev,
				     "ignoring the unknown message %#llx on endpoint %#x\n",
				     message, endpoint);
	else if (agx_g17_poll(g17))
		agx_g17_attention(g17);
}

static void agx_g17_crashed(void *cookie, const void *log, size_t size)
{
	struct agx_g17_coprocessor *coprocessor = cookie;
	struct agx_g17 *g17 = agx_g17_of_coprocessor(coprocessor);

	agx_fw_crashed(&g17->base, log, size);
	/* The RTKit library's own lines do not say which. */
	dev_err(g17->base.dev, "the crash was the %s coprocessor's\n",
		agx_g17_instance_name(coprocessor->instance));
}

const struct agx_link_events agx_g17_link_events = {
	.message = agx_g17_message,
	.crashed = agx_g17_crashed,
};
