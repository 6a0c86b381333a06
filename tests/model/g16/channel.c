// SPDX-License-Identifier: GPL-2.0-only
/* The rings that the host writes: twelve work channels and the control ring. */
#include "g16.h"
#include "layout.h"

#define CURSOR_GARBAGE		0xdeadbeef
#define CONTROL_NS		(10 * NS_PER_US)

enum control_opcode {
	CONTROL_TVB_GROW_REPLY = 0x08,
	CONTROL_TVB_LIMIT_REPLY = 0x09,
	CONTROL_DESTROY_CONTEXT = 0x14,
	CONTROL_UNK_1B = 0x1b,
};

static u32 distance(u32 from, u32 to)
{
	return (to - from) % G16_CHANNEL_SLOTS;
}

static struct g16_channel *channel_of(struct g16 *g, unsigned int priority, enum g16_engine engine)
{
	return &g->channels[G16_ENGINES * priority + engine];
}

/* The registers come in rows of four priorities; the control ring starts the fourth row. */
static struct g16_channel *channel_in_rows(struct g16 *g, u64 position)
{
	if (position < G16_CHANNELS)
		return channel_of(g, position % G16_PRIORITIES, position / G16_PRIORITIES);
	return position == G16_CONTROL ? &g->channels[G16_CONTROL] : NULL;
}

static u32 *find_cursor(struct g16 *g, u64 offset, struct g16_channel **channel)
{
	u64 fw_offset = offset - (G16_FW_CURSORS - G16_HOST_CURSORS);

	if (offset % 8)
		return NULL;
	*channel = channel_in_rows(g, offset / 8);
	if (*channel)
		return &(*channel)->tail;
	*channel = channel_in_rows(g, fw_offset / 16);
	if (!*channel)
		return NULL;
	return fw_offset % 16 ? &(*channel)->done : &(*channel)->read;
}

bool g16_cursor_read(struct g16 *g, u64 offset, u64 *value)
{
	struct g16_channel *channel;
	u32 *cursor = find_cursor(g, offset, &channel);

	if (cursor)
		*value = g->wild_channels && cursor != &channel->tail ? WILD_CURSOR : *cursor;
	return cursor;
}

static struct span slot_span(struct g16 *g, const struct g16_channel *channel, u32 slot)
{
	unsigned int index = channel - g->channels;

	if (index == G16_CONTROL)
		return FW_SPAN(G16_CONTROL_RING + G16_CONTROL_SIZE * slot, G16_CONTROL_SIZE,
			       FW_CACHED, "control record");
	return FW_SPAN(g16_channel_ring(index % G16_ENGINES, index / G16_ENGINES) +
		       G16_SLOT_SIZE * slot, G16_SLOT_SIZE, FW_CACHED, "channel slot");
}

/* Firmware that is still busy with an earlier doorbell may take the slot from now on. */
static void publish_slot(struct g16 *g, struct g16_channel *channel)
{
	struct g16_publication *slot = &channel->slots[channel->tail];
	unsigned int index = channel - g->channels;

	mem_read(g->m, slot_span(g, channel, channel->tail), slot->bytes);
	if (index == G16_CONTROL)
		slot->events_read = g16_events_read(g);
	else if (index % G16_ENGINES == G16_VERTEX)
		slot->fragment_slots = channel[G16_FRAGMENT].published;
}

/* Reads the slot at the read cursor. */
static bool read_slot(struct g16 *g, const struct g16_channel *channel, u8 *bytes)
{
	struct span span = slot_span(g, channel, channel->read);

	if (!mem_read(g->m, span, bytes))
		return false;
	if (memcmp(bytes, channel->slots[channel->read].bytes, span.size))
		violation(g->m, "publish-order",
			  "%s at %#lx was written after the write cursor had passed it", span.name,
			  span.va);
	return true;
}

static void move_tail(struct g16 *g, struct g16_channel *channel, u32 tail)
{
	unsigned int index = channel - g->channels;
	u32 added = distance(channel->tail, tail);

	if (tail >= G16_CHANNEL_SLOTS ||
	    distance(channel->done, channel->tail) + added >= G16_CHANNEL_SLOTS) {
		fatal(g->m, "channel-overflow",
		      "channel %u: the write cursor went from %#x to %#x with done at %#x", index,
		      channel->tail, tail, channel->done);
		return;
	}

	for (; channel->tail != tail; channel->tail = (channel->tail + 1) % G16_CHANNEL_SLOTS)
		publish_slot(g, channel);
	channel->published += added;
	if (added && g->boot.state != BOOT_READY)
		g16_boot_tail_moved(g, index);
}

bool g16_cursor_write(struct g16 *g, u64 offset, u32 value)
{
	struct g16_channel *channel;
	u32 *cursor = find_cursor(g, offset, &channel);

	if (!cursor)
		return false;
	if (g->boot.state < BOOT_INIT_SENT)
		*cursor = value;
	else if (cursor == &channel->tail && g->m->dead)
		*cursor = value;	/* The init message may have found garbage in it. */
	else if (cursor == &channel->tail)
		move_tail(g, channel, value);
	else
		violation(g->m, "firmware-cursor",
			  "the host wrote %#x to sgx+%#lx, which is the firmware's after the init message",
			  value, G16_HOST_CURSORS + offset);
	return true;
}

static void consume(struct g16_channel *channel, u64 *wraps)
{
	channel->fetched++;
	channel->read = (channel->read + 1) % G16_CHANNEL_SLOTS;
	*wraps += !channel->read;
}

static void fetch_slot(struct g16 *g, unsigned int priority, enum g16_engine engine)
{
	struct g16_channel *channel = channel_of(g, priority, engine);
	u8 bytes[G16_SLOT_SIZE];

	read_slot(g, channel, bytes);
	trace_hex(g->m, "slot", bytes, sizeof(bytes), "\"engine\":\"%s\",\"priority\":%u",
		  engine_names[engine], priority);
	if (get_le(bytes + 0x10, 4) != engine || bytes[0x16] >= G16_EVENT_SLOTS || bytes[0x17] > 1)
		fatal(g->m, "slot",
		      "slot %u of the %s channel of priority %u has engine %lu, event slot %u and first %u",
		      channel->read, engine_names[engine], priority, get_le(bytes + 0x10, 4),
		      bytes[0x16], bytes[0x17]);
	if (g->m->dead)
		return;

	g16_fetch_slot(g, &(struct g16_slot){
		.engine = engine,
		.priority = priority,
		.number = channel->fetched,
		.fragment_slots = channel->slots[channel->read].fragment_slots,
		.queue_info = get_le(bytes + 0x08, 8),
		.head = get_le(bytes + 0x14, 2),
		.event_slot = bytes[0x16],
		.first = bytes[0x17],
	});
	consume(channel, &g->count.wraps_channel);
}

static void done_expired(struct timer *timer)
{
	struct g16_channel *channel = container_of(timer, struct g16_channel, timer);

	channel->done = channel->read;
}

static void serve_channel(struct g16 *g, unsigned int priority, enum g16_engine engine)
{
	struct g16_channel *channel = channel_of(g, priority, engine);

	while (channel->read != channel->rung && !g->m->dead)
		fetch_slot(g, priority, engine);

	if (g->steering.retire != RETIRE_LATE)
		channel->done = channel->read;
	else if (!channel->timer.armed && channel->done != channel->read)
		timer_start(g->m, &channel->timer, 2 * LATE_NS);
}

/* A vertex work looks for its fragment work, so that is fetched first. */
static void serve_priority(struct g16 *g, unsigned int priority)
{
	serve_channel(g, priority, G16_FRAGMENT);
	serve_channel(g, priority, G16_VERTEX);
	serve_channel(g, priority, G16_COMPUTE);
}

static void ring(struct g16_channel *channel)
{
	channel->rung = channel->tail;
}

void g16_work_doorbell(struct g16 *g, unsigned int priority, enum g16_engine engine)
{
	if (engine == G16_COMPUTE)
		g->count.doorbells_compute++;
	else
		g->count.doorbells_render++;

	ring(channel_of(g, priority, engine));
	if (engine == G16_VERTEX)
		ring(channel_of(g, priority, G16_FRAGMENT));
	if (g->halt.phase != PHASE_RUNNING)
		return;
	g16_power_up(g);
	serve_priority(g, priority);
	g16_schedule(g);
}

/* It changes nothing that is known. */
static void check_unk_1b(struct g16 *g, const u8 record[G16_CONTROL_SIZE])
{
	const struct field fields[] = {
		{ 0x00, 4, "opcode", CONTROL_UNK_1B },
		{ 0x04, 4, "unk_04", MIN(record[4], 2) },
		{ 0x08, 4, "unk_08", record[8] == 2 ? 2 : 1 },
	};

	layout_check(g->m, "control-record", FW_SPAN(0, G16_CONTROL_SIZE, 0, "control record"),
		     record, fields, ARRAY_SIZE(fields));
}

static void take_record(struct g16 *g, const u8 record[G16_CONTROL_SIZE], u64 events_read)
{
	u32 opcode = get_le(record, 4);

	trace_hex(g->m, "control", record, G16_CONTROL_SIZE, "\"opcode\":%u", opcode);
	if (opcode == CONTROL_TVB_GROW_REPLY || opcode == CONTROL_TVB_LIMIT_REPLY)
		g16_exec_control(g->executor, record, events_read);
	else if (opcode == CONTROL_DESTROY_CONTEXT)
		g16_destroy_context(g, record);
	else if (opcode == CONTROL_UNK_1B)
		check_unk_1b(g, record);
	else
		violation(g->m, "control-opcode",
			  "control opcode %#x is not allowed after start-up", opcode);
}

static void control_expired(struct timer *timer)
{
	struct g16_channel *channel = container_of(timer, struct g16_channel, timer);
	struct g16 *g = channel->g;
	u8 record[G16_CONTROL_SIZE];

	while (channel->read != channel->rung && g->halt.phase == PHASE_RUNNING) {
		if (!read_slot(g, channel, record))
			return;
		take_record(g, record, channel->slots[channel->read].events_read);
		consume(channel, &g->count.wraps_control);
		channel->done = channel->read;
	}
}

static void serve_control(struct g16 *g)
{
	struct g16_channel *channel = &g->channels[G16_CONTROL];

	if (!channel->timer.armed)
		timer_start(g->m, &channel->timer,
			    g->steering.retire == RETIRE_LATE ? LATE_NS : CONTROL_NS);
}

void g16_control_doorbell(struct g16 *g)
{
	g->count.doorbells_control++;
	ring(&g->channels[G16_CONTROL]);
	serve_control(g);
}

void g16_channels_resume(struct g16 *g)
{
	for (unsigned int priority = 0; priority < G16_PRIORITIES; priority++)
		serve_priority(g, priority);
	serve_control(g);
}

bool g16_has_fetched_all(const struct g16 *g)
{
	for (unsigned int i = 0; i < G16_CHANNELS; i++)
		if (g->channels[i].read != g->channels[i].tail)
			return false;
	return !g16_is_stuck(g) && !g->wild_channels;
}

void g16_channels_audit(struct g16 *g)
{
	for (unsigned int i = 0; i <= G16_CONTROL && g->boot.state == BOOT_READY; i++) {
		struct g16_channel *channel = &g->channels[i];
		u64 suspect = channel->rung == channel->tail ? 0 : channel->fetched + 1;

		if (suspect && suspect == channel->suspect) {
			violation(g->m, "doorbell-missing",
				  "channel %u's write cursor went from %#x to %#x and no doorbell followed",
				  i, channel->rung, channel->tail);
			suspect = 0;
		}
		channel->suspect = suspect;
	}
}

void g16_channels_reset(struct g16 *g)
{
	for (unsigned int i = 0; i <= G16_CONTROL; i++)
		g->channels[i] = (struct g16_channel){
			.g = g,
			.read = CURSOR_GARBAGE,
			.done = CURSOR_GARBAGE,
			.tail = CURSOR_GARBAGE,
			.timer.expired = i == G16_CONTROL ? control_expired : done_expired,
		};
}
