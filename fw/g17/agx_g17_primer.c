// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The A18 Pro's primer
 *
 * When the first job computes, every run on hardware has begun with a compute job of the
 * driver's own, built before the init data is sent. Why is not recorded. Those ran a small
 * shader; this one's stream only terminates. It borrows the first compute lane's operand
 * pool, and its feed is never used again.
 */

#include <linux/unaligned.h>

#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_channel.h"
#include "fw/g17/agx_g17_compute.h"
#include "mmu/agx_space.h"

#define AGX_G17_GPU_PRIMER_SCRATCH	(AGX_G17_GPU_PRIMER_STREAM + 2 * AGX_PAGE_SIZE)

/* May reclaim. On failure the primer is as it was. */
int agx_g17_primer_prepare(struct agx_g17_primer *primer, const struct agx_g17_memory *pool)
{
	struct agx_space *space = agx_space_create(pool->mmu);
	struct agx_g17_memory *memory = &primer->memory;
	int err;

	if (IS_ERR(space))
		return PTR_ERR(space);

	agx_g17_memory_init(memory, pool->mmu);
	agx_g17_memory_share(memory, space, pool);
	agx_g17_memory_add(memory, space, AGX_G17_GPU_CLIENT_PAGE, AGX_PAGE_SIZE, AGX_PROT_GPU_RW);
	agx_g17_memory_add(memory, space, AGX_G17_GPU_PRIMER_STREAM, AGX_PAGE_SIZE,
			   AGX_PROT_GPU_RO);
	agx_g17_memory_add(memory, space, AGX_G17_GPU_PRIMER_SCRATCH,
			   sizeof(struct agx_g17_compute_scratch), AGX_PROT_GPU_RW);
	err = memory->error;
	if (err) {
		agx_g17_memory_free(memory);
		agx_space_destroy(space);
		return err;
	}

	put_unaligned_le32(AGX_G17_CDM_TERMINATE,
			   agx_g17_memory_cpu(memory, AGX_G17_GPU_PRIMER_STREAM));
	agx_g17_memory_map(memory);
	primer->space = space;

	return 0;
}

/* Does all but moving the channel's tail. The firmware has not seen its memory yet. */
void agx_g17_primer_stage_locked(struct agx_g17_primer *primer, struct agx_g17 *g17)
{
	struct agx_g17_compute_descriptor *descriptor;
	struct agx_g17_operand_descriptor *operands;
	struct agx_g17_sched_record *sched_record;
	const struct agx_g17_job_args *job;
	struct agx_g17_compute_args args;
	struct agx_g17_bind_item *bind;

	lockdep_assert_held(&g17->base.lock);

	agx_g17_place_primer(&args);
	job = &args.job;
	args.save_area_gpu = AGX_G17_GPU_PRIMER_SCRATCH;
	args.job.status_gpu = AGX_G17_GPU_PRIMER_SCRATCH +
			      offsetof(struct agx_g17_compute_scratch, status);
	agx_g17_feed_init(&primer->feed, job->queue, 0, &g17->boot.memory);

	descriptor = agx_g17_cpu(g17, job->descriptor);
	agx_g17_encode_compute_descriptor(descriptor, &agx_g17_primer_command, &args);
	agx_g17_clean(descriptor);

	bind = agx_g17_cpu(g17, job->bind_item);
	agx_g17_encode_compute_bind(bind, job);
	agx_g17_clean(bind);

	sched_record = agx_g17_cpu(g17, job->sched_record);
	agx_g17_encode_compute_sched_record(sched_record, AGX_G17_VA_PRIMER_SCHED_COUNTER, 0);
	agx_g17_clean(sched_record);
	agx_cache_write_word(agx_g17_cpu(g17, AGX_G17_VA_PRIMER_SCHED_COUNTER), 1);

	operands = agx_g17_cpu(g17, job->queue->operands);
	agx_g17_encode_compute_operands(operands, AGX_G17_PRIMER_CONTEXT,
					AGX_G17_VA_PRIMER_OPERAND_COUNT);
	agx_g17_clean(operands);
	agx_cache_write_word(agx_g17_cpu(g17, AGX_G17_VA_PRIMER_OPERAND_COUNT),
			     AGX_G17_OPERAND_COUNTER_START);

	agx_g17_feed_write_record(&primer->feed, job);
	primer->entry = agx_g17_feed_append_locked(g17, &primer->feed, job,
						   agx_g17_cpu(g17, job->event_item));

	agx_mmu_install(g17->base.mmu, AGX_G17_PRIMER_CONTEXT, primer->space);
	agx_mmu_install(g17->base.mmu, AGX_G17_PRIMER_CONTEXT + 1, primer->space);
}

void agx_g17_primer_announce_locked(struct agx_g17 *g17)
{
	lockdep_assert_held(&g17->base.lock);

	agx_g17_channel_commit_locked(g17, AGX_ENGINE_COMPUTE);
	agx_g17_ring_doorbell(g17, AGX_G17_COMPUTE_DOORBELL);
}

/* A job that is staged before the start has been seen to get no end time. */
bool agx_g17_primer_is_complete(struct agx_g17_primer *primer, struct agx_g17 *g17)
{
	guard(spinlock_irq)(&g17->irq_lock);

	return agx_g17_feed_reported(g17, &primer->feed, &primer->entry) &&
	       agx_g17_feed_passed(&primer->feed, &primer->entry) &&
	       agx_g17_channel_passed(g17, AGX_ENGINE_COMPUTE, primer->entry.ticket);
}
