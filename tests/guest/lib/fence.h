/* SPDX-License-Identifier: GPL-2.0-only */
/* Sync objects, sync files, and fences that a test signals by hand. */
#ifndef GUEST_FENCE_H
#define GUEST_FENCE_H

#include "client.h"

u32 sync_create(struct client *c);
void sync_destroy(struct client *c, u32 sync);
bool sync_has_fence(struct client *c, u32 sync);
bool sync_is_signalled(struct client *c, u32 sync);
u32 sync_from_file(struct client *c, int file);
int sync_to_file(struct client *c, u32 sync);

/* These wait for the fence, and return 0 or its error as a positive errno. */
int sync_file_result(int file);
int sync_result(struct client *c, u32 sync);

bool sync_file_is_signalled(int file);

void timeline_wait(struct client *c, u32 sync, u64 point);
u64 timeline_reached(struct client *c, u32 sync);

/* Another driver's fence, in @sync, that stays unsignalled until gate_open(). */
struct gate {
	int timeline;
	u32 sync;
};

struct gate gate_create(struct client *c);
void gate_open(struct gate *gate);

#endif /* GUEST_FENCE_H */
