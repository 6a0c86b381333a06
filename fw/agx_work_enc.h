/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_WORK_ENC_H
#define AGX_WORK_ENC_H

/* The parts of a descriptor that every chip has. All expect zeroed destinations. */

#include <linux/array_size.h>
#include <linux/string.h>

#include <asm/byteorder.h>

#include "fw/abi/agx_abi_work.h"

/* In a register and again in the descriptor */
#define AGX_COMPUTE_CONTROL	0x154024201ULL

/*
 * An entry of a register list. The registers have no known names, so each list
 * gives them by number, in the order that the hardware needs; repeats are meant.
 */
#define AGX_REG(reg, val) { .number = cpu_to_le32(reg), .value = cpu_to_le64(val) }

/* Writes one entry at @next, and returns the place after it. */
static inline struct agx_abi_register *agx_register_add(struct agx_abi_register *next, u32 number,
							u64 value)
{
	*next = (struct agx_abi_register)AGX_REG(number, value);

	return next + 1;
}

/* Copies @count entries to @next, and returns the place after them. */
static inline struct agx_abi_register *
agx_registers_append(struct agx_abi_register *next, const struct agx_abi_register *entries,
		     size_t count)
{
	memcpy(next, entries, count * sizeof(*entries));

	return next + count;
}

void agx_registers_close(struct agx_abi_register_list *list, const struct agx_abi_register *end,
			 u64 list_gpu);
void agx_samplers_encode(struct agx_abi_samplers *samplers, u64 heap, u32 count);
void agx_params_encode(struct agx_abi_work_params *params, u32 encoder_id, u64 sampler_heap,
		       u32 sampler_count);
void agx_time_pair_encode(struct agx_abi_time_pair *pair, u64 start, u64 end);

/* The two runs of a compute work's list. Each returns the place after its entries. */
struct agx_abi_register *agx_compute_stream_registers(struct agx_abi_register *next, u64 stream_gpu,
						      u64 preempt_gpu);
struct agx_abi_register *agx_compute_control_registers(struct agx_abi_register *next, u64 reg_1a458,
						       u64 reg_0a599, u64 id);

#endif
