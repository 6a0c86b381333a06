// SPDX-License-Identifier: GPL-2.0-only
/* Holds the reserved regions, the address map and the init data against what start-up needs. */
#include "g17.h"

#define KEPT_SLOTS		3
#define SLOT_SIZE		16
#define ROOT_DISTANCE		0x40000
#define BUNDLE_HEAD_SIZE	0xc5c0
#define OPERANDS_UNREGISTERED	0xc8
#define OWN_STATUS_WORD		7

static u64 region(const struct g17 *g, unsigned int index)
{
	return g->board->regions[index].base;
}

/* What an earlier boot has left at @pa. It looks like a valid table entry. */
static u64 stale_word(u64 pa)
{
	return (0x2a5a5a5a5a5 + (pa << 11)) % BIT(42) | 3;
}

void g17_reset_carve_outs(struct g17 *g)
{
	static const struct { unsigned int region, size; } stale[] = {
		{ REGION_TTBS, SLOT_SIZE * CONTEXTS },
		{ REGION_L2, GPU_PAGE_SIZE },
		{ REGION_HANDOFF, GPU_PAGE_SIZE },
	};

	g->m->uat->context_table = region(g, REGION_TTBS);
	g->m->uat->fw_root = region(g, REGION_PAGETABLES);
	for (size_t i = 0; i < ARRAY_SIZE(stale); i++) {
		u64 base = region(g, stale[i].region);

		for (u64 pa = base; pa < base + stale[i].size; pa += 8)
			phys_store(g->m, pa, 8, stale_word(pa));
	}
}

static bool check_word(struct g17 *g, const char *rule, const char *name, unsigned int index,
		       u64 offset, u64 expected)
{
	u64 found = phys_load(g->m, region(g, index) + offset, 8);

	if (found != expected)
		fatal(g->m, rule, "%s: +%#lx is %#lx, expected %#lx", name, offset, found,
		      expected);
	return found == expected;
}

static u64 root_entry(const struct g17 *g, unsigned int instance, unsigned int entry)
{
	u64 root = region(g, REGION_PAGETABLES) + ROOT_DISTANCE * instance;

	if (entry > UAT_HOST_ROOT_ENTRY)
		return 0;
	if (entry == UAT_HOST_ROOT_ENTRY)
		return region(g, REGION_L2) | FW_TABLE_BITS;
	return (root + GPU_PAGE_SIZE * (1 + entry)) | (entry ? FW_TABLE_BITS : 0x403);
}

void g17_check_before_run(struct g17_instance *instance)
{
	struct g17 *g = instance->g;
	u64 table = region(g, REGION_TTBS), offset;

	for (offset = 0; offset < SLOT_SIZE * KEPT_SLOTS; offset += 8)
		check_word(g, "context-table", "context table at RUN, whose slots 0 to 2 must stay",
			   REGION_TTBS, offset, stale_word(table + offset));
	for (; offset < SLOT_SIZE * CONTEXTS; offset += 8)
		check_word(g, "context-table", "context table at RUN", REGION_TTBS, offset, 0);
	for (offset = 0; !g->m->uat->on && offset < GPU_PAGE_SIZE; offset += 8)
		check_word(g, "firmware-tables", "l2 page at RUN", REGION_L2, offset, 0);

	for (unsigned int entry = 0; entry <= UAT_HOST_ROOT_ENTRY; entry++)
		phys_store(g->m, g->m->uat->fw_root + ROOT_DISTANCE * instance->index + 8 * entry,
			   8, root_entry(g, instance->index, entry));
}

static void check_roots(struct g17 *g)
{
	for (unsigned int i = 0; i < INSTANCES; i++)
		for (unsigned int entry = 0; entry < UAT_ROOT_ENTRIES; entry++)
			check_word(g, "firmware-tables", "pagetables region", REGION_PAGETABLES,
				   ROOT_DISTANCE * i + 8 * entry,
				   g->instances[i].state ? root_entry(g, i, entry) : 0);
}

static void check_handoff(struct g17 *g)
{
	for (u64 offset = 0; offset < GPU_PAGE_SIZE; offset += 8) {
		u64 expected = stale_word(region(g, REGION_HANDOFF) + offset);

		if (offset == HANDOFF_CONTEXT)
			expected |= UINT32_MAX;
		else if (!offset || offset == HANDOFF_UNK_640)
			expected = offset ? 0 : HANDOFF_MAGIC;
		check_word(g, "handoff", "handoff page, of which the host writes three fields only",
			   REGION_HANDOFF, offset, expected);
	}
}

static u64 context_word(struct g17 *g, unsigned int context, bool upper)
{
	return phys_load(g->m, region(g, REGION_TTBS) + SLOT_SIZE * context + 8 * upper, 8);
}

bool g17_check_context(struct g17 *g, unsigned int context, const char *user)
{
	if (!uat_check_context(g->m, context, user))
		return false;
	uat_check_high_root(g->m, context);
	return true;
}

static void check_contexts(struct g17 *g)
{
	for (unsigned int context = 0; context < CONTEXTS; context++)
		if (context < 2 || context_word(g, context, false) ||
		    context_word(g, context, true))
			g17_check_context(g, context, "the init message");
	uat_hold_context(g->m, 0);
	uat_hold_context(g->m, g17_lane0_queues[0].context);
	if (g->m->uat->invalidations[MODEL_TLBI_VMALLE1OS] == g->invalidations_when_up)
		violation(g->m, "init-tlb",
			  "no VMALLE1OS between the coprocessors' start and the init message");
}

static void check_windows(struct g17 *g)
{
	for (const struct g17_window *w = g17_windows; w->size; w++) {
		for (u64 va = w->va & -GPU_PAGE_SIZE; va < w->va + w->size; va += GPU_PAGE_SIZE) {
			struct mapping found;

			if (!mem_translate(g->m, SPACE_FW, va, &found) ||
			    found.pa != w->pa + (va - w->va) || found.class != FW_MMIO)
				fatal(g->m, "register-window",
				      "window %u: the leaf of %#lx is %#lx, expected address %#lx as FW_MMIO",
				      w->slot, va, found.leaf, w->pa + (va - w->va));
		}
	}
}

/* Whether the page at @va holds init data, or an object of lane 0 or of the primer. */
static bool has_content(u64 va)
{
	static const u32 run_time[] = {
		0x0, 0x10000, 0x1d8000, 0x200000, 0x15f8000, 0x1600000, 0x1610000, 0x1620000,
		0x1630000, 0xc0000000, 0xc0018000, 0xc00b0000, 0xc0358000, 0xc05e8000, 0xc0604000,
		0xc07b8000, 0xc0820000, 0xc0828000, 0xc0830000, 0xc0838000, 0xc0848000, 0xc0860000,
		0xc0868000,
	};

	for (size_t i = 0; i < ARRAY_SIZE(run_time); i++)
		if (va == FW + run_time[i])
			return true;
	for (const struct g17_object *object = g17_objects; object->span.size; object++)
		if (va - object->span.va < object->span.size)
			return true;
	return false;
}

static void check_address_map(struct g17 *g)
{
	const struct g17_run *run;
	struct map seen = {};

	for (run = g17_firmware_ram; run->pages; run++) {
		struct span span = FW_SPAN(run->va, run->pages * GPU_PAGE_SIZE, run->class,
					   "start-up address map");

		guard_mapping(g->m, &g->boot_guards, span);
		g17_check_distinct(g->m, &seen, span);
		for (u64 offset = 0; offset < span.size; offset += GPU_PAGE_SIZE)
			if (!has_content(span.va + offset))
				check_zeroed(g->m, within(span, offset, GPU_PAGE_SIZE));
	}
	map_clear(&seen);
	for (run = g17_aliases; run->pages; run++) {
		struct span alias = GPU_SPAN(0, run->va, run->pages * GPU_PAGE_SIZE, run->class,
					     "start-up alias");

		guard_mapping(g->m, &g->boot_guards, alias);
		g17_check_same_memory(g->m, FW_SPAN(run->original, alias.size, FW_RW,
						    "start-up address map"), alias);
	}
	check_windows(g);
}

/* The firmware does not acknowledge unless these are right. */
static void check_vital_parts(struct g17 *g, const struct image *image)
{
	static const struct { u64 object; u32 offset, size; const char *name; } parts[] = {
		{ G17_ROOT(PRIMARY), 0x00, 0x08, "version" },
		{ G17_ROOT(PRIMARY), 0x28, 0x04, "instance number" },
		{ G17_ROOT(PRIMARY), 0x30, 0x64, "level descriptors" },
		{ G17_ROOT(SECONDARY), 0x00, 0x08, "version" },
		{ G17_ROOT(SECONDARY), 0x28, 0x04, "instance number" },
		{ G17_ROOT(SECONDARY), 0x30, 0x64, "level descriptors" },
		{ G17_BUNDLE, 0x258e, 0x7e, "channel block" },
	};
	u8 found[0x80];

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		if (parts[i].object == image->span.va &&
		    mem_read(g->m, within(image->span, parts[i].offset, parts[i].size), found) &&
		    memcmp(found, image->bytes + parts[i].offset, parts[i].size))
			fatal(g->m, "init-data", "the firmware cannot start with the %s's %s",
			      image->span.name, parts[i].name);
}

static void check_objects(struct g17 *g)
{
	const u64 primer_slot = G17_WORK_RING(G17_WORK_SET, ENGINE_COMPUTE);

	for (const struct g17_object *object = g17_objects; object->span.size; object++) {
		struct image image;

		g17_object_image(object, &g->inputs, &image);
		/* A primer's channel slot is judged when it is published. */
		if (object->span.va == G17_BUNDLE) {
			struct span slot = FW_SPAN(primer_slot, G17_SLOT_SIZE, FW_CACHED, "bundle");

			mem_read(g->m, slot, image.bytes + (primer_slot - G17_BUNDLE));
			g->primer_staged = mem_find_nonzero(g->m, slot) < slot.size;
		}
		image_check(g->m, &image, "init-data");
		check_vital_parts(g, &image);
		image_free(&image);
	}
}

static void check_render_operands(struct g17 *g)
{
	struct span span = FW_SPAN(G17_RENDER_OPERANDS, G17_OPERANDS_SIZE, FW_CACHED,
				   "render operand descriptor");
	struct span counter = FW_SPAN(G17_RENDER_COUNTER, 4, FW_SHARED, "render operand counter");
	u8 bytes[G17_OPERANDS_SIZE];

	mem_read(g->m, span, bytes);
	if (g->inputs.consumed[PRIMARY] && bytes[0x48] == OPERANDS_UNREGISTERED)
		bytes[0x48] = 0xe0;
	G17_CHECK(g->m, "operand-descriptor", span, bytes, g17_operands_layout, BANK_RENDER, 1,
		  G17_RENDER_COUNTER);
	if (mem_load(g->m, counter) != 1 && !g->m->dead)
		violation(g->m, "operand-counter", "the %s is %lu at the init message, expected 1",
			  counter.name, mem_load(g->m, counter));
}

void g17_check_init_data(struct g17 *g)
{
	struct model *m = g->m;
	u64 violations = m->violations;

	check_roots(g);
	check_handoff(g);
	check_contexts(g);
	check_address_map(g);
	g->inputs.board = g->board;
	for (int i = 0; i < INSTANCES; i++)
		g->inputs.consumed[i] = !mem_load(m, FW_SPAN(G17_CONTROL_STATE(i), 4, FW_SHARED,
							     "control consumer"));
	g->control.consumers[0] = !g->inputs.consumed[PRIMARY];
	g->control.consumers[1] = !g->inputs.consumed[PRIMARY];
	check_objects(g);
	check_render_operands(g);
	g17_check_lane0(g);
	g->bad_constants = m->violations != violations;
}

struct status_word {
	u32 offset;
	u64 value;
};

static struct status_word status_word(const struct g17 *g, unsigned int index)
{
	u64 mask = g->board->core_mask, working = __builtin_popcountll(mask);
	bool own = g->opt.status_words == STATUS_WORDS_FIRMWARE;
	const struct status_word words[] = {
		{ 0x4018, working << 48 | (u64)G17_CORES << 40 | BIT(32) },
		{ 0x4020, mask },
		{ 0x40b0, own ? OWN_STATUS_WORD : 5 },
		{}
	};

	return words[index];
}

static struct span status_span(struct status_word word)
{
	return FW_SPAN(G17_STATUS_B + word.offset, 8, FW_SHARED, "status B");
}

void g17_take_over_memory(struct g17 *g)
{
	static const struct span guarded[] = {
		{ SPACE_FW, G17_ROOT(PRIMARY), 0xb8, FW_SHARED_RO, "primary root" },
		{ SPACE_FW, G17_ROOT(SECONDARY), 0xc8, FW_SHARED_RO, "secondary root" },
		{ SPACE_FW, G17_REGION_C, 0x1000, FW_SHARED_RO, "region C" },
		{ SPACE_FW, G17_BUNDLE, BUNDLE_HEAD_SIZE, FW_CACHED, "hardware and tuning data" },
		{ SPACE_FW, G17_MAIN(PRIMARY), G17_MAIN_SIZE, FW_CACHED, "primary main config" },
		{ SPACE_FW, G17_MAIN(SECONDARY), G17_MAIN_SIZE, FW_CACHED,
		  "secondary main config" },
		{ SPACE_FW, G17_SCHEDULER_PAGE, GPU_PAGE_SIZE, FW_SHARED, "scheduler page" },
		{ SPACE_FW, G17_POWER_STATE, 0xb80, FW_SHARED, "power state block" },
		{ SPACE_FW, G17_BANK_TABLE, 0x40, FW_SHARED, "bank table" },
		{ SPACE_FW, G17_FW_CONTROL, 0x80, FW_SHARED, "firmware-control ring" },
	};
	static const struct span scribbled[] = {
		{ SPACE_FW, G17_BUNDLE + 0x2630, 4, FW_CACHED, "hardware data" },
		{ SPACE_FW, G17_BUNDLE + 0xc500, 0xc0, FW_CACHED, "unk_08" },
		{ SPACE_FW, G17_SCHEDULER_PAGE + 0xe00, 0x40, FW_SHARED, "scheduler page" },
		{ SPACE_FW, G17_POWER_STATE, 0xb80, FW_SHARED, "power state block" },
		{ SPACE_FW, G17_BANK_TABLE + 0x08, 4, FW_SHARED, "bank table" },
		{ SPACE_FW, G17_BANK_TABLE + 0x28, 4, FW_SHARED, "bank table" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(scribbled); i++)
		mem_fill(g->m, scribbled[i], RUBBISH);
	for (size_t i = 0; i < ARRAY_SIZE(guarded); i++)
		guard_bytes(g->m, &g->boot_guards, guarded[i]);
	if (g->opt.status_words != STATUS_WORDS_FIRMWARE)
		return;
	for (int i = 0; status_word(g, i).offset; i++)
		mem_store(g->m, status_span(status_word(g, i)), status_word(g, i).value);
}

void g17_check_status_words(struct g17 *g)
{
	for (int i = 0; status_word(g, i).offset; i++) {
		struct status_word word = status_word(g, i);
		u64 found = mem_load(g->m, status_span(word));

		if (found != word.value && !g->m->dead)
			violation(g->m, "status-words",
				  "status B +%#x is %#lx at the first control doorbell, expected %#lx",
				  word.offset, found, word.value);
	}
}

void g17_audit_init_data(struct g17 *g)
{
	check_roots(g);
	if (g->instances[PRIMARY].state < BOOT_INIT_SENT)
		return;
	check_handoff(g);
	check_windows(g);
	for (unsigned int context = 0; context < CONTEXTS && !g->m->dead; context++)
		if (g->m->uat->contexts[context].holds)
			g17_check_context(g, context, "the firmware");
}
