// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: What the M4 firmware reports
 *
 * One mailbox message means "look": at the twelve rings that the firmware writes,
 * and at the stamps. The hard interrupt does so, and reports what has finished.
 * Completion events are only hints, so it reads the stamps of each busy lane's
 * oldest work instead. A request stays at the head of the event ring until a
 * worker has written its answer.
 *
 * Nothing that the firmware writes is trusted. Records are copied before they are
 * read, and indices are checked.
 */

#include <linux/device.h>

#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_boot.h"
#include "fw/g16/agx_g16_control_enc.h"
#include "fw/g16/agx_g16_events.h"
#include "fw/g16/agx_g16_lanes.h"
#include "fw/g16/agx_g16_queue.h"
#include "fw/g16/agx_g16_tiler.h"
#include "fw/g16/agx_g16_work.h"

void agx_g16_events_init(struct agx_g16 *g16)
{
	spin_lock_init(&g16->irq_lock);
	for (int ring = 0; ring < AGX_G16_RX_RINGS; ring++) {
		g16->rx[ring] = agx_g16_boot_cpu(g16->boot, agx_g16_rx_state_va(ring));
		g16->rx_records[ring] = agx_g16_boot_cpu(g16->boot, agx_g16_rx_data_va(ring));
	}
}

static void agx_g16_note_halt(struct agx_g16 *g16, const struct agx_g16_event_halt *event)
{
	u64 count = le64_to_cpu(event->halt_count) + 1;

	lockdep_assert_held(&g16->irq_lock);

	/* The event can come after the recovery that it belongs to. */
	if (count && count <= g16->halt.handled)
		return;

	WRITE_ONCE(g16->halt.event_count, count);
	WRITE_ONCE(g16->halt.event_slot, le32_to_cpu(event->event_slot));
	WRITE_ONCE(g16->halt.pending, true);
}

/* Returns the firmware's index in a ring, or a negative error if that is out of range. */
static int agx_g16_rx_write_index(struct agx_g16 *g16, enum agx_g16_rx_ring ring)
{
	u32 write = le32_to_cpu(READ_ONCE(g16->rx[ring]->write));

	if (write < agx_g16_rx_entries(ring))
		return write;

	if (agx_fw_fail(&g16->base, AGX_FAILURE_PROTOCOL))
		dev_err(g16->base.dev, "receive ring %u has the impossible write index %u\n", ring,
			write);

	return -EPROTO;
}

/*
 * Nobody has decoded the log, trace and statistics records. One of the last kind comes with a
 * halt, but counts for nothing unless the phase changes too, and every poll reads that.
 */
static void agx_g16_drop_diagnostics(struct agx_g16 *g16)
{
	lockdep_assert_held(&g16->irq_lock);

	for (int ring = AGX_G16_RX_LOG; ring < AGX_G16_RX_RINGS; ring++) {
		int write = agx_g16_rx_write_index(g16, ring);

		if (write >= 0)
			WRITE_ONCE(g16->rx[ring]->read, cpu_to_le32(write));
	}
}

static void agx_g16_consume_event(struct agx_g16 *g16)
{
	lockdep_assert_held(&g16->irq_lock);

	g16->next_event = (g16->next_event + 1) % AGX_EVENT_RECORDS;
	/* The record has been read, and any answer written, before its place is given back. */
	mb();
	WRITE_ONCE(g16->rx[AGX_G16_RX_EVENT]->read, cpu_to_le32(g16->next_event));
}

/* Returns false if the event is a request that needs an answer. */
static bool agx_g16_handle_event(struct agx_g16 *g16, const union agx_g16_event *event)
{
	switch (le32_to_cpu(event->type)) {
	case AGX_EVENT_TVB_GROW:
	case AGX_EVENT_TVB_LIMIT:
		return agx_fw_failure(&g16->base);
	case AGX_EVENT_HALT:
		agx_g16_note_halt(g16, &event->halt);
		return true;
	case AGX_EVENT_COMPLETION:
	case AGX_EVENT_POOL_ADDED:
		return true;
	default:
		dev_warn_ratelimited(g16->base.dev, "skipping an unknown firmware event: %*ph\n",
				     32, event->bytes);
		return true;
	}
}

/* Consumes events up to the first request. Returns true, with a copy, if there is one. */
static bool agx_g16_drain_events(struct agx_g16 *g16, union agx_g16_event *event)
{
	int write = agx_g16_rx_write_index(g16, AGX_G16_RX_EVENT);

	lockdep_assert_held(&g16->irq_lock);

	/* The records are read after the index. */
	dma_rmb();

	while (write >= 0 && g16->next_event != write) {
		*event = g16->rx_records[AGX_G16_RX_EVENT][g16->next_event];
		if (!agx_g16_handle_event(g16, event))
			return true;
		agx_g16_consume_event(g16);
	}

	return false;
}

static struct agx_g16_lanes *agx_g16_find_fragment_lane(struct agx_g16 *g16, u32 event_slot)
{
	enum agx_engine engine;
	struct agx_g16_lanes *lanes = agx_g16_lanes_of_event_slot(g16, event_slot, &engine);

	if (!lanes || engine != AGX_ENGINE_FRAGMENT || !lanes->lanes[engine].announced)
		return NULL;

	return lanes;
}

/* The render will complete as if all were well: this event is the only sign that it is not. */
static struct agx_g16_work *agx_g16_fail_render(struct agx_g16 *g16,
						const struct agx_abi_event_tvb_limit *event)
{
	struct agx_g16_lanes *lanes;
	struct agx_g16_work *work;

	lanes = agx_g16_find_fragment_lane(g16, le32_to_cpu(event->event_slot));
	if (!lanes)
		return NULL;

	work = agx_g16_lane_find_running(g16, lanes, AGX_ENGINE_FRAGMENT,
					 le32_to_cpu(event->stamp_value));
	if (work)
		work->command->error = work->command->error ?: -ENOMEM;

	return work;
}

/* For a halted firmware, which wants no answer any more. Under both locks. */
void agx_g16_drop_requests_locked(struct agx_g16 *g16)
{
	union agx_g16_event event;

	agx_g16_drop_diagnostics(g16);
	for (int i = 0; i < AGX_EVENT_RECORDS && agx_g16_drain_events(g16, &event); i++) {
		if (le32_to_cpu(event.type) == AGX_EVENT_TVB_LIMIT)
			agx_g16_fail_render(g16, &event.tvb_limit);
		agx_g16_consume_event(g16);
	}
}

void agx_g16_report_work_locked(struct agx_g16 *g16, struct agx_g16_work *work)
{
	lockdep_assert_held(&g16->irq_lock);

	list_move_tail(&work->link, &work->lanes->finished[work->command->kind]);
	g16->base.events->finished(work->command);
}

/* Returns true if it stopped at a suspect that may be ready to be judged. */
bool agx_g16_report_finished_locked(struct agx_g16 *g16, struct agx_g16_lanes *lanes,
				    enum agx_command_kind kind)
{
	struct agx_g16_work *work, *next;

	lockdep_assert_held(&g16->irq_lock);

	list_for_each_entry_safe(work, next, &lanes->running[kind], link) {
		if (work->suspect)
			return agx_g16_work_left_engine(work, agx_g16_last_engine(kind));
		if (!agx_g16_work_is_finished(work))
			break;

		agx_g16_report_work_locked(g16, work);
	}

	return false;
}

/* The interrupt's work, which the service repeats. Returns true if it leaves any to that. */
bool agx_g16_poll(struct agx_g16 *g16)
{
	struct agx_g16_lanes *lanes;
	union agx_g16_event event;
	bool more;

	guard(spinlock_irqsave)(&g16->irq_lock);

	agx_g16_drop_diagnostics(g16);
	more = agx_g16_drain_events(g16, &event);
	if (agx_fw_failure(&g16->base))
		return false;

	/* After a halt, stamps no longer prove that their works ran. */
	if (READ_ONCE(*g16->halt.phase))
		WRITE_ONCE(g16->halt.pending, true);
	if (g16->halt.pending)
		return true;

	list_for_each_entry(lanes, &g16->busy, busy_link)
		for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
			if (!list_empty(&lanes->running[kind]))
				more |= agx_g16_report_finished_locked(g16, lanes, kind);

	return more;
}

static bool agx_g16_next_request(struct agx_g16 *g16, union agx_g16_event *event)
{
	guard(spinlock_irq)(&g16->irq_lock);

	return agx_g16_drain_events(g16, event);
}

bool agx_g16_request_is_pending(struct agx_g16 *g16)
{
	union agx_g16_event event;

	return agx_g16_next_request(g16, &event);
}

/* Whatever was asked is echoed, and what matches no render is refused. */
static struct agx_g16_tiler *agx_g16_answer_growth(struct agx_g16 *g16,
						   const struct agx_abi_event_tvb_grow *request,
						   union agx_abi_control_record *reply)
{
	u32 slot = le32_to_cpu(request->tvb_slot);
	struct agx_g16_tiler *tiler = agx_g16_tiler_find_locked(g16, slot);
	bool granted = tiler && agx_g16_tiler_grow_locked(tiler);

	if (!tiler)
		dev_warn_ratelimited(g16->base.dev,
				     "refusing to grow TVB slot %u, which has no render\n", slot);

	/* The new block count comes before the reply. */
	mb();
	agx_g16_tvb_grow_reply_encode(reply, request, granted);

	return tiler;
}

/* Returns false if there can be no answer, since that would need the address of a lane. */
static bool agx_g16_answer_limit(struct agx_g16 *g16, const struct agx_abi_event_tvb_limit *event,
				 union agx_abi_control_record *reply, struct agx_g16_tiler **tiler)
{
	u32 event_slot = le32_to_cpu(event->event_slot);
	struct agx_g16_lanes *lanes = agx_g16_find_fragment_lane(g16, event_slot);
	u32 stamp_value = le32_to_cpu(event->stamp_value);
	struct agx_g16_work *work;
	u64 lane_va;

	scoped_guard(spinlock_irq, &g16->irq_lock)
		work = agx_g16_fail_render(g16, event);

	*tiler = work ? agx_g16_vm_tiler(work->queue->vm) : NULL;
	if (!work)
		dev_warn_ratelimited(g16->base.dev,
				     "a TVB memory limit names no render: event slot %u, stamp %#x\n",
				     event_slot, stamp_value);
	if (!lanes)
		return false;

	lane_va = agx_g16_lane_va(lanes->va, AGX_ENGINE_FRAGMENT);
	agx_tvb_limit_reply_encode(reply, agx_g16_lane_info_va(lane_va), stamp_value);

	return true;
}

/* If the control ring is full, the request stays where it is until the next service. */
void agx_g16_answer_requests_locked(struct agx_g16 *g16)
{
	union agx_abi_control_record *reply;
	union agx_g16_event event;

	lockdep_assert_held(&g16->base.lock);

	/* No more than one ring of them, so that an endless stream cannot keep the lock. */
	for (int i = 0; i < AGX_EVENT_RECORDS && agx_g16_next_request(g16, &event); i++) {
		struct agx_g16_tiler *tiler;
		bool answered = true;
		u64 ticket;

		reply = agx_g16_control_next_locked(g16);
		if (!reply || READ_ONCE(g16->halt.pending))
			return;

		if (le32_to_cpu(event.type) == AGX_EVENT_TVB_GROW)
			tiler = agx_g16_answer_growth(g16, &event.tvb_grow, reply);
		else
			answered = agx_g16_answer_limit(g16, &event.tvb_limit, reply, &tiler);

		scoped_guard(spinlock_irq, &g16->irq_lock) {
			/* After a failure the interrupt drops requests, this one included. */
			if (agx_fw_failure(&g16->base))
				return;
			agx_g16_consume_event(g16);
		}

		if (!answered)
			continue;

		ticket = agx_g16_control_send_locked(g16);
		if (tiler)
			tiler->reply_ticket = ticket;
	}
}

static void agx_g16_message(void *cookie, u8 endpoint, u64 message)
{
	struct agx_g16 *g16 = cookie;

	if (endpoint != AGX_ENDPOINT_FIRMWARE || message != AGX_RECEIVE_MESSAGE)
		dev_warn_ratelimited(g16->base.dev,
				     "ignoring the unknown message %#llx on endpoint %#x\n",
				     message, endpoint);
	else if (agx_g16_poll(g16))
		g16->base.events->attention(g16->base.listener);
}

static void agx_g16_crashed(void *cookie, const void *log, size_t size)
{
	struct agx_g16 *g16 = cookie;

	agx_fw_crashed(&g16->base, log, size);
}

const struct agx_link_events agx_g16_link_events = {
	.message = agx_g16_message,
	.crashed = agx_g16_crashed,
};
