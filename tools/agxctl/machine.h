/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine's GPU as the device tree and sysfs show it, whether or not a driver is loaded. */
#ifndef AGXCTL_MACHINE_H
#define AGXCTL_MACHINE_H

#include "text.h"

#define DEVICE_TREE	"/sys/firmware/devicetree/base"
#define SUPPORTED_CHIPS	"the base M4 and the A18 Pro"

struct contract;

/* @soc and @gpu are shell patterns for a compatible string of the root and of the GPU's node. */
struct chip {
	const char *name;
	const char *soc;
	const char *gpu[2];
	/* A chip that the driver supports has the first, and any other the second. */
	const struct contract *contract;
	const char *advice;
};

/* The folder of the node of an Apple GPU, or NULL. */
const char *gpu_node(void);

/* The chip by its GPU's node or else by the tree's root, or NULL if it is not a known one. */
const struct chip *machine_chip(void);

bool has_supported_gpu(void);

struct list node_strings(const char *node, const char *property);
bool node_is_enabled(const char *node);

/* The node that cell @index of @property refers to, or NULL. */
const char *node_reference(const char *node, const char *property, size_t index);

/* The sysfs folder of the platform device of @node, or NULL. @node may be NULL. */
const char *node_device(const char *node);

/* The name of the driver that is bound to it, or NULL. */
const char *node_driver(const char *node);

#endif /* AGXCTL_MACHINE_H */
