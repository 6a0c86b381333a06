/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_TEST_VM_H
#define AGX_TEST_VM_H

#include <linux/sizes.h>

#include <kunit/test.h>

#include "mmu/agx_reader.h"
#include "uapi/agx_inspection.h"

#define VA_RENDER_BASE		0x1000000000ULL
#define VA_G13_SHADERS		0x1100000000ULL
#define VA_APPLE9_SHADERS	0x10000000000ULL

/* Each area but the last is this large, and so is the hole after it. */
#define AREA_SIZE		SZ_16K
#define OFFSET_STREAM		SZ_64M
#define OFFSET_HOLE		(OFFSET_STREAM + AREA_SIZE)
#define OFFSET_WRITE_ONLY	(OFFSET_STREAM + 2 * AREA_SIZE)
#define OFFSET_READ_WRITE	(OFFSET_STREAM + 4 * AREA_SIZE)
#define OFFSET_DEVICE		(OFFSET_STREAM + 6 * AREA_SIZE)
#define OFFSET_REPEATED		SZ_128M
#define REPEATED_SIZE		SZ_128M

#define VA(area)		(VA_RENDER_BASE + OFFSET_##area)

#define VDM_BARRIER_WORD	0x20000008
#define VDM_TERMINATE_WORD	0xc0000000
#define CDM_BARRIER_WORD	0x60000160
#define CDM_TERMINATE_WORD	0x40000000

/**
 * struct agx_test_vm - stands in for a VM and its reader, and collects the findings
 * @reader: what the code under test is given
 * @inspection: of a submit in this VM
 * @format: of its queue
 * @memory: the contents of every area
 * @fetches: how many chunks have been asked for
 * @killed_at: which of those finds the task killed, or 0
 * @after_fetch: plays another thread, if set
 * @finding_count: how many have been reported
 * @finding: the last of them
 */
struct agx_test_vm {
	struct agx_reader reader;
	struct agx_inspection inspection;
	struct agx_stream_format format;
	__le32 memory[AREA_SIZE / sizeof(__le32)];
	unsigned int fetches;
	unsigned int killed_at;
	void (*after_fetch)(struct agx_test_vm *vm);
	unsigned int finding_count;
	struct agx_finding finding;
};

struct agx_stream_format agx_test_format(enum agx_dialect dialect);
struct agx_test_vm *agx_test_vm_create(struct kunit *test, enum agx_dialect dialect);
void agx_test_vm_write(struct agx_test_vm *vm, unsigned int offset, const u32 *words,
		       unsigned int count);
/* A command that has nothing but a stream. */
struct agx_command agx_test_command(enum agx_command_kind kind, u64 base);

/* Expects this finding, and no other. */
void agx_expect_finding(struct kunit *test, const struct agx_test_vm *vm, enum agx_rule rule,
			enum agx_severity severity, u64 address);
void agx_expect_no_finding(struct kunit *test, const struct agx_test_vm *vm);

#endif /* AGX_TEST_VM_H */
