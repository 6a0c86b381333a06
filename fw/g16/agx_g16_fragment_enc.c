// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 fragment work
 *
 * The register list describes a render that runs in one pass. When the TVB runs
 * short the firmware makes several passes, from the descriptor's second copy of
 * that state and the two partial programs, which are in no register.
 */

#include "fw/agx_f32.h"
#include "fw/g16/agx_g16_stage_enc.h"

#define FRAGMENT_ALIAS_PAGE	1

#define CLEAR_STENCIL_VALUE	GENMASK(7, 0)
#define F32_TAN_60		0x3fddb3d9

/* For the descriptor only: the register gets the client's value even when that is 0. */
static u32 fragment_merge_upper(u32 given, u32 pixels)
{
	return given ?: agx_f32_div(F32_TAN_60, agx_f32_from_int(pixels));
}

static void fragment_registers_encode(struct agx_abi_register_list *list,
				      const struct agx_g16_render *r)
{
	static const __le64 unk_600[ARRAY_SIZE(list->unk_600)] = {
		cpu_to_le64(0x008c020001dddc00), cpu_to_le64(0x00000a0001de1800),
		cpu_to_le64(0x008c020200029800), cpu_to_le64(0x0000220200039520),
	};
	size_t offset = offsetof(struct agx_g16_render_slot, fragment.registers);
	const struct agx_stage stage = {
		.unknown = 0xd500400020,
		.id = agx_g16_render_tag(&r->fragment),
		.tag = 0x121,
		.pool = 4,
		.status = AGX_G16_SCRATCH_GPU(r, fragment_page.status),
	};
	struct agx_abi_register *next = agx_fragment_registers(list->entries, &r->pass, &stage);

	agx_registers_close(list, next, agx_g16_render_alias(r, FRAGMENT_ALIAS_PAGE, offset));
	/* The firmware probably appends these itself, but they are part of what is proven. */
	next = agx_fragment_launch_registers(next, &stage);
	*next = next[-1];
	memcpy(list->unk_600, unk_600, sizeof(unk_600));
}

static void fragment_partial_state_encode(struct agx_abi_partial_state *state,
					  const struct agx_pass *pass)
{
	agx_partial_state_encode(state, pass);
	state->eot.resources[0] = cpu_to_le32(pass->eot.resources);
	state->partial_eot.resources[0] = cpu_to_le32(pass->partial_eot.resources);
	state->clear_stencil &= cpu_to_le32(CLEAR_STENCIL_VALUE | AGX_CLEAR_VALUES_UNK);
}

static void fragment_work_encode(struct agx_g16_fragment_work *work, const struct agx_g16_render *r)
{
	const struct drm_asahi_cmd_render *cmd = r->cmd;
	const struct agx_g16_render_args *args = r->args;
	u64 end_time = args->fragment.lane.va + offsetof(struct agx_g16_lane_memory, end_time);

	memset(work, 0, sizeof(*work));
	work->type = cpu_to_le32(AGX_G16_ITEM_FRAGMENT);
	work->counter = cpu_to_le64(agx_g16_fragment_counter(r));
	work->context_slot = cpu_to_le32(args->command.context_slot);
	work->microseq = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment_microseq));
	work->microseq_size = cpu_to_le32(sizeof(struct agx_g16_fragment_microseq));
	work->notifier = cpu_to_le64(AGX_G16_RENDER_VA(r, notifier));
	work->tvb_manager = cpu_to_le64(agx_g16_tvb_manager_va(r));
	work->scene = cpu_to_le64(agx_g16_scene_va(r));
	work->empty_buffer = cpu_to_le64(args->empty_buffer);
	agx_frame_encode(&work->frame, &r->pass);
	work->frame.merge_upper_x =
		cpu_to_le32(fragment_merge_upper(cmd->isp_merge_upper_x, cmd->width_px));
	work->frame.merge_upper_y =
		cpu_to_le32(fragment_merge_upper(cmd->isp_merge_upper_y, cmd->height_px));
	fragment_registers_encode(&work->registers, r);
	fragment_partial_state_encode(&work->partial, &r->pass);
	agx_params_encode(&work->params, AGX_G16_RENDER_ENCODER_ID, cmd->sampler_heap,
			  cmd->sampler_count);
	work->process_empty_tiles = cpu_to_le32(agx_processes_empty_tiles(cmd));
	work->unk_ba8 = cpu_to_le32(1);
	work->multisampled = cpu_to_le32(cmd->samples > 1);

	agx_g16_render_tail_encode(&work->tail, r, &args->fragment,
				   AGX_G16_RENDER_VA(r, fragment_records));
	agx_g16_stamps_encode(&work->tail.stamps, &r->fragment,
			      AGX_G16_RENDER_VA(r, fragment_driver_stamp), true);
	work->tail.times.internal.end = cpu_to_le64(end_time);
	work->tail.unk_8f = cpu_to_le32(0x113a000);
	work->unk_c84 = cpu_to_le32(1);
}

static void fragment_start_encode(struct agx_g16_fragment_microseq *seq,
				  const struct agx_g16_render *r)
{
	u64 scene = agx_g16_scene_va(r);

	seq->start.opcode = cpu_to_le32(AGX_G16_OP_START_FRAGMENT);
	seq->start.registers = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.registers));
	seq->start.scene = cpu_to_le64(scene);
	seq->start.stats = cpu_to_le64(r->args->fragment.stats);
	seq->start.fw_busy = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_busy));
	seq->start.partial_renders =
		cpu_to_le64(scene + offsetof(struct agx_abi_tvb_scene, partial_renders));
	seq->start.fw_bb0 = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_bb0));
	seq->start.fw_bb4 = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_bb4));
	seq->start.queue_info = cpu_to_le64(r->fragment.queue_info);
	seq->start.work = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment));
	seq->start.context_slot = cpu_to_le32(r->args->command.context_slot);
	seq->start.vertex_counter = cpu_to_le32(agx_g16_vertex_counter(r));
	seq->start.tvb_slot = cpu_to_le32(r->args->tvb.slot);
	seq->start.fw_a58 = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_a58));
	seq->start.fw_start = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.tail.fw_start));
	seq->start.uuid = cpu_to_le32(r->fragment.uuid);
	seq->start.pool.pool = cpu_to_le64(r->args->command.pool);
	seq->start.pool.status_page_gpu = cpu_to_le64(AGX_G16_SCRATCH_GPU(r, fragment_page));
	seq->start.event_slot = cpu_to_le32(r->fragment.event_slot);
	seq->start.unk_1e4 = cpu_to_le32(1);
}

static void fragment_finish_encode(struct agx_g16_fragment_microseq *seq,
				   const struct agx_g16_render *r)
{
	seq->finish.opcode = cpu_to_le32(AGX_G16_OP_FINISH_FRAGMENT);
	seq->finish.uuid = cpu_to_le32(r->fragment.uuid);
	seq->finish.fw_stamp = cpu_to_le64(r->fragment.fw_stamp);
	seq->finish.stamp_value = cpu_to_le32(r->fragment.stamp_value);
	seq->finish.scene = cpu_to_le64(agx_g16_scene_va(r));
	seq->finish.tvb_manager = cpu_to_le64(agx_g16_tvb_manager_va(r));
	seq->finish.unk_2b4 = cpu_to_le32(1);
	seq->finish.stats = cpu_to_le64(r->args->fragment.stats);
	seq->finish.fw_bb0 = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_bb0));
	seq->finish.fw_bb4 = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_bb4));
	seq->finish.fw_busy = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_busy));
	seq->finish.queue_info = cpu_to_le64(r->fragment.queue_info);
	seq->finish.work = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment));
	seq->finish.context_slot = cpu_to_le32(r->args->command.context_slot);
	seq->finish.fw_a58 = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.fw_a58));
	seq->finish.start_pool = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment_microseq.start.pool));
	seq->finish.restart = cpu_to_le32(-(s32)offsetof(typeof(*seq), finish));
	seq->finish.fw_finish = cpu_to_le64(AGX_G16_RENDER_VA(r, fragment.tail.fw_finish));
	seq->finish.unk_335 = 1;
	seq->finish.unk_339 = 1;
	seq->finish.unk_33a = 0x11;
}

void agx_g16_fragment_encode(struct agx_g16_render_slot *slot, const struct agx_g16_render *r)
{
	struct agx_g16_fragment_microseq *seq = &slot->fragment_microseq;
	const struct agx_g16_run_args run =
		agx_g16_render_run_args(&r->args->fragment, AGX_G16_RENDER_VA(r, fragment.tail),
					AGX_G16_RENDER_VA(r, fragment.params));

	fragment_work_encode(&slot->fragment, r);

	memset(seq, 0, sizeof(*seq));
	fragment_start_encode(seq, r);
	agx_g16_run_encode(&seq->run, &r->fragment, &run);
	fragment_finish_encode(seq, r);
	seq->end = cpu_to_le32(AGX_G16_OP_END);
}
