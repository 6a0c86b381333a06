// SPDX-License-Identifier: GPL-2.0-only

#include "kunit/agx_test_vm.h"
#include "kunit/agx_vector.h"
#include "uapi/agx_grammar.c"

/* Lengths are in bytes. tests/fuzz/captures holds the apple9 dialect against real streams. */
static const struct length_vector {
	const char *name;
	enum agx_command_kind kind;
	u32 header;
	enum agx_block_type type;
	/* 0 where the dialect has no such form. */
	u8 g13;
	u8 apple9;
} length_vectors[] = {
	{ "ppp", AGX_RENDER, 0x00000510, AGX_BLOCK_PPP, 8, 8 },
	{ "vdm_barrier", AGX_RENDER, 0x27ffffff, AGX_BLOCK_BARRIER, 4, 4 },
	{ "vdm_return", AGX_RENDER, 0x28000000, AGX_BLOCK_RETURN, 4, 4 },
	{ "restart_state", AGX_RENDER, 0x40000001, AGX_BLOCK_STATE, 8, 8 },
	{ "vertex_state", AGX_RENDER, 0x4000002e, AGX_BLOCK_STATE, 24, 28 },
	{ "tessellation_state", AGX_RENDER, 0x40000090, AGX_BLOCK_STATE, 12, 12 },
	{ "state_bit_6", AGX_RENDER, 0x40000040, AGX_BLOCK_STATE, 0, 0 },
	{ "mesh_state", AGX_RENDER, 0x40000d2c, AGX_BLOCK_MESH_STATE, 0, 56 },
	{ "draw", AGX_RENDER, 0x61c00600, AGX_BLOCK_INDEX_LIST, 16, 16 },
	{ "indexed_draw", AGX_RENDER, 0x61f00600, AGX_BLOCK_INDEX_LIST, 24, 28 },
	{ "indirect_draw", AGX_RENDER, 0x64000600, AGX_BLOCK_INDEX_LIST, 12, 12 },
	{ "indexed_indirect_draw", AGX_RENDER, 0x64300600, AGX_BLOCK_INDEX_LIST, 20, 24 },
	{ "m5_draw", AGX_RENDER, 0x69c00600, AGX_BLOCK_INDEX_LIST, 20, 20 },
	{ "longest_draw", AGX_RENDER, 0x6df00600, AGX_BLOCK_INDEX_LIST, 36, 40 },
	{ "draw_bit_25", AGX_RENDER, 0x63c00600, AGX_BLOCK_INDEX_LIST, 0, 0 },
	{ "mesh_draw", AGX_RENDER, 0x70000600, AGX_BLOCK_MESH_DRAW, 0, 28 },
	{ "draw_bit_28", AGX_RENDER, 0x70000601, AGX_BLOCK_INDEX_LIST, 0, 0 },
	{ "vdm_link", AGX_RENDER, 0x80000020, AGX_BLOCK_LINK, 8, 8 },
	{ "vdm_call", AGX_RENDER, 0x90000020, AGX_BLOCK_CALL, 8, 8 },
	{ "tessellate", AGX_RENDER, 0xb2f00c12, AGX_BLOCK_TESSELLATE, 0, 36 },
	{ "other_tessellate", AGX_RENDER, 0xb2f00d00, AGX_BLOCK_TESSELLATE, 0, 0 },
	{ "vdm_terminate", AGX_RENDER, 0xc0000000, AGX_BLOCK_TERMINATE, 4, 4 },
	{ "launch", AGX_COMPUTE, 0x07ffffff, AGX_BLOCK_LAUNCH, 32, 40 },
	{ "indirect_launch", AGX_COMPUTE, 0x08000000, AGX_BLOCK_LAUNCH, 28, 36 },
	{ "fully_indirect_launch", AGX_COMPUTE, 0x10000000, AGX_BLOCK_LAUNCH, 16, 24 },
	{ "cdm_link", AGX_COMPUTE, 0x20000020, AGX_BLOCK_LINK, 8, 8 },
	{ "cdm_call", AGX_COMPUTE, 0x30000020, AGX_BLOCK_CALL, 8, 8 },
	{ "cdm_terminate", AGX_COMPUTE, 0x40000000, AGX_BLOCK_TERMINATE, 4, 4 },
	{ "cdm_barrier", AGX_COMPUTE, 0x600fffff, AGX_BLOCK_BARRIER, 4, 4 },
	{ "cdm_return", AGX_COMPUTE, 0x80000000, AGX_BLOCK_RETURN, 4, 4 },
};

AGX_VECTOR_PARAMS(length);

static void expect_length(struct kunit *test, enum agx_dialect dialect, unsigned int bytes)
{
	const struct agx_stream_format format = agx_test_format(dialect);
	const struct length_vector *row = test->param_value;
	struct agx_block block;

	agx_block_begin(&format, row->kind, row->header, &block);
	KUNIT_EXPECT_EQ(test, block.type, bytes ? row->type : AGX_BLOCK_UNKNOWN);
	KUNIT_EXPECT_EQ(test, block.length * sizeof(u32), bytes ?: sizeof(u32));
}

static void g13_length(struct kunit *test)
{
	const struct length_vector *row = test->param_value;

	expect_length(test, AGX_DIALECT_G13, row->g13);
}

static void apple9_length(struct kunit *test)
{
	const struct length_vector *row = test->param_value;

	expect_length(test, AGX_DIALECT_APPLE9, row->apple9);
}

static struct kunit_case agx_grammar_cases[] = {
	KUNIT_CASE_PARAM(apple9_length, length_gen_params),
	KUNIT_CASE_PARAM(g13_length, length_gen_params),
	{}
};

static struct kunit_suite agx_grammar_suite = {
	.name = "agx_grammar",
	.test_cases = agx_grammar_cases,
};

kunit_test_suite(agx_grammar_suite);
