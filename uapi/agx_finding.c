// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Findings
 *
 * A finding is a few numbers until somebody reads it. Its text is meant for a
 * Mesa developer, and ends with the address that the explanation is about.
 */

#include <linux/sprintf.h>

#include "uapi/agx_finding.h"

static const struct {
	const char *name;
	const char *explanation;
} rules[AGX_RULES] = {
	[AGX_RULE_STREAM_UNMAPPED] = { "stream_unmapped",
		"the stream must start in an object that is bound with READ and still open" },
	[AGX_RULE_SAMPLERS_UNMAPPED] = { "samplers_unmapped",
		"sampler_count entries of 8 bytes must be bound with READ" },
	[AGX_RULE_BLOCK_UNMAPPED] = { "block_unmapped",
		"the stream leaves readable memory without a terminate or a link" },
	[AGX_RULE_BLOCK_INVALID] = { "block_invalid",
		"no such block type or launch mode exists; check the length of the block before" },
	[AGX_RULE_LINK_UNALIGNED] = { "link_unaligned",
		"the target must be a multiple of 4" },
	[AGX_RULE_LINK_UNMAPPED] = { "link_unmapped",
		"the target must be bound with READ" },
	[AGX_RULE_LINK_LOOP] = { "link_loop",
		"the stream would never end, since it has been at the target before" },
	[AGX_RULE_STRAY_RETURN] = { "stray_return",
		"no call precedes this return" },
	[AGX_RULE_PPP_EMPTY] = { "ppp_empty",
		"the record has size 0, as when a stream runs into zeroed memory" },
	[AGX_RULE_PPP_UNMAPPED] = { "ppp_unmapped",
		"the whole record must be bound with READ" },
	[AGX_RULE_SHADER_UNMAPPED] = { "shader_unmapped",
		"the shader must be bound with READ" },
	[AGX_RULE_UNKNOWN_DIALECT] = { "unknown_dialect",
		"usc_exec_base implies no known dialect, so the stream is unchecked" },
	[AGX_RULE_UNKNOWN_LENGTH] = { "unknown_length",
		"the length of this form is not known, so the rest is unchecked" },
	[AGX_RULE_CALL] = { "call",
		"the GPU may write the target, so the rest is unchecked" },
	[AGX_RULE_DEVICE_MEMORY] = { "device_memory",
		"the stream is not in RAM, so the rest is unchecked" },
	[AGX_RULE_BUDGET] = { "budget",
		"the submit has more blocks than are walked, so the rest is unchecked" },
	[AGX_RULE_UNUSUAL_BLOCK] = { "unusual_block",
		"no Mesa is known to emit this block or primitive" },
	[AGX_RULE_INDICES_UNMAPPED] = { "indices_unmapped",
		"the index buffer, at its stated size, is not all bound with READ" },
	[AGX_RULE_INDICES_OVERRUN] = { "indices_overrun",
		"the draw takes more indices than its index buffer holds" },
	[AGX_RULE_ARGUMENTS_UNMAPPED] = { "arguments_unmapped",
		"the indirect arguments are not bound with READ" },
	[AGX_RULE_WORKGROUP_SIZE] = { "workgroup_size",
		"a workgroup should have 1 to 1024 threads" },
	[AGX_RULE_PREFETCH_UNMAPPED] = { "prefetch_unmapped",
		"the VDM reads ahead, so keep 1024 bytes bound after the terminate" },
	[AGX_RULE_STREAM_END] = { "stream_end",
		"in a stream without links this should be at most 8 bytes past the terminate" },
	[AGX_RULE_FIELD_UNREADABLE] = { "field_unreadable",
		"the GPU may read this, but it is not bound with READ" },
	[AGX_RULE_FIELD_UNWRITABLE] = { "field_unwritable",
		"the GPU may write this, but it is not bound with WRITE" },
};

const char *agx_rule_name(enum agx_rule rule)
{
	return rules[rule].name;
}

const char *agx_severity_name(enum agx_severity severity)
{
	return severity == AGX_ERROR ? "error" : "warning";
}

const char *agx_finding_format(const struct agx_finding *finding, char *text)
{
	char block[sizeof(" block 0x12345678 at 0x1234567812345678")] = "";

	if (finding->block)
		snprintf(block, sizeof(block), " block 0x%08x at 0x%llx", finding->header,
			 finding->block);

	snprintf(text, AGX_FINDING_TEXT_SIZE, "%s in command %u, %s%s: %s (0x%llx)",
		 rules[finding->rule].name, finding->command, finding->subject, block,
		 rules[finding->rule].explanation, finding->address);

	return text;
}
