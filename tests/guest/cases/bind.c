// SPDX-License-Identifier: GPL-2.0-only
/* VM_BIND, judged by what the model reaches through the driver's page tables. */
#include <stdlib.h>

#include "test.h"

#define SINGLE_PAGE	DRM_ASAHI_BIND_SINGLE_PAGE
#define UNBIND		DRM_ASAHI_BIND_UNBIND

/* A free area that starts just below the end of a last-level page table. */
#define AREA		(VA_HEAP + SZ_1G - 2 * GPU_PAGE)

enum { TAG_A = 0xa, TAG_B = 0xb };

static u64 page(u64 index)
{
	return AREA + index * GPU_PAGE;
}

static struct bo object(struct client *c, u32 tag)
{
	return tagged_bo(c, 8, tag, DRM_ASAHI_GEM_VM_PRIVATE);
}

static void map_pages(struct client *c, u64 first, u64 count, const struct bo *bo, u64 from,
		      u32 flags)
{
	vm_map(c, page(first), count * GPU_PAGE, bo, from * GPU_PAGE, flags);
}

/*
 * Holds the start of the area against a picture of it, one word a page: "." is a hole, "A3" is
 * page 3 of object A, writable, and "a3" is the same, read-only. A hole lies on either side.
 */
static void expect_area(struct client *c, const char *picture)
{
	char *rest = strdupa(picture);
	u64 va = AREA;

	context("%s", picture);
	gpu_enter(c);
	expect_gpu_hole(va - GPU_PAGE);
	for (; rest; va += GPU_PAGE) {
		const char *word = strsep(&rest, " ");
		unsigned long code = strtoul(word, NULL, 16);
		const char *rights = *word < 'a' ? "rw" : "r";

		if (*word == '.')
			expect_gpu_hole(va);
		else
			expect_gpu_word(va, page_tag(code >> 4, code & 0xf), rights);
	}
	expect_gpu_hole(va);
}

TEST(bind, whole_object_and_part)
{
	struct client *c = client_open();
	struct bo a = object(c, TAG_A);

	map_pages(c, 0, 8, &a, 0, BIND_RW);
	map_pages(c, 9, 2, &a, 5, BIND_RO);
	expect_area(c, "A0 A1 A2 A3 A4 A5 A6 A7 . a5 a6");
}

TEST(bind, write_alone)
{
	struct client *c = client_open();
	struct bo a = object(c, TAG_A);

	bo_bind(c, &a, AREA, DRM_ASAHI_BIND_WRITE);
	gpu_enter(c);
	expect_gpu_word(page(1), page_tag(TAG_A, 1), "w");
}

TEST(bind, shadow_and_the_same_bind_again)
{
	struct client *c = client_open();
	struct bo a = object(c, TAG_A);

	bo_bind(c, &a, AREA, BIND_RW);
	for (int i = 0; i < 3; i++) {
		bo_bind(c, &a, VA_SHADOW, BIND_RO);
		gpu_enter(c);
		expect_gpu_word(page(7), page_tag(TAG_A, 7), "rw");
		expect_gpu_word(VA_SHADOW + 7 * GPU_PAGE, page_tag(TAG_A, 7), "r");
	}
}

TEST(bind, over_live_mappings)
{
	struct client *c = client_open();
	struct bo a = object(c, TAG_A), b = object(c, TAG_B);

	map_pages(c, 0, 8, &a, 0, BIND_RW);
	expect_area(c, "A0 A1 A2 A3 A4 A5 A6 A7");
	map_pages(c, 3, 2, &b, 0, BIND_RW);
	expect_area(c, "A0 A1 A2 B0 B1 A5 A6 A7");
	map_pages(c, 0, 1, &b, 7, BIND_RO);
	map_pages(c, 7, 2, &b, 5, BIND_RW);
	expect_area(c, "b7 A1 A2 B0 B1 A5 A6 B5 B6");
	map_pages(c, 2, 4, &a, 2, BIND_RO);
	expect_area(c, "b7 A1 a2 a3 a4 a5 A6 B5 B6");
	map_pages(c, 0, 8, &b, 0, BIND_RW);
	expect_area(c, "B0 B1 B2 B3 B4 B5 B6 B7 B6");
}

TEST(bind, single_page_keeps_its_offset_when_split)
{
	struct client *c = client_open();
	struct bo a = object(c, TAG_A), b = object(c, TAG_B);

	map_pages(c, 0, 10, &a, 7, BIND_RW | SINGLE_PAGE);
	map_pages(c, 2, 2, &b, 0, BIND_RW);
	vm_unmap(c, page(6), GPU_PAGE);
	expect_area(c, "A7 A7 B0 B1 A7 A7 . A7 A7 A7");
	map_pages(c, 3, 5, &a, 0, BIND_RO | SINGLE_PAGE);
	map_pages(c, 5, 1, &b, 4, BIND_RW);
	expect_area(c, "A7 A7 B0 a0 a0 B4 a0 a0 A7 A7");
	bo_close(c, &a);
	expect_area(c, ". . B0 . . B4");
}

TEST(bind, single_page_over_gibibytes)
{
	const u64 size = 4 * SZ_1G, step = size / 16 + GPU_PAGE;
	struct client *c = client_open();
	struct bo a = tagged_bo(c, 1, TAG_A, 0);

	vm_map(c, AREA, size, &a, 0, BIND_RO | SINGLE_PAGE);
	for (u64 at = step; at < size; at += step)
		vm_unmap(c, AREA + at, GPU_PAGE);
	gpu_enter(c);
	for (u64 at = step; at < size; at += step) {
		expect_gpu_word(AREA + at - GPU_PAGE, page_tag(TAG_A, 0), "r");
		expect_gpu_hole(AREA + at);
		expect_gpu_word(AREA + at + GPU_PAGE, page_tag(TAG_A, 0), "r");
	}
	expect_gpu_word(AREA + size - GPU_PAGE, page_tag(TAG_A, 0), "r");
	expect_gpu_hole(AREA + size);
}

TEST(bind, unbind_over_holes)
{
	struct client *c = client_open();
	struct bo a = object(c, TAG_A), b = object(c, TAG_B);

	vm_unmap(c, VA_SHADOW, 16 * SZ_1G);
	map_pages(c, 0, 2, &a, 0, BIND_RW);
	map_pages(c, 3, 1, &b, 0, BIND_RW);
	map_pages(c, 5, 3, &a, 5, BIND_RW);
	expect_area(c, "A0 A1 . B0 . A5 A6 A7");
	vm_unmap(c, page(1), 5 * GPU_PAGE);
	expect_area(c, "A0 . . . . . A6 A7");
	vm_unmap(c, page(0), 64 * GPU_PAGE);
	expect_area(c, ". . . . . . . .");
}

TEST(bind, operations_apply_in_order)
{
	struct client *c = client_open();
	struct bo a = object(c, TAG_A), b = object(c, TAG_B);
	const struct drm_asahi_gem_bind_op ops[] = {
		{ BIND_RW, a.handle, 0, 6 * GPU_PAGE, page(0) },
		{ UNBIND, 0, 0, 3 * GPU_PAGE, page(1) },
		{ BIND_RO, b.handle, GPU_PAGE, 3 * GPU_PAGE, page(2) },
		{ BIND_RW, a.handle, 0, GPU_PAGE, page(3) },
	};

	vm_bind(c, ops, ARRAY_SIZE(ops));
	expect_area(c, "A0 . b1 A0 b3 A5");
}

/* The driver must foresee each of these cuts, since it allocates nothing once it has begun. */
TEST(bind, one_call_cuts_old_and_new_mappings_in_two)
{
	struct client *c = client_open();
	struct bo a = object(c, TAG_A), b = object(c, TAG_B);
	const struct drm_asahi_gem_bind_op ops[] = {
		{ UNBIND, 0, 0, GPU_PAGE, page(3) },
		{ BIND_RW, b.handle, 0, GPU_PAGE, page(1) },
		{ BIND_RW, b.handle, 0, GPU_PAGE, page(5) },
		{ BIND_RO, b.handle, 0, 3 * GPU_PAGE, page(8) },
		{ UNBIND, 0, 0, GPU_PAGE, page(9) },
	};

	map_pages(c, 0, 7, &a, 0, BIND_RW);
	vm_bind(c, ops, ARRAY_SIZE(ops));
	expect_area(c, "A0 B0 A2 . A4 B0 A6 . b0 . b2");
}

TEST(bind, thousands_of_operations_flush_once)
{
	enum { OPS = 4096, PAGES = 1024 };
	static struct drm_asahi_gem_bind_op ops[OPS];
	struct client *c = client_open();
	struct bo a = object(c, TAG_A);
	struct counter by_page, by_asid;
	int expected[PAGES];

	memset(expected, -1, sizeof(expected));
	for (int i = 0; i < OPS; i++) {
		int at = random() % PAGES, from = random() % 9 - 1;

		ops[i] = (struct drm_asahi_gem_bind_op){ UNBIND, 0, 0, GPU_PAGE, page(at) };
		if (from >= 0) {
			ops[i].flags = BIND_RW;
			ops[i].handle = a.handle;
			ops[i].offset = from * GPU_PAGE;
		}
		expected[at] = from;
	}

	gpu_enter(c);
	by_page = counter_start("tlbi_page");
	by_asid = counter_start("tlbi_asid");
	vm_bind(c, ops, OPS);
	CHECK_LT(counted(by_page) + counted(by_asid), OPS / 16);

	gpu_enter(c);
	for (int at = 0; at < PAGES; at++) {
		if (expected[at] < 0)
			expect_gpu_hole(page(at));
		else
			expect_gpu_word(page(at), page_tag(TAG_A, expected[at]), "rw");
	}
}

TEST(bind, close_removes_mappings_from_every_vm_of_the_file)
{
	struct client *c = client_open(), *sibling = client_on_file(c->fd), *other = client_open();
	struct bo a = tagged_bo(c, 2, TAG_A, 0), theirs = bo_import(other, bo_export(c, &a));

	map_pages(c, 0, 2, &a, 0, BIND_RW);
	map_pages(c, 3, 1, &a, 1, BIND_RO);
	map_pages(sibling, 0, 2, &a, 0, BIND_RW);
	map_pages(other, 0, 2, &theirs, 0, BIND_RW);
	expect_area(sibling, "A0 A1");
	driver_settle();
	bo_close(c, &a);
	expect_area(c, ". . . .");
	expect_area(sibling, ". .");
	expect_area(other, "A0 A1");
}

TEST(bind, close_spares_what_replaced_the_object)
{
	struct client *c = client_open();
	struct bo a = object(c, TAG_A), b = object(c, TAG_B);

	map_pages(c, 0, 4, &a, 0, BIND_RW);
	map_pages(c, 1, 2, &b, 0, BIND_RW);
	bo_close(c, &a);
	expect_area(c, ". B0 B1 .");
}

TEST(bind, deferred_close_spares_a_later_bind)
{
	struct client *c = client_open();
	struct bo a = object(c, TAG_A), b = object(c, TAG_B);
	struct gate gate = gate_create(c);
	u32 done;

	map_pages(c, 0, 4, &a, 0, BIND_RW);
	done = submit(c, c->queue, command_create(c, COMPUTE), gate.sync);
	bo_close(c, &a);
	map_pages(c, 1, 2, &b, 0, BIND_RW);

	c->queue = queue_create(c, DRM_ASAHI_PRIORITY_MEDIUM);
	expect_area(c, "A0 B0 B1 A3");
	gate_open(&gate);
	CHECK_EQ(sync_result(c, done), 0);
	driver_settle();
	expect_area(c, ". B0 B1 .");
}

TEST(bind, next_job_walks_the_stream_bound_last)
{
	struct client *c = client_open();
	struct bo streams = bo_create(c, 4 * GPU_PAGE, 0);
	u32 busy;

	bo_map(c, &streams);
	for (unsigned int i = 0; i < 4; i++)
		cdm_stream_write(streams.cpu + i * GPU_PAGE, i + 1);

	for (unsigned int i = 0; i < 4; i++) {
		context("stream %u", i);
		/* The VM has a job on the GPU as each bind begins. */
		model_set("pause=1");
		busy = submit(c, c->queue, command_create(c, RENDER), 0);
		wait_in_flight(1);
		if (chip_has(GATED_UNMAP))
			model_set("work_ns=20000000 pause=0");
		map_pages(c, 0, 1, &streams, i, BIND_RO);
		model_set("pause=0");
		CHECK_EQ(run(c, as_compute(compute_at(AREA, i + 1))), 0);
		CHECK_EQ(model_get("compute_launches"), i + 1);
		CHECK_EQ(sync_result(c, busy), 0);
	}
}

TEST(bind, edges_of_the_address_space)
{
	struct client *c = client_open();
	struct range kernel = c->chip->kernel;
	u64 edges[4 + 2 * ARRAY_SIZE(c->chip->reserved)];
	size_t count = 0;
	struct bo a;

	if (kernel.end == c->params.vm_end) {
		kernel.end -= SZ_1G;
		c = client_with_kernel_range(c->fd, kernel);
	}
	edges[count++] = c->params.vm_start;
	edges[count++] = c->params.vm_end - GPU_PAGE;
	edges[count++] = kernel.start - GPU_PAGE;
	edges[count++] = kernel.end;
	for (size_t i = 0; i < c->chip->reserved_count; i++) {
		edges[count++] = c->chip->reserved[i].start - GPU_PAGE;
		edges[count++] = c->chip->reserved[i].end;
	}

	a = tagged_bo(c, count, TAG_A, DRM_ASAHI_GEM_VM_PRIVATE);
	for (size_t i = 0; i < count; i++)
		vm_map(c, edges[i], GPU_PAGE, &a, i * GPU_PAGE, BIND_RW);
	for (enum kind kind = 0; kind < KINDS; kind++) {
		CHECK_EQ(run(c, command_create(c, !kind)), 0);
		for (size_t i = 0; i < count; i++)
			expect_gpu_word(edges[i], page_tag(TAG_A, i), "rw");
	}
}

struct longer_op {
	struct drm_asahi_gem_bind_op op;
	u64 tail;
};

TEST(bind, strides)
{
	struct client *c = client_open();
	struct bo a = object(c, TAG_A);
	struct longer_op ops[] = {
		{ .op = { BIND_RW, a.handle, 0, GPU_PAGE, page(0) } },
		{ .op = { BIND_RO, a.handle, GPU_PAGE, GPU_PAGE, page(1) }, .tail = BIT(63) },
	};
	struct drm_asahi_vm_bind args = bind_args(c, ops, ARRAY_SIZE(ops));

	REFUSE(c, VM_BIND, args, stride, sizeof(*ops), EINVAL);
	REFUSE(c, VM_BIND, args, stride, 0, EINVAL);

	/* A shorter operation has no address, and no bind can be at 0. */
	args.num_binds = 1;
	args.stride = offsetof(struct drm_asahi_gem_bind_op, addr);
	expect_refusal(c, DRM_IOCTL_ASAHI_VM_BIND, &args, EINVAL, "stride|addr");
	expect_area(c, ". .");

	ops[1].tail = 0;
	args.num_binds = ARRAY_SIZE(ops);
	args.stride = sizeof(*ops);
	ACCEPT(c, VM_BIND, &args);
	expect_area(c, "A0 a1");
}

TEST(bind, call_refusals)
{
	struct client *c = client_open();
	struct bo a = object(c, TAG_A);
	struct drm_asahi_gem_bind_op op = { BIND_RW, a.handle, 0, GPU_PAGE, AREA };
	struct drm_asahi_vm_bind good = bind_args(c, &op, 1), none = bind_args(c, NULL, 0);

	REFUSE(c, VM_BIND, good, pad, 1, EINVAL);
	REFUSE(c, VM_BIND, good, vm_id, 0, ENOENT);
	REFUSE(c, VM_BIND, good, vm_id, UNKNOWN_ID, ENOENT);
	REFUSE(c, VM_BIND, good, userptr, BAD_POINTER, EFAULT);
	ACCEPT(c, VM_BIND, &none);
	expect_area(c, ".");
	ACCEPT(c, VM_BIND, &good);
	expect_area(c, "A0");
}

/* A good unbind goes first, and must not take effect. */
static void refuse_op(struct client *c, struct drm_asahi_gem_bind_op op, int error,
		      const char *fields)
{
	struct drm_asahi_gem_bind_op ops[] = { { UNBIND, 0, 0, GPU_PAGE, page(0) }, op };
	struct drm_asahi_vm_bind args = bind_args(c, ops, ARRAY_SIZE(ops));

	context("flags %#x, handle %u, offset %#llx, range %#llx, addr %#llx", op.flags, op.handle,
		op.offset, op.range, op.addr);
	expect_refusal(c, DRM_IOCTL_ASAHI_VM_BIND, &args, error, fields);
	expect_gpu_word(page(0), page_tag(TAG_A, 0), "rw");
}

#define REFUSE_OP(c, good, field, value, error)			\
	do {							\
		struct drm_asahi_gem_bind_op bad = (good);	\
								\
		bad.field = (value);				\
		refuse_op(c, bad, error, #field);		\
	} while (0)

/* @op covers two pages. */
static void refuse_bad_ranges(struct client *c, struct drm_asahi_gem_bind_op op)
{
	const struct range kept[] = {
		c->chip->kernel, c->chip->reserved[0], c->chip->reserved[1], c->chip->reserved[2],
	};

	REFUSE_OP(c, op, addr, op.addr + 0x1000, EINVAL);
	REFUSE_OP(c, op, range, 0x1000, EINVAL);
	REFUSE_OP(c, op, range, 0, EINVAL);
	REFUSE_OP(c, op, range, -GPU_PAGE, EINVAL);
	REFUSE_OP(c, op, addr, 0, EINVAL);
	REFUSE_OP(c, op, addr, c->params.vm_end - GPU_PAGE, EINVAL);
	REFUSE_OP(c, op, addr, -GPU_PAGE, EINVAL);
	for (size_t i = 0; i <= c->chip->reserved_count; i++) {
		REFUSE_OP(c, op, addr, kept[i].start - GPU_PAGE, EINVAL);
		REFUSE_OP(c, op, addr, kept[i].end - GPU_PAGE, EINVAL);
	}
}

static struct bo refusal_set_up(struct client *c)
{
	struct bo a = object(c, TAG_A);

	map_pages(c, 0, 3, &a, 0, BIND_RW);
	gpu_enter(c);
	return a;
}

TEST(bind, map_refusals)
{
	struct client *c = client_open(), *sibling = client_on_file(c->fd);
	struct bo a = refusal_set_up(c), foreign = object(sibling, TAG_B);
	struct drm_asahi_gem_bind_op good = { BIND_RO, a.handle, 0, 2 * GPU_PAGE, page(1) };
	struct drm_asahi_gem_bind_op repeated = good;

	refuse_bad_ranges(c, good);
	REFUSE_OP(c, good, flags, 0, EINVAL);
	REFUSE_OP(c, good, flags, SINGLE_PAGE, EINVAL);
	REFUSE_OP(c, good, flags, BIND_RW | BIT(4), EINVAL);
	REFUSE_OP(c, good, handle, 0, ENOENT);
	REFUSE_OP(c, good, handle, UNKNOWN_ID, ENOENT);
	REFUSE_OP(c, good, handle, foreign.handle, EINVAL);
	REFUSE_OP(c, good, offset, 0x1000, EINVAL);
	REFUSE_OP(c, good, offset, a.size - GPU_PAGE, EINVAL);
	REFUSE_OP(c, good, offset, -GPU_PAGE, EINVAL);
	REFUSE_OP(c, good, range, a.size + GPU_PAGE, EINVAL);
	repeated.flags |= SINGLE_PAGE;
	REFUSE_OP(c, repeated, offset, a.size, EINVAL);
	expect_area(c, "A0 A1 A2");
	vm_bind(c, &good, 1);
	expect_area(c, "A0 a0 a1");
}

TEST(bind, unbind_refusals)
{
	struct client *c = client_open();
	struct bo a = refusal_set_up(c);
	struct drm_asahi_gem_bind_op good = { UNBIND, 0, 0, 2 * GPU_PAGE, page(1) };

	refuse_bad_ranges(c, good);
	REFUSE_OP(c, good, flags, UNBIND | DRM_ASAHI_BIND_READ, EINVAL);
	REFUSE_OP(c, good, flags, UNBIND | DRM_ASAHI_BIND_WRITE, EINVAL);
	REFUSE_OP(c, good, flags, UNBIND | SINGLE_PAGE, EINVAL);
	REFUSE_OP(c, good, handle, a.handle, EINVAL);
	REFUSE_OP(c, good, offset, GPU_PAGE, EINVAL);
	expect_area(c, "A0 A1 A2");
	vm_bind(c, &good, 1);
	expect_area(c, "A0 . .");
}
