/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_OPERANDS_H
#define AGX_G17_OPERANDS_H

#include "fw/g17/abi/agx_g17_abi_compute.h"

struct agx_g17_memory;

u64 agx_g17_operands_size(enum agx_g17_bank bank);
void agx_g17_operands_add(struct agx_g17_memory *pool, enum agx_g17_bank bank);
void agx_g17_operands_list(const struct agx_g17_memory *pool, enum agx_g17_bank bank);
void agx_g17_operands_scrub(const struct agx_g17_memory *pool, enum agx_g17_bank bank);

#endif /* AGX_G17_OPERANDS_H */
