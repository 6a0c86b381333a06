// SPDX-License-Identifier: GPL-2.0-only
/* Page tables, written without the model's walker. The machine is taken to be little-endian. */
#include <stdlib.h>

#include "host.h"

#define ADDRESS_MASK	0x3ffffffc000ull

static u64 attributes(enum mem_class class)
{
	static const u64 by_bit[] = {
		0x00c0000000000443, 0x00c000000000044b, 0x008000000000044b, 0x00c0000000000447,
		0x0080000000000447, 0x00c0000000000c8b, 0x0080000000000c8b, 0x00a0000000000c8b,
	};

	return by_bit[__builtin_ctz(class)];
}

void *host_physical(struct host *h, u64 pa)
{
	return h->ram + (pa - MODEL_RAM_BASE);
}

u64 host_alloc_pages(struct host *h, u64 size)
{
	u64 pa = h->next_page;

	h->next_page += (size + GPU_PAGE_SIZE - 1) & ~(GPU_PAGE_SIZE - 1);
	if (h->next_page > G16_HANDOFF)
		abort();
	return pa;
}

void host_bind_context(struct host *h, unsigned int context)
{
	u64 *words = host_physical(h, h->context_table + 16 * context);
	u64 asid = (u64)context << 48;

	words[0] &= ~1;
	words[1] &= ~1;
	if (!h->no_tlbi)
		model_tlbi(h->model, MODEL_TLBI_ASIDE1OS, asid);
	h->roots[context] = host_alloc_pages(h, GPU_PAGE_SIZE);
	words[0] = h->roots[context] | asid | 1;
	words[1] = host_alloc_pages(h, GPU_PAGE_SIZE) | asid | 1;
}

static u64 *next_level(struct host *h, u64 *entry)
{
	if (!*entry)
		*entry = host_alloc_pages(h, GPU_PAGE_SIZE) | 3;
	return host_physical(h, *entry & ADDRESS_MASK);
}

u64 *host_leaf(struct host *h, unsigned int space, u64 va)
{
	u64 *root = host_physical(h, h->roots[space]);
	u64 *middle = next_level(h, root + bits(va, 41, 36));

	return next_level(h, middle + bits(va, 35, 25)) + bits(va, 24, 14);
}

static void set_leaf(struct host *h, unsigned int space, u64 va, u64 leaf)
{
	u64 page = va >> 12 & 0xffffffffffc;

	*host_leaf(h, space, va) = leaf;
	if (h->no_tlbi)
		return;
	if (space == SPACE_FW)
		model_tlbi(h->model, MODEL_TLBI_VAAE1OS, page);
	else
		model_tlbi(h->model, MODEL_TLBI_VAE1OS, (u64)space << 48 | page);
}

void host_map_pa(struct host *h, unsigned int space, u64 va, u64 pa, u64 size,
		 enum mem_class class)
{
	for (u64 offset = 0; offset < size; offset += GPU_PAGE_SIZE)
		set_leaf(h, space, va + offset, (pa + offset) | attributes(class));
}

u64 host_map(struct host *h, unsigned int space, u64 va, u64 size, enum mem_class class)
{
	u64 pa = host_alloc_pages(h, size);

	host_map_pa(h, space, va, pa, size, class);
	return pa;
}

void host_unmap(struct host *h, unsigned int space, u64 va, u64 size)
{
	for (u64 offset = 0; offset < size; offset += GPU_PAGE_SIZE)
		set_leaf(h, space, va + offset, 0);
}

void host_reclass(struct host *h, unsigned int space, u64 va, u64 size, enum mem_class class)
{
	for (u64 end = va + size; va < end; va += GPU_PAGE_SIZE)
		set_leaf(h, space, va, (host_pa(h, space, va) & ADDRESS_MASK) | attributes(class));
}

u64 host_pa(struct host *h, unsigned int space, u64 va)
{
	u64 leaf = *host_leaf(h, space, va);

	if (!leaf) {
		printf("Bail out! The test uses %#lx, unmapped in space %u\n", va, space);
		abort();
	}
	return (leaf & ADDRESS_MASK) + va % GPU_PAGE_SIZE;
}

/* Reads if there is @to; otherwise writes @from, or zeroes. */
static void copy(struct host *h, unsigned int space, u64 va, u8 *to, const u8 *from, u64 size)
{
	for (u64 done = 0, part; done < size; done += part) {
		u8 *memory = host_physical(h, host_pa(h, space, va + done));

		part = MIN(size - done, GPU_PAGE_SIZE - (va + done) % GPU_PAGE_SIZE);
		if (to)
			memcpy(to + done, memory, part);
		else if (from)
			memcpy(memory, from + done, part);
		else
			memset(memory, 0, part);
	}
}

void host_read(struct host *h, unsigned int space, u64 va, void *to, u64 size)
{
	copy(h, space, va, to, NULL, size);
}

void host_write(struct host *h, unsigned int space, u64 va, const void *from, u64 size)
{
	copy(h, space, va, NULL, from, size);
}

void host_zero(struct host *h, unsigned int space, u64 va, u64 size)
{
	copy(h, space, va, NULL, NULL, size);
}

u64 host_load(struct host *h, unsigned int space, u64 va, size_t size)
{
	u64 value = 0;

	host_read(h, space, va, &value, size);
	return value;
}

void host_store(struct host *h, unsigned int space, u64 va, size_t size, u64 value)
{
	host_write(h, space, va, &value, size);
}
