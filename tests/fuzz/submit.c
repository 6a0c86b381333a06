// SPDX-License-Identifier: GPL-2.0-only
/*
 * A libFuzzer target for the command parser and the validator.
 *
 * An input is a struct scene, a command buffer, and then the contents of the VM. Those repeat
 * all over the address space, as do the rights, so that any pointer can lead somewhere.
 */
#include <stdlib.h>

#include "mmu/agx_reader.h"
#include "uapi/agx_inspection.h"
#include "uapi/agx_parser.h"

#define RIGHTS_PERIOD		16
#define RIGHTS_MASK		(AGX_MAY_READ | AGX_MAY_WRITE)
#define DEVICE_MEMORY		0xfc
#define BUDGET_STEP		8
#define WHOLE_BUDGET		0xff
#define FIRST_STREAM_END	0x1004004000

#define SCENE_AFTER_COMPUTE	BIT(0)
/* Another thread rewrites the memory. */
#define SCENE_REWRITTEN		BIT(1)
/* The command to walk if the command buffer is refused. */
#define SCENE_COMPUTE		BIT(2)

/**
 * struct scene - the start of an input
 * @cmdbuf_size: how many of the following bytes are the command buffer
 * @dialect: picks one of the formats
 * @flags: SCENE_*
 * @budget: in steps, or WHOLE_BUDGET
 * @room: how many words of a bare stream are in its first page
 * @killed_at: which fetch finds the task killed, or 0
 * @denied: for each page, the rights that are missing, or DEVICE_MEMORY
 */
struct scene {
	u16 cmdbuf_size;
	u8 dialect;
	u8 flags;
	u8 budget;
	u8 room;
	u8 killed_at;
	u8 denied[RIGHTS_PERIOD];
};

struct agx_vm {
	struct scene scene;
	const u8 *memory;
	size_t size;
	u64 origin;
	unsigned int fetches;
	unsigned int errors;
};

static const struct agx_stream_format formats[] = {
	{ AGX_DIALECT_APPLE9, 0x10000000000, 0x1000000000 },
	{ AGX_DIALECT_G13, 0x1100000000, 0x1000000000 },
	{ AGX_DIALECT_UNKNOWN, 0x4000, 0x1000000000 },
};

static u8 denied_at(const struct agx_vm *vm, u64 addr)
{
	return vm->scene.denied[addr / AGX_READER_PAGE_SIZE % RIGHTS_PERIOD];
}

unsigned int agx_reader_rights(struct agx_reader *reader, u64 addr)
{
	return addr < AGX_READER_PAGE_SIZE ? 0 : ~denied_at(reader->vm, addr) & RIGHTS_MASK;
}

static void copy_memory(const struct agx_vm *vm, u64 addr, void *to, size_t size)
{
	size_t offset = (addr % vm->size + vm->size - vm->origin % vm->size) % vm->size;

	for (size_t piece; size; offset = 0, to += piece, size -= piece) {
		piece = size < vm->size - offset ? size : vm->size - offset;
		memcpy(to, vm->memory + offset, piece);
	}
}

int agx_reader_fetch(struct agx_reader *reader, u64 addr, void *chunk)
{
	struct agx_vm *vm = reader->vm;

	assert(IS_ALIGNED(addr, AGX_CHUNK_SIZE));
	if (++vm->fetches == vm->scene.killed_at)
		return -EINTR;
	if (!(agx_reader_rights(reader, addr) & AGX_MAY_READ))
		return -EFAULT;
	if (denied_at(vm, addr) == DEVICE_MEMORY)
		return -ENXIO;

	if (vm->scene.flags & SCENE_REWRITTEN)
		addr += vm->fetches * sizeof(u32);
	copy_memory(vm, addr, chunk, AGX_CHUNK_SIZE);
	return 0;
}

static void check_finding(struct agx_inspection *inspection, const struct agx_finding *finding)
{
	char text[AGX_FINDING_TEXT_SIZE];

	assert(strlen(agx_finding_format(finding, text)) < sizeof(text) - 1);
	assert(finding->command == inspection->command);
	if (finding->severity != AGX_ERROR)
		return;

	assert(finding->rule < AGX_ENFORCED_RULES);
	assert(inspection->format->dialect != AGX_DIALECT_UNKNOWN || !finding->block);
	inspection->reader->vm->errors += finding->rule != AGX_RULE_SAMPLERS_UNMAPPED;
}

static void check_terminate(const struct agx_vm *vm, const struct agx_command *command)
{
	u32 word;

	if (vm->scene.flags & SCENE_REWRITTEN)
		return;

	copy_memory(vm, command->terminate, &word, sizeof(word));
	assert(le32_to_cpu(word) >> 29 == (command->kind == AGX_RENDER ? 6 : 2));
}

static enum agx_outcome inspect(struct agx_inspection *inspection, struct agx_command *command)
{
	const bool holes = inspection->after_compute && command->kind == AGX_RENDER;
	struct agx_vm *vm = inspection->reader->vm;
	const unsigned int budget = inspection->budget, fetches = vm->fetches;
	enum agx_outcome outcome;
	unsigned int blocks;

	vm->errors = 0;
	outcome = agx_inspect_command(inspection, command);
	blocks = budget - inspection->budget;

	assert(outcome < AGX_WALKING);
	assert(blocks <= budget && vm->fetches - fetches <= 2 * blocks);
	assert(vm->errors == (outcome == AGX_WALK_BAD));
	assert(outcome != AGX_WALK_BAD || inspection->failed);
	assert(outcome != AGX_WALK_BAD || !holes || blocks <= 2);
	assert(outcome != AGX_WALK_UNSETTLED || holes);
	assert(!!command->terminate == (outcome == AGX_WALK_COMPLETE));
	if (command->terminate)
		check_terminate(vm, command);

	return outcome;
}

static void validate(struct agx_vm *vm, struct agx_command *commands, unsigned int count)
{
	const struct scene *scene = &vm->scene;
	struct agx_reader reader = { .vm = vm };
	struct agx_inspection inspection = {
		.reader = &reader,
		.format = &formats[scene->dialect % ARRAY_SIZE(formats)],
		.report = check_finding,
		.budget = scene->budget == WHOLE_BUDGET ? AGX_WALK_BUDGET :
							  scene->budget * BUDGET_STEP,
		.after_compute = scene->flags & SCENE_AFTER_COMPUTE,
	};

	for (unsigned int i = 0; i < count; i++) {
		if (inspect(&inspection, &commands[i]) == AGX_WALK_KILLED)
			return;
	}
}

/* What the scheduler and the back ends take on trust. */
static void check_parsed(const struct agx_command *commands, unsigned int count)
{
	unsigned int earlier[AGX_COMMAND_KINDS] = {};

	assert(in_range(count, 1, AGX_MAX_COMMANDS));
	for (const struct agx_command *command = commands; count--; command++) {
		const struct drm_asahi_cmd_render *render = &command->render;

		for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++)
			assert(command->after[kind] <= earlier[kind] + 1);
		earlier[command->kind]++;
		if (command->kind == AGX_RENDER)
			assert(render->width_px && render->height_px && render->layers &&
			       render->samples && render->utile_width_px &&
			       render->utile_height_px);
	}
}

/* Both buffers have their exact sizes, so that ASan sees an overrun. */
static bool parse_and_validate(struct agx_vm *vm, const u8 *bytes, size_t size)
{
	void *cmdbuf = memcpy(malloc(size), bytes, size);
	struct agx_command *commands = NULL;
	unsigned int count;
	const char *why;
	size_t offset;

	why = agx_count_commands(cmdbuf, size, &count, &offset);
	if (!why) {
		commands = calloc(count, sizeof(*commands));
		why = agx_parse_commands(cmdbuf, size, commands, &offset);
	}
	assert(offset <= size);
	if (!why) {
		check_parsed(commands, count);
		validate(vm, commands, count);
	}

	free(commands);
	free(cmdbuf);
	return !why;
}

/* Walks the memory from its first byte, which is put shortly before the end of a page. */
static void validate_bare_stream(struct agx_vm *vm)
{
	struct agx_command command = { .kind = AGX_RENDER };
	u64 base = FIRST_STREAM_END - vm->scene.room * sizeof(u32);

	vm->origin = base;
	if (vm->scene.flags & SCENE_COMPUTE) {
		command.kind = AGX_COMPUTE;
		command.compute.cdm_ctrl_stream_base = base;
	} else {
		command.render.vdm_ctrl_stream_base = base;
	}
	validate(vm, &command, 1);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct agx_vm vm = {};

	if (size <= sizeof(vm.scene))
		return -1;

	memcpy(&vm.scene, data, sizeof(vm.scene));
	data += sizeof(vm.scene);
	size -= sizeof(vm.scene);
	vm.scene.cmdbuf_size %= size;
	vm.memory = data + vm.scene.cmdbuf_size;
	vm.size = size - vm.scene.cmdbuf_size;

	if (!parse_and_validate(&vm, data, vm.scene.cmdbuf_size))
		validate_bare_stream(&vm);
	return 0;
}
