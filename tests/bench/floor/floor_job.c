// SPDX-License-Identifier: GPL-2.0-only
/*
 * Jobs: sync objects in, drm_sched, a fence signalled from an interrupt, sync objects out.
 *
 * The "GPU" is the CPU's physical timer, which the guest's kernel leaves unused. Starting it is a
 * doorbell's worth of register writes, and it raises a real interrupt. An hrtimer would add its
 * own bookkeeping to the floor.
 */

#include <linux/interrupt.h>
#include <linux/moduleparam.h>
#include <linux/of.h>
#include <linux/of_irq.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include <clocksource/arm_arch_timer.h>

#include <drm/drm_syncobj.h>
#include <drm/gpu_scheduler.h>

#include "floor.h"

#define FLOOR_QUEUES	2
#define FLOOR_CREDITS	128

static unsigned int work_ns;
module_param(work_ns, uint, 0644);
MODULE_PARM_DESC(work_ns, "How long a job takes");

struct floor_queue {
	struct drm_gpu_scheduler sched;
	struct drm_sched_entity entity;
	struct mutex submit_lock; /* orders submits */
	u64 context;
	u64 seqno;
};

struct floor_job {
	struct drm_sched_job base;
	struct dma_fence *done;
	struct list_head link;
};

static struct floor_queue queues[FLOOR_QUEUES];
static DEFINE_SPINLOCK(running_lock);
static LIST_HEAD(running);

static void start_oldest(void)
{
	write_sysreg((u64)work_ns * arch_timer_get_cntfrq() / NSEC_PER_SEC, cntp_tval_el0);
	write_sysreg(ARCH_TIMER_CTRL_ENABLE, cntp_ctl_el0);
}

static irqreturn_t floor_interrupt(int irq, void *cookie)
{
	struct floor_job *job;

	write_sysreg(0, cntp_ctl_el0);
	scoped_guard(spinlock, &running_lock) {
		job = list_first_entry_or_null(&running, struct floor_job, link);
		if (!job)
			return IRQ_NONE;

		list_del(&job->link);
		if (!list_empty(&running))
			start_oldest();
	}
	dma_fence_signal(job->done);

	return IRQ_HANDLED;
}

static struct dma_fence *floor_run_job(struct drm_sched_job *base)
{
	struct floor_job *job = container_of(base, struct floor_job, base);

	guard(spinlock_irq)(&running_lock);

	if (list_empty(&running))
		start_oldest();
	list_add_tail(&job->link, &running);

	return dma_fence_get(job->done);
}

static enum drm_gpu_sched_stat floor_timedout_job(struct drm_sched_job *base)
{
	return DRM_GPU_SCHED_STAT_NO_HANG;
}

static void floor_free_job(struct drm_sched_job *base)
{
	struct floor_job *job = container_of(base, struct floor_job, base);

	drm_sched_job_cleanup(base);
	dma_fence_put(job->done);
	kfree(job);
}

static const struct drm_sched_backend_ops floor_sched_ops = {
	.run_job = floor_run_job,
	.timedout_job = floor_timedout_job,
	.free_job = floor_free_job,
};

static const char *floor_fence_name(struct dma_fence *fence)
{
	return "floor";
}

static const struct dma_fence_ops floor_fence_ops = {
	.get_driver_name = floor_fence_name,
	.get_timeline_name = floor_fence_name,
};

static int push_job(struct floor_queue *queue, struct floor_job *job, struct drm_file *file,
		    u32 out_handle)
{
	struct dma_fence *done __free(kfree) = kmalloc_obj(*done);
	struct drm_syncobj *out;

	if (!done)
		return -ENOMEM;

	out = drm_syncobj_find(file, out_handle);
	if (!out)
		return -ENOENT;

	job->done = no_free_ptr(done);
	scoped_guard(mutex, &queue->submit_lock) {
		dma_fence_init64(job->done, &floor_fence_ops, NULL, queue->context, ++queue->seqno);
		drm_sched_job_arm(&job->base);
		drm_syncobj_replace_fence(out, &job->base.s_fence->finished);
		drm_sched_entity_push_job(&job->base);
	}
	drm_syncobj_put(out);

	return 0;
}

/* Takes at most one input and exactly one output, both binary. */
int floor_submit(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct floor_job *job __free(kfree) = NULL;
	struct drm_asahi_submit *args = data;
	u32 inputs = args->in_sync_count;
	struct drm_asahi_sync syncs[2];
	struct floor_queue *queue;
	int err;

	if (args->queue_id >= FLOOR_QUEUES || inputs > 1 || args->out_sync_count != 1)
		return -EINVAL;
	if (copy_from_user(syncs, u64_to_user_ptr(args->syncs), (inputs + 1) * sizeof(*syncs)))
		return -EFAULT;

	job = kmalloc_obj(*job);
	if (!job)
		return -ENOMEM;

	queue = &queues[args->queue_id];
	err = drm_sched_job_init(&job->base, &queue->entity, 1, queue, file->client_id);
	if (err)
		return err;

	if (inputs)
		err = drm_sched_job_add_syncobj_dependency(&job->base, file, syncs[0].handle, 0);
	err = err ?: push_job(queue, job, file, syncs[inputs].handle);
	if (err)
		drm_sched_job_cleanup(&job->base);
	else
		retain_and_null_ptr(job);

	return err;
}

static int queue_init(struct floor_queue *queue, const struct drm_sched_init_args *args)
{
	struct drm_gpu_scheduler *sched = &queue->sched;

	mutex_init(&queue->submit_lock);
	queue->context = dma_fence_context_alloc(1);

	return drm_sched_init(sched, args) ?:
	       drm_sched_entity_init(&queue->entity, DRM_SCHED_PRIORITY_KERNEL, &sched, 1, NULL);
}

static int timer_init(void)
{
	struct device_node *node __free(device_node) =
		of_find_compatible_node(NULL, NULL, "arm,armv8-timer");
	int irq = of_irq_get(node, ARCH_TIMER_PHYS_NONSECURE_PPI);
	static DEFINE_PER_CPU(int, cookie);
	int err;

	if (irq < 0)
		return irq;

	/* The timer belongs to one CPU, and instructions are counted on a guest that has one. */
	if (num_possible_cpus() > 1)
		return -EOPNOTSUPP;

	err = request_percpu_irq(irq, floor_interrupt, "floor", &cookie);
	if (!err)
		enable_percpu_irq(irq, IRQ_TYPE_NONE);

	return err;
}

int floor_jobs_init(struct device *dev)
{
	const struct drm_sched_init_args args = {
		.ops = &floor_sched_ops,
		.submit_wq = alloc_workqueue("floor", WQ_MEM_RECLAIM | WQ_HIGHPRI | WQ_PERCPU, 0),
		.num_rqs = 1,
		.credit_limit = FLOOR_CREDITS,
		.timeout = MAX_SCHEDULE_TIMEOUT,
		.name = "floor",
		.dev = dev,
	};
	int err = args.submit_wq ? timer_init() : -ENOMEM;

	for (int i = 0; !err && i < FLOOR_QUEUES; i++)
		err = queue_init(&queues[i], &args);

	return err;
}
