// SPDX-License-Identifier: GPL-2.0-only

/* A coredump that outgrows its buffer. */

#include <kunit/test.h>

#include "fw/agx_snapshot.c"

#define ROOM	256
#define UNUSED	0xa5

static void add_small(struct agx_snapshot *snapshot)
{
	agx_snapshot_begin(snapshot, AGX_DUMP_MAPPING);
	agx_snapshot_number(snapshot, "vm", 1);
	agx_snapshot_end(snapshot);
}

static void add_large(struct agx_snapshot *snapshot)
{
	static const u8 bytes[ROOM];

	agx_snapshot_begin(snapshot, AGX_DUMP_MAPPING);
	agx_snapshot_bytes(snapshot, "large", bytes, sizeof(bytes));
	agx_snapshot_number(snapshot, "vm", 2);
	agx_snapshot_end(snapshot);
}

static void section_that_does_not_fit_is_left_out_whole(struct kunit *test)
{
	struct agx_snapshot with, without;
	u8 found[ROOM], expected[ROOM];

	agx_snapshot_to_dump(&without, expected, ROOM);
	add_small(&without);
	add_small(&without);
	agx_snapshot_seal(&without);
	KUNIT_EXPECT_EQ(test, without.omitted, 0);

	agx_snapshot_to_dump(&with, found, ROOM);
	add_small(&with);
	add_large(&with);
	add_small(&with);
	agx_snapshot_seal(&with);
	KUNIT_EXPECT_EQ(test, with.omitted, 1);
	KUNIT_ASSERT_EQ(test, with.length, without.length);
	KUNIT_EXPECT_MEMEQ(test, found, expected, with.length);
}

static void nothing_is_written_past_any_limit(struct kunit *test)
{
	struct agx_snapshot snapshot;
	u8 buffer[ROOM];
	size_t needed;

	agx_snapshot_to_dump(&snapshot, buffer, ROOM);
	add_small(&snapshot);
	needed = snapshot.length;

	for (size_t limit = sizeof(struct agx_dump_header); limit <= needed; limit++) {
		memset(buffer, UNUSED, ROOM);
		agx_snapshot_to_dump(&snapshot, buffer, limit);
		add_small(&snapshot);
		KUNIT_EXPECT_EQ(test, snapshot.omitted, limit < needed ? 1 : 0);
		KUNIT_EXPECT_NULL(test, memchr_inv(buffer + limit, UNUSED, ROOM - limit));
	}
}

static struct kunit_case agx_snapshot_cases[] = {
	KUNIT_CASE(section_that_does_not_fit_is_left_out_whole),
	KUNIT_CASE(nothing_is_written_past_any_limit),
	{}
};

static struct kunit_suite agx_snapshot_suite = {
	.name = "agx_snapshot",
	.test_cases = agx_snapshot_cases,
};

kunit_test_suite(agx_snapshot_suite);
