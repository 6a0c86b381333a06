// SPDX-License-Identifier: GPL-2.0-only

/**
 * DOC: Encoding the init data
 *
 * These are the objects that tie the init data together, and the host's
 * settings. All encoders of init data are pure functions of their arguments.
 *
 * The unexplained constants were observed under macOS by the authors of earlier
 * drivers. Few have ever been varied, so all are kept.
 */

#include <linux/array_size.h>
#include <linux/limits.h>

#include <asm/byteorder.h>

#include "fw/agx_f32.h"
#include "fw/agx_object_enc.h"
#include "fw/g16/agx_g16_initdata.h"

/* The register after the last write cursor. The host never writes it. */
#define HOST_REGISTER_OFFSET	0x68
#define BASELINE_STATE_LIMIT	(10 * AGX_G16_STATE_SCALE)

void agx_g16_encode_root(struct agx_g16_root *root)
{
	root->version = cpu_to_le64(AGX_G16_INIT_VERSION);
	root->region_a = cpu_to_le64(AGX_G16_VA_REGION_A);
	root->main_config = cpu_to_le64(AGX_G16_VA_MAIN_CONFIG);
	root->region_c = cpu_to_le64(AGX_G16_VA_REGION_C);
	root->unk_2c = cpu_to_le32(1);
	root->status_a = cpu_to_le64(AGX_G16_VA_STATUS_A);
	root->status_b = cpu_to_le64(AGX_G16_VA_STATUS_B);
	root->policy = cpu_to_le64(AGX_G16_VA_POLICY);
	root->extra = cpu_to_le64(AGX_G16_VA_EXTRA);
	agx_table_format_encode(&root->tables);
}

static void encode_channel_entry(struct agx_abi_channel_entry *entry, unsigned int channel)
{
	const u64 fw_page = AGX_G16_VA_FW_CURSORS - AGX_G16_SGX_FW_CURSORS;
	const u64 host_page = AGX_G16_VA_HOST_CURSORS - AGX_G16_SGX_HOST_CURSORS;

	entry->read_cursor = cpu_to_le64(fw_page + agx_g16_sgx_read_cursor(channel));
	entry->done_cursor = cpu_to_le64(fw_page + agx_g16_sgx_done_cursor(channel));
	entry->write_cursor = cpu_to_le64(host_page + agx_g16_sgx_write_cursor(channel));
	entry->ring = cpu_to_le64(agx_g16_channel_ring_va(channel));
}

static void encode_rx_entry(struct agx_abi_rx_entry *entry, enum agx_g16_rx_ring ring)
{
	entry->state = cpu_to_le64(agx_g16_rx_state_va(ring));
	entry->ring = cpu_to_le64(agx_g16_rx_data_va(ring));
}

static void encode_main_config(struct agx_g16_main_config *config)
{
	config->hardware_data = cpu_to_le64(AGX_G16_VA_BUNDLE);
	config->power = cpu_to_le64(AGX_G16_VA_POWER);
	config->host_register = cpu_to_le64(AGX_G16_VA_HOST_CURSORS + HOST_REGISTER_OFFSET);

	for (unsigned int channel = 0; channel < AGX_G16_CHANNELS; channel++)
		encode_channel_entry(&config->channels[channel], channel);

	encode_rx_entry(&config->event, AGX_G16_RX_EVENT);
	encode_rx_entry(&config->log, AGX_G16_RX_LOG);
	encode_rx_entry(&config->trace, AGX_G16_RX_TRACE);
	encode_rx_entry(&config->statistics, AGX_G16_RX_STATS);
	config->log_text = cpu_to_le64(AGX_G16_VA_LOG_TEXT);

	config->ta_stats = cpu_to_le64(AGX_G16_VA_TA_STATS_BLOCK);
	config->frag_stats = cpu_to_le64(AGX_G16_VA_FRAG_STATS_BLOCK);
	config->compute_stats = cpu_to_le64(AGX_G16_VA_COMPUTE_STATS_BLOCK);
	config->tvb_table_gpu = cpu_to_le64(AGX_G16_GPU_TVB_TABLE);
	config->tvb_table = cpu_to_le64(AGX_G16_VA_TVB_TABLE);
	config->pool_table_gpu = cpu_to_le64(AGX_G16_GPU_POOL_TABLE);
	config->pool_table = cpu_to_le64(AGX_G16_VA_POOL_TABLE);

	config->unk_008[0] = cpu_to_le64(AGX_G16_VA_UNKNOWN_B980);
	config->unk_008[1] = cpu_to_le64(AGX_G16_VA_UNKNOWN_B980);
	config->unk_26c = cpu_to_le64(AGX_G16_VA_UNKNOWN_B900);
	config->unk_2c8 = cpu_to_le64(AGX_G16_VA_NEVER_MAPPED);
	config->unk_2f8 = cpu_to_le32(4);
	config->unk_3d8 = cpu_to_le32(0xff);
}

void agx_g16_encode_bundle(struct agx_g16_bundle *bundle, const struct agx_g16_inputs *in)
{
	agx_g16_encode_hardware_data(&bundle->hardware, in);
	agx_g16_encode_power(&bundle->power, in);
	encode_main_config(&bundle->config);
}

static void limit_states(struct agx_g16_region_c *region, u32 limit)
{
	region->state_limit_a = cpu_to_le32(limit);
	region->state_limit_b = cpu_to_le32(limit);
	region->state_limit_c = cpu_to_le32(limit);
}

/* What macOS has. With these timings the GPU does not power off between frames. */
static void tune_region_c(struct agx_g16_region_c *region, const struct agx_g16_platform *platform)
{
	static const u8 unk_7c8_percent[] = { 100, 80, 20, 90, 10, 25, 70, 90 };

	limit_states(region, agx_g16_top_scaled(platform));
	region->idle_delay_ms = cpu_to_le32(2);
	region->early_wake_timeout_ms = cpu_to_le32(5);

	region->unk_024 = cpu_to_le32(3000);
	region->unk_034 = cpu_to_le32(1);
	region->unk_7c4 = cpu_to_le32(1250);
	for (unsigned int i = 0; i < ARRAY_SIZE(unk_7c8_percent); i++)
		region->unk_7c8_f[i] = cpu_to_le32(agx_f32_ratio(unk_7c8_percent[i], 100));
	region->unk_7e8 = cpu_to_le32(6);
	region->unk_7f4 = cpu_to_le32(100);
	region->unk_7f8 = cpu_to_le32(100);
	region->unk_9c8 = cpu_to_le32(40);
	region->unk_9cc = cpu_to_le32(50);
	region->unk_9d0 = cpu_to_le32(1);
}

void agx_g16_encode_region_c(struct agx_g16_region_c *region, const struct agx_g16_inputs *in)
{
	const struct agx_g16_settings *settings = &in->settings;

	region->trace_mask = cpu_to_le32(settings->trace ? U32_MAX : 0);
	region->idle_enable = cpu_to_le32(settings->idle_power_off);
	region->fault_control = cpu_to_le32(settings->soft_faults ? AGX_G16_SOFT_FAULTS : 0);
	region->max_power = cpu_to_le32(in->platform.max_power_mw);
	region->power_off_delay_ms = cpu_to_le32(40);
	limit_states(region, BASELINE_STATE_LIMIT);

	region->unk_024 = cpu_to_le32(4096);
	region->unk_054 = cpu_to_le16(0xffff);
	region->unk_056 = cpu_to_le16(40);
	region->unk_058 = cpu_to_le16(0xffff);
	region->unk_078 = cpu_to_le32(1);
	region->unk_7ec = cpu_to_le32(1);
	region->unk_7f0 = cpu_to_le32(1);
	region->unk_998 = cpu_to_le32(32);
	region->unk_99c = cpu_to_le32(8);
	region->unk_9a0 = cpu_to_le32(256);
	region->unk_9a4 = cpu_to_le32(1);
	region->unk_9c8 = cpu_to_le32(64);
	region->unk_9cc = cpu_to_le32(64);
	region->unk_9d0 = cpu_to_le32(2);
	region->unk_e2c = cpu_to_le32(1);

	if (settings->profile >= AGX_G16_PROFILE_TUNED)
		tune_region_c(region, &in->platform);
}

void agx_g16_encode_extent(struct agx_g16_extent *extent, const struct agx_g16_inputs *in)
{
	extent->status_b.unk_04 = cpu_to_le32(1);
	agx_g16_encode_policy(&extent->policy, in);
	extent->status_a.unk_04 = cpu_to_le32(1);
}

void agx_g16_encode_resume_page(struct agx_g16_resume_page *page)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(page->entries); i++)
		page->entries[i].unk_00 = cpu_to_le64(0x7000001822ULL);
}
