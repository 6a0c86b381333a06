/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_FAULT_H
#define AGX_G16_FAULT_H

#include "fw/agx_fault.h"

/* These belong to the GPU core: reading them while it is powered down kills the kernel. */
#define AGX_G16_SGX_FAULT_STATUS	0xd8c0
#define AGX_G16_SGX_FAULT_ADDRESS	0xd8c8

struct agx_command;
struct agx_fw;
struct agx_g16;

struct agx_fault agx_g16_fault_decode(u64 status, u64 address);
bool agx_g16_halt_caught_work_locked(struct agx_g16 *g16);
void agx_g16_report_halt_locked(struct agx_g16 *g16, const struct agx_fault *fault);
void agx_g16_halt_is_fatal_locked(struct agx_g16 *g16);
const struct agx_command *agx_g16_find_hung_locked(struct agx_fw *fw);

#endif /* AGX_G16_FAULT_H */
