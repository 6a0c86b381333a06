/* SPDX-License-Identifier: GPL-2.0-only */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM agx

#if !defined(AGX_VALIDATOR_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define AGX_VALIDATOR_TRACE_H

#include <linux/tracepoint.h>

#include "uapi/agx_finding.h"

TRACE_EVENT(agx_validator_finding,
	    TP_PROTO(u64 context, u64 seqno, const struct agx_finding *finding),
	    TP_ARGS(context, seqno, finding),
	    TP_STRUCT__entry(__field(u64, context)
			     __field(u64, seqno)
			     __field(u64, block)
			     __field(u64, address)
			     __field(u32, header)
			     __field(unsigned int, command)
			     __string(severity, agx_severity_name(finding->severity))
			     __string(rule, agx_rule_name(finding->rule))
			     __string(subject, finding->subject)),
	    TP_fast_assign(__entry->context = context;
			   __entry->seqno = seqno;
			   __entry->block = finding->block;
			   __entry->address = finding->address;
			   __entry->header = finding->header;
			   __entry->command = finding->command;
			   __assign_str(severity);
			   __assign_str(rule);
			   __assign_str(subject);),
	    TP_printk("fence=%llu:%llu %s=%s command=%u subject=%s block=%#llx header=%#x address=%#llx",
		      __entry->context, __entry->seqno, __get_str(severity), __get_str(rule),
		      __entry->command, __get_str(subject), __entry->block, __entry->header,
		      __entry->address)
);

#endif /* AGX_VALIDATOR_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH uapi
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE agx_validator_trace
#include <trace/define_trace.h>
