// SPDX-License-Identifier: GPL-2.0-only
/* Binding as Vulkan's sparse resources do: very many single pages, over one repeated page. */
#include <stdlib.h>

#include "measure.h"

#define AREA		(VA_HEAP + SZ_1G)
#define PER_CALL	1000

enum { TAG_REPEATED = 0xa, TAG_REAL = 0xb };

static u64 page(u64 index)
{
	return AREA + index * GPU_PAGE;
}

/* However many pages a call changes, it invalidates once for each context that the VM has. */
static void bind_batched(struct client *c, const struct drm_asahi_gem_bind_op *ops, u32 count)
{
	u64 before = tlb_invalidations();

	vm_bind(c, ops, count);
	CHECK_EQ(tlb_invalidations() - before, 1);
}

/* Binds single pages at random offsets from @first on, in a new VM. Returns the cost of one. */
static u64 random_binds(u64 size, u64 first)
{
	enum { CALLS = 100 };
	static struct drm_asahi_gem_bind_op ops[PER_CALL];
	struct client *c = client_open();
	struct bo bo = bo_create(c, size, DRM_ASAHI_GEM_VM_PRIVATE);
	u64 instructions = 0;

	context("offsets from %#llx in %#llx bytes", first, size);
	bo_map(c, &bo);
	gpu_enter(c);

	for (u64 call = 0; call < CALLS; call++) {
		const struct drm_asahi_gem_bind_op *sample = &ops[random() % PER_CALL];

		for (u64 i = 0; i < PER_CALL; i++) {
			u64 offset = first + random() % ((size - first) / GPU_PAGE) * GPU_PAGE;

			ops[i] = (struct drm_asahi_gem_bind_op){
				BIND_RW, bo.handle, offset, GPU_PAGE, page(call * PER_CALL + i)
			};
		}

		instructions -= instructions_run();
		bind_batched(c, ops, PER_CALL);
		instructions += instructions_run();

		*(u64 *)(bo.cpu + sample->offset) = page_tag(TAG_REAL, call);
		expect_gpu_word(sample->addr, page_tag(TAG_REAL, call), "rw");
	}

	return instructions / (CALLS * PER_CALL);
}

/* Needs --icount. */
TEST_OF_KIND(sparse, cost_is_free_of_size_and_offset, TEST_SPECIAL)
{
	const u64 large_size = 256 * SZ_1M, small_size = 4 * GPU_PAGE;
	u64 small = random_binds(small_size, 0);
	u64 large = random_binds(large_size, 0);
	u64 far = random_binds(large_size, large_size - small_size);

	note("instructions a bind: %llu in a small buffer, %llu in a large one, %llu at its end",
	     small, large, far);
	CHECK(large < 2 * small && small < 2 * large);
	CHECK(far < 2 * small && small < 2 * far);
}

/* Of every four holes, two stay empty and two get a page of their own. */
static bool hole_is_filled(unsigned int hole)
{
	return hole % 4 < 2;
}

TEST(sparse, holes_in_a_repeated_page)
{
	enum { PAGES = 4 * SZ_1G / GPU_PAGE, HOLES = PER_CALL, SPACING = PAGES / HOLES };
	enum { SOURCE = 2 };
	static struct drm_asahi_gem_bind_op ops[HOLES];
	struct client *c = client_open();
	struct bo repeated = tagged_bo(c, SOURCE + 1, TAG_REPEATED, 0);
	struct bo real = tagged_bo(c, 4, TAG_REAL, 0);
	u64 holes[HOLES];

	gpu_enter(c);
	vm_map(c, AREA, PAGES * GPU_PAGE, &repeated, SOURCE * GPU_PAGE,
	       BIND_RO | DRM_ASAHI_BIND_SINGLE_PAGE);

	/* Out of order, so that pieces on either side of an earlier hole are cut again. */
	for (unsigned int i = 0; i < HOLES; i++) {
		unsigned int hole = i * 389 % HOLES;

		holes[hole] = hole * SPACING + 1 + random() % (SPACING - 2);
		ops[i] = (struct drm_asahi_gem_bind_op){
			DRM_ASAHI_BIND_UNBIND, 0, 0, GPU_PAGE, page(holes[hole])
		};
		if (hole_is_filled(hole)) {
			ops[i].flags = BIND_RW;
			ops[i].handle = real.handle;
			ops[i].offset = hole % 4 * GPU_PAGE;
		}
	}
	bind_batched(c, ops, HOLES);

	gpu_enter(c);
	for (unsigned int hole = 0; hole < HOLES; hole++) {
		expect_gpu_word(page(holes[hole] - 1), page_tag(TAG_REPEATED, SOURCE), "r");
		if (hole_is_filled(hole))
			expect_gpu_word(page(holes[hole]), page_tag(TAG_REAL, hole % 4), "rw");
		else
			expect_gpu_hole(page(holes[hole]));
		expect_gpu_word(page(holes[hole] + 1), page_tag(TAG_REPEATED, SOURCE), "r");
	}
	expect_gpu_word(page(0), page_tag(TAG_REPEATED, SOURCE), "r");
	expect_gpu_word(page(PAGES - 1), page_tag(TAG_REPEATED, SOURCE), "r");

	/* Each piece still belongs to the repeated page's object, and goes with it. */
	driver_settle();
	bo_close(c, &repeated);
	gpu_enter(c);
	for (unsigned int hole = 0; hole < HOLES; hole++) {
		expect_gpu_hole(page(holes[hole] + 1));
		if (hole_is_filled(hole))
			expect_gpu_word(page(holes[hole]), page_tag(TAG_REAL, hole % 4), "rw");
	}
}
