/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_CONTROL_ENC_H
#define AGX_G16_CONTROL_ENC_H

#include "fw/agx_object_enc.h"
#include "fw/g16/abi/agx_g16_abi_event.h"

/* The M4's reply echoes two more words of the request. */
static inline void agx_g16_tvb_grow_reply_encode(union agx_abi_control_record *record,
						 const struct agx_abi_event_tvb_grow *request,
						 bool granted)
{
	agx_tvb_grow_reply_encode(record, request, granted);
	record->tvb_grow.subpipe = request->subpipe;
	record->tvb_grow.halt_count = request->halt_count;
}

#endif
