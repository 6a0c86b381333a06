/* SPDX-License-Identifier: GPL-2.0-only */
/* Steers the firmware model through its control window. Safe across processes. */
#ifndef GUEST_CONTROL_H
#define GUEST_CONTROL_H

#include "check.h"

#define MODEL_REPLY_SIZE	0x4000

/* Returns 0 or a positive errno. @reply holds MODEL_REPLY_SIZE bytes. */
int model_try(const char *command, char *reply);

/* Takes "KEY=VALUE ...". */
__printf(1, 2) void model_set(const char *format, ...);
u64 model_get(const char *name);

/* Makes the model look for stale translations and changed memory, which are violations. */
void model_audit(void);

#endif /* GUEST_CONTROL_H */
