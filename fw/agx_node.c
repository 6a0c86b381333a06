// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The GPU's node
 *
 * What probing has in common on all chips: properties for a pure parser to read,
 * suppliers, ranges of registers, and the two reasons to leave a GPU alone.
 */

#include <linux/device.h>
#include <linux/io.h>
#include <linux/of.h>
#include <linux/of_address.h>

#include "fw/agx_node.h"
#include "mmu/agx_pgtable.h"

static const void *agx_node_get(const void *node, const char *name, int *length)
{
	return of_get_property(node, name, length);
}

struct agx_props agx_node_props(struct device *dev)
{
	return (struct agx_props){ .get = agx_node_get, .node = dev->of_node };
}

/* With no domain the GPU may be off, and reading a register would then stop the machine. */
int agx_node_check_suppliers(struct agx_props *props)
{
	int length;

	agx_props_need(props, "power-domains", &length);
	agx_props_need(props, "mboxes", &length);
	return props->error;
}

static void agx_node_unmap(void *regs)
{
	iounmap((__force void __iomem *)regs);
}

/*
 * Maps the range called @name until the device is unbound, or logs why not. The GPU's ranges
 * contain each other and the mailboxes, so they cannot be claimed.
 */
void __iomem *agx_node_map(struct device *dev, const char *name, u64 min_size,
			   struct resource *res)
{
	int index = of_property_match_string(dev->of_node, "reg-names", name);
	void __iomem *regs;

	if (index < 0 || of_address_to_resource(dev->of_node, index, res)) {
		dev_err(dev, "reg has no \"%s\"; the boot loader must provide it\n", name);
		return IOMEM_ERR_PTR(-EINVAL);
	}
	if (!IS_ALIGNED(res->start, AGX_PAGE_SIZE) || resource_size(res) < min_size) {
		dev_err(dev, "reg \"%s\" is %pR; supported: at least %#llx bytes, page-aligned\n",
			name, res, min_size);
		return IOMEM_ERR_PTR(-EINVAL);
	}

	/* Unlike a plain ioremap(), this honours the bus's "nonposted-mmio". */
	regs = of_iomap(dev->of_node, index);
	if (!regs || devm_add_action_or_reset(dev, agx_node_unmap, (__force void *)regs))
		return IOMEM_ERR_PTR(-ENOMEM);
	return regs;
}

/* For what the GPU's identification register reads. */
int agx_node_check_id(struct device *dev, u32 id)
{
	if (id && id != U32_MAX)
		return 0;

	dev_err(dev, "the GPU does not respond: its ID reads as %#x\n", id);
	return -ENODEV;
}

int agx_node_refuse_used(struct device *dev)
{
	dev_err(dev,
		"the GPU's firmware has already been started, and cannot be taken over; reboot with this driver as its only user\n");
	return -EBUSY;
}
