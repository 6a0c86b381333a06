/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_LENDING_H
#define AGX_G17_LENDING_H

#include "fw/agx_command.h"

struct agx_g17;
struct agx_g17_lane;
struct agx_g17_vm;
struct agx_stock;
struct agx_stock_item;
struct agx_stock_ops;

/* For a kind's &struct agx_stock_ops, which has only its own way to create a lane. */
struct agx_g17 *agx_g17_of_stock(struct agx_stock *stock);
void agx_g17_lanes_add(struct agx_stock *stock, struct agx_stock_item *item);
void agx_g17_lanes_attach(struct agx_stock *stock, struct agx_stock_item *item);
void agx_g17_lanes_detach(struct agx_stock *stock, struct agx_stock_item *item);

void agx_g17_lanes_init(struct agx_g17 *g17, enum agx_command_kind kind,
			const struct agx_stock_ops *ops, unsigned int limit);

int agx_g17_lanes_reserve(struct agx_g17_vm *vm, enum agx_command_kind kind);
void agx_g17_lanes_cancel_locked(struct agx_g17_vm *vm, enum agx_command_kind kind);
struct agx_g17_lane *agx_g17_lanes_get_locked(struct agx_g17_vm *vm, enum agx_command_kind kind);

#endif /* AGX_G17_LENDING_H */
