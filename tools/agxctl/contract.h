/* SPDX-License-Identifier: GPL-2.0-only */
/* Each supported chip's contract with its boot loader. */
#ifndef AGXCTL_CONTRACT_H
#define AGXCTL_CONTRACT_H

#include <stddef.h>
#include <stdint.h>

struct agx_props;

/* What the driver needs of the GPU's node of one chip. Lists end with NULL. */
struct contract {
	/* The remedy for a node that falls short. */
	const char *loader_advice;
	const char *(*build)(void);
	const char *registers[4];
	/* In the order of "mboxes". A chip that has only one does not name it. */
	const char *mailboxes[3];
	/* The name of each memory region, and NULL after the last. */
	const char *(*region)(size_t index);
	/* These two are the driver's own code, and leave their verdict in @props. */
	void (*judge_region)(struct agx_props *props, size_t index, uint64_t start, uint64_t size);
	void (*judge_properties)(struct agx_props *props);
};

#define MAX_REGIONS	6

extern const struct contract m4_contract;
extern const struct contract a18_pro_contract;

#endif /* AGXCTL_CONTRACT_H */
