/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_VALIDATOR_H
#define AGX_VALIDATOR_H

#include <linux/atomic.h>
#include <linux/ratelimit.h>
#include <linux/sched.h>
#include <linux/spinlock.h>

#include "uapi/agx_inspection.h"

struct agx_job;
struct drm_device;
struct seq_file;

/**
 * struct agx_rule_record - the findings of one rule and severity
 * @count: how many commands have had one
 * @latest: the last of them
 * @comm: the task that submitted it
 * @pid: its process
 */
struct agx_rule_record {
	u64 count;
	struct agx_finding latest;
	char comm[TASK_COMM_LEN];
	pid_t pid;
};

/**
 * struct agx_validator - what a device's validator has seen
 * @drm: the device
 * @log_limit: for errors
 * @walks: by &enum agx_outcome
 * @blocks: walked
 * @jobs_failed: for an error
 * @lock: covers @records; innermost
 * @records: by severity and rule
 */
struct agx_validator {
	struct drm_device *drm;
	struct ratelimit_state log_limit;
	atomic64_t walks[AGX_WALK_KILLED];
	atomic64_t blocks;
	atomic64_t jobs_failed;

	spinlock_t lock; /* guards the rest */
	struct agx_rule_record records[AGX_SEVERITIES][AGX_RULES];
};

/* @validator is zeroed. */
void agx_validator_init(struct agx_validator *validator, struct drm_device *drm);
int agx_validate_job(struct agx_validator *validator, struct agx_job *job);
void agx_validator_show(struct agx_validator *validator, struct seq_file *seq);

#endif /* AGX_VALIDATOR_H */
