/* SPDX-License-Identifier: GPL-2.0-only */
/* Options, counters, and the window through which a guest reaches them. */
#ifndef MODEL_CONTROL_H
#define MODEL_CONTROL_H

#include "core.h"

/* Stores every KEY=VALUE of @list, or none, with the reason in @error and an errno. */
int control_set(struct model *m, const char *list, bool booting, FILE *error);

/* Runs one command and returns 0 or a negative errno. */
int control_command(struct model *m, const char *command, char *reply, size_t reply_size);

u64 control_read(struct model *m, u64 offset, unsigned int size);
void control_write(struct model *m, u64 offset, unsigned int size, u64 value);

/* With @now, the host is taken to be in the middle of no change. */
void model_audit(struct model *m, bool now);

#endif /* MODEL_CONTROL_H */
