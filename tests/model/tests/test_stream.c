// SPDX-License-Identifier: GPL-2.0-only
/* The stream walker alone, on a small address space of its own. */
#include "encode.h"
#include "stream.h"
#include "tap.h"

#define MAX_WORDS	24

/* The stream ends at unmapped memory. The first page of each other area is mapped. */
#define STREAM		(WINDOW + 0x8000000)
#define STATE		(WINDOW + 0x4000000)
#define DATA		0x2000000000ull
#define AREA_SIZE	0x4000

#define VDM_END		0xc0000000
#define CDM_END		0x40000000
#define BARRIER		0x20000008
/* Followed by the vertex count, the instance count and the first vertex. */
#define DRAW		0x61c00600
#define WORDS(...) \
	.words = { __VA_ARGS__ }, .length = sizeof((u32 []){ __VA_ARGS__ })

struct stream_case {
	const char *name;
	enum stream_engine engine;
	enum stream_dialect dialect;
	enum stream_outcome outcome;
	u32 words[MAX_WORDS];
	size_t length;
	bool holes;
	u64 vertices;
	u64 threads;
	u64 fault;
};

static const struct stream_case cases[] = {
	{ "apple9 draw with its state", STREAM_VDM, STREAM_APPLE9, STREAM_COMPLETE,
	  WORDS(0x4000002e, 0, 0x1000000, 1, 0, 0, 0, 0x500, 0x4000000, DRAW, 6, 4, 0, VDM_END),
	  .vertices = 24 },
	{ "g13 draw with its padded state", STREAM_VDM, STREAM_G13, STREAM_COMPLETE,
	  WORDS(BARRIER, 0x4000002e, 0, 0x40, 0, 0, 0, 0x520, 0, DRAW, 3, 1, 0, VDM_END),
	  .vertices = 3 },
	{ "apple9 indexed draw", STREAM_VDM, STREAM_APPLE9, STREAM_COMPLETE,
	  WORDS(0x40000001, 0xffff, 0x61f20600, 0x100, 9, 2, 0, 4, 1, VDM_END), .vertices = 18 },
	{ "g13 indexed draw", STREAM_VDM, STREAM_G13, STREAM_COMPLETE,
	  WORDS(0x61f20620, 0x100, 9, 2, 0, 5, VDM_END), .vertices = 18 },
	{ "g13 indexed draw from an empty buffer", STREAM_VDM, STREAM_G13, STREAM_COMPLETE,
	  WORDS(0x61f20630, 0, 9, 1, 0, 0, VDM_END), .vertices = 9 },
	{ "apple9 indirect indexed draw", STREAM_VDM, STREAM_APPLE9, STREAM_COMPLETE,
	  WORDS(0x64320600, 0, 0x20, 0, 1, 1, VDM_END), .vertices = 7 * 7 },
	{ "indirect arguments that a shader may write", STREAM_VDM, STREAM_G13, STREAM_COMPLETE,
	  WORDS(0x64000600, 0x20, 0, VDM_END), .holes = true },
	{ "mesh and tessellation blocks", STREAM_VDM, STREAM_APPLE9, STREAM_COMPLETE,
	  WORDS(0x70000600, ~0, ~0, ~0, ~0, ~0, ~0, 0xb2f00c00, ~0, ~0, ~0, ~0, ~0, ~0, ~0, ~0,
		VDM_END) },
	{ "apple9 link by window offset", STREAM_VDM, STREAM_APPLE9, STREAM_COMPLETE,
	  WORDS(0x80000000, 0x800000c, ~0, DRAW, 5, 1, 0, VDM_END), .vertices = 5 },
	{ "g13 link by address", STREAM_VDM, STREAM_G13, STREAM_COMPLETE,
	  WORDS(0x80000010, 0x800000c, ~0, DRAW, 5, 1, 0, VDM_END), .vertices = 5 },
	{ "two calls to one draw", STREAM_VDM, STREAM_APPLE9, STREAM_COMPLETE,
	  WORDS(0x90000000, 0x8000014, 0x90000000, 0x8000014, VDM_END, DRAW, 5, 1, 0,
		0x28000000), .vertices = 10 },
	{ "vertex count saturates", STREAM_VDM, STREAM_APPLE9, STREAM_COMPLETE,
	  WORDS(DRAW, ~0, ~0, 0, DRAW, ~0, ~0, 0, VDM_END), .vertices = UINT64_MAX },
	{ "unfilled hole", STREAM_VDM, STREAM_G13, STREAM_COMPLETE,
	  WORDS(BARRIER, 0x520, 0, 0, 0, 0, 0, 0, 0, DRAW, 3, 1, 0, VDM_END), .holes = true,
	  .vertices = 3 },
	{ "stale bytes in a hole", STREAM_VDM, STREAM_G13, STREAM_STOPPED,
	  WORDS(BARRIER, 0x520, 0, ~0), .holes = true },
	{ "the second g13 block is never a hole", STREAM_VDM, STREAM_G13, STREAM_FAULT,
	  WORDS(BARRIER, ~0), .holes = true, .fault = STREAM + 4 },
	{ "state of unknown length", STREAM_VDM, STREAM_APPLE9, STREAM_STOPPED, WORDS(0x40000040) },
	{ "endless recursion", STREAM_VDM, STREAM_APPLE9, STREAM_STOPPED,
	  WORDS(0x90000000, 0x8000000) },
	{ "loop inside a call", STREAM_VDM, STREAM_APPLE9, STREAM_STOPPED,
	  WORDS(0x90000000, 0x8000008, 0x80000000, 0x8000008) },
	{ "zeroes", STREAM_VDM, STREAM_APPLE9, STREAM_FAULT, WORDS(0, 0), .fault = STREAM },
	{ "no terminate", STREAM_VDM, STREAM_APPLE9, STREAM_FAULT, WORDS(DRAW, 3, 1, 0),
	  .vertices = 3, .fault = STREAM + 16 },
	{ "unmapped state record", STREAM_VDM, STREAM_APPLE9, STREAM_FAULT,
	  WORDS(0x500, 0x4003ff0, VDM_END), .fault = STATE + AREA_SIZE },
	{ "unmapped vertex shader", STREAM_VDM, STREAM_APPLE9, STREAM_FAULT,
	  WORDS(0x4000002e, 0, 0x1000000, 0x100, 0, 0, 0, VDM_END), .fault = USC_BASE + AREA_SIZE },
	{ "unmapped index buffer", STREAM_VDM, STREAM_G13, STREAM_FAULT,
	  WORDS(0x61f20630, 0, 9, 0x1, 0, 5, VDM_END), .vertices = 9, .fault = 0x3000000000 },
	{ "misaligned link", STREAM_VDM, STREAM_APPLE9, STREAM_FAULT, WORDS(0x80000000, 0x8000002),
	  .fault = STREAM },
	{ "loop of two links after a third", STREAM_VDM, STREAM_APPLE9, STREAM_ENDLESS,
	  WORDS(0x80000000, 0x8000008, 0x80000000, 0x8000010, 0x80000000, 0x8000008) },
	{ "apple9 launches", STREAM_CDM, STREAM_APPLE9, STREAM_COMPLETE,
	  WORDS(0, 0x1000040, 1, 0x40000001, 4, 3, 2, 1, 1, 1, 0x60000160,
		0x10000000, 0x1000040, 1, 0x40000001, 0x20, 0, CDM_END), .threads = 24 },
	{ "g13 launches", STREAM_CDM, STREAM_G13, STREAM_COMPLETE,
	  WORDS(0, 0x40, 4, 3, 2, 1, 1, 1, 0x08000000, 0x40, 0x20, 0, 1, 1, 1, CDM_END),
	  .threads = 24 },
	{ "unmapped compute shader", STREAM_CDM, STREAM_APPLE9, STREAM_FAULT,
	  WORDS(0, 0x1000040, 0x100, 0x40000001, 4, 3, 2, 1, 1, 1, CDM_END), .threads = 24,
	  .fault = USC_BASE + AREA_SIZE },
	{ "unmapped grid", STREAM_CDM, STREAM_G13, STREAM_FAULT,
	  WORDS(0x10000000, 0x40, 0x20, 0x3ff0, CDM_END), .fault = DATA + AREA_SIZE },
	{ "launch mode 3", STREAM_CDM, STREAM_APPLE9, STREAM_FAULT, WORDS(0x18000000),
	  .fault = STREAM },
	{ "return without a call", STREAM_CDM, STREAM_APPLE9, STREAM_FAULT, WORDS(0x80000000),
	  .fault = STREAM },
	{ "link to itself", STREAM_CDM, STREAM_APPLE9, STREAM_ENDLESS,
	  WORDS(0x20000010, 0x8000000) },
};

/* Every word outside the stream reads as 7. */
static bool read_case(void *opaque, u64 va, void *to, size_t size, u64 *fault)
{
	const struct stream_case *c = opaque;
	u64 usc_base = c->dialect == STREAM_G13 ? UPSTREAM_USC_BASE : USC_BASE;

	for (size_t i = 0; i < size; i++, va++) {
		u64 area = va - va % AREA_SIZE;
		u8 byte = va % 4 ? 0 : 7;

		if (va - STREAM < c->length) {
			byte = c->words[(va - STREAM) / 4] >> 8 * (va % 4);
		} else if (area != STATE && area != DATA && area != usc_base) {
			*fault = va;
			return false;
		}
		if (to)
			((u8 *)to)[i] = byte;
	}
	return true;
}

static struct stream_result walk_case(const struct stream_case *c)
{
	return stream_walk(&(struct stream){
		.engine = c->engine,
		.dialect = c->dialect,
		.start = STREAM,
		.usc_base = c->dialect == STREAM_G13 ? UPSTREAM_USC_BASE : USC_BASE,
		.window_base = WINDOW,
		.may_have_holes = c->holes,
		.read = read_case,
		.opaque = (void *)c,
	});
}

TEST(streams_end_as_their_grammar_says)
{
	for (const struct stream_case *c = cases; c < cases + ARRAY_SIZE(cases); c++) {
		struct stream_result result = walk_case(c);

		if (!EXPECT_EQ(result.outcome, c->outcome) ||
		    !EXPECT_EQ(result.vertices, c->vertices) ||
		    !EXPECT_EQ(result.threads, c->threads) ||
		    (c->outcome == STREAM_FAULT && !EXPECT_EQ(result.fault, c->fault)))
			printf("# in \"%s\", which ended with: %s\n", c->name, result.why);
	}
}

/* The sanitizers watch the walker meanwhile. Whatever may be a hole must never be blamed. */
TEST(streams_with_a_random_word_are_survived)
{
	u64 random = 1;

	for (int round = 0; round < 20000; round++) {
		struct stream_case c = cases[round % ARRAY_SIZE(cases)];
		struct stream_result result;

		/* Its loop takes the whole budget of blocks. */
		if (c.outcome == STREAM_STOPPED)
			continue;
		random = random * 6364136223846793005 + 1442695040888963407;
		c.words[bits(random, 31, 16) % (c.length / 4)] = random >> 32;
		c.holes = true;
		result = walk_case(&c);
		EXPECT(result.blocks <= 2 || result.outcome == STREAM_COMPLETE ||
		       result.outcome == STREAM_STOPPED);
	}
}
