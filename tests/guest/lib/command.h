/* SPDX-License-Identifier: GPL-2.0-only */
/* Valid commands, with control streams in the apple9 dialect. */
#ifndef GUEST_COMMAND_H
#define GUEST_COMMAND_H

#include "client.h"

/* Timestamp slots that one command takes. A compute command uses the outer two. */
enum stamp_slot {
	STAMP_START,
	STAMP_VERTEX_END,
	STAMP_FRAGMENT_START,
	STAMP_END,
	STAMP_SLOTS,
};

/* Writes a compute stream anywhere, and returns its size in bytes. */
size_t cdm_stream_write(void *cpu, unsigned int launches);

/* A command for the stream of @launches at @va. */
struct drm_asahi_cmd_compute compute_at(u64 va, unsigned int launches);

/* These write a new stream. The command can be submitted any number of times. */
struct drm_asahi_cmd_compute compute_command(struct client *c, unsigned int launches);
struct drm_asahi_cmd_render render_command(struct client *c, u32 vertices);
struct drm_asahi_cmd_render render_command_of_draws(struct client *c, unsigned int draws,
						    u32 vertices);

void render_set_size(struct drm_asahi_cmd_render *cmd, unsigned int width, unsigned int height);

/* Gives a render depth and stencil buffers, with every layer mapped. */
void render_add_depth_stencil(struct client *c, struct drm_asahi_cmd_render *cmd, bool compressed);

/* Makes a command write the timestamps that stamps_of(@stamps, @index) returns. */
void compute_stamp(struct drm_asahi_cmd_compute *cmd, const struct stamps *stamps, size_t index);
void render_stamp(struct drm_asahi_cmd_render *cmd, const struct stamps *stamps, size_t index);

static inline u64 *stamps_of(const struct stamps *stamps, size_t index)
{
	return &stamps->values[index * STAMP_SLOTS];
}

#endif /* GUEST_COMMAND_H */
