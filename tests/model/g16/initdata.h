/* SPDX-License-Identifier: GPL-2.0-only */
/* Every byte that the host must hand the firmware while it starts. */
#ifndef MODEL_G16_INITDATA_H
#define MODEL_G16_INITDATA_H

#include "board.h"
#include "image.h"
#include "work.h"

#define G16_VERSION		0x0c89c357839204b8
#define G16_ROOT		(G16_S + 0x100000)
#define G16_REGION_C		(G16_S + 0xf8000)
#define G16_STATUS_A		(G16_S + 0x3f180)
#define G16_STATUS_B		(G16_S + 0x30000)
#define G16_POLICY		(G16_S + 0x3eb00)
#define G16_BUNDLE		(G16_P + 0x4d8000)
#define G16_CONTROL_RING	(G16_BUNDLE + 0x1df00)
#define G16_OPENING_POOL	(G16_P + 0x528000)
#define G16_TIMESTAMPS		0xfffffc2181400000

/* The two pages of cursor registers, as offsets in sgx and as the firmware sees them. */
#define G16_HOST_CURSORS	0xd60000
#define G16_FW_CURSORS		0xd64000
#define G16_HOST_CURSORS_VA	(G16_S + 0x20000)
#define G16_FW_CURSORS_VA	(G16_S + 0x28000)

#define G16_PRIORITIES		4
#define G16_CHANNELS		(G16_PRIORITIES * G16_ENGINES)
#define G16_CHANNEL_SLOTS	256
#define G16_SLOT_SIZE		0x18

#define G16_DIE_LIMIT		11000
#define G16_OPENING_BLOCKS	20

static inline u64 g16_channel_ring(enum g16_engine engine, unsigned int priority)
{
	return G16_BUNDLE + 0xba40 + 0x6000 * engine + 0x1800 * (3 - priority);
}

static inline u64 g16_opening_block(unsigned int block)
{
	return 0x7000420000 + 0x208000 * block;
}

enum g16_profile { PROFILE_BASELINE, PROFILE_DEFAULT, PROFILE_TUNED };

/* What the host may choose. */
struct g16_settings {
	enum g16_profile profile;
	u32 trace_mask;
	u32 idle_enable;
	u32 fault_control;
	u32 die_limit;
	u32 random;
};

/* The moments at which the firmware looks. */
enum g16_stage {
	STAGE_INIT,		/* the init message */
	STAGE_SPARE,		/* the same, if they are mapped: nothing points to them */
	STAGE_RECORDS,		/* the control ring's write cursor moves */
	STAGE_OPENING,		/* its doorbell */
	STAGE_BOOTSTRAP,	/* the boot channel's write cursor moves */
};

struct g16_inputs {
	const struct g16_board *board;
	struct g16_settings settings;
};

/* A range of memory. What @fill does not set is zero. */
struct g16_object {
	enum g16_stage stage;
	struct span span;
	void (*fill)(struct image *image, const struct g16_inputs *in);
};

/* Ends with an empty span. */
extern const struct g16_object g16_objects[];

void g16_object_image(const struct g16_object *object, const struct g16_inputs *in,
		      struct image *image);

/* One page of a register window. */
struct g16_window_page {
	unsigned int slot;
	u64 va;
	u64 pa;
	enum mem_class class;
};

#define G16_MAX_WINDOW_PAGES	256

size_t g16_window_pages(const struct g16_board *board,
			struct g16_window_page pages[G16_MAX_WINDOW_PAGES]);

/* The parts that are computed from the board: @image is the bundle, the extent, or region C. */
void g16_fill_hardware(struct image *image, const struct g16_inputs *in);
void g16_fill_policy(struct image *image, const struct g16_inputs *in);
void g16_fill_region_c(struct image *image, const struct g16_inputs *in);

#endif /* MODEL_G16_INITDATA_H */
