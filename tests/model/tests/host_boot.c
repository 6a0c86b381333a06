// SPDX-License-Identifier: GPL-2.0-only
/*
 * Start-up. The init data's bytes are the model's own expectation, which
 * test_initdata.c holds against the reference driver's.
 */
#include "host.h"

#define POLLS			100
#define CPU_CONTROL		(G16_ASC - G16_SGX + 0x44)
#define MANAGEMENT(type, fields) ((u64)(type) << 52 | (fields))

static bool wait_for_word(struct host *h, u64 va, u32 value)
{
	for (int i = 0; i < POLLS && host_load(h, SPACE_FW, va, 4) != value; i++)
		host_run(h, NS_PER_MS);
	return host_load(h, SPACE_FW, va, 4) == value;
}

static bool wait_for_cursor(struct host *h, u64 offset, u32 value)
{
	for (int i = 0; i < POLLS && host_read_sgx(h, offset) != value; i++)
		host_run(h, NS_PER_MS);
	return host_read_sgx(h, offset) == value;
}

/* Returns the next management message, or 0. */
static u64 receive(struct host *h)
{
	u64 message;

	for (int i = 0; i < POLLS && !h->rtkit_message; i++)
		host_run(h, NS_PER_MS);
	message = h->rtkit_message;
	h->rtkit_message = 0;
	return message;
}

static bool power(struct host *h)
{
	u8 *handoff = host_physical(h, G16_HANDOFF);

	model_write(h->model, G16_PMGR + G16_PS_GFX, 4, 0x1000000f);
	host_write_sgx(h, 0x1000104, host_read_sgx(h, 0x1000104) | 1);
	host_write_sgx(h, 0x1000108, host_read_sgx(h, 0x1000108) | 1);
	host_write_sgx(h, 0xd06030, 6);
	put_le(handoff, 8, 0x4b1d000000000002);
	put_le(handoff + 0x18, 4, 0xffffffff);
	put_le(handoff + 0x640, 8, 0);
	return true;
}

static void start_endpoint(struct host *h, u64 endpoint)
{
	host_send(h, 0, MANAGEMENT(5, endpoint << 32 | 2));
}

bool host_handshake(struct host *h)
{
	u64 system;

	if (!h->like_reference)
		host_send(h, 0, MANAGEMENT(6, 0x220));
	if (receive(h) != MANAGEMENT(1, 0xc000c))
		return false;
	host_send(h, 0, MANAGEMENT(2, 0xc000c));
	system = receive(h);
	if (!system)
		return false;
	if (h->like_reference) {
		start_endpoint(h, 1);
		system &= ~BIT(1);
		host_run(h, 0);
		host_send(h, 1, h->crash_buffer);
	}
	host_send(h, 0, MANAGEMENT(8, 1));
	if (receive(h) != MANAGEMENT(8, BIT(51) | BIT(32) | 3))
		return false;
	host_send(h, 0, MANAGEMENT(8, BIT(51) | BIT(32)));
	for (int endpoint = 1; endpoint < 32; endpoint++)
		if (system & BIT(endpoint))
			start_endpoint(h, endpoint);
	if (receive(h) != MANAGEMENT(7, 0x20))
		return false;
	host_send(h, 0, MANAGEMENT(0xb, 0x20));
	if (receive(h) != MANAGEMENT(0xb, 0x20))
		return false;
	start_endpoint(h, 0x20);
	start_endpoint(h, 0x21);
	host_run(h, 100 * NS_PER_MS);
	return h->crash_buffer;
}

static bool handshake(struct host *h)
{
	host_write_sgx(h, CPU_CONTROL, 0x10);
	return host_handshake(h);
}

static void write_objects(struct host *h, enum g16_stage stage)
{
	const struct g16_inputs in = { &h->board, h->settings };

	for (const struct g16_object *object = g16_objects; object->span.size; object++) {
		struct span span = object->span;
		struct image image;

		if (object->stage != stage)
			continue;
		if (!*host_leaf(h, span.space, span.va))
			host_map(h, span.space, span.va, span.size, span.classes);
		if (!object->fill)
			continue;
		g16_object_image(object, &in, &image);
		host_write(h, span.space, span.va, image.bytes, span.size);
		image_free(&image);
	}
}

static void map_registers(struct host *h)
{
	struct g16_window_page pages[G16_MAX_WINDOW_PAGES];
	size_t count = g16_window_pages(&h->board, pages);

	for (size_t i = 0; i < count; i++)
		host_map_pa(h, SPACE_FW, pages[i].va, pages[i].pa, GPU_PAGE_SIZE, pages[i].class);
	host_map_pa(h, SPACE_FW, G16_S + 0x20000, 0x300d60000, GPU_PAGE_SIZE, FW_SHARED_RO);
	host_map_pa(h, SPACE_FW, G16_S + 0x28000, 0x300d64000, GPU_PAGE_SIZE, FW_SHARED);
}

static void build_context_0(struct host *h)
{
	host_bind_context(h, 0);
	host_map(h, 0, 0x7000000000, 0x274000, GPU_RO);
	host_reclass(h, 0, 0x7000048000, GPU_PAGE_SIZE, GPU_RW);
	host_reclass(h, 0, 0x7000140000, GPU_PAGE_SIZE, GPU_RW);
	for (u64 table = 0; table <= 0x8000; table += 0x8000)
		host_map_pa(h, 0, 0x7000278000 + table,
			    host_pa(h, SPACE_FW, G16_S + 0x128000 + table), GPU_PAGE_SIZE, GPU_RW);
}

static bool build(struct host *h)
{
	u64 *host_window = host_physical(h, G16_PAGETABLES + 2 * 8);

	if (!*host_window)
		*host_window = G16_L2 | 3;
	write_objects(h, STAGE_INIT);
	map_registers(h);
	build_context_0(h);
	host_map(h, SPACE_FW, G16_S + 0x2800000, 0x100000, FW_SHARED);
	host_map(h, SPACE_FW, G16_P + 0x3000000, 0x100000, FW_CACHED);
	host_map(h, SPACE_FW, G16_P + 0x600000, 0x4000, FW_CACHED);
	host_map(h, SPACE_FW, G16_P + 0x5000000, 0xc000, FW_CACHED);

	for (int i = 0; i <= G16_CHANNELS; i++) {
		host_write_sgx(h, 0xd64000 + 0x10 * i, 0);
		host_write_sgx(h, 0xd64008 + 0x10 * i, 0);
		host_write_sgx(h, 0xd60000 + 8 * i, i == G16_CHANNELS);
	}
	return true;
}

static bool init(struct host *h)
{
	host_send(h, 0x20, 0x00810c2000100000);
	return wait_for_word(h, G16_STATUS_A + 0x14, 1) && wait_for_cursor(h, 0xd640c8, 1);
}

static bool write_records(struct host *h)
{
	write_objects(h, STAGE_RECORDS);
	return true;
}

static bool prepare_opening(struct host *h)
{
	host_write_sgx(h, 0xd60060, 3);
	host_bind_context(h, 1);
	for (int i = 0; i < G16_OPENING_BLOCKS; i++)
		host_map(h, 1, g16_opening_block(i), 0x200000, GPU_RW);
	write_objects(h, STAGE_OPENING);
	return true;
}

static bool open_pool(struct host *h)
{
	host_run(h, 100 * NS_PER_MS);
	host_send(h, 0x21, 0x0084000000000011);
	return wait_for_word(h, G16_STATUS_A + 0x1c, 1) && wait_for_cursor(h, 0xd640c8, 3);
}

static bool write_barrier(struct host *h)
{
	host_store(h, SPACE_FW, G16_STATUS_A + 0x10, 4, 0);
	host_store(h, SPACE_FW, G16_STATUS_A + 0x18, 4, 0);
	write_objects(h, STAGE_BOOTSTRAP);
	return true;
}

static bool prepare_barrier(struct host *h)
{
	host_write_sgx(h, 0xd60020, 1);
	return true;
}

static bool run_barrier(struct host *h)
{
	if (!wait_for_word(h, G16_OPENING_POOL + 0x48, 160))
		return false;
	host_send(h, 0x21, 0x0083000000000001);
	return wait_for_cursor(h, 0xd64048, 1) && wait_for_word(h, G16_S + 0x150f0, 2);
}

bool host_steps(struct host *h, enum host_step first, enum host_step last)
{
	static bool (*const steps[HOST_STEPS])(struct host *h) = {
		power, handshake, build, init, write_records, prepare_opening, open_pool,
		write_barrier, prepare_barrier, run_barrier,
	};

	for (enum host_step step = first; step <= last; step++)
		if (!steps[step](h))
			return false;
	return true;
}

struct host *host_boot(const char *options)
{
	struct host *h = host_create(options);

	EXPECT(host_steps(h, HOST_POWER, HOST_BARRIER));
	h->event_count = 0;
	return h;
}
