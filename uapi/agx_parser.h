/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_PARSER_H
#define AGX_PARSER_H

#include "fw/agx_command.h"

const char *agx_count_commands(const void *cmdbuf, size_t size, unsigned int *count,
			       size_t *offset);
const char *agx_parse_commands(const void *cmdbuf, size_t size, struct agx_command *commands,
			       size_t *offset);

#endif /* AGX_PARSER_H */
