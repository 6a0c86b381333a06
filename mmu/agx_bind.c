// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Binding
 *
 * A call is carried out in three passes. The first obtains pages and tables, which can take long
 * and needs no lock. The second, under &agx_vm.lock, makes all the mappings that the call could
 * need. Either can fail without anything having changed. The third applies the binds.
 *
 * A bind needs at most two new mappings: its own, and one for the upper part of a mapping that it
 * cuts in two, which few do. The rest of a mapping that is cut stays in the same structure, and
 * so keeps its object and its place among those that are closing.
 *
 * New entries are written straight over old ones. Clients bind while their jobs run, sometimes
 * the same pages again, and such a job must not find a hole. On a chip that needs the gate, a call
 * that changes what an address already leads to closes it before the third pass.
 */

#include <linux/sched/signal.h>

#include "mmu/agx_gem.h"
#include "mmu/agx_mapping.h"
#include "mmu/agx_space.h"

/**
 * struct bind_call - the state of agx_vm_bind()
 * @vm: what it changes
 * @prepared: addresses that are known to have tables
 * @update: what it has changed
 * @fresh: a mapping for each remaining bind that has an object, in order
 * @spare: mappings that hold nothing, one for each remaining bind that may cut another in two
 * @longest: the largest range in @fresh
 * @bind: the one being applied
 */
struct bind_call {
	struct agx_vm *vm;
	struct agx_range prepared;
	struct agx_update update;
	struct list_head fresh;
	struct list_head spare;
	u64 longest;
	const struct agx_bind *bind;
};

static struct agx_mapping *take_mapping(struct list_head *list)
{
	struct agx_mapping *mapping = list_first_entry(list, struct agx_mapping, link);

	list_del_init(&mapping->link);

	return mapping;
}

/* Unbinding goes mapping by mapping, so that holes cost nothing. */
static void drop_entries(struct bind_call *call, u64 addr, u64 range)
{
	if (!call->bind->bo)
		agx_update_unmap(&call->update, addr, range);
}

int agx_bind_step_map(struct drm_gpuva_op *op, void *priv)
{
	struct bind_call *call = priv;
	struct agx_mapping *mapping = take_mapping(&call->fresh);

	mapping->single_page = call->bind->single_page;
	drm_gpuva_map(&call->vm->base, &mapping->va, &op->map);
	agx_update_map(&call->update, call->bind);

	return 0;
}

static struct agx_mapping *clone_mapping(struct bind_call *call, struct agx_mapping *original)
{
	struct agx_mapping *clone = take_mapping(&call->spare);

	clone->va.gem.obj = original->va.gem.obj;
	clone->single_page = original->single_page;
	clone->closes_after = original->closes_after;
	if (!list_empty(&original->link))
		list_add(&clone->link, &original->link);

	scoped_guard(mutex, &clone->va.gem.obj->gpuva.lock)
		drm_gpuva_link(&clone->va, original->va.vm_bo);

	return clone;
}

int agx_bind_step_remap(struct drm_gpuva_op *op, void *priv)
{
	struct drm_gpuva_op_remap *remap = &op->remap;
	struct agx_mapping *lower = to_agx_mapping(remap->unmap->va);
	struct agx_mapping *upper = lower;
	struct bind_call *call = priv;
	u64 addr, range;

	drm_gpuva_op_remap_to_unmap_range(remap, &addr, &range);
	drop_entries(call, addr, range);

	/* drm_gpuvm knows no repeated page, and has advanced the offset. */
	if (remap->next && lower->single_page)
		remap->next->gem.offset = lower->va.gem.offset;

	if (remap->prev && remap->next)
		upper = clone_mapping(call, lower);
	drm_gpuva_remap(&lower->va, &upper->va, remap);

	return 0;
}

int agx_bind_step_unmap(struct drm_gpuva_op *op, void *priv)
{
	struct drm_gpuva *va = op->unmap.va;
	struct bind_call *call = priv;

	drop_entries(call, va->va.addr, va->va.range);
	agx_update_remove(&call->update, to_agx_mapping(va));

	return 0;
}

static int add_mapping(struct list_head *list, struct agx_vm *vm, struct agx_bo *bo)
{
	struct agx_mapping *mapping = agx_mapping_create(vm, bo);

	if (!mapping)
		return -ENOMEM;

	list_add_tail(&mapping->link, list);

	return 0;
}

/* Small binds mostly come in runs that share a leaf table. */
static int obtain_tables(struct bind_call *call, u64 start, u64 end)
{
	if (start >= call->prepared.start && end <= call->prepared.end)
		return 0;

	call->prepared.start = ALIGN_DOWN(start, AGX_MIDDLE_SPAN);
	call->prepared.end = ALIGN(end, AGX_MIDDLE_SPAN);

	return agx_space_prepare(call->vm->space, start, end - start);
}

static int obtain_memory(struct bind_call *call, const struct agx_bind *bind)
{
	if (!bind->bo)
		return 0;

	return PTR_ERR_OR_ZERO(agx_bo_pin(bind->bo)) ?:
	       obtain_tables(call, bind->addr, bind->addr + bind->range);
}

/*
 * Whether a mapping may reach beyond both ends of @bind when its turn comes. Mappings never
 * grow, so that one either does so now or is made by an earlier bind of the call.
 */
static bool may_cut_in_two(struct bind_call *call, const struct agx_bind *bind)
{
	struct drm_gpuva *va;

	if (call->longest >= bind->range + 2 * AGX_PAGE_SIZE)
		return true;

	/* The page tables tell of a free address sooner than the tree. */
	if (!agx_pgtable_entry(&call->vm->space->tree, bind->addr))
		return false;

	va = drm_gpuva_find_first(&call->vm->base, bind->addr, bind->range);

	return va && va->va.addr < bind->addr &&
	       va->va.addr + va->va.range > bind->addr + bind->range;
}

static int make_mappings(struct bind_call *call, const struct agx_bind *bind)
{
	if (may_cut_in_two(call, bind) && add_mapping(&call->spare, call->vm, NULL))
		return -ENOMEM;
	if (!bind->bo)
		return 0;

	call->longest = max(call->longest, bind->range);

	return add_mapping(&call->fresh, call->vm, bind->bo);
}

/* drm_gpuvm refuses only a range outside the VM, which the caller has ruled out. */
static int apply_bind(struct bind_call *call, const struct agx_bind *bind)
{
	struct drm_gpuvm *gpuvm = &call->vm->base;
	struct drm_gpuvm_map_req req = {
		.map.va.addr = bind->addr,
		.map.va.range = bind->range,
		.map.gem.offset = bind->offset,
	};

	call->bind = bind;
	if (!bind->bo)
		return drm_gpuvm_sm_unmap(gpuvm, call, bind->addr, bind->range);

	req.map.gem.obj = &bind->bo->base.base;

	return drm_gpuvm_sm_map(gpuvm, call, &req);
}

/* Whether @bind leaves the addresses that it shares with @va as they are. */
static bool repeats_mapping(struct agx_vm *vm, const struct agx_bind *bind, struct drm_gpuva *va)
{
	u64 offset = bind->offset + (bind->single_page ? 0 : va->va.addr - bind->addr);

	return bind->bo && va->gem.obj == &bind->bo->base.base && va->gem.offset == offset &&
	       to_agx_mapping(va)->single_page == bind->single_page &&
	       agx_pgtable_prot(&vm->space->tree, va->va.addr) == bind->prot;
}

static int close_gate_if_disruptive(struct bind_call *call, const struct agx_bind *bind)
{
	struct drm_gpuva *va;
	int err;

	/* The page tables tell of a free address sooner than the tree. */
	if (bind->range == AGX_PAGE_SIZE && !agx_pgtable_entry(&call->vm->space->tree, bind->addr))
		return 0;
	if (call->update.gate_closed)
		return 0;

	drm_gpuvm_for_each_va_range(va, &call->vm->base, bind->addr, bind->addr + bind->range) {
		if (repeats_mapping(call->vm, bind, va))
			continue;

		err = agx_gate_close(&call->vm->gate);
		if (!err)
			agx_update_take_gate(&call->update);
		return err;
	}

	return 0;
}

static int run_pass(struct bind_call *call, const struct agx_bind *binds, unsigned int count,
		    int (*pass)(struct bind_call *call, const struct agx_bind *bind))
{
	for (unsigned int i = 0; i < count; i++) {
		int err = fatal_signal_pending(current) ? -EINTR : pass(call, &binds[i]);

		if (err)
			return err;
		cond_resched();
	}

	return 0;
}

int agx_vm_bind(struct agx_vm *vm, const struct agx_bind *binds, unsigned int count)
{
	struct bind_call call = { .vm = vm };
	int err;

	err = run_pass(&call, binds, count, obtain_memory);
	if (err)
		return err;

	ACQUIRE(mutex_kill, lock)(&vm->lock);
	err = ACQUIRE_ERR(mutex_kill, &lock);
	if (err)
		return err;

	if (vm->closed)
		return -ENOENT;

	agx_update_begin(&call.update, vm);
	INIT_LIST_HEAD(&call.fresh);
	INIT_LIST_HEAD(&call.spare);

	err = run_pass(&call, binds, count, make_mappings);
	if (!err && agx_gate_is_needed(&vm->gate))
		err = run_pass(&call, binds, count, close_gate_if_disruptive);
	if (!err)
		err = run_pass(&call, binds, count, apply_bind);

	list_splice(&call.fresh, &call.update.unused);
	list_splice(&call.spare, &call.update.unused);
	agx_update_end(&call.update);

	return err;
}
