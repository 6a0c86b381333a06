// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The M4 firmware's state, for diagnosis
 *
 * Only memory is read, since the GPU may have no power. A channel's cursors are
 * registers, so they are given as the host last saw them.
 */

#include "fw/abi/agx_abi_control.h"
#include "fw/agx_history.h"
#include "fw/agx_snapshot.h"
#include "fw/g16/abi/agx_g16_abi_compute.h"
#include "fw/g16/abi/agx_g16_abi_render.h"
#include "fw/g16/agx_g16.h"
#include "fw/g16/agx_g16_lanes.h"
#include "fw/g16/agx_g16_snapshot.h"
#include "fw/g16/agx_g16_work.h"

/* The first 16 entries of the list of works that a halt caught. */
#define AGX_G16_HALT_LIST_BYTES	128

/**
 * struct agx_g16_part - what one engine has of a work slot
 * @work: the slot
 * @engine: which
 * @descriptor: in the slot, as are the rest
 * @size: of @descriptor
 * @driver_stamp: stored after the lane's stamp and the user's timestamps
 * @notifier: the whole command's
 * @barriers: where those before it would be
 * @max_barriers: how many places that is
 */
struct agx_g16_part {
	const struct agx_g16_work *work;
	enum agx_engine engine;
	const void *descriptor;
	size_t size;
	const __le32 *driver_stamp;
	const struct agx_g16_notifier *notifier;
	const struct agx_g16_barrier *barriers;
	unsigned int max_barriers;
};

static void agx_g16_snapshot_firmware(struct agx_g16 *g16, struct agx_snapshot *snapshot)
{
	agx_snapshot_begin(snapshot, AGX_DUMP_FIRMWARE);
	agx_snapshot_number(snapshot, "renders_published", g16->published[AGX_RENDER]);
	agx_snapshot_number(snapshot, "computes_published", g16->published[AGX_COMPUTE]);
	agx_snapshot_number(snapshot, "busy_queues", list_count_nodes(&g16->busy));
	agx_snapshot_flag(snapshot, "halt_pending", READ_ONCE(g16->halt.pending));
	agx_snapshot_number(snapshot, "halt_phase", le32_to_cpu(READ_ONCE(*g16->halt.phase)));
	agx_snapshot_number(snapshot, "halt_event_slot", (s32)READ_ONCE(g16->halt.event_slot));
	agx_snapshot_number(snapshot, "halt_count", le64_to_cpu(READ_ONCE(*g16->halt.count)));
	agx_snapshot_bytes(snapshot, "halt_list", g16->halt.list, AGX_G16_HALT_LIST_BYTES);
	agx_snapshot_number(snapshot, "recoveries", g16->halt.recoveries);
	agx_snapshot_end(snapshot);
}

static const char * const agx_g16_channel_names[AGX_G16_CHANNELS] = {
	"vertex0", "fragment0", "compute0", "vertex1", "fragment1", "compute1",
	"vertex2", "fragment2", "compute2", "vertex3", "fragment3", "compute3", "control",
};

static struct agx_received_ring agx_g16_rx_ring(struct agx_g16 *g16, enum agx_g16_rx_ring ring)
{
	static const char * const names[AGX_G16_RX_RINGS] = {
		[AGX_G16_RX_EVENT] = "event",
		[AGX_G16_RX_LOG] = "log0", "log1", "log2", "log3", "log4", "log5", "log6", "log7",
		"log8",
		[AGX_G16_RX_TRACE] = "trace",
		[AGX_G16_RX_STATS] = "statistics",
	};
	bool log = ring >= AGX_G16_RX_LOG && ring < AGX_G16_RX_TRACE;

	return (struct agx_received_ring){
		.name = names[ring],
		.state = g16->rx[ring],
		.entries = agx_g16_rx_entries(ring),
		.records = log ? NULL : g16->rx_records[ring],
		.typed = ring == AGX_G16_RX_EVENT,
	};
}

static void agx_g16_snapshot_rings(struct agx_g16 *g16, struct agx_snapshot *snapshot)
{
	struct agx_received_ring rings[AGX_G16_RX_RINGS];

	for (unsigned int number = 0; number < AGX_G16_CHANNELS; number++)
		agx_describe_channel(snapshot, agx_g16_channel_names[number],
				     &g16->channels[number]);

	for (int ring = 0; ring < AGX_G16_RX_RINGS; ring++) {
		rings[ring] = agx_g16_rx_ring(g16, ring);
		agx_describe_received_ring(snapshot, &rings[ring]);
	}
	for (int ring = 0; ring < AGX_G16_RX_RINGS; ring++)
		agx_describe_received_records(snapshot, &rings[ring]);

	agx_describe_control_records(snapshot, &g16->channels[AGX_G16_CONTROL_CHANNEL]);
}

static struct agx_g16_part agx_g16_part_of(const struct agx_g16_work *work,
					   enum agx_engine engine)
{
	const struct agx_g16_compute_slot *compute = work->pages.cpu;
	const struct agx_g16_render_slot *render = work->pages.cpu;

	if (engine == AGX_ENGINE_VERTEX)
		return (struct agx_g16_part){
			work, engine, &render->vertex, sizeof(render->vertex),
			&render->vertex_driver_stamp, &render->notifier,
			render->waits, ARRAY_SIZE(render->waits),
		};
	if (engine == AGX_ENGINE_FRAGMENT)
		return (struct agx_g16_part){
			work, engine, &render->fragment, sizeof(render->fragment),
			&render->fragment_driver_stamp, &render->notifier,
			&render->fragment_wait, 1,
		};

	return (struct agx_g16_part){
		work, engine, &compute->work, sizeof(compute->work),
		&compute->driver_stamp, &compute->notifier,
		compute->waits, ARRAY_SIZE(compute->waits),
	};
}

/* The slot may still hold barriers of an earlier command, to which the ring no longer points. */
static bool agx_g16_part_has_barrier(const struct agx_g16_part *part,
				     const struct agx_g16_barrier *barrier)
{
	const struct agx_g16_work *work = part->work;
	const struct agx_g16_lane_memory *lane = agx_g16_lane_memory(work->lanes, part->engine);
	u32 end = work->ring_end[part->engine] + AGX_G16_LANE_ENTRIES;
	u64 va = work->va + ((const void *)barrier - work->pages.cpu);

	if (part->engine == AGX_ENGINE_FRAGMENT)
		return true;

	for (unsigned int back = 1; back <= work->items; back++)
		if (le64_to_cpu(lane->ring[(end - back) % AGX_G16_LANE_ENTRIES]) == va)
			return true;

	return false;
}

static void agx_g16_begin_part(struct agx_snapshot *snapshot, enum agx_dump_type type,
			       const struct agx_g16_part *part)
{
	agx_snapshot_begin(snapshot, type);
	snapshot->identify(snapshot, part->work->command);
	agx_snapshot_text(snapshot, "engine", "%s", agx_engine_name(part->engine));
}

/* Returns whether all of them are met. A barrier watches a lane of its own queue. */
static bool agx_g16_snapshot_barriers(struct agx_snapshot *snapshot,
				      const struct agx_g16_part *part)
{
	bool all_met = true;

	for (unsigned int i = 0; i < part->max_barriers; i++) {
		const struct agx_g16_barrier *barrier = &part->barriers[i];
		u32 target = le32_to_cpu(barrier->wait_value);
		enum agx_engine producer;
		u32 stamp;

		if (!agx_g16_part_has_barrier(part, barrier))
			continue;

		producer = (le32_to_cpu(barrier->wait_event_slot) -
			    agx_g16_lane_event_slot(part->work->lanes, 0)) % AGX_ENGINES;
		stamp = agx_g16_lane_stamp(part->work->lanes, producer);
		all_met &= agx_g16_stamp_reached(stamp, target);

		agx_g16_begin_part(snapshot, AGX_DUMP_BARRIER, part);
		agx_snapshot_text(snapshot, "waits_for", "%s", agx_engine_name(producer));
		agx_snapshot_hex(snapshot, "stamp", stamp);
		agx_snapshot_hex(snapshot, "target", target);
		agx_snapshot_flag(snapshot, "met", agx_g16_stamp_reached(stamp, target));
		agx_snapshot_end(snapshot);
	}

	return all_met;
}

/* The first of the conditions for letting go of a work that does not hold yet. */
static const char *agx_g16_part_missing(struct agx_g16 *g16, const struct agx_g16_part *part)
{
	const struct agx_g16_work *work = part->work;
	enum agx_engine engine = part->engine;

	if (!agx_g16_work_left_engine(work, engine))
		return "stamp";
	if (!agx_g16_stamp_reached(le32_to_cpu(READ_ONCE(*part->driver_stamp)),
				   agx_g16_stamp_value(engine, work->ordinal)))
		return "report_stamp";
	if (READ_ONCE(part->notifier->linked))
		return "notifier";
	if (!agx_g16_lane_passed(work->lanes, engine, work->ring_end[engine]))
		return "lane";
	if (agx_g16_lane_channel(g16, work->lanes, engine)->acknowledged < work->tickets[engine])
		return "ring";

	return "nothing";
}

static void agx_g16_snapshot_part(struct agx_g16 *g16, struct agx_snapshot *snapshot,
				  const struct agx_g16_part *part)
{
	const struct agx_g16_work *work = part->work;
	enum agx_engine engine = part->engine;
	const struct agx_g16_lane_memory *lane = agx_g16_lane_memory(work->lanes, engine);
	const struct agx_channel *channel = agx_g16_lane_channel(g16, work->lanes, engine);
	u32 target = agx_g16_stamp_value(engine, work->ordinal);
	u32 stamp = agx_g16_lane_stamp(work->lanes, engine);
	bool finished = agx_g16_stamp_reached(stamp, target);
	bool next = stamp == agx_g16_stamp_before(target);
	bool unblocked = agx_g16_snapshot_barriers(snapshot, part);

	agx_g16_begin_part(snapshot, AGX_DUMP_WORK, part);
	agx_snapshot_text(snapshot, "state", "%s", finished ? "finished" : !next ? "queued" :
			  unblocked ? "runnable" : "blocked");
	agx_snapshot_text(snapshot, "missing", "%s", agx_g16_part_missing(g16, part));
	agx_snapshot_hex(snapshot, "target", target);
	agx_snapshot_hex(snapshot, "stamp", stamp);
	agx_snapshot_hex(snapshot, "report_stamp", le32_to_cpu(READ_ONCE(*part->driver_stamp)));
	agx_snapshot_number(snapshot, "context", work->context_slot);
	agx_snapshot_number(snapshot, "event_slot", agx_g16_lane_event_slot(work->lanes, engine));
	agx_snapshot_text(snapshot, "ring", "%s", agx_g16_channel_names[channel->number]);
	agx_snapshot_number(snapshot, "lane_position", work->ring_end[engine]);
	agx_snapshot_number(snapshot, "lane_write", work->lanes->lanes[engine].write);
	agx_snapshot_number(snapshot, "lane_read", le32_to_cpu(READ_ONCE(lane->pointers.read)));
	agx_snapshot_number(snapshot, "lane_done", le32_to_cpu(READ_ONCE(lane->pointers.done)));
	agx_snapshot_flag(snapshot, "suspect", work->suspect);
	if (next || agx_snapshot_is_roomy(snapshot))
		agx_snapshot_bytes(snapshot, "descriptor", part->descriptor, part->size);
	agx_snapshot_end(snapshot);
}

static void agx_g16_snapshot_works(struct agx_g16 *g16, struct agx_snapshot *snapshot,
				   const struct list_head *works)
{
	const struct agx_g16_work *work;

	list_for_each_entry(work, works, link) {
		enum agx_command_kind kind = work->command->kind;

		for (int engine = agx_g16_first_engine(kind); engine <= agx_g16_last_engine(kind);
		     engine++) {
			struct agx_g16_part part = agx_g16_part_of(work, engine);

			agx_g16_snapshot_part(g16, snapshot, &part);
		}
	}
}

void agx_g16_snapshot_locked(struct agx_fw *fw, struct agx_snapshot *snapshot)
{
	struct agx_g16 *g16 = to_agx_g16(fw);
	struct agx_g16_lanes *lanes;

	lockdep_assert_held(&fw->lock);

	agx_g16_snapshot_firmware(g16, snapshot);
	agx_g16_snapshot_rings(g16, snapshot);

	list_for_each_entry(lanes, &g16->busy, busy_link) {
		for (int kind = 0; kind < AGX_COMMAND_KINDS; kind++) {
			guard(spinlock_irq)(&g16->irq_lock);

			agx_g16_snapshot_works(g16, snapshot, &lanes->finished[kind]);
			agx_g16_snapshot_works(g16, snapshot, &lanes->running[kind]);
		}
	}
}
