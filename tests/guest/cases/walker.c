// SPDX-License-Identifier: GPL-2.0-only
/* Streams that are long, lie in unusual memory, or change while they are walked. */
#include <stdlib.h>

#include "stream.h"

/* As the M4's Mesa lays streams out. */
#define SEGMENT_SIZE		(64 * SZ_1K)
#define POOL_SIZE		(2 * SEGMENT_SIZE + GPU_PAGE)
#define SEGMENT_ALIGN		256
#define SEGMENT_RESERVE		2048

/* Of the draw in the stream of render_command(): a state block and nine ppp blocks, then this. */
#define STATE_WORDS		25
#define STATE_BLOCKS		10
#define PPP_WORDS		2
#define LAUNCH_WORDS		11

#define RACE_JOBS		100
#define RACE_PAGES		4

/**
 * struct encoder - writes a stream of any length
 * @c: whose it is
 * @kind: of its command
 * @pool: the object that the current segment is in
 * @va: where the next block goes
 * @room: bytes left in the segment
 * @segments: how many have been begun
 */
struct encoder {
	struct client *c;
	enum kind kind;
	struct bo pool;
	u64 va;
	size_t room;
	unsigned int segments;
};

static u32 *cursor(const struct encoder *e)
{
	return e->pool.cpu + (e->va - e->pool.va);
}

/* Each pool lies below the last and has two segments, so links lead both ways. */
static void begin_segment(struct encoder *e)
{
	u64 pool_va = VA_SPARE - e->segments / 2 * (POOL_SIZE + GPU_PAGE);

	if (e->segments++ % 2 == 0) {
		e->pool = stream_bo(e->c, pool_va, POOL_SIZE);
		words_fill(e->pool.cpu, e->pool.size, WORD_INVALID);
		e->va = pool_va;
	} else {
		e->va = pool_va + SEGMENT_SIZE + e->segments * SEGMENT_ALIGN;
	}
	e->room = SEGMENT_SIZE;
}

static void emit(struct encoder *e, const u32 *words, size_t count)
{
	size_t size = count * sizeof(*words);

	if (e->room < size + SEGMENT_RESERVE) {
		u32 *link = cursor(e);

		begin_segment(e);
		link_write(link, e->kind, e->va);
	}
	memcpy(cursor(e), words, size);
	e->va += size;
	e->room -= size;
}

/* The stream runs whole; and a mistake in its very last word is found. */
static void check_whole_walk(struct encoder *e, struct command cmd, u64 blocks)
{
	struct verdicts before = verdicts_start();

	*cursor(e) = e->kind == RENDER ? WORD_VDM_TERMINATE : WORD_CDM_TERMINATE;
	CHECK_LE(10, e->segments);
	CHECK_EQ(run(e->c, cmd), 0);
	CHECK_EQ(verdicts_since(before).complete, 1);
	/* Each segment ends with a link or the terminate. */
	CHECK_EQ(verdicts_since(before).blocks, blocks + e->segments);

	*cursor(e) = WORD_INVALID;
	CHECK_EQ(run(e->c, cmd), EINVAL);
}

TEST(walker, apple9_linked_draws)
{
	static const u32 direct[] = { 0x61c40600, 3, 1, 0 };
	static const u32 indexed[] = {
		0x40000001, 0xffff, 0x61f20600, 0x1000, 6, 1, 0, 2, VA_SHADERS >> 40,
	};
	const unsigned int pairs = 2500;
	struct encoder e = { .c = client_open(), .kind = RENDER };
	struct command cmd = command_create(e.c, RENDER);
	const u32 *state = stream_words(e.c, cmd);

	begin_segment(&e);
	cmd.render.vdm_ctrl_stream_base = e.va;
	for (unsigned int i = 0; i < pairs; i++) {
		emit(&e, state, STATE_WORDS);
		emit(&e, direct, ARRAY_SIZE(direct));
		emit(&e, state, STATE_WORDS);
		emit(&e, indexed, ARRAY_SIZE(indexed));
	}
	check_whole_walk(&e, cmd, pairs * (2 * STATE_BLOCKS + 3));
	CHECK_EQ(model_get("render_vertices"), pairs * (3 + 6));
}

TEST(walker, apple9_linked_launches)
{
	const unsigned int launches = 20000;
	struct encoder e = { .c = client_open(), .kind = COMPUTE };
	struct command cmd = command_create(e.c, COMPUTE);
	const u32 *launch = stream_words(e.c, cmd);

	begin_segment(&e);
	cmd.compute.cdm_ctrl_stream_base = e.va;
	cmd.compute.cdm_ctrl_stream_end = e.va + SEGMENT_SIZE;
	for (unsigned int i = 0; i < launches; i++)
		emit(&e, launch, LAUNCH_WORDS);
	check_whole_walk(&e, cmd, launches * 2);
	CHECK_EQ(model_get("compute_launches"), launches);
}

static void expect_complete(struct client *c, struct command cmd, unsigned int launches)
{
	struct verdicts before = verdicts_start();

	CHECK_EQ(run(c, cmd), 0);
	CHECK_EQ(model_get("compute_launches"), launches);
	CHECK_EQ(verdicts_since(before).complete, 1);
}

/* A launch lies across the first two pages of the object. */
static void check_import(struct client *c, int dmabuf, void *cpu)
{
	const size_t start = GPU_PAGE - 5 * sizeof(u32);
	struct bo bo = bo_import(c, dmabuf);
	size_t size = cdm_stream_write(cpu + start, 2);
	struct command cmd;

	bo_bind(c, &bo, va_alloc(c, bo.size), BIND_RO);
	cmd = as_compute(compute_at(bo.va + start, 2));
	expect_complete(c, cmd, 2);

	((u32 *)(cpu + start + size))[-1] = WORD_INVALID;
	CHECK_EQ(run(c, cmd), EINVAL);
}

TEST(walker, imported_objects)
{
	struct client *c = client_open(), *other = client_open();
	struct bo theirs = bo_create(other, 2 * GPU_PAGE, 0);
	void *cpu;
	int dmabuf = udmabuf_create(2 * GPU_PAGE, &cpu);

	check_import(c, dmabuf, cpu);
	context("from another client");
	check_import(c, bo_export(other, &theirs), bo_map(other, &theirs));
}

/* The stream runs off the page's end and on at its start, and never into the object's next. */
TEST(walker, repeated_page)
{
	const size_t head = 5 * sizeof(u32);
	struct client *c = client_open();
	struct bo bo = bo_create(c, 2 * GPU_PAGE, 0);
	u32 stream[LAUNCH_WORDS + 1];

	words_fill(bo_map(c, &bo), bo.size, WORD_INVALID);
	cdm_stream_write(stream, 1);
	memcpy(bo.cpu + GPU_PAGE - head, stream, head);
	memcpy(bo.cpu, (void *)stream + head, sizeof(stream) - head);
	vm_map(c, VA_SPARE, 4 * GPU_PAGE, &bo, 0, BIND_RO | DRM_ASAHI_BIND_SINGLE_PAGE);

	expect_complete(c, as_compute(compute_at(VA_SPARE + 3 * GPU_PAGE - head, 1)), 1);
	CHECK_EQ(run(c, as_compute(compute_at(VA_SPARE + 4 * GPU_PAGE - head, 1))), EINVAL);
}

static struct command spare_stream(void)
{
	return as_compute(compute_at(VA_SPARE, 0));
}

/* Puts @blocks barriers at VA_SPARE, and returns the words after them. */
static u32 *bind_barriers(struct client *c, u64 blocks)
{
	const u64 size = blocks * sizeof(u32);
	struct bo page = bo_create(c, GPU_PAGE, 0);

	words_fill(bo_map(c, &page), page.size, WORD_CDM_BARRIER);
	vm_map(c, VA_SPARE, size, &page, 0, BIND_RO | DRM_ASAHI_BIND_SINGLE_PAGE);
	return stream_bo(c, VA_SPARE + size, GPU_PAGE).cpu;
}

TEST(walker, million_blocks_cost_the_budget)
{
	const u64 budget = validator_stat("budget");
	struct client *c = client_open();
	struct verdicts before = verdicts_start();
	struct command cmd = spare_stream();

	/* A firmware that must be told where the stream ends now has only the client's word. */
	cmd.compute.cdm_ctrl_stream_end += SZ_1M * sizeof(u32);
	*bind_barriers(c, SZ_1M) = WORD_CDM_TERMINATE;
	CHECK_EQ(run(c, cmd), 0);
	CHECK_EQ(verdicts_since(before).stopped, 1);
	CHECK_EQ(verdicts_since(before).blocks, budget);

	context("the most commands that a submit can have share one budget");
	before = verdicts_start();
	walk_only(c, spare_stream(), c->params.max_commands_per_submission - 1);
	CHECK_EQ(verdicts_since(before).blocks, budget);
}

TEST(walker, loop_costs_one_lap_or_the_budget)
{
	const u64 budget = validator_stat("budget"), lap = GPU_PAGE / sizeof(u32);
	struct client *c = client_open();
	struct verdicts before = verdicts_start();

	link_write(bind_barriers(c, lap), COMPUTE, VA_SPARE);
	CHECK_EQ(run(c, spare_stream()), EINVAL);
	CHECK_EQ(verdicts_since(before).blocks, lap + 1);

	context("a lap that is longer than the budget");
	before = verdicts_start();
	link_write(bind_barriers(c, 2 * budget), COMPUTE, VA_SPARE);
	walk_only(c, spare_stream(), 1);
	CHECK_EQ(verdicts_since(before).stopped, 1);
	CHECK_EQ(verdicts_since(before).blocks, budget);
}

static struct bo racing_stream(struct client *c)
{
	struct bo bo = bo_create(c, RACE_PAGES * GPU_PAGE, 0);

	cdm_stream_write(bo_map(c, &bo), bo.size / sizeof(u32) / LAUNCH_WORDS - 1);
	bo_bind(c, &bo, VA_SPARE, BIND_RO);
	return bo;
}

/* Each of these spoils the stream, lets the walker run, and mends it. */
static void rewrite(struct client *c, struct bo *bo)
{
	volatile u32 *word = (u32 *)bo->cpu + random() % (bo->size / sizeof(u32));
	u32 good = *word;

	(void)c;
	*word = random() ^ random() << 16;
	sleep_ms(1);
	*word = good;
}

static void unbind(struct client *c, struct bo *bo)
{
	u64 offset = random() % RACE_PAGES * GPU_PAGE;

	vm_unmap(c, bo->va + offset, GPU_PAGE);
	sleep_ms(1);
	vm_map(c, bo->va + offset, GPU_PAGE, bo, offset, BIND_RO);
}

static void close_and_replace(struct client *c, struct bo *bo)
{
	bo_close(c, bo);
	*bo = racing_stream(c);
}

/* The verdict can be any; the kernel must only stay sound, which the debug kernel watches. */
static void race(void (*disturb)(struct client *c, struct bo *bo))
{
	struct client *c = client_open();
	struct bo bo = racing_stream(c);
	struct counter doorbells = counter_start("doorbells");
	struct verdicts before = verdicts_start(), seen;
	pid_t child = child_fork();

	while (!child) {
		disturb(c, &bo);
		sleep_ms(random() % 4);
	}

	/* Each job has one bad walk of its own. */
	do {
		for (unsigned int i = 0; i < RACE_JOBS; i++)
			walk_only(c, spare_stream(), 1);
		seen = verdicts_since(before);
	} while (!seen.complete || seen.bad == seen.jobs_failed);

	child_kill(child);
	CHECK_EQ(seen.complete + seen.stopped + seen.bad, 2 * seen.jobs_failed);
	CHECK_EQ(counted(doorbells), 0);
}

TEST(walker, rewritten_meanwhile)
{
	race(rewrite);
}

TEST(walker, unbound_meanwhile)
{
	race(unbind);
}

TEST(walker, closed_meanwhile)
{
	race(close_and_replace);
}

/* The walker passes quickly over ppp blocks whose records share a page, and must miss nothing. */
TEST(walker, mistake_anywhere_in_a_run_of_ppp_blocks)
{
	struct client *c = client_open();
	struct command cmd = command_create(c, RENDER);
	u32 *end = stream_words(c, cmd) + STATE_WORDS;
	u32 *first = end - (STATE_BLOCKS - 1) * PPP_WORDS;
	const u32 header = first[0], size = (header >> 8 & 0xff) * sizeof(u32);
	const u32 page = VA_SPARE - VA_RENDER_WINDOW, last = page + GPU_PAGE - size;
	const u32 mistakes[][PPP_WORDS] = {
		{ 0, last }, { header, last + sizeof(u32) }, { header, page - sizeof(u32) },
	};

	stream_bo(c, VA_SPARE, GPU_PAGE);
	for (u32 *block = first; block < end; block += PPP_WORDS)
		block[1] = last;
	CHECK_EQ(run(c, cmd), 0);

	for (u32 *block = first; block < end; block += PPP_WORDS) {
		for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
			context("mistake %zu in block %td", i, (block - first) / PPP_WORDS);
			memcpy(block, mistakes[i], sizeof(mistakes[i]));
			CHECK_EQ(run(c, cmd), EINVAL);
		}
		block[0] = header;
		block[1] = last;
	}
}
