/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_COMMAND_H
#define AGX_COMMAND_H

#include <linux/types.h>

#include <uapi/drm/asahi_drm.h>

#define AGX_MAX_COMMANDS	64
#define AGX_MAX_ATTACHMENTS	16

struct agx_fw_tvb;
struct agx_timestamps;

enum agx_command_kind {
	AGX_RENDER,
	AGX_COMPUTE,
	AGX_COMMAND_KINDS,
};

enum agx_engine {
	AGX_ENGINE_VERTEX,
	AGX_ENGINE_FRAGMENT,
	AGX_ENGINE_COMPUTE,
	AGX_ENGINES,
};

static inline const char *agx_engine_name(enum agx_engine engine)
{
	static const char * const names[AGX_ENGINES] = {
		[AGX_ENGINE_VERTEX] = "vertex",
		[AGX_ENGINE_FRAGMENT] = "fragment",
		[AGX_ENGINE_COMPUTE] = "compute",
	};

	return names[engine];
}

/* The encoding of control streams: that of the M1 and M2, or that of the M4 and A18 Pro. */
enum agx_dialect {
	AGX_DIALECT_UNKNOWN,
	AGX_DIALECT_G13,
	AGX_DIALECT_APPLE9,
};

/**
 * struct agx_stream_format - how a queue's commands and control streams are to be read
 * @dialect: no UAPI field names it, but each Mesa has a shader base of its own
 * @shader_base: what shader offsets count from
 * @render_base: what the offsets in an apple9 render stream count from
 * @needs_terminate: the back end uses &agx_command.terminate, whether or not submits are validated
 */
struct agx_stream_format {
	enum agx_dialect dialect;
	u64 shader_base;
	u64 render_base;
	bool needs_terminate;
};

/* A compute command has the first two; for a render they are the vertex stage's. */
enum agx_timestamp_point {
	AGX_TIMESTAMP_START,
	AGX_TIMESTAMP_END,
	AGX_TIMESTAMP_FRAGMENT_START,
	AGX_TIMESTAMP_FRAGMENT_END,
	AGX_TIMESTAMP_POINTS,
};

/**
 * struct agx_timestamp - where one timestamp goes
 * @buffer: a counted reference, or NULL for nowhere
 * @offset: checked to be aligned and inside @buffer
 */
struct agx_timestamp {
	struct agx_timestamps *buffer;
	u32 offset;
};

/**
 * struct agx_command - one checked command, the same for every chip
 * @kind: which member of the union is valid
 * @after: for each kind, the earlier command of its queue that it waits for:
 *	1 is the latest of that kind, 2 the one before it, and 0 none
 * @error: set by the back end before it reports the command as finished
 * @partial_renders: set before it retires. Inferred from older chips, so for diagnosis only.
 * @busy_ns: likewise: the time that its queue has had on each engine since last reported
 * @kept: likewise: it was aborted, and its VM, TVB and timestamps' pages stay for good
 * @terminate: the address of its stream's last word, or 0 if the validator does not know it
 * @linked: the way to that word leads through a link
 * @tvb: a render's, set by the back end before it retires
 * @job: for the layer that receives the events
 * @reservation: the back end's, from reserving until retiring
 * @timestamps: indexed by &enum agx_timestamp_point
 * @render: the kernel's copy of what user space sent
 * @compute: likewise
 */
struct agx_command {
	enum agx_command_kind kind;
	u8 after[AGX_COMMAND_KINDS];
	int error;
	u32 partial_renders;
	u64 busy_ns[AGX_ENGINES];
	bool kept;
	u64 terminate;
	bool linked;
	struct agx_fw_tvb *tvb;
	void *job;
	void *reservation;
	struct agx_timestamp timestamps[AGX_TIMESTAMP_POINTS];
	union {
		struct drm_asahi_cmd_render render;
		struct drm_asahi_cmd_compute compute;
	};
};

static inline bool agx_command_has_timestamps(const struct agx_command *command)
{
	for (int point = 0; point < AGX_TIMESTAMP_POINTS; point++)
		if (command->timestamps[point].buffer)
			return true;

	return false;
}

#endif /* AGX_COMMAND_H */
