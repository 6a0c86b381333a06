/* SPDX-License-Identifier: GPL-2.0-only */
/* The registers and memory that the host sets up in the same way on every chip. */
#ifndef MODEL_SOC_H
#define MODEL_SOC_H

#include "core.h"

/* A power domain's register. */
#define PS_TARGET		0xf
#define PS_ACTUAL_SHIFT		4
#define PS_ACTUAL		(0xf << PS_ACTUAL_SHIFT)
#define PS_ON			0xf
#define PS_CLOCK_GATED		0x4
#define PS_OFF			0x0

/* In a coprocessor's range (asc). */
#define CPU_CONTROL		0x44
#define CPU_CONTROL_RUN		BIT(4)
#define CPU_STATUS		0x48
#define CPU_STATUS_RUNNING	BIT(0)
#define CPU_STATUS_STOPPED	BIT(1)

/* In the GPU's range (sgx). */
#define ID_VERSION		0xd04000
#define ID_COUNTS_1		0xd04010
#define CORE_MASK		0xe01500
#define BRIDGE_0		0x1000104
#define BRIDGE_1		0x1000108

/* In the handoff page. */
#define HANDOFF_MAGIC		0x4b1d000000000002
#define HANDOFF_CONTEXT		0x18
#define HANDOFF_UNK_640		0x640

/* Of the firmware's own root entries. */
#define FW_TABLE_BITS		0x00200000000004cb

/* The values of the options "asc" and "id". */
enum { ASC_COLD, ASC_RUNNING, ASC_USED };
enum { ID_GOOD, ID_ZERO, ID_ONES };

void soc_reset_bridge(u32 bridge[2]);

/* Both registers must have been enabled, and nothing else changed, when RUN is set. */
void soc_check_bridge(struct model *m, const u32 bridge[2]);

/* Returns what the domain's register keeps of @value. Running firmware needs its power. */
u32 soc_write_domain(struct model *m, u32 value);

#endif /* MODEL_SOC_H */
