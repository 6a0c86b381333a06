/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_PARAMS_H
#define AGX_PARAMS_H

#include <linux/types.h>

/* The module parameters that every back end honours. Both are read-only. */
extern bool agx_conservative;
extern bool agx_allow_upstream_mesa;

#endif /* AGX_PARAMS_H */
