// SPDX-License-Identifier: GPL-2.0-only
/* The A18 Pro's lanes and jobs. */
#include "neo.h"

#define W		TILER_WINDOW
#define PAGE		GPU_PAGE_SIZE
#define RING_SIZE	(G17_RECORDS * G17_RECORD_SIZE)
#define OPERAND_SIZE	0x2d88000
#define BLOCK_SIZE	0x20000

static u64 new_fw(struct neo *neo, u64 size, enum mem_class class)
{
	u64 va = neo->next_fw;

	host_map(neo->h, SPACE_FW, va, size, class);
	neo->next_fw += roundup(size, PAGE);
	return va;
}

static void share(struct neo *neo, unsigned int context, u64 va, u64 fw, u64 size)
{
	host_map_pa(neo->h, context, va, host_pa(neo->h, SPACE_FW, fw) & -PAGE, size,
		    context ? GPU_RW : GPU_RO);
}

static u64 new_alias(struct neo *neo, u64 fw, u64 size)
{
	u64 va = neo->next_low;

	share(neo, 0, va, fw, size);
	neo->next_low += roundup(size, PAGE);
	return va;
}

/* A view of @fw, or new memory if that is 0. */
static u64 new_client(struct neo *neo, struct neo_lane *lane, u64 fw, u64 size)
{
	unsigned int context = lane->queues[0].context;
	u64 va = lane->next_va;

	if (fw)
		share(neo, context, va, fw, size);
	else
		host_map(neo->h, context, va, size, GPU_RW);
	lane->next_va += roundup(size, 2 * PAGE);
	return va;
}

static bool is_compute(const struct neo_lane *lane)
{
	return lane->queues[0].kind == ENGINE_COMPUTE;
}

static enum mem_class private_class(const struct neo_lane *lane)
{
	return is_compute(lane) ? FW_SHARED : FW_CACHED;
}

void neo_fill_operand_lists(struct neo *neo, unsigned int bank, unsigned int context)
{
	for (u64 i = 0; i < (bank == BANK_RENDER ? 28 : 21); i++) {
		u64 buffer = (bank == BANK_RENDER ? 0x7000220000 : 0x7000238000) + 0x108000 * i;
		u64 pages[256];

		for (size_t page = 0; page < ARRAY_SIZE(pages); page++)
			pages[page] = buffer + 0x1000 * page;
		host_write(neo->h, context, G17_OPERAND_LIST + sizeof(pages) * i, pages,
			   sizeof(pages));
		host_store(neo->h, context, G17_OPERAND_TABLE + 0x40 * i, 8, buffer | BIT(60));
	}
}

static void make_root(struct neo *neo, struct neo_lane *lane)
{
	unsigned int context = lane->queues[0].context;
	struct host *h = neo->h;

	lane->next_va = W + 0x80000000;
	host_bind_context(h, context);
	host_map(h, context, G17_CLIENT_PAGE, PAGE, GPU_RW);
	host_map(h, context, USC_BASE + NEO_PROGRAM, PAGE, GPU_RO);
	host_map(h, context, NEO_STREAM, PAGE, GPU_RO);
	host_store(h, context, NEO_STREAM, 4, is_compute(lane) ? 0x40000000 : 0xc0000000);
	if (is_compute(lane)) {
		host_map(h, context, G17_OPERAND_LIST, OPERAND_SIZE, GPU_RW);
		neo_fill_operand_lists(neo, BANK_COMPUTE, context);
	} else {
		host_map_pa(h, context, G17_OPERAND_LIST, neo->render_operands_pa, OPERAND_SIZE,
			    GPU_RW);
	}
}

static void write_queues(struct neo *neo, struct neo_lane *lane)
{
	for (int i = 0; i < 2 - is_compute(lane); i++) {
		struct g17_queue_info *q = &lane->queues[i];

		q->registered = false;
		NEO_WRITE(neo, q->record, G17_QUEUE_SIZE, g17_queue_layout, q);
		NEO_WRITE(neo, q->pointers, G17_POINTERS_SIZE, g17_pointers_layout, q, 0);
		NEO_WRITE(neo, q->job_list, G17_JOB_LIST_SIZE, g17_job_list_layout, q);
		NEO_WRITE(neo, q->block, G17_BLOCK_SIZE, g17_block_layout, q);
	}
}

static void make_queues(struct neo *neo, struct neo_lane *lane, unsigned int kind,
			unsigned int qnum)
{
	enum mem_class class = kind == ENGINE_COMPUTE ? FW_SHARED : FW_CACHED;
	u64 job_list = new_fw(neo, PAGE, FW_SHARED), block = new_fw(neo, PAGE, class);

	for (unsigned int i = 0; i < 2 - (kind == ENGINE_COMPUTE); i++) {
		struct g17_queue_info *q = &lane->queues[i];

		*q = (struct g17_queue_info){ kind + i, qnum + i, lane - neo->lanes, 2,
					      .job_list = job_list, .block = block };
		q->record = new_fw(neo, PAGE, class);
		q->pointers = new_fw(neo, PAGE, FW_SHARED);
		q->items = new_fw(neo, PAGE, class);
		q->ring_fw = new_fw(neo, RING_SIZE, FW_SHARED);
		q->ring_low = new_alias(neo, q->ring_fw, RING_SIZE);
	}
	write_queues(neo, lane);
	make_root(neo, lane);
}

static void append_block(struct neo *neo, struct g17_pool_info *p, u64 va)
{
	u64 id = (va - W) / 0x8000;

	for (int page = 0; p->blocks < 8 && page < G17_BLOCK_PAGES; page++)
		neo_store(neo, p->page_list + 16 * p->blocks + 4 * page, 4, id + page);
	neo_store(neo, p->block_list + 8 * p->blocks++, 8, id);
	neo_store(neo, p->counts, 8, (u64)p->blocks << 32 | p->blocks);
}

void neo_add_blocks(struct neo *neo, struct neo_lane *lane, unsigned int count)
{
	while (count--)
		append_block(neo, &lane->pool, new_client(neo, lane, 0, BLOCK_SIZE));
}

static void write_pool(struct neo *neo, const struct g17_pool_info *p)
{
	NEO_WRITE(neo, p->manager, G17_MANAGER_SIZE, g17_manager_layout, p);
	for (int s = 0; s < G17_SCENES; s++)
		NEO_WRITE(neo, p->scenes + G17_SCENE_SIZE * s, G17_SCENE_SIZE, g17_scene_layout, p,
			  s, s == 1);
	for (int r = 0; r < G17_SCHEDS; r++)
		neo_store(neo, p->scheds + G17_SCHED_SIZE * r, 8, p->counters + 4 * r);
	neo_store(neo, p->scheds + G17_SCHED_SIZE + 0x10, 4, 0x50);
	neo_store(neo, p->counts + 0x60, 4, 1);
	neo_store(neo, p->render_count, 4, 1);
	neo_store(neo, G17_POOL_TABLE + 0x10 * p->number, 8,
		  32ull << 32 | (p->page_list_va - W) >> 4);
}

void neo_build_lane0(struct neo *neo)
{
	struct neo_lane *lane = &neo->lanes[1];
	struct g17_pool_info *p = &lane->pool;

	neo->render_operands_pa = host_alloc_pages(neo->h, OPERAND_SIZE);
	memcpy(lane->queues, g17_lane0_queues, sizeof(lane->queues));
	write_queues(neo, lane);
	make_root(neo, lane);
	*p = g17_lane0_pool;
	p->blocks = 0;
	host_map(neo->h, 1, W + 0x70000, 0x1b8000, GPU_RW);
	share(neo, 1, p->page_list_va, p->page_list, G17_PAGE_LIST_SIZE);
	share(neo, 1, p->words_va, p->words, PAGE);
	share(neo, 1, W + 0x78000, FW + 0x1608000, PAGE);
	share(neo, 1, W + 0x1a8000, FW + 0x1628000, PAGE);
	for (size_t i = 0; i < ARRAY_SIZE(g17_lane0_blocks); i++)
		append_block(neo, p, W + 0x8000 * g17_lane0_blocks[i]);
	write_pool(neo, p);
	neo_store(neo, p->counters + 4, 4, 1);
	NEO_WRITE(neo, G17_RENDER_OPERANDS, G17_OPERANDS_SIZE, g17_operands_layout, BANK_RENDER, 1,
		  G17_RENDER_COUNTER);
	neo_store(neo, G17_RENDER_COUNTER, 4, 1);
}

struct neo_lane *neo_render_lane(struct neo *neo, unsigned int pool)
{
	struct neo_lane *lane = &neo->lanes[pool ? 65 - pool : 1];
	struct g17_pool_info *p = &lane->pool;

	if (p->blocks)
		return lane;
	make_queues(neo, lane, ENGINE_VERTEX, 2 * pool + 2);
	p->number = pool;
	p->manager = new_fw(neo, PAGE, FW_CACHED);
	p->page_list = new_fw(neo, G17_PAGE_LIST_SIZE, FW_CACHED);
	p->block_list = new_fw(neo, 2 * PAGE, FW_CACHED);
	p->scheds = new_fw(neo, PAGE, FW_CACHED);
	p->scenes = new_fw(neo, PAGE, FW_CACHED);
	p->empty = p->scenes + 0x2800;
	p->counts = new_fw(neo, PAGE, FW_SHARED);
	p->render_count = new_fw(neo, PAGE, FW_SHARED);
	p->counters = new_fw(neo, PAGE, FW_SHARED);
	p->words = new_fw(neo, PAGE, FW_SHARED) + 0x140;
	p->words_va = new_client(neo, lane, p->words, PAGE) + 0x140;
	p->page_list_va = new_client(neo, lane, p->page_list, G17_PAGE_LIST_SIZE);
	p->unk_84_va = new_client(neo, lane, 0, 2 * PAGE);
	p->scratch_va = new_client(neo, lane, 0, PAGE);
	neo_add_blocks(neo, lane, 8);
	write_pool(neo, p);
	return lane;
}

static void write_operands(struct neo *neo, struct neo_lane *lane)
{
	NEO_WRITE(neo, lane->operands, G17_OPERANDS_SIZE, g17_operands_layout, BANK_COMPUTE,
		  lane->queues[0].context, lane->operand_counter);
}

struct neo_lane *neo_compute_lane(struct neo *neo, unsigned int index)
{
	struct neo_lane *lane = &neo->lanes[4 + index];

	if (lane->operands)
		return lane;
	make_queues(neo, lane, ENGINE_COMPUTE, G17_FIRST_COMPUTE + index);
	lane->operands = new_fw(neo, PAGE, FW_SHARED);
	lane->operand_counter = new_fw(neo, PAGE, FW_SHARED);
	write_operands(neo, lane);
	return lane;
}

static void plan_compute(struct neo *neo, struct neo_job *job)
{
	u64 page = job->info[0].fw_ts;

	job->info[0].operands = job->lane->operands;
	job->info[0].sched = page + 0x100;
	job->info[0].stamps[0] = page + 0x40;
	job->info[0].stamps[1] = page + 0x80;
	job->counter = page + 0x200;
	job->compute = (struct g17_compute_info){
		{ NEO_STREAM, NEO_STREAM }, new_client(neo, job->lane, 0, 3 * PAGE),
		G17_OPERAND_STATE,
	};
}

static void plan_render(struct neo *neo, struct neo_job *job)
{
	const struct g17_pool_info *p = &job->lane->pool;
	u64 i = job->lane->n, s = 1 + i % 79, r = 1 + 2 * i % 35;
	u64 scratch = new_client(neo, job->lane, 0, 4 * PAGE);
	const struct render_program program = { NEO_PROGRAM | 4, 0x40 };

	job->counter = p->counters + 4 * r;
	job->render = (struct g17_render_info){
		.command = { NEO_STREAM, 64, 48, 1, 1, 8, 32, 32, RENDER_PROCESS_EMPTY_TILES,
			     .clear_stencil = CLEAR_STENCIL_FLAGS, .bg = program, .eot = program,
			     .partial_bg = program, .partial_eot = program },
		.pool = p->number,
		.manager = p->manager,
		.empty = p->empty,
		.scene = p->scenes + G17_SCENE_SIZE * s,
		.scene_word = p->words_va + 4 * s,
		.scene_scratch = p->scratch_va + s % 36 * 0x20,
		.tilemap = scratch,
		.tpc = scratch + PAGE,
		.tiler_page = p->number ? scratch + 2 * PAGE : W + 0x70000,
		.aux_fb = p->number ? scratch + 3 * PAGE : W + 0x74000,
	};
	host_store(neo->h, job->info[0].queue->context, job->render.aux_fb + 0x480, 8,
		   0x35b60000000);
	for (int half = 0; half < 2; half++) {
		g17_place_stamps(&job->info[half]);
		job->info[half].operands = G17_RENDER_OPERANDS;
		job->info[half].sched = p->scheds + G17_SCHED_SIZE * r;
		job->info[half].fw_ts = p->number ? job->info[0].fw_ts : FW + 0x24c68;
	}
}

static void place(struct neo_job *job, int half, const u64 at[6])
{
	job->info[half].va = FW + at[0];
	job->info[half].low = at[1];
	job->bind[half] = FW + at[2];
	job->event[half] = FW + at[3];
	job->info[half].status_fw = FW + at[4];
	job->info[half].status_va = at[5];
}

struct neo_job neo_plan(struct neo *neo, struct neo_lane *lane)
{
	static const u64 first[2][6] = {
		{ 0xc0018000, 0x7000000000, 0xc06000c0, 0xc05e8040, 0x1608000, W + 0x78000 },
		{ 0xc00b0000, 0x7000098000, 0xc0600000, 0xc05e8000, 0x1628000, W + 0x1a8000 },
	};
	struct neo_job job = { lane, 2 - is_compute(lane) };

	for (unsigned int half = 0; half < job.halves; half++) {
		struct g17_job_info *info = &job.info[half];

		info->queue = &lane->queues[half];
		info->n = lane->n + 1;
		info->va = new_fw(neo, PAGE, private_class(lane));
		info->low = new_alias(neo, info->va, PAGE);
		info->status_fw = new_fw(neo, PAGE, FW_SHARED);
		info->status_va = new_client(neo, lane, info->status_fw, PAGE);
		info->fw_ts = info->status_fw + 0x1000;
		job.bind[half] = info->va + 0x3000;
		job.event[half] = info->va + 0x3400;
		if (lane == &neo->lanes[1])
			place(&job, half, first[half]);
	}
	if (is_compute(lane))
		plan_compute(neo, &job);
	else
		plan_render(neo, &job);
	return job;
}

struct neo_job neo_plan_primer(struct neo *neo)
{
	static const u64 cached[] = { 0xc08a8000, 0xc08ac000, 0xc0870000 };
	static const u64 shared[] = { 0x1658000, 0x1638000, 0x1640000 };
	struct neo_lane *lane = &neo->lanes[2];
	u64 *slots = host_physical(neo->h, neo->h->context_table);
	u64 fixed[6] = { 0xc0358000, 0x7000340000, 0xc0605e80, 0xc05ea200, 0x1640000 };
	struct neo_job job;

	for (size_t i = 0; i < ARRAY_SIZE(cached); i++) {
		host_map(neo->h, SPACE_FW, FW + cached[i], PAGE, FW_CACHED);
		host_map(neo->h, SPACE_FW, FW + shared[i], PAGE, FW_SHARED);
	}
	lane->queues[0] = g17_primer_queue;
	host_map(neo->h, SPACE_FW, g17_primer_queue.ring_fw, RING_SIZE, FW_SHARED);
	share(neo, 0, g17_primer_queue.ring_low, g17_primer_queue.ring_fw, RING_SIZE);
	write_queues(neo, lane);
	make_root(neo, lane);
	slots[6] = slots[4] + BIT(48);
	slots[7] = slots[5] + BIT(48);
	lane->operands = FW + 0xc0870000;
	lane->operand_counter = FW + 0x1638000;
	write_operands(neo, lane);

	job = neo_plan(neo, lane);
	fixed[5] = job.info[0].status_va;
	place(&job, 0, fixed);
	job.info[0].sched = FW + 0xc0868100;
	job.counter = FW + 0x1630004;
	job.info[0].stamps[0] = FW + 0x1c8008;
	job.info[0].stamps[1] = FW + 0xc07c0008;
	job.compute.short_list = true;
	return job;
}

u64 neo_record(const struct neo_job *job, unsigned int half)
{
	return job->info[half].queue->ring_fw + job->info[half].n % G17_RECORDS * G17_RECORD_SIZE;
}

static u64 producer_of(unsigned int kind)
{
	return G17_WORK_STATE(G17_WORK_SET, kind) + G17_PRODUCER;
}

u64 neo_slot(struct neo *neo, unsigned int kind)
{
	return G17_WORK_RING(G17_WORK_SET, kind) +
	       G17_SLOT_SIZE * neo_load(neo, producer_of(kind), 4);
}

static void write_items(struct neo *neo, struct neo_job *job, unsigned int half)
{
	struct g17_queue_info *q = &job->lane->queues[half];
	const struct g17_job_info *info = &job->info[half];
	bool compute = is_compute(job->lane);
	u32 *write = &job->lane->write[half];

	NEO_WRITE(neo, neo_record(job, half), G17_RECORD_SIZE, g17_record_layout, info);
	NEO_WRITE(neo, job->event[half], G17_EVENT_SIZE, g17_event_layout, info);
	neo_store(neo, q->items + 8 * (*write)++, 8, info->va);
	if (!compute || !q->registered) {
		NEO_WRITE(neo, job->bind[half], G17_BIND_SIZE, g17_bind_layout, info,
			  compute ? NULL : &job->render);
		neo_store(neo, q->items + 8 * (*write)++, 8, job->bind[half]);
	}
	neo_store(neo, q->items + 8 * (*write)++, 8, job->event[half]);
	neo_store(neo, q->pointers + G17_POINTERS_WRITE, 4, *write);
	NEO_WRITE(neo, neo_slot(neo, q->kind), G17_SLOT_SIZE, g17_slot_layout, q, *write);
	q->registered = true;
}

static void write_render(struct neo *neo, struct neo_job *job)
{
	struct g17_render_info *r = &job->render;
	struct g17_job_info *fragment = &job->info[1];
	u64 count = job->lane->pool.render_count;

	r->g = neo->renders++;
	EXPECT(render_find_geometry(NULL, 0, &r->command, &r->geometry));
	fragment->waits[fragment->wait_count++] = G17_WAIT(fragment->queue->qnum - 1, fragment->n);
	NEO_WRITE(neo, job->info[0].va, G17_VERTEX_SIZE, g17_vertex_layout, &job->info[0], r);
	NEO_WRITE(neo, fragment->va, G17_FRAGMENT_SIZE, g17_fragment_layout, fragment, r);
	neo_store(neo, fragment->sched + 0x08, 4, g17_node(r));
	neo_store(neo, fragment->sched + 0x10, 4, 0x50);
	neo_store(neo, r->scene + 0x4c, 4, 1);
	neo_store(neo, job->counter, 4, neo_load(neo, job->counter, 4) + (r->pool ? 2 : 1));
	neo_store(neo, G17_RENDER_COUNTER, 4, 2 * r->g + 2);
	neo_store(neo, count, 4, MAX(neo_load(neo, count, 4), fragment->n));
}

void neo_write(struct neo *neo, struct neo_job *job)
{
	const struct g17_job_info *info = &job->info[0];

	job->lane->n = info->n;
	if (is_compute(job->lane)) {
		NEO_WRITE(neo, info->va, G17_COMPUTE_SIZE, g17_compute_layout, info, &job->compute);
		NEO_WRITE(neo, info->sched, G17_SCHED_SIZE, g17_compute_sched_layout, info,
			  job->counter);
		neo_store(neo, job->counter, 4, 1);
		neo_store(neo, job->lane->operand_counter, 4, info->n);
	} else {
		write_render(neo, job);
	}
	for (unsigned int half = 0; half < job->halves; half++)
		write_items(neo, job, half);
}

void neo_publish(struct neo *neo, const struct neo_job *job)
{
	for (int half = job->halves - 1; half >= 0; half--) {
		u64 producer = producer_of(job->info[half].queue->kind);

		neo_store(neo, producer, 4, (neo_load(neo, producer, 4) + 1) % G17_RING_SLOTS);
	}
	neo_send(neo, PRIMARY, 0x21, 0x0083000000000008 | job->info[0].queue->kind);
}

struct neo_job neo_submit(struct neo *neo, struct neo_lane *lane)
{
	struct neo_job job = neo_plan(neo, lane);

	neo_write(neo, &job);
	neo_publish(neo, &job);
	return job;
}

bool neo_is_complete(struct neo *neo, const struct neo_job *job)
{
	for (unsigned int half = 0; half < job->halves; half++) {
		const struct g17_job_info *info = &job->info[half];
		u64 state = G17_WORK_STATE(G17_WORK_SET, info->queue->kind);

		if (neo_load(neo, info->queue->pointers, 4) != job->lane->write[half] ||
		    neo_load(neo, state + G17_CONSUMER(1), 4) !=
		    neo_load(neo, state + G17_PRODUCER, 4) ||
		    !neo_load(neo, info->status_fw + G17_STATUS_SIZE - 8, 8))
			return false;
	}
	return neo_load(neo, job->info[0].fw_ts + 8, 8);
}

void neo_swap(struct neo *neo, struct neo_lane *lane)
{
	for (int i = 0; i < 2 - is_compute(lane); i++) {
		struct g17_queue_info *q = &lane->queues[i];

		q->pointers = new_fw(neo, 2 * PAGE, FW_SHARED);
		q->items = q->pointers + PAGE;
		lane->write[i] = 0;
		NEO_WRITE(neo, q->pointers, G17_POINTERS_SIZE, g17_pointers_layout, q, 0);
		neo_store(neo, q->record, 8, q->pointers);
		neo_store(neo, q->record + 0x08, 8, q->items);
		neo_store(neo, q->record + G17_QUEUE_POSITION, 4, 0);
	}
}

void neo_hand_over(struct neo *neo, struct neo_lane *lane)
{
	unsigned int context = lane->queues[0].context;
	struct host *h = neo->h;
	u64 *root = host_physical(h, h->roots[context]);

	for (u64 entry = 0; entry <= USC_BASE >> 36; entry++) {
		u64 copy = host_alloc_pages(h, PAGE);

		if (!root[entry] || entry == G17_OPERAND_LIST >> 36)
			continue;
		memcpy(host_physical(h, copy), host_physical(h, root[entry] & -PAGE), PAGE);
		root[entry] = copy | 3;
	}
	model_tlbi(h->model, MODEL_TLBI_ASIDE1OS, (u64)context << 48);
}

void neo_release(struct neo *neo, struct neo_lane *lane)
{
	u64 block = lane->queues[0].block;
	u32 echo = neo_load(neo, block + 0x26, 1) | neo_load(neo, block, 2) << 8 |
		   neo_load(neo, block + 4, 1) << 24;

	neo_control(neo, (const u32 []){ 0x14, 0, echo, block, block >> 32 }, 5);
}

void neo_renew(struct neo *neo, struct neo_lane *lane)
{
	neo_swap(neo, lane);
	for (int i = 0; i < 2 - is_compute(lane); i++)
		host_zero(neo->h, SPACE_FW, lane->queues[i].ring_fw, RING_SIZE);
	write_queues(neo, lane);
}
