/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_ABI_RENDER_H
#define AGX_G16_ABI_RENDER_H

/**
 * DOC: M4 render works
 *
 * One render command is a vertex work and a fragment work, which name the same
 * TVB, scene, scratch area, pool and notifier, and live in one slot. Many field
 * names are those of the same position on the M1; the bytes are exact even
 * where a name is a guess.
 */

#include "fw/g16/abi/agx_g16_abi_tvb.h"
#include "fw/g16/abi/agx_g16_abi_work.h"

/* The end of both descriptors. */
struct agx_g16_render_tail {
	struct agx_g16_work_stamps stamps;
	__le64 last_layer;
	u8 fw_start[0x18];
	struct agx_g16_work_times times;
	AGX_DECLARE_PAD(0x70, 0x86);
	__le64 pool;
	u8 unk_8e;
	__le32 unk_8f;		/* perhaps how much of the pool to set aside */
	AGX_DECLARE_PAD(0x93, 0x97);
	__le64 record;
	u8 unk_9f;
	u8 fw_finish[0x10];
	u8 fw_timestamp_state[0x14];
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_render_tail, 0xc4);
AGX_ASSERT_OFFSETS(struct agx_g16_render_tail, last_layer, 0x28, fw_start, 0x30, times, 0x48,
		   pool, 0x86, unk_8e, 0x8e);
AGX_ASSERT_OFFSETS(struct agx_g16_render_tail, unk_8f, 0x8f, record, 0x97, unk_9f, 0x9f,
		   fw_finish, 0xa0, fw_timestamp_state, 0xb0);

struct agx_g16_vertex_work {
	__le32 type;
	__le64 counter;
	__le32 context_slot;
	__le64 notifier;
	__le32 tvb_slot;
	AGX_DECLARE_PAD(0x01c, 0x020);
	__le64 tvb_manager;
	__le64 scene;
	__le64 empty_buffer;
	AGX_DECLARE_PAD(0x038, 0x040);
	struct agx_abi_register_list registers;
	AGX_DECLARE_PAD(0x74c, 0x760);
	__le64 tail_pointers_gpu;
	__le64 tail_pointers_size;
	__le64 microseq;
	__le32 microseq_size;
	__le32 fragment_event_slot;	/* how a partial render finds the fragment work */
	__le32 fragment_stamp_value;
	struct {
		AGX_DECLARE_PAD(0x784, 0x7a8);
		__le64 preempt_offset;	/* in the render window */
		AGX_DECLARE_PAD(0x7b0, 0x83c);
	} __packed engine;
	struct agx_abi_work_params params;
	u8 fw_85c[8];
	u8 sync_grow;			/* ask the host before rendering partially */
	AGX_DECLARE_PAD(0x865, 0x878);
	struct agx_g16_render_tail tail;
	AGX_DECLARE_PAD(0x93c, 0x940);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_vertex_work, 0x940);
AGX_ASSERT_OFFSETS(struct agx_g16_vertex_work, counter, 0x004, context_slot, 0x00c,
		   notifier, 0x010, tvb_slot, 0x018, tvb_manager, 0x020);
AGX_ASSERT_OFFSETS(struct agx_g16_vertex_work, scene, 0x028, empty_buffer, 0x030, registers, 0x040,
		   tail_pointers_gpu, 0x760, tail_pointers_size, 0x768);
AGX_ASSERT_OFFSETS(struct agx_g16_vertex_work, microseq, 0x770, microseq_size, 0x778,
		   fragment_event_slot, 0x77c, fragment_stamp_value, 0x780, engine, 0x784);
AGX_ASSERT_OFFSETS(struct agx_g16_vertex_work, engine.preempt_offset, 0x7a8, params, 0x83c,
		   fw_85c, 0x85c, sync_grow, 0x864, tail, 0x878);

struct agx_g16_vertex_microseq {
	struct {
		__le32 opcode;
		AGX_DECLARE_PAD(0x004, 0x014);
		__le64 registers;
		__le64 tvb_manager;
		__le64 scene;
		__le64 stats;
		__le64 queue_info;
		__le64 fw_85c;
		__le32 context_slot;
		__le32 vertex_counter;
		AGX_DECLARE_PAD(0x04c, 0x050);
		__le32 tvb_slot;
		AGX_DECLARE_PAD(0x054, 0x064);
		__le64 engine;
		__le64 fw_start;
		AGX_DECLARE_PAD(0x074, 0x07c);
		__le32 uuid;
		AGX_DECLARE_PAD(0x080, 0x190);	/* has the attachments, which are left empty */
		struct agx_g16_op_pool pool;
		AGX_DECLARE_PAD(0x1b0, 0x1b8);
		__le64 unk_1b8;
		__le32 event_slot;
		AGX_DECLARE_PAD(0x1c4, 0x1cc);
	} __packed start;
	struct agx_g16_op_run run;
	struct {
		__le32 opcode;
		__le64 scene;
		__le64 tvb_manager;
		__le64 stats;
		__le64 queue_info;
		__le64 fw_85c;
		__le32 context_slot;
		AGX_DECLARE_PAD(0x298, 0x29c);
		__le64 engine;
		AGX_DECLARE_PAD(0x2a4, 0x2a8);
		__le32 uuid;
		AGX_DECLARE_PAD(0x2ac, 0x2b0);
		__le64 fw_stamp;
		__le32 stamp_value;
		AGX_DECLARE_PAD(0x2bc, 0x2e0);
		__le64 start_pool;
		__le32 restart;		/* signed distance to the start operation */
		u8 has_attachments;
		__le64 fw_finish;
		u8 unk_2f5;
		AGX_DECLARE_PAD(0x2f6, 0x2fc);
	} __packed finish;
	__le32 end;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_vertex_microseq, 0x300);
AGX_ASSERT_OFFSETS(struct agx_g16_vertex_microseq, start.registers, 0x014, start.tvb_manager, 0x01c,
		   start.scene, 0x024, start.stats, 0x02c, start.queue_info, 0x034);
AGX_ASSERT_OFFSETS(struct agx_g16_vertex_microseq, start.fw_85c, 0x03c, start.context_slot, 0x044,
		   start.vertex_counter, 0x048, start.tvb_slot, 0x050, start.engine, 0x064);
AGX_ASSERT_OFFSETS(struct agx_g16_vertex_microseq, start.fw_start, 0x06c, start.uuid, 0x07c,
		   start.pool, 0x190, start.unk_1b8, 0x1b8, start.event_slot, 0x1c0);
AGX_ASSERT_OFFSETS(struct agx_g16_vertex_microseq, run, 0x1cc, finish, 0x268, finish.scene, 0x26c,
		   finish.tvb_manager, 0x274, finish.stats, 0x27c);
AGX_ASSERT_OFFSETS(struct agx_g16_vertex_microseq, finish.queue_info, 0x284, finish.fw_85c, 0x28c,
		   finish.context_slot, 0x294, finish.engine, 0x29c, finish.uuid, 0x2a8);
AGX_ASSERT_OFFSETS(struct agx_g16_vertex_microseq, finish.fw_stamp, 0x2b0,
		   finish.stamp_value, 0x2b8, finish.start_pool, 0x2e0, finish.restart, 0x2e8);
AGX_ASSERT_OFFSETS(struct agx_g16_vertex_microseq, finish.has_attachments, 0x2ec,
		   finish.fw_finish, 0x2ed, finish.unk_2f5, 0x2f5, end, 0x2fc);

struct agx_g16_fragment_work {
	__le32 type;
	__le64 counter;
	__le32 context_slot;
	AGX_DECLARE_PAD(0x010, 0x014);
	__le64 microseq;
	__le32 microseq_size;
	__le64 notifier;
	__le64 tvb_manager;
	__le64 scene;
	__le64 empty_buffer;
	struct agx_abi_frame frame;
	struct agx_abi_register_list registers;
	AGX_DECLARE_PAD(0x78c, 0x7a0);
	struct agx_abi_partial_state partial;
	u8 fw_a58[0x118];
	u8 fw_busy[0x0c];
	AGX_DECLARE_PAD(0xb7c, 0xb84);
	struct agx_abi_work_params params;
	__le32 process_empty_tiles;
	__le32 unk_ba8;
	__le32 multisampled;
	__le32 fw_bb0;
	__le32 fw_bb4;
	AGX_DECLARE_PAD(0xbb8, 0xbc0);
	struct agx_g16_render_tail tail;
	__le32 unk_c84;
	AGX_DECLARE_PAD(0xc88, 0xcc0);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_fragment_work, 0xcc0);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_work, counter, 0x004, context_slot, 0x00c,
		   microseq, 0x014, microseq_size, 0x01c, notifier, 0x020);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_work, tvb_manager, 0x028, scene, 0x030,
		   empty_buffer, 0x038, frame, 0x040);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_work, registers, 0x080, partial, 0x7a0, fw_a58, 0xa58,
		   fw_busy, 0xb70, params, 0xb84);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_work, process_empty_tiles, 0xba4, unk_ba8, 0xba8,
		   multisampled, 0xbac, fw_bb0, 0xbb0, fw_bb4, 0xbb4);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_work, tail, 0xbc0, unk_c84, 0xc84);

struct agx_g16_fragment_microseq {
	struct {
		__le32 opcode;
		AGX_DECLARE_PAD(0x004, 0x014);
		__le64 registers;
		__le64 scene;
		__le64 stats;
		__le64 fw_busy;
		__le64 partial_renders;
		__le64 fw_bb0;
		__le64 fw_bb4;
		__le64 queue_info;
		__le64 work;
		__le32 context_slot;
		__le32 vertex_counter;
		AGX_DECLARE_PAD(0x064, 0x068);
		__le32 tvb_slot;
		AGX_DECLARE_PAD(0x06c, 0x07c);
		__le64 fw_a58;
		__le64 fw_start;
		AGX_DECLARE_PAD(0x08c, 0x0a0);
		__le32 uuid;
		AGX_DECLARE_PAD(0x0a4, 0x1b0);	/* has the attachments, which are left empty */
		struct agx_g16_op_pool pool;
		AGX_DECLARE_PAD(0x1d0, 0x1e0);
		__le32 event_slot;
		__le32 unk_1e4;
		AGX_DECLARE_PAD(0x1e8, 0x1ec);
	} __packed start;
	struct agx_g16_op_run run;
	struct {
		__le32 opcode;
		__le32 uuid;
		AGX_DECLARE_PAD(0x290, 0x294);
		__le64 fw_stamp;
		__le32 stamp_value;
		AGX_DECLARE_PAD(0x2a0, 0x2a4);
		__le64 scene;
		__le64 tvb_manager;
		__le32 unk_2b4;
		__le64 stats;
		__le64 fw_bb0;
		__le64 fw_bb4;
		__le64 fw_busy;
		__le64 queue_info;
		__le64 work;
		__le32 context_slot;
		__le64 fw_a58;
		AGX_DECLARE_PAD(0x2f4, 0x320);
		__le64 start_pool;
		__le32 restart;		/* signed distance to the start operation */
		u8 has_attachments;
		__le64 fw_finish;
		u8 unk_335;
		AGX_DECLARE_PAD(0x336, 0x339);
		u8 unk_339;
		u8 unk_33a;
		AGX_DECLARE_PAD(0x33b, 0x344);
	} __packed finish;
	__le32 end;
	AGX_DECLARE_PAD(0x348, 0x380);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_fragment_microseq, 0x380);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_microseq, start.registers, 0x014, start.scene, 0x01c,
		   start.stats, 0x024, start.fw_busy, 0x02c, start.partial_renders, 0x034);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_microseq, start.fw_bb0, 0x03c, start.fw_bb4, 0x044,
		   start.queue_info, 0x04c, start.work, 0x054, start.context_slot, 0x05c);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_microseq, start.vertex_counter, 0x060,
		   start.tvb_slot, 0x068, start.fw_a58, 0x07c, start.fw_start, 0x084);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_microseq, start.uuid, 0x0a0, start.pool, 0x1b0,
		   start.event_slot, 0x1e0, start.unk_1e4, 0x1e4, run, 0x1ec);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_microseq, finish, 0x288, finish.uuid, 0x28c,
		   finish.fw_stamp, 0x294, finish.stamp_value, 0x29c, finish.scene, 0x2a4);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_microseq, finish.tvb_manager, 0x2ac,
		   finish.unk_2b4, 0x2b4, finish.stats, 0x2b8, finish.fw_bb0, 0x2c0);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_microseq, finish.fw_bb4, 0x2c8, finish.fw_busy, 0x2d0,
		   finish.queue_info, 0x2d8, finish.work, 0x2e0, finish.context_slot, 0x2e8);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_microseq, finish.fw_a58, 0x2ec, finish.start_pool, 0x320,
		   finish.restart, 0x328, finish.has_attachments, 0x32c, finish.fw_finish, 0x32d);
AGX_ASSERT_OFFSETS(struct agx_g16_fragment_microseq, finish.unk_335, 0x335, finish.unk_339, 0x339,
		   finish.unk_33a, 0x33a, end, 0x344);

/* The firmware caches this much of a slot, and must not cache the rest. */
#define AGX_G16_RENDER_CACHED_SIZE	0x10000

/*
 * The slot's pages that hold the descriptors. They are also mapped side by side,
 * read-only for the GPU, at the same address in the client and in context 0.
 */
#define AGX_G16_RENDER_VERTEX_PAGE	0
#define AGX_G16_RENDER_FRAGMENT_PAGE	2

#define AGX_G16_RENDER_RECORD_SIZE	0x40

struct agx_g16_render_slot {
	AGX_DECLARE_PAD(0x00000, 0x00200);
	struct agx_g16_notifier notifier;
	AGX_DECLARE_PAD(0x00300, 0x02940);
	struct agx_g16_vertex_work vertex;
	AGX_DECLARE_PAD(0x03280, 0x04000);
	struct agx_g16_tvb_init_item tvb_init;
	struct agx_g16_barrier waits[AGX_G16_MAX_WAITS];
	AGX_DECLARE_PAD(0x040c0, 0x06340);
	struct agx_g16_vertex_microseq vertex_microseq;
	AGX_DECLARE_PAD(0x06640, 0x09b40);
	struct agx_g16_fragment_work fragment;
	AGX_DECLARE_PAD(0x0a800, 0x0c000);
	struct agx_g16_barrier fragment_wait;
	AGX_DECLARE_PAD(0x0c040, 0x0d680);
	struct agx_g16_fragment_microseq fragment_microseq;
	AGX_DECLARE_PAD(0x0da00, 0x10000);
	u8 vertex_records[AGX_G16_PAGE_SIZE];	/* the firmware's; not cleared on reuse */
	u8 fragment_records[AGX_G16_PAGE_SIZE];
	__le32 vertex_driver_stamp;
	AGX_DECLARE_PAD(0x18004, 0x18040);
	__le32 fragment_driver_stamp;
	AGX_DECLARE_PAD(0x18044, 0x18080);
	__le32 work_count;
	AGX_DECLARE_PAD(0x18084, 0x1c000);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_render_slot, 0x1c000);
AGX_ASSERT_OFFSETS(struct agx_g16_render_slot, notifier, 0x00200, tvb_init, 0x04000,
		   waits, 0x04040, vertex_microseq, 0x06340);
AGX_ASSERT_OFFSETS(struct agx_g16_render_slot,
		   vertex, AGX_G16_RENDER_VERTEX_PAGE * AGX_G16_PAGE_SIZE + 0x2940,
		   fragment, AGX_G16_RENDER_FRAGMENT_PAGE * AGX_G16_PAGE_SIZE + 0x1b40);
AGX_ASSERT_OFFSETS(struct agx_g16_render_slot, fragment_wait, 0x0c000, fragment_microseq, 0x0d680,
		   vertex_records, AGX_G16_RENDER_CACHED_SIZE, fragment_records, 0x14000);
AGX_ASSERT_OFFSETS(struct agx_g16_render_slot, vertex_driver_stamp, 0x18000,
		   fragment_driver_stamp, 0x18040, work_count, 0x18080);

/* The heap's metadata follows this much for the layers, if there are several. */
#define AGX_G16_LAYER_METADATA_SIZE	0x100

/*
 * A render's scratch area is its tile map, its tail pointers and then these
 * pages, all in the render window and writable by the GPU.
 */
struct agx_g16_render_scratch {
	u8 metadata[AGX_G16_PAGE_SIZE];
	struct agx_abi_tiler_page tiler_page;
	struct {
		AGX_DECLARE_PAD(0x0000, 0x0240);
		u8 status[0x3dc0];
	} __packed vertex_page;
	struct {
		AGX_DECLARE_PAD(0x0000, 0x02c0);
		u8 status[0x3d40];
	} __packed fragment_page;
	struct {
		AGX_DECLARE_PAD(0x0000, 0x0600);
		__le32 unk_600;
		__le32 unk_604;
		AGX_DECLARE_PAD(0x0608, 0x4000);
	} __packed aux_framebuffer;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_render_scratch, 0x14000);
AGX_ASSERT_OFFSETS(struct agx_g16_render_scratch, tiler_page, 0x4000, vertex_page, 0x8000,
		   vertex_page.status, 0x8240);
AGX_ASSERT_OFFSETS(struct agx_g16_render_scratch, fragment_page, 0xc000,
		   fragment_page.status, 0xc2c0, aux_framebuffer, 0x10000,
		   aux_framebuffer.unk_600, 0x10600);

#endif
