/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_DESCRIBE_H
#define AGX_DESCRIBE_H

#include <linux/types.h>

struct agx_command;
struct agx_device;
struct agx_sched_vm;
struct agx_snapshot;

void agx_describe_command(struct agx_snapshot *snapshot, const struct agx_command *command);
void agx_describe_device_locked(struct agx_snapshot *snapshot, struct agx_device *agx);
void agx_describe_vm(struct agx_snapshot *snapshot, const struct agx_sched_vm *vm, u64 address,
		     unsigned int neighbours);

#endif /* AGX_DESCRIBE_H */
