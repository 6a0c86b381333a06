// SPDX-License-Identifier: GPL-2.0-only
/* Reads and writes of guest memory, which guest CPUs may be using at the same time. */
#include <endian.h>

#include "uat.h"

static void *ram(struct model *m, u64 pa, u64 size)
{
	return m->machine.ram(m->machine.opaque, pa, size);
}

/* Aligned words are copied whole, and in order with all other accesses. */
static void copy_from_guest(void *to, const void *from, size_t size)
{
	if (size == 8 && !((uintptr_t)from % 8))
		memcpy(to, &(u64){ __atomic_load_n((const u64 *)from, __ATOMIC_ACQUIRE) }, 8);
	else if (size == 4 && !((uintptr_t)from % 4))
		memcpy(to, &(u32){ __atomic_load_n((const u32 *)from, __ATOMIC_ACQUIRE) }, 4);
	else
		memcpy(to, from, size);
}

static void copy_to_guest(void *to, const void *from, size_t size)
{
	if (size == 8 && !((uintptr_t)to % 8))
		__atomic_store_n((u64 *)to, htole64(get_le(from, 8)), __ATOMIC_RELEASE);
	else if (size == 4 && !((uintptr_t)to % 4))
		__atomic_store_n((u32 *)to, htole32(get_le(from, 4)), __ATOMIC_RELEASE);
	else
		memcpy(to, from, size);
}

u64 phys_load(struct model *m, u64 pa, size_t size)
{
	const void *from = ram(m, pa, size);
	u64 value = 0;

	if (from)
		copy_from_guest(&value, from, size);
	return le64toh(value);
}

void phys_write(struct model *m, u64 pa, const void *from, size_t size)
{
	void *to = ram(m, pa, size);

	if (!to)
		return;
	guards_note_write(m, pa, from, size);
	copy_to_guest(to, from, size);
}

void phys_store(struct model *m, u64 pa, size_t size, u64 value)
{
	phys_write(m, pa, &(u64){ htole64(value) }, size);
}

const u64 *phys_page(struct model *m, u64 pa)
{
	return ram(m, pa & UAT_ADDRESS_MASK, GPU_PAGE_SIZE);
}

static u64 rest_of_page(u64 va, u64 size)
{
	return MIN(size, GPU_PAGE_SIZE - va % GPU_PAGE_SIZE);
}

static bool transfer(struct model *m, u64 pa, u8 *to, const u8 *from, u64 size)
{
	const void *bytes = ram(m, pa, size);

	if (bytes && to)
		copy_from_guest(to, bytes, size);
	if (bytes && from)
		phys_write(m, pa, from, size);
	return bytes;
}

static void report_class(struct model *m, struct span range, u64 va, const struct mapping *found)
{
	char wanted[128] = "";
	size_t length = 0;

	for (unsigned int class = 1; class < MEM_ODD; class <<= 1)
		if (range.classes & class)
			length += snprintf(wanted + length, sizeof(wanted) - length, "%s%s",
					   length ? " or " : "", mem_class_name(class));
	fatal(m, "wrong-class", "%s: %s address %#lx is %s (leaf %#lx), expected %s", range.name,
	      mem_space_name(range.space), va, mem_class_name(found->class), found->leaf, wanted);
}

static bool kernel_access(struct model *m, struct span range, u8 *to, const u8 *from)
{
	struct mapping found;

	for (u64 done = 0, size; done < range.size && !m->dead; done += size) {
		u64 va = range.va + done;

		size = rest_of_page(va, range.size - done);
		if (!mem_translate(m, range.space, va, &found))
			fatal(m, "unmapped",
			      "%s (%#lx bytes at %#lx): %s address %#lx has no level %u entry",
			      range.name, range.size, range.va, mem_space_name(range.space), va,
			      found.level);
		else if (!(found.class & range.classes))
			report_class(m, range, va, &found);
		else if (!transfer(m, found.pa, to ? to + done : NULL, from ? from + done : NULL,
				   size))
			fatal(m, "not-ram", "%s: %s address %#lx leads to %#lx, which is not RAM",
			      range.name, mem_space_name(range.space), va, found.pa);
		else if (found.missed)
			uat_check_announced(m, range.space, va, range.name);
	}
	return !m->dead;
}

bool mem_check(struct model *m, struct span range)
{
	return kernel_access(m, range, NULL, NULL);
}

bool mem_read(struct model *m, struct span range, void *to)
{
	if (kernel_access(m, range, to, NULL))
		return true;
	memset(to, 0, range.size);
	return false;
}

bool mem_write(struct model *m, struct span range, const void *from)
{
	return kernel_access(m, range, NULL, from);
}

/* The part of @range from @offset on, of at most a page's size. */
static struct span piece(struct span range, u64 offset)
{
	range.va += offset;
	range.size = MIN(range.size - offset, GPU_PAGE_SIZE);
	return range;
}

bool mem_fill(struct model *m, struct span range, u8 byte)
{
	u8 bytes[GPU_PAGE_SIZE];

	memset(bytes, byte, piece(range, 0).size);
	for (u64 done = 0; done < range.size; done += sizeof(bytes))
		if (!mem_write(m, piece(range, done), bytes))
			return false;
	return !m->dead;
}

u64 mem_load(struct model *m, struct span range)
{
	u64 value = 0;

	mem_read(m, range, &value);
	return le64toh(value);
}

bool mem_store(struct model *m, struct span range, u64 value)
{
	return mem_write(m, range, &(u64){ htole64(value) });
}

u64 mem_find_nonzero(struct model *m, struct span range)
{
	static const u8 zeroes[GPU_PAGE_SIZE];
	u8 bytes[GPU_PAGE_SIZE];

	for (u64 done = 0; done < range.size; done += sizeof(bytes)) {
		struct span part = piece(range, done);

		if (!mem_read(m, part, bytes))
			break;
		if (!memcmp(bytes, zeroes, part.size))
			continue;
		for (u64 i = 0; i < part.size; i++)
			if (bytes[i])
				return done + i;
	}
	return range.size;
}

static enum fault_reason reason_for(const struct mapping *found)
{
	if (!found->leaf)
		return FAULT_UNMAPPED;
	if (found->class == GPU_RO)
		return FAULT_READ_ONLY;
	return found->class == GPU_WO ? FAULT_WRITE_ONLY : FAULT_NO_ACCESS;
}

static bool client_access(struct model *m, struct span range, u8 *to, const u8 *from,
			  struct gpu_fault *fault)
{
	struct mapping found;

	for (u64 done = 0, size; done < range.size; done += size) {
		u64 va = range.va + done;

		size = rest_of_page(va, range.size - done);
		if (mem_translate(m, range.space, va, &found) && found.class & range.classes) {
			if (transfer(m, found.pa, to ? to + done : NULL,
				     from && !m->dead ? from + done : NULL, size))
				continue;
			violation(m, "not-ram", "%s address %#lx leads to %#lx, which is not RAM",
				  mem_space_name(range.space), va, found.pa);
		}
		*fault = (struct gpu_fault){ range.space, va, range.classes == GPU_WRITABLE,
					     reason_for(&found), found.level };
		return false;
	}
	return true;
}

bool gpu_read(struct model *m, unsigned int context, u64 va, void *to, u64 size,
	      struct gpu_fault *fault)
{
	return client_access(m, GPU_SPAN(context, va, size, GPU_READABLE, NULL), to, NULL, fault);
}

bool gpu_write(struct model *m, unsigned int context, u64 va, const void *from, u64 size,
	       struct gpu_fault *fault)
{
	return client_access(m, GPU_SPAN(context, va, size, GPU_WRITABLE, NULL), NULL, from, fault);
}
