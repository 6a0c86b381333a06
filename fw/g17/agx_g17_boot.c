// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Starting the A18 Pro's coprocessors
 *
 * The firmware is already in RAM, and starts once per boot of the machine. So all
 * that can be expected to fail comes first:
 *
 * 1. agx_g17_boot_prepare() checks the device tree and builds the init data. It
 *    touches no register of the GPU, and devm undoes it.
 * 2. agx_g17_boot_power_up() checks that neither coprocessor has run, and only then
 *    writes the first registers.
 * 3. agx_g17_boot_start() runs both. From here on nothing is freed, even after a
 *    failure. They then wait for their init data, which the opening sends.
 *
 * Each phase logs its own failure. All of it runs in probe, with no lock.
 */

#include <linux/bitfield.h>
#include <linux/device.h>
#include <linux/io.h>
#include <linux/of.h>

#include <uapi/drm/asahi_drm.h>

#include "fw/agx_node.h"
#include "fw/g17/agx_g17_boot.h"
#include "fw/g17/agx_g17_image.h"
#include "fw/g17/agx_g17_lane_map.h"
#include "mmu/agx_mmu.h"
#include "mmu/agx_space.h"

/* Clearing the contexts below this one stops the coprocessors from starting. */
#define FIRST_STALE_CONTEXT	3

static int map_regions(struct agx_g17_boot *boot, struct agx_props *props)
{
	struct agx_region *regions[AGX_G17_REGIONS] = {
		[AGX_G17_REGION_TTBS] = &boot->mmu->ttbs,
		[AGX_G17_REGION_PAGETABLES] = &boot->mmu->pagetables,
		[AGX_G17_REGION_L2] = &boot->mmu->l2,
		[AGX_G17_REGION_HANDOFF] = &boot->handoff,
		[AGX_G17_REGION_FIRMWARE] = &boot->coprocessors[AGX_G17_PRIMARY].data,
		[AGX_G17_REGION_FIRMWARE_SECONDARY] = &boot->coprocessors[AGX_G17_SECONDARY].data,
	};
	struct device *dev = boot->mmu->dev;
	int err;

	for (int i = 0; i < AGX_G17_REGIONS; i++) {
		err = regions[i]->cpu ? 0 : agx_region_map(regions[i], dev, agx_g17_region_name(i));
		if (err)
			return err;
	}

	err = agx_regions_check_disjoint(dev, (const struct agx_region **)regions, AGX_G17_REGIONS);
	for (int i = 0; !err && i < AGX_G17_REGIONS; i++)
		err = agx_g17_check_region(props, i, regions[i]->res.start,
					   resource_size(&regions[i]->res));

	return err;
}

static int read_node(struct agx_g17_boot *boot, const struct agx_g17_chip *chip)
{
	struct agx_props props = agx_node_props(boot->mmu->dev);
	int err;

	err = agx_g17_platform_parse(&boot->platform, &props, chip) ?:
	      agx_node_check_suppliers(&props) ?: map_regions(boot, &props);
	if (props.error)
		dev_err(boot->mmu->dev, "%s\n", props.why);

	return err;
}

static int connect(struct agx_g17_boot *boot, enum agx_g17_instance instance,
		   const struct agx_link_events *events)
{
	struct agx_g17_coprocessor *coprocessor = &boot->coprocessors[instance];
	const char *name = agx_g17_instance_name(instance);
	struct device *dev = boot->mmu->dev;
	int mailbox = of_property_match_string(dev->of_node, "mbox-names", name);
	struct agx_link_config config = {
		.data = &coprocessor->data,
		.mailbox = mailbox,
		.handshake = AGX_HANDSHAKE_ECHO,
		.crash_buffer_optional = true,
		.events = events,
		.cookie = coprocessor,
	};
	struct resource res;

	if (mailbox < 0)
		return dev_err_probe(dev, -EINVAL,
				     "mbox-names has no \"%s\"; the boot loader must provide it\n",
				     name);

	config.asc = agx_node_map(dev, instance == AGX_G17_PRIMARY ? "asc" : "asc-secondary",
				  AGX_PAGE_SIZE, &res);
	if (IS_ERR(config.asc))
		return PTR_ERR(config.asc);

	coprocessor->boot = boot;
	coprocessor->instance = instance;

	return agx_link_init(&coprocessor->link, dev, &config);
}

static int map_window(struct agx_space *firmware, const struct agx_g17_window *window)
{
	u64 va = (AGX_G17_VA_WINDOWS + window->offset) & AGX_PAGE_MASK;
	u64 pa = window->pa & AGX_PAGE_MASK;
	u64 size = ALIGN(window->pa + window->size, AGX_PAGE_SIZE) - pa;
	int err = agx_space_prepare(firmware, va, size);

	if (!err)
		agx_space_map_phys(firmware, va, pa, size, AGX_PROT_FW_MMIO);

	return err;
}

static void *image_at(const void *memory, u64 va)
{
	return agx_g17_memory_cpu(memory, va);
}

/* Neither the firmware nor the GPU has seen the tables, so nothing has to be unmapped. */
static void free_unless_kept(void *data)
{
	struct agx_g17_memory *memory = data;

	if (!memory->mmu->kept)
		agx_g17_memory_free(memory);
}

static int build_memory(struct agx_g17_boot *boot)
{
	const struct agx_g17_chip *chip = boot->platform.chip;
	struct agx_g17_memory *memory = &boot->memory;
	int err;

	agx_g17_memory_init(memory, boot->mmu);
	agx_g17_memory_add_runs(memory, &chip->memory);
	agx_g17_memory_add_runs(memory, &agx_g17_render_memory);
	agx_g17_memory_add_runs(memory, &agx_g17_primer_memory);
	err = devm_add_action_or_reset(boot->mmu->dev, free_unless_kept, memory) ?: memory->error;

	for (unsigned int slot = 0; !err && slot < chip->window_count; slot++)
		if (chip->windows[slot].size)
			err = map_window(boot->mmu->firmware, &chip->windows[slot]);
	if (err)
		return err;

	agx_g17_encode_image(&(struct agx_g17_image){ image_at, memory }, &boot->platform);
	agx_g17_memory_map(memory);

	return 0;
}

/**
 * agx_g17_boot_prepare() - do all that needs no register
 * @boot: zeroed
 * @mmu: the GPU's
 * @chip: which GPU that is
 * @events: called from agx_g17_boot_start() on
 *
 * Return: 0 or an error, which can be -EPROBE_DEFER.
 */
int agx_g17_boot_prepare(struct agx_g17_boot *boot, struct agx_mmu *mmu,
			 const struct agx_g17_chip *chip, const struct agx_link_events *events)
{
	struct resource res;

	boot->mmu = mmu;
	boot->sgx = agx_node_map(mmu->dev, "sgx", AGX_G17_SGX_BUS_1 + sizeof(u32), &res);
	if (IS_ERR(boot->sgx))
		return PTR_ERR(boot->sgx);

	/* The mailboxes come before the memory, so that a deferred probe is cheap. */
	return read_node(boot, chip) ?: connect(boot, AGX_G17_PRIMARY, events) ?:
	       connect(boot, AGX_G17_SECONDARY, events) ?: build_memory(boot);
}

static void enable_bus(struct agx_g17_boot *boot, u32 reg)
{
	writel(readl(boot->sgx + reg) | AGX_G17_BUS_ENABLE, boot->sgx + reg);
}

/**
 * agx_g17_boot_power_up() - make the GPU ready for its firmware
 * @boot: prepared
 *
 * Return: 0, or an error, in which case nothing has been written.
 */
int agx_g17_boot_power_up(struct agx_g17_boot *boot)
{
	struct device *dev = boot->mmu->dev;

	boot->version = readl(boot->sgx + AGX_G17_SGX_VERSION);
	boot->counts = readl(boot->sgx + AGX_G17_SGX_COUNTS);
	boot->core_mask = readl(boot->sgx + AGX_G17_SGX_CORE_MASK);

	if (agx_node_check_id(dev, boot->version) || agx_node_check_id(dev, boot->counts) ||
	    agx_node_check_id(dev, boot->core_mask))
		return -ENODEV;

	for (int instance = 0; instance < AGX_G17_INSTANCES; instance++)
		if (!agx_link_is_cold(&boot->coprocessors[instance].link))
			return agx_node_refuse_used(dev);

	enable_bus(boot, AGX_G17_SGX_BUS_0);
	enable_bus(boot, AGX_G17_SGX_BUS_1);

	/* The reserved regions keep their contents over a reboot. */
	agx_mmu_clear_contexts(boot->mmu, FIRST_STALE_CONTEXT);
	agx_mmu_clear_l2(boot->mmu);

	return 0;
}

/* Fills in the chip's part of @params. Valid after agx_g17_boot_power_up(). */
void agx_g17_boot_describe(const struct agx_g17_boot *boot, struct drm_asahi_params_global *params)
{
	const struct agx_g17_chip *chip = boot->platform.chip;

	params->gpu_generation = chip->generation;
	params->gpu_variant = chip->variant;
	params->gpu_revision = FIELD_GET(AGX_G17_VERSION_REVISION, boot->version);
	params->chip_id = chip->id;
	params->num_dies = FIELD_GET(AGX_G17_COUNTS_DIES, boot->counts);
	params->num_clusters_total = params->num_dies *
				     FIELD_GET(AGX_G17_COUNTS_CLUSTERS, boot->counts);
	params->num_cores_per_cluster = FIELD_GET(AGX_G17_COUNTS_CORES, boot->counts);
	params->core_masks[0] = boot->core_mask;
	params->max_frequency_khz = 1000 * agx_g17_max_mhz(chip);
}

static void fill_handoff(struct agx_g17_handoff *handoff)
{
	agx_cache_refetch(handoff, sizeof(*handoff));
	handoff->magic = cpu_to_le64(AGX_G17_HANDOFF_MAGIC);
	handoff->context = cpu_to_le32(AGX_G17_HANDOFF_NO_CONTEXT);
	handoff->unk_640 = 0;
	agx_cache_publish(handoff, sizeof(*handoff));
}

/* Each coprocessor has a root of its own, and both lead to the one table that the host fills. */
static int check_root(struct agx_mmu *mmu, enum agx_g17_instance instance)
{
	const u64 *root = mmu->pagetables.cpu + instance * AGX_G17_OWN_ROOT_STRIDE;
	unsigned int host = agx_root_index(AGX_FIRMWARE_VA_START);

	agx_cache_refetch(root, (host + 1) * sizeof(*root));

	for (unsigned int i = 0; i <= host; i++) {
		u64 entry = READ_ONCE(root[i]);

		if ((entry & AGX_PTE_TYPE) != AGX_PTE_VALID ||
		    (i == host && (entry & AGX_PTE_ADDRESS) != mmu->l2.res.start))
			return dev_err_probe(mmu->dev, -EIO,
					     "entry %u of the %s coprocessor's root is %#llx; expected a table, and in entry %u the \"l2\" region, %pR\n",
					     i, agx_g17_instance_name(instance), entry, host,
					     &mmu->l2.res);
	}

	return 0;
}

/**
 * agx_g17_boot_start() - run both coprocessors until they wait for their init data
 * @boot: powered up
 *
 * This is the point of no return. Whatever the result, the module must stay
 * loaded and the device bound.
 *
 * Return: 0 or an error.
 */
int agx_g17_boot_start(struct agx_g17_boot *boot)
{
	struct agx_mmu *mmu = boot->mmu;

	agx_mmu_keep(mmu);

	for (int instance = 0; instance < AGX_G17_INSTANCES; instance++) {
		int err = agx_link_start(&boot->coprocessors[instance].link);

		if (err) {
			dev_err(mmu->dev,
				"the firmware failed to start while waiting for the RTKit handshake of the %s coprocessor: %pe; reboot to try again\n",
				agx_g17_instance_name(instance), ERR_PTR(err));
			return err;
		}
	}

	fill_handoff(boot->handoff.cpu);

	return check_root(mmu, AGX_G17_PRIMARY) ?: check_root(mmu, AGX_G17_SECONDARY) ?:
	       agx_mmu_attach_firmware(mmu);
}

/* For a reboot or kexec. RUN stays set, which keeps the next kernel from starting them again. */
void agx_g17_boot_stop(struct agx_g17_boot *boot)
{
	agx_link_stop(&boot->coprocessors[AGX_G17_SECONDARY].link);
	agx_link_stop(&boot->coprocessors[AGX_G17_PRIMARY].link);
}
