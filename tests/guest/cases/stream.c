// SPDX-License-Identifier: GPL-2.0-only
#include "stream.h"

u64 validator_stat(const char *name)
{
	return file_field(debugfs_path("validator"), name);
}

struct verdicts verdicts_since(struct verdicts start)
{
	return (struct verdicts){
		.complete = validator_stat("walks_complete") - start.complete,
		.unsettled = validator_stat("walks_unsettled") - start.unsettled,
		.stopped = validator_stat("walks_stopped") - start.stopped,
		.bad = validator_stat("walks_bad") - start.bad,
		.blocks = validator_stat("blocks") - start.blocks,
		.jobs_failed = validator_stat("jobs_failed") - start.jobs_failed,
	};
}

u32 *stream_words(struct client *c, struct command cmd)
{
	u64 va = cmd.kind == RENDER ? cmd.render.vdm_ctrl_stream_base :
				      cmd.compute.cdm_ctrl_stream_base;

	return c->streams.cpu + (va - c->streams.va);
}

void link_write(u32 *words, enum kind kind, u64 target)
{
	if (kind == RENDER)
		target -= VA_RENDER_WINDOW;
	words[0] = (kind == RENDER ? WORD_VDM_LINK : WORD_CDM_LINK) | target >> 32;
	words[1] = target;
}

void words_fill(void *cpu, size_t size, u32 word)
{
	for (size_t i = 0; i < size / sizeof(word); i++)
		((u32 *)cpu)[i] = word;
}

struct bo stream_bo(struct client *c, u64 va, u64 size)
{
	struct bo bo = bo_create(c, size, DRM_ASAHI_GEM_VM_PRIVATE);

	bo_bind(c, &bo, va, BIND_RW);
	bo_map(c, &bo);
	return bo;
}

void walk_only(struct client *c, struct command cmd, unsigned int times)
{
	struct job job = {};

	while (times--)
		job_add_serial(&job, cmd);
	job_add_serial(&job, as_compute(compute_at(VA_SHADOW, 0)));
	CHECK_EQ(job_run(c, &job), EINVAL);
}
