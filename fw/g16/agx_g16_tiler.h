/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_TILER_H
#define AGX_G16_TILER_H

#include <linux/bitmap.h>

#include "fw/agx_stock.h"
#include "fw/g16/agx_g16_tvb_enc.h"
#include "mmu/agx_pages.h"

struct agx_fw_tvb;
struct agx_g16;
struct agx_g16_vm;
struct agx_g16_work;

/**
 * struct agx_g16_tiler - a TVB slot, and all of a TVB but its blocks
 * @item: in &agx_g16.tilers
 * @args: its addresses and its slot
 * @pages: its &struct agx_g16_tvb_memory
 * @scene_pages: the scene words and the scene data, which only the GPU sees
 * @blocks: how many the firmware has been given
 * @renders: how many have been published since it was built
 * @first_render: the one that carries the init item, until it retires
 * @reply_ticket: of the latest answer to a request about it
 * @scenes: those that unretired or aborted renders hold
 * @kept_scenes: how many aborted ones do
 * @next_scene: where to look first
 * @partial_renders: each scene's count when its last render retired
 *
 * &agx_fw.lock covers all that changes.
 */
struct agx_g16_tiler {
	struct agx_stock_item item;
	struct agx_g16_tvb_args args;
	struct agx_pages pages;
	struct agx_pages scene_pages;
	u32 blocks;
	u64 renders;
	const struct agx_g16_work *first_render;
	u64 reply_ticket;
	DECLARE_BITMAP(scenes, AGX_G16_TVB_SCENES);
	u32 kept_scenes;
	u32 next_scene;
	u32 partial_renders[AGX_G16_TVB_SCENES];
};

void agx_g16_tilers_init(struct agx_g16 *g16);
void agx_g16_tilers_fill(struct agx_g16 *g16);

int agx_g16_tvb_prepare(struct agx_fw_tvb *tvb);
u64 agx_g16_tvb_block_address(struct agx_fw_tvb *tvb, u32 index);
void agx_g16_tvb_withdraw_locked(struct agx_fw_tvb *tvb);

struct agx_g16_tiler *agx_g16_vm_tiler(const struct agx_g16_vm *vm);
struct agx_g16_tiler *agx_g16_tiler_find_locked(struct agx_g16 *g16, u32 slot);
bool agx_g16_tiler_grow_locked(struct agx_g16_tiler *tiler);
u32 agx_g16_tiler_begin_locked(struct agx_g16_tiler *tiler, const struct agx_g16_work *work);
u32 agx_g16_tiler_end_locked(struct agx_g16_tiler *tiler, const struct agx_g16_work *work);
void agx_g16_tiler_keep_locked(struct agx_g16_tiler *tiler, const struct agx_g16_work *work);
int agx_g16_tiler_check_scenes_locked(const struct agx_g16_tiler *tiler);

#endif /* AGX_G16_TILER_H */
