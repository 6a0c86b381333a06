// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The grammar of control streams
 *
 * A stream is a run of blocks of 32-bit words, for the VDM if it renders and for
 * the CDM if it computes. No block has a length field: the first word, its
 * header, decides the length, and differently in each dialect. Reading one
 * dialect as the other slips by a word and carries on, so it is never guessed.
 *
 * This file is pure, and only decodes. The walker judges.
 */

#include <linux/align.h>
#include <linux/bitfield.h>
#include <linux/bitops.h>
#include <linux/sizes.h>

#include <asm/byteorder.h>

#include "uapi/agx_grammar.h"

#define TYPE_MASK		GENMASK(31, 29)
#define TYPE(type)		((u32)(type) << 29)
#define WHOLE_HEADER		GENMASK(31, 0)
#define ADDRESS_HIGH		GENMASK(7, 0)
#define SHADER_ALIGN		64

enum { VDM_PPP, VDM_BARRIER, VDM_STATE, VDM_INDEX_LIST, VDM_LINK, VDM_TESSELLATE, VDM_TERMINATE };
enum { CDM_LAUNCH, CDM_LINK, CDM_TERMINATE, CDM_BARRIER, CDM_RETURN };

#define BARRIER_RETURNS		BIT(27)
#define LINK_CALLS		BIT(28)

#define PPP_WORDS		GENMASK(15, 8)
/* Early versions of the M4's Mesa kept state at fixed addresses, this low in the window. */
#define PPP_FIXED_AREA		SZ_64M

#define STATE_RESTART_INDEX	BIT(0)
#define STATE_REGISTERS		BIT(1)
#define STATE_SHADER		BIT(2)
#define STATE_OUTPUTS		BIT(3)
#define STATE_TESS_MODE		BIT(4)
#define STATE_FLAGS		BIT(5)
#define STATE_TESS_SCALE	BIT(7)
#define STATE_PARTS		(STATE_RESTART_INDEX | STATE_REGISTERS | STATE_SHADER | \
				 STATE_OUTPUTS | STATE_TESS_MODE | STATE_FLAGS | STATE_TESS_SCALE)
/* The only form in which the shader pointer's place is proven. */
#define STATE_VERTEX		(TYPE(VDM_STATE) | STATE_REGISTERS | STATE_SHADER | \
				 STATE_OUTPUTS | STATE_FLAGS)

#define DRAW_PRIMITIVE		GENMASK(15, 8)
#define DRAW_INDEX_SHIFT	GENMASK(19, 17)
/* In the order of their words. */
#define DRAW_INDICES		BIT(21)
#define DRAW_COUNT		BIT(22)
#define DRAW_INSTANCES		BIT(23)
#define DRAW_FIRST		BIT(24)
#define DRAW_INDIRECT		BIT(26)
#define DRAW_M5_WORD		BIT(27)
#define DRAW_INDICES_SIZE	BIT(20)
#define DRAW_SINGLE_WORDS	(DRAW_INDICES | DRAW_COUNT | DRAW_INSTANCES | DRAW_FIRST | \
				 DRAW_M5_WORD)
#define DRAW_UNKNOWN_PARTS	(BIT(25) | BIT(28))
#define DRAW_ARGUMENTS_SIZE		16
#define DRAW_INDEXED_ARGUMENTS_SIZE	20

/* Points; lines, with strips and loops; triangles, with strips and fans; quads, with strips. */
#define KNOWN_PRIMITIVES	(BIT(0) | BIT(1) | BIT(3) | BIT(5) | BIT(6) | BIT(9) | BIT(11) | \
				 BIT(14) | BIT(15))

/* Metal's forms, as captured. No Mesa emits them by default. */
#define MESH_STATE_HEADER	0x40000d2c
#define MESH_DRAW_HEADER	0x70000000
#define TESSELLATE_HEADER	0xb2f00c00

#define LAUNCH_MODE		GENMASK(28, 27)
#define LAUNCH_SIZE_WORDS	3
#define LAUNCH_POINTER_WORDS	2

enum { LAUNCH_DIRECT, LAUNCH_INDIRECT, LAUNCH_FULLY_INDIRECT };

/**
 * struct agx_block_form - headers that are read alike
 * @mask: the bits that identify them
 * @match: the value of those bits
 * @only: the one dialect that has this form, or 0 for both
 * @type: of their blocks
 * @length: in words, without the optional parts and the prefix of a launch
 * @padded: the whole length is rounded up to an even number
 * @single: bits that each add one word
 * @twofold: bits that each add two
 */
struct agx_block_form {
	u32 mask;
	u32 match;
	enum agx_dialect only;
	enum agx_block_type type;
	u8 length;
	bool padded;
	u32 single;
	u32 twofold;
};

#define FORM(code, flags_mask, flags, name, words, ...) {		\
	.mask = TYPE_MASK | (u32)(flags_mask),				\
	.match = TYPE(code) | (flags),					\
	.type = AGX_BLOCK_##name,					\
	.length = (words), __VA_ARGS__					\
}

#define LAUNCH_FORM(mode, words) \
	FORM(CDM_LAUNCH, LAUNCH_MODE, FIELD_PREP_CONST(LAUNCH_MODE, mode), LAUNCH, words)

/* The first form that matches counts, so the common ones lead and the last matches anything. */
static const struct agx_block_form vdm_forms[] = {
	FORM(VDM_PPP, 0, 0, PPP, AGX_PPP_BLOCK_WORDS),

	/* Captures prove the lengths of whole state blocks; which parts are twofold is inferred. */
	FORM(VDM_STATE, ~STATE_PARTS, 0, STATE, 1, .only = AGX_DIALECT_APPLE9,
	     .single = STATE_PARTS & ~(STATE_SHADER | STATE_FLAGS),
	     .twofold = STATE_SHADER | STATE_FLAGS),
	FORM(VDM_INDEX_LIST, DRAW_UNKNOWN_PARTS, 0, INDEX_LIST, 1, .only = AGX_DIALECT_APPLE9,
	     .single = DRAW_SINGLE_WORDS, .twofold = DRAW_INDIRECT | DRAW_INDICES_SIZE),

	FORM(VDM_STATE, ~STATE_PARTS | STATE_TESS_SCALE, 0, STATE, 1, .only = AGX_DIALECT_G13,
	     .single = STATE_PARTS, .padded = true),
	FORM(VDM_STATE, ~STATE_PARTS, 0, STATE, 1, .only = AGX_DIALECT_G13, .single = STATE_PARTS),
	FORM(VDM_INDEX_LIST, DRAW_UNKNOWN_PARTS, 0, INDEX_LIST, 1, .only = AGX_DIALECT_G13,
	     .single = DRAW_SINGLE_WORDS | DRAW_INDICES_SIZE, .twofold = DRAW_INDIRECT),

	FORM(VDM_TERMINATE, 0, 0, TERMINATE, 1),
	FORM(VDM_BARRIER, BARRIER_RETURNS, 0, BARRIER, 1),
	FORM(VDM_BARRIER, 0, 0, RETURN, 1),
	FORM(VDM_LINK, LINK_CALLS, 0, LINK, 2),
	FORM(VDM_LINK, 0, 0, CALL, 2),

	FORM(VDM_STATE, WHOLE_HEADER, MESH_STATE_HEADER, MESH_STATE, AGX_BLOCK_MAX_WORDS,
	     .only = AGX_DIALECT_APPLE9),
	FORM(VDM_INDEX_LIST, ~DRAW_PRIMITIVE, MESH_DRAW_HEADER, MESH_DRAW, 7,
	     .only = AGX_DIALECT_APPLE9),
	FORM(VDM_TESSELLATE, ~ADDRESS_HIGH, TESSELLATE_HEADER, TESSELLATE, 9,
	     .only = AGX_DIALECT_APPLE9),

	FORM(VDM_STATE, 0, 0, UNKNOWN, 1),
	FORM(VDM_INDEX_LIST, 0, 0, UNKNOWN, 1),
	FORM(VDM_TESSELLATE, 0, 0, UNKNOWN, 1),
	{ .type = AGX_BLOCK_INVALID, .length = 1 }
};

static const struct agx_block_form cdm_forms[] = {
	LAUNCH_FORM(LAUNCH_DIRECT, 2 * LAUNCH_SIZE_WORDS),
	FORM(CDM_BARRIER, BARRIER_RETURNS, 0, BARRIER, 1),
	FORM(CDM_TERMINATE, 0, 0, TERMINATE, 1),
	LAUNCH_FORM(LAUNCH_INDIRECT, LAUNCH_POINTER_WORDS + LAUNCH_SIZE_WORDS),
	LAUNCH_FORM(LAUNCH_FULLY_INDIRECT, LAUNCH_POINTER_WORDS),
	FORM(CDM_LINK, LINK_CALLS, 0, LINK, 2),
	FORM(CDM_LINK, 0, 0, CALL, 2),
	FORM(CDM_BARRIER, 0, 0, RETURN, 1),
	FORM(CDM_RETURN, 0, 0, RETURN, 1),
	{ .type = AGX_BLOCK_INVALID, .length = 1 }
};

/**
 * struct agx_grammar - a dialect
 * @high_bits: what an absolute address has above its low word; for apple9 a guess
 * @launch_prefix: words of a launch before its sizes or its pointer to them
 * @opening_blocks: see agx_opening_blocks()
 */
struct agx_grammar {
	u32 high_bits;
	unsigned int launch_prefix;
	unsigned int opening_blocks;
};

static const struct agx_grammar grammars[] = {
	[AGX_DIALECT_G13] = {
		.high_bits = GENMASK(7, 0),
		.launch_prefix = 2,
		.opening_blocks = 2,
	},
	[AGX_DIALECT_APPLE9] = {
		.high_bits = GENMASK(15, 0),
		.launch_prefix = 4,
		.opening_blocks = 1,
	},
};

void agx_block_begin(const struct agx_stream_format *format, enum agx_command_kind kind,
		     u32 header, struct agx_block *block)
{
	const struct agx_block_form *form = kind == AGX_RENDER ? vdm_forms : cdm_forms;

	while ((header & form->mask) != form->match ||
	       (form->only && form->only != format->dialect))
		form++;

	block->type = form->type;
	block->words[0] = header;
	block->length = form->length;
	if (form->type == AGX_BLOCK_LAUNCH)
		block->length += grammars[format->dialect].launch_prefix;
	if (form->single)
		block->length += hweight32(header & form->single) +
				 2 * hweight32(header & form->twofold);
	if (form->padded)
		block->length = ALIGN(block->length, 2);
}

const char *agx_block_name(enum agx_block_type type)
{
	static const char *const names[] = {
		[AGX_BLOCK_PPP] = "ppp",
		[AGX_BLOCK_STATE] = "state",
		[AGX_BLOCK_INDEX_LIST] = "index_list",
		[AGX_BLOCK_TESSELLATE] = "tessellate",
		[AGX_BLOCK_MESH_STATE] = "mesh_state",
		[AGX_BLOCK_MESH_DRAW] = "mesh_draw",
		[AGX_BLOCK_LAUNCH] = "launch",
		[AGX_BLOCK_BARRIER] = "barrier",
		[AGX_BLOCK_LINK] = "link",
		[AGX_BLOCK_CALL] = "call",
		[AGX_BLOCK_RETURN] = "return",
		[AGX_BLOCK_TERMINATE] = "terminate",
		[AGX_BLOCK_UNKNOWN] = "unknown",
		[AGX_BLOCK_INVALID] = "invalid",
	};

	return names[type];
}

static bool is_apple9(const struct agx_stream_format *format)
{
	return format->dialect == AGX_DIALECT_APPLE9;
}

static u64 join_words(u32 high, u32 low)
{
	return (u64)high << 32 | low;
}

static u64 full_pointer(const struct agx_stream_format *format, const u32 *words)
{
	return join_words(words[0] & grammars[format->dialect].high_bits, words[1]);
}

static u64 vdm_pointer(const struct agx_stream_format *format, const u32 *words)
{
	return (is_apple9(format) ? format->render_base : 0) +
	       join_words(words[0] & ADDRESS_HIGH, words[1]);
}

/* Nobody knows how far a shader reaches. */
static struct agx_extent shader_at(u64 address)
{
	return (struct agx_extent){ address, sizeof(u32) };
}

static struct agx_extent g13_shader(const struct agx_stream_format *format, u32 word)
{
	return shader_at(format->shader_base + ALIGN_DOWN(word, SHADER_ALIGN));
}

u64 agx_link_target(const struct agx_stream_format *format, enum agx_command_kind kind,
		    const struct agx_block *block)
{
	return kind == AGX_RENDER ? vdm_pointer(format, block->words) :
				    full_pointer(format, block->words);
}

static struct agx_extent ppp_record(const struct agx_stream_format *format, const u32 *words)
{
	return (struct agx_extent){
		.address = vdm_pointer(format, words),
		.size = FIELD_GET(PPP_WORDS, words[0]) * sizeof(u32),
	};
}

struct agx_extent agx_ppp_record(const struct agx_stream_format *format,
				 const struct agx_block *block)
{
	return ppp_record(format, block->words);
}

unsigned int agx_count_ppp_blocks(const struct agx_stream_format *format, const __le32 *words,
				  unsigned int most, struct agx_extent page)
{
	unsigned int count;

	for (count = 0; count < most; count++, words += AGX_PPP_BLOCK_WORDS) {
		const u32 block[] = { le32_to_cpu(words[0]), le32_to_cpu(words[1]) };
		struct agx_extent record = ppp_record(format, block);

		if ((block[0] & TYPE_MASK) != TYPE(VDM_PPP) || !record.size ||
		    record.address - page.address > page.size - record.size)
			break;
	}

	return count;
}

bool agx_ppp_may_be_fixed(const struct agx_stream_format *format, u64 address)
{
	return is_apple9(format) && address - format->render_base < PPP_FIXED_AREA;
}

unsigned int agx_opening_blocks(const struct agx_stream_format *format)
{
	return grammars[format->dialect].opening_blocks;
}

struct agx_extent agx_state_shader(const struct agx_stream_format *format,
				   const struct agx_block *block)
{
	if (block->words[0] != STATE_VERTEX)
		return (struct agx_extent){};
	if (!is_apple9(format))
		return g13_shader(format, block->words[2]);

	return shader_at(format->shader_base + (u64)block->words[3] * SHADER_ALIGN);
}

/* On apple9 the size is one word short, and is followed by the address's bits 40 and up. */
static struct agx_extent draw_indices(const struct agx_stream_format *format,
				      const struct agx_block *block)
{
	const u32 *last = &block->words[block->length - 1];
	u64 address = join_words(block->words[0] & ADDRESS_HIGH, block->words[1]);

	address = ALIGN_DOWN(address, sizeof(u32));
	if (!is_apple9(format))
		return (struct agx_extent){ address, (u64)*last * sizeof(u32) };

	return (struct agx_extent){ address | (u64)*last << 40, (last[-1] + 1ULL) * sizeof(u32) };
}

struct agx_draw agx_decode_draw(const struct agx_stream_format *format,
				const struct agx_block *block)
{
	const u32 header = block->words[0], before_indirect = DRAW_SINGLE_WORDS & ~DRAW_M5_WORD;
	const u32 primitive = FIELD_GET(DRAW_PRIMITIVE, header);
	const bool indexed = header & DRAW_INDICES && header & DRAW_INDICES_SIZE;
	struct agx_draw draw = {
		.known_primitive = primitive < 32 && KNOWN_PRIMITIVES & BIT(primitive),
	};

	if (indexed)
		draw.indices = draw_indices(format, block);
	if (indexed && header & DRAW_COUNT)
		draw.index_bytes = (u64)block->words[2] << FIELD_GET(DRAW_INDEX_SHIFT, header);
	if (header & DRAW_INDIRECT) {
		const u32 *pointer = &block->words[1 + hweight32(header & before_indirect)];

		draw.arguments.address = full_pointer(format, pointer);
		draw.arguments.size = indexed ? DRAW_INDEXED_ARGUMENTS_SIZE : DRAW_ARGUMENTS_SIZE;
	}

	return draw;
}

struct agx_launch agx_decode_launch(const struct agx_stream_format *format,
				    const struct agx_block *block)
{
	const u32 *words = block->words, mode = FIELD_GET(LAUNCH_MODE, words[0]);
	const u32 *body = &words[grammars[format->dialect].launch_prefix];
	struct agx_launch launch = {};

	if (is_apple9(format))
		launch.shader = shader_at(((u64)(words[3] & ADDRESS_HIGH) << 40) +
					  (u64)words[2] * SHADER_ALIGN);
	else
		launch.shader = g13_shader(format, words[1]);

	if (mode != LAUNCH_FULLY_INDIRECT)
		launch.workgroup = &words[block->length - LAUNCH_SIZE_WORDS];
	if (mode != LAUNCH_DIRECT) {
		unsigned int sizes = launch.workgroup ? 1 : 2;

		launch.arguments.address = full_pointer(format, body);
		launch.arguments.size = sizes * LAUNCH_SIZE_WORDS * sizeof(u32);
	}

	return launch;
}
