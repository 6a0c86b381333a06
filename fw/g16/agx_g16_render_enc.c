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

#include "fw/g16/agx_g16_stage_enc.h"

#define RENDER_WORKS	2

u64 agx_g16_render_scratch_size(const struct drm_asahi_cmd_render *cmd)
{
	return agx_g16_geometry_of(cmd).fixed_offset + sizeof(struct agx_g16_render_scratch);
}

void agx_g16_render_scratch_reset(void *area, const struct drm_asahi_cmd_render *cmd)
{
	struct agx_g16_render_scratch *scratch = area + agx_g16_geometry_of(cmd).fixed_offset;

	memset(scratch, 0, sizeof(*scratch));
	scratch->aux_framebuffer.unk_600 = cpu_to_le32(0x60000000);
	scratch->aux_framebuffer.unk_604 = cpu_to_le32(0x35b);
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
	const struct agx_g16_render r = {
		.cmd = cmd,
		.args = args,
		.geometry = agx_g16_geometry_of(cmd),
		.vertex = agx_g16_work_identify(&args->vertex.lane, AGX_G16_ENGINE_VERTEX,
						args->command.ordinal, AGX_G16_VERTEX_UUID),
		.fragment = agx_g16_work_identify(&args->fragment.lane, AGX_G16_ENGINE_FRAGMENT,
						  args->command.ordinal, AGX_G16_FRAGMENT_UUID),
	};

	render_vertex_lane_encode(slot, &r, vertex_items);
	render_fragment_lane_encode(slot, &r, fragment_items);

	agx_g16_notifier_encode(&slot->notifier, AGX_G16_RENDER_VA(&r, work_count),
				r.fragment.stamp_value, args->command.context_slot);
	slot->work_count = cpu_to_le32(RENDER_WORKS);
}
