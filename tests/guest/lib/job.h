/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds and sends one submit. A zeroed struct job is an empty one. */
#ifndef GUEST_JOB_H
#define GUEST_JOB_H

#include "command.h"
#include "fence.h"

#define NO_BARRIER	DRM_ASAHI_BARRIER_NONE
#define JOB_MAX_SYNCS	256
#define JOB_MAX_BYTES	0x5000

/**
 * struct job - the contents of one submit
 * @bytes: the command buffer
 * @size: its size
 * @renders: render commands in it
 * @computes: compute commands in it
 * @syncs: the in-syncs, then the out-syncs
 * @in_count: number of in-syncs
 * @out_count: number of out-syncs
 */
struct job {
	u8 bytes[JOB_MAX_BYTES];
	u32 size;
	u16 renders;
	u16 computes;
	struct drm_asahi_sync syncs[JOB_MAX_SYNCS];
	u32 in_count;
	u32 out_count;
};

enum kind {
	COMPUTE,
	RENDER,
	KINDS,
};

/* Either kind of command, for tests that treat both alike. */
struct command {
	enum kind kind;
	union {
		struct drm_asahi_cmd_compute compute;
		struct drm_asahi_cmd_render render;
	};
};

/* A small valid command. */
struct command command_create(struct client *c, enum kind kind);
struct command command_stamped(struct command cmd, const struct stamps *stamps, size_t index);

void job_reset(struct job *job);
void job_add_raw(struct job *job, struct drm_asahi_cmd_header header, const void *payload);
void job_add(struct job *job, struct command cmd, u16 vdm_barrier, u16 cdm_barrier);

/* Adds a command that waits for all that is before it on the queue. */
void job_add_serial(struct job *job, struct command cmd);

/* A @point of 0 names a binary sync object. */
void job_wait(struct job *job, u32 sync, u64 point);
void job_signal(struct job *job, u32 sync, u64 point);

struct drm_asahi_submit job_args(const struct job *job, u32 queue);
void job_submit(struct client *c, u32 queue, const struct job *job);

/* Submits with one more out-sync, a new binary one, and returns it. */
u32 job_submit_fenced(struct client *c, u32 queue, const struct job *job);

/* Submits one serial command after the binary sync object @after, if that is not 0. */
u32 submit(struct client *c, u32 queue, struct command cmd, u32 after);

/* These use the client's own queue, wait, and return the fence's result. */
int job_run(struct client *c, const struct job *job);
int run(struct client *c, struct command cmd);

static inline struct command as_compute(struct drm_asahi_cmd_compute compute)
{
	return (struct command){ .kind = COMPUTE, .compute = compute };
}

static inline struct command as_render(struct drm_asahi_cmd_render render)
{
	return (struct command){ .kind = RENDER, .render = render };
}

#endif /* GUEST_JOB_H */
