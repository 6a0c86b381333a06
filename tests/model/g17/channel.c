// SPDX-License-Identifier: GPL-2.0-only
/*
 * The three work channels and the control ring. The first consumer moves at the
 * doorbell and the second a little later, with no interrupt.
 */
#include "g17.h"

#define CONSUMER_LAG_NS		NS_PER_US
#define CONTROL_NS		(5 * NS_PER_US)

static struct span index_span(const struct g17_channel *c, unsigned int offset)
{
	return FW_SPAN(c->state + offset, 4, FW_SHARED, c->name);
}

static u32 distance(u32 from, u32 to)
{
	return (to - from) % G17_RING_SLOTS;
}

static void set_consumer(struct g17_channel *c, unsigned int which, u32 value)
{
	c->consumers[which] = value;
	if (!c->g->wild_channels)
		mem_store(c->g->m, index_span(c, G17_CONSUMER(which)), value);
}

/* How many slots the host has published and the firmware not yet taken. */
static u32 count_new(struct g17_channel *c)
{
	struct model *m = c->g->m;
	u32 producer = mem_load(m, index_span(c, G17_PRODUCER));

	for (int i = 0; i < 2 && !c->g->wild_channels; i++) {
		u32 found = mem_load(m, index_span(c, G17_CONSUMER(i)));

		if (found != c->consumers[i])
			fatal(m, "firmware-cursor",
			      "the host changed the %s's consumer %d from %u to %u",
			      c->name, i, c->consumers[i], found);
	}
	if (producer >= G17_RING_SLOTS ||
	    distance(c->consumers[1], producer) < distance(c->consumers[1], c->consumers[0]))
		fatal(m, "channel-overflow",
		      "the %s's producer is %u with consumers %u and %u, expected it below 256 and not to overtake them",
		      c->name, producer, c->consumers[0], c->consumers[1]);
	return m->dead ? 0 : distance(c->consumers[0], producer);
}

static void take(struct g17_channel *c, u32 slots, u64 *wraps, u64 lag_ns)
{
	if (!slots)
		return;
	*wraps += (c->consumers[0] + slots) / G17_RING_SLOTS;
	c->suspect = false;
	set_consumer(c, 0, (c->consumers[0] + slots) % G17_RING_SLOTS);
	if (!c->timer.armed)
		timer_start(c->g->m, &c->timer,
			    c->g->steering.retire == RETIRE_LATE ? LATE_NS : lag_ns);
}

static void lag_expired(struct timer *timer)
{
	struct g17_channel *c = container_of(timer, struct g17_channel, timer);

	set_consumer(c, 1, c->consumers[0]);
}

static u64 slot_address(const struct g17_channel *c, u32 ahead)
{
	return c->ring + G17_SLOT_SIZE * ((c->consumers[0] + ahead) % G17_RING_SLOTS);
}

/* The 3D producer is read last: a host that is publishing another render may have moved it. */
void g17_render_doorbell(struct g17 *g)
{
	struct g17_channel *vertex = &g->channels[ENGINE_VERTEX];
	struct g17_channel *fragment = &g->channels[ENGINE_FRAGMENT];
	u32 renders = count_new(vertex), fragments = count_new(fragment);

	g->count.doorbells_render++;
	if (fragments < renders)
		fatal(g->m, "render-order",
		      "the TA channel has %u new slots and the 3D channel %u, expected 3D to be published first",
		      renders, fragments);
	for (u32 i = 0; i < renders && !g->m->dead; i++)
		g17_render_fetch(g, slot_address(vertex, i), slot_address(fragment, i));
	take(vertex, renders, &g->count.wraps_channel, CONSUMER_LAG_NS);
	take(fragment, renders, &g->count.wraps_channel, CONSUMER_LAG_NS);
	g17_schedule(g);
}

void g17_compute_doorbell(struct g17 *g)
{
	struct g17_channel *compute = &g->channels[ENGINE_COMPUTE];
	u32 jobs = count_new(compute);

	g->count.doorbells_compute++;
	for (u32 i = 0; i < jobs && !g->m->dead; i++)
		g17_compute_fetch(g, slot_address(compute, i));
	take(compute, jobs, &g->count.wraps_channel, CONSUMER_LAG_NS);
	g17_schedule(g);
}

void g17_control_doorbell(struct g17 *g)
{
	g->count.doorbells_control++;
	take(&g->control, count_new(&g->control), &g->count.wraps_control, CONTROL_NS);
}

/* Records that have no effect: their opcode, and then @words numbers of the host's choice. */
static void idle_record_layout(struct layout *l, unsigned int words)
{
	layout_skip(l, 0, 4 + 4 * words);
}

/* A tick comes just before its render, and holds the number of the render before that. */
static void take_tick(struct g17 *g, u32 number)
{
	u32 published = g->renders_fetched + count_new(&g->channels[ENGINE_VERTEX]);

	g->count.ticks++;
	if ((number <= g->last_tick || number >= published) && !g->m->dead)
		violation(g->m, "control-record",
			  "a render tick has %u, expected more than %u and less than %u, the renders so far",
			  number, g->last_tick, published);
	g->last_tick = number;
}

static void take_record(struct g17 *g, struct span span)
{
	u8 record[G17_CONTROL_SIZE];
	u32 opcode;

	if (!mem_read(g->m, span, record))
		return;
	opcode = get_le(record, 4);
	trace_hex(g->m, "control", record, sizeof(record), "\"opcode\":%u", opcode);

	switch (opcode) {
	case CONTROL_GROW:
	case CONTROL_LIMIT:
		g17_take_reply(g, record, span);
		break;
	case CONTROL_RELEASE:
		g17_queue_release(g, record, span);
		break;
	case CONTROL_OPERANDS:
		g17_operands_register(g, record, span);
		break;
	case CONTROL_TICK:
		take_tick(g, get_le(record + 4, 4));
		G17_CHECK(g->m, "control-record", span, record, idle_record_layout, 1);
		break;
	case CONTROL_OPENING:
	case CONTROL_DIAGNOSTIC:
		G17_CHECK(g->m, "control-record", span, record, idle_record_layout,
			  opcode == CONTROL_OPENING ? 0 : 2);
		break;
	default:
		fatal(g->m, "control-opcode",
		      "control record at %#lx has opcode %#x, expected 0x8, 0x9, 0x14 or 0x2e",
		      span.va, opcode);
	}
}

static void control_expired(struct timer *timer)
{
	struct g17_channel *c = container_of(timer, struct g17_channel, timer);

	for (u32 i = c->consumers[1]; i != c->consumers[0]; i = (i + 1) % G17_RING_SLOTS)
		take_record(c->g, FW_SPAN(c->ring + G17_CONTROL_SIZE * i, G17_CONTROL_SIZE,
					  FW_CACHED, "control record"));
	set_consumer(c, 1, c->consumers[0]);
	g17_schedule(c->g);
}

static struct g17_channel *channel(struct g17 *g, unsigned int index)
{
	return index < ENGINES ? &g->channels[index] : &g->control;
}

void g17_channels_go_wild(struct g17 *g)
{
	g->wild_channels = true;
	for (int i = 0; i <= ENGINES; i++)
		for (int which = 0; which < 2; which++)
			mem_store(g->m, index_span(channel(g, i), G17_CONSUMER(which)),
				  WILD_CURSOR);
}

void g17_channels_audit(struct g17 *g)
{
	for (int i = 0; i <= ENGINES; i++) {
		struct g17_channel *c = channel(g, i);
		u32 slots = count_new(c);

		if (slots && c->suspect)
			violation(g->m, "doorbell-missing",
				  "the %s has %u slots that no doorbell announced",
				  c->name, slots);
		c->suspect = slots && !c->suspect;
	}
}

void g17_channels_init(struct g17 *g)
{
	static const char *const names[] = { "TA channel", "3D channel", "compute channel" };

	for (int kind = 0; kind < ENGINES; kind++)
		g->channels[kind] = (struct g17_channel){
			g, names[kind], G17_WORK_STATE(G17_WORK_SET, kind),
			G17_WORK_RING(G17_WORK_SET, kind), .timer.expired = lag_expired,
		};
	g->control = (struct g17_channel){
		g, "control ring", G17_CONTROL_STATE(PRIMARY), G17_CONTROL_RING(PRIMARY),
		.timer.expired = control_expired,
	};
}
