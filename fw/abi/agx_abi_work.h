/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_ABI_WORK_H
#define AGX_ABI_WORK_H

/* The parts of a work's descriptor that are the same in every firmware. */

#include "fw/agx_abi.h"

/* Where the hardware expects shaders. Nothing is known to move it. */
#define AGX_USC_BASE	0x10000000000ULL

struct agx_abi_register {
	__le32 number;
	__le64 value;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_register, 0x0c);

struct agx_abi_register_list {
	struct agx_abi_register entries[128];
	__le64 unk_600[4];
	AGX_DECLARE_PAD(0x620, 0x700);
	__le64 entries_gpu;	/* the GPU fetches the list itself, through an alias */
	__le16 count;
	__le16 bytes;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_register_list, 0x70c);
AGX_ASSERT_OFFSETS(struct agx_abi_register_list, unk_600, 0x600, entries_gpu, 0x700,
		   count, 0x708, bytes, 0x70a);

struct agx_abi_samplers {
	__le64 heap_gpu;
	__le32 count;
	__le32 limit;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_samplers, 0x10);
AGX_ASSERT_OFFSETS(struct agx_abi_samplers, count, 0x08, limit, 0x0c);

struct agx_abi_work_params {
	__le32 fw_timestamp;
	__le32 encoder_id;
	AGX_DECLARE_PAD(0x08, 0x0c);
	union {
		struct {
			__le32 mask;
			struct agx_abi_samplers samplers;
		} __packed;
		struct agx_abi_samplers unmasked_samplers;
	} __packed;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_work_params, 0x20);
AGX_ASSERT_OFFSETS(struct agx_abi_work_params, encoder_id, 0x04, mask, 0x0c, samplers, 0x10,
		   unmasked_samplers, 0x0c);

/* Where to store two times; 0 for nowhere. The firmware consumes the addresses. */
struct agx_abi_time_pair {
	__le64 start;
	__le64 end;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_time_pair, 0x10);

/* The state of a suspended compute work. */
struct agx_abi_compute_preempt {
	u8 state[0x1480];
	__le64 cells[4];
	AGX_DECLARE_PAD(0x14a0, 0x4000);
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_compute_preempt, 0x4000);
AGX_ASSERT_OFFSETS(struct agx_abi_compute_preempt, cells, 0x1480);

/* The state of a suspended vertex work. */
struct agx_abi_tiler_page {
	u8 preempt3[0x20];
	u8 preempt2[0x280];
	u8 preempt1[0x3d60];
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_tiler_page, 0x4000);
AGX_ASSERT_OFFSETS(struct agx_abi_tiler_page, preempt2, 0x20, preempt1, 0x2a0);

/* What a fragment work says of its frame, outside the registers. */
struct agx_abi_frame {
	__le64 tile_map_gpu;
	__le64 multisample_control;
	__le32 samples;
	__le32 macrotile_size;
	AGX_DECLARE_PAD(0x18, 0x28);
	__le32 merge_upper_x;
	__le32 merge_upper_y;
	AGX_DECLARE_PAD(0x30, 0x38);
	__le64 tile_count;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_frame, 0x40);
AGX_ASSERT_OFFSETS(struct agx_abi_frame, multisample_control, 0x08, samples, 0x10,
		   macrotile_size, 0x14, merge_upper_x, 0x28, tile_count, 0x38);

struct agx_abi_background_program {
	__le64 resources;
	__le64 address;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_background_program, 0x10);

struct agx_abi_end_of_tile_program {
	__le32 resources[2];	/* the M4 is given the first, the A18 Pro the second */
	__le64 address;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_end_of_tile_program, 0x10);
AGX_ASSERT_OFFSETS(struct agx_abi_end_of_tile_program, address, 0x08);

/* A depth or stencil buffer. */
struct agx_abi_zls_buffer {
	__le64 load;
	__le64 stride;
	__le64 compression_stride;
	__le64 store;
	__le64 partial;
	__le64 compression;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_zls_buffer, 0x30);
AGX_ASSERT_OFFSETS(struct agx_abi_zls_buffer, stride, 0x08, compression_stride, 0x10, store, 0x18,
		   partial, 0x20, compression, 0x28);

/* What the firmware builds the passes of a partial render from. All GPU addresses. */
struct agx_abi_partial_state {
	__le64 depth_bias;
	AGX_DECLARE_PAD(0x008, 0x010);
	__le64 scissor;
	AGX_DECLARE_PAD(0x018, 0x020);
	__le64 occlusion;
	AGX_DECLARE_PAD(0x028, 0x158);
	struct agx_abi_background_program bg;
	AGX_DECLARE_PAD(0x168, 0x188);
	struct agx_abi_background_program partial_bg;
	__le64 zls_control;
	__le32 unk_1a0;
	AGX_DECLARE_PAD(0x1a4, 0x1a8);
	struct agx_abi_zls_buffer depth;
	struct agx_abi_zls_buffer stencil;
	AGX_DECLARE_PAD(0x208, 0x218);
	__le32 tile_buffer_config;
	AGX_DECLARE_PAD(0x21c, 0x220);
	__le64 isp_control;
	__le32 width;
	__le32 height;
	__le64 unk_230;
	__le64 tile_config;
	AGX_DECLARE_PAD(0x240, 0x254);
	struct agx_abi_end_of_tile_program eot;
	AGX_DECLARE_PAD(0x264, 0x274);
	struct agx_abi_end_of_tile_program partial_eot;
	AGX_DECLARE_PAD(0x284, 0x288);
	__le32 clear_depth;
	__le32 clear_stencil;
	__le64 sample_size;
	AGX_DECLARE_PAD(0x298, 0x2b0);
	__le64 zls_pixels;
} __packed;
AGX_ASSERT_SIZE(struct agx_abi_partial_state, 0x2b8);
AGX_ASSERT_OFFSETS(struct agx_abi_partial_state, scissor, 0x010, occlusion, 0x020, bg, 0x158,
		   partial_bg, 0x188, zls_control, 0x198);
AGX_ASSERT_OFFSETS(struct agx_abi_partial_state, unk_1a0, 0x1a0, depth, 0x1a8, stencil, 0x1d8,
		   tile_buffer_config, 0x218, isp_control, 0x220);
AGX_ASSERT_OFFSETS(struct agx_abi_partial_state, width, 0x228, unk_230, 0x230, tile_config, 0x238,
		   eot, 0x254, partial_eot, 0x274);
AGX_ASSERT_OFFSETS(struct agx_abi_partial_state, clear_depth, 0x288, clear_stencil, 0x28c,
		   sample_size, 0x290, zls_pixels, 0x2b0);

#endif
