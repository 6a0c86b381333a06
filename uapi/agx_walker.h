/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_WALKER_H
#define AGX_WALKER_H

#include "uapi/agx_inspection.h"

/* @base is the aligned and readable start of @command's stream, and @field its name. */
enum agx_outcome agx_walk_stream(struct agx_inspection *inspection, struct agx_command *command,
				 const char *field, u64 base);

#endif /* AGX_WALKER_H */
