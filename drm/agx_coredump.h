/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_COREDUMP_H
#define AGX_COREDUMP_H

#include <linux/workqueue.h>

#include "fw/agx_snapshot.h"
#include "mmu/agx_vm.h"

struct agx_device;
struct agx_sched_vm;

/**
 * struct agx_coredump - the dump of an incident
 * @buffer: holds it
 * @taken: set from its capture until it is dismissed
 * @snapshot: the dump so far
 * @work: finishes it
 * @vm: a counted reference to the culprit's VM, or NULL
 * @vm_use: keeps its mappings, should the culprit exit as soon as its job has failed
 * @address: of the fault, or else of the culprit's control stream
 *
 * Whoever sets @taken fills the rest in, and passes it to @work.
 */
struct agx_coredump {
	void *buffer;
	atomic_t taken;
	struct agx_snapshot snapshot;
	struct work_struct work;
	struct agx_sched_vm *vm;
	struct agx_vm_use vm_use;
	u64 address;
};

void agx_coredump_init(struct agx_device *agx);

#endif /* AGX_COREDUMP_H */
