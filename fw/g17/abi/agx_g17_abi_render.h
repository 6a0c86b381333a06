/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_ABI_RENDER_H
#define AGX_G17_ABI_RENDER_H

/**
 * DOC: A18 Pro renders
 *
 * A render is one job on a lane's vertex queue and one on its fragment queue. Both
 * name the same scheduler record and scene of the lane's TVB, which is a "pool" to
 * this firmware and has the structures of fw/abi/agx_abi_tvb.h.
 */

#include "fw/abi/agx_abi_tvb.h"
#include "fw/g17/abi/agx_g17_abi_queue.h"

struct agx_g17_vertex_descriptor {
	__le32 type;
	__le64 sequence;
	__le32 context;
	__le64 sched_record;
	__le32 pool;
	AGX_DECLARE_PAD(0x01c, 0x020);
	__le64 tvb_manager;
	__le64 scene;
	__le64 empty;
	__le16 positions[3];	/* in the list */
	AGX_DECLARE_PAD(0x03e, 0x048);
	__le32 node;
	AGX_DECLARE_PAD(0x04c, 0x060);
	struct agx_g17_register_list main;
	__le64 tail_pointers_gpu;
	union {
		__le64 tail_pointers_size;
		struct {
			u8 pad_0x788;
			u8 unk_789;	/* the first render has it, whatever the size */
		} __packed;
	} __packed;
	AGX_DECLARE_PAD(0x790, 0x79c);
	__le32 fragment_queue;
	__le32 fragment_stamp_value;
	AGX_DECLARE_PAD(0x7a4, 0x7a8);
	__le32 fragment_job_number;
	AGX_DECLARE_PAD(0x7ac, 0x7b0);
	__le32 unk_7b0;
	AGX_DECLARE_PAD(0x7b4, 0x7d6);
	__le32 preempt_offset;	/* in the render window */
	AGX_DECLARE_PAD(0x7da, 0x86a);
	struct agx_abi_work_params params;
	AGX_DECLARE_PAD(0x88a, 0x892);
	u8 ask_to_grow;
	AGX_DECLARE_PAD(0x893, 0x8a6);
	struct agx_g17_descriptor_tail tail;
	AGX_DECLARE_PAD(0x8e2, 0x8fe);
	struct agx_g17_descriptor_outputs outputs;
	__le64 status;
	u8 unk_94d;
	AGX_DECLARE_PAD(0x94e, 0x9c0);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_vertex_descriptor, 0x9c0);
AGX_ASSERT_OFFSETS(struct agx_g17_vertex_descriptor, pool, 0x018, positions, 0x038, node, 0x048,
		   main, 0x060, tail_pointers_gpu, 0x780);
AGX_ASSERT_OFFSETS(struct agx_g17_vertex_descriptor, unk_789, 0x789, fragment_queue, 0x79c,
		   unk_7b0, 0x7b0, preempt_offset, 0x7d6, params, 0x86a);
AGX_ASSERT_OFFSETS(struct agx_g17_vertex_descriptor, ask_to_grow, 0x892, tail, 0x8a6,
		   outputs, 0x8fe, status, 0x945);

struct agx_g17_fragment_descriptor {
	__le32 type;
	__le64 sequence;
	__le32 context;
	AGX_DECLARE_PAD(0x0010, 0x0020);
	__le64 sched_record;
	__le64 tvb_manager;
	__le64 scene;
	__le64 empty;
	struct agx_abi_frame frame;
	__le16 positions[5];	/* in the main list */
	AGX_DECLARE_PAD(0x008a, 0x0090);
	__le32 job_number;
	AGX_DECLARE_PAD(0x0094, 0x00a0);
	struct agx_g17_register_list main;
	/* The first, the middle and the last passes of a partial render */
	struct agx_g17_register_list store;
	struct agx_g17_register_list both;
	struct agx_g17_register_list load;
	struct agx_abi_partial_state partial;
	AGX_DECLARE_PAD(0x1fd8, 0x2100);
	u8 sync_grow;		/* fail for lack of TVB, rather than render partially */
	AGX_DECLARE_PAD(0x2101, 0x2104);
	struct agx_abi_work_params params;
	__le32 process_empty_tiles;
	__le32 unk_2128;
	__le32 multisampled;
	AGX_DECLARE_PAD(0x2130, 0x2140);
	struct agx_g17_descriptor_tail tail;
	AGX_DECLARE_PAD(0x217c, 0x2198);
	struct agx_g17_descriptor_outputs outputs;
	__le64 status;
	u8 unk_21e7;
	AGX_DECLARE_PAD(0x21e8, 0x2208);
	__le32 unk_2208;
	__le32 unk_220c;
	AGX_DECLARE_PAD(0x2210, 0x222d);
	u8 unk_222d;
	AGX_DECLARE_PAD(0x222e, 0x2240);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_fragment_descriptor, 0x2240);
AGX_ASSERT_OFFSETS(struct agx_g17_fragment_descriptor, sched_record, 0x0020, frame, 0x0040,
		   positions, 0x0080, job_number, 0x0090, main, 0x00a0);
AGX_ASSERT_OFFSETS(struct agx_g17_fragment_descriptor, store, 0x07c0, both, 0x0ee0, load, 0x1600,
		   partial, 0x1d20, sync_grow, 0x2100);
AGX_ASSERT_OFFSETS(struct agx_g17_fragment_descriptor, params, 0x2104, multisampled, 0x212c,
		   tail, 0x2140, outputs, 0x2198, status, 0x21df);
AGX_ASSERT_OFFSETS(struct agx_g17_fragment_descriptor, unk_2208, 0x2208, unk_222d, 0x222d);

/* One for each lane, in the client. */
struct agx_g17_aux_page {
	AGX_DECLARE_PAD(0x0000, 0x0480);
	__le32 unk_480;
	__le32 unk_484;
	AGX_DECLARE_PAD(0x0488, 0x4000);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_aux_page, 0x4000);

/* A lane's renders take turns with this many tile maps, each followed by the TVB's metadata. */
#define AGX_G17_TILE_MAPS		8
#define AGX_G17_TILE_MAP_ALIGN		SZ_4K
#define AGX_G17_HEAP_METADATA_SIZE	0x200

/* With more, two of a lane's unfinished renders could share a scene's scratch. */
#define AGX_G17_RENDERS_IN_FLIGHT	7

#define AGX_G17_TVB_INITIAL_BLOCKS	8
#define AGX_G17_TVB_STEP_BLOCKS		10	/* the only amount of growth that is proven */
#define AGX_G17_TVB_STEPS		32
#define AGX_G17_TVB_ORDINARY_BLOCKS	1032
#define AGX_G17_TVB_MAX_BLOCKS		3096

#define AGX_G17_TVB_PAGE_LIST_SIZE	SZ_64K	/* 32-bit numbers of pages */
#define AGX_G17_TVB_BLOCK_LIST_SIZE	SZ_32K	/* 64-bit numbers of each block's first page */
#define AGX_G17_TVB_UNKNOWN_SIZE	SZ_32K

/* The first of each is never used. */
#define AGX_G17_SCHED_RECORDS		36
#define AGX_G17_SCENES			80

#define AGX_G17_SCENE_SCRATCHES		36
#define AGX_G17_SCENE_SCRATCH_SIZE	0x20

/* What the host stores in a TVB's stats.peak_pages after the first render of any lane but 0. */
#define AGX_G17_TVB_UNK_40		0x13
/* What it stores in a manager's slot for a moment, before a render on an idle lane. */
#define AGX_G17_TVB_NO_SLOT		0xffffffff

#endif
