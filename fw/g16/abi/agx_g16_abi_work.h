/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_ABI_WORK_H
#define AGX_G16_ABI_WORK_H

/**
 * DOC: M4 works
 *
 * A work is a descriptor, which holds a list of GPU register writes, and a
 * microsequence, which is a short program for the firmware: start, timestamp,
 * wait, timestamp, finish, end. These parts are common to the three engines.
 *
 * The firmware uses fields named fw_* as working storage. The host zeroes them
 * and passes their addresses in the microsequence. Addresses are the
 * firmware's, unless a name or comment says GPU.
 */

#include "fw/abi/agx_abi_work.h"
#include "fw/g16/abi/agx_g16_abi_queue.h"

enum agx_g16_opcode {
	AGX_G16_OP_WAIT = 0x01,
	AGX_G16_OP_TIMESTAMP_END = 0x03,
	AGX_G16_OP_START_VERTEX = 0x05,
	AGX_G16_OP_FINISH_VERTEX = 0x06,
	AGX_G16_OP_START_FRAGMENT = 0x07,
	AGX_G16_OP_FINISH_FRAGMENT = 0x08,
	AGX_G16_OP_START_COMPUTE = 0x0b,
	AGX_G16_OP_FINISH_COMPUTE = 0x0c,
	AGX_G16_OP_END = 0x40000002,
	AGX_G16_OP_TIMESTAMP_START = 0x80000003,
};

struct agx_g16_work_stamps {
	__le64 driver_stamp;	/* written when the notifier reports */
	__le64 fw_stamp;	/* written when the engine has finished */
	__le32 value;
	__le32 event_slot;
	AGX_DECLARE_PAD(0x18, 0x1c);
	__le32 flush;		/* let go of the work afterwards, so that it can be reused */
	__le32 uuid;
	AGX_DECLARE_PAD(0x24, 0x28);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_work_stamps, 0x28);
AGX_ASSERT_OFFSETS(struct agx_g16_work_stamps, fw_stamp, 0x08, value, 0x10, event_slot, 0x14,
		   flush, 0x1c, uuid, 0x20);

struct agx_g16_work_times {
	__le64 fw_time;
	struct agx_abi_time_pair internal;	/* 24 MHz */
	struct agx_abi_time_pair user;		/* nanoseconds */
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_work_times, 0x28);
AGX_ASSERT_OFFSETS(struct agx_g16_work_times, internal, 0x08, user, 0x18);

/* Part of every start operation. The finish operation points back to it. */
struct agx_g16_op_pool {
	__le64 pool;
	AGX_DECLARE_PAD(0x08, 0x18);
	__le64 status_page_gpu;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_op_pool, 0x20);
AGX_ASSERT_OFFSETS(struct agx_g16_op_pool, status_page_gpu, 0x18);

struct agx_g16_op_timestamp {
	__le32 opcode;
	__le64 fw_time;
	__le64 internal_pair;
	__le64 internal_target;	/* the half of that pair to write through */
	__le64 queue_info;
	__le64 user_pair;
	__le64 fw_state;
	__le64 params;
	AGX_DECLARE_PAD(0x3c, 0x44);
	__le32 uuid;
	AGX_DECLARE_PAD(0x48, 0x4c);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_op_timestamp, 0x4c);
AGX_ASSERT_OFFSETS(struct agx_g16_op_timestamp, fw_time, 0x04, internal_pair, 0x0c,
		   internal_target, 0x14, queue_info, 0x1c);
AGX_ASSERT_OFFSETS(struct agx_g16_op_timestamp, user_pair, 0x24, fw_state, 0x2c, params, 0x34,
		   uuid, 0x44);

/* The three operations between start and finish. */
struct agx_g16_op_run {
	struct agx_g16_op_timestamp start;
	__le32 wait;
	struct agx_g16_op_timestamp end;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_op_run, 0x9c);
AGX_ASSERT_OFFSETS(struct agx_g16_op_run, wait, 0x4c, end, 0x50);

/* A command waits for at most one render and one compute command. */
#define AGX_G16_MAX_WAITS	2

#endif
