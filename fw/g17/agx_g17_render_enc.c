// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: A18 Pro render encoder
 *
 * The first render after start-up differs from all others in values that nobody
 * can explain. They are those of the first render of macOS, and whether another
 * form would do has never been tried.
 *
 * Shaders count from a fixed base, whatever the queue's is, and a program that is
 * absent is encoded like any other.
 */

#include <linux/wordpart.h>

#include "fw/agx_pass_enc.h"
#include "fw/g17/abi/agx_g17_abi_compute.h"
#include "fw/g17/agx_g17_geometry.h"
#include "fw/g17/agx_g17_render_enc.h"

#define TILE_BUFFER_SAMPLES_SHIFT	16

#define OPENING_VERTEX_ID	0xc4010000e8ULL
#define OPENING_FRAGMENT_ID	0xc4010000e7ULL

const struct drm_asahi_cmd_render agx_g17_stand_in_render = {
	.vdm_ctrl_stream_base = AGX_RENDER_WINDOW,
	.width_px = 1,
	.height_px = 1,
	.layers = 1,
	.utile_width_px = 32,
	.utile_height_px = 32,
	.samples = 1,
};

static struct agx_program pass_program(const struct drm_asahi_bg_eot *program, u64 flags)
{
	return (struct agx_program) {
		.resources = flags | program->rsrc_spec,
		.address = AGX_USC_BASE + program->usc,
	};
}

static void pass_describe(struct agx_pass *pass, const struct drm_asahi_cmd_render *cmd,
			  const struct agx_g17_render_args *args)
{
	u32 samples = cmd->samples > 1 ? cmd->samples : 0;

	pass->cmd = cmd;
	pass->geometry = agx_geometry_of(cmd);
	pass->tile_map = args->tile_map_gpu;
	pass->tail_pointers = args->tail_pointers_gpu;
	pass->heap_metadata = args->tile_map_gpu + agx_g17_heap_metadata_offset(&pass->geometry);
	pass->layer_metadata = pass->heap_metadata;
	pass->tiler_page = args->tiler_page_gpu;
	pass->aux_framebuffer = args->aux_page_gpu;
	pass->scene_word = args->scene_word_gpu;
	pass->scene_data = args->scene_scratch_gpu;
	pass->tvb_slot = args->pool;
	pass->tile_buffer_config =
		agx_tile_buffer_blocks(cmd) | samples << TILE_BUFFER_SAMPLES_SHIFT;
	pass->repeats_layers = false;
	pass->bg = pass_program(&cmd->bg, AGX_BACKGROUND_RESOURCES_UNK);
	pass->eot = pass_program(&cmd->eot, 0);
	pass->partial_bg = pass_program(&cmd->partial_bg, AGX_BACKGROUND_RESOURCES_UNK);
	pass->partial_eot = pass_program(&cmd->partial_eot, 0);
}

static struct agx_stage pass_stage(const struct agx_g17_job_args *job, u64 serial, u64 unknown,
				   u64 id)
{
	return (struct agx_stage) {
		.unknown = unknown,
		.id = id,
		.tag = agx_g17_job_tag(job, agx_g17_render_node(serial)),
		.pool = AGX_G17_RENDER_BANK,
		.status = job->status_gpu,
	};
}

static void vertex_list_encode(struct agx_g17_vertex_descriptor *vertex,
			       const struct agx_pass *pass, const struct agx_g17_render_args *args,
			       u64 id)
{
	static const __le16 positions[ARRAY_SIZE(vertex->positions)] = {
		cpu_to_le16(71), cpu_to_le16(73), cpu_to_le16(73),
	};
	const struct agx_g17_job_args *job = &args->jobs[AGX_ENGINE_VERTEX];
	const struct agx_stage stage =
		pass_stage(job, args->serial, job->opening ? 0xe900400020 : 0xfe00400020, id);
	/* Probably for resuming: the job record does not count them. */
	const struct agx_abi_register resume[] = {
		AGX_REG(0x1c880, AGX_TILER_AREA(pass, preempt1)),
		AGX_REG(0x1c898, 1),
	};
	struct agx_abi_register *next;

	next = agx_vertex_registers(vertex->main.list.entries, pass, &stage);
	next = agx_vertex_launch_registers(next, &stage);
	next = agx_registers_append(next, resume, ARRAY_SIZE(resume));
	AGX_G17_CLOSE_LIST(vertex, main, next, job);
	memcpy(vertex->positions, positions, sizeof(positions));
}

static void vertex_encode(struct agx_g17_vertex_descriptor *vertex, const struct agx_pass *pass,
			  const struct agx_g17_render_args *args)
{
	const struct agx_g17_job_args *job = &args->jobs[AGX_ENGINE_VERTEX];
	struct agx_g17_descriptor_tail *tail = &vertex->tail;
	u64 id = job->opening ? OPENING_VERTEX_ID : 0;
	u32 number = job->index + 1;

	memset(vertex, 0, sizeof(*vertex));
	vertex->type = cpu_to_le32(AGX_G17_ITEM_VERTEX);
	vertex->sequence = cpu_to_le64(2ULL * job->index + 1);
	vertex->context = cpu_to_le32(job->queue->context);
	vertex->sched_record = cpu_to_le64(job->sched_record);
	vertex->pool = cpu_to_le32(args->pool);
	vertex->tvb_manager = cpu_to_le64(args->tvb_manager);
	vertex->scene = cpu_to_le64(args->scene);
	vertex->empty = cpu_to_le64(args->empty);
	vertex->node = cpu_to_le32(agx_g17_render_node(args->serial));
	vertex_list_encode(vertex, pass, args, id);
	vertex->tail_pointers_gpu = cpu_to_le64(pass->tail_pointers);
	vertex->tail_pointers_size = cpu_to_le64(pass->geometry.tail_pointers_size);
	vertex->fragment_queue = cpu_to_le32(job->queue->number + 1);
	vertex->fragment_stamp_value = cpu_to_le32(agx_g17_stamp_value(job->index));
	vertex->fragment_job_number = cpu_to_le32(number);
	vertex->unk_7b0 = cpu_to_le32(number * 0x101);
	vertex->preempt_offset = cpu_to_le32(AGX_TILER_AREA(pass, preempt1));
	agx_params_encode(&vertex->params, upper_32_bits(id), pass->cmd->sampler_heap,
			  pass->cmd->sampler_count);
	vertex->ask_to_grow = 1;

	agx_g17_encode_tail(tail, &vertex->outputs, job, id);
	/* The cut looks like an accident of the reference driver, but it is what is proven. */
	tail->stamp_value &= cpu_to_le32(U16_MAX);
	tail->job_number &= cpu_to_le32(U16_MAX);
	tail->jobs_before &= cpu_to_le32(U16_MAX);
	tail->stamp_value_again = tail->stamp_value;
	vertex->outputs.unk_34 = cpu_to_le16(0x44);
	vertex->status = cpu_to_le64(job->status);
	vertex->unk_94d = 1;

	if (job->opening) {
		vertex->unk_789 = 8;
		vertex->outputs.firmware_times.end = 0;
		vertex->outputs.unk_40 = cpu_to_le16(0x91d0);
	}
}

static void fragment_list_encode(struct agx_g17_fragment_descriptor *fragment,
				 const struct agx_pass *pass,
				 const struct agx_g17_render_args *args, u64 id)
{
	static const __le16 positions[ARRAY_SIZE(fragment->positions)] = {
		cpu_to_le16(86), cpu_to_le16(87), cpu_to_le16(87), 0, cpu_to_le16(89),
	};
	/* The job record does not count these. */
	static const struct agx_abi_register last[] = {
		AGX_REG(0x16020, 1),
		AGX_REG(0x16020, 0),
		AGX_REG(0x16068, 0x40000),
	};
	const struct agx_g17_job_args *job = &args->jobs[AGX_ENGINE_FRAGMENT];
	const struct agx_stage stage =
		pass_stage(job, args->serial, job->opening ? 0xed00400020 : 0x14600400020, id);
	struct agx_abi_register *next;

	next = agx_fragment_registers(fragment->main.list.entries, pass, &stage);
	next = agx_fragment_launch_registers(next, &stage);
	next = agx_registers_append(next, last, ARRAY_SIZE(last));
	AGX_G17_CLOSE_LIST(fragment, main, next, job);
	memcpy(fragment->positions, positions, sizeof(positions));
}

static struct agx_abi_register *partial_store_buffers(struct agx_abi_register *next,
						      const struct drm_asahi_cmd_render *cmd)
{
	const struct agx_abi_register entries[] = {
		AGX_REG(0x15359, 0x20),
		AGX_REG(0x15331, cmd->depth.base),
		AGX_REG(0x153c9, cmd->depth.comp_base),
		AGX_REG(0x15341, cmd->stencil.base),
		AGX_REG(0x153d9, cmd->stencil.comp_base),
		AGX_REG(0x15421, cmd->depth.stride),
		AGX_REG(0x15431, cmd->depth.comp_stride),
		AGX_REG(0x15429, cmd->stencil.stride),
		AGX_REG(0x15439, cmd->stencil.comp_stride),
		AGX_REG(0x15221, 0),
		AGX_REG(0x15229, 0),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

static struct agx_abi_register *partial_load_buffers(struct agx_abi_register *next,
						     const struct drm_asahi_cmd_render *cmd)
{
	const struct agx_abi_register entries[] = {
		AGX_REG(0x15309, agx_clear_values(cmd)),
		AGX_REG(0x15329, cmd->depth.base),
		AGX_REG(0x153c1, cmd->depth.comp_base),
		AGX_REG(0x15339, cmd->stencil.base),
		AGX_REG(0x153d1, cmd->stencil.comp_base),
	};

	return agx_registers_append(next, entries, ARRAY_SIZE(entries));
}

/* A pass of a partial render reloads the tiles, stores them for another pass, or does both. */
static struct agx_abi_register *partial_registers(struct agx_g17_register_list *list,
						  const struct agx_pass *pass, bool load,
						  bool store)
{
	struct agx_abi_register *next = list->list.entries;
	u32 tile_config = agx_pass_tile_config(pass);

	if (store) {
		next = agx_register_add(next, 0x15379, pass->partial_eot.resources);
		next = agx_register_add(next, 0x15381, pass->partial_eot.address);
	}
	if (load) {
		next = agx_register_add(next, 0x15369, pass->partial_bg.resources);
		next = agx_register_add(next, 0x15371, pass->partial_bg.address);
	}
	next = agx_register_add(next, 0x10039, load ? lower_16_bits(tile_config) : tile_config);
	if (store)
		next = partial_store_buffers(next, pass->cmd);
	if (load)
		next = partial_load_buffers(next, pass->cmd);
	next = agx_register_add(next, 0x15319, pass->cmd->zls_ctrl);

	return agx_register_add(next, 0x15349, AGX_REG_15349);
}

static void fragment_partial_encode(struct agx_g17_fragment_descriptor *fragment,
				    const struct agx_pass *pass, const struct agx_g17_job_args *job)
{
	struct agx_abi_register *end;

	end = partial_registers(&fragment->store, pass, false, true);
	AGX_G17_CLOSE_LIST(fragment, store, end, job);
	end = partial_registers(&fragment->both, pass, true, true);
	AGX_G17_CLOSE_LIST(fragment, both, end, job);
	end = partial_registers(&fragment->load, pass, true, false);
	AGX_G17_CLOSE_LIST(fragment, load, end, job);

	agx_partial_state_encode(&fragment->partial, pass);
	fragment->partial.eot.resources[1] = cpu_to_le32(pass->eot.resources);
	fragment->partial.partial_eot.resources[1] = cpu_to_le32(pass->partial_eot.resources);
}

static void fragment_encode(struct agx_g17_fragment_descriptor *fragment,
			    const struct agx_pass *pass, const struct agx_g17_render_args *args)
{
	const struct agx_g17_job_args *job = &args->jobs[AGX_ENGINE_FRAGMENT];
	const struct drm_asahi_cmd_render *cmd = pass->cmd;
	u64 id = job->opening ? OPENING_FRAGMENT_ID : 0;

	memset(fragment, 0, sizeof(*fragment));
	fragment->type = cpu_to_le32(AGX_G17_ITEM_FRAGMENT);
	fragment->sequence = cpu_to_le64(2ULL * job->index);
	fragment->context = cpu_to_le32(job->queue->context);
	fragment->sched_record = cpu_to_le64(job->sched_record);
	fragment->tvb_manager = cpu_to_le64(args->tvb_manager);
	fragment->scene = cpu_to_le64(args->scene);
	fragment->empty = cpu_to_le64(args->empty);
	agx_frame_encode(&fragment->frame, pass);
	fragment->job_number = cpu_to_le32(job->index + 1);
	fragment_list_encode(fragment, pass, args, id);
	fragment_partial_encode(fragment, pass, job);
	fragment->sync_grow = !agx_processes_empty_tiles(cmd);
	agx_params_encode(&fragment->params, upper_32_bits(id), cmd->sampler_heap,
			  cmd->sampler_count);
	fragment->process_empty_tiles = cpu_to_le32(agx_processes_empty_tiles(cmd));
	fragment->unk_2128 = cpu_to_le32(1);
	fragment->multisampled = cpu_to_le32(cmd->samples > 1);

	agx_g17_encode_tail(&fragment->tail, &fragment->outputs, job, id);
	fragment->tail.stamp_value_again = fragment->tail.stamp_value;
	fragment->outputs.unk_34 = cpu_to_le16(0x53);
	fragment->status = cpu_to_le64(job->status);
	fragment->unk_21e7 = 1;
	fragment->unk_2208 = cpu_to_le32(1);
	fragment->unk_220c = cpu_to_le32(1);

	if (job->opening) {
		fragment->outputs.unk_40 = cpu_to_le16(0xa210);
	} else {
		fragment->tail.unk_1c = cpu_to_le32(1);
		fragment->unk_222d = 1;
	}
}

void agx_g17_encode_render_descriptors(struct agx_g17_vertex_descriptor *vertex,
				       struct agx_g17_fragment_descriptor *fragment,
				       const struct drm_asahi_cmd_render *cmd,
				       const struct agx_g17_render_args *args)
{
	struct agx_pass pass;

	pass_describe(&pass, cmd, args);
	fragment_encode(fragment, &pass, args);
	vertex_encode(vertex, &pass, args);
}

void agx_g17_encode_render_bind(struct agx_g17_bind_item *item,
				const struct agx_g17_render_args *args, enum agx_engine engine)
{
	const struct agx_g17_job_args *job = &args->jobs[engine];
	const struct agx_g17_queue_args *queue = job->queue;

	agx_g17_encode_bind_common(item, job, job->index == 0);
	item->unk_26 = cpu_to_le32(1);
	item->jobs_before = cpu_to_le32(job->index & U8_MAX);
	item->serial = cpu_to_le64(lower_16_bits(args->serial));

	if (job->opening) {
		item->unk_1e = cpu_to_le32(2);
		item->unk_5e = cpu_to_le32(2);
	} else {
		item->unk_56 = item->context;
		item->unk_5e = item->context;
	}

	if (engine == AGX_ENGINE_VERTEX) {
		item->tvb_manager = cpu_to_le64(args->tvb_manager);
		item->unk_76 = item->serial;
		item->unk_7e = cpu_to_le32(queue->number / 2);
		item->fragment_queue = cpu_to_le32(queue->number + 1);
	}
}

void agx_g17_encode_aux_page(struct agx_g17_aux_page *page)
{
	memset(page, 0, sizeof(*page));
	page->unk_480 = cpu_to_le32(0x60000000);
	page->unk_484 = cpu_to_le32(0x35b);
}
