// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Starting the M4's firmware
 *
 * The firmware is already in RAM, and starts once per boot of the machine. So the
 * start-up has three phases, and all that can be expected to fail comes first:
 *
 * 1. agx_g16_boot_prepare() checks the device tree and builds all memory. It
 *    touches no register of the GPU, and devm undoes it.
 * 2. agx_g16_boot_power_up() checks that the firmware has never run, and only then
 *    writes the first registers.
 * 3. agx_g16_boot_start() runs the firmware, gives it the init data, sends the
 *    opening control records, and runs a barrier through a work channel. From here
 *    on nothing is freed, even after a failure.
 *
 * The order of the third phase is odd in places, and is kept as it is proven on
 * hardware. Each phase logs its own failure. All of it runs in probe, with no lock.
 */

#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/io.h>
#include <linux/platform_device.h>
#include <linux/random.h>
#include <linux/slab.h>

#include <uapi/drm/asahi_drm.h>

#include "fw/agx_link.h"
#include "fw/agx_node.h"
#include "fw/g16/abi/agx_g16_abi_pool.h"
#include "fw/g16/agx_g16_boot.h"
#include "fw/g16/agx_g16_boot_mem.h"
#include "fw/g16/agx_g16_image.h"
#include "fw/g16/agx_g16_params.h"
#include "mmu/agx_cache.h"
#include "mmu/agx_mmu.h"

#define SGX_ID_VERSION		0xd04000
#define SGX_ID_REVISION		GENMASK(15, 8)
#define SGX_UNK_D06030		0xd06030
#define SGX_UNK_D06030_VALUE	6
#define SGX_BRIDGE_A		0x1000104
#define SGX_BRIDGE_B		0x1000108
#define SGX_BRIDGE_ENABLE	BIT(0)
#define SGX_MIN_SIZE		0x1008000	/* to the end of the last register window */
#define ASC_MIN_SIZE		AGX_PAGE_SIZE

#define POLL_US			1000
#define POLL_COUNT		3000
#define SETTLE_US		100000
#define OPENING_DELAY_US	100000

/* The only use of the doorbell for a fragment channel alone; the priority is 0. */
#define BOOT_DOORBELL		(AGX_WORK_DOORBELL | AGX_ENGINE_FRAGMENT)

/**
 * struct agx_g16_boot - the firmware, and all that it is given at start-up
 * @dev: the GPU
 * @mmu: its address translation
 * @sgx: its registers
 * @handoff: a page that the firmware reads as it starts
 * @data: the firmware's data segment
 * @inputs: what the init data was made from
 * @params: the module parameters
 * @mem: the start-up memory
 * @link: to the firmware
 * @id: the identification register, which is unsafe to read once the firmware runs
 * @step: what the third phase is doing, for the message if it fails
 */
struct agx_g16_boot {
	struct device *dev;
	struct agx_mmu *mmu;
	void __iomem *sgx;
	struct agx_region handoff;
	struct agx_region data;
	struct agx_g16_inputs inputs;
	struct agx_g16_params params;
	struct agx_g16_boot_mem *mem;
	struct agx_link link;
	u32 id;
	const char *step;
};

/**
 * agx_g16_boot_cpu() - find start-up memory
 * @boot: the start-up
 * @fw_va: a firmware address
 *
 * Return: the CPU's address, which is contiguous over the mapping that @fw_va lies
 * in, or NULL. This is a search, so keep the result.
 */
void *agx_g16_boot_cpu(const struct agx_g16_boot *boot, u64 fw_va)
{
	return agx_g16_boot_mem_cpu(boot->mem, fw_va);
}

void __iomem *agx_g16_boot_sgx(const struct agx_g16_boot *boot)
{
	return boot->sgx;
}

struct agx_link *agx_g16_boot_link(struct agx_g16_boot *boot)
{
	return &boot->link;
}

static int read_node(struct agx_g16_boot *boot, u64 sgx_base)
{
	struct agx_props props = agx_node_props(boot->dev);
	struct agx_g16_inputs *in = &boot->inputs;

	if (agx_g16_check_firmware(&props) || agx_node_check_suppliers(&props) ||
	    agx_g16_platform_parse(&in->platform, &props, sgx_base) ||
	    agx_g16_tuning_parse(&in->tuning, &props, &in->platform)) {
		dev_err(boot->dev, "%s\n", props.why);
		return props.error;
	}
	return 0;
}

static int map_regions(struct agx_g16_boot *boot)
{
	const struct agx_region *const all[] = {
		&boot->mmu->ttbs, &boot->mmu->pagetables, &boot->mmu->l2, &boot->handoff,
		&boot->data,
	};

	return agx_region_map(&boot->handoff, boot->dev, "handoff") ?:
	       agx_region_map(&boot->data, boot->dev, "firmware") ?:
	       agx_regions_check_disjoint(boot->dev, all, ARRAY_SIZE(all));
}

static void *boot_image_at(const void *mem, u64 va)
{
	return agx_g16_boot_mem_cpu(mem, va);
}

static int build_memory(struct agx_g16_boot *boot)
{
	boot->mem = agx_g16_boot_mem_create(boot->mmu, &boot->inputs.platform);
	if (IS_ERR(boot->mem))
		return PTR_ERR(boot->mem);

	boot->inputs.settings = boot->params.settings;
	boot->inputs.random_seed = get_random_u32();
	agx_g16_image_encode(&(struct agx_g16_image){ boot_image_at, boot->mem }, &boot->inputs);
	return 0;
}

static int prepare(struct agx_g16_boot *boot, const struct agx_link_events *events, void *cookie)
{
	struct agx_link_config link = { .data = &boot->data, .events = events, .cookie = cookie };
	struct resource asc, sgx;
	int err;

	link.asc = agx_node_map(boot->dev, "asc", ASC_MIN_SIZE, &asc);
	if (IS_ERR(link.asc))
		return PTR_ERR(link.asc);

	boot->sgx = agx_node_map(boot->dev, "sgx", SGX_MIN_SIZE, &sgx);
	if (IS_ERR(boot->sgx))
		return PTR_ERR(boot->sgx);

	err = read_node(boot, sgx.start) ?: map_regions(boot) ?:
	      agx_g16_params_get(&boot->params, boot->dev, &boot->inputs.tuning);
	if (err)
		return err;

	/* The mailbox comes before the memory, so that a deferred probe is cheap. */
	link.handshake = boot->params.handshake;
	return agx_link_init(&boot->link, boot->dev, &link) ?: build_memory(boot);
}

static void release_unless_started(void *data)
{
	struct agx_g16_boot *boot = data;

	if (!boot->mmu->kept)
		kfree(boot);
}

/**
 * agx_g16_boot_prepare() - do all that needs no register
 * @pdev: the GPU
 * @mmu: initialised for @pdev
 * @events: called from agx_g16_boot_start() on
 * @cookie: their first argument
 *
 * Return: the start-up, or an error pointer, which can be -EPROBE_DEFER.
 */
struct agx_g16_boot *agx_g16_boot_prepare(struct platform_device *pdev, struct agx_mmu *mmu,
					  const struct agx_link_events *events, void *cookie)
{
	struct agx_g16_boot *boot = kzalloc_obj(*boot);
	int err;

	if (!boot)
		return ERR_PTR(-ENOMEM);

	boot->dev = &pdev->dev;
	boot->mmu = mmu;
	err = devm_add_action_or_reset(boot->dev, release_unless_started, boot) ?:
	      prepare(boot, events, cookie);
	return err ? ERR_PTR(err) : boot;
}

/* The start-up is not urgent, so it does not rely on the firmware snooping the CPU's caches. */
static u32 read_word(const struct agx_g16_boot *boot, u64 va)
{
	return agx_cache_read_word(agx_g16_boot_cpu(boot, va));
}

static void write_bytes(struct agx_g16_boot *boot, u64 va, const void *bytes, size_t size)
{
	agx_cache_write(agx_g16_boot_cpu(boot, va), bytes, size);
}

static void write_word(struct agx_g16_boot *boot, u64 va, u32 value)
{
	write_bytes(boot, va, &(__le32){ cpu_to_le32(value) }, sizeof(value));
}

static void write_address(struct agx_g16_boot *boot, u64 va, u64 value)
{
	write_bytes(boot, va, &(__le64){ cpu_to_le64(value) }, sizeof(value));
}

#define STATUS_A(member) (AGX_G16_VA_STATUS_A + offsetof(struct agx_g16_status_a, member))
#define STATUS_B(member) (AGX_G16_VA_STATUS_B + offsetof(struct agx_g16_status_b, member))

static void enable_bridge(struct agx_g16_boot *boot, u32 reg)
{
	writel(readl(boot->sgx + reg) | SGX_BRIDGE_ENABLE, boot->sgx + reg);
}

static void fill_handoff(struct agx_g16_boot *boot)
{
	struct agx_g16_handoff *handoff = boot->handoff.cpu;

	handoff->host_magic = cpu_to_le64(AGX_G16_HANDOFF_MAGIC);
	handoff->current_context = cpu_to_le32(AGX_G16_HANDOFF_NO_CONTEXT);
	handoff->unk_640 = 0;
	agx_cache_publish(handoff, AGX_PAGE_SIZE);
}

/**
 * agx_g16_boot_power_up() - make the GPU ready for its firmware
 * @boot: the start-up
 *
 * Return: 0, or an error, in which case nothing has been written.
 */
int agx_g16_boot_power_up(struct agx_g16_boot *boot)
{
	/* A firmware that was stopped again leaves its mappings behind. */
	if (!agx_link_is_cold(&boot->link) || !agx_mmu_is_cold(boot->mmu))
		return agx_node_refuse_used(boot->dev);

	boot->id = readl(boot->sgx + SGX_ID_VERSION);
	if (agx_node_check_id(boot->dev, boot->id))
		return -ENODEV;

	enable_bridge(boot, SGX_BRIDGE_A);
	enable_bridge(boot, SGX_BRIDGE_B);
	writel(SGX_UNK_D06030_VALUE, boot->sgx + SGX_UNK_D06030);
	fill_handoff(boot);
	return 0;
}

/* Fills in the chip's part of @params. Valid after agx_g16_boot_power_up(). */
void agx_g16_boot_describe(const struct agx_g16_boot *boot, struct drm_asahi_params_global *params)
{
	const struct agx_g16_platform *platform = &boot->inputs.platform;

	params->features = boot->params.settings.soft_faults ? DRM_ASAHI_FEATURE_SOFT_FAULTS : 0;
	params->gpu_generation = 16;
	params->gpu_variant = 'G';
	params->gpu_revision = FIELD_GET(SGX_ID_REVISION, boot->id);
	params->chip_id = AGX_G16_CHIP_ID;
	params->num_dies = 1;
	params->num_clusters_total = 1;
	params->num_cores_per_cluster = AGX_G16_CORE_SLOTS;
	params->core_masks[0] = platform->core_mask;
	params->max_frequency_khz = 1000 * platform->states[agx_g16_top_state(platform)].high_mhz;
}

static bool cursors_are(const struct agx_g16_boot *boot, unsigned int channel, u32 consumed,
			u32 written)
{
	return readl(boot->sgx + agx_g16_sgx_read_cursor(channel)) == consumed &&
	       readl(boot->sgx + agx_g16_sgx_done_cursor(channel)) == consumed &&
	       readl(boot->sgx + agx_g16_sgx_write_cursor(channel)) == written;
}

static void set_write_cursor(struct agx_g16_boot *boot, unsigned int channel, u32 written)
{
	writel(written, boot->sgx + agx_g16_sgx_write_cursor(channel));
	mb(); /* The cursor moves before the doorbell. */
}

/* The cursors hold garbage after a reset. Only the first control record is pending. */
static int reset_cursors(struct agx_g16_boot *boot)
{
	boot->step = "resetting the ring cursors";

	for (unsigned int channel = 0; channel < AGX_G16_CHANNELS; channel++) {
		u32 written = channel == AGX_G16_CONTROL_CHANNEL ? 1 : 0;

		writel(0, boot->sgx + agx_g16_sgx_read_cursor(channel));
		writel(0, boot->sgx + agx_g16_sgx_done_cursor(channel));
		set_write_cursor(boot, channel, written);
		if (!cursors_are(boot, channel, 0, written))
			return -EIO;
	}
	return 0;
}

/* The firmware acknowledges no step of the start-up with a message. */
static int wait_for(struct agx_g16_boot *boot, bool (*condition)(const struct agx_g16_boot *boot),
		    const char *step)
{
	boot->step = step;

	for (unsigned int i = 0; i < POLL_COUNT; i++) {
		if (agx_link_is_broken(&boot->link))
			return -EIO;
		if (condition(boot))
			return 0;
		fsleep(POLL_US);
	}
	return -ETIMEDOUT;
}

static int send(struct agx_g16_boot *boot, u8 endpoint, u64 message, const char *step)
{
	boot->step = step;
	return agx_link_send(&boot->link, endpoint, message);
}

static bool init_accepted(const struct agx_g16_boot *boot)
{
	return read_word(boot, STATUS_A(init_accepted)) == 1;
}

static bool first_record_consumed(const struct agx_g16_boot *boot)
{
	return cursors_are(boot, AGX_G16_CONTROL_CHANNEL, 1, 1);
}

static bool opening_handled(const struct agx_g16_boot *boot)
{
	return cursors_are(boot, AGX_G16_CONTROL_CHANNEL, AGX_G16_OPENING_RECORDS,
			   AGX_G16_OPENING_RECORDS) &&
	       read_word(boot, STATUS_A(opening_handled)) == 1;
}

static bool pool_filled(const struct agx_g16_boot *boot)
{
	u64 words = AGX_G16_VA_OPENING_POOL + offsetof(struct agx_g16_pool_desc, table_words);

	return read_word(boot, words) == AGX_G16_OPENING_TABLE_WORDS &&
	       read_word(boot, AGX_G16_VA_OPENING_USE_COUNT) <= 1;
}

/* Barriers move a queue's read index, but not its done index. */
static bool barrier_passed(const struct agx_g16_boot *boot)
{
	u64 read = AGX_G16_VA_BOOT_POINTERS + offsetof(struct agx_g16_queue_pointers, read);

	return cursors_are(boot, AGX_G16_BOOT_CHANNEL, 1, 1) &&
	       read_word(boot, read) == AGX_G16_BOOT_ITEMS;
}

static int run_firmware(struct agx_g16_boot *boot)
{
	int err;

	boot->step = "waiting for the RTKit handshake";
	err = agx_link_start(&boot->link) ?: agx_link_open(&boot->link);
	if (err)
		return err;
	usleep_range(SETTLE_US, SETTLE_US + POLL_US);

	/* Not earlier: the firmware sets its root table up while it boots. */
	boot->step = "linking the page tables";
	return agx_g16_boot_mem_attach(boot->mem);
}

static int send_init_data(struct agx_g16_boot *boot)
{
	u64 message = AGX_MSG_INIT | (AGX_G16_VA_ROOT & AGX_MSG_INIT_ROOT);
	int err = reset_cursors(boot);

	if (err)
		return err;

	agx_g16_boot_mem_install_device(boot->mem);
	return send(boot, AGX_ENDPOINT_FIRMWARE, message, "sending the init data") ?:
	       wait_for(boot, init_accepted, "waiting for the init data to be accepted");
}

static int send_opening_records(struct agx_g16_boot *boot)
{
	union agx_abi_control_record records[AGX_G16_OPENING_RECORDS - 1] = {};
	int err;

	agx_g16_boot_mem_install_opening(boot->mem);
	agx_g16_encode_opening_records(records);
	write_bytes(boot, AGX_G16_VA_CONTROL_RING + sizeof(records[0]), records, sizeof(records));

	err = wait_for(boot, first_record_consumed, "waiting for the first control record");
	if (err)
		return err;

	set_write_cursor(boot, AGX_G16_CONTROL_CHANNEL, AGX_G16_OPENING_RECORDS);
	write_address(boot, STATUS_B(fwctl_state), AGX_G16_VA_FWCTL_STATE);
	write_address(boot, STATUS_B(fwctl_ring), AGX_G16_VA_FWCTL_RING);
	write_word(boot, STATUS_B(start_scheduler), 1);
	agx_g16_boot_mem_flush_opening(boot->mem);
	/* Not msleep(), which ends early if the jiffies were lagging when it began. */
	usleep_range(OPENING_DELAY_US, OPENING_DELAY_US + POLL_US);

	return send(boot, AGX_ENDPOINT_DOORBELL, AGX_CONTROL_DOORBELL,
		    "sending the opening control records") ?:
	       wait_for(boot, opening_handled, "waiting for the opening control records");
}

static int run_boot_barrier(struct agx_g16_boot *boot)
{
	struct agx_abi_channel_slot slot = {};

	write_word(boot, STATUS_A(unk_10), 0);
	write_word(boot, STATUS_A(unk_18), 0);

	boot->step = "checking the boot channel's cursors";
	if (!cursors_are(boot, AGX_G16_BOOT_CHANNEL, 0, 0))
		return -EIO;

	agx_g16_encode_boot_slot(&slot);
	write_bytes(boot, agx_g16_channel_ring_va(AGX_G16_BOOT_CHANNEL), &slot, sizeof(slot));
	set_write_cursor(boot, AGX_G16_BOOT_CHANNEL, 1);

	return wait_for(boot, pool_filled, "waiting for the opening pool") ?:
	       send(boot, AGX_ENDPOINT_DOORBELL, BOOT_DOORBELL, "sending the boot barrier") ?:
	       wait_for(boot, barrier_passed, "waiting for the boot barrier");
}

/**
 * agx_g16_boot_start() - run the firmware until it is ready for jobs
 * @boot: the start-up, powered up
 *
 * This is the point of no return. Whatever the result, the module must stay
 * loaded and the device bound.
 *
 * Return: 0 or an error.
 */
int agx_g16_boot_start(struct agx_g16_boot *boot)
{
	int err;

	agx_mmu_keep(boot->mmu);
	err = run_firmware(boot) ?: send_init_data(boot) ?: send_opening_records(boot) ?:
	      run_boot_barrier(boot);
	if (err)
		dev_err(boot->dev,
			"the firmware failed to start while %s: %pe, status %#x %#x %#x %#x; reboot to try again\n",
			boot->step, ERR_PTR(err), read_word(boot, STATUS_A(unk_10)),
			read_word(boot, STATUS_A(init_accepted)), read_word(boot, STATUS_A(unk_18)),
			read_word(boot, STATUS_A(opening_handled)));
	return err;
}

/* For a reboot or kexec, so that the next kernel's memory is safe. That this helps is a guess. */
void agx_g16_boot_stop(struct agx_g16_boot *boot)
{
	if (!boot->params.stop_at_shutdown)
		return;

	agx_link_stop(&boot->link);
	agx_link_halt(&boot->link);
}
