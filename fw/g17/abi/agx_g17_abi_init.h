/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_ABI_INIT_H
#define AGX_G17_ABI_INIT_H

/**
 * DOC: The A18 Pro firmware's init data
 *
 * Each coprocessor's init message names a root of its own::
 *
 *	root
 *	  region A, region C       shared
 *	  status A                 its own, in the state area, with its report ring
 *	  status B                 in the state area; the secondary has only its end
 *	  main configuration       its own, in the bundle, with its control ring
 *	    hardware data          shared: identity, performance states, register windows
 *	    the work channels      the primary's only
 *
 * Most of the padding in the hardware data, the tuning, region C and status B holds
 * unexplained constants, which are in the tables of &struct agx_g17_chip.
 */

#include "fw/abi/agx_abi_init.h"
#include "fw/g17/abi/agx_g17_abi_channel.h"

/* Offsets into the "sgx" registers. The host may touch no others. */
#define AGX_G17_SGX_VERSION		0xd04000
#define AGX_G17_VERSION_REVISION	GENMASK(15, 8)
#define AGX_G17_SGX_COUNTS		0xd04010
#define AGX_G17_COUNTS_CORES		GENMASK(7, 0)	/* in a cluster */
#define AGX_G17_COUNTS_CLUSTERS		GENMASK(15, 8)	/* on a die */
#define AGX_G17_COUNTS_DIES		GENMASK(19, 16)
#define AGX_G17_SGX_CORE_MASK		0xe01500
#define AGX_G17_SGX_BUS_0		0x1000104
#define AGX_G17_SGX_BUS_1		0x1000108
#define AGX_G17_BUS_ENABLE		BIT(0)

/* Where each coprocessor has its own root table in the "pagetables" region. */
#define AGX_G17_OWN_ROOT_STRIDE		0x40000

#define AGX_G17_HANDOFF_MAGIC		0x4b1d000000000002ULL
#define AGX_G17_HANDOFF_NO_CONTEXT	0xffffffff

/* The host writes these three once both coprocessors are up, and the firmware none. */
struct agx_g17_handoff {
	__le64 magic;
	AGX_DECLARE_PAD(0x008, 0x018);
	__le32 context;
	AGX_DECLARE_PAD(0x01c, 0x640);
	__le64 unk_640;		/* 0 */
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_handoff, 0x648);
AGX_ASSERT_OFFSETS(struct agx_g17_handoff, context, 0x018, unk_640, 0x640);

/* The primary's ends before the last two fields, which are zero there. */
struct agx_g17_root {
	__le64 version;
	__le64 region_a;
	AGX_DECLARE_PAD(0x10, 0x18);
	__le64 main_config;
	__le64 region_c;
	__le32 instance;
	__le32 unk_2c;
	struct agx_abi_table_format tables;
	AGX_DECLARE_PAD(0x94, 0xa8);
	__le64 status_a;
	__le64 status_b;
	__le64 shared_config;
	__le64 secondary_config;
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_root, 0xc8);
AGX_ASSERT_OFFSETS(struct agx_g17_root, main_config, 0x18, instance, 0x28, tables, 0x30,
		   status_a, 0xa8, shared_config, 0xb8);

/* Everything that a main configuration points to in order to exchange messages. */
struct agx_g17_channel_table {
	struct agx_abi_channel_entry work[AGX_G17_CHANNEL_SETS][AGX_ENGINES];
	struct agx_abi_channel_entry control;
	struct agx_abi_rx_entry reports;
	struct agx_abi_rx_entry log;
	struct agx_abi_rx_entry trace;
	struct agx_abi_rx_entry statistics;
	__le64 log_text;
	AGX_DECLARE_PAD(0x1e8, 0x220);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_channel_table, 0x220);
AGX_ASSERT_OFFSETS(struct agx_g17_channel_table, control, 0x180, reports, 0x1a0, trace, 0x1c0,
		   log_text, 0x1e0);

#define AGX_G17_VIEWS		5

/* Fields named _low are addresses in the lower half of context 0. */
struct agx_g17_main_config {
	__le64 hardware_data;
	__le64 unk_008[2];
	AGX_DECLARE_PAD(0x018, 0x020);
	struct agx_g17_channel_table channels;
	AGX_DECLARE_PAD(0x240, 0x254);
	__le64 views[AGX_G17_VIEWS];	/* places in the bundle */
	AGX_DECLARE_PAD(0x27c, 0x2d0);
	__le64 blank_page;
	__le64 pool_table_low;
	__le64 pool_table;
	__le64 bank_table_low;
	__le64 bank_table;
	AGX_DECLARE_PAD(0x2f8, 0x300);
	__le32 unk_300;
	AGX_DECLARE_PAD(0x304, 0x3e0);
	__le32 unk_3e0;
	AGX_DECLARE_PAD(0x3e4, 0x471);
	__le64 power;
	AGX_DECLARE_PAD(0x479, 0x4c0);
	union agx_abi_control_record control_ring[AGX_CONTROL_RECORDS];
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_main_config, 0x44c0);
AGX_ASSERT_OFFSETS(struct agx_g17_main_config, channels, 0x020, views, 0x254, blank_page, 0x2d0,
		   bank_table, 0x2f0, unk_300, 0x300);
AGX_ASSERT_OFFSETS(struct agx_g17_main_config, unk_3e0, 0x3e0, power, 0x471, control_ring, 0x4c0);

#define AGX_G17_WINDOW_SLOTS	53
#define AGX_G17_STATE_SLOTS	16
#define AGX_G17_VOLTAGE_COLUMNS	16

struct agx_g17_ladder {
	__le32 mhz[AGX_G17_STATE_SLOTS];
	__le32 core_mv[AGX_G17_STATE_SLOTS][AGX_G17_VOLTAGE_COLUMNS];
	__le32 sram_mv[AGX_G17_STATE_SLOTS][AGX_G17_VOLTAGE_COLUMNS];
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_ladder, 0x840);

/* The meaning of the last three fields is a guess. */
struct agx_g17_job_table_record {
	__le32 unk_00;
	__le64 table_low;
	__le64 table;
	__le32 entries;
	__le32 entry_size;
	__le32 number;
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_job_table_record, 0x20);

struct agx_g17_hardware_data {
	AGX_DECLARE_PAD(0x0000, 0x0020);
	__le64 client_page_gpu;
	__le64 timestamp_base;
	AGX_DECLARE_PAD(0x0030, 0x0640);
	struct agx_abi_window_record windows[AGX_G17_WINDOW_SLOTS];
	AGX_DECLARE_PAD(0x0e88, 0x0e90);
	__le32 chip_id;
	AGX_DECLARE_PAD(0x0e94, 0x0fc8);
	struct agx_g17_ladder high;
	__le32 low_mhz[AGX_G17_STATE_SLOTS];
	__le32 sram_factor_f[AGX_G17_STATE_SLOTS];
	AGX_DECLARE_PAD(0x1888, 0x18c8);
	__le32 relative_power[AGX_G17_STATE_SLOTS];
	__le32 relative_boost[AGX_G17_STATE_SLOTS];
	AGX_DECLARE_PAD(0x1948, 0x19c8);
	__le32 high_row[AGX_G17_STATE_SLOTS];
	__le32 low_row[AGX_G17_STATE_SLOTS];
	AGX_DECLARE_PAD(0x1a48, 0x1cdc);
	struct agx_g17_ladder low;
	AGX_DECLARE_PAD(0x251c, 0x258e);
	/* Without the fields from here to unk_2608 the firmware does not acknowledge. */
	__le16 unk_258e;
	__le32 unk_2590[2][4];
	AGX_DECLARE_PAD(0x25b0, 0x25b4);
	__le32 unk_25b4[AGX_G17_WORK_CHANNELS];
	AGX_DECLARE_PAD(0x25e4, 0x25f4);
	__le32 unk_25f4;
	AGX_DECLARE_PAD(0x25f8, 0x2600);
	__le32 unk_2600;
	AGX_DECLARE_PAD(0x2604, 0x2608);
	__le32 unk_2608;
	AGX_DECLARE_PAD(0x260c, 0x2610);
	struct agx_g17_job_table_record job_tables[4];
	AGX_DECLARE_PAD(0x2690, 0x26ac);
	__le64 scheduler_page;
	AGX_DECLARE_PAD(0x26b4, 0x3db4);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_hardware_data, 0x3db4);
AGX_ASSERT_OFFSETS(struct agx_g17_hardware_data, client_page_gpu, 0x0020, windows, 0x0640,
		   chip_id, 0x0e90, high, 0x0fc8, low_mhz, 0x1808);
AGX_ASSERT_OFFSETS(struct agx_g17_hardware_data, relative_power, 0x18c8, high_row, 0x19c8,
		   low, 0x1cdc, unk_258e, 0x258e, unk_25b4, 0x25b4);
AGX_ASSERT_OFFSETS(struct agx_g17_hardware_data, unk_25f4, 0x25f4, unk_2600, 0x2600,
		   unk_2608, 0x2608, job_tables, 0x2610, scheduler_page, 0x26ac);

/* The firmware caches this. Between the hardware data and unk_0c500 lies the tuning. */
struct agx_g17_bundle {
	struct agx_g17_hardware_data hardware_data;
	AGX_DECLARE_PAD(0x03db4, 0x05240);
	u8 power[0x1c97];
	__le16 unk_06ed7[512];
	AGX_DECLARE_PAD(0x072d7, 0x08ed8);
	__le64 power_state;
	AGX_DECLARE_PAD(0x08ee0, 0x0c500);
	u8 unk_0c500[0xc0];
	struct agx_abi_channel_slot work_rings[AGX_G17_WORK_CHANNELS][AGX_CHANNEL_SLOTS];
	struct agx_g17_main_config main_config[AGX_G17_INSTANCES];
	AGX_DECLARE_PAD(0x26f40, 0x28000);
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_bundle, 0x28000);
AGX_ASSERT_OFFSETS(struct agx_g17_bundle, power, 0x05240, unk_06ed7, 0x06ed7, power_state, 0x08ed8,
		   unk_0c500, 0x0c500, work_rings, 0x0c5c0);
AGX_ASSERT_OFFSETS(struct agx_g17_bundle, main_config[0], 0x1e5c0, main_config[1], 0x22a80);

/*
 * What one coprocessor tells the host. The host discards the last three rings by
 * copying each write index, which can exceed 255, to the read index.
 */
struct agx_g17_status_a {
	AGX_DECLARE_PAD(0x00000, 0x00004);
	__le32 unk_04;
	AGX_DECLARE_PAD(0x00008, 0x00010);
	__le32 acknowledged[2];		/* the firmware sets both to 1 */
	AGX_DECLARE_PAD(0x00018, 0x00040);
	struct agx_abi_ring_state report_state;
	AGX_DECLARE_PAD(0x00070, 0x00080);
	struct agx_abi_ring_state log_state;
	AGX_DECLARE_PAD(0x000b0, 0x00240);
	struct agx_abi_ring_state trace_state;
	AGX_DECLARE_PAD(0x00270, 0x00280);
	struct agx_abi_ring_state statistics_state;
	AGX_DECLARE_PAD(0x002b0, 0x002c0);
	union agx_g17_report reports[AGX_EVENT_RECORDS];
	u8 log[0x28800];
	u8 log_text[0x79800];
	u8 trace[512][AGX_RECEIVE_RECORD_SIZE];
	u8 statistics[256][AGX_RECEIVE_RECORD_SIZE];
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_status_a, 0xb42c0);
AGX_ASSERT_OFFSETS(struct agx_g17_status_a, acknowledged, 0x10, report_state, 0x40, log_state, 0x80,
		   trace_state, 0x240, statistics_state, 0x280);
AGX_ASSERT_OFFSETS(struct agx_g17_status_a, reports, 0x002c0, log, 0x04ac0, log_text, 0x2d2c0,
		   trace, 0xa6ac0, statistics, 0xafac0);

/* A guess, from the values seen on two chips. */
#define AGX_G17_TOPOLOGY_CLUSTERS	GENMASK_ULL(39, 32)
#define AGX_G17_TOPOLOGY_CORES		GENMASK_ULL(47, 40)
#define AGX_G17_TOPOLOGY_WORKING_CORES	GENMASK_ULL(55, 48)

struct agx_g17_status_b {
	AGX_DECLARE_PAD(0x0000, 0x0004);
	__le32 unk_04;
	AGX_DECLARE_PAD(0x0008, 0x4018);
	__le64 topology;
	__le64 core_mask;
	AGX_DECLARE_PAD(0x4028, 0x40b0);
	__le64 unk_40b0;
	AGX_DECLARE_PAD(0x40b8, 0x48e0);
	struct agx_abi_rx_entry firmware_control;	/* announced and never used */
	AGX_DECLARE_PAD(0x48f0, 0xe440);
	u8 shared_config[0x6c0];
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_status_b, 0xeb00);
AGX_ASSERT_OFFSETS(struct agx_g17_status_b, topology, 0x4018, core_mask, 0x4020, unk_40b0, 0x40b0,
		   firmware_control, 0x48e0, shared_config, 0xe440);

/* The firmware does not cache this. */
struct agx_g17_state_area {
	struct agx_g17_channel_counters work[AGX_G17_WORK_CHANNELS];
	struct agx_g17_channel_counters primary_control;
	struct agx_g17_status_b status_b;
	struct agx_g17_status_a status_a[AGX_G17_INSTANCES];
	struct agx_g17_channel_counters secondary_control;
	u8 secondary_config[0x80];
	u8 power_state[0xb80];
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_state_area, 0x178000);
AGX_ASSERT_OFFSETS(struct agx_g17_state_area, primary_control, 0x300, status_b, 0x340,
		   status_a[0], 0xee40, status_a[1], 0xc3100);
AGX_ASSERT_OFFSETS(struct agx_g17_state_area, secondary_control, 0x1773c0,
		   secondary_config, 0x177400, power_state, 0x177480);

/* Of an engine's channel in the work counters and rings, where the sets run backwards. */
static inline unsigned int agx_g17_channel_index(unsigned int set, enum agx_engine engine)
{
	return AGX_G17_CHANNEL_SETS * engine + AGX_G17_CHANNEL_SETS - 1 - set;
}

#define AGX_G17_JOB_TABLE_ENTRIES	0x800

/* Looks like the firmware's note on a finished job. */
struct agx_g17_job_table_entry {
	__le64 unk_00;
	__le64 unk_08;
	AGX_DECLARE_PAD(0x10, 0x30);
	__le64 descriptor;
	__le64 queue;
} __packed;
AGX_ASSERT_SIZE(struct agx_g17_job_table_entry, 0x40);
AGX_ASSERT_OFFSETS(struct agx_g17_job_table_entry, descriptor, 0x30, queue, 0x38);

#endif
