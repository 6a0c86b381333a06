// SPDX-License-Identifier: GPL-2.0-only
/* What binding costs. */
#include <stdlib.h>

#include "bench.h"

#define BINDS_PER_CALL	1000
#define SMALL_BUFFER	(4 * GPU_PAGE)
#define PAGE_STRIDE	7919

/**
 * struct binding - single pages to be bound at fresh addresses
 * @client: in whose VM
 * @bo: of which buffer
 * @first: from this offset
 * @end: up to this one
 */
struct binding {
	struct client *client;
	struct bo bo;
	u64 first;
	u64 end;
};

void bind_pages(struct client *c, const struct bo *bo, unsigned int count, u64 first, u64 end)
{
	static struct drm_asahi_gem_bind_op ops[BINDS_PER_CALL];
	u64 pages = (end - first) / GPU_PAGE;

	for (unsigned int i = 0; i < count; i++) {
		u64 offset = first + (u64)i * PAGE_STRIDE % pages * GPU_PAGE;

		ops[i % BINDS_PER_CALL] = (struct drm_asahi_gem_bind_op){
			BIND_RW, bo->handle, offset, GPU_PAGE, c->heap_next
		};
		c->heap_next += GPU_PAGE;
		if (i % BINDS_PER_CALL == BINDS_PER_CALL - 1 || i == count - 1)
			vm_bind(c, ops, i % BINDS_PER_CALL + 1);
	}
}

/* The driver's VM has run a job, so that it has a context whose TLB entries need invalidating. */
static struct client *active_client(enum subject subject)
{
	return load_create(subject_open(subject), COMPUTE, 1)->client;
}

static unsigned int binds_measured(void)
{
	return (sizes.jobs * 4 + BINDS_PER_CALL - 1) / BINDS_PER_CALL * BINDS_PER_CALL;
}

static void bind_more(void *argument)
{
	struct binding *b = argument;

	bind_pages(b->client, &b->bo, binds_measured(), b->first, b->end);
}

static u64 bind_cost(enum subject subject, u64 size, u64 first, u64 end)
{
	struct binding b = { .client = active_client(subject), .first = first, .end = end };

	b.bo = bo_create(b.client, size, DRM_ASAHI_GEM_VM_PRIVATE);
	bind_pages(b.client, &b.bo, sizes.mappings, 0, size);
	return meter_median(bind_more, &b) / binds_measured();
}

struct result measure_bind(void)
{
	u64 driver = bind_cost(DRIVER, sizes.buffer, 0, sizes.buffer);

	return (struct result){ driver, bind_cost(FLOOR, sizes.buffer, 0, sizes.buffer) };
}

struct result measure_bind_offset(void)
{
	u64 at_end = bind_cost(DRIVER, sizes.buffer, sizes.buffer - SMALL_BUFFER, sizes.buffer);

	return (struct result){ at_end, bind_cost(DRIVER, sizes.buffer, 0, SMALL_BUFFER) };
}

struct result measure_bind_size(void)
{
	u64 large = bind_cost(DRIVER, sizes.buffer, 0, sizes.buffer);

	return (struct result){ large, bind_cost(DRIVER, SMALL_BUFFER, 0, SMALL_BUFFER) };
}

static void create_and_bind(void *client)
{
	struct bo bo = bo_create(client, sizes.buffer, DRM_ASAHI_GEM_VM_PRIVATE);

	bo_bind(client, &bo, va_alloc(client, bo.size), BIND_RW);
}

struct result measure_bind_large(void)
{
	u64 driver = meter_median(create_and_bind, active_client(DRIVER));

	return (struct result){ driver, meter_median(create_and_bind, active_client(FLOOR)) };
}
