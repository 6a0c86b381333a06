/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GUEST_FIELDS_H
#define GUEST_FIELDS_H

#include "test.h"

/* Calls @check with renders of many shapes, in which every field has a value of its own. */
void check_all_frames(struct client *c, u32 vertices,
		      void (*check)(struct client *c, const struct drm_asahi_cmd_render *cmd));

/* Holds all that the model saw of its last render against @cmd. */
void expect_render_fields(const struct drm_asahi_cmd_render *cmd);

#endif /* GUEST_FIELDS_H */
