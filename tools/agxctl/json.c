// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "json.h"

#define INDENT	2

static int depth;
static bool has_members;

static void put_quoted(const char *text)
{
	putchar('"');
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if (*c == '"' || *c == '\\')
			printf("\\%c", *c);
		else if (isascii(*c) && isprint(*c))
			putchar(*c);
		else
			printf("\\u%04x", *c);
	}
	putchar('"');
}

static void begin_value(const char *key)
{
	if (depth)
		printf("%s\n%*s", has_members ? "," : "", depth * INDENT, "");
	has_members = true;

	if (key) {
		put_quoted(key);
		fputs(": ", stdout);
	}
}

static void begin_container(const char *key, char bracket)
{
	begin_value(key);
	putchar(bracket);
	depth++;
	has_members = false;
}

static void end_container(char bracket)
{
	depth--;
	if (has_members)
		printf("\n%*s", depth * INDENT, "");
	printf("%c%s", bracket, depth ? "" : "\n");
	has_members = true;
}

void json_begin_object(const char *key)
{
	begin_container(key, '{');
}

void json_end_object(void)
{
	end_container('}');
}

void json_begin_array(const char *key)
{
	begin_container(key, '[');
}

void json_end_array(void)
{
	end_container(']');
}

void json_bool(const char *key, bool value)
{
	begin_value(key);
	fputs(value ? "true" : "false", stdout);
}

void json_signed(const char *key, int64_t value)
{
	begin_value(key);
	printf("%" PRId64, value);
}

void json_unsigned(const char *key, uint64_t value)
{
	begin_value(key);
	printf("%" PRIu64, value);
}

void json_hex(const char *key, uint64_t value)
{
	begin_value(key);
	printf("\"0x%" PRIx64 "\"", value);
}

void json_bytes(const char *key, const void *bytes, size_t size)
{
	begin_value(key);
	putchar('"');
	for (size_t i = 0; i < size; i++)
		printf("%02x", ((const unsigned char *)bytes)[i]);
	putchar('"');
}

void json_string(const char *key, const char *text)
{
	begin_value(key);
	if (text)
		put_quoted(text);
	else
		fputs("null", stdout);
}
