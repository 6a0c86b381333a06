/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes one JSON value to standard output. @key is NULL at the top and inside an array. */
#ifndef AGXCTL_JSON_H
#define AGXCTL_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void json_begin_object(const char *key);
void json_end_object(void);
void json_begin_array(const char *key);
void json_end_array(void);

void json_bool(const char *key, bool value);
void json_signed(const char *key, int64_t value);
void json_unsigned(const char *key, uint64_t value);

/* The string "0x...", since many readers lose the low bits of a number above 2^53. */
void json_hex(const char *key, uint64_t value);

/* A string of two hexadecimal digits for each byte. */
void json_bytes(const char *key, const void *bytes, size_t size);

/* NULL gives null. The text need not be UTF-8: a byte above 0x7f counts as Latin-1. */
void json_string(const char *key, const char *text);

#endif /* AGXCTL_JSON_H */
