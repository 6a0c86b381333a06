// SPDX-License-Identifier: GPL-2.0-only
/* The model's tables for the A18 Pro, against digests of what the reference's encoders emit. */
#include <stdlib.h>

#include "g17/objects.h"
#include "tap.h"

static const struct {
	u64 va;
	u64 size;
	u64 digest;
} init_data[] = {
	{ 0xfffffc20001a8000, 0xb8, 0xdef273c06277bcd0 },
	{ 0xfffffc20001b0000, 0xc8, 0x9030a264b8db5d06 },
	{ 0xfffffc20001a0000, 0x1000, 0x29a25abd825218ce },
	{ 0xfffffc20c0788000, 0x28000, 0xfff7464450620d9c },
	{ 0xfffffc2000020000, 0x178000, 0x3d56abdad519d2b6 },
};

/* Inputs that are 0 are left out. A wait is given as the job record has it. */
static const struct vector {
	const char *object;
	u32 size;
	u64 digest;
	const char *inputs[32];
} vectors[] = {
	{ "queue_record", 0xc0, 0xa52162f69c8e2937,
	  { " pointers=0xfffffc20c2265b00 item_ring=0xfffffc20c1027c40",
	    " job_list=0xfffffc20c414c340 control=0xfffffc20c1e2fe80 uuid=0x1fb priority=0x2" } },
	{ "channel_slot", 0x18, 0xaf8a66c6f900521a,
	  { " queue=0xfffffc20c54c56c0 kind=0x1 write_index=0x3ab qnum=0x4c first=0x1" } },
	{ "event_item", 0x40, 0x5da4195bb351255d,
	  { " kind=0x1 qnum=0x3 n=0x338" } },
	{ "job_list", 0x18, 0x5ff6fb342079bcf2,
	  { " address=0xfffffc20c35bf980" } },
	{ "pointer_block", 0x80, 0x41b7257d6bc81cb2,
	  { "" } },
	{ "compute_descriptor", 0x1000, 0xa4db8ec9e74d2b1d,
	  { " j=0x1 ctx=0x12 qnum=0x48 cdm_ctrl_stream_base=0x200959f3a50",
	    " cdm_ctrl_stream_end=0x200959f51c4 sampler_heap=0x200415af340 sampler_count=0x1",
	    " save_area=0x200ac510000 status_va=0x2000445d640 status_fw=0xfffffc20c03ba300",
	    " operand_state=0x7100004000 desc_low=0x72000c4040 sched_record=0xfffffc20c47fc800",
	    " stamp_a=0xfffffc20c3fe31c0 stamp_b=0xfffffc20c44c5b40 fw_ts=0xfffffc20c1c07700",
	    " user_ts_start=0xfffffc2181401980 user_ts_end=0xfffffc21814053f8",
	    " operand_desc=0xfffffc20c2f40000" } },
	{ "compute_job_record", 0x200, 0x8239587be2467891,
	  { " j=0x100 qnum=0x2e desc_fw=0xfffffc20c133bb40 desc_low=0x7200056540",
	    " queue=0xfffffc20c0581f00 wait0=0x1900008d1bc2 wait1=0x40000de1828",
	    " wait2=0x110000122794" } },
	{ "compute_bind_item", 0xc0, 0x6d91efb7db762f00,
	  { " j=0x1 ctx=0x12 qnum=0x48 ring_low=0x7200110000 ring_fw=0xfffffc20c28dc000",
	    " operand_desc=0xfffffc20c4154000 control=0xfffffc20c2b0b8c0" } },
	{ "compute_sched_record", 0x100, 0xb7a8162c387a9686,
	  { " j=0x1 counter=0xfffffc20c45ddb80" } },
	{ "ta_descriptor", 0x9c0, 0x2e118e1be6ac5f83,
	  { " flags=0x40000 isp_zls_pixels=0x16784ff vdm_ctrl_stream_base=0x1039194060",
	    " isp_scissor_base=0x20086464228 isp_dbias_base=0x2001722ebb8",
	    " isp_oclqry_base=0x200cce695f0 zls_ctrl=0x2bec0 ppp_multisamplectl=0x44cc",
	    " sampler_heap=0x2004d455c70 sampler_count=0x5 ppp_ctrl=0x203 width_px=0x500",
	    " height_px=0x2d0 layers=0x1 utile_width_px=0x20 utile_height_px=0x20 samples=0x2",
	    " sample_size_B=0x8 isp_merge_upper_x=0x3ab15cae isp_merge_upper_y=0x3b1da7b7",
	    " isp_bgobjdepth=0x312ea6e9 isp_bgobjvals=0x85 depth_base=0x20021480000",
	    " depth_comp_base=0x200cb691580 depth_stride=0x38001 depth_comp_stride=0x158000",
	    " stencil_base=0x2004dc20000 stencil_comp_base=0x2008ea32f00",
	    " stencil_stride=0xa8001 stencil_comp_stride=0xac000 bg_usc=0x8262ce04",
	    " bg_rsrc_spec=0xc89b69d3 eot_usc=0xf4cfd344 eot_rsrc_spec=0x7b2cce17",
	    " partial_bg_usc=0x21358f04 partial_bg_rsrc_spec=0x891e53cb",
	    " partial_eot_usc=0xe595e404 partial_eot_rsrc_spec=0xfdbb37b8 i=0x1 g=0xca7",
	    " ctx=0x3d pool=0x7 ta_qnum=0x10 tilemap=0x10be40f200 tpc=0x1028330000",
	    " tiler_page=0x1033318000 aux_fb=0x105ecf4000 scene_scratch=0x1063a522e0",
	    " scene_word=0x10856558b0 sched_record=0xfffffc20c5300100",
	    " manager=0xfffffc20c18ede40 scene=0xfffffc20c68d5280 empty=0xfffffc20c586ac40",
	    " operand_desc=0xfffffc20c2058000 fw_ts=0xfffffc20c109ad80 desc_low=0x70000164c0",
	    " status_va=0x104ced5080 status_fw=0xfffffc20c504b600 stamp_a=0xfffffc20c6ae70fc",
	    " stamp_b=0xfffffc20c4c5ec38 user_ts_start=0xfffffc2181400a30",
	    " user_ts_end=0xfffffc2181402b48" } },
	{ "ta_bind_item", 0xc0, 0xc2647029d97f56f9,
	  { " i=0x1 g=0x96e ctx=0x2d qnum=0x6 ring_low=0x7100000000 ring_fw=0xfffffc20c75f8000",
	    " operand_desc=0xfffffc20c0c24000 control=0xfffffc20c2be8880",
	    " manager=0xfffffc20c4c71700" } },
	{ "ta_job_record", 0x200, 0x76fffac2929440dd,
	  { " i=0x1 pool=0x2 qnum=0x6 desc_fw=0xfffffc20c0023940 desc_low=0x700000b940",
	    " queue=0xfffffc20c58d0740 wait0=0x380000000cd4" } },
	{ "frag_descriptor", 0x2240, 0xeff82411e05803d1,
	  { " isp_zls_pixels=0x16784ff vdm_ctrl_stream_base=0x103a33a9bc",
	    " isp_scissor_base=0x200b3df44a0 isp_dbias_base=0x2007f1a3558",
	    " isp_oclqry_base=0x2001d3b9938 zls_ctrl=0x9fbf1 ppp_multisamplectl=0x44cc",
	    " sampler_heap=0x20062f56808 sampler_count=0x5 ppp_ctrl=0x203 width_px=0x500",
	    " height_px=0x2d0 layers=0x1 utile_width_px=0x20 utile_height_px=0x20 samples=0x2",
	    " sample_size_B=0x8 isp_merge_upper_x=0x3ab15cae isp_merge_upper_y=0x3b1da7b7",
	    " isp_bgobjdepth=0x35e0a9c2 isp_bgobjvals=0x84 depth_base=0x2001bd7c000",
	    " depth_comp_base=0x2009b0bca00 depth_stride=0x8001 depth_comp_stride=0x70000",
	    " stencil_base=0x2000492c000 stencil_comp_base=0x200257e8400",
	    " stencil_stride=0x170001 stencil_comp_stride=0x50000 bg_usc=0x72175504",
	    " bg_rsrc_spec=0xad9cedde eot_usc=0x8b719a04 eot_rsrc_spec=0xd50e0097",
	    " partial_bg_usc=0xfa1b1c04 partial_bg_rsrc_spec=0x843fdda7",
	    " partial_eot_usc=0x39235c04 partial_eot_rsrc_spec=0x7dbf924 i=0x1 g=0x96e",
	    " ctx=0x2d pool=0x2 ta_qnum=0x6 tilemap=0x10acc66a00 tpc=0x10936a8000",
	    " tiler_page=0x10523d0000 aux_fb=0x10a8ea0000 scene_scratch=0x10a185cc80",
	    " scene_word=0x106d21f4cc sched_record=0xfffffc20c0f0c800",
	    " manager=0xfffffc20c4c71700 scene=0xfffffc20c202cc80 empty=0xfffffc20c364e400",
	    " operand_desc=0xfffffc20c0c24000 fw_ts=0xfffffc20c4e6f580 desc_low=0x7000081340",
	    " status_va=0x1021615000 status_fw=0xfffffc20c022bc00 stamp_a=0xfffffc20c09b4e5c",
	    " stamp_b=0xfffffc20c37b4000 user_ts_start=0xfffffc2181401ec8",
	    " user_ts_end=0xfffffc2181403cd0" } },
	{ "frag_bind_item", 0xc0, 0x5b86ce813be21e11,
	  { " i=0x1 g=0x96e ctx=0x2d qnum=0x7 ring_low=0x7100020000 ring_fw=0xfffffc20c1958000",
	    " operand_desc=0xfffffc20c0c24000 control=0xfffffc20c34accc0",
	    " manager=0xfffffc20c4c71700" } },
	{ "frag_job_record", 0x200, 0xd4e4c7532f8edfbc,
	  { " i=0x1 pool=0x2 qnum=0x7 desc_fw=0xfffffc20c0289140 desc_low=0x7000271140",
	    " queue=0xfffffc20c31b1c00" } },
	{ "tvb_manager", 0x88, 0xd66fa53dddd788a3,
	  { " pool=0x2 page_list_fw=0xfffffc20c63d8000 block_list=0xfffffc20c4bc8000",
	    " counts=0xfffffc20c7ff0000 render_count=0xfffffc20c0464000",
	    " page_list_va=0x1080340000 unk_84_va=0x1080330000" } },
	{ "operand_desc_compute", 0x70, 0xc27e99b89a3e6729,
	  { " ctx=0x25 counter=0xfffffc20c3328000" } },
	{ "operand_desc_render", 0x70, 0x0c1d6d407ab15a94,
	  { " counter=0xfffffc20c69d4000" } },
};

static u64 input(const struct vector *v, const char *name)
{
	char key[64];

	snprintf(key, sizeof(key), " %s=", name);
	for (const char *const *line = v->inputs; *line; line++)
		if (strstr(*line, key))
			return strtoull(strstr(*line, key) + strlen(key), NULL, 0);
	return 0;
}

#define IN(name)	input(v, #name)
#define IS(name)	(!strcmp(v->object, #name))
#define ZLS(name) \
	{ IN(name##_base), IN(name##_comp_base), IN(name##_stride), IN(name##_comp_stride) }
#define PROGRAM(name)	{ IN(name##_usc), IN(name##_rsrc_spec) }

static struct g17_render_info render_of(const struct vector *v)
{
	return (struct g17_render_info){
		{ IN(vdm_ctrl_stream_base), IN(width_px), IN(height_px), IN(layers), IN(samples),
		  IN(sample_size_B), IN(utile_width_px), IN(utile_height_px), IN(flags),
		  IN(ppp_ctrl), IN(ppp_multisamplectl), IN(sampler_heap), IN(sampler_count),
		  IN(isp_scissor_base), IN(isp_dbias_base), IN(isp_oclqry_base), IN(zls_ctrl),
		  IN(isp_zls_pixels), IN(isp_merge_upper_x), IN(isp_merge_upper_y),
		  IN(isp_bgobjdepth), IN(isp_bgobjvals) | CLEAR_STENCIL_FLAGS, ZLS(depth),
		  ZLS(stencil), PROGRAM(bg), PROGRAM(eot), PROGRAM(partial_bg),
		  PROGRAM(partial_eot) },
		{}, IN(g), IN(pool), IN(manager), IN(empty), IN(scene), IN(scene_word),
		IN(scene_scratch), IN(tilemap), IN(tpc), IN(tiler_page), IN(aux_fb),
	};
}

static void write_job_object(struct layout *l, const struct vector *v, struct g17_queue_info *q)
{
	struct g17_job_info job = {
		q, IN(n) ?: IN(i) + IN(j) + 1, IN(desc_fw), IN(desc_low), IN(sched_record),
		IN(operand_desc), { IN(stamp_a), IN(stamp_b) }, IN(fw_ts),
		{ IN(user_ts_start), IN(user_ts_end) }, IN(status_fw), IN(status_va),
		{ IN(wait0), IN(wait1), IN(wait2) },
	};
	const struct g17_compute_info compute = {
		{ IN(cdm_ctrl_stream_base), IN(cdm_ctrl_stream_end) - 4, IN(sampler_heap),
		  IN(sampler_count) }, IN(save_area), IN(operand_state),
	};
	struct g17_render_info render = render_of(v);

	if (IS(frag_job_record))
		job.waits[job.wait_count++] = G17_WAIT(q->qnum - 1, job.n);
	while (q->kind != ENGINE_FRAGMENT && job.waits[job.wait_count])
		job.wait_count++;
	if (render.command.width)
		render_find_geometry(NULL, 0, &render.command, &render.geometry);
	else
		render.pool = g17_pool_of(q->qnum);

	if (IS(event_item))
		g17_event_layout(l, &job);
	else if (strstr(v->object, "job_record"))
		g17_record_layout(l, &job);
	else if (strstr(v->object, "bind_item"))
		g17_bind_layout(l, &job, q->kind == ENGINE_COMPUTE ? NULL : &render);
	else if (IS(compute_sched_record))
		g17_compute_sched_layout(l, &job, IN(counter));
	else if (IS(compute_descriptor))
		g17_compute_layout(l, &job, &compute);
	else if (IS(ta_descriptor))
		g17_vertex_layout(l, &job, &render);
	else
		g17_fragment_layout(l, &job, &render);
}

static void write_object(struct layout *l, const struct vector *v)
{
	unsigned int kind = strstr(v->object, "compute") ? ENGINE_COMPUTE :
			    strstr(v->object, "frag") ? ENGINE_FRAGMENT : IN(kind);
	struct g17_queue_info q = {
		kind, IN(qnum) ?: IN(ta_qnum) + kind, IN(ctx), IN(priority), IN(queue),
		IN(pointers), IN(item_ring), IN(job_list) | IN(address), IN(control), IN(ring_fw),
		IN(ring_low), IS(channel_slot) && !IN(first),
	};
	const struct g17_pool_info pool = {
		IN(pool), 8, 0, IN(page_list_fw), IN(page_list_va), IN(block_list), IN(counts),
		IN(render_count), IN(unk_84_va),
	};

	if (IS(queue_record)) {
		g17_queue_layout(l, &q);
		G17_FIELDS(l, { 0x48, 4, "label", IN(uuid) });
	} else if (IS(channel_slot)) {
		g17_slot_layout(l, &q, IN(write_index));
	} else if (IS(job_list)) {
		g17_job_list_layout(l, &q);
	} else if (IS(pointer_block)) {
		g17_pointers_layout(l, &q, 0);
	} else if (IS(control_block)) {
		g17_block_layout(l, &q);
	} else if (IS(tvb_manager)) {
		g17_manager_layout(l, &pool);
	} else if (strstr(v->object, "operand_desc")) {
		g17_operands_layout(l, kind == ENGINE_COMPUTE, IN(ctx), IN(counter));
	} else {
		write_job_object(l, v, &q);
	}
}

TEST(neo_tables_match_the_reference)
{
	for (const struct vector *v = vectors; v < vectors + ARRAY_SIZE(vectors); v++) {
		struct layout l;

		layout_begin_writing(&l, v->size);
		write_object(&l, v);
		tap_equal(__FILE__, __LINE__, v->object, tap_digest(l.unchecked, v->size),
			  v->digest);
	}
}

TEST(neo_init_data_matches_the_reference)
{
	const struct g17_inputs in = { &g17_boards[0], { true, true } };

	for (size_t i = 0; i < ARRAY_SIZE(init_data); i++) {
		const struct g17_object *object = g17_objects;
		struct image image;

		while (object->span.va != init_data[i].va)
			object++;
		g17_object_image(object, &in, &image);
		/* The reference's graph is from before the opening. */
		for (int n = 0; n < INSTANCES && object->span.va == G17_STATE; n++)
			image.bytes[G17_CONTROL_STATE(n) + G17_PRODUCER - G17_STATE] = 0;
		tap_equal(__FILE__, __LINE__, object->span.name,
			  tap_digest(image.bytes, init_data[i].size), init_data[i].digest);
		image_free(&image);
	}
}
