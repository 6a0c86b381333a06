// SPDX-License-Identifier: GPL-2.0-only
/* The model's expected init data, against digests of what the reference driver's encoders emit. */
#include "g16/initdata.h"
#include "tap.h"

static const struct vector {
	const char *name;
	enum g16_board_id board;
	enum g16_profile profile;
	u32 random;
	u64 va;
	u64 size;
	u64 fnv1a;
} vectors[] = {
	{ "boot-barrier", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc20c0520080, 0x40, 0xb3a17504045b3eac },
	{ "boot-channel-message", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc20c04ee240, 0x18, 0x7038ccd0542e2c30 },
	{ "boot-context", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc20c0508080, 0x40, 0x448e89f5b33026cb },
	{ "boot-cursors", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc20000150c0, 0x60, 0x637b12939c746e80 },
	{ "boot-job-list", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc2000000030, 0x18, 0x57899a1566b4cff7 },
	{ "boot-queue", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc20c0004980, 0xb0, 0x30b670a4b55e2c06 },
	{ "boot-ring", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc20c00150c0, 0x10, 0xe0dd5c6cead254e5 },
	{ "j713-bundle-default", BOARD_J713, PROFILE_DEFAULT, 0xbadcafe,
	  0xfffffc20c04d8000, 0x20000, 0x81db526b643403ea },
	{ "j713-bundle-tuned", BOARD_J713, PROFILE_TUNED, 0xbadcafe,
	  0xfffffc20c04d8000, 0x20000, 0xbd3c280e56b199f4 },
	{ "j713-bundle", BOARD_J713, PROFILE_BASELINE, 0xbadcafe,
	  0xfffffc20c04d8000, 0x20000, 0xb42d312014b5a40a },
	{ "j713-policy", BOARD_J713, PROFILE_BASELINE, 0,
	  0xfffffc200003eb00, 0x680, 0xa673a095398580c4 },
	{ "j713-region-c-tuned", BOARD_J713, PROFILE_TUNED, 0,
	  0xfffffc20000f8000, 0x4000, 0x6e4c9a65de58e5d2 },
	{ "j713-region-c", BOARD_J713, PROFILE_BASELINE, 0,
	  0xfffffc20000f8000, 0x4000, 0x0d1df17818a1bc6e },
	{ "j713-shared-extent", BOARD_J713, PROFILE_BASELINE, 0,
	  0xfffffc2000030000, 0xc4000, 0x8ee8e6ef2a8d6a5c },
	{ "j773g-bundle-default", BOARD_J773G, PROFILE_DEFAULT, 0x5eed1234,
	  0xfffffc20c04d8000, 0x20000, 0x522e4267525a99ff },
	{ "j773g-bundle-tuned", BOARD_J773G, PROFILE_TUNED, 0x5eed1234,
	  0xfffffc20c04d8000, 0x20000, 0xd452a558497d767d },
	{ "j773g-bundle", BOARD_J773G, PROFILE_BASELINE, 0x5eed1234,
	  0xfffffc20c04d8000, 0x20000, 0xd6b42968f4e6183f },
	{ "j773g-policy", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc200003eb00, 0x680, 0x302499010bbc9c06 },
	{ "j773g-region-c-tuned", BOARD_J773G, PROFILE_TUNED, 0,
	  0xfffffc20000f8000, 0x4000, 0xb9b66e3c6de7b5f0 },
	{ "j773g-region-c", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc20000f8000, 0x4000, 0xf1dba3d84d541964 },
	{ "j773g-shared-extent", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc2000030000, 0xc4000, 0x029f65abd1e6c55a },
	{ "main-config", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc20c04f5a40, 0x500, 0x3077b812a939252d },
	{ "opening-control", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc20c04f5f40, 0x80, 0xc40e5a66c41fddb0 },
	{ "opening-directory", BOARD_J773G, PROFILE_BASELINE, 0,
	  0x7000000000, 0x14000, 0x90a0ef6506948705 },
	{ "opening-pool", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc20c0528000, 0x80, 0x8436f7d930059d53 },
	{ "root", BOARD_J773G, PROFILE_BASELINE, 0,
	  0xfffffc2000100000, 0xc8, 0xe8181dc4af61e5ed },
	{ "synthetic-bundle", BOARD_SYNTHETIC, PROFILE_BASELINE, 0x1020304,
	  0xfffffc20c04d8000, 0x20000, 0xc9b45a5c12b26ffa },
	{ "synthetic-policy", BOARD_SYNTHETIC, PROFILE_BASELINE, 0,
	  0xfffffc200003eb00, 0x680, 0x0766088067344c63 },
	{ "synthetic-region-c", BOARD_SYNTHETIC, PROFILE_BASELINE, 0,
	  0xfffffc20000f8000, 0x4000, 0xfe59ad6feeea304b },
	{ "synthetic-shared-extent", BOARD_SYNTHETIC, PROFILE_BASELINE, 0,
	  0xfffffc2000030000, 0xc4000, 0xc1d5273e2eee7493 },
};

/* A later stage writes over an earlier one. */
static const struct g16_object *object_for(const struct vector *v)
{
	const struct g16_object *found = NULL;

	for (const struct g16_object *o = g16_objects; o->span.size; o++)
		if (v->va >= o->span.va && v->va + v->size <= o->span.va + o->span.size)
			found = o;
	return found;
}

TEST(init_data_matches_the_reference)
{
	for (const struct vector *v = vectors; v < vectors + ARRAY_SIZE(vectors); v++) {
		const struct g16_object *object = object_for(v);
		struct g16_board board;
		const struct g16_inputs in = {
			&board, { v->profile, 0, 1, 3, G16_DIE_LIMIT, v->random }
		};
		struct image image;

		if (!EXPECT(object))
			continue;
		g16_board_init(&board, v->board, TREE_GOOD);
		g16_object_image(object, &in, &image);
		tap_equal(__FILE__, __LINE__, v->name,
			  tap_digest(image.bytes + (v->va - object->span.va), v->size), v->fnv1a);
		image_free(&image);
	}
}
