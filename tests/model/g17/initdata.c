// SPDX-License-Identifier: GPL-2.0-only
#include "initdata.h"
#include "steering.h"

#define REGION_A		(FW + 0x1b8000)
#define SECONDARY_CONFIG	(FW + 0x197400)
#define BLANK_PAGE		(FW + 0xc07c8000)
#define JOB_TABLE_0		(FW + 0xc07d0000)
#define JOB_TABLE_2		(FW + 0xc07f8000)
#define WINDOWS			(FW + 0x180000000)
#define WORK_SETS		4

#define PUT(image, base, ...) \
	image_put(image, base, (const struct image_field []){ __VA_ARGS__, {} })

const struct g17_window g17_windows[] = {
	{ 0, 0x301014000, WINDOWS, 0x4000 },
	{ 3, 0x220104000, WINDOWS + 0x8000, 0x18000 },
	{ 9, 0x3003d0000, WINDOWS + 0x28000, 0x1000 },
	{ 10, 0x3003c0000, WINDOWS + 0x30000, 0x2000, .read_only = true },
	{ 12, 0x40165c000, WINDOWS + 0x38000, 0x4000 },
	{ 14, 0x300280000, WINDOWS + 0x40000, 0x8000, .read_only = true },
	{ 17, 0x480000000, WINDOWS + 0x50000, 0x21400 },
	{ 22, 0x481000000, WINDOWS + 0x78000, 0x8000 },
	{ 26, 0x480d04000, WINDOWS + 0x88000, 0x8000, 0xd04000 },
	{ 27, 0x480d0d000, WINDOWS + 0x99000, 0x1000, 0xd0d000 },
	{ 28, 0x480d58000, WINDOWS + 0xa0000, 0x8000, 0xd58000 },
	{ 29, 0x480d10000, WINDOWS + 0xb0000, 0x4000, 0xd10000 },
	{ 31, 0x480d40000, WINDOWS + 0xb8000, 0x4000, 0xd40000 },
	{ 32, 0x480d60000, WINDOWS + 0xc0000, 0x4000, 0xd60000 },
	{ 35, 0x480e00000, WINDOWS + 0xc8000, 0x4000, 0xe00000 },
	{ 39, 0x480e08000, WINDOWS + 0xd0000, 0x8000 },
	{ 40, 0x480e1c000, WINDOWS + 0xe0000, 0x4000, 0xe1c000 },
	{ 41, 0x480e1f800, WINDOWS + 0xeb800, 0x4000 },
	{}
};

static void put_words(struct image *image, u64 base, const char *name, const struct g17_word *words)
{
	for (; words->offset; words++)
		PUT(image, base, { words->offset, 4, name, words->value });
}

static void fill_root(struct image *image, const struct g17_inputs *in)
{
	static const struct { u8 shift; u16 entries; } levels[] = {
		{ 36, 64 }, { 25, 2048 }, { 14, 2048 },
	};
	unsigned int instance = image->span.va == G17_ROOT(SECONDARY);

	PUT(image, 0,
	    { 0x00, 8, "version", 0x0c8aa322039604c0 },
	    { 0x08, 8, "region_a", REGION_A },
	    { 0x18, 8, "main_config", G17_MAIN(instance) },
	    { 0x20, 8, "region_c", G17_REGION_C },
	    { 0x28, 4, "instance", instance },
	    { 0x2c, 4, "unk_2c", 1 },
	    { 0x30, 2, "page size", 0x4000 },
	    { 0x32, 1, "page bits", 14 },
	    { 0x33, 1, "level count", ARRAY_SIZE(levels) },
	    { 0xa8, 8, "status_a", G17_STATUS_A(instance) },
	    { 0xb0, 8, "status_b", instance ? 0 : G17_STATUS_B },
	    { 0xb8, 8, "shared_config", instance ? G17_STATUS_B + 0xe440 : 0 },
	    { 0xc0, 8, "secondary_config", instance ? SECONDARY_CONFIG : 0 });
	for (size_t i = 0; i < ARRAY_SIZE(levels); i++)
		PUT(image, 0x34 + 0x20 * i,
		    { 0x00, 3, "level's first bytes", 0x0e0e08 },
		    { 0x03, 1, "level shift", levels[i].shift },
		    { 0x04, 2, "level entries", levels[i].entries },
		    { 0x06, 2, "level table size", 0x4000 },
		    { 0x08, 8, "level unk_08", 1 },
		    { 0x10, 8, "level address mask", 0x3ffffffc000 },
		    { 0x18, 8, "level index mask", (levels[i].entries - 1ull) << levels[i].shift });
}

static void put_windows(struct image *image)
{
	static const u8 flag_only[] = {
		2, 5, 6, 7, 8, 30, 33, 34, 37, 38, 42, 43, 46, 47, 48, 49, 52,
	};

	for (size_t i = 0; i < ARRAY_SIZE(flag_only); i++)
		PUT(image, 0x640 + 0x28 * flag_only[i], { 0x20, 4, "register window flag", 2 });
	for (const struct g17_window *w = g17_windows; w->size; w++)
		PUT(image, 0x640 + 0x28 * w->slot,
		    { 0x00, 8, "register window physical address", w->pa },
		    { 0x08, 8, "register window firmware address", w->va },
		    { 0x10, 4, "register window size", w->size, 2 },
		    { 0x18, 8, "register window unk_18", w->unk_18 },
		    { 0x20, 4, "register window flag", w->read_only ? 0 : 2 });
}

static void put_states(struct image *image, const struct g17_board *board)
{
	static const u8 power[G17_STATES] = { 0, 16, 23, 30, 43, 57, 74, 85, 90, 92, 100 };
	static const u8 climb[G17_STATES] = { 0, 0, 13, 24, 40, 52, 63, 73, 83, 88, 100 };

	for (int s = 0; s < G17_STATES; s++) {
		PUT(image, 4 * s,
		    { 0x0fc8, 4, "MHz, ladder A", g17_listed_mhz[g17_index_a[s]] },
		    { 0x1808, 4, "MHz, ladder B", g17_listed_mhz[g17_index_b[s]] },
		    { 0x1848, 4, "state factor", 0x3f828f5c },
		    { 0x18c8, 4, "relative power", power[s] },
		    { 0x1908, 4, "relative frequency", climb[s] },
		    { 0x19c8, 4, "index A", g17_index_a[s] },
		    { 0x1a08, 4, "index B", g17_index_b[s] },
		    { 0x1cdc, 4, "MHz, ladder B again", g17_listed_mhz[g17_index_b[s]] });
		PUT(image, 0x40 * s,
		    { 0x1008, 4, "core mV", board->core_mv[s], 16 },
		    { 0x1408, 4, "SRAM mV", board->sram_mv[s], 16 },
		    { 0x1d1c, 4, "core mV, once", board->core_mv[s] },
		    { 0x211c, 4, "SRAM mV, once", board->sram_mv[s] });
	}
}

static void put_job_table(struct image *image, u32 record, u64 low, u64 va)
{
	PUT(image, 0x2610 + 0x20 * record,
	    { 0x00, 4, "job table unk_00", record ? 0 : 0x100 },
	    { 0x04, 8, "job table in context 0", low },
	    { 0x0c, 8, "job table", va },
	    { 0x14, 4, "job table entries", 0x800 },
	    { 0x18, 4, "job table entry size", 0x40 },
	    { 0x1c, 4, "job table number", record });
}

static void put_hardware_data(struct image *image, const struct g17_board *board)
{
	put_words(image, 0, "hardware data constant", g17_hwdata_words);
	PUT(image, 0,
	    { 0x0020, 8, "client page", G17_CLIENT_PAGE },
	    { 0x0028, 8, "timestamp window", G17_TIMESTAMPS },
	    { 0x0e90, 4, "chip", 0x8140 },
	    { 0x258e, 2, "channel block count", 12 },
	    { 0x2594, 4, "channel block", 1, 3 },
	    { 0x25a4, 4, "channel block", 1, 3 },
	    { 0x25b4, 4, "channel block", UINT32_MAX, 12 },
	    { 0x25f4, 4, "channel block", 1 },
	    { 0x2600, 4, "channel block", 1, 2, 8 },
	    { 0x26ac, 8, "scheduler page", G17_SCHEDULER_PAGE });
	put_windows(image);
	put_states(image, board);
	put_job_table(image, 0, 0x7001848000, JOB_TABLE_0);
	put_job_table(image, 2, 0x7001870000, JOB_TABLE_2);
}

static void put_channel(struct image *image, unsigned int instance, unsigned int entry,
			const u64 w[4])
{
	PUT(image, G17_MAIN(instance) - G17_BUNDLE + 0x20 + 0x20 * entry,
	    { 0x00, 8, "main config channel w0", w[0] },
	    { 0x08, 8, "main config channel w1", w[1] },
	    { 0x10, 8, "main config channel w2", w[2] },
	    { 0x18, 8, "main config channel w3", w[3] });
}

static void put_host_channel(struct image *image, unsigned int instance, unsigned int entry,
			     u64 state, u64 ring)
{
	put_channel(image, instance, entry,
		    (const u64 []){ state, state + G17_CONSUMER(1), state + G17_PRODUCER, ring });
}

static void put_main_config(struct image *image, unsigned int instance)
{
	static const u32 views[] = { 0x2740, 0x3380, 0x4400, 0xbc80, 0xbd00 };
	u64 base = G17_MAIN(instance) - G17_BUNDLE;
	u64 a = G17_STATUS_A(instance);

	PUT(image, base,
	    { 0x000, 8, "main config hwdata", G17_BUNDLE },
	    { 0x008, 8, "main config unk_08", G17_BUNDLE + 0xc500, 2 },
	    { 0x2d8, 8, "main config pages[1]", 0x7001838000 },
	    { 0x2e8, 8, "main config pages[3]", 0x7001840000 },
	    { G17_MAIN_SIZE, 4, "opcode of control record 0", instance ? 0x2a : 0x16 });
	put_host_channel(image, instance, 12, G17_CONTROL_STATE(instance),
			 G17_CONTROL_RING(instance));
	put_channel(image, instance, 13,
		    (const u64 []){ a + 0x40, a + 0x2c0, a + 0x80, a + 0x4ac0 });
	put_channel(image, instance, 14,
		    (const u64 []){ a + 0x240, a + 0xa6ac0, a + 0x280, a + 0xafac0 });
	put_channel(image, instance, 15, (const u64 []){ a + 0x2d2c0, 0, 0, 0 });
	if (instance == SECONDARY) {
		PUT(image, base,
		    { 0x300, 4, "main config unk_300", 4 },
		    { 0x471, 8, "main config power_block", G17_BUNDLE + 0x5240 });
		return;
	}

	PUT(image, base,
	    { 0x2d0, 8, "main config pages[0]", BLANK_PAGE },
	    { 0x2e0, 8, "main config pages[2]", G17_POOL_TABLE },
	    { 0x2f0, 8, "main config pages[4]", G17_BANK_TABLE },
	    { 0x3e0, 4, "main config unk_3e0", 0xff });
	for (size_t i = 0; i < ARRAY_SIZE(views); i++)
		PUT(image, base, { 0x254 + 8 * i, 8, "main config views", G17_BUNDLE + views[i] });
	for (unsigned int set = 0; set < WORK_SETS; set++)
		for (unsigned int kind = 0; kind < ENGINES; kind++)
			put_host_channel(image, PRIMARY, ENGINES * set + kind,
					 G17_WORK_STATE(set, kind), G17_WORK_RING(set, kind));
}

static void fill_bundle(struct image *image, const struct g17_inputs *in)
{
	put_hardware_data(image, in->board);
	put_words(image, 0, "tuning constant", g17_tuning_words);
	PUT(image, 0,
	    { 0x6ed7, 2, "tuning array", 0x7fff, 512 },
	    { 0x8ed8, 8, "power state block", G17_POWER_STATE });
	put_main_config(image, PRIMARY);
	put_main_config(image, SECONDARY);
}

static void fill_state_area(struct image *image, const struct g17_inputs *in)
{
	put_words(image, G17_STATUS_B - G17_STATE, "status B constant", g17_status_b_words);
	PUT(image, G17_STATUS_B - G17_STATE,
	    { 0x0004, 4, "status B +0x4", 1 },
	    { 0x48e0, 8, "firmware-control state", G17_FW_CONTROL },
	    { 0x48e8, 8, "firmware-control ring", G17_FW_CONTROL + 0x40 });
	put_words(image, SECONDARY_CONFIG - G17_STATE, "secondary config constant",
		  g17_secondary_config_words);
	for (int i = 0; i < INSTANCES; i++) {
		PUT(image, G17_STATUS_A(i) - G17_STATE, { 0x4, 4, "status A +0x4", 1 });
		PUT(image, G17_CONTROL_STATE(i) - G17_STATE,
		    { G17_CONSUMER(0), 4, "control consumer", !in->consumed[i], 2,
		      G17_CONSUMER(1) },
		    { G17_PRODUCER, 4, "control producer", 1 });
	}
}

static void fill_region_c(struct image *image, const struct g17_inputs *in)
{
	put_words(image, 0, "constant", g17_region_c_words);
}

static void fill_pool_table(struct image *image, const struct g17_inputs *in)
{
	PUT(image, 0, { 0x0, 4, "lane 0's page list", 0x19000 }, { 0x4, 4, "lane 0's pages", 32 });
}

static void fill_bank_table(struct image *image, const struct g17_inputs *in)
{
	static const u32 pages[] = { 0x1c00, 0x1500 };

	for (size_t bank = 0; bank < ARRAY_SIZE(pages); bank++)
		PUT(image, 0x20 * bank,
		    { 0x00, 4, "page list", 0xe0000000 },
		    { 0x04, 4, "unk_04", 0x08000000 },
		    { 0x0c, 4, "twice the pages", 2 * pages[bank] },
		    { 0x10, 4, "pages", pages[bank] });
}

static void fill_job_table(struct image *image, const struct g17_inputs *in)
{
	bool first = image->span.va == JOB_TABLE_0;

	PUT(image, 0,
	    { 0x00, 8, "TA unk_00", 0x0001000000000013 },
	    { 0x08, 8, "TA unk_08", first ? 0x20 : 0 },
	    { 0x30, 8, "TA descriptor", FW + 0xc0018000 },
	    { 0x38, 8, "TA queue record", FW + 0xc0000000 },
	    { 0x40, 8, "3D unk_00", 0x0101000000000223 },
	    { 0x48, 8, "3D unk_08", first ? 0x82 : 0 },
	    { 0x70, 8, "3D descriptor", FW + 0xc00b0000 },
	    { 0x78, 8, "3D queue record", FW + 0xc00000c0 });
}

#define OBJECT(va, size, class, name, fill)	{ { SPACE_FW, va, size, class, name }, fill }

const struct g17_object g17_objects[] = {
	OBJECT(G17_ROOT(PRIMARY), 0x4000, FW_SHARED_RO, "primary root", fill_root),
	OBJECT(G17_ROOT(SECONDARY), 0x4000, FW_SHARED_RO, "secondary root", fill_root),
	OBJECT(G17_REGION_C, 0x4000, FW_SHARED_RO, "region C", fill_region_c),
	OBJECT(G17_BUNDLE, 0x28000, FW_CACHED, "bundle", fill_bundle),
	OBJECT(G17_STATE, 0x178000, FW_SHARED, "state area", fill_state_area),
	OBJECT(G17_POOL_TABLE, 0x4000, FW_SHARED, "pool table", fill_pool_table),
	OBJECT(G17_BANK_TABLE, 0x4000, FW_SHARED, "bank table", fill_bank_table),
	OBJECT(JOB_TABLE_0, 0x20000, FW_CACHED, "job table 0", fill_job_table),
	OBJECT(JOB_TABLE_2, 0x20000, FW_CACHED, "job table 2", fill_job_table),
	OBJECT(REGION_A, 0x4000, FW_SHARED_RO, "region A", NULL),
	OBJECT(G17_FW_CONTROL, 0x4000, FW_SHARED, "firmware-control page", NULL),
	OBJECT(G17_SCHEDULER_PAGE, 0x4000, FW_SHARED, "scheduler page", NULL),
	OBJECT(BLANK_PAGE, 0x4000, FW_CACHED, "blank page", NULL),
	{}
};

void g17_object_image(const struct g17_object *object, const struct g17_inputs *in,
		      struct image *image)
{
	image_init(image, object->span);
	if (object->fill)
		object->fill(image, in);
}
