/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_OPERANDS_H
#define AGX_G16_OPERANDS_H

#include "fw/agx_command.h"

struct agx_g16;
struct agx_g16_vm;

void agx_g16_operands_init(struct agx_g16 *g16);
size_t agx_g16_operands_size(enum agx_command_kind kind);
int agx_g16_operands_prepare(struct agx_g16_vm *vm, enum agx_command_kind kind);
u64 agx_g16_operands_use_locked(struct agx_g16_vm *vm, enum agx_command_kind kind);

#endif /* AGX_G16_OPERANDS_H */
