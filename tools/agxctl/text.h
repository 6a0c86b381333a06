/* SPDX-License-Identifier: GPL-2.0-only */
/* Strings and lists of them. The program is short-lived, so all of them last until it ends. */
#ifndef AGXCTL_TEXT_H
#define AGXCTL_TEXT_H

#include <stdarg.h>
#include <stddef.h>

#include "agxctl.h"

struct list {
	const char **items;
	size_t count;
	size_t room;
};

#define list_for_each(item, list) \
	for (const char **at_##item = (list).items, *item; at_##item && (item = *at_##item); \
	     at_##item++)

/* Zeroed memory. Running out of it ends the program. */
void *allocate(size_t size);

/* A copy of @size bytes, with a NUL after them. */
char *copy_bytes(const void *bytes, size_t size);

__printf(1, 2) char *text_of(const char *format, ...);
__printf(1, 0) char *text_of_args(const char *format, va_list args);

/* NULL equals nothing, and starts with nothing. */
bool equal(const char *text, const char *other);

/* What follows @prefix, or NULL if @text does not start with it. */
const char *after(const char *text, const char *prefix);

/* Whether @text is a name that needs no quoting, in a command or in a configuration file. */
bool is_plain(const char *text);

/* With a question mark for each byte that a terminal might act on. */
const char *printable(const char *text);

void list_add(struct list *list, const char *item);
void list_add_once(struct list *list, const char *item);
bool list_has(struct list list, const char *item);
char *list_join(struct list list, const char *separator);
void list_to_json(const char *key, struct list list);

/* The first item, or NULL. */
const char *list_first(struct list list);

/* The pieces that are not empty. NULL has none. */
struct list split(const char *text, const char *separators);

/* The same for strings that each end with NUL, as in a device tree. */
struct list split_at_nul(const char *bytes, size_t size);

/* What follows @prefix on the first line of @text that starts with it, or NULL. */
const char *line_after(const char *text, const char *prefix);

#endif /* AGXCTL_TEXT_H */
