/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_STAGE_ENC_H
#define AGX_G16_STAGE_ENC_H

/* What the vertex and fragment encoders share. */

#include "fw/agx_pass_enc.h"
#include "fw/g16/agx_g16_render_enc.h"
#include "fw/g16/agx_g16_work_enc.h"

/* Tags for the firmware's traces. They need not be unique, and these are known to work. */
#define AGX_G16_VERTEX_UUID		0x0900a6bb
#define AGX_G16_FRAGMENT_UUID		0x0900a6ba
#define AGX_G16_RENDER_ENCODER_ID	0x08009f52

/**
 * struct agx_g16_render - A render that is being encoded
 * @cmd: the client's command
 * @args: the kernel's choices
 * @pass: what the registers are made from
 * @scratch_gpu: client address of its &struct agx_g16_render_scratch
 * @vertex: identity of the vertex work
 * @fragment: identity of the fragment work
 */
struct agx_g16_render {
	const struct drm_asahi_cmd_render *cmd;
	const struct agx_g16_render_args *args;
	struct agx_pass pass;
	u64 scratch_gpu;
	struct agx_g16_work_id vertex;
	struct agx_g16_work_id fragment;
};

/* The firmware address of a member of the render's slot. */
#define AGX_G16_RENDER_VA(r, member) \
	((r)->args->command.slot_va + offsetof(struct agx_g16_render_slot, member))

/* The client address of a member of the fixed pages of the render's scratch area. */
#define AGX_G16_SCRATCH_GPU(r, member) \
	((r)->scratch_gpu + offsetof(struct agx_g16_render_scratch, member))

/* Where the GPU sees @offset of the slot, which is in page @index of the alias. */
static inline u64 agx_g16_render_alias(const struct agx_g16_render *r, u32 index, size_t offset)
{
	return r->args->command.alias_gpu + index * AGX_G16_PAGE_SIZE + offset % AGX_G16_PAGE_SIZE;
}

static inline u64 agx_g16_tvb_manager_va(const struct agx_g16_render *r)
{
	return r->args->tvb.va + offsetof(struct agx_g16_tvb_memory, manager);
}

static inline u64 agx_g16_scene_va(const struct agx_g16_render *r)
{
	return r->args->tvb.va + offsetof(struct agx_g16_tvb_memory, scenes) +
	       r->args->scene * sizeof(struct agx_abi_tvb_scene);
}

/* A queue's render works are counted together, each fragment work before its vertex work. */
static inline u64 agx_g16_fragment_counter(const struct agx_g16_render *r)
{
	return 2 * r->args->command.ordinal;
}

static inline u64 agx_g16_vertex_counter(const struct agx_g16_render *r)
{
	return agx_g16_fragment_counter(r) + 1;
}

static inline u64 agx_g16_render_tag(const struct agx_g16_work_id *id)
{
	return (u64)AGX_G16_RENDER_ENCODER_ID << 32 | id->uuid;
}

/* The fields of a zeroed tail that both works fill alike. */
static inline void agx_g16_render_tail_encode(struct agx_g16_render_tail *tail,
					      const struct agx_g16_render *r,
					      const struct agx_g16_stage_args *stage, u64 records)
{
	u64 record = records + (agx_is_layered(r->cmd) ? AGX_G16_RENDER_RECORD_SIZE : 0);

	tail->last_layer = cpu_to_le64(r->cmd->layers - 1);
	agx_time_pair_encode(&tail->times.user, stage->timestamps.start, stage->timestamps.end);
	tail->pool = cpu_to_le64(r->args->command.pool);
	tail->unk_8e = 1;
	tail->record = cpu_to_le64(record);
	tail->unk_9f = 1;
}

/* For the timestamp operations of a work whose tail and parameters are at these addresses. */
static inline struct agx_g16_run_args
agx_g16_render_run_args(const struct agx_g16_stage_args *stage, u64 tail, u64 params)
{
	u64 user_pair = tail + offsetof(struct agx_g16_render_tail, times.user);

	return (struct agx_g16_run_args) {
		.times = tail + offsetof(struct agx_g16_render_tail, times),
		.params = params,
		.fw_state = tail + offsetof(struct agx_g16_render_tail, fw_timestamp_state),
		.user_pair = stage->timestamps.start || stage->timestamps.end ? user_pair : 0,
	};
}

/* Each writes its work's whole descriptor and microsequence. */
void agx_g16_vertex_encode(struct agx_g16_render_slot *slot, const struct agx_g16_render *r);
void agx_g16_fragment_encode(struct agx_g16_render_slot *slot, const struct agx_g16_render *r);

#endif
