// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro render lanes
 *
 * A render lane is a vertex feed, a fragment feed and a TVB, at the addresses that are
 * proven on hardware. The firmware is not told when it changes hands, but what the last
 * client could write is zeroed, except for the TVB's page list and the operand pool.
 *
 * The init data names the opening lane, whose firmware objects are part of the start-up
 * memory. The first render has a form of its own there, and later ones would need yet
 * another, so that lane runs only one.
 */

#include <linux/jiffies.h>
#include <linux/slab.h>

#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_lending.h"
#include "fw/g17/agx_g17_operands.h"
#include "fw/g17/agx_g17_vm.h"

#define AGX_G17_ITEMS_PER_RENDER	3

static void agx_g17_render_write_aux_page(struct agx_g17_render_lane *render)
{
	struct agx_g17_aux_page *page = agx_g17_memory_cpu(&render->lane.memory,
							   render->map.aux_page_gpu);

	agx_g17_encode_aux_page(page);
	agx_g17_clean(page);
}

static void agx_g17_render_lend(struct agx_g17_lane *lane)
{
	struct agx_g17_render_lane *render = to_agx_g17_render_lane(lane);

	lane->g17->base.events->tvb_lend(&render->tiler.tvb, lane->vm ? &lane->vm->base : NULL);
	if (!lane->vm)
		render->geometry = (struct agx_g17_geometry){};
	if (!lane->vm || !lane->published)
		return;

	agx_g17_tiler_scrub(&render->tiler, &lane->memory);
	agx_g17_zero(agx_g17_memory_cpu(&lane->memory, render->map.tiler_page_gpu), AGX_PAGE_SIZE);
	agx_g17_render_write_aux_page(render);
	for (int engine = 0; engine < AGX_G17_RENDER_QUEUES; engine++)
		agx_g17_zero(render->statuses[engine], AGX_PAGE_SIZE);
}

static const struct agx_g17_lane_type agx_g17_render_type = {
	.kind = AGX_RENDER,
	.feeds = AGX_G17_RENDER_QUEUES,
	.max_works = AGX_G17_RENDERS_IN_FLIGHT,
	.jobs_per_ring = AGX_G17_RING_ITEMS / AGX_G17_ITEMS_PER_RENDER,
	.lend = agx_g17_render_lend,
	.prepare = agx_g17_render_prepare,
	.publish = agx_g17_render_publish,
	.retire = agx_g17_render_retire,
};

static bool agx_g17_is_opening_lane(const struct agx_g17_render_lane *render)
{
	return render->map.tvb.pool == AGX_G17_OPENING_LANE;
}

static const struct agx_g17_memory *agx_g17_render_fw_memory(struct agx_g17_render_lane *render)
{
	return agx_g17_is_opening_lane(render) ? &render->lane.g17->boot.memory :
						 &render->lane.memory;
}

static int agx_g17_render_obtain_memory(struct agx_g17_render_lane *render)
{
	const struct agx_g17_memory *fw = agx_g17_render_fw_memory(render);
	const struct agx_g17_render_map *map = &render->map;
	bool opening = agx_g17_is_opening_lane(render);
	struct agx_g17_lane *lane = &render->lane;
	struct agx_g17_memory *memory = &lane->memory;
	struct agx_space *own = lane->view.own;
	struct agx_g17_run run;

	if (opening)
		agx_g17_memory_add(memory, own, AGX_G17_GPU_STAND_IN_SCRATCH,
				   agx_g17_geometry_of(&agx_g17_stand_in_render).size,
				   AGX_PROT_GPU_RW);
	else
		for (unsigned int i = 0; agx_g17_render_lane_run(&run, map->tvb.pool, i); i++)
			agx_g17_memory_add_run(memory, &run);

	agx_g17_memory_share(memory, own, &lane->g17->renders.pool);
	agx_g17_memory_add(memory, own, map->tiler_page_gpu, AGX_PAGE_SIZE, AGX_PROT_GPU_RW);
	agx_g17_memory_add(memory, own, map->aux_page_gpu, AGX_PAGE_SIZE, AGX_PROT_GPU_RW);
	for (int engine = 0; engine < AGX_G17_RENDER_QUEUES; engine++)
		agx_g17_memory_alias(memory, own, map->status_gpu[engine], AGX_PAGE_SIZE, fw,
				     map->status[engine]);

	/* Only the opening lane shares a leaf table with its client. */
	return agx_g17_tiler_prepare(&render->tiler, lane, &map->tvb, fw) ?:
	       agx_view_complete(&lane->view, AGX_RENDER_WINDOW, AGX_TABLE_LEVELS - !opening);
}

static struct agx_g17_render_lane *agx_g17_render_lane_create(struct agx_g17 *g17, u32 pool)
{
	struct agx_g17_render_lane *render __free(kfree) = kzalloc_obj(*render);
	const struct agx_g17_memory *fw;
	struct agx_g17_render_map *map;
	int err;

	if (!render)
		return ERR_PTR(-ENOMEM);

	map = &render->map;
	agx_g17_place_render_lane(map, pool);
	err = agx_g17_lane_init(&render->lane, g17, &agx_g17_render_type, render->works,
				map->queues[AGX_ENGINE_VERTEX].context) ?:
	      agx_g17_render_obtain_memory(render) ?:
	      g17->base.events->tvb_create(g17->base.listener, &render->tiler.tvb);
	if (err) {
		agx_g17_lane_abandon(&render->lane);
		return ERR_PTR(err);
	}

	fw = agx_g17_render_fw_memory(render);
	for (int engine = 0; engine < AGX_G17_RENDER_QUEUES; engine++) {
		agx_g17_feed_init(&render->lane.feeds[engine], &map->queues[engine],
				  map->banks[engine], fw);
		render->statuses[engine] = agx_g17_memory_cpu(fw, map->status[engine]);
	}
	agx_g17_tiler_build(&render->tiler, g17, fw);
	agx_g17_render_write_aux_page(render);
	agx_g17_memory_map(&render->lane.memory);

	return no_free_ptr(render);
}

static struct agx_stock_item *agx_g17_render_create(struct agx_stock *stock, unsigned int index)
{
	struct agx_g17_render_lane *render =
		agx_g17_render_lane_create(agx_g17_of_stock(stock),
					   AGX_G17_FIRST_RENDER_LANE + index);

	return IS_ERR(render) ? ERR_CAST(render) : &render->lane.item;
}

static const struct agx_stock_ops agx_g17_render_ops = {
	.create = agx_g17_render_create,
	.add = agx_g17_lanes_add,
	.attach = agx_g17_lanes_attach,
	.detach = agx_g17_lanes_detach,
};

static struct agx_g17_array agx_g17_array(struct agx_g17 *g17, u64 va)
{
	return (struct agx_g17_array){ va, agx_g17_cpu(g17, va) };
}

void agx_g17_renders_init(struct agx_g17 *g17)
{
	g17->renders = (struct agx_g17_renders){
		.operands = agx_g17_cpu(g17, AGX_G17_VA_RENDER_OPERANDS),
		.operand_count = agx_g17_cpu(g17, AGX_G17_VA_RENDER_OPERAND_COUNT),
		.descriptors = {
			agx_g17_array(g17, AGX_G17_VA_VERTEX_DESCRIPTORS),
			agx_g17_array(g17, AGX_G17_VA_FRAG_DESCRIPTORS),
		},
		.bind_items = agx_g17_array(g17, AGX_G17_VA_RENDER_BIND_ITEMS),
		.event_items = agx_g17_array(g17, AGX_G17_VA_RENDER_EVENT_ITEMS),
		.times = agx_g17_array(g17, AGX_G17_VA_RENDER_TIMES),
		.sliced_at = jiffies,
	};

	agx_g17_memory_init(&g17->renders.pool, g17->base.mmu);
	agx_g17_tilers_init(g17);
	agx_g17_lanes_init(g17, AGX_RENDER, &agx_g17_render_ops,
			   AGX_G17_RENDER_LANES - AGX_G17_FIRST_RENDER_LANE);
}

/* Makes the operand pool and the opening lane, or neither. Once, before any other render lane. */
int agx_g17_renders_prepare(struct agx_g17 *g17)
{
	struct agx_g17_memory *pool = &g17->renders.pool;
	struct agx_g17_render_lane *render;

	agx_g17_operands_add(pool, AGX_G17_RENDER_BANK);
	render = pool->error ? ERR_PTR(pool->error) :
			       agx_g17_render_lane_create(g17, AGX_G17_OPENING_LANE);
	if (IS_ERR(render)) {
		agx_g17_memory_free(pool);
		return PTR_ERR(render);
	}

	guard(mutex)(&g17->base.lock);
	g17->renders.opening_lane = render;

	return 0;
}

/* The lane that has the TVB that the firmware names, or NULL. */
struct agx_g17_render_lane *agx_g17_render_lane_find_locked(struct agx_g17 *g17, u64 pool)
{
	const struct agx_g17_lanes *lanes = &g17->lanes[AGX_RENDER];
	u64 index = pool - AGX_G17_FIRST_RENDER_LANE;

	lockdep_assert_held(&g17->base.lock);

	if (pool == AGX_G17_OPENING_LANE)
		return g17->renders.opening_lane;

	return index < lanes->count ? to_agx_g17_render_lane(lanes->made[index]) : NULL;
}

u64 agx_g17_render_lane_bytes(struct agx_g17_lane *lane)
{
	return lane->memory.bytes + to_agx_g17_render_lane(lane)->tiler.blocks * AGX_TVB_BLOCK_SIZE;
}
