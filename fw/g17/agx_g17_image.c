// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: The contents of the A18 Pro's start-up memory
 *
 * Besides the init data, the firmware is given the state that macOS has reached
 * by its first job: an opening that counts as handled, an operand pool that counts
 * as registered, and notes on a render that has not run. Without the tables, every
 * compute job after the first retires without a status.
 *
 * This file puts each object at its address. It is pure, like the encoders.
 */

#include <linux/array_size.h>
#include <linux/bitfield.h>
#include <linux/bitops.h>

#include "fw/g17/abi/agx_g17_abi_render.h"
#include "fw/g17/agx_g17_compute_enc.h"
#include "fw/g17/agx_g17_image.h"
#include "fw/g17/agx_g17_initdata.h"

#define STATUS_A_VA(instance, member) \
	(AGX_G17_VA_STATE(status_a[instance]) + offsetof(struct agx_g17_status_a, member))

static void *image_at(const struct agx_g17_image *image, u64 va)
{
	return image->at(image->memory, va);
}

static void encode_roots(const struct agx_g17_image *image, const struct agx_g17_chip *chip)
{
	for (enum agx_g17_instance i = 0; i < AGX_G17_INSTANCES; i++) {
		struct agx_g17_root_args args = {
			.version = chip->version,
			.region_a = AGX_G17_VA_REGION_A,
			.main_config = AGX_G17_VA_BUNDLED(main_config[i]),
			.region_c = AGX_G17_VA_REGION_C,
			.status_a = AGX_G17_VA_STATE(status_a[i]),
		};

		if (i == AGX_G17_PRIMARY) {
			args.status_b = AGX_G17_VA_STATE(status_b);
		} else {
			args.shared_config = AGX_G17_VA_STATE(status_b.shared_config);
			args.secondary_config = AGX_G17_VA_STATE(secondary_config);
		}
		agx_g17_encode_root(image_at(image, AGX_G17_VA_ROOT(i)), i, &args);
	}
}

static struct agx_abi_channel_entry channel_entry(u64 counters, u64 ring)
{
	return (struct agx_abi_channel_entry) {
		cpu_to_le64(counters + offsetof(struct agx_g17_channel_counters, read)),
		cpu_to_le64(counters + offsetof(struct agx_g17_channel_counters, done)),
		cpu_to_le64(counters + offsetof(struct agx_g17_channel_counters, write)),
		cpu_to_le64(ring),
	};
}

static struct agx_abi_rx_entry rx_entry(u64 state, u64 ring)
{
	return (struct agx_abi_rx_entry) { cpu_to_le64(state), cpu_to_le64(ring) };
}

static void encode_work_channels(struct agx_g17_channel_table *table)
{
	for (unsigned int set = 0; set < AGX_G17_CHANNEL_SETS; set++) {
		for (enum agx_engine engine = 0; engine < AGX_ENGINES; engine++) {
			unsigned int i = agx_g17_channel_index(set, engine);

			table->work[set][engine] = channel_entry(AGX_G17_VA_STATE(work[i]),
								 AGX_G17_VA_BUNDLED(work_rings[i]));
		}
	}
}

static void encode_own_channels(struct agx_g17_channel_table *table, enum agx_g17_instance i)
{
	u64 counters = i == AGX_G17_PRIMARY ? AGX_G17_VA_STATE(primary_control) :
					      AGX_G17_VA_STATE(secondary_control);

	table->control = channel_entry(counters, AGX_G17_VA_BUNDLED(main_config[i].control_ring));
	table->reports = rx_entry(STATUS_A_VA(i, report_state), STATUS_A_VA(i, reports));
	table->log = rx_entry(STATUS_A_VA(i, log_state), STATUS_A_VA(i, log));
	table->trace = rx_entry(STATUS_A_VA(i, trace_state), STATUS_A_VA(i, trace));
	table->statistics = rx_entry(STATUS_A_VA(i, statistics_state), STATUS_A_VA(i, statistics));
	table->log_text = cpu_to_le64(STATUS_A_VA(i, log_text));
}

static void encode_bundle(struct agx_g17_bundle *bundle, const struct agx_g17_platform *platform)
{
	static const struct agx_g17_main_config_args configs[AGX_G17_INSTANCES] = {
		[AGX_G17_PRIMARY] = {
			.hardware_data = AGX_G17_VA_BUNDLED(hardware_data),
			.unk_008 = AGX_G17_VA_BUNDLED(unk_0c500),
			.pool_table_low = AGX_G17_LOW_POOL_TABLE,
			.bank_table_low = AGX_G17_LOW_BANK_TABLE,
			.views = {
				AGX_G17_VA_BUNDLE + 0x2740, AGX_G17_VA_BUNDLE + 0x3380,
				AGX_G17_VA_BUNDLE + 0x4400, AGX_G17_VA_BUNDLE + 0xbc80,
				AGX_G17_VA_BUNDLE + 0xbd00,
			},
			.blank_page = AGX_G17_VA_BLANK_PAGE,
			.pool_table = AGX_G17_VA_POOL_TABLE,
			.bank_table = AGX_G17_VA_BANK_TABLE,
		},
		[AGX_G17_SECONDARY] = {
			.hardware_data = AGX_G17_VA_BUNDLED(hardware_data),
			.unk_008 = AGX_G17_VA_BUNDLED(unk_0c500),
			.pool_table_low = AGX_G17_LOW_POOL_TABLE,
			.bank_table_low = AGX_G17_LOW_BANK_TABLE,
			.power = AGX_G17_VA_BUNDLED(power),
		},
	};

	agx_g17_encode_hardware_data(&bundle->hardware_data, platform);

	agx_g17_encode_constants(bundle, &platform->chip->tuning);
	for (unsigned int i = 0; i < ARRAY_SIZE(bundle->unk_06ed7); i++)
		bundle->unk_06ed7[i] = cpu_to_le16(0x7fff);
	bundle->power_state = cpu_to_le64(AGX_G17_VA_STATE(power_state));

	for (enum agx_g17_instance i = 0; i < AGX_G17_INSTANCES; i++) {
		agx_g17_encode_main_config(&bundle->main_config[i], i, &configs[i]);
		encode_own_channels(&bundle->main_config[i].channels, i);
	}
	encode_work_channels(&bundle->main_config[AGX_G17_PRIMARY].channels);
}

static void encode_firmware_control(struct agx_g17_status_b *status)
{
	status->firmware_control = rx_entry(AGX_G17_VA_FWCTL_STATE, AGX_G17_VA_FWCTL_RING);
}

static void encode_state_area(struct agx_g17_state_area *state, const struct agx_g17_chip *chip)
{
	agx_g17_encode_constants(&state->status_b, &chip->status_b);
	state->status_b.unk_04 = cpu_to_le32(1);
	encode_firmware_control(&state->status_b);

	for (enum agx_g17_instance i = 0; i < AGX_G17_INSTANCES; i++)
		state->status_a[i].unk_04 = cpu_to_le32(1);
	agx_g17_encode_constants(state->secondary_config, &chip->secondary_config);
}

static void encode_opening(struct agx_g17_state_area *state)
{
	const struct agx_g17_channel_counters presented = {
		.read = cpu_to_le32(AGX_G17_OPENING_RECORDS),
		.done = cpu_to_le32(AGX_G17_OPENING_RECORDS),
		.write = cpu_to_le32(AGX_G17_OPENING_RECORDS),
	};

	state->primary_control = presented;
	state->secondary_control = presented;
}

static void encode_job_table(struct agx_g17_job_table_entry *entries, bool first)
{
	entries[0].unk_00 = cpu_to_le64(0x0001000000000013);
	entries[0].unk_08 = cpu_to_le64(first ? 0x20 : 0);
	entries[0].descriptor = cpu_to_le64(AGX_G17_VA_VERTEX_DESCRIPTORS);
	entries[0].queue = cpu_to_le64(AGX_G17_VA_OPENING_QUEUES);

	entries[1].unk_00 = cpu_to_le64(0x0101000000000223);
	entries[1].unk_08 = cpu_to_le64(first ? 0x82 : 0);
	entries[1].descriptor = cpu_to_le64(AGX_G17_VA_FRAG_DESCRIPTORS);
	entries[1].queue =
		cpu_to_le64(AGX_G17_VA_OPENING_QUEUES + sizeof(struct agx_g17_queue_record));
}

static void encode_tables(const struct agx_g17_image *image)
{
	struct agx_abi_tvb_slot *pools = image_at(image, AGX_G17_VA_POOL_TABLE);
	struct agx_g17_bank_entry *banks = image_at(image, AGX_G17_VA_BANK_TABLE);
	__le32 *operand_count = image_at(image, AGX_G17_VA_RENDER_OPERAND_COUNT);

	agx_tvb_slot_encode(&pools[AGX_G17_OPENING_LANE], AGX_G17_GPU_OPENING_PAGE_LIST,
			    AGX_G17_TVB_INITIAL_BLOCKS);
	for (enum agx_g17_bank bank = 0; bank < AGX_G17_BANKS; bank++)
		agx_g17_encode_bank_entry(&banks[bank], bank);

	encode_job_table(image_at(image, AGX_G17_VA_JOB_TABLE_0), true);
	encode_job_table(image_at(image, AGX_G17_VA_JOB_TABLE_2), false);

	agx_g17_encode_render_operands(image_at(image, AGX_G17_VA_RENDER_OPERANDS),
				       AGX_G17_VA_RENDER_OPERAND_COUNT);
	*operand_count = cpu_to_le32(AGX_G17_OPERAND_COUNTER_START);
}

void agx_g17_encode_image(const struct agx_g17_image *image,
			  const struct agx_g17_platform *platform)
{
	struct agx_g17_state_area *state = image_at(image, AGX_G17_VA_STATE_AREA);
	const struct agx_g17_chip *chip = platform->chip;

	encode_roots(image, chip);
	agx_g17_encode_constants(image_at(image, AGX_G17_VA_REGION_C), &chip->region_c);
	encode_bundle(image_at(image, AGX_G17_VA_BUNDLE), platform);
	encode_state_area(state, chip);
	encode_opening(state);
	encode_tables(image);
}

void agx_g17_complete_status_b(struct agx_g17_status_b *status, u32 counts, u32 core_mask)
{
	u64 topology =
		FIELD_PREP(AGX_G17_TOPOLOGY_CLUSTERS, FIELD_GET(AGX_G17_COUNTS_CLUSTERS, counts)) |
		FIELD_PREP(AGX_G17_TOPOLOGY_CORES, FIELD_GET(AGX_G17_COUNTS_CORES, counts)) |
		FIELD_PREP(AGX_G17_TOPOLOGY_WORKING_CORES, hweight32(core_mask));

	if (!status->topology)
		status->topology = cpu_to_le64(topology);
	if (!status->core_mask)
		status->core_mask = cpu_to_le64(core_mask);
	if (!status->unk_40b0)
		status->unk_40b0 = cpu_to_le64(5);
	encode_firmware_control(status);
}
