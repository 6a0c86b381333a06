// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"
#include "text.h"

#define PLAIN	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,=/"

/* Chained, so that leak checkers can tell this memory from a real leak. */
static struct allocation {
	struct allocation *previous;
	max_align_t bytes[];
} *allocations;

void *allocate(size_t size)
{
	struct allocation *allocation = calloc(1, sizeof(*allocation) + size);

	if (!allocation)
		errx(STATUS_UNAVAILABLE, "out of memory");
	allocation->previous = allocations;
	allocations = allocation;

	return allocation->bytes;
}

char *copy_bytes(const void *bytes, size_t size)
{
	return memcpy(allocate(size + 1), bytes, size);
}

char *text_of_args(const char *format, va_list args)
{
	char *formatted, *text;
	int length = vasprintf(&formatted, format, args);

	if (length < 0)
		errx(STATUS_UNAVAILABLE, "out of memory");
	text = copy_bytes(formatted, length);
	free(formatted);

	return text;
}

char *text_of(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = text_of_args(format, args);
	va_end(args);

	return text;
}

bool equal(const char *text, const char *other)
{
	return text && other && !strcmp(text, other);
}

const char *after(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return text && !strncmp(text, prefix, length) ? text + length : NULL;
}

bool is_plain(const char *text)
{
	return *text && !text[strspn(text, PLAIN)];
}

const char *printable(const char *text)
{
	char *safe = text_of("%s", text);

	for (char *c = safe; *c; c++) {
		if (!isprint((unsigned char)*c))
			*c = '?';
	}

	return safe;
}

void list_add(struct list *list, const char *item)
{
	/* One entry stays NULL, to end list_for_each(). */
	if (list->count + 1 >= list->room) {
		const char **old = list->items;

		list->room = 2 * list->room + 4;
		list->items = allocate(list->room * sizeof(*old));
		if (old)
			memcpy(list->items, old, list->count * sizeof(*old));
	}
	list->items[list->count++] = item;
}

void list_add_once(struct list *list, const char *item)
{
	if (!list_has(*list, item))
		list_add(list, item);
}

bool list_has(struct list list, const char *item)
{
	list_for_each(other, list) {
		if (equal(item, other))
			return true;
	}

	return false;
}

char *list_join(struct list list, const char *separator)
{
	size_t size = 1;
	char *text, *end;

	list_for_each(item, list)
		size += strlen(item) + strlen(separator);

	text = allocate(size);
	end = text;
	for (size_t i = 0; i < list.count; i++)
		end = stpcpy(stpcpy(end, i ? separator : ""), list.items[i]);

	return text;
}

void list_to_json(const char *key, struct list list)
{
	json_begin_array(key);
	list_for_each(item, list)
		json_string(NULL, item);
	json_end_array();
}

const char *list_first(struct list list)
{
	return list.count ? list.items[0] : NULL;
}

struct list split(const char *text, const char *separators)
{
	char *rest = text ? copy_bytes(text, strlen(text)) : NULL;
	struct list list = {};

	for (char *piece; (piece = strsep(&rest, separators));) {
		if (*piece)
			list_add(&list, piece);
	}

	return list;
}

struct list split_at_nul(const char *bytes, size_t size)
{
	struct list list = {};

	for (size_t at = 0; bytes && at < size; at += strlen(bytes + at) + 1) {
		if (bytes[at])
			list_add(&list, bytes + at);
	}

	return list;
}

const char *line_after(const char *text, const char *prefix)
{
	for (const char *at = text; at && (at = strstr(at, prefix)); at++) {
		const char *rest = at + strlen(prefix);

		if (at == text || at[-1] == '\n')
			return copy_bytes(rest, strcspn(rest, "\n"));
	}

	return NULL;
}
