/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_QUEUE_ENC_H
#define AGX_G17_QUEUE_ENC_H

/**
 * DOC: A18 Pro encoders
 *
 * These are pure functions: they write the objects that they are given from their
 * arguments alone, take no lock and allocate nothing. Each writes its whole object
 * unless it says otherwise. Making the result visible to the firmware, in the right
 * order, is the caller's task. fw/agx_object_enc.h has the objects that the M4 has
 * too: job list, control block, pool-table entry and control records.
 */

#include "fw/agx_command.h"
#include "fw/agx_object_enc.h"
#include "fw/g17/abi/agx_g17_abi_queue.h"

/**
 * struct agx_g17_queue_args - A queue; addresses are the firmware's unless named _low
 * @engine: what it feeds
 * @number: unique among all queues; a fragment queue's follows its vertex queue's
 * @context: the context slot of its lane
 * @lane_tag: a render lane's pool, or a compute lane's @number
 * @priority: below %AGX_PRIORITIES
 * @label: for the firmware's traces
 * @record: its &struct agx_g17_queue_record
 * @pointers: its &struct agx_g17_queue_pointers
 * @item_ring: its &struct agx_g17_item_ring
 * @job_list: its lane's &struct agx_abi_job_list
 * @control: its lane's &struct agx_abi_sched_context
 * @job_ring: its %AGX_G17_JOB_RECORDS job records
 * @job_ring_low: the same pages in context 0
 * @operands: its &struct agx_g17_operand_descriptor
 */
struct agx_g17_queue_args {
	enum agx_engine engine;
	u8 number;
	u8 context;
	u8 lane_tag;
	u8 priority;
	u16 label;
	u64 record;
	u64 pointers;
	u64 item_ring;
	u64 job_list;
	u64 control;
	u64 job_ring;
	u64 job_ring_low;
	u64 operands;
};

/**
 * struct agx_g17_wait - A published job of another queue
 * @queue_number: that queue
 * @job_number: counted from 1
 */
struct agx_g17_wait {
	u8 queue_number;
	u32 job_number;
};

#define AGX_G17_MAX_WAITS	3

/**
 * struct agx_g17_job_args - One job; addresses are the firmware's unless named _low or _gpu
 * @queue: its queue
 * @index: the number of the queue's earlier jobs
 * @opening: it has the special form: that of the first render, or of the primer
 * @descriptor: its descriptor, aligned to %AGX_G17_LIST_ALIGN
 * @descriptor_low: the same in context 0
 * @bind_item: its bind item, if it has one
 * @event_item: its event item
 * @sched_record: its scheduler record
 * @status: its &struct agx_g17_status_record
 * @status_gpu: the client's view of that record, or for a compute job perhaps another
 * @driver_stamp: a word for the firmware to write
 * @fw_stamp: another
 * @times: its &struct agx_g17_firmware_times
 * @user_start: where in the timestamp window its start time goes, or 0
 * @user_end: likewise its end time
 * @waits: jobs that must finish first, one of a queue at most. A fragment job ignores them.
 * @wait_count: at most %AGX_G17_MAX_WAITS
 */
struct agx_g17_job_args {
	const struct agx_g17_queue_args *queue;
	u32 index;
	bool opening;
	u64 descriptor;
	u64 descriptor_low;
	u64 bind_item;
	u64 event_item;
	u64 sched_record;
	u64 status;
	u64 status_gpu;
	u64 driver_stamp;
	u64 fw_stamp;
	u64 times;
	u64 user_start;
	u64 user_end;
	const struct agx_g17_wait *waits;
	unsigned int wait_count;
};

/* What stands for the job after @index others in stamps, in a limit report and in its reply. */
static inline u32 agx_g17_stamp_value(u32 index)
{
	return (index + 1) << 8;
}

/* Which record of its queue's ring that job has. */
static inline u32 agx_g17_job_record_index(u32 index)
{
	return (index + 1) % AGX_G17_JOB_RECORDS;
}

void agx_g17_encode_queue_record(struct agx_g17_queue_record *record,
				 const struct agx_g17_queue_args *queue);
void agx_g17_encode_queue_pointers(struct agx_g17_queue_pointers *pointers);

/* Writes only what changes when an idle queue goes over to the bank at @bank_va. */
void agx_g17_encode_ring_swap(struct agx_g17_queue_record *record, u64 bank_va);

/* @write_index counts the items up to the job's last; @first is for an unregistered queue. */
void agx_g17_encode_channel_slot(struct agx_abi_channel_slot *slot,
				 const struct agx_g17_queue_args *queue, u16 write_index,
				 bool first);

void agx_g17_encode_event_item(struct agx_g17_event_item *item, const struct agx_g17_job_args *job);

/* Writes only the words that the job uses: a record keeps its other bytes when it is reused. */
void agx_g17_encode_job_record(struct agx_g17_job_record *record,
			       const struct agx_g17_job_args *job);

/* Writes only the host's two words for a job. A render's @generation is agx_g17_render_node(). */
void agx_g17_encode_sched_use(struct agx_g17_sched_record *record, u32 generation);

/* The tick before the render that follows @serial others. */
void agx_g17_encode_render_tick(union agx_abi_control_record *record, u64 serial);

/* The rest is what the compute and render encoders share. */

/* Declares the entries before @end in the list @member of the descriptor of @job. */
#define AGX_G17_CLOSE_LIST(descriptor, member, end, job)	\
	agx_registers_close(&(descriptor)->member.list, end,	\
			    (job)->descriptor_low + offsetof(typeof(*(descriptor)), member))

/* Tells running jobs apart. If @count were not cut, the 172nd render would fail. */
static inline u32 agx_g17_job_tag(const struct agx_g17_job_args *job, u8 count)
{
	return job->queue->context << 8 | count;
}

void agx_g17_encode_bind_common(struct agx_g17_bind_item *item, const struct agx_g17_job_args *job,
				bool first);
void agx_g17_encode_tail(struct agx_g17_descriptor_tail *tail,
			 struct agx_g17_descriptor_outputs *outputs,
			 const struct agx_g17_job_args *job, u64 job_id);

#endif
