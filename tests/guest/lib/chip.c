// SPDX-License-Identifier: GPL-2.0-only
#include <glob.h>
#include <stdlib.h>

#include <drm/asahi_drm.h>

#include "chip.h"
#include "system.h"

#define M4_RENDER_DEFAULTS								\
	"tvb_retry=0 tvb_double_request=0 tvb_late_reply=0 tvb_quiet=0 tvb_frame_minimum=0 "	\
	"tvb_double_limit=0 render_suspend=0"

static const struct chip chips[] = {
	{
		.id = 0x8132,
		.traits = BIT(RECOVERY) | BIT(PRIORITIES) | BIT(FIRMWARE_BARRIERS) |
			  BIT(OWN_POOLS) | BIT(RENDERS_IN_KERNEL_RANGE) | BIT(STATE_RULES) |
			  BIT(RENDER_SUSPENSION) | BIT(VERTEX_TIME) | BIT(TVB_MINIMUM) |
			  BIT(TVB_RETRIES) | BIT(TVB_STATISTICS) | BIT(STRAY_REPORTS_PASS),
		.model_defaults = HALT_DEFAULTS " " M4_RENDER_DEFAULTS,
		.generation = 16,
		.variant = 'G',
		.revision = 0x11,
		.max_khz = 1578000,
		.cores = 10,
		.core_mask = 0x3ff,
		.features = DRM_ASAHI_FEATURE_SOFT_FAULTS,
		.kernel_min_size = SZ_1G,
		.kernel = { 0x10c0000000, 0x1100000000 },
		.reserved = { { 0x1000080000, 0x1000274000 }, { 0x7000000000, 0x7300000000 } },
		.reserved_count = 2,
		.compute_pool = 0x7003108000,
		.pools_size = 80 * SZ_1M,
		.contexts = 63,
		.queue_renders = 64,
		.queue_computes = 64,
		.lane_items = 127,
		.tvb_first_blocks = 11,
		.tvb_step = 1,
		.tvb_max_blocks = 2193,
	}, {
		.id = 0x8140,
		.traits = BIT(LENT_LANES) | BIT(GATED_UNMAP) | BIT(LATE_START) |
			  BIT(TWO_COPROCESSORS) | BIT(FATAL_REPORTS),
		.model_defaults = "job_limit=0xfffffe",
		.generation = 17,
		.variant = 'P',
		.revision = 0x11,
		.max_khz = 1470000,
		.cores = 6,
		.core_mask = 0x3d,
		.kernel_min_size = SZ_1G / 2,
		.kernel = { 0x10800000000, 0x11000000000 },
		.reserved = {
			{ 0x1000070000, 0x1000228000 }, { 0x7000000000, 0x8000000000 },
			{ 0x1040000000, 0x10c0000000 },
		},
		.reserved_count = 3,
		.compute_pool = 0x7000238000,
		.pools_size = 44 * SZ_1M,
		.contexts = 47,
		.queue_renders = 7,
		.queue_computes = 128,
		.lane_items = 128,
		.tvb_first_blocks = 8,
		.tvb_step = 10,
		.tvb_max_blocks = 328,
	},
};

static const char *const absences[TRAITS] = {
	[RECOVERY] = "this chip cannot recover from a fault",
	[PRIORITIES] = "this chip's queues all have one priority",
	[FIRMWARE_BARRIERS] = "on this chip the host resolves barriers",
	[OWN_POOLS] = "this chip's TVBs and pools belong to lanes, which never give them back",
	[RENDERS_IN_KERNEL_RANGE] = "this chip's renders do not use the kernel range",
	[STATE_RULES] = "this chip's back end does not judge a render's arrays and programs",
	[RENDER_SUSPENSION] = "this firmware is not known to suspend a render",
	[VERTEX_TIME] = "this firmware does not keep the time of a vertex job",
	[TVB_MINIMUM] = "this chip's TVB has no minimum for a frame",
	[TVB_RETRIES] = "this firmware does not repeat its TVB requests and reports",
	[TVB_STATISTICS] = "this firmware does not count partial renders",
	[STRAY_REPORTS_PASS] = "on this chip a report from no render loses the GPU",
	[LENT_LANES] = "this chip has no lanes that pass from VM to VM",
	[GATED_UNMAP] = "this chip can unmap under a running job",
	[LATE_START] = "this firmware's start-up ends in probe",
	[TWO_COPROCESSORS] = "this chip has one coprocessor",
	[FATAL_REPORTS] = "this chip survives a halt and a report from no render",
};

const char *trait_absence(enum trait trait)
{
	return absences[trait];
}

static const struct chip *find_chip(void)
{
	glob_t found;
	const char *compatible;
	u32 id;

	CHECK_EQ(glob("/sys/bus/platform/devices/*.gpu/of_node/compatible", 0, NULL, &found), 0);
	compatible = file_read(found.gl_pathv[0]);
	globfree(&found);
	CHECK(strstr(compatible, "-t"));
	id = strtoul(strstr(compatible, "-t") + 2, NULL, 16);

	for (size_t i = 0; i < ARRAY_SIZE(chips); i++) {
		if (chips[i].id == id)
			return &chips[i];
	}
	FAIL("the tests do not know %s", compatible);
}

const struct chip *this_chip(void)
{
	static const struct chip *chip;

	if (!chip)
		chip = find_chip();
	return chip;
}
