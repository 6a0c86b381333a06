/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_TVB_PARAMS_H
#define AGX_TVB_PARAMS_H

#include <linux/types.h>

/* For the files of tvb/ only. Both parameters are writable, so read them with READ_ONCE(). */
extern unsigned int agx_tvb_max_blocks;
extern unsigned int agx_tvb_budget_mb;

bool agx_tvb_should_fail(void);

#endif /* AGX_TVB_PARAMS_H */
