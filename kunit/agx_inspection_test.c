// SPDX-License-Identifier: GPL-2.0-only

#include "kunit/agx_test_vm.h"
#include "kunit/agx_vector.h"
#include "uapi/agx_finding.c"
#include "uapi/agx_inspection.c"

/* Both kinds of stream end at once from here. */
#define RENDER_STREAM	VA(STREAM)
#define COMPUTE_STREAM	(VA(STREAM) + 4)

static struct agx_test_vm *create_vm(struct kunit *test)
{
	const u32 words[] = { VDM_TERMINATE_WORD, CDM_TERMINATE_WORD };
	struct agx_test_vm *vm = agx_test_vm_create(test, AGX_DIALECT_APPLE9);

	agx_test_vm_write(vm, 0, words, ARRAY_SIZE(words));
	return vm;
}

static struct agx_test_vm *inspect(struct kunit *test, struct agx_command *command)
{
	struct agx_test_vm *vm = create_vm(test);

	agx_inspect_command(&vm->inspection, command);
	return vm;
}

static void expect_field(struct kunit *test, const struct agx_test_vm *vm, enum agx_rule rule,
			 const char *field, u64 address)
{
	agx_expect_finding(test, vm, rule, rule < AGX_ENFORCED_RULES ? AGX_ERROR : AGX_WARNING,
			   address);
	KUNIT_EXPECT_STREQ(test, vm->finding.subject, field);
	KUNIT_EXPECT_EQ(test, vm->finding.block, 0);
}

static struct agx_test_vm *with_stream(struct kunit *test, enum agx_command_kind kind, u64 base)
{
	struct agx_command command = agx_test_command(kind, base);

	return inspect(test, &command);
}

static void stream_must_be_readable(struct kunit *test)
{
	static const u64 bases[] = { 0, VA(STREAM) - 4, VA(HOLE), VA(WRITE_ONLY), -4ULL };

	agx_expect_no_finding(test, with_stream(test, AGX_RENDER, RENDER_STREAM));
	agx_expect_no_finding(test, with_stream(test, AGX_RENDER, VA(READ_WRITE)));
	agx_expect_no_finding(test, with_stream(test, AGX_COMPUTE, COMPUTE_STREAM));

	for (unsigned int i = 0; i < ARRAY_SIZE(bases); i++) {
		expect_field(test, with_stream(test, AGX_RENDER, bases[i]),
			     AGX_RULE_STREAM_UNMAPPED, "vdm_ctrl_stream_base", bases[i]);
		expect_field(test, with_stream(test, AGX_COMPUTE, bases[i]),
			     AGX_RULE_STREAM_UNMAPPED, "cdm_ctrl_stream_base", bases[i]);
	}
}

static struct agx_test_vm *with_samplers(struct kunit *test, enum agx_command_kind kind, u64 heap,
					 u16 count)
{
	struct agx_command command =
		agx_test_command(kind, kind == AGX_RENDER ? RENDER_STREAM : COMPUTE_STREAM);

	if (kind == AGX_RENDER) {
		command.render.sampler_heap = heap;
		command.render.sampler_count = count;
	} else {
		command.compute.sampler_heap = heap;
		command.compute.sampler_count = count;
	}

	return inspect(test, &command);
}

static void samplers_must_be_readable(struct kunit *test)
{
	const enum agx_rule rule = AGX_RULE_SAMPLERS_UNMAPPED;
	const u64 last = VA(HOLE) - 1024 * 8;

	for (enum agx_command_kind kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
		agx_expect_no_finding(test, with_samplers(test, kind, last, 1024));
		agx_expect_no_finding(test, with_samplers(test, kind, VA(HOLE), 0));
		expect_field(test, with_samplers(test, kind, last + 8, 1024), rule, "sampler_heap",
			     VA(HOLE) + 7);
		expect_field(test, with_samplers(test, kind, VA(WRITE_ONLY), 1), rule,
			     "sampler_heap", VA(WRITE_ONLY));
		expect_field(test, with_samplers(test, kind, -8ULL, 2), rule, "sampler_heap",
			     -8ULL);
	}
}

static const struct agx_command a_render = {
	.kind = AGX_RENDER,
	.render.vdm_ctrl_stream_base = RENDER_STREAM,
};

static const struct agx_command a_compute = {
	.kind = AGX_COMPUTE,
	.compute.cdm_ctrl_stream_base = COMPUTE_STREAM,
	.compute.cdm_ctrl_stream_end = COMPUTE_STREAM,
};

#define RENDER(field, use) \
	{ #field, &a_render, offsetof(struct agx_command, render.field), use }

static const struct field_vector {
	const char *name;
	const struct agx_command *command;
	size_t offset;
	enum field_use use;
} field_vectors[] = {
	RENDER(isp_scissor_base, READ_ADDRESS),
	RENDER(isp_dbias_base, READ_ADDRESS),
	RENDER(isp_oclqry_base, WRITTEN_ADDRESS),
	RENDER(depth.base, WRITTEN_ADDRESS),
	RENDER(depth.comp_base, WRITTEN_ADDRESS),
	RENDER(stencil.base, WRITTEN_ADDRESS),
	RENDER(stencil.comp_base, WRITTEN_ADDRESS),
	RENDER(bg.usc, SHADER_OFFSET),
	RENDER(eot.usc, SHADER_OFFSET),
	RENDER(partial_bg.usc, SHADER_OFFSET),
	RENDER(partial_eot.usc, SHADER_OFFSET),
	RENDER(vertex_helper.binary, SHADER_OFFSET),
	RENDER(fragment_helper.binary, SHADER_OFFSET),
	{ "helper.binary", &a_compute, offsetof(struct agx_command, compute.helper.binary),
	  SHADER_OFFSET },
};

AGX_VECTOR_PARAMS(field);

static struct agx_test_vm *with_field(struct kunit *test, const struct field_vector *row, u64 value)
{
	struct agx_command command = *row->command;
	void *place = (void *)&command + row->offset;

	if (row->use == SHADER_OFFSET)
		*(u32 *)place = value;
	else
		*(u64 *)place = value;

	return inspect(test, &command);
}

static void other_field_only_warns(struct kunit *test)
{
	static const struct {
		u64 good;
		u64 bad;
		u64 base;
		enum agx_rule rule;
	} uses[] = {
		[READ_ADDRESS] = { VA(STREAM), VA(WRITE_ONLY), 0, AGX_RULE_FIELD_UNREADABLE },
		[WRITTEN_ADDRESS] = { VA(WRITE_ONLY), VA(STREAM), 0, AGX_RULE_FIELD_UNWRITABLE },
		[SHADER_OFFSET] = { AREA_SIZE - 60, AREA_SIZE + 4, VA_APPLE9_SHADERS,
				    AGX_RULE_FIELD_UNREADABLE },
	};
	const struct field_vector *row = test->param_value;
	const u64 bad = uses[row->use].bad;

	agx_expect_no_finding(test, with_field(test, row, uses[row->use].good));
	expect_field(test, with_field(test, row, bad), uses[row->use].rule, row->name,
		     uses[row->use].base + bad);
}

static void rule_is_reported_once_a_command(struct kunit *test)
{
	struct agx_test_vm *vm = create_vm(test);
	struct agx_command command = a_render;

	command.render.depth.base = VA(HOLE);
	command.render.stencil.base = VA(HOLE);
	for (unsigned int i = 0; i < 3; i++) {
		agx_inspect_command(&vm->inspection, &command);
		KUNIT_EXPECT_EQ(test, vm->finding_count, i + 1);
		KUNIT_EXPECT_EQ(test, vm->finding.command, i);
	}
}

static void only_the_previous_command_unsettles(struct kunit *test)
{
	const u32 words[] = { VDM_BARRIER_WORD, VDM_TERMINATE_WORD };
	struct agx_command render = agx_test_command(AGX_RENDER, VA(STREAM) + 8);
	struct agx_test_vm *vm = create_vm(test);
	struct agx_command compute = a_compute;

	agx_test_vm_write(vm, 8, words, ARRAY_SIZE(words));
	KUNIT_EXPECT_EQ(test, agx_inspect_command(&vm->inspection, &render), AGX_WALK_COMPLETE);
	KUNIT_EXPECT_EQ(test, agx_inspect_command(&vm->inspection, &compute), AGX_WALK_COMPLETE);
	KUNIT_EXPECT_EQ(test, agx_inspect_command(&vm->inspection, &render), AGX_WALK_UNSETTLED);
	KUNIT_EXPECT_EQ(test, agx_inspect_command(&vm->inspection, &render), AGX_WALK_COMPLETE);
}

static void text_says_what_and_where(struct kunit *test)
{
	const u32 words[] = { VDM_BARRIER_WORD, 0x400, OFFSET_HOLE };
	struct agx_test_vm *vm = create_vm(test);
	struct agx_command command = a_render;
	char text[AGX_FINDING_TEXT_SIZE];

	agx_test_vm_write(vm, 0, words, ARRAY_SIZE(words));
	agx_inspect_command(&vm->inspection, &command);
	KUNIT_EXPECT_STREQ(test, agx_finding_format(&vm->finding, text),
			   "ppp_unmapped in command 0, ppp block 0x00000400 at 0x1004000004: the whole record must be bound with READ (0x1004004000)");

	vm = with_samplers(test, AGX_COMPUTE, VA(HOLE), 1);
	KUNIT_EXPECT_STREQ(test, agx_finding_format(&vm->finding, text),
			   "samplers_unmapped in command 0, sampler_heap: sampler_count entries of 8 bytes must be bound with READ (0x1004004000)");
}

static void every_text_fits(struct kunit *test)
{
	struct agx_finding finding = {
		.command = AGX_MAX_COMMANDS,
		.subject = "fragment_helper.binary",
		.block = U64_MAX,
		.address = U64_MAX,
	};
	char text[AGX_FINDING_TEXT_SIZE];

	for (finding.rule = 0; finding.rule < AGX_RULES; finding.rule++) {
		KUNIT_ASSERT_NOT_NULL(test, rules[finding.rule].name);
		KUNIT_EXPECT_LT(test, strlen(agx_finding_format(&finding, text)), sizeof(text) - 1);
	}
}

static struct kunit_case agx_inspection_cases[] = {
	KUNIT_CASE(stream_must_be_readable),
	KUNIT_CASE(samplers_must_be_readable),
	KUNIT_CASE_PARAM(other_field_only_warns, field_gen_params),
	KUNIT_CASE(rule_is_reported_once_a_command),
	KUNIT_CASE(only_the_previous_command_unsettles),
	KUNIT_CASE(text_says_what_and_where),
	KUNIT_CASE(every_text_fits),
	{}
};

static struct kunit_suite agx_inspection_suite = {
	.name = "agx_inspection",
	.test_cases = agx_inspection_cases,
};

kunit_test_suite(agx_inspection_suite);
