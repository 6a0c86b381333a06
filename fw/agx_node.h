/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_NODE_H
#define AGX_NODE_H

#include "fw/agx_props.h"

struct device;
struct resource;

struct agx_props agx_node_props(struct device *dev);
int agx_node_check_suppliers(struct agx_props *props);
void __iomem *agx_node_map(struct device *dev, const char *name, u64 min_size,
			   struct resource *res);
int agx_node_check_id(struct device *dev, u32 id);
int agx_node_refuse_used(struct device *dev);

#endif /* AGX_NODE_H */
