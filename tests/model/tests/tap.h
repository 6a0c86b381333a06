/* SPDX-License-Identifier: GPL-2.0-only */
/* Test cases register themselves, and each runs as one line of TAP. */
#ifndef MODEL_TESTS_TAP_H
#define MODEL_TESTS_TAP_H

#include "core.h"

void tap_register(const char *name, void (*run)(void));

/* Fails the running case, which carries on. Returns false. */
__printf(3, 4) bool tap_fail(const char *file, int line, const char *format, ...);
bool tap_equal(const char *file, int line, const char *what, u64 found, u64 expected);

/* FNV-1a. */
u64 tap_digest(const u8 *bytes, u64 size);

#define TEST(name) \
	static void test_##name(void); \
	static void __attribute__((__constructor__)) register_##name(void) \
	{ \
		tap_register(#name, test_##name); \
	} \
	static void test_##name(void)

#define EXPECT(condition) \
	((condition) ? true : tap_fail(__FILE__, __LINE__, "%s", #condition))
#define EXPECT_EQ(found, expected) tap_equal(__FILE__, __LINE__, #found, (found), (expected))

#endif /* MODEL_TESTS_TAP_H */
