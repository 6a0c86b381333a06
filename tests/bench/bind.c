// SPDX-License-Identifier: GPL-2.0-only
/* What binding costs. */
#include <stdlib.h>

#include "bench.h"

#define BINDS_PER_CALL	1000
#define SMALL_BUFFER	(4 * GPU_PAGE)
#define PAGE_STRIDE	7919

/* Above all else in the driver's VM, so that both drivers search the same tree in the same way. */
#define AREA		(VA_SHADERS + 8 * SZ_1G)

/**
 * struct binding - single pages to be bound at free addresses
 * @client: in whose VM
 * @bo: of which buffer
 * @first: from this offset
 * @end: up to this one
 * @scattered: into the gaps between the first &sizes.mappings, rather than after the last
 * @done: how many have been bound
 */
struct binding {
	struct client *client;
	struct bo bo;
	u64 first;
	u64 end;
	bool scattered;
	u64 done;
};

static void bind_pages(struct binding *b, unsigned int count)
{
	static struct drm_asahi_gem_bind_op ops[BINDS_PER_CALL];
	u64 pages = (b->end - b->first) / GPU_PAGE;

	for (unsigned int i = 0; i < count; i++, b->done++) {
		u64 offset = b->first + b->done * PAGE_STRIDE % pages * GPU_PAGE;
		u64 page = b->scattered ? b->done * PAGE_STRIDE % sizes.mappings * 2 + 1 :
					  b->done * 2;

		ops[i % BINDS_PER_CALL] = (struct drm_asahi_gem_bind_op){
			BIND_RW, b->bo.handle, offset, GPU_PAGE, AREA + page * GPU_PAGE
		};
		if (i % BINDS_PER_CALL == BINDS_PER_CALL - 1 || i == count - 1)
			vm_bind(b->client, ops, i % BINDS_PER_CALL + 1);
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

static void bind_more(void *binding)
{
	bind_pages(binding, binds_measured());
}

/* A VM that is full of single pages from all over a buffer of @size bytes. */
static struct binding full_vm(enum subject subject, u64 size)
{
	struct binding b = { .client = active_client(subject), .end = size };

	b.bo = bo_create(b.client, size, DRM_ASAHI_GEM_VM_PRIVATE);
	bind_pages(&b, sizes.mappings);
	return b;
}

static u64 bind_cost(struct binding b)
{
	return meter_cost(bind_more, &b, binds_measured());
}

struct result measure_bind(void)
{
	u64 driver = bind_cost(full_vm(DRIVER, sizes.buffer));

	return (struct result){ driver, bind_cost(full_vm(FLOOR, sizes.buffer)) };
}

static u64 scattered_cost(enum subject subject)
{
	struct binding b = full_vm(subject, sizes.buffer);

	b.scattered = true;
	return bind_cost(b);
}

struct result measure_bind_scattered(void)
{
	u64 driver = scattered_cost(DRIVER);

	return (struct result){ driver, scattered_cost(FLOOR) };
}

static u64 cost_at_offset(u64 offset)
{
	struct binding b = full_vm(DRIVER, sizes.buffer);

	b.first = offset;
	b.end = offset + SMALL_BUFFER;
	return bind_cost(b);
}

struct result measure_bind_offset(void)
{
	u64 at_end = cost_at_offset(sizes.buffer - SMALL_BUFFER);

	return (struct result){ at_end, cost_at_offset(0) };
}

struct result measure_bind_size(void)
{
	u64 large = bind_cost(full_vm(DRIVER, sizes.buffer));

	return (struct result){ large, bind_cost(full_vm(DRIVER, SMALL_BUFFER)) };
}

/* No synchronisation is without an invalidation, which is what the model can see. */
struct result count_bind_tlb(void)
{
	struct client *c = client_warm();
	struct binding b = { .client = c, .bo = c->data, .end = c->data.size };
	u64 before = tlb_invalidations();

	bind_pages(&b, BINDS_PER_CALL);
	return (struct result){ .value = tlb_invalidations() - before };
}

static void create_and_bind(void *client)
{
	struct bo bo = bo_create(client, sizes.buffer, DRM_ASAHI_GEM_VM_PRIVATE);

	bo_bind(client, &bo, va_alloc(client, bo.size), BIND_RW);
}

struct result measure_bind_large(void)
{
	u64 driver = meter_cost(create_and_bind, active_client(DRIVER), 1);

	return (struct result){ driver, meter_cost(create_and_bind, active_client(FLOOR), 1) };
}
