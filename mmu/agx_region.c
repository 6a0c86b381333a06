// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Reserved regions
 *
 * The boot loader describes the memory that the firmware already knows about as named
 * reserved-memory regions. They are usually in the kernel's linear map, so they are mapped
 * write-back, never with a second memory type, and their users maintain the caches by hand.
 */

#include <linux/device.h>
#include <linux/io.h>
#include <linux/of_reserved_mem.h>

#include "mmu/agx_pgtable.h"
#include "mmu/agx_region.h"

int agx_region_map(struct agx_region *region, struct device *dev, const char *name)
{
	struct resource *res = &region->res;
	int err;

	err = of_reserved_mem_region_to_resource_byname(dev->of_node, name, res);
	if (err)
		return dev_err_probe(dev, err,
				     "memory region \"%s\" is missing or disabled; the boot loader must provide it\n",
				     name);
	res->name = name;

	if (!res->start || !resource_size(res) || res->end >> AGX_PA_BITS ||
	    !IS_ALIGNED(res->start | resource_size(res), AGX_PAGE_SIZE))
		return dev_err_probe(dev, -EINVAL,
				     "memory region \"%s\" is %pR; it must be whole 16 KiB pages, above 0 and below 2^%d\n",
				     name, res, AGX_PA_BITS);

	region->cpu = devm_memremap(dev, res->start, resource_size(res), MEMREMAP_WB);
	if (IS_ERR(region->cpu))
		return dev_err_probe(dev, PTR_ERR(region->cpu),
				     "cannot map memory region \"%s\" at %pR\n", name, res);

	return 0;
}

int agx_regions_check_disjoint(struct device *dev, const struct agx_region *const *regions,
			       unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		for (unsigned int j = 0; j < i; j++) {
			const struct resource *a = &regions[j]->res, *b = &regions[i]->res;

			if (resource_overlaps(a, b))
				return dev_err_probe(dev, -EINVAL,
						     "memory regions \"%s\" %pR and \"%s\" %pR overlap\n",
						     a->name, a, b->name, b);
		}
	}

	return 0;
}
