/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_ABI_COMPUTE_H
#define AGX_G16_ABI_COMPUTE_H

/**
 * DOC: M4 compute work
 *
 * One compute command is one work. All that the firmware reads of it is in one
 * slot, whose first page is also mapped read-only for the GPU, at the same
 * address in the client and in context 0.
 */

#include "fw/g16/abi/agx_g16_abi_work.h"

struct agx_g16_compute_work {
	__le32 type;
	__le64 counter;
	__le32 context_slot;
	__le64 notifier;
	AGX_DECLARE_PAD(0x018, 0x020);
	struct agx_abi_register_list registers;
	AGX_DECLARE_PAD(0x72c, 0x760);
	__le64 microseq;
	__le32 microseq_size;
	struct {
		AGX_DECLARE_PAD(0x76c, 0x798);
		__le64 preempt_gpu;
		__le64 stream_last_gpu;	/* address of the stream's last word */
		AGX_DECLARE_PAD(0x7a8, 0x7c8);
		__le64 control;
		AGX_DECLARE_PAD(0x7d0, 0x7d4);
	} __packed engine;
	AGX_DECLARE_PAD(0x7d4, 0x7dc);
	struct agx_abi_work_params params;
	AGX_DECLARE_PAD(0x7fc, 0x800);
	struct agx_g16_work_stamps stamps;
	__le32 ordinal;
	struct agx_g16_work_times times;
	AGX_DECLARE_PAD(0x854, 0x86a);
	__le64 pool;
	u8 unk_872;
	__le64 unk_873;
	__le64 unk_87b;
	AGX_DECLARE_PAD(0x883, 0x88b);
	u8 unk_88b;
	u8 fw_88c[0x10];
	u8 fw_timestamp_state[0x10];
	u8 fw_flag[0x14];
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_compute_work, 0x8c0);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_work, counter, 0x004, context_slot, 0x00c,
		   notifier, 0x010, registers, 0x020, microseq, 0x760);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_work, microseq_size, 0x768, engine, 0x76c,
		   engine.preempt_gpu, 0x798, engine.stream_last_gpu, 0x7a0, engine.control, 0x7c8);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_work, params, 0x7dc, stamps, 0x800, ordinal, 0x828,
		   times, 0x82c, pool, 0x86a);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_work, unk_872, 0x872, unk_873, 0x873, unk_87b, 0x87b,
		   unk_88b, 0x88b);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_work, fw_88c, 0x88c, fw_timestamp_state, 0x89c,
		   fw_flag, 0x8ac);

struct agx_g16_compute_microseq {
	struct {
		__le32 opcode;
		AGX_DECLARE_PAD(0x004, 0x014);
		__le64 registers;
		__le64 stats;
		__le64 queue_info;
		__le32 context_slot;
		__le32 unk_030;
		__le32 generation;
		AGX_DECLARE_PAD(0x038, 0x044);
		__le64 engine;
		AGX_DECLARE_PAD(0x04c, 0x050);
		__le32 uuid;
		AGX_DECLARE_PAD(0x054, 0x160);	/* has the attachments, which are left empty */
		struct agx_g16_op_pool pool;
		AGX_DECLARE_PAD(0x180, 0x188);
		__le64 context_store_gpu[4];
		__le64 fw_flag;
		__le32 counter;
		AGX_DECLARE_PAD(0x1b4, 0x1b8);
		__le32 event_slot;
	} __packed start;
	struct agx_g16_op_run run;
	struct {
		__le32 opcode;
		__le64 stats;
		__le64 queue_info;
		__le32 context_slot;
		__le64 engine;
		AGX_DECLARE_PAD(0x278, 0x27c);
		__le32 uuid;
		AGX_DECLARE_PAD(0x280, 0x284);
		__le64 fw_stamp;
		__le32 stamp_value;
		AGX_DECLARE_PAD(0x290, 0x2b4);
		__le64 start_pool;
		__le32 restart;		/* signed distance to the start operation */
		u8 has_attachments;
		__le64 fw_flag;
		__le64 fw_88c;
		AGX_DECLARE_PAD(0x2d1, 0x2d4);
	} __packed finish;
	__le32 end;
	AGX_DECLARE_PAD(0x2d8, 0x300);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_compute_microseq, 0x300);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_microseq, start.registers, 0x014, start.stats, 0x01c,
		   start.queue_info, 0x024, start.context_slot, 0x02c, start.unk_030, 0x030);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_microseq, start.generation, 0x034, start.engine, 0x044,
		   start.uuid, 0x050, start.pool, 0x160, start.context_store_gpu, 0x188);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_microseq, start.fw_flag, 0x1a8, start.counter, 0x1b0,
		   start.event_slot, 0x1b8, run, 0x1bc, finish, 0x258);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_microseq, finish.stats, 0x25c, finish.queue_info, 0x264,
		   finish.context_slot, 0x26c, finish.engine, 0x270, finish.uuid, 0x27c);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_microseq, finish.fw_stamp, 0x284,
		   finish.stamp_value, 0x28c, finish.start_pool, 0x2b4, finish.restart, 0x2bc);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_microseq, finish.has_attachments, 0x2c0,
		   finish.fw_flag, 0x2c1, finish.fw_88c, 0x2c9, end, 0x2d4);

#define AGX_G16_CDM_FULL_BARRIER	0x600fffff
#define AGX_G16_CDM_JUMP		0x20000000

/*
 * The GPU starts here and jumps to the client's stream. Without the barrier, a
 * work can miss the writes of the one just before it.
 */
struct agx_g16_compute_entry {
	__le32 barrier;
	__le32 jump_high;
	__le32 jump_low;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_compute_entry, 0x0c);

/* The firmware caches this much of a slot, which is also the size of its alias. */
#define AGX_G16_COMPUTE_CACHED_SIZE	AGX_G16_PAGE_SIZE

struct agx_g16_compute_slot {
	struct agx_g16_compute_work work;
	AGX_DECLARE_PAD(0x08c0, 0x1000);
	struct agx_g16_compute_microseq microseq;
	AGX_DECLARE_PAD(0x1300, 0x1400);
	struct agx_g16_notifier notifier;
	AGX_DECLARE_PAD(0x1500, 0x1700);
	__le64 start_time;	/* firmware, at 24 MHz; not reset on reuse */
	__le64 end_time;
	AGX_DECLARE_PAD(0x1710, 0x1800);
	__le32 work_count;
	AGX_DECLARE_PAD(0x1804, 0x1900);
	struct agx_g16_barrier waits[AGX_G16_MAX_WAITS];
	AGX_DECLARE_PAD(0x1980, 0x1a00);
	struct agx_g16_compute_entry entry;
	AGX_DECLARE_PAD(0x1a0c, 0x4000);
	__le32 driver_stamp;
	AGX_DECLARE_PAD(0x4004, 0x4040);
	/* Not in the descriptor, where the firmware reads it stale once the slot is reused. */
	struct agx_abi_time_pair user_times;
	AGX_DECLARE_PAD(0x4050, 0x8000);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_compute_slot, 0x8000);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_slot, microseq, 0x1000, notifier, 0x1400,
		   start_time, 0x1700, end_time, 0x1708, work_count, 0x1800);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_slot, waits, 0x1900, entry, 0x1a00,
		   driver_stamp, AGX_G16_COMPUTE_CACHED_SIZE, user_times, 0x4040);

/* Four areas that appear to receive saved state. */
struct agx_g16_context_store {
	u8 large[2][0xf400];
	u8 small[2][0x800];
	AGX_DECLARE_PAD(0x1f800, 0x20000);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_context_store, 0x20000);
AGX_ASSERT_OFFSETS(struct agx_g16_context_store, large[1], 0xf400, small[0], 0x1e800,
		   small[1], 0x1f000);

/* In the client's address space, writable by the GPU; one for each unfinished command. */
struct agx_g16_compute_scratch {
	struct agx_g16_context_store context_store;
	u8 status_page[AGX_G16_PAGE_SIZE];
	struct agx_abi_compute_preempt preempt;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_compute_scratch, 0x28000);
AGX_ASSERT_OFFSETS(struct agx_g16_compute_scratch, status_page, 0x20000, preempt, 0x24000);

#endif
