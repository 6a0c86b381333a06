/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_TVB_ENC_H
#define AGX_G17_TVB_ENC_H

#include "fw/agx_object_enc.h"
#include "fw/g17/abi/agx_g17_abi_render.h"

/**
 * struct agx_g17_tvb_args - A render lane's TVB; addresses are the firmware's unless named _gpu
 * @pool: its number
 * @manager: its &struct agx_abi_tvb_manager
 * @page_list: %AGX_G17_TVB_PAGE_LIST_SIZE bytes
 * @page_list_gpu: the same pages in the client
 * @block_list: %AGX_G17_TVB_BLOCK_LIST_SIZE bytes
 * @counts: its &struct agx_abi_tvb_control
 * @render_count: a 32-bit word, which the caller starts at 1
 * @sched_records: %AGX_G17_SCHED_RECORDS of them
 * @sched_counters: a 32-bit word for each
 * @scenes: %AGX_G17_SCENES of &struct agx_abi_tvb_scene
 * @empty: 256 zero bytes
 * @scene_words: a 32-bit word for each scene
 * @scene_words_gpu: the same words in the client; they need not start a page
 * @scene_scratch_gpu: one page
 * @unknown_gpu: %AGX_G17_TVB_UNKNOWN_SIZE bytes
 * @blocks_gpu: the blocks that it starts with
 */
struct agx_g17_tvb_args {
	u32 pool;
	u64 manager;
	u64 page_list;
	u64 page_list_gpu;
	u64 block_list;
	u64 counts;
	u64 render_count;
	u64 sched_records;
	u64 sched_counters;
	u64 scenes;
	u64 empty;
	u64 scene_words;
	u64 scene_words_gpu;
	u64 scene_scratch_gpu;
	u64 unknown_gpu;
	u64 blocks_gpu[AGX_G17_TVB_INITIAL_BLOCKS];
};

/* The scheduler record and the scene of the render that follows @index others on its lane. */
static inline u32 agx_g17_sched_record_index(u32 index)
{
	return 1 + 2 * index % (AGX_G17_SCHED_RECORDS - 1);
}

static inline u32 agx_g17_scene_index(u32 index)
{
	return 1 + index % (AGX_G17_SCENES - 1);
}

static inline u64 agx_g17_scene_word_gpu(const struct agx_g17_tvb_args *tvb, u32 scene)
{
	return tvb->scene_words_gpu + scene * sizeof(__le32);
}

static inline u64 agx_g17_scene_scratch_gpu(const struct agx_g17_tvb_args *tvb, u32 scene)
{
	return tvb->scene_scratch_gpu +
	       scene % AGX_G17_SCENE_SCRATCHES * AGX_G17_SCENE_SCRATCH_SIZE;
}

/* Growth lists each block like this, and then calls agx_tvb_set_block_count(). */
static inline void agx_g17_encode_tvb_block(__le64 *block_list, u32 index, u64 block_gpu)
{
	block_list[index] = cpu_to_le64(agx_tvb_page_number(block_gpu));
}

/* Writes only the word that marks a scene for a render. */
static inline void agx_g17_encode_scene_use(struct agx_abi_tvb_scene *scene)
{
	scene->unk_4c = cpu_to_le32(1);
}

void agx_g17_encode_tvb_manager(struct agx_abi_tvb_manager *manager,
				const struct agx_g17_tvb_args *tvb);
void agx_g17_encode_tvb_counts(struct agx_abi_tvb_control *counts);
void agx_g17_encode_sched_records(struct agx_g17_sched_record records[AGX_G17_SCHED_RECORDS],
				  const struct agx_g17_tvb_args *tvb);
void agx_g17_encode_scenes(struct agx_abi_tvb_scene scenes[AGX_G17_SCENES],
			   const struct agx_g17_tvb_args *tvb);

/* Writes only the entries of the first blocks; both lists are zeroed. */
void agx_g17_encode_tvb_lists(__le32 *page_list, __le64 *block_list,
			      const struct agx_g17_tvb_args *tvb);

#endif
