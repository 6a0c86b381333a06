/* SPDX-License-Identifier: GPL-2.0-only */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM agx

#if !defined(AGX_TVB_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define AGX_TVB_TRACE_H

#include <linux/tracepoint.h>

#include "tvb/agx_tvb.h"

DECLARE_EVENT_CLASS(agx_tvb_size,
		    TP_PROTO(const struct agx_tvb *tvb, u32 before),
		    TP_ARGS(tvb, before),
		    TP_STRUCT__entry(__field(u32, id)
				     __field(u32, before)
				     __field(u32, given)
				     __field(u32, mapped)),
		    TP_fast_assign(__entry->id = tvb->user.vm;
				   __entry->before = before;
				   __entry->given = tvb->given;
				   __entry->mapped = tvb->mapped;),
		    TP_printk("tvb=%u before=%u given=%u mapped=%u",
			      __entry->id, __entry->before, __entry->given, __entry->mapped)
);

DEFINE_EVENT(agx_tvb_size, agx_tvb_reserve,
	     TP_PROTO(const struct agx_tvb *tvb, u32 before), TP_ARGS(tvb, before));
DEFINE_EVENT(agx_tvb_size, agx_tvb_grant,
	     TP_PROTO(const struct agx_tvb *tvb, u32 before), TP_ARGS(tvb, before));
DEFINE_EVENT(agx_tvb_size, agx_tvb_refusal,
	     TP_PROTO(const struct agx_tvb *tvb, u32 before), TP_ARGS(tvb, before));
DEFINE_EVENT(agx_tvb_size, agx_tvb_reclaim,
	     TP_PROTO(const struct agx_tvb *tvb, u32 before), TP_ARGS(tvb, before));

TRACE_EVENT(agx_tvb_overflow,
	    TP_PROTO(const struct agx_tvb *tvb, u32 partial_renders, bool memory_limit),
	    TP_ARGS(tvb, partial_renders, memory_limit),
	    TP_STRUCT__entry(__field(u32, id)
			     __field(u32, partial_renders)
			     __field(bool, memory_limit)),
	    TP_fast_assign(__entry->id = tvb->user.vm;
			   __entry->partial_renders = partial_renders;
			   __entry->memory_limit = memory_limit;),
	    TP_printk("tvb=%u partial_renders_inferred=%u memory_limit=%d",
		      __entry->id, __entry->partial_renders, __entry->memory_limit)
);

#endif /* AGX_TVB_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH tvb
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE agx_tvb_trace
#include <trace/define_trace.h>
