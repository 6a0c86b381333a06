/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_BOOT_H
#define AGX_G17_BOOT_H

#include "fw/agx_link.h"
#include "fw/g17/abi/agx_g17_abi_init.h"
#include "fw/g17/agx_g17_memory.h"
#include "fw/g17/agx_g17_platform.h"
#include "mmu/agx_region.h"

struct agx_g17_boot;
struct drm_asahi_params_global;

/**
 * struct agx_g17_coprocessor - one of the two; the cookie of its link's events
 * @boot: which has it
 * @instance: which one it is
 * @data: its firmware's data segment
 * @link: to its firmware
 * @acknowledged: it has taken its init data; written in the interrupt
 */
struct agx_g17_coprocessor {
	struct agx_g17_boot *boot;
	enum agx_g17_instance instance;
	struct agx_region data;
	struct agx_link link;
	bool acknowledged;
};

/**
 * struct agx_g17_boot - the coprocessors, and all that they are given at start-up
 * @mmu: the GPU's address translation
 * @sgx: its registers
 * @handoff: a page that earlier firmware shares with the host
 * @platform: what the init data was made from
 * @memory: the start-up memory
 * @coprocessors: by &enum agx_g17_instance
 * @version: this and the next two registers are unsafe to read once the firmware runs
 * @counts: of cores, clusters and dies
 * @core_mask: the cores that work
 */
struct agx_g17_boot {
	struct agx_mmu *mmu;
	void __iomem *sgx;
	struct agx_region handoff;
	struct agx_g17_platform platform;
	struct agx_g17_memory memory;
	struct agx_g17_coprocessor coprocessors[AGX_G17_INSTANCES];
	u32 version;
	u32 counts;
	u32 core_mask;
};

static inline const char *agx_g17_instance_name(enum agx_g17_instance instance)
{
	return instance == AGX_G17_PRIMARY ? "primary" : "secondary";
}

int agx_g17_boot_prepare(struct agx_g17_boot *boot, struct agx_mmu *mmu,
			 const struct agx_g17_chip *chip, const struct agx_link_events *events);
int agx_g17_boot_power_up(struct agx_g17_boot *boot);
void agx_g17_boot_describe(const struct agx_g17_boot *boot, struct drm_asahi_params_global *params);
int agx_g17_boot_start(struct agx_g17_boot *boot);
void agx_g17_boot_stop(struct agx_g17_boot *boot);

#endif /* AGX_G17_BOOT_H */
