/* SPDX-License-Identifier: GPL-2.0-only */
/* A device coredump, checked and taken apart. */
#ifndef AGXCTL_DUMP_FILE_H
#define AGXCTL_DUMP_FILE_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "agxctl.h"
#include "fw/agx_dump_format.h"

struct dump_field {
	struct dump_field *next;
	enum agx_dump_kind kind;
	const char *name;
	const void *value;
	size_t size;
	/* The value, if it is a word. */
	uint64_t number;
	/* The value, if it is text, in a form that is safe to send to a terminal. */
	const char *printable;
};

struct dump_section {
	/* The next of the same type. */
	struct dump_section *next;
	struct dump_field *fields;
	/* Its place among the sections of all types. */
	size_t position;
};

struct dump {
	unsigned int version;
	/* The first section of each type, or NULL. */
	struct dump_section *first[AGX_DUMP_TYPES];
	size_t sections;
	/* Sections and fields of a later release, which have been left out. */
	size_t unknown;
};

/* Reports why it refuses a file, which it calls @name. */
enum status dump_read(struct dump *dump, FILE *file, const char *name);

#define dump_for_each(section, dump, type) \
	for (const struct dump_section *section = (dump)->first[type]; section; \
	     section = section->next)

/* Any field may be absent, and @section NULL. These then give NULL, 0, "?" and false. */
const struct dump_field *dump_field(const struct dump_section *section, const char *name);
uint64_t dump_number(const struct dump_section *section, const char *name);
const char *dump_text(const struct dump_section *section, const char *name);
bool dump_is(const struct dump_section *section, const char *name, const char *text);

#endif /* AGXCTL_DUMP_FILE_H */
