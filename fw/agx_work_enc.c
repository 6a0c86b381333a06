// SPDX-License-Identifier: GPL-2.0-only

#include "fw/agx_work_enc.h"

/* Declares the entries before @end. */
void agx_registers_close(struct agx_abi_register_list *list, const struct agx_abi_register *end,
			 u64 list_gpu)
{
	size_t count = end - list->entries;

	list->entries_gpu = cpu_to_le64(list_gpu);
	list->count = cpu_to_le16(count);
	list->bytes = cpu_to_le16(count * sizeof(*end));
}

void agx_samplers_encode(struct agx_abi_samplers *samplers, u64 heap, u32 count)
{
	samplers->heap_gpu = cpu_to_le64(heap);
	samplers->count = cpu_to_le32(count);
	samplers->limit = cpu_to_le32(count ? count + 1 : 0);
}

void agx_params_encode(struct agx_abi_work_params *params, u32 encoder_id, u64 sampler_heap,
		       u32 sampler_count)
{
	params->encoder_id = cpu_to_le32(encoder_id);
	params->mask = cpu_to_le32(0xffffffff);
	agx_samplers_encode(&params->samplers, sampler_heap, sampler_count);
}

void agx_time_pair_encode(struct agx_abi_time_pair *pair, u64 start, u64 end)
{
	pair->start = cpu_to_le64(start);
	pair->end = cpu_to_le64(end);
}

struct agx_abi_register *agx_compute_stream_registers(struct agx_abi_register *next, u64 stream_gpu,
						      u64 preempt_gpu)
{
	u64 cells = preempt_gpu + offsetof(struct agx_abi_compute_preempt, cells);
	const struct agx_abi_register entries[] = {
		AGX_REG(0x1a510, preempt_gpu),
		AGX_REG(0x1a420, stream_gpu),
		AGX_REG(0x1a4d0, cells),
		AGX_REG(0x1a4d8, cells + 1 * sizeof(__le64)),
		AGX_REG(0x1a4e0, cells + 2 * sizeof(__le64)),
		AGX_REG(0x1a4e8, cells + 3 * sizeof(__le64)),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

struct agx_abi_register *agx_compute_control_registers(struct agx_abi_register *next, u64 reg_1a458,
						       u64 reg_0a599, u64 id)
{
	const struct agx_abi_register entries[] = {
		AGX_REG(0x1a440, AGX_COMPUTE_CONTROL),
		AGX_REG(0x1a458, reg_1a458),
		AGX_REG(0x101d9, 0x1c),
		AGX_REG(0x1a089, 0),
		AGX_REG(0x1a091, 0),
		AGX_REG(0x1a059, 0),
		AGX_REG(0x1a061, 0),
		AGX_REG(0x1a0b9, 0),
		AGX_REG(0x1a0c1, 0),
		AGX_REG(0x101d1, 0),
		AGX_REG(0x0d479, 0),
		AGX_REG(0x1a0e9, 8),
		AGX_REG(0x107a1, 0xff0000),
		AGX_REG(0x0a599, reg_0a599),
		AGX_REG(0x0d411, 0x200000001),
		AGX_REG(0x1a540, id),
		AGX_REG(0x014a9, id),
		AGX_REG(0x0a351, id),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}
