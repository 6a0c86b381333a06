// SPDX-License-Identifier: GPL-2.0-only

#include <linux/string.h>

#include "fw/g16/agx_g16_control_enc.h"

static void control_record_start(union agx_g16_control_record *record,
				 enum agx_g16_control_opcode opcode)
{
	memset(record, 0, sizeof(*record));
	record->opcode = cpu_to_le32(opcode);
}

void agx_g16_destroy_context_encode(union agx_g16_control_record *record,
				    const struct agx_g16_sched_context *context, u64 context_va)
{
	struct agx_g16_control_destroy *destroy = &record->destroy;

	control_record_start(record, AGX_G16_CONTROL_DESTROY_CONTEXT);
	destroy->context_26 = context->unk_26;
	memcpy(destroy->table_index, context->table_index, sizeof(destroy->table_index));
	destroy->context_04 = context->unk_04;
	destroy->context = cpu_to_le64(context_va);
}

void agx_g16_tvb_grow_reply_encode(union agx_g16_control_record *record,
				   const struct agx_g16_event_tvb_grow *request, bool granted)
{
	struct agx_g16_control_tvb_grow *reply = &record->tvb_grow;

	control_record_start(record, AGX_G16_CONTROL_TVB_GROW_REPLY);
	reply->granted = cpu_to_le32(granted);
	reply->tvb_slot = request->tvb_slot;
	reply->context_slot = request->context_slot;
	reply->counter = request->counter;
	reply->subpipe = request->subpipe;
	reply->halt_count = request->halt_count;
}

void agx_g16_tvb_limit_reply_encode(union agx_g16_control_record *record, u64 queue_info,
				    u32 stamp_value)
{
	struct agx_g16_control_tvb_limit *reply = &record->tvb_limit;

	control_record_start(record, AGX_G16_CONTROL_TVB_LIMIT_REPLY);
	reply->engine = cpu_to_le32(AGX_G16_ENGINE_FRAGMENT);
	reply->queue_info = cpu_to_le64(queue_info);
	reply->stamp_value = cpu_to_le32(stamp_value);
}
