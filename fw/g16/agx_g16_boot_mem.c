// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The M4's start-up memory
 *
 * Everything that is mapped when the firmware becomes ready, about 55 MiB in three
 * address spaces: the firmware's own, context 0, and the opening context. Gaps are
 * unmapped and all pages start zeroed.
 *
 * Pages and tables are obtained before the firmware runs, so that nothing can fail
 * afterwards. devm frees them unless agx_mmu_keep() has been called. The set is
 * constant once it has been created, and needs no lock.
 */

#include <linux/bitops.h>
#include <linux/device.h>
#include <linux/slab.h>

#include "fw/g16/abi/agx_g16_abi_pool.h"
#include "fw/g16/agx_g16_boot_mem.h"
#include "fw/g16/agx_g16_initdata.h"
#include "mmu/agx_cache.h"
#include "mmu/agx_mmu.h"
#include "mmu/agx_pages.h"
#include "mmu/agx_space.h"

#define S(offset)	AGX_G16_SHARED(offset)
#define P(offset)	AGX_G16_PRIVATE(offset)
#define PAGE		AGX_PAGE_SIZE
#define CACHED		AGX_PROT_FW_CACHED
#define SHARED		AGX_PROT_FW_SHARED
#define SHARED_RO	AGX_PROT_FW_SHARED_RO

/* Where and when an area becomes visible. */
enum stage {
	STAGE_FIRMWARE,		/* the firmware's space, after the RTKit handshake */
	STAGE_LATE,		/* the firmware's space, after the init message */
	STAGE_DEVICE,		/* context 0 */
	STAGE_OPENING,		/* the opening context */
};

struct area {
	u64 va;
	u64 size;
	u64 prot;
	enum stage stage;
};

static const struct area areas[] = {
	/* The init data, and what it points to. */
	{ AGX_G16_VA_ROOT, PAGE, SHARED_RO },
	{ AGX_G16_VA_REGION_A, PAGE, SHARED_RO },
	{ AGX_G16_VA_REGION_C, PAGE, SHARED_RO },
	{ AGX_G16_VA_EXTENT, AGX_G16_EXTENT_SIZE, SHARED },
	{ AGX_G16_VA_BUNDLE, AGX_G16_BUNDLE_SIZE, CACHED },
	{ AGX_G16_VA_POWER_AUX, PAGE, CACHED },
	{ AGX_G16_VA_TVB_TABLE, PAGE, SHARED },
	{ AGX_G16_VA_POOL_TABLE, PAGE, SHARED },
	{ AGX_G16_VA_FWCTL_STATE, PAGE, SHARED, STAGE_LATE },
	{ AGX_G16_VA_FWCTL_RING, PAGE, SHARED, STAGE_LATE },

	/* The boot queue. */
	{ AGX_G16_VA_BOOT_JOB_LIST & AGX_PAGE_MASK, PAGE, SHARED },
	{ AGX_G16_VA_BOOT_CONTEXT & AGX_PAGE_MASK, PAGE, SHARED },
	{ AGX_G16_VA_BOOT_BARRIER & AGX_PAGE_MASK, PAGE, CACHED },
	{ AGX_G16_VA_BOOT_STAMP, PAGE, SHARED },
	{ P(0x000000), 0x8000, CACHED },	/* the queue itself */
	{ S(0x010000), 0x8000, SHARED },	/* its pointers */
	{ P(0x010000), 0x8000, CACHED },	/* its ring */

	/* The opening pool. Its blocks are added by a loop. */
	{ AGX_G16_VA_OPENING_POOL, PAGE, CACHED, STAGE_LATE },
	{ AGX_G16_VA_OPENING_USE_COUNT, PAGE, SHARED, STAGE_LATE },
	{ AGX_G16_GPU_OPENING_DIRECTORY, AGX_G16_OPENING_DIRECTORY_SIZE, AGX_PROT_GPU_RW,
	  STAGE_OPENING },
	{ AGX_G16_GPU_OPENING_TABLE, AGX_G16_OPENING_TABLE_SIZE, AGX_PROT_GPU_RW, STAGE_OPENING },

	/* What jobs name. */
	{ AGX_G16_VA_POOL_USE_COUNTS, AGX_G16_POOL_ARRAY_SIZE, SHARED },
	{ AGX_G16_VA_POOL_DESCRIPTORS, AGX_G16_POOL_ARRAY_SIZE, CACHED },
	{ AGX_G16_VA_EMPTY_BUF & AGX_PAGE_MASK, PAGE, CACHED },
	{ P(0x5000000), 0xc000, CACHED },	/* ends with the compute statistics */

	/*
	 * Nothing points to the rest. They descend from macOS's address map, and no
	 * run on hardware without them has been published.
	 */
	{ AGX_G16_VA_RESUME_FLAG, PAGE, SHARED },
	{ AGX_G16_VA_RESUME_PAGE, PAGE, SHARED_RO },
	{ S(0x110000), PAGE, SHARED },		{ S(0x118000), PAGE, SHARED },
	{ S(0x120000), PAGE, SHARED },		{ S(0x140000), PAGE, SHARED },
	{ S(0x150000), PAGE, SHARED },		{ S(0x1c0000), 0x10000, SHARED },
	{ S(0x300000), PAGE, SHARED },		{ S(0x340000), PAGE, CACHED },
	{ S(0x348000), PAGE, CACHED },		{ S(0x350000), PAGE, CACHED },
	{ S(0x358000), PAGE, SHARED },		{ S(0x2000000), PAGE, SHARED },
	{ P(0x020000), 0x8c000, CACHED },	{ P(0x0b0000), 0xc0000, CACHED },
	{ P(0x178000), 0x94000, CACHED },	{ P(0x210000), 0x84000, CACHED },
	{ P(0x298000), 0xac000, CACHED },	{ P(0x348000), PAGE, CACHED },
	{ P(0x350000), PAGE, CACHED },		{ P(0x358000), 0x8000, CACHED },
	{ P(0x368000), 0x8000, CACHED },	{ P(0x378000), 0xc000, CACHED },
	{ P(0x388000), 0x34000, CACHED },	{ P(0x3c0000), 0xc4000, CACHED },
	{ P(0x488000), 0x34000, CACHED },	{ P(0x4c0000), 0x10000, CACHED },
	{ P(0x510000), PAGE, CACHED },		{ P(0x524000), PAGE, SHARED },
	{ P(0x530000), PAGE, CACHED },		{ P(0x588000), PAGE, CACHED },
	{ P(0x5b8000), PAGE, CACHED },		{ P(0x5e8000), 0x8000, CACHED },
	{ P(0x678000), PAGE, CACHED },		{ P(0x878000), 0x10000, CACHED },
	{ P(0x890000), 0x1c000, CACHED },
	{ 0x7000000000, 0x8c000, AGX_PROT_GPU_RO, STAGE_DEVICE },
	{ 0x7000090000, 0xc0000, AGX_PROT_GPU_RO, STAGE_DEVICE },
	{ 0x7000158000, 0x94000, AGX_PROT_GPU_RO, STAGE_DEVICE },
	{ 0x70001f0000, 0x84000, AGX_PROT_GPU_RO, STAGE_DEVICE },
};

/* Firmware pages that the GPU can write in context 0. The last two replace pages of an area. */
static const struct alias {
	u64 gpu_va;
	u64 fw_va;
} aliases[] = {
	{ AGX_G16_GPU_TVB_TABLE, AGX_G16_VA_TVB_TABLE },
	{ AGX_G16_GPU_POOL_TABLE, AGX_G16_VA_POOL_TABLE },
	{ 0x7000048000, P(0x068000) },
	{ 0x7000140000, P(0x160000) },
};

struct mapping {
	struct area area;
	struct agx_pages pages;
};

struct agx_g16_boot_mem {
	struct agx_mmu *mmu;
	const struct agx_g16_platform *platform;
	struct agx_space *opening;
	struct mapping mappings[ARRAY_SIZE(areas) + AGX_G16_OPENING_BLOCKS];
};

static struct agx_space *space_of(const struct agx_g16_boot_mem *mem, enum stage stage)
{
	switch (stage) {
	case STAGE_DEVICE:
		return mem->mmu->device;
	case STAGE_OPENING:
		return mem->opening;
	default:
		return mem->mmu->firmware;
	}
}

/* Context 0 is left out, since the opening context has other pages at the same addresses. */
static const struct mapping *find_mapping(const struct agx_g16_boot_mem *mem, u64 va)
{
	for (const struct mapping *m = mem->mappings; m < ARRAY_END(mem->mappings); m++)
		if (m->area.stage != STAGE_DEVICE && va - m->area.va < m->area.size)
			return m;

	return NULL;
}

/* The CPU's address for an address of the firmware or of the opening context, or NULL. */
void *agx_g16_boot_mem_cpu(const struct agx_g16_boot_mem *mem, u64 va)
{
	const struct mapping *m = find_mapping(mem, va);

	return m ? m->pages.cpu + (va - m->area.va) : NULL;
}

static void map_area(const struct agx_g16_boot_mem *mem, const struct mapping *m)
{
	agx_space_map_pages(space_of(mem, m->area.stage), m->area.va, &m->pages, 0, m->pages.count,
			    m->area.prot);
}

static int create_mapping(struct agx_g16_boot_mem *mem, struct mapping *m, struct area area)
{
	int err;

	m->area = area;
	err = agx_pages_alloc(mem->mmu, &m->pages, area.size, GFP_KERNEL) ?:
	      agx_pages_vmap(&m->pages) ?:
	      agx_space_prepare(space_of(mem, area.stage), area.va, area.size);
	if (!err && area.stage != STAGE_LATE)
		map_area(mem, m);
	return err;
}

static struct area nth_area(unsigned int n)
{
	if (n < ARRAY_SIZE(areas))
		return areas[n];

	n -= ARRAY_SIZE(areas);
	return (struct area){ AGX_G16_GPU_OPENING_BLOCKS + n * AGX_G16_POOL_BLOCK_STRIDE,
			      AGX_G16_POOL_BLOCK_SIZE, AGX_PROT_GPU_RW, STAGE_OPENING };
}

static int map_aliases(struct agx_g16_boot_mem *mem)
{
	for (const struct alias *alias = aliases; alias < ARRAY_END(aliases); alias++) {
		const struct mapping *m = find_mapping(mem, alias->fw_va);
		int err = agx_space_prepare(mem->mmu->device, alias->gpu_va, PAGE);

		if (err)
			return err;

		agx_space_map_pages(mem->mmu->device, alias->gpu_va, &m->pages,
				    (alias->fw_va - m->area.va) / PAGE, 1, AGX_PROT_GPU_RW);
	}
	return 0;
}

static int map_registers(struct agx_g16_boot_mem *mem, u64 va, u64 pa, u64 size, u64 prot)
{
	int err = agx_space_prepare(mem->mmu->firmware, va, size);

	if (!err)
		agx_space_map_phys(mem->mmu->firmware, va, pa, size, prot);
	return err;
}

static int map_window(struct agx_g16_boot_mem *mem, const struct agx_g16_window *window)
{
	u64 prot = window->writable ? AGX_PROT_FW_MMIO : AGX_PROT_FW_MMIO_RO;
	u64 va = window->va & AGX_PAGE_MASK, span = agx_g16_window_span(window);
	unsigned long instances = window->instances, n;

	for_each_set_bit(n, &instances, BITS_PER_TYPE(window->instances)) {
		u64 pa = (window->pa & AGX_PAGE_MASK) + (n << AGX_G16_INSTANCE_SHIFT);
		int err = map_registers(mem, va, pa, span, prot);

		if (err)
			return err;
		va += span;
	}
	return 0;
}

static int map_windows(struct agx_g16_boot_mem *mem)
{
	u64 sgx = mem->platform->sgx_base;

	for (struct agx_g16_window window = {}; agx_g16_next_window(&window, mem->platform);) {
		int err = map_window(mem, &window);

		if (err)
			return err;
	}

	/* The cursors are mapped a second time, and as uncached memory, not as a device. */
	return map_registers(mem, AGX_G16_VA_HOST_CURSORS, sgx + AGX_G16_SGX_HOST_CURSORS, PAGE,
			     SHARED_RO) ?:
	       map_registers(mem, AGX_G16_VA_FW_CURSORS, sgx + AGX_G16_SGX_FW_CURSORS, PAGE,
			     SHARED);
}

static int populate(struct agx_g16_boot_mem *mem)
{
	struct agx_space *opening = agx_space_create(mem->mmu);

	if (IS_ERR(opening))
		return PTR_ERR(opening);
	mem->opening = opening;

	for (unsigned int n = 0; n < ARRAY_SIZE(mem->mappings); n++) {
		int err = create_mapping(mem, &mem->mappings[n], nth_area(n));

		if (err)
			return err;
	}

	return map_aliases(mem) ?: map_windows(mem);
}

/* Neither the firmware nor the GPU has seen these tables, so nothing has to be unmapped. */
static void release_unless_kept(void *data)
{
	struct agx_g16_boot_mem *mem = data;

	if (mem->mmu->kept)
		return;

	for (struct mapping *m = mem->mappings; m < ARRAY_END(mem->mappings); m++)
		agx_pages_free(mem->mmu, &m->pages);
	if (mem->opening)
		agx_space_destroy(mem->opening);
	kfree(mem);
}

/**
 * agx_g16_boot_mem_create() - allocate the start-up memory and build its page tables
 * @mmu: its tables are not yet attached to the firmware
 * @platform: the machine; must outlive the result
 *
 * Return: the memory, or an error pointer.
 */
struct agx_g16_boot_mem *agx_g16_boot_mem_create(struct agx_mmu *mmu,
						 const struct agx_g16_platform *platform)
{
	struct agx_g16_boot_mem *mem = kzalloc_obj(*mem);
	int err;

	if (!mem)
		return ERR_PTR(-ENOMEM);

	mem->mmu = mmu;
	mem->platform = platform;
	err = devm_add_action_or_reset(mmu->dev, release_unless_kept, mem) ?: populate(mem);
	return err ? ERR_PTR(err) : mem;
}

static void flush_stage(const struct agx_g16_boot_mem *mem, enum stage stage)
{
	for (const struct mapping *m = mem->mappings; m < ARRAY_END(mem->mappings); m++)
		if (m->area.stage == stage)
			agx_space_flush(space_of(mem, stage), m->area.va, m->area.size);
}

/* Shows the firmware its memory, with all that has been written to it so far. */
int agx_g16_boot_mem_attach(struct agx_g16_boot_mem *mem)
{
	struct agx_space *firmware = mem->mmu->firmware;
	int err;

	for (const struct mapping *m = mem->mappings; m < ARRAY_END(mem->mappings); m++)
		agx_cache_clean(m->pages.cpu, m->area.size);
	mb(); /* The contents reach memory before the mappings appear. */

	err = agx_mmu_attach_firmware(mem->mmu);
	if (err)
		return err;

	/* In case a failed translation is remembered. */
	flush_stage(mem, STAGE_FIRMWARE);
	agx_space_flush(firmware, AGX_G16_VA_HOST_CURSORS, PAGE);
	agx_space_flush(firmware, AGX_G16_VA_FW_CURSORS, PAGE);
	for (struct agx_g16_window window = {}; agx_g16_next_window(&window, mem->platform);)
		agx_space_flush(firmware, window.va & AGX_PAGE_MASK,
				hweight32(window.instances) * agx_g16_window_span(&window));
	return 0;
}

void agx_g16_boot_mem_install_device(struct agx_g16_boot_mem *mem)
{
	agx_mmu_install(mem->mmu, 0, mem->mmu->device);
	agx_space_flush(mem->mmu->device, 0, BIT_ULL(AGX_VA_BITS));
}

/* Installs the opening context and maps the late pages. */
void agx_g16_boot_mem_install_opening(struct agx_g16_boot_mem *mem)
{
	agx_mmu_install(mem->mmu, AGX_G16_OPENING_CONTEXT, mem->opening);

	for (const struct mapping *m = mem->mappings; m < ARRAY_END(mem->mappings); m++)
		if (m->area.stage == STAGE_LATE)
			map_area(mem, m);
	flush_stage(mem, STAGE_LATE);
}

void agx_g16_boot_mem_flush_opening(struct agx_g16_boot_mem *mem)
{
	agx_space_flush(mem->opening, 0, BIT_ULL(AGX_VA_BITS));
}
