/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes what identifies one machine out of a report. */
#ifndef AGXCTL_SCRUB_H
#define AGXCTL_SCRUB_H

#include "text.h"

/* Whether a device-tree property of this name identifies the machine. */
bool is_identifying(const char *property);

/* The serial numbers and the like that the machine and its devices show now. */
struct list find_identifiers(void);

/* Overwrites them, and whatever looks like one, with X. A NUL must follow the bytes. */
void scrub(char *bytes, size_t size, struct list identifiers);

#endif /* AGXCTL_SCRUB_H */
