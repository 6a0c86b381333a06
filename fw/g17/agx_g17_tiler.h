/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_TILER_H
#define AGX_G17_TILER_H

#include "fw/agx_fw.h"
#include "fw/g17/agx_g17_tvb_enc.h"

struct agx_g17;
struct agx_g17_lane;
struct agx_g17_memory;

/**
 * struct agx_g17_tiler - the firmware's half of a render lane's TVB
 * @tvb: what the layer that has the blocks sees
 * @args: its addresses
 * @manager: this and the following are in the firmware's memory
 * @counts: of its blocks
 * @block_list: to which growth appends
 * @render_count: of its renders
 * @sched_records: which they take in turn
 * @sched_counters: one for each of those
 * @scenes: which they take in turn too
 * @scene_words: one for each of those
 * @entry: in the device's table of TVBs
 * @blocks: how many are listed; under &agx_fw.lock
 */
struct agx_g17_tiler {
	struct agx_fw_tvb tvb;
	const struct agx_g17_tvb_args *args;
	struct agx_abi_tvb_manager *manager;
	struct agx_abi_tvb_control *counts;
	__le64 *block_list;
	__le32 *render_count;
	struct agx_g17_sched_record *sched_records;
	__le32 *sched_counters;
	struct agx_abi_tvb_scene *scenes;
	__le32 *scene_words;
	struct agx_abi_tvb_slot *entry;
	u32 blocks;
};

void agx_g17_tilers_init(struct agx_g17 *g17);
void agx_g17_tilers_announce(struct agx_g17 *g17);
u64 agx_g17_tvb_block_address(struct agx_fw_tvb *tvb, u32 index);

int agx_g17_tiler_prepare(struct agx_g17_tiler *tiler, struct agx_g17_lane *lane,
			  const struct agx_g17_tvb_args *args, const struct agx_g17_memory *fw);
void agx_g17_tiler_build(struct agx_g17_tiler *tiler, struct agx_g17 *g17,
			 const struct agx_g17_memory *fw);
void agx_g17_tiler_scrub(struct agx_g17_tiler *tiler, const struct agx_g17_memory *own);

void agx_g17_tiler_stage(struct agx_g17_tiler *tiler, u32 index, u64 serial);
void agx_g17_tiler_count(struct agx_g17_tiler *tiler, u32 index, u64 renders, bool idle);
bool agx_g17_tiler_grow_locked(struct agx_g17_tiler *tiler, struct agx_fw *fw);

#endif /* AGX_G17_TILER_H */
