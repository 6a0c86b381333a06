// SPDX-License-Identifier: GPL-2.0-only
/* Queues, channels, the control ring and the answer to a halt. */
#include "host.h"

#define QUEUES_VA	0xfffffc2300000000
#define LANE_SIZE	0xc000
#define QUEUE_SIZE	(G16_ENGINES * LANE_SIZE)
#define CAPACITY	0x500
#define CONTROL_TAIL	0xd60060
#define HALT_PHASE	(G16_STATUS_B + 0x4fb0)

static void store(struct host *h, u64 va, size_t size, u64 value)
{
	host_store(h, SPACE_FW, va, size, value);
}

static void reset_lane(struct host *h, struct host_queue *q, enum g16_engine engine)
{
	static const u64 masks[] = { ~0ull << 16, ~0ull << 32, ~0ull << 48, 0 };
	static u32 last_uuid = 1;
	struct host_lane *lane = &q->lanes[engine];
	u64 info = q->base + LANE_SIZE * engine;
	bool preempt = engine != G16_COMPUTE;

	*lane = (struct host_lane){
		info, info + 0x4000, info + 0x5040, info + 0x8000, lane->event_slot,
		.next_stamp = engine == G16_VERTEX ? 0xc00 : 0x100,
	};
	store(h, info + 0x00, 8, lane->pointers);
	store(h, info + 0x08, 8, lane->ring);
	store(h, info + 0x10, 8, q->job_list);
	store(h, info + 0x18, 8, info + 0xb0);
	store(h, info + 0x2c, 4, 0xffffffff);
	store(h, info + 0x30, 4, preempt ? q->priority : 0);
	store(h, info + 0x34, 4, q->priority);
	store(h, info + 0x38, 8, masks[q->priority]);
	store(h, info + 0x40, 4, !q->priority);
	store(h, info + 0x48, 4, !preempt || !q->priority ? 1 : q->priority == 1 ? 0 : q->priority);
	store(h, info + 0x4c, 4, 0xffffffff);
	store(h, info + 0x50, 4, ++last_uuid);
	store(h, info + 0xa4, 8, q->context);
	store(h, lane->pointers + 0x50, 4, CAPACITY);
	store(h, lane->fw_stamp, 4, lane->next_stamp - 0x100);
}

void host_queue_reset(struct host *h, struct host_queue *q)
{
	host_zero(h, SPACE_FW, q->base, QUEUE_SIZE);
	for (int engine = 0; engine < G16_ENGINES; engine++)
		reset_lane(h, q, engine);
	store(h, q->job_list + 8, 8, q->job_list);
	store(h, q->context, 2, 0xffff);
	store(h, q->context + 0x05, 1, 1);
	store(h, q->context + 0x26, 1, 2);
	store(h, q->context + 0x33, 1, 0xff);
}

void host_queue_init(struct host *h, struct host_queue *q, unsigned int priority)
{
	u64 base = QUEUES_VA + QUEUE_SIZE * h->queues;

	*q = (struct host_queue){ priority, base, base + 0x4100, base + 0x4140 };
	for (int engine = 0; engine < G16_ENGINES; engine++) {
		host_map(h, SPACE_FW, base + LANE_SIZE * engine, 0x4000, FW_CACHED);
		host_map(h, SPACE_FW, base + LANE_SIZE * engine + 0x4000, 0x8000, FW_SHARED);
		q->lanes[engine].event_slot = 32 + 3 * (h->queues % 32) + engine;
	}
	h->queues++;
	host_queue_reset(h, q);
}

void host_queue_destroy(struct host *h, struct host_queue *q)
{
	u8 record[G16_CONTROL_SIZE] = { 0x14 }, context[0x40];

	host_read(h, SPACE_FW, q->context, context, sizeof(context));
	record[0x08] = context[0x26];
	record[0x09] = context[0];
	record[0x0a] = context[1];
	record[0x0b] = context[4];
	put_le(record + 0x0c, 8, q->context);
	host_control(h, record);
	host_settle(h);
}

void host_append(struct host *h, struct host_queue *q, enum g16_engine engine, u64 item)
{
	struct host_lane *lane = &q->lanes[engine];

	store(h, lane->ring + 8 * lane->write, 8, item);
	lane->write = (lane->write + 1) % CAPACITY;
}

void host_write_barrier(struct host *h, u64 va, const struct host_lane *producer, u32 value,
			u32 own_value, u32 uuid, u32 kind)
{
	host_zero(h, SPACE_FW, va, G16_ITEM_SIZE);
	store(h, va, 4, 4);
	store(h, va + 0x04, 8, producer->fw_stamp);
	store(h, va + 0x0c, 8, producer->fw_stamp);
	store(h, va + 0x14, 4, value);
	store(h, va + 0x20, 4, producer->event_slot);
	store(h, va + 0x24, 4, own_value);
	store(h, va + 0x28, 4, uuid);
	store(h, va + 0x30, 4, kind);
}

static u64 tail_register(const struct host_queue *q, enum g16_engine engine)
{
	return 0xd60000 + 0x20 * engine + 8 * q->priority;
}

u64 host_fill_slot(struct host *h, struct host_queue *q, enum g16_engine engine)
{
	struct host_lane *lane = &q->lanes[engine];
	u64 slot = g16_channel_ring(engine, q->priority) +
		   G16_SLOT_SIZE * host_read_sgx(h, tail_register(q, engine));

	store(h, lane->pointers + 0x40, 4, lane->write);
	store(h, slot + 0x08, 8, lane->info);
	store(h, slot + 0x10, 4, engine);
	store(h, slot + 0x14, 2, lane->write);
	store(h, slot + 0x16, 1, lane->event_slot);
	store(h, slot + 0x17, 1, !lane->announced);
	lane->announced = true;
	lane->published = lane->write;
	return slot;
}

static void step_tail(struct host *h, u64 tail)
{
	host_write_sgx(h, tail, (host_read_sgx(h, tail) + 1) % G16_CHANNEL_SLOTS);
}

void host_move_tail(struct host *h, struct host_queue *q, enum g16_engine engine)
{
	step_tail(h, tail_register(q, engine));
}

void host_ring(struct host *h, struct host_queue *q, enum g16_engine engine)
{
	host_send(h, 0x21, 0x0083000000000000 + 4 * q->priority + (engine == G16_COMPUTE ? 2 : 0));
}

void host_publish(struct host *h, struct host_queue *q)
{
	static const enum g16_engine order[] = { G16_FRAGMENT, G16_VERTEX, G16_COMPUTE };
	bool announced[G16_ENGINES] = {};

	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		if (q->lanes[order[i]].write == q->lanes[order[i]].published)
			continue;
		host_fill_slot(h, q, order[i]);
		host_move_tail(h, q, order[i]);
		announced[order[i]] = true;
	}
	if (announced[G16_VERTEX] || announced[G16_FRAGMENT])
		host_ring(h, q, G16_VERTEX);
	if (announced[G16_COMPUTE])
		host_ring(h, q, G16_COMPUTE);
}

void host_control(struct host *h, const u8 record[G16_CONTROL_SIZE])
{
	u32 tail = host_read_sgx(h, CONTROL_TAIL);

	host_write(h, SPACE_FW, G16_CONTROL_RING + G16_CONTROL_SIZE * tail, record,
		   G16_CONTROL_SIZE);
	step_tail(h, CONTROL_TAIL);
	host_send(h, 0x21, 0x0084000000000011);
}

static bool answer(struct host *h, u32 phase, u32 reply)
{
	if (host_load(h, SPACE_FW, HALT_PHASE, 4) != phase)
		return false;
	store(h, HALT_PHASE, 4, reply);
	host_run(h, 20 * NS_PER_MS);
	return true;
}

bool host_recover(struct host *h)
{
	return answer(h, 1, 2) && answer(h, 3, 0);
}
