// SPDX-License-Identifier: GPL-2.0-only
/*
 * The VDM (render) and CDM (compute) block grammars.
 *
 * A block's type is in the top three bits of its first word, and its length
 * follows from that word and the dialect. The walk never reads beyond the
 * block that it is decoding, because a stream may end right at a guard page.
 */
#include "stream.h"

#define BLOCK_TYPE(w0)		((w0) >> 29)
#define MAX_BLOCK_WORDS		14
#define MAX_BLOCKS		BIT(22)
/* A guess: the hardware's nesting limit is unknown. */
#define MAX_CALL_DEPTH		8

#define LINK_IS_CALL		BIT(28)
#define BARRIER_IS_RETURN	BIT(27)
#define SHADER_ALIGN		64

enum { VDM_PPP, VDM_BARRIER, VDM_STATE, VDM_DRAW, VDM_LINK, VDM_TESSELLATE, VDM_TERMINATE };
enum { CDM_LAUNCH, CDM_LINK, CDM_TERMINATE, CDM_BARRIER, CDM_RETURN };

/* Below this offset early apple9 clients name state that the kernel was to provide. */
#define PPP_FIXED_OFFSETS	(64u << 20)

#define STATE_KNOWN_BITS	0xe00000bfu
#define STATE_SHADER		BIT(2)
#define STATE_PROVOKING		BIT(5)
#define STATE_TESS_SCALE	BIT(7)
#define STATE_VERTEX_SHADER	0x4000002eu
#define STATE_MESH		0x40000d2cu
#define STATE_MESH_WORDS	14

#define DRAW_INDEX_SIZE		BIT(20)
#define DRAW_INDEX_BUFFER	BIT(21)
#define DRAW_COUNT		BIT(22)
#define DRAW_INSTANCES		BIT(23)
#define DRAW_FIRST		BIT(24)
#define DRAW_UNKNOWN_LENGTH	BIT(25)
#define DRAW_INDIRECT		BIT(26)
#define DRAW_M5_WORD		BIT(27)
#define DRAW_MESH		BIT(28)
#define DRAW_MESH_MASK		0xffff00ffu
#define DRAW_MESH_HEADER	0x70000000u
#define DRAW_MESH_WORDS		7

#define TESSELLATE_MASK		0xffffff00u
#define TESSELLATE_HEADER	0xb2f00c00u
#define TESSELLATE_WORDS	9

/* Upstream Vulkan leaves room for one direct indexed draw, which a shader fills in. */
#define G13_HOLE_WORDS		6

#define LAUNCH_MODE(w0)		((w0) >> 27 & 3)
enum { LAUNCH_DIRECT, LAUNCH_INDIRECT, LAUNCH_FULLY_INDIRECT };

struct walk {
	const struct stream *stream;
	struct stream_result result;
	bool apple9;
	bool ended;
	u64 next;
	u32 w[MAX_BLOCK_WORDS];
	u64 returns[MAX_CALL_DEPTH];
	unsigned int depth;
	/* Brent's cycle detection, over the jumps made outside any call. */
	u64 marked_target;
	u64 jumps;
};

/* Whether the current block is certain to hold what the client's CPU wrote. */
static bool settled(const struct walk *walk)
{
	u64 never_holes = walk->apple9 ? 1 : 2;

	if (walk->depth)
		return false;
	return !walk->stream->may_have_holes || walk->result.blocks <= never_holes;
}

static bool end(struct walk *walk, enum stream_outcome outcome, const char *why)
{
	bool blames_client = outcome == STREAM_FAULT || outcome == STREAM_ENDLESS;

	walk->result.outcome = blames_client && !settled(walk) ? STREAM_STOPPED : outcome;
	walk->result.why = why;
	walk->ended = true;
	return false;
}

static bool malformed(struct walk *walk, const char *why)
{
	walk->result.fault = walk->result.block;
	return end(walk, STREAM_FAULT, why);
}

static bool unknown_length(struct walk *walk)
{
	return end(walk, STREAM_STOPPED, "block of unknown length");
}

static bool load(struct walk *walk, u64 va, void *to, size_t size, const char *why)
{
	const struct stream *stream = walk->stream;

	return stream->read(stream->opaque, va, to, size, &walk->result.fault) ||
	       end(walk, STREAM_FAULT, why);
}

/* Reads the block's words after the first, @words being its whole length. */
static bool load_block(struct walk *walk, unsigned int words)
{
	walk->next = walk->result.block + 4 * words;
	return load(walk, walk->result.block + 4, &walk->w[1], 4 * (words - 1),
		    "block runs into unmapped memory");
}

static u64 address(u32 high, u32 low)
{
	return (u64)high << 32 | low;
}

static u64 indirect_address(const struct walk *walk, const u32 *words)
{
	return address(words[0] & (walk->apple9 ? 0xffff : 0xff), words[1]);
}

static void touch_shader(struct walk *walk, u64 va)
{
	load(walk, va, NULL, 4, "shader is unmapped");
}

static u64 g13_shader(const struct walk *walk, u32 word)
{
	return walk->stream->usc_base + (word & ~(SHADER_ALIGN - 1u));
}

static void follow_link(struct walk *walk, u64 target)
{
	walk->result.links++;
	if (target % 4) {
		malformed(walk, "link target is misaligned");
	} else if (walk->w[0] & LINK_IS_CALL) {
		if (walk->depth < MAX_CALL_DEPTH)
			walk->returns[walk->depth++] = walk->next;
		else
			end(walk, STREAM_STOPPED, "calls nest too deeply");
	} else if (!walk->depth) {
		if (walk->jumps && target == walk->marked_target)
			end(walk, STREAM_ENDLESS, "links form a loop");
		walk->jumps++;
		if (!(walk->jumps & (walk->jumps - 1)))
			walk->marked_target = target;
	}
	walk->next = target;
}

static void return_from_call(struct walk *walk)
{
	if (walk->depth)
		walk->next = walk->returns[--walk->depth];
	else
		malformed(walk, "return without a call");
}

static void barrier(struct walk *walk)
{
	if (walk->w[0] & BARRIER_IS_RETURN)
		return_from_call(walk);
}

/* A pointer in a VDM block: 40 bits, absolute on g13 and a window offset on apple9. */
static u64 vdm_pointer(const struct walk *walk)
{
	return address(walk->w[0] & 0xff, walk->w[1]) +
	       (walk->apple9 ? walk->stream->window_base : 0);
}

static void vdm_ppp(struct walk *walk)
{
	unsigned int words = walk->w[0] >> 8 & 0xff;

	if (!walk->w[0] && !walk->apple9 && !settled(walk)) {
		walk->next = walk->result.block + 4 * G13_HOLE_WORDS;
		return;
	}
	if (!words) {
		malformed(walk, "state record of size 0");
		return;
	}
	if (!load_block(walk, 2))
		return;
	if (walk->apple9 && vdm_pointer(walk) - walk->stream->window_base < PPP_FIXED_OFFSETS)
		return;
	load(walk, vdm_pointer(walk), NULL, 4 * words, "state record is unmapped");
}

static void vdm_state(struct walk *walk)
{
	u32 w0 = walk->w[0];
	unsigned int words = 1 + __builtin_popcount(w0 & 0xff);

	if (walk->apple9 && w0 == STATE_MESH) {
		load_block(walk, STATE_MESH_WORDS);
		return;
	}
	if (w0 & ~STATE_KNOWN_BITS) {
		unknown_length(walk);
		return;
	}

	if (walk->apple9)
		words += __builtin_popcount(w0 & (STATE_SHADER | STATE_PROVOKING));
	else if (!(w0 & STATE_TESS_SCALE))
		words += words % 2;
	if (!load_block(walk, words) || w0 != STATE_VERTEX_SHADER)
		return;

	if (walk->apple9)
		touch_shader(walk, walk->stream->usc_base + (u64)walk->w[3] * SHADER_ALIGN);
	else
		touch_shader(walk, g13_shader(walk, walk->w[2]));
}

static void count_draw(struct walk *walk, u32 count, u32 instances)
{
	walk->result.draws++;
	if (__builtin_add_overflow(walk->result.vertices, (u64)count * instances,
				   &walk->result.vertices))
		walk->result.vertices = UINT64_MAX;
}

/* The number of words that the presence bits in @fields add to this draw. */
static unsigned int draw_words(const struct walk *walk, u32 fields)
{
	u32 two_words = DRAW_INDIRECT | (walk->apple9 ? DRAW_INDEX_SIZE : 0);

	fields &= walk->w[0];
	return __builtin_popcount(fields) + __builtin_popcount(fields & two_words);
}

/*
 * The size is only a limit, so the first index is all that is certain to be
 * fetched. @last_word is that size on g13, and more address bits on apple9.
 */
static void touch_indices(struct walk *walk, u32 last_word)
{
	u64 va = address(walk->w[0] & 0xff, walk->w[1]);

	if (walk->w[0] & DRAW_INDEX_SIZE) {
		if (walk->apple9)
			va |= (u64)(last_word & 0xff) << 40;
		else if (!last_word)
			return;
	}
	load(walk, va, NULL, 1, "index buffer is unmapped");
}

static void vdm_draw(struct walk *walk)
{
	const u32 before_count = DRAW_INDEX_BUFFER;
	const u32 before_instances = before_count | DRAW_COUNT;
	const u32 before_indirect = before_instances | DRAW_INSTANCES | DRAW_FIRST;
	const u32 all = before_indirect | DRAW_INDIRECT | DRAW_M5_WORD | DRAW_INDEX_SIZE;
	const u32 *body = &walk->w[1];
	u32 w0 = walk->w[0];
	struct {
		u32 count;
		u32 instances;
		u32 rest[3];
	} args = { .instances = 1 };
	size_t args_size = w0 & DRAW_INDEX_BUFFER ? 20 : 16;

	if (walk->apple9 && (w0 & DRAW_MESH_MASK) == DRAW_MESH_HEADER) {
		if (load_block(walk, DRAW_MESH_WORDS))
			count_draw(walk, 0, 0);
		return;
	}
	if (w0 & (DRAW_MESH | DRAW_UNKNOWN_LENGTH)) {
		unknown_length(walk);
		return;
	}
	if (!load_block(walk, 1 + draw_words(walk, all)))
		return;

	if (w0 & DRAW_COUNT)
		args.count = body[draw_words(walk, before_count)];
	if (w0 & DRAW_INSTANCES)
		args.instances = body[draw_words(walk, before_instances)];
	if (w0 & DRAW_INDIRECT) {
		u64 va = indirect_address(walk, &body[draw_words(walk, before_indirect)]);

		if (!load(walk, va, &args, args_size, "indirect draw arguments are unmapped"))
			return;
		/* Where a shader was to write them, they are stale bytes here. */
		if (walk->stream->may_have_holes)
			args.count = 0;
	}

	if (w0 & DRAW_INDEX_BUFFER && !(w0 & DRAW_INDIRECT) && args.count && args.instances)
		touch_indices(walk, body[draw_words(walk, all) - 1]);
	count_draw(walk, args.count, args.instances);
}

static void vdm_block(struct walk *walk)
{
	switch (BLOCK_TYPE(walk->w[0])) {
	case VDM_PPP:
		vdm_ppp(walk);
		break;
	case VDM_BARRIER:
		barrier(walk);
		break;
	case VDM_STATE:
		vdm_state(walk);
		break;
	case VDM_DRAW:
		vdm_draw(walk);
		break;
	case VDM_LINK:
		if (load_block(walk, 2))
			follow_link(walk, vdm_pointer(walk));
		break;
	case VDM_TESSELLATE:
		if (!walk->apple9 || (walk->w[0] & TESSELLATE_MASK) != TESSELLATE_HEADER)
			unknown_length(walk);
		else if (load_block(walk, TESSELLATE_WORDS))
			count_draw(walk, 0, 0);
		break;
	case VDM_TERMINATE:
		end(walk, STREAM_COMPLETE, "terminated");
		break;
	default:
		malformed(walk, "undefined block type");
	}
}

static void cdm_launch(struct walk *walk)
{
	static const struct {
		unsigned int body_words;
		unsigned int indirect_bytes;
	} modes[] = {
		[LAUNCH_DIRECT] = { 6, 0 },
		[LAUNCH_INDIRECT] = { 5, 12 },
		[LAUNCH_FULLY_INDIRECT] = { 2, 24 },
	};
	unsigned int mode = LAUNCH_MODE(walk->w[0]);
	unsigned int prefix_words = walk->apple9 ? 4 : 2;
	const u32 *w = walk->w;
	const u32 *body = &w[prefix_words];

	if (mode > LAUNCH_FULLY_INDIRECT) {
		malformed(walk, "undefined launch mode");
		return;
	}
	if (!load_block(walk, prefix_words + modes[mode].body_words))
		return;
	if (mode == LAUNCH_DIRECT)
		walk->result.threads += (u64)body[0] * body[1] * body[2];
	else if (!load(walk, indirect_address(walk, body), NULL, modes[mode].indirect_bytes,
		       "indirect grid is unmapped"))
		return;

	walk->result.launches++;
	if (walk->apple9)
		touch_shader(walk, ((u64)(w[3] & 0xff) << 40) + (u64)w[2] * SHADER_ALIGN);
	else
		touch_shader(walk, g13_shader(walk, w[1]));
}

static void cdm_block(struct walk *walk)
{
	switch (BLOCK_TYPE(walk->w[0])) {
	case CDM_LAUNCH:
		cdm_launch(walk);
		break;
	case CDM_LINK:
		if (load_block(walk, 2))
			follow_link(walk, indirect_address(walk, walk->w));
		break;
	case CDM_TERMINATE:
		end(walk, STREAM_COMPLETE, "terminated");
		break;
	case CDM_BARRIER:
		barrier(walk);
		break;
	case CDM_RETURN:
		return_from_call(walk);
		break;
	default:
		malformed(walk, "undefined block type");
	}
}

struct stream_result stream_walk(const struct stream *stream)
{
	struct walk walk = {
		.stream = stream,
		.apple9 = stream->dialect == STREAM_APPLE9,
		.next = stream->start,
	};

	while (!walk.ended) {
		walk.result.block = walk.next;
		walk.next += 4;
		if (++walk.result.blocks > MAX_BLOCKS)
			end(&walk, STREAM_STOPPED, "too many blocks");
		else if (!load(&walk, walk.result.block, walk.w, 4, "block is unmapped"))
			break;
		else if (stream->engine == STREAM_VDM)
			vdm_block(&walk);
		else
			cdm_block(&walk);
	}
	return walk.result;
}
