/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_GRAMMAR_H
#define AGX_GRAMMAR_H

#include "fw/agx_command.h"

#define AGX_BLOCK_MAX_WORDS	14
#define AGX_PPP_BLOCK_WORDS	2

enum agx_block_type {
	AGX_BLOCK_PPP,
	AGX_BLOCK_STATE,
	AGX_BLOCK_INDEX_LIST,
	AGX_BLOCK_TESSELLATE,
	AGX_BLOCK_MESH_STATE,
	AGX_BLOCK_MESH_DRAW,
	AGX_BLOCK_LAUNCH,
	AGX_BLOCK_BARRIER,
	AGX_BLOCK_LINK,
	AGX_BLOCK_CALL,
	AGX_BLOCK_RETURN,
	AGX_BLOCK_TERMINATE,
	/* Its type exists, but nobody knows the length of this form. */
	AGX_BLOCK_UNKNOWN,
	/* Its type does not exist. */
	AGX_BLOCK_INVALID,
};

/**
 * struct agx_block - a copy of one block of a control stream
 * @type: from its header
 * @length: in words; 1 if unknown or invalid
 * @words: the header, and then the rest
 */
struct agx_block {
	enum agx_block_type type;
	unsigned int length;
	u32 words[AGX_BLOCK_MAX_WORDS];
};

/**
 * struct agx_extent - memory that a block points to
 * @address: in the queue's VM
 * @size: in bytes; 0 if the block has no such pointer
 */
struct agx_extent {
	u64 address;
	u64 size;
};

/**
 * struct agx_draw - what an index_list block says
 * @indices: its index buffer
 * @index_bytes: how much of that a direct draw takes
 * @arguments: of an indirect draw
 * @known_primitive: some client is known to draw these
 */
struct agx_draw {
	struct agx_extent indices;
	u64 index_bytes;
	struct agx_extent arguments;
	bool known_primitive;
};

/**
 * struct agx_launch - what a launch block says
 * @shader: the first word of its program
 * @arguments: of an indirect launch
 * @workgroup: its three dimensions, inside the block; NULL if @arguments has them
 */
struct agx_launch {
	struct agx_extent shader;
	struct agx_extent arguments;
	const u32 *workgroup;
};

/* All of these need a known dialect. This one sets all of @block but its further words. */
void agx_block_begin(const struct agx_stream_format *format, enum agx_command_kind kind,
		     u32 header, struct agx_block *block);
const char *agx_block_name(enum agx_block_type type);

/* Each of these takes a whole block of its type. */
u64 agx_link_target(const struct agx_stream_format *format, enum agx_command_kind kind,
		    const struct agx_block *block);
struct agx_extent agx_ppp_record(const struct agx_stream_format *format,
				 const struct agx_block *block);
struct agx_extent agx_state_shader(const struct agx_stream_format *format,
				   const struct agx_block *block);
struct agx_draw agx_decode_draw(const struct agx_stream_format *format,
				const struct agx_block *block);
struct agx_launch agx_decode_launch(const struct agx_stream_format *format,
				    const struct agx_block *block);

/*
 * How many blocks in a row, of the @most that render stream @words has room for, are PPP blocks
 * whose records are not empty and lie inside @page.
 */
unsigned int agx_count_ppp_blocks(const struct agx_stream_format *format, const __le32 *words,
				  unsigned int most, struct agx_extent page);
/* Whether a correct stream can name a PPP record at @address without having bound it. */
bool agx_ppp_may_be_fixed(const struct agx_stream_format *format, u64 address);
/* How many of a render stream's first blocks are never left for a compute shader to write. */
unsigned int agx_opening_blocks(const struct agx_stream_format *format);

#endif /* AGX_GRAMMAR_H */
