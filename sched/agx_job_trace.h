/* SPDX-License-Identifier: GPL-2.0-only */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM agx

#if !defined(AGX_JOB_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define AGX_JOB_TRACE_H

#include <linux/tracepoint.h>

#include "sched/agx_job.h"

/* A job is named by the fence that user space sees, as in drm_sched's own events. */
DECLARE_EVENT_CLASS(agx_job,
		    TP_PROTO(const struct agx_job *job, int value),
		    TP_ARGS(job, value),
		    TP_STRUCT__entry(__field(u64, context)
				     __field(u64, seqno)
				     __field(int, value)),
		    TP_fast_assign(__entry->context = job->base.s_fence->finished.context;
				   __entry->seqno = job->base.s_fence->finished.seqno;
				   __entry->value = value;),
		    TP_printk("fence=%llu:%llu commands=%d",
			      __entry->context, __entry->seqno, __entry->value)
);

DEFINE_EVENT(agx_job, agx_job_submit,
	     TP_PROTO(const struct agx_job *job, int value), TP_ARGS(job, value));
DEFINE_EVENT(agx_job, agx_job_publish,
	     TP_PROTO(const struct agx_job *job, int value), TP_ARGS(job, value));
DEFINE_EVENT_PRINT(agx_job, agx_job_signal,
		   TP_PROTO(const struct agx_job *job, int value), TP_ARGS(job, value),
		   TP_printk("fence=%llu:%llu error=%d",
			     __entry->context, __entry->seqno, __entry->value));

#endif /* AGX_JOB_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH sched
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE agx_job_trace
#include <trace/define_trace.h>
