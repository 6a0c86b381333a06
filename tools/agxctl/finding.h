/* SPDX-License-Identifier: GPL-2.0-only */
/* What one check of doctor or selftest found, and how a run of checks is printed. */
#ifndef AGXCTL_FINDING_H
#define AGXCTL_FINDING_H

#include "text.h"

enum verdict {
	VERDICT_OK,
	VERDICT_WARNING,
	VERDICT_FAILED,
	VERDICT_SKIPPED,
};

struct finding {
	enum verdict verdict;
	const char *message;
	/* Every warning and failure has one. */
	const char *remedy;
};

#define passed(...)		((struct finding){ VERDICT_OK, text_of(__VA_ARGS__), NULL })
#define skipped(...)		((struct finding){ VERDICT_SKIPPED, text_of(__VA_ARGS__), NULL })
#define warning(remedy, ...)	((struct finding){ VERDICT_WARNING, text_of(__VA_ARGS__), remedy })
#define failure(remedy, ...)	((struct finding){ VERDICT_FAILED, text_of(__VA_ARGS__), remedy })

struct findings {
	bool json;
	unsigned int counts[VERDICT_SKIPPED + 1];
};

struct findings findings_begin(const struct invocation *invocation);
void findings_add(struct findings *findings, const char *name, struct finding finding);

/* STATUS_PROBLEM if a check has failed. */
enum status findings_end(const struct findings *findings);

#endif /* AGXCTL_FINDING_H */
