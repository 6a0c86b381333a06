// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro feeds
 *
 * The firmware learns of a feed from its first channel slot, and keeps it registered
 * until the host releases its lane's control block. Whether an item ring can wrap is
 * unknown, so an idle feed goes over to an empty one instead.
 */

#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_feed.h"

void agx_g17_feed_reset_job_list(struct agx_g17_feed *feed)
{
	struct agx_abi_job_list list;

	agx_job_list_encode(&list, feed->args.job_list);
	agx_cache_write(feed->job_list, &list, sizeof(list));
}

/* These can share cache lines with what the firmware writes for other feeds. */
static void agx_g17_feed_write_headers(struct agx_g17_feed *feed)
{
	struct agx_abi_sched_context control;
	struct agx_g17_queue_record record;

	agx_sched_context_encode(&control);
	agx_cache_write(feed->control, &control, sizeof(control));
	agx_g17_feed_reset_job_list(feed);
	agx_g17_encode_queue_record(&record, &feed->args);
	agx_cache_write(feed->record, &record, sizeof(record));
}

static void agx_g17_feed_clear_pointers(struct agx_g17_feed *feed)
{
	struct agx_g17_queue_pointers pointers;

	agx_g17_encode_queue_pointers(&pointers);
	agx_cache_write(feed->pointers, &pointers, sizeof(pointers));
	feed->write = 0;
}

/* Builds it in @memory, where its rings are still zero. */
void agx_g17_feed_init(struct agx_g17_feed *feed, const struct agx_g17_queue_args *args,
		       u64 banks_va, const struct agx_g17_memory *memory)
{
	*feed = (struct agx_g17_feed){
		.args = *args,
		.record = agx_g17_memory_cpu(memory, args->record),
		.pointers = agx_g17_memory_cpu(memory, args->pointers),
		.ring = agx_g17_memory_cpu(memory, args->item_ring),
		.job_records = agx_g17_memory_cpu(memory, args->job_ring),
		.job_list = agx_g17_memory_cpu(memory, args->job_list),
		.control = agx_g17_memory_cpu(memory, args->control),
		.banks = agx_g17_memory_cpu(memory, banks_va),
		.banks_va = banks_va,
		/* The first ring may be that of the first bank. */
		.swaps = args->pointers == banks_va,
	};

	agx_g17_feed_clear_pointers(feed);
	agx_g17_feed_write_headers(feed);
}

/* Whether the firmware's own indices have all caught up. */
bool agx_g17_feed_is_idle(const struct agx_g17_feed *feed)
{
	return agx_cache_read_word(&feed->pointers->done) == feed->write &&
	       agx_cache_read_word(&feed->pointers->read) == feed->write &&
	       agx_cache_read_word(&feed->record->position) == feed->write;
}

void agx_g17_feed_swap_ring(struct agx_g17_feed *feed)
{
	unsigned int index = feed->swaps++ % 2;
	struct agx_g17_ring_bank *bank = &feed->banks[index];
	u64 bank_va = feed->banks_va + index * sizeof(*bank);

	feed->args.pointers = bank_va + offsetof(struct agx_g17_ring_bank, pointers);
	feed->args.item_ring = bank_va + offsetof(struct agx_g17_ring_bank, ring);
	feed->pointers = &bank->pointers;
	feed->ring = &bank->ring;

	agx_g17_zero(feed->ring, sizeof(*feed->ring));
	agx_g17_feed_clear_pointers(feed);

	agx_cache_refetch(feed->record, sizeof(*feed->record));
	agx_g17_encode_ring_swap(feed->record, bank_va);
	agx_cache_publish(feed->record, sizeof(*feed->record));
}

/* Once the firmware has released it: makes it as new, for its next job to register it again. */
void agx_g17_feed_rebuild(struct agx_g17_feed *feed)
{
	agx_g17_feed_swap_ring(feed);
	agx_g17_zero(feed->job_records, AGX_G17_JOB_RING_SIZE);
	agx_g17_feed_write_headers(feed);
	feed->registered = false;
}

void agx_g17_feed_write_record(struct agx_g17_feed *feed, const struct agx_g17_job_args *job)
{
	struct agx_g17_job_record *record =
		&feed->job_records[agx_g17_job_record_index(job->index)];

	/* A record that is used again keeps what the firmware has written to it. */
	agx_cache_refetch(record, sizeof(*record));
	agx_g17_encode_job_record(record, job);
	agx_g17_clean(record);
}

/**
 * agx_g17_feed_append_locked() - do all for a job but moving its channel's tail
 * @g17: the device
 * @feed: one with room for three items, whose channel has room for a slot
 * @job: whose descriptor, job record and bind item, if it has one, are written
 * @event: where its event item goes
 *
 * Return: the entry that the job will have once the caller has moved the tail.
 */
struct agx_g17_entry agx_g17_feed_append_locked(struct agx_g17 *g17, struct agx_g17_feed *feed,
						const struct agx_g17_job_args *job,
						struct agx_g17_event_item *event)
{
	struct agx_channel *channel = &g17->channels[feed->args.engine];
	struct agx_abi_channel_slot *slots = channel->ring;
	struct agx_abi_channel_slot *slot = &slots[agx_channel_tail(channel)];
	__le64 *items = feed->ring->items;
	u32 first = feed->write;

	lockdep_assert_held(&g17->base.lock);

	items[feed->write++] = cpu_to_le64(job->descriptor);
	if (job->bind_item)
		items[feed->write++] = cpu_to_le64(job->bind_item);
	items[feed->write++] = cpu_to_le64(job->event_item);
	agx_cache_clean(&items[first], (feed->write - first) * sizeof(*items));

	agx_g17_encode_event_item(event, job);
	agx_g17_clean(event);

	/* This begins with a barrier, which completes all cleaning so far. */
	agx_cache_write_word(&feed->pointers->write, feed->write);
	agx_g17_encode_channel_slot(slot, &feed->args, feed->write, !feed->registered);
	agx_g17_clean(slot);
	feed->registered = true;

	guard(spinlock_irq)(&g17->irq_lock);
	return (struct agx_g17_entry){ feed->write, channel->sent + 1, g17->reports };
}

/* Whether a report has named the feed since. One can stand for several jobs. */
bool agx_g17_feed_reported(struct agx_g17 *g17, const struct agx_g17_feed *feed,
			   const struct agx_g17_entry *entry)
{
	lockdep_assert_held(&g17->irq_lock);

	return g17->last_report[feed->args.number] > entry->reports;
}

/* Whether the job's items have been taken, which a job that never ran can also pass. */
bool agx_g17_feed_passed(const struct agx_g17_feed *feed, const struct agx_g17_entry *entry)
{
	u32 done = agx_cache_read_word(&feed->pointers->done);

	return done >= entry->write && done <= AGX_G17_RING_ITEMS;
}
