/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_FINDING_H
#define AGX_FINDING_H

#include <linux/types.h>

enum agx_rule {
	/* No correct submit breaks these. */
	AGX_RULE_STREAM_UNMAPPED,
	AGX_RULE_SAMPLERS_UNMAPPED,
	AGX_RULE_BLOCK_UNMAPPED,
	AGX_RULE_BLOCK_INVALID,
	AGX_RULE_LINK_UNALIGNED,
	AGX_RULE_LINK_UNMAPPED,
	AGX_RULE_LINK_LOOP,
	AGX_RULE_STRAY_RETURN,
	AGX_RULE_PPP_EMPTY,
	AGX_RULE_PPP_UNMAPPED,
	AGX_RULE_SHADER_UNMAPPED,
	AGX_ENFORCED_RULES,

	/* The walk cannot go on. */
	AGX_RULE_UNKNOWN_DIALECT = AGX_ENFORCED_RULES,
	AGX_RULE_UNKNOWN_LENGTH,
	AGX_RULE_CALL,
	AGX_RULE_DEVICE_MEMORY,
	AGX_RULE_BUDGET,

	/* Suspect, but either a correct submit can do it or the hardware's limit is a guess. */
	AGX_RULE_UNUSUAL_BLOCK,
	AGX_RULE_INDICES_UNMAPPED,
	AGX_RULE_INDICES_OVERRUN,
	AGX_RULE_ARGUMENTS_UNMAPPED,
	AGX_RULE_WORKGROUP_SIZE,
	AGX_RULE_PREFETCH_UNMAPPED,
	AGX_RULE_STREAM_END,
	AGX_RULE_FIELD_UNREADABLE,
	AGX_RULE_FIELD_UNWRITABLE,
	AGX_RULES,
};

enum agx_severity {
	AGX_WARNING,
	AGX_ERROR,
	AGX_SEVERITIES,
};

/**
 * struct agx_finding - one broken rule
 * @rule: which
 * @severity: an enforced rule only warns where the bytes cannot be trusted
 * @command: counts the submit's render and compute commands from 0
 * @subject: the name of the command's field, or of the block's type; a constant
 * @block: where the block is, or 0 for a field
 * @header: the block's first word
 * @address: the one at fault, or else @block
 */
struct agx_finding {
	enum agx_rule rule;
	enum agx_severity severity;
	unsigned int command;
	const char *subject;
	u64 block;
	u32 header;
	u64 address;
};

#define AGX_FINDING_TEXT_SIZE	256

const char *agx_rule_name(enum agx_rule rule);
const char *agx_severity_name(enum agx_severity severity);
/* Writes one line, without a newline, into AGX_FINDING_TEXT_SIZE bytes. Returns @text. */
const char *agx_finding_format(const struct agx_finding *finding, char *text);

#endif /* AGX_FINDING_H */
