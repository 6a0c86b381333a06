// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 render encoder
 *
 * The vertex lane gets the command's barriers, the init item of a new TVB and
 * the vertex work. The fragment lane gets a barrier on that work, and the
 * fragment work. One notifier reports both.
 *
 * Helper programs, attachments and the flags for vertex scratch and clustering
 * go nowhere: this GPU has no known use for them.
 */

#include <linux/bitfield.h>

#include "fw/g16/agx_g16_stage_enc.h"

#define RENDER_WORKS	2

#define TILE_BUFFER_BLOCKS	GENMASK(5, 0)	/* 64 and 128 both give 0 */
#define TILE_BUFFER_MSAA_BANKS	GENMASK(20, 16)
#define TILE_BUFFER_BANK_BLOCKS	32

static u64 render_fixed_offset(struct agx_geometry geometry)
{
	return agx_g16_tail_pointers_offset(&geometry) +
	       ALIGN(geometry.tail_pointers_size, AGX_G16_PAGE_SIZE);
}

u64 agx_g16_render_scratch_size(const struct drm_asahi_cmd_render *cmd)
{
	return render_fixed_offset(agx_geometry_of(cmd)) + sizeof(struct agx_g16_render_scratch);
}

void agx_g16_render_scratch_reset(void *area, const struct drm_asahi_cmd_render *cmd)
{
	struct agx_g16_render_scratch *scratch = area + render_fixed_offset(agx_geometry_of(cmd));

	memset(scratch, 0, sizeof(*scratch));
	scratch->aux_framebuffer.unk_600 = cpu_to_le32(0x60000000);
	scratch->aux_framebuffer.unk_604 = cpu_to_le32(0x35b);
}

static u32 render_tile_buffer_config(const struct drm_asahi_cmd_render *cmd)
{
	u32 blocks = agx_tile_buffer_blocks(cmd);
	u32 config = blocks & TILE_BUFFER_BLOCKS;
	u32 banks = 1;

	if (cmd->samples == 1)
		return config;

	while (banks * TILE_BUFFER_BANK_BLOCKS < blocks)
		banks *= 2;

	return config | FIELD_PREP(TILE_BUFFER_MSAA_BANKS, banks * cmd->samples);
}

/* A program that is absent is all zero. */
static struct agx_program render_program(const struct agx_g16_render *r,
					 const struct drm_asahi_bg_eot *program, u64 flags)
{
	return (struct agx_program) {
		.resources = program->usc ? flags | program->rsrc_spec : 0,
		.address = program->usc ? r->args->usc_base + program->usc : 0,
	};
}

static void render_describe_pass(struct agx_g16_render *r)
{
	const struct drm_asahi_cmd_render *cmd = r->cmd;
	const struct agx_g16_render_args *args = r->args;
	struct agx_pass *pass = &r->pass;

	pass->cmd = cmd;
	pass->geometry = agx_geometry_of(cmd);
	r->scratch_gpu = args->scratch_gpu + render_fixed_offset(pass->geometry);

	pass->tile_map = args->scratch_gpu;
	pass->tail_pointers = args->scratch_gpu + agx_g16_tail_pointers_offset(&pass->geometry);
	pass->layer_metadata = AGX_G16_SCRATCH_GPU(r, metadata);
	pass->heap_metadata =
		pass->layer_metadata + (agx_is_layered(cmd) ? AGX_G16_LAYER_METADATA_SIZE : 0);
	pass->tiler_page = AGX_G16_SCRATCH_GPU(r, tiler_page);
	pass->aux_framebuffer = AGX_G16_SCRATCH_GPU(r, aux_framebuffer);
	pass->scene_word = agx_g16_scene_word_gpu(&args->tvb, args->scene);
	pass->scene_data = AGX_RENDER_WINDOW + agx_g16_scene_data_offset(&args->tvb, args->scene);
	pass->tvb_slot = args->tvb.slot;
	pass->tile_buffer_config = render_tile_buffer_config(cmd);
	pass->repeats_layers = true;
	pass->bg = render_program(r, &cmd->bg, AGX_BACKGROUND_RESOURCES_UNK);
	pass->eot = render_program(r, &cmd->eot, 0);
	pass->partial_bg = render_program(r, &cmd->partial_bg, AGX_BACKGROUND_RESOURCES_UNK);
	pass->partial_eot = render_program(r, &cmd->partial_eot, 0);
}

static void render_vertex_lane_encode(struct agx_g16_render_slot *slot,
				      const struct agx_g16_render *r, struct agx_g16_items *items)
{
	const struct agx_g16_render_args *args = r->args;

	agx_g16_waits_encode(slot->waits, AGX_G16_RENDER_VA(r, waits), &args->command, &r->vertex,
			     items);

	if (args->init_tvb) {
		agx_g16_tvb_init_item_encode(&slot->tvb_init, &args->tvb,
					     args->command.context_slot, r->vertex.stamp_value);
		agx_g16_items_add(items, AGX_G16_RENDER_VA(r, tvb_init));
	}

	agx_g16_vertex_encode(slot, r);
	slot->vertex_driver_stamp = cpu_to_le32(agx_g16_stamp_before(r->vertex.stamp_value));
	agx_g16_items_add(items, AGX_G16_RENDER_VA(r, vertex));
}

static void render_fragment_lane_encode(struct agx_g16_render_slot *slot,
					const struct agx_g16_render *r, struct agx_g16_items *items)
{
	/* Partial renders depend on this kind, whatever timestamps the vertex work has. */
	const struct agx_g16_wait vertex = {
		.stamp = r->vertex.fw_stamp,
		.value = r->vertex.stamp_value,
		.event_slot = r->vertex.event_slot,
		.kind = AGX_G16_BARRIER_ENGINE,
	};

	items->count = 0;
	agx_g16_barrier_encode(&slot->fragment_wait, &vertex, r->fragment.stamp_value,
			       r->fragment.uuid);
	agx_g16_items_add(items, AGX_G16_RENDER_VA(r, fragment_wait));

	agx_g16_fragment_encode(slot, r);
	slot->fragment_driver_stamp = cpu_to_le32(agx_g16_stamp_before(r->fragment.stamp_value));
	agx_g16_items_add(items, AGX_G16_RENDER_VA(r, fragment));
}

void agx_g16_render_encode(struct agx_g16_render_slot *slot, const struct drm_asahi_cmd_render *cmd,
			   const struct agx_g16_render_args *args,
			   struct agx_g16_items *vertex_items,
			   struct agx_g16_items *fragment_items)
{
	struct agx_g16_render r = {
		.cmd = cmd,
		.args = args,
		.vertex = agx_g16_work_identify(&args->vertex.lane, AGX_ENGINE_VERTEX,
						args->command.ordinal, AGX_G16_VERTEX_UUID),
		.fragment = agx_g16_work_identify(&args->fragment.lane, AGX_ENGINE_FRAGMENT,
						  args->command.ordinal, AGX_G16_FRAGMENT_UUID),
	};

	render_describe_pass(&r);
	render_vertex_lane_encode(slot, &r, vertex_items);
	render_fragment_lane_encode(slot, &r, fragment_items);

	agx_g16_notifier_encode(&slot->notifier, AGX_G16_RENDER_VA(&r, work_count),
				r.fragment.stamp_value, args->command.context_slot);
	slot->work_count = cpu_to_le32(RENDER_WORKS);
}
