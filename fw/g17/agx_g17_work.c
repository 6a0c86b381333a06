// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro works
 *
 * The firmware has no one sign that a job is complete: its indices also move past a job
 * that never ran, and its reports can be merged. So a work finishes when all the signs
 * are there, which is also when the firmware has let go of it. The interrupt finds that
 * and reports it, and the service retires the work. A lane's works finish in order.
 */

#include <linux/jiffies.h>
#include <linux/math64.h>
#include <linux/timekeeping.h>

#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_channel.h"
#include "fw/g17/agx_g17_queue.h"
#include "fw/g17/agx_g17_work.h"

/**
 * agx_g17_work_enter_locked() - let the interrupt know of a work, before the firmware can
 * @lane: its lane
 * @work: the lane's next, or its latest if that was entered with no entries
 * @entries: one for each feed, or NULL if the work is not to be announced yet
 */
void agx_g17_work_enter_locked(struct agx_g17_lane *lane, struct agx_g17_work *work,
			       const struct agx_g17_entry *entries)
{
	struct agx_g17 *g17 = lane->g17;

	lockdep_assert_held(&g17->base.lock);

	guard(spinlock_irq)(&g17->irq_lock);

	if (work == agx_g17_lane_work(lane, lane->published)) {
		if (!agx_g17_lane_is_busy(lane))
			list_add_tail(&lane->busy_link, &g17->busy);
		lane->published++;
	}
	if (lane->finished + 1 == lane->published)
		lane->moved_at = jiffies;

	if (entries) {
		memcpy(work->entries, entries, lane->type->feeds * sizeof(*entries));
		work->published_at = ktime_get_ns();
		work->announced = true;
	}
}

struct agx_g17_firmware_times agx_g17_work_times(const struct agx_g17_work *work)
{
	agx_cache_refetch(work->times, sizeof(*work->times));

	return *work->times;
}

/* The two halves of a render share their times, so those do not tell them apart. */
bool agx_g17_work_left_engine(const struct agx_g17_work *work, unsigned int feed)
{
	const struct agx_g17_status_record *status = work->statuses[feed];

	if (!status)
		return agx_g17_work_times(work).end;

	agx_cache_refetch(status, sizeof(*status));

	return !mem_is_zero(status, sizeof(*status));
}

static bool agx_g17_work_shows(struct agx_g17_lane *lane, const struct agx_g17_work *work,
			       unsigned int i, enum agx_g17_sign sign)
{
	const struct agx_g17_entry *entry = &work->entries[i];
	const struct agx_g17_feed *feed = &lane->feeds[i];

	switch (sign) {
	case AGX_G17_SIGN_TIMES:
		return i || (work->announced && agx_g17_work_times(work).end);
	case AGX_G17_SIGN_STATUS:
		return !work->statuses[i] || agx_g17_work_left_engine(work, i);
	case AGX_G17_SIGN_REPORT:
		if (work->limit_ticket)
			return agx_g17_channel_passed(lane->g17, AGX_G17_CONTROL,
						      work->limit_ticket);
		return agx_g17_feed_reported(lane->g17, feed, entry);
	case AGX_G17_SIGN_LANE:
		return agx_g17_feed_passed(feed, entry);
	default:
		return agx_g17_channel_passed(lane->g17, feed->args.engine, entry->ticket);
	}
}

/* The first sign that is not there yet, or %AGX_G17_SIGNS. */
enum agx_g17_sign agx_g17_work_missing(struct agx_g17_lane *lane, const struct agx_g17_work *work)
{
	lockdep_assert_held(&lane->g17->irq_lock);

	for (int sign = 0; sign < AGX_G17_SIGNS; sign++)
		for (unsigned int i = 0; i < lane->type->feeds; i++)
			if (!agx_g17_work_shows(lane, work, i, sign))
				return sign;

	return AGX_G17_SIGNS;
}

/* Whether a report has come for the lane that no finished work accounts for. */
static bool agx_g17_lane_is_overdue(const struct agx_g17_lane *lane,
				    const struct agx_g17_work *next)
{
	unsigned int last = lane->type->feeds - 1;

	return lane->g17->last_report[lane->feeds[last].args.number] >
	       max(lane->reports, next->entries[last].reports);
}

/* It may have come since the ring was drained, or lie behind another request. */
static bool agx_g17_limit_is_unanswered(struct agx_g17 *g17)
{
	const struct agx_g17_status_a *status = &g17->state->status_a[AGX_G17_PRIMARY];
	u32 write = agx_cache_read_word(&status->report_state.write) % AGX_EVENT_RECORDS;

	for (u32 i = g17->next_report[AGX_G17_PRIMARY]; i != write; i = (i + 1) % AGX_EVENT_RECORDS)
		if (agx_cache_read_word(&status->reports[i].type) == AGX_EVENT_TVB_LIMIT)
			return true;

	return false;
}

/* Reports the works that have finished. Returns true if the next may, with no interrupt. */
bool agx_g17_lane_finish_works(struct agx_g17_lane *lane)
{
	struct agx_g17 *g17 = lane->g17;

	lockdep_assert_held(&g17->irq_lock);

	for (; lane->finished < lane->published; lane->finished++) {
		const struct agx_g17_work *work = agx_g17_lane_work(lane, lane->finished);
		enum agx_g17_sign missing = agx_g17_work_missing(lane, work);

		if (missing != AGX_G17_SIGNS)
			return missing > AGX_G17_SIGN_REPORT || work->limit_ticket ||
			       agx_g17_lane_is_overdue(lane, work);

		/* Until that is matched, the render that it fails would pass for a success. */
		if (lane->type->kind == AGX_RENDER && agx_g17_limit_is_unanswered(g17))
			return true;

		lane->moved_at = jiffies;
		lane->reports = g17->reports;
		g17->base.events->finished(work->command);
	}

	return false;
}

/* The fragment job overwrites the vertex job's times, so a render has only that one's. */
static void agx_g17_work_account(const struct agx_g17_lane *lane, const struct agx_g17_work *work)
{
	enum agx_engine engine = lane->feeds[lane->type->feeds - 1].args.engine;
	struct agx_g17_firmware_times times = agx_g17_work_times(work);
	u64 start = le64_to_cpu(times.start), end = le64_to_cpu(times.end);

	if (start && start < end)
		work->command->busy_ns[engine] =
			min(mul_u64_u32_div(end - start, NSEC_PER_SEC, AGX_G17_FIRMWARE_TIMER_HZ),
			    ktime_get_ns() - work->published_at);
}

/* Retires a busy lane's finished works, and says how soon the rest must be looked at. */
enum agx_activity agx_g17_retire_locked(struct agx_g17_lane *lane)
{
	struct agx_g17 *g17 = lane->g17;
	bool settling;
	u64 finished;

	lockdep_assert_held(&g17->base.lock);

	scoped_guard(spinlock_irq, &g17->irq_lock) {
		if (agx_fw_failure(&g17->base))
			return AGX_IDLE;

		settling = agx_g17_lane_finish_works(lane);
		finished = lane->finished;
		if (finished == lane->published)
			list_del(&lane->busy_link);
	}

	while (lane->retired < finished) {
		struct agx_g17_work *work = agx_g17_lane_work(lane, lane->retired++);

		agx_g17_work_account(lane, work);
		lane->type->retire(lane, work);
		agx_g17_queue_retire_locked(work->queue, lane, work->command);
	}

	if (settling)
		return AGX_SETTLING;

	return agx_g17_lane_is_busy(lane) ? AGX_RUNNING : AGX_IDLE;
}

/* A job that the firmware skips holds up nothing but its own lane. */
unsigned long agx_g17_longest_wait_locked(struct agx_fw *fw)
{
	struct agx_g17 *g17 = to_agx_g17(fw);
	unsigned long longest = 0;
	struct agx_g17_lane *lane;

	lockdep_assert_held(&fw->lock);

	if (!agx_g17_is_open(&g17->opening))
		return 0;

	guard(spinlock_irq)(&g17->irq_lock);
	list_for_each_entry(lane, &g17->busy, busy_link)
		longest = max(longest, jiffies - lane->moved_at);

	return longest;
}

/* Work that was skipped comes first, then work that has started; compute holds up all engines. */
static unsigned int agx_g17_work_suspicion(const struct agx_g17_lane *lane,
					   const struct agx_g17_work *work)
{
	if (agx_g17_work_times(work).start)
		return 1 + (work->command->kind == AGX_COMPUTE);

	return work->announced && agx_g17_feed_passed(lane->feeds, work->entries) ? 3 : 0;
}

/* The firmware never names a job. Of the likeliest, this is the oldest. */
const struct agx_command *agx_g17_find_hung_locked(struct agx_fw *fw)
{
	const struct agx_g17_work *culprit = NULL;
	struct agx_g17 *g17 = to_agx_g17(fw);
	unsigned int highest = 0;
	struct agx_g17_lane *lane;

	lockdep_assert_held(&fw->lock);

	guard(spinlock_irq)(&g17->irq_lock);

	list_for_each_entry(lane, &g17->busy, busy_link) {
		const struct agx_g17_work *work = agx_g17_lane_work(lane, lane->finished);
		unsigned int suspicion;

		if (lane->finished == lane->published)
			continue;

		suspicion = agx_g17_work_suspicion(lane, work);
		if (!culprit || suspicion > highest ||
		    (suspicion == highest && work->published_at < culprit->published_at)) {
			culprit = work;
			highest = suspicion;
		}
	}

	return culprit ? culprit->command : NULL;
}
