// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Inspecting a command
 *
 * Holds the addresses in a well-formed command against what its VM maps, and has
 * its stream walked. This is pure: it sees memory only through a reader, and
 * leaves it to the caller what becomes of a finding.
 *
 * Only the stream and the samplers must be mapped. Mesa also passes addresses that
 * the GPU never uses, such as that of an empty table in a guard page, and no field
 * tells which those are. So the others only warn.
 */

#include <linux/array_size.h>
#include <linux/stddef.h>

#include "mmu/agx_reader.h"
#include "uapi/agx_inspection.h"
#include "uapi/agx_walker.h"

#define SAMPLER_SIZE	8

enum field_use { READ_ADDRESS, WRITTEN_ADDRESS, SHADER_OFFSET };

/**
 * struct address_field - a field that points to memory of unknown size, unless it is 0
 * @name: as in the UAPI
 * @offset: in &struct agx_command
 * @use: which also says whether it has 64 bits or, as a shader offset, 32
 */
struct address_field {
	const char *name;
	u16 offset;
	enum field_use use;
};

#define RENDER_FIELD(field, use)	{ #field, offsetof(struct agx_command, render.field), use }

static const struct address_field render_fields[] = {
	RENDER_FIELD(isp_scissor_base, READ_ADDRESS),
	RENDER_FIELD(isp_dbias_base, READ_ADDRESS),
	RENDER_FIELD(isp_oclqry_base, WRITTEN_ADDRESS),
	RENDER_FIELD(depth.base, WRITTEN_ADDRESS),
	RENDER_FIELD(depth.comp_base, WRITTEN_ADDRESS),
	RENDER_FIELD(stencil.base, WRITTEN_ADDRESS),
	RENDER_FIELD(stencil.comp_base, WRITTEN_ADDRESS),
	RENDER_FIELD(bg.usc, SHADER_OFFSET),
	RENDER_FIELD(eot.usc, SHADER_OFFSET),
	RENDER_FIELD(partial_bg.usc, SHADER_OFFSET),
	RENDER_FIELD(partial_eot.usc, SHADER_OFFSET),
	RENDER_FIELD(vertex_helper.binary, SHADER_OFFSET),
	RENDER_FIELD(fragment_helper.binary, SHADER_OFFSET),
};

static const struct address_field compute_helper = {
	"helper.binary", offsetof(struct agx_command, compute.helper.binary), SHADER_OFFSET
};

static_assert(AGX_RULES <= 32, "agx_inspection.reported has a bit for each rule");

void agx_inspection_report(struct agx_inspection *inspection, struct agx_finding finding)
{
	u32 *reported = &inspection->reported[finding.severity];

	if (*reported & BIT(finding.rule))
		return;

	*reported |= BIT(finding.rule);
	inspection->failed |= finding.severity == AGX_ERROR;
	finding.command = inspection->command;
	inspection->report(inspection, &finding);
}

/*
 * Whether the GPU has @right to an extent; if not, @fault is where it lacks it. Only the ends
 * are looked at, which bounds the cost and is exact for all that can be an error: none of that
 * is larger than a page.
 */
bool agx_inspection_permits(struct agx_inspection *inspection, struct agx_extent extent,
			    unsigned int right, u64 *fault)
{
	if (!extent.size)
		return true;

	*fault = extent.address;
	if (!(agx_reader_rights(inspection->reader, *fault) & right))
		return false;

	*fault += extent.size - 1;
	return extent.size == 1 || agx_reader_rights(inspection->reader, *fault) & right;
}

static bool inspect_extent(struct agx_inspection *inspection, enum agx_rule rule, const char *name,
			   u64 address, u64 size)
{
	unsigned int right = rule == AGX_RULE_FIELD_UNWRITABLE ? AGX_MAY_WRITE : AGX_MAY_READ;
	u64 fault;

	if (agx_inspection_permits(inspection, (struct agx_extent){ address, size }, right, &fault))
		return true;

	agx_inspection_report(inspection, (struct agx_finding){
		.rule = rule,
		.severity = rule < AGX_ENFORCED_RULES ? AGX_ERROR : AGX_WARNING,
		.subject = name,
		.address = fault,
	});
	return false;
}

/* A shader offset can have a tag in its low bits, which never moves it to another page. */
static void inspect_field(struct agx_inspection *inspection, const struct agx_command *command,
			  const struct address_field *field)
{
	const void *place = (const void *)command + field->offset;
	u64 value = field->use == SHADER_OFFSET ? *(const u32 *)place : *(const u64 *)place;
	u64 base = field->use == SHADER_OFFSET ? inspection->format->shader_base : 0;
	enum agx_rule rule = field->use == WRITTEN_ADDRESS ? AGX_RULE_FIELD_UNWRITABLE :
							     AGX_RULE_FIELD_UNREADABLE;

	if (value)
		inspect_extent(inspection, rule, field->name, base + value, 1);
}

static void inspect_samplers(struct agx_inspection *inspection, u64 heap, u64 count)
{
	inspect_extent(inspection, AGX_RULE_SAMPLERS_UNMAPPED, "sampler_heap", heap,
		       count * SAMPLER_SIZE);
}

static enum agx_outcome inspect_stream(struct agx_inspection *inspection,
				       struct agx_command *command, const char *name, u64 base)
{
	if (!inspect_extent(inspection, AGX_RULE_STREAM_UNMAPPED, name, base, 1))
		return AGX_WALK_BAD;

	return agx_walk_stream(inspection, command, name, base);
}

static enum agx_outcome inspect_render(struct agx_inspection *inspection,
				       struct agx_command *command)
{
	const struct drm_asahi_cmd_render *render = &command->render;

	for (unsigned int i = 0; i < ARRAY_SIZE(render_fields); i++)
		inspect_field(inspection, command, &render_fields[i]);
	inspect_samplers(inspection, render->sampler_heap, render->sampler_count);

	return inspect_stream(inspection, command, "vdm_ctrl_stream_base",
			      render->vdm_ctrl_stream_base);
}

static enum agx_outcome inspect_compute(struct agx_inspection *inspection,
					struct agx_command *command)
{
	const struct drm_asahi_cmd_compute *compute = &command->compute;

	inspect_field(inspection, command, &compute_helper);
	inspect_samplers(inspection, compute->sampler_heap, compute->sampler_count);

	return inspect_stream(inspection, command, "cdm_ctrl_stream_base",
			      compute->cdm_ctrl_stream_base);
}

enum agx_outcome agx_inspect_command(struct agx_inspection *inspection,
				     struct agx_command *command)
{
	enum agx_outcome outcome;

	inspection->reported[AGX_WARNING] = 0;
	inspection->reported[AGX_ERROR] = 0;
	outcome = command->kind == AGX_RENDER ? inspect_render(inspection, command) :
						inspect_compute(inspection, command);
	inspection->after_compute = command->kind == AGX_COMPUTE;
	inspection->command++;

	return outcome;
}
