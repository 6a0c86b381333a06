// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The A18 Pro firmware's state, for diagnosis
 *
 * Only memory is read. No register is known to record a fault, and one that is read
 * while the GPU has no power stops the machine.
 */

#include "fw/agx_history.h"
#include "fw/agx_snapshot.h"
#include "fw/g17/agx_g17.h"
#include "fw/g17/agx_g17_snapshot.h"
#include "fw/g17/agx_g17_work.h"

#define AGX_G17_LOG_ENTRIES	256
#define AGX_G17_RINGS_EACH	4

static const char * const agx_g17_channel_names[AGX_G17_CHANNELS] = {
	"vertex2", "fragment2", "compute2", "control",
};

static void agx_g17_snapshot_firmware(struct agx_g17 *g17, struct agx_snapshot *snapshot)
{
	const struct agx_g17_coprocessor *coprocessors = g17->boot.coprocessors;

	agx_snapshot_begin(snapshot, AGX_DUMP_FIRMWARE);
	agx_snapshot_number(snapshot, "renders_published", g17->lanes[AGX_RENDER].published);
	agx_snapshot_number(snapshot, "computes_published", g17->lanes[AGX_COMPUTE].published);
	agx_snapshot_number(snapshot, "busy_lanes", list_count_nodes(&g17->busy));
	agx_snapshot_text(snapshot, "start_up", "%s", agx_g17_phase_name(g17->opening.phase));
	agx_snapshot_flag(snapshot, "primary_lost",
			  agx_link_is_broken(&coprocessors[AGX_G17_PRIMARY].link));
	agx_snapshot_flag(snapshot, "secondary_lost",
			  agx_link_is_broken(&coprocessors[AGX_G17_SECONDARY].link));
	agx_snapshot_end(snapshot);
}

static void agx_g17_snapshot_rings_of(struct agx_g17 *g17, struct agx_snapshot *snapshot,
				      enum agx_g17_instance instance)
{
	static const char * const names[AGX_G17_INSTANCES][AGX_G17_RINGS_EACH] = {
		{ "event", "log0", "trace", "statistics" },
		{ "secondary_event", "secondary_log0", "secondary_trace", "secondary_statistics" },
	};
	const struct agx_g17_status_a *status = &g17->state->status_a[instance];
	const char * const *name = names[instance];
	const struct agx_received_ring rings[AGX_G17_RINGS_EACH] = {
		{ name[0], &status->report_state, AGX_EVENT_RECORDS, status->reports, true },
		{ name[1], &status->log_state, AGX_G17_LOG_ENTRIES },
		{ name[2], &status->trace_state, ARRAY_SIZE(status->trace), status->trace },
		{ name[3], &status->statistics_state, ARRAY_SIZE(status->statistics),
		  status->statistics },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(rings); i++) {
		agx_describe_received_ring(snapshot, &rings[i]);
		agx_describe_received_records(snapshot, &rings[i]);
	}
}

static const char *agx_g17_sign_name(enum agx_g17_sign sign)
{
	static const char * const names[] = {
		[AGX_G17_SIGN_TIMES] = "end_time",
		[AGX_G17_SIGN_STATUS] = "status",
		[AGX_G17_SIGN_REPORT] = "report",
		[AGX_G17_SIGN_LANE] = "lane",
		[AGX_G17_SIGN_RING] = "ring",
		[AGX_G17_SIGNS] = "nothing",
	};

	return names[sign];
}

static size_t agx_g17_descriptor_size(enum agx_engine engine)
{
	static const size_t sizes[AGX_ENGINES] = {
		[AGX_ENGINE_VERTEX] = sizeof(struct agx_g17_vertex_descriptor),
		[AGX_ENGINE_FRAGMENT] = sizeof(struct agx_g17_fragment_descriptor),
		[AGX_ENGINE_COMPUTE] = sizeof(struct agx_g17_compute_descriptor),
	};

	return sizes[engine];
}

/* @first says that the feed has no earlier job that is unfinished. Returns whether this is. */
static bool agx_g17_snapshot_job(struct agx_snapshot *snapshot, struct agx_g17_lane *lane,
				 const struct agx_g17_work *work, unsigned int i, bool first)
{
	struct agx_g17_firmware_times times = agx_g17_work_times(work);
	bool blocked = i && !agx_g17_work_left_engine(work, i - 1);
	bool finished = agx_g17_work_left_engine(work, i);
	const struct agx_g17_feed *feed = &lane->feeds[i];
	enum agx_engine engine = feed->args.engine;

	agx_snapshot_begin(snapshot, AGX_DUMP_WORK);
	snapshot->identify(snapshot, work->command);
	agx_snapshot_text(snapshot, "engine", "%s", agx_engine_name(engine));
	agx_snapshot_text(snapshot, "state", "%s", finished ? "finished" : !first ? "queued" :
			  blocked ? "blocked" : "runnable");
	agx_snapshot_text(snapshot, "missing", "%s",
			  agx_g17_sign_name(agx_g17_work_missing(lane, work)));
	agx_snapshot_number(snapshot, "context", feed->args.context);
	agx_snapshot_number(snapshot, "event_slot", feed->args.number);
	agx_snapshot_number(snapshot, "job_number", work->index + 1);
	agx_snapshot_text(snapshot, "ring", "%s", agx_g17_channel_names[engine]);
	agx_snapshot_number(snapshot, "lane_position", work->entries[i].write);
	agx_snapshot_number(snapshot, "lane_write", feed->write);
	agx_snapshot_number(snapshot, "lane_read", agx_cache_read_word(&feed->pointers->read));
	agx_snapshot_number(snapshot, "lane_done", agx_cache_read_word(&feed->pointers->done));
	agx_snapshot_number(snapshot, "start_time", le64_to_cpu(times.start));
	agx_snapshot_number(snapshot, "end_time", le64_to_cpu(times.end));
	if (work->statuses[i])
		agx_snapshot_bytes(snapshot, "status", work->statuses[i],
				   sizeof(*work->statuses[i]));
	if ((first && !finished) || agx_snapshot_is_roomy(snapshot))
		agx_snapshot_bytes(snapshot, "descriptor", work->descriptors[i],
				   agx_g17_descriptor_size(engine));
	agx_snapshot_end(snapshot);

	return !finished;
}

static void agx_g17_snapshot_lane(struct agx_snapshot *snapshot, struct agx_g17_lane *lane)
{
	bool held_up[AGX_G17_MAX_FEEDS] = {};

	guard(spinlock_irq)(&lane->g17->irq_lock);

	for (u64 ordinal = lane->retired; ordinal < lane->published; ordinal++)
		for (unsigned int i = 0; i < lane->type->feeds; i++)
			held_up[i] |= agx_g17_snapshot_job(snapshot, lane,
							   agx_g17_lane_work(lane, ordinal), i,
							   !held_up[i]);
}

void agx_g17_snapshot_locked(struct agx_fw *fw, struct agx_snapshot *snapshot)
{
	struct agx_g17 *g17 = to_agx_g17(fw);
	struct agx_g17_lane *lane;

	lockdep_assert_held(&fw->lock);

	agx_g17_snapshot_firmware(g17, snapshot);

	scoped_guard(spinlock_irq, &g17->irq_lock)
		for (unsigned int i = 0; i < AGX_G17_CHANNELS; i++)
			agx_describe_channel(snapshot, agx_g17_channel_names[i], &g17->channels[i]);
	for (int instance = 0; instance < AGX_G17_INSTANCES; instance++)
		agx_g17_snapshot_rings_of(g17, snapshot, instance);
	agx_describe_control_records(snapshot, &g17->channels[AGX_G17_CONTROL]);

	list_for_each_entry(lane, &g17->busy, busy_link)
		agx_g17_snapshot_lane(snapshot, lane);
}
