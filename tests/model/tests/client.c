// SPDX-License-Identifier: GPL-2.0-only
#include "client.h"

#define WORK_AREA		0xfffffc2200000000
#define WORK_AREA_PER_CLIENT	0x4000000
#define TVB_AREA		0xfffffc2310000000
#define TVB_AREA_SIZE		0x40000
#define TIMESTAMP_WINDOW	0xfffffc2181400000
#define COMPUTE_ALIASES		0x7100000000
#define RENDER_ALIASES		0x7200000000
#define SCRATCH_AREA		(WINDOW + 0xd0000000)
#define GROWTH_AREA		(WINDOW + 0x80000000)

#define COMPUTE_SLOT_SIZE	0x8000
#define RENDER_SLOT_SIZE	0x1c000

/* Far smaller than a driver's, which makes no difference to the firmware. */
#define POOL_BLOCKS		2
#define POOL_PAGES		(512 * POOL_BLOCKS)
#define POOL_CAPACITY		2048
#define POOL_BLOCK_STRIDE	0x208000

static void put_fw(struct host *h, u64 va, const struct put *fields)
{
	for (; fields->size; fields++)
		host_store(h, SPACE_FW, va + fields->offset, fields->size, fields->value);
}

#define PUT_FW(h, va, ...)	put_fw(h, va, (const struct put []){ __VA_ARGS__, {} })

static void add_to_word(struct host *h, u64 va, u32 amount)
{
	host_store(h, SPACE_FW, va, 4, host_load(h, SPACE_FW, va, 4) + amount);
}

static u64 map_gpu(struct client *c, u64 va, u64 size)
{
	host_map(c->h, c->context, va, size, GPU_RW);
	return va;
}

void client_build_pool(struct client *c, const struct client_pool *pool)
{
	struct host *h = c->h;

	host_zero(h, SPACE_FW, pool->descriptor, 0x100);
	host_zero(h, SPACE_FW, pool->use_count, 4);
	PUT_FW(h, pool->descriptor, { 0x00, 8, pool->slot }, { 0x08, 4, pool->slot },
	       { 0x14, 8, pool->directory }, { 0x1c, 4, POOL_CAPACITY }, { 0x24, 4, POOL_PAGES },
	       { 0x2c, 4, POOL_PAGES }, { 0x30, 8, pool->table },
	       { 0x48, 4, pool->table ? 8 * POOL_BLOCKS : 0 }, { 0x4c, 8, pool->use_count });
	for (u64 n = 0; n < POOL_PAGES; n++)
		host_store(h, c->context, pool->directory + 8 * n, 8,
			   pool->first_block + n / 512 * POOL_BLOCK_STRIDE + n % 512 * 0x1000);
	for (u64 b = 0; pool->table && b < POOL_BLOCKS; b++)
		host_store(h, c->context, pool->table + 0x40 * b, 8,
			   BIT(61) + pool->first_block + b * POOL_BLOCK_STRIDE);
}

static struct client_pool make_pool(struct client *c, u32 slot, u64 base, bool has_table)
{
	struct client_pool pool = {
		.slot = slot,
		.descriptor = G16_P + 0x3000000 + GPU_PAGE_SIZE * (slot - 3),
		.use_count = G16_S + 0x2800000 + GPU_PAGE_SIZE * (slot - 3),
		.directory = map_gpu(c, base, 8 * POOL_CAPACITY),
		.table = has_table ? map_gpu(c, base + 0x8000, 0x10000) : 0,
		.first_block = base + 0x20000,
	};

	for (u64 b = 0; b < POOL_BLOCKS; b++)
		map_gpu(c, pool.first_block + b * POOL_BLOCK_STRIDE, 0x200000);
	client_build_pool(c, &pool);
	return pool;
}

/* Returns the number of the new block's first page. */
static u64 list_block(struct client *c, u64 va)
{
	u64 page = (map_gpu(c, va, 0x20000) - WINDOW) / 0x8000;

	host_store(c->h, SPACE_FW, c->tvb + TVB_BLOCK_LIST + 8 * c->tvb_blocks++, 8, page);
	PUT_FW(c->h, c->tvb + TVB_CONTROL, { 0, 4, c->tvb_blocks }, { 4, 4, c->tvb_blocks });
	return page;
}

void client_grow_tvb(struct client *c, u32 blocks)
{
	while (blocks--)
		list_block(c, GROWTH_AREA + TVB_BLOCK_STRIDE * c->tvb_blocks);
}

void client_build_tvb(struct client *c)
{
	const u32 pages = 4 * TVB_FIRST_BLOCKS;
	struct host *h = c->h;
	u64 tvb = c->tvb;

	host_zero(h, SPACE_FW, tvb, TVB_AREA_SIZE);
	host_zero(h, c->context, SCENE_WORDS, GPU_PAGE_SIZE);
	host_zero(h, c->context, SCENE_DATA, GPU_PAGE_SIZE);
	c->tvb_blocks = 0;
	c->tvb_announced = false;
	for (u64 b = 0; b < TVB_FIRST_BLOCKS; b++) {
		u64 page = list_block(c, TVB_FIRST_BLOCK + TVB_BLOCK_STRIDE * b);

		PUT_FW(h, tvb + TVB_PAGE_LIST + 16 * b, { 0, 4, page }, { 4, 4, page + 1 },
		       { 8, 4, page + 2 }, { 12, 4, page + 3 });
	}
	for (u64 i = 0; i < 80; i++)
		PUT_FW(h, tvb + TVB_SCENES + 0x80 * i, { 0x00, 8, SCENE_WORDS + 4 * i },
		       { 0x08, 8, tvb + TVB_SCENE_WORDS + 4 * i },
		       { 0x28, 8, SCENE_DATA + 0x30 * i - WINDOW },
		       { 0x40, 8, tvb + TVB_CONTROL + 0x40 }, { 0x4c, 4, 1 });
	PUT_FW(h, tvb, { 0x0c, 4, c->tvb_slot }, { 0x20, 8, tvb + TVB_PAGE_LIST },
	       { 0x28, 8, TVB_PAGE_LIST_GPU }, { 0x30, 4, 0x1c000 }, { 0x34, 4, pages },
	       { 0x38, 4, 6579 }, { 0x3c, 4, TVB_FIRST_BLOCKS }, { 0x44, 8, tvb + TVB_BLOCK_LIST },
	       { 0x4c, 8, tvb + TVB_CONTROL }, { 0x54, 4, pages - 1 }, { 0x58, 4, 0x20000 },
	       { 0x64, 8, tvb + TVB_COUNTER }, { 0x7c, 4, 26316 }, { 0x80, 4, 8772 },
	       { 0x84, 4, 0x248000 }, { TVB_CONTROL + 0x60, 4, 1 });
	PUT_FW(h, TVB_SLOT_TABLE + 16 * c->tvb_slot, { 0, 4, (TVB_PAGE_LIST_GPU - WINDOW) >> 4 },
	       { 4, 4, pages }, { 8, 8, 0 });
}

static void make_tvb(struct client *c)
{
	u64 pa;

	host_map(c->h, SPACE_FW, c->tvb, TVB_COUNTER, FW_CACHED);
	host_map(c->h, SPACE_FW, c->tvb + TVB_COUNTER, GPU_PAGE_SIZE, FW_SHARED);
	pa = host_map(c->h, SPACE_FW, c->tvb + TVB_BLOCK_LIST, TVB_AREA_SIZE - TVB_BLOCK_LIST,
		      FW_CACHED);
	host_map_pa(c->h, c->context, TVB_PAGE_LIST_GPU, pa + TVB_PAGE_LIST - TVB_BLOCK_LIST,
		    0x1c000, GPU_RW);
	map_gpu(c, SCENE_WORDS, GPU_PAGE_SIZE);
	map_gpu(c, SCENE_DATA, GPU_PAGE_SIZE);
	client_build_tvb(c);
}

void client_draw(struct client *c, u32 vertices)
{
	const u32 words[] = { 0x61c00600, vertices, 1, 0, 0xc0000000 };

	host_write(c->h, c->context, c->frame.stream, words, sizeof(words));
}

void client_use_upstream_layout(struct client *c)
{
	const u32 launch[] = { 0, 0x40, CLIENT_THREADS, 1, 1, 32, 1, 1, 0x40000000 };

	host_unmap(c->h, c->context, c->usc_base, GPU_PAGE_SIZE);
	c->usc_base = map_gpu(c, UPSTREAM_USC_BASE, GPU_PAGE_SIZE);
	c->frame.stream = map_gpu(c, 0x5000000000, GPU_PAGE_SIZE);
	client_draw(c, 3);
	host_write(c->h, c->context, CLIENT_CDM_STREAM, launch, sizeof(launch));
}

void client_init(struct client *c, struct host *h, unsigned int context)
{
	const u32 launch[] = {
		0, 0x1000040, 1, 0x40000001, CLIENT_THREADS, 1, 1, 32, 1, 1, 0x40000000,
	};
	u32 pool_slot = 3 + 2 * (context % 28);

	*c = (struct client){
		.h = h,
		.context = context,
		.usc_base = USC_BASE,
		.frame = {
			.stream = CLIENT_VDM_STREAM,
			.width = 1920, .height = 1080, .layers = 1,
			.utile_width = 32, .utile_height = 32,
			.samples = 1, .sample_size = 8,
			.scissor = CLIENT_CDM_STREAM + 0x1000,
			.multisamplectl = 0x88, .ppp_ctrl = 0x202,
			.merge_x = 0x3a6c7b8f, .merge_y = 0x3ad234d4,
			.bg = { 0x104, 1 }, .eot = { 0x204, 2 },
			.partial_bg = { 0x304, 3 }, .partial_eot = { 0x404, 4 },
		},
		.tvb = TVB_AREA + TVB_AREA_SIZE * context,
		.tvb_slot = 7 + context % 57,
		.next_slot = WORK_AREA + WORK_AREA_PER_CLIENT * (u64)context,
		.next_scratch = SCRATCH_AREA,
		.timestamps = TIMESTAMP_WINDOW + GPU_PAGE_SIZE * context,
	};
	host_bind_context(h, context);
	host_map(h, SPACE_FW, c->timestamps, GPU_PAGE_SIZE, FW_SHARED);
	map_gpu(c, USC_BASE, GPU_PAGE_SIZE);
	map_gpu(c, CLIENT_VDM_STREAM, GPU_PAGE_SIZE);
	map_gpu(c, CLIENT_CDM_STREAM, GPU_PAGE_SIZE);
	client_draw(c, 3);
	host_write(h, context, CLIENT_CDM_STREAM, launch, sizeof(launch));
	c->compute_pool = make_pool(c, pool_slot, 0x7002cc0000, false);
	c->render_pool = make_pool(c, pool_slot + 1, WINDOW + 0xc0000000, true);
	make_tvb(c);
}

static u64 take_slot(struct client *c, u64 size, u64 cached)
{
	u64 slot = c->next_slot;

	c->next_slot += size;
	host_map(c->h, SPACE_FW, slot, cached, FW_CACHED);
	host_map(c->h, SPACE_FW, slot + cached, size - cached, FW_SHARED);
	return slot;
}

static u64 take_scratch(struct client *c, u64 size)
{
	u64 va = map_gpu(c, c->next_scratch, size);

	c->next_scratch += size + GPU_PAGE_SIZE;
	return va;
}

/* The part of a work's inputs that is the same for every kind. */
static struct work_inputs place_work(struct job *job, enum g16_engine engine, u64 offset)
{
	const struct host_lane *lane = &job->queue->lanes[engine];
	struct client *c = job->client;
	u64 va = job->slot + offset;
	u64 alias = (job->is_render ? RENDER_ALIASES : COMPUTE_ALIASES) + va - WORK_AREA;
	u64 pa = host_pa(c->h, SPACE_FW, va & -GPU_PAGE_SIZE);

	host_map_pa(c->h, 0, alias & -GPU_PAGE_SIZE, pa, GPU_PAGE_SIZE, GPU_RO);
	host_map_pa(c->h, c->context, alias & -GPU_PAGE_SIZE, pa, GPU_PAGE_SIZE, GPU_RO);
	return (struct work_inputs){
		.va = va,
		.alias = alias,
		.notifier = job->slot + (job->is_render ? 0x200 : COMPUTE_NOTIFIER),
		.queue_info = lane->info,
		.fw_stamp = lane->fw_stamp,
		.pool = job->is_render ? c->render_pool.descriptor : c->compute_pool.descriptor,
		.context = c->context,
	};
}

static void init_compute(struct job *job)
{
	struct compute_inputs *in = &job->compute;

	job->slot = take_slot(job->client, COMPUTE_SLOT_SIZE, GPU_PAGE_SIZE);
	in->work = place_work(job, G16_COMPUTE, 0);
	in->work.sequence = job->slot + COMPUTE_SEQUENCE;
	in->work.driver_stamp = job->slot + COMPUTE_DRIVER_STAMP;
	in->work.stats = G16_P + 0x5008000;
	in->scratch = take_scratch(job->client, COMPUTE_SCRATCH_SIZE);
	in->stream = CLIENT_CDM_STREAM;
	in->stream_end = CLIENT_CDM_STREAM + 44;
}

static void init_render(struct job *job)
{
	struct render_inputs *in = &job->render;
	struct client *c = job->client;

	job->slot = take_slot(c, RENDER_SLOT_SIZE, 0x10000);
	*in = (struct render_inputs){
		.frame = c->frame,
		.vertex = place_work(job, G16_VERTEX, 0x2940),
		.fragment = place_work(job, G16_FRAGMENT, 0x9b40),
		.usc_base = c->usc_base,
		.scratch = take_scratch(c, render_scratch(&c->frame).size),
		.empty_buf = G16_P + 0x602800,
		.end_time = job->queue->lanes[G16_FRAGMENT].info + 0x6080,
		.tvb_manager = c->tvb,
		.tvb_scenes = c->tvb + TVB_SCENES,
		.tvb_slot = c->tvb_slot,
		.sync_grow = true,
	};
	in->vertex.sequence = job->slot + 0x6340;
	in->vertex.record = job->slot + 0x10000;
	in->vertex.driver_stamp = job->slot + 0x18000;
	in->vertex.stats = G16_P + 0x4da684;
	in->vertex.uuid = 0x0900a6bb;
	in->fragment.sequence = job->slot + 0xd680;
	in->fragment.record = job->slot + 0x14000;
	in->fragment.driver_stamp = job->slot + 0x18040;
	in->fragment.stats = G16_P + 0x4db2c8;
	in->fragment.uuid = 0x0900a6ba;
}

void job_init(struct job *job, struct client *c, struct host_queue *q, bool is_render)
{
	*job = (struct job){ c, q, is_render };
	if (is_render)
		init_render(job);
	else
		init_compute(job);
}

static void take_stamp(struct job *job, enum g16_engine engine, struct work_inputs *w)
{
	struct host_lane *lane = &job->queue->lanes[engine];

	w->event_slot = lane->event_slot;
	w->stamp = lane->next_stamp;
	w->ordinal = lane->ordinal++;
	lane->next_stamp += 0x100;
	host_store(job->client->h, SPACE_FW, w->driver_stamp, 4, w->stamp - 0x100);
}

/* The work of @job that finishes last. */
static const struct work_inputs *last_work(const struct job *job)
{
	return job->is_render ? &job->render.fragment : &job->compute.work;
}

static void append_dependency(struct job *job, enum g16_engine engine, const struct work_inputs *w,
			      u64 va)
{
	const struct job *after = job->after;

	if (!after)
		return;
	host_write_barrier(job->client->h, va,
			   &after->queue->lanes[after->is_render ? G16_FRAGMENT : G16_COMPUTE],
			   last_work(after)->stamp, w->stamp, w->uuid, job->barrier_kind);
	host_append(job->client->h, job->queue, engine, va);
}

static void write_notifier(struct host *h, const struct work_inputs *w, u64 threshold, u32 works,
			   u32 generation)
{
	PUT_FW(h, w->notifier, { 0x00, 8, threshold }, { 0x08, 4, generation }, { 0x0c, 4, 0 },
	       { 0x10, 4, 0x50 }, { 0x24, 4, w->context });
	host_store(h, SPACE_FW, threshold, 4, works);
}

static void write_compute(struct job *job)
{
	struct compute_inputs *in = &job->compute;
	struct work_inputs *w = &in->work;
	struct client *c = job->client;
	struct compute_bytes bytes;
	struct host *h = c->h;

	w->counter = ++c->computes;
	w->uuid = w->counter;
	take_stamp(job, G16_COMPUTE, w);
	encode_compute(in, &bytes);

	host_zero(h, c->context, in->scratch + COMPUTE_STATUS_PAGE, 2 * GPU_PAGE_SIZE);
	add_to_word(h, c->compute_pool.use_count, 1);
	host_write(h, SPACE_FW, w->va, bytes.descriptor, sizeof(bytes.descriptor));
	host_write(h, SPACE_FW, w->sequence, bytes.sequence, sizeof(bytes.sequence));
	host_write(h, SPACE_FW, w->va + COMPUTE_STUB, bytes.stub, sizeof(bytes.stub));
	host_write(h, SPACE_FW, w->va + COMPUTE_USER_PAIR, w->user_times, sizeof(w->user_times));
	write_notifier(h, w, w->va + COMPUTE_THRESHOLD, 1, w->counter);
	append_dependency(job, G16_COMPUTE, w, w->va + COMPUTE_BARRIERS);
	host_append(h, job->queue, G16_COMPUTE, w->va);
}

static void append_render(struct job *job)
{
	const struct work_inputs *vertex = &job->render.vertex, *fragment = &job->render.fragment;
	struct client *c = job->client;
	struct host *h = c->h;

	append_dependency(job, G16_VERTEX, vertex, job->slot + RENDER_DEPENDENCY);
	if (!c->tvb_announced) {
		PUT_FW(h, job->slot + RENDER_TVB_ITEM, { 0x00, 4, 6 }, { 0x04, 4, c->context },
		       { 0x08, 4, c->tvb_slot }, { 0x10, 4, TVB_FIRST_BLOCKS }, { 0x14, 8, c->tvb },
		       { 0x1c, 4, vertex->stamp });
		host_append(h, job->queue, G16_VERTEX, job->slot + RENDER_TVB_ITEM);
		c->tvb_announced = true;
	}
	host_append(h, job->queue, G16_VERTEX, vertex->va);

	host_write_barrier(h, job->slot + RENDER_BARRIER, &job->queue->lanes[G16_VERTEX],
			   vertex->stamp, fragment->stamp, fragment->uuid, 0);
	host_append(h, job->queue, G16_FRAGMENT, job->slot + RENDER_BARRIER);
	host_append(h, job->queue, G16_FRAGMENT, fragment->va);
}

static void write_render(struct job *job)
{
	struct render_inputs *in = &job->render;
	struct render_scratch scratch = render_scratch(&in->frame);
	struct client *c = job->client;
	struct render_bytes bytes;
	struct host *h = c->h;

	take_stamp(job, G16_VERTEX, &in->vertex);
	take_stamp(job, G16_FRAGMENT, &in->fragment);
	in->fragment.counter = 2 * in->fragment.ordinal;
	in->vertex.counter = in->fragment.counter + 1;
	in->scene = c->renders++ % 80;
	encode_render(in, &bytes);

	host_zero(h, c->context, in->scratch + scratch.fixed, scratch.size - scratch.fixed);
	host_store(h, c->context, in->scratch + scratch.aux_fb + 0x600, 8, 0x35b60000000);
	add_to_word(h, c->render_pool.use_count, 2);
	add_to_word(h, c->tvb + TVB_COUNTER, 1);
	host_write(h, SPACE_FW, in->vertex.va, bytes.vertex, VERTEX_SIZE);
	host_write(h, SPACE_FW, in->vertex.sequence, bytes.vertex_sequence, VERTEX_SEQUENCE_SIZE);
	host_write(h, SPACE_FW, in->fragment.va, bytes.fragment, FRAGMENT_SIZE);
	host_write(h, SPACE_FW, in->fragment.sequence, bytes.fragment_sequence,
		   FRAGMENT_SEQUENCE_SIZE);
	write_notifier(h, &in->vertex, job->slot + RENDER_THRESHOLD, 2, in->fragment.stamp);
	append_render(job);
}

void job_write(struct job *job)
{
	if (job->is_render)
		write_render(job);
	else
		write_compute(job);
}

bool job_is_done(const struct job *job)
{
	const struct work_inputs *w = last_work(job);

	return host_load(job->client->h, SPACE_FW, w->driver_stamp, 4) == w->stamp;
}

void bench_init_on(struct bench *b, struct host *h, bool is_render)
{
	b->h = h;
	client_init(&b->client, b->h, 2);
	host_queue_init(b->h, &b->queue, 2);
	job_init(&b->job, &b->client, &b->queue, is_render);
	job_write(&b->job);
}

void bench_init(struct bench *b, const char *options, bool is_render)
{
	bench_init_on(b, host_boot(options), is_render);
}

void bench_run(struct bench *b)
{
	host_publish(b->h, &b->queue);
	host_settle(b->h);
}

void bench_expect(bool is_render, void (*spoil)(struct bench *b), const char *rule)
{
	struct bench b;

	bench_init(&b, "", is_render);
	spoil(&b);
	bench_run(&b);
	host_finish(b.h, rule);
}

void bench_poke(struct bench *b, u64 va, size_t size, u64 value)
{
	host_store(b->h, SPACE_FW, va, size, value);
}

void bench_rewrite(struct bench *b)
{
	struct client *c = &b->client;

	host_queue_reset(b->h, &b->queue);
	client_build_pool(c, b->job.is_render ? &c->render_pool : &c->compute_pool);
	client_build_tvb(c);
	job_write(&b->job);
}
