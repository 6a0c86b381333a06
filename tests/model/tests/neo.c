// SPDX-License-Identifier: GPL-2.0-only
/* The A18 Pro's start-up, its interrupt and its control ring. */
#include <stdlib.h>

#include "neo.h"
#include "soc.h"

#define PAGE	GPU_PAGE_SIZE

u64 neo_load(struct neo *neo, u64 va, size_t size)
{
	return host_load(neo->h, SPACE_FW, va, size);
}

void neo_store(struct neo *neo, u64 va, size_t size, u64 value)
{
	host_store(neo->h, SPACE_FW, va, size, value);
}

void neo_send(struct neo *neo, unsigned int instance, unsigned int endpoint, u64 message)
{
	neo->h->instance = instance;
	host_send(neo->h, endpoint, message);
}

static void look(struct host *h, unsigned int instance, u64 message)
{
	struct neo *neo = h->driver;
	u64 status = G17_STATUS_A(instance);

	neo->acknowledgements += bits(message, 55, 48) == 0x09;
	if (bits(message, 55, 48) != 0x42 || (instance == SECONDARY && neo->ignores_secondary))
		return;
	if (instance == PRIMARY)
		host_drain_events(h, status + 0x40, status + 0x2c0);
	else
		host_discard(h, status + 0x40);
	host_discard(h, status + 0x80);
	host_discard(h, status + 0x240);
	host_discard(h, status + 0x280);
}

struct neo *neo_create(const char *options)
{
	struct neo *neo = model_alloc(sizeof(*neo));
	char all[256];
	struct host *h;

	snprintf(all, sizeof(all), "soc=t8140 %s", options);
	h = host_create(all);
	neo->h = h;
	neo->inputs.board = &g17_boards[!!strstr(options, "board=synthetic")];
	neo->next_fw = FW + 0x200000000;
	neo->next_low = 0x7200000000;
	h->driver = neo;
	h->look = look;
	h->like_reference = true;
	h->context_table = neo->inputs.board->regions[REGION_TTBS].base;
	h->roots[SPACE_FW] = neo->inputs.board->regions[REGION_PAGETABLES].base;
	for (int i = 0; i < INSTANCES; i++)
		h->mailboxes[i] = G17_MAILBOX(i);
	return neo;
}

void neo_finish(struct neo *neo, const char *rule)
{
	host_finish(neo->h, rule);
	free(neo);
}

static u8 *region(struct neo *neo, unsigned int index)
{
	return host_physical(neo->h, neo->inputs.board->regions[index].base);
}

static void set_bits(struct neo *neo, u64 pa, u32 mask)
{
	model_write(neo->h->model, pa, 4, model_read(neo->h->model, pa, 4) | mask);
}

static bool prepare(struct neo *neo)
{
	set_bits(neo, G17_PMGR + G17_PS_GFX, PS_ON);
	set_bits(neo, G17_SGX + BRIDGE_0, 1);
	set_bits(neo, G17_SGX + BRIDGE_1, 1);
	memset(region(neo, REGION_TTBS) + 3 * 16, 0, 61 * 16);
	memset(region(neo, REGION_L2), 0, PAGE);
	return true;
}

static bool run(struct neo *neo)
{
	u8 *handoff = region(neo, REGION_HANDOFF);

	for (int i = 0; i < INSTANCES; i++) {
		neo->h->instance = i;
		neo->h->crash_buffer = 0;
		set_bits(neo, G17_ASC(i) + CPU_CONTROL, CPU_CONTROL_RUN);
		if (!host_handshake(neo->h))
			return false;
	}
	put_le(handoff, 8, HANDOFF_MAGIC);
	put_le(handoff + HANDOFF_CONTEXT, 4, UINT32_MAX);
	put_le(handoff + HANDOFF_UNK_640, 8, 0);
	return true;
}

static bool build(struct neo *neo)
{
	struct host *h = neo->h;

	memset(region(neo, REGION_TTBS), 0, CONTEXTS * 16);
	host_bind_context(h, 0);
	for (const struct g17_run *r = g17_firmware_ram; r->pages; r++)
		host_map(h, SPACE_FW, r->va, r->pages * PAGE, r->class);
	for (const struct g17_run *r = g17_aliases; r->pages; r++)
		host_map_pa(h, 0, r->va, host_pa(h, SPACE_FW, r->original), r->pages * PAGE,
			    r->class);
	for (const struct g17_window *w = g17_windows; w->size; w++)
		host_map_pa(h, SPACE_FW, w->va & -PAGE, w->pa & -PAGE, w->va % PAGE + w->size,
			    FW_MMIO);
	for (const struct g17_object *object = g17_objects; object->span.size; object++) {
		struct image image;

		g17_object_image(object, &neo->inputs, &image);
		host_write(h, SPACE_FW, object->span.va, image.bytes, object->span.size);
		image_free(&image);
	}
	neo_build_lane0(neo);
	return true;
}

static bool init(struct neo *neo)
{
	if (!neo->h->no_tlbi)
		model_tlbi(neo->h->model, MODEL_TLBI_VMALLE1OS, 0);
	neo_send(neo, PRIMARY, 0x20, 0x00810c20001a8000);
	neo_send(neo, SECONDARY, 0x20, 0x00810c20001b0000);
	host_settle(neo->h);
	return neo->acknowledgements == INSTANCES;
}

static bool start(struct neo *neo)
{
	u64 mask = neo->inputs.board->core_mask;
	const u64 words[][2] = {
		{ 0x4018, (u64)__builtin_popcountll(mask) << 48 | 0x060100000000 },
		{ 0x4020, mask }, { 0x40b0, 5 },
	};

	for (int i = 0; i < INSTANCES; i++) {
		neo_send(neo, i, 0x21, 0x0089000000000000);
		host_run(neo->h, 12 * NS_PER_MS);
	}
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (!neo_load(neo, G17_STATUS_B + words[i][0], 8))
			neo_store(neo, G17_STATUS_B + words[i][0], 8, words[i][1]);
	return !neo->h->crashed;
}

static bool doorbell(struct neo *neo)
{
	neo_send(neo, PRIMARY, 0x21, 0x0084000000000011);
	host_run(neo->h, 100 * NS_PER_MS);
	neo_fill_operand_lists(neo, BANK_RENDER, 1);
	return !neo->h->crashed && neo_load(neo, G17_CONTROL_STATE(PRIMARY), 4) &&
	       neo_load(neo, G17_CONTROL_STATE(SECONDARY), 4);
}

bool neo_steps(struct neo *neo, enum neo_step first, enum neo_step last)
{
	static bool (*const steps[])(struct neo *neo) = {
		prepare, run, build, init, start, doorbell,
	};

	for (enum neo_step step = first; step <= last; step++)
		if (!steps[step](neo))
			return false;
	return true;
}

struct neo *neo_boot(const char *options, bool warm)
{
	struct neo *neo = neo_create(options);

	EXPECT(neo_steps(neo, NEO_PREPARE, NEO_DOORBELL));
	if (warm) {
		neo_submit(neo, neo_render_lane(neo, 0));
		host_settle(neo->h);
	}
	neo->h->event_count = 0;
	neo->h->completions = 0;
	return neo;
}

bool neo_stop(struct neo *neo, unsigned int instance)
{
	static const u64 requests[] = { 0xbull << 52 | 0x10, 0x6ull << 52 | 0x01 };

	for (size_t i = 0; i < ARRAY_SIZE(requests); i++) {
		neo_send(neo, instance, 0, requests[i]);
		host_run(neo->h, NS_PER_MS);
		if (!neo->h->rtkit_message)
			return false;
		neo->h->rtkit_message = 0;
	}
	return true;
}

void neo_control(struct neo *neo, const u32 *words, size_t count)
{
	u64 producer = G17_CONTROL_STATE(PRIMARY) + G17_PRODUCER;
	u64 index = neo_load(neo, producer, 4);
	u64 record = G17_CONTROL_RING(PRIMARY) + G17_CONTROL_SIZE * index;

	host_zero(neo->h, SPACE_FW, record, G17_CONTROL_SIZE);
	host_write(neo->h, SPACE_FW, record, words, 4 * count);
	neo_store(neo, producer, 4, (index + 1) % G17_RING_SLOTS);
	neo_send(neo, PRIMARY, 0x21, 0x0084000000000011);
	host_settle(neo->h);
}
