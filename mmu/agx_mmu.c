// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The MMU
 *
 * The host controls translation only through memory. The GPU finds a job's tree in the context
 * table, which has 64 entries. The firmware finds its own root in a reserved region, and leaves
 * one entry of it to the host, with another reserved region, "l2", as the middle table.
 *
 * The firmware can be started only once, so all that may fail comes first. But it sets up its
 * root while it starts, and until then the reserved regions are not the host's to write. The
 * firmware's space is therefore built as a tree of its own, and grafted on afterwards.
 *
 * &struct agx_mmu lasts until the device is unbound, which never happens once the firmware runs.
 *
 * Lock order within mmu/, outermost first:
 *
 * 1. &agx_vm.lock
 * 2. an object's reservation, or its &drm_gem_object.gpuva.lock
 * 3. &agx_vm.use_lock, &agx_mmu.context_lock, or a gate's lock
 *
 * What a fence waits for may take only those spinlocks.
 */

#include <linux/bitfield.h>
#include <linux/device.h>
#include <linux/dma-mapping.h>
#include <linux/gfp.h>
#include <linux/workqueue.h>

#include "mmu/agx_cache.h"
#include "mmu/agx_mmu.h"
#include "mmu/agx_space.h"
#include "mmu/agx_tlb.h"

#define TTB_VALID	BIT_ULL(0)
#define TTB_ASID	GENMASK_ULL(63, 48)

/* An entry of the context table: the roots of the two halves of the address space. */
struct context_entry {
	u64 low;
	u64 high;
};

static_assert(PAGE_SIZE == AGX_PAGE_SIZE, "agx needs a kernel with 16 KiB pages");

static u64 *table_alloc(struct agx_table_source *source)
{
	struct agx_mmu *mmu = container_of(source, struct agx_mmu, tables);
	u64 *table = (u64 *)get_zeroed_page(GFP_KERNEL_ACCOUNT | __GFP_RETRY_MAYFAIL |
					    __GFP_NOWARN);

	if (table)
		atomic_long_inc(&mmu->kernel_pages);

	return table;
}

static void table_free(struct agx_table_source *source, u64 *table)
{
	struct agx_mmu *mmu = container_of(source, struct agx_mmu, tables);

	free_page((unsigned long)table);
	atomic_long_dec(&mmu->kernel_pages);
}

static int map_regions(struct agx_mmu *mmu)
{
	const struct agx_region *all[] = { &mmu->ttbs, &mmu->pagetables, &mmu->l2 };

	return agx_region_map(&mmu->ttbs, mmu->dev, "ttbs") ?:
	       agx_region_map(&mmu->pagetables, mmu->dev, "pagetables") ?:
	       agx_region_map(&mmu->l2, mmu->dev, "l2") ?:
	       agx_regions_check_disjoint(mmu->dev, all, ARRAY_SIZE(all));
}

static void release_space(void *data)
{
	struct agx_space *space = data;

	if (!space->mmu->kept)
		agx_space_destroy(space);
}

static int create_space(struct agx_mmu *mmu, struct agx_space **space)
{
	*space = agx_space_create(mmu);

	return PTR_ERR_OR_ZERO(*space) ?: devm_add_action_or_reset(mmu->dev, release_space, *space);
}

static void release_workqueue(void *wq)
{
	destroy_workqueue(wq);
}

static int create_cleanup_wq(struct agx_mmu *mmu)
{
	mmu->cleanup_wq = alloc_workqueue("agx-cleanup", WQ_UNBOUND, 0);
	if (!mmu->cleanup_wq)
		return -ENOMEM;

	return devm_add_action_or_reset(mmu->dev, release_workqueue, mmu->cleanup_wq);
}

/* Runs after devm has undone all that uses the MMU. kmemleak does not see pages. */
static void check_no_page_is_left(void *data)
{
	struct agx_mmu *mmu = data;

	WARN_ON(!mmu->kept && atomic_long_read(&mmu->kernel_pages));
}

int agx_mmu_init(struct agx_mmu *mmu, struct device *dev, struct agx_mmu_traits traits)
{
	int err;

	*mmu = (struct agx_mmu) {
		.dev = dev,
		.traits = traits,
		.tables = { .alloc = table_alloc, .free = table_free },
	};
	spin_lock_init(&mmu->context_lock);
	agx_lender_init(&mmu->lender, 1, AGX_CONTEXT_COUNT - 1);

	err = dma_set_mask_and_coherent(dev, DMA_BIT_MASK(AGX_PA_BITS));
	if (err)
		return dev_err_probe(dev, err, "cannot use %d-bit DMA addresses\n", AGX_PA_BITS);
	dma_set_max_seg_size(dev, UINT_MAX);

	err = devm_add_action(dev, check_no_page_is_left, mmu) ?: map_regions(mmu);
	if (err)
		return err;

	return create_space(mmu, &mmu->firmware) ?: create_space(mmu, &mmu->device) ?:
	       create_cleanup_wq(mmu);
}

bool agx_mmu_is_cold(struct agx_mmu *mmu)
{
	size_t table_size = AGX_CONTEXT_COUNT * sizeof(struct context_entry);
	size_t l2_size = resource_size(&mmu->l2.res);

	agx_cache_refetch(mmu->ttbs.cpu, table_size);
	agx_cache_refetch(mmu->l2.cpu, l2_size);

	return mem_is_zero(mmu->ttbs.cpu, table_size) && mem_is_zero(mmu->l2.cpu, l2_size);
}

void agx_mmu_clear_contexts(struct agx_mmu *mmu, unsigned int first)
{
	struct context_entry *entries = (struct context_entry *)mmu->ttbs.cpu + first;
	size_t size = (AGX_CONTEXT_COUNT - first) * sizeof(*entries);

	/* The first line is shared with entries that must stay as they are. */
	agx_cache_refetch(entries, size);
	memset(entries, 0, size);
	agx_cache_publish(entries, size);
}

void agx_mmu_clear_l2(struct agx_mmu *mmu)
{
	memset(mmu->l2.cpu, 0, AGX_PAGE_SIZE);
	agx_cache_publish(mmu->l2.cpu, AGX_PAGE_SIZE);
}

void agx_mmu_keep(struct agx_mmu *mmu)
{
	mmu->kept = true;
}

int agx_mmu_attach_firmware(struct agx_mmu *mmu)
{
	u64 *link = (u64 *)mmu->pagetables.cpu + agx_root_index(AGX_FIRMWARE_VA_START);
	u64 expected = mmu->l2.res.start | AGX_PTE_VALID;
	u64 found;
	int err;

	agx_cache_refetch(link, sizeof(*link));
	agx_cache_refetch(mmu->l2.cpu, AGX_PAGE_SIZE);

	/*
	 * The firmware sets further bits in the entries that it writes. Any table but "l2" would
	 * be the firmware's own, or memory that nothing has reserved for the host to write.
	 */
	found = READ_ONCE(*link);
	if (found && (found & (AGX_PTE_ADDRESS | AGX_PTE_TYPE)) != expected)
		return dev_err_probe(mmu->dev, -EIO,
				     "the firmware's root entry for the host is %#llx; expected 0 or the \"l2\" region, %pR\n",
				     found, &mmu->l2.res);

	err = agx_pgtable_graft(&mmu->firmware->tree, AGX_FIRMWARE_VA_START, mmu->l2.cpu);
	if (err)
		return dev_err_probe(mmu->dev, err,
				     "the firmware has put mappings of its own in the \"l2\" region\n");
	mb(); /* The middle table must be in memory before it is linked or used. */

	if (!found) {
		WRITE_ONCE(*link, expected);
		agx_cache_refetch(link, sizeof(*link));
	}

	return 0;
}

void agx_mmu_write_context_locked(struct agx_mmu *mmu, unsigned int slot, const u64 *low_root,
				  const u64 *high_root, bool valid)
{
	struct context_entry *entry = (struct context_entry *)mmu->ttbs.cpu + slot;
	u64 flags = FIELD_PREP(TTB_ASID, slot) | FIELD_PREP(TTB_VALID, valid);

	lockdep_assert_held(&mmu->context_lock);

	WRITE_ONCE(entry->low, __pa(low_root) | flags);
	WRITE_ONCE(entry->high, __pa(high_root) | flags);
	agx_cache_clean(entry, sizeof(*entry));
}

static void write_context(struct agx_space *space, unsigned int slot, bool valid)
{
	agx_mmu_write_context_locked(space->mmu, slot, space->tree.root, space->empty.root, valid);
}

/* The firmware is told nothing. It takes no part in this, beyond obeying the invalidation. */
void agx_mmu_install_locked(struct agx_mmu *mmu, unsigned int slot, struct agx_space *space)
{
	struct agx_space *old = mmu->installed[slot];

	lockdep_assert_held(&mmu->context_lock);

	if (old)
		write_context(old, slot, false);
	agx_tlb_flush_context(slot);
	if (old)
		WRITE_ONCE(old->contexts, old->contexts & ~BIT_ULL(slot));

	mmu->installed[slot] = space;
	if (!space)
		return;

	WRITE_ONCE(space->contexts, space->contexts | BIT_ULL(slot));
	mb(); /* Pairs with agx_tlb_flush_range(), which must not miss a live context. */
	write_context(space, slot, true);
	mb(); /* The entry must be in memory before a job names it. */
}

void agx_mmu_install(struct agx_mmu *mmu, unsigned int slot, struct agx_space *space)
{
	guard(spinlock_irqsave)(&mmu->context_lock);

	agx_mmu_install_locked(mmu, slot, space);
	/* The firmware may have looked at the empty entry meanwhile, and remember that. */
	agx_tlb_flush_context(slot);
}
