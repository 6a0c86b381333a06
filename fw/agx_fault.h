/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_FAULT_H
#define AGX_FAULT_H

#include <linux/types.h>

/**
 * struct agx_fault - what the GPU's fault registers said while the firmware was halted
 * @status: the raw status register
 * @valid: it records an MMU fault; if not, the firmware saw a lock-up, and the rest is 0
 * @address: the GPU address, to 64 bytes
 * @write: the access was a write
 * @reason: in words
 * @unit: the hardware unit that made the access; the numbers are not decoded
 * @level: of the page table where translation failed
 * @context: the context slot
 */
struct agx_fault {
	u64 status;
	bool valid;
	u64 address;
	bool write;
	const char *reason;
	u32 unit;
	u32 level;
	u32 context;
};

#endif /* AGX_FAULT_H */
