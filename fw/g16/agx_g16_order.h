/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_ORDER_H
#define AGX_G16_ORDER_H

#include "fw/agx_command.h"

/* With 129 works and barriers on a lane, the firmware silently stops reporting. */
#define AGX_G16_LANE_MAX_WORKS	64
#define AGX_G16_LANE_MAX_ITEMS	120

/**
 * struct agx_g16_track - a firmware queue's commands of one kind, numbered from 1
 * @published: the latest
 * @retired: all up to this have retired
 * @timestamped: the latest that has user timestamps
 * @items: works, barriers and TVB items that unretired commands have on their first lane
 * @waited: for each kind, the latest command that this track has a barrier on
 * @waited_for_timestamps: the same, counting only barriers that cover timestamps
 */
struct agx_g16_track {
	u64 published;
	u64 retired;
	u64 timestamped;
	unsigned int items;
	u64 waited[AGX_COMMAND_KINDS];
	u64 waited_for_timestamps[AGX_COMMAND_KINDS];
};

struct agx_g16_order {
	struct agx_g16_track tracks[AGX_COMMAND_KINDS];
};

/**
 * struct agx_g16_dependency - one barrier
 * @kind: of the command that it waits for
 * @number: of that command
 * @timestamps: it waits until user timestamps are stored too
 */
struct agx_g16_dependency {
	enum agx_command_kind kind;
	u64 number;
	bool timestamps;
};

unsigned int agx_g16_order_add(struct agx_g16_order *order, const struct agx_command *command,
			       struct agx_g16_dependency dependencies[AGX_COMMAND_KINDS]);
unsigned int agx_g16_order_batch(const struct agx_g16_order *order,
				 const struct agx_command *commands, unsigned int count,
				 bool init_tvb);

#endif /* AGX_G16_ORDER_H */
