// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The stream walker
 *
 * Follows a control stream from block to block, as the GPU will. It is pure, and
 * judges only its own copy of each block, so a client that rewrites the stream
 * meanwhile changes the verdict and nothing else. It touches no page beyond the
 * block that it is reading: a stream may end on the last word of its object.
 *
 * What it cannot know, it accepts. Vulkan leaves holes in a render stream for the
 * compute command before it to fill, and a hole is unmarked: it can hold anything,
 * a plausible link or terminate included. So after a compute command, finished or
 * not, only a render stream's opening blocks are *settled*. A mistake in any other
 * is a warning, and ends the walk, since the next block's place is then unknown.
 */

#include <linux/align.h>
#include <linux/errno.h>
#include <linux/log2.h>
#include <linux/minmax.h>

#include <asm/byteorder.h>

#include "mmu/agx_reader.h"
#include "uapi/agx_walker.h"

/* Mesa's own limit, which has not been shown to be the hardware's. */
#define MAX_WORKGROUP_THREADS	1024
/* Mesa's authors found 512 bytes too few, and this enough. */
#define VDM_PREFETCH		1024
/* The clients disagree on whether a stream ends at its terminate or after it. */
#define STREAM_END_SLACK	8

/* A loop is noticed when it comes back to a landmark: one of the first segments, or the 2^nth. */
#define FIRST_LANDMARKS		16
#define MAX_LANDMARKS		(FIRST_LANDMARKS + 1 + ilog2(AGX_WALK_BUDGET / FIRST_LANDMARKS))

#define NO_CHUNK		1
#define CHUNK_WORDS		(AGX_CHUNK_SIZE / sizeof(u32))
/* A prime, since streams and shaders both start at round addresses. */
#define KNOWN_PAGES		7

/**
 * struct walk - the state of agx_walk_stream()
 * @inspection: that it is part of
 * @command: whose stream it is
 * @field: the name of the stream's base
 * @cursor: the next word to read
 * @address: where @block is, or 0 until its header has been read
 * @block: the current one
 * @blocks: how many have been begun
 * @settled: how many of the first can be trusted
 * @segments: how many have been entered, through the base or a link
 * @landmark_count: how many of @landmarks are in use
 * @landmarks: the starts of some segments
 * @known_ends: the last bytes of some pages that were found readable, or 0
 * @chunk_address: where @chunk is from, or %NO_CHUNK
 * @chunk: a copy of the memory around @cursor
 */
struct walk {
	struct agx_inspection *inspection;
	struct agx_command *command;
	const char *field;
	u64 cursor;
	u64 address;
	struct agx_block block;
	unsigned int blocks;
	unsigned int settled;
	unsigned int segments;
	unsigned int landmark_count;
	u64 landmarks[MAX_LANDMARKS];
	u64 known_ends[KNOWN_PAGES];
	u64 chunk_address;
	__le32 chunk[CHUNK_WORDS];
};

static bool is_settled(const struct walk *walk)
{
	return walk->blocks <= walk->settled;
}

static void report(struct walk *walk, enum agx_rule rule, enum agx_severity severity, u64 address)
{
	struct agx_finding finding = {
		.rule = rule,
		.severity = severity,
		.subject = walk->field,
		.address = address,
	};

	if (walk->address) {
		finding.subject = agx_block_name(walk->block.type);
		finding.block = walk->address;
		finding.header = walk->block.words[0];
	}
	agx_inspection_report(walk->inspection, finding);
}

static enum agx_outcome warn(struct walk *walk, enum agx_rule rule, u64 address)
{
	report(walk, rule, AGX_WARNING, address);
	return AGX_WALKING;
}

static enum agx_outcome stop(struct walk *walk, enum agx_rule rule, u64 address)
{
	report(walk, rule, AGX_WARNING, address);
	return AGX_WALK_STOPPED;
}

static enum agx_outcome fail(struct walk *walk, enum agx_rule rule, u64 address)
{
	if (!is_settled(walk))
		return stop(walk, rule, address);

	report(walk, rule, AGX_ERROR, address);
	return AGX_WALK_BAD;
}

/* Most blocks point into the same few pages, so those are not translated again. */
static __always_inline bool is_readable(struct walk *walk, struct agx_extent extent, u64 *fault)
{
	u64 *known_end = &walk->known_ends[extent.address / AGX_READER_PAGE_SIZE % KNOWN_PAGES];
	u64 last = extent.address | (AGX_READER_PAGE_SIZE - 1);

	if (!extent.size || (*known_end == last && extent.size - 1 <= last - extent.address))
		return true;
	if (!agx_inspection_permits(walk->inspection, extent, AGX_MAY_READ, fault))
		return false;

	*known_end = last;
	return true;
}

static __always_inline void warn_unless_readable(struct walk *walk, enum agx_rule rule,
						 struct agx_extent extent)
{
	u64 fault;

	if (!is_readable(walk, extent, &fault))
		warn(walk, rule, fault);
}

static enum agx_outcome fetch_chunk(struct walk *walk)
{
	walk->chunk_address = ALIGN_DOWN(walk->cursor, AGX_CHUNK_SIZE);

	switch (agx_reader_fetch(walk->inspection->reader, walk->chunk_address, walk->chunk)) {
	case 0:
		return AGX_WALKING;
	case -EFAULT:
		return fail(walk, AGX_RULE_BLOCK_UNMAPPED, walk->cursor);
	case -ENXIO:
		return stop(walk, AGX_RULE_DEVICE_MEMORY, walk->cursor);
	default:
		return AGX_WALK_KILLED;
	}
}

static __always_inline enum agx_outcome read_word(struct walk *walk, u32 *word)
{
	if (ALIGN_DOWN(walk->cursor, AGX_CHUNK_SIZE) != walk->chunk_address) {
		enum agx_outcome outcome = fetch_chunk(walk);

		if (outcome != AGX_WALKING)
			return outcome;
	}

	*word = le32_to_cpu(walk->chunk[walk->cursor % AGX_CHUNK_SIZE / sizeof(*word)]);
	walk->cursor += sizeof(*word);

	return AGX_WALKING;
}

static enum agx_outcome read_block(struct walk *walk)
{
	struct agx_inspection *inspection = walk->inspection;
	struct agx_block *block = &walk->block;
	enum agx_outcome outcome;
	u32 header;

	walk->address = 0;
	if (!inspection->budget)
		return stop(walk, AGX_RULE_BUDGET, walk->cursor);
	inspection->budget--;
	walk->blocks++;

	outcome = read_word(walk, &header);
	if (outcome != AGX_WALKING)
		return outcome;

	walk->address = walk->cursor - sizeof(header);
	agx_block_begin(inspection->format, walk->command->kind, header, block);
	for (unsigned int i = 1; outcome == AGX_WALKING && i < block->length; i++)
		outcome = read_word(walk, &block->words[i]);

	return outcome;
}

/* Returns false if the walk is known to have been at @start before. */
static bool enter_segment(struct walk *walk, u64 start)
{
	for (unsigned int i = 0; i < walk->landmark_count; i++)
		if (walk->landmarks[i] == start)
			return false;

	if ((walk->segments < FIRST_LANDMARKS || is_power_of_2(walk->segments)) &&
	    walk->landmark_count < MAX_LANDMARKS)
		walk->landmarks[walk->landmark_count++] = start;
	walk->segments++;
	walk->cursor = start;

	return true;
}

static enum agx_outcome follow_link(struct walk *walk, u64 target)
{
	u64 fault;

	if (!IS_ALIGNED(target, sizeof(u32)))
		return fail(walk, AGX_RULE_LINK_UNALIGNED, target);
	if (!is_readable(walk, (struct agx_extent){ target, 1 }, &fault))
		return fail(walk, AGX_RULE_LINK_UNMAPPED, fault);
	if (!enter_segment(walk, target))
		return fail(walk, AGX_RULE_LINK_LOOP, target);

	return AGX_WALKING;
}

/*
 * Most blocks come in runs of PPP blocks whose records lie together. Passes over those that
 * follow in the chunk, as long as their records share a page with the address @readable.
 */
static enum agx_outcome skip_ppp_run(struct walk *walk, u64 readable)
{
	const u64 page_size = AGX_READER_PAGE_SIZE;
	struct agx_extent page = { ALIGN_DOWN(readable, page_size), page_size };
	unsigned int next = (walk->cursor - walk->chunk_address) / sizeof(u32);
	unsigned int room = (CHUNK_WORDS - next) / AGX_PPP_BLOCK_WORDS;
	struct agx_inspection *inspection = walk->inspection;
	unsigned int count;

	count = agx_count_ppp_blocks(inspection->format, walk->chunk + next,
				     min(room, inspection->budget), page);
	inspection->budget -= count;
	walk->blocks += count;
	walk->cursor += count * AGX_PPP_BLOCK_WORDS * sizeof(u32);

	return AGX_WALKING;
}

static enum agx_outcome check_ppp(struct walk *walk, struct agx_extent record)
{
	u64 fault;

	if (!record.size)
		return fail(walk, AGX_RULE_PPP_EMPTY, record.address);
	if (is_readable(walk, record, &fault))
		return skip_ppp_run(walk, record.address);
	if (is_settled(walk) && agx_ppp_may_be_fixed(walk->inspection->format, record.address))
		return warn(walk, AGX_RULE_PPP_UNMAPPED, fault);

	return fail(walk, AGX_RULE_PPP_UNMAPPED, fault);
}

static enum agx_outcome check_shader(struct walk *walk, struct agx_extent shader)
{
	u64 fault;

	return is_readable(walk, shader, &fault) ? AGX_WALKING :
						   fail(walk, AGX_RULE_SHADER_UNMAPPED, fault);
}

/* A draw's addresses come from the application, and an empty draw never reads them. */
static enum agx_outcome check_draw(struct walk *walk, struct agx_draw draw)
{
	if (!draw.known_primitive)
		warn(walk, AGX_RULE_UNUSUAL_BLOCK, walk->address);
	if (draw.index_bytes > draw.indices.size)
		warn(walk, AGX_RULE_INDICES_OVERRUN, draw.indices.address);
	warn_unless_readable(walk, AGX_RULE_INDICES_UNMAPPED, draw.indices);
	warn_unless_readable(walk, AGX_RULE_ARGUMENTS_UNMAPPED, draw.arguments);

	return AGX_WALKING;
}

static bool is_workgroup_size(const u32 *size)
{
	u64 plane = (u64)size[0] * size[1];

	return plane && size[2] && plane <= MAX_WORKGROUP_THREADS / size[2];
}

static enum agx_outcome check_launch(struct walk *walk, struct agx_launch launch)
{
	if (launch.workgroup && !is_workgroup_size(launch.workgroup))
		warn(walk, AGX_RULE_WORKGROUP_SIZE, walk->address);
	warn_unless_readable(walk, AGX_RULE_ARGUMENTS_UNMAPPED, launch.arguments);

	return check_shader(walk, launch.shader);
}

/* With a link, Mesa's cdm_ctrl_stream_end is unrelated to the terminate, and can be garbage. */
static void check_stream_end(struct walk *walk, u64 end)
{
	if (walk->segments == 1 && end - walk->address > STREAM_END_SLACK)
		agx_inspection_report(walk->inspection, (struct agx_finding){
			.rule = AGX_RULE_STREAM_END,
			.severity = AGX_WARNING,
			.subject = "cdm_ctrl_stream_end",
			.address = end,
		});
}

static enum agx_outcome terminate(struct walk *walk)
{
	struct agx_command *command = walk->command;

	if (command->kind == AGX_COMPUTE)
		check_stream_end(walk, command->compute.cdm_ctrl_stream_end);
	else
		warn_unless_readable(walk, AGX_RULE_PREFETCH_UNMAPPED,
				     (struct agx_extent){ walk->cursor, VDM_PREFETCH });

	if (!is_settled(walk))
		return AGX_WALK_UNSETTLED;

	command->terminate = walk->address;
	command->linked = walk->segments > 1;
	return AGX_WALK_COMPLETE;
}

static enum agx_outcome check_block(struct walk *walk)
{
	const struct agx_stream_format *format = walk->inspection->format;
	const enum agx_command_kind kind = walk->command->kind;
	const struct agx_block *block = &walk->block;

	switch (block->type) {
	case AGX_BLOCK_PPP:
		return check_ppp(walk, agx_ppp_record(format, block));
	case AGX_BLOCK_STATE:
		return check_shader(walk, agx_state_shader(format, block));
	case AGX_BLOCK_INDEX_LIST:
		return check_draw(walk, agx_decode_draw(format, block));
	case AGX_BLOCK_TESSELLATE:
	case AGX_BLOCK_MESH_STATE:
	case AGX_BLOCK_MESH_DRAW:
		return warn(walk, AGX_RULE_UNUSUAL_BLOCK, walk->address);
	case AGX_BLOCK_LAUNCH:
		return check_launch(walk, agx_decode_launch(format, block));
	case AGX_BLOCK_BARRIER:
		return AGX_WALKING;
	case AGX_BLOCK_LINK:
		return follow_link(walk, agx_link_target(format, kind, block));
	case AGX_BLOCK_CALL:
		return stop(walk, AGX_RULE_CALL, agx_link_target(format, kind, block));
	case AGX_BLOCK_RETURN:
		/* A call would have ended the walk. */
		return fail(walk, AGX_RULE_STRAY_RETURN, walk->address);
	case AGX_BLOCK_TERMINATE:
		return terminate(walk);
	case AGX_BLOCK_UNKNOWN:
		return stop(walk, AGX_RULE_UNKNOWN_LENGTH, walk->address);
	case AGX_BLOCK_INVALID:
		break;
	}

	return fail(walk, AGX_RULE_BLOCK_INVALID, walk->address);
}

enum agx_outcome agx_walk_stream(struct agx_inspection *inspection, struct agx_command *command,
				 const char *field, u64 base)
{
	struct walk walk = {
		.inspection = inspection,
		.command = command,
		.field = field,
		.settled = inspection->budget,
		.chunk_address = NO_CHUNK,
	};
	enum agx_outcome outcome;

	if (inspection->format->dialect == AGX_DIALECT_UNKNOWN)
		return stop(&walk, AGX_RULE_UNKNOWN_DIALECT, base);
	if (command->kind == AGX_RENDER && inspection->after_compute)
		walk.settled = agx_opening_blocks(inspection->format);

	enter_segment(&walk, base);
	do {
		outcome = read_block(&walk);
		if (outcome == AGX_WALKING)
			outcome = check_block(&walk);
	} while (outcome == AGX_WALKING);

	return outcome;
}
