// SPDX-License-Identifier: GPL-2.0-only

#include "kunit/agx_test_vm.h"
#include "kunit/agx_vector.h"

static const struct {
	u64 start;
	u64 size;
	unsigned int rights;
} areas[] = {
	{ VA(STREAM), AREA_SIZE, AGX_MAY_READ },
	{ VA(WRITE_ONLY), AREA_SIZE, AGX_MAY_WRITE },
	{ VA(READ_WRITE), AREA_SIZE, AGX_MAY_READ | AGX_MAY_WRITE },
	{ VA(DEVICE), AREA_SIZE, AGX_MAY_READ },
	{ VA(REPEATED), REPEATED_SIZE, AGX_MAY_READ },
};

unsigned int agx_reader_rights(struct agx_reader *reader, u64 addr)
{
	const struct agx_test_vm *vm = container_of(reader, struct agx_test_vm, reader);

	for (unsigned int i = 0; i < ARRAY_SIZE(areas); i++)
		if (addr - areas[i].start < areas[i].size)
			return areas[i].rights;

	return addr - vm->format.shader_base < AREA_SIZE ? AGX_MAY_READ : 0;
}

int agx_reader_fetch(struct agx_reader *reader, u64 addr, void *chunk)
{
	struct agx_test_vm *vm = container_of(reader, struct agx_test_vm, reader);

	if (++vm->fetches == vm->killed_at)
		return -EINTR;
	if (!(agx_reader_rights(reader, addr) & AGX_MAY_READ))
		return -EFAULT;
	if (addr - VA(DEVICE) < AREA_SIZE)
		return -ENXIO;

	memcpy(chunk, (void *)vm->memory + addr % AREA_SIZE, AGX_CHUNK_SIZE);
	if (vm->after_fetch)
		vm->after_fetch(vm);

	return 0;
}

static void collect(struct agx_inspection *inspection, const struct agx_finding *finding)
{
	struct agx_test_vm *vm = container_of(inspection, struct agx_test_vm, inspection);

	vm->finding = *finding;
	vm->finding_count++;
}

struct agx_stream_format agx_test_format(enum agx_dialect dialect)
{
	return (struct agx_stream_format){
		.dialect = dialect,
		.shader_base = dialect == AGX_DIALECT_G13 ? VA_G13_SHADERS : VA_APPLE9_SHADERS,
		.render_base = VA_RENDER_BASE,
	};
}

struct agx_test_vm *agx_test_vm_create(struct kunit *test, enum agx_dialect dialect)
{
	struct agx_test_vm *vm = agx_alloc_zeroed(test, sizeof(*vm));

	vm->format = agx_test_format(dialect);
	vm->inspection = (struct agx_inspection){
		.reader = &vm->reader,
		.format = &vm->format,
		.report = collect,
		.budget = AGX_WALK_BUDGET,
	};

	return vm;
}

void agx_test_vm_write(struct agx_test_vm *vm, unsigned int offset, const u32 *words,
		       unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		vm->memory[offset / sizeof(u32) + i] = cpu_to_le32(words[i]);
}

struct agx_command agx_test_command(enum agx_command_kind kind, u64 base)
{
	if (kind == AGX_RENDER)
		return (struct agx_command){ .kind = kind, .render.vdm_ctrl_stream_base = base };

	return (struct agx_command){
		.kind = kind,
		.compute = { .cdm_ctrl_stream_base = base, .cdm_ctrl_stream_end = base },
	};
}

void agx_expect_finding(struct kunit *test, const struct agx_test_vm *vm, enum agx_rule rule,
			enum agx_severity severity, u64 address)
{
	KUNIT_ASSERT_EQ(test, vm->finding_count, 1);
	KUNIT_EXPECT_STREQ(test, agx_rule_name(vm->finding.rule), agx_rule_name(rule));
	KUNIT_EXPECT_EQ(test, vm->finding.severity, severity);
	KUNIT_EXPECT_EQ(test, vm->finding.address, address);
	KUNIT_EXPECT_EQ(test, vm->inspection.failed, severity == AGX_ERROR);
}

void agx_expect_no_finding(struct kunit *test, const struct agx_test_vm *vm)
{
	KUNIT_EXPECT_EQ_MSG(test, vm->finding_count, 0, "the last is %s",
			    agx_rule_name(vm->finding.rule));
	KUNIT_EXPECT_FALSE(test, vm->inspection.failed);
}
