/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_BOOT_H
#define AGX_G16_BOOT_H

#include <linux/types.h>

struct agx_g16_boot;
struct agx_link;
struct agx_link_events;
struct agx_mmu;
struct drm_asahi_params_global;
struct platform_device;

struct agx_g16_boot *agx_g16_boot_prepare(struct platform_device *pdev, struct agx_mmu *mmu,
					  const struct agx_link_events *events, void *cookie);
int agx_g16_boot_power_up(struct agx_g16_boot *boot);
int agx_g16_boot_start(struct agx_g16_boot *boot);
void agx_g16_boot_stop(struct agx_g16_boot *boot);

void *agx_g16_boot_cpu(const struct agx_g16_boot *boot, u64 fw_va);
void __iomem *agx_g16_boot_sgx(const struct agx_g16_boot *boot);
struct agx_link *agx_g16_boot_link(struct agx_g16_boot *boot);
void agx_g16_boot_describe(const struct agx_g16_boot *boot, struct drm_asahi_params_global *params);

#endif
