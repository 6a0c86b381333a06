// SPDX-License-Identifier: GPL-2.0-only
/*
 * CPU mappings, touched as a virtual machine's memory would be. KVM makes a page that has only
 * been read writable with fixup_user_fault(), and so does a futex operation.
 */

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "test.h"

#define FUTEX_VALUE	0x7ab

static void write_at_once(volatile u64 *word, u64 value)
{
	*word = value;
}

static void read_then_write(volatile u64 *word, u64 value)
{
	CHECK_EQ(*word, 0);
	*word = value;
}

static void read_then_copy_to_user(volatile u64 *word, u64 value)
{
	int ends[2];

	CHECK_EQ(*word, 0);
	MUST(pipe(ends));
	CHECK_EQ(write(ends[1], &value, sizeof(value)), sizeof(value));
	CHECK_EQ(read(ends[0], (void *)word, sizeof(value)), sizeof(value));
}

static void read_then_futex(volatile u64 *word, u64 value)
{
	u32 nobody_waits = 0;

	CHECK_EQ(*word, 0);
	MUST(syscall(SYS_futex, &nobody_waits, FUTEX_WAKE_OP_PRIVATE, 1, 1L, word,
		     FUTEX_OP(FUTEX_OP_SET, value, FUTEX_OP_CMP_EQ, 0)));
}

static const struct {
	const char *name;
	void (*store)(volatile u64 *word, u64 value);
} stores[] = {
	{ "a write first", write_at_once },
	{ "a read, then a write", read_then_write },
	{ "a read, then read(2) into it", read_then_copy_to_user },
	{ "a read, then a futex operation", read_then_futex },
};

static void check_stores(struct client *c, u32 flags, bool through_dmabuf)
{
	struct bo bo = bo_create(c, ARRAY_SIZE(stores) * GPU_PAGE, flags);
	void *views[] = {
		bo_map(c, &bo),
		mmap(NULL, bo.size, PROT_READ | PROT_WRITE, MAP_SHARED, bo_export(c, &bo), 0),
	};

	CHECK(views[true] != MAP_FAILED);
	bo_bind(c, &bo, va_alloc(c, bo.size), BIND_RO);
	gpu_enter(c);

	for (size_t i = 0; i < ARRAY_SIZE(stores); i++) {
		u64 offset = i * GPU_PAGE, value = FUTEX_VALUE + i;

		context("flags %#x, through the %s: %s", flags,
			through_dmabuf ? "dma-buf" : "render node", stores[i].name);
		stores[i].store(views[through_dmabuf] + offset, value);
		CHECK_EQ(*(u64 *)(views[!through_dmabuf] + offset), value);
		expect_gpu_word(bo.va + offset, value, "r");
	}
}

TEST(mapping, every_first_touch_reaches_the_same_bytes)
{
	struct client *c = client_open();

	for (int through_dmabuf = 0; through_dmabuf <= 1; through_dmabuf++) {
		check_stores(c, 0, through_dmabuf);
		check_stores(c, DRM_ASAHI_GEM_WRITEBACK, through_dmabuf);
	}
}
