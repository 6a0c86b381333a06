// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints how the driver reads a piece of an apple9 stream: list-blocks vdm|cdm ADDRESS HEX
 *
 * Each block gets a line "block OFFSET NAME LENGTH", and each pointer in it a line "pointer
 * ADDRESS". As in a capture, addresses in the render window are offsets. The last lines are the
 * walker's: the rules that it finds broken, and "complete BLOCKS" if it reaches a terminate.
 */
#include <stdlib.h>

#include "mmu/agx_reader.h"
#include "uapi/agx_inspection.h"

#define MAX_PIECE	4096

static const struct agx_stream_format format = { AGX_DIALECT_APPLE9, .shader_base = 1ULL << 40 };

static u8 piece[MAX_PIECE];
static size_t piece_size;
static u64 piece_start;

/* A capture lacks the memory that it points to. */
unsigned int agx_reader_rights(struct agx_reader *reader, u64 addr)
{
	return AGX_MAY_READ;
}

int agx_reader_fetch(struct agx_reader *reader, u64 addr, void *chunk)
{
	if (addr + AGX_CHUNK_SIZE <= piece_start || addr >= piece_start + piece_size)
		return -ENXIO;

	for (u8 *to = chunk; to < (u8 *)chunk + AGX_CHUNK_SIZE; addr++)
		*to++ = addr - piece_start < piece_size ? piece[addr - piece_start] : 0xff;

	return 0;
}

static void print_pointer(struct agx_extent extent)
{
	if (extent.size)
		printf("pointer %#llx\n", extent.address);
}

static void print_pointers(enum agx_command_kind kind, const struct agx_block *block)
{
	if (block->type == AGX_BLOCK_LINK) {
		print_pointer((struct agx_extent){ agx_link_target(&format, kind, block), 1 });
	} else if (block->type == AGX_BLOCK_INDEX_LIST) {
		print_pointer(agx_decode_draw(&format, block).arguments);
	} else if (block->type == AGX_BLOCK_LAUNCH) {
		print_pointer(agx_decode_launch(&format, block).shader);
		print_pointer(agx_decode_launch(&format, block).arguments);
	}
}

static u32 word_at(size_t offset)
{
	u32 word;

	assert(offset + sizeof(word) <= piece_size);
	memcpy(&word, piece + offset, sizeof(word));
	return le32_to_cpu(word);
}

static void print_blocks(enum agx_command_kind kind)
{
	struct agx_block block;

	for (size_t offset = 0; offset < piece_size; offset += block.length * sizeof(u32)) {
		agx_block_begin(&format, kind, word_at(offset), &block);
		printf("block %zu %s %zu\n", offset, agx_block_name(block.type),
		       block.length * sizeof(u32));
		for (unsigned int i = 1; i < block.length; i++)
			block.words[i] = word_at(offset + i * sizeof(u32));
		print_pointers(kind, &block);
	}
}

static void print_finding(struct agx_inspection *inspection, const struct agx_finding *finding)
{
	printf("%s %s\n", agx_severity_name(finding->severity), agx_rule_name(finding->rule));
}

static void print_walk(enum agx_command_kind kind)
{
	struct agx_command command = { .kind = kind };
	struct agx_inspection inspection = {
		.format = &format, .report = print_finding, .budget = AGX_WALK_BUDGET,
	};

	if (kind == AGX_RENDER) {
		command.render.vdm_ctrl_stream_base = piece_start;
	} else {
		command.compute.cdm_ctrl_stream_base = piece_start;
		command.compute.cdm_ctrl_stream_end = piece_start + piece_size;
	}
	if (agx_inspect_command(&inspection, &command) == AGX_WALK_COMPLETE)
		printf("complete %u\n", AGX_WALK_BUDGET - inspection.budget);
}

static bool read_piece(const char *hex)
{
	while (piece_size < MAX_PIECE && hex[0] && hex[1] &&
	       sscanf(hex, "%2hhx", &piece[piece_size]) == 1) {
		piece_size++;
		hex += 2;
	}

	return !*hex;
}

int main(int argc, char **argv)
{
	bool render = argc > 1 && !strcmp(argv[1], "vdm");

	if (argc != 4 || (!render && strcmp(argv[1], "cdm")) || !read_piece(argv[3])) {
		fputs("usage: list-blocks vdm|cdm ADDRESS HEX\n", stderr);
		return 2;
	}

	piece_start = strtoull(argv[2], NULL, 0);
	print_blocks(render ? AGX_RENDER : AGX_COMPUTE);
	print_walk(render ? AGX_RENDER : AGX_COMPUTE);
	return EXIT_SUCCESS;
}
