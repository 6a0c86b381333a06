/* SPDX-License-Identifier: GPL-2.0-only */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM agx

#if !defined(AGX_JOB_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define AGX_JOB_TRACE_H

#include <linux/tracepoint.h>

#include "sched/agx_job.h"
#include "sched/agx_queue.h"

/* A job is named by the fence that user space sees, as in drm_sched's own events. */
DECLARE_EVENT_CLASS(agx_job_commands,
		    TP_PROTO(const struct agx_job *job, unsigned int commands),
		    TP_ARGS(job, commands),
		    TP_STRUCT__entry(__field(u64, context)
				     __field(u64, seqno)
				     __field(unsigned int, commands)),
		    TP_fast_assign(__entry->context = agx_queue_id(job->queue);
				   __entry->seqno = agx_job_number(job);
				   __entry->commands = commands;),
		    TP_printk("fence=%llu:%llu commands=%u",
			      __entry->context, __entry->seqno, __entry->commands)
);

DECLARE_EVENT_CLASS(agx_job_result,
		    TP_PROTO(const struct agx_job *job, int error),
		    TP_ARGS(job, error),
		    TP_STRUCT__entry(__field(u64, context)
				     __field(u64, seqno)
				     __field(int, error)),
		    TP_fast_assign(__entry->context = agx_queue_id(job->queue);
				   __entry->seqno = agx_job_number(job);
				   __entry->error = error;),
		    TP_printk("fence=%llu:%llu error=%d",
			      __entry->context, __entry->seqno, __entry->error)
);

DEFINE_EVENT(agx_job_commands, agx_job_submit,
	     TP_PROTO(const struct agx_job *job, unsigned int commands), TP_ARGS(job, commands));
DEFINE_EVENT(agx_job_result, agx_job_admit,
	     TP_PROTO(const struct agx_job *job, int error), TP_ARGS(job, error));
DEFINE_EVENT(agx_job_commands, agx_job_publish,
	     TP_PROTO(const struct agx_job *job, unsigned int commands), TP_ARGS(job, commands));

TRACE_EVENT(agx_command_finish,
	    TP_PROTO(const struct agx_job *job, const struct agx_command *command),
	    TP_ARGS(job, command),
	    TP_STRUCT__entry(__field(u64, context)
			     __field(u64, seqno)
			     __field(unsigned int, command)
			     __field(bool, render)
			     __field(int, error)),
	    TP_fast_assign(__entry->context = agx_queue_id(job->queue);
			   __entry->seqno = agx_job_number(job);
			   __entry->command = command - job->commands;
			   __entry->render = command->kind == AGX_RENDER;
			   __entry->error = command->error;),
	    TP_printk("fence=%llu:%llu command=%u kind=%s error=%d",
		      __entry->context, __entry->seqno, __entry->command,
		      __entry->render ? "render" : "compute", __entry->error)
);

DEFINE_EVENT(agx_job_result, agx_job_signal,
	     TP_PROTO(const struct agx_job *job, int error), TP_ARGS(job, error));
DEFINE_EVENT(agx_job_commands, agx_job_retire,
	     TP_PROTO(const struct agx_job *job, unsigned int commands), TP_ARGS(job, commands));

#endif /* AGX_JOB_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH sched
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE agx_job_trace
#include <trace/define_trace.h>
