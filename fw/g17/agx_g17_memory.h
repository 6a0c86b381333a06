/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_MEMORY_H
#define AGX_G17_MEMORY_H

#include <linux/list.h>

#include "fw/g17/agx_g17_map.h"
#include "mmu/agx_cache.h"

struct agx_mmu;
struct agx_space;

/**
 * struct agx_g17_memory - the memory and the mappings of one thing, such as a lane
 * @mmu: the device's
 * @areas: in the order in which they were added
 * @bytes: in those that have pages of their own
 * @error: the first failure, after which nothing more is added
 */
struct agx_g17_memory {
	struct agx_mmu *mmu;
	struct list_head areas;
	u64 bytes;
	int error;
};

/* For a whole object that the host has written. A barrier must follow. */
#define agx_g17_clean(object)	agx_cache_clean(object, sizeof(*(object)))

/* The same, for whole cache lines that are to be zero. */
static inline void agx_g17_zero(void *cpu, size_t size)
{
	memset(cpu, 0, size);
	agx_cache_clean(cpu, size);
}

void agx_g17_memory_init(struct agx_g17_memory *memory, struct agx_mmu *mmu);
/* Only before agx_g17_memory_map(). */
void agx_g17_memory_free(struct agx_g17_memory *memory);

/* These obtain pages and tables, and may reclaim. */
void agx_g17_memory_add(struct agx_g17_memory *memory, struct agx_space *space, u64 va, u64 size,
			u64 prot);
void agx_g17_memory_add_run(struct agx_g17_memory *memory, const struct agx_g17_run *run);
void agx_g17_memory_add_runs(struct agx_g17_memory *memory, const struct agx_g17_runs *runs);
void agx_g17_memory_alias(struct agx_g17_memory *memory, struct agx_space *space, u64 va, u64 size,
			  const struct agx_g17_memory *source, u64 source_va);
void agx_g17_memory_alias_low(struct agx_g17_memory *memory, u64 low, u64 size, u64 va);
void agx_g17_memory_share(struct agx_g17_memory *memory, struct agx_space *space,
			  const struct agx_g17_memory *source);

void agx_g17_memory_map(const struct agx_g17_memory *memory);
void *agx_g17_memory_cpu(const struct agx_g17_memory *memory, u64 va);

#endif /* AGX_G17_MEMORY_H */
