/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of 'agxctl dump'. */
#ifndef AGXCTL_DUMP_H
#define AGXCTL_DUMP_H

#include "dump_file.h"
#include "text.h"

/* What happened and what it points to, in paragraphs. */
struct list dump_explain(const struct dump *dump);

/* The readable parts of the firmware's crash log, if there is one, in lines. */
struct list dump_decode_crash_log(const struct dump *dump);

/* Looked up once, before a search, since a section can have any number of fields. */
struct command_id {
	/* NULL if the section names no command. */
	const char *job;
	uint64_t index;
};

struct command_id dump_command_of(const struct dump_section *section);
bool dump_is_about(const struct dump_section *section, struct command_id command);

void dump_print_text(const struct dump *dump);
void dump_print_json(const struct dump *dump);

#endif /* AGXCTL_DUMP_H */
