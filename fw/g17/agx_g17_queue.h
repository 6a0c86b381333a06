/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_QUEUE_H
#define AGX_G17_QUEUE_H

#include "fw/agx_fw.h"

struct agx_g17;
struct agx_g17_lane;
struct agx_g17_vm;

/**
 * struct agx_g17_queue - a UAPI queue on the A18 Pro
 * @base: what the other layers see
 * @g17: the device
 * @vm: where its commands run
 * @in_flight: how many of each kind are published and have not retired
 * @line: the one in which it waits, or NULL
 * @line_link: in that
 *
 * &agx_fw.lock covers all that changes.
 */
struct agx_g17_queue {
	struct agx_fw_queue base;
	struct agx_g17 *g17;
	struct agx_g17_vm *vm;
	unsigned int in_flight[AGX_COMMAND_KINDS];
	struct list_head *line;
	struct list_head line_link;
};

struct agx_fw_queue *agx_g17_queue_create(struct agx_fw_vm *vm, u32 priority, u64 shader_base);
void agx_g17_queue_destroy(struct agx_fw_queue *base);

const char *agx_g17_check(struct agx_fw_queue *base, const struct agx_command *command);
int agx_g17_reserve(struct agx_fw_queue *base, struct agx_command *command);
void agx_g17_unreserve_locked(struct agx_fw_queue *base, struct agx_command *command);
int agx_g17_publish_locked(struct agx_fw_queue *base, struct agx_command *commands,
			   unsigned int count);
void agx_g17_queue_retire_locked(struct agx_g17_queue *queue, struct agx_g17_lane *lane,
				 struct agx_command *command);

#endif /* AGX_G17_QUEUE_H */
