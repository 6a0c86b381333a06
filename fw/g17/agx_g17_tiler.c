// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The A18 Pro firmware's half of a TVB
 *
 * The layer above owns a TVB's blocks. Here are the manager, lists and records through
 * which the firmware knows them. A TVB belongs to its lane, and grows by ten blocks for
 * each request; no way is known to shrink it or to give it up.
 */

#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_lane.h"
#include "fw/g17/agx_g17_lane_map.h"
#include "fw/g17/agx_g17_tiler.h"
#include "mmu/agx_space.h"

#define AGX_G17_TVB_CEILING \
	(AGX_G17_TVB_INITIAL_BLOCKS + AGX_G17_TVB_STEPS * AGX_G17_TVB_STEP_BLOCKS)

#define AGX_G17_SCENE_WORDS_SIZE	(AGX_G17_SCENES * sizeof(__le32))

void agx_g17_tilers_init(struct agx_g17 *g17)
{
	g17->base.tvb = (struct agx_tvb_geometry){
		.block_size = AGX_TVB_BLOCK_SIZE,
		.initial_blocks = AGX_G17_TVB_INITIAL_BLOCKS,
		.max_blocks = AGX_G17_TVB_CEILING,
		.step = AGX_G17_TVB_STEP_BLOCKS,
	};
}

static struct agx_abi_tvb_slot *agx_g17_tvb_entry(struct agx_g17 *g17, u32 pool)
{
	struct agx_abi_tvb_slot *table = agx_g17_cpu(g17, AGX_G17_VA_POOL_TABLE);

	return &table[pool];
}

/* Writes the host's part of the entry, unless it is there. */
static void agx_g17_tvb_enter(struct agx_abi_tvb_slot *entry, const struct agx_g17_tvb_args *args)
{
	const size_t size = offsetof(struct agx_abi_tvb_slot, fw_cursors);
	struct agx_abi_tvb_slot wanted;

	agx_tvb_slot_encode(&wanted, args->page_list_gpu, AGX_G17_TVB_INITIAL_BLOCKS);
	agx_cache_refetch(entry, size);
	if (memcmp(entry, &wanted, size))
		agx_cache_write(entry, &wanted, size);
}

/*
 * Enters every lane's TVB in the table, whether it is made yet or not. Entries share
 * cache lines, so this is for a firmware that has not had a render.
 */
void agx_g17_tilers_announce(struct agx_g17 *g17)
{
	struct agx_g17_render_map map;

	for (u32 pool = AGX_G17_FIRST_RENDER_LANE; pool < AGX_G17_RENDER_LANES; pool++) {
		agx_g17_place_render_lane(&map, pool);
		agx_g17_tvb_enter(agx_g17_tvb_entry(g17, pool), &map.tvb);
	}
}

u64 agx_g17_tvb_block_address(struct agx_fw_tvb *tvb, u32 index)
{
	const struct agx_g17_tvb_args *args = container_of(tvb, struct agx_g17_tiler, tvb)->args;

	if (index < AGX_G17_TVB_INITIAL_BLOCKS)
		return args->blocks_gpu[index];

	return AGX_G17_GPU_GROWTH(args->pool) +
	       (index - AGX_G17_TVB_INITIAL_BLOCKS) * AGX_TVB_BLOCK_STRIDE;
}

/* Adds what the lane's context needs, with the tables of all blocks. @fw has the rest. */
int agx_g17_tiler_prepare(struct agx_g17_tiler *tiler, struct agx_g17_lane *lane,
			  const struct agx_g17_tvb_args *args, const struct agx_g17_memory *fw)
{
	struct agx_g17_memory *memory = &lane->memory;
	struct agx_space *own = lane->view.own;
	int err;

	tiler->tvb.space = own;
	tiler->args = args;

	agx_g17_memory_alias(memory, own, args->page_list_gpu, AGX_G17_TVB_PAGE_LIST_SIZE, fw,
			     args->page_list);
	agx_g17_memory_alias(memory, own, args->scene_words_gpu, AGX_G17_SCENE_WORDS_SIZE, fw,
			     args->scene_words);
	agx_g17_memory_add(memory, own, args->scene_scratch_gpu, AGX_PAGE_SIZE, AGX_PROT_GPU_RW);
	agx_g17_memory_add(memory, own, args->unknown_gpu, AGX_G17_TVB_UNKNOWN_SIZE,
			   AGX_PROT_GPU_RW);

	err = memory->error;
	for (u32 index = 0; !err && index < AGX_G17_TVB_CEILING; index++)
		err = agx_space_prepare(own, agx_g17_tvb_block_address(&tiler->tvb, index),
					AGX_TVB_BLOCK_SIZE);

	return err;
}

void agx_g17_tiler_build(struct agx_g17_tiler *tiler, struct agx_g17 *g17,
			 const struct agx_g17_memory *fw)
{
	const struct agx_g17_tvb_args *args = tiler->args;
	__le32 *page_list = agx_g17_memory_cpu(fw, args->page_list);

	tiler->manager = agx_g17_memory_cpu(fw, args->manager);
	tiler->counts = agx_g17_memory_cpu(fw, args->counts);
	tiler->block_list = agx_g17_memory_cpu(fw, args->block_list);
	tiler->render_count = agx_g17_memory_cpu(fw, args->render_count);
	tiler->sched_records = agx_g17_memory_cpu(fw, args->sched_records);
	tiler->sched_counters = agx_g17_memory_cpu(fw, args->sched_counters);
	tiler->scenes = agx_g17_memory_cpu(fw, args->scenes);
	tiler->scene_words = agx_g17_memory_cpu(fw, args->scene_words);
	tiler->entry = agx_g17_tvb_entry(g17, args->pool);
	tiler->blocks = AGX_G17_TVB_INITIAL_BLOCKS;

	agx_g17_encode_tvb_manager(tiler->manager, args);
	agx_g17_clean(tiler->manager);
	agx_g17_encode_tvb_counts(tiler->counts);
	agx_g17_clean(tiler->counts);
	agx_g17_encode_tvb_lists(page_list, tiler->block_list, args);
	agx_cache_clean(page_list, AGX_PAGE_SIZE);
	agx_cache_clean(tiler->block_list, AGX_PAGE_SIZE);
	agx_g17_encode_sched_records(tiler->sched_records, args);
	agx_cache_clean(tiler->sched_records,
			AGX_G17_SCHED_RECORDS * sizeof(*tiler->sched_records));
	agx_g17_encode_scenes(tiler->scenes, args);
	agx_cache_clean(tiler->scenes, AGX_G17_SCENES * sizeof(*tiler->scenes));
	agx_cache_write_word(tiler->render_count, 1);

	/* The first render is half counted while the firmware starts. */
	if (args->pool == AGX_G17_OPENING_LANE)
		agx_cache_write_word(&tiler->sched_counters[agx_g17_sched_record_index(0)], 1);
}

/* For a new client. The page list stays: its order may go with the firmware's cursors. */
void agx_g17_tiler_scrub(struct agx_g17_tiler *tiler, const struct agx_g17_memory *own)
{
	const struct agx_g17_tvb_args *args = tiler->args;

	agx_g17_zero(PTR_ALIGN_DOWN(tiler->scene_words, AGX_PAGE_SIZE), AGX_PAGE_SIZE);
	agx_g17_zero(agx_g17_memory_cpu(own, args->scene_scratch_gpu), AGX_PAGE_SIZE);
	agx_g17_zero(agx_g17_memory_cpu(own, args->unknown_gpu), AGX_G17_TVB_UNKNOWN_SIZE);
}

/* Marks the records of the render that follows @index others on its lane, and @serial in all. */
void agx_g17_tiler_stage(struct agx_g17_tiler *tiler, u32 index, u64 serial)
{
	struct agx_g17_sched_record *record =
		&tiler->sched_records[agx_g17_sched_record_index(index)];
	struct agx_abi_tvb_scene *scene = &tiler->scenes[agx_g17_scene_index(index)];

	/* The rest of both is the firmware's. */
	agx_cache_flush(record, sizeof(*record));
	agx_cache_refetch(scene, sizeof(*scene));
	agx_g17_encode_sched_use(record, agx_g17_render_node(serial));
	agx_g17_encode_scene_use(scene);
	agx_g17_clean(record);
	agx_g17_clean(scene);
}

/**
 * agx_g17_tiler_count() - count a render that is about to be announced
 * @tiler: its lane's
 * @index: as for staging it
 * @renders: how many the lane has ever had, with this one
 * @idle: the lane has no other in flight
 */
void agx_g17_tiler_count(struct agx_g17_tiler *tiler, u32 index, u64 renders, bool idle)
{
	__le32 *counter = &tiler->sched_counters[agx_g17_sched_record_index(index)];
	struct agx_abi_tvb_manager *manager = tiler->manager;
	u32 pool = tiler->args->pool;

	/* One for each feed. It never restarts, or the render would never be reported. */
	agx_cache_write_word(counter, AGX_G17_RENDER_QUEUES +
			     (pool == AGX_G17_OPENING_LANE ? 0 : agx_cache_read_word(counter)));
	agx_cache_write_word(tiler->render_count, renders);

	/* The firmware's count may lag behind a grant, so the host's own must agree. */
	if (tiler->blocks == AGX_G17_TVB_INITIAL_BLOCKS &&
	    agx_cache_read_word(&manager->page_count) == tiler->blocks * AGX_TVB_BLOCK_PAGES)
		agx_g17_tvb_enter(tiler->entry, tiler->args);

	/* Nobody knows whether this is needed. */
	if (idle) {
		agx_cache_write_word(&tiler->counts->stats.reset, 1);
		agx_cache_write_word(&manager->slot, AGX_G17_TVB_NO_SLOT);
		agx_cache_write_word(&manager->slot, pool);
		agx_cache_write_word(&manager->unk_00, index);
	}
}

/* Lists whatever blocks the layer above can add. Returns whether there were any. */
bool agx_g17_tiler_grow_locked(struct agx_g17_tiler *tiler, struct agx_fw *fw)
{
	u32 first = tiler->blocks;

	lockdep_assert_held(&fw->lock);

	tiler->blocks = fw->events->tvb_grow(fw->listener, &tiler->tvb, first);
	if (tiler->blocks == first)
		return false;

	for (u32 index = first; index < tiler->blocks; index++)
		agx_g17_encode_tvb_block(tiler->block_list, index,
					 agx_g17_tvb_block_address(&tiler->tvb, index));
	agx_cache_publish(&tiler->block_list[first],
			  (tiler->blocks - first) * sizeof(*tiler->block_list));

	agx_cache_refetch(tiler->counts, sizeof(*tiler->counts));
	agx_tvb_set_block_count(tiler->counts, tiler->blocks);
	agx_cache_publish(tiler->counts, sizeof(*tiler->counts));

	return true;
}
