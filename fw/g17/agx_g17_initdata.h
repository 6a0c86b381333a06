/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_G17_INITDATA_H
#define AGX_G17_INITDATA_H

#include "fw/g17/abi/agx_g17_abi_init.h"
#include "fw/g17/agx_g17_platform.h"

/**
 * struct agx_g17_root_args - What a root names; all are firmware addresses
 * @version: of the init data
 * @region_a: a zeroed page
 * @main_config: the coprocessor's own
 * @region_c: the host's settings
 * @status_a: the coprocessor's own
 * @status_b: for the primary, else 0
 * @shared_config: for the secondary, else 0
 * @secondary_config: likewise
 */
struct agx_g17_root_args {
	u64 version;
	u64 region_a;
	u64 main_config;
	u64 region_c;
	u64 status_a;
	u64 status_b;
	u64 shared_config;
	u64 secondary_config;
};

/**
 * struct agx_g17_main_config_args - What a main configuration names, its channels aside
 * @hardware_data: the same for both coprocessors
 * @unk_008: likewise
 * @pool_table_low: likewise, in context 0
 * @bank_table_low: likewise
 * @views: for the primary, else 0
 * @blank_page: likewise
 * @pool_table: likewise
 * @bank_table: likewise
 * @power: for the secondary, else 0
 */
struct agx_g17_main_config_args {
	u64 hardware_data;
	u64 unk_008;
	u64 pool_table_low;
	u64 bank_table_low;
	u64 views[AGX_G17_VIEWS];
	u64 blank_page;
	u64 pool_table;
	u64 bank_table;
	u64 power;
};

/* Each encoder takes zeroed memory and writes only the fields that are not zero. */
void agx_g17_encode_constants(void *object, const struct agx_g17_constants *constants);
void agx_g17_encode_root(struct agx_g17_root *root, enum agx_g17_instance instance,
			 const struct agx_g17_root_args *args);
void agx_g17_encode_main_config(struct agx_g17_main_config *config, enum agx_g17_instance instance,
				const struct agx_g17_main_config_args *args);
void agx_g17_encode_hardware_data(struct agx_g17_hardware_data *hw,
				  const struct agx_g17_platform *platform);

#endif
