// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Encoding the A18 Pro's init data
 *
 * It was read out of macOS at the moment of the init message, and only the voltages
 * depend on the machine. The firmware acknowledges init data that lacks most of the
 * constants, and fails later.
 */

#include <linux/array_size.h>
#include <linux/limits.h>
#include <linux/unaligned.h>

#include "fw/agx_object_enc.h"
#include "fw/g17/agx_g17_initdata.h"

#define SRAM_FACTOR_F	0x3f828f5c	/* 1.02 */

void agx_g17_encode_constants(void *object, const struct agx_g17_constants *constants)
{
	for (unsigned int i = 0; i < constants->count; i++)
		put_unaligned_le32(constants->words[i].value, object + constants->words[i].offset);
}

void agx_g17_encode_root(struct agx_g17_root *root, enum agx_g17_instance instance,
			 const struct agx_g17_root_args *args)
{
	root->version = cpu_to_le64(args->version);
	root->region_a = cpu_to_le64(args->region_a);
	root->main_config = cpu_to_le64(args->main_config);
	root->region_c = cpu_to_le64(args->region_c);
	root->instance = cpu_to_le32(instance);
	root->unk_2c = cpu_to_le32(1);
	agx_table_format_encode(&root->tables);
	root->status_a = cpu_to_le64(args->status_a);
	root->status_b = cpu_to_le64(args->status_b);
	root->shared_config = cpu_to_le64(args->shared_config);
	root->secondary_config = cpu_to_le64(args->secondary_config);
}

void agx_g17_encode_main_config(struct agx_g17_main_config *config, enum agx_g17_instance instance,
				const struct agx_g17_main_config_args *args)
{
	config->hardware_data = cpu_to_le64(args->hardware_data);
	config->unk_008[0] = cpu_to_le64(args->unk_008);
	config->unk_008[1] = config->unk_008[0];
	for (unsigned int i = 0; i < AGX_G17_VIEWS; i++)
		config->views[i] = cpu_to_le64(args->views[i]);
	config->blank_page = cpu_to_le64(args->blank_page);
	config->pool_table_low = cpu_to_le64(args->pool_table_low);
	config->pool_table = cpu_to_le64(args->pool_table);
	config->bank_table_low = cpu_to_le64(args->bank_table_low);
	config->bank_table = cpu_to_le64(args->bank_table);
	config->power = cpu_to_le64(args->power);

	if (instance == AGX_G17_PRIMARY) {
		config->unk_3e0 = cpu_to_le32(0xff);
		agx_control_record_encode(config->control_ring, AGX_CONTROL_OPEN);
	} else {
		config->unk_300 = cpu_to_le32(4);
		agx_control_record_encode(config->control_ring, AGX_CONTROL_OPEN_SECONDARY);
	}
}

static void hardware_window_encode(struct agx_abi_window_record *record,
				   const struct agx_g17_window *window)
{
	record->flags = cpu_to_le32(window->flags);
	if (!window->size)
		return;

	record->pa = cpu_to_le64(window->pa);
	record->va = cpu_to_le64(AGX_G17_VA_WINDOWS + window->offset);
	record->total_size = cpu_to_le32(window->size);
	record->instance_size = cpu_to_le32(window->size);
	record->tag = cpu_to_le64(window->tag);
}

/* How far a frequency has climbed from that of the first running state to the top, in per cent. */
static u32 hardware_boost(const struct agx_g17_chip *chip, u32 mhz)
{
	u32 base = chip->row_mhz[chip->states[1].high_row];

	return mhz > base ? 100 * (mhz - base) / (agx_g17_max_mhz(chip) - base) : 0;
}

static void hardware_state_encode(struct agx_g17_hardware_data *hw,
				  const struct agx_g17_platform *platform, unsigned int i)
{
	const struct agx_g17_chip *chip = platform->chip;
	const struct agx_g17_state *state = &chip->states[i];
	__le32 core_mv = cpu_to_le32(platform->core_mv[i]);
	__le32 sram_mv = cpu_to_le32(platform->sram_mv[i]);

	hw->high.mhz[i] = cpu_to_le32(chip->row_mhz[state->high_row]);
	for (unsigned int column = 0; column < AGX_G17_VOLTAGE_COLUMNS; column++) {
		hw->high.core_mv[i][column] = core_mv;
		hw->high.sram_mv[i][column] = sram_mv;
	}

	hw->low.mhz[i] = cpu_to_le32(chip->row_mhz[state->low_row]);
	hw->low.core_mv[i][0] = core_mv;
	hw->low.sram_mv[i][0] = sram_mv;

	hw->low_mhz[i] = hw->low.mhz[i];
	hw->sram_factor_f[i] = cpu_to_le32(SRAM_FACTOR_F);
	hw->relative_power[i] = cpu_to_le32(state->relative_power);
	hw->relative_boost[i] = cpu_to_le32(hardware_boost(chip, chip->row_mhz[state->high_row]));
	hw->high_row[i] = cpu_to_le32(state->high_row);
	hw->low_row[i] = cpu_to_le32(state->low_row);
}

static void hardware_channel_block_encode(struct agx_g17_hardware_data *hw)
{
	hw->unk_258e = cpu_to_le16(12);
	for (unsigned int i = 1; i < ARRAY_SIZE(hw->unk_2590[0]); i++) {
		hw->unk_2590[0][i] = cpu_to_le32(1);
		hw->unk_2590[1][i] = cpu_to_le32(1);
	}
	for (unsigned int i = 0; i < ARRAY_SIZE(hw->unk_25b4); i++)
		hw->unk_25b4[i] = cpu_to_le32(U32_MAX);
	hw->unk_25f4 = cpu_to_le32(1);
	hw->unk_2600 = cpu_to_le32(1);
	hw->unk_2608 = cpu_to_le32(1);
}

static void hardware_job_table_encode(struct agx_g17_hardware_data *hw, unsigned int number, u64 va,
				      u64 low)
{
	struct agx_g17_job_table_record *record = &hw->job_tables[number];

	record->unk_00 = cpu_to_le32(number ? 0 : 0x100);
	record->table_low = cpu_to_le64(low);
	record->table = cpu_to_le64(va);
	record->entries = cpu_to_le32(AGX_G17_JOB_TABLE_ENTRIES);
	record->entry_size = cpu_to_le32(sizeof(struct agx_g17_job_table_entry));
	record->number = cpu_to_le32(number);
}

void agx_g17_encode_hardware_data(struct agx_g17_hardware_data *hw,
				  const struct agx_g17_platform *platform)
{
	const struct agx_g17_chip *chip = platform->chip;

	agx_g17_encode_constants(hw, &chip->hardware_data);
	hw->client_page_gpu = cpu_to_le64(AGX_G17_GPU_CLIENT_PAGE);
	hw->timestamp_base = cpu_to_le64(AGX_G17_VA_TIMESTAMPS);
	hw->chip_id = cpu_to_le32(chip->id);
	hw->scheduler_page = cpu_to_le64(AGX_G17_VA_SCHEDULER_PAGE);

	for (unsigned int slot = 0; slot < chip->window_count; slot++)
		hardware_window_encode(&hw->windows[slot], &chip->windows[slot]);
	for (unsigned int i = 0; i < chip->state_count; i++)
		hardware_state_encode(hw, platform, i);

	hardware_channel_block_encode(hw);
	hardware_job_table_encode(hw, 0, AGX_G17_VA_JOB_TABLE_0, AGX_G17_LOW_JOB_TABLE_0);
	hardware_job_table_encode(hw, 2, AGX_G17_VA_JOB_TABLE_2, AGX_G17_LOW_JOB_TABLE_2);
}
