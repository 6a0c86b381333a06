// SPDX-License-Identifier: GPL-2.0-only
/* GEM_CREATE, GEM_MMAP_OFFSET, mmap and dma-bufs. */
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <linux/dma-buf.h>

#include "test.h"

#define PAGES	4
#define SIZE	(PAGES * GPU_PAGE)
#define TAG	0xc0ffee

static const u32 all_flags[] = {
	0,
	DRM_ASAHI_GEM_WRITEBACK,
	DRM_ASAHI_GEM_VM_PRIVATE,
	DRM_ASAHI_GEM_VM_PRIVATE | DRM_ASAHI_GEM_WRITEBACK,
};

static u64 *map_shared(int fd, u64 offset, u64 size)
{
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
}

/* CPU and GPU see each other's writes to @bo through @words, with no call in between. */
static void expect_coherent(struct client *c, struct bo *bo, u64 *words)
{
	struct stamps stamps = { .handle = stamps_bind(c, bo, 0, bo->size), .values = words };
	u64 last = bo->size - sizeof(u64), before = gpu_time(c->fd);

	CHECK(words != MAP_FAILED);
	bo_bind(c, bo, va_alloc(c, bo->size), BIND_RW);
	CHECK_EQ(run(c, command_stamped(command_create(c, COMPUTE), &stamps, 0)), 0);
	CHECK_LE(before, words[STAMP_END]);
	expect_gpu_word(bo->va + STAMP_END * sizeof(u64), words[STAMP_END], "rw");
	words[last / sizeof(u64)] = before;
	expect_gpu_word(bo->va + last, before, "rw");
}

TEST(gem, new_objects_are_zero)
{
	struct client *c = client_open();

	/* Each object dirties memory that the next ones are likely to get. */
	for (size_t i = 0; i < 2 * ARRAY_SIZE(all_flags); i++) {
		struct bo bo = bo_create(c, SIZE, all_flags[i % ARRAY_SIZE(all_flags)]);
		const u64 *words = bo_map(c, &bo);

		CHECK_EQ(bo.size, SIZE);
		for (size_t at = 0; at < SIZE / sizeof(u64); at++)
			CHECK_EQ(words[at], 0);
		memset(bo.cpu, 0xff, SIZE);
		bo_close(c, &bo);
	}
}

TEST(gem, every_mode_is_coherent)
{
	struct client *c = client_open();

	for (size_t i = 0; i < ARRAY_SIZE(all_flags); i++) {
		struct bo bo = tagged_bo(c, PAGES, TAG + i, all_flags[i]);

		context("flags %#x", all_flags[i]);
		bo_bind(c, &bo, va_alloc(c, SIZE), BIND_RO);
		gpu_enter(c);
		expect_gpu_word(bo.va + GPU_PAGE, page_tag(TAG + i, 1), "r");
		if (!(all_flags[i] & DRM_ASAHI_GEM_VM_PRIVATE))
			expect_coherent(c, &bo, bo.cpu);
	}
}

TEST(gem, create_refusals)
{
	struct client *c = client_open();
	struct drm_asahi_gem_create good = { .size = SIZE };
	struct drm_asahi_gem_create private = { SIZE, DRM_ASAHI_GEM_VM_PRIVATE, c->vm, 0, 0 };

	REFUSE(c, GEM_CREATE, good, flags, BIT(2), EINVAL);
	REFUSE(c, GEM_CREATE, good, flags, BIT(31), EINVAL);
	REFUSE(c, GEM_CREATE, good, vm_id, c->vm, EINVAL);
	REFUSE(c, GEM_CREATE, good, pad, 1, EINVAL);
	REFUSE(c, GEM_CREATE, good, size, 0, EINVAL);
	REFUSE(c, GEM_CREATE, good, size, ~0ull, ENOMEM);
	REFUSE(c, GEM_CREATE, good, size, 64 * SZ_1G, ENOMEM);
	REFUSE(c, GEM_CREATE, private, vm_id, 0, ENOENT);
	REFUSE(c, GEM_CREATE, private, vm_id, UNKNOWN_ID, ENOENT);

	/* Handles are the lowest free ones, so no refusal took one. */
	ACCEPT(c, GEM_CREATE, &good);
	ACCEPT(c, GEM_CREATE, &private);
	CHECK_EQ(good.handle, c->data.handle + 1);
	CHECK_EQ(private.handle, good.handle + 1);
}

TEST(gem, private_object_is_not_exported)
{
	struct client *c = client_open();
	struct drm_prime_handle args = { .handle = c->data.handle, .flags = DRM_RDWR };

	CHECK_EQ(try_ioctl(c->fd, DRM_IOCTL_PRIME_HANDLE_TO_FD, &args), EINVAL);
}

TEST(gem, private_object_outlives_its_vm)
{
	struct client *c = client_open();
	struct bo bo = tagged_bo(c, PAGES, TAG, DRM_ASAHI_GEM_VM_PRIVATE);

	bo_bind(c, &bo, va_alloc(c, SIZE), BIND_RW);
	queue_destroy(c, c->queue);
	vm_destroy(c->fd, c->vm);
	driver_settle();
	CHECK_EQ(*map_shared(c->fd, bo_mmap_offset(c, &bo), SIZE), page_tag(TAG, 0));
	bo_close(c, &bo);
}

TEST(gem, mmap_refusals)
{
	struct client *c = client_open();
	struct bo bo = bo_create(c, SIZE, 0);
	struct drm_asahi_gem_mmap_offset good = { .handle = bo.handle };

	REFUSE(c, GEM_MMAP_OFFSET, good, flags, 1, EINVAL);
	REFUSE(c, GEM_MMAP_OFFSET, good, handle, 0, ENOENT);
	REFUSE(c, GEM_MMAP_OFFSET, good, handle, UNKNOWN_ID, ENOENT);
	ACCEPT(c, GEM_MMAP_OFFSET, &good);
	CHECK(map_shared(c->fd, good.offset, SIZE + GPU_PAGE) == MAP_FAILED && errno == EINVAL);
	CHECK(map_shared(device_open(), good.offset, SIZE) == MAP_FAILED && errno == EACCES);
	CHECK(mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE, c->fd, good.offset) ==
	      MAP_FAILED && errno == EINVAL);
}

TEST(gem, mmap_fixed_redone_and_after_close)
{
	struct client *c = client_open();
	struct bo bo = tagged_bo(c, PAGES, TAG, 0);
	u64 *fixed = shared_alloc(SIZE);

	MUST(munmap(bo.cpu, SIZE));
	bo.cpu = NULL;
	CHECK(mmap(fixed, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, c->fd,
		   bo_mmap_offset(c, &bo)) == fixed);
	bo_close(c, &bo);
	for (int i = 0; i < PAGES; i++)
		CHECK_EQ(fixed[i * GPU_PAGE / sizeof(u64)], page_tag(TAG, i));
}

TEST(gem, part_of_a_mapping_shows_the_right_pages)
{
	struct client *c = client_open();
	struct bo bo = tagged_bo(c, PAGES, TAG, 0);
	int dmabuf = bo_export(c, &bo);
	void *whole[] = {
		map_shared(c->fd, bo_mmap_offset(c, &bo), SIZE), map_shared(dmabuf, 0, SIZE),
	};

	CHECK_EQ(*map_shared(dmabuf, 3 * GPU_PAGE, GPU_PAGE), page_tag(TAG, 3));
	for (size_t i = 0; i < ARRAY_SIZE(whole); i++) {
		MUST(munmap(whole[i], 2 * GPU_PAGE));
		CHECK_EQ(*(u64 *)(whole[i] + 2 * GPU_PAGE), page_tag(TAG, 2));
	}
}

TEST(gem, export_and_import_again)
{
	struct client *c = client_open(), *other = client_open();
	struct bo bo = tagged_bo(c, PAGES, TAG, 0), theirs;
	int dmabuf = bo_export(c, &bo);

	CHECK_EQ(bo_import(c, dmabuf).handle, bo.handle);
	expect_coherent(c, &bo, map_shared(dmabuf, 0, SIZE));

	theirs = bo_import(other, dmabuf);
	CHECK_EQ(theirs.size, SIZE);
	CHECK_EQ(bo_import(other, dmabuf).handle, theirs.handle);
	bo_close(c, &bo);
	client_close(c);
	close(dmabuf);
	expect_coherent(other, &theirs, bo_map(other, &theirs));
	expect_gpu_word(theirs.va + 2 * GPU_PAGE, page_tag(TAG, 2), "rw");
}

TEST(gem, import_from_another_driver)
{
	struct client *c = client_open();
	void *words;
	int dmabuf = udmabuf_create(SIZE, &words);
	struct bo bo = bo_import(c, dmabuf);

	CHECK_EQ(bo_import(c, dmabuf).handle, bo.handle);
	close(dmabuf);
	expect_coherent(c, &bo, words);
	expect_coherent(c, &bo, bo_map(c, &bo));

	cdm_stream_write(words + GPU_PAGE, 7);
	CHECK_EQ(run(c, as_compute(compute_at(bo.va + GPU_PAGE, 7))), 0);
	CHECK_EQ(model_get("compute_launches"), 7);

	driver_settle();
	bo_close(c, &bo);
	gpu_enter(c);
	expect_gpu_hole(bo.va);
}

static int dmabuf_fence(int dmabuf)
{
	struct dma_buf_export_sync_file args = { .flags = DMA_BUF_SYNC_RW };

	MUST(ioctl(dmabuf, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &args));
	return args.fd;
}

TEST(gem, implicit_sync_is_left_to_the_client)
{
	struct client *c = client_open(), *reader = client_open();
	struct dma_buf_import_sync_file write = { .flags = DMA_BUF_SYNC_WRITE };
	struct bo bo = bo_create(c, SIZE, 0);
	struct gate gate = gate_create(c);
	int dmabuf = bo_export(c, &bo);
	u32 written, read;

	bo_bind(c, &bo, va_alloc(c, SIZE), BIND_RW);
	written = submit(c, c->queue, command_create(c, COMPUTE), gate.sync);
	CHECK(sync_file_is_signalled(dmabuf_fence(dmabuf)));

	write.fd = sync_to_file(c, written);
	MUST(ioctl(dmabuf, DMA_BUF_IOCTL_IMPORT_SYNC_FILE, &write));
	read = submit(reader, reader->queue, command_create(reader, COMPUTE),
		      sync_from_file(reader, dmabuf_fence(dmabuf)));
	driver_settle();
	CHECK(!sync_is_signalled(reader, read));
	gate_open(&gate);
	CHECK_EQ(sync_result(reader, read), 0);
	CHECK(sync_is_signalled(c, written));
}
