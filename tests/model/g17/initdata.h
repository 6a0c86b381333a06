/* SPDX-License-Identifier: GPL-2.0-only */
/* What the firmware must find in memory at the init message. */
#ifndef MODEL_G17_INITDATA_H
#define MODEL_G17_INITDATA_H

#include "board.h"
#include "image.h"

#define FW			0xfffffc2000000000ull

#define G17_STATE		(FW + 0x20000)
#define G17_STATUS_B		(FW + 0x20340)
#define G17_STATUS_A(instance)	(FW + ((instance) ? 0xe3100 : 0x2ee40))
#define G17_POWER_STATE		(FW + 0x197480)
#define G17_REGION_C		(FW + 0x1a0000)
#define G17_ROOT(instance)	(FW + 0x1a8000 + 0x8000 * (instance))
#define G17_FW_CONTROL		(FW + 0x1c0000)
#define G17_SCHEDULER_PAGE	(FW + 0x15d8000)
#define G17_POOL_TABLE		(FW + 0x15e0000)
#define G17_BANK_TABLE		(FW + 0x15e8000)
#define G17_BUNDLE		(FW + 0xc0788000)
#define G17_MAIN(instance)	(G17_BUNDLE + 0x1e5c0 + 0x44c0 * (instance))
#define G17_MAIN_SIZE		0x4c0
#define G17_TIMESTAMPS		(FW + 0x181400000)
#define G17_CLIENT_PAGE		0x2ffffff8000ull

/* A ring that the host writes has 256 slots, two consumer indices and a producer index. */
#define G17_RING_SLOTS		256
#define G17_CONSUMER(n)		(0x10 * (n))
#define G17_PRODUCER		0x20
#define G17_SLOT_SIZE		0x18
#define G17_CONTROL_SIZE	0x40
#define G17_WORK_SET		2

#define G17_CHANNEL(set, kind)		(4 * (kind) + 3 - (set))
#define G17_WORK_STATE(set, kind)	(G17_STATE + 0x40 * G17_CHANNEL(set, kind))
#define G17_WORK_RING(set, kind)	(G17_BUNDLE + 0xc5c0 + 0x1800 * G17_CHANNEL(set, kind))
#define G17_CONTROL_STATE(instance)	(FW + ((instance) ? 0x1973c0 : 0x20300))
#define G17_CONTROL_RING(instance)	(G17_MAIN(instance) + G17_MAIN_SIZE)

/* constants.c. Each table ends with a zeroed entry. */

struct g17_word {
	u32 offset;
	u32 value;
};

extern const struct g17_word g17_hwdata_words[], g17_tuning_words[], g17_region_c_words[];
extern const struct g17_word g17_status_b_words[], g17_secondary_config_words[];

/* Pages that must be mapped. Those of an alias are in context 0, and are the same as @original. */
struct g17_run {
	u64 va;
	u32 pages;
	enum mem_class class;
	u64 original;
};

extern const struct g17_run g17_firmware_ram[], g17_aliases[];

/* initdata.c */

/* Another part of the SoC, at @va for the firmware. A @size of 0 ends the table. */
struct g17_window {
	u32 slot;
	u64 pa;
	u64 va;
	u32 size;
	u32 unk_18;
	bool read_only;
};

extern const struct g17_window g17_windows[];

/**
 * struct g17_inputs - what the init data depends on
 * @board: the machine
 * @consumed: for each instance, the firmware is to consume the opening record
 */
struct g17_inputs {
	const struct g17_board *board;
	bool consumed[INSTANCES];
};

/* A span of size 0 ends the table. Without @fill the object is zero. */
struct g17_object {
	struct span span;
	void (*fill)(struct image *image, const struct g17_inputs *in);
};

extern const struct g17_object g17_objects[];

void g17_object_image(const struct g17_object *object, const struct g17_inputs *in,
		      struct image *image);

#endif /* MODEL_G17_INITDATA_H */
