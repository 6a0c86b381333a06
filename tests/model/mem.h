/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Guest memory as the firmware and the GPU see it: through the host's page
 * tables and a TLB that forgets nothing by itself.
 *
 * A "space" is a context number, or SPACE_FW for the firmware's own tree.
 */
#ifndef MODEL_MEM_H
#define MODEL_MEM_H

#include "core.h"

#define GPU_PAGE_SHIFT	14
#define GPU_PAGE_SIZE	BIT(GPU_PAGE_SHIFT)
#define CONTEXTS	64
#define SPACE_FW	CONTEXTS

/* What a leaf entry makes of its page. An access names the set that it accepts. */
enum mem_class {
	FW_CACHED	= 1 << 0,
	FW_SHARED	= 1 << 1,
	FW_SHARED_RO	= 1 << 2,
	FW_MMIO		= 1 << 3,
	FW_MMIO_RO	= 1 << 4,
	GPU_RW		= 1 << 5,
	GPU_RO		= 1 << 6,
	GPU_WO		= 1 << 7,
	MEM_ODD		= 1 << 8,
	FW_RW		= FW_CACHED | FW_SHARED,
	GPU_READABLE	= GPU_RW | GPU_RO,
	GPU_WRITABLE	= GPU_RW | GPU_WO,
};

/**
 * struct mapping - what an address translates to
 * @pa: the physical address of that very byte
 * @leaf: the leaf entry
 * @class: its class
 * @level: if unmapped, the level whose entry is missing: 1 (root) to 3 (leaf)
 * @missed: it is mapped, and the TLB did not have it
 */
struct mapping {
	u64 pa;
	u64 leaf;
	enum mem_class class;
	unsigned int level;
	bool missed;
};

/* False if unmapped. Only a stale TLB entry or a malformed table is a violation. */
bool mem_translate(struct model *m, unsigned int space, u64 va, struct mapping *mapping);

/* A range of the kernel's, the classes that it may have, and its name in messages. */
struct span {
	unsigned int space;
	u64 va;
	u64 size;
	unsigned int classes;
	const char *name;
};

#define FW_SPAN(va, size, classes, name) \
	((struct span){ SPACE_FW, (va), (size), (classes), (name) })
#define GPU_SPAN(context, va, size, classes, name) \
	((struct span){ (context), (va), (size), (classes), (name) })

/* The @size bytes at @offset of @span. */
static inline struct span within(struct span span, u64 offset, u64 size)
{
	span.va += offset;
	span.size = size;
	return span;
}

/*
 * Accesses to the kernel's objects. A page that is unmapped ("unmapped") or of
 * another class ("wrong-class") is fatal. Once the firmware is dead they all
 * fail silently, and failed reads give zeroes, so callers need not unwind.
 */
bool mem_check(struct model *m, struct span range);
bool mem_read(struct model *m, struct span range, void *to);
bool mem_write(struct model *m, struct span range, const void *from);
bool mem_fill(struct model *m, struct span range, u8 byte);

/* One little-endian number of range.size bytes, at most 8. An aligned one is not torn. */
u64 mem_load(struct model *m, struct span range);
bool mem_store(struct model *m, struct span range, u64 value);

/* Offset of the first non-zero byte, or range.size if there is none. */
u64 mem_find_nonzero(struct model *m, struct span range);

enum fault_reason {
	FAULT_UNMAPPED,
	FAULT_ACCESS_FLAG,
	FAULT_WRITE_ONLY,
	FAULT_READ_ONLY,
	FAULT_NO_ACCESS,
};

struct gpu_fault {
	unsigned int context;
	u64 va;
	bool write;
	enum fault_reason reason;
	unsigned int level;
};

/*
 * The GPU's accesses to a client's memory, where failure is no violation: it
 * fills @fault. With a NULL buffer they only check.
 */
bool gpu_read(struct model *m, unsigned int context, u64 va, void *to, u64 size,
	      struct gpu_fault *fault);
bool gpu_write(struct model *m, unsigned int context, u64 va, const void *from, u64 size,
	       struct gpu_fault *fault);

/*
 * Guards: ranges that the host must leave alone for a while. The model's own
 * writes, through any address, are allowed for. A zeroed set is empty.
 */
struct guards {
	struct guard *first;
};

/* The range must keep its pages ("live-unmapped"). range.name must outlive the guard. */
bool guard_mapping(struct model *m, struct guards *set, struct span range);

/* It must keep its bytes as well ("live-modified"). */
bool guard_bytes(struct model *m, struct guards *set, struct span range);

/* The same for an object that shares no byte with another such object ("overlap"). */
bool guard_object(struct model *m, struct guards *set, struct span range);

/* Empties @from into @to. */
void guards_move(struct guards *to, struct guards *from);

/* Reports each guard that the host has broken, once. */
void guards_check(struct model *m, struct guards *set);

/* Empties the set without checking it. */
void guards_drop(struct model *m, struct guards *set);

#endif /* MODEL_MEM_H */
