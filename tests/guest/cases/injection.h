/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes the debug kernel fail one allocation or copy of this process. */
#ifndef GUEST_INJECTION_H
#define GUEST_INJECTION_H

#include "check.h"

enum target {
	/* Copies from and to user space, but not get_user() and put_user(). */
	COPIES,
	/* Of slab objects and of pages, unless they have __GFP_NOFAIL. */
	ALLOCATIONS,
	/* The same, without kmemleak's own and the thousands in the driver's loop over pages. */
	ALLOCATION_SITES,
};

/* With @onward, all allocations after the one that is hit fail too. */
void injection_select(enum target victims, bool onward);

void injection_arm(unsigned int nth);

/* Returns how many more it would have taken to reach the nth, which is 0 if that failed. */
unsigned int injection_disarm(void);

#endif /* GUEST_INJECTION_H */
