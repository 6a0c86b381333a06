// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro TVB encoder
 *
 * A render lane's manager, lists and records as they are before its first render.
 * From then on the firmware owns most of them, and the host writes only single words.
 */

#include <linux/string.h>

#include "fw/g17/agx_g17_queue_enc.h"
#include "fw/g17/agx_g17_tvb_enc.h"

void agx_g17_encode_tvb_manager(struct agx_abi_tvb_manager *manager,
				const struct agx_g17_tvb_args *tvb)
{
	const struct agx_tvb_manager_args args = {
		.slot = tvb->pool,
		.blocks = AGX_G17_TVB_INITIAL_BLOCKS,
		.ordinary_blocks = AGX_G17_TVB_ORDINARY_BLOCKS,
		.max_blocks = AGX_G17_TVB_MAX_BLOCKS,
		.page_list = tvb->page_list,
		.page_list_gpu = tvb->page_list_gpu,
		.page_list_size = AGX_G17_TVB_PAGE_LIST_SIZE,
		.block_list = tvb->block_list,
		.control = tvb->counts,
		.counter = tvb->render_count,
		.unknown_gpu = tvb->unknown_gpu,
	};

	agx_tvb_manager_encode(manager, &args);
}

void agx_g17_encode_tvb_counts(struct agx_abi_tvb_control *counts)
{
	*counts = (struct agx_abi_tvb_control) { .stats.reset = cpu_to_le32(1) };
	agx_tvb_set_block_count(counts, AGX_G17_TVB_INITIAL_BLOCKS);
}

/* The record of the first render starts as if in use, as does its scene. */
void agx_g17_encode_sched_records(struct agx_g17_sched_record records[AGX_G17_SCHED_RECORDS],
				  const struct agx_g17_tvb_args *tvb)
{
	memset(records, 0, AGX_G17_SCHED_RECORDS * sizeof(*records));
	for (u32 i = 0; i < AGX_G17_SCHED_RECORDS; i++)
		records[i].counter = cpu_to_le64(tvb->sched_counters + i * sizeof(__le32));

	agx_g17_encode_sched_use(&records[agx_g17_sched_record_index(0)], 0);
}

void agx_g17_encode_scenes(struct agx_abi_tvb_scene scenes[AGX_G17_SCENES],
			   const struct agx_g17_tvb_args *tvb)
{
	u64 stats = tvb->counts + offsetof(struct agx_abi_tvb_control, stats);

	for (u32 i = 0; i < AGX_G17_SCENES; i++) {
		u32 scratch = agx_window_offset(agx_g17_scene_scratch_gpu(tvb, i));

		scenes[i] = (struct agx_abi_tvb_scene) {
			.word_gpu = cpu_to_le64(agx_g17_scene_word_gpu(tvb, i)),
			.word = cpu_to_le64(tvb->scene_words + i * sizeof(__le32)),
			.data_offset = cpu_to_le64(scratch),
			.stats = cpu_to_le64(stats),
		};
	}

	agx_g17_encode_scene_use(&scenes[agx_g17_scene_index(0)]);
}

void agx_g17_encode_tvb_lists(__le32 *page_list, __le64 *block_list,
			      const struct agx_g17_tvb_args *tvb)
{
	for (u32 block = 0; block < AGX_G17_TVB_INITIAL_BLOCKS; block++) {
		u32 first = agx_tvb_page_number(tvb->blocks_gpu[block]);

		agx_g17_encode_tvb_block(block_list, block, tvb->blocks_gpu[block]);
		for (u32 page = 0; page < AGX_TVB_BLOCK_PAGES; page++)
			*page_list++ = cpu_to_le32(first + page);
	}
}
