/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_FEED_H
#define AGX_G17_FEED_H

#include "fw/g17/agx_g17_queue_enc.h"

struct agx_g17;
struct agx_g17_memory;

/**
 * struct agx_g17_feed - a firmware queue, which feeds one engine
 * @args: its numbers and addresses, with those of the item ring that it has now
 * @record: its header
 * @pointers: the indices of that item ring
 * @ring: that ring
 * @job_records: its ring of them
 * @job_list: its lane's
 * @control: its lane's
 * @banks: the two item rings that take turns after the first, or NULL
 * @banks_va: their firmware address
 * @swaps: how often it has gone over to one
 * @write: items in @ring
 * @registered: the firmware knows it
 *
 * &agx_fw.lock covers all that changes. @pointers changes only while the feed has no work.
 */
struct agx_g17_feed {
	struct agx_g17_queue_args args;
	struct agx_g17_queue_record *record;
	struct agx_g17_queue_pointers *pointers;
	struct agx_g17_item_ring *ring;
	struct agx_g17_job_record *job_records;
	struct agx_abi_job_list *job_list;
	struct agx_abi_sched_context *control;
	struct agx_g17_ring_bank *banks;
	u64 banks_va;
	unsigned int swaps;
	u32 write;
	bool registered;
};

/**
 * struct agx_g17_entry - what shows that a feed has taken a job
 * @write: the feed's write index after the job's items
 * @ticket: of its slot in the engine's channel
 * @reports: &agx_g17.reports just before it was published
 */
struct agx_g17_entry {
	u32 write;
	u64 ticket;
	u64 reports;
};

void agx_g17_feed_init(struct agx_g17_feed *feed, const struct agx_g17_queue_args *args,
		       u64 banks_va, const struct agx_g17_memory *memory);
void agx_g17_feed_reset_job_list(struct agx_g17_feed *feed);

/* Only for a feed whose works have retired. */
bool agx_g17_feed_is_idle(const struct agx_g17_feed *feed);
void agx_g17_feed_swap_ring(struct agx_g17_feed *feed);
void agx_g17_feed_rebuild(struct agx_g17_feed *feed);

void agx_g17_feed_write_record(struct agx_g17_feed *feed, const struct agx_g17_job_args *job);
struct agx_g17_entry agx_g17_feed_append_locked(struct agx_g17 *g17, struct agx_g17_feed *feed,
						const struct agx_g17_job_args *job,
						struct agx_g17_event_item *event);

/* Under &agx_g17.irq_lock. */
bool agx_g17_feed_reported(struct agx_g17 *g17, const struct agx_g17_feed *feed,
			   const struct agx_g17_entry *entry);
bool agx_g17_feed_passed(const struct agx_g17_feed *feed, const struct agx_g17_entry *entry);

#endif /* AGX_G17_FEED_H */
