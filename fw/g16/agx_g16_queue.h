/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_QUEUE_H
#define AGX_G16_QUEUE_H

#include "fw/agx_backend.h"
#include "fw/agx_stock.h"

struct agx_g16;
struct agx_g16_lanes;
struct agx_g16_vm;

/**
 * struct agx_g16_queue - a UAPI queue on the M4
 * @base: what the other layers see
 * @g16: the device
 * @vm: its VM
 * @borrower: its share of the firmware queues
 * @lanes: the one that it has, while a job holds it; under &agx_fw.lock
 */
struct agx_g16_queue {
	struct agx_fw_queue base;
	struct agx_g16 *g16;
	struct agx_g16_vm *vm;
	struct agx_borrower borrower;
	struct agx_g16_lanes *lanes;
};

static inline struct agx_g16_queue *to_agx_g16_queue(struct agx_fw_queue *queue)
{
	return container_of(queue, struct agx_g16_queue, base);
}

struct agx_fw_queue *agx_g16_queue_create(struct agx_fw_vm *vm, u32 priority, u64 shader_base);
void agx_g16_queue_destroy(struct agx_fw_queue *base);

const char *agx_g16_check(struct agx_fw_queue *base, const struct agx_command *command);
int agx_g16_reserve(struct agx_fw_queue *base, struct agx_command *command);
void agx_g16_unreserve_locked(struct agx_fw_queue *base, struct agx_command *command);
int agx_g16_acquire_locked(struct agx_fw_queue *base, unsigned long kinds);
void agx_g16_release_locked(struct agx_fw_queue *base, unsigned long kinds);

#endif /* AGX_G16_QUEUE_H */
