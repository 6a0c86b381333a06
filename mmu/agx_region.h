/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_REGION_H
#define AGX_REGION_H

#include <linux/ioport.h>

struct device;

/**
 * struct agx_region - memory that the boot loader reserved for the GPU
 * @res: its physical addresses
 * @cpu: a write-back mapping of all of it
 */
struct agx_region {
	struct resource res;
	void *cpu;
};

/* Maps the "memory-region" called @name until the device is unbound, or logs why not. */
int agx_region_map(struct agx_region *region, struct device *dev, const char *name);

/* Fails, with a message, if any two of @regions overlap. */
int agx_regions_check_disjoint(struct device *dev, const struct agx_region *const *regions,
			       unsigned int count);

#endif /* AGX_REGION_H */
