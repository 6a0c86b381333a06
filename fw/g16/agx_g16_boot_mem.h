/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G16_BOOT_MEM_H
#define AGX_G16_BOOT_MEM_H

#include <linux/types.h>

struct agx_g16_boot_mem;
struct agx_g16_platform;
struct agx_mmu;

struct agx_g16_boot_mem *agx_g16_boot_mem_create(struct agx_mmu *mmu,
						 const struct agx_g16_platform *platform);
void *agx_g16_boot_mem_cpu(const struct agx_g16_boot_mem *mem, u64 va);

/* In the order of the start-up. None of these allocates. */
int agx_g16_boot_mem_attach(struct agx_g16_boot_mem *mem);
void agx_g16_boot_mem_install_device(struct agx_g16_boot_mem *mem);
void agx_g16_boot_mem_install_opening(struct agx_g16_boot_mem *mem);
void agx_g16_boot_mem_flush_opening(struct agx_g16_boot_mem *mem);

#endif
