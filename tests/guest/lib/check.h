/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Assertions, and the few kernel idioms that the guest programs share.
 *
 * A failed assertion prints a TAP comment and ends the process. The library
 * treats its own failures the same way, so callers have no error paths.
 */
#ifndef GUEST_CHECK_H
#define GUEST_CHECK_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <linux/types.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;

#define __printf(a, b)	__attribute__((format(printf, a, b)))
#define __noreturn	__attribute__((noreturn))
#define __always_unused	__attribute__((unused))

#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))
#define BIT(n)		(1ull << (n))
#define SZ_1K		BIT(10)
#define SZ_1M		BIT(20)
#define SZ_1G		BIT(30)

/* For words that threads or processes share. */
#define LOAD(word)		__atomic_load_n(&(word), __ATOMIC_ACQUIRE)
#define ADD(word, value)	__atomic_fetch_add(&(word), value, __ATOMIC_RELEASE)

/*
 * No test asserts how long something takes. This bound only turns a wait that
 * would never end into a failure.
 */
#define PATIENCE_S	60

__noreturn __printf(3, 4) void fail_at(const char *file, int line, const char *format, ...);
__printf(1, 2) void note(const char *format, ...);

/* Names the row of a table or the step of a loop in any later failure. */
__printf(1, 2) void context(const char *format, ...);

enum relation {
	RELATION_EQ,
	RELATION_LE,
	RELATION_LT,
};

void check_relation(const char *file, int line, const char *text, enum relation relation,
		    u64 left, u64 right);
long check_call(const char *file, int line, const char *text, long result);

/* Sleeps a little, or fails once called for PATIENCE_S. *@since starts as 0. */
void poll_again(const char *file, int line, const char *text, u64 *since);

u64 now_ns(void);
void sleep_ms(unsigned int ms);

#define FAIL(...)	fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(cond)	((cond) ? (void)0 : FAIL("expected %s", #cond))
#define CHECK_EQ(a, b)	check_relation(__FILE__, __LINE__, #a " == " #b, RELATION_EQ, (a), (b))
#define CHECK_LE(a, b)	check_relation(__FILE__, __LINE__, #a " <= " #b, RELATION_LE, (a), (b))
#define CHECK_LT(a, b)	check_relation(__FILE__, __LINE__, #a " < " #b, RELATION_LT, (a), (b))

/* The value of a call that reports failure as a negative number and errno. */
#define MUST(call)	check_call(__FILE__, __LINE__, #call, (call))

#define WAIT_UNTIL(cond)							\
	do {									\
		for (u64 __since = 0; !(cond);)					\
			poll_again(__FILE__, __LINE__, #cond, &__since);	\
	} while (0)

#endif /* GUEST_CHECK_H */
