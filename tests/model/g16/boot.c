// SPDX-License-Identifier: GPL-2.0-only
/* From RUN to "ready": the init message, the opening records and the bootstrap barrier. */
#include "g16.h"

#define CRASH_BUFFER_OFFSET	0x120000
#define HANDOFF_UNK_638		0x638
#define CONTEXT_ENTRY_SIZE	16

#define MESSAGE_INIT		0x81
#define MESSAGE_WORK		0x83
#define MESSAGE_CONTROL		0x0084000000000011
#define BOOT_DOORBELL		0x0083000000000001
#define BOOT_CHANNEL		1

#define STATUS_A_UNK_10		(G16_STATUS_A + 0x10)
#define STATUS_A_ACCEPTED	(G16_STATUS_A + 0x14)
#define STATUS_A_UNK_18		(G16_STATUS_A + 0x18)
#define STATUS_A_OPENED		(G16_STATUS_A + 0x1c)
#define STATUS_B_START		(G16_STATUS_B + 0x4fd4)
#define FW_CONTROL_STATE	0xfffffc2181000000
#define BOOT_QUEUE_READ		(G16_S + 0x150f0)
#define POOL_CURSOR		(G16_OPENING_POOL + 0x48)
#define OPENING_TABLE		0x7000408000
#define EVENT_POOL_ACCEPTED	13

#define HARDWARE_DATA_SIZE	0x2680
#define POWER_BLOCK		(G16_BUNDLE + 0x5380)
#define POWER_BLOCK_SIZE	0x6580
#define POLICY_SIZE		0x680
#define MIN_DIE_LIMIT		5000
#define SCRIBBLE		0xa5

#define STEP_NS			(2 * NS_PER_MS)
#define SLEEP_NS		(99 * NS_PER_MS)

#define WORD(va, name)		FW_SPAN(va, 4, FW_RW | FW_SHARED_RO, name)

static struct g16 *g16_of(struct rtkit *rtkit)
{
	return container_of(rtkit, struct g16, rtkit);
}

static bool may_pass(struct g16 *g, unsigned int step)
{
	if (g->opt.boot_crash == step)
		model_crash(g->m, "crash on request, during start-up");
	return g->opt.boot_stall != step && !g->m->dead;
}

/* The firmware's root as the firmware leaves it. */
static u64 root_entry(const struct g16 *g, u64 index)
{
	if (index == 0)
		return (G16_PAGETABLES + 0x4000) | 0x403;
	if (index == 1)
		return (G16_PAGETABLES + 0x10000) | FW_TABLE_BITS;
	if (index == UAT_HOST_ROOT_ENTRY && g->opt.root != ROOT_UNLINKED)
		return G16_L2 | FW_TABLE_BITS;
	return 0;
}

static void write_root(struct g16 *g)
{
	for (u64 i = 0; root_entry(g, i); i++)
		phys_store(g->m, G16_PAGETABLES + 8 * i, 8, root_entry(g, i));
	g->boot.has_root = true;
}

static void check_pagetables(struct g16 *g)
{
	for (u64 i = 0; i < G16_PAGETABLES_SIZE / 8; i++) {
		u64 entry = phys_load(g->m, G16_PAGETABLES + 8 * i, 8);
		u64 expected = g->boot.has_root ? root_entry(g, i) : 0;

		if (g->boot.has_root && i == UAT_HOST_ROOT_ENTRY && !expected && entry)
			expected = G16_L2 | 3;
		if (entry != expected) {
			fatal(g->m, "firmware-tables",
			      "the host wrote %#lx at +%#lx of the pagetables region, expected %#lx",
			      entry, 8 * i, expected);
			return;
		}
	}
}

static void check_untouched(struct g16 *g, u64 pa, u64 size, const char *name)
{
	for (u64 offset = 0; offset < size; offset += 8)
		if (phys_load(g->m, pa + offset, 8))
			fatal(g->m, "boot-order", "the host wrote to %s too early, at %#lx", name,
			      pa + offset);
}

/* The firmware sets up its tables while it boots, so the host must wait for the handshake. */
static void set_up_tables(struct g16 *g)
{
	check_pagetables(g);
	check_untouched(g, G16_L2, GPU_PAGE_SIZE, "the l2 region");
	write_root(g);
}

static u64 handoff_word(u64 offset)
{
	if (offset == HANDOFF_CONTEXT)
		return UINT32_MAX;
	if (offset == HANDOFF_UNK_638)
		return SCRIBBLE;
	return offset ? 0 : HANDOFF_MAGIC;
}

static void check_handoff(struct g16 *g)
{
	for (u64 offset = 0; offset <= HANDOFF_UNK_640; offset += 8) {
		u64 word = phys_load(g->m, G16_HANDOFF + offset, 8);
		u64 expected = handoff_word(offset);

		if (word != expected) {
			fatal(g->m, "handoff",
			      "handoff +%#lx is %#lx, expected %#lx; all but three words must be left alone",
			      offset, word, expected);
			return;
		}
	}
}

static bool is_mapped(struct g16 *g, struct span span)
{
	struct mapping found;

	return mem_translate(g->m, span.space, span.va, &found);
}

static void check_objects(struct g16 *g, enum g16_stage stage, const char *rule)
{
	const struct g16_inputs in = { &g->board, g->boot.settings };

	for (const struct g16_object *object = g16_objects; object->span.size; object++) {
		struct image image;

		if (object->stage != stage || (stage == STAGE_SPARE && !is_mapped(g, object->span)))
			continue;
		g16_object_image(object, &in, &image);
		image_check(g->m, &image, rule);
		image_free(&image);
		if (object->span.space == SPACE_FW)
			guard_mapping(g->m, &g->boot.guards, object->span);
		else
			g16_exec_keep(g->executor, object->span);
	}
}

/* A value that the host may not choose leaves the usual one, to be reported as a mismatch. */
static void read_settings(struct g16 *g)
{
	struct model *m = g->m;
	u32 limit = mem_load(m, WORD(G16_BUNDLE + 0x7644, "bundle"));
	bool tuned = mem_load(m, WORD(G16_REGION_C + 0x9b8, "region C"));

	g->boot.has_sensors = mem_load(m, WORD(G16_BUNDLE + 0x8ed8, "bundle"));
	if (limit % 100 || limit < MIN_DIE_LIMIT || limit > G16_DIE_LIMIT ||
	    limit <= 100 * g->board.tunables.release_c)
		limit = G16_DIE_LIMIT;

	g->boot.settings = (struct g16_settings){
		.profile = tuned ? PROFILE_TUNED :
			   g->boot.has_sensors ? PROFILE_DEFAULT : PROFILE_BASELINE,
		.trace_mask = mem_load(m, WORD(G16_REGION_C, "region C")) ? UINT32_MAX : 0,
		.idle_enable = mem_load(m, WORD(G16_REGION_C + 0x30, "region C")) != 0,
		.fault_control = mem_load(m, WORD(G16_REGION_C + 0xe28, "region C")) ? 3 : 0,
		.die_limit = limit,
		.random = mem_load(m, WORD(G16_BUNDLE + 0xb754, "bundle")),
	};
	g->config = (struct g16_config){
		.timestamp_base = G16_TIMESTAMPS,
		.statistics = { G16_BUNDLE + 0x2680, G16_BUNDLE + 0x32c0, G16_BUNDLE + 0x4540 },
		.tvb_table = G16_S + 0x128000,
		.tvb_table_gpu = 0x7000278000,
		.pool_table = G16_S + 0x130000,
		.soft_faults = g->boot.settings.fault_control,
		.tracing = g->boot.settings.trace_mask,
	};
}

static void check_register_page(struct g16 *g, const char *name, struct g16_window_page page)
{
	struct mapping found;

	if (!mem_translate(g->m, SPACE_FW, page.va, &found) || found.pa != page.pa ||
	    found.class != page.class)
		fatal(g->m, "register-window",
		      "%s %u: the leaf of %#lx is %#lx, expected address %#lx as %s", name,
		      page.slot, page.va, found.leaf, page.pa, mem_class_name(page.class));
}

static void check_register_pages(struct g16 *g)
{
	static const struct g16_window_page cursors[] = {
		{ 0, G16_HOST_CURSORS_VA, G16_SGX + G16_HOST_CURSORS, FW_SHARED_RO },
		{ 1, G16_FW_CURSORS_VA, G16_SGX + G16_FW_CURSORS, FW_SHARED },
	};
	struct g16_window_page pages[G16_MAX_WINDOW_PAGES];
	size_t count = g16_window_pages(&g->board, pages);

	for (size_t i = 0; i < ARRAY_SIZE(cursors); i++)
		check_register_page(g, "cursor page", cursors[i]);
	for (size_t i = 0; i < count; i++)
		check_register_page(g, "register window", pages[i]);
}

static void check_shared_table(struct g16 *g, u64 gpu_va, u64 fw_va)
{
	struct mapping gpu, fw;

	guard_mapping(g->m, &g->boot.guards, GPU_SPAN(0, gpu_va, GPU_PAGE_SIZE, GPU_RW,
						      "page shared with the GPU"));
	if (mem_translate(g->m, 0, gpu_va, &gpu) && mem_translate(g->m, SPACE_FW, fw_va, &fw) &&
	    gpu.pa != fw.pa)
		fatal(g->m, "shared-table", "%#lx in context 0 is page %#lx but %#lx is page %#lx",
		      gpu_va, gpu.pa, fw_va, fw.pa);
}

static void check_context_0(struct g16 *g)
{
	static const struct span kept[] = {
		{ 0, 0x7000000000, 0x48000, GPU_RO }, { 0, 0x7000048000, 0x4000, GPU_RW },
		{ 0, 0x700004c000, 0x40000, GPU_RO }, { 0, 0x7000090000, 0xb0000, GPU_RO },
		{ 0, 0x7000140000, 0x4000, GPU_RW }, { 0, 0x7000144000, 0xc000, GPU_RO },
		{ 0, 0x7000158000, 0x94000, GPU_RO }, { 0, 0x70001f0000, 0x84000, GPU_RO },
	};

	if (!uat_check_context(g->m, 0, "the init message"))
		return;
	uat_check_high_root(g->m, 0);
	uat_hold_context(g->m, 0);
	for (size_t i = 0; i < ARRAY_SIZE(kept); i++)
		guard_mapping(g->m, &g->boot.guards, GPU_SPAN(0, kept[i].va, kept[i].size,
							      kept[i].classes, "start-up pages"));
	check_shared_table(g, 0x7000048000, G16_P + 0x68000);
	check_shared_table(g, 0x7000140000, G16_P + 0x160000);
	check_shared_table(g, g->config.tvb_table_gpu, g->config.tvb_table);
	check_shared_table(g, 0x7000280000, g->config.pool_table);
}

static void check_cursors(struct g16 *g, unsigned int index, u32 consumed, u32 tail)
{
	const struct g16_channel *c = &g->channels[index];

	if (c->read != consumed || c->done != consumed || c->tail != tail)
		fatal(g->m, "boot-cursors",
		      "channel %u has read %#x, done %#x and write %#x, expected %u, %u and %u",
		      index, c->read, c->done, c->tail, consumed, consumed, tail);
}

static void set_consumed(struct g16_channel *channel, u32 slots)
{
	channel->read = slots;
	channel->done = slots;
	channel->rung = slots;
	channel->fetched = slots;
}

static void advance(struct g16 *g, enum g16_boot_state state)
{
	g->boot.state = state;
	timer_start(g->m, &g->boot.timer, STEP_NS);
}

static void take_init_message(struct g16 *g, u64 message)
{
	static const char *const profiles[] = { "baseline", "default", "tuned" };
	struct span policy = FW_SPAN(G16_POLICY, POLICY_SIZE, FW_SHARED, "policy object");
	u64 root = bits(message, 43, 0) | ~0ull << 44;
	struct model *m = g->m;
	u64 version;

	check_pagetables(g);
	if (bits(message, 47, 44) || root != G16_ROOT)
		fatal(m, "init-message", "message %#lx does not name the root at %#llx", message,
		      G16_ROOT);
	version = mem_load(m, FW_SPAN(root, 8, FW_SHARED_RO, "root"));
	if (version != G16_VERSION)
		fatal(m, "init-version", "the version word is %#lx, expected %#lx", version,
		      (u64)G16_VERSION);

	read_settings(g);
	check_objects(g, STAGE_INIT, "init-data");
	check_objects(g, STAGE_SPARE, "init-data");
	check_register_pages(g);
	check_context_0(g);
	check_untouched(g, G16_TTBS + CONTEXT_ENTRY_SIZE, (CONTEXTS - 1) * CONTEXT_ENTRY_SIZE,
			"the context table");
	if (g->rtkit.woken && !m->dead && m->now - g->rtkit.started_at < SLEEP_NS)
		violation(m, "init-sleep",
			  "the init message came %lu ns after the endpoints, expected 100 ms",
			  m->now - g->rtkit.started_at);
	for (unsigned int i = 0; i <= G16_CONTROL; i++)
		check_cursors(g, i, 0, i == G16_CONTROL);
	if (mem_find_nonzero(m, policy) == policy.size)
		g16_temperature_alarm(g);

	trace(m, "init", "\"profile\":\"%s\",\"die_limit\":%u", profiles[g->boot.settings.profile],
	      g->boot.settings.die_limit);
	g->channels[G16_CONTROL].published = 1;
	advance(g, BOOT_INIT_SENT);
}

static void cursor_timer_expired(struct timer *timer)
{
	struct g16 *g = container_of(timer, struct g16, boot.cursor_timer);

	if (may_pass(g, STEP_FIRST_RECORD))
		set_consumed(&g->channels[G16_CONTROL], 1);
}

/* From here on these are the firmware's, and it fills them with its own state. */
static void take_over_memory(struct g16 *g)
{
	static const struct span scribbled[] = {
		{ SPACE_FW, G16_BUNDLE + HARDWARE_DATA_SIZE, 0x2d00, FW_CACHED, "statistics" },
		{ SPACE_FW, POWER_BLOCK, POWER_BLOCK_SIZE, FW_CACHED, "power block" },
		{ SPACE_FW, G16_STATUS_B + 0x8, 0x40b0, FW_SHARED, "status B" },
		{ SPACE_FW, G16_STATUS_B + 0x4fd8, 0x9b28, FW_SHARED, "status B" },
	};
	static const struct span guarded[] = {
		{ SPACE_FW, G16_BUNDLE, HARDWARE_DATA_SIZE, FW_CACHED, "hardware data" },
		{ SPACE_FW, POWER_BLOCK, POWER_BLOCK_SIZE, FW_CACHED, "power block" },
		{ SPACE_FW, G16_REGION_C, GPU_PAGE_SIZE, FW_SHARED_RO, "region C" },
		{ SPACE_FW, G16_ROOT, GPU_PAGE_SIZE, FW_SHARED_RO, "root" },
		{ SPACE_FW, G16_CONTROL_RING - 0x4c0, 0x4c0, FW_CACHED, "main configuration" },
		{ SPACE_FW, G16_POLICY, POLICY_SIZE, FW_SHARED, "policy object" },
		{ SPACE_FW, G16_P + 0x4980, 0xb0, FW_CACHED, "boot queue" },
		{ SPACE_FW, G16_P + 0x520080, G16_ITEM_SIZE, FW_CACHED, "boot barrier" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(guarded); i++)
		guard_bytes(g->m, &g->boot.guards, guarded[i]);
	for (size_t i = 0; i < ARRAY_SIZE(scribbled); i++)
		mem_fill(g->m, scribbled[i], SCRIBBLE);
}

static void accept_init_data(struct g16 *g)
{
	g->boot.state = BOOT_ACCEPTED;
	take_over_memory(g);
	mem_store(g->m, WORD(STATUS_A_UNK_10, "status A"), 1);
	mem_store(g->m, WORD(STATUS_A_ACCEPTED, "status A"), 1);
	if (g->opt.late_cursors)
		timer_start(g->m, &g->boot.cursor_timer, 25 * STEP_NS);
	else
		cursor_timer_expired(&g->boot.cursor_timer);
}

/* The cursor moves before the start request is written, and long before the doorbell. */
static void take_opening_records(struct g16 *g)
{
	g->boot.opening_published = g->m->now;
	check_cursors(g, G16_CONTROL, 1, 3);
	check_objects(g, STAGE_RECORDS, "opening");
	if (mem_load(g->m, WORD(STATUS_B_START, "status B")))
		violation(g->m, "boot-order", "status B +0x4fd4 was set before the write cursor");
}

static void take_opening_doorbell(struct g16 *g)
{
	struct model *m = g->m;

	check_cursors(g, G16_CONTROL, 1, 3);
	if (uat_check_context(m, 1, "the opening pool"))
		uat_check_high_root(m, 1);
	check_objects(g, STAGE_OPENING, "opening");
	for (unsigned int i = 0; i < G16_OPENING_BLOCKS; i++)
		g16_exec_keep(g->executor, GPU_SPAN(1, g16_opening_block(i), 0x200000, GPU_RW,
						    "opening pool block"));
	if (!m->dead && m->now - g->boot.opening_published < SLEEP_NS)
		violation(m, "opening-sleep",
			  "the doorbell came %lu ns after the write cursor moved, expected 100 ms",
			  m->now - g->boot.opening_published);
	advance(g, BOOT_OPENING_RUNG);
}

static void fill_pool(struct g16 *g)
{
	if (!g->boot.pool_filled && may_pass(g, STEP_POOL))
		g->boot.pool_filled = mem_store(g->m, WORD(POOL_CURSOR, "opening pool"),
						8 * G16_OPENING_BLOCKS);
}

static void finish_opening(struct g16 *g)
{
	u8 event[G16_RECORD_SIZE] = { EVENT_POOL_ACCEPTED };

	put_le(event + 0x04, 4, 1);
	put_le(event + 0x0c, 8, G16_OPENING_POOL);
	put_le(event + 0x14, 8, OPENING_TABLE);
	put_le(event + 0x1c, 8, OPENING_TABLE);
	put_le(event + 0x24, 4, 8 * G16_OPENING_BLOCKS);

	g->boot.state = BOOT_OPENED;
	if (g->opt.early_pool)
		fill_pool(g);
	guard_bytes(g->m, &g->boot.guards,
		    FW_SPAN(FW_CONTROL_STATE, 0x20, FW_SHARED, "unused firmware-control ring"));
	set_consumed(&g->channels[G16_CONTROL], 3);
	mem_store(g->m, WORD(STATUS_B_START, "status B"), 0);
	mem_store(g->m, WORD(STATUS_A_UNK_18, "status A"), 1);
	mem_store(g->m, WORD(STATUS_A_OPENED, "status A"), 1);
	g16_post_event(g, event);
}

static void take_boot_slot(struct g16 *g)
{
	struct model *m = g->m;

	check_objects(g, STAGE_BOOTSTRAP, "bootstrap");
	if (mem_load(m, WORD(STATUS_A_UNK_10, "status A")) ||
	    mem_load(m, WORD(STATUS_A_UNK_18, "status A")))
		violation(m, "bootstrap", "status A +0x10 and +0x18 have not been cleared");
	advance(g, BOOT_OPENED);
}

static void take_boot_doorbell(struct g16 *g)
{
	check_cursors(g, BOOT_CHANNEL, 0, 1);
	if (!g->boot.pool_filled)
		fatal(g->m, "boot-order",
		      "the doorbell came before the opening pool's cursor was 160");
	advance(g, BOOT_BARRIER_RUNG);
}

static void become_ready(struct g16 *g)
{
	/* The boot queue keeps uuid 1 and the first scheduler index for good. */
	map_put(&g->uuids, 1, true);
	g->index_used[0] = true;
	mem_store(g->m, WORD(BOOT_QUEUE_READ, "boot cursors"), 2);
	set_consumed(&g->channels[BOOT_CHANNEL], 1);

	g->boot.state = BOOT_READY;
	g16_power_may_idle(g);
	trace(g->m, "ready", "\"board\":\"%s\"", g->board.name);
}

static void step_expired(struct timer *timer)
{
	struct g16 *g = container_of(timer, struct g16, boot.timer);

	if (g->boot.state == BOOT_INIT_SENT && may_pass(g, STEP_INIT))
		accept_init_data(g);
	else if (g->boot.state == BOOT_OPENING_RUNG && may_pass(g, STEP_OPENING))
		finish_opening(g);
	else if (g->boot.state == BOOT_OPENED)
		fill_pool(g);
	else if (g->boot.state == BOOT_BARRIER_RUNG && may_pass(g, STEP_BARRIER))
		become_ready(g);
}

void g16_boot_tail_moved(struct g16 *g, unsigned int channel)
{
	if (g->boot.state == BOOT_ACCEPTED && channel == G16_CONTROL)
		take_opening_records(g);
	else if (g->boot.state == BOOT_OPENED && channel == BOOT_CHANNEL)
		take_boot_slot(g);
	else
		fatal(g->m, "boot-order", "channel %u's write cursor moved at step %u of start-up",
		      channel, g->boot.state);
}

static void take_doorbell(struct g16 *g, u64 message)
{
	u64 payload = message ^ (u64)MESSAGE_WORK << 48;
	bool work = payload < 4 * G16_PRIORITIES && payload % 4 < G16_ENGINES;

	if (!work && message != MESSAGE_CONTROL)
		violation(g->m, "doorbell", "message %#lx on endpoint 0x21 is no doorbell",
			  message);
	else if (g->boot.state == BOOT_READY && work)
		g16_work_doorbell(g, payload / 4, payload % 4);
	else if (g->boot.state == BOOT_READY)
		g16_control_doorbell(g);
	else if (g->boot.state == BOOT_ACCEPTED && !work)
		take_opening_doorbell(g);
	else if (g->boot.state == BOOT_OPENED && message == BOOT_DOORBELL)
		take_boot_doorbell(g);
	else
		fatal(g->m, "boot-order", "doorbell %#lx at step %u of start-up", message,
		      g->boot.state);
}

static void take_message(struct rtkit *rtkit, unsigned int endpoint, u64 message)
{
	struct g16 *g = g16_of(rtkit);

	if (endpoint == RTKIT_EP_DOORBELL)
		take_doorbell(g, message);
	else if (message >> 48 != MESSAGE_INIT)
		violation(g->m, "message", "message %#lx on endpoint 0x20 is unknown", message);
	else if (g->boot.state != BOOT_RTKIT)
		violation(g->m, "init-twice", "a second init message, %#lx", message);
	else
		take_init_message(g, message);
}

static bool handshake_may_pass(struct rtkit *rtkit, enum rtkit_step step)
{
	struct g16 *g = g16_of(rtkit);

	if (step == RTKIT_STEP_POWER)
		set_up_tables(g);
	return may_pass(g, step);
}

static bool stop_on_request(struct rtkit *rtkit)
{
	struct g16 *g = g16_of(rtkit);

	if (g->opt.ignore_stop)
		g->m->uat->fw_frozen = true;
	else
		g16_boot_stop(g);
	return !g->opt.ignore_stop;
}

static const struct rtkit_ops rtkit_ops = { take_message, handshake_may_pass, stop_on_request };

void g16_boot_reset(struct g16 *g)
{
	struct model *m = g->m;

	m->uat->context_table = G16_TTBS;
	m->uat->fw_root = G16_PAGETABLES;
	m->uat->remembers_holes = true;
	g->rtkit.m = m;
	g->rtkit.ops = &rtkit_ops;
	g->rtkit.crash_buffer = G16_FW_DATA + CRASH_BUFFER_OFFSET;
	g->boot.timer.expired = step_expired;
	g->boot.cursor_timer.expired = cursor_timer_expired;

	phys_store(m, G16_HANDOFF + HANDOFF_UNK_638, 1, SCRIBBLE);
	phys_store(m, G16_HANDOFF + HANDOFF_UNK_640, 8, 1);
	if (g->opt.root == ROOT_FILLED)
		write_root(g);
	/* What an earlier kernel that stopped the firmware leaves behind. */
	if (g->opt.asc == ASC_USED)
		phys_store(m, G16_L2, 8, MODEL_RAM_BASE | 3);
}

void g16_boot_run(struct g16 *g)
{
	g->boot.state = BOOT_RTKIT;
	g->m->uat->on = true;
	check_handoff(g);
	rtkit_start(&g->rtkit);
}

void g16_boot_stop(struct g16 *g)
{
	g16_queues_audit(g);
	g->m->dead = true;
	g->m->uat->on = g->m->uat->fw_frozen;
	trace(g->m, "stop", "\"unfinished\":%u", g->jobs);
}

void g16_boot_audit(struct g16 *g)
{
	check_handoff(g);
	check_pagetables(g);
}

/* Without the sensors' register window the init message would have been fatal already. */
void g16_temperature_alarm(struct g16 *g)
{
	if (!g->boot.has_sensors)
		model_crash(g->m,
			    "agfMTRAlarmHandler: Received MTR Alarm interrupt from GPU but no match found in MTR hardware");
}
