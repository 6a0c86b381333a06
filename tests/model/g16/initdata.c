// SPDX-License-Identifier: GPL-2.0-only
/* The init data's graph and its constant objects. */
#include "initdata.h"

#define WINDOW_RECORDS		0x640
#define WINDOW_RECORD_SIZE	0x28
#define FIRST_WINDOW_VA		0xfffffc2180200000
#define WINDOW_IRQ		0
#define WINDOW_MCC		3
#define MCC_SHIFT		25
#define MAIN_CONFIG		0x1da40

static const struct window {
	unsigned int slot;
	u64 pa;
	u32 size;
	u32 tag;
	bool writable;
} windows[] = {
	{ 0, 0, 0x4000, 0, true },
	{ 3, 0x2201c4000, 0x18000, 0, true },
	{ 9, 0x3803d0000, 0x1000, 0, true },
	{ 10, 0x3803c0000, 0x2000, 0, false },
	{ 12, 0x50165c000, 0x4000, 0, true },
	{ 14, 0x380280000, 0x8000, 0, false },
	{ 15, 0x38c840000, 0x24000, 0, false },
	{ 17, G16_SGX, 0x20000, 0, true },
	{ 22, G16_SGX + 0x1000000, 0x8000, 0, true },
	{ 26, G16_SGX + 0xd04000, 0x8000, 0xd04000, true },
	{ 27, G16_SGX + 0xd0d000, 0x1000, 0xd0d000, true },
	{ 28, G16_SGX + 0xd58000, 0x8000, 0xd58000, true },
	{ 29, G16_SGX + 0xd10000, 0x4000, 0xd10000, true },
	{ 31, G16_SGX + 0xd40000, 0x4000, 0xd40000, true },
	{ 32, G16_SGX + 0xd60000, 0x8000, 0xd60000, true },
	{ 36, G16_SGX + 0xe00000, 0x4000, 0xe00000, false },
	{ 39, G16_SGX + 0xe08000, 0x8000, 0, true },
	{ 40, G16_SGX + 0xe1c000, 0x4000, 0xe1c000, true },
	{ 41, G16_SGX + 0xe1f800, 0x4000, 0, true },
};

/* Bit n stands for an instance of the window at its address + (n << MCC_SHIFT). */
static u32 instances_of(const struct window *w, const struct g16_board *board)
{
	return w->slot == WINDOW_MCC ? board->mcc ?: 3 : 1;
}

static u64 address_of(const struct window *w, const struct g16_board *board, u32 instances)
{
	if (w->slot == WINDOW_IRQ)
		return board->irq & ~(GPU_PAGE_SIZE - 1);
	return w->pa + ((u64)__builtin_ctz(instances) << MCC_SHIFT);
}

size_t g16_window_pages(const struct g16_board *board,
			struct g16_window_page pages[G16_MAX_WINDOW_PAGES])
{
	u64 va = FIRST_WINDOW_VA;
	size_t count = 0;

	for (const struct window *w = windows; w < windows + ARRAY_SIZE(windows); w++) {
		for (u32 left = instances_of(w, board); left; left &= left - 1) {
			u64 start = address_of(w, board, left);

			for (u64 pa = start & ~(GPU_PAGE_SIZE - 1); pa < start + w->size;
			     pa += GPU_PAGE_SIZE, va += GPU_PAGE_SIZE)
				pages[count++] = (struct g16_window_page){
					w->slot, va, pa, w->writable ? FW_MMIO : FW_MMIO_RO
				};
		}
		va += GPU_PAGE_SIZE;
	}
	return count;
}

static void put_window(struct image *image, const struct window *w, const struct g16_board *board,
		       u64 first_page)
{
	u32 instances = instances_of(w, board);
	u64 pa = address_of(w, board, instances);
	const struct image_field fields[] = {
		{ 0x00, 8, "window.pa", pa },
		{ 0x08, 8, "window.va", first_page + pa % GPU_PAGE_SIZE },
		{ 0x10, 4, "window.size", w->size * __builtin_popcount(instances) },
		{ 0x14, 4, "window.instance_size", w->size },
		{ 0x18, 8, "window.tag", w->tag },
		{ 0x20, 4, "window.flags", w->writable ? 2 : 0 },
		{}
	};

	image_put(image, WINDOW_RECORDS + WINDOW_RECORD_SIZE * w->slot, fields);
}

static void put_windows(struct image *image, const struct g16_board *board)
{
	struct g16_window_page pages[G16_MAX_WINDOW_PAGES];
	size_t count = g16_window_pages(board, pages);
	const struct window *w = windows;

	for (size_t i = 0; i < count; i++)
		if (!i || pages[i].slot != pages[i - 1].slot)
			put_window(image, w++, board, pages[i].va);
}

static void put_channel(struct image *image, enum g16_engine engine, unsigned int priority)
{
	u64 read = G16_FW_CURSORS_VA + 0x40 * engine + 0x10 * priority;
	const struct image_field fields[] = {
		{ 0x20, 8, "work.read_cursor", read },
		{ 0x28, 8, "work.done_cursor", read + 8 },
		{ 0x30, 8, "work.write_cursor",
		  G16_HOST_CURSORS_VA + 0x20 * engine + 8 * priority },
		{ 0x38, 8, "work.ring", g16_channel_ring(engine, priority) },
		{}
	};

	image_put(image, MAIN_CONFIG + 0x20 * (G16_ENGINES * priority + engine), fields);
}

static void put_main_config(struct image *image)
{
	const struct image_field fields[] = {
		{ 0x000, 8, "hardware_data", G16_BUNDLE },
		{ 0x008, 8, "unk_008", G16_BUNDLE + 0xb980 },
		{ 0x010, 8, "unk_010", G16_BUNDLE + 0xb980 },
		{ 0x018, 8, "host_register", G16_S + 0x20068 },
		{ 0x1a0, 8, "control.read_cursor", G16_S + 0x280c0 },
		{ 0x1a8, 8, "control.done_cursor", G16_S + 0x280c8 },
		{ 0x1b0, 8, "control.write_cursor", G16_S + 0x20060 },
		{ 0x1b8, 8, "control.ring", G16_BUNDLE + 0x1df00 },
		{ 0x1c0, 8, "event.state", G16_S + 0x3f1c0 },
		{ 0x1c8, 8, "event.ring", G16_S + 0x3f440 },
		{ 0x1d0, 8, "log.state", G16_S + 0x3f200 },
		{ 0x1d8, 8, "log.ring", G16_S + 0x43c40 },
		{ 0x1e0, 8, "trace.state", G16_S + 0x3f3c0 },
		{ 0x1e8, 8, "trace.ring", G16_S + 0xe5c40 },
		{ 0x1f0, 8, "statistics.state", G16_S + 0x3f400 },
		{ 0x1f8, 8, "statistics.ring", G16_S + 0xeec40 },
		{ 0x200, 8, "log.text", G16_S + 0x6c440 },
		{ 0x254, 8, "tiling_statistics", G16_BUNDLE + 0x2680 },
		{ 0x25c, 8, "fragment_statistics", G16_BUNDLE + 0x32c0 },
		{ 0x264, 8, "compute_statistics", G16_BUNDLE + 0x4540 },
		{ 0x26c, 8, "unk_26c", G16_BUNDLE + 0xb900 },
		{ 0x2c8, 8, "unk_2c8", G16_P + 0x518000 },
		{ 0x2d0, 8, "parameter_buffer_table, GPU VA", 0x7000278000 },
		{ 0x2d8, 8, "parameter_buffer_table, firmware VA", G16_S + 0x128000 },
		{ 0x2e0, 8, "pool_table, GPU VA", 0x7000280000 },
		{ 0x2e8, 8, "pool_table, firmware VA", G16_S + 0x130000 },
		{ 0x2f8, 4, "unk_2f8", 4 },
		{ 0x3d8, 4, "unk_3d8", 0xff },
		{ 0x469, 8, "power_block", G16_BUNDLE + 0x5380 },
		{}
	};

	image_put(image, MAIN_CONFIG, fields);
}

static void fill_bundle(struct image *image, const struct g16_inputs *in)
{
	static const struct image_field first_record[] = { { 0, 4, "slot 0: opcode", 0x16 }, {} };

	g16_fill_hardware(image, in);
	put_windows(image, in->board);
	put_main_config(image);
	for (unsigned int i = 0; i < G16_CHANNELS; i++)
		put_channel(image, i % G16_ENGINES, i / G16_ENGINES);
	image_put(image, G16_CONTROL_RING - G16_BUNDLE, first_record);
}

static void fill_extent(struct image *image, const struct g16_inputs *in)
{
	const struct image_field fields[] = {
		{ 0x0004, 4, "status B +0x04", 1 },
		{ 0xf184, 4, "status A +0x04", 1 },
		{}
	};

	image_put(image, 0, fields);
	g16_fill_policy(image, in);
}

static void fill_root(struct image *image, const struct g16_inputs *in)
{
	const struct image_field fields[] = {
		{ 0x00, 8, "version", G16_VERSION },
		{ 0x08, 8, "region_a", G16_S + 0x108000 },
		{ 0x18, 8, "main_config", G16_BUNDLE + 0x1da40 },
		{ 0x20, 8, "region_c", G16_S + 0xf8000 },
		{ 0x2c, 4, "unk_2c", 1 },
		{ 0x30, 2, "page_size", 0x4000 },
		{ 0x32, 1, "page_bits", 14 },
		{ 0x33, 1, "level_count", 3 },
		{ 0x34, 1, "level.entry_size", 8, 3, 0x20 },
		{ 0x35, 1, "level.unk_1", 14, 3, 0x20 },
		{ 0x36, 1, "level.unk_2", 14, 3, 0x20 },
		{ 0x37, 1, "level.index_shift", 36 },
		{ 0x57, 1, "level.index_shift", 25 },
		{ 0x77, 1, "level.index_shift", 14 },
		{ 0x38, 2, "level.entry_count", 64 },
		{ 0x58, 2, "level.entry_count", 2048 },
		{ 0x78, 2, "level.entry_count", 2048 },
		{ 0x3a, 2, "level.table_size", 0x4000, 3, 0x20 },
		{ 0x3c, 8, "level.valid_bit", 1, 3, 0x20 },
		{ 0x44, 8, "level.address_mask", 0x3ffffffc000, 3, 0x20 },
		{ 0x4c, 8, "level.index_mask", 63ull << 36 },
		{ 0x6c, 8, "level.index_mask", 2047ull << 25 },
		{ 0x8c, 8, "level.index_mask", 2047ull << 14 },
		{ 0xa8, 8, "status_a", G16_S + 0x3f180 },
		{ 0xb0, 8, "status_b", G16_S + 0x30000 },
		{ 0xb8, 8, "policy", G16_S + 0x3eb00 },
		{ 0xc0, 8, "extra", G16_S + 0xf3440 },
		{}
	};

	image_put(image, 0, fields);
}

static void fill_boot_queue(struct image *image, const struct g16_inputs *in)
{
	const struct image_field fields[] = {
		{ 0x00, 8, "cursors", G16_S + 0x150c0 },
		{ 0x08, 8, "item ring", G16_P + 0x150c0 },
		{ 0x10, 8, "job list", G16_S + 0x30 },
		{ 0x18, 8, "private area", G16_P + 0x4a30 },
		{ 0x2c, 4, "unk_2c", 0xffffffff },
		{ 0x38, 8, "priority mask", 0xffffffffffff0000 },
		{ 0x40, 4, "unk_40", 1 },
		{ 0x48, 4, "unk_48", 1 },
		{ 0x4c, 4, "unk_4c", 0xffffffff },
		{ 0x50, 4, "identifier", 1 },
		{ 0xa4, 8, "context", G16_P + 0x508080 },
		{}
	};

	image_put(image, 0x4980, fields);
}

static void fill_boot_cursors(struct image *image, const struct g16_inputs *in)
{
	const struct image_field fields[] = {
		{ 0x00, 4, "done", 0 },
		{ 0x30, 4, "read", 0 },
		{ 0x40, 4, "write", 2 },
		{ 0x50, 4, "capacity", 0x500 },
		{}
	};

	image_put(image, 0x50c0, fields);
}

static void fill_boot_ring(struct image *image, const struct g16_inputs *in)
{
	const struct image_field fields[] = {
		{ 0x00, 8, "item", G16_P + 0x520080, 2 },
		{}
	};

	image_put(image, 0x50c0, fields);
}

static void fill_boot_job_list(struct image *image, const struct g16_inputs *in)
{
	const struct image_field fields[] = {
		{ 0x08, 8, "tail", G16_S + 0x30 },
		{}
	};

	image_put(image, 0x30, fields);
}

static void fill_boot_context(struct image *image, const struct g16_inputs *in)
{
	const struct image_field fields[] = {
		{ 0x00, 1, "unk_00", 0xff, 2 },
		{ 0x05, 1, "unk_05", 1 },
		{ 0x26, 1, "unk_26", 2 },
		{ 0x33, 1, "unk_33", 0xff },
		{}
	};

	image_put(image, 0x80, fields);
}

static void fill_boot_barrier(struct image *image, const struct g16_inputs *in)
{
	const struct image_field fields[] = {
		{ 0x00, 4, "item type", 4 },
		{ 0x04, 8, "stamp", G16_S + 0x138000 },
		{ 0x0c, 4, "value to wait for", 0 },
		{ 0x10, 4, "event slot", 0 },
		{ 0x14, 4, "own stamp value", 1 },
		{ 0x18, 4, "identifier", 1 },
		{}
	};

	image_put(image, 0x80, fields);
}

static void fill_boot_slot(struct image *image, const struct g16_inputs *in)
{
	const struct image_field fields[] = {
		{ 0x00, 8, "tag", 1 },
		{ 0x08, 8, "queue", G16_P + 0x4980 },
		{ 0x10, 4, "engine", 1 },
		{ 0x14, 2, "the queue's write cursor", 2 },
		{ 0x16, 1, "event slot", 1 },
		{ 0x17, 1, "first use of this queue", 1 },
		{}
	};

	image_put(image, 0, fields);
}

static void fill_spare_page(struct image *image, const struct g16_inputs *in)
{
	static const struct image_field fields[] = { { 0, 4, "unk_0", 1 }, {} };

	image_put(image, 0, fields);
}

static void fill_resume_page(struct image *image, const struct g16_inputs *in)
{
	static const struct image_field fields[] = {
		{ 0, 8, "unk_0", 0x7000001822, 96, 0x40 },
		{}
	};

	image_put(image, 0, fields);
}

static void fill_opening_records(struct image *image, const struct g16_inputs *in)
{
	const struct image_field fields[] = {
		{ 0x00, 4, "slot 1: opcode", 0x16 },
		{ 0x40, 4, "slot 2: opcode", 0x20 },
		{ 0x44, 4, "owner", 1 },
		{ 0x48, 4, "unk_08", 0x3f },
		{ 0x54, 8, "pool object", G16_P + 0x528000 },
		{ 0x5c, 8, "block table", 0x7000408000 },
		{ 0x64, 8, "block table again", 0x7000408000 },
		{ 0x6c, 4, "8 × the number of blocks", 160 },
		{ 0x74, 4, "unk_34", 1 },
		{}
	};

	image_put(image, 0, fields);
}

static void fill_opening_pool(struct image *image, const struct g16_inputs *in)
{
	const struct image_field fields[] = {
		{ 0x00, 8, "pool number", 1 },
		{ 0x14, 8, "page directory", 0x7000000000 },
		{ 0x1c, 4, "directory capacity, in entries", 0x80000 },
		{ 0x28, 4, "unk_28", 1 },
		{ 0x30, 8, "block table", 0x7000408000 },
		{ 0x48, 4, "block cursor", 0 },
		{ 0x4c, 8, "counter page", G16_S + 0x148000 },
		{}
	};

	image_put(image, 0, fields);
}

static void fill_fw_control(struct image *image, const struct g16_inputs *in)
{
	const struct image_field fields[] = {
		{ 0x00, 8, "firmware-control state", 0xfffffc2181000000 },
		{ 0x08, 8, "firmware-control ring", 0xfffffc2181008000 },
		{ 0x4c, 4, "start request", 1 },
		{}
	};

	image_put(image, 0, fields);
}

/* The directory lists each 2 MiB block in pieces of 4 KiB. */
static void fill_opening_directory(struct image *image, const struct g16_inputs *in)
{
	for (unsigned int i = 0; i < 512 * G16_OPENING_BLOCKS; i++) {
		const struct image_field piece[] = {
			{ 8 * i, 8, "piece", g16_opening_block(i / 512) + 0x1000 * (i % 512) },
			{}
		};

		image_put(image, 0, piece);
	}
}

#define FW(va, size, class, name)	{ SPACE_FW, va, size, class, name }

const struct g16_object g16_objects[] = {
	{ STAGE_INIT, FW(G16_ROOT, 0x4000, FW_SHARED_RO, "root"), fill_root },
	{ STAGE_INIT, FW(G16_S + 0x108000, 0x4000, FW_SHARED_RO, "region A") },
	{ STAGE_INIT, FW(G16_REGION_C, 0x4000, FW_SHARED_RO, "region C"), g16_fill_region_c },
	{ STAGE_INIT, FW(G16_BUNDLE, 0x24000, FW_CACHED, "bundle"), fill_bundle },
	{ STAGE_INIT, FW(G16_STATUS_B, 0xc4000, FW_SHARED, "shared extent"), fill_extent },
	{ STAGE_INIT, FW(G16_S + 0x128000, 0x4000, FW_SHARED, "TVB slot table") },
	{ STAGE_INIT, FW(G16_S + 0x130000, 0x4000, FW_SHARED, "pool table") },
	{ STAGE_INIT, FW(G16_P + 0x500000, 0x4000, FW_CACHED, "auxiliary power table") },
	{ STAGE_INIT, FW(G16_S, 0x4000, FW_SHARED, "boot job list"), fill_boot_job_list },
	{ STAGE_INIT, FW(G16_S + 0x10000, 0x8000, FW_SHARED, "boot cursors"), fill_boot_cursors },
	{ STAGE_INIT, FW(G16_S + 0x138000, 0x4000, FW_SHARED, "boot stamp") },
	{ STAGE_INIT, FW(G16_P, 0x8000, FW_CACHED, "boot queue"), fill_boot_queue },
	{ STAGE_INIT, FW(G16_P + 0x10000, 0x8000, FW_CACHED, "boot item ring"), fill_boot_ring },
	{ STAGE_INIT, FW(G16_P + 0x508000, 0x4000, FW_SHARED, "boot context"), fill_boot_context },
	{ STAGE_INIT, FW(G16_P + 0x520000, 0x4000, FW_CACHED, "boot barrier"), fill_boot_barrier },

	{ STAGE_SPARE, FW(G16_S + 0x1b0000, 0x4000, FW_SHARED, "spare page"), fill_spare_page },
	{ STAGE_SPARE, FW(G16_S + 0x1b8000, 0x4000, FW_SHARED_RO, "resume page"),
	  fill_resume_page },

	{ STAGE_RECORDS, FW(G16_CONTROL_RING + 0x40, 0x80, FW_CACHED, "opening control records"),
	  fill_opening_records },

	{ STAGE_OPENING, FW(G16_S + 0x148000, 0x4000, FW_SHARED, "opening pool counter") },
	{ STAGE_OPENING, FW(G16_OPENING_POOL, 0x4000, FW_CACHED, "opening pool"),
	  fill_opening_pool },
	{ STAGE_OPENING, FW(0xfffffc2181000000, 0x4000, FW_SHARED, "firmware-control state") },
	{ STAGE_OPENING, FW(0xfffffc2181008000, 0x4000, FW_SHARED, "firmware-control ring") },
	{ STAGE_OPENING, FW(G16_STATUS_B + 0x4f88, 0x50, FW_SHARED, "status B from 0x4f88"),
	  fill_fw_control },
	{ STAGE_OPENING, { 1, 0x7000000000, 0x14000, GPU_RW, "opening pool directory" },
	  fill_opening_directory },
	{ STAGE_OPENING, { 1, 0x7000014000, 0x3ec000, GPU_RW, "rest of the opening directory" } },
	{ STAGE_OPENING, { 1, 0x7000408000, 0x10000, GPU_RW, "opening pool block table" } },

	{ STAGE_BOOTSTRAP, FW(G16_BUNDLE + 0x16240, G16_SLOT_SIZE, FW_CACHED, "boot channel slot"),
	  fill_boot_slot },
	{}
};

void g16_object_image(const struct g16_object *object, const struct g16_inputs *in,
		      struct image *image)
{
	image_init(image, object->span);
	if (object->fill)
		object->fill(image, in);
}
