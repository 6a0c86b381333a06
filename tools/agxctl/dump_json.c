// SPDX-License-Identifier: GPL-2.0-only
/* A coredump as JSON. Fields keep their names, so those of a later driver come through too. */
#include "dump.h"
#include "json.h"

/* The arrays that hold the types of which a dump has any number. Of the rest it has one at most. */
static const char * const array_names[AGX_DUMP_TYPES] = {
	[AGX_DUMP_RING] = "rings",
	[AGX_DUMP_RECORD] = "records",
	[AGX_DUMP_QUEUE] = "queues",
	[AGX_DUMP_JOB] = "jobs",
	[AGX_DUMP_WORK] = "works",
	[AGX_DUMP_BARRIER] = "barriers",
	[AGX_DUMP_VM] = "vms",
	[AGX_DUMP_MAPPING] = "mappings",
	[AGX_DUMP_KERNEL_RANGE] = "kernel_ranges",
};

static void print_field(const struct dump_field *field)
{
	switch (field->kind) {
	case AGX_DUMP_NUMBER:
		json_signed(field->name, field->number);
		break;
	case AGX_DUMP_HEX:
		json_hex(field->name, field->number);
		break;
	case AGX_DUMP_FLAG:
		json_bool(field->name, field->number);
		break;
	case AGX_DUMP_TEXT:
		json_string(field->name, field->value);
		break;
	case AGX_DUMP_BYTES:
		json_bytes(field->name, field->value, field->size);
		break;
	}
}

static void print_section(const char *key, const struct dump_section *section)
{
	if (!section) {
		json_string(key, NULL);
		return;
	}

	json_begin_object(key);
	for (const struct dump_field *field = section->fields; field; field = field->next)
		print_field(field);
	json_end_object();
}

void dump_print_json(const struct dump *dump)
{
	json_begin_object(NULL);
	json_unsigned("format", dump->version);
	json_unsigned("unknown_parts", dump->unknown);
	list_to_json("explanation", dump_explain(dump));
	list_to_json("crash_log_lines", dump_decode_crash_log(dump));

	for (enum agx_dump_type type = AGX_DUMP_INCIDENT; type < AGX_DUMP_TYPES; type++) {
		if (!array_names[type]) {
			print_section(agx_dump_type_name(type), dump->first[type]);
			continue;
		}

		json_begin_array(array_names[type]);
		dump_for_each(section, dump, type)
			print_section(NULL, section);
		json_end_array();
	}
	json_end_object();
}
