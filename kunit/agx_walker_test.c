// SPDX-License-Identifier: GPL-2.0-only

#include "kunit/agx_test_vm.h"
#include "kunit/agx_vector.h"
#include "uapi/agx_walker.c"

/* The high byte of an absolute address in the render window. */
#define WINDOW		0x10
#define VDM_LINK	0x80000000
#define CDM_LINK	(0x20000000 | WINDOW)
#define END		VDM_TERMINATE_WORD
#define CDM_END		CDM_TERMINATE_WORD
#define LAST_SHADER	(AREA_SIZE - 64)

#define STREAM(...)	.words = { __VA_ARGS__ }, .count = ARRAY_SIZE(((u32[]){ __VA_ARGS__ }))
#define APPLE9_VDM(...)	.dialect = AGX_DIALECT_APPLE9, .kind = AGX_RENDER, STREAM(__VA_ARGS__)
#define APPLE9_CDM(...)	.dialect = AGX_DIALECT_APPLE9, .kind = AGX_COMPUTE, STREAM(__VA_ARGS__)
#define G13_VDM(...)	.dialect = AGX_DIALECT_G13, .kind = AGX_RENDER, STREAM(__VA_ARGS__)
#define G13_CDM(...)	.dialect = AGX_DIALECT_G13, .kind = AGX_COMPUTE, STREAM(__VA_ARGS__)
#define SPOILT(at, to)	.index = (at), .spoilt = (to)
#define GIVES(name, at)	.rule = AGX_RULE_##name, .address = (at)

#define APPLE9_LAUNCH(header, ...) \
	APPLE9_CDM(header, 0x01000040, LAST_SHADER / 64, 0x40000001, __VA_ARGS__)

/**
 * struct rule_vector - a near miss that passes, and the one word that makes it break a rule
 * @name: of the case
 * @dialect: of the queue
 * @kind: of the command
 * @words: the stream, which starts at VA(STREAM) unless @at_end
 * @count: how many words it has
 * @index: which of them is changed
 * @spoilt: to what
 * @rule: that it then breaks
 * @address: that gets the blame
 * @at_end: the stream ends on the last word before a hole
 */
struct rule_vector {
	const char *name;
	enum agx_dialect dialect;
	enum agx_command_kind kind;
	u32 words[12];
	unsigned int count;
	unsigned int index;
	u32 spoilt;
	enum agx_rule rule;
	u64 address;
	bool at_end;
};

static const struct rule_vector error_vectors[] = {
	{ "no_terminate", APPLE9_CDM(CDM_BARRIER_WORD, CDM_END), SPOILT(1, CDM_BARRIER_WORD),
	  GIVES(BLOCK_UNMAPPED, VA(HOLE)), .at_end = true },
	{ "block_cut_short", G13_CDM(CDM_BARRIER_WORD, CDM_END), SPOILT(1, CDM_LINK),
	  GIVES(BLOCK_UNMAPPED, VA(HOLE)), .at_end = true },

	{ "vdm_type_7", APPLE9_VDM(END), SPOILT(0, 0xe0000000), GIVES(BLOCK_INVALID, VA(STREAM)) },
	{ "g13_vdm_type_7", G13_VDM(END), SPOILT(0, 0xe0000000), GIVES(BLOCK_INVALID, VA(STREAM)) },
	{ "cdm_type_5", APPLE9_CDM(CDM_END), SPOILT(0, 0xa0000000),
	  GIVES(BLOCK_INVALID, VA(STREAM)) },
	{ "cdm_type_6", APPLE9_CDM(CDM_END), SPOILT(0, END), GIVES(BLOCK_INVALID, VA(STREAM)) },
	{ "cdm_type_7", G13_CDM(CDM_END), SPOILT(0, 0xe0000000), GIVES(BLOCK_INVALID, VA(STREAM)) },
	{ "launch_mode_3", APPLE9_LAUNCH(0x10000000, WINDOW, OFFSET_STREAM, CDM_END),
	  SPOILT(0, 0x18000000), GIVES(BLOCK_INVALID, VA(STREAM)) },

	{ "link_unaligned", APPLE9_VDM(VDM_LINK, OFFSET_STREAM + 12, 0, END),
	  SPOILT(1, OFFSET_STREAM + 10), GIVES(LINK_UNALIGNED, VA(STREAM) + 10) },
	{ "link_to_hole", APPLE9_CDM(CDM_LINK, OFFSET_HOLE - 4, CDM_END), SPOILT(1, OFFSET_HOLE),
	  GIVES(LINK_UNMAPPED, VA(HOLE)), .at_end = true },
	{ "link_to_write_only", G13_CDM(CDM_LINK, OFFSET_READ_WRITE + 8, CDM_END),
	  SPOILT(1, OFFSET_WRITE_ONLY + 8), GIVES(LINK_UNMAPPED, VA(WRITE_ONLY) + 8) },
	{ "apple9_link_is_relative", APPLE9_VDM(VDM_LINK, OFFSET_STREAM + 8, END),
	  SPOILT(0, VDM_LINK | WINDOW), GIVES(LINK_UNMAPPED, VA_RENDER_BASE + VA(STREAM) + 8) },
	{ "g13_link_is_absolute", G13_VDM(VDM_LINK | WINDOW, OFFSET_STREAM + 8, END),
	  SPOILT(0, VDM_LINK), GIVES(LINK_UNMAPPED, OFFSET_STREAM + 8) },
	{ "link_to_itself", APPLE9_CDM(CDM_LINK, OFFSET_STREAM + 8, CDM_END),
	  SPOILT(1, OFFSET_STREAM), GIVES(LINK_LOOP, VA(STREAM)) },
	{ "link_backwards",
	  APPLE9_VDM(VDM_LINK, OFFSET_STREAM + 12, END, VDM_LINK, OFFSET_STREAM + 8),
	  SPOILT(4, OFFSET_STREAM + 12), GIVES(LINK_LOOP, VA(STREAM) + 12) },

	{ "vdm_return", G13_VDM(0x27ffffff, END), SPOILT(0, 0x28000000),
	  GIVES(STRAY_RETURN, VA(STREAM)) },
	{ "cdm_return", APPLE9_CDM(CDM_BARRIER_WORD, CDM_END), SPOILT(0, 0x80000000),
	  GIVES(STRAY_RETURN, VA(STREAM)) },
	{ "cdm_barrier_that_returns", G13_CDM(0x67ffffff, CDM_END), SPOILT(0, 0x68000000),
	  GIVES(STRAY_RETURN, VA(STREAM)) },

	{ "ppp_empty", APPLE9_VDM(0x100, OFFSET_STREAM, END), SPOILT(0, 0),
	  GIVES(PPP_EMPTY, VA(STREAM)) },
	{ "ppp_ends_in_hole", APPLE9_VDM(0x400, OFFSET_HOLE - 16, END), SPOILT(0, 0x500),
	  GIVES(PPP_UNMAPPED, VA(HOLE) + 3) },
	{ "ppp_starts_in_hole", G13_VDM(0x400 | WINDOW, OFFSET_READ_WRITE, END),
	  SPOILT(1, OFFSET_READ_WRITE - 4), GIVES(PPP_UNMAPPED, VA(READ_WRITE) - 4) },
	{ "g13_ppp_is_never_fixed", G13_VDM(0x100 | WINDOW, OFFSET_STREAM, END),
	  SPOILT(1, OFFSET_STREAM - 4), GIVES(PPP_UNMAPPED, VA(STREAM) - 4) },

	{ "apple9_vertex_shader",
	  APPLE9_VDM(0x4000002e, 0, 0x01000000, LAST_SHADER / 64, 0, 0, 0, END),
	  SPOILT(3, AREA_SIZE / 64), GIVES(SHADER_UNMAPPED, VA_APPLE9_SHADERS + AREA_SIZE) },
	{ "g13_vertex_shader", G13_VDM(0x4000002e, 0, AREA_SIZE - 1, 0, 0, 0, END),
	  SPOILT(2, AREA_SIZE + 1), GIVES(SHADER_UNMAPPED, VA_G13_SHADERS + AREA_SIZE) },
	{ "apple9_compute_shader", APPLE9_LAUNCH(0, 0, 0, 0, 1, 1, 1, CDM_END),
	  SPOILT(3, 0x40000000), GIVES(SHADER_UNMAPPED, LAST_SHADER) },
	{ "g13_compute_shader", G13_CDM(0, AREA_SIZE - 1, 0, 0, 0, 1, 1, 1, CDM_END),
	  SPOILT(1, AREA_SIZE), GIVES(SHADER_UNMAPPED, VA_G13_SHADERS + AREA_SIZE) },
};

static const struct rule_vector stop_vectors[] = {
	{ "unknown_state", APPLE9_VDM(0x40000001, 0xffff, END), SPOILT(0, 0x40000041),
	  GIVES(UNKNOWN_LENGTH, VA(STREAM)) },
	{ "vdm_call", APPLE9_VDM(VDM_LINK, OFFSET_STREAM + 8, END), SPOILT(0, 0x90000000),
	  GIVES(CALL, VA(STREAM) + 8) },
	{ "cdm_call_to_nowhere", G13_CDM(CDM_LINK, OFFSET_STREAM + 8, CDM_END),
	  SPOILT(0, 0x30000000), GIVES(CALL, OFFSET_STREAM + 8) },
	{ "device_memory", APPLE9_CDM(CDM_LINK, OFFSET_READ_WRITE + 8, CDM_END),
	  SPOILT(1, OFFSET_DEVICE + 8), GIVES(DEVICE_MEMORY, VA(DEVICE) + 8) },
};

#define G13_INDEXED_DRAW	G13_VDM(0x61f20600 | WINDOW, OFFSET_HOLE - 8, 4, 1, 0, 2, END)

static const struct rule_vector warning_vectors[] = {
	{ "fixed_ppp", APPLE9_VDM(0x100, OFFSET_STREAM, END), SPOILT(1, OFFSET_STREAM - 4),
	  GIVES(PPP_UNMAPPED, VA(STREAM) - 4) },
	{ "primitive_2", APPLE9_VDM(0x61c00300, 0, 0, 0, END), SPOILT(0, 0x61c00200),
	  GIVES(UNUSUAL_BLOCK, VA(STREAM)) },
	{ "mesh_draw", APPLE9_VDM(0x61f00600, 0, 1, 1, 0, 0, 1, END), SPOILT(0, 0x70000600),
	  GIVES(UNUSUAL_BLOCK, VA(STREAM)) },
	{ "g13_indices", G13_INDEXED_DRAW, SPOILT(5, 3), GIVES(INDICES_UNMAPPED, VA(HOLE) + 3) },
	{ "apple9_indices", APPLE9_VDM(0x61f20600, AREA_SIZE - 6, 3, 1, 0, 1, 1, END), SPOILT(5, 2),
	  GIVES(INDICES_UNMAPPED, VA_APPLE9_SHADERS + AREA_SIZE + 3) },
	{ "too_many_indices", G13_INDEXED_DRAW, SPOILT(2, 5),
	  GIVES(INDICES_OVERRUN, VA(HOLE) - 8) },
	{ "draw_arguments", G13_VDM(0x64000600, WINDOW, OFFSET_HOLE - 16, END),
	  SPOILT(2, OFFSET_HOLE - 12), GIVES(ARGUMENTS_UNMAPPED, VA(HOLE) + 3) },
	{ "launch_arguments", G13_CDM(0x08000000, 0, WINDOW, OFFSET_HOLE - 12, 1, 1, 1, CDM_END),
	  SPOILT(3, OFFSET_HOLE - 8), GIVES(ARGUMENTS_UNMAPPED, VA(HOLE) + 3) },
	{ "large_workgroup", G13_CDM(0, 0, 1, 1, 1, 16, 16, 4, CDM_END), SPOILT(7, 5),
	  GIVES(WORKGROUP_SIZE, VA(STREAM)) },
	{ "empty_workgroup", G13_CDM(0, 0, 1, 1, 1, 1, 1, 1, CDM_END), SPOILT(7, 0),
	  GIVES(WORKGROUP_SIZE, VA(STREAM)) },
};

AGX_VECTOR_PARAMS(error);
AGX_VECTOR_PARAMS(stop);
AGX_VECTOR_PARAMS(warning);

static enum agx_outcome walk_from(struct agx_test_vm *vm, enum agx_command_kind kind, u64 base)
{
	struct agx_command command = agx_test_command(kind, base);

	return agx_inspect_command(&vm->inspection, &command);
}

static unsigned int blocks_walked(const struct agx_test_vm *vm)
{
	return AGX_WALK_BUDGET - vm->inspection.budget;
}

/* Writes the row's stream, and returns its command. */
static struct agx_command place_row(struct agx_test_vm *vm, const struct rule_vector *row,
				    bool spoil)
{
	const unsigned int size = row->count * sizeof(u32);
	const unsigned int offset = row->at_end ? AREA_SIZE - size : 0;
	struct agx_command command = agx_test_command(row->kind, VA(STREAM) + offset);

	agx_test_vm_write(vm, offset, row->words, row->count);
	if (spoil)
		agx_test_vm_write(vm, offset + row->index * sizeof(u32), &row->spoilt, 1);
	if (row->kind == AGX_COMPUTE)
		command.compute.cdm_ctrl_stream_end += size;

	return command;
}

static void check_row(struct kunit *test, enum agx_outcome outcome)
{
	const struct rule_vector *row = test->param_value;
	struct agx_test_vm *vm = agx_test_vm_create(test, row->dialect);
	struct agx_command command = place_row(vm, row, false);

	KUNIT_EXPECT_EQ(test, agx_inspect_command(&vm->inspection, &command), AGX_WALK_COMPLETE);
	agx_expect_no_finding(test, vm);

	command = place_row(vm, row, true);
	KUNIT_EXPECT_EQ(test, agx_inspect_command(&vm->inspection, &command), outcome);
	agx_expect_finding(test, vm, row->rule, outcome == AGX_WALK_BAD ? AGX_ERROR : AGX_WARNING,
			   row->address);
	KUNIT_EXPECT_EQ(test, vm->finding.command, 1);
	KUNIT_EXPECT_EQ(test, !!command.terminate, outcome == AGX_WALK_COMPLETE);
}

static void error_and_near_miss(struct kunit *test)
{
	check_row(test, AGX_WALK_BAD);
}

static void stop_and_near_miss(struct kunit *test)
{
	check_row(test, AGX_WALK_STOPPED);
}

static void warning_and_near_miss(struct kunit *test)
{
	check_row(test, AGX_WALK_COMPLETE);
}

/* The rules before these are about fields, and have their cases in agx_inspection. */
static void every_enforced_rule_has_a_row(struct kunit *test)
{
	u32 covered = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(error_vectors); i++)
		covered |= BIT(error_vectors[i].rule);
	KUNIT_EXPECT_EQ(test, covered, GENMASK(AGX_ENFORCED_RULES - 1, AGX_RULE_BLOCK_UNMAPPED));
}

/* After a compute command, a mistake in a render stream may be a hole; in another it is not. */
static void error_after_compute(struct kunit *test)
{
	const struct rule_vector *row = test->param_value;
	struct agx_test_vm *vm = agx_test_vm_create(test, row->dialect);
	const u32 link = row->dialect == AGX_DIALECT_G13 ? VDM_LINK | WINDOW : VDM_LINK;
	const u32 opening[] = { VDM_BARRIER_WORD, link, OFFSET_STREAM };
	struct agx_command command = place_row(vm, row, true);
	const bool render = row->kind == AGX_RENDER;

	if (render) {
		agx_test_vm_write(vm, SZ_1K, opening, ARRAY_SIZE(opening));
		command.render.vdm_ctrl_stream_base += SZ_1K;
	}
	vm->inspection.after_compute = true;
	KUNIT_EXPECT_EQ(test, agx_inspect_command(&vm->inspection, &command),
			render ? AGX_WALK_STOPPED : AGX_WALK_BAD);
	agx_expect_finding(test, vm, row->rule, render ? AGX_WARNING : AGX_ERROR, row->address);
}

static enum agx_outcome walk_after_compute(struct kunit *test, enum agx_dialect dialect,
					   unsigned int barriers, u32 last)
{
	struct agx_test_vm *vm = agx_test_vm_create(test, dialect);

	for (unsigned int i = 0; i < barriers; i++)
		vm->memory[i] = cpu_to_le32(VDM_BARRIER_WORD);
	vm->memory[barriers] = cpu_to_le32(last);
	vm->inspection.after_compute = true;

	return walk_from(vm, AGX_RENDER, VA(STREAM));
}

static void opening_blocks_are_settled(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, walk_after_compute(test, AGX_DIALECT_APPLE9, 0, 0), AGX_WALK_BAD);
	KUNIT_EXPECT_EQ(test, walk_after_compute(test, AGX_DIALECT_APPLE9, 1, 0), AGX_WALK_STOPPED);
	KUNIT_EXPECT_EQ(test, walk_after_compute(test, AGX_DIALECT_G13, 1, 0), AGX_WALK_BAD);
	KUNIT_EXPECT_EQ(test, walk_after_compute(test, AGX_DIALECT_G13, 2, 0), AGX_WALK_STOPPED);
	KUNIT_EXPECT_EQ(test, walk_after_compute(test, AGX_DIALECT_G13, 1, END), AGX_WALK_COMPLETE);
	KUNIT_EXPECT_EQ(test, walk_after_compute(test, AGX_DIALECT_G13, 2, END),
			AGX_WALK_UNSETTLED);
}

static void unknown_dialect_is_not_read(struct kunit *test)
{
	struct agx_test_vm *vm = agx_test_vm_create(test, AGX_DIALECT_UNKNOWN);

	KUNIT_EXPECT_EQ(test, walk_from(vm, AGX_RENDER, VA(STREAM)), AGX_WALK_STOPPED);
	agx_expect_finding(test, vm, AGX_RULE_UNKNOWN_DIALECT, AGX_WARNING, VA(STREAM));
	KUNIT_EXPECT_EQ(test, vm->fetches, 0);
}

static void prefetch_needs_room(struct kunit *test)
{
	struct agx_test_vm *vm = agx_test_vm_create(test, AGX_DIALECT_APPLE9);
	const u32 ends[] = { END, END };

	agx_test_vm_write(vm, AREA_SIZE - VDM_PREFETCH - 4, ends, ARRAY_SIZE(ends));
	KUNIT_EXPECT_EQ(test, walk_from(vm, AGX_RENDER, VA(HOLE) - VDM_PREFETCH - 4),
			AGX_WALK_COMPLETE);
	agx_expect_no_finding(test, vm);
	KUNIT_EXPECT_EQ(test, walk_from(vm, AGX_RENDER, VA(HOLE) - VDM_PREFETCH),
			AGX_WALK_COMPLETE);
	agx_expect_finding(test, vm, AGX_RULE_PREFETCH_UNMAPPED, AGX_WARNING, VA(HOLE) + 3);
}

static void terminate_is_recorded(struct kunit *test)
{
	struct agx_test_vm *vm = agx_test_vm_create(test, AGX_DIALECT_APPLE9);
	const u32 words[] = { CDM_LINK, OFFSET_READ_WRITE + 8, CDM_BARRIER_WORD, CDM_END };
	struct agx_command command = agx_test_command(AGX_COMPUTE, VA(STREAM));

	agx_test_vm_write(vm, 0, words, ARRAY_SIZE(words));
	agx_inspect_command(&vm->inspection, &command);
	KUNIT_EXPECT_EQ(test, command.terminate, VA(READ_WRITE) + 12);
	KUNIT_EXPECT_TRUE(test, command.linked);

	command.compute.cdm_ctrl_stream_base = VA(STREAM) + 8;
	command.compute.cdm_ctrl_stream_end = VA(STREAM) + 20;
	agx_inspect_command(&vm->inspection, &command);
	KUNIT_EXPECT_EQ(test, command.terminate, VA(STREAM) + 12);
	KUNIT_EXPECT_FALSE(test, command.linked);
	agx_expect_no_finding(test, vm);

	command.compute.cdm_ctrl_stream_end += 4;
	agx_inspect_command(&vm->inspection, &command);
	agx_expect_finding(test, vm, AGX_RULE_STREAM_END, AGX_WARNING, VA(STREAM) + 24);
}

/* VA(REPEATED) then has 32 million blocks. */
static struct agx_test_vm *endless_vm(struct kunit *test)
{
	struct agx_test_vm *vm = agx_test_vm_create(test, AGX_DIALECT_APPLE9);

	for (unsigned int i = 0; i < ARRAY_SIZE(vm->memory); i++)
		vm->memory[i] = cpu_to_le32(CDM_BARRIER_WORD);

	return vm;
}

static void budget_bounds_the_whole_submit(struct kunit *test)
{
	const unsigned int bytes = AGX_WALK_BUDGET * sizeof(u32);
	struct agx_test_vm *vm = endless_vm(test);

	KUNIT_EXPECT_EQ(test, walk_from(vm, AGX_COMPUTE, VA(REPEATED)), AGX_WALK_STOPPED);
	agx_expect_finding(test, vm, AGX_RULE_BUDGET, AGX_WARNING, VA(REPEATED) + bytes);
	KUNIT_EXPECT_EQ(test, walk_from(vm, AGX_COMPUTE, VA(REPEATED)), AGX_WALK_STOPPED);
	KUNIT_EXPECT_EQ(test, vm->fetches, bytes / AGX_CHUNK_SIZE);

	/* A stream's base is still checked. */
	KUNIT_EXPECT_EQ(test, walk_from(vm, AGX_COMPUTE, VA(HOLE)), AGX_WALK_BAD);
}

static void killed_walk_ends_at_once(struct kunit *test)
{
	struct agx_test_vm *vm = endless_vm(test);

	vm->killed_at = 3;
	KUNIT_EXPECT_EQ(test, walk_from(vm, AGX_COMPUTE, VA(REPEATED)), AGX_WALK_KILLED);
	KUNIT_EXPECT_EQ(test, vm->fetches, 3);
	agx_expect_no_finding(test, vm);
}

static const struct loop_vector {
	const char *name;
	unsigned int lead;
	unsigned int length;
	unsigned int blocks;
} loop_vectors[] = {
	{ "back_to_the_base", 0, 2000, 2000 },
	{ "to_the_last_early_landmark", 16, 5, 21 },
	{ "just_after_it", 17, 1, 32 + 1 },
	{ "late", 600, 500, 1024 + 500 },
};

AGX_VECTOR_PARAMS(loop);

/* A chain of links, of which the last leads back over @length of them. */
static void loop_is_found(struct kunit *test)
{
	struct agx_test_vm *vm = agx_test_vm_create(test, AGX_DIALECT_APPLE9);
	const struct loop_vector *row = test->param_value;
	const unsigned int links = row->lead + row->length;

	for (unsigned int i = 0; i < links; i++) {
		const unsigned int next = i + 1 < links ? i + 1 : row->lead;
		const u32 link[] = { VDM_LINK, OFFSET_STREAM + 8 * next };

		agx_test_vm_write(vm, i * sizeof(link), link, ARRAY_SIZE(link));
	}
	KUNIT_EXPECT_EQ(test, walk_from(vm, AGX_RENDER, VA(STREAM)), AGX_WALK_BAD);
	KUNIT_EXPECT_EQ(test, vm->finding.rule, AGX_RULE_LINK_LOOP);
	KUNIT_EXPECT_EQ(test, blocks_walked(vm), row->blocks);
}

static void scribble(struct agx_test_vm *vm)
{
	memset(vm->memory, 0xff, sizeof(vm->memory));
}

static void verdict_is_on_the_copy(struct kunit *test)
{
	struct agx_test_vm *vm = agx_test_vm_create(test, AGX_DIALECT_APPLE9);
	const u32 words[] = { 0x400, OFFSET_STREAM, 0x61c00600, 3, 1, 0, END };

	agx_test_vm_write(vm, 0, words, ARRAY_SIZE(words));
	vm->after_fetch = scribble;
	KUNIT_EXPECT_EQ(test, walk_from(vm, AGX_RENDER, VA(STREAM)), AGX_WALK_COMPLETE);
	KUNIT_EXPECT_EQ(test, vm->fetches, 1);
	agx_expect_no_finding(test, vm);
}

static struct kunit_case agx_walker_cases[] = {
	KUNIT_CASE_PARAM(error_and_near_miss, error_gen_params),
	KUNIT_CASE(every_enforced_rule_has_a_row),
	KUNIT_CASE_PARAM(stop_and_near_miss, stop_gen_params),
	KUNIT_CASE_PARAM(warning_and_near_miss, warning_gen_params),
	KUNIT_CASE_PARAM(error_after_compute, error_gen_params),
	KUNIT_CASE(opening_blocks_are_settled),
	KUNIT_CASE(unknown_dialect_is_not_read),
	KUNIT_CASE(prefetch_needs_room),
	KUNIT_CASE(terminate_is_recorded),
	KUNIT_CASE(budget_bounds_the_whole_submit),
	KUNIT_CASE(killed_walk_ends_at_once),
	KUNIT_CASE_PARAM(loop_is_found, loop_gen_params),
	KUNIT_CASE(verdict_is_on_the_copy),
	{}
};

static struct kunit_suite agx_walker_suite = {
	.name = "agx_walker",
	.test_cases = agx_walker_cases,
};

kunit_test_suite(agx_walker_suite);
