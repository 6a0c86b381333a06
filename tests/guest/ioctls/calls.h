/* SPDX-License-Identifier: GPL-2.0-only */
/* Random calls of every ioctl, on a file that several processes and threads use at once. */
#ifndef GUEST_CALLS_H
#define GUEST_CALLS_H

#include "job.h"

#define ARENA_SLOTS	8

/**
 * struct tally - what all callers have done, in memory that they share
 * @calls: ioctls made
 * @refused: those that failed
 * @submits: those that were submits
 * @further_commands: commands in these, other than the first of each
 */
struct tally {
	u64 calls;
	u64 refused;
	u64 submits;
	u64 further_commands;
};

/**
 * struct arena - one open file and the ids that were last seen on it
 * @c: a client, whose VM and streams make most submits valid
 * @commands: a valid command of each kind
 * @stamps: a timestamp buffer for them
 * @vms: further VMs, with nothing that a command needs
 * @queues: queues, most of them on the client's VM
 * @buffers: GEM handles
 * @objects: timestamp objects
 * @binaries: binary sync objects
 * @timeline: a timeline sync object
 * @point: the last point that was given out on it
 *
 * It lies in shared memory and has no lock: an id that another caller has just closed is
 * part of the test.
 */
struct arena {
	struct client *c;
	struct command commands[KINDS];
	struct stamps stamps;
	u32 vms[ARENA_SLOTS];
	u32 queues[ARENA_SLOTS];
	u32 buffers[ARENA_SLOTS];
	u32 objects[ARENA_SLOTS];
	u32 binaries[ARENA_SLOTS];
	u32 timeline;
	u64 point;
};

/* One thread. Its choices follow from @seed, but their order among threads does not. */
struct caller {
	struct arena *arena;
	struct tally *tally;
	unsigned int seed;
	struct job job;
};

void arena_open(struct arena *arena);

/* Fails if a fence of the arena does not signal. No caller may be left. */
void arena_close(struct arena *arena);

void call_at_random(struct caller *caller);

#endif /* GUEST_CALLS_H */
