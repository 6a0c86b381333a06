/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_MAP_H
#define AGX_G16_MAP_H

#include <linux/sizes.h>
#include <linux/types.h>

#include "fw/g16/abi/agx_g16_abi_event.h"
#include "fw/g16/abi/agx_g16_abi_queue.h"

/**
 * DOC: The M4 firmware's address map
 *
 * The firmware is told every one of these addresses, so none is known to be
 * forced. They are those of the one driver that is proven on hardware.
 *
 * AGX_G16_VA_* are firmware addresses, AGX_G16_GPU_* are addresses in the lower
 * half of a context, and AGX_G16_SGX_* are offsets into the "sgx" registers.
 */

/* Two arenas: one mostly shared with the host, one mostly cached by the firmware. */
#define AGX_G16_SHARED(offset)		(0xfffffc2000000000ULL + (offset))
#define AGX_G16_PRIVATE(offset)		(0xfffffc20c0000000ULL + (offset))

/* The init data. */
#define AGX_G16_VA_ROOT			AGX_G16_SHARED(0x100000)
#define AGX_G16_VA_REGION_A		AGX_G16_SHARED(0x108000)
#define AGX_G16_VA_REGION_C		AGX_G16_SHARED(0x0f8000)
#define AGX_G16_VA_RESUME_FLAG		AGX_G16_SHARED(0x1b0000)
#define AGX_G16_VA_RESUME_PAGE		AGX_G16_SHARED(0x1b8000)
#define AGX_G16_VA_POWER_AUX		AGX_G16_PRIVATE(0x500000)
#define AGX_G16_VA_NEVER_MAPPED		AGX_G16_PRIVATE(0x518000)

/* The bundle: hardware data, statistics, power block, main configuration, host's rings. */
#define AGX_G16_VA_BUNDLE		AGX_G16_PRIVATE(0x4d8000)
#define AGX_G16_BUNDLE_SIZE		0x24000
#define AGX_G16_VA_TA_STATS_BLOCK	(AGX_G16_VA_BUNDLE + 0x02680)
#define AGX_G16_VA_FRAG_STATS_BLOCK	(AGX_G16_VA_BUNDLE + 0x032c0)
#define AGX_G16_VA_COMPUTE_STATS_BLOCK	(AGX_G16_VA_BUNDLE + 0x04540)
#define AGX_G16_VA_POWER		(AGX_G16_VA_BUNDLE + 0x05380)
#define AGX_G16_VA_UNKNOWN_B900		(AGX_G16_VA_BUNDLE + 0x0b900)
#define AGX_G16_VA_UNKNOWN_B980		(AGX_G16_VA_BUNDLE + 0x0b980)
#define AGX_G16_VA_WORK_RINGS		(AGX_G16_VA_BUNDLE + 0x0ba40)
#define AGX_G16_VA_MAIN_CONFIG		(AGX_G16_VA_BUNDLE + 0x1da40)
#define AGX_G16_VA_CONTROL_RING		(AGX_G16_VA_BUNDLE + 0x1df00)

/* The shared extent: status blocks, policy, and the rings that the firmware writes. */
#define AGX_G16_VA_EXTENT		AGX_G16_SHARED(0x030000)
#define AGX_G16_EXTENT_SIZE		0xc4000
#define AGX_G16_VA_STATUS_B		AGX_G16_VA_EXTENT
#define AGX_G16_VA_POLICY		AGX_G16_SHARED(0x03eb00)
#define AGX_G16_VA_STATUS_A		AGX_G16_SHARED(0x03f180)
#define AGX_G16_VA_LOG_TEXT		AGX_G16_SHARED(0x06c440)
#define AGX_G16_VA_EXTRA		AGX_G16_SHARED(0x0f3440)
#define AGX_G16_VA_TEMPERATURE_REPORT	(AGX_G16_VA_EXTRA + 0x80)

/* The words of status B that report a halt. */
#define AGX_G16_VA_HALT_LIST		(AGX_G16_VA_STATUS_B + 0x40b8)	/* u32 flags, u32 stamp */
#define AGX_G16_HALT_LIST_ENTRIES	448
#define AGX_G16_VA_HALT_COUNT		(AGX_G16_VA_STATUS_B + 0x4fa0)	/* u64 */
#define AGX_G16_VA_HALT_PHASE		(AGX_G16_VA_STATUS_B + 0x4fb0)	/* u32 */

/* Two tables of one page, which the GPU reaches through context 0. */
#define AGX_G16_VA_TVB_TABLE		AGX_G16_SHARED(0x128000)
#define AGX_G16_GPU_TVB_TABLE		0x7000278000ULL
#define AGX_G16_VA_POOL_TABLE		AGX_G16_SHARED(0x130000)
#define AGX_G16_GPU_POOL_TABLE		0x7000280000ULL

/* Device-wide objects, as work descriptors name them. */
#define AGX_G16_VA_TA_STATS		(AGX_G16_VA_TA_STATS_BLOCK + 4)
#define AGX_G16_VA_FRAG_STATS		(AGX_G16_VA_FRAG_STATS_BLOCK + 8)
#define AGX_G16_VA_COMPUTE_STATS	AGX_G16_PRIVATE(0x5008000)
#define AGX_G16_VA_EMPTY_BUF		AGX_G16_PRIVATE(0x602800)

/* One page in each of these arrays for every client pool slot. */
#define AGX_G16_VA_POOL_DESCRIPTORS	AGX_G16_PRIVATE(0x3000000)
#define AGX_G16_VA_POOL_USE_COUNTS	AGX_G16_SHARED(0x2800000)
#define AGX_G16_POOL_ARRAY_SIZE		SZ_1M
#define AGX_G16_POOL_ARRAY_FIRST_SLOT	3

static inline u64 agx_g16_pool_descriptor_va(unsigned int slot)
{
	return AGX_G16_VA_POOL_DESCRIPTORS +
	       (slot - AGX_G16_POOL_ARRAY_FIRST_SLOT) * AGX_G16_PAGE_SIZE;
}

static inline u64 agx_g16_pool_use_count_va(unsigned int slot)
{
	return AGX_G16_VA_POOL_USE_COUNTS +
	       (slot - AGX_G16_POOL_ARRAY_FIRST_SLOT) * AGX_G16_PAGE_SIZE;
}

/* The queue that runs the bootstrap barrier. */
#define AGX_G16_VA_BOOT_QUEUE		AGX_G16_PRIVATE(0x004980)
#define AGX_G16_VA_BOOT_POINTERS	AGX_G16_SHARED(0x0150c0)
#define AGX_G16_VA_BOOT_RING		AGX_G16_PRIVATE(0x0150c0)
#define AGX_G16_VA_BOOT_JOB_LIST	AGX_G16_SHARED(0x000030)
#define AGX_G16_VA_BOOT_CONTEXT		AGX_G16_PRIVATE(0x508080)
#define AGX_G16_VA_BOOT_BARRIER		AGX_G16_PRIVATE(0x520080)
#define AGX_G16_VA_BOOT_STAMP		AGX_G16_SHARED(0x138000)

/* The opening pool, which the firmware is given at start-up and no job names. */
#define AGX_G16_OPENING_CONTEXT		1
#define AGX_G16_VA_OPENING_POOL		AGX_G16_PRIVATE(0x528000)
#define AGX_G16_VA_OPENING_USE_COUNT	AGX_G16_SHARED(0x148000)
#define AGX_G16_GPU_OPENING_DIRECTORY	0x7000000000ULL
#define AGX_G16_OPENING_DIRECTORY_SIZE	SZ_4M
#define AGX_G16_GPU_OPENING_TABLE	0x7000408000ULL
#define AGX_G16_OPENING_TABLE_SIZE	SZ_64K
#define AGX_G16_OPENING_BLOCKS		20
#define AGX_G16_GPU_OPENING_BLOCKS	0x7000420000ULL

/* The firmware-control ring, which is announced and never used. */
#define AGX_G16_VA_FWCTL_STATE		0xfffffc2181000000ULL
#define AGX_G16_VA_FWCTL_RING		0xfffffc2181008000ULL

/* The first of the register windows. */
#define AGX_G16_VA_WINDOWS		0xfffffc2180200000ULL

/* Ranges that are mapped on demand. The firmware accepts user timestamps only in the first. */
#define AGX_G16_VA_TIMESTAMPS		0xfffffc2181400000ULL
#define AGX_G16_VA_WORK_AREA		0xfffffc2200000000ULL
#define AGX_G16_VA_QUEUE_AREA		0xfffffc2300000000ULL	/* queues and TVBs */

/*
 * Channels are the rings that the host writes: twelve for work, then one for
 * device control. Their cursors are registers, which count slots and stay
 * accessible while the GPU is powered down.
 */
#define AGX_G16_WORK_CHANNELS		(AGX_ENGINES * AGX_PRIORITIES)
#define AGX_G16_CONTROL_CHANNEL		AGX_G16_WORK_CHANNELS
#define AGX_G16_CHANNELS		(AGX_G16_WORK_CHANNELS + 1)
#define AGX_G16_WORK_RING_SIZE		(AGX_CHANNEL_SLOTS * \
					 sizeof(struct agx_abi_channel_slot))

#define AGX_G16_SGX_HOST_CURSORS	0xd60000
#define AGX_G16_VA_HOST_CURSORS		AGX_G16_SHARED(0x020000)
#define AGX_G16_SGX_FW_CURSORS		0xd64000
#define AGX_G16_VA_FW_CURSORS		AGX_G16_SHARED(0x028000)

/* What start-up sends: one slot on the fragment channel of priority 0, three control records. */
#define AGX_G16_BOOT_CHANNEL		1
#define AGX_G16_OPENING_RECORDS		3

static inline unsigned int agx_g16_channel_number(unsigned int priority, unsigned int engine)
{
	return AGX_ENGINES * priority + engine;
}

/* The cursor registers are ordered by engine, where channel numbers go by priority. */
static inline unsigned int agx_g16_cursor_index(unsigned int channel)
{
	if (channel == AGX_G16_CONTROL_CHANNEL)
		return channel;

	return channel % AGX_ENGINES * AGX_PRIORITIES + channel / AGX_ENGINES;
}

/* The first slot that the firmware has not fetched. */
static inline u32 agx_g16_sgx_read_cursor(unsigned int channel)
{
	return AGX_G16_SGX_FW_CURSORS + 0x10 * agx_g16_cursor_index(channel);
}

/* The first slot that the firmware has not finished with. */
static inline u32 agx_g16_sgx_done_cursor(unsigned int channel)
{
	return agx_g16_sgx_read_cursor(channel) + 8;
}

/* The first slot that the host has not filled. */
static inline u32 agx_g16_sgx_write_cursor(unsigned int channel)
{
	return AGX_G16_SGX_HOST_CURSORS + 8 * agx_g16_cursor_index(channel);
}

static inline u64 agx_g16_channel_ring_va(unsigned int channel)
{
	if (channel == AGX_G16_CONTROL_CHANNEL)
		return AGX_G16_VA_CONTROL_RING;

	/* Within an engine the rings run from the lowest priority up. */
	return AGX_G16_VA_WORK_RINGS + AGX_G16_WORK_RING_SIZE *
	       (agx_g16_cursor_index(channel) ^ (AGX_PRIORITIES - 1));
}

/* Where all three cursors of a channel stand when start-up has finished. */
static inline u32 agx_g16_cursor_at_ready(unsigned int channel)
{
	if (channel == AGX_G16_CONTROL_CHANNEL)
		return AGX_G16_OPENING_RECORDS;

	return channel == AGX_G16_BOOT_CHANNEL ? 1 : 0;
}

/* The rings that the firmware writes. */
enum agx_g16_rx_ring {
	AGX_G16_RX_EVENT,
	AGX_G16_RX_LOG,		/* the first of them */
	AGX_G16_RX_TRACE = AGX_G16_RX_LOG + AGX_G16_LOG_RINGS,
	AGX_G16_RX_STATS,
	AGX_G16_RX_RINGS
};

static inline u32 agx_g16_rx_entries(enum agx_g16_rx_ring ring)
{
	switch (ring) {
	case AGX_G16_RX_EVENT:
		return AGX_EVENT_RECORDS;
	case AGX_G16_RX_TRACE:
		return AGX_G16_TRACE_RECORDS;
	case AGX_G16_RX_STATS:
		return AGX_G16_STATS_RECORDS;
	default:
		return AGX_G16_LOG_RECORDS;
	}
}

static inline u64 agx_g16_rx_state_va(enum agx_g16_rx_ring ring)
{
	switch (ring) {
	case AGX_G16_RX_EVENT:
		return AGX_G16_SHARED(0x03f1c0);
	case AGX_G16_RX_TRACE:
		return AGX_G16_SHARED(0x03f3c0);
	case AGX_G16_RX_STATS:
		return AGX_G16_SHARED(0x03f400);
	default:
		return AGX_G16_SHARED(0x03f200) +
		       (ring - AGX_G16_RX_LOG) * sizeof(struct agx_abi_ring_state);
	}
}

static inline u64 agx_g16_rx_data_va(enum agx_g16_rx_ring ring)
{
	switch (ring) {
	case AGX_G16_RX_EVENT:
		return AGX_G16_SHARED(0x03f440);
	case AGX_G16_RX_TRACE:
		return AGX_G16_SHARED(0x0e5c40);
	case AGX_G16_RX_STATS:
		return AGX_G16_SHARED(0x0eec40);
	default:
		return AGX_G16_SHARED(0x043c40) +
		       (ring - AGX_G16_RX_LOG) * AGX_G16_LOG_RECORDS * AGX_RECEIVE_RECORD_SIZE;
	}
}

#endif
