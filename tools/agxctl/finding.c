// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "finding.h"
#include "json.h"

static const char *const verdict_names[] = {
	[VERDICT_OK] = "ok",
	[VERDICT_WARNING] = "warning",
	[VERDICT_FAILED] = "failed",
	[VERDICT_SKIPPED] = "skipped",
};

struct findings findings_begin(const struct invocation *invocation)
{
	if (invocation->json) {
		json_begin_object(NULL);
		json_begin_array("checks");
	}

	return (struct findings){ .json = invocation->json };
}

void findings_add(struct findings *findings, const char *name, struct finding finding)
{
	findings->counts[finding.verdict]++;

	if (findings->json) {
		json_begin_object(NULL);
		json_string("name", name);
		json_string("status", verdict_names[finding.verdict]);
		json_string("message", finding.message);
		json_string("remedy", finding.remedy);
		json_end_object();
	} else {
		printf("%-8s %-12s %s\n", verdict_names[finding.verdict], name,
		       printable(finding.message));
		if (finding.remedy)
			printf("%21s %s\n", "->", finding.remedy);
	}

	/* The next check may be the one that stops the machine. */
	fflush(stdout);
}

enum status findings_end(const struct findings *findings)
{
	const unsigned int *counts = findings->counts;

	if (findings->json) {
		json_end_array();
		json_bool("ok", !counts[VERDICT_FAILED]);
		json_end_object();
	} else {
		printf("\n%u ok, %u with a warning, %u failed, %u skipped\n", counts[VERDICT_OK],
		       counts[VERDICT_WARNING], counts[VERDICT_FAILED], counts[VERDICT_SKIPPED]);
	}

	return counts[VERDICT_FAILED] ? STATUS_PROBLEM : STATUS_OK;
}
