/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GUEST_INSPECT_H
#define GUEST_INSPECT_H

#include "test.h"

/* Finds the formatted string in @text, and returns what follows it. */
__printf(4, 5)
const char *expect_text_at(const char *file, int line, const char *text, const char *format, ...);

#define EXPECT_TEXT(text, ...)	expect_text_at(__FILE__, __LINE__, text, __VA_ARGS__)

#endif /* GUEST_INSPECT_H */
