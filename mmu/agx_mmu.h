/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_MMU_H
#define AGX_MMU_H

#include <linux/atomic.h>
#include <linux/spinlock.h>

#include "mmu/agx_lender.h"
#include "mmu/agx_pgtable.h"
#include "mmu/agx_region.h"

#define AGX_CONTEXT_COUNT	64

/* The part of the firmware's address space that the host manages: one root entry. */
#define AGX_FIRMWARE_VA_START	0xfffffc2000000000ULL

struct agx_space;
struct agx_view;
struct device;
struct workqueue_struct;

/**
 * struct agx_mmu_traits - what is known to work on a chip
 * @coarse_tlb: only whole contexts, or everything, may be invalidated
 * @uncached_gpu: the GPU may not see the CPU's caches, so zeroed pages are cleaned from them
 */
struct agx_mmu_traits {
	bool coarse_tlb;
	bool uncached_gpu;
};

/**
 * struct agx_mmu - address translation for the whole device
 * @dev: the platform device
 * @traits: the chip's
 * @ttbs: starts with the context table, which is written under @context_lock
 * @pagetables: the firmware's own tables, root first
 * @l2: the middle table of @firmware
 * @firmware: the host's window in the firmware's address space
 * @device: the tree for context 0
 * @cleanup_wq: for teardown that may sleep and reclaim; no fence may wait for it
 * @tables: gives the spaces their tables
 * @kernel_pages: pages held as tables and in &struct agx_pages
 * @kept: the firmware may reach all of this, so it is never freed; set during probe
 * @context_lock: innermost lock, taken from interrupts too
 * @lender: lends contexts 1 and up; under @context_lock
 * @installed: the space in each context, or NULL; under @context_lock
 * @views: likewise, for the contexts that are views instead
 */
struct agx_mmu {
	struct device *dev;
	struct agx_mmu_traits traits;
	struct agx_region ttbs;
	struct agx_region pagetables;
	struct agx_region l2;
	struct agx_space *firmware;
	struct agx_space *device;
	struct workqueue_struct *cleanup_wq;
	struct agx_table_source tables;
	atomic_long_t kernel_pages;
	bool kept;

	spinlock_t context_lock; /* guards the rest */
	struct agx_lender lender;
	struct agx_space *installed[AGX_CONTEXT_COUNT];
	struct agx_view *views[AGX_CONTEXT_COUNT];
};

/* Undone by devm. Touches no register and writes to no reserved region. */
int agx_mmu_init(struct agx_mmu *mmu, struct device *dev, struct agx_mmu_traits traits);

/* Whether the context table and the l2 region are all zero, as after a reset. */
bool agx_mmu_is_cold(struct agx_mmu *mmu);

/* For regions that keep their contents over a reboot, before any context is installed. */
void agx_mmu_clear_contexts(struct agx_mmu *mmu, unsigned int first);
void agx_mmu_clear_l2(struct agx_mmu *mmu);

/* The firmware is about to start: from now on devm frees no table. */
void agx_mmu_keep(struct agx_mmu *mmu);

/*
 * Once RTKit is up, shows the firmware all that has been prepared and mapped in
 * @mmu->firmware so far. Allocates nothing. The caller then flushes those mappings.
 */
int agx_mmu_attach_firmware(struct agx_mmu *mmu);

/*
 * Puts @space, or nothing if NULL, into a context that no unfinished job names. The
 * lender is not told: it takes the context as if it were free. Never sleeps.
 */
void agx_mmu_install(struct agx_mmu *mmu, unsigned int slot, struct agx_space *space);
void agx_mmu_install_locked(struct agx_mmu *mmu, unsigned int slot, struct agx_space *space);

/* For views. */
void agx_mmu_write_context_locked(struct agx_mmu *mmu, unsigned int slot, const u64 *low_root,
				  const u64 *high_root, bool valid);

#endif /* AGX_MMU_H */
