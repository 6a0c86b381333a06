/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_CONTROL_ENC_H
#define AGX_G16_CONTROL_ENC_H

#include "fw/g16/abi/agx_g16_abi_control.h"
#include "fw/g16/abi/agx_g16_abi_event.h"

/**
 * agx_g16_destroy_context_encode() - Make the firmware forget an idle queue
 * @record: the record, which is written whole
 * @context: the queue's scheduler context, as the firmware has left it
 * @context_va: its firmware address
 */
void agx_g16_destroy_context_encode(union agx_g16_control_record *record,
				    const struct agx_g16_sched_context *context, u64 context_va);

/**
 * agx_g16_tvb_grow_reply_encode() - Answer a request for more TVB blocks
 * @record: the record, which is written whole
 * @request: the event, whose fields are echoed unchecked
 * @granted: blocks have been added
 */
void agx_g16_tvb_grow_reply_encode(union agx_g16_control_record *record,
				   const struct agx_g16_event_tvb_grow *request, bool granted);

/**
 * agx_g16_tvb_limit_reply_encode() - Let a render that does not fit its TVB complete
 * @record: the record, which is written whole
 * @queue_info: firmware address of the header of the render's fragment lane
 * @stamp_value: stamp value of its fragment work
 */
void agx_g16_tvb_limit_reply_encode(union agx_g16_control_record *record, u64 queue_info,
				    u32 stamp_value);

#endif
