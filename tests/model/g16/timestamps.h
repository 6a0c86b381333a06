/* SPDX-License-Identifier: GPL-2.0-only */
/* The timestamp operations, which every kind of microsequence has around its wait. */
#ifndef MODEL_G16_TIMESTAMPS_H
#define MODEL_G16_TIMESTAMPS_H

#include "exec.h"

/* In a timestamp operation, the pointer to the user's pair of destinations. */
#define G16_TIMESTAMP_USER_PAIR	0x24

/**
 * struct g16_timestamp_ops - where a kind of work keeps what the operations name
 * @at: offset of the first operation in the microsequence
 * @time_word: offset in the descriptor of the firmware's scratch time
 * @internal_pair: the same, of the pointers to the internal start and end times
 * @unknown: the same, of two words of unknown use
 * @internal_class: the memory class of the internal times
 * @user_pair_class: the memory class of the user's pair
 */
struct g16_timestamp_ops {
	unsigned int at;
	unsigned int time_word;
	unsigned int internal_pair;
	unsigned int unknown[2];
	enum mem_class internal_class;
	enum mem_class user_pair_class;
};

enum { G16_START, G16_END };

/**
 * struct g16_timestamps - one work's destinations, each 0 if it has none
 * @ops: its kind
 * @internal: for the 24 MHz times
 * @user_pair: where @user was read from
 * @user: for the user's times, in nanoseconds
 * @start_ticks: the internal start time
 */
struct g16_timestamps {
	const struct g16_timestamp_ops *ops;
	u64 internal[2];
	u64 user_pair;
	u64 user[2];
	u64 start_ticks;
};

/* Checks the timestamp and wait operations in @microsequence, and the destinations. */
void g16_timestamps_fetch(struct g16_executor *x, struct g16_work *work,
			  const struct g16_timestamp_ops *ops, struct layout *microsequence,
			  u64 user_pair, struct g16_timestamps *ts);

void g16_timestamps_start(struct model *m, struct g16_timestamps *ts);
void g16_timestamps_engine_done(struct model *m, const struct g16_timestamps *ts);
void g16_timestamps_complete(struct model *m, const struct g16_timestamps *ts);

#endif /* MODEL_G16_TIMESTAMPS_H */
