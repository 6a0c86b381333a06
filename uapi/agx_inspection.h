/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_INSPECTION_H
#define AGX_INSPECTION_H

#include "uapi/agx_finding.h"
#include "uapi/agx_grammar.h"

/* The blocks of one submit that are walked: about 6,000 of the M4 Mesa's draws. */
#define AGX_WALK_BUDGET		65536

struct agx_reader;

/**
 * enum agx_outcome - how a walk ended
 * @AGX_WALK_COMPLETE: at a terminate
 * @AGX_WALK_UNSETTLED: at a terminate, but through words that the GPU may yet overwrite
 * @AGX_WALK_STOPPED: early, and the rest is accepted unseen
 * @AGX_WALK_BAD: at an error
 * @AGX_WALK_KILLED: with its task
 * @AGX_WALKING: it has not; never returned to a caller
 */
enum agx_outcome {
	AGX_WALK_COMPLETE,
	AGX_WALK_UNSETTLED,
	AGX_WALK_STOPPED,
	AGX_WALK_BAD,
	AGX_WALK_KILLED,
	AGX_WALKING,
};

/**
 * struct agx_inspection - the validation of one submit
 * @reader: the queue's VM
 * @format: the queue's
 * @report: receives the findings: for each command, the first of each rule and severity
 * @budget: how many more blocks may be walked
 * @after_compute: the queue's previous command is a compute command
 * @command: how many commands have been inspected
 * @reported: for each severity, a mask of the rules that this command has broken
 * @failed: some command has an error
 *
 * The caller sets the first five, and zeroes the rest.
 */
struct agx_inspection {
	struct agx_reader *reader;
	const struct agx_stream_format *format;
	void (*report)(struct agx_inspection *inspection, const struct agx_finding *finding);
	unsigned int budget;
	bool after_compute;

	unsigned int command;
	u32 reported[AGX_SEVERITIES];
	bool failed;
};

/* Inspects the submit's next command, and sets its &agx_command.terminate. */
enum agx_outcome agx_inspect_command(struct agx_inspection *inspection,
				     struct agx_command *command);

/* For the walker only. */
void agx_inspection_report(struct agx_inspection *inspection, struct agx_finding finding);
bool agx_inspection_permits(struct agx_inspection *inspection, struct agx_extent extent,
			    unsigned int right, u64 *fault);

#endif /* AGX_INSPECTION_H */
