/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_ABI_INIT_H
#define AGX_G16_ABI_INIT_H

/**
 * DOC: The M4 firmware's init data
 *
 * The init message names the root, and the root leads to everything else::
 *
 *	root
 *	  region A                 one zero page
 *	  region C                 the host's settings
 *	  status A, status B       in the shared extent, as is the policy object
 *	  main configuration       in the bundle, as are
 *	    hardware data          identity, performance states, register windows
 *	    power block
 *	    the host's rings
 *
 * Fields whose name ends in _f hold a float.
 */

#include "fw/abi/agx_abi_init.h"
#include "fw/g16/abi/agx_g16_abi_power.h"
#include "fw/g16/agx_g16_map.h"

#define AGX_G16_INIT_VERSION	0x0c89c357839204b8ULL

struct agx_g16_root {
	__le64 version;
	__le64 region_a;
	AGX_DECLARE_PAD(0x10, 0x18);
	__le64 main_config;
	__le64 region_c;
	AGX_DECLARE_PAD(0x28, 0x2c);
	__le32 unk_2c;
	struct agx_abi_table_format tables;
	AGX_DECLARE_PAD(0x94, 0xa8);
	__le64 status_a;
	__le64 status_b;
	__le64 policy;
	__le64 extra;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_root, 0xc8);
AGX_ASSERT_OFFSETS(struct agx_g16_root, main_config, 0x18, unk_2c, 0x2c, tables, 0x30,
		   status_a, 0xa8);

struct agx_g16_main_config {
	__le64 hardware_data;
	__le64 unk_008[2];
	__le64 host_register;
	struct agx_abi_channel_entry channels[AGX_G16_CHANNELS];
	struct agx_abi_rx_entry event;
	struct agx_abi_rx_entry log;
	struct agx_abi_rx_entry trace;
	struct agx_abi_rx_entry statistics;
	__le64 log_text;
	AGX_DECLARE_PAD(0x208, 0x254);
	__le64 ta_stats;
	__le64 frag_stats;
	__le64 compute_stats;
	__le64 unk_26c;
	AGX_DECLARE_PAD(0x274, 0x2c8);
	__le64 unk_2c8;
	__le64 tvb_table_gpu;
	__le64 tvb_table;
	__le64 pool_table_gpu;
	__le64 pool_table;
	AGX_DECLARE_PAD(0x2f0, 0x2f8);
	__le32 unk_2f8;
	AGX_DECLARE_PAD(0x2fc, 0x3d8);
	__le32 unk_3d8;
	AGX_DECLARE_PAD(0x3dc, 0x469);
	__le64 power;
	AGX_DECLARE_PAD(0x471, 0x4c0);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_main_config, 0x4c0);
AGX_ASSERT_OFFSETS(struct agx_g16_main_config, channels, 0x020, event, 0x1c0, log_text, 0x200,
		   ta_stats, 0x254, unk_2c8, 0x2c8);
AGX_ASSERT_OFFSETS(struct agx_g16_main_config, unk_2f8, 0x2f8, unk_3d8, 0x3d8, power, 0x469);

#define AGX_G16_WINDOW_SLOTS		42	/* up to the last that is used */

#define AGX_G16_VOLTAGE_COLUMNS		16

struct agx_g16_state_table {
	__le32 top_state;
	__le32 mhz[AGX_G16_MAX_STATES];
	__le32 core_mv[AGX_G16_MAX_STATES][AGX_G16_VOLTAGE_COLUMNS];
	__le32 sram_mv[AGX_G16_MAX_STATES][AGX_G16_VOLTAGE_COLUMNS];
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_state_table, 0x844);

struct agx_g16_hardware_data {
	AGX_DECLARE_PAD(0x0000, 0x0028);
	__le64 timestamp_base;
	AGX_DECLARE_PAD(0x0030, 0x0640);
	struct agx_abi_window_record windows[AGX_G16_WINDOW_SLOTS];
	AGX_DECLARE_PAD(0x0cd0, 0x0e90);
	__le32 chip_id;
	__le32 revision_major;
	__le32 revision_minor;
	AGX_DECLARE_PAD(0x0e9c, 0x0ea0);
	__le32 gpc_enabled;
	AGX_DECLARE_PAD(0x0ea4, 0x0eb8);
	__le32 unk_eb8;
	AGX_DECLARE_PAD(0x0ebc, 0x0ec8);
	__le32 unk_ec8;
	AGX_DECLARE_PAD(0x0ecc, 0x0ed0);
	__le32 timer_khz;
	AGX_DECLARE_PAD(0x0ed4, 0x0ed8);
	__le32 period_ms;
	AGX_DECLARE_PAD(0x0edc, 0x0ee0);
	__le32 unk_ee0[3];
	AGX_DECLARE_PAD(0x0eec, 0x0fb8);
	__le32 gpu_class;
	__le32 revision_code;
	__le32 core_slots;
	struct agx_g16_state_table high;
	__le32 low_mhz[AGX_G16_MAX_STATES];
	__le32 sram_factor_f[AGX_G16_MAX_STATES];
	AGX_DECLARE_PAD(0x1888, 0x18c8);
	__le32 relative_power[AGX_G16_MAX_STATES];
	__le32 relative_boost[AGX_G16_MAX_STATES];
	AGX_DECLARE_PAD(0x1948, 0x19c8);
	__le32 high_row[AGX_G16_MAX_STATES];
	__le32 low_row[AGX_G16_MAX_STATES];
	AGX_DECLARE_PAD(0x1a48, 0x1cd8);
	struct agx_g16_state_table low;
	AGX_DECLARE_PAD(0x251c, 0x258e);
	__le16 unk_258e;
	AGX_DECLARE_PAD(0x2590, 0x2594);
	__le32 unk_2594[3];
	AGX_DECLARE_PAD(0x25a0, 0x25a4);
	__le32 unk_25a4[3];
	AGX_DECLARE_PAD(0x25b0, 0x25b4);
	__le32 unk_25b4[12];
	AGX_DECLARE_PAD(0x25e4, 0x2604);
	__le32 unk_2604;
	AGX_DECLARE_PAD(0x2608, 0x2680);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_hardware_data, 0x2680);
AGX_ASSERT_OFFSETS(struct agx_g16_hardware_data, timestamp_base, 0x0028, windows, 0x0640,
		   chip_id, 0x0e90, timer_khz, 0x0ed0, gpu_class, 0x0fb8);
AGX_ASSERT_OFFSETS(struct agx_g16_hardware_data, high, 0x0fc4, low_mhz, 0x1808,
		   relative_power, 0x18c8, high_row, 0x19c8, low, 0x1cd8);
AGX_ASSERT_OFFSETS(struct agx_g16_hardware_data, unk_258e, 0x258e, unk_25b4, 0x25b4,
		   unk_2604, 0x2604);

/* The bundle up to the control ring, which follows it. */
struct agx_g16_bundle {
	struct agx_g16_hardware_data hardware;
	AGX_DECLARE_PAD(0x02680, 0x05380);	/* statistics */
	struct agx_g16_power power;
	AGX_DECLARE_PAD(0x0b900, 0x1da40);	/* two unknown objects, and the work rings */
	struct agx_g16_main_config config;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_bundle, AGX_G16_VA_CONTROL_RING - AGX_G16_VA_BUNDLE);
AGX_ASSERT_OFFSETS(struct agx_g16_bundle, power, AGX_G16_VA_POWER - AGX_G16_VA_BUNDLE,
		   config, AGX_G16_VA_MAIN_CONFIG - AGX_G16_VA_BUNDLE);

#define AGX_G16_SOFT_FAULTS	3

/* The firmware can only read this. */
struct agx_g16_region_c {
	__le32 trace_mask;
	AGX_DECLARE_PAD(0x004, 0x024);
	__le32 unk_024;		/* a watchdog threshold, like the three from 0x9c8 */
	AGX_DECLARE_PAD(0x028, 0x030);
	__le32 idle_enable;
	__le32 unk_034;
	AGX_DECLARE_PAD(0x038, 0x054);
	__le16 unk_054;
	__le16 unk_056;
	__le16 unk_058;
	AGX_DECLARE_PAD(0x05a, 0x078);
	__le32 unk_078;
	AGX_DECLARE_PAD(0x07c, 0x084);
	__le32 max_power;
	__le32 state_limit_a;
	__le32 state_limit_b;
	AGX_DECLARE_PAD(0x090, 0x098);
	__le32 state_limit_c;
	AGX_DECLARE_PAD(0x09c, 0x7c4);
	__le32 unk_7c4;
	__le32 unk_7c8_f[8];
	__le32 unk_7e8;
	__le32 unk_7ec;
	__le32 unk_7f0;
	__le32 unk_7f4;
	__le32 unk_7f8;
	AGX_DECLARE_PAD(0x7fc, 0x998);
	__le32 unk_998;
	__le32 unk_99c;
	__le32 unk_9a0;
	__le32 unk_9a4;
	AGX_DECLARE_PAD(0x9a8, 0x9b8);
	__le32 idle_delay_ms;
	__le32 power_off_delay_ms;
	__le32 early_wake_timeout_ms;
	AGX_DECLARE_PAD(0x9c4, 0x9c8);
	__le32 unk_9c8;
	__le32 unk_9cc;
	__le32 unk_9d0;
	AGX_DECLARE_PAD(0x9d4, 0xe28);
	__le32 fault_control;
	__le32 unk_e2c;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_region_c, 0xe30);
AGX_ASSERT_OFFSETS(struct agx_g16_region_c, unk_024, 0x024, idle_enable, 0x030, unk_054, 0x054,
		   max_power, 0x084, state_limit_c, 0x098);
AGX_ASSERT_OFFSETS(struct agx_g16_region_c, unk_7c4, 0x7c4, unk_998, 0x998, idle_delay_ms, 0x9b8,
		   unk_9c8, 0x9c8, fault_control, 0xe28);

struct agx_g16_status_a {
	AGX_DECLARE_PAD(0x00, 0x04);
	__le32 unk_04;
	AGX_DECLARE_PAD(0x08, 0x10);
	__le32 unk_10;
	__le32 init_accepted;
	__le32 unk_18;
	__le32 opening_handled;
	AGX_DECLARE_PAD(0x20, 0x40);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_status_a, 0x40);
AGX_ASSERT_OFFSETS(struct agx_g16_status_a, init_accepted, 0x14, opening_handled, 0x1c);

/* The padding is the firmware's, and includes the words that report a halt. */
struct agx_g16_status_b {
	AGX_DECLARE_PAD(0x0000, 0x0004);
	__le32 unk_04;
	AGX_DECLARE_PAD(0x0008, 0x4f88);
	__le64 fwctl_state;
	__le64 fwctl_ring;
	AGX_DECLARE_PAD(0x4f98, 0x4fd4);
	__le32 start_scheduler;
	AGX_DECLARE_PAD(0x4fd8, 0xeb00);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_status_b, 0xeb00);
AGX_ASSERT_OFFSETS(struct agx_g16_status_b, fwctl_state, 0x4f88, start_scheduler, 0x4fd4);

/* The shared extent up to the rings that the firmware writes. */
struct agx_g16_extent {
	struct agx_g16_status_b status_b;
	struct agx_g16_policy policy;
	struct agx_g16_status_a status_a;
} __packed;
AGX_ASSERT_OFFSETS(struct agx_g16_extent, policy, AGX_G16_VA_POLICY - AGX_G16_VA_EXTENT,
		   status_a, AGX_G16_VA_STATUS_A - AGX_G16_VA_EXTENT);

/* No init data points to this, and its purpose is unknown. */
struct agx_g16_resume_page {
	struct {
		__le64 unk_00;
		AGX_DECLARE_PAD(0x08, 0x40);
	} __packed entries[96];
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_resume_page, 0x1800);

/* The boot queue's item has the M1's layout, unlike the barriers of jobs. */
struct agx_g16_boot_barrier {
	__le32 type;
	__le64 wait_stamp;
	__le32 wait_value;
	__le32 wait_event_slot;
	__le32 own_value;
	__le32 uuid;
	AGX_DECLARE_PAD(0x1c, 0x40);
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_boot_barrier, 0x40);
AGX_ASSERT_OFFSETS(struct agx_g16_boot_barrier, wait_stamp, 0x04, own_value, 0x14);

/* Passes words between Apple's system software and the firmware. Little of it is used. */
struct agx_g16_handoff {
	__le64 host_magic;
	__le64 firmware_magic;	/* this firmware never writes it */
	AGX_DECLARE_PAD(0x010, 0x018);	/* a lock */
	__le32 current_context;
	AGX_DECLARE_PAD(0x01c, 0x640);	/* cache-flush requests */
	__le64 unk_640;
} __packed;
AGX_ASSERT_SIZE(struct agx_g16_handoff, 0x648);
AGX_ASSERT_OFFSETS(struct agx_g16_handoff, current_context, 0x018, unk_640, 0x640);

#define AGX_G16_HANDOFF_MAGIC		0x4b1d000000000002ULL
#define AGX_G16_HANDOFF_NO_CONTEXT	0xffffffff

#endif
