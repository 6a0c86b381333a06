/* SPDX-License-Identifier: GPL-2.0-only */
/* Other drivers of the GPU's node. */
#ifndef AGXCTL_COMPETITOR_H
#define AGXCTL_COMPETITOR_H

#include "text.h"

struct competitor {
	/* A plain name, which a built-in driver has too. */
	const char *module;
	bool built_in;
};

/* Whether another driver is bound to the node. */
bool find_holder(struct competitor *holder);

/* The modules, and the built-in drivers, that hold the node or would match it. */
void find_competitors(struct list *modules, struct list *built_in);

const char *describe_competitor(const struct competitor *competitor);

/* What initcall_blacklist= must name to keep a built-in driver out, or NULL if that is unknown. */
const char *find_initcall(const char *module);

#endif /* AGXCTL_COMPETITOR_H */
