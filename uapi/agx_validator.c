// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The validator
 *
 * One GPU fault can cost every client the GPU until a reboot, so each submit is
 * inspected for the mistakes that would cause one. A job with an error never
 * reaches the firmware, and fails through its fences.
 *
 * This is no security boundary: a client can change its memory once it has been
 * inspected, and only the page tables keep clients apart. The checks that protect
 * the kernel and the firmware are the parser's and the back end's, and no
 * parameter switches those off.
 *
 * Correct clients cause warnings, so only errors are logged by default.
 */

#include <linux/moduleparam.h>
#include <linux/seq_file.h>
#include <linux/string.h>
#include <linux/sysfs.h>

#include <drm/drm_print.h>

#include "fw/agx_fw.h"
#include "mmu/agx_reader.h"
#include "sched/agx_job.h"
#include "sched/agx_queue.h"
#include "sched/agx_sched_vm.h"
#include "uapi/agx_validator.h"
#include "uapi/agx_validator_trace.h"

enum agx_validate_mode { AGX_VALIDATE_ENFORCE, AGX_VALIDATE_WARN, AGX_VALIDATE_OFF };

static const char *const agx_mode_names[] = {
	[AGX_VALIDATE_ENFORCE] = "enforce",
	[AGX_VALIDATE_WARN] = "warn",
	[AGX_VALIDATE_OFF] = "off",
};

static enum agx_validate_mode agx_mode;

static int agx_mode_set(const char *value, const struct kernel_param *param)
{
	int mode = sysfs_match_string(agx_mode_names, value);

	if (mode < 0)
		return mode;

	WRITE_ONCE(agx_mode, mode);
	return 0;
}

static int agx_mode_get(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%s\n", agx_mode_names[READ_ONCE(agx_mode)]);
}

static const struct kernel_param_ops agx_mode_ops = { .set = agx_mode_set, .get = agx_mode_get };

module_param_cb(validate, &agx_mode_ops, NULL, 0644);
MODULE_PARM_DESC(validate,
		 "Check the addresses and control streams of submits: enforce (default), warn (run bad jobs too), or off");

/**
 * struct agx_validation - the state of agx_validate_job()
 * @inspection: its pure part
 * @validator: the device's
 * @job: what is inspected
 * @enforce: an error fails the job
 * @silent: validation is off, and the walk only finds the ends of the streams
 */
struct agx_validation {
	struct agx_inspection inspection;
	struct agx_validator *validator;
	struct agx_job *job;
	bool enforce;
	bool silent;
};

void agx_validator_init(struct agx_validator *validator, struct drm_device *drm)
{
	validator->drm = drm;
	ratelimit_default_init(&validator->log_limit);
	spin_lock_init(&validator->lock);
}

static void agx_record_finding(struct agx_validator *validator, const struct agx_finding *finding)
{
	struct agx_rule_record *record = &validator->records[finding->severity][finding->rule];

	guard(spinlock)(&validator->lock);

	record->count++;
	record->latest = *finding;
	record->pid = task_tgid_nr(current);
	get_task_comm(record->comm, current);
}

static void agx_log_finding(struct agx_validation *validation, const struct agx_finding *finding)
{
	const char *verdict = validation->enforce ? "job fails" : "bad job runs";
	struct agx_validator *validator = validation->validator;
	bool error = finding->severity == AGX_ERROR;
	char text[AGX_FINDING_TEXT_SIZE];

	if (error && __ratelimit(&validator->log_limit))
		drm_warn(validator->drm, "%*pE[%d]: %s: %s\n", (int)strlen(current->comm),
			 current->comm, task_tgid_nr(current), verdict,
			 agx_finding_format(finding, text));
	else if (drm_debug_enabled(DRM_UT_DRIVER))
		drm_dbg_driver(validator->drm, "%s: %s\n", error ? verdict : "warning",
			       agx_finding_format(finding, text));
}

static void agx_report_finding(struct agx_inspection *inspection, const struct agx_finding *finding)
{
	struct agx_validation *validation =
		container_of(inspection, struct agx_validation, inspection);
	const struct agx_queue *queue = validation->job->queue;

	if (validation->silent)
		return;

	/* The job has no fence yet, but under the queue's lock it is certain to get the next. */
	trace_agx_validator_finding(agx_queue_id(queue), queue->submitted + 1, finding);
	agx_record_finding(validation->validator, finding);
	agx_log_finding(validation, finding);
}

static int agx_inspect_job(struct agx_validation *validation)
{
	struct agx_job *job = validation->job;

	for (unsigned int i = 0; i < job->count; i++) {
		enum agx_outcome outcome = agx_inspect_command(&validation->inspection,
							       &job->commands[i]);

		if (outcome == AGX_WALK_KILLED)
			return -EINTR;
		if (!validation->silent)
			atomic64_inc(&validation->validator->walks[outcome]);
	}

	return 0;
}

static bool agx_job_needs_terminates(const struct agx_job *job)
{
	for (unsigned int i = 0; i < job->count; i++)
		if (job->commands[i].kind == AGX_COMPUTE)
			return job->queue->fw_queue->format.needs_terminate;

	return false;
}

/**
 * agx_validate_job() - inspect a job, and set &agx_job.refusal if it must not run
 * @validator: the device's
 * @job: a job whose commands are filled in
 *
 * What can be trusted in a stream depends on the command before it, so
 * &agx_queue.submit_lock must be held from here until the job is pushed.
 *
 * Return: 0 whatever the verdict, or -EINTR if the task is killed.
 */
int agx_validate_job(struct agx_validator *validator, struct agx_job *job)
{
	enum agx_validate_mode mode = READ_ONCE(agx_mode);
	struct agx_queue *queue = job->queue;
	struct agx_reader reader;
	struct agx_validation validation = {
		.inspection = {
			.reader = &reader,
			.format = &queue->fw_queue->format,
			.report = agx_report_finding,
			.budget = AGX_WALK_BUDGET,
			.after_compute = queue->after_compute,
		},
		.validator = validator,
		.job = job,
		.enforce = mode == AGX_VALIDATE_ENFORCE,
		.silent = mode == AGX_VALIDATE_OFF,
	};
	int err;

	lockdep_assert_held(&queue->submit_lock);

	/* A job in a destroyed VM fails for that reason. */
	if ((validation.silent && !agx_job_needs_terminates(job)) ||
	    agx_vm_is_closed(queue->vm->vm))
		return 0;

	err = agx_reader_open(&reader, queue->vm->vm);
	if (err)
		return err;
	err = agx_inspect_job(&validation);
	agx_reader_close(&reader);
	if (validation.silent)
		return err;

	atomic64_add(AGX_WALK_BUDGET - validation.inspection.budget, &validator->blocks);
	if (!err && validation.enforce && validation.inspection.failed) {
		atomic64_inc(&validator->jobs_failed);
		job->refusal = -EINVAL;
	}

	return err;
}

static void agx_show_rule(struct agx_validator *validator, struct seq_file *seq,
			  enum agx_severity severity, enum agx_rule rule)
{
	char text[AGX_FINDING_TEXT_SIZE];
	struct agx_rule_record record;

	scoped_guard(spinlock, &validator->lock)
		record = validator->records[severity][rule];

	seq_printf(seq, "%s.%s: %llu", agx_severity_name(severity), agx_rule_name(rule),
		   record.count);
	if (record.count)
		seq_printf(seq, ", last from %*pE[%d]: %s", (int)strlen(record.comm), record.comm,
			   record.pid, agx_finding_format(&record.latest, text));
	seq_putc(seq, '\n');
}

void agx_validator_show(struct agx_validator *validator, struct seq_file *seq)
{
	static const char *const outcomes[] = {
		[AGX_WALK_COMPLETE] = "complete",
		[AGX_WALK_UNSETTLED] = "unsettled",
		[AGX_WALK_STOPPED] = "stopped",
		[AGX_WALK_BAD] = "bad",
	};

	seq_printf(seq, "mode: %s\n", agx_mode_names[READ_ONCE(agx_mode)]);
	seq_printf(seq, "budget: %d\n", AGX_WALK_BUDGET);
	seq_printf(seq, "blocks: %lld\n", atomic64_read(&validator->blocks));
	seq_printf(seq, "jobs_failed: %lld\n", atomic64_read(&validator->jobs_failed));
	for (unsigned int i = 0; i < ARRAY_SIZE(outcomes); i++)
		seq_printf(seq, "walks_%s: %lld\n", outcomes[i],
			   atomic64_read(&validator->walks[i]));

	for (enum agx_rule rule = 0; rule < AGX_ENFORCED_RULES; rule++)
		agx_show_rule(validator, seq, AGX_ERROR, rule);
	for (enum agx_rule rule = 0; rule < AGX_RULES; rule++)
		agx_show_rule(validator, seq, AGX_WARNING, rule);
}
