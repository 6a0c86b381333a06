/* SPDX-License-Identifier: GPL-2.0-only */
/* Commands that show a context's memory as a shader finds it. They return 0 or a negative errno. */
#ifndef MODEL_INSPECT_H
#define MODEL_INSPECT_H

#include "core.h"

int inspect_peek(struct model *m, unsigned int context, const char *arguments, FILE *reply);

/* These three leave the TLB alone. */
int inspect_walk(struct model *m, unsigned int context, const char *arguments, FILE *reply);
int inspect_fill(struct model *m, unsigned int context, const char *arguments, FILE *reply);
int inspect_count(struct model *m, unsigned int context, const char *arguments, FILE *reply);

#endif /* MODEL_INSPECT_H */
