// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: M4 work slots
 *
 * A slot holds all that the firmware reads for one command. The GPU fetches the
 * register lists itself, so the descriptors' pages have an alias, at the same
 * address in context 0 and in the VM. It is read-only, because the firmware
 * follows the pointers there; and since shaders can read it, a slot is zeroed
 * before another VM gets it.
 *
 * A command has *finished* when its stamps say so, which is enough for its fence.
 * The firmware *releases* its memory somewhat later, and may not interrupt again.
 */

#include <linux/slab.h>

#include "fw/g16/abi/agx_g16_abi_compute.h"
#include "fw/g16/abi/agx_g16_abi_render.h"
#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_lanes.h"
#include "fw/g16/agx_g16_vm.h"
#include "fw/g16/agx_g16_work.h"
#include "mmu/agx_mmu.h"
#include "mmu/agx_space.h"

/**
 * struct agx_g16_slot_shape - the slots of one kind
 * @offset: of the first in the work area
 * @size: of each
 * @cached_size: how much of its start the firmware caches
 * @aliases: GPU address that corresponds to the start of the work area
 * @alias_count: how many pages an alias has
 * @alias_pages: which pages of the slot those are
 * @notifier: offset of the notifier
 * @limit: how many the device may have; together they need one page table
 * @per_vm: how many one VM may have: more than one queue can use
 */
struct agx_g16_slot_shape {
	u64 offset;
	size_t size;
	size_t cached_size;
	u64 aliases;
	unsigned int alias_count;
	unsigned int alias_pages[2];
	size_t notifier;
	unsigned int limit;
	unsigned int per_vm;
};

static const struct agx_g16_slot_shape agx_g16_slot_shapes[AGX_COMMAND_KINDS] = {
	[AGX_RENDER] = {
		.offset = SZ_32M,
		.size = sizeof(struct agx_g16_render_slot),
		.cached_size = AGX_G16_RENDER_CACHED_SIZE,
		.aliases = AGX_G16_GPU_RENDER_ALIASES,
		.alias_count = 2,
		.alias_pages = { AGX_G16_RENDER_VERTEX_PAGE, AGX_G16_RENDER_FRAGMENT_PAGE },
		.notifier = offsetof(struct agx_g16_render_slot, notifier),
		.limit = 288,
		.per_vm = 80,
	},
	[AGX_COMPUTE] = {
		.offset = 0,
		.size = sizeof(struct agx_g16_compute_slot),
		.cached_size = AGX_G16_COMPUTE_CACHED_SIZE,
		.aliases = AGX_G16_GPU_COMPUTE_ALIASES,
		.alias_count = 1,
		.notifier = offsetof(struct agx_g16_compute_slot, notifier),
		.limit = 1024,
		.per_vm = 128,
	},
};

static const size_t agx_g16_driver_stamps[AGX_ENGINES] = {
	[AGX_ENGINE_VERTEX] = offsetof(struct agx_g16_render_slot, vertex_driver_stamp),
	[AGX_ENGINE_FRAGMENT] = offsetof(struct agx_g16_render_slot, fragment_driver_stamp),
	[AGX_ENGINE_COMPUTE] = offsetof(struct agx_g16_compute_slot, driver_stamp),
};

static enum agx_command_kind agx_g16_slot_kind(struct agx_stock *stock)
{
	return stock - agx_g16_of_stock(stock)->works;
}

static struct agx_space *agx_g16_slot_space(struct agx_stock *stock, struct agx_stock_item *item)
{
	return agx_g16_vm_space(container_of(item->borrower - agx_g16_slot_kind(stock),
					     struct agx_g16_vm, works[0]));
}

unsigned int agx_g16_works_per_vm(enum agx_command_kind kind)
{
	return agx_g16_slot_shapes[kind].per_vm;
}

size_t agx_g16_work_size(enum agx_command_kind kind)
{
	return agx_g16_slot_shapes[kind].size;
}

/* Makes the page tables for the aliases of all slots of one kind. */
int agx_g16_works_prepare(struct agx_space *space, enum agx_command_kind kind)
{
	const struct agx_g16_slot_shape *shape = &agx_g16_slot_shapes[kind];

	return agx_space_prepare(space, shape->aliases + shape->offset, shape->limit * shape->size);
}

static void agx_g16_slot_map_alias(struct agx_space *space, const struct agx_g16_work *work,
				   const struct agx_g16_slot_shape *shape)
{
	for (unsigned int i = 0; i < shape->alias_count; i++)
		agx_space_map_pages(space, work->alias + i * AGX_PAGE_SIZE, &work->pages,
				    shape->alias_pages[i], 1, AGX_PROT_GPU_RO);
	agx_space_flush(space, work->alias, shape->alias_count * AGX_PAGE_SIZE);
}

static struct agx_stock_item *agx_g16_slot_create(struct agx_stock *stock, unsigned int index)
{
	struct agx_g16_work *work __free(kfree) = kzalloc_obj(*work, GFP_KERNEL);
	const struct agx_g16_slot_shape *shape = &agx_g16_slot_shapes[agx_g16_slot_kind(stock)];
	struct agx_g16 *g16 = agx_g16_of_stock(stock);
	u64 offset = shape->offset + index * shape->size;
	int err;

	if (!work)
		return ERR_PTR(-ENOMEM);

	work->va = AGX_G16_VA_WORK_AREA + offset;
	work->alias = shape->aliases + offset;

	err = agx_g16_works_prepare(g16->base.mmu->device, agx_g16_slot_kind(stock)) ?:
	      agx_g16_memory_alloc(g16, &work->pages, work->va, shape->size);
	if (err)
		return ERR_PTR(err);

	agx_g16_memory_map(g16, &work->pages, work->va, 0, shape->cached_size, AGX_PROT_FW_CACHED);
	agx_g16_memory_map(g16, &work->pages, work->va, shape->cached_size,
			   shape->size - shape->cached_size, AGX_PROT_FW_SHARED);
	agx_g16_slot_map_alias(g16->base.mmu->device, work, shape);

	return &no_free_ptr(work)->item;
}

static void agx_g16_slot_attach(struct agx_stock *stock, struct agx_stock_item *item)
{
	const struct agx_g16_slot_shape *shape = &agx_g16_slot_shapes[agx_g16_slot_kind(stock)];
	struct agx_g16_work *work = to_agx_g16_work(item);

	if (item->used)
		memset(work->pages.cpu, 0, shape->size);

	agx_g16_slot_map_alias(agx_g16_slot_space(stock, item), work, shape);
}

static void agx_g16_slot_detach(struct agx_stock *stock, struct agx_stock_item *item)
{
	u64 size = agx_g16_slot_shapes[agx_g16_slot_kind(stock)].alias_count * AGX_PAGE_SIZE;
	struct agx_space *space = agx_g16_slot_space(stock, item);

	agx_space_unmap(space, to_agx_g16_work(item)->alias, size);
	agx_space_flush(space, to_agx_g16_work(item)->alias, size);
}

static const struct agx_stock_ops agx_g16_slot_ops = {
	.create = agx_g16_slot_create,
	.attach = agx_g16_slot_attach,
	.detach = agx_g16_slot_detach,
};

void agx_g16_works_init(struct agx_g16 *g16)
{
	for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
		agx_stock_init(&g16->works[kind], &agx_g16_slot_ops, &g16->base.lock,
			       agx_g16_slot_shapes[kind].limit);
}

static bool agx_g16_work_reached(const struct agx_g16_work *work, enum agx_engine engine, u32 stamp)
{
	return agx_g16_stamp_reached(stamp, agx_g16_stamp_value(engine, work->ordinal));
}

/* The engine is done with it, though its timestamps may not be stored yet. */
bool agx_g16_work_left_engine(const struct agx_g16_work *work, enum agx_engine engine)
{
	return agx_g16_work_reached(work, engine, agx_g16_lane_stamp(work->lanes, engine));
}

/* A time that the firmware writes as a render ends. All renders of a queue have the same cell. */
u64 agx_g16_render_end_time(const struct agx_g16_work *work)
{
	const struct agx_g16_lane_memory *lane = agx_g16_lane_memory(work->lanes,
								     AGX_ENGINE_FRAGMENT);

	return le64_to_cpu(READ_ONCE(lane->end_time));
}

bool agx_g16_work_is_finished(const struct agx_g16_work *work)
{
	agx_g16_for_each_engine(engine, work->command->kind) {
		const __le32 *driver_stamp = work->pages.cpu + agx_g16_driver_stamps[engine];

		if (!agx_g16_work_reached(work, engine, le32_to_cpu(READ_ONCE(*driver_stamp))) ||
		    !agx_g16_work_left_engine(work, engine))
			return false;
	}

	/* The results, and the notifier's link, are read after the stamps. */
	dma_rmb();
	return true;
}

/* The firmware has finished with the channel slot that announced it. */
bool agx_g16_work_left_channel_locked(struct agx_g16 *g16, const struct agx_g16_work *work,
				      enum agx_engine engine)
{
	return agx_g16_channel_passed_locked(g16, agx_g16_lane_channel(g16, work->lanes, engine),
					     work->tickets[engine]);
}

/* For a finished work. */
bool agx_g16_work_is_released_locked(struct agx_g16 *g16, const struct agx_g16_work *work)
{
	enum agx_command_kind kind = work->command->kind;
	const struct agx_g16_notifier *notifier = work->pages.cpu +
						  agx_g16_slot_shapes[kind].notifier;

	lockdep_assert_held(&g16->base.lock);

	if (READ_ONCE(notifier->linked))
		return false;

	agx_g16_for_each_engine(engine, kind) {
		if (!agx_g16_lane_passed(work->lanes, engine, work->ring_end[engine]) ||
		    !agx_g16_work_left_channel_locked(g16, work, engine))
			return false;
	}

	/* Its memory is rewritten only after all of that was read. */
	dma_rmb();
	return true;
}
