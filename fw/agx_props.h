/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_PROPS_H
#define AGX_PROPS_H

#include <linux/compiler.h>
#include <linux/types.h>

/**
 * struct agx_props - a reader of one node's properties
 * @get: returns a property's bytes and their number, or NULL if it is absent
 * @node: first argument of @get
 * @error: 0, or the errno of the first refusal
 * @why: that refusal, saying what was found and what is supported
 */
struct agx_props {
	const void *(*get)(const void *node, const char *name, int *length);
	const void *node;
	int error;
	char why[192];
};

__printf(3, 4) void agx_props_refuse(struct agx_props *props, int error, const char *format, ...);
bool agx_props_has(const struct agx_props *props, const char *name);
const void *agx_props_need(struct agx_props *props, const char *name, int *length);
const void *agx_props_need_exactly(struct agx_props *props, const char *name, int length);
u32 agx_props_be32(struct agx_props *props, const char *name);
u32 agx_props_le32(struct agx_props *props, const char *name, u32 fallback);
void agx_props_check_range(struct agx_props *props, const char *name, u32 value, u32 min, u32 max);
void agx_props_check_firmware(struct agx_props *props, const char *build);

#endif
