// SPDX-License-Identifier: GPL-2.0-only
/* Renders: correct ones run clean, and each mistake breaks its own rule. */
#include "client.h"

#define IMAGES	0x2800000000

static void poke_vertex_register(struct bench *b, unsigned int index, u64 value)
{
	bench_poke(b, b->job.render.vertex.va + 0x40 + 12 * index + 4, 8, value);
}

static u64 fixed_scratch(const struct bench *b)
{
	return b->job.render.scratch + render_scratch(&b->job.render.frame).fixed;
}

/* Runs one more render, in a new work slot, with the client's frame as it is now. */
static void render_frame(struct bench *b)
{
	job_init(&b->job, &b->client, &b->queue, true);
	job_write(&b->job);
	bench_run(b);
	EXPECT(job_is_done(&b->job));
}

TEST(render_takes_every_scene_in_a_reused_slot)
{
	struct bench b;

	bench_init(&b, "", true);
	b.h->trace_type = "fragment";
	bench_run(&b);
	for (int i = 1; i < 100; i++) {
		job_write(&b.job);
		bench_run(&b);
	}
	EXPECT_EQ(host_get(b.h, "renders"), 100);
	EXPECT_EQ(b.h->traced, 100);
	EXPECT_EQ(host_get(b.h, "vertices"), 300);
	EXPECT_EQ(host_get(b.h, "tvb_inits"), 1);
	EXPECT_EQ(host_get(b.h, "tvb_requests"), 0);
	host_finish(b.h, NULL);
}

TEST(render_frames_of_every_shape_are_accepted)
{
	static const u64 shapes[][7] = {
		{ 1, 1, 1, 32, 32, 1, 0 },
		{ 16384, 16384, 1, 16, 16, 4, 64 },
		{ 3840, 2160, 1, 32, 16, 4, 128 },
		{ 1023, 769, 6, 32, 32, 2, 40 },
		{ 33, 17, 2048, 32, 32, 1, 8 },
	};
	static const char *const names[] = {
		"render_width", "render_height", "render_layers", "render_utile_width",
		"render_utile_height", "render_samples", "render_sample_size",
	};
	struct frame *frame;
	struct bench b;

	bench_init(&b, "", true);
	bench_run(&b);
	frame = &b.client.frame;
	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		u64 *fields[] = { &frame->width, &frame->height, &frame->layers,
				  &frame->utile_width, &frame->utile_height, &frame->samples,
				  &frame->sample_size };

		for (size_t n = 0; n < ARRAY_SIZE(fields); n++)
			*fields[n] = shapes[i][n];
		render_frame(&b);
		for (size_t n = 0; n < ARRAY_SIZE(names); n++)
			EXPECT_EQ(host_get(b.h, names[n]), shapes[i][n]);
	}
	host_finish(b.h, NULL);
}

TEST(render_reports_its_command)
{
	struct frame *f;
	struct bench b;

	bench_init(&b, "", true);
	f = &b.job.render.frame;
	f->flags = 0x40002;
	f->dbias = IMAGES + 0x40;
	f->oclqry = IMAGES + 0x80;
	f->depth = (struct zls_inputs){ IMAGES + 0x10000, IMAGES + 0x20000, 0xffffc001, 0x8000 };
	f->stencil = (struct zls_inputs){ IMAGES + 0x30000, IMAGES + 0x40000, 0x4001, 0xc000 };
	f->zls_ctrl = 0x1234567890;
	f->zls_pixels = 0x21b877f;
	f->sampler_heap = IMAGES + 0x100;
	f->sampler_count = 1024;
	f->clear_depth = 0x3f800000;
	f->clear_stencil = 0x47f;
	bench_rewrite(&b);
	bench_run(&b);

	const struct {
		const char *name;
		u64 value;
	} seen[] = {
		{ "render_stream_base", f->stream }, { "render_flags", f->flags },
		{ "render_ppp_ctrl", f->ppp_ctrl }, { "render_multisamplectl", f->multisamplectl },
		{ "render_scissor_base", f->scissor }, { "render_dbias_base", f->dbias },
		{ "render_oclqry_base", f->oclqry }, { "render_zls_ctrl", f->zls_ctrl },
		{ "render_zls_pixels", f->zls_pixels }, { "render_sampler_heap", f->sampler_heap },
		{ "render_sampler_count", 1024 }, { "render_merge_upper_x", f->merge_x },
		{ "render_merge_upper_y", f->merge_y }, { "render_clear_depth", f->clear_depth },
		{ "render_clear_stencil", 0x77f }, { "render_depth_base", f->depth.base },
		{ "render_depth_comp_base", f->depth.comp_base },
		{ "render_depth_stride", 0xffffc001 }, { "render_depth_comp_stride", 0x8000 },
		{ "render_stencil_base", f->stencil.base },
		{ "render_stencil_comp_base", f->stencil.comp_base },
		{ "render_stencil_stride", 0x4001 }, { "render_stencil_comp_stride", 0xc000 },
		{ "render_bg_usc", f->bg.usc }, { "render_bg_rsrc_spec", f->bg.rsrc_spec },
		{ "render_eot_usc", f->eot.usc }, { "render_eot_rsrc_spec", f->eot.rsrc_spec },
		{ "render_partial_bg_usc", f->partial_bg.usc },
		{ "render_partial_bg_rsrc_spec", f->partial_bg.rsrc_spec },
		{ "render_partial_eot_usc", f->partial_eot.usc },
		{ "render_partial_eot_rsrc_spec", f->partial_eot.rsrc_spec },
		{ "render_vertices", 3 }, { "render_tvb_blocks", TVB_FIRST_BLOCKS },
	};

	for (size_t i = 0; i < ARRAY_SIZE(seen); i++)
		tap_equal(__FILE__, __LINE__, seen[i].name, host_get(b.h, seen[i].name),
			  seen[i].value);
	host_finish(b.h, NULL);
}

TEST(render_stores_four_times_in_order_though_suspended)
{
	struct bench b;
	u64 times[4];

	bench_init(&b, "render_suspend=2", true);
	for (int i = 0; i < 2; i++) {
		b.job.render.vertex.user_times[i] = b.client.timestamps + 8 * i;
		b.job.render.fragment.user_times[i] = b.client.timestamps + 16 + 8 * i;
	}
	bench_rewrite(&b);
	bench_run(&b);
	host_read(b.h, SPACE_FW, b.client.timestamps, times, sizeof(times));
	EXPECT(times[0] && times[0] < times[1] && times[0] < times[2] && times[2] < times[3]);
	EXPECT(host_load(b.h, SPACE_FW, b.job.render.end_time, 8));
	EXPECT_EQ(host_get(b.h, "suspensions"), 4);
	host_finish(b.h, NULL);
}

TEST(render_with_an_unmapped_program_is_a_fault)
{
	struct bench b;

	bench_init(&b, "", true);
	b.job.render.frame.eot.usc += GPU_PAGE_SIZE;
	bench_rewrite(&b);
	bench_run(&b);
	EXPECT_EQ(host_get(b.h, "faults"), 1);
	host_finish(b.h, NULL);
}

/* The first page of IMAGES is read-only, and the second unmapped. */
TEST(render_touches_its_arrays_on_request)
{
	static const struct {
		u64 samplers, scissor, zls_ctrl, fault_status;
	} cases[] = {
		{ 2, IMAGES, 0, 0 },
		{ 3, IMAGES, 0, 0x11 },
		{ 2, IMAGES + GPU_PAGE_SIZE, 0, 0x11 },
		{ 2, IMAGES, 1, 0x07 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct bench b;
		struct frame *f = &b.job.render.frame;

		bench_init(&b, "touch_arrays=1", true);
		host_map(b.h, b.client.context, IMAGES, GPU_PAGE_SIZE, GPU_RO);
		f->sampler_heap = IMAGES + GPU_PAGE_SIZE - 16;
		f->sampler_count = cases[i].samplers;
		f->scissor = cases[i].scissor;
		f->zls_ctrl = cases[i].zls_ctrl;
		f->stencil.base = IMAGES;
		bench_rewrite(&b);
		bench_run(&b);
		EXPECT_EQ(job_is_done(&b.job), !cases[i].fault_status);
		if (cases[i].fault_status)
			EXPECT_EQ(host_read_sgx(b.h, 0xd8c0) & 0x1f, cases[i].fault_status);
		host_finish(b.h, NULL);
	}
}

static void run_upstream_client(const char *options, const char *rule)
{
	struct job compute;
	struct bench b;

	bench_init(&b, options, true);
	client_use_upstream_layout(&b.client);
	job_init(&b.job, &b.client, &b.queue, true);
	bench_rewrite(&b);
	job_init(&compute, &b.client, &b.queue, false);
	job_write(&compute);
	bench_run(&b);
	if (!rule) {
		EXPECT(job_is_done(&b.job) && job_is_done(&compute));
		EXPECT_EQ(host_get(b.h, "threads"), CLIENT_THREADS);
		EXPECT_EQ(host_get(b.h, "render_bg_usc"), b.client.frame.bg.usc);
	}
	host_finish(b.h, rule);
}

TEST(upstream_layout_is_accepted_only_on_request)
{
	run_upstream_client("layout=upstream", NULL);
	run_upstream_client("", "shader-window");
}

RENDER_MISTAKE(vertex_work_published_before_its_fragment_work, "render-order")
{
	host_fill_slot(b->h, &b->queue, G16_VERTEX);
	host_move_tail(b->h, &b->queue, G16_VERTEX);
	host_ring(b->h, &b->queue, G16_VERTEX);
	host_settle(b->h);
}

RENDER_MISTAKE(unmapped_scratch, "unmapped")
{
	host_unmap(b->h, b->client.context, fixed_scratch(b) + 0x10000, GPU_PAGE_SIZE);
}

RENDER_MISTAKE(read_only_scratch, "wrong-class")
{
	host_reclass(b->h, b->client.context, b->job.render.scratch, GPU_PAGE_SIZE, GPU_RO);
}

RENDER_MISTAKE(scratch_sized_for_one_layer, "unmapped")
{
	u64 size = render_scratch(&b->job.render.frame).size;

	b->client.frame.layers = 8;
	job_init(&b->job, &b->client, &b->queue, true);
	bench_rewrite(b);
	host_unmap(b->h, b->client.context, b->job.render.scratch + size,
		   render_scratch(&b->client.frame).size - size);
}

RENDER_MISTAKE(tail_pointers_that_run_into_the_metadata, "overlap")
{
	u64 tpc = fixed_scratch(b) - GPU_PAGE_SIZE;

	bench_poke(b, b->job.render.vertex.va + 0x760, 8, tpc);
	poke_vertex_register(b, 4, tpc - WINDOW);
}

RENDER_MISTAKE(scratch_outside_the_render_window, "scratch-placement")
{
	b->client.next_scratch = 0x3000000000;
	job_init(&b->job, &b->client, &b->queue, true);
	bench_rewrite(b);
}

RENDER_MISTAKE(one_scratch_area_for_two_renders, "overlap")
{
	struct job second;

	job_init(&second, &b->client, &b->queue, true);
	second.render.scratch = b->job.render.scratch;
	job_write(&second);
}

RENDER_MISTAKE(auxiliary_framebuffer_without_its_words, "scratch-dirty")
{
	host_zero(b->h, b->client.context, fixed_scratch(b) + 0x10000, GPU_PAGE_SIZE);
}

RENDER_MISTAKE(scratch_cleared_after_the_vertex_stamp, "scratch-modified")
{
	const struct work_inputs *w = &b->job.render.vertex;

	host_publish(b->h, &b->queue);
	for (int i = 0; i < 10000 && host_load(b->h, SPACE_FW, w->fw_stamp, 4) != w->stamp; i++)
		host_run(b->h, NS_PER_US);
	host_zero(b->h, b->client.context, fixed_scratch(b), GPU_PAGE_SIZE);
}

RENDER_MISTAKE(vertex_descriptor_reused_while_the_fragment_work_runs, "live-modified")
{
	host_set(b->h, "fragment_ns=%llu", 2 * NS_PER_MS);
	host_publish(b->h, &b->queue);
	host_run(b->h, NS_PER_MS);
	EXPECT(host_load(b->h, SPACE_FW, b->queue.lanes[G16_VERTEX].pointers, 4));
	host_zero(b->h, SPACE_FW, b->job.render.vertex.va, VERTEX_SIZE);
}

RENDER_MISTAKE(uuid_that_is_not_the_constant, "vertex-field")
{
	b->job.render.vertex.uuid++;
	bench_rewrite(b);
}

RENDER_MISTAKE(pool_table_with_a_stale_row, "pool-table")
{
	host_store(b->h, b->client.context, b->client.render_pool.table + 0xffc0, 8, 1);
}

RENDER_MISTAKE(writable_alias, "alias-class")
{
	host_reclass(b->h, b->client.context, b->job.render.fragment.alias & -GPU_PAGE_SIZE,
		     GPU_PAGE_SIZE, GPU_RW);
}

RENDER_MISTAKE(full_address_in_an_offset_register, "vertex-register")
{
	poke_vertex_register(b, 2, b->job.render.scratch);
}

RENDER_MISTAKE(control_stream_outside_the_render_window, "window-offset")
{
	poke_vertex_register(b, 18, CLIENT_VDM_STREAM);
}

RENDER_MISTAKE(program_without_the_shader_base, "shader-window")
{
	b->job.render.usc_base = 0;
	bench_rewrite(b);
}

RENDER_MISTAKE(register_count_of_the_whole_list, "vertex-field")
{
	bench_poke(b, b->job.render.vertex.va + 0x748, 2, 71);
}

RENDER_MISTAKE(wrong_tile_count, "fragment-field")
{
	bench_poke(b, b->job.render.fragment.va + 0x78, 8, 60 * 33);
}

RENDER_MISTAKE(missing_merge_fallback, "fragment-field")
{
	b->job.render.frame.merge_x = 0;
	bench_rewrite(b);
}

RENDER_MISTAKE(tile_buffer_of_the_wrong_size, "fragment-register")
{
	bench_poke(b, b->job.render.fragment.va + 0x80 + 12 * 24 + 4, 8, 8);
}

RENDER_MISTAKE(missing_restart_offset, "vertex-microsequence")
{
	bench_poke(b, b->job.render.vertex.sequence + 0x2e8, 4, 0);
}

RENDER_MISTAKE(timestamp_that_no_operation_names, "fragment-microsequence")
{
	bench_poke(b, b->job.render.fragment.va + 0xc28, 8, b->client.timestamps);
}

RENDER_MISTAKE(utile_of_16_by_32, "render-geometry")
{
	poke_vertex_register(b, 9, 0x9000);
}

RENDER_MISTAKE(depth_stride_in_bytes, "render-command")
{
	b->job.render.frame.depth = (struct zls_inputs){ .base = IMAGES, .stride = 0x8000 };
	bench_rewrite(b);
}

RENDER_MISTAKE(missing_partial_background, "partial-state")
{
	host_zero(b->h, SPACE_FW, b->job.render.fragment.va + 0x928, 16);
}

RENDER_MISTAKE(depth_buffer_missing_from_the_partial_state, "partial-state")
{
	b->job.render.frame.depth.base = IMAGES;
	bench_rewrite(b);
	bench_poke(b, b->job.render.fragment.va + 0x968, 8, 0);
}

RENDER_MISTAKE(render_counted_once_in_its_pool, "pool-use-count")
{
	bench_poke(b, b->client.render_pool.use_count, 4, 1);
}

RENDER_MISTAKE(pool_table_without_its_flag, "pool-table")
{
	host_store(b->h, b->client.context, b->client.render_pool.table, 8,
		   b->client.render_pool.first_block);
}

RENDER_MISTAKE(tail_pointers_left_dirty_after_a_halt, "tpc-not-cleared")
{
	host_set(b->h, "inject=fault inject_on=vertex");
	bench_run(b);
	host_recover(b->h);
}

/* The sanitizers watch the model meanwhile. */
TEST(random_words_in_a_render_are_survived)
{
	u64 random = 1, caught = 0;

	for (int round = 0; round < 64; round++) {
		struct bench b;

		bench_init(&b, "", true);

		const u64 objects[][2] = {
			{ b.job.render.vertex.va, VERTEX_SIZE },
			{ b.job.render.fragment.va, FRAGMENT_SIZE },
			{ b.client.render_pool.descriptor, 0x60 },
			{ b.client.tvb, 0x90 },
		};
		const u64 *object = objects[round % ARRAY_SIZE(objects)];

		for (int word = 0; word < 4; word++) {
			random = random * 6364136223846793005 + 1442695040888963407;
			bench_poke(&b, object[0] + 4 * (bits(random, 31, 16) % (object[1] / 4)), 4,
				   random >> 32);
		}
		bench_run(&b);
		caught += b.h->rule_count > 0;
		b.h->rule_count = 0;
		model_crash(b.h->model, "the test is over");
		host_finish(b.h, NULL);
	}
	EXPECT_EQ(caught, 64);
}
