/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_PGTABLE_H
#define AGX_PGTABLE_H

#include <linux/bits.h>
#include <linux/types.h>

#define AGX_PAGE_SHIFT		14
#define AGX_PAGE_SIZE		BIT_ULL(AGX_PAGE_SHIFT)
/* Like PAGE_MASK, this keeps the page and drops the offset within it. */
#define AGX_PAGE_MASK		(~(AGX_PAGE_SIZE - 1))

#define AGX_VA_BITS		42
#define AGX_PA_BITS		42

/* What one entry of a middle table, and one of a root, covers. */
#define AGX_MIDDLE_SHIFT	25
#define AGX_MIDDLE_SPAN		BIT_ULL(AGX_MIDDLE_SHIFT)
#define AGX_ROOT_SHIFT		36
#define AGX_ROOT_ENTRIES	(1U << (AGX_VA_BITS - AGX_ROOT_SHIFT))
#define AGX_TABLE_LEVELS	3

#define AGX_PTE_TYPE		GENMASK_ULL(1, 0)
#define AGX_PTE_VALID		3ULL
#define AGX_PTE_CACHED		0ULL
#define AGX_PTE_DEVICE		BIT_ULL(2)
#define AGX_PTE_SHARED		BIT_ULL(3)
#define AGX_PTE_AP_FIRMWARE	BIT_ULL(6)
#define AGX_PTE_AP_GPU		BIT_ULL(7)
#define AGX_PTE_ACCESSED	BIT_ULL(10)
#define AGX_PTE_NOT_GLOBAL	BIT_ULL(11)
#define AGX_PTE_ADDRESS		GENMASK_ULL(AGX_PA_BITS - 1, AGX_PAGE_SHIFT)
/* With HOST_OWNED set, the architecture's PXN and UXN bits select the access. */
#define AGX_PTE_WRITE_ONLY	BIT_ULL(53)
#define AGX_PTE_READ_WRITE	BIT_ULL(54)
#define AGX_PTE_HOST_OWNED	BIT_ULL(55)

#define AGX_PTE_LEAF		(AGX_PTE_VALID | AGX_PTE_ACCESSED | AGX_PTE_HOST_OWNED)
#define AGX_PTE_FIRMWARE	(AGX_PTE_LEAF | AGX_PTE_AP_FIRMWARE)

/* The classes of mapping. CACHED and SHARED are about the firmware's own cache. */
#define AGX_PROT_FW_CACHED	(AGX_PTE_FIRMWARE | AGX_PTE_CACHED | AGX_PTE_READ_WRITE)
#define AGX_PROT_FW_SHARED_RO	(AGX_PTE_FIRMWARE | AGX_PTE_SHARED)
#define AGX_PROT_FW_SHARED	(AGX_PROT_FW_SHARED_RO | AGX_PTE_READ_WRITE)
#define AGX_PROT_FW_MMIO_RO	(AGX_PTE_FIRMWARE | AGX_PTE_DEVICE)
#define AGX_PROT_FW_MMIO	(AGX_PROT_FW_MMIO_RO | AGX_PTE_READ_WRITE)
#define AGX_PROT_GPU_RO		(AGX_PTE_LEAF | AGX_PTE_AP_GPU | AGX_PTE_SHARED | \
				 AGX_PTE_NOT_GLOBAL)
#define AGX_PROT_GPU_RW		(AGX_PROT_GPU_RO | AGX_PTE_READ_WRITE)
#define AGX_PROT_GPU_WO		(AGX_PROT_GPU_RO | AGX_PTE_WRITE_ONLY)

/**
 * struct agx_table_source - where a tree gets its tables
 * @alloc: returns AGX_PAGE_SIZE zeroed bytes of the linear map, aligned to their size, or NULL
 * @free: takes them back
 */
struct agx_table_source {
	u64 *(*alloc)(struct agx_table_source *source);
	void (*free)(struct agx_table_source *source, u64 *table);
};

/**
 * struct agx_pgtable - one tree of translation tables
 * @source: provides its tables
 * @root: the top table
 * @foreign: set by agx_pgtable_graft(), after which it stands in for @root
 */
struct agx_pgtable {
	struct agx_table_source *source;
	u64 *root;
	u64 *foreign;
};

static inline unsigned int agx_root_index(u64 va)
{
	return (va >> AGX_ROOT_SHIFT) % AGX_ROOT_ENTRIES;
}

/* What one entry of a table at @level covers. The root is level 0. */
static inline unsigned int agx_level_shift(unsigned int level)
{
	return AGX_ROOT_SHIFT - level * (AGX_ROOT_SHIFT - AGX_MIDDLE_SHIFT);
}

/* How much of @size bytes at @va lies in the leaf table of @va. */
static inline u64 agx_leaf_span(u64 va, u64 size)
{
	u64 room = AGX_MIDDLE_SPAN - (va & (AGX_MIDDLE_SPAN - 1));

	return size < room ? size : room;
}

int agx_pgtable_init(struct agx_pgtable *pt, struct agx_table_source *source);
void agx_pgtable_fini(struct agx_pgtable *pt);
int agx_pgtable_graft(struct agx_pgtable *pt, u64 va, u64 *middle);
const u64 *agx_pgtable_table(const struct agx_pgtable *pt, u64 va, unsigned int level);
u64 agx_pgtable_entry(const struct agx_pgtable *pt, u64 va);
u64 agx_pgtable_prot(const struct agx_pgtable *pt, u64 va);

/* Addresses and sizes are whole pages. Only a prepared range can be mapped. */
int agx_pgtable_prepare(struct agx_pgtable *pt, u64 va, u64 size);
void agx_pgtable_map(struct agx_pgtable *pt, u64 va, u64 pa, u64 size, u64 prot);
void agx_pgtable_map_repeat(struct agx_pgtable *pt, u64 va, u64 pa, u64 size, u64 prot);
void agx_pgtable_map_frames(struct agx_pgtable *pt, u64 va, const u32 *frames, u64 size, u64 prot);
void agx_pgtable_unmap(struct agx_pgtable *pt, u64 va, u64 size);

#endif /* AGX_PGTABLE_H */
